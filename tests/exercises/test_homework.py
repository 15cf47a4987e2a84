"""The homework of an instructor's own chapter, marked by the real Otter."""

import json
import re
import shutil
import subprocess
import sys
import zipfile
from contextlib import chdir

import nbformat
import pytest

from kdelib.book.cli import main
from kdelib.book.course.homework import Sheet, _answers, _write
from kdelib.exercises.marking import unpack
from kdelib.exercises.otter import Answer
from tests.exercises.weather import write_course

RIGHT = ["3/4", "1454", "-1.5", "37.5", "2.718", "'b'"]
WRONG = ["1/4", "1454", "1.5", "0,375", "2.72", "'A'"]


@pytest.fixture(scope="module")
def homework(tmp_path_factory):
    with chdir(book := write_course(tmp_path_factory.mktemp("course"))):
        main(["homework", "rain"])
    assert not (book / "_book").exists()
    return book / "homework/rain"


def graded(homework, folder, answers, body):
    """Fill in the notebook, and run the autograder where Gradescope would have put it."""
    text = (homework / "student/rain.ipynb").read_text().replace("    ...", f"    {body}")
    for i, answer in enumerate(answers, 1):
        text = text.replace(f"sums_{i} = ...", f"sums_{i} = {answer}")
    zipfile.ZipFile(homework / "autograder.zip").extractall(folder / "source")
    (folder / "source/venv").symlink_to(sys.prefix)  # in place of setup.sh, which needs a network
    for name in ("submission", "results"):
        (folder / name).mkdir()
    (folder / "submission/mine.ipynb").write_text(text)
    script = shutil.copy(folder / "source/run_autograder", folder)
    subprocess.run(["bash", script], check=True, capture_output=True)
    public, *tests = json.loads((folder / "results/results.json").read_bytes())["tests"]
    assert {test["visibility"] for test in tests} == {"after_published"}
    return public, {test["name"]: (test["score"], test["max_score"]) for test in tests}


def test_a_right_submission_gets_full_marks(homework, tmp_path):
    public, marks = graded(homework, tmp_path, RIGHT, "return sorted(values)[-1]")
    assert (public["status"], marks) == ("passed", {"sums": (6, 6), "wettest": (1, 1)})


def test_code_that_fits_only_the_example_fails_and_the_student_is_not_told(homework, tmp_path):
    public, marks = graded(homework, tmp_path, WRONG, "return 3")
    assert marks == {"sums": (1, 6), "wettest": (0, 1)}
    assert "wettest results: All test cases passed" in public["output"]
    assert re.findall("AssertionError: (.{15})", public["output"]) == ["Give one number"]


def test_an_empty_submission_gets_nothing(homework, tmp_path):
    public, marks = graded(homework, tmp_path, [], "...")
    assert (public["status"], marks) == ("failed", {"sums": (0, 6), "wettest": (0, 1)})


def test_students_get_what_they_need_and_no_answer(homework, monkeypatch, capsys):
    student = homework / "student"
    notebook = nbformat.read(student / "rain.ipynb", 4)
    nbformat.validate(notebook)
    text = "\n".join(cell.source for cell in notebook.cells)
    keys = [unpack(key) for key in re.findall(r'"(eN[\w+/=]+)"', text)]
    assert len(keys) == 7 and "Is rain good?" in text
    assert not re.search(r"SECRET|1454|2\.71|31415|27182|np\.max", text + str(keys))
    assert [file.name for file in student.glob("data/*.txt")] == ["rain.txt"]
    assert "unrelated" not in text
    (wheel,) = student.glob("*.whl")
    assert not [name for name in zipfile.ZipFile(wheel).namelist() if name.endswith(".qmd")]

    monkeypatch.chdir(student)
    code = "\n".join(cell.source for cell in notebook.cells[2:] if cell.cell_type == "code")
    exec(code.replace("    ...", "    return max(values)"), {})
    assert "70.0\nwettest: It works on the examples" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["snow"], "must be one of index, rain; got 'snow'"),
        (["chapters/rain.qmd", "-o", "_book/set"], "would be published"),
    ],
)
def test_bad_requests_are_refused(homework, monkeypatch, arguments, message):
    monkeypatch.chdir(homework.parents[1])
    with pytest.raises(SystemExit, match=message):
        main(["homework", *arguments])


def test_an_earlier_homework_is_replaced_unless_it_was_edited(homework, tmp_path, monkeypatch):
    monkeypatch.chdir(homework.parents[1])
    folder = shutil.copytree(homework, tmp_path / "set")
    main(["homework", "rain", "--only", "sums", "-o", str(folder)])
    assert "wettest" not in (folder / "student/rain.ipynb").read_text()
    assert not (folder / "student/data/rain.txt").exists()
    (folder / "student/rain.ipynb").write_text("mine")
    with pytest.raises(FileExistsError, match="your own student/rain"):
        _write(folder, {"student/rain.ipynb": b"new"})
    assert (folder / "student/rain.ipynb").read_text() == "mine"


def test_an_answer_that_a_later_cell_would_replace_is_refused(homework):
    notebook = nbformat.read(homework / "student/rain.ipynb", 4)
    sheet = Sheet(notebook, {}, {"exr-wettest": [Answer("wettest", "", "")]})
    assert list(_answers([sheet], set())) == ["wettest"]
    with pytest.raises(ValueError, match="would replace the student's wettest"):
        _answers([sheet, sheet], set())
