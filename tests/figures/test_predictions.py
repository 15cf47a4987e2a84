"""A figure holds its answer back until the reader has guessed, or skipped."""

import io

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from kdelib import charts
from kdelib.book.build.paper import figure_typst

X, Y = charts.Axis("x", (0, 10)), charts.Axis("y", (0, 10))


def asking(answer, **options):
    def draw(x):
        return charts.plot(charts.points(x, 5), x=X, y=Y, title=f"The dot is at {x}")

    figure = charts.explore(draw, x=charts.slider([1, 8], "Place"), description="A dot.")
    return charts.predict(figure, "Where <b>next</b>?", answer, reveal={"x": 8}, **options)


@pytest.fixture
def ask(visit, page_of):
    def ask(chart, query=""):
        page = visit(
            page_of(chart, '<p class="answer">At eight.</p>') + query, reduced_motion="reduce"
        )
        page.locator(".kde-is-live").wait_for()
        return page

    return ask


def press(page, name):
    page.get_by_role("button", name=name).click()


def test_a_number_is_asked_for_first_then_judged_and_kept(ask):
    page = ask(asking(8, unit="steps"))
    heading, verdict = page.locator(".kde-heading").first, page.locator(".kde-guess [role=status]")
    expect(page.get_by_role("group", name="Where <b>next</b>?")).to_be_visible()
    press(page, "Commit")
    expect(page.get_by_role("slider")).to_be_disabled()
    expect(page.locator(".answer")).to_have_attribute("inert", "")
    page.get_by_label("Your guess").fill("6.5")
    page.get_by_label("Your guess").press("Enter")
    for _ in range(2):
        expect(verdict).to_have_text("You said 6.5. The answer is 8 steps.")
        expect(heading).to_have_text("The dot is at 8")
        expect(page.get_by_role("slider")).to_be_enabled()
        expect(page.locator(".answer[inert]")).to_have_count(0)
        page.reload()
    assert list(page.evaluate("({ ...localStorage })").values()) == [
        '{"question":"Where <b>next</b>?","guess":"6.5"}'
    ]
    press(page, "Guess again")
    expect(heading).to_have_text("The dot is at 1")
    assert page.evaluate("localStorage.length") == 0


@pytest.mark.parametrize(
    ("choice", "verdict"),
    [("Right", "You said Right. That is right."), ("Left", "You said Left. The answer is Right.")],
)
def test_a_choice_is_judged(ask, choice, verdict):
    page = ask(asking("Right", options=["Left", "Right"]))
    page.get_by_label(choice).click()
    press(page, "Commit")
    expect(page.locator(".kde-guess [role=status]")).to_have_text(verdict)


def at(page, x, y):
    box = page.locator(".role-frame > g > path.background").bounding_box()
    return box["x"] + box["width"] * x / 10, box["y"] + box["height"] * (1 - y / 10)


def test_a_place_is_marked_by_pointer_or_keys_and_shown_beside_the_truth(ask):
    page = ask(asking({"x": 8, "y": 5}))
    page.mouse.click(*at(page, 3, 7))
    page.keyboard.press("ArrowRight")
    expect(page.locator(".kde-answer")).to_have_count(0)
    press(page, "Commit")
    for mark, place in [(".kde-yours", (3.25, 7)), (".kde-answer", (8, 5))]:
        box = page.locator(mark).bounding_box()
        middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        assert middle == pytest.approx(at(page, *place), abs=2)


def test_a_quick_stroke_sketches_every_place_that_it_passes(ask):
    page = ask(asking(([0, 10], [0, 10])))
    page.mouse.move(*at(page, 2, 8))
    page.mouse.down()
    page.mouse.move(*at(page, 6, 4))
    page.mouse.up()
    press(page, "Commit")
    sketch = page.evaluate("JSON.parse(Object.values(localStorage)[0]).guess")
    assert [point["x"] + point["y"] for point in sketch] == pytest.approx([10] * 17, abs=0.1)
    expect(page.locator(".kde-answer")).to_be_visible()


def test_it_can_be_skipped_and_a_link_skips_it(ask):
    page = ask(asking(8))
    press(page, "Skip")
    expect(page.locator(".kde-guess [role=status]")).to_have_text("The answer is 8.")
    expect(ask(asking(8), "?figure-1.x=1").get_by_role("slider")).to_be_enabled()


def test_print_shows_the_answer_and_the_screen_still_does_not(ask):
    page = ask(asking(8))
    printed = PdfReader(io.BytesIO(page.pdf())).pages[0].extract_text()
    assert all(words in printed for words in ("The dot is at 8", "Answer: 8", "At eight."))
    expect(page.locator(".kde-heading").first).to_have_text("The dot is at 1")
    assert "The dot is at 8" in figure_typst(charts.as_figure(asking(8)))


@pytest.mark.parametrize(("answer", "options"), [("Up", None), ("Up", ["Left", "Right"])])
def test_an_answer_that_cannot_be_guessed_is_refused(answer, options):
    with pytest.raises((TypeError, ValueError), match="answer must be"):
        asking(answer, options=options)
