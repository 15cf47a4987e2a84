"""Remedies for dots that hide one another: count them, fade them, shake them or bin them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kdelib.samples import (
    Array,
    Extent,
    Rows,
    Seed,
    as_floats,
    complete_rows,
    finite_number,
    recording_unit,
    rectangle,
    whole_number,
)

Counts: TypeAlias = NDArray[np.int64]

MOST_BINS = 2000  # across the plot, and up it
BLOCK = 2**14  # points binned at a time: few enough to stay in the processor's cache
EDGE = 1e-9  # in cells: rounding error must not decide the side of a point that is on an edge
SQUARE = np.array([(1, -1), (1, 1), (-1, 1), (-1, -1)]) / 2
HEXAGON = np.array([(0, 2), (-3, 1), (-3, -1), (0, -2), (3, -1), (3, 1)]) / 6


@dataclass(frozen=True, eq=False)
class Stacks:
    """The distinct positions in a scatter plot, as `stacks` finds them.

    Attributes
    ----------
    x, y : ndarray
        The positions, in order of `x` and then of `y`.
    counts : ndarray
        The number of points at each.

    Examples
    --------
    >>> stacks([1, 1, 2], [5, 5, 5]).counts
    array([2, 1])
    """

    x: Array
    y: Array
    counts: Counts

    def __repr__(self) -> str:
        points, deepest = self.counts.sum(), self.counts.max()
        return f"Stacks({points:,} points at {len(self.x):,} positions, up to {deepest:,} deep)"


@dataclass(frozen=True, eq=False)
class Bins:
    """The occupied cells of a tiling, as `hexbin` and `square_bins` count them.

    Attributes
    ----------
    x, y : ndarray
        The centres of the cells that hold a point.
    counts : ndarray
        The number of points in each.
    extent : tuple
        The region that was counted, `((x0, x1), (y0, y1))`, edges included.
    outside : int
        The number of points beyond the extent, which are in no cell.
    outline : ndarray
        The corners of one cell about its centre, with shape (m, 2), in the data's units.

    Examples
    --------
    >>> square_bins([1, 2, 9], [1, 2, 9], bins=1, extent=((0, 4), (0, 4)))
    Bins(2 points in 1 cells, up to 2 in one; 1 outside the extent)
    """

    x: Array
    y: Array
    counts: Counts
    extent: Extent
    outside: int
    outline: Array

    def __repr__(self) -> str:
        return (
            f"Bins({self.counts.sum():,} points in {len(self.x):,} cells, "
            f"up to {self.counts.max(initial=0):,} in one; {self.outside:,} outside the extent)"
        )


@dataclass(frozen=True, eq=False)
class Raster:
    """A scatter plot as pixels, as `raster` makes it for `charts.image`.

    Attributes
    ----------
    ink : ndarray
        `ink[i, j]`, from 0 to 1, is the darkness of pixel i along x and j along y.
    extent : tuple
        The region that the pixels cover, `((x0, x1), (y0, y1))`.
    outside : int
        The number of points beyond the extent, which are not drawn.

    Examples
    --------
    >>> raster([0, 1], [0, 1], pixels=40, aspect=0.5)
    Raster(40 by 20 pixels; 0 points outside the extent)
    """

    ink: Array
    extent: Extent
    outside: int

    def __repr__(self) -> str:
        across, up = self.ink.shape
        return f"Raster({across:,} by {up:,} pixels; {self.outside:,} points outside the extent)"


def count_stacks(x: Array, y: Array) -> Stacks:
    """Sort the points so that equal ones are neighbours, and count each run."""
    positions, counts = np.unique(x + 1j * y, return_counts=True)  # a pair as one complex number
    return Stacks(positions.real, positions.imag, counts)


def stack_ink(counts: Array, opacity: Array) -> Array:
    """Each dot lets a share 1 - opacity of the page show through. The rest is ink."""
    return 1 - (1 - opacity) ** counts


def shake(values: Array, width: float, rng: np.random.Generator) -> Array:
    """Move each value to a random place in a cell of this width, centred on it."""
    return values + rng.uniform(-width / 2, width / 2, len(values))


def nearest_square(u: Array, v: Array) -> tuple[Array, Array]:
    """The centre of each point's square, when the squares have side 1."""
    return np.floor(u) + 0.5, np.floor(v) + 0.5


def nearest_hexagon(u: Array, v: Array) -> tuple[Array, Array]:
    """The centre of each point's hexagon, with u in hexagon widths and v in pairs of rows.

    Even rows have their centres at whole numbers, and odd rows halfway between.
    Each point takes the nearer of the two. On screen, a step in v is √3 steps in u.
    """
    even_u, even_v = np.rint(u), np.rint(v)
    odd_u, odd_v = nearest_square(u, v)
    to_even = (u - even_u) ** 2 + 3 * (v - even_v) ** 2
    to_odd = (u - odd_u) ** 2 + 3 * (v - odd_v) ** 2
    odd = to_odd < to_even
    return even_u + odd * (odd_u - even_u), even_v + odd * (odd_v - even_v)


