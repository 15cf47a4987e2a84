"""What repeated values mean: a code for missing, a point mass, a short list, or only rounding.

Each function takes a tally: the distinct values in order, and how often each occurs.
"""

import re
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from kdelib.samples import Array

Counts: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]

FEW = 10  # distinct values, up to which a column is counted rather than smoothed
MOST_REPEATS = 20  # a value that is repeated more often than this is surely a real pile
CODE = re.compile(r"-?(9+[6-9]0*|88+|77+|32767|65535|2147483647)|-([1789]|32768|2147483648)")


def is_few_valued(counts: Counts) -> bool:
    """Whether a handful of values, give or take a few strays, make up the column."""
    handful = len(counts) <= 25 and np.sort(counts)[-6:].sum() >= 0.98 * counts.sum()
    return bool((len(counts) <= FEW or handful) and counts.sum() >= 2 * len(counts))


def missing_codes(values: Array, counts: Counts) -> Array:
    """Values such as -999 or 99 that both look like a code and behave like one.

    >>> missing_codes(np.array([1.0, 2, 3, 4, 5, 99]), np.full(6, 10))
    array([99.])
    """
    ends = np.r_[: min(4, len(values)), max(len(values) - 4, 0) : len(values)]
    suspects = np.union1d(ends, np.flatnonzero(counts >= max(5, counts.sum() / 200)))
    looks = [CODE.fullmatch(_digits(values[i])) or _is_fill(values, counts, i) for i in suspects]
    suspects = suspects[np.flatnonzero(list(map(bool, looks)))]
    rest = np.delete(values, suspects)
    if len(rest) < 2 or not len(suspects):
        return values[:0]
    return values[[i for i in suspects if _acts_as_code(values, counts, i, rest)]]


def _is_fill(values: Array, counts: Counts, i: int) -> bool:
    """Whether a pile is absurdly far from many other values, as -999.25 or 1e20 would be."""
    if len(values) <= FEW or counts[i] < 5 or -999 < values[i] < 1e19:
        return False
    others = np.delete(values, i)
    return bool(np.abs(others - values[i]).min() > 5 * np.ptp(others))


def _digits(value: float) -> str:
    """-9.99 as "-999". Six digits forgive single precision."""
    return (f"{value:.0f}" if abs(value) > 1e5 else f"{value:.6g}").replace(".", "")


def _acts_as_code(values: Array, counts: Counts, i: int, rest: Array) -> bool:
    """A code lies far beyond the other values, or piles up where they give it no reason to."""
    value, count, span = values[i], counts[i], np.ptp(rest)
    beyond, step = max(rest[0] - value, value - rest[-1]), np.median(np.diff(rest))
    piled = _towers(count, int(counts[np.searchsorted(values, _beside(rest, value))].max()))
    if value < 0:
        if len(_digits(value)) == 2:  # -1 or -9 is an ordinary number among other negative ones
            return bool(rest[0] >= 0 and len(rest) > 2 and (piled or beyond > 2.5 * step))
        return bool(beyond > span / 2 or (piled and count >= counts.max() / 3))
    prices = np.mean([_digits(v).endswith("9") for v in rest[:: 1 + len(rest) // 100]]) > 0.4
    fees = len(rest) <= FEW and (step != 1 or rest[-1] % 1)  # a short list that is no rating scale
    if prices or fees or value < rest[-1]:
        return False
    gap = np.diff(values[np.searchsorted(values, rest[-1]) : i + 1]).max()  # 96 to 98 may be there
    return bool(beyond > (span if count > 2 else 3 * span) or (piled and gap > 3 * step))


def _beside(values: Array, value: float) -> Array:
    """The nearest other value on each side that has one."""
    below, above = np.searchsorted(values, value), np.searchsorted(values, value, "right")
    return np.concatenate([values[:below][-1:], values[above:][:1]])


def _towers(count: int, beside: int) -> bool:
    """Whether a count is four times its neighbour's, and by more than chance."""
    return bool(count >= 4 * beside and np.sqrt(count) - np.sqrt(beside) >= 1.5)


def without_masses(values: Array, counts: Counts, unit: float) -> Counts:
    """The counts with each point mass cut down to what its neighbours would have it be.

    A point mass holds 1% of the rows and towers over its neighbours. Where many values do that,
    they are heaps on round numbers, and only one at an end of the range is a mass.
    """
    rest, last = counts.copy(), len(values) - 1
    for i in np.flatnonzero(counts >= max(5, counts.sum() / 100)):
        low, high = np.searchsorted(values, values[i] + 1.5 * unit * np.array([-1, 1]))
        near = np.r_[max(0, min(low, i - 1)) : i, i + 1 : min(last + 1, max(high, i + 2))]
        alone = i in (0, last) or np.sum(counts >= counts[i] / 4) <= 3
        if alone and _towers(counts[i], counts[near].max()):
            rest[i] = 0 if i in (0, last) else counts[near].max()
        elif 0 < i < last and counts[i] >= counts.sum() / 20 and _is_off_grid(values, int(i), unit):
            rest[i] = 0
    return rest


def _is_off_grid(values: Array, i: int, unit: float) -> bool:
    """Whether a value lies between the steps that nearly all others keep to, as a mean would."""
    steps = values / (unit or np.inf)
    off = np.abs(steps - np.rint(steps)) > 1e-3
    return bool(off[i] and off.mean() < 0.2)


def steps(values: Array, counts: Counts) -> Array:
    """How coarsely each value was recorded: a fine step, a coarse one, and the share with that.

    Where some people give their age to the decade, 40 has steps of 1 and 10, and the rows by which
    it exceeds its neighbours have the coarse one. A value that occurs once shows no step.
    """
    found, tied = np.zeros((3, len(values))), np.flatnonzero(counts > 1)
    found[:2, tied], pool = _gaps(values, tied), tied
    for count in np.unique(counts[counts > 3]):  # below that, every value is about as common
        pool = pool[np.sqrt(counts[pool]) >= np.sqrt(0.75 * count) - 0.7]
        if len(pool) > 1:
            these = np.flatnonzero(counts[pool] == count)
            found[1, pool[these]] = _gaps(values[pool], these)
    around = np.pad(counts, 2, "reflect")
    far_left, left, own, right, far_right = (around[tied + i] for i in range(5))
    hilltop = (far_left < 0.6 * left) & (far_right < 0.6 * right) & (own < 3 * left)
    found[2, tied] = np.where(hilltop, 0, 1 - np.minimum(left, right) / own).clip(0)
    return found


def _gaps(values: Array, at: Counts) -> Array:
    """The wider gap beside some values, or the narrower one if the wider is far wider."""
    padded = np.concatenate([[-np.inf], values, [np.inf]])
    below, above = values[at] - padded[at], padded[at + 2] - values[at]
    narrow, wide = np.minimum(below, above), np.maximum(below, above)
    return np.asarray(np.where(wide <= 2.5 * narrow, wide, narrow))


def repeats(values: Array, counts: Counts, unit: float) -> float:
    """How often a value is typically repeated, if most rows are and rounding is not the cause.

    Five copies of a table are no more evidence than one.
    """
    repeated = counts[(counts > 1) & (steps(values, counts)[1] > 2.5 * unit)]
    is_usual = repeated.sum() > counts.sum() / 2
    return min(float(np.quantile(repeated, 0.6)), MOST_REPEATS) if is_usual else 1.0
