"""The reference appendix, written from NumPy-style docstrings."""

import inspect
import re
from collections.abc import Iterator, Mapping, Sequence
from types import ModuleType
from typing import Any

SECTION = re.compile(r"^(\w[\w ]*)\n-{3,}\n", re.MULTILINE)
ENTRY = re.compile(r"^(\S[^\n]*?)(?: : ([^\n]*))?$((?:\n +[^\n]*)*)", re.MULTILINE)


def reference(package: ModuleType, sections: Mapping[str, Sequence[str]]) -> str:
    """Markdown for every public function and class of `package`, by the module that defines it.

    What `sections` does not list comes last, so that a course's page outlives new modules.
    """
    public = [getattr(package, name) for name in package.__all__]
    left = [item for item in public if callable(item)]
    left.sort(key=inspect.isclass)  # functions first, then the results that they return
    prefix, parts = package.__name__.rpartition(".")[2], []
    for title, modules in [*sections.items(), (f"More in {prefix}", ["kdelib"])]:
        items = [item for name in modules for item in left if name in item.__module__.split(".")]
        parts += [f"## {title}"] if items else []
        for item in dict.fromkeys(items):
            parts += _describe(item, f"{prefix}.{item.__name__}")
            left.remove(item)
    return "\n\n".join(parts) + "\n"


def _describe(item: Any, name: str, level: int = 3) -> Iterator[str]:
    yield f"{'#' * level} `{name}` {{#{name.replace('.', '-')}{'-class' * inspect.isclass(item)}}}"
    if inspect.isfunction(item):
        yield f"```python\n{item.__name__}{_signature(item)}\n```"
    summary, *sections = SECTION.split(inspect.getdoc(item) or "")
    yield summary
    for title, text in zip(sections[::2], sections[1::2], strict=True):
        if title == "Examples":
            yield f"```python\n{text.strip()}\n```"
        elif title in ("Parameters", "Attributes", "Returns"):
            yield f"**{title}**\n\n" + "\n".join(_entry(*entry) for entry in ENTRY.findall(text))
        else:
            yield text
    for key, member in vars(item).items() if inspect.isclass(item) else ():
        if not key.startswith("_") and inspect.isfunction(member) and member.__doc__:
            yield from _describe(member, f"{item.__name__}.{key}", level + 1)


def _entry(name: str, kind: str, text: str) -> str:
    return f"- `{name}`{f' (*{kind}*)' if kind else ''}: {' '.join(text.split())}"


def _signature(function: Any) -> inspect.Signature:
    """Names and defaults only: the docstring gives the types in words."""
    parameters = inspect.signature(function).parameters.values()
    return inspect.Signature(
        [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    )
