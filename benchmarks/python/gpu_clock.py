"""Two ways to time a call that enqueues work on a GPU. The call must have run once already."""

import statistics
import time
from collections.abc import Callable
from typing import Any

import torch

_MOST_IN_A_ROW = 20
_ROW_SECONDS = 0.02


def _median(sample: Callable[[], float], repeat_for: float) -> float:
    end = time.perf_counter() + repeat_for
    samples = [sample()]
    while time.perf_counter() < end:
        samples.append(sample())
    return statistics.median(samples)


def _wall_seconds(call: Callable[[], Any], in_a_row: int, device: torch.device) -> float:
    synchronize = torch.get_device_module(device).synchronize
    synchronize()
    start = time.perf_counter()
    for _ in range(in_a_row):
        call()
    synchronize()
    return (time.perf_counter() - start) / in_a_row


def _calls_in_a_row(call: Callable[[], Any], device: torch.device) -> int:
    return max(1, min(_MOST_IN_A_ROW, int(_ROW_SECONDS / _wall_seconds(call, 1, device))))


def seconds_a_call(call: Callable[[], Any], device: torch.device, repeat_for: float) -> float:
    """Wall time when calls follow one another, as in training: the host's share counts too."""
    in_a_row = _calls_in_a_row(call, device)
    return _median(lambda: _wall_seconds(call, in_a_row, device), repeat_for)


def gpu_seconds(call: Callable[[], Any], device: torch.device, repeat_for: float) -> float:
    """The GPU's share alone. A graph replays the calls, so that it never waits for the host."""
    in_a_row = _calls_in_a_row(call, device)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for _ in range(in_a_row):
            call()
    start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)

    def sample() -> float:
        graph.replay()  # Keeps the GPU busy while the host enqueues the timed replay.
        start.record()
        graph.replay()
        end.record()
        end.synchronize()
        return start.elapsed_time(end) / 1000 / in_a_row

    return _median(sample, repeat_for)
