"""The speed fuzzer's matrices: a random family, then one to three edits. It needs NumPy alone."""

import numpy as np

import edits
import families
from applications import APPLICATIONS
from structured import STRUCTURED

BASES = tuple(
    family
    for family in dict.fromkeys(
        (*families.LARGE, *families.OTHERS, *families.HELD_OUT, *STRUCTURED, *APPLICATIONS)
    )
    if family is not families.mostly_forbidden  # The edits need finite costs.
)
EDITS = edits.OF_VALUES + edits.OF_FORM


def _in_type(dtype: np.dtype, costs: np.ndarray) -> np.ndarray:
    """The family's own type if the edited costs suit it, and otherwise float64."""
    highest = np.finfo(dtype).max if dtype.kind == "f" else min(np.iinfo(dtype).max, 2**53)
    suits = abs(costs).max() <= highest and (dtype.kind == "f" or (costs == costs.round()).all())
    return np.ascontiguousarray(costs, dtype if suits else np.float64)


def compose(seed: int, side: int) -> tuple[np.ndarray, str]:
    """A feasible matrix whose longer side is at most `side`, and how it was made.

    A seed gives the same family and edits at every side.
    """
    choices = np.random.default_rng(seed)
    family = BASES[choices.integers(len(BASES))]
    chosen = [EDITS[at] for at in choices.permutation(len(EDITS))[: choices.integers(1, 4)]]
    family_rng, *edit_rngs = map(np.random.default_rng, choices.integers(2**63, size=4))
    base = family(family_rng, side, side)
    steps = [family.__name__]

    def apply(costs: np.ndarray, wanted: list[edits.Edit]) -> np.ndarray:
        for edit in wanted:
            costs, step = edit(edit_rngs.pop(), costs)
            steps.append(step)
        return costs

    costs = apply(base.astype(np.float64), [edit for edit in chosen if edit in edits.OF_VALUES])
    costs = apply(_in_type(base.dtype, costs), [edit for edit in edits.OF_FORM if edit in chosen])
    return costs, ", ".join(steps)
