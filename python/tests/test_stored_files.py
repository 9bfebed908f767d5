"""Files that release 0.1.0 wrote. Every later release must open and run them."""

import pickle
from pathlib import Path

import torch
from detections import as_lists, random_detections, reference_pairs
from support import DUALS, assert_same_fields, fields_of

import kuhn
from kuhn.torch import FocalHungarianMatcher

FOLDER = Path(__file__).parent / "stored-0.1.0"


def test_a_pickled_solution_opens():
    solution = pickle.loads((FOLDER / "solution.pickle").read_bytes())
    solution.check()
    assert [side.tolist() for side in solution.pairs()] == [[0, 1], [1, 0]]
    assert solution.total == 3
    # Duals are not unique, so today's may differ.
    expected = kuhn.assign([[4, 1, 3], [2, 0, 5]])
    assert_same_fields(fields_of(solution), fields_of(expected), ignoring=DUALS)
    assert solution.row_duals.sum() + solution.col_duals.sum() == 3


def test_a_pickled_matcher_matches():
    matcher = pickle.loads((FOLDER / "matcher.pickle").read_bytes())
    assert vars(matcher) == vars(FocalHungarianMatcher(2, 5, 2))
    logits, boxes, targets = random_detections([3, 5])
    pairs = matcher({"logits": logits[0], "pred_boxes": boxes[0]}, targets)
    expected = reference_pairs(FocalHungarianMatcher(2, 5, 2), logits[0], boxes[0], targets)
    assert as_lists(pairs) == expected


def test_an_exported_program_runs():
    cost = torch.tensor([[4.0, 1, 3], [2, 0, 5]])
    kuhn.assign(cost)  # Registers the ops.
    assert torch.export.load(FOLDER / "assign.pt2").module()(cost).tolist() == [1, 0]
