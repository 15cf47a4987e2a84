"""In the build's kernel: note what each statement reads, changes, imports and opens.

Reading the source would not do. It cannot tell that `rng.normal()` changes `rng`, that
`kdelib.read_table` imports pandas, or which file a computed path names.
"""

import ast
import builtins
import dis
import inspect
import json
import linecache
import os
import random
import re
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import altair as alt
import numpy as np

from kdelib.book.listing import Listing
from kdelib.book.live.contents import PACKAGES, has_module
from kdelib.book.live.publish import record_path
from kdelib.book.live.steps import RANDOM, SETTINGS, Step, reads, title
from kdelib.book.live.values import Look, look
from kdelib.book.original import PACKAGE
from kdelib.book.prose import Paragraph
from kdelib.colors import COLORS

IPYTHONS = re.compile(r"_+|_i+|_i?\d+|_[iod]h|In|Out|__\w+__")  # its history of inputs and results
READ_ANYTHING = {"eval", "exec", "globals", "locals", "vars"}
BRANCHING = ast.If | ast.For | ast.While | ast.Try | ast.Match | ast.With
OUTSIDE = {
    "socket.connect": "the network",
    "urllib.Request": "the network",
    "subprocess.Popen": "another program",
    "os.system": "another program",
    "os.listdir": "a list of files",
    "os.scandir": "a list of files",
    "os.chdir": "another folder",
}


def record(shell: Any) -> None:
    """Follow a chapter as it runs, if its `live` setting is on."""
    job = json.loads(Path(os.environ["QUARTO_EXECUTE_INFO"]).read_bytes())
    book = Path(os.environ["QUARTO_PROJECT_ROOT"]).resolve()
    target = record_path(book, os.path.relpath(Path(job["document-path"]).resolve(), book))
    target.unlink(missing_ok=True)
    setting = job["format"]["metadata"].get("live", False)
    if not isinstance(setting, bool):
        raise ValueError(f"The setting live must be true or false; got {setting!r}.")
    if setting:
        target.parent.mkdir(parents=True, exist_ok=True)
        recorder = Recorder(shell, book)
        shell.events.register("post_run_cell", lambda _: target.write_text(recorder.json()))


