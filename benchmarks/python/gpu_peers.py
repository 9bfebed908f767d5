"""Times kuhn on CUDA tensors beside birder's kernel, torch-hungarian's kernel and SciPy.

Prints a Markdown table. Each cell has the GPU's time and then the time for a whole call. Every
contender has a process of its own, so one that fails or hangs loses only its own cells. The exit
status is 1 if that happens to kuhn. Needs requirements-cuda.txt.
"""

import argparse
import importlib
import math
import re
import sys
import time
import warnings
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import scipy.optimize
import torch
from torch import Tensor

import cases
import families
from gpu_clock import gpu_seconds, seconds_a_call
from isolation import NoResultError, Worker
from problem import Pairs, Problem, pairs_of_map
from report import format_ratio, format_seconds, print_header, print_row

# The table shows the slowest of this many inputs, for each contender.
SEEDS = {"detr 300x39, worst of 8": 8}


def _cases() -> cases.Cases:
    batches = cases.training_batches()
    chosen = {name: batches.pop(name) for name in ("ragged detr 96x300xT", "normal 208x300x100")}
    for name, family, shape in (
        ("detr 300x7", families.detr, (1, 300, 7)),
        ("detr 300x39, worst of 8", families.detr, (1, 300, 39)),
        ("detr 900x100", families.detr, (1, 900, 100)),
        ("normal 300x100", families.normal, (1, 300, 100)),
        ("normal 300x300", families.normal, (1, 300, 300)),
        ("uniform 32x8x8", families.uniform, (32, 8, 8)),
        ("rank_one 40x40", families.rank_one, (1, 40, 40)),
        ("rank_one 300x100", families.rank_one, (1, 300, 100)),
    ):
        chosen[name] = partial(cases.stacked, family, shape)
    return chosen | batches


@dataclass
class Calls:
    whole: Callable[[], Any]  # As a user makes it.
    read: Callable[[Any], list[Pairs]]
    enqueue: Callable[[], Any] | None = None  # What a graph captures, for the GPU's time.


@dataclass
class Result:
    on_gpu: float | None
    a_call: float
    answers: list[Pairs]


def _read_maps(maps: Tensor) -> list[Pairs]:
    return [pairs_of_map(one) for one in maps.cpu()]


def _kuhn(costs: Tensor, counts: list[int] | None) -> Calls:
    kuhn = importlib.import_module("kuhn")  # The peers can be compiled before kuhn is built.
    call = partial(kuhn.assign, costs, col_counts=counts)
    return Calls(call, lambda solution: _read_maps(solution.col_of_row), call)


def _as_wide(costs: Tensor) -> Tensor:
    """Both peers transpose a tall batch. Their GPU time leaves that out."""
    return costs.mT.contiguous() if costs.shape[1] > costs.shape[2] else costs


def _birder(costs: Tensor, _counts: list[int] | None) -> Calls:
    solver = importlib.import_module("birder.ops.linear_assignment").LinearAssignment()
    if costs.is_cuda and not solver.is_available:
        raise RuntimeError("its kernel did not build")
    return Calls(lambda: solver(costs)[0], _read_maps, partial(solver, _as_wide(costs)))


def _torch_hungarian(costs: Tensor, _counts: list[int] | None) -> Calls:
    # It would fall back to SciPy, which must not be timed as its kernel.
    warnings.filterwarnings("error", "Triton linear-assignment support is unavailable")
    solve = importlib.import_module("torch_linear_assignment").batch_linear_assignment
    # The public call waits twice to check for errors, which a graph cannot capture.
    kernel = importlib.import_module("torch_linear_assignment._triton").batch_linear_assignment
    return Calls(
        partial(solve, costs), _read_maps, partial(kernel, _as_wide(costs), validation="off")
    )


def _scipy(costs: Tensor, counts: list[int] | None) -> Calls:
    """As in DETR's matcher: one copy to the host, and the pairs stay there."""
    widths = counts or [costs.shape[2]] * len(costs)

    def solve() -> list[Pairs]:
        on_host = zip(costs.cpu().numpy(), widths, strict=True)
        return [scipy.optimize.linear_sum_assignment(one[:, :width]) for one, width in on_host]

    return Calls(solve, list)


Prepare = Callable[[Tensor, list[int] | None], Calls]
GPU_PEERS: dict[str, Prepare] = {"birder": _birder, "torch-hungarian": _torch_hungarian}
CONTENDERS: dict[str, Prepare] = {"kuhn": _kuhn, **GPU_PEERS, "SciPy": _scipy}


def _arguments_of(problem: Problem) -> tuple[np.ndarray, list[int] | None]:
    """Neither GPU peer takes a ragged batch, so the padding is made of zeros."""
    counts = problem.keywords.get("col_counts")
    return np.nan_to_num(problem.batch), None if counts is None else counts.tolist()


