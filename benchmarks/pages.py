"""What a reader feels, on the book in _book/: weight, answer times and layout shifts."""

import gzip
from collections.abc import Iterator

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.browser import MISSING, find_browser, live_figures
from benchmarks.timing import print_table
from kdelib.book.build.render import render
from kdelib.book.build.settings import chapters, read_settings
from kdelib.book.original import ORIGINAL

WATCH_SHIFTS = """window.shifted = 0;
new PerformanceObserver(list => list.getEntries().forEach(shift => window.shifted += shift.value))
    .observe({ type: "layout-shift" })"""

# Each step is taken as a frame begins, and timed until that frame has been laid out and painted.
STEP_EVERY_CONTROL = """async ({ figure }) => {
    const times = [];
    for (const [i, { texts, start }] of figure.controls.entries()) {
        for (let step = 1; step <= 30; step++) {
            await new Promise(requestAnimationFrame);
            const began = performance.now();
            await figure.move([[i, (start + step) % texts.length]]);
            await new Promise(done => {
                const { port1, port2 } = new MessageChannel();
                port1.onmessage = done;
                port2.postMessage(null);
            });
            times.push(performance.now() - began);
        }
        await figure.move([[i, start]]);
    }
    return times;
}"""


def _row(page, path) -> list[str]:
    page.goto(path.as_uri())
    page.evaluate("document.fonts.ready")
    page.evaluate("document.querySelectorAll('.kde-solution').forEach(part => part.open = true)")
    page.add_style_tag(content=".callout-collapse { display: block !important }")
    page.wait_for_timeout(200)
    page.evaluate(WATCH_SHIFTS)
    count = len(list(live_figures(page)))
    shifted = page.evaluate("shifted")
    times = {
        figure.evaluate("form => form.closest('[id^=fig-]')?.id"): steps
        for figure in live_figures(page)
        if (steps := figure.evaluate(STEP_EVERY_CONTROL))
    }
    slowest = max(times, key=lambda name: np.median(times[name]))
    return [
        path.stem,
        f"{len(times)} of {count}",
        f"{len(gzip.compress(path.read_bytes())) / 1e3:.0f} kB",
        f"{np.median(np.concatenate([*times.values()])):.1f} ms",
        f"{np.median(times[slowest]):.1f} ms (`{slowest}`)",
        f"{max(np.percentile(steps, 95) for steps in times.values()):.1f} ms",
        f"{shifted:.3f}",
    ]


def _rows() -> Iterator[list[str]]:
    site = ORIGINAL / "_book"
    if not site.exists():
        render(ORIGINAL)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser())
        for chapter in ["index.qmd", *chapters(read_settings(ORIGINAL))]:
            page = browser.new_page(viewport={"width": 1280, "height": 900})
            yield _row(page, (site / chapter).with_suffix(".html"))
            page.close()


def report() -> None:
    if not find_browser():
        raise SystemExit(MISSING)
    header = ["Page", "Interactive figures", "Gzipped", "Median step", "Slowest figure's median"]
    print_table([*header, "Worst 95th percentile", "Layout shift"], _rows())
