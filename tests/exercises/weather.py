"""A course of one short chapter, which owes nothing to the book."""

from tests.book import courses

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
TABLES = {"data/private.txt": "8 27182", "data/rain.txt": "4 7 5", "data/wind.txt": "1 2"}


def write_course(folder, chapter=CHAPTER, **settings):
    return courses.write_course(folder, TABLES | {"chapters/rain.qmd": chapter}, **settings)
