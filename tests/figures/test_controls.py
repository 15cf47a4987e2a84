"""The renderer, on pages that hold one figure each: pointer, finger, keyboard, play and save."""

from xml.etree import ElementTree

import altair as alt
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from benchmarks.browser import live_figures
from kdelib import charts, figures

X, Y = charts.Axis("x", (0, 10)), charts.Axis("y", (0, 10))
AWKWARD = "</script><img src=x onerror=alert(1)> & 'a' \"b\" {{< meta title >}} 100% #1"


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
    words = list(ElementTree.parse(saved(figure, "SVG")).getroot().itertext())
    assert {"The dot is at 10", "Place: x = 10", "y"} <= set(words)
    with Image.open(saved(figure, "PNG")) as picture:
        dark = np.asarray(picture.convert("L")) < 120
    middle_band = dark[int(0.4 * len(dark)) : int(0.52 * len(dark))]
    assert middle_band[:, -100:].sum() > 300  # the dot, at the right-hand end


def saved(figure, kind):
    with figure.page.expect_download() as download:
        figure.get_by_role("button", name=f"Save as {kind}").click()
    return download.value.path()


@pytest.mark.parametrize("width", [375, 1280])
def test_two_panels_are_saved_side_by_side_with_their_rasters(show, width):
    blot = charts.plot(charts.image(np.ones((4, 4)), [(0, 10)] * 2), x=X, y=Y, title="Left")
    line = charts.plot(charts.line([0, 10], [0, 10]), x="x", y=charts.Axis("y", (0, 1e6)), aspect=1)
    figure = show(charts.panels(blot, line), width=width)
    views = ElementTree.parse(saved(figure, "SVG")).getroot().findall("{*}svg")
    left, right = ({key: float(v.get(key)) for key in ("x", "y", "width", "height")} for v in views)
    assert right["x"] >= left["x"] + left["width"]
    assert right["y"] + right["height"] == left["y"] + left["height"]
    with Image.open(saved(figure, "PNG")) as picture:
        dark = np.asarray(picture.convert("L")) < 120
    assert dark[:, : dark.shape[1] // 2].mean() > 0.3 > 10 * dark[:, -dark.shape[1] // 3 :].mean()


def test_a_figure_saves_itself_as_one_file_from_python_and_from_the_page(visit, tmp_path):
    moving_dot(play=True).save(tmp_path / "first.html")
    figure = next(live_figures(visit((tmp_path / "first.html").as_uri())))
    figure.get_by_role("slider").press("End")
    saved(figure, "HTML").rename(tmp_path / "second.html")
    again = next(live_figures(visit((tmp_path / "second.html").as_uri())))
    expect(again.locator(".kde-label b")).to_have_text("x = 10")
    again.get_by_role("button", name="Step back").click()
    expect(again.get_by_role("status")).to_have_text("The dot is at 9")
    assert "Redistribution and use" in (tmp_path / "second.html").read_text(encoding="utf-8")


def test_a_link_opens_at_its_settings_even_when_the_figure_has_gained_steps(visit, page_of):
    def page(values):
        def draw(h, view, on):
            return charts.plot(charts.points(1, 1), title=f"{h} {view} {on}")

        controls = {"h": charts.slider(values, "h"), "on": charts.toggle("On")}
        view = charts.menu(["a & b", "#2 = ü"], "View")
        chart = charts.explore(draw, **controls, view=view, description=".")
        return page_of('<p style="height: 2000px"></p><div id="fig-one">', chart, "</div>")

    figure = next(live_figures(visit(page([0.1, 0.25]))))
    figure.get_by_role("button", name="Link").click()
    figure.get_by_role("slider").press("End")
    figure.get_by_role("checkbox").click()
    figure.get_by_role("radio").last.click()
    expect(figure.get_by_role("status")).to_have_text("0.25 #2 = ü True")
    link = figure.locator(".kde-links input").input_value()
    assert link.endswith("?fig-one.h=0.25&fig-one.on=1&fig-one.view=%232+%3D+%C3%BC#fig-one")
    page([0.05, 0.1, 0.25, 1])
    status = visit(link).locator(".kde-is-live").get_by_role("status")
    expect(status).to_have_text("0.25 #2 = ü True")
    expect(status).to_be_in_viewport()
    cut = visit(link.replace("0.25", "x").replace("%C3%BC", ""))
    expect(cut.locator(".kde-is-live").get_by_role("status")).to_have_text("0.05 a & b True")


def test_a_link_holds_the_inputs_that_altair_bound(visit, show):
    size = alt.param("size", 50, bind=alt.binding_range(min=50, max=400, step=50))
    figure = show(charts.plot(charts.points(1, 1, size={"expr": "size"})).add_params(size))
    figure.get_by_role("slider").press("End")
    figure.get_by_role("button", name="Link").click()
    expect(link := figure.locator(".kde-links input")).to_be_focused()
    expect(visit(link.input_value()).get_by_role("slider")).to_have_value("400")


def test_a_finger_takes_the_nearest_of_overlapping_grips(show):
    y = charts.Axis("y", (0, 2))
    chart = charts.drag_points([2.2, 2.8], lambda d: np.exp(-d * d), x=X, y=y, description=".")
    figure = show(chart, width=375, has_touch=True, is_mobile=True)
    first, second = figure.locator(".kde-grip").all()
    screen, (x, y) = figure.page.context.new_cdp_session(figure.page), middle(first)
    for i, kind in enumerate(["touchStart", *["touchMove"] * 4, "touchEnd"]):
        fingers = [{"x": x - 8 * i, "y": y}] * (kind != "touchEnd")
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    expect(first).not_to_have_attribute("aria-valuetext", "2.2")
    expect(second).to_have_attribute("aria-valuetext", "2.8")


def test_a_probe_stays_where_it_was_put_until_reset(show):
    figure = show(moving_dot(drag="probe"))
    mouse, status = figure.page.mouse, figure.get_by_role("status")
    two, six, eight = (
        middle(figure.locator(".kde-live text", has_text=n).first) - [0, 80] for n in "268"
    )
    mouse.click(*six)
    mouse.move(*eight, steps=2)
    figure.evaluate("form => form.figure.ready")
    expect(status).to_have_text("The dot is at 6")
    figure.get_by_role("button", name="Reset").click()
    mouse.move(*two)
    expect(status).to_have_text("The dot is at 2")


TRACK = """async ({ figure }) => {
    await figure.ready;
    const places = [];
    for (const began = performance.now(); performance.now() - began < 600; ) {
        places.push(figure.views[0].scenegraph().root.items[0].items.at(-1).items[0].x);
        await new Promise(requestAnimationFrame);
    }
    return [...new Set([...places, figure.views[0].scenegraph().root.items[0].items.at(-1).items[0].x])];
}"""  # noqa: E501


@pytest.mark.parametrize(
    ("motion", "use", "glides"),
    [("no-preference", "step", True), ("reduce", "step", False), ("no-preference", "drag", False)],
)
def test_marks_glide_unless_dragged_or_asked_not_to(show, motion, use, glides):
    figure = show(moving_dot(play=True), reduced_motion=motion)
    acts = {
        "step": "form.querySelector('[data-action=forward]').click()",
        "drag": "form.control_x.value = 4; form.control_x.dispatchEvent(new Event('input', { bubbles: true }))",  # noqa: E501
    }
    places = figure.evaluate(f"form => {{ {acts[use]}; return ({TRACK})(form); }}")
    assert places == sorted(places)
    assert (places[0], places[-1]) == pytest.approx((186 if glides else 248, 248))


def test_frames_can_come_on_demand_to_a_figure_that_came_late(visit, page_of):
    chart, page = moving_dot(), visit(page_of(""))
    html = figures.figure_html(charts.as_figure(chart, [chart.opening]), pictured=False)
    page.expose_function("draw", lambda frame: charts.as_figure(chart, [frame]).data())
    page.evaluate("html => document.body.innerHTML = html", html)
    figure = next(live_figures(page))
    figure.evaluate("form => { form.source = window.draw }")
    figure.get_by_role("slider").press("End")
    expect(figure.locator(".kde-heading").first).to_have_text("The dot is at 10")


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
    assert figure.get_by_alt_text(AWKWARD).first.evaluate("picture => picture.naturalWidth") > 600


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
