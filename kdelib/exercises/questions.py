"""The questions that an author asks. Each tries its own key on the solution and on each mistake."""

import dis
import inspect
import io
import json
import re
import string
import textwrap
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from types import CodeType
from typing import Any

from kdelib.exercises.marking import Key, call, mark, pack, unpack
from kdelib.exercises.values import LARGEST, Plain, is_number, plain, shown

Function = Callable[..., object]
Range = tuple[float, float, str | None]  # from, to, and the word for an answer in between

ROUNDING = 1e-9
MAX_KEY = 100_000  # characters, all of which go into the page
NOTED = "Noted. Solutions are withheld, so this is not marked here."


class Question:
    """One thing to answer. `key` holds the answer, and `open_key` only what anyone may see."""

    def __init__(self, key: Key, open_key: Key, **wording: object) -> None:
        self.key, self.open_key, self.wording = key, open_key, wording

    def verify(self, answer: object, mistakes: Sequence[tuple[object, str]]) -> None:
        """Mark the solution and the mistakes as a student's would be."""
        key, label = unpack(pack(self.key)), self.key["label"]
        if word := mark(answer, key):
            raise ValueError(
                f"The check of {label!r} fails its own solution: {word} "
                "If the result is random, widen `within`."
            )
        for mistake, word in mistakes:
            if not isinstance(word, str) or not word.strip():
                raise ValueError(f"mistakes must map each to its word; {label!r} has {word!r}.")
            if (said := mark(mistake, key)) != word:
                raise ValueError(
                    f"The check of {label!r} cannot tell the mistake {word!r} from "
                    f"{repr(said) if said else 'the solution'}. "
                    "Narrow `within`, or add a test on which they differ."
                )


class Number(Question):
    """A number to type, right if it is `within` so much of `answer`.

    By default an integer must be exact, and any other number within 1%.
    `mistakes` maps wrong numbers to the word that each gets.
    """

    def __init__(
        self,
        label: str,
        answer: float,
        *,
        within: float | None = None,
        mistakes: Mapping[float, str] | None = None,
    ) -> None:
        right = _finite("answer", answer)
        wrong = [(_finite("a mistake", value), word) for value, word in (mistakes or {}).items()]
        within = 0 if within is None and isinstance(right, int) else _tolerance(within)
        ranges = [_around(value, within, word) for value, word in [(right, None), *wrong]]
        ranges += _other_misses(right, within)
        about = {"kind": "number", "label": label}
        super().__init__(
            about | {"ranges": ranges, "praise": "Right."}, about | {"ranges": [], "praise": NOTED}
        )
        self.verify(right, wrong)


class Choice(Question):
    """One option to pick: `answer`, or one of `mistakes`, which maps wrong options to words.

    The options are shown sorted, so that their order tells nothing.
    """

    def __init__(self, label: str, answer: object, *, mistakes: Mapping[Any, str]) -> None:
        words = {str(answer): None} | {str(option): word for option, word in mistakes.items()}
        if not 1 < len(words) == len(mistakes) + 1 <= 26:
            raise ValueError(
                f"{label!r} needs from 1 to 25 mistakes, all different from each other and from "
                f"the answer {answer!r}; got {list(mistakes)}."
            )
        options = sorted(words, key=_natural_order)
        ranges = [(i, i, words[option]) for i, option in enumerate(options)]
        about = {"kind": "choice", "label": label, "options": len(options)}
        super().__init__(
            about | {"ranges": ranges, "praise": "Right."},
            about | {"ranges": [], "praise": NOTED},
            options=options,
        )
        letters = dict(zip(options, string.ascii_uppercase, strict=False))
        self.verify(letters[str(answer)], [(letters[str(o)], w) for o, w in mistakes.items()])


class Code(Question):
    """A function to write, right if it gives what `solution` gives on `examples` and `tests`.

    Each of those is a list of cases: a tuple of arguments, or a lone argument.
    Examples are public, with their results; tests are as secret as the solution.
    `mistakes` maps wrong functions to words. `starter` is by default the solution's `def` line.
    """

    def __init__(
        self,
        solution: Function,
        *,
        examples: Sequence[object],
        tests: Sequence[object],
        starter: str | None = None,
        within: float | None = None,
        mistakes: Mapping[Function, str] | None = None,
    ) -> None:
        name = getattr(solution, "__name__", "")
        if not (inspect.isfunction(solution) and name.isidentifier()):
            raise ValueError(f"solution must be a function made with def; got {solution!r}.")
        public, secret = _cases("examples", examples), _cases("tests", tests)
        about = {"kind": "code", "label": name, "examples": len(public)}
        about["within"] = _tolerance(within) or ROUNDING

        def key(cases: list[Plain], wrong: Mapping[Function, str], praise: str) -> Key:
            known = [([call(f, case) for case in cases], word) for f, word in wrong.items()]
            results = [call(solution, case) for case in cases]
            return about | {"cases": cases, "results": results, "mistakes": known, "praise": praise}

        starter = textwrap.dedent(starter or _empty(solution)).strip()
        chapter = solution.__globals__.keys() - {name}
        given = _names(compile(starter, "<starter>", "exec")) & chapter
        super().__init__(
            key(public + secret, mistakes or {}, "Right. It passes every test."),
            key(public, {}, "It works on the examples. The other tests are withheld."),
            starter=starter,
            uses=" ".join(sorted(given | _names(solution.__code__) & chapter)),
            open_uses=" ".join(sorted(given)),
        )
        _require_portable(self.key)
        self.verify(solution, list((mistakes or {}).items()))
        _require_unsolved(starter, solution.__globals__, self.key)


