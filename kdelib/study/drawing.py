"""Findings as charts. Above `MOST_EMBEDDED` rows, no chart holds a row of its own."""

import textwrap
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from kdelib import charts
from kdelib.density.estimate import kde
from kdelib.lloyd import Labels
from kdelib.overplotting import hexbin, jitter, raster, square_bins
from kdelib.samples import Array
from kdelib.study import pairs, wording
from kdelib.study.columns import Column, bandwidth, padded
from kdelib.study.findings import Findings
from kdelib.study.hills import Window
from kdelib.study.scales import Scale
from kdelib.study.selection import LEAST_ROWS
from kdelib.study.wording import MOST_EMBEDDED
from kdelib.transforms import power_name

Chart: TypeAlias = Any

CELLS = 240  # across a drawn curve
FACTORS = 2 ** np.arange(-1.5, 2.5, 0.5)  # of the automatic bandwidth
MOST_COLORS = 7


def _short(name: str, width: int = 34) -> str:
    first, *rest = textwrap.wrap("".join(c if c.isprintable() else " " for c in name), width) or [
        ""
    ]
    return first + "…" * bool(rest)


def _plain_axis(title: str, window: Window) -> charts.Axis:
    size = max(map(abs, window))
    return charts.Axis(title, window, format=".12~g" if 1000 <= size < 10_000 else None)  # years


def _axis(column: Column, scale: Scale | None = None) -> charts.Axis:
    """An axis on any scale, with its ticks in the data's units."""
    window = column.window(scale)
    if scale is None or scale == Scale():
        return _plain_axis(_short(column.name), window)
    values = column.distinct[column.shown & ~np.isnan(scale(column.distinct))]
    stops = np.interp(np.linspace(*window, 11), scale(values), values)
    ticks = np.unique([_roundest(*stops[i : i + 2]) for i in range(0, 10, 2)])
    words = dict(zip(scale(ticks).tolist(), (wording.number(t, 12) for t in ticks), strict=True))
    return charts.Axis(f"{_short(column.name, 22)} (spaced by {scale.name})", window, ticks=words)


def _roundest(low: float, high: float) -> float:
    """The number from low to high that has the fewest digits."""
    top = np.floor(np.log10(max(-low, high) or 1)) + 1
    steps = np.outer(10.0 ** (top - np.arange(14)), [1, 0.5, 0.2]).ravel()
    tries = np.ceil(low / steps) * steps
    return float(f"{np.r_[tries[tries <= high], low][0]:.12g}")


def _curve(values: Array, counts: Any, h: float, window: Window, bounds: Any = None) -> Any:
    """A density across the window, averaged over narrow cells so that no spike is lost."""
    edges, step = np.linspace(*window, CELLS + 1, retstep=True)
    x, y = kde(values, weights=counts, bandwidth=max(h, step / 20), bounds=bounds).grid()
    areas = np.r_[0, np.cumsum(np.diff(x) * (y[1:] + y[:-1]) / 2)]
    return edges[:-1] + step / 2, np.diff(np.interp(edges, x, areas)) / step


def _dots(x: Array, y: Array, extent: Any, opacity: float, aspect: float, most: int) -> Chart:
    """Single dots for a small table, and a picture of them for a larger one."""
    if len(x) <= most:
        return charts.points(x, y, size=26, opacity=opacity)
    look: dict[str, Any] = {"opacity": opacity, "radius": 2, "pixels": 480, "aspect": aspect}
    return charts.image(raster(x, y, extent=extent, **look).ink, extent)


