"""Marks: arrays in, one Altair layer out.

Positions are numbers or dates. `color` is a role from `COLORS` or a "#rrggbb" colour, or else for
each mark a cluster number, a name or a "#rrggbb" colour. `hover` is the text that pointing at a
mark shows. Other keywords are Vega-Lite mark properties, such as `opacity` or `strokeDash`.
"""

import inspect
from collections.abc import Sequence
from typing import Any, Protocol, TypeAlias

import altair as alt
import numpy as np
from numpy.typing import ArrayLike

from kdelib.charts.columns import coloring, positions, same_length, words
from kdelib.charts.png import ink_as_png
from kdelib.colors import paint
from kdelib.samples import Array, as_floats

Color: TypeAlias = str | ArrayLike
Extent: TypeAlias = Sequence[Sequence[float]]

_STYLES = frozenset(inspect.signature(alt.MarkDef).parameters) | {"hover"}
_NO_CHANNELS = alt.FacetedEncoding()  # to copy: a new one is validated, which takes far longer
_NUMBERS = {"type": "quantitative", "stack": None}
DATES = {"type": "temporal", "scale": {"type": "utc"}}
_CHANNELS: dict[str, dict[str, Any]] = {
    "x": _NUMBERS,
    "y": _NUMBERS,
    "x2": {},
    "y2": {},
    "size": {"type": "quantitative", "scale": None},
    "opacity": {"type": "quantitative", "scale": None},
    **{name: {"type": "nominal"} for name in ("text", "url", "detail", "tooltip")},
}


class Bins(Protocol):
    """What `hexbin` and `square_bins` return."""

    @property
    def x(self) -> ArrayLike: ...
    @property
    def y(self) -> ArrayLike: ...
    @property
    def counts(self) -> ArrayLike: ...
    @property
    def outline(self) -> Array: ...


def layer(mark: dict[str, Any], columns: dict[str, Any], **encoding: Any) -> alt.Chart:
    """A layer whose columns are named after their channels, so no name of the user's is a field."""
    if unknown := set(mark) - _STYLES:
        raise TypeError(f"Not a Vega-Lite mark property: {', '.join(sorted(unknown))}.")
    mark, columns, channels = {"clip": True} | mark, dict(columns), dict(_CHANNELS)
    for name in columns.keys() & {"x", "y", "x2", "y2"}:
        columns[name], dated = positions(columns[name], name)
        if dated and name in "xy":
            channels[name] = DATES
    for name in ("size", "opacity"):
        if not isinstance(mark.get(name, 0), int | float) and np.ndim(mark[name]):
            columns[name] = as_floats(mark.pop(name), name)
    if (hover := mark.pop("hover", None)) is not None:
        columns["tooltip"] = words(hover)
    if isinstance(mark.get("color"), str):
        mark["color"] = paint(mark["color"])
    elif "color" in mark:
        shaped = mark["type"] == "point" and "shape" not in mark
        column, colors = coloring(mark.pop("color"), shaped=shaped)
        columns, encoding = columns | column, colors | encoding
    fields = {name: {"field": name} | channels[name] for name in columns if name in channels}
    encoded = _NO_CHANNELS.copy(deep=False)
    for channel, definition in (fields | encoding).items():
        encoded[channel] = definition
    # One row of whole columns. Given a name, even none, Altair leaves it in place.
    data = {"name": alt.Undefined, "values": [same_length(columns)]}
    spread = [{"flatten": list(columns)}]
    return alt.Chart(data, encoded, mark, transform=spread)  # type: ignore[arg-type]


def stack(*layers: Any) -> alt.LayerChart:
    """Layers, back to front. Altair's constructor would copy each one several times over."""
    chart = alt.LayerChart()
    chart.layer = list(layers)
    return chart


def points(x: ArrayLike, y: ArrayLike, *, color: Color = "data", **style: Any) -> alt.Chart:
    """Dots. `size` (area in square pixels) and `opacity` may be arrays. Groups get shapes too."""
    mark = {"type": "point", "filled": True, "size": 30, "opacity": 1, "color": color}
    return layer(mark | style, {"x": x, "y": y})


