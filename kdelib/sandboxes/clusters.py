"""The clustering sandbox: the reader's points and centres, Lloyd's steps, the elbow, mean shift."""

from functools import lru_cache
from typing import Any

import altair as alt
import numpy as np

from kdelib import elbow, kmeans_steps, mean_shift, voronoi_cells
from kdelib.charts.columns import coloring
from kdelib.colors import COLORS
from kdelib.figures.figure import Spec
from kdelib.lloyd import Points, assign, squared_errors, update
from kdelib.sandboxes.board import State, Tables, button, counted, field, menu, rows, sandbox, table

SIDE = 10
MOST_K = 7
CONTROLS = [
    menu("tool", "Touching", ["places centres", "paints", "erases"]),
    button("step", "Step"),
    button("finish", "Run to the end"),
    button("scatter", "Random centres"),
    menu("k", "How many", list(range(1, MOST_K + 1)), "scatter"),
    menu("method", "Method", ["k-means", "mean shift"]),
    field("range", "h", "Bandwidth of mean shift", min=0.3, max=2.5, step=0.05),
    menu("shape", "Start from", ["Three clouds", "Large and small", "Ring", "Nothing"], "sample"),
]


def cluster_sandbox() -> Any:
    """A figure in which readers paint points, place centres, and run k-means or mean shift.

    In a book with `live: true` it has a button that starts it. Elsewhere it is a picture.

    Examples
    --------
    >>> chart = cluster_sandbox()
    """
    state: State = {"kind": "clusters", "tool": "places centres", "method": "k-means", "h": 0.8}
    state |= {"shape": "Three clouds", "k": 3, "centers": [[2, 8], [4, 5], [5, 2]]}
    state |= act(state | {"action": "sample", "seed": 0})
    description = "Points coloured by their nearest centre, above the elbow plot of those points."
    return sandbox(_chart(), state, CONTROLS, show(state)[0], description)


def act(state: State) -> State:
    """What an action changes. `labels` is set between the two halves of one of Lloyd's rounds."""
    action, rng = state.get("action"), np.random.default_rng(state.get("seed"))
    if action == "sample":
        points = np.clip(_sample(state["shape"], rng), 0, SIDE).round(2).tolist()
        return {"points": points, "labels": None} | ({} if points else {"tool": "paints"})
    if action == "scatter":
        centers = rng.uniform(1, SIDE - 1, (int(state["k"]), 2))
        return {"centers": centers.tolist(), "labels": None, "method": "k-means"}
    if action in ("step", "finish"):
        return _advanced(state, to_the_end=action == "finish") | {"method": "k-means"}
    return {"labels": None} if action == "edit" else {}


def _sample(shape: str, rng: np.random.Generator) -> Points:
    clouds: Any = {
        "Three clouds": [(2.5, 3, 0.7, 60), (5, 7.5, 0.7, 60), (7.5, 3.5, 0.7, 60)],
        "Large and small": [(4, 5, 1.3, 220), (8.7, 5, 0.3, 25)],
        "Ring": [(5, 5, 0.5, 70)],
    }.get(shape, [])
    parts = [rng.normal((x, y), spread, (n, 2)) for x, y, spread, n in clouds]
    turn = rng.uniform(0, 2 * np.pi, 160 * (shape == "Ring"))
    return np.vstack([*parts, rng.normal(5 + 3.6 * np.c_[np.cos(turn), np.sin(turn)], 0.2)])


def _advanced(state: State, *, to_the_end: bool) -> State:
    points, centers = _arrays(state)
    if not 0 < len(centers) <= len(np.unique(points, axis=0)):
        raise ValueError("Place a centre or more, and paint at least as many points.")
    if to_the_end:
        return {"centers": kmeans_steps(points, centers)[-1].centers.tolist(), "labels": None}
    if state["labels"] is not None:
        return {"labels": None}
    labels = assign(points, centers)
    moved = update(points, labels, len(centers), np.ones(len(points)))
    return {"centers": moved.tolist(), "labels": labels.tolist()}


