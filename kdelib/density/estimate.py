"""Kernel density estimation in one dimension."""

from dataclasses import dataclass, replace
from math import ceil, inf, isfinite

import numpy as np
from numpy.typing import ArrayLike

from kdelib.bandwidth import choose
from kdelib.binning import BLOCK, MOST_NODES, blocks, lattice
from kdelib.density.curves import refine, turning_points
from kdelib.kernels import Kernel, KernelFunction, as_kernel, gaussian
from kdelib.samples import (
    Array,
    Seed,
    as_floats,
    column_names,
    finite_number,
    weighted_rows,
    whole_number,
)


def kernel_sum(
    at: Array, sample: Array, weights: Array, h: float | Array, kernel: KernelFunction
) -> Array:
    """Put a kernel of width h on every point, and add up their weighted heights."""
    u = (at[:, None] - sample) / h
    heights: Array = kernel(u) @ (weights / h)
    return heights


def reflect(x: Array, low: float, high: float, reach: float) -> list[Array]:
    """x and its images in mirrors at the bounds. The density at x is the sum over them all."""
    if isfinite(low) and isfinite(high):  # facing mirrors repeat their images
        period = 2 * (high - low)
        repeats = ceil(reach / period)
        shifts = period * np.arange(-repeats, repeats + 2)
        return [image + shift for image in (x, 2 * low - x) for shift in shifts]
    return [x] + [2 * bound - x for bound in (low, high) if isfinite(bound)]


def adaptive_widths(pilot: Array, weights: Array | None, h: float) -> Array:
    """Abramson's rule: widen each point's kernel where a first estimate found the data sparse."""
    typical = np.exp(np.average(np.log(pilot), weights=weights))
    return np.asarray(h * np.sqrt(typical / pilot))


