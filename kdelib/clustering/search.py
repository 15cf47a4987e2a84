"""k-means in several dimensions: search on a summary of the points, then settle on all of them."""

from collections import deque

import numpy as np

from kdelib.binning import blocks
from kdelib.lloyd import (
    MOST_ROUNDS,
    Labels,
    Points,
    draw,
    kmeans_plus_plus,
    lloyd,
    squared_distances,
    squared_errors,
    update,
)
from kdelib.samples import Array

FEW = 3_000  # so few points are used as they are
DISTANCES = 2**16  # held at a time: they fit in the processor's cache


def distinct_rows(points: Points, k: int) -> list[int]:
    """The indices of the first k different points, or of as many as there are."""
    for head in (points[: 10 * k], points):  # the first few rows are nearly always enough
        found: list[int] = []
        unseen = np.ones(len(head), dtype=bool)
        while len(found) < k and unseen.any():
            found.append(int(unseen.argmax()))
            unseen &= (head != head[found[-1]]).any(axis=1)
        if len(found) == k:
            break
    return found


def nearest_squares(points: Points, centers: Points) -> Array:
    """Each point's squared distance from its nearest centre."""
    pieces = blocks(len(points), DISTANCES // len(centers))
    return np.concatenate([squared_distances(centers, points[p]).min(axis=0) for p in pieces])


def summarize(
    points: Points, k: int, rng: np.random.Generator, size: int = FEW
) -> tuple[Points, Array]:
    """About `size` weighted points that stand for all of them.

    A plain subsample would miss a small, far cluster. So sort the points into shells by their
    distance from some rough centres, and sample every shell, however few points it holds.
    """
    n, size = len(points), max(size, 30 * k)
    if n <= size:
        return points, np.ones(n)
    rough = kmeans_plus_plus(points[rng.integers(n, size=size)], k, np.ones(size), rng)
    nearest = np.sqrt(nearest_squares(points, rough))
    floor = np.median(nearest[rng.integers(n, size=size)]) or nearest.mean() / n
    shells = np.frexp(np.maximum(nearest, floor))[1].astype(np.intp)  # each twice as far out
    shells -= shells.min()
    counts = np.bincount(shells).clip(1)
    quotas = size * np.sqrt(counts) / np.sqrt(counts).sum()
    chances = np.minimum(1, np.maximum(quotas, 30) / counts)[shells]
    chances[distinct_rows(points, k)] = 1
    chosen = np.flatnonzero(rng.random(n) < chances)
    return points[chosen], 1 / chances[chosen]


def search(
    points: Points, weights: Array, k: int, restarts: int, rng: np.random.Generator
) -> tuple[float, Points]:
    """The least inertia found, and its centres.

    Take the best of several starts. Then move one centre at a time to a badly served place,
    until `restarts` moves in a row have gained nothing to speak of.
    """

    def descend(start: Points) -> tuple[float, Points]:
        before = np.inf
        for step, (centers, labels) in enumerate(lloyd(points, start, weights)):
            if step % 6 == 5:  # every third round, give up if progress has slowed to a crawl
                now = float(weights @ squared_errors(points, centers, labels))
                if now > 0.998 * before:
                    break
                before = now
        return float(weights @ squared_errors(points, centers, labels)), centers

    tries = 2 + int(2 * np.log(k))
    starts = (kmeans_plus_plus(points, k, weights, rng, tries) for _ in range(restarts))
    inertia, centers = min(map(descend, starts), key=lambda found: found[0])
    failures = 0
    while failures < restarts and k > 1:
        moved_inertia, moved = descend(move_one(points, weights, centers, rng))
        failures = 0 if moved_inertia < 0.998 * inertia else failures + 1
        if moved_inertia < inertia:
            inertia, centers = moved_inertia, moved
    return inertia, centers


def move_one(points: Points, weights: Array, centers: Points, rng: np.random.Generator) -> Points:
    """Add a centre as k-means++ would, and drop the old one that will be missed least."""
    nearest = nearest_squares(points, centers)
    centers = np.vstack([centers, points[draw(weights * nearest, 1, rng)]])
    labels, margins = assign_with_margins(points, centers, "sqeuclidean")
    missed = np.bincount(labels, weights * margins, len(centers))
    return np.delete(centers, missed[:-1].argmin(), axis=0)


def assign_with_margins(points: Points, centers: Points, metric: str) -> tuple[Labels, Array]:
    """Each point's nearest centre, and how much further off the second nearest is."""
    labels, margins = np.empty(len(points), dtype=np.intp), np.empty(len(points))
    for rows in blocks(len(points), DISTANCES // min(len(centers), 16)):
        first, *others = squared_distances(centers, points[rows])
        second, label = np.full_like(first, np.inf), np.zeros(len(first), dtype=np.int16)
        for index, distances in enumerate(others, start=1):
            np.maximum(label, (distances < first) * np.int16(index), out=label)
            np.minimum(second, np.maximum(first, distances), out=second)
            np.minimum(first, distances, out=first)
        labels[rows] = label
        margins[rows] = second - first if metric == "sqeuclidean" else second**0.5 - first**0.5
    return labels, margins


def settle(points: Points, weights: Array, centers: Points) -> tuple[Points, Labels]:
    """Run Lloyd's algorithm to its end, without visiting every point in every round.

    Only points near a border are likely to change sides. Merge the rest of each cluster into one
    heavy point, settle that smaller problem, and repeat until no merged point has strayed.
    """
    n, k = len(points), len(centers)
    if n <= FEW or k == 1:
        return deque(lloyd(points, centers, weights), maxlen=1).pop()
    labels = np.full(n, -1)
    for _ in range(MOST_ROUNDS):
        groups, margins = assign_with_margins(points, centers, "euclidean")
        if np.array_equal(groups, labels):
            break
        safe_margin = np.partition(margins, n // 8)[n // 8]
        border = np.flatnonzero(margins < safe_margin)
        cores = weights.copy()
        cores[border] = 0
        sizes = np.bincount(groups, cores, k)
        merged = np.vstack([update(points, groups, k, cores), points.take(border, axis=0)])
        before = centers
        centers, found = settle(merged, np.append(sizes.clip(1e-300), weights[border]), centers)
        labels = found[groups]
        labels[border] = found[k:]
        if 2 * np.linalg.norm(centers - before, axis=1).max() < safe_margin:
            break
    return centers, labels
