"""Trees of modes: how they split as the bandwidth narrows, and join as the water level falls."""

import itertools
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kdelib.bandwidth import SMOOTH, select_bandwidth
from kdelib.density.estimate import kde
from kdelib.lloyd import Labels
from kdelib.samples import (
    Array,
    as_floats,
    complete_rows,
    finite_number,
    positive_numbers,
    recording_unit,
)

MOST_GRID_POINTS = 2**22
RIPPLE = 1e-9  # a peak that stands out by less than this share of the highest is rounding error


@dataclass(frozen=True, eq=False)
class ModeTree:
    """A table with one row for each mode at each bandwidth, widest first.

    Attributes
    ----------
    bandwidths, modes : array
        The bandwidth $h$, and the position of one mode at it.
    branches : array of int
        A number that a mode keeps as $h$ narrows, for drawing it as one line. Older is lower.

    Examples
    --------
    >>> mode_tree([0, 1, 10], [20, 2]).branches
    array([0, 0, 1])
    """

    bandwidths: Array
    modes: Array
    branches: Labels


def mode_tree(sample: ArrayLike, bandwidths: ArrayLike | None = None) -> ModeTree:
    r"""The modes of the Gaussian KDE $\hat f_h$, followed across bandwidths.

    With this kernel a narrower $h$ never has fewer modes. One that lasts over a long range of $h$
    is more likely to be real.

    Parameters
    ----------
    sample : array_like
        One column of numbers.
    bandwidths : array_like, optional
        By default 60 values in equal ratios, from 8 times Silverman's rule to a quarter of it,
        or on to the automatic bandwidth, but never so narrow that rounding makes modes.

    Returns
    -------
    ModeTree

    Examples
    --------
    >>> tree = mode_tree([2.2, 2.8, 3.7, 5.3, 5.7], [2, 0.8])
    >>> tree.bandwidths.tolist(), tree.modes.round(1).tolist()
    ([2.0, 0.8, 0.8], [3.9, 2.8, 5.4])
    """
    (values,) = complete_rows(sample=sample).columns
    if bandwidths is None:
        rule, least = select_bandwidth(values, "silverman"), SMOOTH * recording_unit(values)
        narrowest = max(min(rule / 4, select_bandwidth(values)), least)
        bandwidths = np.geomspace(8 * rule, narrowest, 60)
    hs = np.unique(positive_numbers(bandwidths, "bandwidths"))[::-1]
    modes = [kde(values, bandwidth=h).modes() for h in hs]
    branches, count = [np.arange(len(modes[0]))], len(modes[0])
    for wider, narrower in itertools.pairwise(modes):
        branch = np.full(len(narrower), -1)
        nearest = ((narrower[:-1] + narrower[1:]) / 2).searchsorted(wider)
        branch[nearest] = branches[-1]
        new = np.flatnonzero(branch < 0)
        branch[new] = count + np.arange(len(new))
        count += len(new)
        branches.append(branch)
    counts = [len(found) for found in modes]
    return ModeTree(hs.repeat(counts), np.concatenate(modes), np.concatenate(branches))


@dataclass(frozen=True, eq=False)
class LevelTree:
    """The peaks of a density, highest first, and the levels at which their islands join.

    Attributes
    ----------
    tops : array
        Each peak's height, at which its island appears.
    joins : array
        The level at which it joins the island of a higher peak; 0 for the highest.
    parents : array of int
        That higher peak; -1 for the highest.
    slots : array of int
        A place from left to right for each peak, so that the drawn tree has no crossings.
    peaks : array of int, of shape (k, d)
        Each peak's index in the grid.
    heights, basins : arrays of the grid's shape
        The density, and the peak that each grid point climbs to.

    Examples
    --------
    >>> tree = level_tree([0, 3, 1, 2, 0])
    >>> tree.tops.tolist(), tree.joins.tolist(), tree.parents.tolist()
    ([3.0, 2.0], [0.0, 1.0], [-1, 0])
    """

    tops: Array
    joins: Array
    parents: Labels
    slots: Labels = field(repr=False)
    peaks: Labels = field(repr=False)
    heights: Array = field(repr=False)
    basins: Labels = field(repr=False)

    def islands(self, level: float) -> Labels:
        r"""Label the connected pieces of $\{x : \hat f(x) \ge \lambda\}$ on the grid.

        Parameters
        ----------
        level : float
            The water level $\lambda$, in units of density.

        Returns
        -------
        array of int, of the grid's shape
            The highest peak of each grid point's island, or -1 under water. So an island keeps
            its label, and its colour, as the level moves.

        Examples
        --------
        >>> tree = level_tree([0, 3, 1, 2, 0])
        >>> tree.islands(1.5).tolist(), tree.islands(0.5).tolist()
        ([-1, 0, -1, 1, -1], [-1, 0, 0, 0, -1])
        """
        water = finite_number(level, "level")
        joined = (self.joins >= water) & (self.parents >= 0)
        island = _roots(np.where(joined, self.parents, np.arange(len(joined))))
        return np.where(self.heights >= water, island[self.basins], -1)


