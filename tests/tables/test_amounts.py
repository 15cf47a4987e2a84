import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_array_equal

from kdelib.tables.amounts import numbers_in

NAN = np.nan


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        (["$1,200.50", "-$3", "$-4", "($5.25)", "$ (6)", "7"], [1200.5, -3, -4, -5.25, -6, 7], "$"),
        (["$1,200", "$950"], [1200, 950], "$"),
        (["1.200,50 €", "3 €", "−0,5 €"], [1200.5, 3, -0.5], "€"),
        (["EUR 1 200", "EUR 5"], [1200, 5], "EUR"),
        (["12%", "3.5 %", "-1%", "0", "0.5"], [12, 3.5, -1, 0, NAN], "%"),
        (["5 kg", "6 kg", "7 kg", "8 kg", "9 lb"], [5, 6, 7, 8, NAN], "kg"),
        (["0515", "1230"], [515, 1230], ""),
        ([1.234, 2, "3", None], [1.234, 2, 3, NAN], ""),
    ],
)
def test_amounts(cells, values, unit):
    found = numbers_in(cells, "x")
    assert_array_equal(found.values, values)
    assert found.unit == unit


@pytest.mark.parametrize(
    "kind", [list, pd.Series, pl.Series, pd.Categorical, lambda x: pd.array(x, "string")]
)
def test_every_row_is_accounted_for(kind):
    found = numbers_in(kind(["1.5", None, "ask", "inf", "2", "n/a", "3", "4"]), "x")
    assert_array_equal(found.values, [1.5, NAN, NAN, NAN, 2, NAN, 3, 4])
    assert (found.counts, found.stray) == ({"missing": 2, "infinite": 1, "text": 1}, "ask")


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["a", "b", "1"], "must hold plain numbers; got 'a'"),
        (["2020-01-01", "2020-01-02"], "must hold plain numbers"),
        (["01001", "10001"], "holds codes, such as '01001'"),
        (["$5", "$6", "€5", "€7"], "mixes units"),
        (["1.5", "2,5"], "mixes decimal points and decimal commas"),
        (["1.200 €", "950 €"], "may have a decimal mark or a thousands separator"),
    ],
)
def test_what_is_not_one_kind_of_number_is_refused(cells, message):
    with pytest.raises(ValueError, match=message):
        numbers_in(cells, "x")


@pytest.mark.parametrize("form", ["{!r}", "{:.18e}", "{:.3E}", "{:.2f}", "{:,.13f}", "{:+.25g}"])
@pytest.mark.parametrize("reach", [1, 320])
def test_floats_are_pythons_to_the_last_bit(form, reach):
    rng = np.random.default_rng(0)
    powers = rng.integers(-reach, min(reach, 25 if "f" in form else 300), 20_000)
    cells = [form.format(x) for x in (rng.normal(size=20_000) * 10.0**powers).tolist()]
    expected = [float(cell.replace(",", "")) for cell in cells]
    assert_array_equal(numbers_in(cells, "x").values, expected)
