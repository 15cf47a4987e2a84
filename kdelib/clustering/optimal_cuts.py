"""The best k-means clustering in one dimension.

On a line, clusters are runs of the sorted values, so dynamic programming can find the best ones
(Wang and Song, 2011). Runs are given by their edges: run i is `values[edges[i]:edges[i + 1]]`.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from kdelib.lloyd import MOST_ROUNDS
from kdelib.samples import Array

Indices: TypeAlias = NDArray[np.intp]
Cost: TypeAlias = Callable[[Indices, Indices], Array]

MOST_EXACT = 5_000  # distinct values; more are first gathered into narrow runs


def optimal_edges(values: Array, k: int) -> Indices:
    """The k runs of least inertia, for sorted values of which at least k are distinct."""
    steps = values[1:] > values[:-1]
    exact = np.count_nonzero(steps) < MOST_EXACT
    if exact:
        edges = np.concatenate([[0], np.flatnonzero(steps) + 1, [len(values)]])
    else:
        edges = narrow_runs(values, max(1_000, 60 * k))
    edges = edges[best_runs(run_means(values, edges), np.diff(edges), k)]
    return edges if exact else settle_edges(values, edges)


def run_means(values: Array, edges: Indices) -> Array:
    """The mean of each run, which rounding may not push outside the run."""
    means: Array = np.add.reduceat(values, edges[:-1]) / np.diff(edges)
    return np.clip(means, values[edges[:-1]], values[edges[1:] - 1])


def narrow_runs(values: Array, count: int) -> Indices:
    """About `count` runs, made by halving whichever could hide the most inertia.

    Runs come out narrow where values crowd, and an outlier gets a run to itself.
    """
    edges = np.array([0, len(values)])
    while len(edges) <= count:
        low, high = values[edges[:-1]], values[edges[1:] - 1]
        spread = np.sqrt(np.diff(edges)) * (high - low)
        if not spread.any():
            break
        middles = np.maximum((low + high) / 2, np.nextafter(low, high))
        edges = np.union1d(edges, values.searchsorted(middles[spread > spread.max() / 3]))
    return edges


def settle_edges(values: Array, edges: Indices) -> Indices:
    """Lloyd's algorithm on sorted values, where to assign is to cut halfway between centres."""
    for _ in range(MOST_ROUNDS):
        centers = run_means(values, edges)
        moved = np.r_[0, values.searchsorted((centers[:-1] + centers[1:]) / 2), len(values)]
        if (moved == edges).all() or not np.diff(moved).all():
            break
        edges = moved
    return edges


def best_runs(values: Array, weights: Indices, k: int) -> Indices:
    """The edges of the best k runs of increasing, weighted values.

    The best way to cut the first j values into c runs is the best way to cut the first i into
    c - 1 runs, plus one run from i to j, for the best i.
    """
    n = len(values)
    if k in (1, n):
        return np.linspace(0, n, k + 1).round().astype(np.intp)
    cost = run_cost(close_gaps(values, weights, k), weights)
    ends = np.arange(n + 1)
    least = np.r_[np.inf, cost(ends[:1], ends[1:])]
    starts = []
    for _ in range(k - 2):
        least, start = add_run(least, cost)
        starts.append(start)
    edges = [n, int((least[:-1] + cost(ends[:-1], ends[-1:])).argmin())]
    for start in reversed(starts):
        edges.append(int(start[edges[-1]]))
    return np.array([0, *reversed(edges)])


def add_run(least: Array, cost: Cost) -> tuple[Array, Indices]:
    """For every end j, the lowest `least[i] + cost(i, j)` and the start i that gives it.

    A later end never has an earlier best start. So solve widely spaced ends first, and search
    for the ends between them only between their starts.
    """
    n = len(least) - 1
    lowest, best = np.full(n + 1, np.inf), np.zeros(n + 2, dtype=np.intp)
    best[-1] = n
    for power in reversed(range(n.bit_length())):
        stride = 2**power
        ends = np.arange(stride, n + 1, 2 * stride)
        first = best[ends - stride]
        last = np.minimum(best[np.minimum(ends + stride, n + 1)], ends - 1)
        counts = last - first + 1
        offsets = counts.cumsum() - counts  # every end's candidates, side by side in one array
        starts = np.arange(counts.sum()) + (first - offsets).repeat(counts)
        totals = least[starts] + cost(starts, ends.repeat(counts))
        lowest[ends] = np.minimum.reduceat(totals, offsets)
        winners = np.flatnonzero(totals == lowest[ends].repeat(counts))
        best[ends] = starts[winners[winners.searchsorted(offsets)]]
    return lowest, best


def run_cost(values: Array, weights: Indices) -> Cost:
    """A function for the inertia of `values[i:j]`, from running totals."""
    values = values - np.average(values, weights=weights)
    sizes, sums, squares = (np.append(0, np.cumsum(weights * values**p)) for p in range(3))
    return lambda i, j: squares[j] - squares[i] - (sums[j] - sums[i]) ** 2 / (sizes[j] - sizes[i])


def close_gaps(values: Array, weights: Indices, k: int) -> Array:
    """The values with their huge gaps narrowed, lest those drown the running totals in rounding.

    Cutting at the widest gaps gives some inertia. A cluster across a gap of twice its root would
    cost more than that alone, so the best runs are the same whether the gap is that wide or wider.
    """
    gaps = np.diff(values)
    cuts = np.zeros(len(values), dtype=bool)
    cuts[np.argsort(-gaps)[: k - 1] + 1] = True
    run = cuts.cumsum()
    means = np.bincount(run, weights * values) / np.bincount(run, weights)
    enough = 2 * np.sqrt(weights @ (values - means[run]) ** 2)
    return np.append(0, np.minimum(gaps, enough).cumsum())