def level_tree(heights: ArrayLike) -> LevelTree:
    r"""Flood a density, and record its islands $\{x : \hat f(x) \ge \lambda\}$ at every level.

    As the water falls, an island appears at each peak, and two join at each pass between them.

    Parameters
    ----------
    heights : array of one or two dimensions
        A density on a grid, the last part of `.grid()`. Diagonal neighbours count as connected.

    Returns
    -------
    LevelTree
        Its `islands(level)` gives the clusters at one level.

    Examples
    --------
    >>> x, heights = kde([0, 1, 10], bandwidth=1).grid()
    >>> level_tree(heights).tops.round(2).tolist()
    [0.23, 0.13]
    """
    if _has_places(heights):
        raise TypeError("heights must be the density alone, `.grid()[-1]`; got its places too.")
    grid = as_floats(heights, "heights").copy()
    if grid.ndim not in (1, 2) or not 0 < grid.size <= MOST_GRID_POINTS:
        raise ValueError(
            f"heights must be a 1-D or 2-D grid of 1 to {MOST_GRID_POINTS:,} values; "
            f"got shape {grid.shape}."
        )
    if len(bad := grid[~np.isfinite(grid) | (grid < -RIPPLE * grid.max())]):
        raise ValueError(f"heights must be finite, and as a density not negative; got {bad[0]}.")
    order = np.argsort(-grid, axis=None, kind="stable")  # grid points are known by this rank
    rank, height = order.argsort().reshape(grid.shape), grid.ravel()[order]
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(rank, 1, "edge"), rank.shape)
    neighbors = windows.reshape(-1, grid.size)[:, order]
    summits, basin = np.unique(_roots(neighbors.min(axis=0)), return_inverse=True)

    k = len(summits)
    joins, parents, members = np.zeros(k), np.full(k, -1), [[peak] for peak in range(k)]
    island = np.arange(k)
    passes = (neighbors < np.arange(grid.size)) & (basin[neighbors] != basin)
    for point, side in np.argwhere(passes.T):  # from the highest pass down
        higher, lower = sorted(island[basin[[point, neighbors[side, point]]]])
        if higher != lower:
            joins[lower], parents[lower] = height[point], higher
            island[members[lower]] = higher
            members[higher] += members[lower]

    real = (height[summits] - joins > RIPPLE * height[0]) | (parents < 0)
    number = (real.cumsum() - 1)[_roots(np.where(real, np.arange(k), parents))]
    return LevelTree(
        tops=height[summits[real]],
        joins=joins[real],
        parents=np.where(parents < 0, -1, number[parents])[real],
        slots=np.argsort(members[0])[real].argsort().argsort(),
        peaks=np.column_stack(np.unravel_index(order[summits[real]], grid.shape)),
        heights=grid,
        basins=number[basin][rank],
    )


def _has_places(heights: Any) -> bool:
    """Whether this is all that `.grid()` returns: increasing places first, and heights last."""
    parts = list(heights) if np.iterable(heights) else []
    if len(parts) not in (2, 3) or np.ndim(parts[0]) != 1 or np.ndim(parts[-1]) != len(parts) - 1:
        return False
    return len(parts[0]) > 4 and bool((np.diff(parts[0]) > 0).all())


def _roots(pointers: Labels) -> Labels:
    """Where each chain of pointers ends."""
    while not np.array_equal(further := pointers[pointers], pointers):
        pointers = further
    return pointers