def centers(x: ArrayLike, y: ArrayLike, *, color: Color = "ink", **style: Any) -> alt.Chart:
    """Cluster centres or modes: crosses with a white rim, which stand out from any cloud."""
    cross = {"shape": "cross", "size": 190, "stroke": "#ffffff", "strokeWidth": 1.5, "clip": False}
    return points(x, y, color=color, **cross | style)


def rug(x: ArrayLike, *, color: Color = "data", **style: Any) -> alt.Chart:
    """A tick on the x axis for each value."""
    ends = {"y": "height", "y2": "height", "yOffset": -11}
    mark = {"type": "rule", "strokeWidth": 1.5, "opacity": 0.6, "color": color}
    return layer(mark | ends | style, {"x": x})


def line(x: ArrayLike, y: ArrayLike, *, color: Color = "estimate", **style: Any) -> alt.Chart:
    """A line through the points in order: one per row of a 2-D `x` or `y`, or one per colour."""
    mark = {"type": "line", "strokeWidth": 2.2, "strokeJoin": "round", "order": False}
    return _rows(mark | style, color, x=x, y=y)


def area(
    x: ArrayLike, y: ArrayLike, base: ArrayLike = 0, *, color: Color = "estimate", **style: Any
) -> alt.Chart:
    """The region between `y` and `base`. Two-dimensional `y` gives one region per row."""
    return _rows({"type": "area", "opacity": 0.16} | style, color, x=x, y=y, y2=base)


def _rows(mark: dict[str, Any], color: Color, **columns: ArrayLike) -> alt.Chart:
    """With several rows, a colour or a hover text belongs to a row."""
    mark, count = mark | {"color": color}, max(len(np.atleast_2d(c)) for c in columns.values())
    for name in ("color", "hover"):
        if count > 1 and np.ndim(mark.get(name, 0)) == 1:
            mark[name] = np.asarray(mark[name])[:, None]
    return layer(mark, columns | {"detail": np.arange(count)[:, None]})


def curve(x: ArrayLike, y: ArrayLike, *, color: Color = "estimate", **style: Any) -> alt.LayerChart:
    """A density: a line with the area under it tinted."""
    return stack(area(x, y, color=color), line(x, y, color=color, **style))


def polygons(rings: Sequence[ArrayLike], *, color: Color = "estimate", **style: Any) -> alt.Chart:
    """Closed outlines, each an (m, 2) array: contours or Voronoi cells. `filled=True` tints."""
    ring = np.repeat(np.arange(len(rings)), [len(np.asarray(ring)) for ring in rings])
    x, y = np.vstack([np.empty((0, 2)), *rings]).T
    style["color"] = color
    for name in ("color", "hover"):
        if np.ndim(style.get(name, 0)):
            style[name] = np.asarray(style[name])[ring]
    mark = {"type": "line", "interpolate": "linear-closed", "order": False, "strokeWidth": 1.5}
    tint = {"opacity": 0.14} if style.get("filled") else {}
    return layer(mark | tint | style, {"x": x, "y": y, "detail": ring})


def rectangles(
    x: ArrayLike, y: ArrayLike, x2: ArrayLike, y2: ArrayLike, *, color: Color = "data", **style: Any
) -> alt.Chart:
    """Rectangles from the corner (x, y) to the corner (x2, y2)."""
    mark = {"type": "rect", "opacity": 0.35, "stroke": "#ffffff", "color": color}
    return layer(mark | style, {"x": x, "y": y, "x2": x2, "y2": y2})


def histogram(heights: ArrayLike, edges: ArrayLike, **style: Any) -> alt.Chart:
    """The bars of what `numpy.histogram` returns."""
    edges = np.asarray(edges)
    return rectangles(edges[:-1], 0, edges[1:], heights, **style)


