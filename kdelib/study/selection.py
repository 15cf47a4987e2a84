"""The columns that a study is about, and an account of the rows that it cannot use."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from kdelib.samples import Array, rounding_error
from kdelib.study.columns import Column
from kdelib.tables.amounts import numbers_in

LEAST_ROWS = 5
SMALLEST, LARGEST = 1e-30, 1e30  # of a column's range, and of a value


@dataclass(frozen=True)
class Selection:
    """The usable rows of one or two columns. `left_out` counts each other row under one reason."""

    origin: str
    columns: list[Column]
    rows: int
    left_out: dict[str, int]


def select(
    table: pd.DataFrame, names: Sequence[str], origin: str, *, decimal: str | None = None
) -> Selection:
    """Take the named columns from a table, which `origin` describes to the reader.

    Examples
    --------
    >>> table = pd.DataFrame({"Age": [31, 45, None, 22, 60, 38]})
    >>> select(table, ["age"], "a survey").left_out
    {'a missing value in “Age”': 1}
    """
    found = [_find(name, list(table.columns)) for name in names]
    if len(set(found)) < len(found):
        raise ValueError(f"x and y must be different columns; got {found[0]!r} twice.")
    kept, left_out, numbers = np.ones(len(table), dtype=bool), {}, []
    for name in found:
        values, faults = _numbers(table[name], decimal)
        faults |= {"a missing value": np.isnan(values), "an infinite value": np.isinf(values)}
        for fault, rows in faults.items():
            if count := int(np.sum(rows & kept)):
                left_out[f"{fault} in “{name}”"] = count
            kept &= ~rows
        numbers.append(values)
    if kept.sum() < LEAST_ROWS:
        raise ValueError(
            f"At least {LEAST_ROWS} rows must have numbers in {' and '.join(map(repr, found))}; "
            f"got {kept.sum()} of {len(table):,}."
        )
    columns = [_checked(str(name), v[kept]) for name, v in zip(found, numbers, strict=True)]
    return Selection(origin, columns, len(table), left_out)


def _find(name: str, names: list[str]) -> str:
    """The column of that name, give or take case, quotes and underscores if there is no doubt."""

    def plain(text: str) -> str:
        return unicodedata.normalize("NFC", str(text)).replace("_", " ").strip(" '").casefold()

    matches = [name] if name in names else [n for n in names if plain(n) == plain(name)]
    if len(matches) != 1:
        raise ValueError(
            f"No column is named {name!r}. The columns are {', '.join(map(repr, names))}."
        )
    return matches[0]


def _numbers(
    column: "pd.Series[str]", decimal: str | None
) -> tuple[Array, dict[str, NDArray[np.bool_]]]:
    """A column as numbers, and which rows held a stray word instead."""
    found = numbers_in(column, str(column.name), decimal=decimal)
    values = np.where(found.left_out["infinite"], np.inf, found.values)
    return values, {f"text, such as “{found.stray[:40]}”,": found.left_out["text"]}


def _checked(name: str, values: Array) -> Column:
    size = float(np.abs(values).max())
    if size <= LARGEST and np.ptp(values) <= 1000 * rounding_error(size):
        raise ValueError(f"Column {name!r} must vary; every usable value is {values[0]:g}.")
    if size > LARGEST or np.ptp(values) < SMALLEST:
        raise ValueError(
            f"Column {name!r} must stay below {LARGEST:g} and span at least {SMALLEST:g}; "
            f"got {values.min():g} to {values.max():g}. Change its units."
        )
    return Column(name, values)
