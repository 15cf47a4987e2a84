"""Find the row that names the columns, below any titles and notes."""

import re
from collections.abc import Sequence
from itertools import islice

import numpy as np

from kdelib.tables.grid import BLANKS, Grid, Row
from kdelib.tables.values import YEAR, is_amount, is_name, marks, mostly_amounts, undress

HEAD_ROWS, HEAD_CELLS = 200, 3000  # from which the layout is judged
LABEL = re.compile(  # what a first column is often called
    r"(?:.*[ _.])?(?:id|name|no|nr|number|index|code|label|row|rank|case|subject|sample|trial|run"
    r"|gene|species|country|region|state|city|date|time|day|week|month|year|[#intx])\.?",
    re.IGNORECASE,
)


def find_header(grid: Grid, doubts: list[str]) -> tuple[int, Row]:
    """Which row names the columns, and the names."""
    if len(grid) < 2:
        raise ValueError("it has no rows of data.")
    notes = _count_notes(grid)
    length = np.clip(HEAD_CELLS // grid.counts[len(grid) // 2], 30, HEAD_ROWS)
    head = grid[notes : notes + length]
    rows = head.rows()
    columns: list[Sequence[str]] = list(zip(*head.typical_rows(), strict=True))
    numeric = [i for i, column in enumerate(columns) if mostly_amounts(column)]
    top = _first_row(head, rows, columns, numeric) if rows else 0
    if notes and rows and (names := _names_in_note(grid.row(notes - 1), rows, top, numeric)):
        return notes - 1, names
    if top + 1 >= len(rows):
        raise ValueError("it has no rows of data.")
    rows[top] = _without_hash(rows[top], len(rows[top + 1]))
    _check_header(head, rows, top, numeric, doubts)
    return notes + top, rows[top]


def _check_header(
    head: Grid, rows: list[Row], top: int, numeric: list[int], doubts: list[str]
) -> None:
    """Refuse a first row that is data, or a second that is not."""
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
    if _year_may_be_data(header, below, numeric) or (
        head.separator != BLANKS and _may_be_table(rows[:top], header)
    ):
        doubts.append(f"Took line {head.line(top)} for the names of the columns: {header[:5]}.")


def _count_notes(grid: Grid) -> int:
    """How many rows at the top begin with `#`."""
    is_note = np.frombuffer(grid.cells.data, np.uint8)[grid.column(0).starts] == ord("#")
    return int(is_note.argmin()) if not is_note.all() else 1


def _names_in_note(note: Row, rows: list[Row], top: int, numeric: list[int]) -> Row:
    """The last note, if it is the header, as NumPy writes one."""
    names = _without_hash(note, len(rows[0]))
    if len(names) != len(rows[0]) or marks(names[-1]):
        return []
    if numeric:
        named = any(map(is_name, _pick(rows[top], numeric))) or len(rows[top]) != len(rows[-1])
        years = _are_years(rows[top], rows[top + 1 :], numeric)
        return [] if named or years else names
    return names if len(note) > 1 and not note[0].startswith("# ") else []  # among words alone


def _without_hash(names: Row, width: int) -> Row:
    """Names without the `#` that made them a note. It stays in `#` and `# of cats`."""
    if names[0] == "#" and len(names) == width + 1:
        return names[1:]
    return [re.sub(r"^#+ *(?!of |$| )", "", names[0]), *names[1:]]


def _pick(row: Row, columns: list[int]) -> Row:
    return [row[i] if i < len(row) else "" for i in columns]


def _first_row(
    head: Grid, rows: list[Row], columns: list[Sequence[str]], numeric: list[int]
) -> int:
    """The table's first row. A title is narrower or wider, or is set off by an empty row."""
    width, used = len(columns), [i for i, column in enumerate(columns) if any(column)]
    used = used[1:] if len(used) == 2 else used  # an index, the first of two, may have no name
    wide = [i for i, row in enumerate(rows) if 2 * sum(map(bool, _pick(row, used))) > len(used)]
    fitting = [i for i in wide if not any(rows[i][width:]) and len(rows[i]) > max(used, default=0)]
    data = (i for i in fitting if _holds_data(rows[i], rows[i + 1 : i + 20], numeric))
    begun = max(islice(data, 2), default=0)  # one row of numbers may be a title
    begun = max(begun, _count_facts(head, rows) + 1)
    above = enumerate(rows[:begun])
    headings = [i for i, row in above if _is_heading(row, rows[i + 1 :], numeric, width)]
    start = max((i for i in headings if head.set_off[i]), default=0)
    if head.separator == BLANKS and headings:  # a title may have many words, or nearly enough
        start = headings[-1]
        while start and not head.set_off[start] and len(rows[start - 1]) == len(rows[start]):
            if rows[start - 1][0].endswith(":"):  # a note, such as `Units: mm`
                break
            start -= 1
        return start
    first = next((i for i in fitting if i >= start), start)
    is_data = _holds_data(rows[first], rows[first + 1 :], numeric)
    return first - 1 if is_data and first - 1 in headings else first


def _count_facts(head: Grid, rows: list[Row]) -> int:
    """How many rows such as `Latitude,59.9` come before an empty row and a row of words."""
    for i, row in enumerate(rows[: len(rows) * 2 // 3]):
        if i and head.set_off[i] and not head.set_off[i + 1] and all(map(is_name, row)):
            return i
        if any(row[2:]) or not is_name(row[0]):
            break
    return 0


def _is_heading(row: Row, below: list[Row], numeric: list[int], width: int) -> bool:
    """Whether the row has words over the numbers, or several years."""
    labels = _pick([""] * (len(row) == width - 1) + row, numeric)
    if len(labels) > 1 and _are_years(row, below, numeric):
        return True
    return any(map(is_name, labels)) and not any(map(marks, labels))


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
    units = {undress(cell)[1] for lower in below[:3] for cell in _pick(lower, numeric)} | {""}
    numbers = any(is_amount(label) and undress(label)[1] in units for label in labels)
    return numbers and not any(map(is_name, labels)) and not _are_years(row, below, numeric)


def _is_second_header(rows: list[Row], numeric: list[int]) -> bool:
    """Whether the first of the rows holds units, or years, for the names above it."""
    labels = _pick(rows[0], numeric)
    if not any(map(is_amount, labels)):
        return any(map(is_name, labels))
    if len(rows) < 2 or not _are_years(rows[0], rows[1:], numeric):
        return False
    years = [int(label) for label in labels if YEAR.fullmatch(label)]
    unlabelled = not rows[0][0] and all(row[0] for row in rows[1:20])
    alike = len(years) > 1 and max(years) - min(years) < len(years)
    return unlabelled or (alike and not _has_four_digits(rows[1:], numeric))


def _may_be_table(notes: list[Row], header: Row) -> bool:
    """Whether what was taken for notes has the form of a header and some data."""
    return sum(len(row) == len(header) > 1 and all(row) for row in notes) > 1


def _year_may_be_data(header: Row, below: list[Row], numeric: list[int]) -> bool:
    """Whether a lone year among the names could be a value like those below it."""
    lone = len(numeric) == 1 and _are_years(header, below, numeric)
    named = not header[0] or LABEL.fullmatch(header[0])
    return lone and not named and _has_four_digits(below, numeric)


def _has_four_digits(rows: list[Row], numeric: list[int]) -> bool:
    return any(re.fullmatch(r"[12]\d{3}", cell) for row in rows for cell in _pick(row, numeric))
