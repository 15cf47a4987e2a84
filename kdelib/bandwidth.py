"""Choosing the bandwidth h from the data."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from math import floor, inf, log, pi, sqrt
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kdelib.binning import blocks, lattice
from kdelib.kernels import gaussian
from kdelib.samples import (
    Array,
    positive_numbers,
    rounding_error,
    tallied_unit,
    tally,
    weighted_rows,
)
from kdelib.solving import bottom, root

# The distances between all pairs of points (each with itself too), and the share of pairs at each.
Pairs: TypeAlias = tuple[Array, Array]
PairsAtWidth: TypeAlias = Callable[[float], Pairs]

METHODS = ("silverman", "scott", "sheather-jones", "cross-validation")
# Differences of score, in units of the estimate's own variance, 1 / (2 √π n h):
CLEAR = 0.4  # so large a gain overrules Sheather-Jones
SLIGHT = 0.15  # so small a gain is not worth a narrower kernel
SMOOTH = 0.75  # recording units: the narrowest kernel under which rounding leaves no ripple


def silverman(spread: float, n: float) -> float:
    """Silverman's rule of thumb. The spread is the lesser of the sd and IQR / 1.34."""
    return float(0.9 * spread * n ** (-1 / 5))


def scott(spread: float, n: float) -> float:
    """Scott's rule of thumb: the best h if the data are normal."""
    return float(1.06 * spread * n ** (-1 / 5))


def oversmoothed(sd: float, n: float) -> float:
    """Terrell's bound: no density with this standard deviation calls for a wider kernel."""
    return float(1.144 * sd * n ** (-1 / 5))


def leave_one_out_score(distances: Array, shares: Array, n: float, h: float) -> float:
    """The estimate's squared error, less a constant, from the distances between pairs of points."""
    wider = sqrt(2) * h
    area_under_square = shares @ gaussian(distances / wider) / wider
    height_at_points = shares @ gaussian(distances / h) / h
    own_kernel = 1 / (sqrt(2 * pi) * h * n)
    height_left_out = (height_at_points - own_kernel) * n / (n - 1)
    return float(area_under_square - 2 * height_left_out)


def roughness(distances: Array, shares: Array, g: float, derivative: int) -> float:
    """The area under the square of the density's 2nd or 3rd derivative, judged at width g."""
    u = distances / g
    s = u**2
    hermite = (s - 6) * s + 3 if derivative == 2 else 15 - ((s - 15) * s + 45) * s
    return float(shares @ (hermite * gaussian(u)) / g ** (2 * derivative + 1))


def sheather_jones(pairs: PairsAtWidth, n: float, least: float) -> float:
    """The largest h that is best for the curvature it implies, on data of spread 1."""
    a, b = 1.24 * n ** (-1 / 7), 1.23 * n ** (-1 / 9)
    pilot = 1.357 * (roughness(*pairs(a), a, 2) / roughness(*pairs(b), b, 3)) ** (1 / 7)

    def excess(h: float) -> float:
        g = pilot * h ** (5 / 7)
        curvature = roughness(*pairs(g), g, 2) * n / (n - 1)
        return float(h - (2 * sqrt(pi) * n * curvature) ** (-1 / 5))

    h = 2 * scott(1, n)
    while excess(h) <= 0:
        h *= 2
    while h > least and excess(h / 1.2) > 0:
        h /= 1.2
    return max(root(excess, h / 1.2, h, 16), least) if h > least else least


def cross_validation(pairs: PairsAtWidth, n: float, least: float) -> float | None:
    """The h at the deepest dip of the score, on data of spread 1, or None if it has no dip.

    Ties send the score to minus infinity as h shrinks, so its lowest value will not do.
    """
    best, lowest, above, here = 0.0, inf, -inf, -inf
    for h, below in _scores(pairs, n, 8 * scott(1, n), least):
        if here < min(above, below, lowest):
            best, lowest = h * 1.1, here
        if h < best / 10:
            break
        above, here = here, below
    if not best:
        return None
    near = pairs(sqrt(2) * best * 1.1)
    return bottom(lambda h: leave_one_out_score(*near, n, h), best / 1.1, best * 1.1, 16)


def second_opinion(pairs: PairsAtWidth, n: float, least: float, first: float) -> float:
    """The first choice of h, unless cross-validation clearly prefers a narrower one."""
    tried = {}
    for h, score in _scores(pairs, n, first, least):
        tried[h] = score
        if h < (best := min(tried, key=tried.__getitem__)) / 4:
            break
    variance = 1 / (2 * sqrt(pi) * n * best)
    if tried[first] - tried[best] < CLEAR * variance:
        return first
    return max(h for h in tried if tried[h] <= tried[best] + SLIGHT * variance)


def _scores(pairs: PairsAtWidth, n: float, h: float, least: float) -> Iterator[tuple[float, float]]:
    """Ever narrower bandwidths, each with its score."""
    while h >= least:
        yield h, leave_one_out_score(*pairs(sqrt(2) * h), n, h)
        h /= 1.1


