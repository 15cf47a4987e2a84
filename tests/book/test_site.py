"""The course materials of the full site."""

import json
import re
from pathlib import Path

import pytest
from pypdf import PdfReader

from kdelib.book.build.settings import chapters, read_settings
from kdelib.book.original import ORIGINAL

NAMES = [Path(chapter).stem for chapter in chapters(read_settings(ORIGINAL))]


def source(page):
    return (ORIGINAL / page).read_text(encoding="utf-8")


def pdf_text(file):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(file).pages).split())


@pytest.mark.parametrize("name", NAMES)
def test_a_notebook_has_the_exercises_and_no_quarto_syntax(site, name):
    cells = json.loads((site / f"notebooks/{name}.ipynb").read_bytes())["cells"]
    text = "\n".join("".join(cell["source"]) for cell in cells)
    count = source(f"chapters/{name}.qmd").count("{#exr-")
    assert text.count("**Exercise ") == text.count("import check\n") == count >= 6
    assert not re.findall(r":::|\{python\}|#\| |@(?:fig|exr|tbl)-|@[a-z]+\d{4}|\]\{\.|\.qmd", text)


@pytest.mark.parametrize("name", NAMES)
def test_slides_fit_and_their_figures_are_live_offline(visit, site, name):
    page = visit((site / f"slides/chapters/{name}.html").as_uri())
    page.wait_for_function("Reveal.isReady()")
    figures = 0
    for number in range(page.evaluate("Reveal.getTotalSlides()")):
        page.evaluate("number => Reveal.slide(number)", number)
        slide = page.locator("section.present")
        if slide.locator(".kde-figure").count():
            slide.locator(".kde-is-live").wait_for()
            figures += 1
        assert slide.evaluate("slide => slide.scrollHeight") <= 725, slide.inner_text()[:200]
    assert figures == source(f"chapters/{name}.qmd").count("{#fig-")


def test_a_point_follows_the_mouse_on_a_scaled_slide(visit, site):
    page = visit(
        (site / "slides/chapters/kernels.html").as_uri() + "#/fig-kernels-drag", width=1900
    )
    grip = page.locator("section.present .kde-is-live .kde-grip").last
    grip.hover()
    target = grip.bounding_box()["x"] + 150
    page.mouse.down()
    page.mouse.move(target, grip.bounding_box()["y"])
    page.mouse.up()
    box = grip.bounding_box()
    assert box["x"] + box["width"] / 2 == pytest.approx(target, abs=6)


def test_the_pdf_has_every_figure_at_its_printed_settings(site):
    text = pdf_text(site / "book.pdf")
    wanted = sum(
        source(page).count("\n::: {#fig-")
        for page in ["index.qmd", *chapters(read_settings(ORIGINAL))]
    )
    assert len(set(re.findall(r"Figure ([\d.]+):", text))) == wanted
    assert "Add them up: 5 of 5" in text  # a heading of the last step, where the page opens earlier
    assert "Mother's height (inches)" in text  # drawn inside a picture
    assert "alt.Chart" not in text


def test_the_pdf_asks_for_nothing_that_paper_cannot_do(site):
    text = pdf_text(site / "book.pdf")
    assert not re.findall("Press play|with Tab|tap a dot|Under each figure, Code", text)
