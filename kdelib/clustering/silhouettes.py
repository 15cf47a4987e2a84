"""The silhouette: how much nearer each point is to its own cluster than to the next."""

import numpy as np
from numpy.typing import ArrayLike

from kdelib.binning import blocks
from kdelib.clustering.k_means import centered
from kdelib.clustering.search import DISTANCES
from kdelib.lloyd import Labels, squared_distances
from kdelib.samples import Array, complete_points, is_missing

MOST_POINTS = 100_000  # every pair is measured


def silhouette_width(totals: Array, labels: Labels, sizes: Labels) -> Array:
    """Each point's width, where `totals[i, j]` is point i's total distance to cluster j."""
    own = labels[:, None] == np.arange(len(sizes))
    others = sizes[labels] - 1
    a = totals[own] / np.maximum(others, 1)  # mean distance to the rest of its own cluster
    b = np.where(own, np.inf, totals / sizes).min(axis=1)  # and to the nearest other cluster
    defined = (others > 0) & (a != b)
    widths: Array = np.divide(b - a, np.maximum(a, b), out=np.zeros(len(a)), where=defined)
    return widths


def silhouette_widths(points: ArrayLike, labels: ArrayLike) -> Array:
    r"""Each point's silhouette width, $s_i = (b_i - a_i) / \max(a_i, b_i)$.

    $a_i$ is its mean distance to the rest of its own cluster, and $b_i$ its mean distance to the
    nearest other cluster. Near 1 it is well placed, near 0 on a border, and below 0 misplaced.
    A point alone in its cluster scores 0.

    Parameters
    ----------
    points : array of shape (n,) or (n, d)
        At most 100,000 points, for every pair is measured.
    labels : array of shape (n,)
        Each point's cluster, as a number or a name. There must be at least two clusters.

    Returns
    -------
    array of shape (n,)
        NaN for a row with a missing value or label, or the label -1, which means no cluster.

    Examples
    --------
    >>> silhouette_widths([0, 2, 10], ["low", "low", "high"]).tolist()
    [0.8, 0.75, 0.0]
    """
    codes, rows = _as_codes(labels), complete_points(points)
    data, _ = centered(rows)
    complete = np.flatnonzero(rows.restore(np.ones(len(data)), 0))
    if len(codes) != (n := len(data if rows.kept is None else rows.kept)):
        raise ValueError(
            f"labels must have one label for each of {n:,} points; got {len(codes):,}."
        )
    if len(data) > MOST_POINTS:
        raise ValueError(
            f"points must number at most {MOST_POINTS:,}; got {len(data):,}. Pass a subsample."
        )
    order = np.argsort(codes[complete])[: np.sum(~np.isnan(codes[complete]))]
    data, places = np.asfortranarray(data[order]), complete[order]  # the labelled, by cluster
    _, starts, clusters, sizes = np.unique_all(codes[places])
    if len(sizes) < 2:
        raise ValueError(f"labels must name at least 2 clusters; got {len(sizes)}.")
    widths = np.full(n, np.nan)
    for block in blocks(len(data), 1 + DISTANCES // len(data)):
        squares = squared_distances(data[block], data)
        totals = np.add.reduceat(np.sqrt(squares, out=squares), starts, axis=1)
        widths[places[block]] = silhouette_width(totals, clusters[block], sizes)
    return widths


def silhouette(points: ArrayLike, labels: ArrayLike) -> float:
    r"""The mean silhouette width, $\frac{1}{n} \sum_i s_i$: higher is better separated.

    Parameters
    ----------
    points, labels : array_like
        As for `silhouette_widths`. Rows with no width are left out.

    Returns
    -------
    float
        Between -1 and 1.

    Examples
    --------
    >>> round(silhouette([1, 2, 9, 11], [0, 0, 1, 1]), 3)
    0.822
    """
    return float(np.nanmean(silhouette_widths(points, labels)))


def _as_codes(labels: ArrayLike) -> Array:
    """A number for each label, and NaN for no cluster."""
    names = np.asanyarray(labels, dtype=object)
    if names.ndim != 1:
        raise ValueError(f"labels must be one column; got shape {names.shape}.")
    codes: dict[object, int] = {}
    return np.array(
        [
            np.nan if is_missing(name) or name == -1 else codes.setdefault(name, len(codes))
            for name in names.tolist()
        ]
    )
