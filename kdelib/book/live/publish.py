"""After a build: give each recorded page its plan, and the site the files that pages ask for.

All of them are in one folder, named by their content, so a browser may keep them for good.
"""

import gzip
import io
import json
import re
from functools import cached_property
from pathlib import Path
from typing import Any
from zipfile import ZipFile, ZipInfo

from kdelib.book.build.published import Page, built_pages, notes
from kdelib.book.live.blocks import blocks
from kdelib.book.live.contents import library_files
from kdelib.book.live.plan import Plan
from kdelib.book.live.runtime import PARTS, digest, runtime
from kdelib.book.original import PACKAGE

FOLDER = "kdelib-live"
ASSETS = Path(__file__).with_name("assets")
OPENING = '<script type="application/json" id="kde-live">'
YOUR_DATA = 'class="kde-your-data"'
EXTRAS = {"your-data.js": YOUR_DATA, "sandbox.js": '"datasets":{"sandbox":'}  # and their signs


def record_path(book: Path, page: str) -> Path:
    """Where the kernel leaves its record of a page."""
    return book / ".quarto" / FOLDER / f"{page}.json"


def publish(book: Path, site: Path) -> dict[str, bytes]:
    """Finish the pages that were just built, and remove the files that no page names any more.

    Returns the notices of what is published, by name.
    """
    shelf, named = Shelf(site / FOLDER), set()
    for page in built_pages(book):
        built = (site / page.name).with_suffix(".html")
        html = built.read_text(encoding="utf-8")
        if OPENING not in html and _is_recorded(book, page):
            html = html.replace("</head>", f"{_tags(book, page, html, shelf)}</head>", 1)
            built.write_text(html, encoding="utf-8")
        named.update(re.findall(rf"{FOLDER}/([\w.-]+)", html) if OPENING in html else [])
    for file in shelf.folder.glob("*"):
        if file.name not in named:
            file.unlink()
    if not named and shelf.folder.exists():
        shelf.folder.rmdir()
    return {FOLDER: (runtime() / "NOTICE.txt").read_bytes()} if named else {}


def _is_recorded(book: Path, page: Page) -> bool:
    """A record that is newer than the page is from the build of another profile's site."""
    record, built = record_path(book, page.name), notes(book) / f"{page.name}.json"
    return record.exists() and record.stat().st_mtime_ns <= built.stat().st_mtime_ns


def _tags(book: Path, page: Page, html: str, shelf: "Shelf") -> str:
    """What a page adds to its head: its offers, and small scripts. Nothing if it has none."""
    record = json.loads(record_path(book, page.name).read_bytes())
    plan = Plan(record, blocks(html), [cell.code for cell in page.cells])
    extras = [script for script, sign in EXTRAS.items() if sign in html]
    if not plan.offers and not extras:
        return ""
    steps = plan.carried()
    files = sorted({file for step in steps for file in step.files})
    chapter = record | {"steps": [vars(step) for step in steps], "cells": None}
    config = shelf.shared | {
        "root": "../" * page.name.count("/"),
        "page": page.name.rpartition(".")[0],
        "offers": plan.offers,
        "chapter": shelf.pack("chapter", json.dumps(chapter).encode()),
        "data": {file: shelf.pack("data", (book / file).read_bytes()) for file in files},
    }
    if YOUR_DATA in html or 'class="kde-figure"' not in html:
        config["renderer"] = shelf.copy(book / "_kdelib/figures.js")
    scripts = ["python.js", "cells.js", *extras]
    packed = json.dumps(config, separators=(",", ":")).replace("<", "\\u003c")
    return (
        f'<link rel="stylesheet" href="{config["root"]}{shelf.asset("live.css")}">'
        f"{OPENING}{packed}</script>"
    ) + "".join(f'<script defer src="{config["root"]}{shelf.asset(s)}"></script>' for s in scripts)


class Shelf:
    """The folder of files. Each method gives the address of what it put there, from the root."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @cached_property
    def shared(self) -> dict[str, Any]:
        """What every page needs."""
        cache = runtime()
        parts = {name: self.part("python", (cache / name).read_bytes()) for name in PARTS}
        editor = (cache / "codemirror.js").read_bytes() + (ASSETS / "editor.js").read_bytes()
        return {
            "python": parts | {"kdelib.zip": self.pack("kdelib", _library())},
            "editor": self.put("editor", ".js", editor),
            "worker": self.asset("worker.js"),
        }

    def asset(self, name: str) -> str:
        return self.copy(ASSETS / name)

    def copy(self, file: Path) -> str:
        return self.put(file.stem, file.suffix, file.read_bytes())

    def pack(self, stem: str, content: bytes) -> dict[str, Any]:
        return self.part(stem, gzip.compress(content, compresslevel=6, mtime=0))

    def part(self, stem: str, gzipped: bytes) -> dict[str, Any]:
        """Not .gz, which some servers would have the browser unpack and others would not."""
        return {"url": self.put(stem, ".bin", gzipped), "size": len(gzipped)}

    def put(self, stem: str, suffix: str, content: bytes) -> str:
        file = self.folder / f"{stem}-{digest(content)}{suffix}"
        if not file.exists() or file.stat().st_size != len(content):
            self.folder.mkdir(exist_ok=True)
            file.write_bytes(content)
        return f"{FOLDER}/{file.name}"


def _library() -> bytes:
    """The very kdelib that is building the book."""
    with ZipFile(content := io.BytesIO(), "w") as archive:
        for file in library_files():
            name = file.relative_to(PACKAGE.parent).as_posix()
            archive.writestr(ZipInfo(name), file.read_bytes())
    return content.getvalue()
