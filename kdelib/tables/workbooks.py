"""One sheet of a workbook as tab-separated text, so that one reader serves both."""

import csv
import io
import unicodedata
import zipfile
from typing import Any, TypeAlias

from kdelib.tables.files import check_size
from kdelib.tables.grid import Grid, split
from kdelib.tables.values import marks

Sheet: TypeAlias = list[list[Any]]

ZIP, XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # how workbooks begin


def is_workbook(content: bytes) -> bool:
    """Whether the bytes begin as those of Excel's and OpenDocument's files do."""
    return content.startswith((ZIP, XLS))


def choose_sheet(content: bytes, name: str | None, doubts: list[str]) -> Sheet:
    """The sheet of that name, or else the first that holds numbers."""
    sheets = _sheets(content, name)
    tables = [
        title
        for title, rows in sheets.items()
        if sum(any(marks(str(value)) for value in row) for row in rows[:300]) > 1
    ]
    if len(tables) > 1:
        doubts.append(f"Read the sheet {tables[0]!r}; there are numbers in {tables[1:]} too.")
    return sheets[tables[0]] if tables else max(sheets.values(), key=len, default=[])


def as_grid(rows: Sheet, decimal: str | None) -> tuple[Grid, str | None]:
    """The sheet's cells, and the decimal mark if its numbers were given one."""
    if any(isinstance(value, float) and value % 1 for row in rows for value in row):
        decimal = decimal or "."

    def spell(value: Any) -> Any:
        is_float = isinstance(value, float)
        return str(value).removesuffix(".0").replace(".", decimal or ".") if is_float else value

    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(map(spell, r) for r in rows)
    return split(unicodedata.normalize("NFC", text.getvalue()).encode(), "\t"), decimal


def _sheets(content: bytes, name: str | None) -> dict[str, Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook

    if content.startswith(ZIP):
        check_size(sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).filelist))
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        if name is not None and name not in book.sheet_names:
            raise ValueError(f"sheet must be one of {book.sheet_names}; got {name!r}.")
        return {
            n: book.get_sheet_by_name(n, load_merged_cells=False).to_python(skip_empty_area=False)
            for n in (book.sheet_names if name is None else [name])
        }
    except CalamineError as error:
        raise ValueError(f"it is not a workbook that can be opened ({error}).") from None
