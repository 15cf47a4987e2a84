"""Kernel density estimation in two dimensions, with one Gaussian width for each axis."""

from dataclasses import dataclass
from math import inf, sqrt

import numpy as np
from numpy.typing import ArrayLike

from kdelib.bandwidth import choose, effective_size
from kdelib.binning import BLOCK, Lattice, blocks, lattice
from kdelib.kernels import gaussian
from kdelib.samples import (
    Array,
    Rows,
    as_floats,
    column_names,
    finite_number,
    positive_numbers,
    weighted_rows,
    whole_number,
)

MOST_PER_AXIS = 4096  # evenly spaced places, or bins
MOST_PLACES = MOST_PER_AXIS**2  # on the whole grid
REACH = 4  # a grid draws each kernel out to this many bandwidths
BINS_PER_H = 8


def bumps(at: Array, centers: Array, h: float, reach: float = inf) -> Array:
    """Along one axis, the height at each place (rows) of each point's kernel (columns)."""
    u = (at[:, None] - centers) / h
    return gaussian(u) * (np.abs(u) < reach) / h


@dataclass(frozen=True, eq=False)
class Contour:
    """The outline of the smallest region that holds some share of the probability.

    Attributes
    ----------
    mass : float
        The probability inside.
    level : float
        The density along the outline.
    rings : list of ndarray
        Closed loops, each an (m, 2) array of x and y whose last row repeats its first.

    Examples
    --------
    >>> kde2d([0], [0], bandwidth=(1, 1)).contours([0.5])
    [Contour(mass=0.5, level=0.08, 1 ring(s))]
    """

    mass: float
    level: float
    rings: list[Array]

    def __repr__(self) -> str:
        return f"Contour(mass={self.mass:g}, level={self.level:.2g}, {len(self.rings)} ring(s))"


