"""Find what separates the columns: try each way on the first lines, and keep the best table."""

import re
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from kdelib.tables.aligned import with_tabs
from kdelib.tables.grid import BLANKS, Grid, Row, split
from kdelib.tables.values import FOOTNOTE, UNIT, is_amount, is_name, mostly_amounts, undress

ALIGNED, NOTHING = "aligned", ""
SEPARATORS = ["\t", ";", "|", ",", BLANKS, ALIGNED]  # a tie goes to the earlier
SAMPLE_LINES, SAMPLE_BYTES = 150, 50_000
JSON = re.compile(rb'\s*(?:\{\s*"|\[ *[\[{\n]|\[[^]\n]*\]\s*\Z)')
MARKUP = re.compile(rb"\s*<(?:\?xml|!doctype|html|table)", re.IGNORECASE)


class Merit(NamedTuple):
    """How much like a table some rows are. The earlier fields count for more."""

    headed: bool  # the row above the numbers is about as long as they are
    punctuated: bool  # spaces occur in any text, so they give way to a mark that fits the header
    numeric_columns: int
    all_named: bool
    full_rows: int


def find_grid(text: bytes, decimal: str | None) -> Grid:
    """The rows of the text. Excel lets a first line such as `sep=;` declare the separator."""
    if declared := re.match(rb"sep=([\t -~])\n", text):
        return split(text[5:], declared[1].decode())
    if JSON.match(text) or MARKUP.match(text):
        kind = "JSON" if JSON.match(text) else "HTML or XML"
        raise ValueError(f"it is {kind}, not rows and columns. Save the table as CSV.")
    sample = _sample(text)
    trials = {separator: _cut(sample, separator) for separator in SEPARATORS}
    merits = {s: merit for s, grid in trials.items() if (merit := _merit(grid, s))}
    best = max(merits, key=merits.__getitem__, default=NOTHING)
    if best in (",", BLANKS, ALIGNED) and _is_one_column(sample, best, decimal):
        best = NOTHING
    return _cut(text, best)


def _cut(text: bytes, separator: str) -> Grid:
    if separator == ALIGNED:
        return split(with_tabs(text) if b"  " in text else b"", "\t")
    return split(text, separator)


def _sample(text: bytes) -> bytes:
    """The first lines, without any `#` notes but the last, which may be the header."""
    notes = re.match(rb"(?:\s*+#.*\n(?=\s*#))*+", text)
    start = notes.end() if notes else 0
    lines = text[start : start + 100 * SAMPLE_BYTES].split(b"\n", SAMPLE_LINES)[:SAMPLE_LINES]
    while len(lines) > 12 and sum(map(len, lines)) > SAMPLE_BYTES:
        lines.pop()
    while len(lines) > 2 and (not lines[-1] or FOOTNOTE.match(lines[-1].decode(errors="replace"))):
        lines.pop()
    return b"\n".join(lines).lstrip(b"#") + b"\n"


def _merit(grid: Grid, separator: str) -> Merit | None:
    """The merit of one way to cut the text, or None if that gives no columns."""
    counts, rows = grid.counts.tolist(), grid.typical_rows()
    if not rows or (width := len(rows[0])) < 2:
        return None
    numeric = sum(map(mostly_amounts, zip(*rows, strict=True)))
    spaced = separator in (BLANKS, ALIGNED)
    if spaced and not numeric and grid.cells.data.count(b'" "') < len(rows):
        return None  # words with spaces between them
    full = np.flatnonzero(grid.counts == width)
    rising = range(full[-1 - len(rows) // 2], -1, -1)
    top = next(i for i in rising if grid.set_off[i] or (numeric and _is_wordy(grid.row(i))))
    top -= bool(top and grid.set_off[top] and not _is_wordy(grid.row(top)))  # over a ruled line
    if spaced and counts[top] == 1 < width - 1:
        return None  # one name over dates or addresses
    misquoted = any(place >= grid.start(top) for place in grid.unclosed[:1])
    headed = counts[top] > 1 and abs(counts[top] - width) <= 1
    prose = not numeric and (counts[-1] != width or any("  " in cell for cell in rows[0]))
    punctuated = headed and not (spaced or misquoted or prose)
    return Merit(headed, punctuated, numeric, counts[top] == width, len(full))


def _is_wordy(row: Row) -> bool:
    return not any(map(is_amount, row))


def _is_one_column(sample: bytes, separator: str, decimal: str | None) -> bool:
    """Whether the commas or spaces are inside numbers, as in 60,5 and 1 200 and 5 kg."""
    lines = [row[0] for row in split(sample, NOTHING).rows()]
    top = len(list(takewhile(is_name, lines)))
    if not top or not mostly_amounts(lines[top:]):
        return False
    header, numbers = lines[top - 1], lines[top:]
    names = [name.strip() for name in header.split("," if separator == "," else None)]
    if len(names) == 1 or f'"{header}"\n'.encode() in sample:
        return True
    if any(map(is_name, numbers)) or any(map(is_amount, names)):
        return False
    if separator != ",":
        units = {undress(number)[1] for number in numbers}
        grouped = any(" 0" in number or len(number.split()) > len(names) for number in numbers)
        one = grouped or (len(units) == 1 and units != {""})
        if one or not _ends_in_unit(names):
            return one
        if names[-1][0] in "([" or any(len(number.split()) < len(names) for number in numbers):
            return True
        raise ValueError(
            f"{numbers[0]!r} under {header!r} may be one number or two. "
            "Put quotes round the name for one column, or commas between the columns for two."
        )
    if ", " not in header and not _ends_in_unit(names):
        return False
    if decimal is None:
        raise ValueError(
            f"{numbers[0]!r} under {header!r} may be one number or two. "
            "Pass decimal=',' for one column, or decimal='.' for two."
        )
    return decimal == ","


def _ends_in_unit(names: Row) -> bool:
    return bool(UNIT.fullmatch(names[-1])) and not UNIT.fullmatch(names[0])
