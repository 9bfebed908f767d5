"""Seeded cost-matrix families. The first eight match the C++ benchmarks' in distribution."""

from collections.abc import Callable

import numpy as np

Rng = np.random.Generator
Family = Callable[[Rng, int, int], np.ndarray]


def _tabulate(rows: int, cols: int, block: Callable[[slice], np.ndarray]) -> np.ndarray:
    """Fills a float32 matrix a few rows at a time, so that temporaries stay small."""
    costs = np.empty((rows, cols), np.float32)
    for first in range(0, rows, 256):
        some = slice(first, first + 256)
        costs[some] = block(some)
    return costs


def pairwise(x: np.ndarray, y: np.ndarray, metric: str) -> np.ndarray:
    """SciPy's `cdist`, so that making a matrix needs NumPy alone."""
    join = np.maximum if metric == "chebyshev" else np.add
    term = np.square if metric.endswith("euclidean") else np.abs
    joined = np.zeros((len(x), len(y)))
    for ours, theirs in zip(x.T, y.T, strict=True):
        join(joined, term(np.subtract.outer(ours, theirs)), out=joined)
    return np.sqrt(joined) if metric == "euclidean" else joined


def distances(x: np.ndarray, y: np.ndarray, metric: str) -> np.ndarray:
    """`pairwise` in float32."""
    return _tabulate(len(x), len(y), lambda some: pairwise(x[some], y, metric))


def _boxes(rng: Rng, count: int, typical_size: float) -> np.ndarray:
    """One (x, y, width, height) a row, x and y being the centre."""
    boxes = rng.random((count, 4))
    boxes[:, 2:] = rng.lognormal(np.log(typical_size), 0.7, (count, 2)).clip(0.005, 0.9)
    return boxes


