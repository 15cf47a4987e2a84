"""Find the table in a file, however people and spreadsheets saved it."""

from __future__ import annotations

import csv
import gzip
import io
import os
import re
import unicodedata
import warnings
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from itertools import islice, pairwise, takewhile, zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import kdelib.tables.values as cells

if TYPE_CHECKING:
    import pandas as pd

Row: TypeAlias = list[str]

MOST_BYTES = 500_000_000  # of a file, and of what it unpacks to
HEAD = 300  # rows from which the layout is judged
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
GZIP, ZIP, XLS = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # how such files begin
TOTAL = re.compile(r"(grand )?totals?:?|sum:?", re.IGNORECASE)


def read_table(
    path: str | os.PathLike[str], *, decimal: str | None = None, sheet: str | None = None
) -> pd.DataFrame:
    r"""Read a table of named columns from a text file or a workbook.

    Text may be separated by commas, semicolons, tabs or bars, encoded as UTF-8, UTF-16 or
    Windows-1252, and compressed with gzip. A title above the header, empty rows and spaces
    around values are skipped. Decimal commas and thousands separators are understood.
    Empty cells, `NA`, `n/a`, `null`, `?` and spreadsheet errors are missing, and among numbers
    so are `None` and dashes. Dates stay text. So does a column of numbers with words or units
    in it, with a warning that quotes the first such cell.

    Parameters
    ----------
    path : str or path
        A file of at most 500 MB, before and after unpacking. Its content decides its kind.
    decimal : {".", ","}, optional
        The decimal mark. It is needed only if no number in the table settles what 1,234 means.
    sheet : str, optional
        The name of a workbook's sheet. By default, the first that holds numbers.

    Returns
    -------
    pandas.DataFrame
        One row for each row of data.

    Raises
    ------
    ValueError
        If the file is too large, damaged or open to two readings: no header, or two; a repeated
        column name; a row of the wrong length; a row of totals. The message names the cause.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     file = Path(folder, "bills.csv")
    ...     _ = file.write_text("Bills in May\n\nbill;tip\n16,99;1,01\n10,34;n/a\n")
    ...     read_table(file)
        bill   tip
    0  16.99  1.01
    1  10.34   NaN
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.', ',' or None; got {decimal!r}.")
    file = Path(path).expanduser()
    try:
        content = _unpack(file)
        if content.startswith((ZIP, XLS)):
            text, decimal = _sheet_as_text(content, sheet, decimal)
            return _parse(text, "\t", decimal)
        if sheet is not None:
            raise ValueError(f"sheet is for workbooks, and this is a text file; got {sheet!r}.")
        return _parse(*_sniff(_decode(content)), decimal)
    except (EOFError, gzip.BadGzipFile, zipfile.BadZipFile, zlib.error) as error:
        raise ValueError(f"Cannot read {file.name}: it is damaged ({error}).") from None
    except ValueError as error:
        raise ValueError(f"Cannot read {file.name}: {error}") from None


def _check_size(size: int, doubt: str = "") -> None:
    if size > MOST_BYTES:
        raise ValueError(
            f"it is over the limit of {MOST_BYTES / 1e6:g} MB, as it is or unpacked{doubt}. "
            "Save fewer rows or columns."
        )


def _unpack(file: Path) -> bytes:
    _check_size(file.stat().st_size)
    content = file.read_bytes()
    if not content.startswith(GZIP):
        return content
    stated = int.from_bytes(content[-4:], "little")  # noise, if the file was cut short
    if stated < 1032 * len(content):  # gzip packs no tighter than this
        _check_size(stated, " (or its end is missing)")
    unpacked = io.BytesIO()
    with gzip.open(io.BytesIO(content)) as stream:
        while unpacked.write(stream.read(2**20)):
            _check_size(unpacked.tell())
    return unpacked.getvalue()


def _decode(content: bytes) -> str:
    import chardet

    found = chardet.detect(content, include_encodings=ENCODINGS, max_bytes=len(content) + 1)
    if found["encoding"] is None:
        raise ValueError("it is not a workbook, nor text in UTF-8, UTF-16 or Windows-1252.")
    text = io.TextIOWrapper(io.BytesIO(content), found["encoding"]).read()
    if (nul := text.find("\0")) >= 0:
        line = text.count("\n", 0, nul) + 1
        raise ValueError(f"line {line:,} holds a NUL character, so it is not plain text.")
    return text


def _sniff(text: str) -> tuple[str, str]:
    """The text and its separator, which Excel lets a first line such as `sep=;` declare."""
    from clevercsv import Detector

    if declared := re.match(r"sep=(.)\n", text):
        return text[5:], declared[1]
    top = text[:200_000].split("\n")[:60]
    lines = [line for line in top if line.strip()]
    words = list(takewhile(cells.is_word, lines))
    numbers = lines[len(words) :]
    single = words and numbers and not any(map(cells.is_word, numbers))
    if single and not ("," in words[-1] and "," in "".join(numbers)):
        return text, "\t"  # one name over one column
    # Commas occur in names and numbers too. They give way to a mark that runs down the whole table.
    offered = list(",;\t|")
    for mark in ";\t":
        above = next((before for before, line in pairwise(["", *top]) if mark in line), "")
        if "," not in above and all(mark in line for line in lines[len(lines) // 2 :]):
            offered = list(";\t")
    dialect = Detector().detect("\n".join(lines), delimiters=offered) if lines else None
    return text, (dialect and dialect.delimiter) or ","


def _sheet_as_text(content: bytes, name: str | None, decimal: str | None) -> tuple[str, str | None]:
    """One sheet as tab-separated text, and the decimal mark if its numbers were given one."""
    from python_calamine import CalamineError, CalamineWorkbook

    if content.startswith(ZIP):
        _check_size(sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).filelist))
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        if name is not None and name not in book.sheet_names:
            raise ValueError(f"sheet must be one of {book.sheet_names}; got {name!r}.")
        names = book.sheet_names if name is None else [name]
        sheets = {
            n: book.get_sheet_by_name(n, load_merged_cells=False).to_python(skip_empty_area=False)
            for n in names
        }
    except CalamineError as error:
        raise ValueError(f"it is not a workbook that can be opened ({error}).") from None
    tables = [
        n
        for n, rows in sheets.items()
        if sum(any(cells.marks(str(value)) for value in row) for row in rows[:HEAD]) > 1
    ]
    if len(tables) > 1:
        message = f"Read the sheet {tables[0]!r}; there are numbers in {tables[1:]} too."
        warnings.warn(message, cells.TableWarning, stacklevel=3)
    rows = sheets[tables[0]] if tables else max(sheets.values(), key=len, default=[])
    if any(isinstance(value, float) and value % 1 for row in rows for value in row):
        decimal = decimal or "."

    def spell(value: Any) -> Any:
        is_float = isinstance(value, float)
        return str(value).removesuffix(".0").replace(".", decimal or ".") if is_float else value

    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(map(spell, r) for r in rows)
    return text.getvalue(), decimal


def _rows(text: str, separator: str) -> Iterator[tuple[int, Row]]:
    """Each row's cells, with the number of the line that it ends on."""
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8")  # lighter than a StringIO
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            yield reader.line_num, row
    except csv.Error as error:
        raise ValueError(
            f"a quote is out of place by line {reader.line_num:,} ({error})."
        ) from None


