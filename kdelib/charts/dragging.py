"""Figures whose few marks are dragged freely: too many settings to draw ahead, so Vega adds up."""

import itertools
from collections.abc import Callable
from typing import Any, Literal

import altair as alt
import numpy as np
from numpy.typing import ArrayLike

from kdelib.charts import marks
from kdelib.charts.controls import Control, position
from kdelib.charts.explorable import Explorable, explore
from kdelib.charts.layers import Layer
from kdelib.charts.plots import Axis, Plot, plot
from kdelib.samples import Array


def drag_points(
    sample: ArrayLike,
    bump: Callable[[Array], ArrayLike],
    *behind: Layer,
    x: Axis,
    y: Axis,
    description: str,
) -> Explorable:
    """Points to drag along the x axis, each carrying its bump, under the sum of the bumps.

    `bump(offsets)` is what one point adds at those distances from itself. It is tabulated here,
    so the page only shifts and adds. Both axes need a domain; other layers go `behind`.
    """
    grid = _stops(x)
    sample, size = np.asarray(sample, dtype=float), len(grid)
    table = np.asarray(bump(np.arange(-size, size) * (grid[1] - grid[0])))
    controls = {f"x{i}": _handle(f"Point {i}", "x", grid, at) for i, at in enumerate(sample, 1)}
    stop = f"round((datum.x - {grid[0]}) / {grid[1] - grid[0]})"
    shares = [f"bump[{stop} - handle_{key} + {size}]" for key in controls]
    bumps = marks.line(grid, np.zeros((len(sample), 1)), color="kernel", strokeWidth=1.5)
    dots = marks.points(range(len(sample)), 0, size=90, clip=False)
    layers = [
        _computed(marks.curve(grid, 0), y=" + ".join(shares)),
        _computed(bumps, y=f"[{', '.join(shares)}][datum.detail]"),
        _computed(dots, x=f"[{', '.join(_places(controls))}][datum.x]"),
    ]
    lookup = {"name": "bump", "value": [float(f"{v:.5g}") for v in table]}
    return _with_handles(plot(*behind, *layers, x=x, y=y), controls, description, lookup)


def drag_centers(
    points: ArrayLike, centers: ArrayLike, *, x: Axis, y: Axis, description: str, best: float
) -> Explorable:
    """Centres to drag among (n, 2) points, with their cells and their inertia beside the `best`.

    Both axes need a domain, and are drawn to one scale.
    """
    stops = {"x": _stops(x), "y": _stops(y)}
    points, centers = np.asarray(points, dtype=float), np.asarray(centers, dtype=float)
    axes: tuple[Literal["x", "y"], ...] = ("x", "y")
    controls = {
        f"{axis}{i}": _handle(f"Centre {i}", axis, stops[axis], value)
        for i, center in enumerate(centers, 1)
        for axis, value in zip(axes, center, strict=True)
    }
    places = _places(controls)
    ks = range(len(centers))
    squares = ", ".join(f"pow(datum.x - cx[{k}], 2) + pow(datum.y - cy[{k}], 2)" for k in ks)
    nearest = {"square": f"min({squares})", "cluster": f"indexof([{squares}], datum.square)"}
    ends = {"x2": "cx[datum.cluster]", "y2": "cy[datum.cluster]"}
    px, py, cluster = *points.T, np.zeros(len(points), dtype=int)
    spokes = marks.segments(px, py, px, py, color=cluster, opacity=0.3, strokeWidth=1)
    crosses = marks.centers(ks, ks)
    width, height = (np.ptp(stops[axis]) for axis in axes)
    layers = [
        _computed(spokes, **nearest, **ends),
        _borders(len(centers), reach=width + height),
        _computed(marks.points(px, py, color=cluster), **nearest),
        _computed(crosses, x="cx[datum.x]", y="cy[datum.y]"),
        _score(_computed(marks.layer({"type": "text"}, {"x": px, "y": py}), **nearest), best),
    ]
    across = {"name": "cx", "expr": f"[{', '.join(places[::2])}]"}
    up = {"name": "cy", "expr": f"[{', '.join(places[1::2])}]"}
    chart = plot(*layers, x=x, y=y, aspect=height / width)
    return _with_handles(chart, controls, description, across, up)


def _with_handles(
    chart: Plot, handles: dict[str, Control], description: str, *params: dict[str, Any]
) -> Explorable:
    """The page keeps the position of each handle in a parameter."""
    starts = [{"name": f"handle_{key}", "value": handle.start} for key, handle in handles.items()]
    chart["params"] = [*starts, *params]
    return explore(lambda: chart, description=description, still=None, **handles)


