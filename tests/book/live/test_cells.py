"""A reader edits and runs cells."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks.cells import PATIENCE, UNFOLD, run
from kdelib.colors import COLORS

expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def reading(browser, address):
    """One page for the tests that leave it as they found it, so that Python starts once."""
    page = browser.new_page()
    page.goto(address + "figures.html")
    page.evaluate(UNFOLD)
    yield page
    page.close()


def edit(page, name, code):
    box = page.locator(f"#{name} .kde-runnable").first
    box.get_by_role("textbox").focus()
    box.locator(".cm-content").press("Control+a")
    page.keyboard.insert_text(code)
    return box


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("print('<b>a</b>')\nheights.max()", "<b>a</b>\n188"),
        ("heights[:] = 0\nheights.max();", ""),
        ("heights.max()", "188"),
        ("len(kdelib.read_columns('data/heights.csv')['cm'])", "6"),
        ("x = 1\nx +", "Line 2: x +\nSyntaxError: invalid syntax"),
        (
            "def f():\n    return 1 / 0\n\nf()",
            "Line 4: f()\nLine 2: return 1 / 0\nZeroDivisionError: division by zero",
        ),
        ("import warnings\nwarnings.warn('Mind')", "Line 2: Mind"),
        ("exit()", "Line 1: exit()\nSystemExit: None"),
        (
            "from scipy import stats",
            "Line 1: from scipy import stats\n"
            "SciPy is not available in the page. Use it in the notebook.",
        ),
        (
            "import numpi",
            "Line 1: import numpi\n"
            "numpi is not available in the page. If the name is right, use it in the notebook.",
        ),
        ("df", "Line 1: df\ndf needs pandas, which the page lacks. Use it in the notebook."),
    ],
)
def test_what_a_run_shows(reading, code, shown):
    assert run(edit(reading, "last", code)) == shown


def test_an_error_inside_kdelib_shows_only_the_readers_line(reading):
    shown = run(edit(reading, "last", "a = 1\n\nkdelib.kde(heights, bandwidth=-1)"))
    assert shown.startswith("Line 3: kdelib.kde(heights, bandwidth=-1)\nValueError: bandwidth must")


def test_settings_changed_in_one_run_are_put_back_for_the_next(reading):
    code = "import altair as alt\nfrom kdelib.colors import COLORS\n"
    code += "print(heights[:1] / 7, COLORS['estimate'], alt.theme.active)\n"
    code += "np.set_printoptions(precision=1)\nCOLORS['estimate'] = 'red'\n"
    box = edit(reading, "last", code + "alt.theme.enable('dark');")
    assert run(box) == run(box) == f"[21.42857143] {COLORS['estimate']} kdelib"


def test_a_flood_of_text_is_cut_short(reading):
    shown = run(edit(reading, "last", "for i in range(100_000): print(i)"))
    assert len(shown) < 21_000
    assert shown.endswith("The rest is left out.")


def test_an_exercise_is_checked_without_its_solution(reading):
    exercise = reading.locator("#exr-double .kde-cell")
    assert "NameError" in run(edit(reading, "exr-double", "print(double(1))"))
    for body, verdict in [("x + 1", "wrong"), ("x + x", "right")]:
        assert run(edit(reading, "exr-double", f"def double(x):\n    return {body}"), "Check")
        assert exercise.get_attribute("data-verdict") == verdict


def test_a_figure_is_redrawn_and_its_controls_outlast_a_stop(reading):
    figure = reading.locator("#fig-curve")
    code = figure.locator(".cm-content").inner_text().replace("h is", "Now")
    run(edit(reading, "fig-curve", code))
    assert figure.locator("form").count() == 1
    expect(figure.locator("form")).to_contain_text("Now 1")
    loop = edit(reading, "last", "print('in')\nwhile True: pass")
    loop.get_by_role("button", name="Run").click()
    expect(loop.locator(".kde-results")).to_have_text("in")
    loop.get_by_role("button", name="Stop").click()
    expect(loop.get_by_role("status")).to_have_text("Stopped.")
    figure.get_by_role("slider").press("End")
    expect(figure.locator("form")).to_contain_text("Now 4")
    figure.get_by_role("button", name="Start over").click()
    expect(figure.locator("form")).to_contain_text("h is 1")


def test_a_stopped_run_does_not_show_what_the_last_one_printed(reading):
    assert run(edit(reading, "last", "print('old')")) == "old"
    loop = edit(reading, "last", "while True: pass")
    loop.get_by_role("button", name="Run").click()
    loop.get_by_role("button", name="Stop").click()
    expect(loop.get_by_role("status")).to_have_text("Stopped.")
    assert loop.locator(".kde-results").text_content() == ""


def test_a_run_has_a_time_limit(browser, address):
    page = browser.new_page()
    page.clock.install()
    page.goto(address + "figures.html")
    box = edit(page, "last", "print('in')\nwhile True: pass")
    box.get_by_role("button", name="Run").click()
    expect(box.locator(".kde-results")).to_have_text("in")
    page.clock.fast_forward(31_000)
    expect(box.get_by_role("status")).to_contain_text("Stopped after 30 seconds")
    page.close()


def test_edits_outlast_a_reload_until_the_reader_starts_over(visit, address):
    page = visit(address + "figures.html")
    edit(page, "mean", "print('mine')")
    page.reload()
    expect(page.locator("#mean").get_by_role("textbox")).to_have_value("print('mine')")
    expect(page.locator("#last").get_by_role("textbox")).to_have_value("print(1)")
    page.locator("#mean").get_by_role("button", name="Start over").click()
    page.reload()
    expect(page.locator("#mean").get_by_role("textbox")).to_have_value("print(heights.mean())")


def test_python_is_fetched_when_asked_for_and_once_for_the_book(browser, address):
    context, fetched = browser.new_context(), []
    context.on("request", lambda request: ".bin" in request.url and fetched.append(request.url))
    page = context.new_page()
    page.goto(address + "figures.html")
    box = edit(page, "last", "1 + 1")
    expect(box.get_by_role("status")).to_contain_text("Downloads Python (1")
    assert fetched == []
    assert run(box) == "2"
    assert any("/python-" in url for url in fetched)
    fetched.clear()
    page.goto(address + "withheld.html")
    assert run(page.locator("#apart .kde-runnable")) == "188"
    assert not any("/python-" in url for url in fetched)
    context.close()


def test_after_a_failed_download_run_says_so_and_can_try_again(browser, address):
    context = browser.new_context()
    context.route("**/python-*.bin", lambda route: route.fulfill(status=503))
    page = context.new_page()
    page.goto(address + "figures.html")
    box = page.locator("#last .kde-runnable")
    run(box)
    expect(box.get_by_role("status")).to_contain_text("could not be downloaded")
    expect(page.locator("#last .cell-output")).to_be_visible()
    context.unroute("**/python-*.bin")
    assert run(box) == "1"
    context.close()


def test_from_disk_run_says_what_to_do(visit, course):
    page = visit((course / "_book/chapters/figures.html").as_uri())
    box = edit(page, "last", "2")
    run(box)
    expect(box.get_by_role("status")).to_contain_text("python -m http.server")


def test_by_keyboard_on_a_dark_phone(visit, address):
    page = visit(address + "figures.html", width=375, color_scheme="dark")
    box, keys = page.locator("#mean .kde-runnable"), page.keyboard
    box.get_by_role("textbox").focus()
    expect(box.locator(".cm-content")).to_be_focused()
    keys.press("Tab")  # passing through
    expect(box.get_by_role("button", name="Run")).to_be_focused()
    keys.press("Shift+Tab")
    keys.press("Control+a")
    keys.type("if 'sf/':\nprint(7)  # seven\nmissing")
    keys.press("Shift+Tab")
    keys.press("Control+Enter")
    expect(box.locator(".kde-results")).to_contain_text("7\nLine 3: missing")
    ink = page.evaluate("getComputedStyle(document.body).color")
    expect(box.locator(".kde-text")).to_have_css("color", ink)
    keys.press("Escape")
    keys.press("Tab")
    expect(box.get_by_role("button", name="Run")).to_be_focused()
    page.evaluate(UNFOLD)
    expect(page.locator("#fig-curve .cm-content")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert Axe().run(page, {"include": [[".kde-runnable"]]}).response["violations"] == []
