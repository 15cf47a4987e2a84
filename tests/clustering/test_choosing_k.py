import numpy as np
import pytest

from kdelib import elbow, gap_statistic, kmeans

Z = np.random.default_rng(0).normal(size=(300, 2))
CLOUDS = Z + np.tile([(0, 0), (5, 10), (10, 5)], (100, 1))


def test_elbow_keeps_the_order_of_ks():
    found = elbow(CLOUDS, [3, 1], rng=0)
    assert found.ks.tolist() == [3, 1]
    assert found.inertias == pytest.approx([kmeans(CLOUDS, 3).inertia, 300 * CLOUDS.var(0).sum()])


def test_elbow_of_a_large_table_agrees_with_kmeans():
    points = np.exp(np.random.default_rng(0).normal(size=(120_000, 2)))
    expected = [kmeans(points, k, rng=0).inertia for k in (1, 3, 5)]
    assert elbow(points, [1, 3, 5], rng=1).inertias == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize(
    ("points", "k"),
    [
        (CLOUDS, 3),
        (CLOUDS[:, 0], 3),
        (CLOUDS * 1e-3 + 1.7e9, 3),
        (np.tile(CLOUDS, (50, 1)), 3),
        (Z, 1),
        (Z @ [[1, 1], [0, 0.1]], 1),
        (np.exp(Z), 1),
        (np.arange(300) % 5, 1),
    ],
)
def test_gap_finds_the_planted_number(points, k):
    assert gap_statistic(points, rng=0).k == k


def test_gap_baseline_is_that_of_a_uniform_sample():
    x = np.linspace(0, 1, 1000)
    gap = gap_statistic(x, [1, 2, 3], references=200, rng=0)
    assert gap.expected == pytest.approx(np.log(1000 / 12 / gap.ks**2), abs=0.015)
    assert gap.errors[0] == pytest.approx(np.sqrt(0.8 / 1000), rel=0.15)
    assert gap.gaps == pytest.approx(gap.expected - np.log(elbow(x, gap.ks).inertias))


def test_gap_survives_a_table_that_is_nearly_constant():
    assert np.isfinite(gap_statistic(np.r_[np.zeros(10**5), 1:7], rng=0).gaps).all()


@pytest.mark.parametrize("ks", [5, [], [0, 1], [1.5]])
def test_bad_ks_are_refused(ks):
    with pytest.raises(ValueError, match="ks must be"):
        elbow(Z, ks)


def test_gap_refuses_a_constant():
    with pytest.raises(ValueError, match="distinct points, 1"):
        gap_statistic(np.full(30, 0.1))


@pytest.mark.parametrize(("k", "across"), [(10, 5), (16, 4), (12, 12)])
def test_gap_finds_many_blobs_on_a_grid(k, across):
    centers = 10 * np.column_stack(np.divmod(np.arange(300) % k, across))
    assert gap_statistic(Z + centers, references=5, rng=0).k == k


@pytest.mark.parametrize("piles", [[0, 10, 20], [0, 1], [9.99, 49.99], [(0, 0), (1, 7), (9, 3)]])
def test_gap_counts_piles_of_equal_points(piles):
    assert gap_statistic(np.repeat(piles, 50, axis=0), rng=0).k == len(piles)


def test_rounding_makes_no_clusters():
    assert gap_statistic(Z.round(), references=5, rng=0).k == 1


@pytest.mark.parametrize("far", [50, -1e4])
@pytest.mark.parametrize(("points", "k"), [(Z[:150, 0], 1), (CLOUDS, 3)])
def test_a_lone_far_point_changes_no_count(points, k, far):
    with pytest.warns(UserWarning, match="Left out 1 point"):
        assert gap_statistic(np.r_[points, points[:1] + 2 * far], rng=0).k == k