def _borders(k: int, reach: float) -> Any:
    """For each pair of centres, the part of their bisector to which no third centre is nearer."""
    i, j = np.array(list(itertools.combinations(range(k), 2))).reshape(-1, 2).T
    bisector = {  # the points m + t * u
        "mx": "(cx[datum.i] + cx[datum.j]) / 2",
        "my": "(cy[datum.i] + cy[datum.j]) / 2",
        "ux": "cy[datum.i] - cy[datum.j]",
        "uy": "cx[datum.j] - cx[datum.i]",
    }
    lows, highs = (
        [f"-{reach} / hypot(datum.ux, datum.uy)"],
        [f"{reach} / hypot(datum.ux, datum.uy)"],
    )
    for c in range(k):  # centre c is farther than centre i while slope * t <= room
        dx, dy = f"(cx[{c}] - cx[datum.i])", f"(cy[{c}] - cy[datum.i])"
        slope = f"({dx} * datum.ux + {dy} * datum.uy)"
        room = f"({dx} * (cx[{c}] - cx[datum.j]) + {dy} * (cy[{c}] - cy[datum.j])) / 2"
        third = " && ".join(
            f"hypot(cx[{c}] - cx[datum.{e}], cy[{c}] - cy[datum.{e}])" for e in "ij"
        )
        lows.append(f"{third} && {slope} < 0 ? {room} / {slope} : -MAX_VALUE")
        highs.append(f"{third} && {slope} >= 0 ? {room} / abs({slope}) : MAX_VALUE")
    span = {"low": f"max({', '.join(lows)})", "high": f"min({', '.join(highs)})"}
    ends = {
        axis + end: f"datum.m{axis} + datum.{t} * datum.u{axis}"
        for axis in "xy"
        for end, t in (("", "low"), ("2", "high"))
    }
    corners = dict.fromkeys(ends, 0)
    rules = marks.layer({"type": "rule", "color": "guide"}, corners | {"i": i, "j": j})
    rules = _computed(rules, **bisector, **span, **ends)
    rules.transform += [{"filter": "(datum.ux || datum.uy) && datum.low < datum.high"}]
    return rules


def _score(squares: Any, best: float) -> Any:
    """The sum of the squares, written above the plot. A mark named "readout" is read aloud."""
    digits = ",.0f" if best >= 100 else ".3r"
    words = (
        f"'Inertia ' + format(datum.total, '{digits}') + ' (best: ' + format({best}, '{digits}')"
    )
    total = {"aggregate": [{"op": "sum", "field": "square", "as": "total"}]}
    squares.transform += [total, {"calculate": words + "+ ')'", "as": "text"}]
    squares.encoding.x = squares.encoding.y = alt.Undefined
    squares.encoding.text = {"field": "text", "type": "nominal"}
    squares.mark = {"type": "text", "x": 0, "y": -12, "align": "left"}
    squares.mark |= {"fontSize": 15, "fontWeight": "bold"}
    squares.name = "readout"
    return squares


def _computed(layer: Any, **columns: str) -> Any:
    """The layer with some columns recomputed in the page."""
    if isinstance(layer, alt.LayerChart):
        return marks.stack(*(_computed(part, **columns) for part in layer.layer))
    layer.transform += [{"calculate": value, "as": name} for name, value in columns.items()]
    return layer


def _stops(axis: Axis) -> Array:
    """A few hundred round positions along the axis."""
    if axis.domain is None or axis.log:
        raise ValueError(f"Dragging needs a linear axis with a domain; got {axis}.")
    low, high = axis.domain
    unit = 10 ** np.floor(np.log10((high - low) / 150))
    step = max(s for s in unit * np.array([1, 2, 5]) if s <= (high - low) / 149)
    first, last = np.ceil(low / step - 1e-9), np.floor(high / step + 1e-9)
    return np.arange(float(first), float(last) + 1, dtype=np.float64) * float(step)


def _handle(label: str, axis: Literal["x", "y"], stops: Array, start: float) -> Control:
    values = tuple(float(f"{stop:.10g}") for stop in stops)
    texts = tuple(f"{value:g}" for value in values)
    return Control("handle", label, values, texts, position(values, start), drag=axis)


def _places(handles: dict[str, Control]) -> list[str]:
    """An expression for where each handle stands on its axis."""
    return [
        f"({h.values[0]} + {h.values[1] - h.values[0]} * handle_{key})"
        for key, h in handles.items()
    ]
