"""The book's own cells, run in the browser's Python."""

import pytest

from benchmarks.cells import results
from kdelib.book.build.settings import chapters, read_settings
from kdelib.book.original import ORIGINAL

PAGES = ["index.qmd", *chapters(read_settings(ORIGINAL))]


def opened(visit, served, name):
    return visit(served + name.replace(".qmd", ".html"), reduced_motion="reduce")


@pytest.mark.parametrize("name", PAGES)
def test_every_runnable_cell_gives_the_builds_figures_and_numbers(visit, served, name):
    found = list(results(opened(visit, served, name)))
    assert any(not result.lacks for result in found)
    assert {result.name: result.faults for result in found if result.faults} == {}


def test_nine_figures_in_ten_and_every_code_exercise_run_in_the_page(visit, served):
    running = figures = 0
    for name in PAGES:
        page, source = opened(visit, served, name), (ORIGINAL / name).read_text(encoding="utf-8")
        figures += page.locator("[id^=fig-].quarto-float").count()
        running += page.locator("[id^=fig-].quarto-float:has(.kde-runnable)").count()
        assert page.locator(".kde-cell .kde-runnable").count() >= source.count("*In code.*"), name
    assert running >= 0.9 * figures > 0
