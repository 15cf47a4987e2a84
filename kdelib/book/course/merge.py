"""Three-way merges: the `base` that a course began with, its own version `mine`, and the `new`."""

import ast
import io
import re
import tempfile
from contextlib import suppress
from typing import Any

import pygit2
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

ENDING = 200  # bytes enough to recognise where a text used to end
CODE = re.compile(rb"(?ms)^``+\{python[^\n]*\n(.*?)^```|`\{python\} ([^`\n]*)`")
ABSENT = object()


def merge_text(base: bytes, mine: bytes, new: bytes) -> bytes | None:
    """Both sides' changes, or None if they clash. What was added at the end stays at the end."""
    ends = [text[-ENDING:] for text in (base, new) if text and text[-ENDING:] in mine]
    cut = max((mine.rindex(end) + len(end) for end in ends), default=len(mine))
    merged = _merge_lines(base, mine, new)
    if merged is None and (head := _merge_lines(base, mine[:cut], new)) is not None:
        merged = head + mine[cut:]
    if merged is None or _undefined(merged) - _undefined(mine) - _undefined(new):
        return None
    return merged


def _merge_lines(*versions: bytes) -> bytes | None:
    """As git merges."""
    with tempfile.TemporaryDirectory() as folder:
        store = pygit2.init_repository(folder, bare=True)
        blobs = [store.create_blob(text) for text in versions]
        base, mine, new = [pygit2.IndexEntry("f", id, pygit2.enums.FileMode.BLOB) for id in blobs]
        try:
            result: Any = store.merge_file_from_index(base, mine, new)
        except UnicodeDecodeError:
            return None
        return result.contents.encode() if result.automergeable else None


def _undefined(chapter: bytes) -> set[str]:
    """The names that a chapter's code reads and never sets. A merge must add none."""
    nodes: list[ast.AST] = []
    for cell, inline in CODE.findall(chapter):
        with suppress(SyntaxError):
            nodes += ast.walk(ast.parse(re.sub(rb"(?m)^[%!].*", b"", cell or inline)))
    names = [(node.id, node.ctx) for node in nodes if isinstance(node, ast.Name)]
    given = {getattr(node, field, None) for node in nodes for field in ("name", "asname", "arg")}
    given |= {name for name, use in names if isinstance(use, ast.Store)}
    return {name for name, _ in names if name not in given}


def merge_settings(base: bytes, mine: bytes, new: bytes) -> bytes:
    """_quarto.yml, merged setting by setting. Where both sides changed one, the course's stays."""
    before, own, after = [read_yaml(text) for text in (base, mine, new)]
    after["book"]["chapters"] = before["book"]["chapters"]  # those are the course's to choose
    merged = _merge_values(before, own, after)
    return mine if merged == read_yaml(mine) else write_yaml(merged)


def _merge_values(base: Any, mine: Any, new: Any) -> Any:
    if base == new:
        return mine
    if isinstance(mine, dict) and isinstance(new, dict):
        base = base if isinstance(base, dict) else {}
        for key in [*new, *(key for key in base if key not in new)]:
            value = _merge_values(*[side.get(key, ABSENT) for side in (base, mine, new)])
            if value is ABSENT:
                mine.pop(key, None)
            elif value is not mine.get(key, ABSENT):
                mine[key] = value
    elif mine == base:
        return new
    elif isinstance(mine, list) and base in mine and isinstance(new, str):  # one became several
        mine[mine.index(base)] = new
    elif all(isinstance(side, list) for side in (base, mine, new)):
        for item in [item for item in base if item in mine and item not in new]:
            mine.remove(item)
        mine.extend([item for item in new if item not in base and item not in mine])
    return mine


def _yaml() -> YAML:
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 10_000
    yaml.indent(mapping=2, sequence=4, offset=2)
    return yaml


def read_yaml(text: bytes) -> Any:
    """Settings that remember their comments and quotes, for `write_yaml`."""
    try:
        return _yaml().load(text)
    except YAMLError as error:
        raise ValueError(f"_quarto.yml is not valid YAML: {error}") from error


def write_yaml(settings: Any) -> bytes:
    _yaml().dump(settings, text := io.BytesIO())
    return text.getvalue()