def _sum_in_blocks(
    at: Array, points: Array, weights: Array, h: Array, kernel: KernelFunction, reach: float
) -> Array:
    """`kernel_sum` at increasing places, halving them and dropping the points out of reach."""
    if len(at) * len(points) > 4 * BLOCK:
        near = (points + reach * h >= at[0]) & (points - reach * h <= at[-1])
        if not near.all():
            points, weights, h = points[near], weights[near], h[near]
    if len(at) > 16 and len(at) * len(points) > 4 * BLOCK:
        halves = np.array_split(at, 2)
        return np.concatenate(
            [_sum_in_blocks(a, points, weights, h, kernel, reach) for a in halves]
        )
    parts = blocks(len(points), max(1, BLOCK // max(1, len(at))))
    sums = (kernel_sum(at, points[p], weights[p], h[p], kernel) for p in parts)
    return sum(sums, start=np.zeros(len(at)))


@dataclass(frozen=True, eq=False, repr=False)
class Density:
    """A kernel density estimate, as `kde` returns it. Call it to get its exact heights.

    Attributes
    ----------
    bandwidth : float
        The kernel's standard deviation $h$: in the data's units, or in natural logs if `log`.
    method : str
        The method that really chose $h$, or `"given"`. For `"auto"`, it is `"sheather-jones"` or
        `"cross-validation"`.
    points : ndarray
        The kernels' centres: the sample, or its logs.
    weights : ndarray or None
        Each point's share of the area, unless all are equal.
    widths : ndarray
        Each point's own bandwidth. They differ only if the estimate is adaptive.
    names : tuple of str
        The names of the columns that were passed, if they had any.

    Examples
    --------
    >>> density = kde([2.2, 2.8, 3.7, 5.3, 5.7], bandwidth=1)
    >>> density
    Density(n=5, bandwidth=1, method='given', kernel='gaussian')
    >>> density([3, 4]).round(3)
    array([0.206, 0.184])
    """

    bandwidth: float
    method: str
    points: Array
    weights: Array | None
    widths: Array
    kernel: Kernel
    bounds: tuple[float, float]
    log: bool
    adaptive: bool
    extent: tuple[float, float]  # of the points
    names: tuple[str, ...] = ()

    def __repr__(self) -> str:
        options = f", bounds={self.bounds}" if self.bounds != (-inf, inf) else ""
        options += ", log=True" * self.log + ", adaptive=True" * self.adaptive
        return (
            f"Density(n={len(self.points)}, bandwidth={self.bandwidth:.4g}, "
            f"method={self.method!r}, kernel={self.kernel.name!r}{options})"
        )

    def __call__(self, at: ArrayLike) -> Array:
        """The exact height at each place, in the shape of `at`."""
        x = as_floats(at, "at")
        t, (low, high) = self._scaled(x), self._mirrors
        inside = np.isfinite(t) & (low <= t) & (t <= high)
        images = np.array(self._images(t[inside], self.kernel.support))
        order, sums = np.argsort(images, axis=None), np.empty(images.shape)
        kernels = self.points, self._shares, self.widths, self.kernel.function, self.kernel.support
        with np.errstate(over="ignore"):  # a distance too large to square has no height
            sums.flat[order] = _sum_in_blocks(images.flat[order], *kernels)
        heights = np.where(np.isnan(x), np.nan, 0.0)
        heights[inside] = sums.sum(axis=0) / (x[inside] if self.log else 1)
        return heights[()]

    def grid(self, n: int = 512) -> tuple[Array, Array]:
        """The whole curve, ready to draw, and quickly however large the sample.

        Heights are within 0.1% of the peak of the exact curve (1% for kernels other than the
        Gaussian), and the area is within 1% of 1.

        Parameters
        ----------
        n : int
            The number of evenly spaced places. More are added where the curve needs them.

        Returns
        -------
        x, density : ndarray
            Increasing places, and the height at each.

        Examples
        --------
        >>> x, y = kde([2.2, 2.8, 3.7, 5.3, 5.7]).grid()
        >>> print(len(x), np.trapezoid(y, x).round(3))
        512 1.0
        """
        n = whole_number(n, "n", least=2, most=MOST_NODES)
        fine_x, fine_y = self._curve()
        pad = (self.kernel.visible + 0.03) * self._widest
        start, end = self.extent[0] - pad, self.extent[1] + pad
        start, end = (0, np.exp(end)) if self.log else (start, end)
        x = np.linspace(max(start, fine_x[0]), min(end, fine_x[-1]), n)
        x, y = refine(x, fine_x, fine_y, 5e-4 if self.kernel.function is gaussian else 3e-3)
        blurred = self.kernel.jumps and np.abs(np.diff(fine_y)).max() > 0.002 * fine_y.max()
        return x, self(x) if blurred else y  # bins cannot place a tall jump exactly

    def probability(self, a: float | None = None, b: float | None = None) -> float:
        r"""The area under the curve from `a` to `b`, $\int_a^b \hat f(x)\,dx$.

        Parameters
        ----------
        a, b : float, optional
            The ends of the interval. `None` leaves that end open.

        Examples
        --------
        >>> round(kde([0], bandwidth=1).probability(-1, 1), 4)
        0.6827
        """
        ends = np.clip(self._scaled(np.array(_interval((a, b), "(a, b)"))), *self._mirrors)
        total = 0.0
        for image in self._images(ends, self.kernel.reach):
            for part in blocks(len(self.points)):
                u = (image[:, None] - self.points[part]) / self.widths[part]
                first, second = self.kernel.area_below(u) @ self._shares[part]
                total += abs(second - first)
        return min(float(total), 1.0)

    def sample(self, n: int, *, rng: Seed = None) -> Array:
        r"""Draw new values: a data point at random, plus $h$ times a draw from the kernel.

        Parameters
        ----------
        n : int
            How many to draw.
        rng : int or numpy.random.Generator, optional
            The source of randomness.

        Examples
        --------
        >>> print(kde([0, 1, 3], bounds=(0, None)).sample(100, rng=1).min() >= 0)
        True
        """
        n, random = whole_number(n, "n", least=0, most=10**8), np.random.default_rng(rng)
        chosen = random.choice(len(self.points), n, p=self.weights)
        noise = np.interp(random.random(n), self.kernel.areas, self.kernel.edges)
        t, (low, high) = self.points[chosen] + self.widths[chosen] * noise, self._mirrors
        while ((t < low) | (t > high)).any():
            t = np.where(t < low, 2 * low - t, np.where(t > high, 2 * high - t, t))
        return np.asarray(np.exp(t) if self.log else t)

    def modes(self) -> Array:
        """Where the curve has its peaks, from left to right.

        Examples
        --------
        >>> kde([2.2, 2.8, 3.7, 5.3, 5.7], bandwidth=0.7).modes().round(1)
        array([2.8, 5.5])
        """
        return turning_points(*self._curve())[::2]

    def valleys(self) -> Array:
        """Where the curve is lowest between each peak and the next.

        Examples
        --------
        >>> kde([1, 5], bandwidth=1).valleys().round(2)
        array([3.])
        """
        return turning_points(*self._curve())[1::2]

    def band(
        self, at: ArrayLike, level: float = 0.95, *, resamples: int = 200, rng: Seed = None
    ) -> tuple[Array, Array]:
        """How much the curve varies between bootstrap resamples, with its widths held fixed.

        The band holds at each place separately, and shows variance, not the bias of smoothing.

        Parameters
        ----------
        at : array_like
            Where to measure.
        level : float
            The share of the resampled curves that lie inside the band at each place.
        resamples : int
            How many curves to draw.
        rng : int or numpy.random.Generator, optional
            The source of randomness.

        Returns
        -------
        low, high : ndarray
            The band's edges, in the shape of `at`.

        Examples
        --------
        >>> density = kde([2.2, 2.8, 3.7, 5.3, 5.7])
        >>> low, high = density.band(3, rng=1)
        >>> print(low < density(3) < high)
        True
        """
        x, level = as_floats(at, "at"), finite_number(level, "level", 0, 1, ends=False)
        resamples = whole_number(resamples, "resamples", least=2, most=10**8 // max(x.size, 1000))
        random, n, curves = np.random.default_rng(rng), len(self.points), []
        for _ in range(resamples):
            i = random.integers(n, size=n)
            weights = None if self.weights is None else self.weights[i] / self.weights[i].sum()
            again = replace(self, points=self.points[i], weights=weights, widths=self.widths[i])
            exact = self.adaptive or self.kernel.jumps or n * x.size <= BLOCK
            curves.append(again(x) if exact else np.interp(x, *again._curve(), left=0, right=0))
        low, high = np.quantile(curves, [(1 - level) / 2, (1 + level) / 2], axis=0)
        return low, high

    @property
    def _shares(self) -> Array:
        n = len(self.points)
        return np.broadcast_to(1 / n, n) if self.weights is None else self.weights

    @property
    def _widest(self) -> float:
        return float(self.widths.max()) if self.adaptive else self.bandwidth

    @property
    def _mirrors(self) -> tuple[float, float]:
        low, high = self._scaled(np.array(self.bounds)).tolist()
        return low, high

    def _scaled(self, x: Array) -> Array:
        """Places on the scale of `points`."""
        return _on_scale(x, self.log)

    def _images(self, t: Array, reach: float) -> list[Array]:
        return reflect(t, *self._mirrors, reach * self._widest)

    def _curve(self) -> tuple[Array, Array]:
        """The estimate at places so close together that straight lines can join them."""
        t, y = self._adaptive_curve() if self.adaptive else self._binned_curve()
        if self.bounds != (-inf, inf):
            folded = np.unique(np.clip(t, *self._mirrors))
            images = self._images(folded, self.kernel.reach)
            t, y = folded, np.sum([np.interp(i, t, y, left=0, right=0) for i in images], axis=0)
        if not self.log:
            return t, y
        return np.clip(np.exp(t), *self.bounds), y / np.exp(t)

    def _binned_curve(self) -> tuple[Array, Array]:
        """Every node has the same kernel, so the kernel sum over the nodes is a convolution."""
        h, per_h = self.bandwidth, 32 if self.kernel.function is gaussian else 128
        tilt = min(h, 10) if self.log else 0  # dividing by x lifts a kernel's far left tail
        per_h *= 1 + int(tilt)
        reach = ceil(min(self.kernel.reach + tilt, self.kernel.support) * per_h)
        bins = lattice(self.points, self.extent, h / per_h, reach + 2)
        bump = self.kernel.function(np.arange(-reach, reach + 1) / per_h)
        bump -= bump[0]  # tails cut off with a step would make a false peak where they overlap
        y = np.convolve(bins.shares(self.weights), bump * (per_h / h / bump.sum()), "same")
        return bins.nodes, np.maximum(y, 0)

    def _adaptive_curve(self) -> tuple[Array, Array]:
        """The kernel sum, on nodes as close together as the narrowest kernel near them needs."""
        points, shares, widths = self.points, self._shares, self.widths
        if len(points) > 2000:  # neighbours have almost the same width, so they can share bins
            bins = lattice(points, self.extent, widths.min() / 32, 1)
            binned = bins.shares(shares)
            used = binned > 1e-9 * shares.min()
            widths = np.clip(bins.shares(shares * widths)[used] / binned[used], widths.min(), None)
            points, shares = bins.nodes[used], binned[used]
        per_h = 24 if self.kernel.function is gaussian else 128
        octaves, nodes = np.floor(np.log2(widths / widths.min())), []
        for octave in np.unique(octaves):
            group, step = points[octaves == octave], widths.min() * 2**octave / per_h
            margin = ceil(2 * self.kernel.reach * per_h) + 1
            nodes.append(lattice(group, (group.min(), group.max()), step, margin).nodes)
        t = np.unique(np.concatenate(nodes))
        return t, _sum_in_blocks(t, points, shares, widths, self.kernel.function, self.kernel.reach)


def _on_scale(x: Array, log: bool) -> Array:
    return np.log(x, out=np.full(x.shape, -inf), where=x > 0) if log else x


def _chosen_with_images(points: Array, shares: Array | None, mirrors: Array) -> float:
    """The automatic h once the points are reflected: a cliff at a bound needs no narrow kernel."""
    images = reflect(points, mirrors[0], mirrors[1], 0)
    shares = None if shares is None else np.tile(shares, len(images)) / len(images)
    return choose(np.concatenate(images), shares, "auto", "sample")[0]


def _interval(ends: tuple[float | None, float | None], name: str) -> tuple[float, float]:
    if np.array(ends).shape == (2,):
        given = [far if end is None else end for end, far in zip(ends, (-inf, inf), strict=True)]
        low, high = as_floats(given, name).tolist()
        if low <= high:
            return low, high
    raise ValueError(f"{name} must be a lower and a higher end, or None for either; got {ends!r}.")


def kde(
    sample: ArrayLike,
    *,
    bandwidth: float | str = "auto",
    kernel: str | KernelFunction = "gaussian",
    weights: ArrayLike | None = None,
    bounds: tuple[float | None, float | None] | None = None,
    log: bool = False,
    adaptive: bool = False,
) -> Density:
    r"""The kernel density estimate, $\hat f(x) = \frac{1}{nh} \sum_i K(\frac{x - x_i}{h})$.

    Parameters
    ----------
    sample : array_like
        One column of numbers. Missing values are left out, with a warning.
    bandwidth : float or str
        The kernel's standard deviation $h$, or a method of `select_bandwidth`.
    kernel : str or callable
        A name in `KERNELS`, or your own symmetric bump as a function of an array.
        Yours is rescaled to area 1 and standard deviation 1.
    weights : array_like, optional
        Each point's importance, in place of $1/n$. A weight of 0 removes the point.
    bounds : (float or None, float or None), optional
        The least and greatest possible values. Area that would cross one is reflected back.
    log : bool
        Estimate the density $\hat g$ of $\ln x$, and return $\hat g(\ln x) / x$. The sample must
        be positive, and $h$ is in natural logs.
    adaptive : bool
        Give point $i$ the width $h \sqrt{G / \hat f(x_i)}$, where $\hat f$ is the estimate with
        one width and $G$ is the geometric mean of its heights at the points.

    Returns
    -------
    Density
        The estimate. Call it for heights, or use its `grid` to draw it.

    Examples
    --------
    >>> density = kde([2.2, 2.8, 3.7, 5.3, 5.7], bandwidth="silverman")
    >>> density
    Density(n=5, bandwidth=0.9963, method='silverman', kernel='gaussian')
    >>> round(density.probability(2, 4), 2)
    0.39
    """
    shape = as_kernel(kernel)
    rows, shares = weighted_rows(weights, sample=sample)
    (x,), (extent,) = rows.columns, rows.ranges
    low, high = (-inf, inf) if bounds is None else _interval(bounds, "bounds")
    if extent[0] < low or extent[1] > high:
        count = np.sum((x < low) | (x > high))
        raise ValueError(f"sample must lie within bounds={bounds}; {count:,} value(s) do not.")
    if log and extent[0] <= 0:
        raise ValueError(f"log=True needs a positive sample; {np.sum(x <= 0):,} value(s) are not.")
    points = np.log(x) if log else x.copy()
    extent = (float(points.min()), float(points.max())) if log else extent
    if isinstance(bandwidth, str):
        h, method = choose(points, shares, bandwidth, "sample")
        if (bandwidth, method) == ("auto", "cross-validation") and bounds is not None:
            h = max(h, _chosen_with_images(points, shares, _on_scale(np.array([low, high]), log)))
    else:
        h, method = finite_number(bandwidth, "bandwidth", 0, ends=False), "given"
    widths = np.broadcast_to(h, len(points))
    options = shape, (low, high), bool(log), False
    density = Density(h, method, points, shares, widths, *options, extent, column_names(sample))
    if bounds is not None and h > 100 * np.ptp(density._mirrors):
        raise ValueError(f"bandwidth must be at most 100 times the span of bounds; got {h:g}.")
    if not adaptive:
        return density
    exact = len(x) <= 2000 or shape.jumps
    pilot = density(x) if exact else np.interp(x, *density._curve())
    widths = adaptive_widths(pilot * x if log else pilot, shares, h)
    return replace(density, widths=widths, adaptive=True)
