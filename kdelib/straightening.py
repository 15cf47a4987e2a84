"""Straight lines through two variables, and the powers that straighten a bent cloud."""

from dataclasses import dataclass
from itertools import product
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from kdelib.samples import Array, as_floats, complete_rows
from kdelib.transforms import LADDER, ladder_power, power, power_name, takes

Shape: TypeAlias = Literal["bent", "straight", "no trend", "no power helps", "too few points"]

MOST_ROWS = 20_000  # of a larger table, a fixed random choice of rows is judged
MOST_SLICES = 64
SLIGHT = 0.03  # a bend this small, where slopes differ by about 6%, is not worth a transform
CHANCE = 1.6  # over 3 standard errors of the mean bend, in simulations of 20 or more points


@dataclass(frozen=True, eq=False)
class Line:
    """A least-squares line, as `fit_line` finds it. Call it for its height at any x.

    Attributes
    ----------
    slope, intercept : float
        The line is `intercept + slope * x`.
    r : float
        The correlation of x and y, or NaN if y is constant.
    residuals : ndarray
        Each row's y less the line's height there.

    Examples
    --------
    >>> fit_line([0, 1, 2], [1, 3, 5])([10, 20])
    array([21., 41.])
    """

    slope: float
    intercept: float
    r: float
    residuals: Array

    def __call__(self, at: ArrayLike) -> Array:
        return self.intercept + self.slope * as_floats(at, "at")

    def __repr__(self) -> str:
        sign = "-" if self.slope < 0 else "+"
        return f"Line(y = {self.intercept:.4g} {sign} {abs(self.slope):.4g} x, r = {self.r:.3f})"


