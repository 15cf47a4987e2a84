"""One column: its point masses, its scale, its stray rows, its hills and its peaks."""

from dataclasses import dataclass, field

import numpy as np

from kdelib.bandwidth import select_bandwidth
from kdelib.density.estimate import kde
from kdelib.lloyd import Labels
from kdelib.modes import level_tree
from kdelib.samples import Array, tallied_unit, tally
from kdelib.study import ties
from kdelib.study.hills import Landscape, Window, summits, sure, survey
from kdelib.study.scales import Ladder, Scale, climb, fences, trimmed
from kdelib.study.ties import Counts, Mask

SPREAD = 1.4  # a rounded value is spread over a triangle that reaches this many steps each way
MOST_SEEN = 50_000  # rows from which a bandwidth is chosen
# Multiples of these, less their whole parts, cover the unit interval evenly and out of step.
IRRATIONAL = np.sqrt([[2, 3, 5], [7, 11, 13]])


@dataclass(frozen=True, eq=False)
class Spread:
    """A column's distinct values on its suggested scale, as the search for groups sees them."""

    places: Array
    steps: Array  # as `ties.steps` gives them
    weights: Array  # of one row: under 1 in a point mass
    piled: Mask  # which are point masses that have no part in any hill
    copies: float

    @property
    def listed(self) -> bool:
        """Whether the rows keep to a list of values, as fares do, so that gaps mean little."""
        return len(self.places) < 8 or self.copies == ties.MOST_REPEATS

    def points(self, index: Labels, side: int = 0) -> tuple[Array, Array]:
        """The rows with those values, as weighted points that fill their rounding evenly."""
        parts = max(1, 20_000 // len(index))
        index = np.repeat(index, parts)
        places, rough = self.places[index], np.flatnonzero((self.steps[0] + self.steps[1])[index])
        a, b, c = (turns - np.floor(turns) for turns in np.outer(IRRATIONAL[side], rough))
        fine, coarse, share = self.steps[:, index[rough]]
        places[rough] += SPREAD * np.where(c < share, coarse, fine) * (a - b)
        return places, self.weights[index] / parts


@dataclass(frozen=True, eq=False)
class Shape:
    """A density estimate of a column as recorded, bar its point masses.

    Attributes
    ----------
    bandwidth : float
        The default choice of h, widened if the values are rounded or heaped more coarsely.
    bounds : (float or None, float or None)
        Where the curve is folded back, because the values crowd against 0, 1 or 100.
    peaks : tuple of float
        The peaks that stand out by more than chance would make them, from left to right.
    bumps : tuple of float
        Other peaks that the eye would notice, which could be chance.
    plateau : (float, float) or None
        The ends of the top, if it is too broad for one peak to describe it.
    """

    bandwidth: float
    bounds: tuple[float | None, float | None]
    peaks: tuple[float, ...]
    bumps: tuple[float, ...]
    plateau: Window | None
    values: Array = field(repr=False)
    counts: Counts = field(repr=False)


@dataclass(frozen=True, eq=False)
class Column:
    """What `examine` finds in one column.

    Attributes
    ----------
    name, sign : str
        As the table spells it, and any sign written beside its numbers, such as $ or %.
    values : ndarray
        The rows that were used, sorted by x and then by y.
    peaks : tuple of float
        Where the density estimate has its peaks, in the data's units. A column of few values is
        not smoothed, and has none.
    power : float
        The suggested rung of the ladder: 1 as recorded, and 0 the logarithm or its stand-in.
    masses : dict
        The rows at each point mass, or at every value if there are only a few.
    unit : float
        The step to which the values were rounded, or 0.
    strays : int
        The rows that lie far from all others, even on the suggested scale.
    groups : int
        How many separate groups this column shows alone; 1 means none.
    shape, ladder
        The estimate and the skewness on each scale, or None for a column of few values.
    """

    name: str
    sign: str
    values: Array = field(repr=False)
    peaks: tuple[float, ...]
    power: float
    masses: dict[float, int]
    unit: float
    strays: int
    groups: int
    shape: Shape | None = field(repr=False)
    ladder: Ladder | None = field(repr=False)
    distinct: Array = field(repr=False)
    index: Labels = field(repr=False)  # of each row's value among the distinct ones
    shown: Mask = field(repr=False)  # which distinct values are no strays
    spread: Spread = field(repr=False)
    landscape: Landscape = field(repr=False)

    @property
    def scale(self) -> Scale:
        """The suggested scale."""
        return self.ladder.suggested if self.ladder else Scale()

    def window(self, scale: Scale | None = None) -> Window:
        """The ends of an axis that holds all but the strays, on a scale or else as recorded."""
        places = (scale or Scale())(self.distinct[self.shown])
        rounding = self.unit / 2 if scale in (None, Scale()) else 0
        return padded(np.nanmin(places) - rounding, np.nanmax(places) + rounding)


def padded(low: float, high: float) -> Window:
    """A range with a little room at each end."""
    return float(low - 0.04 * (high - low)), float(high + 0.04 * (high - low))


def index_of(values: Array) -> tuple[Array, Counts, Labels]:
    """The distinct values, how often each occurs, and which of them each row holds."""
    order, index = np.argsort(values), np.empty(len(values), np.intp)
    distinct, counts = tally(values[order])
    index[order] = np.repeat(np.arange(len(counts)), counts)
    return distinct, counts, index


def describe(name: str, sign: str, distinct: Array, counts: Counts, index: Labels) -> Column:
    """Judge a column, given as `index_of` returns it."""
    unit, few = tallied_unit(distinct, counts), ties.is_few_valued(counts)
    rest = counts if few else ties.without_masses(distinct, counts, unit)
    piled = (rest < counts) | few
    if rest.sum() < counts.sum():
        unit = tallied_unit(distinct[rest > 0], rest[rest > 0])
    ordered = np.repeat(distinct, rest)
    ladder = None if few else climb(ordered, distinct[piled].min(initial=np.inf))
    scale = ladder.suggested if ladder else Scale()
    spread = _spread(distinct, counts, rest, unit, scale)
    landscape, (low, high) = _search(spread, counts, rest)
    shown = ((low <= spread.places) & (spread.places <= high)) | (piled & (counts > 4))
    shape = None if few else _shape(distinct[shown], rest[shown], unit, scale, landscape, spread)
    return Column(
        name=name,
        sign=sign,
        values=distinct[index],
        peaks=shape.peaks if shape else (),
        power=scale.power,
        masses=dict(zip(distinct[piled].tolist(), counts[piled].tolist(), strict=True)),
        unit=unit,
        strays=int(counts[~shown].sum()),
        groups=len(landscape.tops),
        shape=shape,
        ladder=ladder,
        distinct=distinct,
        index=index,
        shown=shown,
        spread=spread,
        landscape=landscape,
    )


def _spread(distinct: Array, counts: Counts, rest: Counts, unit: float, scale: Scale) -> Spread:
    places = scale(distinct)
    rest = np.where(np.isnan(places), 0, rest)
    rest = np.minimum(rest, np.partition(rest, -2)[-2])  # no one value makes a hill
    steps, live = np.zeros((3, len(rest))), rest > 0
    steps[:, live] = ties.steps(places[live], rest[live])
    steps[:2] = np.fmax(steps[:2], scale(distinct + unit) - places)
    middle = places[live][[live.sum() // 4, -1 - live.sum() // 4]]
    steps[:2] *= steps[:2] > np.ptp(middle) / 500  # finer ones would leave no mark on a grid
    copies = ties.repeats(distinct[live], rest[live], unit)
    return Spread(places, steps, rest / counts, ~live, copies)


def _search(spread: Spread, counts: Counts, rest: Counts) -> tuple[Landscape, Window]:
    """The hills within the fences, or within wider ones if those take in another group."""
    ordered = np.repeat(spread.places, np.where(np.isnan(spread.places), 0, rest))
    points, weights = spread.points(np.repeat(np.arange(len(counts)), counts))
    windows, tries = [], []
    for share in (0.02, min(0.02, 4 / len(ordered))):
        low, high = fences(trimmed(ordered, share))
        inside = ordered[(low <= ordered) & (ordered <= high)]
        if (ends := (float(inside[0]), float(inside[-1]))) not in windows:
            windows.append(ends)
            tries.append(survey([points], weights, [padded(*ends)], spread.copies, spread.listed))
    return max(zip(tries, windows, strict=True), key=lambda tried: len(tried[0].tops))


def _shape(
    values: Array, counts: Counts, unit: float, scale: Scale, hills: Landscape, spread: Spread
) -> Shape:
    values, counts = values[counts > 0], counts[counts > 0]
    ordered = np.repeat(values, counts)
    h = max(bandwidth(ordered), 0.6 * max(unit, _coarseness(values, counts)))
    bounds = _bounds(ordered, h, unit)
    values, counts = _condensed(values, counts, h / 40)
    x, y = kde(values, weights=counts, bandwidth=h, bounds=bounds).grid()
    rows = y * len(ordered) * h * np.sqrt(2 * np.pi)  # under a kernel of height 1
    tree = level_tree(y)
    seen = tree.peaks[tree.tops - tree.joins >= y.max() / 10, 0]
    width = h / max(np.ptp(trimmed(ordered, 0.02)), 6 * h)
    tops = np.intersect1d(seen, summits(rows, spread.copies, depth=1, errors=sure(width)))
    places = x.clip(ordered[0], ordered[-1])
    if len(hills.tops) > 1:
        highest = np.unique(hills.label([scale(places[tree.peaks[:, 0]])]), return_index=True)[1]
        tops = np.union1d(tops, tree.peaks[highest, 0])
    low, high = places[y >= 0.75 * y.max()][[0, -1]].tolist()
    broad = len(tops) == 1 and np.mean((low <= ordered) & (ordered <= high)) > 0.75
    peaks, bumps = (tuple(np.unique(places[i]).tolist()) for i in (tops, np.setdiff1d(seen, tops)))
    return Shape(h, bounds, peaks, bumps, (low, high) if broad else None, values, counts)


def bandwidth(ordered: Array, method: str = "auto") -> float:
    """A selector's h. Of a long column it sees evenly spaced rows, and h is scaled to suit."""
    some = ordered[np.linspace(0, len(ordered) - 1, min(len(ordered), MOST_SEEN)).astype(int)]
    return float(select_bandwidth(some, method) * (len(some) / len(ordered)) ** 0.2)


def _condensed(values: Array, counts: Counts, step: float) -> tuple[Array, Counts]:
    """A shorter tally, in which values closer than `step` are counted as the middle one."""
    starts = np.flatnonzero(np.diff(np.floor((values - values[0]) / step), prepend=-1))
    middles = (starts + np.append(starts[1:], len(values))) // 2
    return values[middles], np.add.reduceat(counts, starts)


def _coarseness(values: Array, counts: Counts) -> float:
    """The step that all but a tenth of the middle half of the rows were recorded to, or finer."""
    ranks = (np.linspace(0.25, 0.75, 500) * counts.sum()).astype(int)
    fine, coarse, share = ties.steps(values, counts)[
        :, counts.cumsum().searchsorted(ranks, "right")
    ]
    weights = np.r_[1 - share, share]
    return float(np.quantile(np.r_[fine, coarse], 0.9, weights=weights, method="inverted_cdf"))


def _bounds(ordered: Array, h: float, unit: float) -> tuple[float | None, float | None]:
    """Natural limits (0, and then 1 or 100) that the values crowd against but respect."""
    if ordered[0] < 0:
        return None, None
    top = next((limit for limit in (1, 100) if ordered[-1] <= limit), np.inf)
    low = -unit / 2 if ordered[0] == 0 else 0  # a count of 0 has a whole cell, as 1 has
    near = np.searchsorted(ordered, [h, top - h]) / len(ordered)
    return low if near[0] > 0.02 else None, top if near[1] < 0.98 else None
