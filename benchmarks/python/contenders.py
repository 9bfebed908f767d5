"""The shape of a contender, and kuhn's own."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import kuhn
import numpy as np
import torch

from problem import Array, Pairs, Problem, as_numpy, pairs_of_map


@dataclass
class Call:
    run: Callable[[], Any]  # Timed.
    read: Callable[[Any], list[Pairs]] | None  # Not timed. None if `run` solves nothing.


@dataclass
class Contender:
    name: str
    prepare: Callable[[Problem], Call | None]  # None for a problem that it is not meant for.


def loop(
    function: Callable[..., Any],
    matrices: Sequence[Any],
    arguments: tuple[Any, ...],
    read_one: Callable[[Any], Pairs],
) -> Call:
    """Every contender goes through this same loop, so that its overhead favours nobody."""
    return Call(
        lambda: [function(matrix, *arguments) for matrix in matrices],
        lambda results: [read_one(result) for result in results],
    )


def _read_result(result: Any) -> Pairs:
    return pairs_of_map(result.col_of_row)


def _assign(problem: Problem, threads: int) -> Call:
    assign = partial(kuhn.assign, threads=threads, **problem.keywords, **problem.options)
    if problem.batch is None:
        return loop(assign, problem.matrices, (), _read_result)
    return Call(
        partial(assign, problem.batch),
        lambda result: [pairs_of_map(one) for one in result.col_of_row],
    )


def _cold(problem: Problem) -> Call:
    return _assign(replace(problem, keywords=problem.keywords | {"warm_start": None}), 1)


def _as_asked(problem: Problem) -> Call:
    if problem.batch is not None or problem.function == "assign":
        return _assign(problem, 1)
    if problem.function == "lapjv":
        arguments = (True, problem.options.get("cost_limit", math.inf))
        return loop(kuhn.lapjv, problem.matrices, arguments, lambda out: pairs_of_map(out[1]))
    maximize = (problem.options.get("maximize", False),)
    return loop(kuhn.linear_sum_assignment, problem.matrices, maximize, tuple)


def _as_integers(matrix: Array) -> np.ndarray:
    """The same memory. NumPy's integer maximum is vectorised for every width."""
    array = as_numpy(matrix.view(torch.int16) if matrix.dtype is torch.bfloat16 else matrix)
    return array.view(f"i{array.itemsize}")


def _read_once(problem: Problem) -> Call:
    bits = [_as_integers(matrix) for matrix in problem.matrices]
    return Call(lambda: [np.maximum.reduce(array, None) for array in bits], None)


KUHN = Contender("kuhn", _as_asked)
TWO_THREADS = Contender("Two threads", partial(_assign, threads=2))
COLD = Contender("No hint", _cold)
READ_ONCE = Contender("Reading once", _read_once)
