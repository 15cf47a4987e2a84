"""A built chapter cut down to some exercises, the figures that they cite, and the cells those need.

It works on the page's record, which is Pandoc's syntax tree as JSON.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from kdelib.book.build.published import Page, notes, read_page
from kdelib.book.build.runs import cell_key
from kdelib.book.live.publish import record_path
from kdelib.book.live.steps import Step, needed

Node = dict[str, Any]


def cut_down(book: Path, chapter: str, only: set[str]) -> tuple[Page, list[str]]:
    """Cut a chapter's record to `only` these exercises, or all. Returns it, and their names."""
    file = notes(book) / f"{chapter}.ast.json"
    document, page = json.loads(file.read_bytes()), read_page(book, chapter)
    heading, *text = document["blocks"]
    exercises = [node for node in _nodes(text, "Div") if _name(node).startswith("exr-")]
    exercises = [node for node in exercises if _name(node) in only or not only]
    cited = [c["citationId"] for cite in _nodes(exercises, "Cite") for c in cite["c"][0]]
    names = {name.lower() for name in cited if name.lower().startswith(("fig-", "tbl-", "lst-"))}
    names |= {_name(node).lower() for node in exercises}
    blocks = list(_named_and_cells(text, names))
    if (run := record_path(book, chapter)).exists():
        blocks = _without_idle_cells(blocks, names, json.loads(run.read_bytes()))
    file.write_text(json.dumps(document | {"blocks": [heading, *blocks]}))
    code = _code(blocks)
    cells = [cell for cell in page.cells if cell_key(cell.code) in code]
    return replace(page, cells=cells), list(map(_name, exercises))


def _named_and_cells(blocks: list[Node], names: set[str]) -> Iterator[Node]:
    for block in blocks:
        if _name(block).lower() in names or _is(block, "cell"):
            yield block
        elif block["t"] == "Div":
            yield from _named_and_cells(block["c"][1], names)


def _without_idle_cells(blocks: list[Node], names: set[str], run: dict[str, Any]) -> list[Node]:
    """Keep the named blocks, the chapter's set-up, and each cell that ran a step they depend on."""
    spans = _spans(blocks, run["cells"])
    public = {i for span in spans for i in span}
    steps = [Step(**step | {"in_solution": i not in public}) for i, step in enumerate(run["steps"])]
    shown = (i for i, block in enumerate(blocks) if spans[i] and not _is(block, "hidden"))
    set_up, kept, wanted = next(shown, len(blocks)), [], set[int]()
    for i, block in reversed(list(enumerate(blocks))):
        if i <= set_up or _name(block).lower() in names or wanted.intersection(spans[i]):
            kept.append(block)
            wanted.update(*(needed(steps, steps[j].reads, j) for j in spans[i]))
            place = max((j + 1 for span in spans[:i] for j in span), default=0)
            wanted.update(needed(steps, _mentioned(block), place, exercise=True))
    return kept[::-1]


def _spans(blocks: list[Node], cells: list[dict[str, Any]]) -> list[list[int]]:
    """The steps that each block ran."""
    runs = defaultdict(list)
    for cell in cells:
        runs[cell_key(cell["code"])].append(range(cell["start"], cell["stop"]))
    return [[i for code in _code(b) if runs[code] for i in runs[code].pop(0)] for b in blocks]


def _mentioned(block: Node) -> set[str]:
    """The names that an exercise's starter reads, and any others that its words set as code."""
    asked = [dict(div["c"][0][2])["asked"] for div in _nodes(block, "Div") if _is(div, "kde-ask")]
    parts = [part for text in asked for part in json.loads(text)["parts"] if "starter" in part]
    in_words = _words(node["c"][1] for node in _nodes(block, "Code"))
    return in_words - _words(p["starter"] for p in parts) | _words(p["uses"] for p in parts)


def _words(texts: Iterable[str]) -> set[str]:
    return set(re.findall(r"\w+", " ".join(texts)))


def _nodes(tree: Any, kind: str) -> Iterator[Node]:
    """Every element of one kind, in order."""
    if isinstance(tree, dict):
        if tree.get("t") == kind:
            yield tree
        tree = list(tree.values())
    for branch in tree if isinstance(tree, list) else []:
        yield from _nodes(branch, kind)


def _code(tree: Any) -> list[str]:
    return [cell_key(node["c"][1]) for node in _nodes(tree, "CodeBlock")]


def _name(block: Node) -> str:
    return block["c"][0][0] if block["t"] in ("Div", "Figure", "Table", "CodeBlock") else ""


def _is(block: Node, kind: str) -> bool:
    return block["t"] == "Div" and kind in block["c"][0][1]
