"""Find the table in a file, however people and programs saved it."""

from __future__ import annotations

import gzip
import os
import warnings
import zipfile
import zlib
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from kdelib.tables import columns, files, workbooks
from kdelib.tables.cells import Cells, Coded
from kdelib.tables.columns import Column
from kdelib.tables.grid import Grid, Row
from kdelib.tables.layout import check_one_table, find_table
from kdelib.tables.separators import find_grid
from kdelib.tables.totals import check_totals
from kdelib.tables.values import MISSING, TableWarning

if TYPE_CHECKING:
    import pandas as pd

MOST_PADDED = 100_000_000  # letters in an array of text, where each cell is as long as the longest


def read_columns(
    path: str | os.PathLike[str], *, decimal: str | None = None, sheet: str | None = None
) -> dict[str, NDArray[Any]]:
    r"""Read a table from a text file or a workbook, as one NumPy array for each column.

    It reads the same files as `read_table`, in the same way, and needs no pandas.

    Parameters
    ----------
    path, decimal, sheet
        As for `read_table`.

    Returns
    -------
    dict
        Each column's name and values. Numbers are integers if all are written so and none is
        missing, and otherwise floats, with NaN for the missing. Text, dates and codes are
        strings, with `""` for the missing. `True` and `False` are booleans; if some are missing,
        the array holds objects, with NaN for those.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     file = Path(folder, "people.txt")
    ...     _ = file.write_text("# Inches, pounds\nheight weight\n60 212\n64 NA\n")
    ...     read_columns(file)
    {'height': array([60, 64]), 'weight': array([212.,  nan])}
    """
    table = load(path, decimal=decimal, sheet=sheet)
    table.warn()
    return table.columns


def read_table(
    path: str | os.PathLike[str], *, decimal: str | None = None, sheet: str | None = None
) -> pd.DataFrame:
    r"""Read a table of named columns from a text file or a workbook.

    Text may be separated by commas, semicolons, tabs, bars or spaces, or lined up in columns.
    It may be encoded as UTF-8, UTF-16 or Windows-1252, and compressed with gzip. Titles and `#`
    notes above the header, a line of source below the table, empty rows, ruled lines and spaces
    around values are skipped. Row names, as R writes them, become the column `Unnamed: 0`.

    Decimal commas and thousands separators are understood. Empty cells, `NA`, `n/a`, `null`, `?`
    and spreadsheet errors are missing, and among numbers so are `None` and dashes. Dates stay
    text, as do codes such as `01001` and `1E1`. So does a column of numbers with words or units
    in it, with a warning that quotes the first such cell; a report can still use it.

    A row of totals is known by its label, or by being the sum of the others when that is too
    unlikely to be chance. If it could be chance the row is kept, with a warning unless the
    numbers are as small as 1, 2, 3.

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
    import pandas as pd

    def series(column: Column) -> Any:
        if not isinstance(column, Coded):
            return column
        return pd.Series([text or np.nan for text in column.texts]).array.take(column.codes)

    table = load(path, decimal=decimal, sheet=sheet)
    table.warn()
    return pd.DataFrame({name: series(column) for name, column in table.parsed.items()}, copy=False)


@dataclass(frozen=True)
class Table:
    """What a file holds, and what was unsure in reading it."""

    parsed: dict[str, Column]
    decimal: str | None  # None if nothing in the file shows it
    doubts: list[str]  # about the table as a whole
    left_as_text: dict[str, str]  # columns of mostly numbers, and why each is text

    @cached_property
    def columns(self) -> dict[str, NDArray[Any]]:
        """One array for each column."""
        return {n: _strings(c) if isinstance(c, Coded) else c for n, c in self.parsed.items()}

    def warn(self) -> None:
        """Warn of all that was unsure."""
        reasons = self.left_as_text.items()
        texts = [f"Column {name!r} was read as text, because {why}." for name, why in reasons]
        for message in self.doubts + texts:
            warnings.warn(message, TableWarning, stacklevel=3)


def load(
    path: str | os.PathLike[str], *, decimal: str | None = None, sheet: str | None = None
) -> Table:
    """Read a file as `read_columns` does, but return the doubts instead of warning of them."""
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.', ',' or None; got {decimal!r}.")
    file, doubts = Path(path).expanduser(), list[str]()
    try:
        content = files.unpack(file)
        if workbooks.is_workbook(content):
            grid, decimal = workbooks.as_grid(
                workbooks.choose_sheet(content, sheet, doubts), decimal
            )
        elif sheet is not None:
            raise ValueError(f"sheet is for workbooks, and this is a text file; got {sheet!r}.")
        else:
            grid = find_grid(files.as_utf8(content), decimal)
        return _parse(grid, decimal, doubts)
    except (EOFError, gzip.BadGzipFile, zipfile.BadZipFile, zlib.error) as error:
        raise ValueError(f"Cannot read {file.name}: it is damaged ({error}).") from None
    except ValueError as error:
        raise ValueError(f"Cannot read {file.name}: {error}") from None


def _parse(grid: Grid, decimal: str | None, doubts: list[str]) -> Table:
    header, body = find_table(grid, doubts)
    cells = _name_columns(header, body)
    numeric = {name: column for name, column in cells.items() if columns.holds_numbers(column)}
    decimal = decimal or columns.find_decimal(cells, numeric, body, doubts)
    mark = decimal or "."
    parsed = {
        name: columns.as_numbers(column, mark) if name in numeric else columns.as_text(column)
        for name, column in cells.items()
    }
    texts = {name: column for name, column in parsed.items() if isinstance(column, Coded)}
    reasons = {name: why for name in texts if (why := columns.why_text(cells[name], mark))}
    check_one_table(header, body, [cells[name] for name in reasons])
    numbers = [x for name, x in parsed.items() if name in numeric and not isinstance(x, Coded)]
    numbers += [columns.as_amounts(cells[name], mark) for name in reasons]
    check_totals(numbers, list(texts.values()), body, doubts)
    return Table(parsed, decimal, doubts, reasons)


def _name_columns(header: Row, body: Grid) -> dict[str, Cells]:
    """The columns by name. One with no name gets pandas's name for it, unless it is a margin."""
    named = {}
    for i, name in enumerate(header):
        column = body.column(i)
        if name or not MISSING.issuperset(column.shapes.texts):
            spares = (f"Unnamed: {i}" + f".{n}" * bool(n) for n in count())
            named[name or next(spare for spare in spares if spare not in header)] = column
    return named


def _strings(column: Coded) -> NDArray[Any]:
    padded = max(map(len, column.texts)) * len(column.codes)
    return column.each(column.texts, str if padded <= MOST_PADDED else np.dtypes.StringDType())
