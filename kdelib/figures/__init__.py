"""Vega-Lite in, HTML out: the one renderer of pages, slides, notebooks and saved figures."""

from kdelib.figures.documents import document, figure_document, notebook_output, script
from kdelib.figures.figure import Figure
from kdelib.figures.markup import figure_html

__all__ = ["Figure", "document", "figure_document", "figure_html", "notebook_output", "script"]
