"""figures.js, on pages that hold one figure each: pointer, finger, keyboard, play and save."""

from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from benchmarks.browser import live_figures
from kdelib import charts
from kdelib.book.build.prepare import prepare
from kdelib.figures.figure import take_apart
from kdelib.figures.markup import figure_html

X, Y = charts.Axis("x", (0, 10)), charts.Axis("y", (0, 10))
AWKWARD = "</script><img src=x onerror=alert(1)> & 'a' \"b\" {{< meta title >}} 100% #1"


@pytest.fixture
def show(visit, tmp_path):
    (tmp_path / "_quarto.yml").write_text("")
    prepare(tmp_path)

    def show(chart, **options):
        head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        head += '<link rel="stylesheet" href="_kdelib/figures.css">'
        head += "".join(
            f'<script defer src="_kdelib/{s}.js"></script>' for s in ("vega", "figures")
        )
        body = f'<body style="max-width:700px;height:3000px">{figure_html(take_apart(chart))}'
        (tmp_path / "page.html").write_text(f"<!doctype html>{head}{body}", encoding="utf-8")
        return next(live_figures(visit((tmp_path / "page.html").as_uri(), **options)))

    return show


def moving_dot(**options):
    def draw(x):
        return charts.plot(charts.points(x, 5, size=200), x=X, y=Y, title=f"The dot is at {x}")

    slider = charts.slider(range(11), "Place", start=3, text="x = {}", **options)
    return charts.explore(draw, x=slider, description="A dot.")


def middle(part):
    box = part.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def dot(figure):
    return figure.locator(".mark-symbol.role-mark path").last


def test_a_slider_shows_and_speaks_real_values_and_resets(show):
    figure = show(moving_dot())
    slider, opening = figure.get_by_role("slider", name="Place"), middle(dot(figure))
    slider.press("End")
    expect(slider).to_have_attribute("aria-valuetext", "x = 10")
    expect(figure.get_by_role("status")).to_have_text("The dot is at 10")
    assert middle(dot(figure))[0] > opening[0] + 300
    figure.get_by_role("button", name="Reset").click()
    expect(figure.locator(".kde-label b")).to_have_text("x = 3")
    assert middle(dot(figure)) == pytest.approx(opening)


def test_a_sequence_steps_and_plays_to_its_end(show):
    figure = show(moving_dot(play=True))
    figure.page.clock.install()
    figure.get_by_role("button", name="Step back").click()
    expect(figure.get_by_role("status")).to_have_text("The dot is at 2")
    figure.get_by_role("button", name="Play").click()
    figure.page.clock.run_for(60_000)
    expect(figure.get_by_role("status")).to_have_text("The dot is at 10")
    expect(figure.get_by_role("button", name="Play")).to_have_attribute("aria-pressed", "false")


@pytest.mark.parametrize("width", [375, 620, 1280])
def test_a_probe_puts_its_mark_under_the_pointer_at_any_scale(show, width):
    figure = show(moving_dot(drag="probe"), width=width)
    seven = middle(figure.locator(".kde-live text", has_text="8").first)
    figure.page.mouse.move(seven[0], seven[1] - 80)
    expect(figure.get_by_role("status")).to_have_text("The dot is at 8")
    assert middle(figure.locator(".kde-grip"))[0] == pytest.approx(middle(dot(figure))[0], abs=1.5)


def centers():
    points = [[1, 1], [1, 3], [9, 9]]
    return charts.drag_centers(points, [[5, 5], [9, 9]], x=X, y=Y, description="Two.", best=2)


def test_a_centre_moves_by_mouse_and_by_keyboard_and_its_score_is_spoken(show):
    figure = show(centers())
    grip, mouse = figure.get_by_role("slider", name="Centre 1"), figure.page.mouse
    start = middle(grip)
    unit = (middle(figure.get_by_role("slider", name="Centre 2")) - start) / 4
    mouse.move(*start)
    mouse.down()
    mouse.move(*start + unit * [-4, -3], steps=3)
    expect(grip).to_have_attribute("aria-valuetext", "1, 2")
    mouse.up()
    expect(figure.get_by_role("status")).to_contain_text("Inertia 2.00")
    grip.press("Shift+ArrowUp")
    expect(grip).to_have_attribute("aria-valuetext", "1, 2.5")


def test_a_finger_drags_a_grip_and_scrolls_the_page_anywhere_else(show):
    figure = show(centers(), width=375, has_touch=True, is_mobile=True)
    grip, screen = (
        figure.locator(".kde-grip").first,
        figure.page.context.new_cdp_session(figure.page),
    )

    def swipe(x, y):
        for i, kind in enumerate(["touchStart", *["touchMove"] * 6, "touchEnd"]):
            fingers = [{"x": x, "y": y - 10 * i}] * (kind != "touchEnd")
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
            figure.page.evaluate("new Promise(requestAnimationFrame)")

    swipe(*middle(grip))
    expect(grip).not_to_have_attribute("aria-valuetext", "5, 5")
    assert figure.page.evaluate("scrollY") == 0
    swipe(100, 250)
    figure.page.wait_for_function("scrollY > 0")


def test_a_figure_is_saved_as_it_stands(show):
    figure = show(moving_dot())
    figure.get_by_role("slider").press("End")
    saved = {}
    for kind in ("SVG", "PNG"):
        with figure.page.expect_download() as download:
            figure.get_by_role("button", name=f"Save as {kind}").click()
        saved[kind] = download.value.path()
    words = list(ElementTree.parse(saved["SVG"]).getroot().itertext())
    assert {"The dot is at 10", "Place: x = 10", "y"} <= set(words)
    with Image.open(saved["PNG"]) as picture:
        dark = np.asarray(picture.convert("L")) < 120
    middle_band = dark[int(0.4 * len(dark)) : int(0.52 * len(dark))]
    assert middle_band[:, -100:].sum() > 300  # the dot, at the right-hand end


def test_print_shows_the_figure_and_its_setting_without_the_inputs(show):
    figure = show(moving_dot())
    figure.page.emulate_media(media="print")
    expect(dot(figure)).to_be_visible()
    expect(figure.locator(".kde-label b")).to_be_visible()
    expect(figure.locator("input")).to_be_hidden()


def test_words_stay_words(show):
    def draw(word):
        return charts.plot(charts.labels(5, 5, word), x=AWKWARD, y=Y, title=word)

    menu = charts.menu([AWKWARD, "plain"], AWKWARD)
    figure = show(charts.explore(draw, word=menu, description=AWKWARD))
    expect(figure.get_by_role("status")).to_have_text(AWKWARD)
    expect(figure.get_by_role("radio", name=AWKWARD)).to_be_checked()
    expect(figure.locator(".kde-live text", has_text=AWKWARD)).to_have_count(3)
    assert figure.get_by_alt_text(AWKWARD).evaluate("picture => picture.naturalWidth") > 600


def test_an_outline_keeps_its_order_whichever_frame_came_before(show):
    def ring(middle, corners):
        turn = np.linspace(0, 2 * np.pi, corners, endpoint=False)
        return middle + 2 * np.c_[np.cos(turn), np.sin(turn)]

    def draw(joined):
        rings = [ring(5, 12)] if joined else [ring(2.5, 4), ring(7.5, 4)]
        return charts.plot(charts.polygons(rings), x=X, y=Y)

    def outline(start):
        joined = charts.toggle("Joined", start=start)
        figure = show(charts.explore(draw, joined=joined, description="Rings."))
        figure.evaluate("form => form.figure.move([[0, 1]])")
        return figure.locator(".mark-line.role-mark path").first.get_attribute("d")

    assert outline(start=False) == outline(start=True)
