"""A Jupyter notebook for each chapter, and all that they need to run: loose, and as one zip."""

import json
import re
import zipfile
from pathlib import Path
from typing import Any
from urllib.parse import quote

from kdelib.book.build.links import notebook_names, site_address
from kdelib.book.build.needs import needed_files, runnable
from kdelib.book.build.published import Page, notes, read_page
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
    known, kept = {cell.code: cell for cell in page.cells}, runnable(page)
    cells = []
    for cell in result["cells"]:
        own = known.get("".join(cell["source"])) if cell["cell_type"] == "code" else None
        if own and own.ran:
            tags = {"tags": ["raises-exception"]} if own.failed else {}
            cells.append(cell | {"source": kept[own.code].code, "metadata": tags})
        elif own and own.included:
            text = f"````python\n{own.code}\n````"
            cells.append({"cell_type": "markdown", "metadata": {}, "source": text})
        elif not own:
            cells.append(cell)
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
