"""The original book, which an installed kdelib carries for `kdelib new`."""

from pathlib import Path

PACKAGE = Path(__file__).parents[1]
BUNDLED = "book/bundled"  # where hatch_build.py puts the book in a wheel
ORIGINAL = PACKAGE / BUNDLED if (PACKAGE / BUNDLED).is_dir() else PACKAGE.parent
BOOK_FILES = [
    "_quarto.yml",
    "index.qmd",
    "references.bib",
    "chapters/*.qmd",
    "data/*",
    "constraints.txt",
    "LICENSE*",
    ".gitignore",
    ".github/workflows/publish.yml",
]


def original_book() -> dict[str, bytes]:
    """The book's files by their path within it, from the wheel's copy or from the checkout."""
    files = sorted(file for pattern in BOOK_FILES for file in ORIGINAL.glob(pattern))
    return {f.relative_to(ORIGINAL).as_posix(): f.read_bytes() for f in files if f.is_file()}


def needs_data(text: bytes, name: str) -> bool:
    """Whether code needs a file of `data/`: it names it by its whole path, as `data/tips.csv`."""
    return name.encode() in text or name == "data/README.md"
