"""`kdelib update` and `kdelib add`, on a small book that has releases, and on a real old course."""

import itertools
import shutil
import zipfile
from pathlib import Path

import pytest
import yaml

from kdelib.book import original
from kdelib.book.cli import main
from kdelib.book.course import wheel
from kdelib.book.course.merge import merge_settings, merge_text

SETTINGS = """\
project:
  type: book
book:
  title: "Tiny" # yours
  chapters:
    - index.qmd
    - chapters/ants.qmd
    - chapters/bees.qmd
  appendices:
    - chapters/terms.qmd
solutions: true # or false
"""
ANTS = "# Ants\n\n" + "".join(f"Sentence {n} about the ants.\n" for n in range(1, 21))
PAGE = "chapters/ants.qmd"


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and ".quarto" not in file.parts)
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


def edit(path, old, new):
    assert old.encode() in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


@pytest.fixture
def book(tmp_path, monkeypatch):
    """The original. Any edit to it makes a new version of kdelib."""
    book = tmp_path / "original"
    pages = {"index.qmd": "# Preface\n", PAGE: ANTS, "chapters/terms.qmd": "# Terms\n"}
    pages |= {"chapters/bees.qmd": "Read data/bees.csv\n", "data/bees.csv": "n\n1\n"}
    write(book, pages | {"_quarto.yml": SETTINGS, "hatch_build.py": "", ".gitignore": "a\n"})
    write(book, {"constraints.txt": "numpy==1\n"})
    monkeypatch.setattr(original, "ORIGINAL", book)
    readme = "kdelib/book/course/README.md"
    library = {readme: original.package_files()[readme]}  # the rest only takes time to pack
    for module in (original, wheel):
        monkeypatch.setattr(module, "package_files", library.copy)
    return book


@pytest.fixture
def course(book, tmp_path, monkeypatch):
    main(["new", str(tmp_path / "course"), "--chapters", "ants"])
    monkeypatch.chdir(tmp_path / "course")
    return tmp_path / "course"


def release(book):
    edit(book / PAGE, "Sentence 3 about", "Line three, from data/ants.csv, about")
    edit(book / PAGE, "Sentence 20", "The last word")
    edit(book / "constraints.txt", "1", "2")
    edit(book / "_quarto.yml", "  type: book\n", "  type: book\n  pre-render: hook.py\n")
    edit(book / "_quarto.yml", "# or false\n", "# true or false\nlive: true\n")
    edit(book / "_quarto.yml", "bees.qmd\n", "bees.qmd\n    - chapters/cows.qmd\n")
    edit(book / "_quarto.yml", "terms.qmd\n", "terms.qmd\n    - chapters/tools.qmd\n")
    write(book, {"chapters/cows.qmd": "", "chapters/tools.qmd": "# Tools", "data/ants.csv": "n\n"})


def test_an_unedited_course_becomes_what_new_writes(book, course, tmp_path, capsys):
    before = original.version()
    release(book)
    assert original.version() != before  # or pip would keep the old code
    main(["update"])
    assert "kdelib add cows" in capsys.readouterr().out
    main(["new", str(tmp_path / "fresh"), "--chapters", "ants"])
    assert contents(course) == contents(tmp_path / "fresh")


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_edits_are_merged_and_the_earlier_copy_is_kept(book, course, ending):
    def edited(text):
        return (text.replace("Sentence 10", "Mine") + "\nMy postscript.\n").replace("\n", ending)

    write(course, {PAGE: edited(ANTS), "constraints.txt": f"numpy==1{ending}"})
    (course / ".gitignore").unlink()
    edit(course / "requirements.txt", "-c ", "polars\n-c ")
    release(book)
    main(["update"])
    files = contents(course)
    assert files[PAGE].decode() == edited((book / PAGE).read_text())
    assert edited(ANTS).encode() in files.values()
    assert files["constraints.txt"].decode() == f"numpy==2{ending}"
    assert b"polars\n" in files["requirements.txt"]
    assert ".gitignore" not in files


