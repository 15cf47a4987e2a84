"""The sandboxes in a page, answered by the browser's Python."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.sandboxes import place, started


@pytest.fixture
def page(visit, address):
    return visit(address + "sandboxes.html", width=375)


def test_points_are_added_dragged_and_deleted_and_centres_step(page):
    sandbox = started(page, "fig-density")
    words, mouse = sandbox.locator(".kde-sandbox > p"), page.mouse
    sandbox.get_by_label("Your own numbers").fill("10 20")
    expect(words).to_contain_text("2 points")
    mouse.click(*place(sandbox, 15, 0.1))
    expect(words).to_contain_text("3 points")
    dot = sandbox.evaluate("part => part.querySelector('form').figure.views[0].data('points')[0]")
    mouse.move(*place(sandbox, dot["x"], dot["y"]))
    mouse.down()
    mouse.move(*place(sandbox, 12, dot["y"]), steps=3)
    mouse.up()
    points = "part => part.querySelector('form').sandbox.state.points.flat()"
    assert sandbox.evaluate(points) == pytest.approx([12, 20, 15], abs=0.1)
    sandbox.evaluate("part => part.querySelector('form').sandbox.working")
    sandbox.get_by_label("A tap").select_option("deletes")
    mouse.click(*place(sandbox, 12, dot["y"]))
    expect(words).to_contain_text("2 points")

    sandbox = started(page, "fig-clusters")
    words = sandbox.locator(".kde-sandbox > p")
    sandbox.get_by_label("Start from").select_option("Nothing")
    expect(sandbox.get_by_label("Touching")).to_have_value("paints")
    for x, y in [(2, 2), (8, 8), (2, 8)]:
        mouse.move(*place(sandbox, x, y))
        mouse.down()
        mouse.move(*place(sandbox, x + 0.2, y), steps=12)
        mouse.up()
    sandbox.get_by_label("Touching").select_option("places centres")
    mouse.click(*place(sandbox, 9, 9))
    expect(words).to_contain_text("With 4 centres")
    sandbox.get_by_role("button", name="Run to the end").click()
    expect(words).to_contain_text("Nothing more will change")
    sandbox.get_by_label("Method").select_option("mean shift")
    expect(words).to_have_text(re.compile("finds 3 peaks"))
