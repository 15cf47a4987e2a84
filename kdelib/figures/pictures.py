"""Static pictures of a figure's panels, measured so that the live chart can take their place."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np

from kdelib.figures.figure import HEIGHT, WIDTH, Figure, Layout, Panel, Setting, Spec
from kdelib.figures.layouts import narrower
from kdelib.figures.svg import compact, place

ROOMS = 800, 400  # how wide a picture may be, in a wide column and in a narrow one
SMALLEST_TEXT = 9.2  # pixels


@dataclass(frozen=True)
class Picture:
    """An SVG, its size in pixels, its layout, and the least scale at which it can be read."""

    svg: str
    width: float
    height: float
    layout: Layout
    least: float = SMALLEST_TEXT / 12


def pictures(figure: Figure, panel: Panel, setting: Setting = "start") -> list[Picture]:
    """The panel for a wide column and, if that would not suit, for a narrow one."""
    if panel.own:
        return [_picture(figure, panel, setting, layout) for layout in panel.layouts]
    wide = _fitted(figure, panel, setting, panel.layouts[0], ROOMS[0])
    if wide.width <= ROOMS[1] or len(panel.layouts) == 1:
        return [wide]
    narrow = _fitted(figure, panel, setting, panel.layouts[1], ROOMS[1])
    return [wide, narrow] if narrow.width < wide.width else [wide]


def blanks(panel: Panel) -> list[Picture]:
    """No pictures, but about the room that the live chart will need."""
    sizes = [{"width": WIDTH, "height": HEIGHT} | layout["size"] for layout in panel.layouts]
    return [
        Picture("", size["width"] + 60, size["height"] + 50, layout)
        for size, layout in zip(sizes, panel.layouts, strict=True)
    ]


def _fitted(figure: Figure, panel: Panel, setting: Setting, layout: Layout, room: float) -> Picture:
    """The largest picture that fits, or that is as narrow as the chart can be."""
    first, others = _picture(figure, panel, setting, layout), narrower(layout)
    if first.width <= room or not others:
        return first
    last = _picture(figure, panel, setting, others[-1])
    if last.width >= first.width:
        return first
    between = (_picture(figure, panel, setting, other) for other in others[:-1])
    return next((p for p in between if p.width <= max(room, last.width)), last)


def _picture(figure: Figure, panel: Panel, setting: Setting, layout: Layout) -> Picture:
    """An own plot keeps room for the axes of other frames too, so that it never has to move."""
    _, frame = figure.at(setting)
    svg = _draw(vega(figure, panel, frame, layout))
    frames = _other_axes(figure, panel, frame) if panel.own else ()
    others = [_draw(vega(figure, panel, other, layout) | {"marks": []}) for other in frames]
    left, top, right, bottom = np.max([_reach(drawing) for drawing in (svg, *others)], 0).tolist()
    if panel.own:
        size = layout["size"]
        room = {"left": left, "top": top}
        room |= {"right": right - size["width"], "bottom": bottom - size["height"]}
        layout = layout | {"size": size | {"autosize": "none", "padding": room}}
        svg.findall("g")[0].set("transform", f"translate({left},{top})")
    width, height = left + right, top + bottom
    texts = [float(text.attrib["font-size"][:-2]) for text in svg.iter("text") if text.text]
    least = min(1, SMALLEST_TEXT / max(1, min(texts, default=20)))
    svg.attrib = {"xmlns": "http://www.w3.org/2000/svg", "viewBox": f"0 0 {width} {height}"}
    svg.attrib |= {"width": f"{width}", "height": f"{height}"}
    return Picture(compact(svg), width, height, layout, least)


def vega(figure: Figure, panel: Panel, frame: int, layout: Layout) -> Spec:
    """The Vega specification of a panel in one frame."""
    chart, ours = figure.chart(panel, layout["view"]), []
    if panel.own:  # added afterwards, since Vega-Lite would copy the pools many times over
        scene = figure.scene(frame)
        ours = [{"name": "frame", "value": scene.frames.index(frame)}, *scene.pools]
    try:
        spec = _compiled(json.dumps(chart))
    except ValueError as error:
        raise ValueError(
            f"Vega-Lite refuses the figure {figure.description[:60]!r}: {error}"
        ) from None
    return spec | {"signals": [*ours, *spec.get("signals", [])]} | dict(layout["size"])


@lru_cache(8)
def _compiled(chart: str) -> Spec:
    return dict(converter().vegalite_to_vega(chart))


def converter() -> Any:
    """Vega for Python, which a browser's Python lacks and does not need."""
    import vl_convert

    return vl_convert


def _draw(spec: Spec) -> Element:
    text = converter().vega_to_svg(json.dumps(spec), allowed_base_urls=[])
    return ElementTree.fromstring(re.sub(r' xmlns(:xlink)?="[^"]*"|xlink:(?=href=")', "", text))


def _other_axes(figure: Figure, panel: Panel, frame: int) -> Iterator[int]:
    """A few frames of the scene in which the axes may need more room than they do in this one."""
    layers = panel.spec["layer"]
    if "[frame]" not in json.dumps([layers[0], *(layer.get("encoding") for layer in layers)]):
        return
    for control in figure.controls:
        count, stride = len(control["texts"]), control["stride"]
        for position in range(count) if control["kind"] == "menu" else (0, count - 1):
            other = frame + stride * (position - frame // max(stride, 1) % count)
            if other != frame and other in figure.scene(frame).frames:
                yield other


def _reach(svg: Element) -> list[int]:
    """How far the picture reaches from the plot's top left corner: left, up, right and down."""
    left, top = place(svg.findall("g")[0])
    ends = [left, top, float(svg.attrib["width"]) - left, float(svg.attrib["height"]) - top]
    return [round(end) for end in ends]
