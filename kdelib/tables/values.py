"""What the text in a table's cells means: a number, a missing value, or just text."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    import pandas as pd


def _in_any_case(words: str) -> frozenset[str]:
    return frozenset(case(w) for w in words.split() for case in (str, str.upper, str.title))


MISSING = _in_any_case("na n/a n.a. NaN nan null <na> missing ? . #n/a #div/0! #value! #ref! #num!")
MISSING = MISSING - {"Na", "Nan"} | {""}  # sodium, and a name
NO_NUMBER = MISSING | _in_any_case("na nan none nil - -- – — ..")  # among words these have meanings


def _number(mark: str, groups: str) -> re.Pattern[str]:
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{groups}]\d{{3}})+|\d+)"
    digits = rf"(?:{whole}(?:[{mark}]\d*)?|[{mark}]\d+)(?:e[-+]?\d+)?"
    return re.compile(rf"[-+−]?(?:{digits}|inf|infinity)", re.ASCII | re.IGNORECASE)


SPACES = " \u00a0\u202f\u2009'’"  # may stand between thousands, whichever the decimal mark
OTHER = {".": ",", ",": "."}
NUMBER = {mark: _number(mark, OTHER[mark] + SPACES) for mark in OTHER}
DRESSED = re.compile(r"[^\w\s]{0,2} ?\d+([.,]\d+)*([^\w\s]{0,2}| \S{1,6})")  # $5, (5), 5%, 5 kg


class TableWarning(UserWarning):
    """A table was read, but part of it may not be what its author meant."""


def marks(cell: str) -> set[str]:
    """The decimal marks under which the cell is a number: both for 1,234, and neither for text."""
    return {mark for mark, number in NUMBER.items() if number.fullmatch(cell)}


def is_word(cell: str) -> bool:
    """Whether the cell is neither a number nor missing."""
    return cell not in NO_NUMBER and not marks(cell)


def mostly_numbers(cells: Iterable[str]) -> bool:
    """Whether numbers outnumber words."""
    return sum(1 if marks(cell) else -1 for cell in cells if cell not in NO_NUMBER) > 0


def proven_marks(cells: Iterable[str]) -> set[str]:
    """The marks that some cell must be using: 12,5 proves the comma, and 1,250 nothing."""
    return {mark for found in map(marks, set(cells)) if len(found) == 1 for mark in found}


def interpret(column: pd.Series[str], decimal: str | None) -> pd.Series[str] | pd.Series[float]:
    """A column of text as numbers if every cell is one, and otherwise as trimmed text."""
    import pandas as pd

    codes, distinct = column.factorize()
    cells = [str(cell).strip() for cell in distinct.tolist()]
    if not any(map(is_word, cells)):
        proven = {decimal} if decimal else proven_marks(cells)
        if not proven and (unsure := [c for c in cells if marks(c) and set(c) & {".", ","}]):
            raise ValueError(
                f"{unsure[0]!r} in column {column.name!r} may have a decimal mark or a thousands "
                "separator. Save the table without separators, or pass decimal='.' or ','."
            )
        mark = min(proven, default=".")
        odd = [c for c in cells if c not in NO_NUMBER and not NUMBER[mark].fullmatch(c)]
        if not odd:
            plain = str.maketrans(mark + "−", ".-", OTHER[mark] + SPACES)
            texts = pd.Series([None if c in NO_NUMBER else c.translate(plain) for c in cells])
            return pd.Series(pd.to_numeric(texts).reindex(codes).to_numpy(), name=column.name)
        _warn_of_text(column, f"{odd[0]!r} is not a number when the decimal mark is {mark!r}")
    else:
        some = [cells[code] for code in codes[codes >= 0][:1000]]
        if 2 * sum(bool(marks(cell) or DRESSED.fullmatch(cell)) for cell in some) > len(some) and (
            not all(re.fullmatch(r"\d+\.\d\d?\.\d+", cell) for cell in some)  # dates or versions
        ):
            _warn_of_text(column, f"{next(filter(is_word, cells))!r} is not a plain number")
    text = np.array([np.nan if cell in MISSING else cell for cell in cells] + [np.nan], object)
    return pd.Series(text[codes], dtype=column.dtype, name=column.name)


def _warn_of_text(column: pd.Series[str], reason: str) -> None:
    message = f"Column {column.name!r} was read as text, because {reason}."
    warnings.warn(message, TableWarning, stacklevel=5)
