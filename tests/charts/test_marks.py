"""Marks take what people have to hand, draw it where it belongs, and need only NumPy."""

import base64
import datetime
import io
import re
import subprocess
import sys

import altair as alt
import numpy as np
import pandas as pd
import polars as pl
import pytest
from PIL import Image

import kdelib
from kdelib import charts
from kdelib.book.original import PACKAGE
from tests.charts.scenery import in_altair, in_figure, items, places, words

both_ways = pytest.mark.parametrize("drawn", [in_figure, in_altair])
DAYS = ["2020-03-01", "2020-03-03", "2020-03-11"]


@both_ways
@pytest.mark.parametrize(
    "days",
    [
        np.array(DAYS, "datetime64[D]"),
        pd.Series(pd.to_datetime(DAYS)),
        pd.Series(pd.to_datetime(DAYS)).dt.tz_localize("Asia/Tokyo"),
        pl.Series(DAYS).str.to_date(),
        [datetime.date.fromisoformat(day) for day in DAYS],
    ],
)
def test_dates_lie_on_an_axis_of_time(drawn, days):
    scene = drawn(charts.plot(charts.points(days, [1, 2, 3]), x=charts.Axis("Day", format="%d %b")))
    assert places(scene)[:, 0] == pytest.approx([0, 124, 620], abs=0.21)
    assert "03 Mar" in words(scene)


@both_ways
def test_names_get_colours_shapes_and_a_legend_and_hover_text_stays_exact(drawn):
    kinds = pd.Series(["tea", "jam", None, "tea"], dtype="category")
    dots = charts.points(range(4), range(4), color=kinds, hover=[12.49, 90_000, 0.5, 1])
    scene = drawn(charts.plot(dots))
    tea, jam, unknown, again = ((item["fill"], item["shape"]) for item in items(scene))
    assert tea == again
    assert all(len(set(looks)) == 3 for looks in zip(tea, jam, unknown, strict=True))
    assert words(scene, "legend-label") == ["jam", "missing", "tea"]
    assert [item["description"] for item in items(scene)] == ["12.49", "90000", "0.5", "1"]


def test_a_long_table_gives_a_line_for_each_name_and_labels_replace_the_legend():
    lines = charts.line([1, 2, 1, 2], [1, 2, 5, 4], color=list("aabb"))
    scene = in_figure(charts.plot(lines, charts.labels(2, [2, 4], ["a", "b"], color=["a", "b"])))
    a, _, b, _ = (item["stroke"] for item in items(scene, kind="line"))
    assert [item["fill"] for item in items(scene, kind="text")][-2:] == [a, b] != [a, a]
    assert words(scene, "legend-label") == []


@both_ways
def test_missing_values_leave_a_gap_and_label_minus_one_is_still_drawn(drawn):
    x = pd.array([1, None, 3, 4], "Int64")
    scene = drawn(charts.plot(charts.points(x, [1, 2, np.inf, 4], color=[0, 1, 1, -1])))
    assert [bool(item["fill"]) for item in items(scene)] == [True, True]


def test_a_mark_keeps_its_own_copy_of_the_values():
    x = np.array([1.0, 2.0])
    dots = charts.points(x, 1)
    x += 5
    assert places(in_figure(charts.plot(dots, x=charts.Axis("x", (0, 10)))))[0, 0] == 62


@both_ways
def test_marks_combine_with_altairs_layers_and_methods(drawn):
    theirs = alt.Chart(pd.DataFrame({"a": [0, 10]})).mark_tick().encode(x="a")
    ours = charts.points([2, 5, 12.49], 1).transform_filter("datum.x > 3").encode(tooltip="x:Q")
    scene = drawn(theirs + ours + charts.rule(x=1))
    assert [item["description"] for item in items(scene, kind="symbol")] == ["5", "12.49"]
    assert len(list(items(scene))) == 5


@both_ways
def test_a_rug_stands_on_the_axis_among_panels(drawn):
    plot = charts.plot(charts.rug([1, 2]), height=150)
    assert places(drawn(charts.panels(plot, plot)))[0, 1::2].tolist() == [139, 150]


def test_an_image_is_the_right_way_up():
    ink = np.zeros((3, 2))
    ink[2, 1], ink[0, 0] = 1, 0.2  # solid at the top right, and faint at the bottom left
    (url,) = charts.image(ink, [(0, 3), (0, 2)], color="#102030").data["values"][0]["url"]
    with Image.open(io.BytesIO(base64.b64decode(url.split(",")[1]))) as picture:
        pixels = np.asarray(picture.convert("RGBA"))
    assert pixels[..., 3].tolist() == [[0, 0, 255], [51, 0, 0]]
    assert pixels[0, 2, :3].tolist() == [16, 32, 48]


def counted(log=False):
    x = np.repeat([0.5, 1.5, 2.5], [1, 10, 100])
    cells = kdelib.square_bins(x, np.ones(111), bins=3, extent=[(0, 3), (0, 3)], aspect=1)
    return charts.plot(
        charts.bins(cells, log=log), x=charts.Axis("x", (0, 3)), y=charts.Axis("y", (0, 3))
    )


@pytest.mark.parametrize("log", [False, True])
def test_ten_in_a_hundred_is_halfway_only_on_a_logarithmic_scale(log):
    cells = list(items(in_figure(counted(log))))
    halfway = list(bytes.fromhex(charts.COLORS["data"][1:]))
    gaps = np.subtract([*map(int, re.findall(r"\d+", cells[1]["fill"]))], halfway)
    assert (np.abs(gaps).max() <= 1) if log else (gaps.min() > 90)
    assert cells[1]["description"] == ["Points per cell", "10"]


