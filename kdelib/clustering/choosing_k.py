"""How many clusters? The elbow plot and the gap statistic."""

import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kdelib.clustering.k_means import MOST_CLUSTERS, RESTARTS, centered, clusterings
from kdelib.clustering.search import distinct_rows, nearest_squares, search, settle, summarize
from kdelib.lloyd import Points
from kdelib.samples import Array, Seed, complete_points, recording_unit, whole_number

ELBOW_POINTS = 50_000  # the elbow fits its centres to a summary of a larger table
GAP_POINTS = 1_000  # the gap statistic clusters a subsample of a larger table
GAP_RESTARTS = 2
GAP_USUAL, GAP_FURTHEST = 8, 50  # clusters: always tried, and looked for


@dataclass(frozen=True, eq=False)
class Elbow:
    """The least inertia for each number of clusters.

    Attributes
    ----------
    ks : array of int
        The numbers of clusters, as given.
    inertias : array
        The inertia $W_k$ for each.

    Examples
    --------
    >>> elbow([1, 2, 9, 11], [1, 2])
    Elbow(ks=array([1, 2]), inertias=array([74.75,  2.5 ]))
    """

    ks: NDArray[np.intp]
    inertias: Array


def elbow(points: ArrayLike, ks: ArrayLike, *, rng: Seed = None) -> Elbow:
    r"""The inertia $W_k = \sum_i \min_j \lVert x_i - c_j \rVert^2$ of `kmeans`, for each k.

    It falls with k whether or not there are clusters. `gap_statistic` supplies the baseline.
    Above 50,000 points in several dimensions, the centres are fitted to a weighted sample of that
    size, and the inertia is theirs on all the points.

    Parameters
    ----------
    points : array of shape (n,) or (n, d)
        The data, in comparable units.
    ks : sequence of int
        The numbers of clusters to try, such as `range(1, 9)`.
    rng : int or numpy.random.Generator, optional
        The source of the random starts.

    Returns
    -------
    Elbow

    Examples
    --------
    >>> elbow([1, 2, 9, 11], range(1, 4)).inertias.tolist()
    [74.75, 2.5, 0.5]
    """
    counts, rows, generator = _as_ks(ks), complete_points(points), np.random.default_rng(rng)
    if len(rows.columns) == 1 or len(rows.columns[0]) <= ELBOW_POINTS:
        inertias = [inertia for _, _, inertia in clusterings(rows, counts, generator)]
    else:
        data, _ = centered(rows, max(counts))
        small = summarize(data, max(counts), generator)
        large = summarize(data, max(counts), generator, ELBOW_POINTS)
        starts = (search(*small, k, RESTARTS, generator)[1] for k in counts)
        inertias = [nearest_squares(data, settle(*large, start)[0]).sum() for start in starts]
    return Elbow(np.array(counts), np.array(inertias))


@dataclass(frozen=True, eq=False)
class Gap:
    r"""The data's elbow plot beside that of points with no clusters.

    Attributes
    ----------
    k : int
        The chosen number of clusters. 1 means that none were found.
    ks : array of int
        The numbers tried, in increasing order.
    gaps : array
        `expected - observed`.
    errors : array
        The standard error $s_k$ of each gap.
    observed, expected : array
        $\log W_k$ for the data (or their subsample), and its mean over the reference samples.

    Examples
    --------
    >>> gap_statistic([1, 2, 3, 21, 22, 23], rng=0).k
    2
    """

    k: int
    ks: NDArray[np.intp]
    gaps: Array
    errors: Array
    observed: Array
    expected: Array


