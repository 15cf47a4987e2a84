"""Groups: the hills of either column alone, or of the pair, whichever shows the most."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from kdelib.lloyd import Labels
from kdelib.samples import Array
from kdelib.study.columns import Column, padded
from kdelib.study.hills import Landscape, survey


@dataclass(frozen=True, eq=False)
class Grouping:
    """The groups that `examine` finds.

    Attributes
    ----------
    seen_in : tuple of int
        The column that shows them, 0 for x or 1 for y, or both if it takes the pair.
    sizes : tuple of int
        The rows in each group, from left to right.
    medians : tuple of tuple of float
        For each group, the median of each column.
    labels : ndarray
        The group of each of the columns' `values`, or -1 for a row that was set aside.
    """

    seen_in: tuple[int, ...]
    sizes: tuple[int, ...]
    medians: tuple[tuple[float, ...], ...]
    labels: Labels = field(repr=False)


def find_groups(columns: Sequence[Column]) -> Grouping | None:
    """The groups, if there are any. The pair wins a tie, unless it would leave out a point mass."""
    side = int(np.argmax([column.groups for column in columns]))
    best, seen_in = columns[side], (side,)
    planes = _planes(*columns) if sum(column.shape is not None for column in columns) == 2 else []
    plane, places = max(planes, key=lambda found: len(found[0].tops), default=(best.landscape, []))
    if places and len(plane.tops) >= max(2, best.groups + bool(columns[side - 1].masses)):
        return _grouping(columns, (0, 1), plane.label(places))
    if best.groups == 1:
        return None
    return _grouping(columns, seen_in, best.landscape.label([best.spread.places])[best.index])


def _planes(*pair: Column) -> list[tuple[Landscape, list[Array]]]:
    """The pair's landscape, with the rows' places on it: upright, and along the diagonals.

    The diagonals suit groups that lie side by side in a slanting cloud.
    """
    windows = [column.landscape.windows[0] for column in pair]
    (x, x_weights), (y, y_weights) = (c.spread.points(c.index, i) for i, c in enumerate(pair))
    places = [column.spread.places[column.index] for column in pair]
    parts = len(x) // len(places[0])
    weights = x_weights * y_weights * parts
    evidence = max(c.spread.copies for c in pair), any(c.spread.listed for c in pair)
    found = [(survey([x, y], weights, windows, *evidence), places)]
    inside = np.all([(a <= p) & (p <= b) for p, (a, b) in zip(places, windows, strict=True)], 0)
    if inside.sum() > 1 and all(sizes := [p[inside].std() for p in places]):
        turned, places = _turned([x, y], sizes), _turned(places, sizes)
        kept = np.repeat(inside, parts)
        windows = [padded(p[kept].min(), p[kept].max()) for p in turned]
        if all(high - low > 1e-6 * max(1, abs(high)) for low, high in windows):
            found.append((survey(turned, weights * kept, windows, *evidence), places))
    return found


def _turned(places: Sequence[Array], sizes: Sequence[float]) -> list[Array]:
    u, v = places[0] / sizes[0], places[1] / sizes[1]
    return [u + v, u - v]


def _grouping(columns: Sequence[Column], seen_in: tuple[int, ...], labels: Labels) -> Grouping:
    """Number the hills from left to right, and sum each up. A point mass is in no hill."""
    for side in seen_in:
        labels = np.where(columns[side].spread.piled[columns[side].index], -1, labels)
    members = [np.flatnonzero(labels == hill) for hill in range(labels.max() + 1)]
    found = [(tuple(float(np.median(c.values[m])) for c in columns), m) for m in members if len(m)]
    found.sort(key=lambda group: group[0][seen_in[0]])
    numbers = np.full(len(labels), -1)
    for number, (_, rows) in enumerate(found):
        numbers[rows] = number
    sizes, medians = tuple(len(rows) for _, rows in found), tuple(mid for mid, _ in found)
    return Grouping(seen_in, sizes, medians, numbers)
