"""What the numerics are given: checks of columns and arguments, and how values were recorded."""

import math
import numbers
import sys
import warnings
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[np.float64]
Extent: TypeAlias = tuple[tuple[float, float], tuple[float, float]]
Seed: TypeAlias = int | np.random.Generator | None


class MissingValuesWarning(UserWarning):
    """Rows with a missing value were left out."""


@dataclass(frozen=True)
class Rows:
    """The complete rows of some columns, each column's range, and which rows those were."""

    columns: tuple[Array, ...]
    ranges: tuple[tuple[float, float], ...]
    kept: NDArray[np.bool_] | None  # None when no row was dropped

    def restore(self, values: NDArray[Any], fill: float = np.nan) -> NDArray[Any]:
        """Put one result per complete row back among all the rows."""
        if self.kept is None:
            return values
        restored = np.full((len(self.kept), *values.shape[1:]), fill, dtype=values.dtype)
        restored[self.kept] = values
        return restored


def as_floats(values: ArrayLike, name: str) -> Array:
    """Numbers of any shape as floats, with NaN for every spelling of missing."""
    if isinstance(values, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(values), np.nan, as_floats(values.data, name))
    if type(values).__name__.endswith("GroupBy"):
        raise TypeError(f"{name} is a groupby; pass one group at a time: `for key, group in ...`.")
    array = np.asarray(values)
    if array.dtype.kind == "O":
        floats = [_as_float(value, name) for value in array.flat]
        return np.array(floats, dtype=float).reshape(array.shape)
    if array.dtype.kind in "mM":
        raise TypeError(f"{name} holds dates or durations; pass numbers, such as elapsed days.")
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold real numbers; got {array.ravel()[:3].tolist()}.")
    return array.astype(float, copy=False)


def is_missing(value: object) -> bool:
    """Whether this is None, pandas' NA, or a NaN of any type."""
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


def _as_float(value: Any, name: str) -> float:
    if not hasattr(value, "__len__") and is_missing(value):
        return np.nan
    if not isinstance(value, numbers.Number | np.bool_):
        raise TypeError(f"{name} must hold real numbers; got {value!r}.")
    return float(value)  # type: ignore[arg-type]


def as_column(values: ArrayLike, name: str) -> Array:
    """One column of numbers, missing values included."""
    if hasattr(values, "columns"):
        raise TypeError(f"{name} must be one column, such as table['x']; got a whole table.")
    column = as_floats(values, name)
    if column.ndim != 1:
        raise ValueError(f"{name} must be one column of numbers; got shape {column.shape}.")
    return column


def column_names(*given: Any) -> tuple[str, ...]:
    """What the columns of some tables or series are called, unless one has no name."""
    names = [name for g in given for name in getattr(g, "columns", [getattr(g, "name", None)])]
    return tuple(names) if all(isinstance(name, str) and name for name in names) else ()


def complete_rows(**named: ArrayLike) -> Rows:
    """Columns of equal length, without the rows that miss a value in any of them."""
    columns = {name: as_column(values, name) for name, values in named.items()}
    lengths = {name: len(column) for name, column in columns.items()}
    if len(set(lengths.values())) > 1:
        raise ValueError(f"The columns must have one length; got {lengths}.")
    ranges, kept = _ranges(columns), None
    if np.isnan(ranges).any():
        kept = ~np.logical_or.reduce([np.isnan(column) for column in columns.values()])
        columns = {name: column[kept] for name, column in columns.items()}
        ranges = _ranges(columns)
        message = f"Left out {np.sum(~kept):,} of {len(kept):,} rows with a missing value."
        warnings.warn(message, MissingValuesWarning, stacklevel=_depth_of_caller())
    for name, (low, high) in zip(columns, ranges, strict=True):
        if low == -np.inf or high == np.inf:
            count = np.isinf(columns[name]).sum()
            raise ValueError(f"{name} must be finite; it holds {count:,} infinite value(s).")
    return Rows(tuple(columns.values()), ranges, kept)


def _depth_of_caller() -> int:
    """How many calls up the user's own code is, so that a warning points there."""
    depth = 1
    while sys._getframe(depth).f_globals.get("__name__", "").startswith("kdelib."):
        depth += 1
    return depth


def _ranges(columns: dict[str, Array]) -> tuple[tuple[float, float], ...]:
    """Each column's least and greatest value: NaN and infinity show up here at no extra cost."""
    for name, column in columns.items():
        if len(column) == 0:
            raise ValueError(f"{name} needs at least one value that is not missing; got none.")
    return tuple((float(column.min()), float(column.max())) for column in columns.values())


