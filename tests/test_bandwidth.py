"""The selectors, against R, against plain sums, and on hard inputs."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from kdelib import cross_validation_curve, kde, select_bandwidth
from kdelib.bandwidth import METHODS

HERE = Path(__file__).parent
R = json.loads((HERE / "reference/r_values.json").read_text())["univariate"]
TOLERANCES = dict(zip(METHODS, [1e-10, 1e-10, 1e-2, 2e-2], strict=True))
z = np.random.default_rng(0).normal(size=500)
every_method = pytest.mark.parametrize("method", ["auto", *METHODS])


def r_sample(name):
    expression = R[name]["x"]
    table, column = expression.split("'")[1], expression.split("$")[1].split(",")[0].rstrip(")")
    x = pd.read_csv(HERE.parent / f"data/{table}.csv")[column].dropna()
    return x.replace(26690, 26960) if name == "galaxies_corrected" else x


@pytest.mark.parametrize("name", R)
def test_agrees_with_r(name):
    x, expected = r_sample(name), R[name]
    for method, tolerance in TOLERANCES.items():
        if expected[method] is not None:
            assert select_bandwidth(x, method) == pytest.approx(expected[method], rel=tolerance)
    density = kde(x, bandwidth=expected["kde"]["h"])
    np.testing.assert_allclose(density(expected["kde"]["at"]), expected["kde"]["value"], rtol=1e-10)


@pytest.mark.parametrize(("n", "tolerance"), [(5, 1e-9), (200, 2e-3)])
def test_the_score_is_what_leaving_each_point_out_gives(n, tolerance):
    x, t, widths = z[:n], np.linspace(-15, 15, 3001), [0.05, 0.3, 2]
    expected = [
        np.trapezoid(norm.pdf(t[:, None], x, h).mean(axis=1) ** 2, t)
        - 2 * np.mean([norm.pdf(x[i], np.delete(x, i), h).mean() for i in range(n)])
        for h in widths
    ]
    np.testing.assert_allclose(cross_validation_curve(x, widths), expected, rtol=tolerance)


@every_method
@pytest.mark.parametrize(("scale", "shift"), [(1e-6, 0), (1e5, 0), (1, 1.7e9), (-1e-150, 0)])
@pytest.mark.parametrize("x", [z, z[:9], np.round(3 * z)], ids=["normal", "few", "rounded"])
def test_h_follows_the_units(method, scale, shift, x):
    expected = abs(scale) * select_bandwidth(x, method)
    assert select_bandwidth(x * scale + shift, method) == pytest.approx(expected, rel=5e-3, abs=0)


@every_method
@pytest.mark.parametrize("outlier", [1e4, -1e15])
def test_an_outlier_hardly_moves_h(method, outlier):
    expected = select_bandwidth(z, method)
    assert select_bandwidth(np.r_[z, outlier], method) == pytest.approx(expected, rel=0.1)


@every_method
@pytest.mark.parametrize("x", [[3], np.full(30, 0.1), [0.3, 0.1 + 0.2] * 9])
def test_no_spread_is_a_clear_error(method, x):
    with pytest.raises(ValueError, match="two different values"):
        select_bandwidth(x, method)


@pytest.mark.parametrize("pile", [np.zeros(80), np.tile([0.3, 0.1 + 0.2], 40)])
def test_a_zero_iqr_gives_way_to_the_standard_deviation(pile):
    x = np.r_[pile, 1:21]
    assert select_bandwidth(x, "silverman") == pytest.approx(0.9 * x.std(ddof=1) * 100**-0.2)
    assert min(select_bandwidth(x, method) for method in METHODS) >= 0.5


@every_method
@pytest.mark.parametrize("n", [500, 50_000])
def test_rounded_data_get_half_their_unit_at_least(method, n):
    random = np.random.default_rng(1)
    for x in (np.round(3 * random.normal(size=n)), random.integers(1, 6, n)):
        assert 0.5 <= select_bandwidth(x, method) < 1.5


@every_method
@pytest.mark.parametrize(
    "x", [np.repeat(z, 2), np.repeat(z, 30), np.repeat(z.round(3), 5), np.r_[z, np.zeros(400)]]
)
def test_repeats_do_not_collapse_h(method, x):
    assert 0.1 < select_bandwidth(x, method) / select_bandwidth(z, method) < 1.5


@pytest.mark.parametrize("method", METHODS[2:])
def test_converted_units_are_still_seen_as_rounded(method):
    fahrenheit = np.random.default_rng(1).normal(60, 15, 50_000).round()
    assert 0.25 <= select_bandwidth(((fahrenheit - 32) / 1.8).round(1), method) < 1.5


def test_sheather_jones_agrees_with_r_on_a_small_sample():
    # bw.SJ(women$height, nb = 100000, tol = 1e-8)
    assert select_bandwidth(np.arange(58, 73), "sheather-jones") == pytest.approx(3.21, rel=2e-3)


def test_sheather_jones_takes_the_largest_root():
    # On heights in whole inches, R's bw.SJ stops at a root of 0.059. Another lies above the floor.
    heights = pd.read_csv(HERE.parent / "data/baby.csv")["Maternal Height"]
    assert 0.6 < select_bandwidth(heights, "sheather-jones") < 1


@every_method
@pytest.mark.parametrize("n", [2, 3, 5])
def test_very_few_points_still_get_a_sensible_h(method, n):
    for x in z[: 30 * n].reshape(30, n):
        assert 0.01 * np.diff(np.sort(x)).min() < select_bandwidth(x, method) < 2 * np.ptp(x)


def test_the_method_really_used_is_recorded():
    assert kde(z, bandwidth="cross-validation").method == "cross-validation"
    assert kde(np.tile([1, 2, 3], 99), bandwidth="cross-validation").method == "sheather-jones"
    assert kde(z, bandwidth=1).method == "given"


@every_method
def test_zero_weight_is_deletion(method):
    h = select_bandwidth(np.r_[z, z + 50], method, weights=np.repeat([7, 0], 500))
    assert h == pytest.approx(select_bandwidth(z, method), rel=1e-4)


def test_the_effective_size_sets_h():
    x, w = np.linspace(0, 1, 100), np.tile([1, 9], 50)
    sd, n = np.sqrt(np.cov(x, aweights=w)), w.sum() ** 2 / (w @ w)
    assert select_bandwidth(x, "scott", weights=w) == pytest.approx(1.06 * sd * n**-0.2)


def test_bad_arguments_are_named():
    with pytest.raises(ValueError, match=r"one of 'auto'.*got 'silvermann'"):
        kde(z, bandwidth="silvermann")
    with pytest.raises(ValueError, match=r"bandwidths must be .* above 0"):
        cross_validation_curve(z, [1, 0])


def test_auto_keeps_sheather_jones_on_a_smooth_shape():
    density = kde(z)
    assert density.method == "sheather-jones"
    assert density.bandwidth == select_bandwidth(z, "sheather-jones")


@pytest.mark.parametrize("distance", [50, 1000, 1e7])
@pytest.mark.parametrize("groups", [2, 5])
@pytest.mark.parametrize(
    "recorded",
    [np.array, lambda x: x.round(1), lambda x: np.r_[x, x[::5]], lambda x: np.r_[x, 1e9]],
    ids=["exact", "rounded", "some copied", "an outlier"],
)
def test_auto_suits_each_of_some_far_apart_groups(distance, groups, recorded):
    best_for_one = 1.06 * 100 ** (-1 / 5)
    density = kde(recorded(z[: 100 * groups] + distance * (np.arange(100 * groups) % groups)))
    assert 1 / 2 < density.bandwidth / best_for_one < 2


def test_auto_says_when_cross_validation_chose():
    assert kde(z + 1000 * (np.arange(500) % 2)).method == "cross-validation"


@pytest.mark.parametrize(
    "x", [np.repeat(z, 2), np.r_[z, z[:100]], np.r_[z, np.zeros(25)], z.round(1), z.round(2)]
)
def test_ties_do_not_overrule_sheather_jones(x):
    assert kde(x).method == "sheather-jones"


@pytest.mark.parametrize("n", [1000, 100_000])
def test_auto_draws_no_comb_on_rounded_values(n):
    exact = np.random.default_rng(2).normal(66, 2.5, n)
    inches = exact.round()
    assert select_bandwidth((2.54 * inches).round()) > 1.8
    for x in (np.r_[inches, 66.37], 2.54 * inches, np.r_[inches, [66.03] * (n // 100)]):
        assert len(kde(x.clip(*np.quantile(x, [0.001, 0.999]))).modes()) == 1


@every_method
def test_many_copies_of_irregular_values_stay_within_the_oversmoothed_bound(method):
    x = pd.read_csv(HERE.parent / "data/flights.csv.gz")["distance"]
    assert 5 < select_bandwidth(x, method) <= 1.1441 * x.std() * len(x) ** (-1 / 5)


def test_a_large_sample_is_scored_as_with_equal_weights():
    x, widths = np.random.default_rng(0).gamma(3, size=100_000) + 1.7e9, [0.02, 0.1, 0.5]
    expected = cross_validation_curve(x, widths, weights=np.ones(len(x)))
    np.testing.assert_allclose(cross_validation_curve(x, widths), expected, rtol=1e-6)


@pytest.mark.parametrize("rest", [z, z.round(1), np.abs(z)])
@pytest.mark.parametrize("weights", [None, np.tile([1, 2], 350)])
def test_a_point_mass_does_not_roughen_the_rest(rest, weights):
    h = select_bandwidth(np.r_[rest, np.full(200, 0.0123)], weights=weights)
    assert 0.6 < h / select_bandwidth(rest) < 1.5


def test_a_cliff_at_a_bound_does_not_narrow_h():
    waits = np.random.default_rng(0).exponential(size=2000)
    assert kde(waits).method == "cross-validation"
    assert kde(waits, bounds=(0, None)).bandwidth > 2 * kde(waits).bandwidth
