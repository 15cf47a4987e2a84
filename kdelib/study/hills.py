"""Hills in one or two dimensions: those that a deep valley parts, by more than chance would.

The rows are counted on a grid and smoothed at several widths. Nothing here is random.
"""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, product
from typing import TypeAlias

import numpy as np

from kdelib.lloyd import Labels
from kdelib.modes import level_tree
from kdelib.samples import Array
from kdelib.study.ties import Mask

Window: TypeAlias = tuple[float, float]

CELLS = {1: 400, 2: 72}  # along each side of the grid, by its number of dimensions
WIDTHS = {1: np.geomspace(1 / 90, 1 / 6, 11), 2: np.geomspace(1 / 48, 1 / 9, 6)}  # of that side
DEPTH = {1: 0.6, 2: 0.4}  # a valley is under this share of the lower hill's height
EMPTY = 0.05  # or under this share, if the rows keep to a list of values
LEAST = 4  # rows under the top of a hill


@dataclass(frozen=True, eq=False)
class Landscape:
    """Smoothed counts on a grid over some windows, and the cells that are the tops of hills."""

    windows: Sequence[Window]
    width: float  # of the kernel, as a share of each window
    heights: Array
    tops: Labels

    def places(self) -> Array:
        """The middles of the cells along the first side."""
        edges = np.linspace(*self.windows[0], len(self.heights) + 1)
        return (edges[1:] + edges[:-1]) / 2

    def label(self, points: Sequence[Array]) -> Labels:
        """The hill of each point, or -1 outside the windows."""
        cells, inside = _cells(points, self.windows)
        return np.where(inside, self._basins().ravel()[cells], -1)

    def _basins(self) -> Labels:
        """Each hill spreads downwards from its top, highest cells first, until it meets another."""
        basins, turn = np.full(self.heights.shape, -1), count()
        queue = [(-np.inf, next(turn), tuple(top), hill) for hill, top in enumerate(self.tops)]
        seen = {cell for _, _, cell, _ in queue}
        while queue:
            _, _, cell, basins[cell] = heapq.heappop(queue)
            around = product(*(range(max(i - 1, 0), min(i + 2, len(basins))) for i in cell))
            for other in sorted(set(around) - seen):
                seen.add(other)
                heapq.heappush(queue, (-self.heights[other], next(turn), other, basins[cell]))
        return basins


def summits(heights: Array, copies: float, depth: float, errors: float) -> Labels:
    """The tops that stand clear of their valleys, and always the highest.

    `heights` are rows, each weighted by a Gaussian kernel of height 1 and repeated `copies` times.
    The square root of such a count has the same standard error whatever its size.
    """
    tree = level_tree(np.sqrt(heights / copies))
    error = 0.5 * 2 ** ((2 - heights.ndim) / 4)  # of the difference between two
    clear = (tree.joins**2 < depth * tree.tops**2) & (tree.tops - tree.joins > errors * error)
    return tree.peaks[(clear & (tree.tops**2 >= LEAST)) | (tree.parents < 0)]


def sure(width: float) -> float:
    """The standard errors that a valley needs: a narrow kernel gives chance more places to try."""
    return 2.4 + min(1 / (36 * width), 2.5)


def survey(
    points: Sequence[Array],
    weights: Array,
    windows: Sequence[Window],
    copies: float = 1,
    listed: bool = False,
) -> Landscape:
    """The most hills that two widths show, at the middle one of the widths that show that many.

    >>> x = np.r_[0:10, 50:60].astype(float)
    >>> len(survey([x], np.ones(20), [(-5, 65)]).tops)
    2
    """
    d, (cells, inside) = len(points), _cells(points, windows)
    counts = np.bincount(cells, weights * inside, CELLS[d] ** d).reshape([CELLS[d]] * d)
    places, tries = np.arange(CELLS[d]) / CELLS[d], []
    for width in WIDTHS[d]:
        bump = np.exp(-0.5 * (places / width) ** 2)
        kernel = bump[np.abs(np.subtract.outer(*[np.arange(CELLS[d])] * 2))]
        heights = kernel @ counts if d == 1 else kernel @ counts @ kernel
        tops = summits(heights, copies, EMPTY if listed else DEPTH[d], sure(width))
        tries.append(Landscape(windows, width, heights, tops))
    most = sorted(len(tried.tops) for tried in tries)[-2]
    best = [tried for tried in tries if len(tried.tops) == most]
    return best[len(best) // 2]


def _cells(points: Sequence[Array], windows: Sequence[Window]) -> tuple[Labels, Mask]:
    """The number of each point's cell, and whether the point is on the grid at all."""
    size, cells, inside = CELLS[len(points)], np.zeros(1, np.intp), np.ones(1, bool)
    for x, (low, high) in zip(points, windows, strict=True):
        inside = inside & (low <= x) & (x < high)
        along = np.where(inside, x - low, 0) * (size / (high - low))
        cells = cells * size + np.minimum(along.astype(np.intp), size - 1)
    return cells, inside
