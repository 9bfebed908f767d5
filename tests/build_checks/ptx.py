"""Reads PTX that was made with -lineinfo, and says where each instruction came from."""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

FUNCTION = re.compile(r"^(?:\.\w+ )*\.(?:entry|func) +(?:\([^)]*\) *)?([\w$]+)", re.MULTILINE)
LOCATION = re.compile(r"\.loc\s+(\d+ \d+ \d+)(?:, function_name ([\w$]+), inlined_at (.*))?")
BLOCK_EDGE = re.compile(r"^\$L\w+:|\bbra\b")
NAME_BYTES = re.compile(r"^(\$L__info_string\d+):\n((?:\.b8 .*\n)+)", re.MULTILINE)


class Call(NamedTuple):
    function: str
    site: str


class Instruction(NamedTuple):
    words: list[str]
    source: str
    calls: tuple[Call, ...]  # From the whole function down to the last inlined call.


class Function(NamedTuple):
    name: str
    instructions: list[Instruction]


def read_functions(path: str) -> list[Function]:
    """Kernels and the functions that were not inlined, with demangled names."""
    ptx = Path(path).read_text()
    code, _, strings = ptx.partition(".debug_str")
    files = dict(re.findall(r'\.file\s+(\d+) "([^"]*)"', ptx))
    mangled = {
        label: bytes(map(int, re.findall(r"(?<=[ ,])\d+", numbers))).rstrip(b"\0").decode()
        for label, numbers in NAME_BYTES.findall(strings)
    }
    inlined = dict(zip(mangled, _demangle(mangled.values()), strict=True))
    parts = FUNCTION.split(code)
    functions = [
        Function(name, list(_instructions(name, body, inlined, files)))
        for name, body in zip(_demangle(parts[1::2]), parts[2::2], strict=True)
    ]
    # The others are only declarations.
    return [each for each in functions if each.instructions]


def _demangle(names) -> list[str]:
    command = ["c++filt", "--no-params", "--no-recurse-limit"]
    lines = "".join(name + "\n" for name in names)
    return subprocess.check_output(command, input=lines, text=True).splitlines()


def _instructions(name, body, inlined, files) -> Iterator[Instruction]:
    # nvcc names a call's callers when it first enters the call, and not when it comes back to it.
    calls_at: dict[str, tuple[Call, ...]] = {}
    entered: dict[Call, tuple[Call, ...]] = {}
    outermost = (Call(name, ""),)
    place, source, calls = "", "", outermost
    for line in body.splitlines():
        if found := LOCATION.search(line):
            previous = place
            place, label, site = found.groups()
            if label:
                call = Call(inlined[label], site)
                if site == previous or call not in entered:
                    entered[call] = (*calls_at.get(site, outermost), call)
                calls = entered[call]
            else:
                calls = outermost
            calls_at[place] = calls
            file, number, _ = place.split()
            source = f"{files[file]}:{number}"
        elif "%" in line and not BLOCK_EDGE.search(line):
            # Inline assembly may hold several statements on a line, and any may have a predicate.
            for statement in re.sub(r"[{}]|@!?%?\w+", " ", line).split(";"):
                words = statement.replace(",", " ").split()
                if words and not words[0].startswith("."):
                    yield Instruction(words, source, calls)
