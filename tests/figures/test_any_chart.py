"""A chart that kdelib did not make is, in the page, what Altair and Vega-Lite make of it."""

import datetime

import altair as alt
import pandas as pd
import pytest
from playwright.sync_api import expect

import kdelib
from benchmarks.browser import live_figures
from kdelib import charts
from kdelib.figures import figure_html
from kdelib.figures.checks import check
from tests.charts.scenery import in_altair
from tests.figures.gallery import GALLERY, SHOP, bars, dots, series, table

KEYS = ["x", "y", "x2", "y2", "width", "height", "size", "angle", "startAngle", "endAngle"]
KEYS += ["fill", "stroke", "opacity", "text", "description", "defined"]
IN_THE_PAGE = """({ figure }, keys) => {
    const copy = ({ marktype, role, items }) => ({ marktype, role, items: items.map(item => ({
        ...JSON.parse(JSON.stringify(Object.fromEntries(keys.map(key => [key, item[key]])))),
        description: item.tooltip === item.datum ? null : item.tooltip instanceof Object ? Object.entries(item.tooltip).flat() : item.tooltip,
        items: item.items?.map(copy),
    })) });
    return copy(figure.views[0].scenegraph().root);
}"""  # noqa: E501
SMALLEST_TEXT = """form => Math.min(...[...form.querySelectorAll(".kde-live text")]
    .filter(text => text.textContent)
    .map(text => parseFloat(text.getAttribute("font-size")) * Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b)))"""  # noqa: E501


def drawn(mark):
    """Each mark of the data, and the words of each axis and legend, in order."""
    for item in mark["items"]:
        for inner in item.get("items") or []:
            yield from drawn(inner)
        if mark["role"] == "mark":
            values = {key: item[key] for key in KEYS if item.get(key) is not None}
            yield {k: round(v, 6) if isinstance(v, float) else v for k, v in values.items()}
        elif mark["marktype"] == "text":
            yield str(item["text"])


def test_every_chart_of_the_gallery_has_vega_lites_marks_scales_and_tooltips(visit, page_of):
    assert len(GALLERY) >= 60
    page = visit(page_of(*GALLERY.values(), width=800))
    for (name, chart), figure in zip(GALLERY.items(), live_figures(page), strict=True):
        theirs = list(drawn(in_altair(chart)))
        assert any(isinstance(part, dict) for part in theirs), name
        assert list(drawn(figure.evaluate(IN_THE_PAGE, KEYS))) == theirs, name


@pytest.mark.parametrize("name", GALLERY)
def test_a_book_refuses_none_of_the_gallery(name):
    figure = charts.as_figure(GALLERY[name].properties(description=name))
    check(figure)
    assert not figure.scenes[0].panels[0].own


def labels(figure, role="axis-label"):
    return figure.locator(f".role-{role} text").all_text_contents()


def test_days_are_drawn_as_those_days_west_of_greenwich(show):
    days = [datetime.date(2020, 3, day) for day in (1, 2, 9)]
    chart = table(day=days, n=[1, 2, 3]).mark_bar().encode(x="monthdate(day):O", y="n")
    figure = show(chart, timezone_id="America/Denver")
    assert labels(figure)[:3] == ["Mar 01", "Mar 02", "Mar 09"]


