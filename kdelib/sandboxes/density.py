"""The density sandbox: the reader's points, their estimate, and each selector's bandwidth."""

import re
from functools import lru_cache
from typing import Any, TypeAlias

import altair as alt
import numpy as np

from kdelib import KERNELS, kde
from kdelib.colors import COLORS
from kdelib.kernels import gaussian
from kdelib.samples import Array
from kdelib.sandboxes.board import (
    MOST_POINTS,
    State,
    Tables,
    button,
    counted,
    field,
    menu,
    rows,
    sandbox,
    table,
)
from kdelib.tables.amounts import numbers_in

Bounds: TypeAlias = tuple[float | None, float | None]

# Each shape is a mixture of bells: (share, mean, standard deviation).
SHAPES = {
    "Two hills": [(0.6, 3.5, 1.0), (0.4, 7, 0.6)],
    "One bell": [(1, 5, 1.2)],
    "Skewed": [(0.4, 2, 0.4), (0.35, 3, 0.8), (0.25, 5, 1.4)],
    "Spike on a hill": [(0.75, 5, 1.4), (0.25, 6, 0.15)],
}
SELECTORS = {
    "Silverman": "silverman",
    "Sheather-Jones": "sheather-jones",
    "Cross-validation": "cross-validation",
    "Automatic": "auto",
}
WIDTHS = -2.5, -0.5  # the bandwidth's range: powers of ten, times the length of the axis
CONTROLS = [
    menu("tool", "A tap", ["adds", "deletes"]),
    field("range", "width", "Bandwidth", min=WIDTHS[0], max=WIDTHS[1], step=0.02),
    menu("kernel", "Kernel", list(KERNELS)),
    menu("shape", "Shape", list(SHAPES), "sample"),
    menu("n", "Points", [5, 20, 100, 500], "sample"),
    button("sample", "New sample"),
    button("mystery", "Play a mystery round"),
    field("checkbox", "shown", "Show the truth and the selectors"),
    field("number", "low", "Lower bound"),
    field("number", "high", "Upper bound"),
    field("textarea", "text", "Your own numbers", "paste"),
]


def density_sandbox() -> Any:
    """A figure in which readers add, drag and paste points, and play against the selectors.

    In a book with `live: true` it has a button that starts it. Elsewhere it is a picture.

    Examples
    --------
    >>> chart = density_sandbox()
    """
    state: State = {"kind": "density", "tool": "adds", "width": -1.5, "kernel": "gaussian"}
    state |= {"shape": "Two hills", "n": 100, "shown": True, "low": "", "high": "", "text": ""}
    state |= act(state | {"action": "sample", "seed": 0})
    description = "Points on a line, their estimate, and the bandwidths that selectors choose."
    return sandbox(_chart(), state, CONTROLS, show(state)[0], description)


def act(state: State) -> State:
    """What an action changes. Points moved by hand no longer come from a known truth."""
    action, rng = state.get("action"), np.random.default_rng(state.get("seed"))
    if action == "paste":
        values = _numbers(state["text"])
        room = 0.2 * (np.ptp(values) or abs(values[0]) or 1)
        ends = [values.min() - room, values.max() + room]
        return {"points": values[:, None].tolist(), "truth": None, "ends": ends}
    if action not in ("sample", "mystery"):
        return {"truth": None} if action == "edit" else {}
    truth = np.array(SHAPES[state["shape"]], dtype=float)
    if action == "mystery":
        count = rng.integers(1, 4)
        shares = rng.dirichlet(np.full(count, 4))
        truth = np.c_[shares, rng.uniform(3, 7, count), 0.15 * 7 ** rng.random(count)]
    _, means, sds = truth[rng.choice(len(truth), int(state["n"]), p=truth[:, 0])].T
    points = np.clip(rng.normal(means, sds), 0, 10)[:, None].round(3).tolist()
    fresh = {"points": points, "truth": truth.tolist(), "ends": [0, 10], "low": "", "high": ""}
    return fresh | ({"shown": False} if action == "mystery" else {})


def _numbers(text: str) -> Array:
    """Commas part the numbers if nothing else does, or if spaces follow them. A list will do."""
    words = re.split(r"[\s;]+", re.sub(r",(\s|$)|[][]", " ", text).strip())
    values = numbers_in(words[0].split(",") if len(words) == 1 else words, "Your numbers").values
    if not 0 < len(values := values[np.isfinite(values)]) <= MOST_POINTS:
        raise ValueError(f"Give from 1 to {MOST_POINTS:,} numbers; these are {len(values):,}.")
    return values


