"""The layers given to `plot`, kdelib's and Altair's: what they need of the axes that they share."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

import altair as alt
import numpy as np

from kdelib.charts.columns import Column
from kdelib.charts.specs import NOTHING, altairs_spec, marks
from kdelib.figures.figure import Spec

Layer: TypeAlias = alt.Chart | alt.LayerChart


class Wish(NamedTuple):
    """What Altair's layers would make of an axis: its title, its type, and if it starts at zero."""

    title: str | None = None
    kind: str | None = None
    zero: bool = False


def own_marks(layers: Sequence[Any]) -> Iterator[Any]:
    """kdelib's marks among the layers."""
    for part in layers:
        if isinstance(part, alt.LayerChart):
            yield from own_marks(part.layer)
        elif isinstance(part.data, dict) and part.data.get("name") is alt.Undefined:
            yield part


def table_of(mark: Any) -> dict[str, Column]:
    return dict(mark.data["values"][0])


def is_dated(layers: Sequence[Layer], xy: str) -> bool:
    """Whether any of kdelib's marks has dates along this axis."""
    return any(_kind(mark, xy) == "temporal" for mark in own_marks(layers))


def _kind(mark: Any, xy: str) -> str | None:
    return channel.get("type") if isinstance(channel := mark.encoding[xy], dict) else None


def altairs_marks(layers: Sequence[Layer]) -> list[Spec]:
    """The specifications of the layers that kdelib did not make."""
    specs = [altairs_spec(part) for part in layers if not any(own_marks([part]))]
    return [{"encoding": spec.get("encoding", {})} | mark for spec in specs for mark in marks(spec)]


def altairs_axis(theirs: Sequence[Spec], xy: str) -> Wish:
    """The first of Altair's layers that uses an axis speaks for it."""
    for mark in theirs:
        channel, shape = mark["encoding"].get(xy, {}), mark["mark"]["type"]
        if "type" in channel and "datum" not in channel:
            title = (channel.get("axis") or {}).get("title") or channel.get("title")
            is_length = shape == "bar" or (shape, xy) == ("area", "y")
            zero = is_length and not channel.get("bin") and xy + "2" not in mark["encoding"]
            return Wish(title or str(channel.get("field", "Count")), channel["type"], zero)
    return Wish()


def fitted(part: Any, xy: str, channel: Spec) -> Any:
    """A layer as an axis can show it. A log axis has no zero, so bars rise from its lower end."""
    scale = channel["scale"]
    has_floor = scale.get("type") == "log" and "domain" in scale
    if not (has_floor or channel["type"] == "temporal") or not any(own_marks([part])):
        return part
    twin = part.copy(deep=False)
    if isinstance(part, alt.LayerChart):
        twin.layer = [fitted(inner, xy, channel) for inner in part.layer]
        return twin
    table = table_of(part)
    if has_floor and xy + "2" in table:
        for name in (xy, xy + "2"):
            table[name] = np.where(table[name] == 0, min(scale["domain"]), table[name])
        twin.data = part.data | {"values": [table]}
    elif not has_floor and _kind(part, xy) == "quantitative":
        if len(table[xy]):
            raise TypeError(f"The {xy} axis has dates, so every mark needs dates for {xy}.")
        return alt.Chart(**NOTHING)  # an empty list holds neither numbers nor dates
    return twin