def _parse(text: str, separator: str, decimal: str | None) -> pd.DataFrame:
    import pandas as pd

    bar = re.escape(separator)
    text = unicodedata.normalize("NFC", text)  # one spelling for each accented letter
    text = re.sub(rf'\n(?:(?: *|""){bar})+(?: *|"")(?=\n|\Z)', "\n", text)  # rows of empty cells
    head = {n: [cell.strip() for cell in row] for n, row in islice(_rows(text, separator), HEAD)}
    line, numeric = _find_header(head)
    names = _names(head[line])
    shown = (row[i] for n, row in head.items() if n > line for i in numeric if i < len(row))
    proven = cells.proven_marks(shown)
    usual = "," if separator == ";" else "."
    decimal = decimal or (usual if usual in proven else min(proven, default=None))

    body = "\n" * line + text.split("\n", line)[-1]  # every line keeps its number
    missing = {i: cells.NO_NUMBER if i in numeric else cells.MISSING for i in range(len(names))}
    try:
        table = pd.read_csv(
            io.BytesIO(body.encode()),
            sep=separator,
            decimal=decimal or usual,
            names=list(missing),
            usecols=list(missing),
            na_values={i: list(spellings) for i, spellings in missing.items()},  # type: ignore[misc]
            keep_default_na=False,
            skipinitialspace=True,
            low_memory=False,
        )
    except pd.errors.ParserError:
        _check_lengths(body, separator, len(names))  # it knows the line
        raise
    regular = '"' not in body and body.count(separator) == (len(names) - 1) * len(table)
    if not regular or table.iloc[:, -1].hasnans:
        _check_lengths(body, separator, len(names))
    return _tidy(table, names, decimal)