def test_a_file_is_read_into_the_page_and_an_address_is_refused(show, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    SHOP.to_csv("pts.csv")

    def chart(source):
        return alt.Chart(source, description="Dots.").mark_point().encode(x="rain:Q")

    expect(show(chart("pts.csv")).locator(".role-mark path")).to_have_count(len(SHOP))
    with pytest.raises(FileNotFoundError, match=r"'dots\.csv'"):
        charts.as_figure(chart("dots.csv"))
    with pytest.raises(ValueError, match=r"https://data\.invalid/a\.csv\. Read it first"):
        check(charts.as_figure(chart("https://data.invalid/a.csv")))


def test_a_locale_reaches_its_own_chart_and_no_other(visit, page_of):
    months = series.encode(x="month(day):O")
    with alt.renderers.set_embed_options(time_format_locale="de-DE"):
        german = figure_html(charts.as_figure(months))
    assert "Okt" in german  # in its picture
    first, second = live_figures(visit(page_of(german, months)))
    assert ("Okt" in labels(first), "Oct" in labels(second)) == (True, True)


@pytest.mark.parametrize(("width", "scale"), [(1280, 1), (380, 1), (1280, 1.6)])
def test_a_brush_lies_under_the_pointer_however_the_chart_is_scaled(show, width, scale):
    figure = show(dots.properties(width=400).add_params(alt.selection_interval()), width=width)
    figure.evaluate(f"form => form.style = 'transform: scale({scale}); transform-origin: 0 0'")
    left, top = (figure.locator(".kde-live").bounding_box()[key] for key in "xy")
    mouse = figure.page.mouse
    mouse.move(left + 120, top + 40)
    mouse.down()
    mouse.move(left + 280, top + 150, steps=3)
    mouse.up()
    box = figure.locator("[class*=brush_bg] path").bounding_box()
    assert [box["x"] - left, box["width"]] == pytest.approx([120, 160], abs=2)
    assert [box["y"] - top, box["height"]] == pytest.approx([40, 110], abs=2)


def test_pointing_at_a_mark_shows_its_exact_value(show):
    figure = show(
        dots.mark_circle(size=90).encode(tooltip="price").properties(width=420), width=400
    )
    figure.locator(".role-mark path").first.hover(force=True)
    expect(figure.page.locator("#vg-tooltip-element")).to_have_text("12.49")


def test_a_tooltip_of_the_whole_row_has_the_tables_columns(show):
    figure = show(GALLERY["whole rows as tooltips"].mark_circle(tooltip={"content": "data"}))
    figure.locator(".role-mark path").last.hover(force=True)
    expect(figure.page.locator("#vg-tooltip-element .key")).to_have_text(list(SHOP))


@pytest.mark.parametrize("width", [375, 1280])
def test_facets_and_wide_charts_stay_legible(visit, page_of, width):
    wide = [dots.facet(column="aisle"), dots | bars | series, dots.properties(width=1500)]
    wide += [dots.encode(color="aisle"), bars.properties(width="container")]
    page = visit(page_of(*wide, width=760), width=width)
    scrolls = []
    for figure in live_figures(page):
        assert figure.evaluate(SMALLEST_TEXT) >= 9
        scrolls.append(figure.locator(".kde-window").get_attribute("tabindex") == "0")
    assert scrolls == [False, width < 400, True, False, False]
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_figures_side_by_side_are_drawn_for_their_own_column(visit, page_of):
    plot = charts.plot(charts.points(SHOP.rain, SHOP.snow))
    for figure in live_figures(visit(page_of(plot, dots, width=360))):
        assert figure.evaluate(SMALLEST_TEXT) >= 11


@pytest.mark.parametrize("pictured", [True, False])
def test_frames_may_be_of_any_kind_each_on_its_own_axes(show, pictured):
    views = {
        "Histogram": alt.Chart(SHOP, title="Counted")
        .mark_bar()
        .encode(alt.X("rain").bin(), y="count()"),
        "Density": charts.plot(kdelib.kde(SHOP["snow"]), title="Smoothed"),
        "Both": charts.panels(*[charts.plot(charts.rug(SHOP[c]), x=c) for c in ("rain", "price")]),
    }
    chart = charts.explore(lambda view: view, view=charts.menu(views, "View"), description="Rain.")
    figure = show(chart, pictured)
    titles = figure.locator(".role-axis-title text")
    for view, words in [
        ("Density", ["snow", "Density"]),
        ("Both", ["rain", "y", "price", "y"]),
        ("Histogram", ["rain (binned)", "Count of Records"]),
    ]:
        figure.get_by_role("radio", name=view).click()
        expect(titles).to_have_text(words)
        expect(figure.get_by_role("img", name="Rain.")).to_have_count(1)
    expect(figure.locator(".kde-spoken")).to_have_text("Counted")


def test_a_table_that_every_frame_uses_is_stored_once():
    rows = pd.concat([SHOP] * 20)

    def size(count):
        def draw(bins):
            return alt.Chart(rows).mark_bar().encode(alt.X("rain").bin(maxbins=bins), y="count()")

        chart = charts.explore(
            draw, bins=charts.slider(range(5, 5 + count), "Bins"), description="."
        )
        return len(str(charts.as_figure(chart).data()))

    assert size(20) < 1.1 * size(2)


def test_a_bound_input_keeps_its_value_from_frame_to_frame_and_is_saved_with_the_picture(show):
    least = alt.param(name="least", value=0, bind=alt.binding_range(min=0, max=9, name="Least "))
    chart = dots.add_params(least).transform_filter(alt.datum.stock >= least)
    views = charts.menu({"Rain": chart, "Snow": chart.encode(y="snow")}, "View")
    figure = show(charts.explore(lambda view: view, view=views, description="Dots."))
    marks = figure.locator(".role-mark path")
    figure.get_by_role("slider").press("End")
    expect(marks).to_have_count(0)
    figure.get_by_role("radio", name="Snow").click()
    expect(figure.locator(".role-axis-title text")).to_have_text(["weight", "snow"])
    expect(figure.get_by_role("slider")).to_have_value("9")
    with figure.page.expect_download() as saved:
        figure.get_by_role("button", name="Save as SVG").click()
    assert "View: Snow; Least: 9" in saved.value.path().read_text(encoding="utf-8")
    figure.get_by_role("button", name="Reset").click()
    expect(marks).to_have_count(len(SHOP))
