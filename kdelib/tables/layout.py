"""Tell the header and the rows of data from the titles and notes around them."""

import re
from collections import Counter
from itertools import islice, zip_longest

import numpy as np

from kdelib.tables.grid import BLANKS, Grid, Row
from kdelib.tables.values import NO_NUMBER, YEAR, is_amount, marks, mostly_amounts

HEAD_ROWS, HEAD_CELLS = 300, 5000  # from which the layout is judged
FOOTNOTE = re.compile(
    r"# |\*+ |©|(data )?(sources?|notes?|quelle|fuente|fonte|bron|anmerkung)\s*:", re.IGNORECASE
)


def find_table(grid: Grid, doubts: list[str]) -> tuple[Row, Grid]:
    """A name for each column, which may be empty, and the rows of data."""
    if not len(grid):
        raise ValueError("it is empty.")
    grid = _without_footnotes(grid, doubts)
    top, header = _find_header(grid, doubts)
    if unclosed := [place for place in grid.unclosed if place >= grid.start(top)]:
        raise ValueError(
            f"a quote is out of place on line {grid.line_at(unclosed[0])}. "
            'Close it at the end of its cell, and write "" for a quote inside.'
        )
    body = grid[top + 1 :]
    if repeated := [name for name, count in Counter(header).items() if name and count > 1]:
        raise ValueError(f"more than one column is named {repeated[0]!r}. Rename one.")
    if _has_row_names(header, body):
        header = ["", *header]
    while not header[-1]:
        header = header[:-1]
    _check_lengths(body, len(header))
    return header, body