def _areas(a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Of the intersection, the union and the enclosing box, for every pair."""
    shared = hull = np.float64(1)
    for axis in (0, 1):
        a_size, b_size = a[:, axis + 2, None], b[:, axis + 2]
        reach = (a_size + b_size) / 2
        apart = abs(a[:, axis, None] - b[:, axis])
        shared = shared * (reach - apart).clip(0, np.minimum(a_size, b_size))
        hull = hull * np.maximum(reach + apart, np.maximum(a_size, b_size))
    return shared, np.add.outer(a[:, 2] * a[:, 3], b[:, 2] * b[:, 3]) - shared, hull


def uniform(rng: Rng, rows: int, cols: int) -> np.ndarray:
    return rng.random((rows, cols), np.float32)


def ties(rng: Rng, rows: int, cols: int) -> np.ndarray:
    return rng.integers(1, 100, (rows, cols), np.int32, endpoint=True)


def points(rng: Rng, rows: int, cols: int) -> np.ndarray:
    """Distances between two clouds in the unit cube."""
    return distances(rng.random((rows, 3)), rng.random((cols, 3)), "euclidean")


def grid(rng: Rng, rows: int, cols: int) -> np.ndarray:
    """Squared distances from eight 2-D clusters to a regular grid."""
    cloud = rng.normal(rng.choice(rng.random((8, 2)), rows), 0.04)
    side = int(np.ceil(cols**0.5))
    cells = np.indices((side, side)).reshape(2, -1).T[:cols] / side
    return distances(cloud, cells, "sqeuclidean")


def minibatch_ot(rng: Rng, rows: int, cols: int) -> np.ndarray:
    """Squared distances from noise to data with a decaying spectrum, in 512 dimensions."""
    noise = rng.normal(size=(rows, 512))
    data = rng.normal(0, 8 * np.arange(1, 513) ** -0.8, (cols, 512))
    noise_norms, data_norms = np.square(noise).sum(1), np.square(data).sum(1)
    return _tabulate(
        rows,
        cols,
        lambda some: np.add.outer(noise_norms[some], data_norms) - 2 * (noise[some] @ data.T),
    )


def rank_one(rng: Rng, rows: int, cols: int) -> np.ndarray:
    left, right = rng.random((rows, 1)), rng.random(cols)
    return _tabulate(rows, cols, lambda some: left[some] * right)


def detr(rng: Rng, rows: int, cols: int) -> np.ndarray:
    """DETR's matching cost of queries (rows) against targets that compete for them."""
    queries, targets = _boxes(rng, rows, 0.15), _boxes(rng, cols, 0.08)
    targets[:, :2] = rng.normal(rng.uniform(0.25, 0.75, 2), 0.15, (cols, 2))
    scores = rng.beta(0.3, 3, (rows, 4)).take(rng.integers(4, size=cols), axis=1)
    shared, either, hull = _areas(queries, targets)
    generalised_iou = shared / either + either / hull - 1
    costs = 5 * pairwise(queries, targets, "cityblock") - 2 * generalised_iou - scores
    return costs.astype(np.float32)


def tracking(rng: Rng, rows: int, cols: int) -> np.ndarray:
    """1 - IoU of tracks against jittered detections. Nearly every cost is 1."""
    objects = max(rows, cols)
    tracks = _boxes(rng, objects, 0.4 / objects**0.5)
    detections = rng.choice(tracks, cols, replace=False)
    detections[:, :2] = rng.normal(detections[:, :2], 0.15 * detections[:, 2:])
    return _tabulate(
        rows, cols, lambda some: 1 - np.divide(*_areas(tracks[:rows][some], detections)[:2])
    )


def normal(rng: Rng, rows: int, cols: int) -> np.ndarray:
    return rng.standard_normal((rows, cols), np.float32)


def low_rank(rng: Rng, rows: int, cols: int) -> np.ndarray:
    return (rng.normal(size=(rows, 4)) @ rng.normal(size=(4, cols))).astype(np.float32)


def duplicated_rows(rng: Rng, rows: int, cols: int) -> np.ndarray:
    """Each row comes about 16 times, as when a target has a capacity."""
    return rng.choice(points(rng, max(rows // 16, 1), cols), rows)


def disjoint_clouds(rng: Rng, rows: int, cols: int) -> np.ndarray:
    return distances(rng.random((rows, 3)), 2 + rng.random((cols, 3)), "euclidean")


def half_ties(rng: Rng, rows: int, cols: int) -> np.ndarray:
    """In float16 these costs take a few hundred values."""
    return minibatch_ot(rng, rows, cols).astype(np.float16)


def mostly_forbidden(rng: Rng, rows: int, cols: int) -> np.ndarray:
    """Nine pairs in ten are infinite, but one full matching is always left."""
    is_allowed = rng.random((rows, cols), np.float32) < 0.1
    pairs = min(rows, cols)
    is_allowed[rng.permutation(rows)[:pairs], rng.permutation(cols)[:pairs]] = True
    return np.where(is_allowed, points(rng, rows, cols), np.float32(np.inf))


def integers(rng: Rng, rows: int, cols: int) -> np.ndarray:
    return rng.integers(10**6, size=(rows, cols), dtype=np.int32)


def confusion(rng: Rng, rows: int, cols: int) -> np.ndarray:
    """Negated int64 counts of clusters against labels, which mostly agree."""
    agrees = rng.permutation(max(rows, cols))[:rows, None] == np.arange(cols)
    return -(rng.poisson(0.3, (rows, cols)) + 50 * agrees)


def on_a_line(rng: Rng, rows: int, cols: int) -> np.ndarray:
    """Distances in one dimension, where very many matchings are optimal but for rounding."""
    return distances(rng.random((rows, 1)), rng.random((cols, 1)), "cityblock")


def staircase(_: Rng, rows: int, cols: int) -> np.ndarray:
    return -np.maximum.outer(np.arange(rows), np.arange(cols))


def target_counts(rng: Rng, images: int) -> np.ndarray:
    """Objects in each image, distributed like COCO's."""
    counts = rng.lognormal(1.5, 1, images).round().clip(1, 93).astype(np.int64)
    counts[rng.random(images) < 0.01] = 0
    return counts


LARGE: tuple[Family, ...] = (uniform, points, grid, minibatch_ot, rank_one, ties, tracking)
OTHERS: tuple[Family, ...] = (normal, ties, tracking, detr, integers, confusion)
HELD_OUT: tuple[Family, ...] = (
    low_rank,
    duplicated_rows,
    disjoint_clouds,
    half_ties,
    mostly_forbidden,
)
