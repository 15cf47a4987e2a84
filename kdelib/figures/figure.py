"""A chart taken apart for a page: its panels as Vega, their headings, and what they share."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import altair as alt
import vl_convert

from kdelib.charts.explorable import Explorable
from kdelib.charts.frames import Spec, pack

Heading: TypeAlias = list[str]  # one text for every frame, one for all of them, or none
Positions: TypeAlias = Sequence[int]  # where each control stands

DENSE = 200  # marks in a figure, above which SVG, though sharper than a canvas, is too slow


@dataclass(frozen=True)
class Panel:
    """One plot. A page places panels itself, so that they can stack on a phone."""

    vega: Spec
    heading: Heading
    half: bool  # shares its row with another panel
    keeps_shape: bool


@dataclass(frozen=True)
class Figure:
    """Panels that follow the same controls. `signals` holds the frames, once for all panels."""

    description: str
    heading: Heading
    panels: list[Panel]
    controls: list[Spec]
    signals: list[Spec]
    dense: bool

    def positions(self, which: str = "start") -> Positions:
        """The controls as the figure opens ("start"), or as it is printed ("still")."""
        return [control[which] for control in self.controls]

    def says(self, heading: Heading, positions: Positions) -> str:
        """A heading's text with the controls at these positions."""
        frame = sum(c["stride"] * p for c, p in zip(self.controls, positions, strict=True))
        return heading[frame % len(heading)] if heading else ""

    def vega(self, panel: Panel, positions: Positions) -> Spec:
        """The whole Vega specification of a panel with the controls at these positions."""
        chosen = zip(self.controls, positions, strict=True)
        controls = [{"name": control["name"], "value": position} for control, position in chosen]
        return panel.vega | {"signals": [*controls, *self.signals, *panel.vega.get("signals", [])]}


def take_apart(chart: alt.TopLevelMixin) -> Figure:
    """Any Altair chart as a figure."""
    spec = chart.to_dict() if isinstance(chart, Explorable) else pack([chart])
    if not spec.get("description", "").strip():
        raise ValueError("A figure needs a description for screen readers: pass description=...")
    controls = spec.pop("usermeta", {}).get("controls", [])
    params = spec.pop("params")
    ours = [p for p in params if re.fullmatch(r"(control|pool)_\w+|frame", p["name"])]
    theirs = [p for p in params if p not in ours]
    pools = {p["name"]: p["value"] for p in ours if p["name"].startswith("pool")}
    shared = {key: spec.pop(key) for key in ("config", "datasets") if key in spec}
    shared["config"] = shared.get("config", {}) | {"aria": False, "background": None}
    description, heading = spec.pop("description"), _lift_title(spec, pools)
    views = [(spec, False)] if theirs else [*_views(spec)]  # their parameters may link views
    names = [{"name": p["name"]} for p in ours]
    panels = [_panel(view | shared, half, names, theirs, pools) for view, half in views]
    signals = [
        {"name": p["name"]} | ({"update": p["expr"]} if "expr" in p else {"value": p["value"]})
        for p in ours
        if not p["name"].startswith("control")
    ]
    dense = sum(_marks(view) for view, _ in views) > DENSE
    return Figure(description, heading, panels, controls, signals, dense)


def _views(spec: Spec, half: bool = False) -> Iterator[tuple[Spec, bool]]:
    """The plots of a concatenation, and whether each shares its row."""
    kind = next((key for key in ("concat", "hconcat", "vconcat") if key in spec), None)
    if kind is None or "data" in spec or "transform" in spec:
        yield spec, half
    else:
        for view in spec[kind]:
            yield from _views(view, half or (kind != "vconcat" and len(spec[kind]) > 1))


def _lift_title(spec: Spec, pools: dict[str, Any]) -> Heading:
    """Take the title out of the chart: as HTML it wraps, and a screen reader hears it change."""
    title = spec.pop("title", "")
    text = title["text"] if isinstance(title, dict) else title
    texts = pools[text["expr"].removesuffix("[frame]")] if isinstance(text, dict) else [text]
    return [" ".join(t) if isinstance(t, list) else t or "" for t in texts] if any(texts) else []


def _panel(
    view: Spec, half: bool, names: list[Spec], params: list[Spec], pools: dict[str, Any]
) -> Panel:
    heading = _lift_title(view, pools)
    vega = vl_convert.vegalite_to_vega(json.dumps(view | {"params": [*names, *params]}))
    vega["signals"] = [signal for signal in vega.get("signals", []) if signal not in names]
    return Panel(vega, heading, half, "width" in view and "height" in view)


def _marks(view: Spec, rows: int = 0) -> int:
    """About how many separate shapes the view draws in its fullest frame. Rules cost little."""
    rows = view.get("data", {}).get("sequence", {}).get("stop", rows)
    if "layer" in view:
        return sum(_marks(part, rows) for part in view["layer"])
    return 1 if view.get("mark", {}).get("type") in ("line", "area", "rule") else rows
