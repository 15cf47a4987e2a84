"""The browser that benchmarks and tests drive."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import Any

PROGRAMS = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
]
MISSING = "no browser: install Chromium or Chrome, or set KDELIB_BROWSER to its path"


def find_browser() -> str | None:
    """The program named by KDELIB_BROWSER, or else the first usual one that is installed."""
    return os.environ.get("KDELIB_BROWSER") or next(filter(None, map(shutil.which, PROGRAMS)), None)


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments: Any) -> None:
        pass


@contextmanager
def serve(site: Path) -> Iterator[str]:
    """A site's address on a local server, under a sub-path."""
    handler = partial(QuietHandler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{site.name}/"
        finally:
            server.shutdown()


def live_figures(page: Any) -> Iterator[Any]:
    """Each figure of a Playwright page in turn: in sight, live, and its prediction skipped."""
    for figure in page.locator("form.kde-figure").all():
        figure.evaluate(
            """form => {
                for (let up = form; (up = up.parentNode.closest("details")); ) up.open = true;
                form.closest(".callout-collapse")?.classList.add("show");
                form.scrollIntoView({ block: "center", behavior: "instant" });
            }"""
        )
        figure.and_(page.locator(".kde-is-live")).wait_for()
        if figure.evaluate("form => form.guess?.isOpen"):
            figure.get_by_role("button", name="Skip").click()
        figure.evaluate("form => form.figure.ready.then(() => form.figure.glide?.finish())")
        yield figure
