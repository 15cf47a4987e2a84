"""`kdelib report`: the case-study chapter, run on a user's table, as one page."""

import pickle
import re
import shutil
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path

import yaml

from kdelib.book.build.prepare import prepare
from kdelib.book.build.render import run_quarto
from kdelib.book.original import ORIGINAL
from kdelib.study.selection import Selection, select
from kdelib.tables.reading import read_table
from kdelib.tables.values import TableWarning

MARK = '<meta name="kdelib" content="report">'  # only a page with this may be replaced
SETTINGS = {
    "project": {"type": "default"},
    "title": "A first look at a table",
    "lang": "en-GB",
    "report": True,
    "jupyter": "python3",
    "execute": {"echo": False, "daemon": False},
    "filters": [{"at": "pre-ast", "path": "_kdelib/book.lua"}],
    "format": {
        "html": {
            "minimal": True,
            "embed-resources": True,
            "css": "_kdelib/report.css",
            "header-includes": MARK,
        }
    },
}
# The user's names and values reach the chapter as data, and never as part of its source.
LOAD = """import pickle, pathlib
selection = pickle.loads(pathlib.Path("selection.pickle").read_bytes())
"""


def report(
    file: Path,
    names: Sequence[str],
    output: Path | None = None,
    *,
    decimal: str | None = None,
    sheet: str | None = None,
) -> Path:
    """Write the page on one or two columns, by default as NAME-report.html in this folder."""
    output = output or Path(Path(file.name.removesuffix(".gz")).stem + "-report.html")
    _check_free(output)
    selection = _read(file, names, decimal, sheet)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        settings = SETTINGS | {"one-column": len(names) == 1}
        (folder / "_quarto.yml").write_text(yaml.safe_dump(settings))
        (folder / "report.qmd").write_text(template(), encoding="utf-8")
        (folder / "selection.pickle").write_bytes(pickle.dumps(selection))
        prepare(folder)
        run_quarto(folder, ["render", "report.qmd"], page="the report")
        output.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(folder / "report.html", output)
    return output


def template() -> str:
    """The chapter without its title and exercises, and with its table swapped for the user's."""
    chapter = (ORIGINAL / "chapters/case-study.qmd").read_text(encoding="utf-8")
    body = chapter.partition("\n")[2].partition("\n## Your own table")[0]
    return re.sub(r"(?ms)^#\| label: load-table\n.*?(?=^```)", LOAD, body)


def _check_free(output: Path) -> None:
    if output.exists() and not (output.is_file() and MARK.encode() in output.read_bytes()):
        raise FileExistsError(
            f"{output} exists and is not an earlier report, so it is left alone. "
            "Name another file with -o."
        )


def _read(file: Path, names: Sequence[str], decimal: str | None, sheet: str | None) -> Selection:
    with warnings.catch_warnings():
        # `select` judges the chosen columns for itself, and the others do not matter.
        warnings.filterwarnings("ignore", "Column ", TableWarning)
        table = read_table(file, decimal=decimal, sheet=sheet)
        origin = f"the file “{file.name}”" + (f", sheet “{sheet}”" if sheet else "")
        return select(table, names, origin, decimal=decimal)
