"""What each built page holds, by the records that filters/record.lua and runs.py leave."""

import ast
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from kdelib.book.build.runs import cell_key, run_note
from kdelib.book.build.settings import output_folder, pages, read_settings

READER = re.compile("read|scan|load|open|connect|from_path", re.IGNORECASE)


@dataclass(frozen=True)
class Cell:
    code: str
    included: bool  # false if the page shows neither its code nor its output
    ran: bool
    failed: bool
    files: list[str]  # those of the book's that it read


@dataclass(frozen=True)
class Page:
    """A page as published. Files are named from the book's folder."""

    name: str
    heading: str  # as Markdown
    solutions: int  # how many its source has
    withheld: bool
    cells: list[Cell]  # those outside solutions, in order
    solution_cells: list[Cell]  # none if they are withheld
    exercises: str  # their words
    exercise_code: str  # those of the words that are code
    files: list[str]  # those that it shows or links to
    withheld_files: list[str]  # those that only what was taken out showed or linked to


def notes(book: Path) -> Path:
    """The folder of records for the site being built. common.lua knows this place too."""
    return book / ".quarto/kdelib" / output_folder(book).name


def built_pages(book: Path) -> list[Page]:
    """Every page that is in the site, in order, but for those that another kdelib built."""
    return [read_page(book, name) for name in _in_site(book) if _is_recorded(book, name)]


def _in_site(book: Path) -> list[str]:
    """Until the first page is rendered, Quarto puts a redirection in its place."""
    site = output_folder(book)
    files = {name: (site / name).with_suffix(".html") for name in pages(read_settings(book))}
    return [name for name, file in files.items() if file.exists() and not _is_redirection(file)]


def _is_redirection(page: Path) -> bool:
    with page.open("rb") as file:
        return b'http-equiv="refresh"' in file.read(500)


def _is_recorded(book: Path, name: str) -> bool:
    record, known = notes(book) / f"{name}.json", {field.name for field in fields(Page)}
    return record.exists() and {"name", *json.loads(record.read_bytes())} == known


def read_page(book: Path, name: str) -> Page:
    """The page as last built."""
    record = json.loads((notes(book) / f"{name}.json").read_bytes())
    note = run_note(book, name)
    runs = json.loads(note.read_bytes())["cells"] if note.exists() else {}
    is_watched = any(cell_key(cell["code"]) in runs for cell in record["cells"])

    def cell(code: str, included: bool = True) -> Cell:
        run: dict[str, Any] = runs.get(cell_key(code), {})
        ran = bool(run) or not is_watched
        files = {*run.get("files", []), *(_named_to_readers(book, code) if ran else [])}
        return Cell(code, included, ran, run.get("failed", False), sorted(files))

    record["cells"] = [cell(**facts) for facts in record["cells"]]
    record["solution_cells"] = [cell(code) for code in record["solution_cells"]]
    return Page(name=name, **record | {"solutions": int(record["solutions"])})


def syntax(code: str) -> ast.Module:
    """A cell's code without its magics. Empty if the rest is not Python."""
    try:
        return ast.parse(re.sub(r"(?m)^(\s*)[%!][%\w].*", r"\1pass", code))
    except SyntaxError:
        return ast.Module([], [])


def _named_to_readers(book: Path, code: str) -> Iterator[str]:
    """Files of data/ named in a call such as `read_csv`. Polars and DuckDB open theirs unseen."""
    for call in ast.walk(syntax(code)):
        if isinstance(call, ast.Call) and READER.search(ast.unparse(call.func)):
            texts = [str(node.value) for node in ast.walk(call) if isinstance(node, ast.Constant)]
            names = {text.rpartition("data/")[2] for text in texts}
            files = (file for file in book.glob("data/**/*") if file.is_file())
            yield from (
                file.relative_to(book).as_posix()
                for file in files
                if file.relative_to(book / "data").as_posix() in names
            )


def account(book: Path) -> str:
    """Which chapters' solutions the site holds."""
    solved = [page for page in built_pages(book) if page.solutions]
    published = ", ".join(page.name for page in solved if not page.withheld)
    withheld = ", ".join(page.name for page in solved if page.withheld)
    lines = [f"Solutions withheld: {withheld}"] if withheld else []
    if unknown := ", ".join(name for name in _in_site(book) if not _is_recorded(book, name)):
        lines.append(f"Left by another kdelib, and may hold solutions until rendered: {unknown}")
    return "\n".join([*lines, f"Solutions published: {published or 'none'}"])
