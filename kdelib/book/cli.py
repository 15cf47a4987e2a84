"""The `kdelib` command. Quarto runs it before every build, so slow imports wait until needed."""

import argparse
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import yaml

from kdelib.book.build.finish import finish
from kdelib.book.build.freshness import discard_stale_results
from kdelib.book.build.prepare import prepare
from kdelib.book.build.published import account
from kdelib.book.build.render import BuildError, alone_in, locate, preview, render
from kdelib.book.build.settings import output_folder
from kdelib.book.build.site import after_pages, before_pages, build_site
from kdelib.book.course.vendor import mismatch
from kdelib.book.original import version


def main(arguments: Sequence[str] | None = None) -> None:
    options = _parser().parse_args(arguments)
    warnings.formatwarning = lambda message, *_, **__: f"kdelib: {message}\n"
    try:
        options.run(options)
    except (BuildError, OSError, ValueError) as error:
        sys.exit(f"kdelib: {error}")
    except yaml.YAMLError as error:
        sys.exit(f"kdelib: _quarto.yml is not valid YAML: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="kdelib", description="Build the book, or adapt it.")
    parser.add_argument("--version", action="version", version=f"kdelib {version()}")
    commands = parser.add_subparsers(required=True, metavar="command")

    def command(run: Callable[[argparse.Namespace], None], purpose: str) -> argparse.ArgumentParser:
        subparser = commands.add_parser(run.__name__[1:], help=purpose, description=purpose)
        subparser.set_defaults(run=run)
        return subparser

    add = command(_render, "Build a book, or one chapter, as HTML.").add_argument
    add("target", nargs="?", type=Path, default=".", help="a book's folder or a chapter's file")
    add("--site", action="store_true", help="also make notebooks, slides and a PDF")
    add("--no-solutions", action="store_true", help="leave out the solutions to the exercises")

    add = command(_preview, "Show a book in the browser, and follow your edits.").add_argument
    add("folder", nargs="?", type=Path, default=".", help="the book's folder")
    add("--port", type=int, help="default: any free port")
    add("--no-browser", action="store_true", help="only print the address")

    add = command(_new, "Start a course of your own from the book's chapters.").add_argument
    add("folder", type=Path, help="where to write it; no file there is overwritten")
    add("--chapters", metavar="a,b", help="which chapters, in your order (default: all)")

    add = command(_add, "Bring more of the book's chapters into this course.").add_argument
    add("chapters", nargs="+", metavar="CHAPTER", help="such as modes; it comes with its data")

    add = command(_update, "Bring a course to the installed kdelib, with its edits.").add_argument
    add("folder", nargs="?", type=Path, default=".", help="the course's folder")
    add("--take", action="append", default=[], metavar="FILE", help="renew it even if edited")

    add = command(_homework, "Write a student's notebook and an Otter autograder.").add_argument
    add("chapters", nargs="+", metavar="CHAPTER", help="such as kernels, or a chapter's file")
    add("--only", default="", metavar="a,b", help="which exercises, by label (default: all)")
    add("-o", "--output", type=Path, metavar="FOLDER", help="default: homework/CHAPTER")

    add = command(
        _report, "Write a page of findings on one or two columns of a table."
    ).add_argument
    add("file", type=Path, help="CSV, TSV or Excel, of at most 500 MB; it may be gzipped")
    add("--x", required=True, metavar="COLUMN", help="a column of numbers")
    add("--y", metavar="COLUMN", help="a second column, to plot against the first")
    add("--by", metavar="COLUMN", help="a column that names groups, to compare them")
    add("-o", "--output", type=Path, metavar="OUT.html", help="default: NAME-report.html")
    add("--decimal", choices=[".", ","], metavar="MARK", help=". or , if the file leaves doubt")
    add("--sheet", help="a workbook's sheet (default: the first with numbers)")

    command(_prepare, "Refresh a book's _kdelib folder. Quarto runs this before each build.")
    command(_finish, "Make built pages work from disk. Quarto runs this after each build.")
    return parser


def _render(options: argparse.Namespace) -> None:
    book, chapter = locate(options.target)
    if chapter and (options.site or options.no_solutions):
        raise ValueError("--site and --no-solutions are for a whole book; name its folder.")
    build, target = (build_site, book) if options.site else (render, options.target)
    with _building(book):
        print(f"Built {build(target, solutions=not options.no_solutions)}")
        print(account(book))


def _preview(options: argparse.Namespace) -> None:
    with _building(locate(options.folder)[0]):
        preview(options.folder, port=options.port, browser=not options.no_browser)


@contextmanager
def _building(book: Path) -> Iterator[None]:
    """Have the book to ourselves, and add to a failure whatever an update has to do with it."""
    from kdelib.book.course.update import advice

    if stale := mismatch(book):
        print(f"kdelib: {stale}", file=sys.stderr)
    with alone_in(book):
        try:
            yield
        except BuildError as error:
            raise BuildError(f"{error}\n{advice(book, error.page)}".strip()) from error


def _new(options: argparse.Namespace) -> None:
    from kdelib.book.course.new import new_course

    names = None if options.chapters is None else options.chapters.replace(",", " ").split()
    new_course(options.folder, names)
    print(f"Wrote a course in {options.folder}. Set its title and author in _quarto.yml.")
    print("To build it, run `kdelib render` in that folder.")


def _add(options: argparse.Namespace) -> None:
    from kdelib.book.course.add import add_chapters

    with alone_in(course := locate(Path.cwd())[0]):
        print(*add_chapters(course, options.chapters), sep="\n")


def _update(options: argparse.Namespace) -> None:
    from kdelib.book.course.update import update_course

    with alone_in(course := locate(options.folder)[0]):
        for step in update_course(course, options.take):
            print(step)


def _homework(options: argparse.Namespace) -> None:
    from kdelib.book.course.homework import homework

    folder = homework(options.chapters, options.only.replace(",", " ").split(), options.output)
    print(f"Wrote {folder / 'student'}, to hand out.")
    print(f"Wrote {folder / 'autograder.zip'}, for Gradescope. It holds the answers.")


def _report(options: argparse.Namespace) -> None:
    from kdelib.book.report import report

    how = {"output": options.output, "decimal": options.decimal, "sheet": options.sheet}
    page = report(options.file, options.x, options.y, options.by, **how)
    print(f"Wrote {page}")


def _prepare(options: argparse.Namespace) -> None:
    prepare(Path.cwd())
    discard_stale_results(Path.cwd())
    before_pages(Path.cwd())


def _finish(options: argparse.Namespace) -> None:
    finish(Path.cwd(), output_folder(Path.cwd()))
    after_pages(Path.cwd())
    print(account(Path.cwd()))
