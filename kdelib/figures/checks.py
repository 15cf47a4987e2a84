"""What a book refuses to publish: a figure that a reader could not hear, load or see."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, TypeAlias

from kdelib.figures.figure import Figure, Panel, Spec
from kdelib.figures.pictures import converter, vega

Shape: TypeAlias = tuple[str, str, bool]  # its view, its kind, and whether it reaches inside


def check(figure: Figure) -> None:
    """Raise an error that names the figure and its fault, if it has one."""
    if not figure.description.strip():
        raise ValueError("A figure needs a description for screen readers: pass description=...")
    if fault := next(_faults(figure), None):
        raise ValueError(f"The figure {figure.description[:60]!r} {fault}")


def addresses(figure: Figure) -> list[str]:
    """The other hosts' files from which a figure would fetch its data."""

    def find(node: Any) -> Iterator[str]:
        if isinstance(node, dict) and isinstance(data := node.get("data"), dict):
            yield from [data["url"]] if "://" in str(data.get("url", ""))[:12] else []
        parts = node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
        for part in parts:
            yield from find(part)

    return [url for scene in figure.scenes for panel in scene.panels for url in find(panel.spec)]


def _faults(figure: Figure) -> Iterator[str]:
    for address in addresses(figure):
        yield f"would fetch {address}. Read it first, into a table, so that the page works offline."
    for reason in figure.unseen:
        yield f"draws nothing of some of its data: {reason}."
    ends = [pick(f for scene in figure.scenes for f in scene.frames) for pick in (min, max)]
    frames = dict.fromkeys([figure.at()[1], figure.at("still")[1], *ends])
    if all(_has_blank(figure, frame) for frame in frames):  # a figure may start from nothing
        yield (
            "draws nothing within its axes. "
            "Look for a misspelt field, an empty table, a wrong domain, or zero on a log axis."
        )


def _has_blank(figure: Figure, frame: int) -> bool:
    panels = figure.scene(frame).panels
    return any(_is_blank(vega(figure, p, frame, p.layouts[0]), p) for p in panels)


def _is_blank(spec: Spec, panel: Panel) -> bool:
    """Whether a view shows nothing, or nothing but guides while its other marks lie outside."""
    views: dict[str, list[tuple[str, bool]]] = defaultdict(list)
    for view, kind, inside in _shapes(_scenegraph(spec)):
        views[view] += [(kind, inside)] if kind else []
    for shapes in views.values():
        data = [inside for kind, inside in shapes if panel.own or kind not in ("rule", "text")]
        if shapes and not any(data or (inside or kind == "text" for kind, inside in shapes)):
            return True
    if not all(views.values() or [False]):  # a selection or an input may yet fill it
        return panel.own or all(p.get("bind") == "scales" for p in panel.spec.get("params", []))
    return not panel.own and _has_log_of_zero(spec)


def _scenegraph(spec: Spec) -> Spec:
    drawn: Spec = converter().vega_to_scenegraph(json.dumps(spec), allowed_base_urls=[])
    return dict(drawn["scenegraph"]["items"][0])


def _shapes(group: Spec, view: str = "", size: Spec | None = None) -> Iterator[Shape]:
    """Each visible shape, and for each layer one of no kind, so that an empty view is known."""
    size = size or group
    for mark in group.get("items", []):
        if mark["role"] == "scope":
            is_view = "pathgroup" not in (name := mark.get("name") or "pathgroup")
            for part in mark["items"]:
                yield from _shapes(part, *((name, part) if is_view else (view, size)))
        elif mark["role"] == "mark":
            items = [i for i in mark["items"] if i.get("opacity") != 0 and i.get("defined", True)]
            is_path = mark["marktype"] in ("line", "area", "trail")
            yield view, "", False
            for shape in [items] * bool(items) if is_path else ([item] for item in items):
                across = _reaches(shape, "x", size.get("width"))
                yield view, mark["marktype"], across and _reaches(shape, "y", size.get("height"))


def _reaches(items: list[Spec], axis: str, length: float | None) -> bool:
    places = [i[key] for i in items for key in (axis, axis + "2") if i.get(key) is not None]
    return not (places and length) or (min(places) <= length + 1 and max(places) >= -1)


def _has_log_of_zero(spec: Spec) -> bool:
    """Vega then puts every mark on one edge, and raises no error."""
    names = [scale["name"] for scale in spec.get("scales", []) if scale.get("type") == "log"]
    ends = " || ".join(f"domain('{name}')[0] * peek(domain('{name}')) <= 0" for name in names)
    answer = {"type": "text", "name": "answer", "encode": {"update": {"text": {"signal": ends}}}}
    marks = _scenegraph(spec | {"marks": [*spec["marks"], answer]})["items"] if names else []
    return any(mark.get("name") == "answer" and mark["items"][0]["text"] for mark in marks)
