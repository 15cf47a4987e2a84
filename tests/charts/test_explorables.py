"""What an explorable says of its settings, and what may be done to it as a whole."""

import datetime

import altair as alt
import numpy as np
import pytest

from kdelib import charts
from kdelib.figures import figure_html
from tests.charts.scenery import in_figure, items

PLOT = charts.plot(charts.points([1, 2], [1, 2]))
EXPLORABLE = charts.explore(lambda on: PLOT, on=charts.toggle("On"), description="Two dots.")


@pytest.mark.parametrize("control", [charts.slider, charts.menu])
@pytest.mark.parametrize(
    "texts",
    [
        {1999: "1999", 2000: "2000"},
        {100: "100", 2000: "2,000", 1 / 3: "0.333"},
        {100.1: "100.1", 100.2: "100.2"},
        {0.99951: "0.9995", 0.99992: "0.9999"},
        {True: "True", False: "False"},
    ],
)
def test_each_setting_has_words_of_its_own(control, texts):
    made = control(list(texts), "Label", start=list(texts)[1])
    assert (made.values, made.texts, made.start) == (tuple(texts), tuple(texts.values()), 1)


def test_a_plain_plot_may_ask_for_a_year_or_a_day():
    assert "Answer: 1895<" in figure_html(charts.as_figure(charts.predict(PLOT, "?", 1895)), False)
    asked = charts.as_figure(charts.predict(PLOT, "?", {"x": datetime.date(1970, 1, 3)})).prediction
    assert (asked["answer"], asked["says"]) == ({"x": 2 * 86_400_000}, "x: 1970-01-03")
    days = np.arange(2).astype("datetime64[D]")
    sketch = charts.as_figure(charts.predict(PLOT, "?", (days, [1, 2]))).prediction["answer"]
    assert [point["x"] for point in sketch] == [0, 86_400_000]


def test_a_property_of_the_whole_reaches_each_frame():
    figure = charts.as_figure(EXPLORABLE.properties(background="pink"))
    assert [scene.panels[0].spec["background"] for scene in figure.scenes] == ["pink"] * 2


@pytest.mark.parametrize("combine", [lambda a, b: a & b, lambda a, b: a + b, charts.panels])
def test_charts_are_combined_inside_draw(combine):
    with pytest.raises(TypeError, match="function that explore calls"):
        combine(EXPLORABLE, PLOT)


def test_a_plot_takes_one_of_vegas_themes():
    with alt.theme.enable("dark"):
        assert {item["fill"] for item in items(in_figure(PLOT), "axis-title")} == {"#fff"}
