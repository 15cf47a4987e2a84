"""How a chart becomes a figure, and how kdelib's charts show and save themselves as one."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from kdelib.charts.scenes import make_figure
from kdelib.figures import Figure, figure_document, notebook_output


def as_figure(chart: Any, frames: Iterable[int] | None = None) -> Figure:
    """Any Altair chart as a figure. Of an explorable, `frames` picks some by their numbers."""
    return chart.figure(frames) if isinstance(chart, Shown) else make_figure({0: chart})


class Shown:
    """Gives an Altair chart the book's renderer, in a notebook and in a saved page."""

    def figure(self, frames: Iterable[int] | None = None) -> Figure:
        return make_figure({0: self})

    def save(self, fp: Any, format: Any = None, *arguments: Any, **options: Any) -> None:
        """As Altair's, but HTML is one file that has the page's controls and needs no network."""
        is_path = isinstance(fp, str | Path)
        if (format or (Path(fp).suffix[1:].lower() if is_path else None)) != "html":
            super().save(fp, format, *arguments, **options)  # type: ignore[misc]
        elif is_path:
            Path(fp).write_text(figure_document(self.figure()), encoding="utf-8")
        else:
            fp.write(figure_document(self.figure()))

    def _repr_mimebundle_(self, *arguments: Any, **options: Any) -> Any:
        return notebook_output(self.figure())
