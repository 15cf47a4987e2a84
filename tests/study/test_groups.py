import numpy as np
import pytest
from sklearn import datasets
from sklearn.metrics import adjusted_rand_score
from statsmodels.datasets import fair

from benchmarks.findings import POWER, messy
from kdelib import read_columns
from kdelib.study import examine
from kdelib.study.hills import survey

R = np.random.default_rng
INCHES = R(0).normal(66, 2.5, 1000).round()
AGES = R(0).normal(45, 12, 30_000)


def look(*columns):
    table = dict(zip("xy", columns, strict=False))
    return examine(table, *table)


ONE_HILL = {
    "a stray half inch": lambda: np.r_[INCHES, 66.5],
    "imputed": lambda: np.r_[INCHES, [INCHES.mean()] * 10],
    "converted": lambda: (2.54 * INCHES).round(),
    "heaped on decades": lambda: np.where(R(1).random(30_000) < 0.2, AGES.round(-1), AGES.round()),
    "copied": lambda: np.tile(R(0).random(60), 8),
    "counts": lambda: R(0).geometric(0.1, 20_000),
    "a ratio": lambda: datasets.load_diabetes().data[:, 7],
    "blood pressure": lambda: datasets.load_diabetes().data[:, 3],
    "tips": lambda: read_columns("data/tips.csv")["tip"],
    "age bands": lambda: fair.load_pandas().data["age"],
    "a far typo": lambda: np.r_[R(0).normal(size=300), 1e6],
    "a cap": lambda: np.minimum(R(0).lognormal(size=2000), 6),
}


@pytest.mark.parametrize("kind", ONE_HILL)
def test_one_hill_is_no_groups_however_it_was_recorded(kind):
    found = look(ONE_HILL[kind]())
    assert found.groups == 1 and len(found.columns[0].peaks) <= 1


def test_false_groups_are_rare_and_real_ones_are_found():
    rng = R(0)
    tables = [messy(rng, paired=i < 15)[1] for i in range(100)]
    assert sum(examine(table, *table).groups > 1 for table in tables) <= 2
    for kind in ("Two of 100, 5 sd apart", "The same, rounded to 1 sd", "Two of 10, 10 sd apart"):
        assert sum(examine(POWER[kind](rng), "x").groups == 2 for _ in range(20)) >= 18, kind


def test_the_books_own_groups():
    penguins = examine(read_columns("data/penguins.csv"), "flipper_length_mm", "body_mass_g")
    assert penguins.groups == 2
    assert examine(read_columns("data/galaxies.csv"), "velocity").groups >= 2
    flights = examine(read_columns("data/flights.csv.gz"), "distance", "air_time")
    assert flights.groups <= 5
    assert flights.grouping.sizes[-1] == pytest.approx(
        np.sum(flights.columns[0].values > 4000), 0.01
    )


def test_a_small_far_group_is_a_group_with_a_peak_and_not_strays():
    found = look(np.r_[R(0).normal(50, 1, 9850), R(1).normal(70, 1, 150), 1e9])
    (column,) = found.columns
    assert found.grouping.sizes == (9850, 150)
    assert (column.strays, column.power) == (1, 1)
    assert column.peaks == pytest.approx([50, 70], abs=0.5)


@pytest.mark.parametrize("shape", ["lanes", "corners", "beside a flag"])
def test_groups_in_a_pair_hold_the_right_rows_in_any_units(shape):
    truth, (a, b) = np.arange(600) % (3 if shape == "corners" else 2), R(0).normal(size=(2, 600))
    x, y = {
        "lanes": (10 * a, 10 * a + b + 8 * truth),
        "corners": (a + 8 * (truth == 1), b + 8 * (truth == 2)),
        "beside a flag": (1.0 * (a > 0), b + 8 * truth),
    }[shape]
    found = look(1e6 + 1e3 * x, 1e-3 * y)
    assert adjusted_rand_score(truth[np.lexsort((y, x))], found.grouping.labels) > 0.97
    assert found.groups >= max(column.groups for column in found.columns)


def test_names_and_the_order_of_rows_change_nothing():
    iris = datasets.load_iris()
    answers = set()
    for seed, names in enumerate(["ab", "ba", "uv", "xy"]):
        order = R(seed).permutation(150)
        table = dict(zip(names, iris.data[order].T, strict=False)) | {"kind": iris.target[order]}
        found = examine(table, *names, by="kind")
        each = [(c.peaks, c.power, c.ladder.skewness[c.scale]) for c in found.columns]
        answers.add(repr((found.grouping, found.trend, found.crowding, found.comparison, each)))
    assert len(answers) == 1


@pytest.mark.parametrize(("hill", "dip", "hills"), [(900, 500, 2), (900, 580, 1), (12, 5, 1)])
def test_a_valley_is_both_deep_and_beyond_chance(hill, dip, hills):
    x = np.concatenate([i + np.arange(n) / n for i, n in enumerate([hill, dip, hill])])
    assert len(survey([x], np.ones(len(x)), [(0, 3)]).tops) == hills


def test_an_even_scatter_has_no_groups():
    assert sum(look(*R(seed).random((2, 300))).groups > 1 for seed in range(15)) == 0
    assert sum(look(R(seed).random(60)).groups > 1 for seed in range(100, 250)) <= 3


def test_a_point_mass_in_the_other_column_takes_no_rows_from_the_groups():
    rain = R(0).exponential(5, 600) * (np.arange(600) % 3 == 0)
    assert look(rain, R(1).normal(np.repeat([0, 12], 300))).grouping.sizes == (300, 300)
