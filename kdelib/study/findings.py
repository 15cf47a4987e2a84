"""`examine`: a table in, and findings out, as plain data."""

from dataclasses import dataclass, field
from os import PathLike
from typing import Any

import numpy as np

from kdelib.study import pairs
from kdelib.study.columns import Column, describe, index_of
from kdelib.study.comparison import Comparison, compare
from kdelib.study.groups import Grouping, find_groups
from kdelib.study.selection import Omission, Table, select


@dataclass(frozen=True, eq=False)
class Findings:
    """What `examine` finds. In a notebook it displays as the report.

    Attributes
    ----------
    groups : int
        How many separate groups there are; 1 means none.
    columns : tuple of Column
        The findings on x, and on y.
    rows, used : int
        The rows in the table, and those that the findings are about.
    left_out : tuple
        The others: each entry has a `column`, a `reason`, a count of `rows` and any `value`.
    crowding
        How many rows a plain plot hides (`covered`), and the `remedy` that fits.
    trend : Trend or None
        How y changes with x.
    grouping : Grouping or None
        The groups' sizes, medians and rows.
    comparison : Comparison or None
        The groups that `by` names.
    """

    groups: int
    columns: tuple[Column, ...]
    rows: int
    used: int
    left_out: tuple[Omission, ...]
    crowding: pairs.Crowding = field(repr=False)
    trend: pairs.Trend | None
    grouping: Grouping | None = field(repr=False)
    comparison: Comparison | None = field(repr=False)
    origin: str = field(repr=False)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the report as one HTML file. An existing file must be an earlier report."""
        from kdelib.study.report import save  # which imports this module

        save(self, path)

    def _repr_html_(self) -> str:
        from kdelib.study.report import in_notebook

        return in_notebook(self)


def examine(
    table: Table,
    x: Any,
    y: Any = None,
    by: Any = None,
    *,
    origin: str = "a table",
    decimal: str | None = None,
) -> Findings:
    """Judge one or two columns: their crowding, peaks, scales, trend and groups.

    Nothing is random, and neither the columns' names nor the order of the rows matters.

    Parameters
    ----------
    table : DataFrame or mapping
        Names and their columns, as `read_columns` or `read_table` returns them.
    x, y : str
        The names of one or two columns of numbers. Rows are left out, and counted, if they hold
        a missing or infinite value, a stray word, or a code for missing such as -999.
    by : str, optional
        A column that names from 2 to 60 groups, to be compared.
    origin : str
        Where the table is from, to complete "The data are from ..." in the report.
    decimal : {".", ","}, optional
        The decimal mark of numbers that are stored as text, if they leave doubt.

    Returns
    -------
    Findings
        Its `.groups`, and the `.peaks` and `.power` of each of its `.columns`. It can be saved.

    Examples
    --------
    >>> found = examine({"kg": [3, 4, 4.5, 5, 5.2, 6, 51, 53, 54, 55, 55.5, 58]}, "kg")
    >>> found.groups, found.grouping.sizes
    (2, (6, 6))
    """
    if x is None:
        raise ValueError("x must be the name of a column; got None.")
    chosen = select(table, [x] if y is None else [x, y], by, decimal)
    tallies = [index_of(values) for values in chosen.numbers]
    keys = [index for _, _, index in tallies] + ([] if chosen.labels is None else [chosen.labels])
    ranks = np.zeros(len(keys[0]), np.int64)  # in a browser, NumPy's own integers are too short
    for key in keys:
        ranks = ranks * (key.max() + 1) + key
    order = np.argsort(ranks)
    named = zip(chosen.names, chosen.signs, tallies, strict=False)
    columns = [
        describe(name, sign, distinct, counts, index[order])
        for name, sign, (distinct, counts, index) in named
    ]
    grouping, comparison = find_groups(columns), None
    if chosen.labels is not None:
        comparison = compare(chosen.names[-1], chosen.levels, chosen.labels[order], columns)
    return Findings(
        groups=len(grouping.sizes) if grouping else 1,
        columns=tuple(columns),
        rows=chosen.rows,
        used=len(order),
        left_out=chosen.left_out,
        crowding=pairs.crowding(*columns),
        trend=pairs.trend(columns[0], columns[1], grouping) if columns[1:] else None,
        grouping=grouping,
        comparison=comparison,
        origin=origin,
    )
