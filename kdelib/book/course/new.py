"""`kdelib new`: an editable copy of the book, for a course of one's own."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from kdelib.book.build.settings import chapters
from kdelib.book.course.wheel import pack_wheel
from kdelib.book.original import needs_data, original_book

REQUIREMENTS = """\
# kdelib is not on PyPI, where the name may be someone else's, so the course keeps its own copy.
-c constraints.txt
./{wheel}
"""

README = """\
# Course notes

A [Quarto](https://quarto.org) book with interactive figures, adapted from the kdelib book.
With Python 3.11 or later, in a virtual environment:

```sh
python -m pip install -r requirements.txt
kdelib preview    # opens the book and follows your edits
kdelib render     # builds it into _book/; add --site for notebooks, slides and a PDF
```

| To change | Edit |
|---|---|
| Title, author, colours, order of chapters, solutions or none | `_quarto.yml` |
| Text and figures | `index.qmd`, `chapters/` |
| Tables | `data/` |

To publish, push this folder to the `main` branch of a GitHub repository, `vendor/` included,
and under Settings → Pages set the source to GitHub Actions.

The original text is under CC BY 4.0 (`LICENSE-TEXT`) and the code under MIT (`LICENSE`), both by
the kdelib authors. Each table keeps its own terms (`data/README.md`).
"""


def new_course(folder: Path, names: Sequence[str] | None = None) -> None:
    """Write the book into `folder`, with the named chapters in that order, or with all of them."""
    files = original_book()
    if names is not None:
        files = _with_chapters(files, names)
    files = _without_unused_data(files)
    name, wheel = pack_wheel()
    files[f"vendor/{name}"] = wheel
    files["requirements.txt"] = REQUIREMENTS.format(wheel=f"vendor/{name}").encode()
    files["README.md"] = README.encode()
    _write_new(folder, files)


def _with_chapters(files: dict[str, bytes], names: Sequence[str]) -> dict[str, bytes]:
    settings = files["_quarto.yml"].decode()
    known = {Path(chapter).stem: chapter for chapter in chapters(yaml.safe_load(settings))}
    if not names or len(set(names)) < len(names) or set(names) - set(known):
        raise ValueError(
            f"chapters must be one or more of {', '.join(known)}, each at most once; "
            f"got {','.join(names)!r}."
        )
    chosen = [known[name] for name in names]
    dropped = set(known.values()) - set(chosen)
    kept = {name: text for name, text in files.items() if name not in dropped}
    return kept | {"_quarto.yml": _relist(settings, ["index.qmd", *chosen]).encode()}


def _relist(settings: str, files: Sequence[str]) -> str:
    """The text of _quarto.yml with a new list of chapters. Dumping YAML would lose its comments."""
    node: Any = yaml.compose(settings)
    for key in ("book", "chapters"):
        node = next(value for name, value in node.value if name.value == key)
    lines = settings.splitlines()
    first, last = node.start_mark.line, node.value[-1].end_mark.line
    indent = " " * node.start_mark.column
    comments = [indent + line[line.index("#") :] for line in lines[first : last + 1] if "#" in line]
    entries = [f"{indent}- {file}" for file in files]
    return "\n".join([*lines[:first], *comments, *entries, *lines[last + 1 :], ""])


def _without_unused_data(files: dict[str, bytes]) -> dict[str, bytes]:
    text = b"\n".join(content for name, content in files.items() if name.endswith(".qmd"))
    unused = {name for name in files if name.startswith("data/") and not needs_data(text, name)}
    return {name: files[name] for name in files if name not in unused}


def _write_new(folder: Path, files: dict[str, bytes]) -> None:
    """Write all the files or, if anything is in the way of one, none."""
    targets = {folder / name: content for name, content in files.items()}
    needed = {parent for target in targets for parent in target.parents if not parent.is_dir()}
    if taken := sorted(str(path) for path in {*targets, *needed} if os.path.lexists(path)):
        listed = ", ".join(taken[:5]) + (f" and {len(taken) - 5} more" if len(taken) > 5 else "")
        raise FileExistsError(
            f"Nothing was written, for the course would overwrite {listed}. Name a new folder."
        )
    for target, content in targets.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content)