@dataclass(frozen=True, repr=False)
class Asked:
    """An exercise's questions. It displays as data, which exercises.lua lays out."""

    questions: tuple[Question, ...]
    hint: str | None

    def _repr_markdown_(self) -> str:
        parts = [
            {"kind": q.key["kind"], "label": q.key["label"], **q.wording}
            | {"key": pack(q.key), "open_key": pack(q.open_key)}
            | {"ranges": json.dumps(q.key.get("ranges", []))}
            for q in self.questions
        ]
        data = json.dumps({"parts": parts, "hint": self.hint or ""})
        return f"```{{=kdelib-ask}}\n{data}\n```"


def ask(*questions: Question, hint: str | None = None) -> Asked:
    """Give the exercise above its boxes and checks. Make this the last line of a hidden cell."""
    if not questions or not all(isinstance(question, Question) for question in questions):
        raise ValueError(f"ask takes one or more of Number, Choice and Code; got {questions!r}.")
    if not all(
        isinstance(text, str) for text in [hint or "", *(q.key["label"] for q in questions)]
    ):
        raise ValueError(
            "The hint, and the label that a Number or Choice takes first, must be text."
        )
    if sum(isinstance(question, Code) for question in questions) > 1:
        raise ValueError("An exercise can have only one Code. Make an exercise of each function.")
    return Asked(questions, hint)


def _finite(name: str, value: object) -> Any:
    number = plain(value)
    if not is_number(number):
        raise ValueError(f"{name} must be one finite number; got {shown(number)}.")
    return number


def _tolerance(within: float | None) -> float | None:
    if within is not None and _finite("within", within) < 0:
        raise ValueError(f"within must be 0 or more; got {within}.")
    return None if within is None else float(within)


def _around(value: float, within: float | None, word: str | None, times: float = 1) -> Range:
    reach = times * (0.01 * abs(value) if within is None else within)
    reach += 1e-12 * (abs(value) or 1)
    return value - reach, value + reach, word


def _other_misses(right: float, within: float | None) -> list[Range]:
    """Words for the slips that any number invites, and then for all other answers."""
    ranges = [_around(-right, within, "Check the sign.")]
    if 0 < right <= 1 and within != 0:
        low, high, _ = _around(right, within, None)
        word = "If you mean a percentage, divide it by 100."
        ranges.append((max(100 * low, 1 + ROUNDING), 100 * high, word))
    close = _around(right, within, "Close. Work it out, or read it off, more finely.", times=3)
    return [close, *ranges, (-LARGEST, right, "Too low."), (right, LARGEST, "Too high.")]


def _natural_order(option: str) -> list[str | float]:
    """Alphabetical order, in which 9 comes before 10, and 300 before 3,000."""
    pieces = re.split(r"(\d+(?:\.\d+)?)", re.sub(r"(?<=\d),(?=\d{3})", "", option.casefold()))
    return [*(float(piece) if i % 2 else piece for i, piece in enumerate(pieces)), option]


def _cases(name: str, cases: Sequence[object]) -> list[Plain]:
    if not isinstance(cases, list) or not cases:
        raise ValueError(f"{name} must be a list of one or more cases; got {shown(plain(cases))}.")
    return [plain(case if isinstance(case, tuple) else (case,)) for case in cases]


def _empty(function: Function) -> str:
    """A function with no body, and no annotations, which print under other names."""
    parameters = inspect.signature(function).parameters.values()
    signature = inspect.Signature([p.replace(annotation=p.empty) for p in parameters])
    return f"def {function.__name__}{signature}:\n    ..."


def _names(code: CodeType) -> set[str]:
    """The global names that some code reads, in the functions that it defines too."""
    steps = dis.get_instructions(code)
    own = {step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
    return own.union(*(_names(inner) for inner in code.co_consts if isinstance(inner, CodeType)))


def _require_portable(key: Key) -> None:
    try:
        size = len(pack(key))
    except TypeError as error:
        raise ValueError(
            f"{key['label']} must take and return numbers, text, or arrays, tuples and dicts of "
            f"those. {error}."
        ) from None
    if size > MAX_KEY:
        raise ValueError(
            f"The tests of {key['label']} would add {size // 1000:,} kB to the page, and the limit "
            f"is {MAX_KEY // 1000}. Test on a few hundred values."
        )


def _require_unsolved(starter: str, chapter: dict[str, Any], key: Key) -> None:
    """The starter must run, define the function, and leave the student something to do."""
    names = {name: value for name, value in chapter.items() if name != key["label"]}
    with redirect_stdout(io.StringIO()):
        exec(compile(starter, "<starter>", "exec"), names)
    if key["label"] not in names:
        raise ValueError(f"The starter must define {key['label']}.")
    if mark(names[key["label"]], key) is None:
        raise ValueError(f"The starter of {key['label']} already passes its tests.")
