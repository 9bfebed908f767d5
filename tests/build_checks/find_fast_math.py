#!/usr/bin/env python3
"""Runs an nvcc command, and fails if its PTX could flush or approximate a cost."""

import re
import subprocess
import sys

INEXACT = re.compile(r"\.(ftz|approx|full)\b")
# Zero and every subnormal lie on the same side of a constant whose exponent is not zero.
NORMAL_CONSTANT = re.compile(r"0f(?![08]0[0-7])[0-9A-F]{8}")


def inexact_instructions(kernel):
    lines = [line.strip().rstrip(";") for line in kernel.splitlines()]
    instructions = [re.split(r"[\s,]+", line) for line in lines if "%" in line]
    as_bits = {words[2] for words in instructions if words[0] == "mov.b32" and "%r" in words[1]}
    # The one float parameter is the sign, 1 or -1, which any conversion keeps.
    signs = {words[1] for words in instructions if words[0] == "ld.param.f32"}
    signs |= {words[1] for words in instructions if words[0][:3] == "cvt" and words[2] in signs}

    def is_harmless(name, target, source, *others):
        if name.startswith("setp"):
            return any(NORMAL_CONSTANT.fullmatch(operand) for operand in (source, *others))
        # A bid narrowed to the bits of a key only picks among rows, and any pick is right.
        is_key = name == "cvt.rn.ftz.f32.f64" and target in as_bits
        return name.startswith("cvt") and (source in signs or is_key)

    return [
        " ".join(words)
        for words in instructions
        if any(map(INEXACT.search, words[:2])) and not is_harmless(*words)
    ]


def main():
    command = [*sys.argv[1:], "-ptx", "-o", "/dev/stdout"]
    ptx = subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE).stdout
    kernels = re.split(r"\.(?:entry|func) ", ptx)[1:]
    faults = [(kernel, line) for kernel in kernels for line in inexact_instructions(kernel)]
    for kernel, line in faults:
        print(line, "in", kernel.partition("(")[0])
    print(f"{len(faults)} inexact instructions in {len(kernels)} functions")
    return 1 if faults or not kernels else 0


if __name__ == "__main__":
    sys.exit(main())
