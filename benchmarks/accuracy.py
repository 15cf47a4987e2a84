"""How near each default bandwidth comes to the best one, on Marron and Wand's 15 mixtures.

A score is a selector's mean integrated squared error over that of the best fixed h: 1 is ideal.
`python -m benchmarks.accuracy SEED` draws other samples.
"""

import json
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from KDEpy.bw_selection import improved_sheather_jones
from scipy.stats import gaussian_kde, gmean, norm
from statsmodels.nonparametric.bandwidths import bw_normal_reference

from benchmarks.timing import print_table
from kdelib import kde, select_bandwidth
from kdelib.samples import Array

MIXTURES = Path(__file__).parents[1] / "tests/reference/marron_wand.json"
SAMPLES = {1000: 40, 100: 100}  # how many of each size
TARGETS = {1000: (1.12, 1.4), 100: (1.20, np.inf)}  # for the mean, and for the worst mixture
PLACES = np.linspace(-5, 5, 4001)
FIXED = np.geomspace(0.006, 0.8, 14)
SELECTORS: dict[str, Callable[[Array], float]] = {
    "kdelib's default": select_bandwidth,
    "Sheather-Jones": partial(select_bandwidth, method="sheather-jones"),
    "Cross-validation": partial(select_bandwidth, method="cross-validation"),
    "Silverman (R's default)": partial(select_bandwidth, method="silverman"),
    "KDEpy ISJ": lambda x: improved_sheather_jones(x[:, None]),
    "statsmodels": bw_normal_reference,
    "seaborn, SciPy": lambda x: gaussian_kde(x).factor * x.std(ddof=1),
}


def scores(mixture: dict[str, list[float]], n: int, rng: np.random.Generator) -> Array:
    weights, means, sds = (np.array(mixture[key]) for key in ("weights", "means", "sds"))
    truth = norm.pdf(PLACES[:, None], means, sds) @ weights

    def error(x: Array, h: float) -> float:
        estimate = np.interp(PLACES, *kde(x, bandwidth=h).grid(2048), left=0, right=0)
        return float(np.trapezoid((estimate - truth) ** 2, PLACES))

    parts = rng.choice(len(weights), (SAMPLES[n], n), p=weights)
    samples = rng.normal(means[parts], sds[parts])

    def mean_error(h: float) -> float:
        return float(np.mean([error(x, h) for x in samples]))

    best = min(map(mean_error, min(FIXED, key=mean_error) * np.geomspace(0.75, 1.33, 9)))
    chosen = [np.mean([error(x, select(x)) for x in samples]) for select in SELECTORS.values()]
    return np.array(chosen) / best


def report(seed: int = 0) -> None:
    rng, mixtures = np.random.default_rng(seed), json.loads(MIXTURES.read_text())["densities"]
    for n, (mean, worst) in TARGETS.items():
        table = {mixture["name"]: scores(mixture, n, rng) for mixture in mixtures}
        table["**Geometric mean**"] = overall = gmean(list(table.values()))
        print(
            f"\nError over that of the best fixed h, from {SAMPLES[n]} samples of {n:,} points.\n"
        )
        rows = ([name, *(f"{score:.2f}" for score in row)] for name, row in table.items())
        print_table(["Mixture", *SELECTORS], rows)
        if overall[0] > mean or max(row[0] for row in table.values()) > worst:
            raise AssertionError(f"The default must score {mean} overall, and {worst} at worst.")


if __name__ == "__main__":
    report(int(sys.argv[1]))
