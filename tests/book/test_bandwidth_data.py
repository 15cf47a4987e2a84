"""The bandwidth chapter, run on other tables through the block at its top."""

import re

import numpy as np
import pytest
from matplotlib import pyplot
from sklearn.datasets import load_diabetes
from statsmodels.datasets import engel

from kdelib import charts
from kdelib.book.original import ORIGINAL
from kdelib.figures.checks import check

TEXT = (ORIGINAL / "chapters/bandwidth.qmd").read_text("utf-8").split("\n## Exercises")[0]
PIECES = re.findall(r"(?ms)^```\{python\}\n(.*?)^```|`\{python\} (.*?)`", TEXT)


@pytest.fixture
def run_on(tmp_path, monkeypatch):
    """Runs the chapter on some values, and gives its names and the words that it computes."""
    monkeypatch.chdir(ORIGINAL)
    pyplot.switch_backend("agg")

    def run(values):
        np.savetxt(file := tmp_path / "own.csv", values, header="own", comments="")
        names, words = {}, []
        for cell, inline in PIECES:
            code = cell.replace('"data/tips.csv", "total_bill"', f'{str(file)!r}, "own"')
            code = code.replace('"bill", "bills"', '"case", "cases"').replace("%load_ext", "#")
            with charts.explorable.on_demand():
                exec(code.replace('"dollar", "dollars"', '"mark", "marks"'), names)
            words += [eval(inline, names)] if inline else []
        return names, " ".join(words)

    yield run
    pyplot.close("all")


@pytest.mark.parametrize(
    "values",
    [load_diabetes(scaled=False).data[:, 3], engel.load_pandas().data["income"]],
    ids=["blood pressures", "incomes"],
)
def test_the_axes_and_words_follow_the_data(run_on, values):
    names, words = run_on(values)
    low, high = names["value_axis"].domain
    assert low < min(values) < max(values) < high < low + 2 * np.ptp(values)
    assert f"{len(values)} cases" in words
    assert not re.search("bill|dollar", words)
    check(charts.as_figure(names["figure"]))


def test_ratings_stop_the_build_with_the_reason(run_on):
    with pytest.raises(AssertionError, match="ten different values"):
        run_on(np.repeat([1, 2, 3, 4, 5], 20))
