"""The commands: a build beside Quarto's floor, and `kdelib report` on few rows and on many."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import duration, print_table
from kdelib.book.build.settings import pages, read_settings
from kdelib.book.course.new import new_course

TRIVIAL = """# {name}

```{{python}}
%load_ext kdelib.book
from kdelib import charts
charts.plot(charts.points([1, 2], [1, 2]), x="x", y="y", description="Two dots.")
```
"""


def _timed(*arguments: str | Path) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
    return time.perf_counter() - start


def seconds(*arguments: str | Path) -> float:
    return _timed("-c", "from kdelib.book.cli import main; main()", *arguments)


def _row(job: str, taken: float, floor: float) -> list[str]:
    return [job, duration(taken), duration(floor), f"{taken / floor:.2f}×"]


def _builds(folder: Path) -> Iterator[list[str]]:
    """The floor is the same book with one trivial chart in place of each page's content."""
    book, floor = folder / "book", folder / "floor"
    new_course(book)
    new_course(floor)
    sources = pages(read_settings(book))
    running = [page for page in sources if "```{python}" in (book / page).read_text("utf-8")]
    for page in sources:
        text = TRIVIAL if page in running else "# {name}\n"
        (floor / page).write_text(text.format(name=Path(page).stem))
    whole = seconds("render", book)
    yield _row("The HTML book; no chart on pages without code", whole, seconds("render", floor))
    for page in sources:
        (floor / page).write_text(TRIVIAL.format(name=Path(page).stem))
    yield _row("The HTML book; a chart on every page", whole, seconds("render", floor))
    for page in running:
        times = (seconds("render", root / page) for root in (book, floor))
        yield _row(f"`{page}` alone", *times)


def _reports(folder: Path) -> Iterator[list[str]]:
    """The floor is Python importing NumPy, pandas and Altair. Each takes the best of three."""
    rng = np.random.default_rng(0)
    floor = min(_timed("-c", "import numpy, pandas, altair") for _ in range(3))
    for rows in (1_000, 30_000, 1_000_000):
        x = rng.lognormal(rng.integers(2, size=rows) * 2, 0.4)
        table = pd.DataFrame({"a": x, "b": x**1.5 * rng.lognormal(0, 0.3, rows)})
        table.round(3).to_csv(file := folder / f"{rows}.csv", index=False)
        command = "report", file, "--x=a", "--y=b", "-o", file.with_suffix(".html")
        yield _row(
            f"`kdelib report`, {rows:,} rows", min(seconds(*command) for _ in range(3)), floor
        )


def report() -> None:
    with tempfile.TemporaryDirectory() as folder:
        rows = (row for part in (_builds, _reports) for row in part(Path(folder)))
        print_table(["Command", "Time", "Floor", "Ratio"], rows)