def test_settings_merge_one_by_one_with_the_courses_comments(book, course):
    settings = course / "_quarto.yml"
    edit(settings, "solutions: true", "solutions: false")
    edit(settings, "  type: book\n", "  type: book\n  output-dir: docs # for Pages\n")
    edit(
        settings, "    - chapters/ants.qmd", "    - part: One\n      chapters: [chapters/ants.qmd]"
    )
    edit(settings, "terms.qmd\n", "terms.qmd\n    - syllabus.qmd\n")
    release(book)
    main(["update"])
    assert yaml.safe_load(settings.read_text()) == {
        "project": {"type": "book", "output-dir": "docs", "pre-render": "hook.py"},
        "book": {
            "title": "Tiny",
            "chapters": ["index.qmd", {"part": "One", "chapters": [PAGE]}],
            "appendices": ["chapters/terms.qmd", "syllabus.qmd", "chapters/tools.qmd"],
        },
        "solutions": False,
        "live": True,
    }
    assert "# for Pages" in settings.read_text()
    assert (course / "chapters/tools.qmd").exists()


def test_a_setting_that_the_course_made_a_list_is_renewed_in_its_place():
    base = b"book: {chapters: []}\npre-render: old\n"
    merged = merge_settings(base, base.replace(b"old", b"[old, own]"), base.replace(b"old", b"new"))
    assert yaml.safe_load(merged)["pre-render"] == ["new", "own"]


def test_a_clash_is_left_whole_and_shown_until_the_new_version_is_taken(book, course, capsys):
    edit(course / PAGE, "Sentence 3 ", "My third ")
    mine = (course / PAGE).read_bytes()
    release(book)
    for _ in range(2):
        main(["update"])
        told = capsys.readouterr().out
        assert "+My third about" in told and f"kdelib update --take {PAGE}" in told
        assert (course / PAGE).read_bytes() == mine
        assert "+Line three" in (course / f"_update/{PAGE}.diff").read_text()
    main(["update", "--take", PAGE])
    assert (course / PAGE).read_bytes() == (book / PAGE).read_bytes()
    assert mine in contents(course / "_update").values()


def test_a_clash_that_was_settled_by_hand_merges_with_the_next_release(book, course):
    edit(course / PAGE, "Sentence 3 ", "My third ")
    release(book)
    main(["update"])
    shutil.copy(course / f"_update/{PAGE}.new", course / PAGE)
    for folder, old, new in [(course, "Line three", "Mine"), (book, "Sentence 12", "Later")]:
        edit(folder / PAGE, old, new)
    main(["update"])
    assert (course / PAGE).read_text() == (book / PAGE).read_text().replace("Line three", "Mine")


def test_an_edited_table_is_never_merged(book, course):
    main(["add", "bees"])
    write(course, {"data/bees.csv": "n\n1\n7\n"})
    write(book, {"data/bees.csv": "count\n1\n"})
    main(["update"])
    assert (course / "data/bees.csv").read_text() == "n\n1\n7\n"


@pytest.mark.parametrize("use", ["```{python}\nprint(legs)\n```\n", "`{python} legs`\n"])
def test_a_merge_that_would_strand_the_courses_code_is_no_merge(use):
    base = "```{python}\n%load_ext kdelib.book\nlegs = 6\n```\n" + ANTS
    mine, revised, renamed = base + use, base.replace("= 6", "= 8"), base.replace("legs", "feet")
    assert merge_text(base.encode(), mine.encode(), revised.encode()) == (revised + use).encode()
    assert merge_text(base.encode(), mine.encode(), renamed.encode()) is None


def test_an_update_cut_short_at_any_step_loses_nothing_and_can_be_resumed(
    book, course, tmp_path, monkeypatch
):
    write(course, {PAGE: ANTS + "My postscript.\n", "constraints.txt": "numpy==7\n"})
    edit(course / "_quarto.yml", "Tiny", "Mine")
    start, replace = shutil.copytree(course, tmp_path / "start"), Path.replace
    release(book)
    main(["update"])
    for steps in itertools.count():
        cut, calls = shutil.copytree(start, tmp_path / f"cut {steps}"), itertools.count()

        def interrupt(path, target, calls=calls, steps=steps):
            if next(calls) == steps:
                raise KeyboardInterrupt
            return replace(path, target)

        with monkeypatch.context() as patch:
            patch.setattr(Path, "replace", interrupt)
            try:
                main(["update", str(cut)])
                break
            except SystemExit:
                assert "My postscript" in (cut / PAGE).read_text()
        main(["update", str(cut)])
        assert contents(cut) == contents(course)
    assert steps > 8