def crowding(found: Findings) -> Chart:
    x, y = found.columns[0], found.columns[1] if found.columns[1:] else None
    across, up = _axis(x), _axis(y) if y else charts.Axis("", (-0.6, 0.6), ticks=[])
    extent: Any = across.domain, up.domain
    aspect, opacity = pairs.ASPECT if y else pairs.STRIP, found.crowding.opacity
    plain = x.values, y.values if y else np.zeros(found.used)
    units = x.unit, y.unit if y else 1
    u, v = (jitter(plain[side], units[side], rng=side) for side in (0, 1))
    tile, shape = (hexbin, aspect) if y else (square_bins, 0.01)
    cells = tile(u, v, bins=20 if found.used < 2000 else 36, extent=extent, aspect=shape)
    views = {
        "Plain": (plain, 1, "One solid dot for each row"),
        "Opacity": (plain, opacity, f"Opacity {opacity}"),
        "Jitter": ((u, v), opacity, "Jittered within any rounding" if y else "Spread up and down"),
    }

    def draw(remedy: str) -> Chart:
        dots, bins, title = None, None, "Counts, after any jitter"
        if remedy == "Bins":
            bins = charts.bins(cells, log=True, title="Rows per cell")
        else:
            points, ink, title = views[remedy]
            dots = _dots(*points, extent, ink, aspect, MOST_EMBEDDED)
        return charts.plot(dots, bins, x=across, y=up, title=title, aspect=aspect)

    return charts.explore(
        draw,
        remedy=charts.menu([*views, "Bins"], "Remedy", start=found.crowding.remedy),
        description="The rows as plain dots, faint dots, jittered dots or counts in cells. "
        "The text above says which suits them.",
    )


def shapes(columns: Sequence[Column]) -> Chart:
    def draw(factor: float = 1) -> Chart:
        plots = [_density(c, factor) if c.shape else _bars(c) for c in columns]
        return charts.panels(*plots) if plots[1:] else plots[0]

    words = "The distribution of each chosen column. The text above says where its peaks are."
    if not any(column.shape for column in columns):
        return draw().properties(description=words)
    slider = charts.slider(FACTORS, "Bandwidth", start=1, text="{:.2g} × the automatic choice")
    return charts.explore(draw, factor=slider, description=words)


def _bars(column: Column) -> Chart:
    values, counts = np.array([*column.masses.items()]).T
    return charts.plot(
        charts.segments(values, 0, values, counts, color="data", strokeWidth=5),
        x=_axis(column),
        y=charts.Axis("Rows", (0, 1.05 * counts.max())),
        title=f"{len(values)} values",
        height=190,
    )


def _density(column: Column, factor: float) -> Chart:
    shape = column.shape
    assert shape
    h, n = factor * shape.bandwidth, len(column.values)
    x, y = _curve(shape.values, shape.counts, h, column.window(), shape.bounds)
    masses = [
        f"{wording.share(c / n)} at {wording.exact(column, v)}" for v, c in column.masses.items()
    ]
    return charts.plot(
        charts.curve(x, y, strokeWidth=1.8),
        charts.rug(column.values, opacity=0.3) if n <= 300 else None,
        charts.rule(x=[*column.masses], color="focus", strokeWidth=2) if masses else None,
        x=_axis(column),
        y=charts.Axis("Density of the rest" if masses else "Density", format="~g"),
        title="; ".join([f"h = {wording.number(h)}", *masses]),
        height=190,
    )


