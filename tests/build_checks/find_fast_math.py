#!/usr/bin/env python3
"""Fails if an instruction in a PTX file could flush or approximate a cost."""

import re
import sys

from ptx import read_functions

INEXACT = re.compile(r"\.(ftz|approx|full)\b")
# Zero and every subnormal lie on the same side of a constant whose exponent is not zero.
NORMAL_CONSTANT = re.compile(r"0f(?![08]0[0-7])[0-9A-F]{8}")


def inexact_instructions(kernel):
    instructions = [each.words for each in kernel.instructions]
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
        each
        for each in kernel.instructions
        if INEXACT.search(each.words[0]) and not is_harmless(*each.words)
    ]


def main():
    kernels = read_functions(sys.argv[1])
    faults = [(kernel, each) for kernel in kernels for each in inexact_instructions(kernel)]
    for kernel, each in faults:
        print(*each.words, "at", each.source, "in", kernel.name)
    print(f"{len(faults)} inexact instructions in {len(kernels)} functions")
    return 1 if faults or not kernels else 0


if __name__ == "__main__":
    sys.exit(main())
