"""The full site: the HTML book, and the slides, PDF and notebooks that are made from it.

Chapters run once, for the HTML. Quarto keeps the Markdown that results, and the rest starts there.
"""

import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import yaml

from kdelib.book.build.notebooks import write_notebooks
from kdelib.book.build.render import render, run_quarto
from kdelib.book.build.settings import book_colors, chapters, pages, read_settings

SLIDES = {
    "theme": ["default", "_kdelib/colors.scss", "_kdelib/slides.scss"],
    "width": 1180,
    "height": 720,
    "margin": 0.05,
    "html-math-method": "mathml",
    "highlight-style": "a11y",
    "code-line-numbers": False,
    "slide-number": True,
    "auto-stretch": False,
}
PDF = {"template-partials": ["_kdelib/typst-show.typ"], "citeproc": True}


def build_site(book: Path, *, solutions: bool = True) -> Path:
    """Build everything into the book's output folder. Returns the page to open."""
    settings = read_settings(book)
    settings["solutions"] = solutions and settings.get("solutions", True)
    with tempfile.TemporaryDirectory() as name:
        work = Path(name) / "book"
        home = _run_chapters(book, work, settings)
        with ThreadPoolExecutor() as pool:  # each waits on its own Quarto, in its own folder
            jobs = [
                pool.submit(_slides, _copy(work, "slides"), settings, home.parent),
                pool.submit(_pdf, _copy(work, "pdf"), settings, home.parent),
            ]
            write_notebooks(book, work, settings, home.parent / "notebooks")
            for job in jobs:
                job.result()
    return home


def _run_chapters(book: Path, work: Path, settings: dict[str, Any]) -> Path:
    """Build the HTML, and fill `work` with a copy of the book that has no code left to run."""
    names = " ".join(Path(chapter).stem for chapter in chapters(settings))
    kept = {page: (book / page).with_suffix(".html.md") for page in pages(settings)}
    had_libraries = (book / "site_libs").exists()
    try:
        home = render(book, solutions=settings["solutions"], materials=names)
        # Pictures and bibliographies may be anywhere in the book's folder.
        unwanted = shutil.ignore_patterns(".*", home.parent.name, "data", "vendor", "*env", "*.qmd")
        shutil.copytree(book, work, ignore=unwanted, dirs_exist_ok=True)
        for page, markdown in kept.items():
            shutil.copyfile(markdown, work / page)
    finally:
        for markdown in kept.values():
            markdown.unlink(missing_ok=True)
        if not had_libraries:
            shutil.rmtree(book / "site_libs", ignore_errors=True)
    return home


def _copy(work: Path, name: str) -> Path:
    return shutil.copytree(work, work.with_name(name))


def _slides(work: Path, settings: dict[str, Any], site: Path) -> None:
    """A book cannot make slides, so the chapters become a plain project."""
    project = {"output-dir": "_slides", "lib-dir": "libs", "render": chapters(settings)}
    filters = [{"at": "pre-ast", "path": "_kdelib/slides.lua"}, *settings.get("filters", [])]
    plain = {key: value for key, value in settings.items() if key != "book"}
    plain |= {"subtitle": settings["book"].get("title"), "filters": filters}
    _render(work, plain | {"project": project, "format": {"revealjs": SLIDES}}, "Slides ")
    shutil.copytree(work / "_slides", site / "slides", dirs_exist_ok=True)


def _pdf(work: Path, settings: dict[str, Any], site: Path) -> None:
    project = {"type": "book", "output-dir": "_pdf"}
    own = {"project": project, "format": {"typst": PDF}, "colors": book_colors(settings)}
    _render(work, settings | own, "PDF ")
    shutil.copyfile(next((work / "_pdf").glob("*.pdf")), site / "book.pdf")


def _render(work: Path, settings: dict[str, Any], label: str) -> None:
    plain = {key: value for key, value in settings.items() if key not in ("jupyter", "execute")}
    (work / "_quarto.yml").write_text(yaml.safe_dump(plain | {"engine": "markdown"}))
    run_quarto(work, ["render"], label=label)
