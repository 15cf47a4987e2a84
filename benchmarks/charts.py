"""Building figures: `explore`, and turning its result into a page's HTML."""

import gzip
import json
from collections.abc import Iterator
from functools import partial

import altair as alt
import numpy as np
import pandas as pd

from benchmarks.timing import Case
from kdelib import charts
from kdelib.charts import as_figure
from kdelib.figures.markup import figure_html


def curves(frames, size):
    x = np.linspace(0, 10, size)

    def draw(k):
        return charts.plot(charts.line(x, np.sin(k * x / 9)), x="x", y="y", title=f"k = {k}")

    return charts.explore(draw, k=charts.slider(range(frames), "k"), description="A wave.")


def plain_altair(frames, size):
    """The usual way: one long table, filtered by a parameter."""
    k, x = (grid.ravel() for grid in np.meshgrid(range(frames), np.linspace(0, 10, size)))
    chosen = alt.param(value=0, bind=alt.binding_range(min=0, max=frames - 1, step=1))
    chart = alt.Chart(pd.DataFrame({"k": k, "x": x, "y": np.sin(k * x / 9)})).mark_line()
    chart = chart.encode(x="x", y="y").transform_filter(alt.datum.k == chosen).add_params(chosen)
    with alt.data_transformers.enable("default", max_rows=None):
        return json.dumps(chart.to_dict())


def packed(frames, size):
    return json.dumps(as_figure(curves(frames, size)).data())


def weight(text):
    return f"{len(gzip.compress(text.encode())) / 1e3:,.0f} kB gzipped"


def cases() -> Iterator[Case]:
    for shape in [(10, 100), (60, 400), (600, 400)]:
        size, peer = "{} frames of {} values".format(*shape), partial(plain_altair, *shape)
        theirs = weight(peer())
        yield Case(
            "`explore`, to JSON",
            size,
            partial(packed, *shape),
            {"Altair's long table": peer},
            lambda text, theirs=theirs: f"{weight(text)}; the peer's is {theirs}",
        )
        chart = curves(*shape)
        yield Case("Pictures and HTML", size, lambda c=chart: figure_html(as_figure(c)), {}, weight)
