"""The groups that a column names, compared."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from kdelib.lloyd import Labels
from kdelib.straightening import fit_line
from kdelib.study.columns import Column
from kdelib.study.selection import LEAST_ROWS


@dataclass(frozen=True)
class Level:
    """One named group: its `rows`, its `quartiles` in each column, and the pair's `r` within it."""

    name: str
    rows: int
    quartiles: tuple[tuple[float, ...], ...]
    r: float | None


@dataclass(frozen=True, eq=False)
class Comparison:
    """The groups that the column `by` names.

    Attributes
    ----------
    name : str
        That column.
    levels : tuple of Level
        Each group's `name`, `rows`, `quartiles` in each column, and correlation `r`, if any.
    shares : tuple of float
        For each column, the share of the variance of its ranks that lies between the groups.
    differ : tuple of bool
        For each column, whether that is more than chance would give once in a hundred times.
    labels : ndarray
        The level of each of the columns' `values`.
    """

    name: str
    levels: tuple[Level, ...]
    shares: tuple[float, ...]
    differ: tuple[bool, ...]
    labels: Labels = field(repr=False)


def compare(name: str, names: Sequence[str], labels: Labels, columns: list[Column]) -> Comparison:
    """Sum up each level, and test each column as Kruskal and Wallis do."""
    rows = np.split(np.argsort(labels, kind="stable"), np.bincount(labels).cumsum()[:-1])
    levels = tuple(_level(word, part, columns) for word, part in zip(names, rows, strict=True))
    shares = tuple(_share_between(column, labels) for column in columns)
    k = len(levels) - 1
    limit = k * (1 - 2 / (9 * k) + 2.326 * np.sqrt(2 / (9 * k))) ** 3  # chi-square's 99% point
    differ = tuple(bool(share * (len(labels) - 1) > limit) for share in shares)
    return Comparison(name, levels, shares, differ, labels)


def _level(name: str, rows: Labels, columns: list[Column]) -> Level:
    quartiles = [np.quantile(c.values[rows], [0.25, 0.5, 0.75]).tolist() for c in columns]
    kept = rows[np.all([c.shown[c.index[rows]] for c in columns], axis=0)]
    pair = [column.values[kept] for column in columns]
    varies = len(pair) == 2 and len(kept) >= LEAST_ROWS and all(map(np.ptp, pair))
    r = fit_line(*pair).r if varies else None
    return Level(name, len(rows), tuple(map(tuple, quartiles)), r)


def _share_between(column: Column, labels: Labels) -> float:
    counts = np.bincount(column.index)
    ranks = (counts.cumsum() - counts / 2 - len(labels) / 2)[column.index]  # their mean is 0
    return float(np.sum(np.bincount(labels, ranks) ** 2 / np.bincount(labels)) / (ranks @ ranks))
