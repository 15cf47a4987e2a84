import pytest

from benchmarks.browser import live_figures
from kdelib import charts, figures


@pytest.fixture
def page_of(tmp_path):
    """Writes a page that holds these charts in a column, and gives its address."""

    def write(*parts, width=700, pictured=True):
        html = "".join(
            part if isinstance(part, str) else figures.figure_html(charts.as_figure(part), pictured)
            for part in parts
        )
        body = f'<div style="max-width:{width}px;min-height:3000px">{html}</div>'
        (tmp_path / "page.html").write_text(figures.document("Test", body), encoding="utf-8")
        return (tmp_path / "page.html").as_uri()

    return write


@pytest.fixture
def show(visit, page_of):
    """Opens one chart, and gives its live figure. Marks do not glide unless asked to."""

    def show(chart, pictured=True, **options):
        options = {"reduced_motion": "reduce"} | options
        return next(live_figures(visit(page_of(chart, pictured=pictured), **options)))

    return show
