"""The numerics run with nothing but NumPy and contourpy, as they do in a browser."""

import inspect
import subprocess
import sys

import kdelib

EVERYTHING = """
import sys
sys.modules.update(scipy=None, pandas=None, sklearn=None)  # importing one is now an error
import numpy as np
import kdelib

for n in (30, 4000):  # large samples take other paths
    x, y, z = np.random.default_rng(0).lognormal(0, 0.3, (3, n))
    points = np.c_[x, y]
    for method in ("auto", *kdelib.bandwidth.METHODS):
        kdelib.select_bandwidth(x.round(1), method)
    kdelib.cross_validation_curve(x, [0.1])
    density = kdelib.kde(x, adaptive=True, bounds=(0, None))
    density(1), density.modes(), density.valleys(), density.probability(1, 2)
    density.sample(2), density.band(1, resamples=2)
    kdelib.level_tree(density.grid()[1]).islands(0.1), kdelib.mode_tree(x)
    kdelib.kde2d(x, y).contours()
    kdelib.mean_shift(points), kdelib.mean_shift_paths(points, points[:2])
    labels = kdelib.kmeans(points, 2).labels
    kdelib.kmeans(x, 3), kdelib.kmeans_steps(points, 2), kdelib.elbow(points, [1, 2])
    kdelib.silhouette(points, labels), kdelib.silhouette_widths(x, labels)
    kdelib.gap_statistic(points, [1, 2], references=2)
    kdelib.voronoi_cells(points[:3], [(0, 3), (0, 3)])
    kdelib.stacks(x, y), kdelib.ink(2, 0.5), kdelib.jitter(x)
    kdelib.square_bins(x, y), kdelib.hexbin(x, y), kdelib.raster(x, y)
    kdelib.inverse_power(kdelib.power(x, 2), 2), kdelib.boxcox(x).profile()
    kdelib.fit_line(x, y), kdelib.suggest_powers(x, x**3 * z)
"""


def test_every_numerical_function_runs_without_scipy_and_pandas():
    functions = inspect.getmembers(kdelib, inspect.isfunction)
    numerical = [name for name, f in functions if ".tables" not in f.__module__]
    assert [name for name in numerical if f"kdelib.{name}(" not in EVERYTHING] == []
    subprocess.run([sys.executable, "-W", "error", "-c", EVERYTHING], check=True)
