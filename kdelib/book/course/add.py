"""`kdelib add`: bring another of the book's chapters into a course, with its data."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from kdelib.book.course.contents import SETTINGS, is_table, listed, template, uses, write_whole
from kdelib.book.course.merge import read_yaml, write_yaml
from kdelib.book.course.vendor import mismatch


def add_chapters(course: Path, names: Sequence[str]) -> Iterator[str]:
    """List the chapters last, so that no number changes. No file is overwritten."""
    if stale := mismatch(course):
        raise ValueError(stale)
    files, text = template(), (course / SETTINGS).read_bytes()
    lacking = {
        Path(page).stem: page for page in listed(files[SETTINGS]) if page not in listed(text)
    }
    if wrong := [name for name in names if Path(name).stem not in lacking]:
        raise ValueError(
            f"chapter must be one that the course lacks ({', '.join(lacking) or 'it has them all'})"
            f"; got {wrong[0]!r}."
        )
    settings, appendices = read_yaml(text), read_yaml(files[SETTINGS])["book"].get("appendices", [])
    for page in dict.fromkeys(lacking[Path(name).stem] for name in names):
        for name in [*(n for n in files if is_table(n) and uses(files[page], n)), page]:
            if not (course / name).exists():
                write_whole(course / name, files[name])
                yield f"Added {name}"
            elif (course / name).read_bytes().splitlines() != files[name].splitlines():
                yield f"Kept your {name}, which differs from the book's"
        part = "appendices" if page in appendices else "chapters"
        settings["book"].setdefault(part, []).append(page)
        write_whole(course / SETTINGS, write_yaml(settings))
        yield f"Listed {page} last of the {part} in {SETTINGS}"
