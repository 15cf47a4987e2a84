"""Quarto's pre-render step: put kdelib's scripts and styles in the book's _kdelib folder."""

from importlib.metadata import version
from pathlib import Path

import platformdirs

from kdelib.book.build.settings import book_colors, pages, read_settings
from kdelib.book.original import PACKAGE

ASSETS = [PACKAGE / name for name in ("book/build/filters", "book/build/theme", "figures/assets")]
ASSETS += [PACKAGE / "exercises/assets"]


def prepare(book: Path) -> None:
    """Bring `book/_kdelib` up to date. A preview watches it, so unchanged files are left alone."""
    settings = read_settings(book)
    files = {p.relative_to(a): p.read_bytes() for a in ASSETS for p in a.rglob("*") if p.is_file()}
    files[Path("vega.js")] = _vega()
    files[Path("pages.txt")] = "\n".join(Path(page).stem for page in pages(settings)).encode()
    roles = ", ".join(f'"{role}": {color}' for role, color in book_colors(settings).items())
    files[Path("colors.scss")] = f"/*-- scss:functions --*/\n$roles: ({roles});\n".encode()
    for name, content in files.items():
        target = book / "_kdelib" / name
        if not target.exists() or target.read_bytes() != content:
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)


def _vega() -> bytes:
    """Vega as a plain script that keeps its names to itself, bundled once per version."""
    cached = platformdirs.user_cache_path("kdelib") / f"vega-{version('vl-convert-python')}.js"
    if not cached.exists():
        import vl_convert

        cached.parent.mkdir(parents=True, exist_ok=True)
        script = vl_convert.javascript_bundle()  # type: ignore[call-arg]
        bundle = f'(() => {{"use strict";\n{script}\n}})();\n'
        partial = cached.with_suffix(".partial")
        partial.write_bytes(bundle.encode())
        partial.replace(cached)
    return cached.read_bytes()