@both_ways
def test_bins_fill_their_cells_among_panels(drawn):
    cell = next(items(drawn(charts.panels(counted(), counted()))))
    half_width, half_height = map(float, cell["shape"].split()[1].split(","))
    assert (half_width, half_height) == pytest.approx((280 / 6, 260 / 6))


TABLE = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 2)), columns=["wait", "length"])


@pytest.mark.parametrize(
    ("result", "titles", "kind"),
    [
        (kdelib.kde(TABLE["wait"]), ["wait", "Density"], "area"),
        (kdelib.kde([1, 2, 4]), ["Value", "Density"], "line"),
        ({name: kdelib.kde(TABLE[name]) for name in TABLE}, ["wait", "Density"], "area"),
        (kdelib.kde2d(TABLE["wait"], TABLE["length"]), ["wait", "length"], "line"),
        (kdelib.kmeans(TABLE, 3, rng=0), ["wait", "length"], "symbol"),
        (kdelib.kmeans(TABLE["length"], 2), ["length"], "symbol"),
        (kdelib.mean_shift(TABLE.to_numpy()), ["x", "y"], "symbol"),
    ],
)
def test_a_result_is_plotted_as_it_is(result, titles, kind):
    scene = in_figure(charts.plot(result))
    assert words(scene, "axis-title") == titles
    assert len(places(scene, kind)) > 60


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: charts.points(["low", "high"], 1), "numbers or dates; got the text 'low'"),
        (lambda: charts.points([1, 2], 1, color=[0.5, 0.7]), "name or whole number"),
        (lambda: charts.points([1, 2], [1, 2, 3]), "one length"),
        (lambda: charts.plot(TABLE), "must be a mark.*got a DataFrame"),
        (lambda: charts.plot(kdelib.kmeans(np.eye(4), 2, rng=0)), "Choose two"),
        (lambda: charts.plot(*(charts.rug([1], color=[c]) for c in ("a", 1))), "not both"),
    ],
)
def test_an_error_says_what_to_pass(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()


def test_a_figure_is_made_without_what_a_browser_lacks():
    code = """
import sys
sys.modules.update(dict.fromkeys(["pandas", "scipy", "PIL", "vl_convert", "platformdirs"]))
import kdelib
from kdelib import charts, figures
layers = kdelib.kde([1, 2, 4]), charts.image([[1]], [(0, 1)] * 2), charts.points(1, 1, color=["a"])
for chart in (charts.plot(*layers), charts.plot(*layers).interactive()):
    print(figures.figure_html(charts.as_figure(chart), pictured=False).count("data:image/png"))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["1", "1"]


def test_charts_use_no_private_part_of_altair():
    source = "".join(file.read_text(encoding="utf-8") for file in PACKAGE.glob("charts/*.py"))
    assert re.findall(r"(?<!self)\._[a-z]\w+\(|\._kwds|alt\.utils|schemapi", source) == []


SALES = pd.DataFrame({"kind": list("abc"), "sold": [6, 9, 7], "day": pd.to_datetime(DAYS)})


@both_ways
def test_altairs_bars_in_a_plot_keep_their_categories_their_order_and_their_zero(drawn):
    bars = alt.Chart(SALES).mark_bar().encode(x=alt.X("kind").sort("-y"), y="sold")
    scene = drawn(charts.plot(bars, charts.rule(y=8), x="Kind"))
    assert words(scene)[:4] == ["b", "c", "a", "0"]
    assert words(scene, "axis-title") == ["Kind", "sold"]


def test_altairs_layer_in_a_plot_keeps_its_dates_its_titles_and_its_legend():
    theirs = alt.Chart(SALES).mark_point().encode(x="day", y=alt.Y("sold").title("Sales"))
    scene = in_figure(charts.plot(theirs.encode(color="kind"), charts.rule(y=[7, 8], color=[0, 1])))
    assert words(scene, "axis-title") == ["day", "Sales"]
    assert words(scene, "legend-label") == ["a", "b", "c"]


@both_ways
def test_bars_rise_from_the_lower_end_of_a_log_axis(drawn):
    bars = charts.histogram([10, 100], [0, 1, 2])
    scene = drawn(charts.plot(bars, y=charts.Axis("n", (1, 100), log=True)))
    assert [item["height"] for item in items(scene)] == pytest.approx([130, 260])
    assert len(places(drawn(charts.plot(bars)))) == 2
    assert bars.data["values"][0]["y"].tolist() == [0, 0]


def test_an_axis_of_dates_takes_empty_lists_and_refuses_numbers():
    dots = charts.points(SALES.day, 1, color=SALES.kind)
    scene = in_figure(charts.plot(dots, charts.rule(x=[], color=[])))
    assert words(scene, "axis-title") == ["x", "y"]
    with pytest.raises(TypeError, match="needs dates"):
        charts.plot(dots, charts.rule(x=2020))


def test_a_legend_stays_until_every_name_has_a_label():
    dots = charts.points([1, 2], 1, color=["a", "b"])
    scene = in_figure(charts.plot(dots, charts.labels(1, 1, "a", color=["a"])))
    assert words(scene, "legend-label") == ["a", "b"]


def test_numbers_may_name_densities_and_ticks():
    densities = {year: kdelib.kde([1, 2, 4]) for year in np.array([2007, 2008])}
    scene = in_figure(charts.plot(densities, x=charts.Axis("x", ticks={1: np.int64(7)})))
    assert (words(scene, "legend-label"), words(scene)[0]) == (["2007", "2008"], "7")


@pytest.mark.parametrize("places", [{}, {"x": 1, "y": 1}])
def test_a_rule_goes_one_way(places):
    with pytest.raises(TypeError, match="either x or y"):
        charts.rule(**places)
