"""A hint reaches the solver and never changes the optimum. test_cuda.py covers the device."""

import numpy as np
import pytest
import torch
from support import DUALS, assert_same_fields, fields_of, random, tensor

import kuhn

# Each takes costs of [3, 9, 12].
CALLS = {
    "matrix": lambda cost, **hint: kuhn.assign(cost[0], maximize=True, **hint),
    "tall": lambda cost, **hint: kuhn.assign(cost[0].T, cost_limit=0.1, **hint),
    "batch": lambda cost, **hint: kuhn.assign(cost[None], col_counts=[12, 0, 4], **hint),
    "list": lambda cost, **hint: kuhn.assign([cost[0, :4], cost[1].T], **hint),
    "blocks": lambda cost, **hint: kuhn.assign(
        cost[0], col_counts=[2, 10], layout="column_blocks", **hint
    ),
    "no columns": lambda cost, **hint: kuhn.assign(cost[:, :, :0], **hint),
    "points": lambda cost, **hint: kuhn.match_points(cost, 1 - cost[:, :7], **hint),
}


@pytest.mark.parametrize("convert", [np.asarray, torch.tensor])
@pytest.mark.parametrize("name", CALLS)
def test_any_hint_gives_the_optimum(name, convert):
    call, cost = CALLS[name], convert(random(3, 9, 12))
    earlier = call(convert(random(3, 9, 12, seed=1)))
    shapes = earlier.row_duals.shape, earlier.col_duals.shape
    hints = [
        earlier,
        call(cost),
        [convert(np.full(shape, np.nan)) for shape in shapes],
        [convert(1e30 * random(*shape, 2, dtype="float32"))[..., 0] for shape in shapes],
    ]
    for hint in hints:
        found = call(cost, warm_start=hint)
        assert_same_fields(fields_of(found), fields_of(call(cost)), ignoring=DUALS)


@pytest.mark.parametrize(
    ("hint", "error", "message"),
    [
        (np.zeros(3), TypeError, "warm_start must be a Solution or a pair"),
        ((None, None), TypeError, "warm_start must be a Solution or a pair"),
        ((np.zeros((2, 4)), np.zeros((2, 3))), ValueError, r"row duals .* \(2, 4\).* \(2, 3\)"),
        ((np.zeros((2, 3)), np.zeros(4)), ValueError, r"column duals .* \(4,\).* \(2, 4\)"),
    ],
)
@pytest.mark.parametrize("cost", [random(2, 3, 4), tensor(2, 3, 4)])
def test_a_wrong_hint_is_named(cost, hint, error, message):
    with pytest.raises(error, match=message):
        kuhn.assign(cost, warm_start=hint)


def test_a_compiled_step_takes_its_own_last_solution():
    @torch.compile(fullgraph=True, backend="aot_eager")
    def step(cost, earlier):
        return kuhn.assign(cost, warm_start=earlier)

    solution = None
    for seed in range(3):
        cost = tensor(6, 8, seed=seed).requires_grad_()
        solution = step(cost, solution)
        solution.total.backward()
        assert torch.equal(cost.grad.argmax(1), kuhn.assign(cost).col_of_row)
