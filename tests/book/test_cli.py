"""`kdelib render` and `kdelib preview`, run as users do, on a tiny book with real Quarto."""

import os
import re
import signal
import socket
import subprocess
import sys
import sysconfig
import time
from contextlib import suppress
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

from kdelib.book.build import freshness
from kdelib.book.build.render import alone_in
from kdelib.book.cli import main
from kdelib.book.original import ORIGINAL

KDELIB = Path(sysconfig.get_path("scripts")) / "kdelib"
SETTINGS = """\
project: {type: book, execute-dir: project, pre-render: kdelib prepare}
book: {title: Tiny, chapters: [index.qmd, chapters/one.qmd]}
execute: {freeze: false, daemon: false}
format: {html: {theme: [default, _kdelib/colors.scss]}}
"""


def write_chapter(book, code):
    (book / "chapters/one.qmd").write_text(f"# One\n\n```{{python}}\n{code}\n```\n")


@pytest.fixture
def tiny(tmp_path):
    book = tmp_path / "tiny book"
    (book / "chapters").mkdir(parents=True)
    (book / "data").mkdir()
    (book / "_quarto.yml").write_text(SETTINGS)
    (book / "index.qmd").write_text("# Preface\n")
    (book / "data/word.csv").write_text("aardvark")
    write_chapter(book, "print(open('data/word.csv').read())")
    return book


def kdelib(*arguments):
    return subprocess.run([KDELIB, *arguments], capture_output=True, encoding="utf-8")


def test_render_shows_progress_and_follows_the_data(tiny):
    page = tiny / "_book/chapters/one.html"
    assert "[2/2] chapters/one.qmd" in kdelib("render", tiny).stderr
    assert b"aardvark" in page.read_bytes()

    (tiny / "data/word.csv").write_text("zebra")
    assert kdelib("render", tiny / "chapters/one.qmd").stdout.startswith(f"Built {page}\n")
    assert b"zebra" in page.read_bytes()


def test_a_failed_build_ends_with_the_chapter_the_cell_and_the_cause(tiny):
    write_chapter(tiny, "#| label: odd\ntry: 1 / 0\nexcept Exception: raise KeyError('height')")
    result = kdelib("render", tiny)
    assert result.returncode == 1
    assert result.stderr.splitlines()[-2:] == [
        "kdelib: The build failed in chapters/one.qmd, cell 1 (odd):",
        "KeyError: 'height'",
    ]


def test_a_false_claim_names_its_file_and_line(tiny):
    cell = "```{{python}}\n{}\n```\n\n".format
    check = cell("#| echo: false\n\ncheck(peaks)")
    (tiny / "chapters/_claim.qmd").write_text(
        "Words.\n\n" + cell("def check(n):\n    assert n == 2, f'The text says two, not {n}.'")
    )
    start = "# One\n\n" + cell("%load_ext kdelib.book\npeaks = 2")
    text = start + "{{< include _claim.qmd >}}\n\n" + check + cell("peaks = 3") + check + check
    (tiny / "chapters/one.qmd").write_text(text)
    second = [n for n, line in enumerate(text.split("\n"), 1) if line == "check(peaks)"][1]
    result = kdelib("render", tiny / "chapters/one.qmd")
    assert result.returncode == 1
    assert result.stderr.splitlines()[-3:] == [
        "AssertionError: The text says two, not 3.",
        "  at chapters/_claim.qmd:5: assert n == 2, f'The text says two, not {n}.'",
        f"  at chapters/one.qmd:{second}: check(peaks)",
    ]


def test_a_failure_in_quarto_itself_ends_with_its_cause_not_its_stack(tiny):
    (tiny / "chapters/one.qmd").write_text("# One\n\n{{< include _absent.qmd >}}\n")
    ending = kdelib("render", tiny).stderr.split("kdelib: The build failed")[1]
    assert "one.qmd" in ending and "_absent.qmd" in ending
    assert "quarto.js" not in ending


@pytest.mark.parametrize(
    ("target", "settings", "message"),
    [
        ("..", SETTINGS, "is not in a book"),
        ("chapters/on.qmd", SETTINGS, "one of index.qmd, chapters/one.qmd; got 'chapters/on.qmd'"),
        (".", "book: [", "_quarto.yml is not valid YAML"),
        (".", SETTINGS + "colors: {accent: bleu}", "colors.accent"),
    ],
)
def test_a_mistake_gets_a_message(tiny, target, settings, message):
    (tiny / "_quarto.yml").write_text(settings)
    with pytest.raises(SystemExit, match=message):
        main(["render", str(tiny / target)])


@pytest.mark.parametrize("command", ["render", "preview", "update"])
def test_a_second_command_in_one_book_is_told_to_wait(tiny, command):
    with alone_in(tiny):
        [line] = kdelib(command, tiny).stderr.splitlines()
    assert line.startswith("kdelib: Another build")


def test_a_busy_port_gets_one_line(tiny):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        [line] = kdelib("preview", tiny, "--port", port, "--no-browser").stderr.splitlines()
    assert line.startswith(f"kdelib: Port {port} is busy")


def test_the_version_is_the_newest_in_the_changelog():
    release = re.findall(r"(?m)^## (\S+)", (ORIGINAL / "CHANGELOG.md").read_text("utf-8"))[0]
    assert kdelib("--version").stdout.startswith(f"kdelib {release}+")


@pytest.mark.skipif(os.name == "nt", reason="Ctrl-C is sent to a POSIX process group")
def test_a_running_preview_follows_the_data(tiny):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    fetch = build_opener(ProxyHandler({})).open

    def comes_to_show(word):
        deadline = time.monotonic() + 120
        while time.monotonic() < deadline and server.poll() is None:
            with suppress(OSError), fetch(f"http://127.0.0.1:{port}/chapters/one.html") as page:
                if word in page.read():
                    return True
            time.sleep(0.3)
        return False

    command = [KDELIB, "preview", tiny, "--port", str(port), "--no-browser"]
    with subprocess.Popen(command, start_new_session=True) as server:
        try:
            assert comes_to_show(b"aardvark")
            (tiny / "data/word.csv").write_text("zebra")
            assert comes_to_show(b"zebra")
        finally:
            os.killpg(server.pid, signal.SIGTERM)


def test_frozen_results_last_until_kdelib_is_edited(tiny, tmp_path, monkeypatch):
    library = tmp_path / "kdelib"
    library.mkdir()
    monkeypatch.setattr(freshness, "PACKAGE", library)
    freshness.discard_stale_results(tiny)
    result = tiny / ".quarto/_freeze/result.json"
    result.touch()

    (library / "kernels.pyc").touch()
    freshness.discard_stale_results(tiny)
    assert result.exists()

    (library / "kernels.py").touch()
    freshness.discard_stale_results(tiny)
    assert not result.exists()


def test_the_command_starts_without_the_slow_libraries():
    code = "import sys, kdelib.book.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"altair", "matplotlib", "rattler", "sklearn", "vl_convert"} & set(loaded)
