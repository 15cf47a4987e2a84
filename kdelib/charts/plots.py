"""Plots: layers on a pair of axes, and plots side by side."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import altair as alt
import numpy as np

from kdelib.charts.columns import positions
from kdelib.charts.layers import (
    Layer,
    Wish,
    altairs_axis,
    altairs_marks,
    fitted,
    is_dated,
    own_marks,
    table_of,
)
from kdelib.charts.marks import DATES, layer
from kdelib.charts.results import Result, as_layer
from kdelib.charts.showing import Shown
from kdelib.charts.specs import AXES, NOTHING, SHAPED, properties
from kdelib.figures.figure import HALF_WIDTH, HEIGHT, WIDTH, Spec

_TICKS = {"x": "max(5, width / 75)", "y": "5"}  # about how many, as Vega expressions


class Plot(Shown, alt.LayerChart):
    """What `plot` returns."""


class Panels(Shown, alt.ConcatChart):
    """What `panels` returns."""


@dataclass(frozen=True)
class Axis:
    """An axis with its title, and optionally its `domain` (low, high), a `log` scale,
    `ticks` (positions, or a dict from position to label) and a d3 number or time `format`."""

    title: str
    domain: Sequence[Any] | None = None
    log: bool = False
    ticks: Sequence[Any] | Mapping[Any, str] | None = None
    format: str | None = None

    def channel(self, xy: str, dated: bool) -> Spec:
        """The Vega-Lite encoding of this axis."""
        scale: Spec = {"type": "log"} if self.log else {"zero": False}
        scale = dict(DATES["scale"]) if dated else scale  # type: ignore[arg-type]
        scale["nice"] = self.domain is None and not self.log and not dated
        axis: Spec = {"title": self.title}
        axis["tickCount"] = {"expr": _TICKS[xy] if self.ticks is None else "100"}  # drop none
        if self.domain is not None:
            scale["domain"] = _numbers(self.domain, "domain", dated)
            if self.log and min(scale["domain"]) <= 0:
                raise ValueError(f"A log axis needs a positive domain; got {self.domain}.")
        if self.ticks is not None:
            axis["values"] = _numbers(self.ticks, "ticks", dated)
        if isinstance(self.ticks, Mapping):
            words = json.dumps([*map(str, self.ticks.values())])
            axis["labelExpr"] = f"{words}[indexof({axis['values']}, +datum.value)]"
        if self.format:
            axis["format"] = self.format
        elif not dated and (self.log or self.ticks is not None):  # in a way that frames may vary
            axis.setdefault("labelExpr", "datum.label && format(datum.value, ',.12~g')")
        kind = "temporal" if dated else "quantitative"
        return {
            "field": xy,
            "type": kind,
            "scale": scale,
            "axis": axis if self.title or self.ticks != () else None,
        }


def _numbers(values: Any, name: str, dated: bool) -> list[float]:
    """Places on an axis. On one of dates, they may be written as "2020-01-31"."""
    given = [np.datetime64(v) if dated and isinstance(v, str) else v for v in values]
    return [float(positions(value, name)[0]) for value in given]


def plot(
    *layers: Layer | Result | None,
    x: str | Axis | None = None,
    y: str | Axis | None = None,
    title: str | None = None,
    description: str | None = None,
    height: float = HEIGHT,
    aspect: float | None = None,
) -> Plot:
    """Layers, back to front, on shared axes.

    A layer is a mark, an Altair chart, or what `kde`, `kde2d`, `kmeans` or `mean_shift` returns,
    which also titles the axes. A dict of densities is coloured by name, and None is left out.

    The plot is `height` pixels tall at any width, unless `aspect` (height over width) fixes its
    shape. In `explore`, an axis without a domain holds still around all the frames in which it has
    the same title, and the plot's title is the read-out. A plot shown on its own in a book needs
    a `description` for screen readers.

    Examples
    --------
    >>> import kdelib
    >>> chart = plot(kdelib.kde([2.2, 2.8, 3.7, 5.3, 5.7]), x="Length (cm)")
    """
    parts = [(alt.Chart(**NOTHING), {}) if part is None else as_layer(part) for part in layers]
    drawn = [part for part, _ in parts]
    titles = next((titles for _, titles in parts if titles), {"x": "x", "y": "y"})
    colorings = {name for mark in own_marks(drawn) for name in table_of(mark)}
    if {"name", "cluster"} <= colorings:
        raise ValueError("A plot's marks are coloured by name or by cluster number, not both.")
    theirs = altairs_marks([part for part in layers if isinstance(part, Layer)])
    limits, channels, categories = {}, {}, {}
    for xy, given in {"x": x, "y": y}.items():
        wish = altairs_axis(theirs, xy)
        axis = given if isinstance(given, Axis) else _titled(given, wish.title or titles[xy])
        if wish.kind in ("nominal", "ordinal"):  # the layer that has the categories draws the axis
            categories[xy] = {"axis": {"title": axis.title}}
        else:
            channels[xy] = _channel(axis, xy, is_dated(drawn, xy), wish)
            drawn = [fitted(part, xy, channels[xy]) for part in drawn]
            limits[xy] = channels[xy]["scale"].get("domain") or _limits(drawn, xy, axis)
    style = [AXES] if aspect is None else [AXES, SHAPED]
    size: Spec = {"height": height} | ({"width": "container"} if "x" in categories else {})
    if aspect is not None:
        width = min(WIDTH, 420 / aspect)
        size = {"width": width, "height": width * aspect}
    chart = Plot(**size, **_words(title, description))
    chart.layer = [
        layer({"type": "point", "opacity": 0, "style": style}, limits, **channels),
        *drawn,
    ]
    if categories:
        chart["encoding"] = categories
    if "cluster" in colorings and any("color" in mark["encoding"] for mark in theirs):
        chart["resolve"] = {"scale": {"color": "independent", "shape": "independent"}}
    return chart


def _channel(axis: Axis, xy: str, dated: bool, wish: Wish) -> Spec:
    """The encoding of an axis, which Altair's layers must be able to share."""
    channel = axis.channel(xy, dated or wish.kind == "temporal")
    scale = channel["scale"]
    if wish.kind == "temporal" and not dated:
        scale["type"] = "time"  # Altair's dates are on the reader's clock
    if wish.zero and "zero" in scale and axis.domain is None:
        scale["zero"] = True
    return channel


