"""In the page's worker: run a reader's code among the names that the chapter had at that point."""

import ast
import copy
import io
import json
import linecache
import os
import time
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import Any, TypeAlias

import altair as alt
import numpy as np

from kdelib import charts
from kdelib.book.listing import Listing
from kdelib.book.live.steps import RANDOM, SETTINGS, TITLES, Step, needed, reads, title
from kdelib.book.prose import Paragraph
from kdelib.charts.explorable import on_demand
from kdelib.colors import COLORS
from kdelib.figures import figure_html

Job: TypeAlias = dict[str, Any]  # one of plan.py's offers, with the reader's `code`, and an `id`
Send: TypeAlias = Callable[[str, str], None]  # a kind of output, and its text

YOURS = "<your code>"
MAX_PRINTED = 20_000  # characters in a run
MAX_FIGURES = 20
SLOW = 0.02  # seconds, above which the result of an earlier statement is kept
PRINTING: Any = np.get_printoptions() | {"legacy": "1.25"}  # as in the build


class Session:
    """Every run starts afresh from the chapter's own names, so no edit can spoil another cell."""

    def __init__(self, chapter: str, book: str) -> None:
        about = json.loads(chapter)
        self.steps = [Step(**step) for step in about["steps"]]
        self.names: dict[str, Any] = {}  # one for all runs, as kept functions look in it
        self.kept: dict[int, dict[str, Any]] = {}
        self.drawn: dict[str, Any] = {}  # each cell's names, colours, charts and lines
        self.colors = COLORS | about["colors"]
        self.folder = Path(book, about["folder"])
        self.folder.mkdir(parents=True, exist_ok=True)

    def files(self, asked: str, published: str) -> str:
        """The data that must be in place before a run. Like all that the worker sees, JSON."""
        job = json.loads(asked)
        named = [file for file in json.loads(published) if Path(file).name in job["code"]]
        earlier = [file for i in self._prelude(job)[0] for file in self.steps[i].files]
        return json.dumps(sorted({*job["files"], *named, *earlier}))

    def run(self, asked: str, send: Send) -> str:
        """Run the reader's code, then any check. Gives `ok`, and the check's `verdict`."""
        job, drawn = json.loads(asked), list[Any]()
        prelude, absent = self._prelude(job)
        linecache.cache[YOURS] = (0, None, job["code"].splitlines(keepends=True), YOURS)

        def display(*values: Any) -> None:
            for value in values:
                _show(value, drawn, send)

        try:
            self._begin(prelude)
            self.names["display"] = display
            send("began", "")  # the time limit is on the reader's code alone
            with _output(send), nullcontext() if job.get("eager") else on_demand():
                display(_evaluate(job["code"], YOURS, self.names))
                if job.get("check"):
                    send("check", "")
                verdict = _evaluate(job.get("check") or "", "<check>", self.names)
            return json.dumps({"ok": True, "verdict": verdict}, default=bool)
        except BaseException as error:  # exit() included
            send("error", explain(error, absent))
            return json.dumps({"ok": False})
        finally:
            self.drawn[job["id"]] = dict(self.names), dict(COLORS), drawn, linecache.cache[YOURS]

    def frames(self, cell: str, chart: int, frame: int | None, keep: bool, send: Send) -> str:
        """The data of one frame of a cell's chart, or of all. With `keep`, only draw it."""
        names, colors, drawn, linecache.cache[YOURS] = self.drawn[cell]
        COLORS.update(colors)
        self.names.clear()
        self.names |= names
        try:
            with _output(lambda *_: None):
                if keep:
                    return json.dumps(bool(drawn[chart]["frames"].chart(frame)))
                figure = charts.as_figure(drawn[chart], None if frame is None else [frame])
                return json.dumps(figure.data())
        except BaseException as error:
            send("error", explain(error, {}))
            return "null"

    def _begin(self, prelude: list[int]) -> None:
        os.chdir(self.folder)
        np.set_printoptions(**PRINTING)
        alt.theme.enable("kdelib")
        COLORS.update(self.colors)
        self.names.clear()
        self.names |= {"__name__": "__main__", "display": lambda *_: None}
        with _output(lambda *_: None):
            for i in prelude:
                self._replay(i)

    def _prelude(self, job: Job) -> tuple[list[int], dict[str, str]]:
        """The earlier steps that the code needs, and what each name that cannot be had lacks."""
        steps, absent, names = set(job["prelude"]), {}, set()
        with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
            names = reads(compile(job["code"], YOURS, "exec"))
        for name in names:
            more = needed(self.steps, [name], job["at"], exercise=job.get("exercise", False))
            if lacks := next(filter(None, (self.steps[i].lacks for i in more)), ""):
                absent[name] = lacks
            else:
                steps.update(more)
        return sorted(steps), absent

    def _replay(self, i: int) -> None:
        step = self.steps[i]
        if i in self.kept:
            self.names |= copy.deepcopy(self.kept[i])
            return
        began = time.perf_counter()
        exec(step.code, self.names)
        if time.perf_counter() - began > SLOW and not {RANDOM, SETTINGS} & step.writes.keys():
            with suppress(Exception):  # what cannot be copied is made again
                self.kept[i] = copy.deepcopy({name: self.names[name] for name in step.writes})


