"""Static pictures of a figure's panels, measured so that the live chart can take their place."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import numpy as np
import vl_convert

from kdelib.charts.frames import Spec
from kdelib.charts.theme import FONT, HALF_WIDTH
from kdelib.figures.figure import Figure, Panel, Positions

_NUMBER = r"-?\d+(?:\.\d+)?(?:e-?\d+)?"


@dataclass(frozen=True)
class Picture:
    """An SVG, its size in pixels, and the Vega properties that give a live chart that layout."""

    svg: str
    width: float
    height: float
    layout: Spec


def pictures(figure: Figure, panel: Panel) -> list[Picture]:
    """The panel as it opens: for a wide screen and, if that is too wide for one, for a phone."""
    wide = picture(figure, panel, figure.positions())
    if wide.layout.get("width", 0) <= HALF_WIDTH:
        return [wide]
    scale = HALF_WIDTH / wide.layout["width"] if panel.keeps_shape else 1
    size = {"width": HALF_WIDTH, "height": round(wide.layout["height"] * scale)}
    return [wide, picture(figure, panel, figure.positions(), size)]


def picture(
    figure: Figure, panel: Panel, positions: Positions, size: Spec | None = None
) -> Picture:
    """The panel with its controls at `positions`, with room for the axes of other frames too."""
    size = size or {key: panel.vega[key] for key in ("width", "height") if key in panel.vega}
    vega = figure.vega(panel, positions) | size
    svg = _draw(vega)
    if _is_blank(svg) or _has_log_of_zero(vega):
        raise ValueError(
            f"The figure {figure.description[:60]!r} draws nothing. "
            "Look for a misspelt field, an empty table, a wrong domain, or zero on a log axis."
        )
    others: list[Spec] = [
        figure.vega(panel, p) | size | {"marks": []} for p in _other_axes(figure, panel)
    ]
    left, top, right, bottom = np.max([_reach(s) for s in (svg, *map(_draw, others))], 0).tolist()
    width, height, layout = left + right, top + bottom, {}
    if len(size) == 2 and "layout" not in panel.vega:  # else Vega works the size out for itself
        room = {"right": right - size["width"], "bottom": bottom - size["height"]}
        layout = size | {"autosize": "none", "padding": {"left": left, "top": top} | room}
    svg.findall("g")[0].set("transform", f"translate({left},{top})")
    svg.attrib = {"xmlns": "http://www.w3.org/2000/svg", "font-family": FONT}
    svg.attrib |= {"width": f"{width}", "height": f"{height}", "viewBox": f"0 0 {width} {height}"}
    return Picture(_compact(svg), width, height, layout)


def _draw(vega: Spec) -> Element:
    text = vl_convert.vega_to_svg(json.dumps(vega), allowed_base_urls=[])
    return ElementTree.fromstring(re.sub(r' xmlns(:xlink)?="[^"]*"|xlink:(?=href=")', "", text))


def _is_blank(svg: Element) -> bool:
    size = [float(svg.attrib[name]) for name in ("width", "height")]
    return not any(
        _visible(shape)
        and all(-1 <= at <= end for at, end in zip(_place(shape), size, strict=False))
        for mark in _marks(svg)
        for shape in mark
    )


def _has_log_of_zero(vega: Spec) -> bool:
    """Vega then puts every mark on one edge, and raises no error."""
    names = [scale["name"] for scale in vega.get("scales", []) if scale.get("type") == "log"]
    ends = [f"domain('{name}')[0] * peek(domain('{name}')) > 0" for name in names]
    answer = {"type": "text", "encode": {"update": {"text": {"signal": " && ".join(ends)}}}}
    return bool(ends) and _marks(_draw(vega | {"marks": [answer]}))[0][0].text != "true"


def _other_axes(figure: Figure, panel: Panel) -> Iterator[Positions]:
    """A few settings at which the axes may need more room than they do at first."""
    if "frame" not in json.dumps([panel.vega.get(key) for key in ("axes", "scales", "legends")]):
        return
    start = figure.positions()
    for i, control in enumerate(figure.controls):
        count = len(control["texts"])
        for position in range(count) if control["kind"] == "menu" else (0, count - 1):
            if position != start[i]:
                yield [*start[:i], position, *start[i + 1 :]]


def _reach(svg: Element) -> list[int]:
    """How far the picture reaches from the plot's top left corner: left, up, right and down."""
    left, top = _place(svg.findall("g")[0])
    ends = [left, top, float(svg.attrib["width"]) - left, float(svg.attrib["height"]) - top]
    return [round(end) for end in ends]


def _place(element: Element) -> list[float]:
    return [float(number) for number in re.findall(_NUMBER, element.get("transform", ""))]


def _marks(svg: Element) -> list[Element]:
    return [group for group in svg.iter("g") if "role-mark" in group.get("class", "")]


def _visible(shape: Element) -> bool:
    broken = "NaN" in shape.get("transform", "") + shape.get("d", "")
    return not (
        broken or shape.get("opacity") == "0" or (shape.tag == "path" and not shape.get("d"))
    )


def _compact(svg: Element) -> str:
    """The same picture in a fraction of the bytes."""
    for i, mark in enumerate(_marks(svg)):
        mark[:] = filter(_visible, mark)
        if "mark-symbol" in mark.attrib["class"] and len(mark) > 30:
            _stamp(mark, f"m{i}")
    for element in svg.iter():
        element[:] = [child for child in element if child.tag != "path" or _painted(child)]
        for name, value in list(element.attrib.items()):
            if name.startswith(("aria", "class", "role", "pointer")) or value == FONT:
                element.attrib.pop(name)
            elif name in ("d", "transform", "x2", "y2"):
                element.set(name, re.sub(r"-?\d+\.\d\d+(?![\de])", _shorter, value))
    svg.set("font-family", FONT)
    # Vega numbers its definitions across pictures: one picture should not depend on another.
    ids = {part.get("id"): f"d{i}" for i, part in enumerate(svg.iterfind("defs/*"))}
    text = ElementTree.tostring(svg, encoding="unicode")
    return re.sub(r'(?:(?<=id=")|(?<=url\(#))\w+', lambda m: ids.get(m[0], m[0]), text)


def _painted(path: Element) -> bool:
    is_frame = path.get("class") in ("background", "foreground")
    return not is_frame or "fill" in path.attrib or "stroke" in path.attrib


def _shorter(number: re.Match[str]) -> str:
    return f"{round(float(number[0]), 1):g}"


def _stamp(mark: Element, name: str) -> None:
    """Define each kind of dot once, as a marker, and list only the places where it goes."""
    places = defaultdict(list)
    if any(len(_place(dot)) != 2 for dot in mark):  # turned as well as moved
        return
    for dot in mark:
        place = _place(dot)
        dot.attrib.pop("transform")
        places[tuple(dot.attrib.items())].append(place)
    mark[:] = []
    for i, (style, points) in enumerate(places.items()):
        marker = SubElement(mark, "marker", id=f"{name}-{i}", overflow="visible")
        SubElement(marker, "path", dict(style))
        digits = 0 if len(points) > 500 else 1  # in a crowd, nobody sees half a pixel
        path = " ".join(f"{x:.{digits}f},{y:.{digits}f}" for x, y in points)
        SubElement(
            mark, "polyline", {"points": f"0,0 {path} 0,0", "marker-mid": f"url(#{name}-{i})"}
        )
