"""k-means, the elbow, the silhouette and mean shift, beside ckwrap and scikit-learn."""

from collections.abc import Iterator
from functools import partial

import ckwrap
import numpy as np
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans, MeanShift
from sklearn.metrics import silhouette_score

import kdelib
from benchmarks.timing import Case
from kdelib.samples import Array

CENTERS = np.array([(0, 0), (5, 10), (10, 5)])


def clouds(n: int) -> Array:
    """The book's three clouds."""
    rng = np.random.default_rng(0)
    return rng.normal(size=(n, 2)) + CENTERS[rng.integers(3, size=n)]


def inertia_within(ours: Array | float, theirs: Array | float, tolerance: float) -> str:
    excess = np.max(np.divide(ours, theirs)) - 1
    assert excess <= tolerance, excess
    return f"inertia at most {excess:+.3%} on the peer's"


def kmeans_on_a_line(n: int) -> Case:
    x = clouds(n)[:, 0].copy()
    peer = partial(ckwrap.ckmeans, x, 5)

    def check(found: kdelib.Clustering) -> str:
        return inertia_within(found.inertia, peer().withinss.sum(), 0.001)

    return Case("1-D k-means, k = 5", n, partial(kdelib.kmeans, x, 5), {"ckwrap": peer}, check)


def elbow(n: int, starts: int) -> Case:
    points, ks = clouds(n), range(1, 9)

    def peer() -> Array:
        return np.array([KMeans(k, n_init=starts, random_state=0).fit(points).inertia_ for k in ks])

    return Case(
        "2-D elbow, k = 1 to 8",
        n,
        partial(kdelib.elbow, points, ks, rng=0),
        {f"scikit-learn (n_init={starts})": peer},
        lambda found: inertia_within(found.inertias, peer(), 0.01),
    )


def silhouette(n: int) -> Case:
    points = clouds(n)
    labels = cdist(points, CENTERS).argmin(axis=1)
    peer = partial(silhouette_score, points, labels)

    def check(found: float) -> str:
        assert abs(found - peer()) < 1e-8
        return "equal to the peer's"

    ours = partial(kdelib.silhouette, points, labels)
    return Case("Silhouette", n, ours, {"scikit-learn": peer}, check)


def mean_shift(n: int) -> Case:
    points = clouds(n)
    peer = partial(MeanShift(bandwidth=2, bin_seeding=True).fit, points)  # a disc with sd 1

    def check(found: kdelib.MeanShift) -> str:
        share = np.mean(found.labels == cdist(points, CENTERS).argmin(axis=1))
        assert share > 0.999, share
        return f"{share:.2%} in the right cloud"

    peers = {"scikit-learn (binned seeds)": peer} if n <= 10**5 else {}
    return Case("Mean shift", n, partial(kdelib.mean_shift, points, bandwidth=1), peers, check)


def mean_shift_in_six_columns(n: int) -> Case:
    points = np.random.default_rng(0).normal(size=(n, 6))

    def check(found: kdelib.MeanShift) -> str:
        assert len(found.modes) == 1, found.sizes
        return "finds the one cloud"

    return Case(
        "Mean shift, 6 columns, choosing h", n, partial(kdelib.mean_shift, points), {}, check
    )


def gap_statistic(n: int) -> Case:
    def check(found: kdelib.Gap) -> str:
        assert found.k == 3, found.k
        return "finds the 3 clouds"

    return Case("Gap statistic", n, partial(kdelib.gap_statistic, clouds(n), rng=0), {}, check)


def cases() -> Iterator[Case]:
    yield from map(kmeans_on_a_line, [500, 10**5, 10**6])
    yield from (elbow(3_000, 1), elbow(3_000, 10), elbow(10**5, 1), elbow(10**6, 1))
    yield from map(silhouette, [1_000, 10_000])
    yield from map(mean_shift, [300, 3_000, 10**5, 10**6])
    yield mean_shift_in_six_columns(5_000)
    yield from map(gap_statistic, [300, 10**6])
