"""Cut text into rows of cells at a given separator."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from kdelib.tables.cells import WIDEST, Cells, Indices
from kdelib.tables.values import is_amount

Row: TypeAlias = list[str]

BLANKS = " \t"  # as a separator: any run of these
NEWLINE, QUOTE = ord("\n"), ord('"')


@dataclass(frozen=True)
class Grid:
    """The rows that are not empty. Row i is `counts[i]` of the cells, from `firsts[i]` on."""

    cells: Cells
    separator: str
    firsts: Indices
    counts: Indices
    set_off: NDArray[np.bool_]  # whether an empty row comes before
    unclosed: list[int]  # where a quote opens a cell, and none closes it

    def __len__(self) -> int:
        return len(self.firsts)

    def __getitem__(self, rows: slice | NDArray[Any]) -> "Grid":
        return replace(
            self, firsts=self.firsts[rows], counts=self.counts[rows], set_off=self.set_off[rows]
        )

    def row(self, i: int) -> Row:
        """What the cells of one row say."""
        return self.cells[self.firsts[i] : self.firsts[i] + self.counts[i]].texts()

    def rows(self) -> list[Row]:
        """What all the cells say."""
        return [self.row(i) for i in range(len(self))]

    def column(self, i: int) -> Cells:
        """One cell from each row. Every row must be long enough."""
        if not self._stride:
            return self.cells[self.firsts + i]
        return self.cells[self.firsts[0] + i : self.firsts[-1] + i + 1 : self._stride]

    @cached_property
    def _stride(self) -> int:
        """How many cells apart the rows begin, if that is constant: a slice then copies nothing."""
        gaps = np.diff(self.firsts)
        return int(gaps[0]) if len(gaps) and (gaps == gaps[0]).all() else 0

    def typical_rows(self) -> list[Row]:
        """Some of the last rows, of the usual length. Rows with numbers are surer than others."""
        last = self[-60:].rows() if self.counts[-60:].sum() < 3000 else self[-12:].rows()
        numbered = [row for row in last if any(map(is_amount, row))]
        rows = numbered if len(numbered) > 2 else last
        rows = rows[len(rows) // 2 :][-20:]
        tally = Counter(map(len, rows))
        width = max(tally, key=lambda count: (tally[count] * min(count, 2), count), default=0)
        return [row for row in rows if len(row) == width]

    def start(self, i: int) -> int:
        """Where in the text a row begins."""
        return int(self.cells.starts[self.firsts[i]])

    def line(self, i: int) -> str:
        """The number of the line on which a row begins, for a message."""
        return self.line_at(self.start(i))

    def line_at(self, position: int) -> str:
        """The number of the line that holds a byte, for a message."""
        return f"{self.cells.data.count(NEWLINE, 0, position):,}"


def split(text: bytes, separator: str) -> Grid:
    r"""Cut at each separator and line end that is outside quotes.

    Examples
    --------
    >>> split(b'a,b\n\n"x, y",5" nail', ",").rows()
    [['a', 'b'], ['x, y', '5" nail']]
    """
    data = b"".join([b"\n", text, b"\n", bytes(WIDEST)])
    letters = np.frombuffer(data, np.uint8)
    cuts, unclosed = _cuts(data, separator)
    starts, ends = cuts[:-1] + 1, cuts[1:]
    edges = np.flatnonzero(letters[cuts] == NEWLINE)  # the first cell of each row, and the end
    empty = _empty_rows(data, starts[edges[:-1]], cuts[edges[1:]], separator)
    if separator == BLANKS:
        filled = np.flatnonzero(ends > starts)
        starts, ends, edges = starts[filled], ends[filled], filled.searchsorted(edges)
    cells, set_off = Cells(data, starts, ends), np.r_[True, empty[:-1]]
    return Grid(cells, separator, edges[:-1], np.diff(edges), set_off, unclosed)[~empty]


def _cuts(data: bytes, separator: str) -> tuple[Indices, list[int]]:
    """Where cells end, and where quotes are left open."""
    letters = np.frombuffer(data, np.uint8)
    stops = b"\n" + separator.encode()
    places = np.concatenate(
        [i + _places(letters[i : i + 2**18], stops + b'"') for i in range(0, len(data), 2**18)]
    )
    if QUOTE not in data:
        return places, []
    is_quote = letters[places] == QUOTE
    quotes, unclosed = places[is_quote], list[int]()
    outer = np.r_[letters[quotes[::2] - 1], letters[quotes[1::2] + 1]]
    toggles = is_quote
    if len(quotes) % 2 or outer.tobytes().translate(None, stops + b'"'):
        quotes, unclosed = _enclosing_quotes(data, separator)
        toggles = np.zeros_like(is_quote)
        toggles[places.searchsorted(quotes)] = True
    return places[~(np.logical_xor.accumulate(toggles) | is_quote)], unclosed


def _places(letters: NDArray[np.uint8], wanted: bytes) -> Indices:
    return np.flatnonzero(reduce(np.logical_or, (letters == letter for letter in wanted)))


def _enclosing_quotes(data: bytes, separator: str) -> tuple[Indices, list[int]]:
    """The quotes that enclose a cell, when others are inches or have spaces outside them."""
    stops, spaces = re.escape(separator) + r"\n", "" if separator == BLANKS else " *+"
    cell = rf'(?<=[{stops}]){spaces}(")(?:(?:[^"]++|"")*+("){spaces}(?=[{stops}]))?'
    pairs = [(found.start(1), found.start(2)) for found in re.finditer(cell.encode(), data)]
    closed = np.array([pair for pair in pairs if pair[1] >= 0], np.intp)
    return closed.ravel(), [start for start, end in pairs if end < 0]


def _empty_rows(data: bytes, starts: Indices, ends: Indices, separator: str) -> NDArray[np.bool_]:
    """Which rows hold only separators and empty cells, or a ruled line."""
    letters, stops = np.frombuffer(data, np.uint8), re.escape(separator)
    filler = np.isin(np.arange(256), list(f'{separator} \t\n"-=+|:'.encode()))
    empty: NDArray[np.bool_] = letters[starts] == NEWLINE
    rows = np.flatnonzero(filler[letters[starts]] & ~empty)
    for offset in range(
        1, 12
    ):  # a row's first few bytes nearly always show that it holds something
        rows = rows[filler[letters[np.minimum(starts[rows] + offset, ends[rows])]]]
    nothing = rf'(?!""\n)(?:[ \t{stops}]|""(?!"))*+\n|(?=.*(?:---|===))[-=+|: {stops}]*+\n'
    is_empty = re.compile(nothing.encode()).match
    empty[rows] = [bool(is_empty(data, start)) for start in starts[rows].tolist()]
    return empty
