"""`kdelib homework`: chapters' exercises as a student's notebook, and an autograder for it.

The chapters are built in a copy of the book with their solutions withheld. All that students get
comes from what that build would publish, and only the autograder gets the keys.
"""

import hashlib
import io
import json
import re
import shutil
import tempfile
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import yaml

from kdelib.book.build.needs import needed_files
from kdelib.book.build.notebooks import EXTENSION, Notebook, notebook
from kdelib.book.build.published import notes
from kdelib.book.build.render import locate, render
from kdelib.book.build.settings import output_folder, pages, read_settings
from kdelib.book.course.excerpt import cut_down
from kdelib.book.course.wheel import pack_wheel
from kdelib.book.original import ORIGINAL, notices
from kdelib.exercises.otter import Answer, autograder

FOLDER = "homework"
WRITTEN = ".written.json"  # the digest of each file as kdelib left it
INSTRUCTIONS = """\
Put each answer in place of its `...`, and keep the names as they are.
The cell after each exercise checks the form of your answers, and tries your code on the examples.
It does not mark them, and your functions will be marked on other inputs.
Before you hand in this notebook, restart it and run it from top to bottom.
"""
README = """\
# Homework

With Python 3.11 or later, in a virtual environment, run these in this folder:

```sh
python -m pip install -r requirements.txt jupyterlab
jupyter lab {notebook}
```

Hand in the notebook alone.
"""


@dataclass(frozen=True)
class Sheet:
    """One chapter's share of the homework."""

    notebook: Notebook
    data: dict[str, bytes]
    answers: dict[str, list[Answer]]  # by exercise; none for one that has no check


def homework(names: Sequence[str], only: Sequence[str] = (), folder: Path | None = None) -> Path:
    """Write student/ and autograder.zip for some chapters of the book here. Returns their folder.

    `only` names the exercises to set, if not all.
    """
    book, _ = locate(Path(names[0] if Path(names[0]).is_file() else "."))
    chapters = list(dict.fromkeys(_chapter(book, name) for name in names))
    title = "-".join(Path(chapter).stem for chapter in chapters)
    folder = folder or book / FOLDER / title
    if folder.resolve().is_relative_to(output_folder(book).resolve()):
        raise ValueError(f"{folder} would be published, answers and all. Name another folder.")
    wanted = {f"exr-{name.removeprefix('exr-')}" for name in only}
    with tempfile.TemporaryDirectory() as scratch:
        copy = _copy(book, Path(scratch) / "book")
        sheets = [_sheet(copy, chapter, wanted) for chapter in chapters]
    answers = _answers(sheets, wanted)

    wheel, content = pack_wheel(with_book=False)  # the book's sources hold the solutions
    setup = {wheel: content, "requirements.txt": f"-c constraints.txt\n./{wheel}\n".encode()}
    setup["constraints.txt"] = (ORIGINAL / "constraints.txt").read_bytes()
    data = {name: table for sheet in sheets for name, table in sheet.data.items()} | notices(book)
    student = setup | data | {f"{title}.ipynb": _joined(sheets)}
    student["README.md"] = README.format(notebook=f"{title}.ipynb").encode()
    grader = setup | autograder(answers) | {f"files/{name}": data[name] for name in data}
    files = {f"student/{name}": student[name] for name in student}
    _write(folder, files | {"autograder.zip": _zipped(grader)})
    return folder


def _chapter(book: Path, name: str) -> str:
    known = pages(read_settings(book))
    found = [page for page in known if Path(page).stem == name]
    found = [page for page in known if book / page == Path(name).resolve()] or found
    if len(found) != 1:
        stems = [Path(page).stem for page in known]
        options = known if found else stems
        raise ValueError(f"A chapter must be one of {', '.join(options)}; got {name!r}.")
    return found[0]


