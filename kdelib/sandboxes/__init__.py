"""Figures whose data the reader makes. In the page, kdelib itself answers every move.

A sandbox is a chart of named tables. The page keeps a *state*: the points, and a value for each
control. `answer` does an action to that state, and gives the tables and the words that result.
"""

import json

from kdelib.sandboxes import clusters, density
from kdelib.sandboxes.clusters import cluster_sandbox
from kdelib.sandboxes.density import density_sandbox

__all__ = ["cluster_sandbox", "density_sandbox"]


def answer(request: str) -> str:
    """JSON in and out. The changes are those that the action made to the state."""
    state = json.loads(request)
    sandbox = {"density": density, "clusters": clusters}[state["kind"]]
    try:
        changes = sandbox.act(state)
        tables, words = sandbox.show(state | changes)
    except ValueError as error:
        changes, tables, words = {}, {}, str(error)
    return json.dumps({"changes": changes, "tables": tables, "words": words}, allow_nan=False)