def _limits(layers: Sequence[Layer], xy: str, axis: Axis) -> Sequence[float]:
    """The least and greatest position that the axis must reach."""
    tables = map(table_of, own_marks(layers))
    ends = [table[name] for table in tables for name in (xy, xy + "2") if name in table]
    values = np.concatenate([[], *ends]).astype(float)
    values = values[np.isfinite(values)]
    if axis.log and np.any(values <= 0):
        raise ValueError(
            f"The log axis {axis.title!r} cannot show {values.min():g}. "
            "For bars or areas to rise from its lower end, give it a domain."
        )
    return [values.min(), values.max()] if len(values) else [np.nan, np.nan]


def _titled(given: str | None, default: str) -> Axis:
    """A result with nothing along an axis gives it no title, and it gets no ticks."""
    return Axis(given or default) if given is not None or default else Axis("", (-1, 1), ticks=())


def panels(*plots: Layer, title: str | None = None, description: str | None = None) -> Panels:
    """Plots two to a row, stacked on a phone. For full-width rows use Altair's `top & bottom`."""
    for part in plots:
        if not isinstance(part, Layer):
            raise TypeError(
                f"A panel must be a single plot; got a {type(part).__name__}. "
                "For controls, return the panels from the function that explore calls."
            )
    halves = [_shallow(part) for part in plots]
    for half in halves:
        if isinstance(half.width, int | float) and isinstance(half.height, int | float):
            half.height *= HALF_WIDTH / half.width
        half.width = HALF_WIDTH
    chart = Panels(columns=2, **_words(title, description))
    chart.concat = [*halves]
    return chart


def _shallow(part: Layer) -> Any:
    """A copy that shares its layers. Altair's would copy each of them."""
    if not isinstance(part, Plot):
        return part.copy(deep=False)
    twin = Plot()
    for key, value in properties(part, alt.LayerChart).items():
        twin[key] = value
    return twin


def _words(title: str | None, description: str | None) -> Spec:
    words = {"title": title, "description": description}
    return {key: text for key, text in words.items() if text is not None}
