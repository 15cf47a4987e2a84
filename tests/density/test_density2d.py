"""Estimates in two dimensions."""

import numpy as np
import pytest
from matplotlib.path import Path
from scipy.stats import norm

from kdelib import kde2d, select_bandwidth
from kdelib.samples import MissingValuesWarning

a, b = np.random.default_rng(0).normal(size=(2, 5000))
x, y = a[:300], b[:300]
HARD = {
    "units": (x * 1e-6, 1.7e9 + y * 1e3, {}),
    "collinear": (x, 2 * x, {}),
    "outlier": (np.r_[x, 1e9], np.r_[y, -1e4], {}),
    "heavy tail": (np.exp(2 * x), y, {}),
    "binned": (a, a + b, {}),
    "binned, rounded": (a.round(), b.round(), {"bandwidth": 0.25}),
    "binned, outlier": (np.r_[a, 1e6], np.r_[b, 0], {}),
    "too spread to bin": (a**3, b, {"bandwidth": (0.03, 0.3)}),
    "binned, weighted": (a, b, {"weights": a**2}),
}


def test_a_call_is_the_plain_sum():
    density, at = kde2d(x, y, bandwidth=(0.3, 2), weights=y**2), np.linspace(-2, 2, 150)
    products = norm.pdf(at[:, None], x, 0.3) * norm.pdf(1, y, 2)
    np.testing.assert_allclose(density(at, 1), np.average(products, axis=1, weights=y**2))


@pytest.mark.parametrize("case", HARD)
def test_the_grid_has_unit_volume_and_follows_the_exact_surface(case):
    *columns, options = HARD[case]
    density = kde2d(*columns, **options)
    across, up, z = density.grid()
    assert np.trapezoid(np.trapezoid(z, across), up) == pytest.approx(1, abs=0.01)
    row, column = np.unravel_index(z.argmax(), z.shape)
    np.testing.assert_allclose(z[row], density(across, up[row]), atol=0.003 * z.max(), rtol=0)
    np.testing.assert_allclose(z[:, column], density(across[column], up), atol=0.003 * z.max())


def test_each_axis_gets_its_own_width():
    expected = [select_bandwidth(v, "scott") * 300 ** (1 / 5 - 1 / 6) for v in (x, 100 * y)]
    assert kde2d(x, 100 * y, bandwidth="scott").bandwidth == pytest.approx(expected)


def test_the_contours_of_one_kernel_are_known_ellipses():
    for contour in kde2d([1], [5], bandwidth=(1, 3)).contours([0.9, 0.25, 0.5]):
        (ring,) = contour.rings
        radius = np.hypot(ring[:, 0] - 1, (ring[:, 1] - 5) / 3)
        np.testing.assert_allclose(radius, np.sqrt(-2 * np.log(1 - contour.mass)), rtol=0.01)
        assert contour.level == pytest.approx((1 - contour.mass) / (6 * np.pi), rel=0.01)


@pytest.mark.parametrize("gap", [6, 1000])
def test_rings_close_and_hold_their_mass(gap):
    u = x + gap * (np.arange(300) % 2)
    density = kde2d(u, y, bandwidth=0.4)
    draws = np.c_[u, y].repeat(50, 0) + np.random.default_rng(1).normal(0, 0.4, (15_000, 2))
    for contour in density.contours([0.5, 0.9, 0.99999]):
        assert all((ring[0] == ring[-1]).all() for ring in contour.rings)
        inside = sum(Path(ring).contains_points(draws) for ring in contour.rings) % 2
        assert inside.mean() == pytest.approx(contour.mass, abs=0.015)


def test_a_missing_value_takes_its_partner():
    with pytest.warns(MissingValuesWarning):
        density = kde2d([*x, None], [*y, 50])
    assert density(0, 0) == kde2d(x, y)(0, 0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: kde2d(x, np.ones(300)), "^y needs"),
        (lambda: kde2d(x, y, bandwidth=(1, -1)), "bandwidth"),
        (lambda: kde2d(x, y, bandwidth=(1, 2, 3)), "per axis"),
        (lambda: kde2d(x, y).grid(10**5), "4,096"),
        (lambda: kde2d(a, b, bandwidth=1e-6).grid(), "^[xy] is too spread out"),
        (lambda: kde2d(x, y).contours([50]), "masses"),
    ],
)
def test_bad_arguments_are_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(("n", "power", "widened"), [(50_000, 0, False), (5000, 3, True)])
def test_long_tails_have_contours_by_default(n, power, widened):
    u, v = np.random.default_rng(0).normal(size=(2, n))
    incomes, other = np.exp(10 + 1.5 * u), np.exp(power * v) + v * (power == 0)
    density = kde2d(incomes, other)
    (half,) = density.contours([0.5])
    assert density.method.endswith("widened") == widened
    assert np.mean(density(incomes[:300], other[:300]) > half.level) == pytest.approx(0.55, abs=0.1)
