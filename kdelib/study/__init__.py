"""A table in, findings out: `examine` judges one or two columns, and `page` reports on them."""

from kdelib.study.columns import Column, Shape
from kdelib.study.comparison import Comparison
from kdelib.study.findings import Findings, examine
from kdelib.study.groups import Grouping
from kdelib.study.pairs import Trend
from kdelib.study.report import page
from kdelib.study.selection import numerical_columns

__all__ = [
    "Column",
    "Comparison",
    "Findings",
    "Grouping",
    "Shape",
    "Trend",
    "examine",
    "numerical_columns",
    "page",
]
