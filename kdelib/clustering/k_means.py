"""k-means: the best clustering that can be found, and the steps that lead to one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from kdelib.clustering.optimal_cuts import optimal_edges, run_means
from kdelib.clustering.search import distinct_rows, search, settle, summarize
from kdelib.lloyd import Labels, Points, kmeans_plus_plus, lloyd, squared_errors
from kdelib.samples import Array, Rows, Seed, as_floats, column_names, complete_points, whole_number

MOST_CLUSTERS = 1_000
MOST_STEP_DISTANCES = 1_000_000  # points times centres, for a record of every step
RESTARTS = 10


@dataclass(frozen=True, eq=False)
class Clustering:
    r"""Points divided among k centres.

    Attributes
    ----------
    centers : array of shape (k, d), or (k,) for points of shape (n,)
        The centres $c_j$.
    labels : array of shape (n,)
        The index $\ell_i$ of each row's centre, or -1 for a row with a missing value.
    inertia : float
        The sum of squared distances, $\sum_i \lVert x_i - c_{\ell_i} \rVert^2$.
    points : array
        The data, row for row as they were given.
    names : tuple of str
        The names of the columns that were passed, if they had any.

    Examples
    --------
    >>> kmeans([1, 2, 9, 11], 2)
    Clustering(centers=array([ 1.5, 10. ]), inertia=2.5)
    """

    centers: Array
    labels: Labels = field(repr=False)
    inertia: float
    points: Array = field(repr=False, kw_only=True)
    names: tuple[str, ...] = field(repr=False, kw_only=True)


@dataclass(frozen=True, eq=False)
class Step(Clustering):
    """A `Clustering` part of the way through Lloyd's algorithm.

    Attributes
    ----------
    after : "assign" or "update"
        The half-step just taken: points chose their nearest centre, or centres moved to the mean.

    Examples
    --------
    >>> kmeans_steps([1, 2, 9, 11], [1, 2])[0]
    Step(centers=array([1., 2.]), inertia=130.0, after='assign')
    """

    after: Literal["assign", "update"]


def kmeans(points: ArrayLike, k: int, *, rng: Seed = None, restarts: int = RESTARTS) -> Clustering:
    r"""Find k centres that minimise the inertia, $\sum_i \min_j \lVert x_i - c_j \rVert^2$.

    In one dimension the answer is the exact optimum, or within 0.1% of it above 5,000 distinct
    values. In more, it is the best of several k-means++ starts, improved by moving one centre at
    a time. Either way every point has its nearest centre, and every centre is its points' mean.

    Parameters
    ----------
    points : array of shape (n,) or (n, d)
        Distances mix the columns, so put them in comparable units first.
    k : int
        The number of clusters, at most 1,000 and at most the number of distinct points.
    rng : int or numpy.random.Generator, optional
        The source of the random starts.
    restarts : int
        How many starts to try, and how many fruitless moves in a row end the search.

    Returns
    -------
    Clustering
        Its centres are in increasing order of their first coordinate, and the labels follow.

    Examples
    --------
    >>> found = kmeans([[9, 9], [0, 0], [9, 7], [0, 2]], 2, rng=0)
    >>> found.centers.tolist(), found.labels.tolist(), found.inertia
    ([[0.0, 1.0], [9.0, 8.0]], [1, 0, 1, 0], 4.0)
    """
    ks = [whole_number(k, "k", most=MOST_CLUSTERS)]
    restarts = whole_number(restarts, "restarts", most=10_000)
    given = as_floats(points, "points").copy()
    rows = complete_points(given)
    centers, labels, inertia = next(clusterings(rows, ks, np.random.default_rng(rng), restarts))
    centers, labels = centers.reshape(-1, *given.shape[1:]), rows.restore(labels, -1)
    return Clustering(centers, labels, inertia, points=given, names=column_names(points))


def clusterings(
    rows: Rows, ks: Sequence[int], rng: np.random.Generator, restarts: int = RESTARTS
) -> Iterator[tuple[Points, Labels, float]]:
    """The best centres, labels and inertia for each k. All share one sort, or one summary."""
    points, origin = centered(rows, max(ks))
    if len(origin) == 1:
        found = _on_a_line(points[:, 0], ks)
    else:
        found = _in_space(points, ks, rng, restarts)
    for centers, labels in found:
        yield centers + origin, labels, float(squared_errors(points, centers, labels).sum())


def _on_a_line(column: Array, ks: Sequence[int]) -> Iterator[tuple[Points, Labels]]:
    values = np.sort(column)
    for k in ks:
        edges = optimal_edges(values, k)
        yield run_means(values, edges)[:, None], values[edges[1:-1]].searchsorted(column, "right")


def _in_space(
    points: Points, ks: Sequence[int], rng: np.random.Generator, restarts: int
) -> Iterator[tuple[Points, Labels]]:
    summary, weights = summarize(points, max(ks), rng)
    for k in ks:
        _, start = search(summary, weights, k, restarts, rng)
        centers, labels = settle(points, np.ones(len(points)), start)
        order = np.lexsort(centers.T[::-1])
        yield centers[order], order.argsort()[labels]


def centered(rows: Rows, k: int = 1) -> tuple[Points, Array]:
    """At least k distinct points, moved next to zero so that sums keep their digits; the move."""
    low, high = np.array(rows.ranges).T
    if (span := 2 * float((high / 2 - low / 2).max())) and not 1e-140 < span < 1e140:
        raise ValueError(f"points must span 1e-140 to 1e140, to be squared; got {span:.3g}.")
    origin = np.clip(0, low, high)
    points = np.column_stack([c - o for c, o in zip(rows.columns, origin, strict=True)])
    if (distinct := len(distinct_rows(points, k))) < k:
        raise ValueError(f"k must be at most the number of distinct points, {distinct}; got {k}.")
    return points, origin


def kmeans_steps(
    points: ArrayLike, start: ArrayLike, *, init: str = "k-means++", rng: Seed = None
) -> list[Step]:
    r"""Every half-step of Lloyd's algorithm from one start, until the labels stop changing.

    *Assign* sets $\ell_i = \arg\min_j \lVert x_i - c_j \rVert^2$, and *update* moves each $c_j$ to
    the mean of its points. Neither can raise the inertia. A centre keeps its index throughout.

    Parameters
    ----------
    points : array of shape (n,) or (n, d)
        The number of points times the number of centres may be at most a million.
    start : array of shape (k,) or (k, d), or int
        The starting centres, or how many to draw. Drawn centres start in increasing order.
    init : "k-means++" or "random"
        Draw points far from those already drawn, or any k different points.
    rng : int or numpy.random.Generator, optional
        The source of the draws.

    Returns
    -------
    list of Step
        Assign and update by turns. The last is the assign that changed nothing.

    Examples
    --------
    >>> [(step.after, round(step.inertia, 1)) for step in kmeans_steps([1, 2, 9, 11], [1, 2])]
    [('assign', 130.0), ('update', 44.7), ('assign', 17.2), ('update', 2.5), ('assign', 2.5)]
    """
    if init not in ("k-means++", "random"):
        raise ValueError(f"init must be 'k-means++' or 'random'; got {init!r}.")
    rows, given = complete_points(points), as_floats(start, "start")
    k = whole_number(len(given) if given.ndim else start, "k", most=MOST_CLUSTERS)
    data, origin = centered(rows, k)
    if len(data) * k > MOST_STEP_DISTANCES:
        raise ValueError(
            f"points times centres must be at most {MOST_STEP_DISTANCES:,} to record every step; "
            f"got {len(data):,} times {k}. Use kmeans, or a subsample."
        )
    table = as_floats(points, "points").copy()
    shape = (k, *table.shape[1:])
    if given.ndim == 0:
        first = _draw_start(data, k, init, np.random.default_rng(rng))
    elif given.shape == shape and np.isfinite(given).all():
        first = given.reshape(k, -1) - origin
    else:
        raise ValueError(f"start must be finite centres of shape {shape}; got {given!r}.")
    return [
        Step(
            (centers + origin).reshape(shape),
            rows.restore(labels, -1),
            float(squared_errors(data, centers, labels).sum()),
            "update" if index % 2 else "assign",
            points=table,
            names=column_names(points),
        )
        for index, (centers, labels) in enumerate(lloyd(data, first, np.ones(len(data))))
    ]


def _draw_start(points: Points, k: int, init: str, rng: np.random.Generator) -> Points:
    if init == "random":
        shuffled = rng.permutation(points)
        centers = shuffled[distinct_rows(shuffled, k)]
    else:
        centers = kmeans_plus_plus(points, k, np.ones(len(points)), rng)
    return centers[np.lexsort(centers.T[::-1])]
