"""Building and previewing a book with Quarto."""

import re
import socket
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from kdelib.book.build.freshness import fingerprint
from kdelib.book.build.prepare import prepare
from kdelib.book.build.quarto import find_quarto
from kdelib.book.build.settings import output_folder, pages, read_settings

COLOR_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
PROGRESS = re.compile(r"^\[ *\d+/\d+\] (.+)$")
WARNING = re.compile(r"\[?warn", re.IGNORECASE)
FAILED_CELL = re.compile(r"^ *Cell (\d+)/\d+: '(.*)'\.*$", re.MULTILINE)
EXCEPTION = re.compile(r"^(\w+) +Traceback .*?^(\1\b.*?)(?=\n\n|\Z)", re.M | re.S)
PLACE = re.compile(r"\n  at .+:\d+: .*")  # as blame.py notes it
ERROR = re.compile(r"^(?:\w*Error\b|ERROR: *\S).*?(?=\n\s*\n|\nStack trace|\Z)", re.M | re.S)


class BuildError(Exception):
    """Quarto failed. The message says where and why."""

    def __init__(self, message: str, page: str | None = None) -> None:
        super().__init__(message)
        self.page = page


@contextmanager
def alone_in(book: Path) -> Iterator[None]:
    """Keep other kdelib commands out of `book`: they would remove each other's working files."""
    import filelock

    lock = filelock.FileLock(book / ".quarto" / "kdelib.lock")
    try:
        held = lock.acquire(blocking=False)
    except filelock.Timeout:
        busy = f"Another build, preview or update is at work in {book}. Wait for it, or stop it."
        raise OSError(busy) from None
    with held:
        yield


def render(target: Path, *, solutions: bool = True, materials: bool = False) -> Path:
    """Build the HTML of a book's folder, or of one chapter. Returns the page to open.

    With `materials`, pages link to their notebooks and slides, and figures get a printed form too.
    """
    book, chapter = locate(target)
    prepare(book)
    command = ["render", *([chapter] if chapter else []), "--to", "html", "-M", "keep-hidden:true"]
    command += [] if solutions else ["-M", "solutions:false"]
    run_quarto(book, command, page=chapter, materials=materials)
    return (output_folder(book) / (chapter or "index.qmd")).with_suffix(".html")


def preview(target: Path, *, port: int | None = None, browser: bool = True) -> None:
    """Serve a book until interrupted, following edits to its text, its data and kdelib."""
    book, _ = locate(target)
    try:
        socket.create_server(("127.0.0.1", port or 0)).close()
    except (OSError, OverflowError):
        raise OSError(f"Port {port} is busy or not allowed. Omit --port for a free one.") from None
    prepare(book)
    quarto = find_quarto()
    command = [quarto.program, "preview", "--to", "html"]
    command += ["--port", str(port)] if port else []
    command += [] if browser else ["--no-browser"]
    seen = fingerprint(book)
    with subprocess.Popen(command, cwd=book, env=quarto.env) as process:
        while process.returncode is None:
            with suppress(subprocess.TimeoutExpired):
                process.wait(timeout=0.5)
            if (current := fingerprint(book)) != seen:
                seen = current
                for style in book.glob("_kdelib/*.scss"):
                    style.touch()  # Quarto watches these, and reloads the open page
    if process.returncode:
        raise BuildError("The preview stopped. Quarto gives the cause above.")


def locate(target: Path) -> tuple[Path, str | None]:
    """The folder of the book that holds `target`, and the chapter if `target` is one."""
    path = target.resolve()
    book = next((p for p in [path, *path.parents] if (p / "_quarto.yml").is_file()), None)
    if book is None:
        raise ValueError(
            f"{path} is not in a book: no _quarto.yml is there or above. "
            "Name a book's folder, or start one with `kdelib new DIR`."
        )
    if path.is_dir():
        return book, None
    chapter, chapters = path.relative_to(book).as_posix(), pages(read_settings(book))
    if chapter not in chapters:
        raise ValueError(
            f"target must be a book's folder or one of {', '.join(chapters)}; got {chapter!r}."
        )
    return book, chapter


def run_quarto(
    book: Path,
    arguments: Sequence[str],
    *,
    page: str | None = None,
    materials: bool = False,
    label: str = "",
) -> None:
    """Run Quarto in `book`. `page` is the file, if there is only one.

    Progress and warnings are passed on after `label`, and on failure all about the last page.
    """
    quarto = find_quarto()
    log = ""  # what Quarto has said since it reached `page`
    with subprocess.Popen(
        [quarto.program, *arguments],
        cwd=book,
        env=quarto.env | {"KDELIB_MATERIALS": "1" if materials else ""},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        for colored in process.stdout or []:
            line = COLOR_CODE.sub("", colored)
            step = PROGRESS.match(line)
            page, log = (step[1], "") if step else (page, log + line)
            if step or WARNING.match(line):
                print(label + line, end="", file=sys.stderr, flush=True)
    if process.returncode:
        print(log, file=sys.stderr)
        raise BuildError(_diagnosis(log, page), page)


def _diagnosis(log: str, page: str | None) -> str:
    """The page that Quarto had reached, and the cause, picked out of its long account."""
    where = " in the PDF" if "[typst]" in log else f" in {page}" if page else ""
    if cell := FAILED_CELL.search(log):
        where += f", cell {cell[1]}" + (f" ({cell[2]})" if cell[2] else "")
    if exceptions := EXCEPTION.findall(log):
        cause = PLACE.sub("", exceptions[-1][1]) + "".join(dict.fromkeys(PLACE.findall(log)))
    elif error := ERROR.search(log):
        cause = error[0]
    else:
        cause = log.split("Stack trace")[0].strip().split("\n\n")[-1]
    return f"The build failed{where}:\n{cause.strip()}"
