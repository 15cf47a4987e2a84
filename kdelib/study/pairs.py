"""Two columns together: how crowded their plot is, and whether their cloud is straight."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from kdelib.lloyd import Labels
from kdelib.overplotting import square_bins
from kdelib.samples import Array
from kdelib.straightening import Suggestion, fit_line, suggest_powers
from kdelib.study.columns import Column
from kdelib.study.groups import Grouping
from kdelib.transforms import takes

Remedy: TypeAlias = Literal["Plain", "Opacity", "Jitter", "Bins"]
Form: TypeAlias = Literal["straight", "bent", "curved", "grouped", "no trend", "too few values"]

ASPECT, STRIP = 0.55, 0.3  # height over width, of a scatter plot and of one column's strip
ACROSS = 120  # dots that fit side by side in a plot
MOST_DOTS, DEEPEST = 5_000, 200  # in all and in one place, beyond which faint dots saturate
MOST_JUDGED, SLICES = 20_000, 12


@dataclass(frozen=True)
class Crowding:
    """`repeats` rows equal another row, and `covered` fall in a dot-sized cell already taken."""

    repeats: int
    covered: int
    deepest: int
    opacity: float
    remedy: Remedy


@dataclass(frozen=True)
class Trend:
    """How y changes with x, stray rows aside.

    Attributes
    ----------
    form : str
        `"straight"`; `"bent"` if a line fits better after `powers`; `"curved"` if none help;
        `"grouped"` if the trend lies between the groups and not within them; `"no trend"`; or
        `"too few values"`.
    r : float or None
        The correlation as recorded, unless only strays make a column vary.
    powers : Suggestion or None
        The bulge rule's advice or plain logarithms, if they were checked and found to help.
    r_after : float or None
        The correlation after those powers.
    """

    form: Form
    r: float | None
    powers: Suggestion | None = None
    r_after: float | None = None


def crowding(x: Column, y: Column | None = None) -> Crowding:
    """Judge a scatter plot of two columns, or a strip of one, within their windows."""
    n = len(x.values)
    up, ends, aspect = (y.values, y.window(), ASPECT) if y else (np.zeros(n), (-1, 1), STRIP)
    cells = square_bins(x.values, up, bins=ACROSS, extent=(x.window(), ends), aspect=aspect).counts
    repeats, covered = int(np.sum((np.diff(x.values) == 0) & (np.diff(up) == 0))), np.sum(cells - 1)
    deepest = int(cells.max(initial=1))
    remedy: Remedy = "Opacity"
    if covered <= 0.05 * n:
        remedy = "Plain"
    elif n > MOST_DOTS or deepest > DEEPEST:
        remedy = "Bins"
    elif y is None or any(c.unit > np.ptp(c.window()) / ACROSS for c in (x, y)):
        remedy = "Jitter"
    opacity = float(f"{np.clip(2.3 / deepest, 0.1 if n > 500 else 0.3, 0.6):.1g}")
    return Crowding(repeats, int(covered), deepest, opacity, remedy)


def without_strays(x: Column, y: Column) -> tuple[Array, Array]:
    """The rows that are strays in neither column."""
    kept = x.shown[x.index] & y.shown[y.index]
    return x.values[kept], y.values[kept]


def slices(x: Array, most: int = SLICES) -> list[slice]:
    """Runs of sorted x with about equal numbers of rows. Equal values stay together."""
    count = min(most, max(2, len(x) // 6))
    marks = x[np.arange(1, count) * len(x) // count]
    ties = marks[np.searchsorted(x, marks, "right") - np.searchsorted(x, marks) > len(x) / count]
    cuts = np.unique(np.r_[0, x.searchsorted(marks), x.searchsorted(ties, "right"), len(x)])
    return list(map(slice, cuts[:-1], cuts[1:]))


def misfit(x: Array, y: Array) -> float:
    """The share of y's variance that the means of slices explain and a line does not.

    It is 0 where chance could account for it. A few wide slices catch a gentle bend.
    """
    misses, shares = fit_line(x, y).residuals / y.std(), [0.0]
    for parts in (slices(x, 4), slices(x)):
        between = sum(misses[p].sum() ** 2 / len(misses[p]) for p in parts) / len(x)
        chance = sum(misses[p].var() for p in parts) / len(x)
        if between > (0.5 + 3.5 * np.sqrt(2 / len(parts))) * chance:
            shares.append(float(between - chance))
    return max(shares)


def trend(x: Column, y: Column, grouping: Grouping | None) -> Trend:
    """Judge the pair's line. No transform is suggested unless a line then fits better."""
    u, v = without_strays(x, y)
    if len(u) < 3 or not np.ptp(u) or not np.ptp(v):
        return Trend("too few values", None)
    r = fit_line(u, v).r
    if len(u) < 8 or min(len(x.distinct), len(y.distinct)) < 3:
        return Trend("too few values", r)
    if grouping and abs(r) > 0.3 and _slope_within(x, y, grouping.labels) < 0.6:
        return Trend("grouped", r)
    bend = misfit(u, v)
    is_crushed = 0 in (x.power, y.power) and abs(r) < 0.8  # a long tail can hide a line
    if powers := _straighten(u, v, clear=is_crushed or bend > 0.01 * r**2):
        after = powers.apply(u, v)
        if abs(r_after := fit_line(*after).r) > abs(r):
            return Trend("bent", r, powers, r_after)
    if bend > max(0.01, 0.05 * r**2):
        return Trend("curved", r)
    return Trend("straight" if abs(r) > max(0.1, 2.5 / np.sqrt(len(u))) else "no trend", r)


def _slope_within(x: Column, y: Column, labels: Labels) -> float:
    """The slope within the groups, as a share of that overall: of y on x, or x on y if greater."""
    inside = (labels >= 0) & x.shown[x.index] & y.shown[y.index]
    pair, labels = np.array([x.values[inside], y.values[inside]]), labels[inside]
    means = np.array([np.bincount(labels, side) for side in pair]) / np.bincount(labels).clip(1)
    within, overall = np.cov(pair - means[:, labels]), np.cov(pair)
    with np.errstate(all="ignore"):  # where a column is constant within the groups, it has no slope
        return float(
            np.nan_to_num(within[0, 1] / overall[0, 1] * overall / within).diagonal().max()
        )


def _straighten(x: Array, y: Array, clear: bool) -> Suggestion | None:
    """The bulge rule's advice or plain logs, whichever fits best and takes out most of the bend."""
    some = np.r_[np.linspace(0, len(x) - 1, MOST_JUDGED).astype(int), y.argmin(), y.argmax()]
    x, y = x[np.unique(some)], y[np.unique(some)]
    advice = suggest_powers(x, y)
    if advice.leave_alone and not clear:
        return None
    logs = [(p, q) for p, q in [(0, 0), (0, 1), (1, 0)] if takes(x[0], p) and takes(y.min(), q)]
    tries = [Suggestion("bent", advice.bulge, *pair) for pair in logs]
    tries += [] if advice.leave_alone else [advice]
    bend, unexplained, costs = misfit(x, y), 1 - fit_line(x, y).r ** 2, {}
    for tried in tries:
        after = tried.apply(x, y)
        left = 1 - fit_line(*after).r ** 2
        if left < unexplained * min(0.9, 1 - 4 / len(x)) and misfit(*after) <= max(
            bend / 2, 0.02 * (1 - left)
        ):
            costs[tried] = left * (1 if {tried.x_power, tried.y_power} <= {0, 1} else 1.25)
    return min(costs, key=costs.__getitem__, default=None)
