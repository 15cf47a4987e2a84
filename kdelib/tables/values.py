"""What the text of one cell means: a number, an amount, a code, a missing value, or just text."""

import re
from collections.abc import Iterable
from functools import lru_cache


def _in_any_case(words: str) -> frozenset[str]:
    return frozenset(case(w) for w in words.split() for case in (str, str.upper, str.title))


ERRORS = _in_any_case("#n/a #div/0! #value! #ref! #num! #null! #name?")  # of spreadsheets
MISSING = ERRORS | _in_any_case("na n/a n.a. NaN nan null <na> missing ? .")
MISSING = MISSING - {"Na", "Nan"} | {""}  # sodium, and a name
GAPS = _in_any_case("na nan none nil - -- – — .. ... … : *** ****")  # have meanings among words
NO_NUMBER = MISSING | GAPS
TRUE, FALSE = _in_any_case("true"), _in_any_case("false")


def _number(mark: str, groups: str) -> re.Pattern[str]:
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{groups}]\d{{3}})+(?!.*e)|\d+)"
    digits = rf"(?:{whole}(?:[{mark}]\d*)?|[{mark}]\d+)(?:e[-+]?\d+)?"
    return re.compile(rf"[-+−]?(?:{digits}|inf|infinity)", re.ASCII | re.IGNORECASE)


SPACES = " \u00a0\u202f\u2009'’"  # may stand between thousands, whichever the decimal mark
OTHER = {".": ",", ",": "."}
NUMBER = {mark: _number(mark, OTHER[mark] + SPACES) for mark in OTHER}
YEAR = re.compile(r"(18|19|20)\d\d")
UNIT = re.compile(r"[(\[].*|kg|[cmk]m|lbs?|°[CF]|%|€|EUR")  # as it would stand under a name
FOOTNOTE = re.compile(
    r"# |\*+ |©|(data )?(sources?|notes?|quelle|fuente|fonte|bron|anmerkung)\s*:", re.IGNORECASE
)
MONEY = r"[A-Z]{0,2}[$£¥€₹₩₽₺₪₫₱₦฿]|(?:USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|CNY)"
AMOUNT = re.compile(
    rf"(?P<sign>[-+−]?)(?:(?P<before>{MONEY})\s*)?(?P<number>[-+−]?[.,]?\d(?:[\d.,{SPACES}]*\d)?|-)"
    rf"(?:\s*(?P<symbol>{MONEY}|[%‰]|°[CF]?)|\s(?P<word>[^\W\d][^\s\d]{{0,5}}))?"
)


class TableWarning(UserWarning):
    """A table was read, but part of it may not be what its author meant."""


@lru_cache(maxsize=4096)
def marks(cell: str) -> frozenset[str]:
    """The decimal marks under which the cell is a number: both for 1,234, and neither for text."""
    return frozenset(mark for mark, number in NUMBER.items() if number.fullmatch(cell))


def is_word(cell: str) -> bool:
    """Whether the cell is neither a number nor missing."""
    return cell not in NO_NUMBER and not marks(cell)


def is_name(cell: str) -> bool:
    """Whether the cell is a word, and not a number with a unit."""
    return cell not in NO_NUMBER and not is_amount(cell)


@lru_cache(maxsize=4096)
def undress(cell: str) -> tuple[str, str]:
    """The number in an amount, and its unit. Accountants put a loss in brackets.

    Examples
    --------
    >>> undress("($1,200.50)"), undress("12 %"), undress("Oslo")
    (('-1,200.50', '$'), ('12', '%'), ('Oslo', ''))
    """
    bracketed = re.fullmatch(rf"({MONEY})?\s*\(([^-+−]+)\)", cell)
    found = AMOUNT.fullmatch(f"-{bracketed[1] or ''}{bracketed[2]}" if bracketed else cell)
    if not found or is_word(number := found["sign"] + found["number"]):
        return cell, ""
    return number, " ".join(filter(None, found.group("before", "symbol", "word")))


def is_amount(cell: str) -> bool:
    """Whether the cell is a number, with a unit or without."""
    return bool(marks(cell) or marks(undress(cell)[0]))


def mostly_amounts(cells: Iterable[str]) -> bool:
    """Whether numbers, with units or without, outnumber words."""
    return sum(1 if is_amount(cell) else -1 for cell in cells if cell not in NO_NUMBER) > 0


def proven_marks(cells: Iterable[str]) -> set[str]:
    """The marks that some cell must be using: 12,5 proves the comma, and 1,250 nothing."""
    return {mark for found in map(marks, cells) if len(found) == 1 for mark in found}


def is_two_faced(cell: str) -> bool:
    """Whether the cell is one number with a decimal point, and another with a decimal comma."""
    return len(marks(cell)) == 2 and ("." in cell or "," in cell)


def are_codes(cells: Iterable[str]) -> bool:
    """Whether cells that could all be numbers are labels, such as 01001 or 1E1."""
    filled = [cell for cell in cells if cell not in NO_NUMBER]
    whole = all(re.fullmatch(r"\d+([eE]\d+)?", cell) for cell in filled)
    return whole and any(re.match(r"0\d|\d+E", cell) for cell in filled)
