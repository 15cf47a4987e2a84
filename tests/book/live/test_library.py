"""kdelib gives the same answers in the page, where NumPy's integers have 32 bits."""

import json

import pytest

from benchmarks.cells import run

# Over 46,341 rows, so that the product of two counts does not fit.
WORK = """
import numpy as np, kdelib as k
from kdelib import charts
rng = np.random.default_rng(0)
n = 60_000
kind = rng.integers(3, size=n)
x, y = rng.normal(size=n) + 8 * kind, rng.lognormal(size=n)
piled, points = (rng.random(n) < 0.9) * 1 + kind // 2 * 7, np.c_[x, y]
cells = k.hexbin(x, y)
charts.as_figure(charts.plot(charts.bins(cells), x="x", y="y"))
results = {
    "kde": [k.kde(values)(1.0) for values in (x, y, piled, x.round())],
    "rules": [k.select_bandwidth(x, rule) for rule in ("silverman", "cross-validation")],
    "weights": k.kde(x, weights=kind + 1).modes(),
    "kde2d": len(k.kde2d(x, np.log(y)).contours()),
    "bins": [cells.counts.max(), k.square_bins(x, piled).counts.max()],
    "raster": k.raster(x, y).ink.mean(),
    "stacks": k.stacks(piled, kind).counts,
    "jitter": k.jitter(piled, rng=0)[:3],
    "boxcox": k.boxcox(y).power,
    "line": [k.fit_line(kind, piled).slope, k.suggest_powers(y, y**2).y_power],
    "kmeans": [np.sort(np.bincount(k.kmeans(data, 3, rng=0).labels)) for data in (x, points)],
    "silhouette": k.silhouette(points[:500], kind[:500]),
    "gap": k.gap_statistic(points[:200], rng=0).k,
    "mean shift": k.mean_shift(x, bandwidth=1.5).sizes,
}
results = {name: np.ravel(value).astype(float).tolist() for name, value in results.items()}
"""


def test_large_inputs(visit, address):
    exec(WORK, names := {})
    box = visit(address + "figures.html").locator("#last .kde-runnable")
    box.get_by_role("textbox").fill(WORK + "import json; print(json.dumps(results))")
    shown = run(box)
    assert shown.startswith("{"), shown
    for name, values in json.loads(shown).items():
        assert values == pytest.approx(names["results"][name], rel=1e-5, abs=1e-6), name