class Recorder:
    """Wraps IPython's `run_code`, which is given one top-level statement at a time."""

    def __init__(self, shell: Any, book: Path) -> None:
        self.book, self.names = book, shell.user_ns
        self.about = {"colors": dict(COLORS), "folder": os.path.relpath(Path.cwd().resolve(), book)}
        self.steps = [_given(name, value) for name, value in self.named().items()]
        self.cells: dict[int, dict[str, Any]] = {}
        self.looks: dict[str, Look] = {}
        self.state = _library_state()
        self.step: Step | None = None  # the one being watched
        run_code, usual_format = shell.run_code, shell.display_formatter.format

        async def watched(code: CodeType, result: Any = None, **options: Any) -> Any:
            if self.step or not (result and result.info.store_history):  # not the chapter's own
                return await run_code(code, result, **options)
            with self.statement(code, result.execution_count) as step:
                if failed := await run_code(code, result, **options):
                    step.lacks = step.lacks or "code that fails"
            return failed

        def format(value: Any, **options: Any) -> Any:
            with self.watching(None):  # the page has its own way to draw
                forms, metadata = usual_format(value, **options)
            is_known = isinstance(value, alt.TopLevelMixin | Listing | Paragraph)
            if self.step and not is_known and set(forms) - {"text/plain"}:
                self.step.lacks = self.step.lacks or _origin(value) or "a notebook's display"
            return forms, metadata

        shell.run_code, shell.display_formatter.format = watched, format
        builtins.__import__ = self.importer(builtins.__import__)
        sys.addaudithook(self.audit)

    def json(self) -> str:
        steps = [vars(step) for step in self.steps]
        return json.dumps(self.about | {"cells": list(self.cells.values()), "steps": steps})

    def named(self) -> dict[str, Any]:
        return {name: value for name, value in self.names.items() if not IPYTHONS.fullmatch(name)}

    @contextmanager
    def statement(self, code: CodeType, count: int) -> Iterator[Step]:
        source = "".join(linecache.getlines(code.co_filename))
        cell = self.cells.setdefault(count, {"code": source, "start": len(self.steps)})
        node, before = _node(code, source), self.named()
        step = Step(ast.unparse(node))
        used = reads(code, calls=not isinstance(node, ast.FunctionDef) or bool(node.decorator_list))
        step.reads = sorted(used | before.keys() if used & READ_ANYTHING else used)
        if str(self.book) in step.code or code.co_flags & inspect.CO_COROUTINE:
            step.lacks = "the author's computer"
        with self.watching(step):
            yield step
        self.note_writes(step, code, before)
        self.steps.append(step)
        cell["stop"] = len(self.steps)

    @contextmanager
    def watching(self, step: Step | None) -> Iterator[None]:
        outer, self.step = self.step, step
        try:
            yield
        finally:
            self.step = outer

    def note_writes(self, step: Step, code: CodeType, before: dict[str, Any]) -> None:
        """The names that a step bound, and the values that it changed, under all their names."""
        now = self.named()
        stored = {i.argval for i in dis.get_instructions(code) if i.opname == "STORE_NAME"}
        bound = {name for name in now if now[name] is not before.get(name, step)}
        # A store that left the same object may not have happened, as in a branch not taken.
        certain = not isinstance(ast.parse(step.code).body[0], BRANCHING)
        bound |= stored & now.keys() if certain else set()
        used = self.with_late(set(step.reads)) & now.keys()
        changed = self.changed(used - bound)
        changed |= self.changed(now.keys() - used - bound) if changed else set()
        self.changed(bound)
        for name in bound | changed:
            step.writes[name] = sorted(self.looks[name].late)
            step.lacks = step.lacks or next(map(title, sorted(self.looks[name].foreign)), "")
        state, self.state = self.state, _library_state()
        moved = {name for name in state if state[name] != self.state[name]}
        step.writes |= {name: [] for name in moved}
        kept = changed | moved - ({RANDOM} if "seed" in code.co_names else set())
        step.reads = sorted({*step.reads, *kept, *(set() if certain else stored - bound)})

    def with_late(self, names: set[str]) -> set[str]:
        more = names.union(*(self.looks[name].late for name in names & self.looks.keys()))
        return names if more == names else self.with_late(more)

    def changed(self, names: set[str]) -> set[str]:
        """Look at these values again, and say which are not as they were."""
        old = {name: self.looks[name].checksum for name in names & self.looks.keys()}
        self.looks |= {name: look(self.names[name]) for name in names}
        return {name for name in old if old[name] != self.looks[name].checksum}

    def importer(self, usual: Callable[..., Any]) -> Callable[..., Any]:
        """An `__import__` that notes what the chapter, or a package of the page, asks for."""

        def watched(name: str, globals=None, locals=None, fromlist=(), level=0) -> Any:  # type: ignore[no-untyped-def]
            if not (step := self.current()):
                return usual(name, globals, locals, fromlist, level)
            asker = str(sys._getframe(1).f_globals.get("__name__")).split(".")[0]
            with self.watching(None):
                module = usual(name, globals, locals, fromlist, level)
            is_ours = asker in (*PACKAGES, "kdelib") and not _is_standard(name)
            if not level and (asker == "__main__" or is_ours):
                parts = {f"{name}.{part}" for part in fromlist or ()} & sys.modules.keys()
                missing = (title(part) for part in [name, *parts] if not has_module(part))
                step.lacks = step.lacks or next(missing, "")
            return module

        return watched

    def current(self) -> Step | None:
        return self.step if threading.current_thread() is threading.main_thread() else None

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if (event == "open" or event in OUTSIDE) and (step := self.current()):
            if event != "open":
                step.lacks = step.lacks or OUTSIDE[event]
            elif not isinstance(arguments[0], int):
                self.note_file(step, Path(os.fsdecode(arguments[0])), arguments[2])

    def note_file(self, step: Step, path: Path, flags: int) -> None:
        """Only `data/` is ever published, as for the notebooks."""
        file = Path(os.path.normpath(Path.cwd() / path))
        if file.is_relative_to(self.book / "data") and not flags & (os.O_WRONLY | os.O_RDWR):
            if file.is_file():
                step.files = sorted({*step.files, file.relative_to(self.book).as_posix()})
        elif not any(
            file.is_relative_to(str(own)) for own in (sys.prefix, sys.base_prefix, PACKAGE)
        ):
            step.lacks = step.lacks or "a file that is not published"


def _origin(value: object) -> str:
    """A package that a value comes from and that the page does not have."""
    return next(map(title, sorted(look(value).foreign)), "")


def _is_standard(module: str) -> bool:
    return module.split(".")[0] in sys.stdlib_module_names


def _given(name: str, value: object) -> Step:
    """A name from before kdelib was loaded. Only a module can be had again."""
    if isinstance(value, ModuleType):
        lacks = "" if has_module(value.__name__) else title(value.__name__)
        return Step(f"import {value.__name__} as {name}", writes={name: []}, lacks=lacks)
    early = "IPython" if name in ("get_ipython", "exit", "quit") else "a name from before %load_ext"
    return Step("", writes={} if name == "open" else {name: []}, lacks=early)


def _node(code: CodeType, source: str) -> ast.stmt:
    """The statement of a cell that was compiled to `code`."""
    last = max((row, column or 0) for row, _, column, _ in code.co_positions() if row is not None)
    body = ast.parse(source).body
    return [node for node in body if (node.lineno, node.col_offset) <= last or node is body[0]][-1]


def _library_state() -> dict[str, object]:
    """What a statement can change with no name of the chapter's involved."""
    altair = alt.theme.active, alt.data_transformers.active, alt.data_transformers.options
    return {
        RANDOM: hash((look(np.random.get_state()).checksum, random.getstate())),  # noqa: NPY002
        SETTINGS: repr((np.get_printoptions(), altair, COLORS)),
    }
