"""An instructor's exercises on the page, in the notebook, on slides and on paper."""

import gzip
import json
import re

import pytest
from axe_playwright_python.sync_playwright import Axe

from kdelib.book.cli import main
from kdelib.exercises.marking import unpack
from tests.book.courses import everything
from tests.exercises.weather import write_course

PAGE, NOTEBOOK = "chapters/rain.html", "notebooks/rain.ipynb"
SLIDES = "slides/chapters/rain.html"
MEDIA = [PAGE, NOTEBOOK, SLIDES, "book.pdf"]


@pytest.fixture(scope="module")
def solved(tmp_path_factory):
    main(["render", "--site", str(book := write_course(tmp_path_factory.mktemp("solved")))])
    return book / "_book"


def readable(site):
    """The text of each file that the course, and not a library, put there, with keys unpacked."""

    def text(name, content):
        plain = gzip.decompress(content) if name.endswith(".bin") else content
        key = r"(?<![\w+/])eN[\w+/]{40,}=*"
        return re.sub(key, lambda key: str(unpack(key[0])), plain.decode(errors="replace"))

    libraries = re.compile(r"libs/|\.whl|\.zip$|kdelib-live/(?!chapter|data)")
    return {n: text(n, c) for n, c in everything(site).items() if not libraries.search(n)}


TYPED = {
    "Share": {
        "Right": "0.75|0,75| .75 |,75|3/4|3 / 4|¾|1,5/2|75%|75 %|75 per cent|7.5e-1|≈0.75|０.７５",
        "SECRET <img": "1/4|25%|0,250",
        "If you mean a percentage": "75",
        "Too low": "0.75%|0",
        "Type one number": "three|1/0|0.7.5|0.75 or 0.25|1e999|0x10|-|1,2,3|3/4/5|1-0.25",
    },
    "Total": {
        "Right": "1454|1,454|1 454|1\u202f454|1'454|1.454,0|1,454.00|$1,454|1454 mm|+1454.",
        "Too low": "1.454|14,54",
        "Too high": "1,454,000|1.454.000",
    },
    "Change": {
        "Right": "-1.5|−1,5|- 1.5|-3/2|-1 1/2|−1½|-$1.50|-1,500|-1.5 °C",
        "Check the": "1.5",
    },
    "Wet days": {"Right": "37.5|37,5 %|About 37.5", "Too low": "0.375"},
    "Depth": {"Right": "2,718|2.718", "Close": "2.72"},
}


def test_numbers_are_read_as_students_type_them(visit, solved):
    page = visit((solved / PAGE).as_uri())
    enter = """(input, texts) => texts.map((text) => {
        input.value = text;
        input.form.requestSubmit();
        return input.closest(".kde-part").querySelector("[role=status]").textContent;
    })"""
    for label, words in TYPED.items():
        for word, typed in words.items():
            said = page.get_by_label(label).evaluate(enter, texts := typed.split("|"))
            assert {t: s for t, s in zip(texts, said, strict=True) if word not in s} == {}


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_keyboard_answers_on_a_phone_and_a_reload_keeps_it(visit, solved, scheme):
    page = visit((solved / PAGE).as_uri(), width=320, color_scheme=scheme)
    page.get_by_label("Share").focus()
    for key in [*"1/4", *["Tab"] * 5, "Space", "ArrowDown", "Tab", "Enter"]:
        page.keyboard.press(key)
    page.get_by_label("Total").fill("7")
    page.reload()
    wrong = 'SECRET <img src=x onerror=alert(1)> & "so"'
    assert page.locator(".kde-word").all_text_contents() == [wrong, "", "", "", "", "Right."]
    assert page.get_by_label("Total").input_value() == "7"
    assert page.get_by_role("group", name="1. It will").get_by_label("pour").is_checked()
    page.get_by_text("Hint", exact=True).click()
    assert page.locator(".kde-hint math").is_visible()
    assert Axe().run(page, "#exr-sums", {"preload": False}).response["violations"] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 320


def test_damaged_or_refused_storage_does_no_harm(visit, solved):
    page = visit((solved / PAGE).as_uri())
    page.get_by_label("Total").fill("1")
    page.evaluate(
        "for (const key in localStorage) if (/answers/.test(key)) localStorage[key] = '{'"
    )
    page.reload()
    page.evaluate("Storage.prototype.setItem = () => { throw new Error('full'); }; 0")
    page.get_by_label("Total").fill("1454")
    page.keyboard.press("Enter")
    assert page.locator("[data-state=right]").count() == 1


def test_the_notebook_checks_what_a_student_fills_in(solved, monkeypatch, capsys):
    cells = json.loads((solved / NOTEBOOK).read_bytes())["cells"]
    code = "\n".join("".join(c["source"]) for c in cells[1:] if c["cell_type"] == "code")
    code = code.replace("sums_1 = ...", "sums_1 = 3/4").replace("sums_6 = ...", "sums_6 = 'c'")
    monkeypatch.chdir(solved.parent)
    exec(code.replace("    ...", "    return values[-1]"), {})
    said = capsys.readouterr().out.splitlines()
    assert said[:2] == ["sums_1: Right.", "sums_2: Not answered yet."]
    assert said[5:] == ["sums_6: Too warm.", "50.0", "wettest: SECRET: that is the last."]
    assert "**C.** snow" in readable(solved)[NOTEBOOK]


def test_every_medium_has_the_questions_and_not_the_cell_that_asks_them(solved):
    files = readable(solved)
    for name in MEDIA:
        assert all(word in files[name] for word in ["Wet days", "snow", "wettest(rain)"])
        assert "mistakes=" not in re.sub("<[^>]*>", "", files[name])
        assert ("SECRET" in files[name]) == (name != SLIDES)


def test_nothing_gives_the_answer_away_where_solutions_are_withheld(solved, tmp_path):
    main(["render", "--site", "--no-solutions", str(write_course(tmp_path, live=True))])
    files, secrets = readable(tmp_path / "_book"), re.compile(r"SECRET|Too warm|2\.717|31415|27182")
    assert [name for name, text in files.items() if secrets.search(text)] == []
    assert len(set(secrets.findall(readable(solved)[PAGE]))) == 5
    for name in MEDIA:
        assert all(word in files[name] for word in ["Wet days", "snow", "wettest(rain)"])
    assert "kde-answers" not in files[PAGE]


def test_an_ask_that_would_be_lost_stops_the_build(tmp_path):
    cell = "from kdelib.exercises import *\nask(Number('x', 1))\nprint()"
    write_course(tmp_path, f"# Rain\n\n::: {{#exr-a}}\nWhy?\n:::\n\n```{{python}}\n{cell}\n```\n")
    with pytest.raises(SystemExit, match="End its cell with it"):
        main(["render", str(tmp_path / "chapters/rain.qmd")])
