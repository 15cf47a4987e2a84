"""Tell the rows of data from the notes below them, and see that each fits the header."""

from collections import Counter

import numpy as np

from kdelib.tables.cells import Cells
from kdelib.tables.grid import BLANKS, Grid, Row
from kdelib.tables.headers import HEAD_ROWS, LABEL, find_header
from kdelib.tables.values import FOOTNOTE, YEAR, is_amount, is_name


def find_table(grid: Grid, doubts: list[str]) -> tuple[Row, Grid]:
    """A name for each column, which may be empty, and the rows of data."""
    if not len(grid):
        raise ValueError("it is empty.")
    grid = _without_footnotes(grid, doubts)
    top, header = find_header(grid, doubts)
    if unclosed := [place for place in grid.unclosed if place >= grid.start(top)]:
        raise ValueError(
            f"a quote is out of place on line {grid.line_at(unclosed[0])}. "
            'Close it at the end of its cell, and write "" for a quote inside.'
        )
    body = grid[top + 1 :]
    if repeated := [name for name, count in Counter(header).items() if name and count > 1]:
        raise ValueError(f"more than one column is named {repeated[0]!r}. Rename one.")
    if _has_row_names(header, body, doubts):
        header = ["", *header]
    header = _named(header)
    _check_lengths(body, len(header))
    return header, body


def check_one_table(header: Row, body: Grid, mixed: list[Cells]) -> None:
    """Refuse another header among the rows, given the columns of numbers and some words."""
    if not mixed:
        return
    words = [cells.shapes.each(map(is_name, cells.shapes.texts), bool) for cells in mixed]
    for i in np.flatnonzero(np.all(words, axis=0))[:HEAD_ROWS].tolist():
        row = _named(body.row(i))
        if row == header or (body.set_off[i] and not any(map(is_amount, row))):
            raise ValueError(
                f"line {body.line(i)} looks like another header: {row[:5]}. "
                "Remove it, or keep one table in each file."
            )


def _named(row: Row) -> Row:
    """The row, up to its last cell that is not empty."""
    return row[: max((i + 1 for i, cell in enumerate(row) if cell), default=0)]


def _without_footnotes(grid: Grid, doubts: list[str]) -> Grid:
    """Drop the last rows if they are marked as notes, or are lone phrases after an empty row."""
    end, width = len(grid), len(grid.typical_rows()[0])
    plain = sure = True  # nothing that is dropped could be data
    for i in range(len(grid) - 1, max(len(grid) - 30, 1), -1):
        row = _named(grid.row(i)) or [""]
        full = len(row) == width
        lone = len(row) == 1 or grid.separator == BLANKS
        marked = bool(FOOTNOTE.match(line := " ".join(row)))
        if grid.counts[i] == width and any(
            is_amount(cell) and not YEAR.fullmatch(cell) for cell in row
        ):
            break
        if not marked and (full or not lone or is_amount(row[0])):
            break
        plain = plain and marked and (lone or not full or bool(grid.set_off[i]))
        if marked or (grid.set_off[i] and " " in line and not grid.set_off[i - 1]):
            end, sure = i, plain
    if not sure:
        note = " ".join(grid.row(end)).strip()
        doubts.append(f"Left out the notes from line {grid.line(end)} on: {note[:60]!r}.")
    return grid[:end]


def _has_row_names(header: Row, body: Grid, doubts: list[str]) -> bool:
    """Whether each row begins with a name that the header does not count, as R writes them."""
    if not header[0] or np.mean(body.counts == len(header) + 1) <= 0.5:
        return False
    head = body[body.counts == len(header) + 1][:HEAD_ROWS]
    names = head.column(0).texts()
    if len(set(names)) < len(names):
        return False
    quoted = all(name.startswith(b'"') for name in head.column(0).raw())
    stem = names[0].rstrip("01")
    counted = names in ([f"{stem}{i + start}" for i in range(len(names))] for start in (0, 1))
    unquoted = body.separator != "," and (counted or all(map(is_name, names)))
    if not (quoted or counted) and body.separator == BLANKS and names[0][:1].isdigit():
        return False  # a date and its time, say, which a space has parted
    if any(head.column(len(_named(header))).texts()):
        return quoted or unquoted
    # Either the last column is empty, or each row just ends in a separator.
    if LABEL.fullmatch(header[0]) and not (quoted and counted and not stem):
        return False
    if quoted and (counted or body.separator == "\t"):
        return True
    if body.separator != "\t" or not unquoted or not header[-1]:
        return False
    doubt = (
        f"line {head.line(0)} has one cell more than the header, and ends in an empty one, so "
        f"{names[0]!r} may be the row's name or its {header[0]!r}. Begin the header with a "
        "tab if the rows have names, and end it with one if not."
    )
    if not counted:
        raise ValueError(doubt)
    doubts.append(f"The first column was taken for row names: {doubt}")
    return True


def _check_lengths(body: Grid, width: int) -> None:
    """Refuse a row with too few cells or too many: nobody can say which column each is in."""
    wrong = body.counts < width
    longer = np.flatnonzero(body.counts > width)
    extras = body.counts[longer] - width
    owners = longer.repeat(extras)
    places = np.arange(len(owners)) - (extras.cumsum() - extras).repeat(extras)
    surplus = body.cells[body.firsts[owners] + width + places].distinct
    wrong[owners[surplus.each(map(bool, surplus.texts), bool)]] = True
    if wrong.any():
        i = int(wrong.argmax())
        mark = "spaces" if body.separator == BLANKS else repr(body.separator)
        raise ValueError(
            f"line {body.line(i)} has {body.counts[i]} cell(s), but the header names {width}: "
            f"{body.row(i)[:8]}. Remove any notes, write NA for what is missing, and put quotes "
            f"round values and names that contain {mark}."
        )
