"""Withheld solutions reach no published file, however they are marked and withheld."""

import subprocess

import pytest

from kdelib.book.build.published import notes
from kdelib.book.build.quarto import find_quarto
from kdelib.book.build.settings import read_settings
from kdelib.book.cli import main
from kdelib.book.original import ORIGINAL
from tests.book.courses import LOAD, everything, pdf_pages, png, saying, showing, write_course

PLOT, PHOTO, OPEN_PLOT, OPEN_PHOTO = (201, 2, 3), (4, 205, 6), (7, 8, 209), (210, 211, 12)
MARKS = """
::: {#exr-NAME}
What does the okapi eat? Compare @sol-NAME and @eq-NAME.
:::

::: {.solution}
secret-class `{python} "secret-" + "inline"`.[^NAME]
![A photo](PHOTO.png) and [a script](PHOTO.py).

```{python}
#| fig-alt: secret-alt
import matplotlib.pyplot as plt
plt.figure(figsize=(2, 1), facecolor="PLOT").gca()
print("secret-" + open("data/PHOTO.csv").read())
```

```{python}
#| include: false
key = "secret-hidden-cell"
```

::: {#fig-NAME}
```{python}
from kdelib import charts
charts.plot(charts.points([1, 2], [3, 4]), x="secret-axis", y="y", description="secret-chart")
```

secret-caption
:::
:::

[^NAME]: secret-footnote

::: {#sol-NAME}
secret-identifier

$$y = x$$ {#eq-NAME}
:::

::: solution
{{< include _PHOTO.qmd >}}
:::

In line: [secret-span]{.solution}.

```{python}
#| classes: solution
print("secret-cell-class")
```

```{python}
#| label: sol-cell-NAME
print("secret-cell-label")
```

```{python}
#| tags: [solution]
print("secret-cell-tag")
```

```{.python .solution}
"secret-listing"
```

::: {.callout-tip collapse="true"}
## Solution
secret-callout
:::

::: {.callout-tip title="Solution 2(a)"}
secret-numbered
:::

```{python}
#| code-summary: Solution
print("secret-summary")
```

::: {.content-hidden unless-meta="solutions"}
secret-unless-meta
:::

::: {.callout-note .solution}
secret-callout-class
:::

::: {.panel-tabset}
### Question
A tab for the okapi.

### Solution
secret-tab
:::

::: {.content-visible when-meta="solutions"}
secret-when-meta
:::

## The answer {.solution}

secret-section

### Further

secret-subsection

## After

::: {.callout-note title="Solutions of salt"}
The end of the okapi.
:::
"""
PRIVATE = """
::: {.content-visible when-profile="staff"}
quagga-profile
:::

<!-- quagga-comment -->
"""
ONE = "# One\n\n::: {#exr-one}\nWhy?\n:::\n\n::: {.solution}\nquagga ![A photo](photo.png)\n:::\n"
TWO = "# Two\n\n::: {.solution}\nzebra\n:::\n"
WIDGET = """# One

```{python}
#| classes: solution
display({"application/vnd.jupyter.widget-view+json": {"model_id": "quagga"}}, raw=True)
```
"""
SMALL = {"chapters/one.qmd": ONE, "chapters/photo.png": png(PHOTO)}


def chapter(name, word, plot, photo, front=""):
    text = MARKS.replace("secret", word).replace("NAME", name).replace("PHOTO", f"{word}-file")
    text = text.replace("PLOT", "#" + bytes(plot).hex())
    text = f"```{{python}}\n#| include: false\nanswer = '{word}-set-up'\n```\n{text}"
    return {
        f"chapters/{name}.qmd": f"{front}# {name}\n\n{LOAD}{text}",
        f"chapters/_{word}-file.qmd": f"{word}-include\n",
        f"chapters/{word}-file.png": png(photo),
        f"chapters/{word}-file.py": "# a script",
        f"data/{word}-file.csv": "table",
    }


