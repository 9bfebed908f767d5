"""Counts the CUDA kernels' dependent steps on structured costs and from warm starts.

Usage: count_device_steps.py COUNT_WORK SIDE...

COUNT_WORK is the program of that name, which runs on the stand-in runtime. The exit status is 1
if a family takes more than ten times the steps of `points`.
"""

import subprocess
import sys

import numpy as np

from families import distances, points
from structured import STRUCTURED

MOST_TIMES_POINTS = 10


def count(program: str, *problems: tuple[str, np.ndarray]) -> int:
    """Solves each matrix as the named kind of input, and returns the steps of the last."""
    arguments = [str(word) for kind, costs in problems for word in (kind, *costs.shape)]
    costs = b"".join(costs.tobytes() for _, costs in problems)
    table = subprocess.check_output([program, *arguments], input=costs)
    return int(table.splitlines()[-1].split(b"|")[2])


def count_cold(program: str, costs: np.ndarray) -> int:
    kind = "float32" if costs.dtype == np.float32 else "float64"
    return count(program, (kind, costs.astype(kind)))


def report_families(program: str, side: int) -> bool:
    base = count_cold(program, points(np.random.default_rng(0), side, side))
    print(f"| `points` {side} | {base} | | 1.0 |")
    worst = 0
    for family in STRUCTURED:
        costs = family(np.random.default_rng(0), side, side)
        steps = count_cold(program, costs), count_cold(program, costs.T)
        worst = max(worst, *steps)
        name = f"`{family.__name__}` {side}"
        print(f"| {name} | {steps[0]} | {steps[1]} | {max(steps) / base:.1f} |", flush=True)
    return worst <= MOST_TIMES_POINTS * base


def report_warm_starts(program: str, rows: int, cols: int) -> None:
    rng = np.random.default_rng(0)
    x, y = rng.random((rows, 3)), rng.random((cols, 3))
    before, after = (
        distances(cloud, y, "euclidean").astype(np.float32) for cloud in (x, rng.normal(x, 1e-3))
    )
    unrelated = points(rng, rows, cols).astype(np.float32)
    good = count(program, ("float32", before), ("warm", after))
    useless = count(program, ("float32", unrelated), ("warm", after))
    print(f"| Moved points, {rows}x{cols} | {count_cold(program, after)} | {good} | {useless} |")


def main(program: str, *sides: str) -> int:
    print("| Family | Steps | Transposed | Times `points` |\n|---|---|---|---|")
    are_within = [report_families(program, int(side)) for side in sides]
    print("\n| Problem | Cold | Good hint | Useless hint |\n|---|---|---|---|")
    for side in map(int, sides):
        for rows in (side, side - side // 16):
            report_warm_starts(program, rows, side)
    return 0 if all(are_within) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 2 else __doc__)
