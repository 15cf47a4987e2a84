import itertools
import json
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.cluster import KMeans

from kdelib import elbow, kmeans, kmeans_steps, silhouette
from kdelib.samples import MissingValuesWarning

ROOT = Path(__file__).parents[2]
R = json.loads((ROOT / "tests/reference/r_values.json").read_text())["kmeans"]
FAITHFUL = pd.read_csv(ROOT / "data/faithful.csv")
TABLES = {
    "faithful_scaled": (FAITHFUL - FAITHFUL.mean()) / FAITHFUL.std(),
    "climate_avg_temperature": pd.read_csv(ROOT / "data/climate.csv").avg_temperature.dropna(),
}
Z = np.random.default_rng(0).normal(size=(500, 2))


def assert_settled(points, found):
    points = np.reshape(points, (len(points), -1))
    centers = found.centers.reshape(-1, points.shape[1])
    squares = ((points[:, None] - centers) ** 2).sum(axis=2)
    assert (found.labels == squares.argmin(axis=1)).all()
    assert found.inertia == pytest.approx(squares.min(axis=1).sum())
    means = [points[found.labels == j].mean(axis=0) for j in range(len(centers))]
    np.testing.assert_allclose(centers, means, atol=1e-9)


@pytest.mark.parametrize("name", R)
def test_matches_r(name):
    points, rows = TABLES[name], R[name]["by_k"]
    inertias = elbow(points, [row["k"] for row in rows], rng=0).inertias
    tolerance = 1e-10 if points.ndim == 1 else 0.02
    np.testing.assert_allclose(inertias, [row["inertia"] for row in rows], rtol=tolerance)
    for row in rows:
        if row["silhouette"] and (points.ndim == 1 or row["k"] == 2):
            labels = kmeans(points, row["k"], rng=0).labels
            assert silhouette(points, labels) == pytest.approx(row["silhouette"])


@pytest.mark.parametrize("seed", range(20))
def test_one_dimension_is_the_best_of_all_cuts(seed):
    rng = np.random.default_rng(seed)
    x = np.sort(np.round(rng.standard_cauchy(12), 1))
    x[-1] += 1e12 * (seed % 2)
    for k in range(1, 5):
        cuts = itertools.combinations(range(1, len(x)), k - 1)
        best = min(sum(len(run) * run.var() for run in np.split(x, cut)) for cut in cuts)
        assert kmeans(rng.permutation(x), k).inertia == pytest.approx(best)


@pytest.mark.parametrize("shape", [np.asarray, np.exp, lambda z: np.r_[z, 1e9], np.reciprocal])
def test_many_distinct_values_are_within_a_thousandth(shape, monkeypatch):
    x = shape(2.5 * np.random.default_rng(1).normal(size=12_000))
    found = kmeans(x, 6)
    assert_settled(x, found)
    monkeypatch.setattr("kdelib.clustering.optimal_cuts.MOST_EXACT", 20_000)
    assert found.inertia == pytest.approx(kmeans(x, 6).inertia, rel=1e-3)


@pytest.mark.parametrize("points", [Z, np.exp(Z)])
def test_within_two_percent_of_200_starts(points):
    best = KMeans(7, n_init=200, random_state=0).fit(points).inertia_
    assert max(kmeans(points, 7, rng=seed).inertia for seed in range(10)) < 1.02 * best


def test_restarts_find_sixteen_blobs():
    truth = np.arange(500) % 16
    points = Z + 7 * np.c_[truth // 4, truth % 4]
    planted = sum(len(blob) * blob.var(axis=0).sum() for blob in (Z[truth == j] for j in range(16)))
    assert max(kmeans(points, 16, rng=seed).inertia for seed in range(20)) < 1.001 * planted


@pytest.mark.parametrize("d", [1, 2, 5])
def test_large_table_settles_and_keeps_a_small_far_cluster(d):
    points = np.random.default_rng(d).normal(size=(40_000, d))
    points[:3] += 1000
    found = kmeans(points, 4, rng=0)
    assert_settled(points, found)
    assert np.flatnonzero(found.labels == 3).tolist() == [0, 1, 2]


@pytest.mark.parametrize("points", [Z, Z[:, 0]])
@pytest.mark.parametrize(("scale", "offset"), [(1e-6, 0), (1e5, 0), (1, 1.7e9)])
def test_shifts_and_scales_with_the_data(points, scale, offset):
    plain, moved = kmeans(points, 4, rng=0), kmeans(points * scale + offset, 4, rng=0)
    assert (plain.labels == moved.labels).all()
    assert (np.diff(plain.centers.reshape(4, -1)[:, 0]) > 0).all()
    np.testing.assert_allclose((moved.centers - offset) / scale, plain.centers, atol=1e-5)
    assert moved.inertia / scale**2 == pytest.approx(plain.inertia)


@pytest.mark.parametrize("container", [list, np.array, pd.DataFrame, pl.DataFrame])
def test_missing_rows_keep_their_place(container):
    rows = [(0.0, 0.0), (None, 1.0), (0.0, 2.0), (9.0, 9.0)]
    table = pl.DataFrame(rows, orient="row") if container is pl.DataFrame else container(rows)
    with pytest.warns(MissingValuesWarning, match="1 of 4"):
        assert kmeans(table, 2, rng=0).labels.tolist() == [0, -1, 0, 1]


@pytest.mark.parametrize("d", [1, 2])
@pytest.mark.parametrize("n", [10, 10_000])
def test_as_many_clusters_as_distinct_points(n, d):
    points = np.r_[np.full((n, d), 0.1), np.ones((1, d)), np.full((1, d), 2)]
    assert kmeans(points, 3, rng=0).inertia == pytest.approx(0)
    with pytest.raises(ValueError, match="distinct points, 3; got 4"):
        kmeans(points, 4)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: kmeans(Z, 0), "k must be a whole number"),
        (lambda: kmeans(Z, 2.5), "k must be a whole number"),
        (lambda: kmeans([], 1), "at least one"),
        (lambda: kmeans([1, np.inf], 1), "finite"),
        (lambda: kmeans(Z * 1e200, 2), "span"),
        (lambda: kmeans_steps(Z, [1, 2]), "start must be"),
        (lambda: kmeans_steps(Z, 2, init="best"), "init must be"),
        (lambda: kmeans_steps(np.arange(10**6), 2), "at most 1,000,000"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("init", ["random", "k-means++"])
@pytest.mark.parametrize("seed", range(5))
def test_steps_never_raise_the_inertia_and_end_where_scikit_learn_does(init, seed):
    steps = kmeans_steps(Z, 5, init=init, rng=seed)
    assert (np.diff([step.inertia for step in steps]) <= 1e-9).all()
    peer = KMeans(5, init=steps[0].centers, n_init=1, tol=0).fit(Z)
    np.testing.assert_allclose(steps[-1].centers, peer.cluster_centers_)


def test_emptied_clusters_are_reseeded():
    last = kmeans_steps(Z, [[0, 0], [99, 99], [99, 99]])[-1]
    assert set(last.labels) == {0, 1, 2}
    assert_settled(Z, last)


def test_kmeans_plus_plus_draws_by_squared_distance():
    starts = [kmeans_steps([0, 1, 3], 2, rng=seed)[0].centers.tolist() for seed in range(1000)]
    assert starts.count([0, 1]) / 1000 == pytest.approx((1 / 10 + 1 / 5) / 3, abs=0.03)