def _find_header(head: dict[int, Row]) -> tuple[int, list[int]]:
    """The line of the column names, and which columns hold numbers."""
    rows = {line: row for line, row in head.items() if any(row)}
    if len(rows) < 2:
        raise ValueError("it has no rows of data." if rows else "it is empty.")
    lower_half = list(rows.values())[len(rows) // 2 :]
    columns = list(zip_longest(*lower_half, fillvalue=""))
    numeric = [i for i, column in enumerate(columns) if cells.mostly_numbers(column)]
    used = [i for i, column in enumerate(columns) if any(column)]
    used = used[1:] if len(used) == 2 else used  # an index, the first of two, may have no name

    def pick(line: int, indices: list[int]) -> Row:
        return [rows[line][i] if i < len(rows[line]) else "" for i in indices]

    # A title is narrow, or is set off by an empty line from the words that head the numbers.
    wide = [line for line in rows if 2 * sum(map(bool, pick(line, used))) > len(used)] or list(rows)
    wordy = {line for line in wide if numeric and all(map(cells.is_word, pick(line, numeric)))}
    start = wide[0]
    for position, line in enumerate(wide[:-1]):
        if line in wordy and not any(head.get(line - 1, [])):
            start = line
        if sum(any(map(cells.marks, pick(n, numeric))) for n in wide[: position + 1]) > 1:
            break  # the data have begun
    if start == max(rows):
        raise ValueError("it has no rows of data.")

    labels = pick(start, numeric)
    years = len(labels) > 1 and all(re.fullmatch(r"(18|19|20)\d\d", label) for label in labels)
    if any(map(cells.marks, labels)) and not any(map(cells.is_word, labels)) and not years:
        raise ValueError(
            f"line {start} should name the columns, but it holds numbers: {rows[start][:5]}. "
            "Add a row of names, one for each column."
        )
    second = min(line for line in rows if line > start)
    below = pick(second, numeric)
    if any(map(cells.is_word, below)) and not any(map(cells.marks, below)):
        raise ValueError(
            f"lines {start} and {second} both look like headers: {rows[start][:5]} and "
            f"{rows[second][:5]}. Keep one row of names, with an empty row after any title."
        )
    return start, numeric


def _names(header: Row) -> Row:
    """The column names, up to the last one that is not empty."""
    if repeated := [name for name, count in Counter(header).items() if name and count > 1]:
        raise ValueError(f"more than one column is named {repeated[0]!r}. Rename one.")
    return header[: max(i for i, name in enumerate(header) if name) + 1]


def _check_lengths(body: str, separator: str, width: int) -> None:
    """Refuse a row with too few cells or too many: nobody can say which column each is in."""
    for line, row in _rows(body, separator):
        if len(row) != width and "".join(row[width:] if len(row) > width else row).strip():
            raise ValueError(
                f"line {line:,} has {len(row)} cell(s), but the header names {width}: {row[:8]}. "
                f"Remove any notes, and put quotes round values that contain {separator!r}."
            )


def _tidy(table: pd.DataFrame, names: Row, decimal: str | None) -> pd.DataFrame:
    """Name the columns, drop margins, and read what pandas left as text."""
    from pandas.api.types import infer_dtype

    for i, value in enumerate(table.iloc[-1]):
        is_total = isinstance(value, str) and TOTAL.fullmatch(value.strip())
        if is_total and table[i].eq(value).sum() == 1:
            raise ValueError(f"the last row, {value!r}, looks like totals, not data. Remove it.")
    kept = {i: n or f"Unnamed: {i}" for i, n in enumerate(names) if n or table[i].notna().any()}
    table = table[list(kept)].rename(columns=kept)
    for name in table.columns:
        if infer_dtype(table[name]) == "string":
            table[name] = cells.interpret(table[name], decimal)
    return table
