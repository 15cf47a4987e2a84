"""Estimates in one dimension, against plain sums and on hard inputs."""

import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from scipy import stats

from kdelib import KERNELS, kde

random = np.random.default_rng(0)
z, e, many = random.normal(size=500), random.exponential(size=200), random.normal(size=300_000)
FIVE = [2.2, 2.8, 3.7, 5.3, 5.7]
HARD = {
    "five": (FIVE, {}),
    "comb": (FIVE, {"bandwidth": 0.002}),
    "constant": (np.full(30, 0.1), {"bandwidth": 2}),
    "outlier": (np.r_[z, 1e4], {}),
    "far outlier": (np.r_[z, -1e12], {}),
    "heavy tail": (np.exp(2.5 * z[:200]), {}),
    "far modes": (np.r_[z[:250], z[250:] + 100], {}),
    "pile": (np.r_[0, np.full(99, 9.99), 10], {"bandwidth": 1}),
    "tiny": (z * 1e-6, {}),
    "offset": (1.7e9 + z, {}),
    "rounded": (np.round(3 * z), {}),
    "weighted": (z[:200], {"weights": e}),
    "bound": (e, {"bounds": (0, None)}),
    "upper bound": (-e, {"bounds": (None, 0)}),
    "tight bounds": ([0, 0.1, 1], {"bounds": (0, 1), "bandwidth": 0.8}),
    "log": (np.exp(2.5 * z[:200]), {"log": True}),
    "wide log": (FIVE, {"log": True, "bandwidth": 3.3}),
    "log and bound": (e, {"log": True, "bounds": (0, e.max())}),
    "adaptive": (np.exp(z[:60]), {"adaptive": True}),
    "everything": (1 + e[:50], {"adaptive": True, "log": True, "bounds": (1, None)}),
}
every_kernel = pytest.mark.parametrize("kernel", KERNELS)


