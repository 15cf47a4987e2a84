"""`kdelib new`, from the checkout and from a wheel."""

import base64
import csv
import hashlib
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import yaml

from kdelib.book import original
from kdelib.book.cli import main

ROOT = Path(__file__).parents[2]
SETTINGS = """\
book:
  title: Tiny  # yours
  chapters:
    - index.qmd
    # Any order will do.
    - chapters/ants.qmd
    - chapters/bees.qmd
    - chapters/cows.qmd
  # These come last.
  appendices:
    - chapters/data.qmd
"""


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


@pytest.fixture
def tiny_original(tmp_path_factory, monkeypatch):
    """An original in which each page reads a table of its own name."""
    book = tmp_path_factory.mktemp("original")
    (book / "chapters").mkdir()
    (book / "data").mkdir()
    (book / "_quarto.yml").write_text(SETTINGS)
    for page in re.findall(r"\S+qmd", SETTINGS):
        table = f"data/{Path(page).stem}.csv"
        (book / page).write_text(f"read_csv('{table}')")
        (book / table).touch()
    (book / "chapters/ants.quarto_ipynb").touch()
    monkeypatch.setattr(original, "ORIGINAL", book)


def test_chosen_chapters_come_in_order_with_only_their_data(tiny_original, tmp_path):
    main(["new", str(tmp_path), "--chapters", "cows, ants"])
    settings = (tmp_path / "_quarto.yml").read_text()
    assert yaml.safe_load(settings)["book"] == {
        "title": "Tiny",
        "chapters": ["index.qmd", "chapters/cows.qmd", "chapters/ants.qmd"],
        "appendices": ["chapters/data.qmd"],
    }
    assert re.findall("#.*", settings) == re.findall("#.*", SETTINGS)
    assert set(contents(tmp_path / "chapters")) == {"ants.qmd", "cows.qmd", "data.qmd"}
    assert set(contents(tmp_path / "data")) == {"ants.csv", "cows.csv", "data.csv", "index.csv"}


@pytest.mark.parametrize("names", ["ants,bess", "ants,ants", "", "data", "../index"])
def test_a_wrong_chapter_lists_the_right_ones(tiny_original, tmp_path, names):
    with pytest.raises(SystemExit, match="one or more of ants, bees, cows"):
        main(["new", str(tmp_path), "--chapters", names])
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", ["README.md", "chapters/bees.qmd", "data"])
def test_a_file_in_the_way_stops_everything(tiny_original, tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    with pytest.raises(SystemExit, match=f"would overwrite .*{Path(name).name}"):
        main(["new", str(tmp_path)])
    assert contents(tmp_path) == {name: b"mine"}


def test_other_files_may_share_the_folder(tiny_original, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/marks.csv").write_text("mine")
    main(["new", str(tmp_path)])
    assert (tmp_path / "data/marks.csv").read_text() == "mine"
    assert (tmp_path / "_quarto.yml").read_text() == SETTINGS


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    main(["new", str(folder), "--chapters", "clustering,kernels"])
    return folder


def test_a_real_course_has_every_file_that_it_names(course):
    files, original = contents(course), (ROOT / "_quarto.yml").read_text("utf-8")
    settings, expected = files["_quarto.yml"].decode(), yaml.safe_load(original)
    expected["book"]["chapters"] = ["index.qmd", "chapters/clustering.qmd", "chapters/kernels.qmd"]
    assert yaml.safe_load(settings) == expected
    assert re.findall("#.*", settings) == re.findall("#.*", original)

    pages = b"".join(text for name, text in files.items() if name.endswith(".qmd")).decode()
    named = re.findall(r"data/[\w.]+\.(?:csv|gz|md)\b", pages)
    named += [*expected["book"]["chapters"], *expected["book"]["appendices"], "references.bib"]
    named += [".gitignore", ".github/workflows/publish.yml", "LICENSE-TEXT", "constraints.txt"]
    assert set(named) <= set(files)


def test_a_course_installs_its_own_sound_wheel(course):
    [path] = course.glob("vendor/*.whl")
    lines = (course / "requirements.txt").read_text().splitlines()
    assert lines[1:] == ["-c constraints.txt", f"./vendor/{path.name}"]

    with zipfile.ZipFile(path) as wheel:
        files = {name: wheel.read(name) for name in wheel.namelist()}
    [record] = [name for name in files if name.endswith("/RECORD")]
    digests = {name: digest for name, digest, _ in csv.reader(files[record].decode().splitlines())}
    assert set(digests) == set(files)
    for name in set(files) - {record}:
        digest = base64.urlsafe_b64decode(digests[name].removeprefix("sha256=") + "=")
        assert digest == hashlib.sha256(files[name]).digest()
    assert not [name for name in files if name.endswith(("direct_url.json", ".pyc"))]


def test_a_wheel_built_from_the_sdist_writes_the_same_course(course, tmp_path):
    def python(*arguments, **options):
        subprocess.run([sys.executable, *arguments], check=True, **options)

    python("-m", "hatchling", "build", "-t", "sdist", "-d", tmp_path, cwd=ROOT)
    subprocess.run(["tar", "xf", *tmp_path.glob("*.tar.gz")], cwd=tmp_path, check=True)
    [source] = tmp_path.glob("*/pyproject.toml")
    python("-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=source.parent)
    with zipfile.ZipFile(*tmp_path.glob("*.whl")) as wheel:
        wheel.extractall(tmp_path / "site")
        library = {name for name in wheel.namelist() if name.startswith("kdelib/")}

    code = (
        "import kdelib.book.cli as cli; assert 'site' in cli.Path(cli.__file__).parts; cli.main()"
    )
    env = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    python("-c", code, "new", "copy", "--chapters", "clustering,kernels", cwd=tmp_path, env=env)

    ours, theirs = contents(course), contents(tmp_path / "copy")
    [vendored] = [name for name in ours if name.endswith(".whl")]
    assert ours | {vendored: b""} == theirs | {vendored: b""}
    for folder in (course, tmp_path / "copy"):
        with zipfile.ZipFile(folder / vendored) as wheel:
            assert {name for name in wheel.namelist() if name.startswith("kdelib/")} == library