def stacks(x: ArrayLike, y: ArrayLike) -> Stacks:
    r"""Find the distinct positions in a scatter plot, and the number of points at each.

    The count at $(a, b)$ is the number of rows $i$ with $x_i = a$ and $y_i = b$.

    Parameters
    ----------
    x, y : array_like
        Two columns of one length. Rows with a missing value are left out, with a warning.

    Returns
    -------
    Stacks
        The positions `.x` and `.y`, and their `.counts`.

    Examples
    --------
    >>> stacks([62, 64, 62, 62], [120, 113, 120, 128])
    Stacks(4 points at 3 positions, up to 2 deep)
    """
    return count_stacks(*complete_rows(x=x, y=y).columns)


def ink(counts: ArrayLike, opacity: ArrayLike) -> Array:
    r"""The darkness of a stack of translucent dots, from 0 (bare page) to 1 (solid).

    A stack of $m$ dots of opacity $\alpha$ has ink $1 - (1 - \alpha)^m$.

    Parameters
    ----------
    counts : array_like
        The number of dots in each stack.
    opacity : float or array_like
        The opacity of one dot, from 0 to 1. An array is broadcast against `counts`.

    Returns
    -------
    ndarray
        The ink of each stack.

    Examples
    --------
    >>> ink([0, 1, 2, 3], 0.5)
    array([0.   , 0.5  , 0.75 , 0.875])
    """
    depths, alpha = as_floats(counts, "counts"), as_floats(opacity, "opacity")
    if np.asarray(opacity).dtype == bool or not np.all((alpha >= 0) & (alpha <= 1)):
        raise ValueError(f"opacity must be from 0 to 1; got {opacity!r}.")
    if np.any(depths < 0):
        raise ValueError(f"counts must be 0 or more; got {np.nanmin(depths):g}.")
    return stack_ink(depths, alpha)


def jitter(values: ArrayLike, width: float | None = None, *, rng: Seed = None) -> Array:
    r"""Add a little noise, so that equal values no longer hide one another.

    Each $x_i$ becomes $x_i + u_i$, with $u_i$ uniform between $-w/2$ and $w/2$.
    Jitter is for looking: compute from the original values.

    Parameters
    ----------
    values : array_like
        One column of numbers. Missing values stay missing, with a warning.
    width : float, optional
        The full width $w$ of the noise. By default it is `recording_unit(values)`, so every
        value still rounds to what was recorded. Values that show no such unit stay put.
    rng : int or numpy.random.Generator, optional
        The seed or source of the noise.

    Returns
    -------
    ndarray
        One value for each row.

    Examples
    --------
    >>> inches = jitter([62, 62, 63, 65], rng=0)
    >>> inches.round(2)
    array([62.14, 61.77, 62.54, 64.52])
    >>> inches.round()
    array([62., 62., 63., 65.])
    """
    rows = complete_rows(values=values)
    width = recording_unit(rows.columns[0]) if width is None else finite_number(width, "width", 0)
    return rows.restore(shake(rows.columns[0], width, np.random.default_rng(rng)))


def square_bins(
    x: ArrayLike,
    y: ArrayLike,
    *,
    bins: int = 30,
    extent: Sequence[Sequence[float]] | None = None,
    aspect: float = 1.0,
) -> Bins:
    r"""Count the points in a grid of squares: a histogram in two dimensions.

    With cells of width $w$, a point falls in column $\lfloor (x - x_0) / w \rfloor$, and its
    row is found likewise. The last column and the last row include their far edge.

    Parameters
    ----------
    x, y : array_like
        Two columns of one length. Rows with a missing value are left out, with a warning.
    bins : int
        The number of cells across the plot, up to 2,000.
    extent : ((x0, x1), (y0, y1)), optional
        The region to count. By default it holds every point.
    aspect : float
        The plot's height over its width. The number of rows is `bins * aspect`, rounded.

    Returns
    -------
    Bins
        The occupied cells, their counts, and the number of points outside the extent.

    Examples
    --------
    >>> cells = square_bins([0, 1, 4], [0, 1, 4], bins=2)
    >>> cells.x, cells.counts
    (array([1., 3.]), array([2, 1]))
    """
    cells = bins, _rows_of_squares("bins", bins, aspect)
    return _bin(complete_rows(x=x, y=y), extent, cells, nearest_square, SQUARE)


def hexbin(
    x: ArrayLike,
    y: ArrayLike,
    *,
    bins: int = 30,
    extent: Sequence[Sequence[float]] | None = None,
    aspect: float = 1.0,
) -> Bins:
    r"""Count the points in a honeycomb of hexagons.

    Each point goes to the centre that is nearest on screen. Centres are $w$ apart along a row,
    rows are $w \sqrt{3} / 2$ apart, and every other row is shifted by $w / 2$.

    Parameters
    ----------
    x, y : array_like
        Two columns of one length. Rows with a missing value are left out, with a warning.
    bins : int
        The width of the plot in hexagons, up to 2,000.
    extent : ((x0, x1), (y0, y1)), optional
        The region to count. By default it holds every point.
    aspect : float
        The plot's height over its width, so that the hexagons are regular on screen.

    Returns
    -------
    Bins
        The occupied cells, their counts, and the number of points outside the extent.

    Examples
    --------
    >>> hexbin([0, 0.1, 5, 10], [0, 0.1, 5, 10], bins=4)
    Bins(4 points in 3 cells, up to 2 in one; 0 outside the extent)
    """
    _rows_of_squares("bins", bins, aspect)
    cells = bins, bins * aspect / 3**0.5
    return _bin(complete_rows(x=x, y=y), extent, cells, nearest_hexagon, HEXAGON)