def _scaled_width(column: Column, scale: Scale, places: Array) -> float:
    """A bandwidth on another scale, wide enough for the rounding at the lower quartile."""
    low = np.quantile(column.values[:: 1 + len(column.values) // 1000], [0.25], method="lower")
    h = bandwidth(np.sort(places), "silverman")
    return float(np.fmax(h, 0.6 * (scale(low + column.unit) - scale(low))[0]))


def ladder(column: Column) -> Chart:
    assert column.ladder
    skews, rest = column.ladder.skewness, np.bincount(column.index) * column.spread.weights
    some = np.repeat(column.distinct, np.rint(rest * column.shown).astype(int))
    some = some[:: 1 + len(some) // 20_000]

    def draw(scale: Scale) -> Chart:
        places, (low, high) = scale(some), column.window(scale)
        places = places[~np.isnan(places)]
        x, y = _curve(places, None, _scaled_width(column, scale, places), (low, high))
        return charts.plot(
            charts.curve((x - low) / (high - low), y / y.max()),
            x=charts.Axis(_short(column.name), (0, 1), ticks=[]),
            y=charts.Axis("Density", (0, 1.05), ticks=[]),
            title=f"Skewness {wording.signed(skews[scale])}",
            height=130,
        )

    return charts.explore(
        draw,
        scale=charts.slider(skews, "Scale", start=column.scale, text=lambda scale: scale.name),
        description="The column's shape on each scale. Lower rungs pull in a tail on the right, "
        "and higher ones a tail on the left.",
    )


def trend(found: Findings) -> Chart:
    x, y = found.columns
    u, v = pairs.without_strays(x, y)
    views = {"As recorded": (u, v, _axis(x), _axis(y))}
    if found.trend and (powers := found.trend.powers):
        across = power_name(_short(x.name), powers.x_power, powers.x_shift)
        up = power_name(_short(y.name), powers.y_power, powers.y_shift)
        a, b = powers.apply(u, v)
        windows = padded(a.min(), a.max()), padded(b.min(), b.max())
        views["Straightened"] = a, b, _plain_axis(across, windows[0]), _plain_axis(up, windows[1])
    elif x.power != 1 or y.power != 1:
        views["Symmetric"] = x.scale(u), y.scale(v), _axis(x, x.scale), _axis(y, y.scale)

    def draw(view: str = "As recorded") -> Chart:
        a, b, across, up = views[view]
        a, b = (side[~np.isnan(a + b)] for side in (a, b))
        medians = np.array([[np.median(a[part]), np.median(b[part])] for part in pairs.slices(a)]).T
        extent, ink = (across.domain, up.domain), min(found.crowding.opacity, 0.4)
        return charts.plot(
            _dots(a, b, extent, ink, pairs.ASPECT, 400),
            charts.line(*medians, color="focus"),
            charts.points(*medians, color="focus", size=50),
            x=across,
            y=up,
            aspect=pairs.ASPECT,
        )

    words = "One column against the other, with a line through the medians of slices."
    if len(views) == 1:
        return draw().properties(description=words)
    return charts.explore(draw, view=charts.menu(list(views), "Scales"), description=words)


def groups(found: Findings) -> Chart:
    """The very density that parts the groups, or for a pair, the rows in their colours."""
    grouping = found.grouping
    assert grouping
    names = [f"{i + 1}" for i in range(found.groups)]
    words = f"The {found.groups} groups, each numbered and in its own colour, with valleys between."
    if grouping.seen_in[1:]:
        u, v = np.array(grouping.medians).T
        u, v = found.columns[0].scale(u), found.columns[1].scale(v)
        numbers = charts.labels(u, v, names, fontSize=17, fontWeight="bold")
        return _colored(found, grouping.labels, np.arange(found.groups), words, numbers)
    column = found.columns[grouping.seen_in[0]]
    x, heights = column.landscape.places(), column.landscape.heights
    hills = column.landscape.label([x])
    own = hills == np.array([*dict.fromkeys(hills.tolist())])[:, None]  # from left to right
    peaks = np.argmax(own * heights, axis=1)
    faint = heights[peaks].min() < heights.max() / 12
    y = (heights / heights.max()) ** (0.5 if faint else 1)
    return charts.plot(
        charts.area(x, own * y, color=np.arange(len(own)), opacity=0.55),
        charts.line(x, y, color="ink", strokeWidth=1.4),
        charts.rug(column.scale(column.values)) if found.used <= 300 else None,
        charts.labels(x[peaks], y[peaks], names, dy=-9, fontWeight="bold"),
        x=_axis(column, column.scale),
        y=charts.Axis("Square root of density" if faint else "Density", (0, 1.12), ticks=[]),
        height=200,
        description=words,
    )


def _colored(found: Findings, labels: Labels, colors: Any, words: str, *more: Chart) -> Chart:
    """The pair on its suggested scales, coloured by label. In a large table a mark is a cell."""
    across, up = (_axis(column, column.scale) for column in found.columns)
    x, y = (column.scale(column.values) for column in found.columns)
    layers, extent = [], (across.domain, up.domain)
    for label in range(labels.max() + 1):
        rows = (labels == label) & ~np.isnan(x + y)
        if found.used <= MOST_EMBEDDED or not rows.any():
            layers.append([x[rows], y[rows], np.full(rows.sum(), label), np.ones(rows.sum())])
        else:
            cells = square_bins(x[rows], y[rows], bins=56, extent=extent, aspect=pairs.ASPECT)  # type: ignore[arg-type]
            layers.append([cells.x, cells.y, np.full(len(cells.x), label), cells.counts])
    u, v, color, counts = np.concatenate(layers, axis=1)
    size = 24 if found.used <= MOST_EMBEDDED else np.round(4 + 100 * np.sqrt(counts / counts.max()))
    marks = charts.points(u, v, color=colors[color.astype(int)], size=size, opacity=0.7)
    return charts.plot(marks, *more, x=across, y=up, aspect=pairs.ASPECT, description=words)


def levels(found: Findings) -> Chart:
    """For each column, one row for each named group: its distribution, median and middle half."""
    plots = [_ridges(found, side) for side in range(len(found.columns))]
    words = "The distribution of each named group, one above another. The table gives its median."
    return (charts.panels(*plots) if plots[1:] else plots[0]).properties(description=words)


def _ridges(found: Findings, side: int) -> Chart:
    by, column = found.comparison, found.columns[side]
    assert by
    rows, places = -np.arange(len(by.levels)), column.spread.places
    members = [column.index[by.labels == label] for label in range(len(rows))]
    piled = np.isin(column.distinct, [*column.masses])
    masses, smooth = np.flatnonzero(piled & column.shown), column.shown & ~piled
    tops = rows[:, None] + 0.85 * np.array([[np.mean(m == i) for i in masses] for m in members])
    at, low_mid_high = places[masses], np.array([level.quartiles[side] for level in by.levels])
    low, mid, high = column.scale(low_mid_high).T
    names = dict(zip(rows.tolist(), (_short(level.name, 14) for level in by.levels), strict=True))
    return charts.plot(
        _level_curves(column, [places[m[smooth[m]]] for m in members]),
        charts.segments(at, rows[:, None], at, tops, color="data", strokeWidth=4),
        charts.segments(low, rows, high, rows, color="ink", strokeWidth=2.5),
        charts.points(mid, rows, color="focus", size=45),
        x=_axis(column, column.scale),
        y=charts.Axis("", (rows[-1] - 0.3, 1), ticks=names),
        height=40 + max(22, min(55, 300 // len(rows))) * len(rows),
    )


def _level_curves(column: Column, samples: list[Array]) -> Chart:
    """Curves of one area and one bandwidth: the median of those that the groups would choose."""
    enough = {-i: one for i, one in enumerate(samples) if len(one) >= LEAST_ROWS and np.ptp(one)}
    if not enough:
        return None
    scale, base = column.scale, np.array([*enough])[:, None]
    h = float(np.median([_scaled_width(column, scale, one) for one in enough.values()]))
    window = column.window(scale)
    x, y = np.array([_curve(one, None, h, window) for one in enough.values()]).swapaxes(0, 1)
    return charts.area(x[0], base + 0.9 * y / y.max(), base, opacity=0.45)


def level_pairs(found: Findings) -> Chart | None:
    by = found.comparison
    assert by
    if len(found.columns) < 2 or len(by.levels) > MOST_COLORS:
        return None
    names = np.array([_short(level.name, 24) for level in by.levels])
    if len(set(names)) < len(names):
        names = np.array([f"{i + 1}: {name}" for i, name in enumerate(names)])
    return _colored(found, by.labels, names, "The pair, with each named group in its own colour.")