def check_grid(density, tolerance, n=512):
    x, y = density.grid(n)
    assert len(x) >= n and (np.diff(x) > 0).all() and y.min() >= 0
    assert np.trapezoid(y, x) == pytest.approx(1, abs=0.01)
    some = slice(None, None, 1 + len(x) * len(density.points) // 10**7)
    np.testing.assert_allclose(y[some], density(x[some]), rtol=0, atol=tolerance * y.max())
    if not density.kernel.jumps:
        between = ((x[1:] + x[:-1]) / 2)[some]
        assert np.abs(np.interp(between, x, y) - density(between)).max() < tolerance * y.max()


@every_kernel
@pytest.mark.parametrize("case", HARD)
def test_the_grid_has_unit_area_and_follows_the_exact_curve(case, kernel):
    sample, options = HARD[case]
    check_grid(kde(sample, kernel=kernel, **options), 0.001 if kernel == "gaussian" else 0.01)


@pytest.mark.parametrize(
    ("sample", "options"),
    [
        (many, {}),
        (np.r_[many, 1e9], {}),
        (np.round(many * 1.3, 1), {"bandwidth": 0.0301}),
        (np.exp(2.5 * many[:20_000]), {}),
        (many, {"kernel": "boxcar"}),
        (many.round(1), {"kernel": "boxcar"}),
        (many, {"weights": many**2}),
        (np.exp(many[:5000]), {"adaptive": True}),
    ],
)
def test_large_samples_are_as_accurate(sample, options):
    check_grid(kde(sample, **options), 0.01 if "kernel" in options else 0.001, n=64)


def test_the_grid_is_even_and_as_long_as_asked_when_that_is_enough():
    x, _ = kde(z).grid(400)
    np.testing.assert_allclose(x, np.linspace(x[0], x[-1], 400))


@every_kernel
def test_a_call_is_the_plain_sum(kernel):
    at, x = random.uniform(-5, 5, 900), z[:200]
    expected = sum(w * KERNELS[kernel]((at - xi) / 0.3) for xi, w in zip(x, e, strict=True))
    density = kde(x, bandwidth=0.3, kernel=kernel, weights=e)
    np.testing.assert_allclose(density(at), expected / (0.3 * e.sum()), rtol=1e-12)


def test_agrees_with_scipy_in_a_zoomed_window():
    at, peer = np.linspace(0.5, 0.6, 7), stats.gaussian_kde(z, 0.2 / z.std(ddof=1))
    density = kde(z, bandwidth=0.2)
    np.testing.assert_allclose(density(at), peer(at), rtol=1e-12)
    assert density.probability(-1, 0.3) == pytest.approx(peer.integrate_box_1d(-1, 0.3), abs=1e-7)


def test_a_call_keeps_the_shape_and_the_gaps_of_its_argument():
    density = kde(z)
    assert isinstance(density(0), float) and density([]).shape == (0,)
    np.testing.assert_array_equal(density([[np.nan, np.inf, 1e300]]), [[np.nan, 0, 0]])


def test_a_call_needs_little_memory():
    density = kde(many[:20_000], bandwidth=1)
    tracemalloc.start()
    density(z)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8e6  # the whole matrix would take 80 MB


def test_known_heights():
    assert kde(np.r_[z, 1e4]).grid()[1].max() == pytest.approx(0.37, abs=0.04)
    pile = kde(HARD["pile"][0], bandwidth=1)
    assert np.interp(0, *pile.grid()) == pytest.approx(0.00395, abs=2e-5)


@every_kernel
@pytest.mark.parametrize("adaptive", [False, True])
def test_the_estimate_shifts_and_scales_with_the_data(kernel, adaptive):
    plain, moved = (kde(x, kernel=kernel, adaptive=adaptive) for x in (e, 1e5 * e - 7))
    np.testing.assert_allclose(1e5 * moved(1e5 * z - 7), plain(z), atol=1e-6)


def test_reflection_adds_the_mirror_image():
    density = kde(e, bandwidth=0.3, bounds=(0, None))
    np.testing.assert_allclose(density(e), 2 * kde(np.r_[e, -e], bandwidth=0.3)(e))
    assert density(-1e-9) == density.probability(None, 0) == density.grid()[0][0] == 0
    np.testing.assert_allclose(kde([0.2], bandwidth=5, bounds=(0, 1))([0, 0.5, 1]), 1)


def test_a_log_estimate_is_a_mixture_of_lognormals():
    at = np.array([-1, 0, 0.5, 3, 40])
    expected = stats.lognorm.pdf(at[:, None], 0.4, scale=FIVE).mean(axis=1)
    np.testing.assert_allclose(kde(FIVE, bandwidth=0.4, log=True)(at), expected)


@pytest.mark.parametrize(("x", "tolerance"), [(e, 1e-10), (many[:2100], 1e-3)])
def test_adaptive_widths_follow_abramson(x, tolerance):
    pilot = stats.norm.pdf(x[:, None], x, 0.3).mean(axis=1)
    widths = 0.3 * (pilot / stats.gmean(pilot)) ** -0.5
    expected = stats.norm.pdf(e[:, None], x, widths).mean(axis=1)
    np.testing.assert_allclose(kde(x, bandwidth=0.3, adaptive=True)(e), expected, rtol=tolerance)


@pytest.mark.parametrize("kernel", ["gaussian", "triangular"])
@pytest.mark.parametrize("case", ["five", "weighted", "bound", "tight bounds", "log", "everything"])
def test_heights_probabilities_and_draws_agree(case, kernel):
    density = kde(HARD[case][0], kernel=kernel, **HARD[case][1])
    draws = density.sample(40_000, rng=1)
    a, b = np.quantile(draws, [0.2, 0.7])
    x = np.linspace(a, b, 2000)
    assert density.probability(a, b) == pytest.approx(np.trapezoid(density(x), x), abs=1e-4)
    assert density.probability(a, b) == pytest.approx(0.5, abs=0.01)
    assert density.probability() == pytest.approx(1)
    assert (density(draws[:500]) > 0).all()
    np.testing.assert_array_equal(draws, density.sample(40_000, rng=1))


def test_no_mode_appears_where_two_far_tails_meet():
    for gap in np.arange(11, 15, 0.05):
        assert len(kde([0, gap], bandwidth=1).modes()) == 2


@pytest.mark.parametrize("h", [0.15, 0.5, 1, 1.527])
def test_modes_and_valleys_are_where_the_exact_curve_turns(h):
    density, x = kde(FIVE, bandwidth=h), np.linspace(1, 7, 60_001)
    turns = np.diff(np.sign(np.diff(density(x))))
    np.testing.assert_allclose(density.modes(), x[1:-1][turns < 0], atol=0.01 * h)
    np.testing.assert_allclose(density.valleys(), x[1:-1][turns > 0], atol=0.01 * h)


@every_kernel
def test_flat_stretches_turn_at_their_middle(kernel):
    density = kde([0, 1000], bandwidth=1, kernel=kernel)
    np.testing.assert_allclose(density.modes(), [0, 1000], atol=0.01)
    np.testing.assert_allclose(density.valleys(), [500], atol=0.01)


def test_a_bound_can_be_a_mode_but_a_ripple_cannot():
    np.testing.assert_allclose(kde([0, 1], bandwidth=0.2, bounds=(0, 1)).modes(), [0, 1], atol=1e-9)
    assert len(kde(np.arange(100), bandwidth=3.1).modes()) == 1


@pytest.mark.parametrize("places", [5, 100])
def test_the_band_has_the_width_that_theory_gives(places):
    at = np.linspace(-1, 1, places)
    low, high = kde(z, bandwidth=0.3).band(at, 0.9, resamples=1000, rng=0)
    bumps = stats.norm.pdf(at[:, None], z, 0.3)
    np.testing.assert_allclose(high - low, 2 * 1.645 * stats.sem(bumps, axis=1), rtol=0.1)
    np.testing.assert_allclose((high + low) / 2, bumps.mean(axis=1), rtol=0.03)


def test_the_estimate_and_its_inputs_are_independent():
    x, weights = z.copy(), np.ones(500)
    densities = kde(x), kde(x, weights=weights)
    assert (x == z).all() and (weights == 1).all()
    x += 5
    assert [density(0) for density in densities] == pytest.approx([kde(z)(0)] * 2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: kde(z, bandwidth=0), "bandwidth"),
        (lambda: kde(z, bandwidth=np.nan), "bandwidth"),
        (lambda: kde(z, bandwidth=None), "bandwidth"),
        (lambda: kde([-1, -2, 3], bounds=(0, None)), "2 value"),
        (lambda: kde(z, bounds=(9, -9)), "bounds"),
        (lambda: kde(z, bounds=0), "bounds"),
        (lambda: kde([0, 1], bounds=(0, 1), bandwidth=1e9), "span of bounds"),
        (lambda: kde([0, 1], log=True), "1 value"),
        (lambda: kde(z).grid(10**10), "n must"),
        (lambda: kde(many, bandwidth=1e-9).grid(), "limit"),
        (lambda: kde(z).probability(2, 1), "lower and a higher"),
        (lambda: kde(z).band(0, 95), "level"),
    ],
)
def test_bad_arguments_are_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_importing_loads_nothing_heavy():
    code = "import sys, kdelib; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    heavy = {"altair", "matplotlib", "pandas", "sklearn", "scipy.stats", "scipy.signal"}
    assert not heavy.intersection(loaded)