def show(state: State) -> tuple[Tables, str]:
    """The tables and the read-out. While a point is dragged, the selectors wait."""
    values, (low, high) = np.ravel(state["points"]), state["ends"]
    x, h = np.linspace(low, high, 301), (high - low) * 10 ** state["width"]
    inside, bounds = _bounded(values, state)
    options: State = {"kernel": state["kernel"], "bounds": bounds}
    heights = kde(inside, bandwidth=h, **options)(x) if len(inside) else 0 * x
    true = _heights(state["truth"], x) if state["truth"] and state["shown"] else np.empty(0)
    tops = 4.5 / (high - low) * 1.6 ** np.arange(12)  # steps, so that the axis mostly holds still
    top = tops[min(11, np.searchsorted(tops, np.max(np.r_[heights, true])))]
    lanes = -top * (0.04 + 0.2 * (np.arange(len(values)) * 0.618 % 1))
    reach = (high - low) * 10 ** np.array(WIDTHS)
    tables = {
        "frame": rows(x=[low, high], y=[-0.28 * top, top], h=reach),
        "points": rows(x=values, y=lanes),
        "curve": rows(x=x, y=heights),
        "truth": rows(x=x[: len(true)], y=true),
    }
    words = f"{counted(len(inside), 'point')}, with h = {h:.3g}."
    if outside := len(values) - len(inside):
        words += f" The estimate leaves out {counted(outside, 'point')} beyond the bounds."
    if state.get("dragging"):
        return tables, words
    widths = {"You": h} | (_chosen(tuple(inside), bounds) if state["shown"] else {})
    marked = np.array(list(widths.values()))
    middle = np.sqrt(min(*reach, *marked) * max(*reach, *marked))  # each name points towards it
    tables["widths"] = rows(who=list(widths), h=marked, side=np.where(marked < middle, 1, -1))
    if len(true) and len(inside):
        curves = {who: kde(inside, bandwidth=w, **options)(x) for who, w in widths.items()}
        errors = {who: np.mean((curve - true) ** 2) for who, curve in curves.items()}
        scores = (f"{who} {error / min(errors.values()):.2f}" for who, error in errors.items())
        words += f" Error, as a multiple of the least: {', '.join(scores)}."
    elif state["truth"] and not state["shown"]:
        words += " Choose the bandwidth that you trust, and then show the truth."
    return tables, words


def _bounded(values: Array, state: State) -> tuple[Array, Bounds]:
    """The values within the reader's bounds, and those bounds."""
    low, high = float(state["low"] or "-inf"), float(state["high"] or "inf")
    if low >= high:
        raise ValueError("The lower bound must be less than the upper bound.")
    bounds = low if state["low"] else None, high if state["high"] else None
    return values[(low <= values) & (values <= high)], bounds


def _heights(truth: list[list[float]], x: Array) -> Array:
    shares, means, sds = np.array(truth).T
    heights: Array = gaussian((x[:, None] - means) / sds) @ (shares / sds)
    return heights


@lru_cache(1)
def _chosen(values: tuple[float, ...], bounds: Bounds) -> dict[str, float]:
    """Each selector's bandwidth. With no spread there is none."""
    methods = SELECTORS if len(set(values)) > 1 else {}
    return {
        who: kde(values, bandwidth=how, bounds=bounds).bandwidth for who, how in methods.items()
    }


def _chart() -> Any:
    exact = {"zero": False, "nice": False}
    x = alt.X("x:Q", title="Value", scale=exact)
    heights = alt.Axis(labelExpr="datum.value < 0 ? '' : datum.label", grid=False, tickCount=6)
    y = alt.Y("y:Q", title="Density", scale=exact, axis=heights)
    layers = [
        table("frame").mark_point(opacity=0),
        table("curve").mark_area(color=COLORS["estimate"], opacity=0.16),
        table("curve").mark_line(color=COLORS["estimate"]),
        table("truth").mark_line(color=COLORS["truth"], strokeDash=[6, 3]),
        table("points").mark_circle(size=45, opacity=0.6),
    ]
    board = alt.layer(*(part.encode(x, y) for part in layers), name="board", height=220)
    h = alt.X(
        "h:Q", title="Bandwidth h", scale={"type": "log", "nice": False}, axis={"tickCount": 3}
    )
    who = alt.Y("who:N", scale={"domain": ["You", *SELECTORS]}, axis=None)
    color = alt.condition("datum.who == 'You'", *map(alt.value, (COLORS["focus"], COLORS["guide"])))
    marked = table("widths").encode(h, who, color=color)
    beside: Any = {"align": {"expr": "datum.side > 0 ? 'left' : 'right'"}}
    beside |= {"dx": {"expr": "8 * datum.side"}}
    choices = alt.layer(
        table("frame").mark_point(opacity=0).encode(h),
        marked.mark_circle(size=70, opacity=1),
        marked.mark_text(fontSize=12, **beside).encode(text="who:N"),
        height=75,
    )
    return alt.vconcat(board, choices, spacing=6)
