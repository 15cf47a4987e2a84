"""One renderer, in a course of an instructor's charts: page, frame, slides, PDF and JupyterLab."""

import json
import os
import re
import socket
import subprocess
import sys
import time
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from benchmarks.browser import live_figures
from kdelib.book.build.settings import chapters, read_settings
from kdelib.book.cli import main
from kdelib.book.original import ORIGINAL
from tests.book.courses import write_course

CHAPTER = """# One

```{python}
#| include: false
%load_ext kdelib.book
```

```{python}
import altair as alt
import numpy as np
import pandas as pd
from kdelib import charts

table = pd.DataFrame({"a": range(9), "b": range(9), "side": ["east", "north", "west"] * 3})
dots = alt.Chart(table, description="Nine dots.").mark_point().encode(x="a", y="b")
X = charts.Axis("x", (0, 10))
```

## Charts

::: {#fig-steps}
```{python}
def draw(h):
    return charts.plot(charts.points(h, 1), x=X, y="y", title=f"It costs $1 or ${h}")

slider = charts.slider([1, 2.5, 8], "Width", text="h = {}", play=True)
charts.explore(draw, h=slider, description="A dot moves.")
```
A *moving* dot.
:::

::: {#fig-drag}
```{python}
charts.drag_points([5], lambda d: np.exp(-d * d), x=X, y=charts.Axis("y", (0, 1)), description="A bump.")
```
A bump.
:::

::: {#fig-brush}
```{python}
dots.properties(width=400).add_params(alt.selection_interval())
```
A brush.
:::

::: {#fig-facets}
```{python}
dots.facet(column="side").properties(description="Three facets.")
```
Facets.
:::

::: {#fig-pair layout-ncol=2}
```{python}
dots.encode(x=alt.X("a").title("first")).properties(width=1400)
```

```{python}
charts.plot(charts.points([1, 2], [1, 2]), x="second", description="Two dots.")
```

A pair.
:::

See @fig-steps, for \\$18.00, well short of \\$19.79.
"""  # noqa: E501


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    book = write_course(tmp_path_factory.mktemp("course"), {"chapters/kernels.qmd": CHAPTER})
    main(["render", "--site", str(book)])
    return book / "_book"


def drag(page, start, by):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(start[0] + by, start[1] + 40, steps=3)
    page.mouse.up()


@contextmanager
def jupyterlab(site, folder):
    """Serves the site's bundle of notebooks on loopback, and gives the address."""
    zipfile.ZipFile(site / "notebooks/notebooks.zip").extractall(folder)
    preferences = folder / "settings/@jupyterlab/notebook-extension/tracker.jupyterlab-settings"
    preferences.parent.mkdir(parents=True)
    preferences.write_text('{"windowingMode": "none"}')  # or only the cells in sight are drawn
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = [f"--port={port}", "--ip=127.0.0.1", "--no-browser", "--allow-root"]
    options += [
        "--IdentityProvider.token=test",
        "--expose-app-in-browser",
        "--LabApp.news_url=None",
    ]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    options += [
        "--LabApp.extension_manager=readonly",
        f"--LabApp.user_settings_dir={folder}/settings",
    ]
    options += [f"--LabApp.workspaces_dir={folder}/spaces"]
    env = os.environ | {
        "JUPYTER_RUNTIME_DIR": str(folder / "runtime"),
        "JUPYTER_PREFER_ENV_PATH": "1",
    }
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(
        command, cwd=folder / "notebooks", env=env, stderr=subprocess.DEVNULL
    ) as lab:
        try:
            while lab.poll() is None and not list(folder.glob("runtime/jpserver-*.json")):
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            lab.terminate()


def run_notebook(visit, address, name):
    """Opens a notebook alone, runs all its cells, and gives the page."""
    page = visit(
        f"{address}/lab/workspaces/{name}/tree/{name}.ipynb?token=test", reduced_motion="reduce"
    )
    page.set_default_timeout(120_000)
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
    )
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => {})")
    assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").all_inner_texts() == []
    return page


def test_in_jupyterlab_a_figure_has_the_pages_controls(visit, course, tmp_path):
    with jupyterlab(course, tmp_path) as address:
        page = run_notebook(visit, address, "kernels")
        expect(page.get_by_text("$18.00, well short of $19.79.").last).to_be_visible()
        figures = live_figures(page)
        steps = next(figures)
        steps.get_by_role("slider").click(position={"x": 5, "y": 15})
        page.keyboard.press("ArrowRight")
        expect(steps.locator(".kde-label b")).to_have_text("h = 2.5")
        steps.get_by_role("button", name="Play").click()
        expect(steps.get_by_role("status")).to_have_text("It costs $1 or $8")
        grip = next(figures).get_by_role("slider", name="Point 1")
        box = grip.bounding_box()
        drag(page, (box["x"] + 20, box["y"] + 20), 100)
        expect(grip).to_have_attribute("aria-valuetext", re.compile(r"^6\.\d"))
        assert [figure.locator(".role-mark > *").count() >= 2 for figure in figures] == [True] * 4
        page.close()


