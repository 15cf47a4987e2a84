"""Turn a column of cells into numbers, once the rules have said how each is written."""

from string import ascii_letters, digits
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kdelib.samples import Array
from kdelib.tables.cells import Cells
from kdelib.tables.values import marks, undress

EXACT_DIGITS = 15  # of a whole number that always fits a float


def as_floats(cells: Cells, forms: list[str], mark: str) -> Array:
    """Each cell's value, or NaN. `forms` has the bare number in each of the cells' shapes."""
    shapes, numbers = cells.shapes, np.full(len(cells), np.nan)
    usable = shapes.each((mark in marks(form) for form in forms), bool)
    dressed = shapes.each(map(str.__ne__, forms, shapes.texts), bool) & usable
    numbers[usable & ~dressed] = _parsed(cells.letters[usable & ~dressed], mark, float)
    if dressed.any():
        amounts = cells[dressed].distinct
        bare = Cells.of(undress(text)[0] for text in amounts.texts)
        numbers[dressed] = _parsed(bare.letters, mark, float)[amounts.codes]
    return numbers


def as_integers(cells: Cells, mark: str) -> NDArray[np.int64]:
    """Each cell's value to its last digit, given that all are whole and fit."""
    return _parsed(cells.letters, mark, np.int64)


def _parsed(letters: NDArray[np.uint8], mark: str, kind: type) -> NDArray[Any]:
    """The rows as plain numbers, one to a line, for NumPy to read."""
    text = np.pad(letters, [(0, 0), (0, 1)], constant_values=ord("\n")).tobytes()
    unwanted = bytes(set(range(256)) - set(f"\n+-{mark}{digits}{ascii_letters}".encode()))
    plain = text.replace("−".encode(), b"-").translate(bytes.maketrans(b",", b"."), unwanted)
    return np.fromstring(plain, kind, sep="\n")
