"""In the page's worker: the report on a reader's own table, by the calls of `kdelib report`."""

import io
import json
import tempfile
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from kdelib import study
from kdelib.study.selection import origin_of
from kdelib.tables import files, workbooks
from kdelib.tables.reading import Table, load

FOLDER = Path(tempfile.gettempdir(), "yours")  # in the worker's memory


def keep(name: str, content: Any) -> None:
    """Hold a file in place of the one before. `content` is a JavaScript array of bytes."""
    _read.cache_clear()
    FOLDER.mkdir(exist_ok=True)
    for file in FOLDER.iterdir():
        file.unlink()
    (FOLDER / Path(name).name).write_bytes(content.to_bytes())


def answer(asked: str) -> str:
    """The choices that the file offers, and the `page` on those chosen or else a `refusal`."""
    request, reply = json.loads(asked), dict[str, Any]()
    file, sheet = next(FOLDER.iterdir()), request.get("sheet")
    try:
        table, numerical, reply["sheets"] = _read(file, sheet, request.get("decimal"))
        measured = [name for name in numerical if not _counts_rows(table.columns[name])]
        first = [*(measured[:2] or numerical[:1] or list(table.columns)[:1]), None, None][:3]
        x, y, by = reply["chosen"] = request.get("chosen") or first
        reply |= {"columns": list(table.columns), "numerical": numerical, "doubts": table.doubts}
        origin = "the pasted text" if request.get("pasted") else origin_of(file.name, sheet)
        found = study.examine(table.columns, x, y, by, origin=origin, decimal=table.decimal)
        reply["page"] = study.page(found, pictured=False, script=request.get("script", " "))
    except ValueError as error:
        reply["refusal"] = str(error)
    return json.dumps(reply)


def _counts_rows(column: Any) -> bool:
    """Whether it only numbers the rows, as R and pandas do in a file's first column."""
    return any(np.array_equal(column, first + np.arange(len(column))) for first in (0, 1))


@lru_cache(maxsize=1)
def _read(file: Path, sheet: str | None, decimal: str | None) -> tuple[Table, list[str], list[str]]:
    table = load(file, decimal=decimal, sheet=sheet)
    return table, study.numerical_columns(table.columns, decimal=table.decimal), _sheets(file)


def _sheets(file: Path) -> list[str]:
    if not workbooks.is_workbook(content := files.unpack(file)):
        return []
    from python_calamine import CalamineWorkbook

    return CalamineWorkbook.from_filelike(io.BytesIO(content)).sheet_names
