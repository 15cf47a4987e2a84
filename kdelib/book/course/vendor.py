"""The wheel that a course keeps in vendor/. It holds the book that the course was made from."""

import re
import zipfile
from pathlib import Path

from kdelib.book.course.contents import Files, write_whole
from kdelib.book.course.wheel import pack_wheel
from kdelib.book.original import RELEASE, version

WHEEL = re.compile(rb"(?m)^(?:\./)?(vendor/kdelib-([^-\s]+)-\S+\.whl)")
BOOK = re.compile(r"kdelib/book/(?:bundled/|original/|course/(?=README))(.*[^/])")


def course_version(course: Path) -> str | None:
    """The version of kdelib that a course is for. None if the folder is no course."""
    named = _named_wheel(course)
    return named[2].decode() if named else None


def mismatch(course: Path) -> str:
    """What to do if the course is for another kdelib than the one installed; else empty."""
    own = course_version(course)
    if own is None or own == version():
        return ""
    remedy = "python -m pip install -r requirements.txt" if is_newer(own) else "kdelib update"
    return f"This course is for kdelib {own}, and {version()} is installed. Run `{remedy}` in it."


def is_newer(own: str) -> bool:
    theirs, ours = [list(map(int, re.findall(r"\d+", v.split("+")[0]))) for v in (own, RELEASE)]
    return theirs > ours


def base_files(course: Path) -> Files:
    """The book as it was when the course was made or last updated."""
    if not (named := _named_wheel(course)):
        raise ValueError(
            f"{course} is not a course from `kdelib new`: "
            "its requirements.txt names no wheel of kdelib in vendor/."
        )
    path = course / named[1].decode()
    if not zipfile.is_zipfile(path):
        raise ValueError(
            f"{path} is missing or damaged, and only it tells your edits from the original. "
            "Restore it from version control or a backup."
        )
    with zipfile.ZipFile(path) as wheel:
        files = {at[1]: wheel.read(at[0]) for at in map(BOOK.fullmatch, wheel.namelist()) if at}
        if "README.md" not in files:  # 0.1.0 kept it in its code
            code = wheel.read("kdelib/book/scaffold.py")
            files["README.md"] = re.findall(rb'(?s)README = """\\\r?\n(.*?)"""', code)[0]
    return files


def renew_wheel(course: Path) -> None:
    """Swap in the installed kdelib. The old wheel goes last, when nothing names it any more."""
    name, content = pack_wheel()
    requirements = course / "requirements.txt"
    write_whole(course / "vendor" / name, content)
    write_whole(requirements, WHEEL.sub(f"./vendor/{name}".encode(), requirements.read_bytes()))
    for wheel in course.glob("vendor/kdelib-*.whl"):
        if wheel.name != name:
            wheel.unlink()


def _named_wheel(course: Path) -> re.Match[bytes] | None:
    requirements = course / "requirements.txt"
    return WHEEL.search(requirements.read_bytes()) if requirements.exists() else None
