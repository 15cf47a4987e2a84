"""One column of a study: what to say of it, and how to fit it into a plot."""

import textwrap
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from kdelib.bandwidth import select_bandwidth
from kdelib.density.estimate import kde
from kdelib.overplotting import jitter
from kdelib.samples import Array, recording_unit, rounding_error

CELLS = 240  # across a drawn curve


@dataclass(frozen=True, eq=False)
class Column:
    """A name and its finite values, of which at least two differ.

    Examples
    --------
    >>> column = Column("Stars", np.array([1.0, 2, 2, 3, 5]))
    >>> column.unit, column.commonest
    (1.0, (2.0, 0.4))
    """

    name: str
    values: Array

    @property
    def label(self) -> str:
        """The name, short enough for an axis."""
        first, *rest = textwrap.wrap(self.name, 34) or [""]
        return first + "…" * bool(rest)

    @cached_property
    def tally(self) -> tuple[Array, NDArray[np.intp]]:
        """The distinct values in order, and how often each occurs."""
        return np.unique(self.values, return_counts=True)

    @property
    def commonest(self) -> tuple[float, float]:
        """The most frequent value, and its share of the rows."""
        values, counts = self.tally
        return float(values[counts.argmax()]), float(counts.max() / counts.sum())

    @cached_property
    def unit(self) -> float:
        """The step of the grid on which all the values lie, or 0."""
        return recording_unit(self.tally[0])

    @cached_property
    def quantiles(self) -> dict[int, float]:
        """Some percentiles. Each is a value that occurs, bar a median that falls between two."""
        ranks = [0, 2, 25, 75, 98, 100]
        found = np.quantile(self.values, np.divide(ranks, 100), method="nearest").tolist()
        return dict(zip(ranks, found, strict=True)) | {50: float(np.median(self.values))}

    @cached_property
    def shown(self) -> NDArray[np.bool_]:
        """Which rows a plot can hold without crushing the rest: all but the far outliers."""
        low, high = self.quantiles[2], self.quantiles[98]
        reach = 1.5 * (high - low) if high - low > 1000 * rounding_error(high) else np.inf
        return (low - reach <= self.values) & (self.values <= high + reach)

    @cached_property
    def window(self) -> tuple[float, float]:
        """The ends of an axis that holds the shown rows, jittered or not."""
        inside = self.values[self.shown]
        margin = self.unit / 2 + 0.04 * np.ptp(inside)
        return float(inside.min() - margin), float(inside.max() + margin)

    @property
    def outside(self) -> NDArray[np.bool_]:
        """Which rows lie beyond the window."""
        return (self.values < self.window[0]) | (self.values > self.window[1])

    @cached_property
    def unrounded(self) -> Array:
        """The values jittered within their rounding cells, and no more negative than before."""
        seed = list(self.name.encode())  # two columns must not shake in step
        shaken = jitter(self.values, self.unit, rng=np.random.default_rng(seed))
        return np.abs(shaken) if self.quantiles[0] >= 0 else shaken

    @cached_property
    def bandwidth(self) -> float:
        """The default choice of h, for the rows that are shown."""
        return select_bandwidth(self.values[self.shown])

    @cached_property
    def bounds(self) -> tuple[float | None, float | None]:
        """Natural limits (0, and then 1 or 100) that the values come close to but respect."""
        least, most = self.quantiles[0], self.quantiles[100]
        if least < 0:
            return None, None
        top = next((limit for limit in (1, 100) if most <= limit), np.inf)
        near = [np.mean(np.abs(self.values - end) < self.bandwidth) > 0.02 for end in (0, top)]
        return 0 if near[0] else None, top if near[1] else None

    def curve(self, h: float) -> tuple[Array, Array]:
        """The density across the window, averaged over narrow cells so that no spike is lost."""
        low, high = self.window
        values, counts = self.tally
        near = (low - 5 * h < values) & (values < high + 5 * h)
        h = max(h, (high - low) / CELLS / 20)  # a narrower kernel would draw the same
        x, y = kde(values[near], weights=counts[near], bandwidth=h, bounds=self.bounds).grid()
        areas = np.r_[0, np.cumsum(np.diff(x) * (y[1:] + y[:-1]) / 2)]
        edges, step = np.linspace(low, high, CELLS + 1, retstep=True)
        shares = np.diff(np.interp(edges, x, areas)) * counts[near].sum() / counts.sum()
        return edges[:-1] + step / 2, shares / step

    def peaks(self, h: float, curve: tuple[Array, Array] | None = None) -> Array:
        """Where `curve(h)` has a peak that stands out by a tenth of the highest, to within h."""
        from scipy.signal import find_peaks

        x, y = curve or self.curve(h)
        places = x[find_peaks(np.r_[0, y, 0], prominence=y.max() / 10)[0] - 1]
        return np.round(places, -int(np.floor(np.log10(max(h, x[1] - x[0]))))) + 0.0  # not -0

    def text(self, value: float) -> str:
        """A value with enough digits to place it among the others."""
        q = self.quantiles
        spread = q[75] - q[25] if q[75] - q[25] > 1e-12 * abs(q[75]) else q[100] - q[0]
        digits = 3 + int(np.ceil(np.log10(max(1, abs(value) / spread))))
        whole = 100 <= abs(value) < 10.0**15 and digits <= len(f"{abs(value):.0f}")
        return f"{value:,.0f}" if whole else f"{value:,.{digits}g}"
