"""Vega's SVG, in a fraction of the bytes."""

import re
from itertools import groupby
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from kdelib.figures.figure import FONT

_NUMBER = r"-?\d+(?:\.\d+)?(?:e-?\d+)?"


def place(element: Element) -> list[float]:
    """The numbers in an element's transform."""
    return [float(number) for number in re.findall(_NUMBER, element.get("transform", ""))]


def compact(svg: Element) -> str:
    """The same picture, without what is unseen or too fine to see."""
    marks = [group for group in svg.iter("g") if "role-mark" in group.get("class", "")]
    for i, mark in enumerate(marks):
        mark[:] = [shape for shape in mark if shape.get("opacity") != "0"]
        if "mark-symbol" in mark.attrib["class"] and len(mark) > 30:
            _stamp(mark, f"m{i}")
    for element in svg.iter():
        element[:] = [child for child in element if child.tag != "path" or _painted(child)]
        for name, value in list(element.attrib.items()):
            if name.startswith(("aria", "class", "role", "pointer")) or value == FONT:
                element.attrib.pop(name)
            elif name in ("d", "transform", "x2", "y2") and "scale" not in value:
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
    dots = [
        (place(dot), tuple(i for i in dot.attrib.items() if i[0] != "transform")) for dot in mark
    ]
    styles = {style: f"{name}-{i}" for i, style in enumerate(dict.fromkeys(s for _, s in dots))}
    if any(len(at) != 2 for at, _ in dots) or len(styles) > len(dots) / 3:  # turned, or all unlike
        return
    mark[:] = []
    for style, key in styles.items():
        SubElement(SubElement(mark, "marker", id=key, overflow="visible"), "path", dict(style))
    digits = 0 if len(dots) > 500 else 1  # in a crowd, nobody sees half a pixel
    for style, run in groupby(dots, key=lambda dot: dot[1]):  # in order: the last dot is on top
        path = " ".join(f"{x:.{digits}f},{y:.{digits}f}" for (x, y), _ in run)
        stamps = {"points": f"0,0 {path} 0,0", "marker-mid": f"url(#{styles[style]})"}
        SubElement(mark, "polyline", stamps)
