"""Noting, in a chapter's kernel, which cells ran and which of the book's files each one opened."""

import json
import os
import sys
import tempfile
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

from kdelib.book.original import PACKAGE


def run_note(book: Path, page: str) -> Path:
    """Where a page's last run is noted. common.lua knows this place too."""
    return book / ".quarto/kdelib/.runs" / f"{page}.json"


def cell_key(code: str) -> str:
    """What a cell's code has in common as the kernel got it and as the page shows it."""
    lines = [line for line in code.splitlines() if not line.startswith("#|")]
    return " ".join(" ".join(lines).split())


def watch_cells(shell: Any) -> None:
    """Bring the page's note up to date after every cell."""
    book = Path(os.environ["QUARTO_PROJECT_ROOT"])
    source = Path(os.environ["QUARTO_DOCUMENT_PATH"], os.environ["QUARTO_DOCUMENT_FILE"])
    note = run_note(book, os.path.relpath(source, book))
    note.parent.mkdir(parents=True, exist_ok=True)
    earlier = shell.history_manager.input_hist_raw
    cells: dict[str, Any] = {cell_key(code): {"files": [], "failed": False} for code in earlier}
    opened: set[str] = set()

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        is_reading = event == "open" and not arguments[2] & os.O_WRONLY
        if (is_reading or event == "sqlite3.connect") and not isinstance(arguments[0], int):
            opened.add(os.path.abspath(os.fsdecode(arguments[0])))  # noqa: PTH100, keeps links

    def after(result: Any) -> None:
        key = cell_key(result.info.raw_cell)
        files = {name for path in list(opened) if (name := _name_in(book, Path(path)))}
        files |= set(cells.get(key, {}).get("files", []))
        cells[key] = {"files": sorted(files), "failed": not result.success}
        cells[key.replace(str(book), ".")] = cells[key]  # as outputs.lua publishes it
        note.write_text(json.dumps({"cells": cells, "folders": _folders()}))

    sys.addaudithook(audit)
    shell.events.register("pre_run_cell", lambda _: opened.clear())
    shell.events.register("post_run_cell", after)


def _name_in(book: Path, file: Path) -> str | None:
    """A file's path from the book's folder, if it is the book's own."""
    if file.is_relative_to(sys.prefix) or file.is_relative_to(PACKAGE):
        return None
    if file.parent.name == "__pycache__" and file.suffix == ".pyc":
        file = Path(source_from_cache(file))
    places = {book: "", book.resolve(): "", (book / "data").resolve(): "data"}
    for folder, name in places.items():
        if file.is_relative_to(folder) and file.is_file():
            return (name / file.relative_to(folder)).as_posix()
    return None


def _folders() -> list[str]:
    """This machine's folders that a traceback or a printed object may name."""
    scratch = Path(tempfile.gettempdir(), f"ipykernel_{os.getpid()}")
    folders = [*sys.path, sys.prefix, str(PACKAGE.parent), str(scratch)]
    return [folder for folder in folders if Path(folder).is_absolute()]
