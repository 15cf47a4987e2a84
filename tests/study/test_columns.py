import numpy as np
import pytest
from scipy import optimize, stats

from kdelib import read_columns
from kdelib.study import examine
from kdelib.study.scales import Scale

R = np.random.default_rng
Z = R(0).normal(size=2000)


def look(values):
    return examine({"x": values}, "x").columns[0]


@pytest.mark.parametrize(
    ("values", "name"),
    [
        (Z, "as recorded"),
        (np.exp(Z), "logarithm"),
        (R(0).gamma(3, size=2000) ** 1.2, "logarithm"),
        (R(0).chisquare(2, size=2000), "square root"),
        (1 / (1 + Z / 4), "negative reciprocal"),
        (np.cbrt(R(0).weibull(2.5, 2000)) ** 0.5, "cube"),
        (np.sinh(2 * Z + 1), "arcsinh(x / 2)"),
        (np.floor(np.exp(Z + 1.5)), "log(x + 1)"),
    ],
)
def test_the_suggested_scale_undoes_a_known_skew(values, name):
    column = look(values)
    assert column.scale.name == name
    if not column.ladder.aside:
        for scale, skew in column.ladder.skewness.items():
            assert skew == pytest.approx(stats.skew(scale(values)))


@pytest.mark.parametrize("n", [20, 500])
@pytest.mark.parametrize("typo", [1700, 1.7, 0, -170, 230])
def test_one_stray_row_does_not_choose_the_scale(n, typo):
    assert look(np.r_[170 + 8 * Z[:n], typo]).power == 1
    assert look(np.r_[np.exp(5 + 2 * Z[:n]), typo]).scale == Scale(0)


def test_a_peak_is_the_top_of_the_estimate():
    column = look(np.r_[Z[:500], Z[500:900] + 6])
    h = column.shape.bandwidth
    curve = stats.gaussian_kde(column.values, h / column.values.std(ddof=1))
    ends = [(-2, 2), (4, 8)]
    tops = [optimize.minimize_scalar(lambda x: -curve(x)[0], bounds=b).x for b in ends]
    assert column.peaks == pytest.approx(tops, abs=h / 5)


@pytest.mark.parametrize(
    "values", [R(0).lognormal(0, 3, 2000), read_columns("data/mammals.csv")["body"]]
)
def test_a_long_tail_peaks_near_zero_and_within_the_data(values):
    (peak,) = look(values).peaks
    assert values.min() <= peak < np.median(values) / 3


def test_a_level_column_has_a_broad_top():
    assert look(R(0).random(5000)).shape.plateau == pytest.approx((0, 1), abs=0.05)
    assert look(Z).shape.plateau is None


def test_a_few_values_are_counted_and_not_smoothed():
    column = look(np.repeat([9.99, 49.99], [130, 170]))
    assert column.masses == {9.99: 130, 49.99: 170}
    assert (column.peaks, column.power, column.shape) == ((), 1, None)


@pytest.mark.parametrize(
    ("rest", "mass"),
    [(np.exp(Z / 3 + 3).round(1), 0), (Z, 0.5), ((66 + 3 * Z).round(), 61.37), (Z + 50, 100)],
)
def test_a_point_mass_is_named_and_makes_no_peak(rest, mass):
    column = look(np.r_[rest, [mass] * 900])
    assert column.masses == {mass: 900}
    assert column.peaks == pytest.approx(look(rest).peaks, abs=rest.std() / 10)
    assert column.groups == 1


def test_heaps_on_round_numbers_are_no_point_masses():
    assert look(read_columns("data/tips.csv")["tip"]).masses == {}


@pytest.mark.parametrize(
    ("values", "bounds"),
    [
        (np.abs(Z), (0, None)),
        (stats.norm.cdf(Z), (0, 1)),
        (100 - np.abs(Z), (None, 100)),
        (50 + Z, (None, None)),
        (Z, (None, None)),
    ],
)
def test_only_a_natural_limit_that_the_values_crowd_against_is_a_bound(values, bounds):
    assert look(values).shape.bounds == bounds


def test_a_far_group_hides_no_peak():
    found = look(Z[:600] + np.repeat([0, 8, 1000], 200))
    assert found.peaks == pytest.approx([0, 8, 1000], abs=0.6)
