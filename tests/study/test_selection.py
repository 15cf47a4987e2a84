import numpy as np
import pandas as pd
import polars as pl
import pytest

from kdelib.study import examine, numerical_columns

R = np.random.default_rng
WEATHER = R(0).normal(12, 9, 1000).round(1)


def lost(found):
    return {(o.column, o.reason, o.value): o.rows for o in found.left_out}


@pytest.mark.parametrize("kind", [dict, pd.DataFrame, pl.DataFrame])
def test_each_row_left_out_is_counted_once_under_its_reason(kind):
    table = {
        "a": [np.nan, np.nan, np.inf, *map(float, range(10))],
        "b": [None, "1,5", "2", None, "<1", *["2,5", "3", "4", "5", "6", "7", "8", "9"]],
        "c": [*"uv" * 6, None],
    }
    found = examine(kind(table), "A ", "b", "c")
    assert lost(found) == {
        ("a", "missing", None): 2,
        ("a", "infinite", None): 1,
        ("b", "text", "<1"): 1,
        ("b", "missing", None): 1,
        ("c", "missing", None): 1,
    }
    assert (found.rows, found.used) == (13, 7)
    assert found.columns[1].values.tolist() == [2.5, 3, 4, 5, 6, 7, 8]


@pytest.mark.parametrize(
    ("values", "code", "count"),
    [
        (WEATHER, -999, 30),
        (WEATHER, -9.99, 250),
        (WEATHER, -9999, 1),
        (WEATHER, 999.9, 8),
        (WEATHER, -999.25, 40),
        (WEATHER, 9.96921e36, 20),
        (WEATHER.astype("float32"), np.float32(-99.9), 20),
        (R(0).integers(1, 6, 500), 99, 12),
        (R(0).integers(1, 6, 500), -9, 12),
        (R(0).integers(18, 80, 2000), -1, 200),
    ],
)
def test_a_code_for_missing_is_named_and_left_out(values, code, count):
    found = examine({"x": np.r_[values, [code] * count]}, "x")
    assert lost(found) == {("x", "code", float(code)): count}


@pytest.mark.parametrize(
    "values",
    [
        np.repeat([4.99, 9.99, 19.99, 99.99], 50),
        np.repeat([10, 25, 99], 50),
        np.repeat([5, 10, 99], 50),
        np.repeat([1.5, 2.5, 9.99], 50),
        np.repeat([-1000, 5, 10], 50),
        R(0).normal(85, 10, 500).round().clip(0, 99),
        np.repeat([-1, 0, 1, 2, 3], 50),
        R(0).integers(0, 100, 3000),
        R(0).integers(-99, 50, 3000),
        np.r_[R(0).lognormal(4, 1, 500).round().clip(0, 700), 999],
        np.r_[R(0).uniform(1, 200, 500).round(2), [9.99] * 100],
    ],
)
def test_an_ordinary_value_with_nines_is_kept(values):
    assert examine({"x": values}, "x").left_out == ()


TABLE = pd.DataFrame({"height": range(6), "Height": range(6), "town": "Oslo", "flat": 0.1}).assign(
    rare=[1, 2, *[None] * 4], vast=np.arange(6) * 1e200, day=pd.date_range("2020-01-01", periods=6)
)


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["hieght"], "No column is named 'hieght'. The columns are 'height', 'Height', 'town'"),
        (["HEIGHT"], "No column is named"),
        (["town"], "'town' must hold plain numbers; got 'Oslo'"),
        (["day"], "'day' holds dates"),
        (["flat"], "'flat' must vary"),
        (["height", "height"], "different columns"),
        (["height", "rare"], "At least 5 rows.*got 2 of 6"),
        (["vast"], "Change its units"),
        (["height", None, "town"], "'town' must name from 2 to 60 groups; got 1"),
    ],
)
def test_a_column_that_cannot_be_studied_is_refused_by_name(names, message):
    with pytest.raises(ValueError, match=message):
        examine(TABLE, *names)


def test_the_columns_on_offer_are_those_that_would_be_accepted():
    assert numerical_columns(TABLE) == ["height", "Height"]


@pytest.mark.parametrize(
    ("labels", "names"),
    [
        ([10.0, 9.0, np.nan], ["9", "10"]),
        (pd.Categorical(["b", "a", None]), ["a", "b"]),
        (pd.to_datetime(["2021-05-01", "2020-01-01", None]), ["2020-01-01", "2021-05-01"]),
        (pd.array([True, False, None]), ["False", "True"]),
    ],
)
def test_labels_of_any_kind_name_groups(labels, names):
    table = pd.DataFrame({"x": range(12), "by": pd.concat([pd.Series(labels)] * 4).array})
    found = examine(table, "x", by="by")
    assert [(level.name, level.rows) for level in found.comparison.levels] == [
        (n, 4) for n in names
    ]
