"""Python in the page, on the book in _book/: the download, the first figure, and an edit."""

import shutil
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.browser import MISSING, find_browser, serve
from benchmarks.cells import UNFOLD
from benchmarks.timing import print_table
from kdelib.book.build.render import render
from kdelib.book.live import runtime
from kdelib.book.original import ORIGINAL

PAGES = ["chapters/kernels.html", "chapters/bandwidth.html", "chapters/clustering.html"]
ROUNDS = 3
BARE_WORKER = """import { loadPyodide } from "./node_modules/pyodide/pyodide.mjs";
const wheel = fetch("numpy.whl").then(response => response.arrayBuffer());
const python = await loadPyodide();
python.unpackArchive(await wheel, "wheel", { extractDir: "/lib/python3.14/site-packages" });
python.runPython("import numpy");
postMessage(null);"""
TIME_BARE = """async () => {
    const began = performance.now();
    await new Promise(done => (new Worker("bare.js", { type: "module" }).onmessage = done));
    return performance.now() - began;
}"""
# From the click until the new figure is drawn.
TIME_RUN = """async box => {
    const began = performance.now();
    box.querySelector("button.kde-go").click();
    await new Promise(done => new MutationObserver(done).observe(box, { attributes: true }));
    return performance.now() - began;
}"""
FIGURES = "[id^=fig-] .kde-runnable"


def _bare(folder: Path) -> Path:
    """Pyodide and NumPy as their makers ship them."""
    shutil.copytree(runtime.RECIPE, folder)
    runtime.fetch(folder)
    next(folder.glob("wheels/numpy-*.whl")).rename(folder / "numpy.whl")
    (folder / "bare.js").write_text(BARE_WORKER)
    (folder / "index.html").write_text("<title>Bare Pyodide</title>")
    return folder


def _first(browser, address: str, script: str, part: str = "html") -> tuple[float, int]:
    """Milliseconds and bytes, in a browser that has kept nothing."""
    context, answers = browser.new_context(), []
    page = context.new_page()
    page.goto(address)
    page.wait_for_timeout(1000)
    context.on("response", lambda answer: answers.append(answer))
    took = page.locator(part).first.evaluate(script)
    sizes = [int(a.headers["content-length"]) for a in answers if a.url.startswith("http")]
    context.close()
    return took, sum(sizes)


def _edits(browser, address: str) -> list[float]:
    """Each figure's second run."""
    page = browser.new_page()
    page.goto(address)
    page.evaluate(UNFOLD)
    times = []
    for box in page.locator(FIGURES).all():
        box.scroll_into_view_if_needed()
        times.append([box.evaluate(TIME_RUN), box.evaluate(TIME_RUN)][1])
        box.get_by_role("button", name="Start over").click()
    page.close()
    return times


def report() -> None:
    if not find_browser():
        raise SystemExit(MISSING)
    if not (site := ORIGINAL / "_book").exists():
        render(ORIGINAL)
    with (
        tempfile.TemporaryDirectory() as scratch,
        serve(_bare(Path(scratch, "bare"))) as bare,
        serve(site) as book,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=find_browser())

        def row(name: str) -> list[str]:
            rounds = [
                (
                    *_first(browser, book + name, TIME_RUN, FIGURES),
                    _first(browser, bare, TIME_BARE)[0],
                )
                for _ in range(ROUNDS)
            ]
            ours, size, theirs = np.median(rounds, axis=0)
            edits = _edits(browser, book + name)
            return [
                Path(name).stem,
                f"{size / 1e6:.1f} MB",
                f"{ours / 1e3:.1f} s",
                f"{theirs / 1e3:.1f} s",
                f"{ours / theirs:.2f}×",
                f"{np.median(edits):.0f} ms",
                f"{max(edits):.0f} ms",
            ]

        header = ["Page", "Download", "First figure", "Bare Pyodide and NumPy", "Ratio"]
        print_table([*header, "Median edit", "Slowest edit"], map(row, PAGES))
