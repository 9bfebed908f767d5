"""Families with plateaus, repeated lines, padding and penalties, which random costs lack."""

import numpy as np

from families import Family, Rng, distances, pairwise, staircase


def manhattan(rng: Rng, rows: int, cols: int) -> np.ndarray:
    """A cloud that crowds into a corner against an even one. Whole regions of matchings tie."""
    return distances(np.square(rng.random((rows, 2))), rng.random((cols, 2)), "cityblock")


def chebyshev(rng: Rng, rows: int, cols: int) -> np.ndarray:
    """The unit square against a quarter of it."""
    return distances(rng.random((rows, 2)), rng.uniform(0, 0.5, (cols, 2)), "chebyshev")


def lateness(rng: Rng, rows: int, cols: int) -> np.ndarray:
    """Jobs to time slots. Every job is due in the first half, and pays for each slot after."""
    due, weight = rng.integers(max(cols // 2, 1), size=rows), rng.integers(1, 10, rows)
    overdue = -np.subtract.outer(due, np.arange(cols)).clip(max=0)
    return (weight[:, None] * overdue).astype(np.float32)


def _with_places(costs: np.ndarray, cols: int) -> np.ndarray:
    """Gives every column an equal run of the `cols` places."""
    return costs.take(np.arange(cols) * costs.shape[1] // cols, axis=1).astype(np.float32)


def preferences(rng: Rng, rows: int, cols: int) -> np.ndarray:
    """Students name six projects, of eight places each. A project costs its rank squared."""
    projects = max(cols // 8, 1)
    dislike = rng.uniform(0, 1, (rows, projects)) + np.arange(projects) / projects
    named = dislike.argsort()[:, :6]
    rank = np.full(dislike.shape, 6)
    np.put_along_axis(rank, named, np.arange(named.shape[1]), axis=1)
    return _with_places(np.square(rank), cols)


def balanced_clusters(rng: Rng, rows: int, cols: int) -> np.ndarray:
    """One step of k-means with 16 clusters of equal size."""
    samples, centres = rng.normal(size=(rows, 8)), rng.normal(size=(16, 8))
    return _with_places(pairwise(samples, centres, "sqeuclidean"), cols)


def identities(rng: Rng, rows: int, cols: int) -> np.ndarray:
    """IDF1's matrix: the frames that pairing an object with a track gets wrong.

    Each object and each track also has a dummy partner of its own, and dummies pair for free.
    """
    side = max(rows, cols, 2)
    objects = max(side // 5, 1)
    tracks = side - objects
    track_frames = rng.geometric(1 / 60, tracks)
    overlap = np.zeros((objects, tracks))
    for share in (0.8, 0.1):
        overlap[rng.integers(objects, size=tracks), np.arange(tracks)] += track_frames * share // 1
    object_frames = overlap.sum(1) + rng.integers(1, 50, objects)

    def alone(frames: np.ndarray) -> np.ndarray:
        return np.where(np.eye(len(frames), dtype=bool), frames, 1e10)

    paired = np.add.outer(object_frames, track_frames) - 2 * overlap
    whole = np.block([[paired, alone(object_frames)], [alone(track_frames), 0 * overlap.T]])
    return whole[:rows, :cols].copy()


def padded_columns(rng: Rng, rows: int, cols: int) -> np.ndarray:
    """One column in ten is real, and a constant fills the rest."""
    real = rng.random((rows, cols // 10), np.float32)
    return np.pad(real, ((0, 0), (0, cols - real.shape[1])), constant_values=1e4)


def penalised_columns(rng: Rng, rows: int, cols: int) -> np.ndarray:
    """Ten columns cost 1e9 more than the others."""
    return rng.random((rows, cols)) + 1e9 * (rng.permutation(cols) < 10)


def stray_points(rng: Rng, rows: int, cols: int) -> np.ndarray:
    """Squared distances in the unit cube, but three columns' points are 10,000 away."""
    strays = min(cols, 3)
    cloud = np.vstack([rng.uniform(1e4, 2e4, (strays, 3)), rng.random((cols - strays, 3))])
    return pairwise(rng.random((rows, 3)), cloud, "sqeuclidean")


def class_bonus(rng: Rng, rows: int, cols: int) -> np.ndarray:
    """Distances in a plane, except that a pair within one of 40 classes earns 1e5."""
    costs = pairwise(rng.random((rows, 2)), rng.random((cols, 2)), "euclidean")
    costs[np.equal.outer(rng.integers(40, size=rows), rng.integers(40, size=cols))] = -1e5
    return costs


STRUCTURED: tuple[Family, ...] = (
    manhattan,
    chebyshev,
    lateness,
    staircase,
    preferences,
    balanced_clusters,
    identities,
    padded_columns,
    penalised_columns,
    stray_points,
    class_bonus,
)
