"""What a reader meets around the text, in a small book that is built as an editor builds it."""

import json
import os
import shutil
import signal
import subprocess
import sys

import pytest
import yaml

from kdelib.book.build.finish import finish
from kdelib.book.build.quarto import find_quarto
from kdelib.book.original import ORIGINAL, notices, original_book

MADE = shutil.ignore_patterns("_book", "_kdelib", ".quarto")
FILLER = "A paragraph that only takes up room.\n\n" * 60
TREES = f"""\
# Trees

An oak of height $h$, with <2 trunks.

## Pruning

```python
pollard_by_code = "hazel coppice"
```

```{{=html}}
<form><button>ResetSVGPNG</button><textarea>hazel coppice</textarea></form>
```

{FILLER}
Cut to the ground, it is a [**hazel
coppice**]{{#term-coppice}}.

{FILLER}
## Exercises

See @wood.
"""
GLOSSARY = "# Glossary\n\n[Coppice](trees.qmd#term-coppice), [Hedge](hedges.qmd#term-hedge)\n"
GLOSSARY += "\n## The only section\n\nWithies.\n"


def as_an_editor(book, *arguments, **options):
    """Quarto, told of the interpreter, but with no `kdelib` command on its PATH."""
    quarto = find_quarto()
    path = [p for p in quarto.env["PATH"].split(os.pathsep) if not shutil.which("kdelib", path=p)]
    env = quarto.env | {"PATH": os.pathsep.join(path), "QUARTO_PYTHON": sys.executable}
    return subprocess.Popen([quarto.program, *arguments], cwd=book, env=env, **options)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    book = tmp_path_factory.mktemp("a small book")
    files = {name: original_book()[name] for name in ("_quarto.py", "_quarto.yml")}
    settings = yaml.safe_load(files["_quarto.yml"]) | {"live": False, "engine": "markdown"}
    del settings["jupyter"]
    settings["book"]["chapters"] = ["index.qmd", "chapters/trees.qmd"]
    settings["book"]["appendices"] = ["chapters/references.qmd"]
    files |= notices(ORIGINAL) | {
        "_quarto.yml": yaml.safe_dump(settings).encode(),
        "index.qmd": GLOSSARY.replace("](", "](chapters/").encode(),
        "chapters/trees.qmd": TREES.encode(),
        "chapters/references.qmd": b"# References\n\n::: {#refs}\n:::\n",
        "references.bib": b"@book{wood, title={Timber}, author={Anonymous}, year=1900}",
    }
    for name, content in files.items():
        (book / name).parent.mkdir(exist_ok=True)
        (book / name).write_bytes(content)
    assert as_an_editor(book, "render").wait() == 0
    return book / "_book"


@pytest.mark.skipif(os.name == "nt", reason="the preview is stopped as a POSIX process group")
def test_an_editors_render_button_builds_a_page_of_a_fresh_clone(built, tmp_path):
    book = shutil.copytree(built.parent, tmp_path / "book", ignore=MADE)
    button = ["preview", book / "chapters/trees.qmd", "--no-browser", "--no-watch-inputs"]
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "start_new_session": True}
    with as_an_editor(book, *button, **output) as preview:
        assert any(b"Watching files" in line for line in preview.stdout)
        os.killpg(preview.pid, signal.SIGTERM)
    assert b"An oak" in (book / "_book/chapters/trees.html").read_bytes()


def in_view(page, selector):
    page.wait_for_function(
        """selector => {
            const box = document.querySelector(selector)?.getBoundingClientRect();
            return box && box.top >= 0 && box.bottom < innerHeight;
        }""",
        arg=selector,
    )


def test_from_disk_the_dark_theme_lasts_from_page_to_page(visit, built):
    page = visit((built / "index.html").as_uri())
    for scheme in ("dark", "light"):
        page.locator(".quarto-color-scheme-toggle").first.click()
        with page.expect_navigation():
            page.locator(".nav-page-next a").click()
        assert page.locator(f"body.quarto-{scheme}").count() == 1


def test_the_dark_theme_prints_as_the_light_one(visit, built):
    colors = """[...document.querySelectorAll("body, main :is(h1, h2, p, a, pre span)")]
        .map(part => getComputedStyle(part)).map(style => style.color + style.backgroundColor)"""
    address = (built / "chapters/trees.html").as_uri()
    light, dark = [
        visit(address, color_scheme=scheme, reduced_motion="reduce") for scheme in ("light", "dark")
    ]
    assert dark.evaluate(colors) != light.evaluate(colors)
    for page in (light, dark):
        page.emulate_media(media="print")
    assert dark.evaluate(colors) == light.evaluate(colors)


def test_the_index_holds_only_what_a_reader_sees(built):
    texts = {e["href"]: e["text"] for e in json.loads((built / "search.json").read_bytes())}
    assert texts["chapters/trees.html"] == "An oak of height h, with &lt;2 trunks."
    assert texts["chapters/trees.html#exercises"] == "See Anonymous (1900)."
    assert any("Withies." in text for href, text in texts.items() if href.startswith("index"))
    pruning = texts["chapters/trees.html#pruning"].replace(FILLER.split("\n")[0], "")
    assert pruning.strip() == "Cut to the ground, it is a hazel coppice."


def test_a_search_lands_on_the_words(visit, built):
    page = visit((built / "index.html").as_uri())
    page.locator("#quarto-search input").fill("hazel coppice")
    page.locator(".search-result-link").first.click()
    in_view(page, "#term-coppice mark")
    assert page.locator("main textarea").input_value() == "hazel coppice"


def test_a_term_lands_on_its_definition_or_is_plain_words(visit, built):
    page = visit((built / "index.html").as_uri())
    assert page.locator("main p", has_text="Coppice").inner_text() == "Coppice, Hedge"
    page.locator("main p a").click()  # there is only one
    in_view(page, "#term-coppice")


def test_each_page_links_to_every_notice(visit, built):
    page = visit((built / "chapters/trees.html").as_uri())
    target = page.get_by_role("link", name="All notices").evaluate("link => link.href")
    assert target == (built / "licences.txt").as_uri()
    text = (built / "licences.txt").read_text("utf-8")
    for words in ["CC BY 4.0", "GNU GENERAL", "Open Font", "University of Washington", "Posit"]:
        assert words in text


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("site_libs/quarto-html/quarto.js", "import *", 'import "./more.js";\nimport *'),
        ("site_libs/quarto-html/tabsets/tabsets.js", "function init", "function start"),
        ("site_libs/quarto-search/quarto-search.js", "readSearchData", "loadIndex"),
        ("index.html", 'plain.js" defer', 'quarto.js" type="module" async'),
        ("index.html", "isFileUrl", "onDisk"),
    ],
)
def test_a_quarto_with_other_internals_is_noticed(built, tmp_path, name, old, new):
    site = shutil.copytree(built, tmp_path / "site")
    finish(built.parent, site)
    (site / name).write_text((site / name).read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(ValueError, match="This Quarto has changed its"):
        finish(built.parent, site)
