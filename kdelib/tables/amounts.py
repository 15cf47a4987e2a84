"""The numbers in one chosen column, whatever else it holds, with an account of the rest."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kdelib.samples import Array, as_column
from kdelib.tables import values
from kdelib.tables.cells import Cells
from kdelib.tables.columns import ambiguity
from kdelib.tables.digits import as_floats
from kdelib.tables.values import is_word, marks, undress

MOST_TEXT = 0.25  # of the filled cells, beyond which a column is not one of numbers


@dataclass(frozen=True)
class Numbers:
    """A column as numbers.

    Attributes
    ----------
    values : ndarray
        One for each row, and NaN where the row is left out.
    left_out : dict
        For each of "missing", "infinite" and "text", which rows are left out for that reason.
    stray : str
        The first cell of stray text, if there is any.
    unit : str
        What was written beside the numbers, such as "$" or "%", if anything.
    """

    values: Array
    left_out: dict[str, NDArray[np.bool_]]
    stray: str = ""
    unit: str = ""

    @property
    def counts(self) -> dict[str, int]:
        """How many rows are left out for each reason."""
        return {reason: int(rows.sum()) for reason, rows in self.left_out.items()}


def numbers_in(column: Any, name: str, *, decimal: str | None = None) -> Numbers:
    """Read a column of numbers, money or percentages, among which some cells may be text.

    Examples
    --------
    >>> found = numbers_in(["$1,200.50", "$80", None, "ask", "($5)"], "price")
    >>> found.values.tolist(), found.unit, found.counts
    ([1200.5, 80.0, nan, nan, -5.0], '$', {'missing': 1, 'infinite': 0, 'text': 1})
    """
    array = np.asarray(column, object if isinstance(column, list | tuple) else None)
    if array.ndim != 1 or array.dtype.kind not in "OUT" or not _any_text(array):
        numbers = as_column(column, repr(name))
        return _account(numbers, np.zeros(len(numbers), bool))
    cells = Cells.of(_spell(cell, decimal or ".") for cell in array.tolist())
    if code := _first_code(cells):
        raise ValueError(f"Column {name!r} holds codes, such as {code!r}, not amounts.")
    forms, unit = _bare_numbers(cells, name)
    stray = cells.shapes.each(map(is_word, forms), bool)
    filled = cells.shapes.each((form not in values.NO_NUMBER for form in forms), bool)
    if stray.sum() > MOST_TEXT * filled.sum():
        raise ValueError(
            f"Column {name!r} must hold plain numbers; got {cells.first(stray)[:40]!r}."
        )
    numbers = as_floats(cells, forms, _mark(cells, forms, unit, name, decimal))
    return _account(numbers, stray, cells.first(stray) if stray.any() else "", unit)


def _any_text(array: NDArray[Any]) -> bool:
    return any(isinstance(cell, str) for cell in array)


def _spell(cell: Any, mark: str) -> str:
    """A cell as text. A float among text gets an exponent, so that its point is not in doubt."""
    return f"{cell:.16e}".replace(".", mark) if isinstance(cell, float) else str(cell)


def _account(numbers: Array, text: NDArray[np.bool_], stray: str = "", unit: str = "") -> Numbers:
    left_out = {"missing": np.isnan(numbers) & ~text, "infinite": np.isinf(numbers), "text": text}
    return Numbers(np.where(np.isfinite(numbers), numbers, np.nan), left_out, stray, unit)


def _first_code(cells: Cells) -> str:
    """An example, if the cells are codes. Hours, months and times, such as 0515, are numbers."""
    shapes = cells.shapes
    coded = shapes.each((bool(re.match(r"0\d{4}|\d+E", shape)) for shape in shapes.texts), bool)
    return cells.first(coded) if coded.any() and values.are_codes(shapes.texts) else ""


def _bare_numbers(cells: Cells, name: str) -> tuple[list[str], str]:
    """Each shape without the column's unit, and that unit. Rare other units are stray text."""
    shapes = cells.shapes.texts
    parts = [undress(shape) for shape in shapes]
    tally: Counter[str] = Counter()
    for (form, unit), count in zip(parts, np.bincount(cells.shapes.codes).tolist(), strict=True):
        tally[unit] += count if marks(form) else 0
    (usual, most), *others = tally.most_common()
    rivals = [unit for unit, count in others if count > MOST_TEXT * (most + count)]
    if usual and any(rivals):
        raise ValueError(f"Column {name!r} mixes units: {usual!r} and {max(rivals)!r}. Use one.")
    same = {usual, ""} if re.fullmatch(values.MONEY, usual) else {usual}  # 0.5 among % is unclear
    forms = [
        form if unit in same or not marks(form) or not form.strip("0") else f"{shape} (text)"
        for shape, (form, unit) in zip(shapes, parts, strict=True)
    ]
    return forms, usual


def _mark(cells: Cells, forms: list[str], unit: str, name: str, decimal: str | None) -> str:
    """The decimal mark: the one given, or else the one that the column proves."""
    proven = values.proven_marks(forms)
    if len(proven) > 1:
        raise ValueError(f"Column {name!r} mixes decimal points and decimal commas.")
    unsure = cells.shapes.each(map(values.is_two_faced, forms), bool)
    if proven and decimal not in (None, *proven) and unsure.any():
        raise ValueError(f"Column {name!r} has numbers whose decimal mark is not {decimal!r}.")
    dollars = unit in ("$", "£", "¥") and not any("." in form for form in forms)
    if unsure.any() and not (proven or decimal or dollars):
        raise ValueError(ambiguity(cells.first(unsure), name))
    return min(proven, default=decimal or ".")
