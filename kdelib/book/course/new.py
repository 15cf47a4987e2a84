"""`kdelib new`: an editable copy of the book, for a course of one's own."""

import os
from collections.abc import Sequence
from pathlib import Path

import yaml

from kdelib.book.build.settings import chapters
from kdelib.book.course.contents import SETTINGS, Files, listed, relist, template, with_pages
from kdelib.book.course.wheel import pack_wheel

REQUIREMENTS = """\
# kdelib is not on PyPI, where the name may be someone else's, so the course keeps its own copy.
-c constraints.txt
./{wheel}
"""


def new_course(folder: Path, names: Sequence[str] | None = None) -> None:
    """Write the book into `folder`, with the named chapters in that order, or with all of them."""
    files = template()
    settings = files[SETTINGS] if names is None else _with_chapters(files[SETTINGS], names)
    files = with_pages(files, listed(settings)) | {SETTINGS: settings}
    name, wheel = pack_wheel()
    files[f"vendor/{name}"] = wheel
    files["requirements.txt"] = REQUIREMENTS.format(wheel=f"vendor/{name}").encode()
    _write_new(folder, files)


def _with_chapters(settings: bytes, names: Sequence[str]) -> bytes:
    known = {Path(chapter).stem: chapter for chapter in chapters(yaml.safe_load(settings))}
    if not names or len(set(names)) < len(names) or set(names) - set(known):
        raise ValueError(
            f"chapters must be one or more of {', '.join(known)}, each at most once; "
            f"got {','.join(names)!r}."
        )
    return relist(settings, ["index.qmd", *(known[name] for name in names)])


def _write_new(folder: Path, files: Files) -> None:
    """Write all the files or, if anything is in the way of one, none."""
    targets = {folder / name: content for name, content in files.items()}
    needed = {parent for target in targets for parent in target.parents if not parent.is_dir()}
    if taken := sorted(str(path) for path in {*targets, *needed} if os.path.lexists(path)):
        some = ", ".join(taken[:5]) + (f" and {len(taken) - 5} more" if len(taken) > 5 else "")
        raise FileExistsError(
            f"Nothing was written, for the course would overwrite {some}. Name a new folder."
        )
    for target, content in targets.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content)