def _evaluate(code: str, file: str, names: dict[str, Any]) -> Any:
    """Run code, and give the value of its last line as a notebook does."""
    tree = ast.parse(code, file)
    last = tree.body[-1] if tree.body and not code.rstrip().endswith(";") else None
    if isinstance(last, ast.Expr):
        tree.body.pop()
    exec(compile(tree, file, "exec"), names)
    if isinstance(last, ast.Expr):
        return eval(compile(ast.Expression(last.value), file, "eval"), names)


def _show(value: Any, drawn: list[Any], send: Send) -> None:
    if isinstance(value, alt.TopLevelMixin):
        if len(drawn) == MAX_FIGURES:
            raise ValueError(f"A cell may draw {MAX_FIGURES} figures at most.")
        figure = charts.as_figure(value, frames=[getattr(value, "opening", 0)])
        send("figure", figure_html(figure, pictured=False))
        drawn.append(value)
    elif isinstance(value, Paragraph | Listing):
        print(value.text if isinstance(value, Paragraph) else value.code)
    elif value is not None:
        print(repr(value))


class _Printed(io.TextIOBase):
    """Passes text on at once, so that it is seen even if the run has to be stopped."""

    def __init__(self, send: Send) -> None:
        self.send, self.room = send, MAX_PRINTED

    def write(self, text: str) -> int:
        if self.room > 0:
            cut = "\n… The rest is left out.\n" * (len(text) >= self.room)
            self.send("text", text[: self.room] + cut)
            self.room -= len(text)
        return len(text)


@contextmanager
def _output(send: Send) -> Iterator[None]:
    def warn(message: Warning | str, *_: Any, **__: Any) -> None:
        rows = [frame.lineno for frame in traceback.extract_stack() if frame.filename == YOURS]
        print(f"Line {rows[-1]}: {message}" if rows else message)

    printed: Any = _Printed(send)
    with redirect_stdout(printed), redirect_stderr(printed), warnings.catch_warnings():
        warnings.showwarning = warn
        yield


def explain(error: BaseException, absent: dict[str, str]) -> str:
    """An error as the reader's own lines, and its message. `absent` is as from `_prelude`."""
    report = traceback.TracebackException.from_exception(error)
    places = [(f.lineno, f.line) for f in report.stack if f.filename == YOURS]
    report.__notes__ = None  # Pyodide's are about its own packages
    message = "".join(report.format_exception_only()).strip()
    if isinstance(error, SyntaxError) and error.filename == YOURS:
        places = [(error.lineno, (error.text or "").strip())]
        message = f"{type(error).__name__}: {error.msg}"
    elif isinstance(error, ModuleNotFoundError) and error.name:
        name = title(error.name)
        doubt = "Use" if name in TITLES.values() else "If the name is right, use"
        message = f"{name} is not available in the page. {doubt} it in the notebook."
    elif isinstance(error, NameError) and error.name in absent:
        lacks = absent[error.name]
        message = f"{error.name} needs {lacks}, which the page lacks. Use it in the notebook."
    return "".join(f"Line {row}: {line}\n" for row, line in dict.fromkeys(places)) + message
