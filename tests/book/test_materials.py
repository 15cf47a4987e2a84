"""Whatever a chapter holds reaches its slides, its notebook and the PDF, and nothing else does."""

import json
import os
import re
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import nbclient
import nbformat
import pytest

from benchmarks.browser import serve
from kdelib.book.cli import main
from kdelib.book.original import PACKAGE
from tests.book.courses import (
    LOAD,
    cells,
    everything,
    pdf_pages,
    png,
    saying,
    showing,
    write_course,
)

PHOTO, LOGO, PLOT, SKETCH = (200, 30, 30), (30, 200, 30), (30, 30, 200), (200, 200, 30)
RICH = r"""
## Pictures {#sec-pictures}

The median is \$18.00, well short of the mean bill of \$19.79, and $x^2$ is maths.[^note]
See @fig-photo, @tbl-prices, @eq-line, @fig-plot, @thm-big and @sec-pictures, after @scott1985.
It is {{< var term >}} term, with {{< meta teacher >}}.
A [kernel]{#term-kernel .kernel} has a [link](#term-kernel), and so has [play](#play).
[Press play.]{#play .on-screen}[This is the last step.]{.on-paper}

[^note]: Footnote-words.

::: {.callout-note}
## Deeper
Lead-in-words

![Photo-caption](<pictures/a photo.png>){#fig-photo width=40%}
:::

<img src="/data/logo.png" alt="A logo">

```{python}
#| label: fig-plot
#| fig-cap: Plot-caption
#| fig-alt: A blue field
import matplotlib.pyplot as plt
plt.figure(figsize=(4, 2), facecolor="#1e1ec8").gca();
```

## Words

| Item | Price |
|---|--:|
| Table-cell | \$5 |
| Other | \$6 |

: Table-caption {#tbl-prices}

::: {.callout-warning collapse="true"}
## Callout-title
Callout-words
:::

::: {.panel-tabset}
### First-tab
First-words

### Second-tab
- Second-words
:::

> Quoted-words

Defined-term
: Definition-words

::: {#thm-big}
## Theorem-name
Theorem-words
:::

$$y = a + bx$$ {#eq-line}

::: {.content-visible when-format="pdf"}
Only-printed
:::

{{< include _shared.qmd >}}

<table><tr><td>

Raw-cell

</td></tr></table>

```{mermaid}
graph LR
  Mermaid --> Node
```

```{dot}
graph { Graphviz -- Node }
```

## Code

```{python}
#| include: false
from pathlib import Path
import os, warnings
import pandas as pd
from kdelib.book import say
tips = pd.read_csv(Path("data") / "tips.csv")
marks = pd.read_csv("data/marks.csv")
```


The class averaged `{python} f"{marks.mark.mean():.0f}"`.

```{python}
#| echo: false
name = "deep"  # not data/unused.csv
total = tips.tip.sum() + len(open(os.path.join("data", name, f"{name}.txt")).read())
say("Finding-words: $1 or $2.")
```

```{python}
#| eval: false
pd.read_csv("data/unused.csv").never_run()
```

```{python}
#| label: tbl-frame
#| tbl-cap: Frame-caption
pd.DataFrame({"Frame-column": [total]})
```

1. A step, with a cell:

   ```{python}
   import polars, helper
   rows = polars.read_csv(Path("data") / "native.csv").height + helper.ONE
   ```

```{python}
warnings.warn("Warning-words")
print(Path.cwd() / "data", pd, rows)
say(Path.cwd())
```

```{python}
#| output: asis
warnings.warn("Bare-warning")
```

```{python}
#| error: true
pd.read_csv(Path("data/absent.csv").resolve())
```

::: {#exr-load}
Load `homework.csv`.
:::
"""
PLAIN = """
```{python}
import pandas as pd
from pathlib import Path
import kdelib
from kdelib import charts

tips = pd.read_csv(Path("data") / "tips.csv")["tip"]
print("Tips:", tips.sum())
curve = charts.curve(*kdelib.kde(tips, bandwidth=1).grid())
charts.plot(curve, x="Tip", y="Density", description="One hill.")
```
"""
FILES = {
    "part.qmd": "# Part-title\n\nPart-words\n",
    "chapters/week 1/intro.qmd": f"---\ntitle: Rich\nteacher: Meta-words\n---\n\n{LOAD}{RICH}",
    "chapters/week 1/_shared.qmd": "Included-words\n",
    "chapters/week 1/pictures/a photo.png": png(PHOTO),
    "chapters/week2/intro.qmd": f"# Plain\n\n{LOAD}{PLAIN}",
    "notes.md": "# Notes {.unnumbered}\n\nMarkdown-words ![Sketch](<a sketch.png>)\n",
    "appendix.qmd": "# Extra {#sec-extra}\n\nAppendix-words\n",
    "a sketch.png": png(SKETCH),
    "_variables.yml": "term: Variable-words\n",
    "helper.py": "ONE = 1\n",
    "data/logo.png": png(LOGO),
    "data/tips.csv": "tip\n1\n2\n4\n",
    "data/deep/deep.txt": "deep",
    "data/native.csv": "a\n1\n",
    "data/homework.csv": "a\n1\n",
    "data/marks.csv": "name,mark\nprivate-name,60\n",
    "data/unused.csv": "private-table",
}
KINDS = """Footnote-words Variable-words Meta-words Photo-caption Plot-caption Table-cell
Table-caption Callout-title Callout-words First-tab First-words Second-words Quoted-words Graphviz
Definition-words Theorem-name Theorem-words Included-words Finding-words Frame-caption Raw-cell"""
PAGE, SLIDES = "chapters/week 1/intro.html", "slides/chapters/week 1/intro.html"
NOTEBOOK = "notebooks/chapters-week 1-intro.ipynb"