def quarto(book, *arguments):
    found = find_quarto()
    command = [found.program, *arguments]
    done = subprocess.run(command, cwd=book, env=found.env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    """A site whose profile withholds all solutions, but for one chapter that releases its own."""
    files = chapter("early", "zebra", OPEN_PLOT, OPEN_PHOTO, "---\nsolutions: true\n---\n\n")
    files |= chapter("late", "quagga", PLOT, PHOTO)
    files["chapters/late.qmd"] += PRIVATE
    files["chapters/key.qmd"] = "# Answers {.solution}\n\nquagga\n\n## Week 1\n\nquagga\n"
    files["_quarto-term.yml"] = "solutions: false\nproject: {output-dir: _term}\n"
    book = write_course(
        tmp_path_factory.mktemp("term"), files, **{"code-tools": True, "live": True}
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("QUARTO_PROFILE", "term")
        main(["render", "--site", str(book)])
    return book / "_term"


def test_no_published_file_holds_a_withheld_word_picture_or_table(term):
    files = everything(term)
    assert saying(files, "quagga") == showing(files, PLOT) == showing(files, PHOTO) == set()
    asked = {"chapters/late.html", "slides/chapters/late.html", "notebooks/late.ipynb", "book.pdf"}
    assert saying(files, "end of the okapi") >= asked
    assert "search.json" in saying(files, "okapi eat")
    assert saying(files, "?@sol") == saying(files, "?@eq") == set()


def test_released_solutions_are_everywhere_but_on_the_slides(term):
    files = everything(term)
    kinds = "class inline footnote identifier include span cell-class cell-label cell-tag listing"
    for kind in [
        *kinds.split(),
        "when-meta",
        "unless-meta",
        "numbered",
        "summary",
        "callout",
        "callout-class",
        "tab",
        "section",
        "subsection",
    ]:
        holders = saying(files, f"zebra-{kind}")
        assert holders >= {"chapters/early.html", "notebooks/early.ipynb", "book.pdf"}, kind
        assert "slides/chapters/early.html" not in holders, kind
    for color in (OPEN_PLOT, OPEN_PHOTO):
        places = {name.split("/")[0] for name in showing(files, color)}
        assert places == {"chapters", "notebooks", "book.pdf"}
    assert "notebooks/notebooks.zip/notebooks/data/zebra-file.csv" in files


def test_the_pdf_keeps_solutions_at_the_back_and_says_where(term):
    pages = pdf_pages(term / "book.pdf")
    [asked, last] = [i for i, text in enumerate(pages) if "okapi eat" in text]
    [solved] = [i for i, text in enumerate(pages) if "zebra-identifier" in text]
    assert asked < last < solved
    assert f"Solution on page {solved + 1}." in pages[asked]
    assert f"Exercise 1.1, on page {asked + 1}" in pages[solved].replace(" ,", ",")


def test_withholding_one_chapter_clears_what_an_earlier_build_published(tmp_path, capsys):
    one = ONE + "\n::: {.solution}\n[Worked](worked.html)\n\n{{< video talk.mp4 >}}\n:::\n"
    linked = {
        "chapters/one.qmd": one,
        "chapters/worked.html": "quagga",
        "chapters/talk.mp4": "quagga",
    }
    book = write_course(tmp_path, SMALL | linked | {"chapters/two.qmd": TWO})
    main(["render", "--site", str(book)])
    assert capsys.readouterr().out.endswith("published: chapters/one.qmd, chapters/two.qmd\n")
    assert saying(everything(book / "_book"), "quagga") >= {"book.pdf", "notebooks/one.ipynb"}

    (book / "chapters/one.qmd").write_text(f"---\nsolutions: false\n---\n\n{one}")
    (notes(book) / "index.qmd.json").write_text('{"solutions": 0}')  # as another kdelib might
    said = quarto(book, "render", "chapters/one.qmd")
    files = everything(book / "_book")
    assert saying(files, "quagga") == showing(files, PHOTO) == set()
    assert "withheld: chapters/one.qmd\nLeft by another kdelib" in said
    assert "rendered: index.qmd\nSolutions published: chapters/two.qmd\n" in said
    assert "removed the notebooks, slides and PDF" in said


def test_a_chapter_rendered_first_is_the_whole_account(tmp_path, capsys):
    main(["render", str(write_course(tmp_path, SMALL) / "chapters/one.qmd")])
    assert capsys.readouterr().out.endswith("one.html\nSolutions published: chapters/one.qmd\n")


def test_a_site_outside_the_book_is_cleared_of_what_two_builds_published(tmp_path):
    project = read_settings(ORIGINAL)["project"] | {"output-dir": "../site"}
    book = write_course(tmp_path / "course", SMALL, project=project)
    for _ in range(2):
        main(["render", "--site", str(book)])
    (tmp_path / "site/CNAME").write_text("example.org")
    main(["render", "--no-solutions", str(book)])
    files = everything(tmp_path / "site")
    assert saying(files, "quagga") == showing(files, PHOTO) == set()
    assert {"CNAME", "chapters/one.html"} <= set(files)


def test_a_folder_or_a_format_may_withhold_what_the_project_releases(tmp_path):
    files = SMALL | {"chapters/_metadata.yml": "solutions: no\n"}
    files["two.qmd"] = f"---\nformat:\n  html:\n    solutions: false\n---\n\n{TWO}"
    main(["render", str(write_course(tmp_path, files, solutions=True))])
    files = everything(tmp_path / "_book")
    assert saying(files, "quagga") == saying(files, "<p>zebra") == set()


def test_the_option_overrules_a_chapter_that_releases_its_solutions(tmp_path, capsys):
    book = write_course(tmp_path, SMALL | {"chapters/one.qmd": f"---\nsolutions: true\n---\n{ONE}"})
    main(["render", "--no-solutions", str(book)])
    assert saying(everything(book / "_book"), "quagga") == set()
    assert capsys.readouterr().out.endswith("Solutions published: none\n")


def test_quarto_publish_keeps_the_materials_and_nothing_of_an_earlier_build(tmp_path):
    two = f"---\nsolutions: true\n---\n\n{TWO}"
    files = SMALL | {"chapters/two.qmd": two, "_book/chapters/old.html": "quagga"}
    book = write_course(tmp_path / "course", files, solutions=False)
    remote = tmp_path / "remote"
    for command in [
        "init --bare REMOTE",
        "init",
        "config user.name Tester",
        "config user.email tester@example.org",
        "commit --allow-empty -m Start",
        "remote add origin REMOTE",
        "push origin HEAD:gh-pages",
    ]:
        words = [remote if word == "REMOTE" else word for word in command.split()]
        subprocess.run(["git", *words], cwd=book, check=True, capture_output=True)
    quarto(book, "publish", "gh-pages", "--no-prompt", "--no-browser")
    subprocess.run(["git", "clone", "-qb", "gh-pages", "remote", "site"], cwd=tmp_path, check=True)
    files = everything(tmp_path / "site")
    assert saying(files, "zebra") >= {"chapters/two.html", "notebooks/two.ipynb", "book.pdf"}
    assert "slides/chapters/one.html" in files
    assert b"slides/chapters/one.html" in files["chapters/one.html"]
    assert saying(files, "quagga") == showing(files, PHOTO) == set()


@pytest.mark.parametrize(
    ("setting", "text", "complaint"),
    [
        ("hidden", ONE, "solutions must be true or false; got 'hidden'"),
        (False, "# One\n\nWhy?\n::: {.solution}\nquagga\n:::\n", "Put a blank line before it"),
        (False, WIDGET, "shows a Jupyter widget"),
        (False, "# Solutions\n\nquagga\n", "under the heading 'Solutions'"),
        (False, "# One\n\n<details><summary>Solution</summary>\nquagga\n</details>\n", "in HTML"),
    ],
)
def test_a_slip_stops_the_build_and_publishes_nothing(tmp_path, setting, text, complaint):
    book = write_course(tmp_path, SMALL | {"chapters/one.qmd": text}, solutions=setting)
    with pytest.raises(SystemExit, match=complaint):
        main(["render", str(book)])
    assert saying(everything(book / "_book"), "quagga") == set()
