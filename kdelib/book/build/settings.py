"""What a book's _quarto.yml says, with the files that Quarto lays over it."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from kdelib.colors import COLORS


def read_settings(book: Path) -> dict[str, Any]:
    """The book's _quarto.yml, merged with its metadata files, active profiles and local file."""
    settings = _read(book, "_quarto.yml")
    local = _read(book, "_quarto.yml.local") if (book / "_quarto.yml.local").exists() else {}
    choice = settings.get("profile", {}) | local.get("profile", {})
    for profile in reversed(_profiles(book, choice)):
        for file in book.glob(f"_quarto-{profile}.y*ml"):
            settings = _merged(settings, _read(book, file.name))
    return dict(_merged(settings, local))


def _read(book: Path, name: str) -> dict[str, Any]:
    settings: dict[str, Any] = yaml.safe_load((book / name).read_bytes()) or {}
    for other in _listed(settings.pop("metadata-files", [])):
        settings = _merged(settings, _read(book, other))
    return settings


def _profiles(book: Path, choice: dict[str, Any]) -> list[str]:
    """The profiles asked for or else the default ones, and the first of any group left out."""
    files = [file for name in ("_environment.local", "_environment") for file in book.glob(name)]
    written = re.findall(r"(?m)^QUARTO_PROFILE=(.*)", "\n".join(map(Path.read_text, files)))
    active = re.findall(r"[\w.-]+", os.environ.get("QUARTO_PROFILE") or "".join(written[:1]))
    active = active or _listed(choice.get("default", []))
    groups = choice.get("group", [])
    groups = [groups] if groups and isinstance(groups[0], str) else groups
    return active + [group[0] for group in groups if not set(group) & set(active)]


def _merged(under: Any, over: Any) -> Any:
    if isinstance(under, dict) and isinstance(over, dict):
        return under | {key: _merged(under.get(key), value) for key, value in over.items()}
    if isinstance(under, list) and isinstance(over, list):
        return under + [item for item in over if item not in under]
    return over


def _listed(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value


def output_folder(book: Path) -> Path:
    """Where the site is built. Quarto tells the scripts that it runs, for an option may move it."""
    configured = read_settings(book).get("project", {}).get("output-dir", "_book")
    return book / os.environ.get("QUARTO_PROJECT_OUTPUT_DIR", configured)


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
    """The source file of every page, in order."""
    book = settings.get("book", {})
    entries = [*book.get("chapters", []), book.get("references", ""), *book.get("appendices", [])]
    return list(_files(entries, ("part", "file", "href")))


def chapters(settings: dict[str, Any]) -> list[str]:
    """The source file of every chapter after the preface, in order."""
    return list(_files(settings["book"]["chapters"], ("file", "href")))[1:]


def _files(entries: list[Any], keys: tuple[str, ...]) -> Iterator[str]:
    for entry in entries:
        if isinstance(entry, dict):  # a part, or a chapter with its own text in the sidebar
            inner = [entry[key] for key in keys if key in entry] + entry.get("chapters", [])
            yield from _files(inner, keys)
        elif re.fullmatch(r"[^:]+\.(q?md|ipynb)", entry):  # not a part's title, a rule or a link
            yield entry
