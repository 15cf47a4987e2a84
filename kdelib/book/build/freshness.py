"""Keeping figures in step with kdelib and the data, whose edits Quarto does not notice.

Even with `freeze: false`, Quarto keeps each chapter's results in a hidden freezer, and a preview
reuses them for as long as the chapter's own text is unchanged.
"""

import hashlib
import shutil
from contextlib import suppress
from pathlib import Path

from kdelib.book.original import PACKAGE


def fingerprint(book: Path) -> str:
    """Changes whenever something changes that a chapter's results may depend on."""
    files = [
        *(file for file in PACKAGE.rglob("*.*") if file.suffix != ".pyc"),
        *book.glob("data/**/*.*"),
        *book.glob("*.py"),
        *book.glob("chapters/**/_*"),  # Quarto's name for a file that others include
        *book.glob("_*.qmd"),
        *book.glob("_quarto*"),
    ]
    digest = hashlib.sha256()
    for file in sorted(files):
        with suppress(FileNotFoundError):  # an editor is replacing it
            status = file.stat()
            digest.update(repr((file, status.st_mtime_ns, status.st_size)).encode())
    return digest.hexdigest()


def discard_stale_results(book: Path) -> None:
    """Empty the hidden freezer if it was filled from another kdelib or other data."""
    freezer = book / ".quarto" / "_freeze"
    stamp, current = freezer / "fingerprint", fingerprint(book)
    if not stamp.exists() or stamp.read_text() != current:
        if freezer.exists():
            shutil.rmtree(freezer)
        freezer.mkdir(parents=True)
        stamp.write_text(current)
