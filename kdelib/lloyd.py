"""The heart of k-means: seed, assign, update, repeat. Nothing here checks its input.

Points are the rows of an (n, d) array. A weight says how many points a row stands for, so the
same functions serve a table and a summary of it.
"""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from kdelib.samples import Array

Points: TypeAlias = Array
Labels: TypeAlias = NDArray[np.intp]

MOST_ROUNDS = 10_000  # Lloyd's algorithm always ends, unless rounding errors send it in a circle


def squared_distances(these: Points, those: Points) -> Array:
    """A table with a row for each of these points, and a column for each of those."""
    if len(those) < len(these):  # NumPy is quickest along long rows
        return squared_distances(those, these).T
    table = np.zeros((len(these), len(those)))
    for here, there in zip(these.T, np.ascontiguousarray(those.T), strict=True):
        gaps = here[:, None] - there
        table += np.square(gaps, out=gaps)
    return table


def assign(points: Points, centers: Points) -> Labels:
    """The index of each point's nearest centre."""
    labels: Labels = squared_distances(points, centers).argmin(axis=1)
    return labels


def update(points: Points, labels: Labels, k: int, weights: Array) -> Points:
    """The mean of each cluster. An emptied cluster starts again at the worst-served point."""
    sizes = np.bincount(labels, weights, k)
    sums = np.array([np.bincount(labels, weights * column, k) for column in points.T])
    centers: Points = (sums / np.where(sizes > 0, sizes, 1)).T
    if not sizes.all():
        worst_first = np.argsort(-squared_errors(points, centers, labels))
        centers[sizes == 0] = points[worst_first[: np.sum(sizes == 0)]]
    return centers


def lloyd(points: Points, centers: Points, weights: Array) -> Iterator[tuple[Points, Labels]]:
    """The centres and labels after each half-step, until the labels stop changing."""
    labels = assign(points, centers)
    yield centers, labels
    for _ in range(MOST_ROUNDS):
        centers = update(points, labels, len(centers), weights)
        yield centers, labels
        previous, labels = labels, assign(points, centers)
        yield centers, labels
        if (labels == previous).all():
            return


def kmeans_plus_plus(
    points: Points, k: int, weights: Array, rng: np.random.Generator, tries: int = 1
) -> Points:
    """Starting centres, each drawn in proportion to its squared distance from those before."""
    chosen = [draw(weights, 1, rng)[0]]
    nearest = squared_distances(points[chosen], points)[0]
    while len(chosen) < k:
        candidates = draw(weights * nearest, tries, rng)
        outcomes = np.minimum(nearest, squared_distances(points[candidates], points))
        best = (outcomes @ weights).argmin()  # of several tries, keep the lowest inertia
        chosen.append(candidates[best])
        nearest = outcomes[best]
    return points[chosen]


def draw(chances: Array, count: int, rng: np.random.Generator) -> Labels:
    """Random indices, in proportion to their chances."""
    totals = chances.cumsum()
    drawn: Labels = totals.searchsorted((1 - rng.random(count)) * totals[-1])
    return drawn


def squared_errors(points: Points, centers: Points, labels: Labels) -> Array:
    """Each point's squared distance from its own centre. Their sum is the inertia."""
    errors = np.zeros(len(points))
    for column, coordinates in zip(points.T, centers.T, strict=True):
        errors += (column - coordinates[labels]) ** 2
    return errors
