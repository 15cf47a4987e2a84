import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from kdelib import fit_line, power, suggest_powers
from kdelib.samples import MissingValuesWarning

ROOT = Path(__file__).parents[1]
R = json.loads((ROOT / "tests/reference/r_values.json").read_text())["loglog"]["mammals"]


def cloud(n, seed=0):
    rng = np.random.default_rng(seed)
    return rng.uniform(1, 10, n), rng.normal(size=n)


def test_the_log_log_line_matches_r():
    mammals = pd.read_csv(ROOT / "data/mammals.csv")
    line = fit_line(power(mammals.body, 0), power(mammals.brain, 0))
    found = {"intercept": line.intercept, "slope": line.slope, "r_squared": line.r**2}
    assert found == pytest.approx(R, rel=1e-10)


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-200, 0), (1e200, 0), (1, 1.7e9)])
def test_lines_match_scipy_in_any_units(scale, shift):
    x, z = cloud(100)
    y = z - x
    line, known = fit_line(scale * x + shift, y), stats.linregress(x, y)
    assert (line.slope * scale, line.r) == pytest.approx((known.slope, known.rvalue))
    assert line(scale * x + shift) == pytest.approx(known.intercept + known.slope * x, abs=1e-5)
    assert line.residuals == pytest.approx(y - known.intercept - known.slope * x, abs=1e-5)


def test_residuals_keep_missing_rows():
    with pytest.warns(MissingValuesWarning):
        line = fit_line([0, 1, None, 2], [0, 3, 7, 0])
    assert line.residuals == pytest.approx([-1, 2, np.nan, -1], nan_ok=True)


def test_constant_columns():
    flat = fit_line([1, 2, 3], [0.1] * 3)
    assert (flat.slope, flat.intercept, np.isnan(flat.r)) == (0, 0.1, True)
    with pytest.raises(ValueError, match="x must vary"):
        fit_line([0.3, 0.1 + 0.2], [1, 2])


@pytest.mark.parametrize(
    ("file", "x", "y", "powers"),
    [
        ("mammals.csv", "body", "brain", (0, 0)),
        ("gapminder.csv", "gdpPercap", "lifeExp", (0, 1)),
        ("diamonds.csv.gz", "carat", "price", (0, 0)),
        ("tips.csv", "total_bill", "tip", (1, 1)),
        ("baby.csv", "Maternal Height", "Birth Weight", (1, 1)),
    ],
)
def test_real_tables_get_their_textbook_powers(file, x, y, powers):
    table = pd.read_csv(ROOT / "data" / file)
    advice = suggest_powers(table[x], table[y])
    assert (advice.x_power, advice.y_power) == powers


@pytest.mark.parametrize("n", [300, 50_000])
@pytest.mark.parametrize(
    ("law", "powers", "bulge"),
    [
        (lambda x, z: np.exp(x / 2 + z / 5), (1, 0), "lower right"),
        (lambda x, z: np.exp(-x / 2 + z / 5), (1, 0), "lower left"),
        (lambda x, z: np.log(x) + z / 10, (0, 1), "upper left"),
        (lambda x, z: x**2.5 * np.exp(z / 5), (0, 0), "lower right"),
        (lambda x, z: 3 * z - x**2, (2, 1), "upper right"),
    ],
)
def test_known_laws_are_found_in_any_units(law, powers, bulge, n):
    x, z = cloud(n)
    for unit in (1, 1e-150):
        advice = suggest_powers(unit * x, law(x, z) / unit)
        assert ((advice.x_power, advice.y_power), advice.bulge) == (powers, bulge)


@pytest.mark.parametrize("n", [30, 300, 5000])
@pytest.mark.parametrize(
    "law",
    [
        lambda x, z: 2 * x + z,
        lambda x, z: 0.1 * x + 0.3,
        lambda x, z: x * (1 + z / 4),
        lambda x, z: np.r_[x[1:] + z[1:], 1e4],
        lambda x, z: np.round(x / 3 + z / 2),
        lambda x, z: np.exp(2 * z),
        lambda x, z: (x - 5.5) ** 2 + z,
        lambda x, z: 0 * x,
    ],
    ids=["line", "exact", "fan", "outlier", "ratings", "shapeless", "valley", "constant"],
)
def test_straight_and_shapeless_clouds_are_left_alone(law, n):
    for seed in range(5):
        x, z = cloud(n, seed)
        advice = suggest_powers(x, law(x, z))
        assert advice.leave_alone
        assert (advice.x_power, advice.y_power, advice.x_shift, advice.y_shift) == (1, 1, 0, 0)


def test_reasons_for_leaving_alone():
    x, z = cloud(1000)
    assert suggest_powers(x, x + z).shape == "straight"
    assert suggest_powers(x, (x - 4) ** 2 + z).shape == "no trend"
    assert suggest_powers([1], [1]).shape == "too few points"
    assert suggest_powers(x > 5, x).shape == "too few points"


@pytest.mark.parametrize(("x_offset", "y_offset"), [(0, 0), (-5, 0), (0, -50)])
def test_zeros_and_negatives_get_a_shift_that_works(x_offset, y_offset):
    x, z = cloud(1000)
    x, y = x + x_offset, np.floor(np.exp(x / 2 - 1 + z / 5)) + y_offset
    advice = suggest_powers(x, y)
    assert (advice.x_power, advice.y_power) == (1, 0)
    assert (advice.x_shift, advice.y_shift) == (0, 1 - y_offset)
    assert fit_line(*advice.apply(x, y)).r > 0.97 > fit_line(x, y).r
    assert f"log(y + {1 - y_offset}) against x" in repr(advice)


def test_the_order_of_rows_does_not_change_the_advice():
    random = np.random.default_rng(0)
    x = random.integers(1, 15, 60)
    y = x**1.4 + random.normal(0, 3, 60)
    orders = [random.permutation(60) for _ in range(20)]
    assert len({suggest_powers(x[order], y[order]) for order in orders}) == 1
