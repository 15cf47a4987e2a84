"""What Vega draws of a chart, by way of a figure or of Altair alone."""

import copy

import numpy as np
import vl_convert

from kdelib import charts
from kdelib.figures.pictures import vega


def in_figure(chart, frame=0, panel=0, **signals):
    """The scene graph of one frame and panel, with some signals set."""
    figure = charts.as_figure(chart)
    panel = figure.scene(frame).panels[panel]
    spec = vega(figure, panel, frame, panel.layouts[0])
    spec["signals"] = [
        s | {"value": signals[s["name"]]} if s["name"] in signals else s for s in spec["signals"]
    ]
    return _scene(spec)


def in_altair(chart):
    return _scene(vl_convert.vegalite_to_vega(chart.to_dict()))


def _scene(spec):
    """vl-convert leaves tooltips out, so each is passed as a description: a table, as a list."""

    def describe(group):
        for mark in group.get("marks", []):
            update = mark.get("encode", {}).get("update", {})
            update.pop("description", None)
            if (signal := update.get("tooltip", {}).get("signal", "datum")) != "datum":
                listed = f"[{signal[1:-1]}]".replace('": ', '", ')
                update["description"] = {"signal": listed if signal[0] == "{" else signal}
            describe(mark)

    describe(spec := copy.deepcopy(spec))
    return vl_convert.vega_to_scenegraph(spec)["scenegraph"]


def items(mark, role="mark", kind=None):
    """The visible items that have this role, and are of this kind of mark."""
    for item in mark["items"]:
        for inner in item.get("items", []):
            yield from items(inner, role, kind)
        if mark["role"] == role and kind in (None, mark["marktype"]) and item.get("opacity") != 0:
            yield item


def words(scene, role="axis-label"):
    return [item["text"] for item in items(scene, role, "text")]


def places(scene, kind=None):
    keys = ("x", "y", "x2", "y2")
    return np.array([[item.get(key, 0) for key in keys] for item in items(scene, kind=kind)], float)


def looks(scene):
    keys = ("fill", "stroke", "text", "size", "opacity", "description")
    return [[item.get(key) for key in keys] for item in items(scene)], words(scene)
