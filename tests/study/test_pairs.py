import numpy as np
import pytest
from scipy import stats

from kdelib import read_columns
from kdelib.study import examine

Z, W = np.random.default_rng(0).normal(size=(2, 2000))
AMOUNT, SIDE = np.exp(4 + 0.8 * Z), np.arange(2000) % 2


def look(x, y, **more):
    return examine({"x": x, "y": y} | more, "x", "y", *more)


def test_the_remedy_fits_the_cause():
    assert look(Z[:40], W[:40]).crowding.remedy == "Plain"
    assert look(Z, W).crowding.remedy == "Opacity"
    assert look((3 * Z).round(), W).crowding.remedy == "Jitter"
    assert look(np.tile(Z, 3), np.tile(W, 3)).crowding.remedy == "Bins"
    assert look(np.tile(Z, 3), np.tile(W, 3)).crowding.repeats == 4000


@pytest.mark.parametrize(
    ("x", "y", "form"),
    [
        (AMOUNT, np.maximum(1, np.round(AMOUNT / 25 * np.exp(W / 5))), "straight"),
        (Z, W - Z, "straight"),
        (np.r_[Z, 1e5], np.r_[W, 1e5], "no trend"),
        (Z, Z**2 + W / 3, "curved"),
        (Z + 9 * SIDE, W + 9 * SIDE, "grouped"),
        (SIDE, W, "too few values"),
    ],
)
def test_the_form_of_a_cloud_that_needs_no_transform(x, y, form):
    trend = look(x, y).trend
    assert (trend.form, trend.powers) == (form, None)


@pytest.mark.parametrize(
    ("y", "powers"), [(np.exp(2 * Z + W / 3), (0, 0)), (Z + W / 3, (0, 1)), (AMOUNT**2, None)]
)
def test_a_suggested_transform_has_helped(y, powers):
    trend = look(AMOUNT, y).trend
    assert powers in (None, (trend.powers.x_power, trend.powers.y_power))
    assert trend.r_after == pytest.approx(stats.pearsonr(*trend.powers.apply(AMOUNT, y))[0], 1e-3)
    assert trend.r_after > trend.r


def test_named_groups_agree_with_kruskal_wallis_and_with_plain_sums():
    table = read_columns("data/tips.csv")
    by = examine(table, "total_bill", "tip", by="day").comparison
    assert [level.name for level in by.levels] == ["Fri", "Sat", "Sun", "Thur"]
    for side, name in enumerate(["total_bill", "tip"]):
        parts = [table[name][table["day"] == level.name] for level in by.levels]
        test = stats.kruskal(*parts)
        assert by.shares[side] * 243 == pytest.approx(test.statistic)
        assert by.differ[side] == (test.pvalue < 0.01)
        assert [level.quartiles[side][1] for level in by.levels] == pytest.approx(
            [*map(np.median, parts)]
        )
    assert look(Z + SIDE / 3, W, side=SIDE).comparison.differ == (True, False)
