"""What the axes of kdelib's plots decide: holding still, the digits that show, and what is seen."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from kdelib.charts.columns import with_gaps
from kdelib.charts.specs import columns, is_plot, marks, views
from kdelib.colors import CLUSTER_COLORS, paint
from kdelib.figures.figure import WIDTH, Spec
from kdelib.samples import Array

STEPS_PER_PIXEL = 2.5  # so rounding moves a mark by a fifth of a pixel at most


def plots(spec: Spec) -> list[Spec]:
    return [view for view in views(spec) if is_plot(view)]


def hold_axes(frames: Sequence[Spec]) -> None:
    """Stretch each axis that has no domain around all the frames in which it has that title."""
    alike = defaultdict(list)
    for frame in frames:
        for place, plot in enumerate(plots(frame)):
            for xy in plot["layer"][0]["encoding"]:
                channel = plot["layer"][0]["encoding"][xy]
                if "domain" not in channel["scale"]:
                    key = place, xy, (channel["axis"] or {}).get("title"), str(channel["scale"])
                    alike[key].append(columns(plot["layer"][0]))
    for (_, xy, *_), tables in alike.items():
        ends = np.array([table[xy] for table in tables], dtype=float)
        limits = with_gaps(np.array([np.fmin.reduce(ends, None), np.fmax.reduce(ends, None)]))
        for table in tables:
            table[xy] = limits.tolist()


def hold_colors(frames: Sequence[Spec]) -> None:
    """Give a name one colour in every frame and panel of own charts.

    A plot's legend lists the names that it holds, unless each is written in its colour.
    """
    every = [plot for frame in frames for plot in plots(frame)]
    named = [[mark for mark in marks(plot) if "name" in columns(mark)] for plot in every]
    domain = _names([mark for layers in named for mark in layers])
    for layers in filter(None, named):
        present = _names(layers)
        is_labelled = _names([m for m in layers if m["mark"]["type"] == "text"]) == present
        for encoding in (mark["encoding"] for mark in layers):
            for channel in (encoding[key] for key in encoding.keys() & {"color", "shape"}):
                channel.setdefault("scale", {})["domain"] = domain
                channel["legend"] = None if is_labelled else channel["legend"] | {"values": present}


def _names(layers: Sequence[Spec]) -> list[str]:
    return sorted({name for mark in layers for name in columns(mark)["name"].tolist()})


def unclip_dots(plot: Spec) -> None:
    """Axes with no domain reach every dot, so one at the very end need not be cut in half."""
    if not any("domain" in plot["layer"][0]["encoding"][xy]["scale"] for xy in "xy"):
        for mark in _fixed_marks(plot):
            if mark["mark"]["type"] == "point" and "count" not in columns(mark):
                mark["mark"]["clip"] = False


def round_positions(plot: Spec) -> None:
    """Drop the digits that no screen could show on these axes: they would be most of the page."""
    steps = STEPS_PER_PIXEL * max(WIDTH, plot.get("width", 0), plot.get("height", 0))
    for xy in "xy":
        low, high, log = _range(plot, xy)
        for mark in _fixed_marks(plot):
            table = columns(mark)
            for name in table.keys() & {xy, xy + "2"} if high > low else ():
                values = np.asarray(table[name], dtype=float)
                spans = np.abs(values) * np.log(high / low) if log else high - low
                table[name] = with_gaps(_rounded(values, spans / steps))


def _rounded(values: Array, step: Array | float) -> Array:
    with np.errstate(all="ignore"):  # what cannot be rounded stays as it is
        decimals = np.ceil(-np.log10(step))
        unit = 10.0 ** np.abs(decimals)
        up, down = np.round(values * unit) / unit, np.round(values / unit) * unit
    rounded = np.where(decimals > 0, up, down)
    return np.where(np.isfinite(rounded), rounded, values)


def _range(plot: Spec, xy: str) -> tuple[float, float, bool]:
    """The least and greatest value that an axis reaches, and whether it is logarithmic."""
    axes = plot["layer"][0]
    low, high = np.sort(np.asarray(columns(axes)[xy], dtype=float))
    return low, high, axes["encoding"][xy]["scale"].get("type") == "log"


def _fixed_marks(plot: Spec) -> list[Spec]:
    """The marks whose columns are their positions: nothing is computed from them in the page."""
    return [mark for mark in marks(plot)[1:] if len(mark.get("transform", [])) == 1]


def unseen_data(frames: Sequence[Spec]) -> Iterator[str]:
    """Why each layer of data that no frame of an own chart shows is out of sight."""
    reasons = defaultdict(list)
    for frame in frames:
        for place, plot in enumerate(plots(frame)):
            for depth, layer in enumerate(plot["layer"][1:]):
                for mark in _fixed_marks({"layer": [plot["layer"][0], layer]}):
                    if _is_data(mark):
                        reasons[place, depth].append(_why_unseen(plot, mark))
    return (whys[0] for whys in reasons.values() if all(whys))


def _is_data(mark: Spec) -> bool:
    """Dots, other observations or an area under a curve, as against a guide, a label or a line."""
    color, kind = mark["mark"].get("color", CLUSTER_COLORS[0]), mark["mark"]["type"]
    is_observed = kind != "text" and color in (paint("data"), CLUSTER_COLORS[0])
    return (is_observed or kind in ("point", "area")) and all(map(len, columns(mark).values()))


def _why_unseen(plot: Spec, mark: Spec) -> str:
    table = {name: column for name, column in columns(mark).items() if name[0] in "xy"}
    for xy in table.keys() & {"x", "y"}:
        low, high, _ = _range(plot, xy)
        ends = np.array([table[xy], table.get(xy + "2", table[xy])], dtype=float)
        least, most = np.fmin.reduce(ends, None), np.fmax.reduce(ends, None)
        title = (plot["layer"][0]["encoding"][xy]["axis"] or {}).get("title")
        is_flat = xy == "y" and mark["mark"]["type"] == "area" and most - least < (high - low) / 1e4
        if np.isnan(least):
            return f"they are all missing on the axis {title!r}"
        if most < low or least > high or is_flat:
            return (
                f"they run from {least:.6g} to {most:.6g} on the axis {title!r}, "
                f"which runs from {low:.6g} to {high:.6g}"
            )
    return ""
