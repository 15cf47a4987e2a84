"""What a mark is given, as NumPy columns: positions (numbers or dates) and colours."""

import datetime
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kdelib.colors import CLUSTER_COLORS, CLUSTER_SHAPES, paint
from kdelib.figures.figure import Spec
from kdelib.samples import Array, as_floats, is_missing

Column: TypeAlias = NDArray[Any]

_LOOKS = len(CLUSTER_COLORS) * len(CLUSTER_SHAPES)  # clusters that look different; more start over
_LEGEND: Spec = {"orient": "top", "title": None, "symbolOpacity": 0.85}
_LEGEND["columns"] = {"expr": "floor(max(width, 280) / 90)"}


def positions(values: Any, name: str) -> tuple[Array, bool]:
    """Numbers for an axis, and whether they stand for dates, in milliseconds since 1970."""
    array = np.asarray(values)
    if array.dtype.kind == "O" and any(isinstance(v, datetime.date) for v in array.flat):
        array = np.array([_clock_time(v) for v in array.flat], "M8[ms]").reshape(array.shape)
    if array.dtype.kind == "M":
        return (array - np.datetime64(0, "ms")) / np.timedelta64(1, "ms"), True
    if text := next((v for v in array.flat[:50] if isinstance(v, str)), None):
        raise TypeError(
            f"{name} must hold numbers or dates; got the text {str(text)!r}. Convert it, or "
            "number the categories and name them with Axis(ticks={0: 'first', 1: 'second'})."
        )
    return np.array(as_floats(values, name)), False


def _clock_time(value: Any) -> Any:
    """A date or time as its own clock showed it, or None if it is missing."""
    if is_missing(value):
        return None
    return value.replace(tzinfo=None) if isinstance(value, datetime.datetime) else value


def words(values: Any) -> Column:
    """Anything as text, in which a missing value is called so."""
    array = np.asarray(values)
    if array.dtype.kind in "Of":
        texts = ["missing" if is_missing(value) else _word(value) for value in array.flat]
        return np.array(texts, dtype=str).reshape(array.shape)
    return (
        np.datetime_as_string(array, unit="auto") if array.dtype.kind == "M" else array.astype(str)
    )


def _word(value: Any) -> str:
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def coloring(color: ArrayLike, *, shaped: bool) -> tuple[dict[str, Column], Spec]:
    """The column and the encodings for one colour per mark, and a shape too if `shaped`."""
    values = np.asarray(color)
    if not values.size and values.dtype.kind in "fO":  # there is no telling names from numbers
        return {}, {}
    if values.dtype.kind in "OUST" and not all(isinstance(v, int) for v in values.flat):
        names = words(values)
        if names.size and np.strings.startswith(names, "#").all():
            return {"paint": names}, {"color": {"field": "paint", "type": "nominal", "scale": None}}
        by_name = {"field": "name", "type": "nominal", "legend": _LEGEND}
        shapes = {"shape": by_name | {"scale": {"range": CLUSTER_SHAPES}}}
        return {"name": names}, {"color": by_name} | (shapes if shaped else {})
    numbers = np.nan_to_num(as_floats(values, "color"), nan=-1)
    if np.any(numbers % 1):
        raise ValueError(
            f"color must be a role, a '#rrggbb' colour, or a name or whole number for each mark; "
            f"got {numbers[numbers % 1 > 0][0]:g}. For a scale of colours, use an Altair layer."
        )
    shapes = {"shape": _by_cluster("circle", CLUSTER_SHAPES)} if shaped else {}
    clusters = np.where(numbers < 0, -1, numbers % _LOOKS).astype(int)
    return {"cluster": clusters}, {"color": _by_cluster(paint("guide"), CLUSTER_COLORS)} | shapes


def _by_cluster(none: str, options: list[str]) -> Spec:
    """An encoding that gives cluster i the same option in every figure, and label -1 its own."""
    looks = [none, *options * (_LOOKS // len(options))]
    scale = {"domain": list(range(-1, _LOOKS)), "range": looks}
    return {"field": "cluster", "type": "nominal", "scale": scale, "legend": None}


def same_length(columns: dict[str, Any]) -> dict[str, Column]:
    """Flat columns, in which a single value is repeated and what is not finite is None."""
    arrays = [np.atleast_1d(column) for column in columns.values()]
    try:
        flat = [array.flatten() for array in np.broadcast_arrays(*arrays)]
    except ValueError:
        shapes = {name: array.shape for name, array in zip(columns, arrays, strict=True)}
        raise ValueError(f"The arrays of a mark must have one length; got {shapes}.") from None
    return dict(zip(columns, map(with_gaps, flat), strict=True))


def with_gaps(column: Column) -> Column:
    """The column as JSON can hold it."""
    if column.dtype.kind != "f" or (finite := np.isfinite(column)).all():
        return column
    return np.where(finite, column, np.array(None))
