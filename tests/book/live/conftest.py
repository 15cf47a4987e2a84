"""An instructor's small course, full of the ways in which one cell can depend on another."""

import pytest

from benchmarks.browser import serve
from kdelib.book.cli import main
from tests.book.courses import write_course


def cell(code, *options):
    return "\n".join(["```{python}", *(f"#| {option}" for option in options), code, "```\n"])


def figure(name, code):
    return f"::: {{#fig-{name}}}\n{cell(code)}\nA caption.\n:::\n"


def prints(name, code):
    return f"::: {{#{name}}}\n{cell(code, 'code-fold: false')}:::\n"


def chapter(title, *parts):
    return "\n".join([f"# {title}\n", cell(SETUP, "include: false"), *parts])


SETUP = """%load_ext kdelib.book
from pathlib import Path
import numpy as np
import pandas as pd
import kdelib
from kdelib import charts
from kdelib.exercises import Code, ask
heights = kdelib.read_columns(Path("data") / ("hei" + "ghts.csv"))["cm"]
frame = pd.DataFrame({"cm": heights})
rng = np.random.default_rng(1)
unused = open("data/unused.csv").read() + "HIDDEN-AND-UNNEEDED"
"""
CURVE = """def draw(h):
    density = kdelib.kde(heights, bandwidth=h)
    return charts.plot(charts.curve(*density.grid()), x="Height", y="Density", title=f"h is {h}")

charts.explore(draw, h=charts.slider([1, 2, 4], "Bandwidth"), description="One hill.")"""
NOISE = """def draw(n):
    return charts.plot(charts.points(*rng.normal(size=(2, n))), x="x", y="y")

charts.explore(draw, n=charts.slider([20, 40], "Points", start=40), description="A cloud.")"""
GUESS = """def draw(h):
    return charts.plot(charts.line([0, 1], [0, h]), x="x", y="y")

chart = charts.explore(draw, h=charts.slider([1, 2], "Slope"), description="A line.")
charts.predict(chart, "How high?", 2, reveal={"h": 2})"""
BARS = """import altair as alt
rows = alt.Data(values=[{"a": "p", "b": 2}, {"a": "q", "b": 5}])
alt.Chart(rows, description="Two bars.").mark_bar().encode(x="a:N", y="b:Q")"""
EXERCISE = (
    """::: {#exr-double}
Write `double`.
:::

::: {.solution}
"""
    + cell("def double(x):\n    return 2 * x  + 0 * len('SOLVED')")
    + cell('ask(Code(double, starter="def double(x):\\n    return x", examples=[1], tests=[5]))')
    + ":::\n"
)

# A cell's name and code, and what the page lacks to run it.
CASES = {
    "plain": ("print(heights.mean())", ""),
    "first-draw": ("print(rng.normal())", ""),
    "second-draw": ("print(rng.normal())", ""),
    "alias": ("a = np.zeros(3)\nview = a[1:]\nview[0] = 7\nprint(view)", ""),
    "aliased": ("print(a)", ""),
    "seeded": ("np.random.seed(3)\nprint(np.random.rand())", ""),
    "seeded-later": ("print(np.random.rand())", ""),
    "late": ("def scaled():\n    return 2 * scale\nscale = 1\nprint(scaled())", ""),
    "later": ("scale = 5\ntable = {'f': scaled}\nprint(scale)", ""),
    "latest": ("scale = 6\nprint(table['f']())", ""),
    "class": ("class Tally:\n    n = 0\n    def add(self):\n        self.n += scale\n"
              "t = Tally()\nt.add()\nprint(t.n)", ""),
    "instance": ("t.add()\nprint(t.n)", ""),
    "generator": ("numbers = (i * i for i in range(9))\nprint(next(numbers), next(numbers))", ""),
    "generated": ("print(next(numbers))", ""),
    "options": ("np.set_printoptions(precision=2)\nprint(1)", ""),
    "optioned": ("print(heights / 7)", ""),
    "direct": ("from scipy import stats\nx = stats.norm.cdf(1)\nprint(x)", "SciPy"),
    "through-a-name": ("y = float(x)\nprint(y)", "SciPy"),
    "rebound": ("for x in range(2):\n    print(x)", ""),
    "frame": ("print(frame.cm.mean())", "pandas"),
    "inside-kdelib": ("print(len(kdelib.read_table('data/heights.csv')))", "pandas"),
    "inside-a-function": ("def f():\n    import sklearn\n    return 1\nprint(f())", "scikit-learn"),
    "called-again": ("print(f())", "scikit-learn"),
    "changed-by": ("pile = []\npile.append(stats.norm.cdf(0))\nprint(2)", "SciPy"),
    "changed": ("print(pile)", "SciPy"),
    "local": ("import helpers\nprint(helpers.ONE)", "helpers"),
    "outside-data": ("print(len(open('marks.csv').read()))", "a file that is not published"),
    "rich": ("class Bold:\n    def _repr_markdown_(self):\n        return '**b**'\nBold()",
             "a notebook's display"),
    "magic": ("%time z = 1\nprint(z)", "IPython"),
    "threads": ("import threading\nprint(3)", "threading"),
}  # fmt: skip
FILES = {
    "helpers.py": "ONE = 1\n",
    "marks.csv": "PRIVATE-MARKS",
    "data/heights.csv": "cm\n150\n162\n165\n171\n173\n188\n",
    "data/unused.csv": "UNUSED-DATA",
    "data/answers.csv": "WITHHELD-DATA",
    "chapters/names.qmd": chapter("Names", *(prints(n, code) for n, (code, _) in CASES.items())),
    "chapters/figures.qmd": chapter(
        "Figures",
        figure("curve", CURVE),
        figure("noise", NOISE),
        figure("guess", GUESS),
        cell(BARS, "label: fig-bars", "fig-cap: Bars."),
        prints("mean", "print(heights.mean())"),
        prints("table", "df = frame\nprint(df.shape)"),
        EXERCISE,
        prints("last", "print(1)"),
        "::: {.kde-your-data}\n:::\n",
    ),
    "chapters/sandboxes.qmd": chapter(
        "Sandboxes",
        cell("from kdelib.sandboxes import cluster_sandbox, density_sandbox", "include: false"),
        figure("density", "#| echo: false\ndensity_sandbox()"),
        figure("clusters", "#| echo: false\ncluster_sandbox()"),
    ),
    "chapters/withheld.qmd": "---\nsolutions: false\n---\n\n"
    + chapter(
        "Withheld",
        EXERCISE,
        "::: {.solution}",
        cell("shown = 'WITHHELD-SHOWN'\nprint(shown)"),
        cell("unseen = 'WITHHELD' + open('data/answers.csv').read()", "include: false"),
        ":::\n",
        prints("after", "print(len(shown))"),
        prints("after-unseen", "print(len(unseen))"),
        prints("apart", "print(heights.max())"),
    ),
}


@pytest.fixture(scope="session")
def cases():
    return CASES


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    book = write_course(tmp_path_factory.mktemp("live") / "a course", FILES, live=True)
    main(["render", str(book)])
    return book


@pytest.fixture(scope="session")
def address(course):
    with serve(course / "_book") as root:
        yield root + "chapters/"
