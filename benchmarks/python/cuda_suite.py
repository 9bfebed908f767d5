"""kuhn on CUDA tensors, beside torch-hungarian's and birder's kernels."""

import time
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch

from cases import training_batches
from contenders import KUHN, Call, Contender
from peers import batch_peers, read_maps
from problem import Problem
from race import Patience, Timing, judge, timed
from suite import Suite

CALLS_IN_A_ROW = 10
HOST_TIME = Contender("Host time", KUHN.prepare)


def _seconds_a_call(run: Callable[[], Any], device: str, patience: Patience, wait: bool) -> float:
    """Calls follow one another, as in training. Without `wait`, only the enqueuing is timed."""
    synchronize = partial(torch.get_device_module(device).synchronize, device)

    def several() -> None:
        for _ in range(CALLS_IN_A_ROW):
            run()
        if wait:
            synchronize()

    samples: list[float] = []
    end = time.perf_counter() + 10 * patience.repeat_for
    while not samples or time.perf_counter() < end:
        synchronize()
        samples.append(timed(several)[0] / CALLS_IN_A_ROW)
    return float(np.quantile(samples, patience.quantile))


def _race(
    device: str, problem: Problem, groups: Sequence[Sequence[Contender]], patience: Patience
) -> dict[str, Timing]:
    """In this process, since CUDA does not survive a fork."""

    def measure(call: Call, wait: bool) -> Timing:
        try:
            terms = problem.terms(call.read(call.run()))  # This call also compiles.
            return Timing(_seconds_a_call(call.run, device, patience, wait), terms=terms)
        except Exception as error:  # A peer may raise anything.
            return Timing(fault=f"{type(error).__name__}: {error}")

    timings: dict[str, Timing] = {}
    for contender in [KUHN, *(each for group in groups for each in group)]:
        if call := contender.prepare(problem):
            timings[contender.name] = measure(call, wait=contender is not HOST_TIME)
            judge(problem, timings[KUHN.name], timings[contender.name], contender.name)
    return timings


def cuda_suite(device: str) -> Suite:
    is_cuda = torch.device(device).type == "cuda"
    if is_cuda and not torch.cuda.is_available():
        raise SystemExit("The cuda suite needs a GPU that PyTorch can use.")
    # Only this suite needs requirements-cuda.txt.
    from birder.ops.linear_assignment import LinearAssignment
    from torch_linear_assignment import batch_linear_assignment

    # Both peers fall back to SciPy, which must not be timed as their kernel.
    warnings.filterwarnings("error", "Triton linear-assignment support is unavailable")
    birder_solver = LinearAssignment()

    def birder(costs: torch.Tensor) -> torch.Tensor:
        if is_cuda and not birder_solver.is_available:
            raise RuntimeError("its kernel did not build")
        return birder_solver(costs)[0]

    def to_device(array: np.ndarray) -> torch.Tensor:
        return torch.from_numpy(array).to(device)

    hungarian = batch_peers("torch-hungarian", batch_linear_assignment, read_maps, to_device)
    groups = {
        "Triton peer": hungarian,
        "CUDA peer": batch_peers("birder", birder, read_maps, to_device),
    }
    return Suite(training_batches(to_device), groups, [HOST_TIME], race=partial(_race, device))
