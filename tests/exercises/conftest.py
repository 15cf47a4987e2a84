"""A course of one short chapter, which owes nothing to the book."""

import pytest

SETTINGS = """\
project: {type: book, execute-dir: project, pre-render: kdelib prepare, post-render: kdelib finish}
book: {title: Weather, chapters: [index.qmd, chapters/rain.qmd]}
lang: en
jupyter: python3
filters: [{at: pre-ast, path: _kdelib/book.lua}]
format:
  html:
    html-math-method: mathml
    highlight-style: a11y
    respect-user-color-scheme: true
    theme:
      light: [_kdelib/colors.scss, _kdelib/book.scss, _kdelib/light.scss]
      dark: [_kdelib/colors.scss, _kdelib/book.scss, _kdelib/dark.scss]
"""

CHAPTER = '''\
# Rain

```{python}
#| include: false
%load_ext kdelib.book
from kdelib.exercises import Choice, Code, Number, ask
```

```{python}
import numpy as np
```

## Showers

```{python}
rain = np.loadtxt("data/rain.txt")
```

```{python}
rain *= 10
```

```{python}
unrelated = np.loadtxt("data/wind.txt")
```

::: {#exr-sums}
Find these.
:::

::: {.solution}
SECRET prose.

```{python}
ask(
    Number("Share $p$", 0.75, mistakes={0.25: 'SECRET <img src=x onerror=alert(1)> & "so"'}),
    Number("Total", 1454),
    Number("Change", -1.5),
    Number("Wet days (%)", 37.5),
    Number("Depth", 2.718281, within=0.001),
    Choice("1. It will", "pour", mistakes={"clear": "SECRET word", "snow": "Too warm."}),
    hint="SECRET hint, with $x^2$.",
)
```
:::

::: {#exr-wettest}
Write `wettest(values)`.
:::

::: {#sol-wettest}
```{python}
def wettest(values):
    return np.max(values)  # SECRET code
```

```{python}
ask(
    Code(
        wettest,
        starter="""
        def wettest(values):
            ...

        print(wettest(rain))
        """,
        examples=[[1, 2, 3]],
        tests=[[31415, 9], np.loadtxt("data/private.txt")],
        mistakes={lambda v: v[-1]: "SECRET: that is the last."},
    )
)
```
:::

::: {#exr-essay}
Is rain good?
:::
'''


@pytest.fixture(scope="session")
def write_course():
    def write(folder, chapter=CHAPTER):
        files = {"_quarto.yml": SETTINGS, "index.qmd": "# Preface {.unnumbered}\n"}
        files |= {"chapters/rain.qmd": chapter, "data/private.txt": "8 27182"}
        for name, text in (files | {"data/rain.txt": "4 7 5", "data/wind.txt": "1 2"}).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")
        return folder

    return write
