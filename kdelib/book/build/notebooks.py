"""A Jupyter notebook for each chapter, and one download with all that they need to run."""

import zipfile
from pathlib import Path
from typing import Any

from kdelib.book.build.render import run_quarto
from kdelib.book.build.settings import chapters
from kdelib.book.course.wheel import pack_wheel
from kdelib.book.original import ORIGINAL, needs_data

README = """\
# Notebooks

With Python 3.11 or later, in a virtual environment, run these in this folder:

```sh
python -m pip install -r requirements.txt
jupyter lab
```

Each notebook runs from top to bottom, and has an empty cell under every exercise.
Keep the notebooks beside `data/`, whose README gives each table's source and terms.
"""


def write_notebooks(book: Path, work: Path, settings: dict[str, Any], target: Path) -> None:
    """Convert the executed chapters in `work`, and pack them with the book's data and kdelib."""
    target.mkdir(exist_ok=True)
    sources = settings.get("bibliography", [])
    options = [f"--bibliography={s}" for s in ([sources] if isinstance(sources, str) else sources)]
    options += ["--lua-filter=_kdelib/notebook.lua", "--wrap=none", "--from=markdown"]
    options += [f"--metadata=solutions:{str(settings['solutions']).lower()}"]
    files = {}
    for chapter in chapters(settings):
        notebook = target / f"{Path(chapter).stem}.ipynb"
        run_quarto(work, ["pandoc", chapter, *options, "-o", str(notebook)], page=chapter)
        files[notebook.name] = notebook.read_bytes()

    # Only tables that a notebook names: whatever else is in data/ may be private.
    code = b"".join(files.values())
    for file in sorted(book.glob("data/**/*.*")):
        name = file.relative_to(book).as_posix()
        if needs_data(code, name):
            files[name] = file.read_bytes()
    wheel, content = pack_wheel(with_book=False)  # the book's sources hold the solutions
    files |= {wheel: content, "README.md": README.encode()}
    files["requirements.txt"] = f"-c constraints.txt\n./{wheel}\njupyterlab\n".encode()
    files["constraints.txt"] = (ORIGINAL / "constraints.txt").read_bytes()
    with zipfile.ZipFile(target / "notebooks.zip", "w", zipfile.ZIP_DEFLATED) as bundle:
        for name, content in files.items():
            bundle.writestr(f"notebooks/{name}", content)
