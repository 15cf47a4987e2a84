"""Transforms of one variable: the ladder of powers, and Box and Cox's way to choose a rung."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from kdelib.samples import Array, as_floats, complete_rows, finite_number
from kdelib.solving import bottom, root

LADDER = (-2, -1, -0.5, 0, 0.5, 1, 2, 3)
"""Tukey's ladder of powers, from the bottom up. 0 stands for the logarithm; 1 changes nothing."""

DROP = 1.920729410347062  # half the 95% point of chi-squared with one degree of freedom
GROUPS = 2048  # a large sample is cut this many times by value, and as many by rank


def ladder_power(values: Array, p: float) -> Array:
    """Raise to the power p. The log fills the gap at 0, and below it a minus sign keeps order."""
    if p == 0:
        return np.log(values)
    return values**p if p > 0 else -(values**p)


def scaled_power(logs: Array, p: float) -> Array:
    """(x**p - 1) / p, given log x. It glides into log x itself as p nears 0."""
    return logs if p == 0 else np.expm1(p * logs) / p


def log_likelihood(p: float, logs: Array, counts: Array) -> float:
    """How well a normal curve fits after the power p, up to a constant.

    The values have been divided by their geometric mean, which puts every power
    on the same scale. So the best power is the one that leaves the least variance.
    """
    transformed = scaled_power(logs, p)
    n = counts.sum()
    mean = counts @ transformed / n
    variance = counts @ (transformed - mean) ** 2 / n
    return float(-n / 2 * np.log(variance))


def takes(least: float, p: float) -> bool:
    """Whether the power p is defined, and keeps order, on values from `least` upwards."""
    return least > 0 or (p > 0 and (least == 0 or p % 2 == 1))


def power_name(name: str, p: float, shift: float = 0) -> str:
    """How to write what `ladder_power` makes of a shifted variable, such as `log(x + 1)`."""
    inner = f"{name} + {shift:.6g}" if shift else name
    if p == 0:
        return f"log({inner})"
    base = f"({inner})" if shift else inner
    return base if p == 1 else f"{'-' if p < 0 else ''}{base}^{p:g}"


def power(values: ArrayLike, p: float) -> Array:
    r"""Move values along the ladder of powers, keeping their order.

    The result is $x^p$ for $p > 0$, $\log x$ (natural) for $p = 0$, and $-x^p$ for $p < 0$.

    Parameters
    ----------
    values : array_like
        A number or a column. Zero needs $p > 0$, and negative values need $p = 1, 3, 5, \dots$
        Missing values stay missing, with a warning.
    p : float
        The power. `LADDER` lists the usual ones.

    Returns
    -------
    ndarray
        One value for each row.

    Examples
    --------
    >>> power([1, 4, 100], 0.5)
    array([ 1.,  2., 10.])
    >>> power([1, 4, 100], -1)
    array([-1.  , -0.25, -0.01])
    """
    p = finite_number(p, "p")
    rows = complete_rows(values=np.reshape(values, 1) if np.isscalar(values) else values)
    (x,), ((least, most),) = rows.columns, rows.ranges
    if not takes(least, p):
        raise _out_of_range(x, f"the power {p:g}", zero_allowed=p > 0)
    try:
        with np.errstate(over="raise", under="ignore"):
            transformed = ladder_power(x, p)
    except FloatingPointError:
        raise ValueError(
            f"The power {p:g} takes values from {least:g} to {most:g} beyond what a float can "
            "hold. Divide them by a typical value first."
        ) from None
    restored: Array = rows.restore(transformed).reshape(np.shape(values))[()]
    return restored


def inverse_power(values: ArrayLike, p: float) -> Array:
    r"""Undo `power`, to bring a fitted line or an axis label back to the data's units.

    The result is $y^{1/p}$ for $p > 0$, $e^y$ for $p = 0$, and $(-y)^{1/p}$ for $p < 0$.

    Parameters
    ----------
    values : array_like
        Numbers on the transformed scale, of any shape.
    p : float
        The power that was applied.

    Returns
    -------
    ndarray
        The original values. It is NaN where there is none: no number has a square root of -1.

    Examples
    --------
    >>> inverse_power([-1, 2, 10], 0.5)
    array([ nan,   4., 100.])
    """
    p = finite_number(p, "p")
    y = as_floats(values, "values")
    if p == 0:
        return np.exp(y)
    if takes(-1, p):
        return np.copysign(np.abs(y) ** (1 / p), y)
    return np.where(y >= 0 if p > 0 else y < 0, np.abs(y), np.nan) ** (1 / p)


