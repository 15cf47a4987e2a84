"""Results in, Altair out: marks, plots, and `explore` to make them interactive.

Importing this package enables its Altair theme.
"""

from kdelib.charts import theme as theme
from kdelib.charts.controls import menu, slider, toggle
from kdelib.charts.dragging import drag_centers, drag_points
from kdelib.charts.explorable import explore
from kdelib.charts.marks import (
    area,
    bins,
    centers,
    curve,
    histogram,
    image,
    labels,
    line,
    points,
    polygons,
    rectangles,
    rug,
    rule,
    segments,
)
from kdelib.charts.plots import Axis, panels, plot
from kdelib.charts.predictions import predict
from kdelib.charts.showing import as_figure as as_figure
from kdelib.colors import COLORS

__all__ = [
    "COLORS",
    "Axis",
    "area",
    "bins",
    "centers",
    "curve",
    "drag_centers",
    "drag_points",
    "explore",
    "histogram",
    "image",
    "labels",
    "line",
    "menu",
    "panels",
    "plot",
    "points",
    "polygons",
    "predict",
    "rectangles",
    "rug",
    "rule",
    "segments",
    "slider",
    "toggle",
]
