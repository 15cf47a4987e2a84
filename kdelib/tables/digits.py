"""Turn a column of digits into numbers: the same floats as Python's, several times as fast."""

import re
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kdelib.samples import Array
from kdelib.tables.cells import Cells, Indices, Letters, blockwise
from kdelib.tables.values import OTHER, SPACES, marks, undress

EXACT_DIGITS, MOST_DIGITS = 15, 19  # of a whole number that always fits a float, and 64 bits
MOST_POWER = 250  # of ten, well clear of overflow


def as_floats(cells: Cells, forms: list[str], mark: str) -> Array:
    """Each cell's value, or NaN. `forms` has the bare number in each of the cells' shapes."""
    shapes = cells.shapes
    forms = [form.lower() if mark in marks(form) else "" for form in forms]
    mantissas = [form.partition("e")[0] for form in forms]
    signs = shapes.each(
        (-1 if f.startswith(("-", "−")) else 1 if f else np.nan for f in forms), float
    )
    places = [len(mantissa.partition(mark)[2]) for mantissa in mantissas]
    lengths = [sum(map(str.isdigit, mantissa)) for mantissa in mantissas]
    whole = blockwise(_spell, cells.letters)
    if max(lengths) <= EXACT_DIGITS and not re.search("e|inf", "".join(forms)):
        exact: Array = signs * whole / shapes.each((10**n for n in places), float)  # one rounding
        return exact
    powers = -shapes.each(places, np.intp)
    if (rows := shapes.each(("e" in form for form in forms), bool)).any():
        whole[rows], exponents = _scientific(cells[rows])
        powers[rows] += exponents
    sizes = blockwise(_scale, whole, powers)
    rare = (n > MOST_DIGITS or "inf" in form for n, form in zip(lengths, forms, strict=True))
    rows = shapes.each(rare, bool) | (np.abs(powers) > MOST_POWER)
    plain = str.maketrans(mark + "−", ".-", OTHER[mark] + SPACES)
    texts = (text if marks(text) else undress(text)[0] for text in cells[rows].texts())
    sizes[rows] = [abs(float(text.translate(plain))) for text in texts]
    signed: Array = signs * sizes
    return signed


def as_integers(cells: Cells) -> NDArray[np.int64]:
    """Each cell's value to its last digit, given that all are whole and fit."""
    signs = cells.shapes.each((-1 if s[0] in "-−" else 1 for s in cells.shapes.texts), np.int64)
    whole: NDArray[np.int64] = signs * blockwise(_spell, cells.letters).astype(np.int64)
    return whole


def _spell(letters: Letters) -> NDArray[np.uint64]:
    """The whole number that each row's digits spell, whatever stands between them.

    Neighbours are joined in pairs, then fours, then eights, each in the smallest type that fits.
    """
    values = np.ascontiguousarray(letters.T) - np.uint8(ord("0"))
    is_digit = values < 10
    values, scales = values * is_digit, is_digit * np.uint8(9) + np.uint8(1)
    for kind in (np.uint8, np.uint16, np.uint32):
        right: NDArray[Any] = scales[1::2].astype(kind)
        values, scales = values[::2] * right + values[1::2], scales[::2] * right
    whole = np.zeros(len(letters), np.uint64)
    for value, scale in zip(values, scales, strict=True):
        whole = whole * scale + value
    return whole


def _scientific(cells: Cells) -> tuple[NDArray[np.uint64], Indices]:
    """The digits before each cell's e, and the exponent after it."""
    at = cells.starts + ((cells.letters | 32) == ord("e")).argmax(axis=1)
    before, after = Cells(cells.data, cells.starts, at), Cells(cells.data, at + 1, cells.ends)
    exponents = blockwise(_spell, after.letters).clip(max=10_000).astype(np.intp)
    negative = after.letters[:, 0] == ord("-")
    return blockwise(_spell, before.letters), np.where(negative, -exponents, exponents)


def _scale(whole: NDArray[np.uint64], powers: Indices) -> Array:
    """whole × 10^power. Each factor is held as two floats, so only the last step rounds."""
    last_bits = np.where(whole < 2**53, 0, whole & np.uint64(2047))
    x, x_rest = (whole - last_bits).astype(float), last_bits.astype(float)
    y, y_rest = _powers_of_ten().take(powers + MOST_POWER, axis=1, mode="clip")
    (a, b), (c, d), product = _halves(x), _halves(y), x * y
    lost = ((a * c - product) + a * d + b * c) + b * d  # exactly, by Dekker's method
    scaled: Array = product + (lost + x * y_rest + x_rest * y)
    return scaled


def _halves(x: Array) -> tuple[Array, Array]:
    """Two floats of 26 bits that add up to x, so that products of them are exact."""
    spread = x * (2**27 + 1)
    high = spread - (spread - x)
    return high, x - high


@cache
def _powers_of_ten() -> Array:
    """The nearest float to each, and what that lacks."""
    exact = [Fraction(10) ** power for power in range(-MOST_POWER, MOST_POWER + 1)]
    return np.array([[float(x) for x in exact], [float(x - Fraction(float(x))) for x in exact]])
