"""`kdelib report`: a file in, and a page of findings out."""

import warnings
from pathlib import Path

from kdelib.study import examine
from kdelib.study.report import check_writable
from kdelib.study.selection import origin_of
from kdelib.tables.reading import load
from kdelib.tables.values import TableWarning


def report(
    file: Path,
    x: str,
    y: str | None = None,
    by: str | None = None,
    *,
    output: Path | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
) -> Path:
    """Write the page, by default as NAME-report.html in this folder."""
    output = output or Path(Path(file.name.removesuffix(".gz")).stem + "-report.html")
    check_writable(output)
    table = load(file, decimal=decimal, sheet=sheet)
    for doubt in table.doubts:
        warnings.warn(doubt, TableWarning, stacklevel=2)
    origin = origin_of(file.name, sheet)
    examine(table.columns, x, y, by, origin=origin, decimal=table.decimal).save(output)
    return output
