"""Are there groups? Cut the data into pieces by k-means, and rejoin those with no valley between.

The gap statistic would not do for an unknown table, for it can take a long tail for a cluster.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from kdelib.clustering.k_means import kmeans
from kdelib.lloyd import Labels, Points, assign, squared_distances

MOST_PIECES = 8
MOST_POINTS = 3_000  # a random choice of this many is judged
CHANCE = 0.001  # of a valley as deep, if the density is level


@dataclass(frozen=True, eq=False)
class Grouping:
    """The centres of some pieces, the pairs that touch, and the group that each piece joins."""

    centers: Points
    links: Labels
    groups: Labels
    spread: Points

    @property
    def count(self) -> int:
        """The number of groups."""
        return int(self.groups.max()) + 1

    def label(self, points: Points) -> Labels:
        """The group of each point."""
        return self.groups[assign(points / self.spread, self.centers / self.spread)]


def find_groups(points: Points) -> dict[int, Grouping]:
    """A grouping of (n, d) points for each number of pieces, with the columns standardised.

    Examples
    --------
    >>> points = np.r_[0:20, 100:120].reshape(-1, 1)
    >>> [grouping.count for grouping in find_groups(points).values()][:3]
    [1, 2, 2]
    """
    from scipy.sparse.csgraph import connected_components

    rng = np.random.default_rng(0)
    some = points[rng.choice(len(points), min(len(points), MOST_POINTS), replace=False)]
    spread = np.where(np.ptp(some, axis=0) > 0, some.std(axis=0), 1)
    some, found = some / spread, {}
    most = min(MOST_PIECES, max(2, len(some) // 4), len(np.unique(some, axis=0)))
    for k in range(1, most + 1):
        pieces, touch = kmeans(some, k, rng=rng, restarts=3), np.zeros((k, k))
        for i, j in _neighbors(pieces.centers):
            touch[i, j] = not has_valley(some, pieces.centers[i], pieces.centers[j])
        groups = connected_components(touch, directed=False)[1].astype(np.intp)
        found[k] = Grouping(pieces.centers * spread, np.argwhere(touch), groups, spread)
    return found


def _neighbors(centers: Points) -> list[tuple[int, int]]:
    """The pairs whose midpoint has no nearer centre."""
    d = squared_distances(centers, centers)
    pairs = combinations(range(len(centers)), 2)
    return [(i, j) for i, j in pairs if np.all(d[i] + d[j] >= d[i, j])]


def has_valley(points: Points, a: Points, b: Points) -> bool:
    """Whether, on the way from a to b, the points thin to under half of what lies on each side.

    The counts must be beyond chance. For a handful of points, a very wide gap will do instead.
    """
    from scipy.special import bdtr

    along = (points - a) @ (b - a) / np.sum((b - a) ** 2)  # 0 at a, and 1 at b
    aside = np.linalg.norm(points - a - np.outer(along, b - a), axis=1) / np.linalg.norm(b - a)
    along = along[(aside <= 0.5) & (np.abs(along - 0.5) < 1)]
    counts = np.sum(np.abs(along[:, None] - np.linspace(0, 1, 9)) <= 1 / 8, axis=0)
    for stop in range(1, 8):
        valley, hill = counts[stop], min(counts[:stop].max(), counts[stop + 1 :].max())
        if valley < hill / 2 and bdtr(valley, valley + hill, 0.5) < CHANCE:
            return True
    first, second = along[along < 0.5], along[along >= 0.5]
    if min(len(first), len(second)) < 5:
        return False
    return bool(second.min() - first.max() > 1.5 * (np.ptp(first) + np.ptp(second)))