def _copy(book: Path, target: Path) -> Path:
    """The book's sources, so that a build leaves the published folder as it is."""

    def unwanted(folder: str, names: list[str]) -> list[str]:
        paths = [Path(folder, name) for name in names]
        made = [output_folder(book), book / FOLDER, book / ".quarto", book / ".git"]
        return [p.name for p in paths if p in made or (p / "pyvenv.cfg").exists()]

    shutil.copytree(book, target, ignore=unwanted, ignore_dangling_symlinks=True)
    settings = yaml.safe_load((book / "_quarto.yml").read_bytes())
    settings["live"] = True  # for its record of what each cell depends on
    settings["project"] = settings.get("project", {}) | {"post-render": []}  # no site is wanted
    (target / "_quarto.yml").write_text(yaml.safe_dump(settings, sort_keys=False))
    return target


def _sheet(book: Path, chapter: str, wanted: set[str]) -> Sheet:
    render(book / chapter, solutions=False)
    page, exercises = cut_down(book, chapter, wanted)
    data = {name: (book / name).read_bytes() for name in needed_files(book, page)}
    asked = json.loads((notes(book) / f"{chapter}.keys.json").read_bytes())
    answers: dict[str, list[Answer]] = {name: [] for name in exercises}
    for name in answers.keys() & asked:
        answers[name] = [
            Answer(p["variable"], p["key"], p["open_key"]) for p in asked[name]["parts"]
        ]
    return Sheet(notebook(book, page, [], book), data, answers)


def _answers(sheets: list[Sheet], wanted: set[str]) -> dict[str, list[Answer]]:
    """The answers that each checked exercise takes."""
    exercises = {name: answers for sheet in sheets for name, answers in sheet.answers.items()}
    if unknown := sorted(wanted - exercises.keys()):
        raise ValueError(f"These chapters have no exercise called {', '.join(unknown)}.")
    if not any(exercises.values()):
        raise ValueError("There is nothing to mark: none of these exercises calls `ask`.")
    cells = [cell for sheet in sheets for cell in sheet.notebook["cells"]]
    code = "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "code")
    for name in (answer.variable for answers in exercises.values() for answer in answers):
        if re.search(rf"(?m)^(def {name}\(|{name} =)", code.partition(f"\ncheck({name},")[2]):
            raise ValueError(
                f"A later cell would replace the student's {name} before it is marked. "
                "Rename one of the two, or leave an exercise out with --only."
            )
    return {name.removeprefix("exr-"): answers for name, answers in exercises.items() if answers}


def _joined(sheets: list[Sheet]) -> bytes:
    """One notebook. Its first cell fetches nothing from the site, for its files are beside it."""
    first = sheets[0].notebook
    cells = [{"cell_type": "markdown", "metadata": {}, "source": INSTRUCTIONS}]
    cells.append(first["cells"][0] | {"source": EXTENSION})
    cells += [cell for sheet in sheets if sheet.answers for cell in sheet.notebook["cells"][1:]]
    cells = [cell | {"id": f"cell-{i}"} for i, cell in enumerate(cells)]
    return json.dumps(first | {"cells": cells}, indent=1).encode()


def _zipped(files: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def _write(folder: Path, files: dict[str, bytes]) -> None:
    """Replace an earlier homework, unless that would lose someone's edits."""

    def digest(content: bytes) -> str:
        return hashlib.sha256(content).hexdigest()

    earlier = json.loads((folder / WRITTEN).read_bytes()) if (folder / WRITTEN).exists() else {}
    present = [name for name in sorted({*earlier, *files}) if (folder / name).exists()]
    if edited := [n for n in present if digest((folder / n).read_bytes()) != earlier.get(n)]:
        raise FileExistsError(
            f"Nothing was written, for {folder} has your own {', '.join(edited)}. "
            "Move that away, or name another folder with -o."
        )
    for name in present:
        (folder / name).unlink()
    written = json.dumps({name: digest(content) for name, content in files.items()}, indent=1)
    for name, content in (files | {WRITTEN: written.encode()}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