@dataclass(frozen=True, eq=False, repr=False)
class Density2D:
    """An estimate in two dimensions, as `kde2d` returns it. Call it with x and y for exact heights.

    Attributes
    ----------
    bandwidth : (float, float)
        The kernel's standard deviation along x and along y.
    method : str
        The method that really chose them, or `"given"`.
    names : tuple of str
        The names of the columns that were passed, if they had any.

    Examples
    --------
    >>> print(kde2d([0], [0], bandwidth=(1, 2))(0, 0).round(4))
    0.0796
    """

    bandwidth: tuple[float, float]
    method: str
    x: Array
    y: Array
    weights: Array | None
    extents: tuple[tuple[float, float], ...]
    names: tuple[str, ...] = ()

    def __repr__(self) -> str:
        widths = ", ".join(f"{h:.4g}" for h in self.bandwidth)
        return f"Density2D(n={len(self.x)}, bandwidth=({widths}), method={self.method!r})"

    def __call__(self, x: ArrayLike, y: ArrayLike) -> Array:
        """The exact height at each (x, y), in the shape that they broadcast to."""
        x, y = np.broadcast_arrays(as_floats(x, "x"), as_floats(y, "y"))
        heights, (hx, hy) = np.zeros(x.size), self.bandwidth
        for part in blocks(len(self.x)):
            for at in blocks(x.size, max(1, BLOCK // len(self.x))):
                both = bumps(x.flat[at], self.x[part], hx) * bumps(y.flat[at], self.y[part], hy)
                heights[at] += both @ self._shares[part]
        return heights.reshape(x.shape)[()]

    def grid(self, n: int = 128) -> tuple[Array, Array, Array]:
        """The whole surface: heights within 0.3% of the exact peak, and volume within 1% of 1.

        Parameters
        ----------
        n : int
            The number of evenly spaced places on each axis. If they would be more than $h$ apart,
            that axis gets places $h/2$ apart near the data instead. The whole grid may have
            4,096² places.

        Returns
        -------
        x, y, density : ndarray
            The two axes, and the heights, with `density[j, i]` at `(x[i], y[j])`.

        Examples
        --------
        >>> x, y, z = kde2d([1, 2, 4], [10, 30, 20]).grid(64)
        >>> print(z.shape, np.trapezoid(np.trapezoid(z, x), y).round(2))
        (64, 64) 1.0
        """
        n = whole_number(n, "n", least=2, most=MOST_PER_AXIS)
        axes = list(zip((self.x, self.y), self.extents, self.bandwidth, strict=True))
        (x, y), (hx, hy) = (_axis(*axis, n) for axis in axes), self.bandwidth
        if len(x) * len(y) > MOST_PLACES:
            raise ValueError(
                f"{'x' if len(x) >= len(y) else 'y'} is too spread out for this bandwidth: a grid "
                f"needs {len(x):,} by {len(y):,} places, and the limit is {MOST_PLACES:,} in all. "
                "Pass a larger bandwidth or a smaller n, or take logs."
            )
        if len(self.x) > 2000:
            across, up = (lattice(v, extent, h / BINS_PER_H, 1) for v, extent, h in axes)
            if max(len(across.nodes), len(up.nodes)) <= MOST_PER_AXIS:
                narrow = sqrt(1 - 1 / (6 * BINS_PER_H**2))  # binning itself adds some spread
                rows = bumps(y, up.nodes, hy * narrow, REACH) @ self._binned(across, up)
                return x, y, rows @ bumps(x, across.nodes, hx * narrow, REACH).T
        z = np.zeros((len(y), len(x)))
        order = np.lexsort((self.y, self.x // (16 * hx)))  # neighbours touch few places
        for block in blocks(len(order), 512):
            px, py, shares = self.x[order[block]], self.y[order[block]], self._shares[order[block]]
            i, j = _within_reach(x, px, hx), _within_reach(y, py, hy)
            z[j, i] += (bumps(y[j], py, hy, REACH) * shares) @ bumps(x[i], px, hx, REACH).T
        return x, y, z

    def contours(self, masses: ArrayLike = (0.5, 0.8, 0.95), *, n: int = 128) -> list[Contour]:
        r"""For each mass $p$, the outline at the level $c$ where $\int_{\hat f \ge c} \hat f = p$.

        Parameters
        ----------
        masses : array_like
            Probabilities between 0 and 1.
        n : int
            The size of the `grid` to trace them on.

        Returns
        -------
        list of Contour
            One for each mass, in the order given.

        Examples
        --------
        >>> (half,) = kde2d([0, 10], [0, 0], bandwidth=(1, 1)).contours([0.5])
        >>> len(half.rings)
        2
        """
        from contourpy import contour_generator

        wanted = [finite_number(p, "masses", 0, 1, ends=False) for p in np.ravel(masses).tolist()]
        x, y, z = self.grid(n)
        z[[0, -1], :] = z[:, [0, -1]] = 0  # so that every ring closes
        order = np.argsort(-z, axis=None)
        cells = (z * np.outer(np.gradient(y), np.gradient(x))).flat[order]
        levels = np.interp(wanted, (cells.cumsum() - cells / 2) / cells.sum(), z.flat[order])
        tracer = contour_generator(x, y, z, line_type="Separate")
        return [
            Contour(mass, float(level), [np.asarray(ring) for ring in tracer.lines(level)])
            for mass, level in zip(wanted, levels, strict=True)
        ]

    @property
    def _shares(self) -> Array:
        n = len(self.x)
        return np.broadcast_to(1 / n, n) if self.weights is None else self.weights

    def _binned(self, across: Lattice, up: Lattice) -> Array:
        """Linear binning along both axes: each point is shared between four nodes."""
        width = len(across.nodes)
        totals = np.zeros(len(up.nodes) * width)
        for part in blocks(len(self.x), BLOCK // 2):
            u, v, shares = across.positions(part), up.positions(part), self._shares[part]
            column, row = u.astype(np.intp), v.astype(np.intp)
            corner, rightwards, upper = row * width + column, u - column, (v - row) * shares
            for offset, share in ((0, shares - upper), (width, upper)):
                right = share * rightwards
                np.add.at(totals[offset:], corner, share - right)
                np.add.at(totals[offset + 1 :], corner, right)
        return totals.reshape(-1, width)


def _within_reach(places: Array, values: Array, h: float) -> slice:
    return slice(*np.searchsorted(places, [values.min() - REACH * h, values.max() + REACH * h]))


def _axis(values: Array, extent: tuple[float, float], h: float, n: int) -> Array:
    places = np.linspace(extent[0] - REACH * h, extent[1] + REACH * h, n)
    if places[1] - places[0] <= h:
        return places
    return lattice(values, extent, h / 2, 2 * REACH + 1).nodes


def _chosen(rows: Rows, shares: Array | None, method: str) -> tuple[Array, str]:
    """A method's width for each axis, widened further if need be until a grid can hold it."""
    x, y = rows.columns
    (hx, first), (hy, second) = choose(x, shares, method, "x"), choose(y, shares, method, "y")
    h = np.array([hx, hy]) * effective_size(x, shares) ** (1 / 30)
    used = first if first == second else f"{first}, {second}"
    while True:
        sizes = [len(_axis(*axis, 128)) for axis in zip(rows.columns, rows.ranges, h, strict=True)]
        if max(sizes[0], 128) * max(sizes[1], 128) <= MOST_PLACES / 4:
            return h, used
        h[np.argmax(sizes)] *= 1.5
        used = used.removesuffix(", widened") + ", widened"


def kde2d(
    x: ArrayLike,
    y: ArrayLike,
    *,
    bandwidth: str | float | tuple[float, float] = "auto",
    weights: ArrayLike | None = None,
) -> Density2D:
    r"""The estimate $\frac{1}{n h_x h_y} \sum_i K(\frac{x - x_i}{h_x}) K(\frac{y - y_i}{h_y})$.

    Parameters
    ----------
    x, y : array_like
        Two columns of numbers. Rows that miss either are left out, with a warning.
    bandwidth : str, float or (float, float)
        One width for each axis, one for both, or a method of `select_bandwidth`. A method's
        choice for each column is widened by $n^{1/30}$, since the best width shrinks as
        $n^{-1/6}$ in two dimensions and $n^{-1/5}$ in one. If tails are so long that no grid
        could hold the result, it is widened until one can, and `method` ends in "widened".
        Logs of such a column show more.
    weights : array_like, optional
        Each point's importance, in place of $1/n$.

    Returns
    -------
    Density2D
        The estimate. Call it for heights, or use its `grid` or `contours` to draw it.

    Examples
    --------
    >>> kde2d([1, 2, 4], [10, 30, 20], bandwidth=(0.5, 5))
    Density2D(n=3, bandwidth=(0.5, 5), method='given')
    """
    rows, shares = weighted_rows(weights, x=x, y=y)
    if isinstance(bandwidth, str):
        h, method = _chosen(rows, shares, bandwidth)
    elif np.shape(bandwidth) in ((), (2,)):
        h, method = positive_numbers(bandwidth, "bandwidth"), "given"
    else:
        raise ValueError(f"bandwidth must be a method or one width per axis; got {bandwidth!r}.")
    names, (x, y), (hx, hy) = column_names(x, y), rows.columns, np.resize(h, 2).tolist()
    return Density2D((hx, hy), method, x.copy(), y.copy(), shares, rows.ranges, names)
