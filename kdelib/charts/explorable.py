"""`explore`: an ordinary function and some controls become one interactive chart."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import Any, NoReturn

import altair as alt

from kdelib.charts.controls import Control, position
from kdelib.charts.scenes import make_figure
from kdelib.charts.showing import Shown
from kdelib.figures.figure import Figure, Spec, frame_at

MAX_FRAMES = 2_000
_ON_DEMAND = ContextVar("on_demand", default=False)


@contextmanager
def on_demand() -> Iterator[None]:
    """Inside this, `explore` leaves each frame undrawn until a figure asks for it."""
    token = _ON_DEMAND.set(True)
    try:
        yield
    finally:
        _ON_DEMAND.reset(token)


@dataclass
class Frames:
    """The chart for each setting of the controls, by number. The last control counts fastest."""

    draw: Callable[..., Any]
    controls: dict[str, Control]
    stills: Mapping[str, Any]  # the settings to print
    prediction: Spec | None = None
    drawn: dict[int, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if unknown := set(self.stills) - set(self.controls):
            raise ValueError(f"The settings must be among {list(self.controls)}; got {unknown}.")
        sizes = [1 if c.kind == "handle" else len(c.values) for c in self.controls.values()]
        self.count = math.prod(sizes)
        if self.count > MAX_FRAMES:
            raise ValueError(
                f"The controls make {self.count:,} frames; the limit is {MAX_FRAMES:,}."
            )
        strides = [math.prod(sizes[i + 1 :]) if size > 1 else 0 for i, size in enumerate(sizes)]
        self.notes = [
            control.note(key, _still(control, self.stills.get(key)), stride)
            for (key, control), stride in zip(self.controls.items(), strides, strict=True)
        ]

    def chart(self, frame: int) -> Any:
        if frame not in self.drawn:
            chart = self.draw(**self._settings(frame))
            if not isinstance(chart, alt.TopLevelMixin) or isinstance(chart, Explorable):
                raise TypeError(f"draw must return an Altair chart; got {chart!r}.")
            self.drawn[frame] = chart
        return self.drawn[frame]

    def _settings(self, frame: int) -> dict[str, Any]:
        return {
            key: control.values[frame // note["stride"] % len(control.values)]
            for (key, control), note in zip(self.controls.items(), self.notes, strict=True)
            if note["stride"]
        }


class Explorable(Shown, alt.TopLevelMixin, alt.TopLevelSpec):
    """A chart for each setting of some controls. To Altair, it is the one that it opens with."""

    @property
    def opening(self) -> int:
        """The number of the frame that shows first."""
        return frame_at(self["frames"].notes, "start")

    def figure(self, frames: Iterable[int] | None = None) -> Figure:
        numbers = range(self["frames"].count) if frames is None else frames
        charts = {number: self._chart(number) for number in numbers}
        figure = make_figure(charts, self["frames"].notes, self["description"])
        return replace(figure, prediction=self["frames"].prediction)

    def to_dict(self, *arguments: Any, **options: Any) -> Spec:
        spec: Spec = self._chart(self.opening).to_dict(*arguments, **options)
        return spec | {"description": self["description"]}

    def __and__(self, other: Any) -> NoReturn:
        raise TypeError("Combine charts inside the function that explore calls, not after it.")

    __or__ = __add__ = __and__

    def _chart(self, frame: int) -> Any:
        """A frame, with whatever `properties` or `configure` has set on the whole."""
        chart = self["frames"].chart(frame)
        changes = {key: getattr(self, key, alt.Undefined) for key in _SETTABLE}
        changes = {key: value for key, value in changes.items() if value is not alt.Undefined}
        return chart.properties(**changes) if changes else chart


_SETTABLE = ("title", "width", "height", "config", "background", "padding", "usermeta")


def explore(
    draw: Callable[..., alt.TopLevelMixin],
    *,
    description: str,
    still: Mapping[str, Any] | None = None,
    **controls: Control,
) -> Explorable:
    """Call `draw` for every setting of the controls, and make one figure of the charts.

    The result shows its controls in a page or a notebook, and `.save("figure.html")` writes it
    as one file that works anywhere.

    Parameters
    ----------
    draw
        Takes one keyword per control and returns any Altair chart, of any kind in each frame.
        Plots of kdelib's marks that keep their kinds of layer are the lightest and the quickest.
    description
        What the figure shows, for a reader who cannot see it.
    still
        The settings to show in the PDF, where they differ from the opening ones.
    **controls
        A `slider`, `menu` or `toggle` for each argument of `draw`: 2,000 combinations at most.

    Examples
    --------
    >>> from kdelib import charts
    >>> def draw(p):
    ...     return charts.plot(charts.line([1, 2, 3], [1, 2**p, 3**p]), x="x", y="Power of x")
    >>> chart = explore(draw, p=charts.slider([1, 2, 3], "Power"), description="It bends up.")
    >>> chart.description
    'It bends up.'
    """
    for name, control in controls.items():
        if not isinstance(control, Control):
            raise TypeError(f"{name} must be a slider, menu or toggle; got {control!r}.")
    frames = Frames(draw, controls, still or {})
    for frame in () if _ON_DEMAND.get() else range(frames.count):
        frames.chart(frame)  # now, before a later cell gives the names in `draw` new meanings
    return Explorable(description=description, frames=frames)  # type: ignore[no-untyped-call]


def _still(control: Control, value: Any) -> int:
    if value is None:
        return control.start
    is_label = isinstance(value, str) and value in control.texts
    return position(control.texts if is_label else control.values, value)
