"""Find what separates the columns: try each way on the first lines, and keep the best table."""

import re
from collections import Counter
from typing import NamedTuple

from kdelib.tables.aligned import with_tabs
from kdelib.tables.grid import BLANKS, Grid, Row, split
from kdelib.tables.values import is_amount, is_word, mostly_amounts, undress

ALIGNED, NOTHING = "aligned", ""
SEPARATORS = ["\t", ";", "|", ",", BLANKS, ALIGNED]  # a tie goes to the earlier
SAMPLE_LINES, SAMPLE_BYTES = 200, 50_000
JSON = re.compile(rb'\s*(?:\[\s*)*(?:\{\s*"[^"\n]*"\s*:|\[\s*(?:\[|[^][\n]*\]\s*[],]))|\s*\[\s*\n')
MARKUP = re.compile(rb"\s*<(?:\?xml|!doctype|html|table)", re.IGNORECASE)


class Merit(NamedTuple):
    """How much like a table some rows are. The earlier fields count for more."""

    headed: bool  # the row above the numbers is about as long as they are
    punctuated: bool  # spaces occur in any text, so they give way to a mark that fits the header
    numeric_columns: int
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
    if best != NOTHING and _is_one_column(sample, best, merits[best], decimal):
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
    return b"\n".join(lines).lstrip(b"#")


def _merit(grid: Grid, separator: str) -> Merit | None:
    """The merit of one way to cut the text, or None if that gives no columns."""
    counts = grid.counts.tolist()
    tally = Counter(counts[len(counts) // 4 :])
    width = max(tally, key=lambda count: (tally[count] * min(count, 3), count), default=0)
    if width < 2:
        return None
    full = [i for i, count in enumerate(counts) if count == width]
    middle = full[len(full) // 2]
    rows = [grid.row(i) for i in full[len(full) // 2 :][:10]]
    numeric = sum(map(mostly_amounts, zip(*rows, strict=True)))
    spaced = separator in (BLANKS, ALIGNED)
    if spaced and not numeric and grid.cells.data.count(b'" "') < len(full):
        return None  # words with spaces between them
    top = next(i for i in range(middle, -1, -1) if grid.set_off[i] or _is_wordy(grid.row(i)))
    headed = counts[top] > 1 and abs(counts[top] - width) <= 1
    return Merit(headed, headed and not spaced, numeric, len(full))


def _is_wordy(row: Row) -> bool:
    return not any(map(is_amount, row))


def _is_one_column(sample: bytes, separator: str, merit: Merit, decimal: str | None) -> bool:
    """Whether the commas or spaces are inside numbers, as in 60,5 and 1 200 and 5 kg."""
    lines = [row[0] for row in split(sample, NOTHING).rows()]
    top = max((i for i, line in enumerate(lines) if is_word(undress(line)[0])), default=-1)
    if separator != "," and not merit.headed and mostly_amounts(lines[len(lines) // 2 :]):
        return True
    if not 0 <= top < len(lines) / 2 or top == len(lines) - 1:
        return False
    header, numbers = lines[top], lines[top + 1 :]
    if separator != ",":
        units = {undress(number)[1] for number in numbers}
        padded = any(re.search(r" 0\d\d", number) for number in numbers)
        return padded or bool(re.search(r" [(\[]", header)) or (len(units) == 1 and units != {""})
    if "," not in header or header.encode().join([b'"', b'"']) in sample:
        return True
    if ", " in header and decimal is None:
        raise ValueError(
            f"{numbers[0]!r} under {header!r} may be one number or two. "
            "Pass decimal=',' for one column, or decimal='.' for two."
        )
    return ", " in header and decimal == ","
