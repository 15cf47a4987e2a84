"""Decide what each column holds, and which mark is the decimal one."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from kdelib.tables import values
from kdelib.tables.cells import Cells, Coded
from kdelib.tables.digits import EXACT_DIGITS, as_floats, as_integers
from kdelib.tables.grid import BLANKS, Grid
from kdelib.tables.values import FALSE, MISSING, NO_NUMBER, TRUE, is_word, marks

Column: TypeAlias = NDArray[Any] | Coded  # text stays coded until it is handed over

USUAL = {",": ".", BLANKS: ".", ";": ","}  # the decimal mark that goes with a separator
GLANCE = 50  # cells that show whether a column is mostly numbers


def holds_numbers(cells: Cells) -> bool:
    """Whether every cell is a number or missing."""
    if any(map(is_word, cells[:3].texts())):
        return False
    return not any(map(is_word, cells.shapes.texts)) and not values.are_codes(cells.shapes.texts)


def _mostly_amounts(cells: Cells) -> bool:
    return values.mostly_amounts(cells[:: len(cells) // GLANCE + 1].texts())


def find_decimal(
    columns: dict[str, Cells], numeric: dict[str, Cells], body: Grid, doubts: list[str]
) -> str | None:
    """The decimal mark that the numbers prove, or failing that the one usual with the separator."""
    usual = USUAL.get(body.separator, ".")
    proven = values.proven_marks(s for cells in numeric.values() for s in cells.shapes.texts)
    proven = proven or values.proven_marks(
        values.undress(shape)[0]
        for name, cells in columns.items()
        if name not in numeric and _mostly_amounts(cells)
        for shape in cells.shapes.texts
    )
    if proven:
        return usual if usual in proven else proven.pop()
    mark = "." if body.separator == "," else None
    for name, cells in numeric.items():
        shapes = cells.shapes.texts
        unsure = cells.shapes.each(map(values.is_two_faced, shapes), bool)
        if not unsure.any():
            continue
        example, line = cells.first(unsure), body.line(int(unsure.argmax()))
        message = ambiguity(example, name, f" (line {line})")
        unusual = any(values.OTHER[usual] in shape for shape in shapes)
        beside_hundreds = any(shape.lstrip("-") in ("11", "111") for shape in shapes)
        if unusual or (beside_hundreds and body.separator != ","):
            raise ValueError(message)
        if body.separator not in USUAL and mark is None:
            doubts.append(f"{message} It was taken for a decimal mark.")
        mark = usual
    return mark


def ambiguity(cell: str, name: str, where: str = "") -> str:
    """What to say of a number such as 1,234."""
    return (
        f"{cell!r} in column {name!r} may have a decimal mark or a thousands separator{where}. "
        "Save the table without separators, or pass decimal='.' or ','."
    )


def as_numbers(cells: Cells, mark: str) -> Column:
    """Integers if all are written so, and otherwise floats; or text, if floats would lose some."""
    shapes = cells.shapes.texts
    written = [shape for shape in shapes if shape not in NO_NUMBER]
    if not all(mark in marks(shape) for shape in written):
        return as_text(cells)
    whole = not any(mark in shape or any(map(str.isalpha, shape)) for shape in written)
    complete = len(written) == len(shapes)
    numbers = as_floats(cells, shapes, mark)
    if not whole or not any(sum(map(str.isdigit, shape)) > EXACT_DIGITS for shape in written):
        return numbers.astype(np.int64) if whole and complete else numbers
    largest = np.nanmax(np.abs(numbers))
    if complete and largest < 2**63:
        return as_integers(cells, mark)
    return numbers if largest < 2**53 else as_text(cells)


def as_text(cells: Cells) -> Column:
    """Text, with "" for what is missing; or truth values, if that is all there is."""
    distinct = cells.distinct
    texts = ["" if text in MISSING else text for text in distinct.texts]
    if all(text in TRUE or text in FALSE or not text for text in texts):
        truths = [text in TRUE if text else np.nan for text in texts]
        return distinct.each(truths, bool if all(texts) else object)
    return Coded(texts, distinct.codes)


def why_text(cells: Cells, mark: str) -> str:
    """Why a column that is mostly numbers was read as text; for any other column, nothing."""
    if not _mostly_amounts(cells):
        return ""
    shapes = cells.shapes
    if (words := shapes.each(map(is_word, shapes.texts), bool)).any():
        return f"{cells.first(words)[:60]!r} is not a plain number"
    odd = shapes.each((bool(marks(s)) and mark not in marks(s) for s in shapes.texts), bool)
    if odd.any():
        return f"{cells.first(odd)!r} is not a number when the decimal mark is {mark!r}"
    return ""


def as_amounts(cells: Cells, mark: str) -> NDArray[np.float64]:
    """The number in each cell that has one, whatever its unit."""
    return as_floats(cells, [values.undress(shape)[0] for shape in cells.shapes.texts], mark)