def complete_points(points: ArrayLike) -> Rows:
    """The complete rows of (n,) or (n, d) points, one column per dimension."""
    array = as_floats(points, "points")
    if array.ndim == 1:
        return complete_rows(points=array)
    if array.ndim != 2 or array.shape[1] == 0:
        raise ValueError(f"points must have shape (n,) or (n, d); got {array.shape}.")
    return complete_rows(**{f"column {i} of points": column for i, column in enumerate(array.T)})


def weighted_rows(weights: ArrayLike | None, **named: ArrayLike) -> tuple[Rows, Array | None]:
    """The complete rows that have some weight, and their shares of it (None without weights)."""
    if weights is None:
        return complete_rows(**named), None
    rows = complete_rows(**named, weights=weights)
    (*columns, given), (least, most) = rows.columns, rows.ranges[-1]
    if least < 0 or most == 0:
        raise ValueError(f"weights must not be negative, nor all zero; got a weight of {least:g}.")
    shares = given / most
    kept = {name: column[shares > 0] for name, column in zip(named, columns, strict=True)}
    return complete_rows(**kept), shares[shares > 0] / shares.sum()


def finite_number(
    value: object, name: str, low: float = -math.inf, high: float = math.inf, *, ends: bool = True
) -> float:
    """A finite number within limits, which it may equal only if `ends`."""
    real = isinstance(value, numbers.Real) and not isinstance(value, bool)
    number = float(value) if real else math.nan  # type: ignore[arg-type]
    if not (low < number < high or (ends and number in (low, high) and math.isfinite(number))):
        words = (" at least", " at most") if ends else (" above", " below")
        limits = [f"{w} {x:g}" for w, x in zip(words, (low, high), strict=True) if math.isfinite(x)]
        raise ValueError(f"{name} must be a finite number{' and'.join(limits)}; got {value!r}.")
    return number


def positive_numbers(values: ArrayLike, name: str) -> Array:
    """One or more finite numbers above zero, in any shape."""
    given = np.asarray(values, dtype=object)
    checked = [finite_number(value, name, 0, ends=False) for value in list(given.flat) or [values]]
    return np.reshape(checked, given.shape)


def rectangle(extent: ArrayLike) -> Extent:
    """A finite region of the plane that has some area."""
    ends = as_floats(extent, "extent")
    if ends.shape != (2, 2) or not all(0 < high - low < np.inf for low, high in ends.tolist()):
        raise ValueError(
            f"extent must be ((x0, x1), (y0, y1)), finite, with x0 < x1 and y0 < y1; "
            f"got {ends.tolist()}."
        )
    (x0, x1), (y0, y1) = ends.tolist()
    return (x0, x1), (y0, y1)


def whole_number(value: object, name: str, *, least: int = 1, most: int) -> int:
    """A whole number within limits."""
    if (
        isinstance(value, bool)
        or not isinstance(value, numbers.Integral)
        or not least <= int(value) <= most
    ):
        raise ValueError(f"{name} must be a whole number from {least} to {most:,}; got {value!r}.")
    return int(value)


def rounding_error(size: float) -> float:
    """Numbers of this size that are closer than this, like 0.3 and 0.1 + 0.2, are one value."""
    return 4 * math.ulp(size)


