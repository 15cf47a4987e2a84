"""Marking an answer against a key, in a notebook, an autograder or the page's Python.

A key is plain data, packed into a string so that a glance at a notebook spoils nothing.
Packing is no secret: where solutions are withheld, the key that is published lacks the answer.
"""

import base64
import io
import json
import string
import traceback
import zlib
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import Any

from kdelib.exercises.values import Plain, agree, is_number, plain, shown, with_arrays

Key = dict[str, Any]
Word = str | None  # what is wrong with an answer, or None if nothing is


def check(answer: object, packed: str, name: str = "") -> bool:
    """Say whether an answer is right, and give a useful word if it is not."""
    key = unpack(packed)
    word = mark(answer, key)
    print(f"{name}: " * bool(name) + (word or key["praise"]))
    return word is None


def grade(answer: object, packed: str) -> None:
    """Raise an AssertionError unless the answer is right, as an autograder expects."""
    if word := mark(answer, unpack(packed)):
        raise AssertionError(word)


def mark(answer: object, key: Key) -> Word:
    """What is wrong with an answer, if anything."""
    if answer is None or answer is ...:
        return "Not answered yet."
    return {"number": _number, "choice": _choice, "code": _code}[key["kind"]](answer, key)


def pack(key: Key) -> str:
    return base64.b64encode(zlib.compress(json.dumps(key).encode(), 9)).decode()


def unpack(packed: str) -> Key:
    key: Key = json.loads(zlib.decompress(base64.b64decode(packed)))
    return key


def call(function: Callable[..., object], arguments: list[Plain]) -> Plain:
    """The result of a function that may print, or change its arguments, to no effect."""
    with redirect_stdout(io.StringIO()):
        return plain(function(*map(with_arrays, arguments)))


def _number(answer: object, key: Key) -> Word:
    """The word of the first range that holds the number. exercises.js does the same."""
    number = plain(answer)
    if not is_number(number):
        return "Give one number, with no quotes or commas, such as 0.25 or 1/4."
    return next((word for low, high, word in key["ranges"] if low <= number <= high), None)


def _choice(answer: object, key: Key) -> Word:
    letters = list(string.ascii_uppercase[: key["options"]])
    letter = str(answer).strip().upper()
    if letter not in letters:
        return f'Give one letter in quotes, from "A" to "{letters[-1]}".'
    return _number(letters.index(letter), key)


def _code(function: object, key: Key) -> Word:
    if not callable(function):
        return f"{key['label']} should be a function; it is {shown(plain(function))}."
    results, calls = [], [f"{key['label']}({', '.join(map(shown, c))})" for c in key["cases"]]
    for text, arguments in zip(calls, key["cases"], strict=True):
        try:
            results.append(call(function, arguments))
        except (Exception, SystemExit) as error:
            return f"{text} stopped{_line(error, function)} with {type(error).__name__}: {error}"
    for i, (got, wanted) in enumerate(zip(results, key["results"], strict=True)):
        if not agree(got, wanted, key["within"]):
            known = [
                word for wrong, word in key["mistakes"] if agree(results, wrong, key["within"])
            ]
            return known[0] if known else _miss(calls[i], got, wanted, i < key["examples"])
    return None


def _miss(text: str, got: Plain, wanted: Plain, is_example: bool) -> str:
    """Only an example shows what was wanted."""
    if got is None or got is ...:
        return f"{text} gives nothing back. End the function with `return` and its result."
    if is_example:
        return f"{text} should give {shown(wanted)}, but gives {shown(got)}."
    return f"The examples work, but {text} gives {shown(got)}, which is not right."


def _line(error: BaseException, function: object) -> str:
    """Where the student's own function had got to."""
    code = getattr(function, "__code__", None)
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code is code]
    return f" at line {lines[-1]}" if lines else ""
