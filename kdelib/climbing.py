"""Mean shift: every point climbs the density, and those that reach one mode form a cluster.

Inside this module each axis is measured in bandwidths, so the kernel is the standard normal.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kdelib.bandwidth import SMOOTH, scott, select_bandwidth, spreads
from kdelib.binning import blocks
from kdelib.clustering.k_means import centered
from kdelib.clustering.search import DISTANCES
from kdelib.lloyd import Labels, Points, assign, squared_distances, update
from kdelib.samples import (
    Array,
    Rows,
    as_floats,
    column_names,
    complete_points,
    positive_numbers,
    recording_unit,
    rounding_error,
    whole_number,
)

Mask: TypeAlias = NDArray[np.bool_]

MOST_EXACT = 500  # points; more are first merged into cells
MOST_CELLS = 200_000  # in one or two dimensions; a twentieth of that in more
MOST_STEPS = 2_000
MOST_PATH_DISTANCES = 10**9
REACH = 6  # bandwidths, beyond which a point's pull is under 2e-8


def shift(at: Points, points: Points, weights: Array) -> Points:
    """One step uphill: move to the mean of the points, each weighted by its kernel's height."""
    squares = squared_distances(at, points)  # in bandwidths
    squares -= squares.min(axis=1, keepdims=True)  # cancels below, and keeps far pulls above 0
    pulls = np.exp(-0.5 * squares)
    means: Points = pulls @ (weights[:, None] * points) / (pulls @ weights)[:, None]
    return means


@dataclass(frozen=True, eq=False)
class MeanShift:
    """Points divided among the modes of their density.

    Attributes
    ----------
    modes : array of shape (k, d), or (k,) for points of shape (n,)
        The peaks, in increasing order of their first coordinate.
    sizes : array of shape (k,)
        How many points belong to each. A point far from all others is a mode of its own.
    labels : array of shape (n,)
        The index of each row's mode, or -1 for a row with a missing value.
    bandwidth : array of shape (d,), or float for points of shape (n,)
        The kernel's standard deviation $h$ along each axis.
    points : array
        The data, row for row as they were given.
    names : tuple of str
        The names of the columns that were passed, if they had any.

    Examples
    --------
    >>> mean_shift([1, 1, 20], bandwidth=1)
    MeanShift(modes=array([ 1., 20.]), sizes=array([2, 1]), bandwidth=1.0)
    """

    modes: Array
    sizes: Labels
    labels: Labels = field(repr=False)
    bandwidth: Array | float
    points: Array = field(repr=False, kw_only=True)
    names: tuple[str, ...] = field(repr=False, kw_only=True)


def mean_shift(points: ArrayLike, *, bandwidth: ArrayLike | None = None) -> MeanShift:
    r"""Cluster points by the mode of the Gaussian KDE that each one climbs to.

    A step is $x \leftarrow \sum_i K((x - x_i)/h) \, x_i \big/ \sum_i K((x - x_i)/h)$. The number of
    clusters follows from $h$. Above 500 points, neighbours within $h$ or a fraction of it
    climb together, so a point about that near a border may land on its other side.

    Parameters
    ----------
    points : array of shape (n,) or (n, d)
        The data. With a width per axis, their units do not matter.
    bandwidth : float, one float per axis, or a method of `select_bandwidth`, optional
        The default is Silverman's rule with $n^{-1/(d+6)}$ in place of $n^{-1/5}$ on each axis,
        because a density's slope needs more smoothing than its height. It is narrowed on an axis
        that has clear groups, and widened if values are coarsely rounded, or if so many columns
        would leave each point alone. By default, too, a mode joins its neighbour unless the points
        clearly thin out between them. With a bandwidth of your own, every mode is kept.

    Returns
    -------
    MeanShift

    Examples
    --------
    >>> found = mean_shift([2.2, 2.8, 3.7, 5.3, 5.7], bandwidth=0.8)
    >>> found.modes.round(1).tolist(), found.labels.tolist()
    ([2.8, 5.4], [0, 0, 0, 1, 1])
    """
    given = as_floats(points, "points").copy()
    rows = complete_points(given)
    data, origin, h = _in_bandwidths(rows, bandwidth)
    cells, weights, cell_of, leaders = _cells(data)
    starts, start_of = np.unique(leaders, return_inverse=True)
    ends, _, end_of = merge(climb(cells[starts], cells, weights), 0.01)
    same = np.empty(len(ends), dtype=np.intp)
    for these, near in neighborhoods(ends, ends):
        same[these] = near[(squared_distances(ends[these], ends[near]) < 0.05**2).argmax(axis=1)]
    end_of = same[end_of][start_of]
    if bandwidth is None:
        end_of = join_chance_modes(ends, end_of, cells, weights)
    peaks, peak_of = np.unique(end_of, return_inverse=True)
    modes = ends[peaks] * h + origin
    order = np.lexsort(modes.T[::-1])
    labels = order.argsort()[peak_of][cell_of]
    sizes, labels = np.bincount(labels), rows.restore(labels, -1)
    modes, widths = (modes[order, 0], float(h[0])) if given.ndim == 1 else (modes[order], h)
    return MeanShift(modes, sizes, labels, widths, points=given, names=column_names(points))


