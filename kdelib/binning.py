"""Binning: many points stand in as fewer weights on evenly spaced nodes."""

from dataclasses import dataclass

import numpy as np

from kdelib.samples import Array

BLOCK = 2**15  # values handled at a time, so that the work stays in the processor's cache
MOST_NODES = 2**25
SLIVERS = 16  # per bin, when points are merely counted


def linear_binning(positions: Array, weights: Array | None, size: int) -> Array:
    """Share each point between the nodes on either side: the nearer node gets more."""
    left = positions.astype(np.intp)
    fraction = positions - left
    whole = np.bincount(left, weights, size)
    passed_on = np.bincount(left, fraction if weights is None else fraction * weights, size)
    totals = (whole - passed_on).astype(float)
    totals[1:] += passed_on[:-1]
    return totals


def blocks(count: int, size: int = BLOCK) -> list[slice]:
    """Slices that cover `count` items, `size` at a time."""
    return [slice(start, start + size) for start in range(0, count, size)]


@dataclass(frozen=True)
class Lattice:
    """Nodes around some points. Point i lies `(values[i] - origin) * scale` nodes along."""

    nodes: Array
    values: Array
    origin: float = 0.0
    scale: float = 1.0

    def positions(self, block: slice, per_node: int = 1) -> Array:
        positions = self.values[block] - self.origin
        positions *= self.scale * per_node
        return positions

    def shares(self, weights: Array | None, *, ordered: bool = False) -> Array:
        """The weight at each node. Without weights, each point has 1/n."""
        n, size = len(self.values), len(self.nodes)
        if weights is None and n > 8 * size + BLOCK // 2:
            return linear_binning(*(self._runs() if ordered else self._crowds()), size) / n
        totals = np.zeros(size)
        for block in blocks(n, max(BLOCK, 2 * size)):
            part = None if weights is None else weights[block]
            totals += linear_binning(self.positions(block), part, size)
        return totals / n if weights is None else totals

    def _crowds(self) -> tuple[Array, Array]:
        """The mean position and the number of each bin's points, found by counting in slivers."""
        counts = np.zeros((len(self.nodes), SLIVERS), dtype=np.intp)
        for block in blocks(len(self.values)):
            np.add.at(counts.ravel(), self.positions(block, SLIVERS).astype(np.intp), 1)
        crowds = np.einsum("ij->i", counts).astype(float)
        slivers = np.einsum("ij,j->i", counts, np.arange(SLIVERS)) / np.maximum(crowds, 1)
        return np.arange(len(crowds)) + (slivers + 0.5) / SLIVERS, crowds

    def _runs(self) -> tuple[Array, Array]:
        """The same for sorted points, whose bins are runs that need no counting."""
        edges = self.values.searchsorted(self.origin + np.arange(len(self.nodes)) / self.scale)
        crowds = np.diff(edges).astype(float)
        starts, crowds = edges[:-1][crowds > 0], crowds[crowds > 0]
        return (np.add.reduceat(self.values, starts) / crowds - self.origin) * self.scale, crowds


def lattice(points: Array, extent: tuple[float, float], step: float, margin: int) -> Lattice:
    """Nodes `step` apart that run `margin` nodes past every point, and skip long empty stretches.

    Closing up those stretches changes no sum that looks at most `margin` nodes to each side.
    """
    low, high = extent
    if (high - low) / step <= max(16 * margin, len(points) / 8):
        nodes = low + step * np.arange(-margin, int((high - low) / step) + margin + 2)
        return Lattice(nodes, points, low - margin * step, 1 / step)
    ordered = np.sort(points)
    breaks = np.flatnonzero(np.diff(ordered) > (2 * margin + 2) * step)
    starts, ends = ordered[np.r_[0, breaks + 1]], ordered[np.r_[breaks, -1]]
    sizes = ((ends - starts) / step).astype(np.intp) + 2 * margin + 2
    if sizes.sum() > MOST_NODES:
        raise ValueError(
            f"bandwidth is too small for data so spread out: it needs {sizes.sum():,} bins, and "
            f"the limit is {MOST_NODES:,}. Pass a larger one, or work on a log scale."
        )
    firsts = np.cumsum(sizes) - sizes + margin
    nodes = np.repeat(starts, sizes) + step * (np.arange(sizes.sum()) - np.repeat(firsts, sizes))
    run = np.searchsorted(starts, points, side="right") - 1
    return Lattice(nodes, (points - starts[run]) / step + firsts[run])
