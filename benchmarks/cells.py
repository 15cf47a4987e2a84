"""`python -m benchmarks.cells chapters/NAME.qmd`: run a built chapter's cells in the browser.

Each must give the build's own figures and printed text. Cells left to the notebook are listed.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from playwright.sync_api import sync_playwright

from benchmarks.browser import find_browser, serve
from kdelib.book.build.render import locate
from kdelib.book.build.settings import output_folder

PATIENCE = 180_000  # milliseconds
UNFOLD = """() => {
    document.querySelectorAll("details").forEach(part => part.open = true);
    document.querySelectorAll(".callout-collapse").forEach(part => part.classList.add("show"));
    document.querySelectorAll("[data-guess=skip]").forEach(button => button.click());
}"""
HOME = "box => box.closest('.kde-cell, [id^=fig-], .cell:not(.kde-figure-code)')"
NAME = """part => (part.closest('[id^=fig-], [id^=exr-]')
    ?? part.closest('.kde-figure-code')?.previousElementSibling)?.id
    ?? part.closest('.cell').querySelector('code, .cm-line').textContent.split('\\n')[0]"""
# The words and the pixels of each figure, as it opens and with every control at its far end.
# Blank margins are cut off, since the build keeps room in them for the labels of other frames.
DRAWINGS = """async home => {
    const inked = canvas => {
        const { width, height } = canvas, context = canvas.getContext("2d");
        const { data } = context.getImageData(0, 0, width, height);
        let [left, top, right, bottom] = [width, height, 0, 0];
        for (let at = 0; at < data.length; at += 4) {
            if (!data[at + 3] || Math.min(data[at], data[at + 1], data[at + 2]) == 255) continue;
            const [x, y] = [at / 4 % width, Math.floor(at / 4 / width)];
            [left, top] = [Math.min(left, x), Math.min(top, y)];
            [right, bottom] = [Math.max(right, x + 1), Math.max(bottom, y + 1)];
        }
        return context.getImageData(left, top, right - left, bottom - top);
    };
    const drawings = [];
    for (const form of home.querySelectorAll("form.kde-figure")) {
        const figure = kdeFigures.wake(form);
        await figure.ready;
        for (const end of [control => control.texts.length - 1, control => control.start]) {
            await figure.move(figure.controls.map((control, i) => [i, end(control)]));
            const canvases = await Promise.all(figure.views.map(view => view.toCanvas()));
            const words = [...form.querySelectorAll(".kde-heading")].map(part => part.textContent);
            drawings.push({ words: words.join(" ").trim(), pixels: canvases.map(inked) });
        }
    }
    return drawings;
}"""
DIFFERENCES = """([built, again]) => built.length != again.length ? ["not as many figures"]
    : built.flatMap(({ words, pixels }, i) => {
        const changed = (image, p) => {
            const [a, b] = [image.data, again[i].pixels[p]?.data ?? []];
            const ink = (data, at) => (255 - data[at]) * data[at | 3] / 255;
            const far = a.filter((_, at) => at % 4 < 3 && Math.abs(ink(a, at) - ink(b, at)) > 48);
            return a.length != b.length || far.length > 0.0005 * a.length;
        };
        return words != again[i].words ? [`"${words}" became "${again[i].words}"`]
            : pixels.some(changed) ? [`it differs ${i % 2 ? "as it opens" : "at the end"}`] : [];
    })"""
SETTLED = """home => home.querySelector(".kde-error")
    || [...home.querySelectorAll("form.kde-figure")].every(form => "whole" in form.dataset)"""


class Result(NamedTuple):
    name: str
    figures: int
    lacks: str  # why it is for the notebook
    faults: list[str]


def run(box: Any, button: str = "Run") -> str:
    """Press a cell's button, wait, and give what it printed."""
    box.get_by_role("button", name=button, exact=True).click()
    box.and_(box.page.locator(":not([data-busy])")).wait_for(timeout=PATIENCE)
    return "\n".join(box.locator(".kde-results pre").all_text_contents()).strip()


def results(page: Any, *, compare: bool = True) -> Iterator[Result]:
    """Every cell of a Playwright page that is offered or marked."""
    page.evaluate(UNFOLD)
    for note in page.locator(".kde-notebook").all():
        figures = note.evaluate("n => !!n.closest('.kde-figure-code, :has(.kde-figure).cell')")
        yield Result(note.evaluate(NAME), figures, note.text_content(), [])
    for box in page.locator("main .kde-runnable:not(.tippy-box *)").all():
        home = box.evaluate_handle(HOME)
        figures = home.evaluate("home => home.querySelectorAll('form.kde-figure').length")
        yield Result(box.evaluate(NAME), figures, "", list(_faults(box, home) if compare else []))


def _faults(box: Any, home: Any) -> Iterator[str]:
    built = home.evaluate_handle(DRAWINGS)
    printed = home.evaluate(
        "h => [...h.querySelectorAll('.cell-output pre')].map(p => p.innerText)"
    )
    text = run(box)
    if not (status := box.get_by_role("status").first.text_content()).startswith("Done"):
        yield f"{status} {text}"
    elif not home.evaluate("home => home.matches('.kde-cell')"):  # a starter has no result to match
        if printed and text.split() != " ".join(printed).split():
            yield f"printed {text!r}, not {printed!r}"
        box.page.wait_for_function(SETTLED, arg=home, timeout=PATIENCE, polling=100)
        yield from box.locator(".kde-error").all_text_contents()
        yield from box.page.evaluate(DIFFERENCES, [built, home.evaluate_handle(DRAWINGS)])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.cells", description=__doc__)
    parser.add_argument("chapter", type=Path, help="a chapter that `kdelib render` has built")
    parser.add_argument("--list", action="store_true", help="only list the cells; run nothing")
    options = parser.parse_args()
    book, chapter = locate(options.chapter)
    found = []
    with serve(output_folder(book)) as address, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_browser()).new_page()
        page.goto(address + Path(chapter or "index").with_suffix(".html").as_posix())
        for result in results(page, compare=not options.list):
            found.append(result)
            print(f"{result.name}: {result.lacks or '; '.join(result.faults) or 'runs'}")
    running = sum(result.figures for result in found if not result.lacks)
    print(f"{running} of {sum(result.figures for result in found)} figures run in the page.")
    sys.exit(any(result.faults for result in found))


if __name__ == "__main__":
    main()
