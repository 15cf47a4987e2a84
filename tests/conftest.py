"""A real browser, and the book built once for all the tests that read it."""

import os
from pathlib import Path

import pytest
from filelock import FileLock
from playwright.sync_api import sync_playwright

from benchmarks.browser import MISSING, find_browser, serve
from kdelib.book.cli import main
from kdelib.book.original import original_book


def pytest_collection_modifyitems(items):
    """One worker starts on the site while the other has tests that do without it."""
    items.sort(key=lambda item: "site" not in item.fixturenames)


@pytest.fixture(scope="session")
def browser():
    if not (program := find_browser()):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(MISSING)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """Opens an address. The test fails if the page logs an error or asks another host."""
    contexts, faults = [], []

    def open_page(address, width=1280, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": 900}, **options))
        page, home = contexts[-1].new_page(), "/".join(address.split("/")[:3]) + "/"
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.route(
            lambda url: not url.startswith((home, "data:", "blob:")),
            lambda route: (faults.append(route.request.url), route.abort()),
        )
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture(scope="session")
def site(tmp_path_factory, worker_id):
    """The built site. KDELIB_SITE may name one that is built already."""
    if built := os.environ.get("KDELIB_SITE"):
        return Path(built).resolve()
    own = tmp_path_factory.getbasetemp()
    book = (own if worker_id == "master" else own.parent) / "book"  # workers share one build
    with FileLock(book.with_suffix(".lock")):
        if not (book / "_book/book.pdf").exists():
            for name, content in original_book().items():
                (book / name).parent.mkdir(parents=True, exist_ok=True)
                (book / name).write_bytes(content)
            main(["render", "--site", str(book)])
    return book / "_book"


@pytest.fixture(scope="session")
def served(site):
    """The site's address on a local server, under a sub-path."""
    with serve(site) as address:
        yield address
