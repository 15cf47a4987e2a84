"""What both sandboxes are made of: tables of rows, controls, and a chart that holds them."""

from typing import Any, TypeAlias

import altair as alt
import numpy as np

from kdelib.figures.figure import Spec

State: TypeAlias = dict[str, Any]
Tables: TypeAlias = dict[str, list[Spec]]

MOST_POINTS = 2_000


def rows(**columns: Any) -> list[Spec]:
    """A table as Vega takes it. A single value is repeated."""
    arrays = np.broadcast_arrays(*map(np.atleast_1d, columns.values()))
    return [
        dict(zip(columns, row, strict=True))
        for row in zip(*(a.tolist() for a in arrays), strict=True)
    ]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def table(name: str) -> alt.Chart:
    return alt.Chart({"name": name})


def menu(key: str, label: str, options: list[Any], action: str = "") -> Spec:
    """A control that sets `key` in the state, and then does an action if it has one."""
    return {"type": "menu", "key": key, "label": label, "options": options, "action": action}


def field(kind: str, key: str, label: str, action: str = "", **attributes: float) -> Spec:
    """The same for an HTML input of this type, or a text area."""
    return {"type": kind, "key": key, "label": label, "action": action, "attributes": attributes}


def button(action: str, label: str) -> Spec:
    return {"type": "button", "action": action, "label": label}


def sandbox(
    chart: Any, state: State, controls: list[Spec], tables: Tables, description: str
) -> Any:
    """The chart with its opening tables. One more, which nothing draws, tells the page the rest."""
    about = {"state": state, "controls": controls, "most": MOST_POINTS}
    chart.datasets = {"sandbox": [about], **tables}
    chart.description = description
    return chart.configure(aria=False)  # wording every mark would slow each move
