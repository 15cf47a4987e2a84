"""Columns that are lined up with spaces, where a cell may be blank or hold spaces itself."""

import re
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from kdelib.tables.values import FOOTNOTE, YEAR, is_amount, marks, mostly_amounts

LONGEST_LINE = 1000  # nobody lines up more by eye
MOST_TITLES = 10  # lines directly above the header


def with_tabs(text: bytes) -> bytes:
    r"""The text with a tab in each gutter: a strip of spaces that runs down the whole table.

    Examples
    --------
    >>> with_tabs(b"city      n\nNew York  5\nOslo")
    b'city      \tn\nNew York  \t5\nOslo\t'
    """
    lines = text.decode(errors="replace").expandtabs().split("\n")
    block = _padded_paragraph(lines)
    if len(block) < 2 or max(len(lines[i]) for i in block) > LONGEST_LINE:
        return b""
    table = [lines[i] for i in block]
    top = max(  # a title runs across the gutters, and has no padding of its own
        range(min(MOST_TITLES, len(table) - 1)),
        key=lambda i: (
            _numeric_columns(table[i : i + 60]),
            "  " in table[i] and not any(map(marks, table[i].split())),
        ),
    )
    spans = _spans(table[top:])
    for i in block[top:]:
        lines[i] = "\t".join([lines[i][start:end] for start, end in spans])
    return "\n".join(lines).encode()


def _padded_paragraph(lines: list[str]) -> list[int]:
    """The lines of the paragraph with most runs of spaces, less any that are notes or ruled."""
    gaps = [-1, *(i for i, line in enumerate(lines) if not line.strip()), len(lines)]
    above, below = max(
        pairwise(gaps), key=lambda gap: sum("  " in line for line in lines[gap[0] + 1 : gap[1]])
    )
    aside = re.compile(rf"#|[-=+ ]*$|{FOOTNOTE.pattern}", re.IGNORECASE).match
    return [i for i in range(above + 1, below) if not aside(lines[i])]


def _numeric_columns(lines: list[str]) -> int:
    """How many columns hold numbers under a name, if the first line is the header."""
    if any(is_amount(word) and not YEAR.fullmatch(word) for word in lines[0].split()[-1:]):
        return 0
    return sum(mostly_amounts(line[a:b].strip() for line in lines[1:]) for a, b in _spans(lines))


def _spans(lines: list[str]) -> list[tuple[int, int]]:
    """Where each column begins and ends."""
    width = max(map(len, lines))
    header, body = _ink(lines[:1], width), _ink(lines[1:], width)

    def belong_together(left: slice, right: slice) -> bool:
        """Whether strips one space apart are the words of one name, or of one cell."""
        if not (body[left].any() and body[right].any()):
            return True
        if mostly_amounts(line[left].strip() for line in lines[1:60]):
            return False
        wordy = not mostly_amounts(line[right].strip() for line in lines[1:60])
        if not header[left].any():
            return wordy or not header[right].any()
        set_right = any(line[left].startswith(" ") and line[left].strip() for line in lines[1:60])
        return not header[right].any() and not (set_right and header[left.stop - 1])

    strips = np.flatnonzero(np.diff(np.r_[False, header | body, False])).reshape(-1, 2).tolist()
    starts = [0]
    for (_, before), (start, end) in pairwise(strips):
        if start - before > 1 or not belong_together(
            slice(max(starts[-1], strips[0][0]), before), slice(start, end)
        ):
            starts.append(start)
    return list(pairwise([*starts, width]))


def _ink(lines: list[str], width: int) -> NDArray[np.bool_]:
    """Whether any of the lines has a letter at each place."""
    ink = np.zeros(width, bool)
    for i in range(0, len(lines), 10_000):
        letters = np.array(lines[i : i + 10_000], f"U{width}").view(np.uint32)
        ink |= (letters.reshape(-1, width) > ord(" ")).any(axis=0)
    return ink