def _arrays(state: State) -> tuple[Points, Points]:
    points, centers = (np.array(state[key], float).reshape(-1, 2) for key in ("points", "centers"))
    return points, centers


def show(state: State) -> tuple[Tables, str]:
    """The tables and the read-out. While anything is dragged, mean shift and the elbow wait."""
    points, centers = _arrays(state)
    labels, cells, yours = np.full(len(points), -1), list[Points](), list[Spec]()
    words = f"{counted(len(points), 'point')}. Paint more, or place some centres."
    if state["method"] == "mean shift":
        centers, words = np.empty((0, 2)), f"{counted(len(points), 'point')}."
        if len(points) and not state.get("dragging"):
            found = mean_shift(points, bandwidth=state["h"])
            by_size = np.argsort(-found.sizes, kind="stable")
            centers, labels = found.modes[by_size], np.argsort(by_size)[found.labels]
            words = f"With h = {state['h']:g}, mean shift finds {counted(len(centers), 'peak')}."
    elif len(points) and len(centers):
        nearest = assign(points, centers)
        labels = nearest if state["labels"] is None else np.array(state["labels"], dtype=int)
        inertia = squared_errors(points, centers, labels).sum()
        cells, yours = (
            voronoi_cells(centers, [(0, SIDE)] * 2),
            rows(k=len(centers), inertia=inertia),
        )
        words = f"With {counted(len(centers), 'centre')}, the inertia is {inertia:,.0f}. "
        words += _next_step(points, centers, labels, nearest)
    tables = {
        "points": rows(x=points[:, 0], y=points[:, 1], **coloring(labels, shaped=False)[0]),
        "centers": rows(x=centers[:, 0], y=centers[:, 1]),
        "borders": [
            row for i, cell in enumerate(cells) for row in rows(x=cell[:, 0], y=cell[:, 1], cell=i)
        ],
        "yours": yours,
    }
    return tables | ({} if state.get("dragging") else {"elbow": _elbow(points.tobytes())}), words


def _next_step(points: Points, centers: Points, labels: Any, nearest: Any) -> str:
    if changing := int(np.sum(labels != nearest)):
        return f"Next, {counted(changing, 'point')} will join a nearer centre."
    if np.allclose(update(points, labels, len(centers), np.ones(len(points))), centers):
        return "Nothing more will change."
    return "Next, each centre will move to the mean of its points."


@lru_cache(1)
def _elbow(packed: bytes) -> list[Spec]:
    points = np.frombuffer(packed).reshape(-1, 2)
    ks = range(1, 1 + min(MOST_K, len(np.unique(points, axis=0))))
    return rows(k=ks, inertia=elbow(points, ks, rng=0).inertias) if ks else []


def _chart() -> Any:
    x, y = (
        kind(f"{xy}:Q", scale={"domain": [0, SIDE]}, axis=None)
        for kind, xy in [(alt.X, "x"), (alt.Y, "y")]
    )
    borders = table("borders").mark_line(interpolate="linear-closed", order=False, strokeWidth=1)
    cross = {"shape": "cross", "size": 260, "filled": True, "stroke": "#ffffff", "opacity": 1}
    board = alt.layer(
        borders.encode(x, y, detail="cell:N", color=alt.value(COLORS["guide"])),
        table("points")
        .mark_point(filled=True, size=26)
        .encode(x, y, **coloring([0], shaped=True)[1]),
        table("centers").mark_point(color=COLORS["ink"], **cross).encode(x, y),  # type: ignore[arg-type]
        name="board",
        width=310,
        height=310,
        view={"stroke": COLORS["guide"]},
    )
    k = alt.X(
        "k:Q", title="Number of centres", scale={"domain": [1, MOST_K]}, axis={"tickMinStep": 1}
    )
    inertia = alt.Y("inertia:Q", title="Inertia", axis={"tickCount": 2})
    scores = alt.layer(
        table("elbow").mark_line(color=COLORS["estimate"]).encode(k, inertia),
        table("yours").mark_circle(color=COLORS["focus"], size=90, opacity=1).encode(k, inertia),
        width=310,
        height=60,
    )
    return alt.vconcat(board, scores, spacing=10)
