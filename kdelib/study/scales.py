"""The scales that a column allows, and whether one of them makes it clearly more symmetric."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from kdelib.samples import Array
from kdelib.transforms import ladder_power

Verdict: TypeAlias = Literal["helps", "slight", "few rows", "no help"]

NAMES = {
    -1: "negative reciprocal",
    0: "logarithm",
    0.5: "square root",
    1: "as recorded",
    2: "square",
    3: "cube",
}


@dataclass(frozen=True)
class Scale:
    """A rung of the ladder. Call it to transform values; one that it cannot take becomes NaN.

    Attributes
    ----------
    power : float
        1 is the values as recorded, and 0 the logarithm.
    shift : float
        What is added first, so that zeros have a logarithm.
    size : float
        If not 0, the values take both signs, and arcsinh(x / size) stands in for the logarithm.
    """

    power: float = 1
    shift: float = 0
    size: float = 0

    @property
    def name(self) -> str:
        """What the report calls it."""
        if self.size:
            return f"arcsinh(x / {self.size:g})"
        return f"log(x + {self.shift:g})" if self.shift else NAMES[self.power]

    def __call__(self, values: Array) -> Array:
        if self.size:
            return np.arcsinh(values / self.size)
        if self.power == 1:
            return values
        x = values + self.shift
        return ladder_power(np.where(x >= 0 if self.power > 0 else x > 0, x, np.nan), self.power)


@dataclass(frozen=True)
class Ladder:
    """The `skewness` on each scale, stray rows aside, and the `suggested` scale, with the reason.

    The `verdict` is "helps", or else says why the values are best left as recorded: the skew is
    "slight", it is the work of a "few rows", or there is "no help" on the ladder.
    """

    skewness: dict[Scale, float]
    suggested: Scale
    verdict: Verdict
    aside: int  # the stray rows


def skewness(values: Array) -> float:
    """The mean cubed distance from the mean, in standard deviations."""
    gaps = (values - values.mean()) / (np.ptp(values) or 1)
    squares = gaps * gaps
    return float(squares @ gaps / len(gaps) / (squares.mean() ** 1.5 or 1))


def trimmed(ordered: Array, share: float) -> Array:
    """Sorted values without that share of them at each end: at least one, if it can be spared."""
    cut = max(1, round(share * len(ordered)))
    inner = ordered[cut:-cut]
    return inner if len(inner) >= 5 and inner[0] < inner[-1] else ordered


def fences(inner: Array) -> tuple[float, float]:
    """The limits beyond which a row is a stray: far outside these sorted values."""
    reach = 1.5 * (inner[-1] - inner[0])
    return float(inner[0] - reach), float(inner[-1] + reach)


def climb(ordered: Array, mass: float = np.inf) -> Ladder:
    """Try the ladder on sorted values. A scale must also take the lowest point `mass`, such as 0.

    The choice is made without the outermost 1% at each end, so that no stray row can sway it.

    >>> climb(2.0 ** np.arange(30)).suggested.name
    'logarithm'
    """
    inner = trimmed(ordered, 0.01)
    scales, some = _scales(inner, min(inner[0], mass)), inner[:: 1 + len(inner) // 20_000]
    left = {scale: abs(skewness(scale(some))) for scale in scales}
    log = next(scale for scale in scales if scale.power == 0)
    raw = left[Scale()]
    is_enough = left[log] < min(0.6 * raw, max(0.5, raw / 3))
    best = log if is_enough else min(left, key=left.__getitem__)
    slight = max(0.5, 2 * np.sqrt(6 / len(ordered)))
    if best.size or best.power not in (0, 0.5, 1):  # harder to explain, so it needs more cause
        slight = max(slight, 1 if best.power <= 0 else 0.7)
    if raw > 0.8 * slight and left[best] < 0.6 * raw and _evens_the_middle(some, best):
        skews, aside = _skews(ordered, scales, best)
        if max(slight, abs(skews[best])) < abs(skews[Scale()]):
            return Ladder(skews, best, "helps", aside)
    skews, aside = _skews(ordered, scales, Scale())
    if abs(skews[Scale()]) <= slight:
        return Ladder(skews, Scale(), "slight", aside)
    return Ladder(skews, Scale(), "few rows" if raw <= 0.8 * slight else "no help", aside)


def _scales(inner: Array, least: float) -> list[Scale]:
    """The rungs that are defined from `least` upwards, from the lowest."""
    if least > 0:
        return [Scale(power) for power in NAMES]
    sizes = np.abs(inner[inner != 0])
    if least < 0:
        return [Scale(0, size=float(f"{np.median(sizes):.1g}")), Scale()]
    log = Scale(0, shift=float(f"{np.quantile(sizes, 0.02):.1g}"))
    return [log, *(Scale(power) for power in NAMES if power > 0)]


def _evens_the_middle(ordered: Array, scale: Scale) -> bool:
    """Whether the middle 90% is lopsided too, and less so after: a far clump is no long tail."""
    values, first, counts = np.unique(ordered, return_index=True, return_counts=True)
    middle = np.interp(np.array([0.05, 0.5, 0.95]) * len(ordered), first + counts / 2, values)
    before, after = (abs(np.diff(q, 2)[0]) / np.ptp(q) for q in (middle, scale(middle)))
    return bool(before > 0.08 and after < 0.7 * before)


def _skews(ordered: Array, scales: list[Scale], chosen: Scale) -> tuple[dict[Scale, float], int]:
    """The skewness on each scale without the chosen one's stray rows, and their number."""
    places = chosen(ordered)
    low, high = fences(trimmed(places[~np.isnan(places)], 0.02))
    kept = ordered[(low <= places) & (places <= high)]
    skews = {s: skewness(moved[~np.isnan(moved)]) for s in scales for moved in [s(kept)]}
    return skews, len(ordered) - len(kept)