@pytest.fixture(scope="module")
def hosted(tmp_path_factory):
    """A built course, and the address on loopback that its settings give and that serves it."""
    book = tmp_path_factory.mktemp("rich") / "my course"
    with serve(book / "_book") as address:
        part = {"part": "part.qmd", "chapters": [name for name in FILES if "intro" in name]}
        own = {"site-url": address, "appendices": ["appendix.qmd"]}
        write_course(book, FILES, [part, "notes.md"], own, **{"hosted-notebooks": {"hub": address}})
        settings = (book / "_quarto.yml").read_text()
        resources = settings.replace("\nproject:\n", "\nproject:\n  resources: [helper.py]\n")
        (book / "_quarto.yml").write_text(resources)
        main(["render", "--site", str(book)])
        yield book / "_book", address


@pytest.fixture(scope="module")
def files(hosted):
    return everything(hosted[0])


@pytest.mark.parametrize("words", KINDS.split())
def test_each_kind_of_content_reaches_every_medium(files, words):
    assert saying(files, words) >= {PAGE, SLIDES, NOTEBOOK, "book.pdf"}


def test_pictures_reach_every_medium(files):
    for color in (PHOTO, LOGO, SKETCH, PLOT):
        places = {name.split("/")[0] for name in showing(files, color)}
        assert places >= {"slides", "book.pdf"} | ({"notebooks"} if color != PLOT else set())


def test_parts_and_appendices_reach_the_pdf(hosted):
    text = " ".join(pdf_pages(hosted[0] / "book.pdf"))
    assert re.findall(r"\b(Part|Markdown|Appendix)-words", text) == ["Part", "Markdown", "Appendix"]
    assert re.search(r"\b1 Rich .* 2 Plain .* A\.? Extra", text)


def test_tables_pictures_and_callouts_are_on_slides_and_in_sight(visit, hosted):
    page = visit(f"{hosted[1]}{SLIDES}")
    page.wait_for_function("Reveal.isReady()")
    seen, widths = "", []
    for number in range(page.evaluate("Reveal.getTotalSlides()")):
        page.evaluate("number => Reveal.slide(number)", number)
        slide = page.locator("section.present")
        page.wait_for_function(
            "[...Reveal.getCurrentSlide().querySelectorAll('img')].every(i => i.complete)"
        )
        seen += slide.inner_text()
        widths += slide.locator("img").evaluate_all("all => all.map(image => image.naturalWidth)")
    for words in ("Table-cell", "Callout-words", "Second-words", "Finding-words", "Raw-cell"):
        assert words in seen
    assert "Photo-caption" in seen and "Lead-in-words" not in seen  # a figure needs the room
    assert len(widths) == 3 and all(widths)
    page.locator("svg.mermaid-js, .mermaid-js svg").wait_for(state="attached")


