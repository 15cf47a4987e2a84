"""Tracing an error in a running chapter to its file and line, which Quarto does not give."""

import linecache
import os
import re
from collections.abc import Iterator
from pathlib import Path
from traceback import walk_tb
from types import TracebackType
from typing import Any, NamedTuple

INCLUDE = re.compile(r"""\s*\{\{< *include +["']?(.+?)["']? *>\}\}\s*""")
FENCE = re.compile(r"\s*(`{3,})\s*(.*?)\s*")


class Line(NamedTuple):
    file: Path
    number: int
    text: str


def blame(shell: Any, kind: type, error: Exception, trace: TracebackType, **_: Any) -> None:
    """IPython's handler for errors: note where in the chapter each call was, innermost first."""
    book = Path(os.environ["QUARTO_PROJECT_ROOT"])
    chapter = Path(os.environ["QUARTO_DOCUMENT_PATH"], os.environ["QUARTO_DOCUMENT_FILE"])
    cells = list(_cells(_lines(chapter, chapter.parent, book)))
    calls = [(frame.f_code.co_filename, row) for frame, row in walk_tb(trace)]
    for code, row in dict.fromkeys(reversed(calls)):
        if cell := _cell_run(shell, "".join(linecache.getlines(code)), cells):
            file, number, text = cell[row - 1]
            name = Path(os.path.relpath(file, book)).as_posix()
            error.add_note(f"  at {name}:{number}: {text.strip()}")
    shell.showtraceback((kind, error, trace))


def _cell_run(shell: Any, code: str, cells: list[list[Line]]) -> list[Line] | None:
    """The cell that IPython ran as `code`. Of cells that are alike, the last to have run."""
    texts = [shell.transform_cell("\n".join(line.text for line in cell)) for cell in cells]
    alike = [cell for cell, text in zip(cells, texts, strict=True) if text.split() == code.split()]
    runs = sum(text.split() == code.split() for text in shell.history_manager.input_hist_parsed)
    return alike[:runs][-1] if alike and runs else None


def _lines(file: Path, folder: Path, book: Path) -> Iterator[Line]:
    """A file with its includes put in. Their paths start from the chapter's `folder`."""
    for number, text in enumerate(file.read_text("utf-8").split("\n"), start=1):
        name = match[1] if (match := INCLUDE.fullmatch(text)) else ""
        included = book / name[1:] if name.startswith("/") else folder / name
        if name and included.is_file():
            yield from _lines(included, folder, book)
        else:
            yield Line(file, number, text)


def _cells(lines: Iterator[Line]) -> Iterator[list[Line]]:
    """The code of each Python cell, from its first line that is neither blank nor an option."""
    for opening in lines:
        if fence := FENCE.fullmatch(opening.text):
            code: list[Line] = []
            for line in lines:
                if re.fullmatch(rf"\s*{fence[1]}+\s*", line.text):
                    break
                if code or not re.match(r"\s*(# ?\||$)", line.text):
                    code.append(line)
            if fence[2].startswith("{python"):
                yield code
