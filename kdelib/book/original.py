"""The original book, which an installed kdelib carries for courses, and its version."""

import hashlib
from importlib import metadata
from pathlib import Path

RELEASE = "0.2.0"
PACKAGE = Path(__file__).parents[1]
BUNDLED = "book/bundled"  # where hatch_build.py puts the book in a wheel
ORIGINAL = PACKAGE / BUNDLED if (PACKAGE / BUNDLED).is_dir() else PACKAGE.parent
BOOK_FILES = [
    "_quarto.yml",
    "_quarto.py",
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
    if not (ORIGINAL / "_quarto.yml").exists():
        raise FileNotFoundError("This kdelib came with the notebooks, and does not hold the book.")
    files = sorted(file for pattern in BOOK_FILES for file in ORIGINAL.glob(pattern))
    return {f.relative_to(ORIGINAL).as_posix(): f.read_bytes() for f in files if f.is_file()}


def package_files() -> dict[str, bytes]:
    """The library's own files, by their path in a wheel."""
    return {
        file.relative_to(PACKAGE.parent).as_posix(): file.read_bytes()
        for file in sorted(PACKAGE.rglob("[!.]*"))
        if file.is_file() and "__pycache__" not in file.parts
        if not file.is_relative_to(PACKAGE / BUNDLED)
    }


def version() -> str:
    """The release and a digest of its files, for pip installs new code only under a new version."""
    if not (ORIGINAL / "hatch_build.py").exists():
        return metadata.version("kdelib")
    digest = hashlib.sha256()
    for name, content in sorted((package_files() | original_book()).items()):
        digest.update(name.encode() + content)
    return f"{RELEASE}+h{digest.hexdigest()[:7]}"


def notices(book: Path) -> dict[str, bytes]:
    """The terms of a book's text, code and tables, which must go wherever those go."""
    patterns = ["LICENSE*", "data/README.md", "data/LICENSE*"]
    files = [file for pattern in patterns for file in sorted(book.glob(pattern)) if file.is_file()]
    return {file.relative_to(book).as_posix(): file.read_bytes() for file in files}
