"""Every page of the built book, in a real browser."""

import gzip
import io
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image, ImageFilter

from benchmarks.browser import live_figures
from kdelib.book.build.settings import pages, read_settings
from kdelib.book.original import ORIGINAL

PAGES = [page.replace(".qmd", ".html") for page in pages(read_settings(ORIGINAL))]
every_page = pytest.mark.parametrize("name", PAGES)
WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"], "resultTypes": ["violations"]}

# The live drawing as text, and whether the page's own marks (not axes) put any ink on it.
DRAWING = """async form => {
    await form.figure.ready;
    await form.figure.glide?.finish();
    const parts = [...form.querySelectorAll(".kde-live > *")];
    const text = part => part.innerHTML.replace(/data:[^"]*/g, raster => raster.length);
    return parts.map(part => part.toDataURL?.() ?? text(part)).join();
}"""
TO_THE_END = """({ figure }) => figure.move(figure.controls
    .flatMap(({ kind, texts }, i) => kind == "slider" ? [[i, texts.length - 1]] : []))"""
MARKS = """form => form.figure.views.map(view => {
    const count = mark => mark.items.reduce((sum, item) => sum + (item.items
        ? item.items.reduce((inner, part) => inner + count(part), 0)
        : mark.role == "mark" && item.opacity !== 0 && !mark.bounds.empty()), 0);
    return count(view.scenegraph().root);
})"""


def work(control, figure):
    """Use a control by keyboard, yielding the drawing at each of a few settings."""
    kind = control.get_attribute("type") or "grip"
    keys = {
        "range": ["Home", "ArrowRight", "End"],
        "checkbox": ["Space", "Space"],
        "radio": ["ArrowRight", "ArrowRight"],
        "grip": ["Shift+ArrowRight", "Shift+ArrowLeft"],
    }
    for key in keys[kind]:
        control.press(key)
        yield figure.evaluate(DRAWING)


@every_page
def test_from_disk_every_figure_has_marks_and_every_control_changes_it(visit, site, name):
    page = visit((site / name).as_uri())
    for figure in live_figures(page):
        which = figure.evaluate("form => form.figure.description")
        assert figure.get_by_role("img", name=which).count() == 1
        assert len(which) > 40
        assert figure.locator("xpath=ancestor::figure[1]/figcaption").text_content().strip(), which
        assert all(figure.evaluate(MARKS)), which
        controls = figure.locator("[type=range], [type=checkbox], [role=slider]").all()
        controls += [menu.locator(":checked") for menu in figure.get_by_role("radiogroup").all()]
        for control in controls:
            figure.get_by_role("button", name="Reset").click()
            drawings = {figure.evaluate(DRAWING), *work(control, figure)}
            if len(drawings) == 1:  # it may matter only once the steps have been taken
                figure.evaluate(TO_THE_END)
                drawings = {figure.evaluate(DRAWING), *work(control, figure)}
            assert len(drawings) > 1, f"{control} does nothing in: {which}"
            assert not any("NaN" in drawing for drawing in drawings if "<" in drawing), which


def pixels(part):
    picture = Image.open(io.BytesIO(part.screenshot())).convert("L")
    return np.asarray(picture.filter(ImageFilter.BoxBlur(3)), dtype=float)


@every_page
def test_on_a_phone_pictures_show_without_scripts_and_match_the_live_charts(visit, served, name):
    still = visit(served + name, width=375, java_script_enabled=False)
    assert still.locator("main > section > * .kde-plot:visible:not(:has(img:visible))").count() == 0
    page = visit(served + name, width=375)
    page.add_style_tag(content=".kde-grip, #quarto-header { display: none }")
    page.add_style_tag(content=".kde-sheet { display: none }")
    for figure in live_figures(page):
        assert figure.bounding_box()["height"] <= 667 + 110 * figure.locator(".kde-guess").count()
        figure.evaluate(
            "form => form.figure.move(form.figure.controls.map((c, i) => [i, c.start]))"
        )
        panels = figure.locator(".kde-panels")
        live = pixels(panels)
        hide = "html .kde-plot img { opacity: 1 !important } .kde-live { display: none }"
        style = page.add_style_tag(content=hide)
        picture = pixels(panels)
        style.evaluate("style => style.remove()")
        assert picture.shape == live.shape  # nothing jumps
        assert np.mean(np.abs(picture - live) > 40) < 0.005, figure.locator("img").first
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


@every_page
@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 375)])
def test_axe_finds_no_violation(visit, served, name, scheme, width):
    page = visit(served + name, width=width, color_scheme=scheme, reduced_motion="reduce")
    assert page.locator(f"body.quarto-{scheme}").count() == 1
    page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    list(live_figures(page))
    drawings = {"exclude": [[".kde-live"]]}  # hidden from screen readers, and slow to search
    violations = Axe().run(page, drawings, WCAG).response["violations"]
    assert {v["id"]: [node["html"][:150] for node in v["nodes"][:3]] for v in violations} == {}


@every_page
def test_a_page_is_light_and_shows_no_raw_source(site, name):
    html = (site / name).read_bytes()
    assert len(gzip.compress(html)) < 300_000
    for leftover in (b"quarto-unresolved-ref", b"<code>{python}", b"cell-output-stderr", b"<p>:::"):
        assert leftover not in html


class Links(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.targets, self.ids = set(), {""}
        self.feed(page.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.targets |= {value for key, value in attributes if key in ("href", "src") and value}
        self.ids |= {value for key, value in attributes if key == "id"}


def test_no_link_or_anchor_is_broken(site):
    parsed = {site / name: Links(site / name) for name in PAGES}
    broken = []
    for page, links in parsed.items():
        for link in map(urlsplit, links.targets):
            target = Path(page.parent, unquote(link.path)).resolve() if link.path else page
            anchored = target not in parsed or unquote(link.fragment) in parsed[target].ids
            if not link.scheme and not (target.exists() and anchored):
                broken.append((page.name, link.geturl()))
    assert broken == []


def test_an_optional_section_unfolds_by_keyboard(visit, served):
    header = visit(served + "chapters/modes.html").get_by_role("button", name="Optional").first
    header.press("Enter")
    header.page.locator(".callout-collapse.show").wait_for()


def test_search_works_from_disk_and_served(visit, site, served):
    for address in ((site / "index.html").as_uri(), served + "index.html"):
        page = visit(address)
        page.locator("#quarto-search input").fill("Epanechnikov")
        page.locator(".search-result-link[href*='kernels.html']").first.wait_for()


def test_figures_follow_a_switch_of_theme(visit, served):
    page = visit(served + "index.html")
    plot = next(live_figures(page)).locator(".kde-plot").first
    assert np.median(pixels(plot)) > 230
    page.locator(".quarto-color-scheme-toggle").first.click()
    page.wait_for_function("getComputedStyle(document.querySelector('.kde-live')).filter != 'none'")
    paper = pixels(plot)
    assert np.median(paper) < 40 < paper.max()
