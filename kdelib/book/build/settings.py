"""What a book's _quarto.yml says."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from kdelib.colors import COLORS


def read_settings(book: Path) -> dict[str, Any]:
    """The contents of the book's _quarto.yml."""
    return yaml.safe_load((book / "_quarto.yml").read_bytes()) or {}


def book_colors(settings: dict[str, Any]) -> dict[str, str]:
    """The colour of every role, and the accent of links and controls."""
    colors = {"accent": COLORS["estimate"]} | COLORS
    for role, color in (settings.get("colors") or {}).items():
        if role not in colors:
            raise ValueError(f"In _quarto.yml, colors may set {', '.join(colors)}; got {role!r}.")
        if not re.fullmatch("#[0-9a-fA-F]{6}", str(color)):
            raise ValueError(
                f'In _quarto.yml, colors.{role} must be like "#1560bd"; got {color!r}.'
            )
        colors[role] = color
    return colors


def pages(settings: dict[str, Any]) -> list[str]:
    """The source file of every chapter and appendix, in order."""
    book = settings.get("book", {})
    return list(_files([*book.get("chapters", []), *book.get("appendices", [])]))


def chapters(settings: dict[str, Any]) -> list[str]:
    """The source file of every chapter after the preface, in order."""
    return list(_files(settings["book"]["chapters"]))[1:]


def _files(entries: list[Any]) -> Iterator[str]:
    for entry in entries:
        if isinstance(entry, str):
            yield entry
        else:  # a part, or a chapter with its own text in the sidebar
            yield from _files([entry[key] for key in ("file", "href") if key in entry])
            yield from _files(entry.get("chapters", []))