def segments(
    x: ArrayLike,
    y: ArrayLike,
    x2: ArrayLike,
    y2: ArrayLike,
    *,
    color: Color = "guide",
    **style: Any,
) -> alt.Chart:
    """Straight strokes from (x, y) to (x2, y2)."""
    mark = {"type": "rule", "strokeWidth": 1.5, "color": color}
    return layer(mark | style, {"x": x, "y": y, "x2": x2, "y2": y2})


def rule(
    *, x: ArrayLike | None = None, y: ArrayLike | None = None, color: Color = "guide", **style: Any
) -> alt.Chart:
    """Dashed lines right across the plot, at each `x` or at each `y`."""
    if (x is None) == (y is None):
        raise TypeError("A rule takes either x or y. For lines both ways, make two rules.")
    mark = {"type": "rule", "strokeDash": [4, 3], "color": color}
    return layer(mark | style, {"y": y} if x is None else {"x": x})


def labels(
    x: ArrayLike, y: ArrayLike, text: Any, *, color: Color = "ink", **style: Any
) -> alt.LayerChart:
    """Words at (x, y), rimmed in white. Nudge them with `dx`, `dy` (pixels) and `align`.

    Coloured by name, they take the place of the plot's legend.
    """
    mark = {"type": "text", "clip": False, "color": color} | style
    rim = {"stroke": "#ffffff", "strokeWidth": 3.5, "strokeJoin": "round", "opacity": 0.85}
    columns = {"x": x, "y": y, "text": words(text)}
    return stack(layer(mark | rim, columns), layer(mark, columns))


def bins(cells: Bins, *, log: bool = False, title: str = "Points per cell") -> alt.Chart:
    """Square or hexagonal bins, coloured by count on a linear or logarithmic scale."""
    across, up = np.abs(cells.outline).T
    shoulder = up[np.isclose(across, across.max(), atol=0)].max()  # in a square, the top
    path = "'M0,H W,S W,-S 0,-H -W,-S -W,S Z'"
    for letter, axis, column in [("W", "x", "across"), ("H", "y", "up"), ("S", "y", "shoulder")]:
        path = f"replace({path}, /{letter}/g, '' + {_pixels(axis, column)})"
    mark = {"type": "point", "filled": True, "opacity": 1, "size": 4, "shape": {"expr": path}}
    most = int(np.asarray(cells.counts).max(initial=2))
    ticks = sorted({1, round(most**0.5) if log else (1 + most) // 2, most})
    # A symlog scale runs from logarithmic to linear with its constant, which a control can change.
    scale = {"type": "symlog", "constant": 1e-3 if log else 1e9, "domain": [1, most]}
    scale |= {"range": ["#d5dce6", paint("data"), "#0b0f17"], "interpolate": "lab"}
    legend = {"title": title, "values": ticks, "format": ",d", "gradientLength": 150}
    legend |= {"orient": "top", "titleOrient": "left", "labelOverlap": False}
    count = {"field": "count", "type": "quantitative"}
    shape = {"across": across.max(), "up": up.max(), "shoulder": shoulder}
    return layer(
        mark,
        {"x": cells.x, "y": cells.y, "count": cells.counts} | shape,
        fill=count | {"scale": scale, "legend": legend},
        tooltip=[count | {"title": title, "format": ","}],
    )


def _pixels(axis: str, column: str) -> str:
    """An expression for a length along an axis. Among plots, a scale is named after its own."""
    scale = rf"replace(item.mark.name, /^((.*concat_\d+_)?).*/, '$1{axis}')"
    return f"abs(datum.{column} * span(range({scale})) / span(domain({scale})))"


def image(ink: ArrayLike, extent: Extent, *, color: str = "data", **style: Any) -> alt.Chart:
    """A raster, for very many dots: `ink[i, j]`, from 0 to 1, is cell i of x and j of y."""
    (x, x2), (y, y2) = extent
    url = ink_as_png(as_floats(ink, "ink").T[::-1], paint(color))
    mark = {"type": "image", "aspect": False} | style
    return layer(mark, {"x": x, "y": y, "x2": x2, "y2": y2, "url": url})
