"""Times kuhn on random compositions, beside the fastest of SciPy, lap, lapcpp and laprust.

A seed fixes a matrix and its side, so `--seed S --count 1` repeats a case. Each of kuhn's answers
is checked against every peer that finishes. The exit status is 1 if one is wrong.
"""

import argparse
import statistics
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

import peers
from cases import with_filler
from compositions import compose
from contenders import KUHN
from problem import Problem
from race import Patience
from report import RESULTS_FOLDER, format_ratio, print_header, print_row, write_json
from suite import Row, Suite


def _problems(seeds: range, least: int, most: int) -> Iterator[tuple[str, Problem]]:
    for seed in seeds:
        # Each doubling of the side is as likely as any other.
        side = round(least * (most / least) ** np.random.default_rng([seed, 1]).random())
        costs, description = compose(seed, side)
        rows, cols = costs.shape
        yield f"{seed}: {rows}x{cols} {costs.dtype} {description}", with_filler(costs)


def _ratio(row: Row) -> float | None:
    """The fastest right peer's time over kuhn's, if both have one."""
    seconds = {name: timing["seconds"] for name, timing in row["contenders"].items()}
    ours = seconds.pop(KUHN.name)
    theirs = [each for each in seconds.values() if each is not None]
    return min(theirs) / ours if ours and theirs else None


def _summarise(rows: list[Row], worst: int) -> None:
    ranked = sorted((ratio, row["case"]) for row in rows if (ratio := _ratio(row)))
    print_header(["Worst cases", "Ratio"])
    for ratio, case in ranked[:worst]:
        print_row([case, format_ratio(ratio)])
    failed = sum(not row["is_ok"] for row in rows)
    print(f"\nOf {len(rows)} cases, kuhn failed {failed}.")
    print(f"No peer was right in time on {len(rows) - failed - len(ranked)}.")
    if ratios := [ratio for ratio, _ in ranked]:
        print(
            f"Of the rest it lost {sum(ratio < 1 for ratio in ratios)}, "
            f"{np.mean(np.array(ratios) >= 2):.0%} are at 2x or more, "
            f"and the median is {format_ratio(statistics.median(ratios))}."
        )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="the first case's")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--sides", type=int, nargs=2, default=(128, 4096), help="least and most")
    parser.add_argument("--worst", type=int, default=15, help="how many cases to list at the end")
    parser.add_argument("--limit", type=float, default=60, help="seconds before stopping any peer")
    parser.add_argument("--out", type=Path, default=RESULTS_FOLDER, help="the JSON file's folder")
    arguments = parser.parse_args()

    threadpool_limits(1)
    problems = _problems(range(arguments.seed, arguments.seed + arguments.count), *arguments.sides)
    patience = Patience(always_wait=0.05, limit=arguments.limit)
    rows = Suite({}, {"Fastest peer": peers.MAIN}).run("fuzz", problems, patience)
    write_json(arguments.out, "fuzz", arguments.seed, rows)
    _summarise(rows, arguments.worst)
    return 0 if all(row["is_ok"] for row in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
