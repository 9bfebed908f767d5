"""Times kuhn and its peers on one problem, and judges their answers."""

import gc
import time
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from contenders import KUHN, Call, Contender
from isolation import NoResultError, OutOfTimeError, isolated, set_deadline
from problem import Problem

KUHN_LIMIT = 300.0  # Seconds, after which it is taken to hang.


@dataclass
class Patience:
    repeat_for: float = 0.03  # Seconds of repeated calls, for a fast contender.
    run_once_from: float = 0.25  # A peer that takes longer is timed on its first call.
    always_wait: float = 1.0  # After this, a peer is stopped once it cannot be the fastest.
    limit: float = 12.0  # For a peer.
    quantile: float = 0.5  # Of the repeated calls' times.

    def after(self, seconds: float) -> "Patience":
        """What is left for the others once a peer has finished in this time."""
        return replace(
            self,
            run_once_from=min(self.run_once_from, max(0.01, 3 * seconds)),
            limit=min(self.limit, max(self.always_wait, 1.1 * seconds)),
        )


@dataclass
class Timing:
    seconds: float | None = None  # Of one call. None if it does not count.
    slower_than: float | None = None  # When it was stopped.
    fault: str | None = None
    terms: list[list[float]] | None = None


def timed(run: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = run()
    return time.perf_counter() - start, result


def _typical_seconds(run: Callable[[], Any], patience: Patience) -> float:
    samples: list[float] = []
    end = time.perf_counter() + patience.repeat_for
    while len(samples) < 3 or time.perf_counter() < end:
        samples.append(timed(run)[0])
    return float(np.quantile(samples, patience.quantile))


def _expecting_error(call: Call) -> Call:
    def run() -> None:
        try:
            call.run()
        except (ValueError, RuntimeError):
            return
        raise NoResultError("gave an answer where there is none")

    return call if call.read is None else Call(run, None)


def _measure(problem: Problem, call: Call, patience: Patience) -> Timing:
    if problem.must_raise:
        call = _expecting_error(call)

    def in_child() -> Timing:
        gc.disable()
        warnings.simplefilter("ignore")  # The answer is judged, whatever a peer fears.
        set_deadline(patience.limit)
        seconds, result = timed(call.run)
        set_deadline(0)
        terms = problem.terms(call.read(result)) if call.read else None
        if seconds < patience.run_once_from:
            seconds = _typical_seconds(call.run, patience)
        return Timing(seconds / problem.calls, terms=terms)

    try:
        return isolated(in_child)
    except OutOfTimeError:
        return Timing(slower_than=patience.limit / problem.calls)
    except NoResultError as error:
        return Timing(fault=str(error))


def judge(problem: Problem, ours: Timing, theirs: Timing, their_name: str) -> None:
    """Whoever has the worse matching gets a fault and loses its time."""
    if ours.terms is None or theirs.terms is None:
        return
    worse = problem.compare(ours.terms, theirs.terms)
    if "ours" in worse:
        ours.seconds, ours.fault = None, f"not optimal: {their_name} did better"
    if "theirs" in worse:
        theirs.seconds, theirs.fault = None, "not optimal"


def race(
    problem: Problem, groups: Sequence[Sequence[Contender]], patience: Patience
) -> dict[str, Timing]:
    """Only the fastest of a group matters, so list first one that is never very slow."""
    ours = _measure(problem, KUHN.prepare(problem), replace(patience, limit=KUHN_LIMIT))
    timings = {KUHN.name: ours}
    for group in groups:
        left = patience
        for contender in group:
            call = contender.prepare(problem)
            if call is None:
                continue
            theirs = timings[contender.name] = _measure(problem, call, left)
            judge(problem, ours, theirs, contender.name)
            if theirs.seconds is not None:
                left = left.after(theirs.seconds * problem.calls)
    return timings
