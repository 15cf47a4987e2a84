import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import gaussian_kde

from kdelib import mean_shift, mean_shift_paths
from kdelib.samples import MissingValuesWarning


def clouds(n, seed=0):
    centers = np.array([(0, 0), (2, 4), (4, 1)])
    return np.random.default_rng(seed).normal(size=(n, 2)) + centers[np.arange(n) % 3]


@pytest.mark.parametrize("n", [100, 2000])
@pytest.mark.parametrize("h", [0.15, 0.4, 3])
def test_on_a_line_modes_are_peaks_and_borders_are_valleys(n, h):
    x = clouds(n)[:, 1]
    grid = np.linspace(x.min() - 1, x.max() + 1, 5000)
    turns = np.diff(np.sign(np.diff(gaussian_kde(x, h / x.std(ddof=1))(grid))))
    found = mean_shift(x, bandwidth=h)
    np.testing.assert_allclose(found.modes, grid[1:-1][turns < 0], atol=0.03 * h)
    assert np.mean(found.labels == grid[1:-1][turns > 0].searchsorted(x)) > 0.99


@pytest.mark.parametrize(("n", "share"), [(200, 0.99), (3000, 0.97), (25_000, 0.95)])
def test_labels_are_where_plain_steps_lead(n, share):
    points = clouds(n)
    found = mean_shift(points, bandwidth=0.6)
    ends = mean_shift_paths(points, points[:100], bandwidth=0.6, steps=300 if n < 500 else 50)[-1]
    distances = cdist(ends, found.modes)
    assert np.median(distances.min(axis=1)) < 0.02
    assert np.mean(distances.argmin(axis=1) == found.labels[:100]) >= share
    assert found.sizes.tolist() == np.bincount(found.labels).tolist()


def test_paths_never_go_downhill():
    points = clouds(60)
    paths = mean_shift_paths(points, bandwidth=(0.5, 1))
    squares = (((paths[:, :, None] - points) / (0.5, 1)) ** 2).sum(axis=3)
    np.testing.assert_allclose(paths[0], points, atol=1e-12)
    assert (np.diff(np.exp(-squares / 2).sum(axis=2), axis=0) > -1e-12).all()


def test_a_far_start_steps_to_the_nearest_point():
    assert mean_shift_paths([0, 1], [1000], bandwidth=1, steps=1)[1] == pytest.approx(1)


@pytest.mark.parametrize("n", [150, 1500])
def test_each_axis_has_its_own_units(n):
    scale, offset = np.array([1e-6, 1e5]), np.array([0, 1.7e9])
    plain, moved = mean_shift(clouds(n)), mean_shift(clouds(n) * scale + offset)
    assert (plain.labels == moved.labels).all()
    np.testing.assert_allclose((moved.modes - offset) / scale, plain.modes, atol=1e-3)


def test_an_outlier_is_its_own_mode_and_hides_no_others():
    assert len(mean_shift(np.r_[clouds(3000), [(1e6, 1e6)]]).modes) == 4


def test_a_point_in_a_valley_is_no_mode():
    assert len(mean_shift([-2] * 20 + [0] + [2] * 20, bandwidth=1).modes) == 2


def test_missing_rows_keep_their_place():
    with pytest.warns(MissingValuesWarning):
        assert mean_shift([9, None, 0], bandwidth=1).labels.tolist() == [1, -1, 0]


def test_a_constant_needs_a_bandwidth():
    assert mean_shift(np.full(30, 0.1), bandwidth=1).modes == pytest.approx([0.1])
    with pytest.raises(ValueError, match="column 1 of points is constant"):
        mean_shift([(0, 1), (2, 1)])


@pytest.mark.parametrize("bandwidth", [0, np.nan, (1, 2, 3), 1e-20])
def test_bad_bandwidths_are_refused(bandwidth):
    with pytest.raises(ValueError, match="bandwidth must be"):
        mean_shift(clouds(30), bandwidth=bandwidth)


@pytest.mark.parametrize("shape", [(30, 2), (2000, 2), (150, 5), (600, 4), (100, 20)])
def test_one_bell_is_one_cluster_by_default(shape):
    assert mean_shift(np.random.default_rng(0).normal(size=shape)).sizes.tolist() == [shape[0]]


def test_an_even_spread_is_one_cluster_by_default_but_has_its_modes_at_a_given_bandwidth():
    points = np.random.default_rng(1).random((400, 2))
    found = mean_shift(points)
    assert len(found.modes) == 1 < len(mean_shift(points, bandwidth=found.bandwidth).modes)


def test_ratings_are_one_cluster_and_prices_are_two():
    ratings = np.repeat([1, 2, 3, 4, 5, 2.97], [20, 70, 160, 60, 20, 6])
    assert len(mean_shift(ratings).modes) == 1
    assert mean_shift([9.99, 49.99] * 50).sizes.tolist() == [50, 50]


@pytest.mark.parametrize(("n", "d"), [(6, 1), (20, 1), (200, 5), (300, 10), (800, 6)])
def test_groups_that_differ_in_one_column_are_found_by_default(n, d):
    points, group = np.random.default_rng(0).normal(size=(n, d)), np.arange(n) % 2
    points[:, 0] += 12 * group
    assert mean_shift(points).labels.tolist() == group.tolist()


@pytest.mark.parametrize("centers", [[[0], [10], [1000]], 10 * np.argwhere(np.ones((5, 2)))])
def test_many_or_unevenly_spaced_groups_are_found_by_default(centers):
    means = np.repeat(centers, 30, axis=0)
    found = mean_shift(np.random.default_rng(0).normal(means))
    assert found.sizes.tolist() == [30] * len(centers)


def test_a_long_tail_is_one_cluster_but_a_far_point_is_its_own():
    random = np.random.default_rng(0)
    assert len(mean_shift(random.lognormal(size=(2000, 2))).modes) == 1
    x = np.r_[random.normal(size=200), random.normal(1000, 1, 100), 1100]
    assert mean_shift(x).sizes.tolist() == [200, 100, 1]
