"""Which Quarto is used, and how the pinned one is installed. The download is a stand-in."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from kdelib.book.build import quarto
from kdelib.book.build.settings import read_settings
from kdelib.book.original import ORIGINAL

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in programs are shell scripts")


def program(path, answer=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\necho '{answer}'\n")
    path.chmod(0o755)
    return str(path)


def download(staged, prefix):
    for name in ["quarto", "deno", "esbuild", "pandoc", "sass", "typst"]:
        program(staged / "bin" / name)
    program(staged / "lib" / "deno_dom.so")


@pytest.fixture(autouse=True)
def prefix(tmp_path, monkeypatch):
    """Where the pinned Quarto goes, on a machine with an empty PATH and an empty cache."""
    cache = tmp_path / "a cache"
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setattr(quarto.platformdirs, "user_cache_path", lambda name: cache)
    monkeypatch.setattr(quarto, "_download", download)
    monkeypatch.setattr(quarto, "_platform", lambda: "linux-64")
    return cache / f"quarto-{quarto.PINNED}"


@pytest.mark.parametrize("version", [quarto.PINNED, "1.10.2"])
def test_a_known_quarto_on_path_is_used(tmp_path, prefix, version):
    on_path = program(tmp_path / "bin" / "quarto", version)
    assert quarto.find_quarto().program == on_path
    assert not prefix.exists()


@pytest.mark.parametrize(
    "version", ["1.8.27", "1.11.0", "2.0.0", "0.99.1", "cannot find the share folder"]
)
def test_an_unknown_or_broken_quarto_is_passed_over(tmp_path, prefix, version):
    program(tmp_path / "bin" / "quarto", version)
    assert quarto.find_quarto().program == str(prefix / "bin" / "quarto")


def test_the_book_requires_the_versions_that_are_accepted():
    (major, oldest), (_, newest) = min(quarto.ACCEPTED), max(quarto.ACCEPTED)
    required = read_settings(ORIGINAL)["quarto-required"]
    assert required == f">={major}.{oldest}.0 <{major}.{newest + 1}.0"


@pytest.mark.parametrize(
    ("machine", "cause"), [("linux-aarch64", "none for linux-aarch64"), ("win-64", "the space")]
)
def test_where_the_pinned_one_cannot_run_it_says_what_to_install(
    prefix, monkeypatch, machine, cause
):
    monkeypatch.setattr(quarto, "_platform", lambda: machine)
    with pytest.raises(OSError, match=f"{cause}. Please install Quarto {quarto.PINNED}"):
        quarto.find_quarto()
    assert not prefix.exists()


def test_the_install_is_announced_and_happens_once(prefix, capsys):
    quarto.find_quarto()
    assert f"from conda-forge into {prefix}" in capsys.readouterr().err
    quarto.find_quarto()
    assert capsys.readouterr().err == ""


def test_quarto_is_told_of_its_parts_and_of_this_python(prefix, monkeypatch):
    monkeypatch.setenv("QUARTO_PYTHON", "another")
    monkeypatch.setenv("QUARTO_DENO_DOM", "absent")
    env = quarto.find_quarto().env
    assert env["QUARTO_PYTHON"] == sys.executable
    assert env["QUARTO_DART_SASS"] == str(prefix / "bin" / "sass")
    assert Path(env["QUARTO_DENO_DOM"]).is_file()
    assert shutil.which("kdelib", path=env["PATH"])


@pytest.mark.parametrize(
    ("mishap", "raised"), [(KeyboardInterrupt, KeyboardInterrupt), (RuntimeError, OSError)]
)
def test_a_broken_off_install_leaves_nothing(prefix, monkeypatch, mishap, raised):
    def break_off(staged, prefix):
        program(staged / "bin" / "quarto")
        raise mishap("cut off")

    monkeypatch.setattr(quarto, "_download", break_off)
    with pytest.raises(raised, match="cut off"):
        quarto.find_quarto()
    assert list(prefix.parent.iterdir()) == []


def test_two_builds_may_install_at_once(prefix, monkeypatch):
    def lose_the_race(staged, prefix):
        download(staged, prefix)
        download(prefix, prefix)

    monkeypatch.setattr(quarto, "_download", lose_the_race)
    assert quarto.find_quarto().program == str(prefix / "bin" / "quarto")


def test_a_damaged_install_says_how_to_mend_it(prefix):
    quarto.find_quarto()
    (prefix / "bin" / "pandoc").unlink()
    with pytest.raises(OSError, match=r"lost pandoc\. Delete that folder"):
        quarto.find_quarto()
