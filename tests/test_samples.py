"""The shared input path."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import kdelib
from kdelib import kde
from kdelib.samples import (
    MissingValuesWarning,
    complete_points,
    complete_rows,
    recording_unit,
    weighted_rows,
)


@pytest.mark.parametrize("kind", [list, tuple, np.array, np.uint8, pd.Series, pl.Series])
def test_every_kind_of_column_gives_the_same_floats(kind):
    rows = complete_rows(x=kind([3, 1, 200]))
    assert rows.columns[0].dtype == float
    assert rows.columns[0].tolist() == [3, 1, 200]
    assert rows.ranges == ((1, 200),)


@pytest.mark.parametrize(
    "gappy",
    [
        [1, np.nan, 3],
        [1, None, 3],
        [1, pd.NA, 3],
        pd.Series([1, None, 3], dtype="Int64"),
        pl.Series([1, None, 3]),
        np.ma.array([1, 99, 3], mask=[0, 1, 0]),
    ],
)
def test_missing_values_go_with_their_partner_and_one_warning(gappy):
    with pytest.warns(MissingValuesWarning, match="1 of 3") as caught:
        rows = complete_rows(x=gappy, y=[4, 5, 6])
    assert len(caught) == 1
    assert [column.tolist() for column in rows.columns] == [[1, 3], [4, 6]]
    np.testing.assert_array_equal(rows.restore(rows.columns[1]), [4, np.nan, 6])


def test_the_warning_points_at_the_users_line():
    with pytest.warns(MissingValuesWarning) as caught:
        kde([1, 2, None, 4], weights=[1, 1, 1, 2])
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.parametrize(
    ("values", "error", "message"),
    [
        (["1", "2"], TypeError, "real numbers"),
        (pd.Series(["a", "b"]), TypeError, "real numbers"),
        ([1j, 2], TypeError, "real numbers"),
        (pd.Series(pd.date_range("2020", periods=3)), TypeError, "elapsed days"),
        (pd.DataFrame({"a": [1, 2]}), TypeError, "one column"),
        (pl.DataFrame({"a": [1, 2]}), TypeError, "one column"),
        (np.ones((3, 2)), ValueError, "shape"),
        ([1, np.inf], ValueError, "1 infinite"),
        ([], ValueError, "at least one"),
        ([np.nan], ValueError, "at least one"),
    ],
)
def test_what_is_not_a_column_of_numbers_is_refused_by_name(values, error, message):
    with pytest.raises(error, match=f"^height .*{message}"):
        complete_rows(height=values)


def test_columns_must_be_equally_long():
    with pytest.raises(ValueError, match="one length"):
        complete_rows(x=[1, 2], y=[1])


def test_points_are_split_into_columns():
    assert [c.tolist() for c in complete_points([[1, 2], [3, 4]]).columns] == [[1, 3], [2, 4]]


def test_weights_become_shares_and_zero_deletes():
    rows, shares = weighted_rows(np.uint8([200, 0, 200, 100]), x=[1, 99, 2, 3])
    assert rows.ranges == ((1, 3),)
    np.testing.assert_allclose(shares, [0.4, 0.4, 0.2])


@pytest.mark.parametrize("weights", [[1, -1], [0, 0], [1, np.inf]])
def test_bad_weights_are_refused(weights):
    with pytest.raises(ValueError, match=r"^weights"):
        weighted_rows(weights, x=[1, 2])


@pytest.mark.parametrize("unit", [1e-7, 0.01, 0.25, 1 / 3, 1, 2.54, 500])
@pytest.mark.parametrize("offset", [0, 0.37, 1e6])
def test_the_recording_unit_is_found_at_any_scale_and_offset(unit, offset):
    steps = np.round(30 * np.random.default_rng(0).normal(size=200))
    assert recording_unit((steps + offset) * unit) == pytest.approx(unit, rel=1e-6)


@pytest.mark.parametrize(
    ("values", "unit"),
    [
        ([0, 6, 10, 25], 1),
        ([0.3, 0.1 + 0.2, 0.5], 0.1),
        (np.float32(np.arange(300) / 10), 0.1),
        ([7, 7], 0),
        (np.random.default_rng(0).normal(size=500), 0),
    ],
)
def test_the_recording_unit_of_awkward_values(values, unit):
    assert recording_unit(values) == pytest.approx(unit)


def messy_columns(seed, n):
    """Columns recorded in the ways that people do, each with its unit."""
    random = np.random.default_rng(seed)
    exact, luck = random.normal(66, 2.5, n), random.random(n)
    inches, pounds = exact.round(), random.normal(150, 15, n)
    ratings = random.choice([1, 2, 3, 4, 5], n, p=[0.06, 0.21, 0.49, 0.18, 0.06])
    rain = np.where(luck < 0.57, 0, random.exponential(5, n))
    return {
        "a stray": (np.r_[inches, 66.37], 1),
        "a stray half": (np.r_[inches, 66.5], 1),
        "a stray among few ties": (np.r_[pounds[:60].round(), 150.37], 1),
        "a typo": (np.r_[inches, 6600], 1),
        "imputed by the mean": (np.where(luck < 0.2, 66.037, inches), 1),
        "imputed by a model": (np.where(luck < 0.2, exact, inches), 1),
        "imputed ratings": (np.where(luck < 0.3, 2.97, ratings), 1),
        "standardised ratings": ((ratings - ratings.mean()) / 0.9137, 1 / 0.9137),
        "a code for missing": (np.where(luck < 0.2, -9.99, inches), 1),
        "converted": (inches * 2.54, 2.54),
        "converted and rounded": ((inches * 2.54).round(), 2.54),
        "converted to tenths": (((inches - 32) / 1.8).round(1), 1 / 1.8),
        "a difference": ((exact + 1000 * luck).round(1) - (1000 * luck).round(1), 0.1),
        "heaped": (np.where(luck < 0.8, 5 * (pounds / 5).round(), pounds.round()), 5),
        "slightly heaped": (np.where(luck < 0.1, 5 * (pounds / 5).round(), pounds.round()), 1),
        "a point mass": (rain.round(1), 0.1),
        "a point mass among exact values": (rain, 0),
        "a floor and a ceiling": (exact.clip(65, 67), 0),
        "copies": (np.repeat(exact[:50], 20), 0),
        "routes": (random.choice(random.integers(100, 3000, 200), n), 1),
        "two prices": (random.choice([9.99, 49.99], n), 0.01),
        "two whole prices": (random.choice([25, 50], n), 1),
        "free or paid": (random.choice([0, 4.99], n), 0.01),
        "three prices": (random.choice([9.99, 19.99, 29.99], n), 0.01),
        "three whole prices": (random.choice([10, 20, 30], n), 1),
        "yes or no": (luck < 0.3, 1),
    }


@pytest.mark.parametrize("n", [400, 20_000])
@pytest.mark.parametrize("kind", messy_columns(0, 100))
def test_the_recording_unit_survives_messy_recording(kind, n):
    for seed in range(3):
        values, unit = messy_columns(seed, n)[kind]
        assert recording_unit(values) == pytest.approx(unit, rel=0.06 if "conv" in kind else 1e-6)


X = [1.0, 2.0, 4.0, 7.0]
NUMBERS = {
    "bins": lambda value: kdelib.hexbin(X, X, bins=value),
    "aspect": lambda value: kdelib.square_bins(X, X, aspect=value),
    "radius": lambda value: kdelib.raster(X, X, radius=value),
    "opacity": lambda value: kdelib.raster(X, X, opacity=value),
    "width": lambda value: kdelib.jitter(X, value),
    "p": lambda value: kdelib.power(X, value),
    "k": lambda value: kdelib.kmeans(X, value),
    "level": lambda value: kdelib.level_tree(X).islands(value),
    "bandwidth": lambda value: kdelib.kde2d(X, X, bandwidth=(1, value)),
    "bandwidths": lambda value: kdelib.mode_tree(X, [1, value]),
}


@pytest.mark.parametrize("name", NUMBERS)
@pytest.mark.parametrize("value", [True, np.True_, np.nan, np.inf, "1", 1j])
def test_what_is_no_finite_number_is_refused_by_name(name, value):
    with pytest.raises(ValueError, match=f"^{name} must be"):
        NUMBERS[name](value)


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.DataFrame])
def test_results_remember_their_points_and_the_names_of_their_columns(kind):
    table = kind({"mass": X, "length": X[::-1]})
    assert kde(table["mass"]).names == ("mass",)
    assert kdelib.kde2d(table["length"], table["mass"]).names == ("length", "mass")
    assert kdelib.kde2d(table["length"], X).names == kde(X).names == ()
    steps = kdelib.kmeans_steps(table, 2)
    for found in (kdelib.kmeans(table, 2), steps[0], kdelib.mean_shift(table)):
        assert found.names == ("mass", "length")
        assert found.points.tolist() == table.to_numpy().tolist()


def test_a_groupby_is_told_what_to_pass():
    with pytest.raises(TypeError, match="one group at a time"):
        kde(pd.DataFrame({"x": X, "g": [0, 0, 1, 1]}).groupby("g")["x"])
