"""What the page's Python can import."""

import sys
from pathlib import Path

from kdelib.book.live.runtime import RECIPE
from kdelib.book.original import PACKAGE

OF_BOOK = ["__init__", "listing", "prose"]
OF_BOOK += [f"live/{name}" for name in ("__init__", "reports", "session", "steps")]
WHEELS = [line.split("==")[0] for line in (RECIPE / "wheels.txt").read_text().splitlines()]
PACKAGES = {"attr", *(name.replace("-", "_") for name in WHEELS if not name.startswith("#"))}
# Of the standard library: what cannot do its job in a worker, and what Pyodide does not have.
UNWORKABLE = """
    asyncio concurrent ctypes ftplib http imaplib importlib multiprocessing poplib runpy smtplib
    socket sqlite3 ssl subprocess threading webbrowser zoneinfo

    aifc asynchat asyncore audioop cgi cgitb chunk crypt curses dbm distutils ensurepip grp idlelib
    imghdr imp lib2to3 mailcap msilib msvcrt nis nntplib nt ossaudiodev pipes pwd pydoc_data
    readline resource smtpd sndhdr spwd sunau syslog telnetlib tkinter turtle turtledemo uu venv
    winreg winsound xdrlib
"""


def library_files() -> list[Path]:
    """The files of kdelib that go to the page."""
    files = (file for pattern in ("*.py", "*.css") for file in PACKAGE.rglob(pattern))
    below = [file for file in files if not file.is_relative_to(PACKAGE / "book")]
    return sorted([*below, *(PACKAGE / f"book/{name}.py" for name in OF_BOOK)])


def has_module(name: str) -> bool:
    """Whether a module, given by its dotted name, works in the page."""
    top, *rest = name.split(".")
    if top == "kdelib":
        return rest[:1] != ["book"] or not rest[1:] or "/".join(rest[1:]) in [*OF_BOOK, "live"]
    return top in PACKAGES or (top in sys.stdlib_module_names and top not in UNWORKABLE.split())