def mean_shift_paths(
    points: ArrayLike,
    starts: ArrayLike | None = None,
    *,
    bandwidth: ArrayLike | None = None,
    steps: int = 30,
) -> Array:
    r"""Where each climber stands after every step $x \leftarrow \sum_i w_i x_i / \sum_i w_i$.

    Here $w_i = K((x - x_i)/h)$, summed over every point with no short cut.

    Parameters
    ----------
    points, bandwidth
        As for `mean_shift`. Paths end at the modes of the estimate, chance ones included.
    starts : array of shape (m,) or (m, d), optional
        Where the climbers start; by default, at the points. One with a missing value stays NaN.
    steps : int
        How many steps to take. Steps times climbers times points may be at most $10^9$.

    Returns
    -------
    array of shape (steps + 1, m) or (steps + 1, m, d)
        The first entry is the starts.

    Examples
    --------
    >>> mean_shift_paths([0, 1], [0], bandwidth=1, steps=3).round(2).ravel().tolist()
    [0.0, 0.38, 0.47, 0.49]
    """
    steps = whole_number(steps, "steps", least=0, most=MOST_STEPS)
    data, origin, h = _in_bandwidths(complete_points(points), bandwidth)
    first = as_floats(points if starts is None else starts, "starts")
    if first.ndim == 0 or first.shape[1:] != np.shape(points)[1:] or np.isinf(first).any():
        raise ValueError(f"starts must be finite rows like those of points; got {starts!r}.")
    if steps * len(first) * max(len(data), 20) > MOST_PATH_DISTANCES:
        raise ValueError(
            f"steps times starts times points must be at most {MOST_PATH_DISTANCES:,}; got "
            f"{steps} times {len(first):,} times {len(data):,}. Pass fewer starts."
        )
    paths, weights = np.empty((steps + 1, len(first), len(h))), np.ones(len(data))
    paths[0] = (first.reshape(-1, len(h)) - origin) / h
    for step in range(steps):
        for block in blocks(len(first), 1 + DISTANCES // len(data)):
            paths[step + 1, block] = shift(paths[step, block], data, weights)
    return (paths * h + origin).reshape(steps + 1, *first.shape)


def _in_bandwidths(rows: Rows, bandwidth: ArrayLike | None) -> tuple[Points, Array, Array]:
    """The points as `(points - origin) / h`, then the origin and h."""
    data, origin = centered(rows)
    d = len(origin)
    if bandwidth is None or isinstance(bandwidth, str):
        for axis, (low, high) in enumerate(rows.ranges):
            if high - low <= rounding_error(low):
                raise ValueError(f"column {axis} of points is constant; pass a bandwidth for it.")
        h = np.array([_width(column, d, bandwidth) for column in rows.columns])
    elif np.shape(bandwidth) in ((), (d,)):
        h = positive_numbers(bandwidth, "bandwidth") * np.ones(d)
    else:
        raise ValueError(f"bandwidth must be a method, or 1 or {d} numbers; got {bandwidth!r}.")
    if (np.ptp(rows.ranges, axis=1) / 1e12 > h).any():
        raise ValueError(f"bandwidth must be at least 1e-12 of the points' range; got {h}.")
    return data / h, origin, h


def _cells(data: Points) -> tuple[Points, Array, Labels, Labels]:
    """What `merge` makes of the points, and the cell that is to climb for each cell."""
    n, d = data.shape
    if n <= MOST_EXACT:
        cells, weights, cell_of = merge(data, 1e-6)
        return cells, weights, cell_of, np.arange(len(cells))
    most = MOST_CELLS if d <= 2 else MOST_CELLS // 20
    for width in (1 / 16 if d == 1 else 1 / 4 if n <= 20_000 else 1 / 2, 1):
        cells, weights, cell_of = merge(data, width)
        if len(cells) <= most:
            stride = width if d <= 2 else min(d / 3, 4)  # neighbours are further off in more axes
            return cells, weights, cell_of, follow_uphill(cells, weights, stride)
    raise ValueError(
        f"points must fill at most {most:,} cells a bandwidth wide; got {len(cells):,}. "
        "Pass a wider bandwidth or a subsample, or transform a long tail."
    )


def _width(column: Array, d: int, method: str | None) -> float:
    """The bandwidth for one of d columns."""
    if method is not None:
        return select_bandwidth(column, method)
    n, (sd, iqr) = len(column), spreads(np.sort(column), None, "points")
    within_groups = min(sd, iqr / 1.34, 1.2 * select_bandwidth(column) / scott(1, n))
    company = np.sqrt(2 / (n ** (2 / d) - 1))  # then the others pull a point as hard as it does
    h = within_groups * max(0.9 * n ** (-1 / (d + 6)), company)
    return float(max(h, SMOOTH * recording_unit(column)))


def merge(points: Points, width: float) -> tuple[Points, Array, Labels]:
    """The mean and the count of the points in each occupied cell, and each point's cell."""
    cell_of = np.zeros(len(points), dtype=np.intp)
    for column in points.T:
        strips = _renumber(((column - column.min()) / width).astype(np.intp))
        cell_of = _renumber(cell_of * (strips.max() + 1) + strips)
    counts = np.bincount(cell_of).astype(float)
    return update(points, cell_of, len(counts), np.ones(len(points))), counts, cell_of


def _renumber(keys: Labels) -> Labels:
    """The keys as 0, 1, 2, ... in the same order. Counting beats sorting, if they are small."""
    if keys.max() > 4 * len(keys):
        return np.unique(keys, return_inverse=True)[1]
    ranks: Labels = np.cumsum(np.bincount(keys) > 0) - 1
    return ranks[keys]


def neighborhoods(at: Points, points: Points) -> Iterator[tuple[Labels, Labels]]:
    """The indices of small groups of places, each with those of the points within its reach."""
    waiting = [(np.arange(len(at)), np.arange(len(points)))]
    while waiting:
        these, near = waiting.pop()
        if len(these) == 1 or len(these) * len(near) <= DISTANCES // 2:
            yield these, near
            continue
        axis = np.ptp(at[these], axis=0).argmax()
        these, along = these[at[these, axis].argsort()], points[near, axis]
        for half in (these[: len(these) // 2], these[len(these) // 2 :]):
            low, high = at[half[0], axis] - REACH, at[half[-1], axis] + REACH
            waiting.append((half, near[(along >= low) & (along <= high)]))


def shift_nearby(at: Points, points: Points, weights: Array) -> Points:
    """`shift`, without the points that are too far away to pull."""
    moved = np.empty_like(at)
    for these, near in neighborhoods(at, points):
        moved[these] = shift(at[these], points.take(near, axis=0), weights[near])
    return moved


def follow_uphill(cells: Points, weights: Array, stride: float) -> Labels:
    """A cell to climb on behalf of each: follow steps from cell to cell while they agree."""
    steps = shift_nearby(cells, cells, weights) - cells
    lengths = np.linalg.norm(steps, axis=1, keepdims=True).clip(1e-300)
    aims, ahead = cells + steps * np.maximum(1, stride / lengths), np.arange(len(cells))
    for these, near in neighborhoods(aims, cells):
        ahead[these] = near[assign(aims[these], cells.take(near, axis=0))]
    misses = np.linalg.norm(cells[ahead] - aims, axis=1)
    agree = (misses < stride) & (np.vecdot(steps, steps[ahead]) > 0)
    leaders = np.where(agree, ahead, np.arange(len(cells)))
    for _ in range(len(cells).bit_length()):
        leaders = leaders[leaders]
    return leaders


def climb(starts: Points, points: Points, weights: Array) -> Points:
    """The mode above each start.

    Steps dwindle on a gentle slope, so a climber keeps some speed while its steps stay alike.
    """
    at = starts + 1e-3 * np.sin(1 + np.arange(starts.shape[1]))  # lest one balance on a saddle
    moving, speed, before = np.arange(len(at)), np.zeros_like(at), np.ones_like(at)
    for _ in range(MOST_STEPS):
        steps = shift_nearby(at[moving], points, weights) - at[moving]
        alike = np.clip(np.vecdot(steps, before) / np.vecdot(before, before), 0, 1)
        kept = alike / np.maximum(1, np.linalg.norm(speed, axis=1) / 0.05)
        speed = steps + kept[:, None] * speed
        at[moving] += speed
        going = np.linalg.norm(steps, axis=1) > 1e-6 + 1e-14 * np.abs(at[moving]).max(axis=1)
        moving, speed, before = moving[going], speed[going], steps[going]
        if len(moving) == 0:
            break
    return at


def join_chance_modes(modes: Points, labels: Labels, points: Points, weights: Array) -> Labels:
    """From the smallest cluster up, give each to its nearest neighbour.

    It is spared if it stands `apart` both from that neighbour and from the largest cluster.
    """
    sizes, labels = np.bincount(labels, weights, len(modes)), labels.copy()
    waiting, before = sizes > 0, np.count_nonzero(sizes)
    while waiting.sum() > 1:
        small = np.where(waiting, sizes, np.inf).argmin()
        waiting[small] = False
        squares = squared_distances(modes[[small]], points)[0]
        nearest = np.where(waiting[labels], squares, np.inf).argmin()
        own, rivals = labels == small, (labels[nearest], (sizes * waiting).argmax())
        tail = np.linalg.norm(modes[small] - modes[rivals[0]]) * 0.7  # gaps grow along a long one
        if np.sqrt(squares[nearest]) > max(tail, REACH + np.sqrt(points.shape[1])):
            continue  # a stray
        if not all(apart(points, weights, own, labels == rival) for rival in rivals):
            labels[own] = rivals[0]
            sizes[rivals[0]] += sizes[small]
    settled = len(np.unique(labels)) == before  # or else some gaps may since have been filled
    return labels if settled else join_chance_modes(modes, labels, points, weights)


def apart(points: Points, weights: Array, first: Mask, second: Mask) -> bool:
    """Whether, along the line between two clusters' means, points thin out by more than chance."""
    both = first | second
    points, weights = points[both], weights[both]
    start, end = update(points, second[both].astype(np.intp), 2, weights)
    along = (points - start) @ (end - start) / max(np.sum((end - start) ** 2), 1e-12)
    counts = (np.abs(along - np.array([0, 2, 3, 4, 6])[:, None] / 6) < 1 / 6) @ weights
    (peak, other), valley = sorted(counts[[0, -1]]), counts[1:-1].min()
    # Chance has more room in the outskirts of a large cluster, and in more directions.
    chance = (2.2 if other > 3 * peak else 1.5) + 0.2 * np.log(len(start))
    return bool(valley < 2 / 3 * peak and np.sqrt(peak) - np.sqrt(valley) > chance)
