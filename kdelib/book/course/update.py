"""`kdelib update`: bring a course to the installed version, and lose none of its edits.

Each file is replaced whole, and an edited one only after a copy is kept. The vendored wheel holds
the base of every merge and is swapped last, so an update that is cut short can be run again.
"""

import difflib
import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import yaml

from kdelib.book.course import vendor
from kdelib.book.course.contents import (
    SETTINGS,
    Files,
    is_table,
    listed,
    relist,
    template,
    with_pages,
    write_whole,
)
from kdelib.book.course.merge import merge_settings, merge_text
from kdelib.book.original import version

NOTES = "_update"  # Quarto neither builds nor publishes a folder with such a name
SHOWN = 20  # lines of a difference that are printed


def update_course(course: Path, take: Sequence[str] = ()) -> Iterator[str]:
    """Update `course`, telling of each step. Files in `take` are renewed even if edited."""
    base, new = vendor.base_files(course), template()
    if vendor.is_newer(vendor.course_version(course) or ""):
        raise ValueError(vendor.mismatch(course))
    take = [Path(name).as_posix() for name in take]
    if unknown := [name for name in take if name not in new or name == SETTINGS]:
        raise ValueError(f"--take needs a path such as chapters/kernels.qmd; got {unknown[0]!r}.")
    yield from _update_settings(course, base[SETTINGS], new[SETTINGS])
    pages = listed((course / SETTINGS).read_bytes())
    wanted = with_pages(new, pages)
    for name in sorted(set(new) - {SETTINGS}):
        if (course / name).exists():
            yield from _update_file(course, name, base.get(name, b""), new[name], name in take)
        elif name in take or (name in wanted and not _was_deleted(name, base, pages)):
            write_whole(course / name, new[name])
            yield f"Added {name}"
    for page in listed(new[SETTINGS]):
        if page not in listed(base[SETTINGS]) + pages:
            yield f"The book has a new chapter. To bring it in: kdelib add {Path(page).stem}"
    stale = vendor.mismatch(course)
    vendor.renew_wheel(course)
    yield f"The course is at kdelib {version()}."
    if stale:
        yield "Now run `python -m pip install -r requirements.txt`, and then `kdelib render`."


def advice(course: Path, page: str | None) -> str:
    """What to do about a page that will not build, if an update may be the cause; else empty."""
    if stale := vendor.mismatch(course):
        return stale
    if page and _note(course, page, "old").exists():
        return f"{page} is as written for an older kdelib, for your edits would not merge.\n" + (
            f"Mend it, or run `kdelib update --take {page}` for the new version, "
            f"and redo your edits from {NOTES}/{page}.diff."
        )
    if page and any(course.glob(f"{NOTES}/{page}.yours-*")):
        return (
            f"If the update's merge broke {page}, `kdelib update --take {page}` gives the "
            f"book's version. Your earlier copies are in {NOTES}/."
        )
    return ""


def _was_deleted(name: str, base: Files, pages: list[str]) -> bool:
    """Whether a missing file is one that the course had, and can do without."""
    return name in base and name not in pages and not is_table(name)


def _update_settings(course: Path, base: bytes, new: bytes) -> Iterator[str]:
    mine = (course / SETTINGS).read_bytes()
    chapters = (yaml.safe_load(mine) or {}).get("book", {}).get("chapters", [])
    unedited = _unix(mine) == relist(base, chapters)
    result = relist(new, chapters) if unedited else merge_settings(base, mine, new)
    yield from _replace(course, SETTINGS, mine, result, "Renewed" if unedited else "Merged")


def _update_file(course: Path, name: str, base: bytes, new: bytes, take: bool) -> Iterator[str]:
    mine, old = (course / name).read_bytes(), _note(course, name, "old")
    if old.exists():  # left whole last time: has it been brought up to date by hand since?
        base = min(old.read_bytes(), base, key=lambda text: _distance(text, mine))
    before, own, after = map(_unix, (base, mine, new))
    if own in (before, after):
        yield from _replace(course, name, mine, new, "Renewed")
    elif take:
        yield from _replace(course, name, mine, new, "Replaced")
    elif before != after:
        if is_table(name) or (merged := merge_text(before, own, after)) is None:
            yield _leave_whole(course, name, base, mine, new)
            return
        yield from _replace(course, name, mine, merged, "Merged")
    for kind in ("new", "old"):
        _note(course, name, kind).unlink(missing_ok=True)


def _replace(course: Path, name: str, mine: bytes, result: bytes, verb: str) -> Iterator[str]:
    if _unix(result) == _unix(mine):
        return
    told = f"{verb} {name}"
    if verb != "Renewed":
        copy = _note(course, name, f"yours-{hashlib.sha256(mine).hexdigest()[:7]}")
        write_whole(copy, mine)
        told += f" (yours is kept as {NOTES}/{name}{copy.suffix})"
    if b"\r\n" in mine and not is_table(name):
        result = _unix(result).replace(b"\n", b"\r\n")
    write_whole(course / name, result)
    yield told


def _leave_whole(course: Path, name: str, base: bytes, mine: bytes, new: bytes) -> str:
    edits = _difference(base, mine, "with your edits")
    changes = _difference(base, new, "the new version")
    for kind, content in {
        "old": base,
        "new": new,
        "diff": "".join(edits + changes).encode(),
    }.items():
        write_whole(_note(course, name, kind), content)
    return (
        f"Left {name} whole: your edits clash with the new version.\n"
        + "".join(f"    {line}" for line in edits[2 : 2 + SHOWN])
        + f"  Both sides' changes are in {NOTES}/{name}.diff.\n"
        + f"  To take the new version, and keep a copy of yours: kdelib update --take {name}"
    )


def _difference(before: bytes, after: bytes, title: str) -> list[str]:
    if b"\0" in before + after:
        return ["--- as it came\n", f"+++ {title}\n", "The files are not text, and differ.\n"]
    old, new = [text.decode(errors="replace").splitlines() for text in (before, after)]
    lines = difflib.unified_diff(old, new, "as it came", title, n=1, lineterm="")
    return [f"{line}\n" for line in lines]


def _distance(one: bytes, other: bytes) -> int:
    return len(set(one.splitlines()) ^ set(other.splitlines()))


def _note(course: Path, name: str, kind: str) -> Path:
    return course / NOTES / f"{name}.{kind}"


def _unix(text: bytes) -> bytes:
    """Git on Windows changes the ends of lines, which is no edit."""
    return text.replace(b"\r\n", b"\n")
