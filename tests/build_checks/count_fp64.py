#!/usr/bin/env python3
"""Fails if a hot step of the float kernels in a PTX file has too many FP64 instructions.

A consumer card runs them at 1/64 of the speed of floats.
"""

import functools
import re
import sys
from collections import defaultdict

from ptx import read_functions

# Patterns for the names of kernels. Each must match at least one.
BATCH = ("solve_batch<[^,]*warp_group", "solve_batch<[^,]*block_group")
INSIDE = ("block_assign_kernel", "warp_assign_kernel")
DETECTION = tuple(kernel + ".*detection_costs" for kernel in BATCH)

# A function, the kernels that must hold it, and the most FP64 instructions in any one copy of it.
LIMITS = [
    ("scan_lines", BATCH + INSIDE, 0),
    ("look_inside", BATCH + INSIDE, 0),
    ("copy_lines", BATCH, 0),
    ("bidding::place", BATCH + INSIDE, 0),
    ("bidding::settle", BATCH + INSIDE, 0),
    ("relax", BATCH + INSIDE, 10),
    ("single_path::extend", BATCH + INSIDE, 3),
    ("prepare_queries", DETECTION, 0),
    ("prepare_class_costs", DETECTION, 0),
    ("pair_cost", DETECTION, 0),
    ("called_lines::call", ("^[^<]*called_lines<.*::call$",), 0),
]

MOVES = {"mov", "ld", "ldu", "st", "selp"}


def is_fp64(instruction):
    operation, *suffixes = instruction.words[0].split(".")
    return "f64" in suffixes and operation not in MOVES


@functools.cache
def without_arguments(name):
    shorter = re.sub(r"<[^<>]*>|\([^()]*\)", "", name)
    return name if shorter == name else without_arguments(shorter)


@functools.cache
def copy_of(name, calls):
    """The calls down to the function `name`, which tell its inlined copies apart, or else None."""
    for depth, call in enumerate(calls):
        if without_arguments(call.function).endswith("::" + name):
            return calls[: depth + 1]
    return None


def fp64_in_each_copy(name, kernel):
    copies = defaultdict(list)
    for each in kernel.instructions:
        if copy := copy_of(name, each.calls):
            copies[copy] += [each] if is_fp64(each) else []
    return list(copies.values())


def faults_in(name, kernel, limit):
    copies = fp64_in_each_copy(name, kernel)
    if not copies:
        return [f"{name} was not found in {kernel.name}"]
    worst = max(copies, key=len)
    report = f"{name} has {len(worst)} FP64 instructions (limit {limit}) in {kernel.name}"
    if len(worst) <= limit:
        print(report)
        return []
    return ["\n  ".join([report, *(f"{each.words[0]} at {each.source}" for each in worst)])]


def main():
    functions = read_functions(sys.argv[1])
    faults = []
    for name, patterns, limit in LIMITS:
        for pattern in patterns:
            kernels = [each for each in functions if re.search(pattern, each.name)]
            if not kernels:
                faults.append(f"{name} was not found, since no kernel matches {pattern}")
            for kernel in kernels:
                faults += faults_in(name, kernel, limit)
    for fault in faults:
        print("error:", fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