@dataclass(frozen=True)
class Suggestion:
    """What the bulge rule advises, as `suggest_powers` finds it.

    Attributes
    ----------
    shape : str
        `"bent"` if a transform is advised. Otherwise the reason to leave the cloud alone:
        `"straight"` (no clear bulge to one side), `"no trend"` (no clear rise or fall
        throughout), `"no power helps"` or `"too few points"`.
    bulge : str or None
        The corner that the cloud bulges towards, such as `"upper left"`, if it does.
    x_power, y_power : float
        Rungs of `LADDER`. Both are 1 unless the shape is `"bent"`.
    x_shift, y_shift : float
        What to add before taking the power: 0, unless zeros or negative values need more.

    Examples
    --------
    >>> suggest_powers(range(20), range(20))
    Suggestion(leave alone: straight)
    """

    shape: Shape
    bulge: str | None = None
    x_power: float = 1
    y_power: float = 1
    x_shift: float = 0
    y_shift: float = 0

    @property
    def leave_alone(self) -> bool:
        """Whether the advice is to transform nothing."""
        return self.shape != "bent"

    def apply(self, x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
        """Shift both columns and take their powers, as advised.

        Examples
        --------
        >>> Suggestion("bent", y_power=0.5).apply([1, 2], [1, 4])
        (array([1., 2.]), array([1., 2.]))
        """
        return (
            power(as_floats(x, "x") + self.x_shift, self.x_power),
            power(as_floats(y, "y") + self.y_shift, self.y_power),
        )

    def __repr__(self) -> str:
        if self.leave_alone:
            return f"Suggestion(leave alone: {self.shape})"
        x = power_name("x", self.x_power, self.x_shift)
        y = power_name("y", self.y_power, self.y_shift)
        reason = f": the cloud bulges to the {self.bulge}" if self.bulge else ""
        return f"Suggestion({y} against {x}{reason})"


def least_squares(x: Array, y: Array) -> tuple[float, float]:
    """The slope and intercept that make the sum of squared residuals least."""
    dx, dy = x - x.mean(), y - y.mean()
    slope = (dx @ dy) / (dx @ dx)
    return float(slope), float(y.mean() - slope * x.mean())


def bends(x: Array, y: Array) -> Array:
    """For every three points from left to right, how the slope changes at the middle one.

    It runs from -1 to 1: positive if the middle point bulges up, and 0 on a straight line.
    """
    before = x[:, None] < x
    left, middle, right = np.nonzero(before[:, :, None] & before)
    first = (y[middle] - y[left]) / (x[middle] - x[left])
    second = (y[right] - y[middle]) / (x[right] - x[middle])
    size = np.abs(first) + np.abs(second)
    return (first - second) / np.where(size > 0, size, 1)


def bulge_corner(bend: float, trend: float) -> str:
    """The corner that a cloud bulges towards, from the signs of its bend and of its slope."""
    return f"{'upper' if bend > 0 else 'lower'} {'left' if bend * trend > 0 else 'right'}"


def fit_line(x: ArrayLike, y: ArrayLike) -> Line:
    r"""Fit a straight line by least squares.

    The slope is $b = \sum (x_i - \bar x)(y_i - \bar y) / \sum (x_i - \bar x)^2$, and the line
    passes through $(\bar x, \bar y)$. Judge straightness by the residuals, not by $r$.

    Parameters
    ----------
    x, y : array_like
        Two columns of one length. A row with a missing value is left out of the fit, with a
        warning, and its residual is NaN.

    Returns
    -------
    Line
        The `.slope`, `.intercept`, `.r` and `.residuals`. It can be called.

    Examples
    --------
    >>> line = fit_line([1, 2, 3], [1, 4, 7.6])
    >>> line
    Line(y = -2.4 + 3.3 x, r = 0.999)
    >>> line.residuals
    array([ 0.1, -0.2,  0.1])
    """
    rows = complete_rows(x=x, y=y)
    (x0, x1), (y0, y1) = rows.ranges
    if x1 - x0 <= 4 * np.spacing(max(-x0, x1)):
        raise ValueError(f"x must vary for a line to have a slope; every value is {x0:g}.")
    width, height = x1 - x0, y1 - y0 or 1  # in a unit square, no sum of squares can overflow
    u, v = (rows.columns[0] - x0) / width, (rows.columns[1] - y0) / height
    slope, intercept = least_squares(u, v)
    r = float(np.clip(slope * u.std() / v.std(), -1, 1)) if y1 > y0 else np.nan
    residuals = rows.restore((v - intercept - slope * u) * height)
    slope *= height / width
    return Line(slope, y0 + intercept * height - slope * x0, r, residuals)


def suggest_powers(x: ArrayLike, y: ArrayLike) -> Suggestion:
    r"""Suggest powers of x and y that straighten a cloud, by Tukey and Mosteller's bulge rule.

    The cloud is cut into at most 64 slices along x, and each is reduced to its medians. Any
    three of those give two slopes, and the bend $(b_1 - b_2) / (|b_1| + |b_2|)$. If the cloud
    has a trend, and its mean bend is neither slight nor down to chance, the rungs of `LADDER`
    are tried. Of the pairs that remove the bend, the one with the least scatter wins, with a
    preference for changing little and for logarithms. Only bends count: a straight cloud is
    left alone even if it is skewed or fans out.

    Parameters
    ----------
    x, y : array_like
        Two columns of one length. Rows with a missing value are left out, with a warning.
        Above 20,000 rows, a fixed random choice of that many is judged.

    Returns
    -------
    Suggestion
        The `.x_power` and `.y_power`, any shifts they need, or the reason to `.leave_alone`.

    Examples
    --------
    >>> x = np.arange(1, 21)
    >>> suggest_powers(x, 1.5**x)
    Suggestion(log(y) against x: the cloud bulges to the lower right)
    """
    rows = complete_rows(x=x, y=y)
    n = len(rows.columns[0])
    random = np.random.default_rng(0)
    chosen = random.choice(n, min(n, MOST_ROWS), replace=False)
    cloud = np.array([column[chosen] for column in rows.columns])
    cloud = random.permutation(cloud[:, np.lexsort(cloud)], axis=1)  # forget the rows' order
    cloud = cloud[:, np.argsort(cloud[0], kind="stable")]
    per_slice = int(np.ceil(len(chosen) / MOST_SLICES))
    slices = np.array_split(cloud, len(chosen) // per_slice, axis=1)
    medians = np.array([np.median(part, axis=1) for part in slices]).T
    if n < 8 or len(np.unique(medians[0])) < 3:
        return Suggestion("too few points")
    if not (trend := _steady_trend(*medians)):
        return Suggestion("no trend")
    if not (bend := _clear_bend(*medians)):
        return Suggestion("straight")
    bulge = bulge_corner(bend, trend)

    few = cloud[:, :: 1 + len(chosen) // 2000]
    x_rungs, y_rungs = (_rungs(cloud[i], medians[i], few[i], rows.ranges[i]) for i in (0, 1))
    pairs = sorted(product(x_rungs, y_rungs), key=lambda pair: _cost(*pair))
    for u, v in pairs:
        if u.power == v.power == 1:
            break  # what remains fits worse than doing nothing
        if abs(_clear_bend(u.medians, v.medians)) < abs(bend) / 3:
            return Suggestion("bent", bulge, u.power, v.power, u.shift, v.shift)
    return Suggestion("no power helps", bulge)


def _trend(x: Array, y: Array) -> float:
    """Rising pairs of points less falling pairs (Kendall's S), in standard errors."""
    m = len(x)
    balance = np.sum(np.sign(x[:, None] - x) * np.sign(y[:, None] - y)) / 2
    return float(balance / np.sqrt(m * (m - 1) * (2 * m + 5) / 18))


def _steady_trend(x: Array, y: Array) -> int:
    """1 if the points clearly rise and neither end turns back, -1 if they so fall, or else 0."""
    overall, end = _trend(x, y), max(2, len(x) // 4)
    sign = int(np.sign(overall))
    turns = min(sign * _trend(x[:end], y[:end]), sign * _trend(x[-end:], y[-end:])) < -3
    return sign if abs(overall) > 3 and not turns else 0


def _clear_bend(x: Array, y: Array) -> float:
    """The mean bend, or 0 if it is slight or could be chance."""
    each = bends(x, y)
    if len(each) == 0:
        return 0.0
    noise = CHANCE * np.sqrt(np.mean(each**2) / len(x))
    return float(each.mean()) if abs(each.mean()) > max(SLIGHT, noise) else 0.0


@dataclass(frozen=True)
class _Rung:
    """One axis after one power: its slices' medians, and some of its points."""

    power: float
    shift: float
    medians: Array
    points: Array


def _rungs(values: Array, medians: Array, points: Array, ends: tuple[float, float]) -> list[_Rung]:
    """An axis on each rung. Where it must be shifted, it starts one small step above zero."""
    least, most = ends
    step = float(f"{np.quantile(values[values > least] - least, 0.05):.1g}")
    rungs = []
    for p in LADDER:
        shift = 0 if takes(least, p) else step - least
        unit = max(abs(least + shift), abs(most + shift))
        with np.errstate(all="ignore"):
            moved = [ladder_power((part + shift) / unit, p) for part in (medians, points)]
        if np.abs(np.concatenate(moved)).max() < 1e100 and np.ptp(moved[0]) > 1e-100:
            rungs.append(_Rung(p, shift, *moved))
    return rungs


def _cost(x: _Rung, y: _Rung) -> float:
    """The log of the scatter about a line, plus a charge for powers that are hard to explain."""
    slope, intercept = least_squares(x.medians, y.medians)
    misses = np.abs(y.points - intercept - slope * x.points)
    spread = np.ptp(np.quantile(y.medians, [0.25, 0.75])) or np.ptp(y.medians)
    charges: dict[float, float] = {1: 0, 0: 0.1}
    charge = sum(charges.get(rung.power, 0.3) + 0.05 * (rung.shift != 0) for rung in (x, y))
    return float(np.log(np.quantile(misses, 0.75) / spread + 1e-6) + charge)
