"""The inputs of the suite that times a warm start beside a cold solve."""

import itertools
from functools import partial

import kuhn

from cases import Cases
from families import Rng, distances
from problem import Problem

# How far each point moves between the two solves, in the unit square.
MOVES = {"barely moved": 1e-4, "moved": 3e-3, "useless hint": None}


def _next_frame(shape: tuple[int, int], metric: str, move: float | None, rng: Rng) -> Problem:
    clouds = [rng.random((size, 2)) for size in shape]
    earlier = kuhn.assign(distances(*clouds, metric))
    moved = [rng.random(x.shape) if move is None else rng.normal(x, move) for x in clouds]
    return Problem([distances(*moved, metric)], keywords={"warm_start": earlier}, function="assign")


def warm_starts() -> Cases:
    shapes = ((1500, 1500), (1450, 1500), (1500, 1450))
    return {
        f"{metric} {shape[0]}x{shape[1]}, {name}": partial(_next_frame, shape, metric, MOVES[name])
        for name, metric, shape in itertools.product(MOVES, ("euclidean", "sqeuclidean"), shapes)
    }