@pytest.mark.parametrize(
    ("mishap", "message"),
    [
        (lambda course: shutil.rmtree(course / "vendor"), "missing or damaged"),
        (lambda course: (course / "requirements.txt").unlink(), "not a course"),
        (lambda course: write(course, {"_quarto.yml": "book: ["}), "not valid YAML"),
        (lambda course: write(course, {"_quarto.yml": "book: {}\nbook: {}"}), "not valid YAML"),
    ],
)
def test_an_update_that_cannot_be_done_changes_nothing(book, course, mishap, message):
    mishap(course)
    before = contents(course)
    release(book)
    with pytest.raises(SystemExit, match=message):
        main(["update"])
    assert contents(course) == before


def test_an_older_kdelib_does_not_undo_an_update(course, monkeypatch):
    monkeypatch.setattr("kdelib.book.course.vendor.RELEASE", "0.1.9")
    monkeypatch.setattr(original, "RELEASE", "0.1.9")
    with pytest.raises(SystemExit, match=r"pip install -r requirements\.txt"):
        main(["update"])


def test_add_brings_a_chapter_and_its_data(course):
    main(["add", "bees"])
    assert (course / "_quarto.yml").read_text() == SETTINGS
    assert {"chapters/bees.qmd", "data/bees.csv"} <= set(contents(course))
    with pytest.raises(SystemExit, match="it has them all"):
        main(["add", "bees"])


def test_add_overwrites_nothing_and_waits_for_an_update(book, course, capsys):
    with pytest.raises(SystemExit, match=r"lacks \(bees\); got 'bess'"):
        main(["add", "bees", "bess"])
    write(course, {"data/bees.csv": "mine"})
    main(["add", "bees"])
    assert "Kept your data/bees.csv" in capsys.readouterr().out
    assert (course / "data/bees.csv").read_text() == "mine"
    release(book)
    with pytest.raises(SystemExit, match="Run `kdelib update`"):
        main(["add", "cows"])


def test_a_course_from_the_first_release_updates_and_builds(tmp_path, capsys):
    # As 0.1.0 wrote it with `--chapters kernels`, less the tables and most of its wheel.
    with zipfile.ZipFile(Path(__file__).with_name("course-0.1.0.zip")) as archive:
        archive.extractall(course := tmp_path / "course")
    edit(course / "_quarto.yml", "Seeing Through the Dots", "Statistics 101")
    edit(course / "_quarto.yml", "solutions: true", "solutions: false\nlive: false")
    edit(course / "_quarto.yml", "kernels.qmd\n", "kernels.qmd\n    - chapters/own.qmd\n")
    kernels = course / "chapters/kernels.qmd"
    kernels.write_bytes(kernels.read_bytes() + b"\nBring a ruler on Monday.\n")
    cell = "```{python}\nimport kdelib\nprint(kdelib.kde([1, 2], bandwidth=0.375).bandwidth)\n```"
    terms = "chapters/glossary.qmd"
    gone = "```{python}\nfrom kdelib.study import a_helper_that_has_gone\n```\n"
    write(course, {"chapters/own.qmd": f"# Own\n\n{cell}\n", terms: f"# Terms\n\n{gone}"})

    with pytest.raises(SystemExit, match=r"for kdelib 0\.1\.0.* Run `kdelib update`"):
        main(["render", str(course / terms)])
    main(["update", str(course)])
    assert "Renewed README.md" in capsys.readouterr().out
    with pytest.raises(SystemExit, match=f"run `kdelib update --take {terms}`"):
        main(["render", str(course / terms)])
    main(["update", str(course), "--take", terms])
    main(["render", str(course)])

    page = (course / "_book/chapters/kernels.html").read_text("utf-8")
    assert "Statistics 101" in page and "Bring a ruler" in page
    assert '<details class="kde-solution"' not in page
    assert "<code>0.375" in (course / "_book/chapters/own.html").read_text("utf-8")
    assert [path.name.split("-")[1] for path in course.glob("vendor/*")] == [original.version()]
