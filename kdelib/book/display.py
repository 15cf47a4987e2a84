"""The display hook: under Quarto, a cell's result becomes Markdown that needs no other host.

Any HTML output would make Quarto fetch RequireJS and jQuery, so none leaves the kernel as such.
"""

import gc
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from kdelib.book.build.blame import blame
from kdelib.book.build.paper import figure_typst
from kdelib.book.build.purpose import wants_materials
from kdelib.book.build.runs import watch_cells
from kdelib.book.build.settings import book_colors, read_settings
from kdelib.book.live.record import record
from kdelib.book.prose import raw, table
from kdelib.charts import as_figure
from kdelib.colors import COLORS
from kdelib.figures import Figure, figure_html, notebook_output
from kdelib.figures.checks import check


def install(shell: Any) -> None:
    """Take over an IPython shell's display, if Quarto is running it. In a notebook, only charts."""
    if "QUARTO_EXECUTE_INFO" not in os.environ:
        charts = shell.display_formatter.mimebundle_formatter
        charts.for_type(alt.TopLevelMixin, lambda chart, **_: notebook_output(as_figure(chart)))
        return
    COLORS.update(book_colors(read_settings(Path(os.environ["QUARTO_PROJECT_ROOT"]))))
    shell.set_custom_exc((Exception,), blame)
    watch_cells(shell)
    np.set_printoptions(legacy="1.25")  # 0.5, not np.float64(0.5)
    # The kernel lives for one chapter. Searching its libraries for garbage would take seconds.
    gc.set_threshold(200_000)
    shell.events.register("post_run_cell", lambda _: gc.freeze())
    writers: dict[str, Callable[[Figure], str]] = {"html": figure_html}
    if wants_materials():
        writers["typst"] = figure_typst  # Pandoc keeps whichever block suits the format
    usual = shell.display_formatter.format

    # Not a registered formatter: IPython would swallow its errors, and the build must fail.
    def format(value: Any, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        if isinstance(value, alt.TopLevelMixin):
            check(figure := as_figure(value))
            blocks = [raw(language, write(figure)) for language, write in writers.items()]
            return {"text/markdown": "\n\n".join(blocks)}, {}
        if isinstance(value, pd.DataFrame):
            return {"text/markdown": table(value)}, {}
        data, metadata = usual(value, **options)
        if "text/html" in data:
            data.setdefault("text/markdown", raw("html", data.pop("text/html")))
        return data, metadata

    shell.display_formatter.format = format
    record(shell)