def test_words_for_paper_and_for_screens_stay_apart(files):
    assert saying(files, "This is the last step") == saying(files, "Only-printed") == {"book.pdf"}
    assert saying(files, "Press play.") >= {PAGE, SLIDES, NOTEBOOK}
    assert "book.pdf" not in saying(files, "Press play.")


def test_no_warning_or_path_of_the_author_is_published(hosted, files):
    for private in (hosted[0].parent.parent, sys.prefix, PACKAGE.parent):
        assert saying(files, str(private)) == set()
    assert saying(files, "UserWarning") & {PAGE, SLIDES, NOTEBOOK, "book.pdf"} == set()
    assert saying(files, "FileNotFoundError") >= {PAGE, SLIDES, "book.pdf"}


def test_the_bundle_holds_what_is_read_or_set_and_nothing_private(files):
    prefix = "notebooks/notebooks.zip/notebooks/data/"
    bundled = {name.removeprefix(prefix) for name in files if name.startswith(prefix)}
    assert bundled == {"tips.csv", "deep/deep.txt", "native.csv", "homework.csv"}
    assert saying(files, "private-name") == saying(files, "private-table") == set()


def test_a_notebook_has_no_quarto_syntax_and_runs_from_the_bundle(hosted, tmp_path):
    text = "\n".join(cells(hosted[0] / NOTEBOOK, "markdown"))
    assert "See Figure 1, Table 1, Equation 1, Figure 2, Theorem 1 and “Pictures”, after S" in text
    assert "never_run" in text
    assert not re.findall(r":::|\{[#.{]|@\w+-|\[\^", text)
    zipfile.ZipFile(hosted[0] / "notebooks/notebooks.zip").extractall(tmp_path)
    notebook = nbformat.read(tmp_path / NOTEBOOK, 4)
    nbformat.validate(notebook)
    nbclient.execute(notebook, cwd=tmp_path / "notebooks")
    printed = json.dumps([cell.get("outputs") for cell in notebook.cells])
    assert "<span>&#36;</span>1 or <span>&#36;</span>2" in printed


def test_a_tag_parts_each_dollar_sign_from_the_next_so_that_jupyter_sees_no_maths(hosted):
    text = "\n".join(cells(hosted[0] / NOTEBOOK, "markdown"))
    assert r"<span>\$</span>18.00, well short of the mean bill of <span>\$</span>19.79" in text
    assert "and $x^2$ is maths" in text


def test_a_picture_with_no_description_is_refused_by_name(tmp_path):
    cell = "```{python}\nimport seaborn as sns\nsns.kdeplot([1, 2, 4]);\n```"
    write_course(tmp_path, {"one.qmd": f"# One\n\n::: {{#fig-hill}}\n{cell}\n\nA hill.\n:::\n"})
    with pytest.raises(SystemExit, match=r"one\.qmd:\s.*fig-hill has no description.*fig-alt"):
        main(["render", str(tmp_path)])


RUN = """
import json, sys
first, *rest = json.loads(sys.argv[1])
exec(first.replace("%load_ext", "#"))  # there is no IPython until this has run
from IPython.core.interactiveshell import InteractiveShell
for cell in [first, *rest]:
    InteractiveShell.instance().run_cell(cell).raise_error()
"""


def test_a_lone_notebook_sets_itself_up_in_an_empty_environment(hosted, tmp_path):
    """kdelib and the data come from the site, and kdelib's own needs from pip's index."""
    venv.create(tmp_path / "empty", with_pip=True)
    python = next((tmp_path / "empty").glob("[bS]*/python*"))
    code = cells(hosted[0] / "notebooks/chapters-week2-intro.ipynb", "code")
    env = os.environ | {"PYTHONPATH": "", "PIP_NO_COMPILE": "0", "no_proxy": "127.0.0.1"}
    command = [python, "-c", RUN, json.dumps(code)]
    done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count("Installing kdelib") == 1
    assert "Tips: 7" in done.stdout
    assert [file.name for file in Path(tmp_path, "data").iterdir()] == ["tips.csv"]
