"""Families from scheduling, text, embeddings, maps and images, as their users build them."""

import numpy as np

from families import Family, Rng, distances, pairwise


def completion_times(rng: Rng, rows: int, cols: int) -> np.ndarray:
    """Jobs to places in machines' queues. A job k-th from the end delays k jobs."""
    machines = rng.integers(2, 20)
    from_end, machine = np.divmod(np.arange(cols), machines)
    return rng.integers(1, 100, (rows, machines)).take(machine, axis=1) * (from_end + 1)


def just_in_time(rng: Rng, rows: int, cols: int) -> np.ndarray:
    """Jobs to time slots, with one price for being early and another for being late."""
    late = np.arange(cols) - rng.normal(cols / 2, cols / 6, (rows, 1)).round()
    early_price, late_price = rng.integers(1, 6, (2, rows, 1))
    return np.maximum(-early_price * late, 2 * late_price * late)


def flow_shop(rng: Rng, rows: int, cols: int) -> np.ndarray:
    """The delay between starting one job and the next, when no job may wait between machines."""
    machines = rng.integers(2, 11)
    times = rng.integers(1, 100, (max(rows, cols), machines), np.int32)
    leaves = times.cumsum(1, np.int32)
    delay = np.zeros((rows, cols), np.int32)
    for first, second in zip(leaves[:rows].T, (leaves - times)[:cols].T, strict=True):
        np.maximum(delay, np.subtract.outer(first, second), out=delay)
    return delay


def turnarounds(rng: Rng, rows: int, cols: int) -> np.ndarray:
    """Minutes from each arrival to each departure, in a timetable that repeats daily."""
    arrivals, departures = (rng.normal(800, 240, size).astype(int) for size in (rows, cols))
    return (departures - arrivals[:, None] - 30) % 1440


def ratings(rng: Rng, rows: int, cols: int) -> np.ndarray:
    """One to five stars, negated, from each rater's mood and each item's quality."""
    stars = rng.normal(3, 0.5, (rows, 1)) + rng.normal(0, 0.8, cols)
    return -rng.normal(stars, 0.7).round().clip(1, 5).astype(np.int64)


def skills(rng: Rng, rows: int, cols: int) -> np.ndarray:
    """How many of the skills that a task needs a worker lacks."""
    lacks, needs = rng.random((rows, 12)) < 0.5, rng.random((12, cols)) < 0.3
    return lacks.astype(np.float32) @ needs.astype(np.float32)


def compatibility(rng: Rng, rows: int, cols: int) -> np.ndarray:
    """0 for an edge of a sparse graph with a few hubs, and otherwise 1."""
    degrees = np.outer(rng.pareto(2, rows) + 0.5, rng.pareto(2, cols) + 0.5)
    return (rng.random((rows, cols)) * cols > degrees).astype(np.int32)


def hamming(rng: Rng, rows: int, cols: int) -> np.ndarray:
    """Between binary descriptors."""
    bits = rng.choice([16, 64, 256])
    signs = rng.choice(np.float32([-1, 1]), (rows + cols, bits))
    return ((bits - signs[:rows] @ signs[rows:].T) / 2).astype(np.int32)


def edit_distance(rng: Rng, rows: int, cols: int) -> np.ndarray:
    """Levenshtein's, between words of seven letters and their misspellings."""
    words = rng.integers(8, size=(max(rows, cols), 7))
    typed = np.where(rng.random(words.shape) < 0.3, np.roll(words, 1, axis=1), words)
    typed = rng.permutation(typed)[:cols]
    # One row of the usual table, for every pair of words at once.
    table = [np.uint8(length) for length in range(8)]
    for letters in words[:rows].T:
        above, table = table, [table[0] + np.uint8(1)]
        for at, others in enumerate(typed.T):
            replaced = above[at] + np.not_equal.outer(letters, others)
            table.append(np.minimum(replaced, np.minimum(table[at], above[at + 1]) + np.uint8(1)))
    return table[-1].astype(np.int64)


def jaccard(rng: Rng, rows: int, cols: int) -> np.ndarray:
    """Between sets of tags, of which a few are very common."""
    tags = (rng.random((rows + cols, 200)) < 1 / np.arange(2, 202)).astype(np.float64)
    shared = tags[:rows] @ tags[rows:].T
    either = np.add.outer(tags[:rows].sum(1), tags[rows:].sum(1)) - shared
    return 1 - shared / either.clip(min=1)


