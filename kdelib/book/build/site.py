"""The full site: the HTML book, and the slides, PDF and notebooks that are made from it.

Chapters run once, for the HTML. The filter records each page as published, with withheld
solutions gone, and the rest starts from those records and never from a chapter's source.
"""

import json
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from kdelib.book.build.embeds import write_embeds
from kdelib.book.build.links import page_links
from kdelib.book.build.notebooks import write_notebooks
from kdelib.book.build.published import built_pages, notes
from kdelib.book.build.purpose import is_publishing, wants_materials
from kdelib.book.build.render import render, run_quarto
from kdelib.book.build.settings import book_colors, chapters, output_folder, pages, read_settings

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
MATERIALS = ("slides", "notebooks", "figures", "book.pdf")
DIAGRAM = b"```{mermaid}\ngraph LR\n```"
FOR_PAGES_ONLY = ("jupyter", "execute", "profile", "resources", "code-tools", "keep-source")


def build_site(book: Path, *, solutions: bool = True) -> Path:
    """Build everything into the book's output folder. Returns the page to open."""
    home = render(book, solutions=solutions, materials=True)
    add_materials(book)
    return home


def before_pages(book: Path) -> None:
    """Before Quarto renders: tell the filter what the pages should link to."""
    site, links = output_folder(book), notes(book) / "links.json"
    if is_publishing() and book.resolve() in site.resolve().parents:
        shutil.rmtree(site, ignore_errors=True)  # as `quarto render` would, and publish does not
    links.parent.mkdir(parents=True, exist_ok=True)
    links.write_text(json.dumps(page_links(read_settings(book)) if wants_materials() else {}))


def after_pages(book: Path) -> None:
    """After Quarto renders: clear away what an earlier build published and this one withholds."""
    site, built = output_folder(book), built_pages(book)
    shown = {file for page in built for file in page.files}
    shown |= {Path(page).with_suffix(".html").as_posix() for page in pages(read_settings(book))}
    for name in {file for page in built for file in page.withheld_files} - shown:
        is_own = ".." not in Path(name).parts
        if is_own and (site / name).is_file() and site.resolve() != book.resolve():
            (site / name).unlink()
    hides = any(page.withheld and page.solutions and _is_newer(book, page.name) for page in built)
    if hides and _remove_materials(book) and not wants_materials():
        why = "which might hold withheld solutions. Make them again with `kdelib render --site`"
        print(f"WARNING: removed the notebooks, slides and PDF, {why}.", file=sys.stderr)
    if is_publishing():
        add_materials(book)


def _listing(book: Path) -> Path:
    return notes(book) / "materials.json"


def _is_newer(book: Path, page: str) -> bool:
    """Whether a page was built after the materials, which may hold what it now withholds."""
    listing, record = _listing(book), notes(book) / f"{page}.json"
    return listing.exists() and record.stat().st_mtime_ns > listing.stat().st_mtime_ns


def _remove_materials(book: Path) -> bool:
    """Remove what `add_materials` last made, and say whether any of it was there."""
    listing, site = _listing(book), output_folder(book)
    files = [site / name for name in json.loads(listing.read_bytes())] if listing.exists() else []
    stale = [f for f in files if f.exists() and f.stat().st_mtime_ns <= listing.stat().st_mtime_ns]
    for file in stale:
        file.unlink()
        with suppress(OSError):
            for folder in file.parents[: len(file.relative_to(site).parts) - 1]:
                folder.rmdir()
    return bool(stale)


def add_materials(book: Path) -> None:
    """Add slides, a PDF and notebooks to a site whose pages were built to link to them."""
    settings, site = read_settings(book), output_folder(book)
    _remove_materials(book)  # Quarto does not empty a site that lies outside the book's folder
    before = set(site.rglob("*"))
    try:
        with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor() as pool:
            work = _as_published(book, Path(name) / "book")
            jobs = [  # each waits on its own Quarto, in its own folder
                pool.submit(_slides, _copy(work, "slides"), settings, site),
                pool.submit(_pdf, _copy(work, "pdf"), settings, site),
            ]
            write_notebooks(book, work)
            write_embeds(site, pages(settings))
            for job in jobs:
                job.result()
    finally:
        made = [file.relative_to(site) for file in set(site.rglob("*")) - before if file.is_file()]
        _listing(book).write_text(json.dumps([str(f) for f in made if f.parts[0] in MATERIALS]))


def _as_published(book: Path, work: Path) -> Path:
    """A copy of the book in which each page is a heading, and a div that stands for its record."""
    site = output_folder(book)
    unwanted = [".*", site.name, "data", "vendor", "*env", "*_files", "_freeze", "node_modules"]
    unwanted += ["*.qmd", "*.ipynb", "*.md", "_quarto*", "_metadata.y*ml", "_environment*"]
    ignore = shutil.ignore_patterns(*unwanted)  # bibliographies and filters may be anywhere else
    shutil.copytree(book, work, ignore=ignore, ignore_dangling_symlinks=True)
    shutil.copytree(notes(book), work / "_records")
    for page in built_pages(book):
        stub = work / _stub(page.name)
        stub.parent.mkdir(parents=True, exist_ok=True)
        stub.write_text(f'{page.heading}\n::: {{record-of="{page.name}"}}\n:::\n', "utf-8")
        for name in page.files:
            found = [file for file in (book / name, site / name) if file.is_file()]
            if found and ".." not in Path(name).parts and name not in pages(read_settings(book)):
                (work / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(found[-1], work / name)
    return work


def _stub(page: str) -> str:
    return Path(page).with_suffix(".qmd").as_posix()


def _copy(work: Path, name: str) -> Path:
    return shutil.copytree(work, work.with_name(name))


def _slides(work: Path, settings: dict[str, Any], site: Path) -> None:
    """A book cannot make slides, so the chapters become a plain project."""
    if not chapters(settings):
        return
    for page in chapters(settings):  # an unseen diagram makes Quarto add the script that draws them
        if b"mermaid-js" in (work / f"_records/{page}.ast.json").read_bytes():
            stub = work / _stub(page)
            stub.write_bytes(stub.read_bytes().replace(b"\n:::\n", b"\n" + DIAGRAM + b"\n:::\n"))
    project = {"output-dir": "_slides", "lib-dir": "libs", "render": chapters(settings)}
    plain = {key: value for key, value in settings.items() if key != "book"}
    plain |= {"subtitle": settings["book"].get("title"), "project": project}
    _render(work, plain | {"format": {"revealjs": SLIDES}}, pages(settings), "Slides ")
    shutil.copytree(work / "_slides", site / "slides", dirs_exist_ok=True)


def _pdf(work: Path, settings: dict[str, Any], site: Path) -> None:
    project = {"type": "book", "output-dir": "_pdf"}
    own = {"project": project, "format": {"typst": PDF}, "colors": book_colors(settings)}
    _render(work, settings | own, pages(settings), "PDF ")
    shutil.copyfile(next((work / "_pdf").glob("*.pdf")), site / "book.pdf")


def _render(work: Path, settings: dict[str, Any], sources: list[str], label: str) -> None:
    plain = {key: value for key, value in settings.items() if key not in FOR_PAGES_ONLY}
    text = json.dumps(plain | {"engine": "markdown", "from-records": True}, default=str)
    for page in sources:
        text = text.replace(json.dumps(page), json.dumps(_stub(page)))
    (work / "_quarto.yml").write_text(yaml.safe_dump(json.loads(text)))
    run_quarto(work, ["render"], label=label)
