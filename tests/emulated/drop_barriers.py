#!/usr/bin/env python3
"""Tests the tests: each barrier of the library must run, and dropping it must fail a test.

Usage: drop_barriers.py PROGRAM INCLUDE_FOLDER [CATCH2 ARGUMENTS THAT CHOOSE THE TESTS]

PROGRAM is built with ThreadSanitizer. Each of its tests runs once as it is, which shows the
barriers that it reaches. Each barrier is then dropped from its tests, the quickest first.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

PRIMITIVES = {"__syncthreads", "__syncwarp", "sync"}
# A function with a defaulted `call_site` makes each of its callers a barrier of its own.
FORWARDER = re.compile(r"(\w+)\([^(){};]*call_site \w+ = \{\}")
# Lanes' exchanges share a name with a group's barrier.
LANES = ("lanes.", "lanes().", "lanes_.")
DECLARATION = re.compile(r"\s*(const\s*)?\{")


@dataclass
class Run:
    test: str
    passed: bool
    output: str
    seconds: float
    barriers: set


def barriers_in(folder):
    """Maps each barrier's name to the `file:line` of every line that its call covers."""
    sources = {
        path: re.sub(r"//.*", "", path.read_text())
        for path in sorted(folder.rglob("*"))
        if path.suffix in (".cuh", ".hpp") and "cpu" not in path.relative_to(folder).parts
    }
    names = PRIMITIVES.union(*map(FORWARDER.findall, sources.values()))
    found = {}
    for path, text in sources.items():
        for call in re.finditer(rf"\b({'|'.join(names)})\(", text):
            end, depth = call.end(), 1
            while depth:
                depth += {"(": 1, ")": -1}.get(text[end], 0)
                end += 1
            # Definitions are no sites, and nor are the calls in them that pass a site on.
            if re.search(r"site\b", text[text.rfind("\n", 0, call.start()) : end]):
                continue
            if DECLARATION.match(text, end) or text.endswith(LANES, 0, call.start()):
                continue
            # So may a function's parameter, as in `Settle settle`.
            if f"{call[1].capitalize()} {call[1]}" in text and text[call.start() - 1] != ".":
                continue
            first, last = (text.count("\n", 0, at) + 1 for at in (call.start(), end))
            lines = [f"{path}:{line}" for line in range(first, last + 1)]
            found[lines[0]] = set(lines)
    return found


def run(program, test, dropped=""):
    with tempfile.NamedTemporaryFile("r") as log:
        variables = os.environ | {
            "KUHN_STANDIN_BARRIER_LOG": log.name,
            "KUHN_STANDIN_DROP_BARRIER": dropped,
            "TSAN_OPTIONS": f"halt_on_error=1 atexit_sleep_ms=0 symbolize={0 if dropped else 1}",
        }
        command = [program, "--abort", re.sub(r"([,\[\\*])", r"\\\1", test)]
        start = time.monotonic()
        done = subprocess.run(command, env=variables, text=True, capture_output=True)
        seconds = time.monotonic() - start
        barriers = {os.path.realpath(line) for line in log.read().splitlines()}
    return Run(test, done.returncode == 0, done.stdout + done.stderr, seconds, barriers)


def main(program, folder, *choice):
    listing = [program, "--list-tests", "--verbosity", "quiet", *choice]
    tests = subprocess.check_output(listing, text=True).splitlines()
    barriers = barriers_in(Path(folder).resolve())

    def fault_of(name):
        for clean in runs:
            for line in clean.barriers & barriers[name]:
                if not run(program, clean.test, line).passed:
                    print(f"{name} is needed by: {clean.test}", flush=True)
                    return None
        if any(clean.barriers & barriers[name] for clean in runs):
            return f"{name}: no test fails without this barrier"
        return f"{name}: no test reaches this barrier"

    with ThreadPoolExecutor(2) as pool:
        runs = list(pool.map(lambda test: run(program, test), filter(None, tests)))
        runs.sort(key=lambda clean: clean.seconds)
        faults = [f"{clean.test}: FAILED\n{clean.output}" for clean in runs if not clean.passed]
        if not faults:
            faults = list(filter(None, pool.map(fault_of, barriers)))

    executed = set().union(*(clean.barriers for clean in runs))
    for line in sorted(executed.difference(*barriers.values())):
        if Path(line).is_relative_to(Path(folder).resolve()):
            faults.append(f"{line}: this barrier ran, but this script did not find it")
    print(*faults, f"{len(runs)} tests, {len(barriers)} barriers, {len(faults)} faults", sep="\n")
    return 1 if faults or not barriers else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 2 else __doc__)
