"""The usual picture of each of kdelib's results, so that `plot` can take one as it is."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import altair as alt
import numpy as np

from kdelib import Clustering, Density, Density2D, MeanShift, jitter
from kdelib.charts import marks

Result: TypeAlias = Density | Density2D | Clustering | MeanShift | Mapping[Any, Density]

MOST_DOTS = 5_000  # of a clustering; more are thinned evenly


def as_layer(part: Any) -> tuple[Any, dict[str, str]]:
    """A layer, and the titles that it gives the axes."""
    if isinstance(part, alt.Chart | alt.LayerChart):
        return part, {}
    if isinstance(part, Density):
        return marks.curve(*part.grid()), _titles(part, "Density")
    if isinstance(part, Density2D):
        return _contours(part), _titles(part)
    if isinstance(part, Clustering | MeanShift):
        return _clusters(part)
    if isinstance(part, Mapping) and part and all(isinstance(d, Density) for d in part.values()):
        curves = [marks.curve(*d.grid(), color=[str(name)]) for name, d in part.items()]
        return marks.stack(*curves), _titles(next(iter(part.values())), "Density")
    raise TypeError(
        "A layer must be a mark, such as charts.points(x, y), an Altair chart that can be layered, "
        f"or the result of kde, kde2d, kmeans or mean_shift; got a {type(part).__name__}."
    )


def _titles(result: Any, up: str | None = None) -> dict[str, str]:
    """The names of the columns that the result came from, if they had any."""
    x, y = [*result.names, None, None][:2]
    return {"x": x or "x", "y": y or "y"} if up is None else {"x": x or "Value", "y": up}


def _contours(density: Density2D) -> alt.LayerChart:
    rings = [(ring, contour.mass) for contour in density.contours() for ring in contour.rings]
    outlines, shares = [ring for ring, _ in rings], [f"Holds {mass:.0%}" for _, mass in rings]
    return marks.stack(
        marks.polygons(outlines, filled=True), marks.polygons(outlines, hover=shares)
    )


def _clusters(result: Clustering | MeanShift) -> tuple[alt.LayerChart, dict[str, str]]:
    """Dots by cluster, under the centres. Points on a line are spread upwards, to be seen."""
    centers = result.centers if isinstance(result, Clustering) else result.modes
    every = -(-len(result.labels) // MOST_DOTS)
    labels, centers = result.labels[::every], centers.reshape(len(centers), -1)
    points = result.points[::every].reshape(len(labels), -1)
    if points.shape[1] > 2:
        raise ValueError(
            f"A plot has two axes, and this clustering has {points.shape[1]} columns. "
            "Choose two: charts.points(x, y, color=result.labels)."
        )
    if on_a_line := points.shape[1] == 1:
        points = np.c_[points, jitter(np.zeros(len(points)), 1.2, rng=0)]
        centers = np.c_[centers, np.zeros(len(centers))]
    dots = marks.points(*points.T, color=labels, size=20, opacity=0.8)
    return marks.stack(dots, marks.centers(*centers.T)), _titles(result, "" if on_a_line else None)
