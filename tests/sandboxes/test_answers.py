"""What a sandbox answers must be what SciPy and scikit-learn would."""

import json

import numpy as np
import pytest
from scipy.stats import gaussian_kde, norm
from sklearn.cluster import KMeans

from kdelib.sandboxes import answer, cluster_sandbox, density_sandbox


def opened(sandbox):
    return sandbox().datasets["sandbox"][0]["state"]


DENSITY, CLUSTERS = opened(density_sandbox), opened(cluster_sandbox)


def ask(state, **changes):
    reply = json.loads(answer(json.dumps(state | changes)))
    return state | changes | reply["changes"] | {"action": ""}, reply["tables"], reply["words"]


def column(table, name):
    return np.array([row[name] for row in table])


@pytest.mark.parametrize(
    "text", ["1.5, 2, 7.25", "1,5\n2\n7,25\n", "1.5,2,7.25", "1.5\t2; 7.25", "[1.5, 2, 7.25]"]
)
def test_pasted_numbers_get_scipys_estimate(text):
    state, tables, _ = ask(DENSITY, action="paste", text=text)
    values, h = np.array([1.5, 2, 7.25]), tables["widths"][0]["h"]
    assert np.ravel(state["points"]).tolist() == values.tolist()
    theirs = gaussian_kde(values, h / values.std(ddof=1))(column(tables["curve"], "x"))
    assert column(tables["curve"], "y") == pytest.approx(theirs, abs=1e-9)
    assert tables["truth"] == []


def test_a_bound_keeps_the_area_in():
    _, tables, _ = ask(DENSITY, points=[[2.1], [2.4]], low="2")
    x, y = (column(tables["curve"], name) for name in "xy")
    assert y[x < 2].max() == 0
    assert np.trapezoid(y[x >= 2], x[x >= 2]) == pytest.approx(1, abs=0.05)


def test_a_point_beyond_a_bound_is_drawn_but_left_out():
    """If it were not drawn, it could not be dragged back or deleted."""
    _, tables, words = ask(DENSITY, points=[[1], [3]], low="2")
    assert column(tables["points"], "x").tolist() == [1, 3]
    assert tables["curve"] == ask(DENSITY, points=[[3]], low="2")[1]["curve"]
    assert words.startswith("1 point, with h = 0.316. The estimate leaves out 1 point beyond")
    assert ask(DENSITY, low="20")[2].startswith("0 points")
    assert ask(DENSITY, low="2", high="2")[2].startswith("The lower bound must be less")


def test_each_mystery_is_new_and_hidden_until_shown():
    (state, tables, _), (other, *_) = (ask(DENSITY, action="mystery", seed=s) for s in (1, 2))
    assert state["truth"] != other["truth"]
    assert (tables["truth"], len(tables["widths"])) == ([], 1)
    _, tables, words = ask(state, shown=True)
    x = column(tables["truth"], "x")
    true = sum(share * norm.pdf(x, mean, sd) for share, mean, sd in state["truth"])
    assert column(tables["truth"], "y") == pytest.approx(true)
    assert " 1.00" in words


@pytest.mark.parametrize("points", [[], [[3]], [[3], [3]]])
def test_any_number_of_points_can_be_drawn(points):
    assert len(ask(DENSITY, points=points, action="edit")[1]["points"]) == len(points)
    pairs = [point * 2 for point in points]
    for method in ("k-means", "mean shift"):
        assert len(ask(CLUSTERS, points=pairs, method=method)[1]["points"]) == len(points)


def test_steps_end_where_scikit_learn_does_from_the_same_start():
    state, inertias, words = CLUSTERS, [], ""
    while "Nothing more" not in words:
        state, tables, words = ask(state, action="step")
        inertias.append(tables["yours"][0]["inertia"])
    theirs = KMeans(3, init=CLUSTERS["centers"], n_init=1, tol=0).fit(state["points"])
    assert inertias == sorted(inertias, reverse=True)
    for end in (state, ask(CLUSTERS, action="finish")[0]):
        assert np.array(end["centers"]) == pytest.approx(theirs.cluster_centers_)


def test_mean_shift_finds_the_small_cloud():
    state, tables, _ = ask(CLUSTERS, action="sample", shape="Large and small", seed=0)
    _, tables, words = ask(state, method="mean shift")
    assert "2 peaks" in words
    assert set(column(tables["points"], "cluster")[-25:]) == {1}
