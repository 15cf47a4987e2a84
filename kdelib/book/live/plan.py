"""Which cells of a page can run in it, and which of the chapter's statements it must carry."""

import ast
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from kdelib.book.live.blocks import Block
from kdelib.book.live.contents import has_module
from kdelib.book.live.steps import Step, needed, reads, title

WITHHELD = "a solution that is not published"
MAGIC = re.compile(r"%\w|!\w|get_ipython\(\)")  # as written, and as IPython runs it


class Plan:
    """Made from the kernel's record, the blocks that the page shows, and the code of `public`.

    `public` is every cell that is no part of a solution, hidden or not.
    """

    def __init__(self, record: dict[str, Any], blocks: list[Block], public: Iterable[str]) -> None:
        self.steps = [Step(**step) for step in record["steps"]]
        self.cells = [(_key(c["code"]), range(c["start"], c["stop"])) for c in record["cells"]]
        self.public = {_key(code) for code in public}
        spans = self._locate(blocks)
        self.shown = {i for _, span in spans for i in span}
        for key, span in self.cells:
            for i in span if key not in self.public else ():
                self.steps[i].in_solution = True
                if i not in self.shown:
                    self.steps[i].lacks = WITHHELD
        self.offers = {
            block.id: self._exercise(block, span.start) if block.is_exercise else self._cell(span)
            for block, span in spans
            if block.is_exercise or block.shows_output
        }
        for block in blocks:  # a magic may have run before the record began
            if block.id in self.offers and any(map(MAGIC.match, block.code.split("\n"))):
                self.offers[block.id] = {"lacks": "IPython"}

    def carried(self) -> list[Step]:
        """The steps, with all blanked but those that a reader can see or that these need."""
        wanted = {i for offer in self.offers.values() for i in offer.get("prelude", ())}
        for i in self.shown:
            if not self._lacks(closure := self._closure(i)):
                wanted.update(closure)
        return [
            step if i in wanted else self._stub(i) if i in self.shown else Step("")
            for i, step in enumerate(self.steps)
        ]

    def _closure(self, i: int) -> list[int]:
        return [*needed(self.steps, self.steps[i].reads, i), i]

    def _stub(self, i: int) -> Step:
        """Enough to tell a reader why a name is not there."""
        lacks = self._lacks(self._closure(i))
        return replace(self.steps[i], code="", reads=[], files=[], lacks=lacks)

    def _locate(self, blocks: list[Block]) -> list[tuple[Block, range]]:
        """The steps of each block. A figure's block may join several cells.

        An exercise has none. It stands after any hidden cells that follow the last one shown.
        """
        spans, at = [], 0
        shown = {_key(block.code) for block in blocks}
        for block in blocks:
            if block.is_exercise:
                later = (s for k, s in self.cells[at:] if k in shown or k not in self.public)
                start = next((span.start for span in later), len(self.steps))
                spans.append((block, range(start, start)))
            elif found := self._find(_key(block.code), at):
                first, at = found
                spans.append((block, range(self.cells[first][1][0], self.cells[at - 1][1].stop)))
        return spans

    def _find(self, key: str, at: int) -> tuple[int, int] | None:
        for first in range(at, len(self.cells)) if key else ():
            joined = ""
            for last in range(first, len(self.cells)) if self.cells[first][0] else ():
                joined += self.cells[last][0]
                if joined == key:
                    return first, last + 1
                if not key.startswith(joined):
                    break
        return None

    def _cell(self, span: range) -> dict[str, Any]:
        earlier = {j for i in span for j in self._closure(i) if j < span.start}
        last = self.steps[span[-1]]
        # If drawing changes something, such as a generator, each frame depends on those before.
        return self._offer(span, earlier) | {"eager": bool(last.writes)}

    def _exercise(self, block: Block, at: int) -> dict[str, Any]:
        names, lacks = set(block.holder.get("data-uses", "").split()), []
        with suppress(SyntaxError):  # a starter may leave a gap to fill
            names |= reads(compile(block.code, "starter", "exec"))
            lacks = [title(name) for name in _imports(block.code) if not has_module(name)]
        offer = self._offer(range(at, at), set(needed(self.steps, names, at, exercise=True)))
        reason = block.holder.get("data-lacks") or next(iter(lacks), "")
        return {"lacks": reason} if reason else offer | {"exercise": True}

    def _offer(self, span: range, earlier: set[int]) -> dict[str, Any]:
        if lacks := self._lacks([*span, *sorted(earlier)]):
            return {"lacks": lacks}
        files = {file for i in [*earlier, *span] for file in self.steps[i].files}
        return {"at": span.start, "prelude": sorted(earlier), "files": sorted(files)}

    def _lacks(self, indices: Iterable[int]) -> str:
        return next(filter(None, (self.steps[i].lacks for i in indices)), "")


def _key(code: str) -> str:
    """Code with no regard to its layout and comments. Empty if it is not Python."""
    plain = "\n".join(line for line in code.split("\n") if not MAGIC.match(line))
    try:
        return "".join(map(ast.dump, ast.parse(plain).body))
    except SyntaxError:
        return ""


def _imports(code: str) -> list[str]:
    nodes = list(ast.walk(ast.parse(code)))
    plain = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    return plain + [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