def raster(
    x: ArrayLike,
    y: ArrayLike,
    *,
    opacity: float = 1.0,
    radius: float = 1.0,
    pixels: int = 400,
    extent: Sequence[Sequence[float]] | None = None,
    aspect: float = 1.0,
) -> Raster:
    r"""Draw a scatter plot as pixels, for more dots than a browser can draw one by one.

    A pixel that $m$ dots of opacity $\alpha$ cover has ink $1 - (1 - \alpha)^m$.

    Parameters
    ----------
    x, y : array_like
        Two columns of one length. Rows with a missing value are left out, with a warning.
    opacity : float
        The opacity of one dot, from 0 to 1.
    radius : float
        A dot covers the pixels within this many of its own, up to 20. At 0 it is one pixel.
    pixels : int
        The width of the picture, up to 2,000.
    extent : ((x0, x1), (y0, y1)), optional
        The region to draw. By default it holds every point.
    aspect : float
        The picture's height over its width.

    Returns
    -------
    Raster
        Its `.ink` and `.extent` are what `charts.image` takes.

    Examples
    --------
    >>> raster([0, 0, 1], [0, 0, 1], opacity=0.5, radius=0, pixels=2).ink
    array([[0.75, 0.  ],
           [0.  , 0.5 ]])
    """
    cells = pixels, _rows_of_squares("pixels", pixels, aspect)
    radius = finite_number(radius, "radius", 0, 20)
    opacity = finite_number(opacity, "opacity", 0, 1)
    rows = complete_rows(x=x, y=y)
    region = _region(rows, extent)
    counts = _tally(rows, region, cells, nearest_square)[1::2, 1::2][: cells[0], : cells[1]]
    reach = int(radius)
    disc = np.hypot(*np.ogrid[-reach : reach + 1, -reach : reach + 1]) <= radius
    padded = np.pad(counts, reach)
    cover = sum(padded[i : i + cells[0], j : j + cells[1]] for i, j in np.argwhere(disc))
    return Raster(ink(cover, opacity), region, len(rows.columns[0]) - int(counts.sum()))


Nearest: TypeAlias = Callable[[Array, Array], tuple[Array, Array]]


def _bin(
    rows: Rows,
    extent: Sequence[Sequence[float]] | None,
    cells: tuple[float, float],
    nearest: Nearest,
    corners: Array,
) -> Bins:
    region = _region(rows, extent)
    counts = _tally(rows, region, cells, nearest)
    occupied = np.nonzero(counts)
    step = np.diff(region).ravel() / cells
    x, y = (region[axis][0] + step[axis] * occupied[axis] / 2 for axis in (0, 1))
    outside = len(rows.columns[0]) - int(counts.sum())
    return Bins(x, y, counts[occupied], region, outside, corners * step)


def _tally(rows: Rows, region: Extent, cells: tuple[float, float], nearest: Nearest) -> Counts:
    """Entry [i, j] counts the points whose cell is centred at (i / 2, j / 2), in cell units."""
    (x0, x1), (y0, y1) = region
    (left, right), (bottom, top) = rows.ranges
    cropped = left < x0 or right > x1 or bottom < y0 or top > y1
    across, up = cells
    counts = np.zeros((int(2 * across) + 2, int(2 * up) + 2), dtype=np.int64)
    for start in range(0, len(rows.columns[0]), BLOCK):
        x, y = (column[start : start + BLOCK] for column in rows.columns)
        if cropped:
            inside = (x0 <= x) & (x <= x1) & (y0 <= y) & (y <= y1)
            x, y = x[inside], y[inside]
        u = ((x - x0) * (across / (x1 - x0)) + EDGE).clip(0, across - EDGE)
        v = ((y - y0) * (up / (y1 - y0)) + EDGE).clip(0, up - EDGE)
        u, v = nearest(u, v)
        np.add.at(counts.ravel(), (2 * (u * counts.shape[1] + v)).astype(np.intp), 1)
    return counts


def _region(rows: Rows, extent: Sequence[Sequence[float]] | None) -> Extent:
    """The extent as given, or else the data's range, opened up where an axis is constant."""
    ends = np.array(rows.ranges)
    flat = ends[:, 0] == ends[:, 1]
    ends[flat] += np.maximum(0.5, 1e-6 * np.abs(ends[flat])) * (-1, 1)
    return rectangle(ends if extent is None else extent)


def _rows_of_squares(name: str, across: int, aspect: float) -> int:
    """The number of rows that makes the cells square on screen."""
    most = MOST_BINS / whole_number(across, name, most=MOST_BINS)
    return max(1, round(across * finite_number(aspect, "aspect", 1e-3, most)))