@dataclass(frozen=True, eq=False)
class BoxCox:
    r"""The power that makes a sample most nearly normal, as `boxcox` finds it.

    Attributes
    ----------
    power : float
        The maximum-likelihood power $\lambda$.
    interval : tuple of float
        Its 95% confidence interval: the powers whose log-likelihood is within 1.92 of the best.
    values : ndarray
        The transformed values, $((x / g)^\lambda - 1) / \lambda$, one for each row.
    scale : float
        The geometric mean $g$ of the sample.

    Examples
    --------
    >>> round(boxcox([1, 10, 100]).scale, 6)
    10.0
    """

    power: float
    interval: tuple[float, float]
    values: Array
    scale: float
    _likelihood: Callable[[float], float] = field(repr=False)

    def __repr__(self) -> str:
        best, low, high = (f"{round(p, 3) + 0:g}" for p in (self.power, *self.interval))
        return f"BoxCox(power {best}, 95% interval {low} to {high})"

    def profile(self, powers: ArrayLike | None = None) -> tuple[Array, Array]:
        r"""The log-likelihood of each power: the curve whose peak is `power`.

        It is $-\frac{n}{2} \log \sigma_\lambda^2 - n \log g$, where $\sigma_\lambda^2$ is the
        variance of the transformed values.

        Parameters
        ----------
        powers : array_like, optional
            By default, 101 powers over three times the width of the interval.

        Returns
        -------
        powers, log_likelihood : ndarray

        Examples
        --------
        >>> powers, heights = boxcox([1, 10, 100]).profile([-1, 0, 1])
        >>> heights.round(1)
        array([-11.4,  -8.8, -11.4])
        """
        low, high = self.interval
        if powers is None:
            powers = np.linspace(2 * low - high, 2 * high - low, 101)
        (at,) = complete_rows(powers=powers).columns
        with np.errstate(over="ignore", invalid="ignore"):
            heights = np.array([self._likelihood(p) for p in at])
        return at, np.where(np.isnan(heights), -np.inf, heights)

    def inverse(self, values: ArrayLike) -> Array:
        r"""Bring transformed values back to the data's units: $g (1 + \lambda y)^{1/\lambda}$.

        Parameters
        ----------
        values : array_like
            Numbers on the scale of `.values`, of any shape.

        Returns
        -------
        ndarray
            The original values, or NaN where there is none.

        Examples
        --------
        >>> fit = boxcox([1, 2, 4, 20])
        >>> fit.inverse(fit.values)
        array([ 1.,  2.,  4., 20.])
        """
        y, p = as_floats(values, "values"), self.power
        logs = y if p == 0 else np.log1p(np.where(p * y > -1, p * y, np.nan)) / p
        return self.scale * np.exp(logs)


def boxcox(values: ArrayLike) -> BoxCox:
    r"""Find the power that makes a sample most nearly normal, by maximum likelihood.

    The transform is $((x / g)^\lambda - 1) / \lambda$, or $\log(x / g)$ at $\lambda = 0$.
    Dividing by the geometric mean $g$ does not change the best power. It frees the result
    from the data's units, and keeps values such as years distinct under a large power.

    Parameters
    ----------
    values : array_like
        A column of positive numbers, not all equal. Missing values stay missing, with a warning.

    Returns
    -------
    BoxCox
        The `.power`, its `.interval` and `.profile()`, the `.values` and their `.inverse()`.

    Examples
    --------
    >>> boxcox([1, 2, 4, 8, 16, 32, 64])
    BoxCox(power 0, 95% interval -0.627 to 0.627)
    """
    rows = complete_rows(values=values)
    (x,), ((least, most),) = rows.columns, rows.ranges
    if least <= 0:
        raise _out_of_range(x, "Box-Cox", zero_allowed=False)
    if most - least <= 4 * np.spacing(most):
        raise ValueError(f"values must vary for Box-Cox to choose a power; all are {least:g}.")
    middle = least**0.5 * most**0.5
    logs = np.log(x / middle)  # logs near 0 keep the most digits
    offset = logs.mean()
    logs -= offset
    scale = float(np.exp(offset + np.log(middle)))
    likelihood = partial(_full_likelihood, *_condense(logs), scale)

    lowest, highest = (300 / float(end) for end in (logs.min(), logs.max()))  # more would overflow
    best = bottom(lambda p: -likelihood(p), lowest, highest, 50)
    cutoff = likelihood(best) - DROP
    low, high = (root(lambda p: likelihood(p) - cutoff, end, best, 32) for end in (lowest, highest))
    return BoxCox(best, (low, high), rows.restore(scaled_power(logs, best)), scale, likelihood)


def _full_likelihood(logs: Array, counts: Array, scale: float, p: float) -> float:
    return log_likelihood(p, logs, counts) - float(counts.sum() * np.log(scale))


def _condense(logs: Array) -> tuple[Array, Array]:
    """Stand two points in for each narrow group, with the group's count, mean and variance."""
    if len(logs) <= 4 * GROUPS:
        return logs.copy(), np.ones(len(logs))
    ordered = np.sort(logs)
    by_width = np.searchsorted(ordered, np.linspace(ordered[0], ordered[-1], GROUPS))
    by_count = np.arange(GROUPS) * len(logs) // GROUPS  # so that an outlier cannot widen them all
    starts = np.union1d(by_width, by_count)
    counts = np.diff(starts, append=len(logs))
    means = np.add.reduceat(ordered, starts) / counts
    spreads = np.sqrt(np.add.reduceat((ordered - means.repeat(counts)) ** 2, starts) / counts)
    return np.r_[means - spreads, means + spreads], np.tile(counts / 2, 2)


def _out_of_range(x: Array, purpose: str, *, zero_allowed: bool) -> ValueError:
    allowed, count = ("0 or more", np.sum(x < 0)) if zero_allowed else ("positive", np.sum(x <= 0))
    return ValueError(
        f"values must be {allowed} for {purpose}; {count:,} of {len(x):,} are not, and the least "
        f"is {x.min():g}. Add a constant to them all, or leave those rows out."
    )
