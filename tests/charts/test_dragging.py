"""What Vega computes while a mark is dragged must be what kdelib would compute."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import norm

from kdelib import charts
from tests.charts.scenery import in_figure

X = charts.Axis("x", (0, 10))


def drawn(chart, places):
    """The items of each mark, with the handles moved to these values."""
    controls = zip(charts.as_figure(chart).controls, places, strict=True)
    handles = {f"handle_{c['key']}": c["values"].index(place) for c, place in controls}
    root = in_figure(chart, **handles)["items"][0]
    marks = [m for m in root["items"] if m["role"] in ("mark", "scope")]
    return root, [
        m["items"][0]["items"][0]["items"] if m["role"] == "scope" else m["items"] for m in marks
    ]


def test_the_curve_is_the_sum_of_the_moved_bumps():
    chart = charts.drag_points(
        [1, 2, 3], lambda d: norm.pdf(d) / 3, x=X, y=charts.Axis("y", (0, 1)), description="."
    )
    root, (_, _, curve, *_) = drawn(chart, [0, 6.35, 10])
    x = np.array([10 * item["x"] / root["width"] for item in curve])
    y = np.array([1 - item["y"] / root["height"] for item in curve])
    assert y == pytest.approx(norm.pdf(x[:, None] - [0, 6.35, 10]).mean(axis=1), abs=1e-4)


@pytest.mark.parametrize("centers", [[[2, 3], [7.5, 8], [8, 1]], [[1, 5], [5, 5], [9, 5]]])
def test_score_and_borders_follow_the_moved_centres(centers):
    points = np.random.default_rng(0).uniform(0, 10, (25, 2))
    chart = charts.drag_centers(points, np.ones((3, 2)), x=X, y=X, description=".", best=100)
    root, (_, _, borders, _, _, (score,)) = drawn(chart, np.ravel(centers))
    inertia = cdist(points, centers, "sqeuclidean").min(axis=1).sum()
    assert score["text"] == f"Inertia {inertia:.0f} (best: 100)"
    assert len(borders) == (2 if centers[0] == [1, 5] else 3)
    for b in borders:  # at both ends, the two nearest centres are equally far
        ends = np.array([[b["x"], b["y"]], [b["x2"], b["y2"]]]) * [10, -10] / root["width"] + [
            0,
            10,
        ]
        nearest = np.sort(cdist(ends, centers), axis=1)
        assert nearest[:, 0] == pytest.approx(nearest[:, 1], abs=1e-6)


@pytest.mark.parametrize("twice", [[2, 3], [7.5, 8.05]])
def test_two_centres_on_one_spot_leave_one_whole_border(twice):
    chart = charts.drag_centers([[1, 1]], np.ones((3, 2)), x=X, y=X, description=".", best=1)
    _, (_, _, borders, *_) = drawn(chart, [*twice, 5, 5, *twice])
    ends = [sorted([(b["x"], b["y"]), (b["x2"], b["y2"])]) for b in borders]
    assert np.array(ends[0]) == pytest.approx(np.array(ends[-1]))
    assert np.hypot(*np.subtract(*ends[0])) > 2 * 420  # right across the plot


def test_dragging_needs_a_domain():
    with pytest.raises(ValueError, match="with a domain"):
        charts.drag_points([1], norm.pdf, x=charts.Axis("x"), y=X, description=".")