def gap_statistic(
    points: ArrayLike, ks: ArrayLike | None = None, *, references: int = 20, rng: Seed = None
) -> Gap:
    r"""Choose k by how far the inertia falls below that of points with no clusters.

    The gap is $G_k = \operatorname{mean}(\log W_k^*) - \log W_k$, where $W_k^*$ is the inertia of
    a uniform sample from the box around the data, along their principal axes (Tibshirani, Walther
    and Hastie, 2001). The choice is the first k with $G_k \ge G_{k+1} - s_{k+1}$, as in that
    paper, or else the last k tried. That rule alone stops at 1 on three clear clusters in a row,
    so a k is also passed over if a larger j does far better: $G_j - 2 s_j > G_k + \log 1.5$.

    Rounding makes no clusters: where points coincide, $W_k$ includes the spread that it hid.
    Nor do one or two points that lie five times as far out as all others: among 30 or more, they
    are left out, with a warning.

    Parameters
    ----------
    points : array of shape (n,) or (n, d)
        The data, in comparable units. Of more than 1,000 points, a random 1,000 are used.
    ks : sequence of int, optional
        The numbers of clusters to try. By default 1 to 8, or to half the number of points if that
        is less, and any k up to 50 at which the inertia falls sharply. If the largest of these is
        chosen, a warning says that there may be more.
    references : int
        The number $B$ of uniform samples. $s_k$ is the standard deviation of their
        $\log W_k^*$, times $\sqrt{1 + 1/B}$.
    rng : int or numpy.random.Generator, optional
        The source of the samples and of the random starts.

    Returns
    -------
    Gap

    Examples
    --------
    >>> z = np.random.default_rng(0).normal(size=100)
    >>> gap_statistic(z, rng=0).k, gap_statistic(np.append(z, z + 10), rng=0).k
    (1, 2)
    """
    references = whole_number(references, "references", least=2, most=10_000)
    counts = [GAP_USUAL] if ks is None else sorted(set(_as_ks(ks)))
    generator = np.random.default_rng(rng)
    data = _without_lone_points(centered(complete_points(points))[0])
    distinct = distinct_rows(data, max(counts[-1], GAP_FURTHEST) + 1)
    most = min(len(distinct), len(data) - 1)
    if len(distinct) == 1 or (ks is not None and counts[-1] > most):
        raise ValueError(
            f"points must vary, and ks be below their number and at most the number of distinct "
            f"points, {len(distinct)}; got {counts[-1]}."
        )
    if len(data) > GAP_POINTS:
        subsample = data[generator.choice(len(data), GAP_POINTS, replace=False)]
        varied = len(distinct_rows(subsample, len(distinct))) == len(distinct)
        data = subsample if varied else np.vstack([subsample, data[distinct]])

    cell = _rounding_cell(data)
    hidden = len(data) * (cell @ cell / 12 + 1e-20 * data.var(axis=0).sum())  # never quite 0

    def log_inertias(sample: Points, tried: list[int], extra: float = 0) -> Array:
        found = clusterings(complete_points(sample), tried, generator, GAP_RESTARTS)
        return np.log([inertia + extra for _, _, inertia in found])

    if ks is None:
        counts = list(range(1, min(GAP_USUAL, most, len(data) // 2) + 1))
        further = list(range(GAP_USUAL - 1, min(most, len(data) // 2) + 1))
        if (
            len(further) > 1
            and (falls := -np.diff(log_inertias(data, further, hidden))).max() > 0.2
        ):
            sharpest = further[falls.argmax() + 1]
            counts = sorted({*counts, sharpest, min(sharpest + 1, most)})
    axes = np.linalg.svd(data - data.mean(axis=0), full_matrices=False).Vh
    sides = np.ptp(data @ axes.T, axis=0) + np.linalg.norm(axes * cell, axis=1)
    boxes = (sides * generator.random((len(data), len(sides))) for _ in range(references))
    observed = log_inertias(data, counts, hidden)
    uniform = np.array([log_inertias(box, counts) for box in boxes])
    expected, errors = uniform.mean(axis=0), uniform.std(axis=0) * np.sqrt(1 + 1 / references)
    gaps = expected - observed
    level = np.append(gaps[:-1] >= gaps[1:] - errors[1:], True)
    unbeaten = gaps + np.log(1.5) >= np.maximum.accumulate((gaps - 2 * errors)[::-1])[::-1]
    k = counts[np.argmax(level & unbeaten)]
    if ks is None and GAP_USUAL <= k == counts[-1] < most:
        message = f"The gap is still rising at k = {k}, so there may be more. Pass larger ks."
        warnings.warn(message, stacklevel=2)
    return Gap(k, np.array(counts), gaps, errors, observed, expected)


def _without_lone_points(points: Points) -> Points:
    """A far point takes a cluster for itself, and stretches the reference box over empty space."""
    if len(points) < 30:
        return points
    reach = np.linalg.norm(points - np.median(points[:: 1 + len(points) // 1000], axis=0), axis=1)
    far = reach > 5 * (np.partition(reach, -3)[-3] or np.inf)
    if far.any():
        warnings.warn(f"Left out {far.sum()} point(s) far from all the others.", stacklevel=3)
    return points.compress(~far, axis=0)


def _rounding_cell(points: Points) -> Array:
    """Each column's recording unit, if points coincide. A column of yes or no is exact."""
    units = np.array([recording_unit(column) for column in points.T])
    tied = len(np.unique(points, axis=0)) < len(points)
    return np.where(tied & (units < np.ptp(points, axis=0)), units, 0)


def _as_ks(ks: ArrayLike) -> list[int]:
    if np.ndim(ks) != 1 or np.size(ks) == 0:
        raise ValueError(f"ks must be a sequence such as range(1, 9); got {ks!r}.")
    return [whole_number(k, "each of ks", most=MOST_CLUSTERS) for k in np.asarray(ks).tolist()]
