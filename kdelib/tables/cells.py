"""A column of cells, as stretches of a file's bytes, read without a Python step for each.

A million cells have only a few *shapes*: 16.99 and 23.45 are both 11.11. So the rules in
`values` are asked about each shape once, and NumPy does the rest.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Indices: TypeAlias = NDArray[np.intp]
Letters: TypeAlias = NDArray[np.uint8]  # a row of bytes for each cell

WIDEST = 64  # bytes of a cell that decide its shape; the text must run on this far past its end
BLOCK = 16_384  # rows


def unquote(cells: list[bytes]) -> list[str]:
    """What the cells say, without the quotes and spaces around them."""
    joined = b"\0".join(cells).decode(errors="replace")
    texts = list(map(str.strip, joined.split("\0"))) if cells else []
    if '"' not in joined:
        return texts
    return [
        text[1:-1].replace('""', '"').strip() if text[:1] == text[1:][-1:] == '"' else text
        for text in texts
    ]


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
        encoded = [text.replace("\0", "\ufffd").encode(errors="replace") for text in texts]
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
        return unquote(self.raw())

    def first(self, rows: NDArray[np.bool_]) -> str:
        """What the first of the chosen cells says."""
        row = int(rows.argmax())
        return self[row : row + 1].texts()[0]

    @cached_property
    def distinct(self) -> Coded:
        """The different cells."""
        if (self.ends - self.starts).max(initial=0) <= WIDEST:
            return _coded(self.letters)
        places: dict[bytes, int] = {}
        codes = [places.setdefault(cell, len(places)) for cell in self.raw()]
        return Coded(unquote(list(places)), np.array(codes))

    @cached_property
    def shapes(self) -> Coded:
        """The different cells once every digit is a 1, except a 0 that begins a run of digits."""
        return _coded(blockwise(_shape, self.letters))

    @cached_property
    def letters(self) -> Letters:
        """A row of bytes for each cell, padded with zeros to a multiple of eight."""
        lengths = self.ends - self.starts
        width = -(-min(int(lengths.max(initial=1)), WIDEST) // 8) * 8
        windows = np.ndarray(len(self.data) - width + 1, f"V{width}", self.data, strides=(1,))
        masks = np.tri(width + 1, width, -1, np.uint8)  # row n keeps n bytes

        def cut(starts: Indices, lengths: Indices) -> Letters:
            letters: Letters = windows[starts].view(np.uint8).reshape(-1, width)
            return letters * masks.take(lengths, axis=0, mode="clip")

        letters = blockwise(cut, self.starts, lengths)
        letters[lengths > WIDEST, -1] = ord("~")  # whatever was cut short is no number
        return letters


def blockwise(function: Callable[..., NDArray[Any]], *arrays: NDArray[Any]) -> NDArray[Any]:
    """The function of the arrays, worked out a block of rows at a time to stay in the cache."""
    starts = range(0, max(len(arrays[0]), 1), BLOCK)
    return np.concatenate([function(*(x[i : i + BLOCK] for x in arrays)) for i in starts])


def _shape(letters: Letters) -> Letters:
    flat = letters.ravel()
    follows_digit = np.roll(digit := flat - np.uint8(ord("0")) < 10, 1)
    follows_digit[:: letters.shape[1]] = False
    changed = digit & (follows_digit | (flat != ord("0")))
    shaped: Letters = flat + changed * (np.uint8(ord("1")) - flat)
    return shaped.reshape(letters.shape)


def _hash(words: NDArray[np.uint64]) -> NDArray[np.uint64]:
    keys: NDArray[np.uint64] = words[:, 0]
    for word in words.T[1:]:
        keys = keys * np.uint64(0x9E3779B97F4A7C15)
        keys = (keys ^ (keys >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9) + word
    return keys


def _coded(letters: Letters) -> Coded:
    """The different rows of bytes. Sorting a hash of each is far quicker than sorting them."""
    words, rows = letters.view("<u8"), letters.view(f"S{letters.shape[1]}").ravel()
    keys = blockwise(_hash, words)
    ordered = np.sort(keys)
    later = ordered[1:][ordered[1:] != ordered[:-1]]
    different = np.r_[ordered[:1], later]
    few = len(different) < 10_000
    codes = (
        blockwise(different.searchsorted, keys) if few else np.unique(keys, return_inverse=True)[1]
    )
    examples = np.empty(len(different), np.intp)
    examples[codes] = np.arange(len(keys))
    if words.shape[1] > 1 and not np.array_equal(words[examples].take(codes, axis=0), words):
        _, examples, codes = np.unique(rows, return_index=True, return_inverse=True)  # a collision
    return Coded(unquote(rows[examples].tolist()), codes)
