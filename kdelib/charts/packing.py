"""Packing: own plots of one outline become one specification, in which `frame` picks a plot.

Whatever differs between frames goes into a *pool*, a signal that lists each distinct value once.
Tables are stored column by column in the same way, so what holds still is stored once.
"""

import json
from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np

from kdelib.charts.specs import NOTHING, columns
from kdelib.figures.figure import Spec

Outline: TypeAlias = dict[tuple[Any, ...], Any]

# What Vega-Lite can take from an expression. The axis's two may also be left out of a frame.
_OPTIONAL = {"values", "labelExpr"}
_MAY_VARY = {
    "mark": {"color", "stroke", "opacity", "size", "strokeWidth", "strokeDash", "shape", "angle"}
    | {"dx", "dy", "align", "baseline", "fontSize", "fontWeight"},
    "scale": {"domain", "constant"},
    "axis": {"title", "tickCount", *_OPTIONAL},
    "legend": {"title", "values"},
}


def outline(plots: Sequence[Spec]) -> Outline:
    """All that must be equal in frames that are packed together. A layer left out says nothing."""
    parts: Outline = {}
    for place, plot in enumerate(plots):
        keyed = [i for i, layer in enumerate(plot["layer"]) if _has_legend(layer)]
        parts[place,] = keyed, {key: plot[key] for key in plot if key != "layer"}
        for depth, layer in enumerate(plot["layer"]):
            if layer != NOTHING:
                parts[place, depth] = dict(_fixed(layer, ()))
    return parts


def _has_legend(layer: Spec) -> bool:
    channels = [c for c in layer.get("encoding", {}).values() if isinstance(c, dict)]
    return any(c.get("legend") for c in channels) or any(map(_has_legend, layer.get("layer", [])))


def _fixed(node: Spec, path: tuple[Any, ...]) -> Iterator[tuple[tuple[Any, ...], Any]]:
    varying = _MAY_VARY.get(path[-1], set()) if path else set()
    for key, part in node.items():
        if key == "layer":
            yield from _fixed(dict(enumerate(part)), (*path, key))  # type: ignore[arg-type]
        elif key in varying:
            if not (path[-1] == "axis" and key in _OPTIONAL):
                yield (*path, key), type(part) if isinstance(part, dict) else None
        elif isinstance(part, dict):
            yield from _fixed(part, (*path, key)) if key != "data" else ()
        else:
            yield (*path, key), part


class Packer:
    """Merges the panels of one scene, whose pools it gathers."""

    def __init__(self) -> None:
        self.pools: dict[Any, Spec] = {}

    def view(self, frames: Sequence[Spec]) -> Spec:
        """One plot or layer, from that part of every frame."""
        present = [frame for frame in frames if frame != NOTHING]
        if not present:
            return NOTHING
        if "layer" in present[0]:
            stacks = [frame.get("layer", []) for frame in frames]
            layers = [
                self.view([stack[depth] if depth < len(stack) else NOTHING for stack in stacks])
                for depth in range(max(map(len, stacks)))
            ]
            return present[0] | {"layer": [layer for layer in layers if layer != NOTHING]}
        filled = [present[0] if frame == NOTHING else frame for frame in frames]
        mark, encoding = (
            self._merge([f[key] for f in filled], key) for key in ("mark", "encoding")
        )
        if mark.get("order") is False:  # or a row that a frame moves to another line would go last
            del mark["order"]
            encoding["order"] = {"field": "_row", "type": "quantitative"}
        data, steps = self._rows([columns(frame) for frame in frames])
        steps += present[0]["transform"][1:]
        return present[0] | {"data": data, "transform": steps, "mark": mark, "encoding": encoding}

    def _merge(self, nodes: list[Any], key: str) -> Any:
        if all(node == nodes[0] for node in nodes):
            return dict(nodes[0]) if isinstance(nodes[0], dict) else nodes[0]
        if all(isinstance(node, dict) for node in nodes):
            names = dict.fromkeys(name for node in nodes for name in node)
            return {name: self._merge([node.get(name) for node in nodes], name) for name in names}
        if key not in ("expr", "labelExpr"):
            return {"expr": self._vary(nodes)}
        choices = list(dict.fromkeys(nodes))
        listed = ", ".join(choice or "datum.label" for choice in choices)
        return f"[{listed}][{self._vary([choices.index(node) for node in nodes])}]"

    def _rows(self, tables: list[dict[str, Any]]) -> tuple[Spec, list[Spec]]:
        """Numbered rows, and the steps by which they look their values up."""
        lengths = [max(map(len, table.values()), default=0) for table in tables]
        steps = [{"filter": f"datum._row < {self._vary(lengths)}"}] if len(set(lengths)) > 1 else []
        for name in max(tables, key=len):
            column = self._column([np.asarray(table.get(name, [])) for table in tables])
            steps.append({"calculate": f"{column}[datum._row]", "as": name})
        return {"sequence": {"start": 0, "stop": max(lengths), "as": "_row"}}, steps

    def _column(self, arrays: list[Any]) -> str:
        """An expression for the current frame's column."""
        keys = [(a.dtype, repr(a.tolist()) if a.dtype == object else a.tobytes()) for a in arrays]
        distinct = dict(zip(keys, arrays, strict=True))
        order = {key: i for i, key in enumerate(distinct)}
        pool = self._pool([_short(array) for array in distinct.values()], key=tuple(distinct))
        return f"{pool}[{self._vary([order[key] for key in keys])}]"

    def _vary(self, values: list[Any]) -> str:
        """An expression for the current frame's value."""
        same = all(value == values[0] for value in values)
        return json.dumps(values[0]) if same else f"{self._pool(values, repr(values))}[frame]"

    def _pool(self, values: list[Any], key: Any) -> str:
        pool = self.pools.setdefault(key, {"name": f"pool_{len(self.pools)}", "value": values})
        return str(pool["name"])


def _short(column: Any) -> Any:
    """The column as a list, in which whole numbers need no decimal point."""
    is_whole = column.dtype.kind == "f" and np.all((column % 1 == 0) & (np.abs(column) < 2**53))
    return (column.astype(np.int64) if is_whole else column).tolist()
