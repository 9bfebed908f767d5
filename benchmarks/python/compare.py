"""Times kuhn beside other packages. Prints Markdown tables, and writes a JSON file a suite.

Every contender gets the same input and one thread. A time is the median of repeated calls, or
the only call of a slow one. A peer that is wrong, raises, crashes or is stopped does not count.
The exit status is 1 if that happens to kuhn. See requirements.txt for what to install.
"""

import argparse
import re
import sys
from collections.abc import Callable
from pathlib import Path

import kuhn
import torch
from threadpoolctl import threadpool_limits

import cases
import peers
from contenders import COLD, READ_ONCE, TWO_THREADS
from features import features
from race import Patience
from report import RESULTS_FOLDER, write_json
from scale import Scale
from suite import Suite
from warm_starts import warm_starts


def _suites() -> dict[str, Callable[[argparse.Namespace], Suite | Scale]]:
    everyone = {"Fastest peer": [*peers.LAPCPP, peers.SCIPY, *peers.LAP, *peers.TORCHMATCH]}
    for_large = {
        "SciPy, lap, lapx or POT": [peers.POT, *peers.LAP, peers.SCIPY],
        "lapcpp or laprust": peers.LAPCPP[:3],
    }
    for_batches = {
        "Loop": [peers.SCIPY],
        "Fastest batch call": peers.BATCH_CALLS,
        "Fastest other loop": peers.LAPCPP,
    }
    for_sweep = {"Fastest peer": [peers.LAPCPP[0], peers.SCIPY]}
    main_peers = {"Fastest peer": peers.MAIN}
    return {
        "small": lambda _: Suite(cases.small(), everyone),
        "batches": lambda _: Suite(cases.batches(), for_batches, [TWO_THREADS]),
        "large": lambda _: Suite(cases.large(), for_large, [TWO_THREADS]),
        "held-out": lambda arguments: Suite(cases.held_out(arguments.side), for_large),
        "features": lambda _: Suite(features(), everyone, [READ_ONCE]),
        "shapes": lambda _: Suite(cases.shapes(), {"Fastest peer": [*peers.LAPCPP, peers.SCIPY]}),
        "sweep": lambda _: Suite(cases.sweep(), for_sweep, shows_time_per_cost=True),
        "structured": lambda arguments: Suite(cases.structures(arguments.seed), main_peers),
        "plateaus": lambda _: Suite(cases.plateaus(), main_peers),
        "squares": lambda _: Suite(cases.squares(), main_peers),
        "warm-start": lambda _: Suite(warm_starts(), {"Cold": [COLD]}),
        "scale": lambda _: Scale(),
    }


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="+", choices=_suites())
    parser.add_argument("--filter", default="", help="a regular expression for the cases' names")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--side", type=int, default=1200, help="of the held-out problems")
    parser.add_argument("--out", type=Path, default=RESULTS_FOLDER, help="the JSON files' folder")
    parser.add_argument("--kuhn-only", action="store_true", help="leave out the peers")
    parser.add_argument("--quantile", type=float, default=Patience.quantile, help="0: best call")
    for flag, default, meaning in (
        ("--repeat-for", Patience.repeat_for, "to spend repeating a fast call"),
        ("--always-wait", Patience.always_wait, "before stopping a peer that is not the fastest"),
        ("--limit", Patience.limit, "before stopping any peer"),
    ):
        parser.add_argument(flag, type=float, default=default, help=f"seconds {meaning}")
    return parser.parse_args()


def main() -> int:
    arguments = _parse_arguments()
    patience = Patience(
        arguments.repeat_for,
        always_wait=arguments.always_wait,
        limit=arguments.limit,
        quantile=arguments.quantile,
    )
    threadpool_limits(1)
    torch.set_num_threads(1)
    kuhn.assign(torch.eye(2))  # So that no child pays for loading kuhn's PyTorch support.
    is_ok = True
    for name in arguments.suites:
        suite = _suites()[name](arguments)
        if arguments.kuhn_only:
            suite.groups = {}
        inputs = (
            (case, make(cases.rng_for(case, arguments.seed)))
            for case, make in suite.cases.items()
            if re.search(arguments.filter, case)
        )
        rows = suite.run(name, inputs, patience)
        write_json(arguments.out, name, arguments.seed, rows)
        is_ok &= all(row["is_ok"] for row in rows)
    return 0 if is_ok else 1


if __name__ == "__main__":
    sys.exit(main())
