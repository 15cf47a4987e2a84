"""Voronoi cells: the part of the plane that is nearest to each centre."""

import numpy as np
from numpy.typing import ArrayLike

from kdelib.clustering.k_means import MOST_CLUSTERS
from kdelib.samples import Array, as_floats, rectangle


def voronoi_cells(centers: ArrayLike, extent: ArrayLike) -> list[Array]:
    r"""The part of a rectangle that is nearest to each centre.

    The cell of $c_j$ is $\{x : \lVert x - c_j \rVert \le \lVert x - c_i \rVert \ \forall i\}$.
    Each cell starts as the whole rectangle, and loses what lies nearer to each other centre.

    Parameters
    ----------
    centers : array of shape (k, 2)
        From 1 to 1,000 centres. Of equal centres, the first gets the cell, as it does the points.
    extent : ((x_low, x_high), (y_low, y_high))
        The rectangle to divide.

    Returns
    -------
    list of arrays of shape (m, 2)
        One closed ring per centre: its corners anticlockwise, and the first again. A cell that
        misses the rectangle has no rows.

    Examples
    --------
    >>> voronoi_cells([[1, 1], [3, 1]], [(0, 4), (0, 2)])[0].tolist()
    [[0.0, 0.0], [2.0, 0.0], [2.0, 2.0], [0.0, 2.0], [0.0, 0.0]]
    """
    sites, ((left, right), (bottom, top)) = as_floats(centers, "centers"), rectangle(extent)
    if sites.shape[1:] != (2,) or not 0 < len(sites) <= MOST_CLUSTERS:
        raise ValueError(
            f"centers must have shape (k, 2), k from 1 to {MOST_CLUSTERS:,}; got {sites.shape}."
        )
    if not np.isfinite(sites).all():
        raise ValueError(f"centers must be finite; got {sites[~np.isfinite(sites)][0]}.")
    cells = []
    for j, center in enumerate(sites):
        ring = np.array(
            [(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)]
        )
        if (sites[:j] == center).all(axis=1).any():
            ring = ring[:0]
        for rival in sites:
            ring = _cut(ring, (ring - (center + rival) / 2) @ (rival - center))
        cells.append(ring)
    return cells


def _cut(ring: Array, beyond: Array) -> Array:
    """What is left of a convex ring, given how far each corner lies beyond a straight border."""
    if (beyond <= 0).all():
        return ring
    corners = []
    for start, end, a, b in zip(ring, ring[1:], beyond, beyond[1:], strict=False):
        if a <= 0:
            corners.append(start)
        if min(a, b) < 0 < max(a, b):
            corners.append(start + (end - start) * (a / (a - b)))
    return np.array(corners + corners[:1]) if len(corners) > 2 else ring[:0]
