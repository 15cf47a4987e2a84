"""Which of the book's files a course needs, and how they are written into it."""

import os
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import yaml

from kdelib.book.build.settings import pages
from kdelib.book.original import PACKAGE, original_book

Files = dict[str, bytes]  # by path within the course
SETTINGS = "_quarto.yml"


def template() -> Files:
    """All that a course can get from the installed kdelib, but for its wheel."""
    return original_book() | {"README.md": (PACKAGE / "book/course/README.md").read_bytes()}


def listed(settings: bytes) -> list[str]:
    """The pages that the text of a _quarto.yml lists."""
    return pages(yaml.safe_load(settings) or {})


def with_pages(files: Files, kept: Iterable[str]) -> Files:
    """`files` without the pages that are not `kept`, or the tables that only those use."""
    dropped = set(listed(files[SETTINGS])) - set(kept)
    files = {name: content for name, content in files.items() if name not in dropped}
    text = b"\n".join(content for name, content in files.items() if name.endswith(".qmd"))
    return {name: files[name] for name in files if not is_table(name) or uses(text, name)}


def is_table(name: str) -> bool:
    return name.startswith("data/") and not name.startswith(("data/README", "data/LICENSE"))


def uses(text: bytes, table: str) -> bool:
    return Path(table).name.encode() in text


def relist(settings: bytes, chapters: Sequence[str]) -> bytes:
    """The book's own _quarto.yml with other chapters. Dumping YAML would lose its comments."""
    node: Any = yaml.compose(settings)
    for key in ("book", "chapters"):
        node = next(value for name, value in node.value if name.value == key)
    lines = settings.decode().splitlines()
    first, last = node.start_mark.line, node.value[-1].end_mark.line
    indent = " " * node.start_mark.column
    comments = [indent + line[line.index("#") :] for line in lines[first : last + 1] if "#" in line]
    entries = [f"{indent}- {file}" for file in chapters]
    return "\n".join([*lines[:first], *comments, *entries, *lines[last + 1 :], ""]).encode()


def write_whole(path: Path, content: bytes) -> None:
    """Write so that, however it is cut short, the file holds all of the old or all of the new."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    with partial.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    if path.exists():
        shutil.copymode(path, partial)
    partial.replace(path)
