"""Vega-Lite in, HTML out: the one renderer of pages, slides, notebooks and saved figures."""
