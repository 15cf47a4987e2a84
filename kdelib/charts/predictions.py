"""`predict`: a question that the reader answers before a figure gives its answer away."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from kdelib.charts.axes import plots
from kdelib.charts.columns import positions, words
from kdelib.charts.controls import plain
from kdelib.charts.explorable import Explorable, explore
from kdelib.charts.showing import as_figure
from kdelib.charts.specs import own_spec
from kdelib.figures.figure import Spec
from kdelib.samples import complete_rows

SKETCH_POINTS = 120


def predict(
    chart: Any,
    question: str,
    answer: Any,
    *,
    options: Sequence[str] | None = None,
    unit: str = "",
    reveal: Mapping[str, Any] | None = None,
) -> Explorable:
    """Ask for a guess, and hold the figure at its opening settings until it is made or skipped.

    Parameters
    ----------
    chart
        What `explore` returns, or a plot. As it opens, it should not show the answer.
    question
        What to ask.
    answer
        Its kind decides how the reader guesses. For a number, they type one. For one of the
        `options`, they choose. For `{"x": 3, "y": 1}`, or either alone, they mark a place on the
        first plot. For a pair of arrays `(x, y)`, they sketch a curve there.
    unit
        What a number counts, such as "minutes".
    reveal
        The settings that show the answer. The figure moves to them, and is printed at them.

    Examples
    --------
    >>> from kdelib import charts
    >>> def draw(p):
    ...     return charts.plot(charts.line([1, 2, 3], [1, 2**p, 3**p]))
    >>> powers = explore(draw, p=charts.slider([1, 2, 3], "Power"), description="A line.")
    >>> chart = predict(powers, "How high will it reach at power 3?", 27, reveal={"p": 3})
    """
    if not isinstance(chart, Explorable):
        plot = chart
        chart = explore(lambda: plot, description=as_figure(plot).description)
    frames = chart["frames"]
    stills = frames.stills if reveal is None else reveal
    prediction = {"question": question, "unit": unit} | _truth(answer, options, unit, chart)
    asking: Explorable = chart.copy(deep=False)
    asking["frames"] = replace(frames, stills=stills, prediction=prediction)
    return asking


def _truth(answer: Any, options: Sequence[str] | None, unit: str, chart: Explorable) -> Spec:
    """The kind of guess, the answer as the page needs it, and the answer in words."""
    if options is not None:
        if answer not in options or len(set(options)) < 2:
            raise ValueError(f"answer must be one of two or more options; got {answer!r}.")
        return {"kind": "choice", "options": [*map(str, options)], "says": str(answer)}
    if isinstance(answer, Real) and np.isfinite(float(answer)):
        return {"kind": "number", "says": f"{plain([answer])[0]} {unit}".strip()}
    if isinstance(answer, Mapping) and answer and answer.keys() <= {"x", "y"}:
        place = {axis: float(positions(answer[axis], axis)[0]) for axis in sorted(answer)}
        says = "; ".join(f"{_title(chart, axis)}: {_place(answer[axis])}" for axis in place)
        return {"kind": "place", "answer": place, "says": says}
    if isinstance(answer, tuple | list) and len(answer) == 2:
        x, y = complete_rows(x=positions(answer[0], "x")[0], y=answer[1]).columns
        kept = np.argsort(x)[:: -(-len(x) // SKETCH_POINTS)]
        curve = [{"x": float(f"{x[i]:.8g}"), "y": float(f"{y[i]:.5g}")} for i in kept]
        return {"kind": "sketch", "answer": curve, "says": ""}
    raise TypeError(
        'answer must be a number, one of the options, a place such as {"x": 3}, or a curve (x, y); '
        f"got {answer!r}."
    )


def _place(value: Any) -> str:
    at, is_date = positions(value, "answer")
    return str(words(np.datetime64(int(at), "ms"))) if is_date else plain([float(at)])[0]


def _title(chart: Explorable, xy: str) -> str:
    """The words on an axis of the first plot, which give a place its units."""
    first = plots(own_spec(chart["frames"].chart(chart.opening)) or {})[:1]
    return (
        next(((p["layer"][0]["encoding"][xy]["axis"] or {}).get("title") for p in first), xy) or xy
    )
