"""Charts, one for each frame, become a figure's scenes."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import altair as alt

from kdelib.charts import axes
from kdelib.charts.packing import Outline, Packer, outline
from kdelib.charts.specs import CONCATS, MAX_ROWS, SHAPED, altairs_spec, columns, marks, own_spec
from kdelib.figures.figure import Figure, Heading, Panel, Scene, Spec
from kdelib.figures.layouts import free_layouts, plot_layouts

DENSE = 200  # own marks in a scene, above which SVG, though sharper than a canvas, is too slow
DENSE_ROWS = 2_000  # the same for the rows of other charts, which may well be summed up


def make_figure(
    charts: Mapping[int, Any], controls: Sequence[Spec] = (), description: str | None = None
) -> Figure:
    """The figure whose frames, by number, are these charts."""
    own = {frame: spec for frame, chart in charts.items() if (spec := own_spec(chart))}
    others = {frame: altairs_spec(chart) for frame, chart in charts.items() if frame not in own}
    axes.hold_axes([*own.values(), *others.values()])
    axes.hold_colors([*own.values()])
    unseen = list(axes.unseen_data([*own.values()]))
    if description is None:
        description = next(iter((own | others).values())).get("description", "")
    stock: dict[str, Any] = {}
    scenes = [_packed(group, stock) for group in _groups(own)]
    scenes += [_as_written(frame, spec, stock) for frame, spec in others.items()]
    return Figure(description, list(controls), scenes, stock, unseen)


def _as_written(frame: int, spec: Spec, stock: dict[str, Any]) -> Scene:
    """A chart that kdelib did not make. Its title stays in it, and is only read aloud."""
    tables = spec.pop("datasets", {})
    title = spec.get("title", "")
    heading = _heading([title.get("text") if isinstance(title, dict) else title])
    config = spec.pop("config", {})
    layouts = free_layouts(spec, config)
    datasets = {name: _store(table, stock) for name, table in tables.items()}
    dense = sum(len(table) for table in tables.values() if isinstance(table, list)) > DENSE_ROWS
    panel = Panel(spec, _store(config, stock), datasets, layouts)
    return Scene([frame], [panel], heading, dense=dense)


def _store(value: Any, stock: dict[str, Any]) -> str:
    """Keep a table or a theme once, however many scenes use it. Returns its key."""
    key = hashlib.sha256(json.dumps(value).encode()).hexdigest()[:12]
    stock[key] = value
    return key


def _groups(frames: dict[int, Spec]) -> list[dict[int, Spec]]:
    """The frames, gathered by outline."""
    groups: list[tuple[Outline, dict[int, Spec]]] = []
    for frame, spec in frames.items():
        plots, halves = zip(*_panels(spec), strict=True)
        wordless = [{k: p[k] for k in p if k not in ("title", "description")} for p in plots]
        parts = outline(wordless) | {(): halves}
        for known, group in groups:
            if all(known.get(key, part) == part for key, part in parts.items()):
                known |= parts
                group[frame] = spec
                break
        else:
            groups.append((parts, {frame: spec}))
    return [group for _, group in groups]


def _panels(spec: Spec, half: bool = False) -> Iterator[tuple[Spec, bool]]:
    """The plots of an own chart, and whether each shares its row."""
    kind = next((kind for kind in CONCATS if kind in spec), None)
    if kind is None:
        yield spec, half
    for view in spec[kind] if kind else []:
        yield from _panels(view, half or (kind != "vconcat" and len(spec[kind or ""]) > 1))


def _packed(frames: dict[int, Spec], stock: dict[str, Any]) -> Scene:
    """Own charts of one outline. Titles become HTML, which wraps and can be heard to change."""
    heading = _heading([spec.pop("title", "") for spec in frames.values()])
    theme = alt.Chart().to_dict(validate=False)
    named = {"usermeta": theme["usermeta"]} if "usermeta" in theme else {}  # one of Vega's own
    clear = {} if named else {"background": None}
    config = _store(theme.get("config", {}) | {"aria": False} | clear, stock)
    packer, panels, count = Packer(), [], 0
    places = list(zip(*map(_panels, frames.values()), strict=True))
    for column in places:
        plots, half = [plot for plot, _ in column], column[0][1]
        count += max(map(_shapes, plots))
        for plot in plots:
            axes.round_positions(plot)
            axes.unclip_dots(plot)
        titles = _heading([plot.pop("title", "") for plot in plots])
        shaped = SHAPED in plots[0]["layer"][0]["mark"]["style"]
        layouts = plot_layouts(plots[0], half=half, shaped=shaped, among=len(places))
        panels.append(Panel(packer.view(plots) | named, config, {}, layouts, True, half, titles))
    return Scene(list(frames), panels, heading, list(packer.pools.values()), count > DENSE)


def _heading(titles: list[Any]) -> Heading:
    texts = [
        " ".join(t) if isinstance(t, list) else t if isinstance(t, str) else "" for t in titles
    ]
    return texts if len(set(texts)) > 1 else texts[: any(texts)]


def _shapes(plot: Spec) -> int:
    """About how many separate shapes a plot draws. Lines and rules cost little."""
    rows = [
        (mark["mark"]["type"], max(map(len, columns(mark).values()), default=0))
        for mark in marks(plot)
    ]
    if (most := max(count for _, count in rows)) > MAX_ROWS:
        raise ValueError(f"A layer may have {MAX_ROWS:,} rows; got {most:,}. Bin them.")
    return sum(1 if kind in ("line", "area", "rule") else count for kind, count in rows)