def contingency(rng: Rng, rows: int, cols: int) -> np.ndarray:
    """Negated counts of samples in two clusterings whose clusters differ widely in size."""
    labels = (rows * rng.random(30 * rows) ** 3).astype(int)
    guesses = rng.permutation(cols)[(labels + rng.geometric(0.4, len(labels))) % cols]
    return -np.bincount(labels * cols + guesses, minlength=rows * cols).reshape(rows, cols)


def interval_iou(rng: Rng, rows: int, cols: int) -> np.ndarray:
    """1 - IoU of spans of time, such as speakers' turns."""
    starts = rng.random(rows + cols)
    ends = starts + rng.exponential(0.03, rows + cols)
    shared = np.minimum.outer(ends[:rows], ends[rows:]) - np.maximum.outer(
        *np.split(starts, [rows])
    )
    hull = np.add.outer(*np.split(ends - starts, [rows])) - shared
    return 1 - shared.clip(min=0) / hull


def cosine(rng: Rng, rows: int, cols: int) -> np.ndarray:
    """Between embeddings that gather around some topics."""
    topics = rng.normal(size=(rng.integers(5, 100), rng.choice([16, 128])))
    vectors = rng.normal(rng.choice(topics, rows + cols), 0.6).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return 1 - vectors[:rows] @ vectors[rows:].T


def log_probabilities(rng: Rng, rows: int, cols: int) -> np.ndarray:
    """The negated log-softmax of a classifier that favours some classes."""
    logits = rng.normal(size=(rows, 16)) @ rng.normal(size=(16, cols)) + rng.gumbel(0, 2, cols)
    return (np.log(np.exp(logits).sum(1, keepdims=True)) - logits).astype(np.float32)


def gaussian_kernel(rng: Rng, rows: int, cols: int) -> np.ndarray:
    """Negated similarities, most of which are all but zero."""
    squared = pairwise(rng.random((rows, 2)), rng.random((cols, 2)), "sqeuclidean")
    return -np.exp(-squared / rng.choice([0.001, 0.02]))


def road_grid(rng: Rng, rows: int, cols: int) -> np.ndarray:
    """Blocks from taxis all over a city to riders near its centre."""
    taxis, riders = rng.integers(60, size=(rows, 2)), rng.normal(30, 8, (cols, 2)).round()
    return distances(taxis, riders, "cityblock").astype(np.int32)


def great_circle(rng: Rng, rows: int, cols: int) -> np.ndarray:
    """Kilometres between addresses in 30 towns, whose sizes differ on the two sides."""
    towns = rng.normal((1, 0, 0), 0.2, (30, 3))
    sides = [rng.choice(towns, size, p=rng.dirichlet(np.ones(30))) for size in (rows, cols)]
    places = rng.normal(np.vstack(sides), 0.002)
    places /= np.linalg.norm(places, axis=1, keepdims=True)
    return (
        2 * 6371 * np.arcsin((pairwise(places[:rows], places[rows:], "euclidean") / 2).clip(0, 1))
    )


def mosaic(rng: Rng, rows: int, cols: int) -> np.ndarray:
    """Squared differences from the colours of a smooth picture to those of its tiles."""
    picture = (128 + rng.normal(0, 2, (rows, 3)).cumsum(0)).clip(0, 255).round()
    return pairwise(picture, rng.integers(256, size=(cols, 3)), "sqeuclidean").astype(np.int64)


def propensity(rng: Rng, rows: int, cols: int) -> np.ndarray:
    """Differences of one score between treated patients and controls."""
    return pairwise(rng.beta(4, 3, (rows, 1)), rng.beta(2, 4, (cols, 1)), "cityblock")


def bids(rng: Rng, rows: int, cols: int) -> np.ndarray:
    """Negated offers in whole cents: an item's worth, times the buyer's means and taste."""
    worth = np.outer(rng.lognormal(0, 0.5, rows), rng.lognormal(8, 1, cols))
    return -(worth * rng.uniform(0.9, 1.1, worth.shape)).astype(np.int64)


def machol_wien(_: Rng, rows: int, cols: int) -> np.ndarray:
    """The product of the two indices, a classic worst case for shortest paths."""
    return np.outer(np.arange(rows), np.arange(cols))


APPLICATIONS: tuple[Family, ...] = (
    completion_times,
    just_in_time,
    flow_shop,
    turnarounds,
    ratings,
    skills,
    compatibility,
    hamming,
    edit_distance,
    jaccard,
    contingency,
    interval_iou,
    cosine,
    log_probabilities,
    gaussian_kernel,
    road_grid,
    great_circle,
    mosaic,
    propensity,
    bids,
    machol_wien,
)
