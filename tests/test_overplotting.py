from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from matplotlib.path import Path as Polygon

from kdelib import hexbin, ink, jitter, raster, square_bins, stacks
from kdelib.samples import MissingValuesWarning

BABY = pd.read_csv(Path(__file__).parents[1] / "data/baby.csv")
X, Y = np.random.default_rng(0).normal(size=(2, 500))
binners = pytest.mark.parametrize("binner", [hexbin, square_bins])


def test_stacks_match_a_counter():
    x, y = BABY["Maternal Height"], BABY["Birth Weight"]
    found = stacks(x, y)
    positions = zip(found.x, found.y, strict=True)
    assert dict(zip(positions, found.counts, strict=True)) == Counter(zip(x, y, strict=True))
    assert repr(found) == "Stacks(1,174 points at 560 positions, up to 9 deep)"


def test_ink_is_what_painting_dot_after_dot_gives():
    painted = [0.0]
    for _ in range(9):
        painted.append(0.3 + 0.7 * painted[-1])
    assert ink(range(10), 0.3) == pytest.approx(painted)
    assert ink([0, 1, 5], 1).tolist() == [0, 1, 1]


@pytest.mark.parametrize(("unit", "offset"), [(1, 0), (0.1, 0), (5, 2), (1e-6, 0), (60, 1.7e9)])
def test_jitter_fills_the_rounding_cell_and_stays_in_it(unit, offset):
    values = offset + unit * np.round(3 * X)
    moves = (jitter(values, rng=1) - values) / unit
    assert -0.5 <= moves.min() < -0.48
    assert 0.48 < moves.max() <= 0.5


def test_jitter_takes_a_width_and_a_seed_and_leaves_its_input():
    values = np.zeros(500)
    assert np.ptp(jitter(values, 4, rng=1)) == pytest.approx(4, abs=0.05)
    assert np.array_equal(jitter(values, 4, rng=1), jitter(values, 4, rng=1))
    assert not values.any()


def test_jitter_leaves_unrounded_values():
    assert jitter(X, rng=1) == pytest.approx(X, abs=1e-4)


def test_jitter_keeps_missing_rows_and_warns_once():
    with pytest.warns(MissingValuesWarning, match="1 of 4") as caught:
        moved = jitter([1, None, 2, 4], rng=0)
    assert len(caught) == 1
    np.testing.assert_array_equal(moved.round(), [1, np.nan, 2, 4])


def test_square_bins_match_numpy_over_several_blocks():
    x, y = np.random.default_rng(1).normal(size=(2, 40_000))
    cells = square_bins(x, y, bins=12, aspect=0.5)
    counts, x_edges, y_edges = np.histogram2d(x, y, bins=(12, 6))
    i, j = np.nonzero(counts)
    assert np.array_equal(cells.counts, counts[i, j])
    assert cells.x + cells.outline[:, 0].min() == pytest.approx(x_edges[i])
    assert cells.y + cells.outline[:, 1].max() == pytest.approx(y_edges[j + 1])


def test_rounded_values_on_edges_fill_squares_evenly():
    values = np.arange(100) / 100
    assert square_bins(values, values, bins=100, extent=((0, 1), (0, 1))).counts.max() == 1


@binners
@pytest.mark.parametrize("seed", range(8))
def test_each_count_is_the_number_of_points_in_the_drawn_cell(binner, seed):
    rng = np.random.default_rng(seed)
    points = rng.random((300, 2)) * (2, 50) + (-1, 100)
    options = {"bins": int(rng.integers(1, 12)), "aspect": rng.uniform(0.3, 2)}
    cells = binner(*points.T, extent=((-1, 1), (100, 150)), **options)
    drawn = [Polygon(cells.outline + center) for center in np.c_[cells.x, cells.y]]
    assert [cell.contains_points(points).sum() for cell in drawn] == cells.counts.tolist()
    assert cells.counts.sum() == 300


@pytest.mark.parametrize("aspect", [0.4, 1, 1.7])
def test_hexagons_are_regular_on_screen_and_point_up(aspect):
    cells = hexbin(X, 1000 * Y, bins=10, aspect=aspect)
    on_screen = cells.outline / np.diff(cells.extent).ravel() * (1, aspect)
    sides = np.hypot(*(on_screen - np.roll(on_screen, 1, axis=0)).T)
    assert np.r_[sides, np.hypot(*on_screen.T)] == pytest.approx(0.1 / 3**0.5)
    assert on_screen[on_screen[:, 1].argmax(), 0] == 0


