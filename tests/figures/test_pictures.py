"""What fails a build, and what a static picture holds."""

import io

import altair as alt
import numpy as np
import pandas as pd
import pytest
import vl_convert
from PIL import Image, ImageFilter

from kdelib import charts, kde
from kdelib.charts import as_figure
from kdelib.figures.checks import check
from kdelib.figures.pictures import pictures, vega
from tests.charts.scenery import in_figure, places

TABLE = pd.DataFrame({"x": [0.0, 1, 2], "y": [0.0, 1, 4]})
BASE = alt.Chart(TABLE, description="Three points.")
GUIDE, NARROW = charts.rule(y=5), charts.Axis("x", (0, 1))


def test_a_chart_needs_a_description():
    with pytest.raises(ValueError, match="needs a description"):
        check(as_figure(alt.Chart(TABLE).mark_point().encode(x="x", y="y")))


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
        BASE.mark_point().encode(x=alt.X("x").scale(domain=[50, 60]), y="y"),
        BASE.mark_point().encode(x="misspelt:Q").interactive(),
        (BASE.mark_point().encode(x="x") | BASE.mark_point().encode(x="misspelt:Q")).properties(
            description="Half."
        ),
        charts.plot(charts.points(5, 5, color="focus"), GUIDE, x=NARROW, description="Outside."),
        charts.plot(charts.points(np.nan, 5), GUIDE, description="Missing."),
        charts.plot(charts.points(5, 5), GUIDE, x=NARROW, description="Zooms.").interactive(),
        BASE.mark_line(clip=True).encode(x="x", y=alt.Y("y").scale(domain=[50, 60])),
    ],
)
def test_a_chart_that_draws_nothing_is_refused(chart):
    with pytest.raises(ValueError, match="draws nothing"):
        check(as_figure(chart))


def test_a_figure_may_open_empty_and_a_column_of_words_may_stand_beside_its_view():
    def draw(n):
        return charts.plot(charts.points(range(n), range(n)))

    check(as_figure(charts.explore(draw, n=charts.slider([0, 5], "n"), description="It fills.")))
    with pytest.raises(ValueError, match="draws nothing"):
        check(as_figure(charts.explore(lambda n: draw(0), n=charts.toggle("n"), description=".")))
    words = BASE.mark_text().encode(x=alt.value(-8), y="y", text="y").properties(width=20)
    check(as_figure((BASE.mark_point().encode(y="y") | words).properties(description="Rows.")))


def test_a_number_that_json_lacks_is_a_missing_value():
    rows = alt.Data(values=[{"a": 1}, {"a": np.nan}, {"a": 2}])
    assert len(places(in_figure(alt.Chart(rows).mark_point().encode(x="a:Q")))) == 2


def test_a_plot_may_fill_its_container():
    chart = charts.plot(charts.points([1, 2], 1)).properties(width="container")
    assert places(in_figure(chart))[:, 0].tolist() == [0, 620]


def test_an_image_marks_files_are_read_into_the_page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "dot.svg").write_text("<svg/>")
    chart = alt.Chart(TABLE.assign(file="dot.svg")).mark_image().encode(x="x", url="file")
    for each in (chart, BASE.mark_image(url="dot.svg")):
        assert "data:image/svg+xml;base64,PHN2Zy8+" in str(as_figure(each).data())
    with pytest.raises(FileNotFoundError, match="absent"):
        as_figure(BASE.mark_image(url="absent.png"))


PRESSURES = np.random.default_rng(0).uniform(62, 133, 200)
DOLLARS = np.linspace(0, 55, 100)


@pytest.mark.parametrize("with_rug", [True, False])
def test_data_wholly_outside_the_axes_are_refused_by_name(with_rug):
    def draw(h):
        return charts.plot(
            charts.rug(PRESSURES) if with_rug else None,
            charts.curve(DOLLARS, kde(PRESSURES, bandwidth=h)(DOLLARS)),
            x=charts.Axis("Bill", (0, 55)),
            y=charts.Axis("Density", (0, 0.1)),
        )

    chart = charts.explore(draw, h=charts.slider([0.5, 1], "h"), description="The bills.")
    axis = r"from 62\.\d+ to 132\.\d+ on the axis 'Bill'" if with_rug else "'Density'"
    with pytest.raises(ValueError, match=rf"'The bills\.' .*{axis}"):
        check(as_figure(chart))


def test_data_may_leave_the_axes_in_some_frames_and_a_guide_in_all():
    def draw(x):
        return charts.plot(charts.points(x, 1), charts.rule(x=9), x=charts.Axis("x", (0, 2)))

    figure = as_figure(charts.explore(draw, x=charts.slider([1, 5], "x"), description="A dot."))
    check(figure)
    assert figure.unseen == []


def test_panels_are_parted_and_wide_ones_get_a_picture_for_phones():
    plot = charts.plot(charts.points([1, 2], [3, 4]), x="x", y="y", title="Left")
    square = charts.plot(charts.points([1, 2], [3, 4]), x="x", y="y", aspect=1)
    figure = as_figure((charts.panels(plot, plot) & square).properties(description="Three."))
    assert [(p.half, p.heading) for p in figure.scenes[0].panels] == [(True, ["Left"])] * 2 + [
        (False, [])
    ]
    half, _, full = (
        [(p.layout["size"]["width"], p.layout["size"]["height"]) for p in pictures(figure, panel)]
        for panel in figure.scenes[0].panels
    )
    assert half == [(280, 260), (280, 120)]
    assert full == [(420, 420), (170, 170)]


def test_room_is_kept_for_the_axis_labels_of_other_frames():
    def draw(top):
        return charts.plot(charts.points(1, 1), x="x", y=charts.Axis("y", (0, top)))

    def margin(*tops):
        figure = as_figure(charts.explore(draw, top=charts.menu(tops, "Top"), description="One."))
        return pictures(figure, figure.scenes[0].panels[0])[0].layout["size"]["padding"]["left"]

    assert margin(2, 5e9, 3) > margin(2, 3) + 30


def test_a_compact_picture_looks_like_vegas_own():
    x, y = np.random.default_rng(0).normal(size=(2, 400))
    dots = charts.points(x, y, color=np.arange(400) // 20 % 3, opacity=0.9)
    figure = as_figure(
        charts.plot(dots, charts.line([-2, 2], [1, 0]), x="x", y="y", description=".")
    )
    (panel,) = figure.scenes[0].panels
    ours = pictures(figure, panel)[0].svg
    theirs = vl_convert.vega_to_svg(vega(figure, panel, 0, panel.layouts[0]))
    shots = [Image.open(io.BytesIO(vl_convert.svg_to_png(svg))) for svg in (ours, theirs)]
    a, b = (np.asarray(s.convert("RGBa").filter(ImageFilter.BoxBlur(1)), float) for s in shots)
    assert np.abs(a - b).max() < 40 < b.max()
    assert len(ours) < len(theirs) / 4