def _without_footnotes(grid: Grid, doubts: list[str]) -> Grid:
    """Drop the last rows if they are marked as notes, or are lone cells after an empty row."""
    end, width = len(grid), grid.counts[len(grid) // 2]
    for i in range(len(grid) - 1, max(len(grid) - 30, 1), -1):
        first, *rest = grid.row(i)
        spaced = grid.separator == BLANKS
        line = " ".join([first, *rest]) if spaced else first
        if len(rest) + 1 == width and any(map(is_amount, rest)) and not FOOTNOTE.match(line):
            break
        if FOOTNOTE.match(line):
            end = i
        elif is_amount(first) or (any(rest) and not spaced) or width == 1:
            break
        elif grid.set_off[i] and " " in line and not grid.set_off[i - 1]:
            end = i
    if end < len(grid) and not all(FOOTNOTE.match(" ".join(row)) for row in grid[end:].rows()):
        note = " ".join(grid.row(end)).strip()
        doubts.append(f"Left out the notes from line {grid.line(end)} on: {note[:60]!r}.")
    return grid[:end]


def _find_header(grid: Grid, doubts: list[str]) -> tuple[int, Row]:
    """Which row names the columns, and the names."""
    notes = _count_notes(grid)
    length = np.clip(HEAD_CELLS // grid.counts[len(grid) // 2], 30, HEAD_ROWS)
    head = grid[notes : notes + length]
    rows = head.rows()
    lower = zip_longest(*rows[len(rows) // 2 :], fillvalue="")
    numeric = [i for i, column in enumerate(lower) if mostly_amounts(column)]
    top = _first_row(head, rows, numeric) if rows else 0
    if notes and rows and (names := _names_in_note(grid.row(notes - 1), rows, top, numeric)):
        return notes - 1, names
    if top + 1 >= len(rows):
        raise ValueError("it has no rows of data.")
    shift = len(rows[top + 1]) == len(rows[top]) + 1 and rows[top + 1][-1] != ""  # row names
    header, below = [""] * shift + rows[top], rows[top + 1 :]
    if _holds_data(header, below, numeric):
        raise ValueError(
            f"line {head.line(top)} should name the columns, but it holds numbers: "
            f"{rows[top][:5]}. Add a row of names, one for each column."
        )
    if _is_second_header(below, numeric):
        raise ValueError(
            f"lines {head.line(top)} and {head.line(top + 1)} both look like headers: "
            f"{rows[top][:5]} and {below[0][:5]}. Keep one row of names, with an empty row "
            "after any title."
        )
    if _year_may_be_data(header, below, numeric):
        doubts.append(f"Took line {head.line(top)} for the names of the columns: {header[:5]}.")
    return notes + top, rows[top]


def _count_notes(grid: Grid) -> int:
    """How many rows at the top begin with `#`."""
    is_note = np.frombuffer(grid.cells.data, np.uint8)[grid.column(0).starts] == ord("#")
    return int(is_note.argmin()) if not is_note.all() else 1


def _names_in_note(note: Row, rows: list[Row], top: int, numeric: list[int]) -> Row:
    """The last note, if it is the header, as NumPy writes one. A lone `#` is a name."""
    first = re.sub(r"^#+ *(?!of |$| )", "", note[0])
    names = [first, *note[1:]]
    if first == "#" and len(names) == len(rows[0]) + 1:
        names = names[1:]
    below_is_data = _holds_data(rows[top], rows[top + 1 :], numeric) if numeric else first == "#"
    is_header = below_is_data and len(names) == len(rows[0]) and not all(map(marks, names[-1:]))
    return names if is_header else []


def _pick(row: Row, columns: list[int]) -> Row:
    return [row[i] if i < len(row) else "" for i in columns]


def _is_name(cell: str) -> bool:
    return cell not in NO_NUMBER and not is_amount(cell)


def _first_row(head: Grid, rows: list[Row], numeric: list[int]) -> int:
    """The table's first row. A title is narrower or wider, or is set off by an empty row."""
    lower = rows[len(rows) // 2 :]
    width = Counter(map(len, lower)).most_common(1)[0][0]
    used = [i for i, column in enumerate(zip_longest(*lower)) if any(column)]
    used = used[1:] if len(used) == 2 else used  # an index, the first of two, may have no name
    wide = [i for i, row in enumerate(rows) if 2 * sum(map(bool, _pick(row, used))) > len(used)]
    fitting = [i for i in wide if not any(rows[i][width:]) and len(rows[i]) > max(used, default=0)]
    data = (i for i in fitting if _holds_data(rows[i], rows[i + 1 : i + 20], numeric))
    begun = max(islice(data, 2), default=0)  # one row of numbers may be a note, such as Rows,5
    headings = [i for i in range(begun) if _is_heading(rows[i], rows[i + 1 :], numeric, width)]
    if head.separator == BLANKS and headings:  # any sentence may have just enough words
        return headings[-1] - (headings[-1] - 1 in fitting and _are_units(rows[headings[-1]]))
    start = max((i for i in headings if head.set_off[i]), default=0)
    first = next((i for i in fitting if i >= start), start)
    is_data = _holds_data(rows[first], rows[first + 1 :], numeric)
    return first - 1 if is_data and first - 1 in headings else first


def _is_heading(row: Row, below: list[Row], numeric: list[int], width: int) -> bool:
    """Whether the row has words over the numbers, or several years."""
    labels = _pick([""] * (len(row) == width - 1) + row, numeric)
    if len(labels) > 1 and _are_years(row, below, numeric):
        return True
    return any(map(_is_name, labels)) and not any(map(marks, labels))


def _are_units(row: Row) -> bool:
    return any(re.match(r"[(\[]|(kg|cm|mm|km|lbs?|°C|%)$", cell) for cell in row)


def _are_years(row: Row, below: list[Row], numeric: list[int]) -> bool:
    """Whether the row has years over numbers that are not years."""
    years = [i for i in numeric if i < len(row) and is_amount(row[i])]
    if not years or not all(YEAR.fullmatch(row[i]) for i in years):
        return False
    cells = [cell for lower in below[:20] for cell in _pick(lower, years) if cell]
    return 2 * sum(bool(YEAR.fullmatch(cell)) for cell in cells) <= len(cells)


def _holds_data(row: Row, below: list[Row], numeric: list[int]) -> bool:
    """Whether the row has numbers where the rest of the table has."""
    labels = _pick(row, numeric)
    numbers = any(map(marks, labels)) or any(re.match(r"\W+\d|\d.*%$", x) for x in labels)
    return numbers and not any(map(_is_name, labels)) and not _are_years(row, below, numeric)


def _is_second_header(rows: list[Row], numeric: list[int]) -> bool:
    """Whether the first of the rows holds units, or years, for the names above it."""
    labels = _pick(rows[0], numeric)
    if not any(map(is_amount, labels)):
        return any(map(_is_name, labels))
    if len(rows) < 2 or not _are_years(rows[0], rows[1:], numeric):
        return False
    years = [int(label) for label in labels if YEAR.fullmatch(label)]
    unlabelled = not rows[0][0] and all(row[0] for row in rows[1:20])
    alike = len(years) > 1 and np.ptp(years) < len(years)
    return unlabelled or (alike and not _has_four_digits(rows[1:], numeric))


def _year_may_be_data(header: Row, below: list[Row], numeric: list[int]) -> bool:
    """Whether a lone year among the names could be a value like those below it."""
    lone = len(numeric) == 1 and _are_years(header, below, numeric)
    named = header[0].islower() or header[0].title() in ("Country", "Region", "State", "Name", "")
    return lone and not named and _has_four_digits(below, numeric)


def _has_four_digits(rows: list[Row], numeric: list[int]) -> bool:
    return any(re.fullmatch(r"[12]\d{3}", cell) for row in rows for cell in _pick(row, numeric))


def _has_row_names(header: Row, body: Grid) -> bool:
    """Whether each row begins with a name that the header does not count, as R writes them."""
    if not header[0] or np.mean(body.counts == len(header) + 1) <= 0.5:
        return False
    head = body[body.counts == len(header) + 1][:HEAD_ROWS]
    names = head.column(0).texts()
    if len(set(names)) < len(names):
        return False
    quoted = all(name.startswith(b'"') for name in head.column(0).raw())
    counted = names in ([str(i + start) for i in range(len(names))] for start in (0, 1))
    worded = all(map(_is_name, names))
    if any(head.column(len(header)).texts()):
        return quoted or (body.separator != "," and (counted or worded))
    if quoted and counted:
        return True
    if body.separator == "\t" and header[-1] and (counted or worded):
        raise ValueError(
            f"line {head.line(0)} has one cell more than the header, and ends in an empty one, so "
            f"{names[0]!r} may be the row's name or its {header[0]!r}. Begin the header with a "
            "tab if the rows have names, and end it with one if not."
        )
    return False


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
