"""How long a drag takes in each sandbox of the book in _book/, on 500 points."""

from typing import Any

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.browser import find_browser, serve
from benchmarks.timing import print_table
from kdelib.book.original import ORIGINAL

# From a move of one point or centre, through Python, until the frame that shows it is laid out.
DRAG = """async (part, [key, points]) => {
    const { sandbox } = part.querySelector("form");
    const times = [];
    Object.assign(sandbox.state, { points, dragging: true });
    for (let step = 0; step < 40; step++) {
        await new Promise(requestAnimationFrame);
        const began = performance.now();
        sandbox.state[key][0][0] = 1 + step / 5;
        await sandbox.update("edit");
        part.offsetHeight;
        times.push(performance.now() - began);
    }
    return times;
}"""
PLACE = """(part, [x, y]) => {
    const view = part.querySelector("form").figure.views[0];
    part.querySelector("form").scrollIntoView({ block: "center", behavior: "instant" });
    const board = part.querySelector(".board_group > g").getScreenCTM();
    const at = new DOMPoint(view.scale("board_x")(x), view.scale("board_y")(y)).matrixTransform(board);
    return [at.x, at.y];
}"""  # noqa: E501


def started(page: Any, name: str) -> Any:
    """A sandbox's element, once Python answers it."""
    sandbox = page.locator(f"#{name}")
    sandbox.get_by_role("button", name="Start the sandbox").click()
    sandbox.locator(".kde-board").wait_for(timeout=120_000)
    return sandbox


def place(sandbox: Any, x: float, y: float) -> list[float]:
    """Where on the screen a place in a sandbox's data is."""
    return list(sandbox.evaluate(PLACE, [x, y]))


def report() -> None:
    points, rows = np.random.default_rng(0).uniform(0, 10, (500, 2)), []
    with sync_playwright() as playwright, serve(ORIGINAL / "_book") as root:
        page = playwright.chromium.launch(executable_path=find_browser()).new_page()
        for chapter, key, columns in [("bandwidth", "points", 1), ("clustering", "centers", 2)]:
            page.goto(f"{root}chapters/{chapter}.html")
            sandbox = started(page, f"fig-{chapter}-sandbox")
            times = sandbox.evaluate(DRAG, [key, points[:, :columns].tolist()])
            rows.append([chapter, *(f"{t:.0f} ms" for t in np.percentile(times, [50, 95]))])
    print_table(["Sandbox", "Median drag", "95th percentile"], rows)
