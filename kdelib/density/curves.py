"""Curves given as points joined by straight lines: which points to keep, and where they turn."""

import numpy as np

from kdelib.samples import Array


def refine(x: Array, fine_x: Array, fine_y: Array, tolerance: float) -> tuple[Array, Array]:
    """A finely known density at `x`, and at more points wherever straight lines would stray.

    The lines stay within `tolerance` of the peak, and change the area by less than 0.6%.
    """
    inside = slice(*np.searchsorted(fine_x, [x[0], x[-1]]))
    knots, heights = fine_x[inside], fine_y[inside]
    allowed = np.minimum(tolerance * fine_y.max(), 0.003 * (heights + 1 / (x[-1] - x[0])))
    for stride in (128, 32, 16, 8, 4, 2, 1, 0):
        y = np.interp(x, fine_x, fine_y)
        astray = np.abs(np.interp(knots, x, y) - heights) > allowed
        if not stride or not astray.any():
            break
        wanted = np.zeros(len(x) + 1, dtype=bool)
        wanted[np.searchsorted(x, knots[astray])] = True
        candidates = knots[::stride]
        x = np.union1d(x, candidates[wanted[np.searchsorted(x, candidates)]])
    return x, y


def turning_points(x: Array, y: Array) -> Array:
    """Where a density turns: a peak, a valley, a peak, and so on. Either end may be a peak.

    A flat stretch turns at its middle. A ripple under 0.02% of its own height is passed over.
    """
    rises = np.diff(y)
    sloped = np.flatnonzero(np.abs(rises) > 1e-10 * y[1:])
    starts, ends = np.r_[x[0], x[sloped], x[-1]], np.r_[x[0], x[sloped + 1], x[-1]]
    slopes = np.r_[1e-300, rises[sloped] / np.diff(x)[sloped], -1e-300]
    i = np.flatnonzero((slopes[:-1] > 0) != (slopes[1:] > 0))
    middles = (starts + ends) / 2
    vertex = middles[i] + (middles[i + 1] - middles[i]) * (slopes[i] / (slopes[i] - slopes[i + 1]))
    places = np.where(ends[i] == starts[i + 1], vertex, (ends[i] + starts[i + 1]) / 2)
    heights = np.interp(ends[i], x, y).tolist()
    kept = [0]
    for turn, height in enumerate(heights[1:], start=1):
        last = heights[kept[-1]]
        if (turn - kept[-1]) % 2:
            if abs(height - last) > 2e-4 * max(height, last):
                kept.append(turn)
        elif (height > last) == (turn % 2 == 0):  # a higher peak, or a lower valley
            kept[-1] = turn
    return np.asarray(places[kept if len(kept) % 2 else kept[:-1]])
