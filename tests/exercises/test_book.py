"""The book's own exercises. Building a chapter tries each check on its solution and mistakes."""

import ast
import re

import pytest

from kdelib.book.original import ORIGINAL
from kdelib.exercises.marking import mark, unpack


def exercises(file):
    """The text of each exercise and its solution, by label."""
    _, *pieces = re.split(r"(?m)^:::+ \{#(exr-[\w-]+)\}$", file.read_text(encoding="utf-8"))
    return dict(zip(pieces[::2], pieces[1::2], strict=True))


def calls(text, *names):
    """The keywords of each call of these functions."""
    cells = re.findall(r"(?ms)^```\{python\}\n(.*?)^```", text)
    nodes = [node for cell in cells for node in ast.walk(ast.parse(cell))]
    return [
        {keyword.arg for keyword in node.keywords}
        for node in nodes
        if isinstance(node, ast.Call) and ast.unparse(node.func) in names
    ]


CHAPTERS = [
    file
    for file in sorted(ORIGINAL.glob("chapters/*.qmd"))
    if "## Exercises" in file.read_text("utf-8")
]
every_chapter = pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda file: file.stem)


@every_chapter
def test_every_exercise_has_a_check_that_the_build_tries_on_a_mistake(chapter):
    for label, text in exercises(chapter).items():
        assert len(asked := calls(text, "ask")) == 1, label
        assert all("mistakes" in given for given in calls(text, "Number", "Choice", "Code")), label
        if "*In code.*" in text:
            assert calls(text, "Code") and "hint" in asked[0], label


@every_chapter
def test_each_published_check_passes_its_answer_and_fails_a_mistake(visit, site, chapter):
    page = visit((site / f"chapters/{chapter.stem}.html").as_uri())
    text = "".join(exercises(chapter).values())
    verdicts = page.locator(".kde-part").evaluate_all(
        """parts => parts.map((part) => {
            const input = part.querySelector("input");
            return JSON.parse(part.dataset.ranges).map(([low, high]) => {
                input.form.elements[input.name].value = (low + high) / 2;
                input.form.requestSubmit();
                return part.dataset.state;
            });
        })"""
    )
    assert len(verdicts) >= len(calls(text, "Number", "Choice"))
    assert all({"right", "wrong"} == set(states) for states in verdicts)

    checks = page.locator("[data-check]").evaluate_all("all => all.map((c) => c.dataset.check)")
    assert len(checks) == len(calls(text, "Code"))
    for key in (unpack(check.split('"')[1]) for check in checks):
        assert mark(replay(key["results"]), key) is None
        assert key["mistakes"]
        assert all(mark(replay(wrong), key) == word for wrong, word in key["mistakes"])


def replay(results):
    """A function that gives these results in turn."""
    given = iter(results)
    return lambda *_: next(given)


def test_no_two_exercises_ask_for_one_name_so_any_chapters_can_share_a_homework():
    text = "".join(chapter.read_text(encoding="utf-8") for chapter in CHAPTERS)
    names = re.findall(r"\bCode\(\s*(\w+),", text)
    assert names and len(set(names)) == len(names)
