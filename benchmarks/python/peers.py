"""The other packages, each called in its fastest way."""

import importlib
import math
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from types import SimpleNamespace
from typing import Any

import lapcpp
import laprust
import numpy as np
import scipy.optimize
import torch

from contenders import Call, Contender, loop
from problem import Array, Pairs, Problem, as_numpy, pairs_of_map
from report import ROOT

LAPX_FOLDER = ROOT / ".deps" / "lapx"


def _import_lap_and_lapx() -> tuple[Any, SimpleNamespace]:
    """Both packages call themselves `lap`: take lapx's functions, then forget its modules."""
    if not LAPX_FOLDER.is_dir():
        raise SystemExit("lapx is not installed: see benchmarks/python/requirements.txt")
    sys.path.insert(0, str(LAPX_FOLDER))
    module = importlib.import_module("lap")
    functions = SimpleNamespace(**{name: getattr(module, name) for name in module.__all__})
    sys.path.pop(0)
    for name in [name for name in sys.modules if name.partition(".")[0] == "lap"]:
        del sys.modules[name]
    return importlib.import_module("lap"), functions


lap, lapx = _import_lap_and_lapx()


def _emulate(options: dict[str, Any], costs: np.ndarray) -> np.ndarray:
    """What a user does to the costs for the options that a solver lacks."""
    if options.get("nan_is_forbidden"):
        costs = np.where(np.isnan(costs), np.inf, costs)
    if options.get("partial"):
        is_allowed = np.isfinite(costs)
        filler = 2.0 * min(costs.shape) * np.max(abs(costs), initial=1, where=is_allowed)
        costs = np.where(is_allowed, costs, np.float64(filler))
    if "cost_limit" in options:
        costs = np.minimum(costs, options["cost_limit"])
    return -costs if options.get("maximize") else costs


def _has_numpy_view(tensor: torch.Tensor) -> bool:
    return tensor.is_cpu and not tensor.requires_grad and tensor.dtype != torch.bfloat16


@dataclass
class _NumpySolver:
    """A function of one NumPy matrix. What it needs to take the problem as given is timed too."""

    function: Callable[..., Any]
    arguments: Callable[[dict[str, Any]], tuple[Any, ...]] = lambda _: ()
    native_options: tuple[str, ...] = ()
    read_one: Callable[[Any], Pairs] = tuple
    only_for: type | None = None

    def __call__(self, problem: Problem) -> Call | None:
        if self.only_for and problem.arrays[0].dtype != self.only_for:
            return None
        lacking = {k: v for k, v in problem.options.items() if k not in self.native_options}

        def emulating(costs: np.ndarray, *arguments: Any) -> Any:
            return self.function(_emulate(lacking, costs), *arguments)

        solve = emulating if lacking else self.function

        is_plain = problem.is_torch and _has_numpy_view(problem.matrices[0])
        convert = torch.Tensor.numpy if is_plain else as_numpy

        def on_tensor(costs: torch.Tensor, *arguments: Any) -> tuple[torch.Tensor, torch.Tensor]:
            rows, cols = solve(convert(costs), *arguments)
            return torch.from_numpy(rows), torch.from_numpy(cols)

        matrices = [matrix for matrix in problem.matrices if 0 not in matrix.shape]
        arguments = self.arguments(problem.options)
        call = loop(on_tensor if problem.is_torch else solve, matrices, arguments, self.read_one)
        return Call(call.run, lambda results: _with_empties(problem, call.read(results)))


def _with_empties(problem: Problem, answers: list[Pairs]) -> list[Pairs]:
    """Several peers refuse an empty matrix, so none is given one."""
    given = iter(answers)
    nothing = np.empty(0, np.int64)
    return [next(given) if array.size else (nothing, nothing) for array in problem.arrays]


def _like_lapjv(name: str, function: Callable[..., Any], **details: Any) -> Contender:
    def arguments(options: dict[str, Any]) -> tuple[bool, float, bool]:
        return True, options.get("cost_limit", math.inf), False  # Rectangles, and no total.

    return Contender(name, _NumpySolver(function, arguments, ("cost_limit",), **details))


def _emd(emd: Callable[..., np.ndarray], costs: np.ndarray) -> Pairs:
    rows, cols = costs.shape
    if rows > cols:
        return _emd(emd, costs.T)[::-1]
    supply = np.ones(rows)
    if rows < cols:  # One more source, at no cost, takes the columns that are left over.
        supply = np.append(supply, cols - rows)
        costs = np.pad(costs, ((0, 1), (0, 0)))
    plan = emd(supply, np.ones(cols), np.ascontiguousarray(costs, np.float64), 2**31 - 1)
    return np.arange(rows), plan[:rows].argmax(1)


def _pot(problem: Problem) -> Call | None:
    import ot  # Here, so that the suites that leave POT out do not need it.

    return _NumpySolver(partial(_emd, ot.emd))(problem)


def _as_float_tensor(costs: Array) -> torch.Tensor:
    tensor = torch.as_tensor(costs)
    return tensor if tensor.dtype in (torch.float32, torch.float64) else tensor.double()


