"""A Jupyter notebook for each chapter, and all that they need to run: loose, and as one zip."""

import ast
import json
import re
import sys
import zipfile
from pathlib import Path
from typing import Any
from urllib.parse import quote

from kdelib.book.build.links import notebook_names, site_address
from kdelib.book.build.published import Cell, Page, notes, read_page, syntax
from kdelib.book.build.render import run_quarto
from kdelib.book.build.settings import output_folder, read_settings
from kdelib.book.course.wheel import pack_wheel
from kdelib.book.original import ORIGINAL, notices, version

Notebook = dict[str, Any]

EXTENSION = "%load_ext kdelib.book"
README = """\
# Notebooks

With Python 3.11 or later, in a virtual environment, run these in this folder:

```sh
python -m pip install -r requirements.txt
jupyter lab
```

Each notebook runs from top to bottom, and has a cell for your work under every exercise.
Keep the notebooks beside `data/`, whose README gives each table's source and terms.
"""


def write_notebooks(book: Path, work: Path) -> None:
    """Write the site's notebooks/. `work` is a copy of the book that has the cells' pictures."""
    settings, target = read_settings(book), output_folder(book) / "notebooks"
    site = site_address(settings)
    wheel, content = pack_wheel(with_book=False)  # the book's sources hold the solutions
    files = {wheel: content} | notices(book)
    for chapter, name in notebook_names(settings).items():
        page = read_page(book, chapter)
        needed = needed_files(book, page)
        files |= {file: (book / file).read_bytes() for file in needed}
        needed += [terms for terms in notices(book) if needed and terms.startswith("data/")]
        files[name] = json.dumps(notebook(book, page, needed, work), indent=1).encode()

    loose = {name: files[name] for name in files if site or name.endswith(".ipynb")}
    loose |= {"kdelib.txt": f"{site}notebooks/{quote(wheel)}\n".encode()} if site else {}
    for name, content in loose.items():
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        (target / name).write_bytes(content)
    files["README.md"] = README.encode()
    files["requirements.txt"] = f"-c constraints.txt\n./{wheel}\njupyterlab\n".encode()
    files["constraints.txt"] = (ORIGINAL / "constraints.txt").read_bytes()
    target.mkdir(exist_ok=True)
    with zipfile.ZipFile(target / "notebooks.zip", "w", zipfile.ZIP_DEFLATED) as bundle:
        for name, content in files.items():
            bundle.writestr(f"notebooks/{name}", content)


def notebook(book: Path, page: Page, needed: list[str], work: Path) -> Notebook:
    """A page's notebook, whose first cell fetches the `needed` files if the site has an address."""
    converted = notes(book) / f"{page.name}.ipynb"
    options = [str(notes(book) / f"{page.name}.ast.json"), "--from=json", "--wrap=none"]
    options += ["--lua-filter=_kdelib/notebook.lua", f"--metadata=page:{page.name}"]
    options += [f"--resource-path={Path(page.name).parent}", "--output", str(converted)]
    run_quarto(work, ["pandoc", *options], page=page.name)
    result: Notebook = json.loads(converted.read_bytes())
    known, kept = {cell.code: cell for cell in page.cells}, {cell.code for cell in runnable(page)}
    cells = []
    for cell in result["cells"]:
        own = known.get("".join(cell["source"])) if cell["cell_type"] == "code" else None
        if own and own.failed:
            cell["metadata"]["tags"] = ["raises-exception"]
        if not own or own.code in kept:
            cells.append(cell)
        elif own.included:
            text = f"````python\n{own.code}\n````"
            cells.append({"cell_type": "markdown", "metadata": {}, "source": text})
    cells = _set_up(cells, site_address(read_settings(book)), needed)
    return result | {"cells": [cell | {"id": f"cell-{i}"} for i, cell in enumerate(cells)]}


def _set_up(cells: list[Any], site: str | None, files: list[str]) -> list[Any]:
    """The cells, with one to run before all others, and the display hook loaded only there."""
    code = EXTENSION
    if site:
        function = Path(__file__).with_name("first_cell.py").read_text()
        arguments = map(json.dumps, [f"{site}notebooks/", version(), files])
        code = f"{function}\n\nset_up({', '.join(arguments)})\n{code}"
    for cell in cells:
        if cell["cell_type"] == "code":
            cell["source"] = re.sub(f"(?m)^{EXTENSION}$\\s*", "", "".join(cell["source"]))
    first: dict[str, Any] = {
        "cell_type": "code",
        "source": code,
        "execution_count": None,
        "metadata": {},
        "outputs": [],
    }
    return [first, *(cell for cell in cells if cell["source"])]


def runnable(page: Page) -> list[Cell]:
    """The cells that ran, less those with `include: false` that nothing published depends on.

    Such a cell may work out a number for the text from a table that is not the students' to see.
    """
    kept: list[Cell] = []
    wanted = _words(page.exercises, *(cell.code for cell in page.solution_cells))
    for cell in reversed([cell for cell in page.cells if cell.ran]):
        if cell.included or _names_set(cell.code) & wanted:
            kept.insert(0, cell)
            wanted |= _words(cell.code)
    return kept


def _words(*texts: str) -> set[str]:
    return set(re.findall(r"\w+", " ".join(texts)))


def _names_set(code: str) -> set[str]:
    """The names that code binds, or may change by a statement such as `table.sort()`."""
    names = set()
    for node in ast.walk(syntax(code)):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
        elif isinstance(getattr(node, "ctx", None), ast.Store) or isinstance(node, ast.Expr):
            names.update(re.findall(r"^\w+", ast.unparse(node)))
    return names - {"print", "display"}


def needed_files(book: Path, page: Page) -> list[str]:
    """What a page's notebook reads, and what its exercises name in data/. All else may be private.

    A file outside data/ counts only if the site publishes it anyway.
    """
    read = {file for cell in runnable(page) + page.solution_cells for file in cell.files}
    named = {
        file.relative_to(book).as_posix()
        for file in book.glob("data/**/*.*")
        if re.search(rf"(?<![\w.-]){re.escape(file.name)}(?!\.?\w)", page.exercises)
    }
    site = output_folder(book)
    files = {file for file in read | named if (book / file).is_file()}
    private = {file for file in files if not (file.startswith("data/") or (site / file).exists())}
    for file in sorted(private):
        advice = "Move it to data/, or list it in _quarto.yml under project: resources."
        print(f"WARNING: the notebook of {page.name} lacks {file}. {advice}", file=sys.stderr)
    return sorted(files - private)
