#!/usr/bin/env python3
"""Runs an nvcc command, and fails if a function spills more registers than it may."""

import re
import subprocess
import sys

# A block that computes its costs has none to spare, and may set aside a few values that are fixed
# for the whole solve.
COMPUTING_BLOCK = re.compile(r"solve_batch.*block_group.*(distance|detection)_costs")
FRAME_BYTES = 40

PROPERTIES = re.compile(r"properties for (\w+)\s+(\d+) bytes stack frame, (\d+) bytes spill stores")


def main():
    command = [*sys.argv[1:], "-Xptxas=--verbose"]
    report = subprocess.run(command, check=False, text=True, stderr=subprocess.PIPE)
    functions = PROPERTIES.findall(report.stderr)
    if report.returncode != 0 or not functions:
        print(report.stderr)
        return 1
    faults = [
        f"{name} spills {stores} bytes into a frame of {frame}"
        for name, frame, stores in functions
        if int(stores) > 0 and int(frame) > (FRAME_BYTES if COMPUTING_BLOCK.search(name) else 0)
    ]
    print(*faults, f"{len(faults)} of {len(functions)} functions spill too much", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
