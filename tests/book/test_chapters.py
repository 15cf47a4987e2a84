"""What the chapters promise, checked against their source."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.neighbors import KernelDensity
from statsmodels.nonparametric.kde import KDEUnivariate

import kdelib
from kdelib import charts
from kdelib.book.cli import main
from kdelib.book.course.new import new_course
from kdelib.book.original import ORIGINAL
from kdelib.charts import as_figure

R = json.loads((ORIGINAL / "tests/reference/r_values.json").read_bytes())


def cells(name):
    text = (ORIGINAL / f"chapters/{name}.qmd").read_text(encoding="utf-8")
    return re.findall(r"(?ms)^```\{+python\}+\n(.*?)^```", text)


def test_the_table_of_bandwidths_is_what_each_program_really_uses():
    bills = pd.read_csv(ORIGINAL / "data/tips.csv")["total_bill"].to_numpy()
    names = {"values": bills, "np": np, "kdelib": kdelib}
    exec(next(cell for cell in cells("bandwidth") if "programs = " in cell), names)
    settings = [(1,), ("silverman",), ()]
    in_r = R["univariate"]["tips_total_bill"]["silverman"]

    def named(keyword):
        return [dict(zip([keyword], setting, strict=False)) for setting in settings]

    assert names["programs"] == {
        "seaborn, SciPy": pytest.approx(
            [np.sqrt(stats.gaussian_kde(bills, *s).covariance[0, 0]) for s in settings]
        ),
        "scikit-learn": pytest.approx(
            [KernelDensity(**k).fit(bills[:, None]).bandwidth_ for k in named("bandwidth")]
        ),
        "statsmodels": pytest.approx(
            [KDEUnivariate(bills).fit(**k).bw for k in named("bw")], rel=1e-4
        ),
        "R": pytest.approx([1, in_r, in_r]),
        "kdelib": pytest.approx([kdelib.kde(bills, **k).bandwidth for k in named("bandwidth")]),
    }


def test_the_figure_that_instructors_are_told_to_paste_works(monkeypatch):
    monkeypatch.chdir(ORIGINAL)
    setup, call = cells("teaching")[0].split("charts.explore")
    exec(setup, names := {"kdelib": kdelib, "charts": charts})
    (control,) = as_figure(eval("charts.explore" + call, names)).controls
    assert control["label"] == "Bandwidth"


def test_a_second_run_gives_the_same_figures_and_numbers(site, tmp_path):
    """On the chapter with the most randomness."""
    new_course(tmp_path, ["clustering"])
    main(["render", str(tmp_path / "chapters/clustering.qmd")])

    def results(book):
        html = (book / "chapters/clustering.html").read_text(encoding="utf-8")
        numbers = re.findall(r"\d[\d,]*%|\d,\d{3}", html[html.index("<main") :])
        html = re.sub(' data-embed="[^"]*"', "", html)  # only the full site has bare pages
        return re.findall(r"(?s)<form.*?</form>", html), numbers

    assert len(results(site)[0]) > 5
    assert results(tmp_path / "_book") == results(site)
