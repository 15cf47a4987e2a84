"""Quarto's pre-render step: put kdelib's scripts and styles in the book's _kdelib folder."""

from pathlib import Path

from kdelib.book.build.settings import book_colors, pages, read_settings
from kdelib.book.original import PACKAGE
from kdelib.figures.documents import script, style

ASSETS = [PACKAGE / name for name in ("book/build/filters", "book/build/theme")]
ASSETS += [PACKAGE / "exercises/assets"]


def prepare(book: Path) -> None:
    """Bring `book/_kdelib` up to date. A preview watches it, so unchanged files are left alone."""
    settings = read_settings(book)
    files = {p.relative_to(a): p.read_bytes() for a in ASSETS for p in a.rglob("*") if p.is_file()}
    files |= {Path("figures.js"): script().encode(), Path("figures.css"): style().encode()}
    files[Path("pages.txt")] = "\n".join(Path(page).stem for page in pages(settings)).encode()
    roles = ", ".join(f'"{role}": {color}' for role, color in book_colors(settings).items())
    files[Path("colors.scss")] = f"/*-- scss:functions --*/\n$roles: ({roles});\n".encode()
    for name, content in files.items():
        target = book / "_kdelib" / name
        if not target.exists() or target.read_bytes() != content:
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)