def _torchmatch(operator: str) -> Contender:
    def prepare(problem: Problem) -> Call | None:
        rows, cols = problem.arrays[0].shape
        if problem.options or (operator == "jonker_compact" and rows != cols):
            return None
        # It takes float tensors only, and gets them without being charged for that.
        tensors = [_as_float_tensor(array.astype(array.dtype.name)) for array in problem.arrays]
        solve = getattr(torch.ops.assignment, operator).default
        if tensors[0].is_contiguous():
            return loop(solve, tensors, (), pairs_of_map)
        # Its operators give a wrong answer for other strides.
        return loop(lambda costs: solve(costs.contiguous()), tensors, (), pairs_of_map)

    return Contender(f"torchmatch {operator}", prepare)


def batch_peers(
    name: str,
    solve: Callable[[Any], Any],
    read: Callable[[Any], Sequence[Pairs]],
    convert: Callable[[np.ndarray], Array] = np.asarray,
) -> list[Contender]:
    """No peer takes a ragged batch. Each gets it padded with zeros, and stacked by size."""

    def stacked(problem: Problem, groups: list[list[int]]) -> Call:
        stacks = []
        for group in groups:
            arrays = [problem.arrays[index] for index in group]
            width = max(array.shape[1] for array in arrays)
            padded = [np.pad(array, ((0, 0), (0, width - array.shape[1]))) for array in arrays]
            stacks.append(convert(np.stack(padded)))

        def read_all(results: list[Any]) -> list[Pairs]:
            answers = {}
            for group, result in zip(groups, results, strict=True):
                answers.update(zip(group, read(result), strict=True))
            return _with_empties(problem, [answers[index] for index in sorted(answers)])

        return Call(lambda: [solve(stack) for stack in stacks], read_all)

    def by_shape(problem: Problem) -> list[list[int]]:
        groups = defaultdict(list)
        for index, array in enumerate(problem.arrays):
            if array.size:
                groups[array.shape].append(index)
        return list(groups.values())

    def padded(problem: Problem) -> Call:
        return stacked(problem, [[index for group in by_shape(problem) for index in group]])

    def by_size(problem: Problem) -> Call | None:
        return stacked(problem, groups) if len(groups := by_shape(problem)) > 1 else None

    return [Contender(name, padded), Contender(f"{name}, by size", by_size)]


def read_maps(maps: Array) -> list[Pairs]:
    return [pairs_of_map(one) for one in as_numpy(maps)]


def _like_lapjv_batch(name: str, function: Callable[..., Any]) -> list[Contender]:
    return batch_peers(
        name,
        lambda stack: function(stack, extend_cost=True, return_cost=False, n_threads=1),
        lambda sides: list(zip(*sides, strict=True)),
    )


def _lapcpp_float64(*arguments: Any) -> Pairs:
    return lapcpp.lapjv(*arguments, precision="float64")


SCIPY = Contender(
    "SciPy",
    _NumpySolver(
        scipy.optimize.linear_sum_assignment,
        lambda options: (options.get("maximize", False),),
        ("maximize",),
    ),
)
POT = Contender("POT", _pot)
LAP = [
    _like_lapjv("lap", lap.lapjv, read_one=lambda maps: pairs_of_map(maps[0])),
    _like_lapjv("lapx lapjvx", lapx.lapjvx),
    Contender("lapx lapjvs", _NumpySolver(lapx.lapjvs, lambda _: (None, False))),
    Contender("lapx lapjvc", _NumpySolver(lapx.lapjvc, lambda _: (False,))),
]
LAPCPP = [
    _like_lapjv("lapcpp", lapcpp.lapjv),
    # Its default keeps float32 duals for float32 costs, and now and then misses the optimum.
    _like_lapjv("lapcpp float64", _lapcpp_float64, only_for=np.float32),
    _like_lapjv("laprust", laprust.lapjv),
    _like_lapjv("lapx lapjvh", lapx.lapjvh),  # lapcpp's core, as lapx ships it.
]
# laprust is first because it is seldom far from the fastest, so the others are stopped early.
MAIN = [LAPCPP[2], *LAPCPP[:2], LAP[0], SCIPY]
BATCH_CALLS = [
    *_like_lapjv_batch("lapcpp batch", lapcpp.lapjv_batch),
    *_like_lapjv_batch("laprust batch", laprust.lapjv_batch),
    *_like_lapjv_batch("lapx lapjvh_batch", lapx.lapjvh_batch),
    *_like_lapjv_batch("lapx lapjvx_batch", lapx.lapjvx_batch),
]
TORCHMATCH = []
if sys.version_info >= (3, 13):
    importlib.import_module("torchmatch.assignment")  # Registers its operators.
    TORCHMATCH = [_torchmatch("jonker_dense"), _torchmatch("jonker_compact")]
    BATCH_CALLS += batch_peers(
        "torchmatch batch", torch.ops.assignment.jonker_dense_batch, read_maps, _as_float_tensor
    )
else:
    print("Leaving out torchmatch, which needs Python 3.13.", file=sys.stderr)