def _pairs(ordered: Array, weights: Array | None, unit: float) -> PairsAtWidth:
    """The pairs that matter to a kernel of a given width, with both measured in `unit`s."""
    n = len(ordered)
    if n <= 40:
        w = np.full(n, 1 / n) if weights is None else weights
        distances = np.abs(ordered[:, None] - ordered).ravel() / unit
        near = distances < 1e30  # higher powers of the rest would overflow
        exact = distances[near], np.outer(w, w).ravel()[near]
        return lambda width: exact
    widest, lags = 3 * n ** (-1 / 9), 900

    @cache
    def binned(level: int) -> Pairs:
        step = widest / 8.0**level / 128
        grid = lattice(ordered, (ordered[0], ordered[-1]), step * unit, lags // 2)
        size = 1 << len(grid.nodes).bit_length()
        spectrum = np.fft.rfft(grid.shares(weights, ordered=True), size)
        shares = np.fft.irfft(spectrum.real**2 + spectrum.imag**2, size)[:lags].copy()
        shares[1:] *= 2  # each pair counts in both orders
        return step * np.arange(lags), shares

    return lambda width: binned(floor(log(widest / width, 8)))


def _ordered(points: Array, weights: Array | None) -> tuple[Array, Array | None]:
    if weights is None:
        return np.sort(points), None
    order = np.argsort(points) if (np.diff(points) < 0).any() else slice(None)
    return points[order], weights[order]


def effective_size(points: Array, weights: Array | None) -> float:
    """How many equally weighted points would be as informative."""
    return len(points) if weights is None else float(1 / (weights @ weights))


def spreads(ordered: Array, weights: Array | None, name: str) -> tuple[float, float]:
    """The standard deviation and the IQR. A zero IQR comes back infinite, to rule it out."""
    n, span = effective_size(ordered, weights), ordered[-1] - ordered[0]
    if n < 1 + 1e-9 or span <= rounding_error(ordered[0]):
        raise ValueError(
            f"{name} needs at least two different values to choose a bandwidth from; "
            f"got only {ordered[0]:g}. Pass a number as the bandwidth."
        )
    mean, variance = np.average(ordered, weights=weights), 0.0
    for block in blocks(len(ordered)):
        scaled = (ordered[block] - mean) * (1 / span)
        variance += scaled @ scaled / n if weights is None else weights[block] @ scaled**2
    if weights is None:
        ranks = np.array([0.25, 0.75]) * (n - 1)
    else:
        middles = np.cumsum(weights) - weights / 2
        targets = middles[0] + np.array([0.25, 0.75]) * (middles[-1] - middles[0])
        ranks = np.interp(targets, middles, np.arange(len(ordered)))
    below, above = ordered[ranks.astype(int)], ordered[np.ceil(ranks).astype(int)]
    q1, q3 = below + (above - below) * (ranks % 1)
    return span * sqrt(variance * n / (n - 1)), q3 - q1 if q3 - q1 > rounding_error(q3) else inf


@dataclass(frozen=True)
class _Ties:
    """What a selector must know about a sample's repeated values."""

    values: Array  # the distinct ones
    unit: float = 0  # to which they were rounded
    gap: float = 0  # the median one between them
    worth: float = inf  # in independent points
    without_spikes: NDArray[np.bool_] | None = None  # the rows to keep, if there is a point mass

    @staticmethod
    def among(ordered: Array, weights: Array | None) -> "_Ties":
        values, counts = tally(ordered)
        unit, gaps, starts = tallied_unit(values, counts), np.diff(values), counts.cumsum() - counts
        shares = counts / len(ordered) if weights is None else np.add.reduceat(weights, starts)
        # Rounding makes as many pairs equal as it leaves one unit apart. The rest are copies.
        copies = shares @ shares - (shares[1:] * shares[:-1]) @ (np.abs(gaps - unit) < unit / 2)
        beside, kept = np.maximum(np.r_[0, counts[:-1]], np.r_[counts[1:], 0]), None
        if (spikes := counts > 3 * beside + 5).any():
            kept = np.arange(len(ordered)) < (starts + np.where(spikes, beside, counts)).repeat(
                counts
            )
        return _Ties(values, unit, float(np.median(gaps)), float(1 / copies), kept)


def choose(points: Array, weights: Array | None, method: str, name: str) -> tuple[float, str]:
    """The bandwidth for checked points, and the method that really gave it."""
    if method not in ("auto", *METHODS):
        names = ", ".join(map(repr, ("auto", *METHODS)))
        raise ValueError(f"The bandwidth method must be one of {names}; got {method!r}.")
    ordered, weights = _ordered(points, weights)
    (sd, iqr), n = spreads(ordered, weights, name), effective_size(ordered, weights)
    ties = _Ties.among(ordered, weights) if (ordered[1:] == ordered[:-1]).any() else _Ties(ordered)
    least = ties.unit * (SMOOTH if method == "auto" else 1 / 2)
    if method in ("silverman", "scott"):
        rule = silverman if method == "silverman" else scott
        return max(rule(min(sd, iqr / 1.34), n), least), method

    def again(fewer: Array, shares: Array | None) -> tuple[float, str]:
        h, used = choose(fewer, shares, method, name)
        return max(min(h, oversmoothed(sd, n)), least), used

    if method == "auto" and (kept := ties.without_spikes) is not None:
        return again(
            ordered[kept], None if weights is None else weights[kept] / weights[kept].sum()
        )
    spread, h, used = min(sd, iqr / 1.349), None, "cross-validation"
    pairs, lowest = _pairs(ordered, weights, spread), max(least / spread, 1e-12)
    if method == "cross-validation":
        h = cross_validation(pairs, n, max(lowest, ties.gap / 10 / spread, 1e-9))
    if h is None:
        h, used = sheather_jones(pairs, n, lowest), "sheather-jones"
    if max(h * spread, 2 * ties.unit) < ties.gap and len(ties.values) < 0.9 * len(ordered):
        return again(ties.values, None)  # copies have collapsed h: count each once
    if method == "auto" and (second := second_opinion(pairs, min(n, ties.worth), lowest, h)) < h:
        h, used = second, "cross-validation"
    return float(max(h * spread, least)), used


def select_bandwidth(
    sample: ArrayLike, method: str = "auto", *, weights: ArrayLike | None = None
) -> float:
    r"""The bandwidth $h$ that a method chooses for a sample.

    `"auto"` takes Sheather-Jones, unless a narrower $h$ has a clearly lower cross-validation
    score: lower by 0.4 of the estimate's variance, $1/(2\sqrt{\pi} n h)$. Then it takes the widest
    $h$ that scores within 0.15 of that variance of the best. `kde(sample).method` tells which.

    With $s = \min(\mathrm{sd}, \mathrm{IQR}/1.34)$, Silverman's rule is $0.9\,s\,n^{-1/5}$ and
    Scott's is $1.06\,s\,n^{-1/5}$, as R's `bw.nrd0` and `bw.nrd`. Sheather-Jones solves
    $h = (2\sqrt{\pi}\,n \int \hat f''^2)^{-1/5}$, as `bw.SJ`. Cross-validation finds the deepest
    dip of `cross_validation_curve`, and gives way to Sheather-Jones if ties leave it none.

    Ties cannot collapse $h$. Where rounded values repeat, it is at least half the step to which
    they were rounded, and for `"auto"` three quarters. If other repeats drag it down to the gaps
    between values, each distinct value is counted once, but $h$ stays within the oversmoothed
    bound for all the rows, $1.144\,\mathrm{sd}\,n^{-1/5}$. Within that bound too, `"auto"`
    counts a point mass, such as an imputed value, only as often as the values beside it.

    Parameters
    ----------
    sample : array_like
        One column of numbers, at least two of them different.
    method : {"auto", "sheather-jones", "silverman", "scott", "cross-validation"}
        How to choose.
    weights : array_like, optional
        Each point's importance. Then $n$ is the effective size, $(\sum w_i)^2 / \sum w_i^2$.

    Returns
    -------
    float
        The kernel's standard deviation, in the data's units.

    Examples
    --------
    >>> round(select_bandwidth([2.2, 2.8, 3.7, 5.3, 5.7], "silverman"), 3)
    0.996
    """
    rows, shares = weighted_rows(weights, sample=sample)
    return choose(rows.columns[0], shares, method, "sample")[0]


def cross_validation_curve(
    sample: ArrayLike, bandwidths: ArrayLike, *, weights: ArrayLike | None = None
) -> Array:
    r"""The least-squares cross-validation score of each bandwidth: lower is better.

    The score is $\int \hat f^2 - \frac{2}{n} \sum_i \hat f_{-i}(x_i)$, where $\hat f_{-i}$ is
    the Gaussian estimate without point $i$. Above 40 points, it is computed from fine bins.

    Parameters
    ----------
    sample : array_like
        One column of numbers, at least two of them different.
    bandwidths : array_like
        The positive values of $h$ to score.
    weights : array_like, optional
        Each point's importance.

    Returns
    -------
    ndarray
        One score for each bandwidth.

    Examples
    --------
    >>> cross_validation_curve([2.2, 2.8, 3.7, 5.3, 5.7], [0.5, 2, 8]).round(3)
    array([-0.016, -0.134, -0.061])
    """
    rows, shares = weighted_rows(weights, sample=sample)
    widths = positive_numbers(bandwidths, "bandwidths").ravel()
    ordered, shares = _ordered(rows.columns[0], shares)
    unit, n = min(spreads(ordered, shares, "sample")), effective_size(ordered, shares)
    pairs = _pairs(ordered, shares, unit)
    return np.array([leave_one_out_score(*pairs(sqrt(2) * h), n, h) / unit for h in widths / unit])
