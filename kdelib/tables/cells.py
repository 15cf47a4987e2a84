"""A column of cells, as stretches of a file's bytes, read without a Python step for each.

A million cells have only a few *shapes*: 16.99 and 23.45 are both 11.11. So the rules in
`values` are asked about each shape once, and NumPy does the rest.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from kdelib.tables.values import OTHER, SPACES, marks

Indices: TypeAlias = NDArray[np.intp]

WIDEST = 64  # bytes of a cell that decide its shape; the text must run on this far past its end
EXACT_DIGITS = 15  # a float holds any whole number of this many digits
FIRST_BYTES = np.array([256**n - 1 for n in range(9)], "<u8")  # masks that keep 0 to 8 bytes


def unquote(cell: bytes) -> str:
    """What a cell says, without the quotes and spaces around it."""
    text = cell.decode(errors="replace").strip()
    if len(text) > 1 and text[0] == text[-1] == '"':
        return text[1:-1].replace('""', '"').strip()
    return text


@dataclass(frozen=True)
class Coded:
    """Cells as a list of the different ones, and each row's place in that list."""

    texts: list[str]
    codes: Indices

    def each(self, answers: Iterable[Any], dtype: Any) -> NDArray[Any]:
        """An answer for every row, given one for each of the texts."""
        return np.array(list(answers), dtype)[self.codes]


@dataclass(frozen=True)
class Cells:
    """The cells `data[start:end]`, in UTF-8."""

    data: bytes
    starts: Indices
    ends: Indices

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Cells":
        """Cells that hold these texts."""
        encoded = [text.encode(errors="replace") for text in texts]
        lengths = np.fromiter(map(len, encoded), np.intp)
        ends = lengths.cumsum()
        return cls(b"".join(encoded) + bytes(WIDEST), ends - lengths, ends)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: slice | NDArray[Any]) -> "Cells":
        return Cells(self.data, self.starts[rows], self.ends[rows])

    def raw(self) -> list[bytes]:
        """Each cell as it was written."""
        spans = zip(self.starts.tolist(), self.ends.tolist(), strict=True)
        return [self.data[start:end] for start, end in spans]

    def texts(self) -> list[str]:
        """What each cell says."""
        return list(map(unquote, self.raw()))

    def first(self, rows: NDArray[np.bool_]) -> str:
        """What the first of the chosen cells says."""
        row = int(rows.argmax())
        return unquote(self.data[self.starts[row] : self.ends[row]])

    @cached_property
    def distinct(self) -> Coded:
        """The different cells."""
        if (self.ends - self.starts).max(initial=0) <= WIDEST:
            return _coded(self._bytes)
        places: dict[bytes, int] = {}
        codes = [places.setdefault(cell, len(places)) for cell in self.raw()]
        return Coded(list(map(unquote, places)), np.array(codes))

    @cached_property
    def shapes(self) -> Coded:
        """The different cells once every digit is a 1, except a 0 that begins a run of digits."""
        letters = self._bytes
        digit = letters - np.uint8(ord("0")) < 10
        changed = digit & (letters != ord("0"))
        changed.ravel()[1:] |= digit.ravel()[1:] & digit.ravel()[:-1]
        changed[:, 0] = digit[:, 0] & (letters[:, 0] != ord("0"))
        return _coded(letters + changed * (np.uint8(ord("1")) - letters))

    def numbers(self, forms: list[str], mark: str) -> NDArray[np.float64]:
        """Each cell's value, or NaN. `forms` has the bare number in each of the shapes."""
        forms = [form if mark in marks(form) else "" for form in forms]
        signs = [np.nan if not form else -1 if form[0] in "-−" else 1 for form in forms]
        short = [_is_short(form) for form in forms]
        scales = np.array([10.0 ** len(form.partition(mark)[2]) for form in forms]) * signs
        digits = self._digits() if any(map(all, zip(forms, short, strict=True))) else 0.0
        values: NDArray[np.float64] = digits / scales[self.shapes.codes]  # correctly rounded
        if not all(short):
            rows = ~self.shapes.each(short, bool)
            values[rows] = np.copysign(self[rows]._spelled_out(mark), values[rows])
        return values

    def whole_numbers(self) -> list[int]:
        """Each cell's value, to its last digit."""
        return [int(re.sub(r"[^-\d]", "", text.replace("−", "-"))) for text in self.texts()]

    @cached_property
    def _bytes(self) -> NDArray[np.uint8]:
        """A row of bytes for each cell, padded with zeros to a multiple of eight."""
        lengths = self.ends - self.starts
        count = -(-min(lengths.max(initial=1), WIDEST) // 8)
        eights = np.ndarray(len(self.data) - 7, "<u8", self.data, strides=(1,))
        words = np.empty((len(self), count), "<u8")
        for i in range(count):
            kept = FIRST_BYTES.take(lengths - 8 * i, mode="clip")
            np.bitwise_and(eights[8 * i :][self.starts], kept, out=words[:, i])
        return words.view(np.uint8)

    def _digits(self) -> NDArray[np.float64]:
        """The whole number that each cell's digits spell, whatever stands between them."""
        total = np.zeros(len(self))
        for letters in self._bytes.T[: (self.ends - self.starts).max()]:
            digits = letters - np.uint8(ord("0"))
            is_digit = digits < 10
            total *= is_digit * np.uint8(9) + np.uint8(1)
            total += digits * is_digit
        return total

    def _spelled_out(self, mark: str) -> NDArray[np.float64]:
        """Numbers with many digits or an exponent, which only Python's parser rounds correctly."""
        plain = bytes.maketrans(mark.encode(), b".")
        text = b"\0".join(self.raw()).translate(plain, f'{OTHER[mark]}{SPACES}−"'.encode())
        try:
            return np.array(text.split(b"\0"), float)
        except ValueError:  # they have units
            return np.array(re.findall(rb"(?i)inf|\.?\d[\d.]*(?:e[-+]?\d+)?", text), float)


def _is_short(number: str) -> bool:
    return sum(map(str.isdigit, number)) <= EXACT_DIGITS and not any(map(str.isalpha, number))


def _coded(letters: NDArray[np.uint8]) -> Coded:
    """The different rows of bytes. Sorting a hash of each is far quicker than sorting them."""
    words, rows = letters.view("<u8"), letters.view(f"S{letters.shape[1]}").ravel()
    keys = words[:, 0]
    for word in words.T[1:]:
        keys = keys * np.uint64(0x9E3779B97F4A7C15)
        keys = (keys ^ (keys >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9) + word
    ordered = np.sort(keys)
    different = np.r_[ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]]
    few = len(different) < 10_000
    codes = different.searchsorted(keys) if few else np.unique(keys, return_inverse=True)[1]
    examples = np.empty(len(different), np.intp)
    examples[codes] = np.arange(len(keys))
    if words.shape[1] > 1 and not np.array_equal(words[examples].take(codes, axis=0), words):
        _, examples, codes = np.unique(rows, return_index=True, return_inverse=True)  # a collision
    return Coded(list(map(unquote, rows[examples].tolist())), codes)
