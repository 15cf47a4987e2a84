"""A packed frame must draw what Altair draws for that frame alone."""

import json

import numpy as np
import pandas as pd
import pytest

from kdelib import charts
from kdelib.book.original import ORIGINAL
from tests.charts.scenery import in_altair, in_figure, items, looks, places, words

X, Y = charts.Axis("x", (0, 10)), charts.Axis("y", (0, 10))


def every_mark(n, on):
    x = np.linspace(1, 9, 20 * n)
    return charts.plot(
        charts.curve(x, 5 + np.sin(n * x)),
        charts.line(x, [x / n, x / 2]),
        charts.points(x, 10 - x, color=np.arange(len(x)) % n, size=10 * n),
        charts.rug(x) if on else None,
        charts.histogram([1, n], [0, 2, 4]),
        charts.labels(5, n, f"n = {n}", color="truth" if on else "focus"),
        charts.polygons([[[1, 1], [n, 3], [4, 1]]]),
        charts.rule(x=n),
        charts.segments(0, 0, n, n, opacity=1 / n),
        x=charts.Axis(f"x, {n} times", (0, 10)),
        y=charts.Axis("y", (0, 10 * n), ticks={1: "one", 5: "five"} if on else None),
    )


def changing_styles(n, on):
    style = {"filled": False, "strokeDash": [2, n]} if on else {"size": 20 * n}
    y = charts.Axis("y", (1, 10), log=n == 2)
    return charts.plot(
        (charts.line if n == 3 else charts.points)([1, n], [2, 7], **style), x=X, y=y
    )


@pytest.mark.parametrize(("draw", "scenes"), [(every_mark, 1), (changing_styles, 6)])
def test_each_frame_draws_what_its_own_chart_draws(draw, scenes):
    controls = {"n": charts.slider([1, 2, 3], "n"), "on": charts.toggle("On")}
    chart = charts.explore(draw, **controls, description="All of them.")
    assert len(charts.as_figure(chart).scenes) == scenes
    for n, on in [(1, False), (2, True), (3, False)]:
        ours, theirs = in_figure(chart, 2 * (n - 1) + on), in_altair(draw(n, on))
        assert looks(ours) == looks(theirs)
        assert places(ours) == pytest.approx(places(theirs), abs=0.21)  # pixels


MAMMALS = pd.read_csv(ORIGINAL / "data/mammals.csv")
Z = np.random.default_rng(0).normal(size=100)


@pytest.mark.parametrize(
    ("x", "axis"),
    [
        (1e-9 * Z, "x"),
        (1.7e9 + Z, "x"),
        (1e12 * Z, "x"),
        (MAMMALS["body"], charts.Axis("kg", (0, 2))),
        (MAMMALS["body"], charts.Axis("kg", (2, 0))),
        (MAMMALS["body"], charts.Axis("kg", log=True)),
        (1000 + Z, charts.Axis("x", (997, 1003), log=True)),
        (np.datetime64("2020-01-01T00:00:00") + (9 * Z).astype(int), "When"),
    ],
)
def test_rounding_never_shows_on_the_axis_that_is_drawn(x, axis):
    chart = charts.plot(charts.points(x, 1, hover=x), x=axis)
    ours, theirs = in_figure(chart), in_altair(chart)
    seen = np.abs(places(theirs)[:, 0] - 310) < 320
    assert seen.sum() > 20
    assert places(ours)[seen] == pytest.approx(places(theirs)[seen], abs=0.21)
    assert looks(ours) == looks(theirs)


def test_an_axis_holds_still_among_the_frames_that_give_it_one_title():
    def draw(name, top):
        return charts.plot(charts.points([0, 1], [0, top * len(name) ** 4]), x="x", y=name)

    name, top = charts.menu(["a", "long"], "Column"), charts.slider([1, 50], "Top")
    chart = charts.explore(draw, name=name, top=top, description=".")
    low, high, other = (in_figure(chart, frame) for frame in (0, 1, 3))
    assert words(low) == words(high) != words(other)
    assert words(high)[-1] == "50"
    assert np.sum(places(low) != places(high)) == 1


def test_each_frame_words_its_ticks_in_its_own_way():
    axes = [charts.Axis("y", (0, 1), format=".0%"), charts.Axis("y", (0, 1))]
    axes += [charts.Axis("y", (0, 1), ticks=[0.125, 1])]

    def draw(i):
        return charts.plot(charts.points(1, 1), x=X, y=axes[i])

    chart = charts.explore(draw, i=charts.slider(range(3), "i"), description=".")
    assert [words(in_figure(chart, i))[-2] for i in range(3)] == ["80%", "0.8", "0.125"]


def test_a_name_keeps_its_colour_in_every_frame_and_panel():
    def draw(names):
        return charts.panels(*(charts.plot(charts.points(1, 1, color=[name])) for name in names))

    chart = charts.explore(draw, names=charts.menu(["ab", "ca"], "Names"), description=".")
    a, b, c, again = (next(items(in_figure(chart, *at)))["fill"] for at in np.ndindex(2, 2))
    assert a == again
    assert [words(in_figure(chart, frame), "legend-label") for frame in (0, 1)] == [["a"], ["c"]]
    assert len({a, b, c}) == 3


def test_a_legend_goes_when_its_layer_does():
    def draw(named):
        return charts.plot(charts.rug([1, 2]), charts.points(1, 1, color=["a"]) if named else None)

    chart = charts.explore(draw, named=charts.toggle("Named"), description=".")
    assert [words(in_figure(chart, frame), "legend-label") for frame in (0, 1)] == [[], ["a"]]


def test_what_holds_still_is_stored_once():
    x = np.random.default_rng(0).normal(size=2000)

    def size(count):
        def draw(at):
            return charts.plot(charts.rug(x), charts.rule(x=at), x="x", y=Y)

        chart = charts.explore(draw, at=charts.slider(range(count), "At"), description=".")
        return len(json.dumps(charts.as_figure(chart).data()))

    assert size(50) < 1.2 * size(2)


def test_on_demand_only_the_frames_asked_for_are_drawn():
    calls = []
    with charts.explorable.on_demand():
        value = charts.slider(range(9), "v", start=4)
        chart = charts.explore(
            lambda value: calls.append(value) or dot(value), value=value, description="."
        )
    assert charts.as_figure(chart, [chart.opening]).scenes[0].frames == calls == [4]


def test_an_explorable_takes_altairs_settings_and_is_its_opening_frame_to_altair():
    chart = charts.explore(dot, value=charts.slider([1, 5], "v", start=5), description=".")
    assert places(in_altair(chart))[0, 0] == 310
    assert places(in_figure(chart.properties(width=100), 1))[0, 0] == 50


def dot(value):
    return charts.plot(charts.points(value, 1), x=X, y=Y)


@pytest.mark.parametrize(
    ("draw", "options", "message"),
    [
        (dot, {"value": [1, 2]}, "must be a slider"),
        (dot, {"value": charts.slider(range(2001), "v")}, "limit is 2,000"),
        (dot, {"value": charts.toggle("v"), "still": {"valeu": 1}}, "settings must be among"),
        (lambda value: None, {"value": charts.toggle("v")}, "must return an Altair chart"),
    ],
)
def test_misuse_is_named(draw, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        charts.explore(draw, description=".", **options)
