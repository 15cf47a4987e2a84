"""A chart as a Vega-Lite specification, and whether it is kdelib's own.

A chart is *own* if kdelib made all of it: plots of its marks, which no Altair method has changed.
Only those are rounded, packed or split into panels. Any other is left as Altair writes it.
"""

import base64
import datetime
import inspect
import json
import mimetypes
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import altair as alt
import numpy as np

from kdelib.figures.figure import Spec
from kdelib.figures.pictures import converter

MAX_ROWS = 100_000
CONCATS = ("concat", "hconcat", "vconcat")
AXES = "axes"  # the style of the unseen layer that holds a plot's axes
SHAPED = "shaped"  # and its second style, if the plot's shape is fixed
NOTHING: Spec = {"data": {"sequence": {"start": 0, "stop": 0}}, "mark": {"type": "point"}}

_WORDS = {"title", "description"}
_OWN = {  # the properties that kdelib gives each kind of chart
    alt.Chart: {"data", "mark", "encoding", "transform", "name"},
    alt.LayerChart: {"layer", "width", "height", "params", *_WORDS},
    alt.ConcatChart: {"concat", "columns", *_WORDS},
    alt.HConcatChart: {"hconcat", *_WORDS},
    alt.VConcatChart: {"vconcat", *_WORDS},
}


class _NotOwn(Exception):
    """Part of a chart is its author's."""


def own_spec(chart: Any) -> Spec | None:
    """An own chart's specification, with its columns still arrays. None for any other chart."""
    try:
        spec: Spec = _plain(chart)
    except _NotOwn:
        return None
    return spec if _is_plots(spec) else None


def _plain(node: Any) -> Any:
    if node is None or isinstance(node, str | int | float | np.ndarray):
        return node
    if isinstance(node, dict):
        return {key: _plain(part) for key, part in node.items() if part is not alt.Undefined}
    if isinstance(node, list | tuple):
        return [_plain(part) for part in node]
    if isinstance(node, np.generic):
        return node.item()
    if isinstance(node, alt.FacetedEncoding):
        return _plain(properties(node, alt.FacetedEncoding))
    for kind, own in _OWN.items():
        if isinstance(node, kind) and (given := properties(node, kind)).keys() <= own:
            return _plain(given)
    raise _NotOwn


def properties(chart: Any, kind: type) -> Spec:
    """What is set on an Altair object of this kind."""
    return {key: value for key in _keys(kind) if (value := chart[key]) is not alt.Undefined}


@cache
def _keys(kind: type) -> list[str]:
    schema = next(base for base in kind.__mro__ if base.__name__.endswith(("Spec", "Encoding")))
    return [key for key in inspect.signature(schema).parameters if key != "kwds"]


def _is_plots(spec: Spec) -> bool:
    """Whether the page's own layout can show it: rows of one plot or two, under plain titles."""
    if isinstance(spec.get("title"), dict):
        return False
    if rows := spec.get("vconcat"):
        return all(_is_plots(row) and (is_plot(row) or "title" not in row) for row in rows)
    if halves := spec.get("hconcat") or spec.get("concat"):
        is_paired = spec.get("columns", len(halves)) == 2
        return is_paired and all(is_plot(half) and _is_plots(half) for half in halves)
    is_sized = all(isinstance(spec.get(key, 0), int | float) for key in ("width", "height"))
    return is_plot(spec) and is_sized and all(map(_is_mark, marks(spec)))


def _is_mark(spec: Spec) -> bool:
    """A mark's own `tooltip` would show its positions as numbers, so those must stay exact."""
    has_columns = "flatten" in spec.get("transform", [{}])[0] and "values" in spec.get("data", {})
    styled = isinstance(spec.get("mark"), dict) and "tooltip" not in spec["mark"]
    return spec == NOTHING or (has_columns and styled)


def is_plot(spec: Spec) -> bool:
    """Whether `charts.plot` made this view."""
    mark = (spec.get("layer") or [{}])[0].get("mark")
    return isinstance(mark, dict) and mark.get("style") in ([AXES], [AXES, SHAPED])


def views(spec: Spec) -> Iterator[Spec]:
    """A specification and every view inside it."""
    yield spec
    inner = [part for key in ("layer", *CONCATS) for part in spec.get(key, [])]
    for part in [*inner, spec["spec"]] if "spec" in spec else inner:
        yield from views(part)


def marks(spec: Spec) -> list[Spec]:
    """The layers that draw something."""
    return [view for view in views(spec) if "mark" in view]


def columns(mark: Spec) -> dict[str, Any]:
    """The columns of one of kdelib's marks."""
    table: dict[str, Any] = mark.get("data", {}).get("values", [{}])[0]
    return table


def altairs_spec(chart: alt.TopLevelMixin) -> Spec:
    """What Altair writes, with the files and the locales that it would leave to a browser."""
    with alt.data_transformers.enable("default", max_rows=MAX_ROWS):
        text = json.dumps(chart.to_dict(validate=False), default=_as_json)
    spec: Spec = json.loads(text, parse_constant=lambda _: None)  # JSON has no NaN
    for view in views(spec):
        _read_images(view, spec.get("datasets", {}))
        for owner in [
            view,
            *(step["from"] for step in view.get("transform", []) if "from" in step),
        ]:
            _read_file(owner.get("data") or {})
    options = alt.renderers.options.get("embed_options", {})
    options = options | spec.get("usermeta", {}).get("embedOptions", {})
    spec["usermeta"] = {
        "embedOptions": {k: options[k] for k in ("theme", "tooltip") if k in options}
    }
    if locale := _locale(options):
        spec.setdefault("config", {}).setdefault("locale", locale)
    return spec


def _as_json(value: Any) -> Any:
    if isinstance(value, datetime.date):  # a bare day would be read as midnight in Greenwich
        return value.isoformat() + "T00:00:00" * (not isinstance(value, datetime.datetime))
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else str(value)


def _read_file(data: Spec) -> None:
    """Put a file's text in place of its name, since a page may be anywhere."""
    if "url" not in data or "://" in data["url"] or data["url"].startswith("data:"):
        return
    file = Path(data.pop("url"))
    if not file.is_file():
        raise FileNotFoundError(f"The chart's data, {str(file)!r}, are not there.")
    kind = file.suffix[1:] if file.suffix in (".csv", ".tsv", ".dsv", ".topojson") else "json"
    data["format"] = {"type": kind} | data.get("format", {})
    data["values"] = file.read_text(encoding="utf-8-sig")


def _read_images(view: Spec, tables: Spec) -> None:
    """Put the pictures of an image mark in place of their files' names."""
    channel = view.get("encoding", {}).get("url", {})
    places: list[tuple[Any, str]] = [(view.get("mark"), "url"), (channel, "value")]
    if "field" in channel:
        places += [(row, channel["field"]) for table in tables.values() for row in table]
    for owner, key in places:
        name = str(owner.get(key)) if isinstance(owner, dict) else ""
        kind = mimetypes.guess_type(name)[0] or ""
        if kind.startswith("image/") and not name.startswith("data:") and "://" not in name:
            owner[key] = f"data:{kind};base64,{base64.b64encode(Path(name).read_bytes()).decode()}"


def _locale(options: Spec) -> Spec:
    """The locales as a chart's own setting. As embedding options they would reach every chart."""
    names = {"number": "formatLocale", "time": "timeFormatLocale"}
    if not options.keys() & names.values():
        return {}
    named = {"number": converter().get_format_locale, "time": converter().get_time_format_locale}
    given = {key: options[name] for key, name in names.items() if name in options}
    return {key: named[key](v) if isinstance(v, str) else v for key, v in given.items()}
