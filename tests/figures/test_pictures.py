"""What fails a build, and what a static picture holds."""

import io
import re

import altair as alt
import numpy as np
import pandas as pd
import pytest
import vl_convert
from PIL import Image, ImageFilter

from kdelib import charts, hexbin
from kdelib.figures.figure import take_apart
from kdelib.figures.markup import figure_html
from kdelib.figures.pictures import picture, pictures

TABLE = pd.DataFrame({"x": [0.0, 1, 2], "y": [0.0, 1, 4]})
BASE = alt.Chart(TABLE, description="Three points.")


def test_a_chart_needs_a_description():
    with pytest.raises(ValueError, match="needs a description"):
        take_apart(alt.Chart(TABLE).mark_point().encode(x="x", y="y"))


@pytest.mark.parametrize(
    "chart",
    [
        BASE.mark_point().encode(x="x", y="misspelt:Q"),
        BASE.mark_line().encode(x="x", y="misspelt:Q"),
        BASE.mark_point().encode(x="x", y=alt.Y("y").scale(type="log")),
        BASE.mark_line().encode(x="x", y=alt.Y("y").scale(type="log")),
        BASE.mark_point().encode(x="x", y="y").transform_filter("datum.x > 5"),
        charts.plot(charts.points([], []), x="x", y="y", description="Nothing."),
        charts.plot(charts.points(5, 5), x=charts.Axis("x", (0, 1)), y="y", description="Outside."),
    ],
)
def test_a_chart_that_draws_nothing_is_refused(chart):
    with pytest.raises(ValueError, match="draws nothing"):
        figure_html(take_apart(chart))


def test_panels_are_parted_and_wide_ones_get_a_picture_for_phones():
    plot = charts.plot(charts.points([1, 2], [3, 4]), x="x", y="y", title="Left")
    square = charts.plot(charts.points([1, 2], [3, 4]), x="x", y="y", aspect=1)
    figure = take_apart((charts.panels(plot, plot) & square).properties(description="Three."))
    assert [(p.half, p.heading) for p in figure.panels] == [(True, ["Left"])] * 2 + [(False, [])]
    half, _, full = (
        [(p.layout["width"], p.layout["height"]) for p in pictures(figure, panel)]
        for panel in figure.panels
    )
    assert half == [(280, 260)]
    assert full == [(420, 420), (280, 280)]


def test_room_is_kept_for_the_axis_labels_of_other_frames():
    def draw(top):
        return charts.plot(charts.points(1, 1), x="x", y=charts.Axis("y", (0, top)))

    def margin(*tops):
        figure = take_apart(charts.explore(draw, top=charts.menu(tops, "Top"), description="One."))
        return pictures(figure, figure.panels[0])[0].layout["padding"]["left"]

    assert margin(2, 5e9, 3) > margin(2, 3) + 30


def test_a_compact_picture_looks_like_vegas_own():
    x, y = np.random.default_rng(0).normal(size=(2, 400))
    dots = charts.points(x, y, color=np.arange(400) % 3, opacity=0.5)
    figure = take_apart(
        charts.plot(dots, charts.line([-2, 2], [1, 0]), x="x", y="y", description=".")
    )
    ours = picture(figure, figure.panels[0], []).svg
    theirs = vl_convert.vega_to_svg(figure.vega(figure.panels[0], []))
    shots = [Image.open(io.BytesIO(vl_convert.svg_to_png(svg))) for svg in (ours, theirs)]
    a, b = (np.asarray(s.getchannel("A").filter(ImageFilter.BoxBlur(1)), float) for s in shots)
    assert np.abs(a - b).max() < 25 < b.max()
    assert len(ours) < len(theirs) / 4


def test_a_legend_goes_when_its_layer_does():
    cells = hexbin([1, 2, 2], [1, 2, 2])

    def draw(binned):
        bins = charts.bins(cells, title="Rows") if binned else None
        return charts.plot(charts.points([1, 2], [1, 2]), bins, x="x", y="y")

    figure = take_apart(charts.explore(draw, binned=charts.toggle("Bins"), description="Dots."))
    titles = [
        re.search(r"<text[^>]*>Rows", picture(figure, figure.panels[0], [i]).svg) for i in (0, 1)
    ]
    assert ['opacity="0"' in title[0] for title in titles] == [True, False]