@binners
@pytest.mark.parametrize(("scale", "shift"), [(1e-6, 0), (1e5, 0), (1, 1.7e9)])
def test_bins_shift_and_scale_with_the_data(binner, scale, shift):
    plain, moved = binner(X, Y), binner(scale * X + shift, Y)
    assert np.array_equal(moved.counts, plain.counts)
    assert (moved.x - shift) / scale == pytest.approx(plain.x, abs=1e-5)


@binners
@pytest.mark.parametrize(
    ("x", "y"), [([3], [4]), ([1e20] * 3, [1, 2, 3]), (np.r_[X, 1e4], np.r_[Y, 0]), (X, X)]
)
def test_no_point_is_lost_by_default(binner, x, y):
    cells = binner(x, y)
    assert (cells.counts.sum(), cells.outside) == (len(x), 0)


@binners
def test_points_outside_the_extent_are_reported(binner):
    cells = binner(X, Y, extent=((-1, 1), (-1, 2)))
    inside = np.sum((np.abs(X) <= 1) & (Y >= -1) & (Y <= 2))
    assert (cells.counts.sum(), cells.outside) == (inside, 500 - inside)
    assert "500 outside" in repr(binner(X, Y, extent=((10, 11), (0, 1))))


@pytest.mark.parametrize("count", [stacks, hexbin, square_bins])
@pytest.mark.parametrize("column", [list, pd.Series, pl.Series])
def test_a_missing_value_takes_its_partner_with_it(count, column):
    with pytest.warns(MissingValuesWarning, match="2 of 4"):
        assert count(column([1, None, 3, 4]), column([1, 2, None, 4])).counts.tolist() == [1, 1]


def test_raster_is_what_painting_dot_after_dot_gives():
    picture = raster(X, Y, opacity=0.2, radius=2, pixels=40, aspect=0.5, extent=((-2, 2), (-1, 1)))
    painted, (i, j) = np.zeros((40, 20)), np.indices((40, 20))
    inside = (np.abs(X) <= 2) & (np.abs(Y) <= 1)
    for x, y in zip(X[inside], Y[inside], strict=True):
        dot = np.hypot(i - int(10 * (x + 2)), j - int(10 * (y + 1))) <= 2
        painted[dot] = 0.2 + 0.8 * painted[dot]
    assert picture.ink == pytest.approx(painted)
    assert picture.outside == np.sum(~inside)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: hexbin(X, Y, bins=10**6), "bins must be a whole number from 1 to 2,000"),
        (lambda: square_bins(X, Y, bins=2.5), "bins must be .* got 2.5"),
        (lambda: hexbin(X, Y, aspect=0), "aspect must be"),
        (lambda: hexbin(X, Y, aspect=1e6), "aspect must be"),
        (lambda: hexbin(X, Y, extent=(0, 1, 0, 1)), "extent must be"),
        (lambda: hexbin(X, Y, extent=((1, 0), (0, 1))), "extent must be"),
        (lambda: hexbin(X, Y, extent=((0, np.inf), (0, 1))), "extent must be"),
        (lambda: hexbin(X, Y[1:]), "length"),
        (lambda: hexbin([], []), "at least one"),
        (lambda: stacks([1, np.inf], [1, 2]), "finite"),
        (lambda: raster(X, Y, pixels=0), "pixels must be"),
        (lambda: raster(X, Y, radius=500), "radius must be"),
        (lambda: raster(X, Y, opacity=2), "opacity must be .* at most 1; got 2"),
        (lambda: ink([-1], 0.5), "counts must be"),
        (lambda: jitter(X, -1), "width must be"),
        (lambda: jitter(X, np.nan), "width must be"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_stray_value_does_not_stop_jitter():
    inches = np.r_[np.random.default_rng(0).normal(66, 2.5, 1000).round(), 66.37]
    assert 0.49 < np.abs(jitter(inches, rng=0) - inches).max() <= 0.5