def tally(ordered: Array) -> tuple[Array, NDArray[np.intp]]:
    """The distinct values of a sorted column, and how often each occurs."""
    low, middle, high = ordered[len(ordered) * np.array([1, 2, 3]) // 4]
    tolerance = rounding_error(middle) + 1e-10 * (high - low)  # as in 100.3 - 100.1 and 0.2
    starts = np.r_[0, np.flatnonzero(np.diff(ordered) > tolerance) + 1]
    return ordered[starts], np.diff(starts, append=len(ordered))


def recording_unit(values: ArrayLike) -> float:
    """The step to which most of the values were rounded, or 0 if they show none.

    Where values repeat, it is the usual gap from a row's value to the next one that is at least a
    quarter as common. That looks past stray and imputed values, and finds the step of heaped or
    converted ones. Otherwise it is the largest step that divides nearly every gap. Two values, or
    a short list of prices, prove no step, so they get the unit of their last digit, 1 at most.

    Parameters
    ----------
    values : array_like
        One column of numbers.

    Returns
    -------
    float
        The unit. It is 0 for a constant.

    Examples
    --------
    >>> recording_unit([2.2, 2.8, 3.7, 5.3, 5.7])
    0.1
    >>> recording_unit([55, 60, 65, 70, 75] * 20 + [66.37]), recording_unit([9.99, 49.99] * 20)
    (5.0, 0.01)
    """
    return tallied_unit(*tally(np.sort(complete_rows(values=values).columns[0])))


def tallied_unit(values: Array, counts: NDArray[np.intp]) -> float:
    """`recording_unit`, from a `tally`."""
    if len(values) < 2:
        return 0.0
    digit = _last_digit(values, counts)

    def proven(step: float, on_it: Array) -> bool:
        """Five values prove a step. Three do if it is at most 1, or they are no short decimals."""
        distinct = len(np.unique(on_it))
        return distinct >= 5 or (distinct >= 3 and (not digit or step < 1.001))

    divisor = _common_divisor(values, counts)
    finest = divisor[0] if proven(*divisor) and (not digit or _whole(divisor[0] / digit)) else digit
    usual = _usual_gap(values, counts, finest)
    return float(f"{usual[0] if proven(*usual) else finest:.10g}")


def _whole(steps: Array | float) -> NDArray[np.bool_]:
    """Which are whole numbers, give or take the error of single precision."""
    return np.asarray(np.abs(steps - np.rint(steps)) <= np.minimum(3e-4 * np.abs(steps), 0.02))


def _last_digit(values: Array, counts: NDArray[np.intp]) -> float:
    """The largest of 1, 0.1, 0.01, ... that nearly all the values are multiples of, or 0."""
    some = slice(None, None, 1 + len(values) // 200)
    units = 10.0 ** -np.arange(13)
    steps = values[some].clip(-1e15, 1e15) / units[:, None]
    exact = (np.abs(steps - np.rint(steps)) <= 1e-14 * np.abs(steps)) & (np.abs(steps) < 1e10)
    return float(units[np.average(exact, 1, np.sqrt(counts[some])) > 0.9].max(initial=0))


def _common_divisor(values: Array, counts: NDArray[np.intp]) -> tuple[float, Array]:
    """The largest step that divides nearly every gap, and the values at the ends of those gaps."""
    lefts = np.arange(0, len(values) - 1, 1 + len(values) // 200)
    gaps = values[lefts + 1] - values[lefts]
    strays = max(len(gaps) // 15, int(counts.mean() >= 4))  # each spoils two gaps
    bases = np.quantile(gaps, [0, 0.3, 0.6], method="higher")
    steps = np.sort(bases[:, None] / np.arange(1, 101), axis=None)[::-1]
    multiples = np.minimum(gaps, 1e9 * steps[:, None]) / steps[:, None]
    fits = _whole(multiples) & (multiples < 1e9)
    enough = fits.sum(axis=1) >= max(len(gaps) - 2 * strays, len(gaps) // 2 + 1)
    if not enough.any():
        return 0.0, values[:0]
    fit, multiple = fits[enough.argmax()], multiples[enough.argmax()]
    step = gaps[fit].sum() / np.rint(multiple[fit]).sum()
    return step, values[np.r_[lefts[fit], lefts[fit] + 1]]


def _usual_gap(values: Array, counts: NDArray[np.intp], finest: float) -> tuple[float, Array]:
    """The gap that most rows have to a value at least a quarter as common, and those values."""
    if counts[counts >= 5].sum() < 0.4 * counts.sum():
        return 0.0, values[:0]
    values, counts = values[counts > 1], counts[counts > 1]
    rows = counts.cumsum().searchsorted(np.linspace(0, counts.sum(), 200))[:, None]
    outwards = np.arange(1, min(len(values), 100) + 1)
    rows, others = np.r_[rows, rows], np.r_[rows - outwards, rows + outwards]
    rival = (others >= 0) & (4 * np.r_[counts, 0][others.clip(-1, len(counts))] >= counts[rows])
    found = rival.any(axis=1)
    ends = values[np.c_[rows[found], others[found, rival[found].argmax(axis=1)]]]
    if not len(gaps := np.ptp(ends, axis=1)):
        return 0.0, values[:0]
    usual = np.quantile(gaps, 0.5, method="lower")
    same = near = np.abs(gaps - usual) < 1e-3 * usual
    if usual > 1.5 * finest:  # whole inches, turned into whole cm, lie 2 or 3 apart
        near = same | (np.abs(gaps - usual) < 1.01 * finest) & (gaps > 1.5 * finest)
    chosen = near if near.mean() > 0.8 and same.sum() < 0.85 * near.sum() else same
    return gaps[chosen].mean(), ends[chosen & (chosen.mean() > 0.5)].ravel()
