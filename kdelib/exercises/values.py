"""What goes into a student's function and comes out of it, as plain data that JSON can carry."""

import math
import sys
import textwrap
from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

Plain = Any  # None, a number, text, or lists and dicts of those
LARGEST: Any = sys.float_info.max


def plain(value: object) -> Plain:
    """Arrays, columns and tuples as lists, and NumPy's numbers as Python's. The rest is kept."""
    if hasattr(value, "__array__"):
        value = np.asarray(value).tolist()
    if isinstance(value, Mapping):
        return {str(name): plain(part) for name, part in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(part) for part in value]
    return value


def with_arrays(value: Plain) -> Any:
    """A fresh copy in which lists are arrays, as a function of data expects."""
    if isinstance(value, dict):
        return {name: with_arrays(part) for name, part in value.items()}
    if not isinstance(value, list):
        return value
    try:
        return np.array(value)
    except ValueError:  # rows of different lengths
        return [with_arrays(part) for part in value]


def is_number(value: Plain) -> bool:
    """Whether a value is one finite number, and not merely True or False."""
    return isinstance(value, Real) and not isinstance(value, bool) and abs(value) <= LARGEST


def agree(got: Plain, wanted: Plain, within: float) -> bool:
    """Whether two values have one shape, and numbers that match to six digits or `within`."""
    if isinstance(got, Real) and isinstance(wanted, Real):
        both_missing = math.isnan(got) and math.isnan(wanted)
        return both_missing or math.isclose(got, wanted, rel_tol=1e-6, abs_tol=within)
    if isinstance(got, dict) and isinstance(wanted, dict):
        return got.keys() == wanted.keys() and all(agree(got[k], wanted[k], within) for k in got)
    if isinstance(got, list) and isinstance(wanted, list):
        pairs = zip(got, wanted, strict=False)
        return len(got) == len(wanted) and all(agree(*pair, within) for pair in pairs)
    return type(got) is type(wanted) and bool(got == wanted)


def shown(value: Plain) -> str:
    """A value as a student would type it, with long lists cut short."""
    if isinstance(value, list):
        rest = [f"… {len(value):,} in all"] if len(value) > 12 else []
        return f"[{', '.join([*map(shown, value[: 3 if rest else 12]), *rest])}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{name!r}: {shown(part)}' for name, part in value.items())}}}"
    return f"{value:.7g}" if isinstance(value, float) else textwrap.shorten(repr(value), 80)
