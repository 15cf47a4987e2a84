"""Markdown written by code: text that stays text, tables, and raw blocks."""

import re
import string
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

MAX_TABLE_ROWS = 60


def escape(text: object) -> str:
    """Text on one line in which nothing acts as Markdown, HTML, maths or a Quarto shortcode."""
    words = " ".join(str(text).split())
    return "".join(f"&#{ord(c)};" if c in string.punctuation else c for c in words)


@dataclass(frozen=True)
class Paragraph:
    """Plain text that displays as a paragraph."""

    text: str

    def _repr_markdown_(self) -> str:
        # Jupyter typesets what lies between two dollar signs, unless a tag parts them.
        return escape(self.text).replace("&#36;", "<span>&#36;</span>")


def say(*sentences: object) -> Paragraph:
    """A paragraph of computed sentences. `condition and "Sentence."` leaves one out."""
    return Paragraph(" ".join(str(sentence) for sentence in sentences if sentence))


def raw(language: str, code: str) -> str:
    """A block that Pandoc passes on untouched."""
    fence = "`" * (3 + max(map(len, re.findall("`+", code)), default=0))
    return f"{fence}{{={language}}}\n{code}\n{fence}"


def table(frame: "pd.DataFrame") -> str:
    """A table with its numbers to the right. An index of unnamed row numbers is left out."""
    if any(frame.index.names) or frame.index.dtype.kind != "i":
        frame = frame.reset_index(names=[name or "" for name in frame.index.names])
    shown = frame.head(MAX_TABLE_ROWS)
    columns = [[escape(name), *_cells(column)] for name, column in shown.items()]
    rules = ["--:" if kind.kind in "iuf" else ":--" for kind in shown.dtypes]
    header, *body = zip(*columns, strict=True)
    rows = "\n".join(f"| {' | '.join(row)} |" for row in (header, rules, *body))
    rest = len(frame) - len(shown)
    return rows + (f"\n\n… and {rest:,} more rows." if rest else "")


def _cells(column: "pd.Series[Any]") -> list[str]:
    """Floats share the fewest decimals that show them all, or else show four digits each."""
    texts = [str(value) for value in column]
    if column.dtype.kind == "f":
        known = column.dropna().abs()
        places = next((p for p in range(7) if known.round(p).equals(known)), None)
        style = ".4g" if places is None and known.max() < 1e4 else f",.{places or 0}f"
        texts = [f"{value:{style}}" for value in column]
    return ["" if gap else escape(text) for text, gap in zip(texts, column.isna(), strict=True)]
