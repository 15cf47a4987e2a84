import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.metrics import silhouette_samples

from kdelib import silhouette, silhouette_widths
from kdelib.samples import MissingValuesWarning


@pytest.mark.parametrize("d", [1, 2, 5])
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-6, 0), (1, 1.7e9)])
def test_matches_scikit_learn_in_any_units(d, scale, offset):
    rng = np.random.default_rng(d)
    labels = np.append(3 * rng.integers(4, size=600), 99)
    points = rng.normal(size=(601, d)) + labels[:, None]
    widths = silhouette_widths(points * scale + offset, labels)
    np.testing.assert_allclose(widths, silhouette_samples(points, labels), atol=1e-6)


@pytest.mark.parametrize("container", [list, pd.Series, pd.Categorical, pl.Series])
@pytest.mark.parametrize("labels", [["a", "b", None, "a", "b"], [0, 1, -1, 0, 1]])
def test_rows_without_a_value_or_a_label_get_nan(container, labels):
    with pytest.warns(MissingValuesWarning):
        widths = silhouette_widths([0, None, 5, 2, 10], container(labels))
    np.testing.assert_array_equal(widths, [0.8, np.nan, np.nan, 0.75, 0])


def test_identical_points_score_zero():
    assert silhouette([1, 1, 1, 1], [0, 0, 1, 1]) == 0


@pytest.mark.parametrize(
    ("n", "labels", "message"),
    [(3, [0, 0, 0], "at least 2"), (3, [0, 1], "one label"), (10**6, np.ones(10**6), "100,000")],
)
def test_bad_input_is_refused(n, labels, message):
    with pytest.raises(ValueError, match=message):
        silhouette(np.arange(n), labels)


@pytest.mark.parametrize(
    "labels",
    [
        ["a", "a", np.nan, "b", "b"],
        pd.Series(["a", "a", None, "b", "b"], dtype="string"),
        pd.cut([0, 1, 99, 8, 9], [-1, 5, 10]),
        pd.Series(pd.to_datetime(["2020", "2020", None, "2021", "2021"])),
        np.ma.array([0, 0, 0, 1, 1], mask=[0, 0, 1, 0, 0]),
        [1, 1, None, "1", "1"],
    ],
)
def test_any_kind_of_label_serves_and_a_missing_one_is_left_out(labels):
    widths = silhouette_widths([0, 1, 4, 8, 9], labels)
    np.testing.assert_allclose(widths, [7.5 / 8.5, 6.5 / 7.5, np.nan, 6.5 / 7.5, 7.5 / 8.5])
