"""The columns that a study is about, and an account of the rows that it cannot use."""

import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from kdelib.lloyd import Labels
from kdelib.samples import Array, rounding_error, tally
from kdelib.study.ties import Mask, missing_codes
from kdelib.tables.amounts import Numbers, numbers_in

Table: TypeAlias = Any  # a DataFrame, or a mapping of names to columns
Faults: TypeAlias = list[tuple[str, str | float | None, Mask]]

LEAST_ROWS, MOST_LEVELS = 5, 60
SMALLEST, LARGEST = 1e-30, 1e30  # of a column's range, and of a value


@dataclass(frozen=True)
class Omission:
    """Some `rows` left out for one `reason` in one `column`, with the word or code, if any."""

    column: str
    reason: str  # "text", "code", "missing" or "infinite"
    rows: int
    value: str | float | None = None


@dataclass(frozen=True, eq=False)
class Selection:
    """The usable rows of the chosen columns. Each other row is left out under one reason."""

    names: list[str]
    numbers: list[Array]
    signs: list[str]  # such as $ or %, if the numbers were written with one
    rows: int
    left_out: tuple[Omission, ...]
    levels: list[str]
    labels: Labels | None


def select(table: Table, names: Sequence[Any], by: Any, decimal: str | None) -> Selection:
    """Take columns of numbers from a table, and a column of labels unless `by` is None."""
    found = [_find(name, _names(table)) for name in (*names, by) if name is not None]
    if twice := [name for name in found if found.count(name) > 1]:
        raise ValueError(f"x, y and by must be different columns; got {twice[0]!r} twice.")
    read = [_numbers(table[name], name, decimal) for name in found[: len(names)]]
    numbers, faults = [column.values + 0.0 for column in read], list(map(_faults, read))  # no -0
    words = None if by is None else _words(table[found[-1]])
    faults += [] if words is None else [[("missing", None, words == "")]]
    kept, left_out = _usable(found, faults)
    if kept.sum() < LEAST_ROWS:
        raise ValueError(
            f"At least {LEAST_ROWS} rows must have values in {' and '.join(map(repr, found))}; "
            f"got {kept.sum()} of {len(kept):,}."
        )
    numbers = [_checked(name, values[kept]) for name, values in zip(found, numbers, strict=False)]
    levels, labels = ([], None) if words is None else _levels(found[-1], words[kept])
    signs = [column.unit for column in read]
    return Selection(list(map(str, found)), numbers, signs, len(kept), left_out, levels, labels)


def numerical_columns(table: Table, *, decimal: str | None = None) -> list[Any]:
    """The names of the columns that `examine` would accept as x.

    Examples
    --------
    >>> numerical_columns({"town": list("abcde"), "age": [31, 45, 22, 60, 38]})
    ['age']
    """

    def usable(name: Any) -> bool:
        try:
            return bool(select(table, [name], None, decimal))
        except ValueError:
            return False

    return list(filter(usable, _names(table)))


def origin_of(file_name: str, sheet: str | None = None) -> str:
    """How the report names a file."""
    return f"the file “{file_name}”" + (f", sheet “{sheet}”" if sheet else "")


def _names(table: Table) -> list[Any]:
    if not hasattr(table, "columns") and not hasattr(table, "keys"):
        raise TypeError(
            "table must be a DataFrame, or a mapping of names to columns such as read_columns "
            f"returns; got {type(table).__name__}."
        )
    return list(table.columns if hasattr(table, "columns") else table.keys())


def _find(name: Any, names: list[Any]) -> Any:
    """The column of that name, give or take case, quotes and underscores if there is no doubt."""

    def plain(text: Any) -> str:
        return unicodedata.normalize("NFC", str(text)).replace("_", " ").strip(" '").casefold()

    if np.ndim(name) and not isinstance(name, tuple):
        raise TypeError(
            f"x, y and by must each be the name of a column; got {type(name).__name__}."
        )
    matches = [n for n in names if n == name] or [n for n in names if plain(n) == plain(name)]
    if len(matches) != 1:
        problem = "More than one column is" if name in matches else "No column is"
        raise ValueError(
            f"{problem} named {name!r}. The columns are {', '.join(map(repr, names))}."
        )
    return matches[0]


def _numbers(column: Any, name: Any, decimal: str | None) -> Numbers:
    try:
        return numbers_in(column, name, decimal=decimal)
    except TypeError as error:  # dates, say: to the reader, one refusal like any other
        raise ValueError(f"Column {error}") from None


def _faults(found: Numbers) -> Faults:
    """The rows that hold no measurement, for each reason."""
    finite = found.values[~np.isnan(found.values)]
    codes = missing_codes(*tally(np.sort(finite))).tolist() if len(finite) else []
    faults: Faults = [("text", found.stray[:40], found.left_out["text"])]
    faults += [("code", code, found.values == code) for code in codes]
    return faults + [(reason, None, found.left_out[reason]) for reason in ("missing", "infinite")]


def _usable(names: list[Any], faults: list[Faults]) -> tuple[Mask, tuple[Omission, ...]]:
    lengths = {name: len(some[0][2]) for name, some in zip(names, faults, strict=True)}
    if len(set(lengths.values())) > 1:
        raise ValueError(f"The columns must have one length; got {lengths}.")
    kept, left_out = np.ones(lengths[names[0]], dtype=bool), []
    for name, some in zip(names, faults, strict=True):
        for reason, value, rows in some:
            if count := int(np.sum(rows & kept)):
                left_out.append(Omission(str(name), reason, count, value))
            kept &= ~rows
    return kept, tuple(left_out)


def _checked(name: Any, values: Array) -> Array:
    size = float(np.abs(values).max())
    if size <= LARGEST and np.ptp(values) <= 1000 * rounding_error(size):
        raise ValueError(f"Column {name!r} must vary; every usable value is {values[0]:g}.")
    if size > LARGEST or np.ptp(values) < SMALLEST:
        raise ValueError(
            f"Column {name!r} must stay below {LARGEST:g} and span at least {SMALLEST:g}; "
            f"got {values.min():g} to {values.max():g}. Change its units."
        )
    return values


def _words(column: Any) -> Any:
    """Labels of any kind as text, with "" for a missing one."""
    cells = np.asanyarray(column, dtype=None if hasattr(column, "dtype") else object)
    cells = (cells.astype("datetime64[us]") if cells.dtype.kind == "M" else cells).tolist()
    words = {cell: _word(cell) for cell in set(cells)}
    return np.array([words[cell] for cell in cells], dtype=object)


def _word(cell: Any) -> str:
    if cell is None or type(cell).__name__ in ("NAType", "NaTType") or cell != cell:
        return ""
    return (
        f"{cell:.12g}" if isinstance(cell, float) else str(cell).strip().removesuffix(" 00:00:00")
    )


def _levels(name: Any, words: Any) -> tuple[list[str], Labels]:
    """The distinct labels in order, numbers by their size, and which of them each row has."""
    levels = sorted(set(words))
    if not 2 <= len(levels) <= MOST_LEVELS:
        raise ValueError(
            f"Column {name!r} must name from 2 to {MOST_LEVELS} groups; got {len(levels):,}."
        )
    with suppress(ValueError):
        levels = sorted(levels, key=float)
    numbers = {level: number for number, level in enumerate(levels)}
    return levels, np.array([numbers[word] for word in words], dtype=np.intp)
