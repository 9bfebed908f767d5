"""Inputs that look like a cost or like targets, but would be misread."""

import numpy as np
import pytest
import scipy.sparse
import torch

import kuhn
from kuhn.torch import FocalHungarianMatcher, HungarianMatcher, Targets

COST = np.array([[1.0, 2.0], [4.0, 3.0]])
OUTPUTS = {"pred_logits": torch.zeros(1, 3, 2), "pred_boxes": torch.ones(1, 3, 4)}
TARGET = {"labels": torch.tensor([1]), "boxes": torch.ones(1, 4)}


def test_masked_entries_are_never_matched_silently():
    masked = np.ma.masked_equal(COST, 1)
    for cost in (masked, [COST, masked]):
        with pytest.raises(ValueError, match="cost has masked entries"):
            kuhn.assign(cost)
    with pytest.raises(ValueError, match="y has masked entries"):
        kuhn.match_points(COST, masked)
    assert kuhn.assign(masked.filled(np.inf)).total == 6


def test_a_mask_that_hides_nothing_is_harmless():
    assert kuhn.assign(np.ma.masked_invalid(COST)).total == 4


@pytest.mark.parametrize("sparse", [scipy.sparse.csr_matrix, scipy.sparse.coo_array])
def test_a_sparse_matrix_is_named(sparse):
    with pytest.raises(TypeError, match=f"cost must be a dense array, not .*{sparse.__name__}"):
        kuhn.assign(sparse(COST))


@pytest.mark.parametrize("key", TARGET)
@pytest.mark.parametrize("convert", [torch.Tensor.tolist, torch.Tensor.numpy])
def test_targets_must_be_tensors(key, convert):
    with pytest.raises(TypeError, match="labels and boxes must be tensors"):
        HungarianMatcher()(OUTPUTS, [{**TARGET, key: convert(TARGET[key])}])


def test_joined_targets_are_sent_to_match_layers():
    with pytest.raises(TypeError, match="only match_layers takes Targets"):
        HungarianMatcher()(OUTPUTS, Targets.joined([TARGET]))


def test_a_printed_matcher_shows_its_settings():
    assert repr(HungarianMatcher(1, 5, 2, groups=3)) == (
        "HungarianMatcher(cost_class=1.0, cost_bbox=5.0, cost_giou=2.0, groups=3, repeats=1)"
    )
    assert "focal_alpha=0.25, focal_gamma=2" in repr(FocalHungarianMatcher())
