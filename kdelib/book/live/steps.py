"""A chapter as a list of statements, and which of them some code needs. Runs in the page too."""

import dis
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from types import CodeType

RANDOM, SETTINGS = "<random>", "<settings>"  # state that libraries keep, treated as two names
TITLES = {"scipy": "SciPy", "sklearn": "scikit-learn", "PIL": "Pillow", "matplotlib": "Matplotlib"}
TITLES |= {"pandas": "pandas", "seaborn": "seaborn"}  # so that all the everyday libraries are here


@dataclass
class Step:
    """One top-level statement, and what it did in the build.

    `writes` has each name that it bound or changed, with the names that the value will look up
    when it is called. `lacks` is what it used that the page does not have.
    """

    code: str
    reads: list[str] = field(default_factory=list)
    writes: dict[str, list[str]] = field(default_factory=dict)
    files: list[str] = field(default_factory=list)
    lacks: str = ""
    in_solution: bool = False


def title(module: str) -> str:
    """A module as a reader knows it."""
    name = module if module.startswith("kdelib.") else module.split(".")[0]
    return TITLES.get(name, name)


def needed(
    steps: Sequence[Step], names: Iterable[str], before: int, *, exercise: bool = False
) -> list[int]:
    """The steps to run, in order, for `names` to be as they were just before step `before`.

    An exercise is not given what a solution made.

    >>> steps = [Step("a = 1", [], {"a": []}), Step("b = 2", [], {"b": []}),
    ...          Step("c = a", ["a"], {"c": []}), Step("a = 3", [], {"a": []})]
    >>> needed(steps, ["c"], before=4)
    [0, 2]
    """
    wanted = {(name, before) for name in [*names, SETTINGS]}
    seen, found = set(wanted), set()
    while wanted:
        name, at = wanted.pop()
        writers = [i for i in range(at) if name in steps[i].writes]
        writers = [i for i in writers if not (exercise and at == before and steps[i].in_solution)]
        for i in writers[-1:]:
            found.add(i)
            more = {(late, at) for late in steps[i].writes[name]}
            more |= {(read, i) for read in steps[i].reads}
            wanted |= more - seen
            seen |= more
    return sorted(found)


def reads(code: CodeType, *, calls: bool = True) -> set[str]:
    """The global names that code looks up before it has set them itself.

    With `calls`, also those that its functions look up.
    """
    found, stored = set(), set()
    for operation, name in _names(code, calls):
        if operation == "STORE_NAME":
            stored.add(name)
        elif name not in stored:
            found.add(name)
    return found


def _names(code: CodeType, calls: bool) -> Iterator[tuple[str, str]]:
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("LOAD_NAME", "LOAD_GLOBAL", "DELETE_NAME", "STORE_NAME"):
            yield instruction.opname, instruction.argval
        elif calls and isinstance(instruction.argval, CodeType):
            yield from (("LOAD_GLOBAL", name) for name in reads(instruction.argval))