def _measure(
    prepare: Prepare, given: argparse.Namespace, batch: np.ndarray, counts: list[int] | None
) -> Result:
    calls = prepare(torch.from_numpy(batch).to(given.device), counts)
    answers = calls.read(calls.whole())  # This call also compiles.
    a_call = seconds_a_call(calls.whole, given.device, given.repeat_for)
    if calls.enqueue is None or given.device.type != "cuda":
        return Result(None, a_call, answers)
    calls.enqueue()
    return Result(gpu_seconds(calls.enqueue, given.device, given.repeat_for), a_call, answers)


class Table:
    def __init__(self, given: argparse.Namespace) -> None:
        self._limit = given.limit
        self._workers = {
            name: Worker(partial(_measure, prepare, given)) for name, prepare in CONTENDERS.items()
        }
        self._seconds_lost = dict.fromkeys(CONTENDERS, 0.0)
        self.failed: set[str] = set()
        self.cases_by_note: dict[str, list[str]] = defaultdict(list)

    def row(self, case: str, problems: list[Problem]) -> list[str]:
        results, terms = {}, {}
        for name, worker in self._workers.items():
            # One that keeps failing slowly must not use up the others' time.
            if self._seconds_lost[name] > 1.5 * self._limit:
                continue
            start = time.perf_counter()
            try:
                found = [worker.call(self._limit, *_arguments_of(each)) for each in problems]
                terms[name] = [p.terms(f.answers) for p, f in zip(problems, found, strict=True)]
                results[name] = _slowest(found)
            except (NoResultError, ValueError) as error:
                self._seconds_lost[name] += time.perf_counter() - start
                self._fail(case, name, str(error).strip().splitlines()[0])
        if "kuhn" in terms:
            self._judge(case, problems, terms, results)
        return [case, *(_cell(results.get(name)) for name in CONTENDERS), *_ratios(results)]

    def _judge(
        self, case: str, problems: list[Problem], terms: dict[str, Any], results: dict[str, Result]
    ) -> None:
        """A peer that works in float32 may miss the optimum by rounding, and keeps its time."""
        for name, theirs in terms.items():
            worse = set().union(*map(Problem.compare, problems, terms["kuhn"], theirs))
            if "theirs" in worse:
                excess = max(
                    math.fsum(own) - math.fsum(best)
                    for each in zip(theirs, terms["kuhn"], strict=True)
                    for own, best in zip(*each, strict=True)
                )
                self.cases_by_note[f"{name} misses the optimum"].append(f"{case} by {excess:.1e}")
            if "ours" in worse and results.pop("kuhn", None):
                self._fail(case, "kuhn", f"not optimal, since {name} did better")

    def _fail(self, case: str, name: str, reason: str) -> None:
        self.failed.add(name)
        self.cases_by_note[f"{name} failed: {reason}"].append(case)
        # At once as well, in case the table is never finished.
        print(f"{name} failed on {case}: {reason}", file=sys.stderr)


def _slowest(results: list[Result]) -> Result:
    on_gpu = max((each.on_gpu for each in results if each.on_gpu is not None), default=None)
    return Result(on_gpu, max(each.a_call for each in results), [])


def _cell(result: Result | None) -> str:
    if result is None:
        return "failed"
    times = (result.on_gpu, result.a_call)
    return " / ".join(format_seconds(each) for each in times if each is not None)


def _ratios(results: dict[str, Result]) -> list[str]:
    """The quicker GPU peer's time over kuhn's on the GPU, and any peer's for a call."""
    ours, peers = results.get("kuhn"), [each for name, each in results.items() if name != "kuhn"]
    if ours is None or not peers:
        return ["-", "-"]
    on_gpu = [each.on_gpu for each in peers if each.on_gpu is not None]
    return [
        format_ratio(min(on_gpu) / ours.on_gpu) if on_gpu and ours.on_gpu else "-",
        format_ratio(min(each.a_call for each in peers) / ours.a_call),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--filter", default="", help="a regular expression for the cases' names")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--device", type=torch.device, default="cuda", help="'cpu' rehearses")
    parser.add_argument("--repeat-for", type=float, default=0.05, help="seconds for each time")
    parser.add_argument("--limit", type=float, default=180, help="seconds before a cell fails")
    parser.add_argument(
        "--compile", choices=GPU_PEERS, help="only compile this peer's kernels, into its cache"
    )
    given = parser.parse_args()
    torch.set_num_threads(1)
    inputs = (
        (case, [make(cases.rng_for(case, given.seed + n)) for n in range(SEEDS.get(case, 1))])
        for case, make in _cases().items()
        if re.search(given.filter, case)
    )
    if given.compile:
        for _, problems in inputs:
            batch, counts = _arguments_of(problems[0])
            GPU_PEERS[given.compile](torch.from_numpy(batch).to(given.device), counts).whole()
        return 0

    table = Table(given)
    print_header(["GPU time / time for a call", *CONTENDERS, "Ratio, GPU", "Ratio, call"])
    for case, problems in inputs:
        print_row(table.row(case, problems))
    print()
    for note, where in table.cases_by_note.items():
        print(f"- {note} ({'; '.join(where)})")
    return 1 if "kuhn" in table.failed else 0


if __name__ == "__main__":
    sys.exit(main())
