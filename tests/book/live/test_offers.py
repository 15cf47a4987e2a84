"""Which cells a build offers, and what it publishes for them."""

import gzip
import json
import re
import shutil
import sys

import pytest

from benchmarks.cells import results, run
from kdelib.book.cli import main
from kdelib.book.live import runtime
from kdelib.book.live.contents import has_module


def published(course):
    """All that the pages can fetch, unpacked, but for Python itself."""
    files = [f for f in course.glob("_book/kdelib-live/*") if not f.name.startswith("python-")]
    texts = [gzip.decompress(f.read_bytes()) for f in files if f.suffix == ".bin"]
    return b"".join(texts)


def test_a_cell_is_marked_for_what_it_lacks_or_else_prints_what_it_did(visit, address, cases):
    page = visit(address + "names.html")
    for name, (_, lacks) in cases.items():
        part = page.locator(f"#{name}")
        notes = part.locator(".kde-notebook").all_text_contents()
        assert [re.search("needs (.*), which", note)[1] for note in notes] == [lacks] * bool(lacks)
        assert part.get_by_role("button", name="Run").count() == (not lacks), name
    for name in reversed([name for name, (_, lacks) in cases.items() if not lacks]):
        built = page.locator(f"#{name} .cell-output").text_content().strip()
        box = page.locator(f"#{name} .kde-runnable")
        assert [run(box), run(box)] == [built, built], name


def test_figures_are_drawn_as_in_the_build(visit, address):
    found = {result.name: result for result in results(visit(address + "figures.html"))}
    assert {name: result.faults for name, result in found.items() if result.faults} == {}
    drawn = [name for name, result in found.items() if result.figures and not result.lacks]
    assert drawn == ["fig-curve", "fig-noise", "fig-guess", "fig-bars"]


def test_the_comparison_notices_a_different_figure_or_number(visit, address):
    page = visit(address + "figures.html")
    page.evaluate("document.querySelector('#fig-curve details').open = true")
    page.locator("#fig-curve .cm-content").press("Control+Home")
    page.keyboard.insert_text("heights = heights ** 1.2\n")
    page.locator("#mean").get_by_role("textbox").fill("print(0)")
    faulty = [result.name for result in results(page) if result.faults]
    assert faulty == ["fig-curve", "print(0)"]


def test_nothing_withheld_private_or_unneeded_is_published(course, visit, address):
    everything = published(course)
    assert b"150\n162" in everything
    for secret in (b"WITHHELD", b"PRIVATE", b"UNUSED-DATA", b"UNNEEDED", str(course).encode()):
        assert secret not in everything
    assert everything.count(b"SOLVED") == 1  # from the chapter that publishes its solutions
    page = visit(address + "withheld.html")
    offered = [
        n for n in ("after", "after-unseen", "apart") if page.locator(f"#{n} textarea").all()
    ]
    assert offered == ["apart"]


def test_the_download_is_small_and_has_its_notices(course):
    html = (course / "_book/chapters/figures.html").read_text(encoding="utf-8")
    config = json.loads(re.search('id="kde-live">(.*?)</script>', html)[1])
    files = [config["editor"], config["worker"], *(p["url"] for p in config["python"].values())]
    assert sum((course / "_book" / file).stat().st_size for file in files) < 13e6
    notices = (course / "_book/licences.txt").read_text(encoding="utf-8")
    for name in ("Mozilla Public License", "PYTHON SOFTWARE FOUNDATION", "numpy-", "@codemirror"):
        assert name in notices


def test_the_modules_said_to_work_can_be_imported(visit, address):
    noisy = {"antigravity", "this"}
    names = [n for n in sys.stdlib_module_names - noisy if has_module(n) and n[0] != "_"]
    box = visit(address + "figures.html").locator("#mean .kde-runnable")
    names += ["altair", "attr", "chardet", "contourpy", "python_calamine", "numpy.testing"]
    box.get_by_role("textbox").fill(
        f"import warnings\nwarnings.simplefilter('ignore')\nfor name in {names}:\n"
        "    try: __import__(name)\n    except ImportError: print(name)"
    )
    assert run(box) == ""


def test_without_the_setting_nothing_is_published(course, tmp_path):
    """As for a course from before there was one."""
    book = shutil.copytree(course, tmp_path / "book")
    settings = (book / "_quarto.yml").read_text().replace("live: true\n", "")
    (book / "_quarto.yml").write_text(re.sub(r".*- chapters/(names|figures).*\n", "", settings))
    main(["render", str(book)])
    assert "kde-live" not in (book / "_book/chapters/withheld.html").read_text(encoding="utf-8")
    assert not (book / "_book/kdelib-live").exists()


def test_a_fetch_that_fails_names_the_setting_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(runtime.platformdirs, "user_cache_path", lambda _: tmp_path)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    with pytest.raises(OSError, match=r"(?s)No matching distribution.*`live: false`"):
        runtime.runtime()
    assert list(tmp_path.iterdir()) == []