def test_in_jupyterlab_every_figure_of_every_notebook_has_marks(visit, site, tmp_path):
    has_marks = """form => form.figure.views.every(function drawn(part) {
        const mark = part.scenegraph?.().root ?? part;
        return mark.items.some(item => item.items?.some(drawn) ?? (mark.role == "mark" && item.opacity !== 0));
    })"""  # noqa: E501
    with jupyterlab(site, tmp_path) as address:
        for name in (Path(chapter).stem for chapter in chapters(read_settings(ORIGINAL))):
            cells = json.loads((site / f"notebooks/{name}.ipynb").read_bytes())["cells"]
            code = "".join("".join(c["source"]) for c in cells if c["cell_type"] == "code")
            page = run_notebook(visit, address, name)
            shown = [figure.evaluate(has_marks) for figure in live_figures(page)]
            assert all(shown), name
            assert len(shown) >= code.count("description="), name
            page.close()


def test_a_frame_on_another_page_shows_the_figure_at_the_linked_settings(visit, course):
    figure = next(live_figures(visit((course / "chapters/kernels.html").as_uri())))
    figure.get_by_role("slider").press("End")
    figure.get_by_role("button", name="Link").click()
    expect(snippet := figure.get_by_label("HTML for your own page")).to_have_value(
        re.compile("h=8")
    )
    (course / "mine.html").write_text(f"<!doctype html>{snippet.input_value()}")
    frame = visit((course / "mine.html").as_uri()).frame_locator("iframe")
    expect(frame.locator(".kde-is-live").get_by_role("status")).to_have_text("It costs $1 or $8")
    expect(frame.locator("figcaption em")).to_have_text("moving")
    assert frame.locator("html").evaluate("page => page.scrollHeight <= innerHeight")
    bare = {file.stem for file in course.glob("figures/*.html")}
    assert bare == {
        f"fig-{name}" for name in ("steps", "drag", "brush", "facets", "pair", "pair-2")
    }


def test_a_reference_to_a_figure_previews_no_dead_copy(visit, course):
    page = visit((course / "chapters/kernels.html").as_uri())
    page.locator("a.quarto-xref").hover()
    page.locator(".tippy-box .kde-figure").wait_for(state="attached")
    expect(page.locator(".tippy-box")).to_be_hidden()


def test_from_the_dark_theme_a_figure_prints_as_dark_ink(visit, course):
    page = visit((course / "chapters/kernels.html").as_uri(), color_scheme="dark")
    figure = next(live_figures(page))
    expect(figure.locator(".kde-live")).not_to_have_css("filter", "none")
    page.emulate_media(media="print")
    expect(figure.locator(".kde-live")).to_have_css("filter", "none")
    expect(figure).to_have_css("background-color", "rgb(255, 255, 255)")
    expect(figure.get_by_role("status")).to_have_css("color", "rgb(28, 35, 48)")


def test_on_a_slide_page_down_turns_the_page_and_a_brush_follows_the_pointer(visit, course):
    page = visit((course / "slides/chapters/kernels.html").as_uri() + "#/fig-steps", width=1900)
    slider = page.locator("section.present .kde-is-live").get_by_role("slider")
    slider.click()
    for name in ("drag", "brush"):
        page.keyboard.press("PageDown")
        page.locator(f"section.present #fig-{name} .kde-is-live").wait_for()
    assert page.locator("#fig-steps [type=range]").input_value() == "1"
    box = page.locator("section.present .kde-live").bounding_box()
    drag(page, (box["x"] + 200, box["y"] + 60), 160)
    brush = page.locator("[class*=brush_bg] path").bounding_box()
    assert [brush["x"] - box["x"], brush["width"]] == pytest.approx([200, 160], abs=2)


def test_facets_and_figures_side_by_side_lie_within_the_pdfs_margins(course):
    """Each picture's last label is the one furthest right."""
    ends = []

    def note(text, matrix, *_):
        ends.extend([matrix[4]] * (text.strip() in ("8", "8.0", "2.0") and abs(matrix[0]) < 1))

    for page in PdfReader(course / "book.pdf").pages:
        page.extract_text(visitor_text=note)
    assert 500 < max(ends) < 595 - 70  # points: A4, less its margin
