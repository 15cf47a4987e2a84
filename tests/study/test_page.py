"""The page: what it says of many kinds of table, and what it keeps to itself."""

import json
import re
import subprocess
import sys
from html import unescape

import numpy as np
import pytest
from scipy import stats

from kdelib.study import examine, page, wording

rng = np.random.default_rng(0)
Z, W = rng.normal(size=(2, 3000))
PRICE, SIDE = 1 / (1 + Z[:900].clip(-3) / 4), np.arange(3000) % 2
TABLES = {
    "twelve rows": ([Z[:12], W[:12]], ["all 12 rows", "embeds the raw rows", "any bump may be"]),
    "five rows": ([Z[:5]], ["all 5 rows", "no separate groups"]),
    "fees": ([np.repeat([9.99, 49.99], 150)], ["only 2 values", "9.99 (50%) and 49.99 (50%)"]),
    "mostly zero": ([np.maximum(Z - 1, 0)], ["point mass at exactly 0 (8", "does not embed"]),
    "skewed": ([np.exp(3 * Z), np.exp(2 * Z + W / 3)], ["near 0,", "log(“b”) against log(“a”)"]),
    "price": ([PRICE], [f"negative reciprocal has {stats.skew(-1 / PRICE):.2f}".replace("-", "−")]),
    "shares": ([rng.beta(1, 1.2, 500)], ["below 0 or above 1"]),
    "years": ([np.round(1895 + 9 * Z[:400])], ["Median 1895", "near 189"]),
    "offset, tiny": ([1.7e9 + Z[:300], 1e-9 * W[:300]], ["Least 1,699,999,996.", "no separate"]),
    "outlier": ([np.r_[Z[:200], Z[:200] + 9, 1e9]], ["pass over 1 row", "2 groups", "Group 2 200"]),
    "coded": ([np.r_[Z[:90], [-999] * 9]], ["9 rows with −999, which looks like a code"]),
    "money": ([[f"${v:,.2f}" for v in 5000 + 99 * Z[:50]]], ["a ($)"]),
    "reversed": ([Z + 4 * SIDE, W / 3 - Z + 4 * SIDE, SIDE], ["reverses the trend", "Commonest c"]),
}


def bare(*columns):
    table = dict(zip("abc", columns, strict=False))
    return page(examine(table, *table), pictured=False, script="")


def words(html):
    return " ".join(unescape(re.sub(r"(?s)<(form|style).*?</\1>|<.*?>", " ", html)).split())


@pytest.mark.parametrize("kind", TABLES)
def test_the_page_tells_the_truth_about_any_table(kind):
    columns, phrases = TABLES[kind]
    text = words(bare(*columns))
    assert [phrase for phrase in phrases if phrase not in text] == [], text
    assert not re.search(r"\b(nan|inf)\b", text)


def longest_list(node):
    parts = node.values() if isinstance(node, dict) else node if isinstance(node, list) else []
    return max([len(node) * isinstance(node, list), *map(longest_list, parts)] if parts else [0])


@pytest.mark.parametrize(("n", "embedded"), [(2000, True), (2001, False)])
def test_the_rows_are_embedded_only_when_the_page_says_so(n, embedded):
    html = bare(Z[:n] + 8 * SIDE[:n], W[:n] + 8 * SIDE[:n], SIDE[:n])
    figures = re.findall(r'<script type="application/json">(.*?)</script>', html)
    assert (max(longest_list(json.loads(figure)) for figure in figures) >= n / 2) == embedded
    assert ("This page embeds the raw rows" in html) == embedded


def test_it_needs_no_pandas_scipy_or_converter():
    code = """import sys
sys.modules |= dict.fromkeys(["pandas", "scipy", "sklearn", "PIL", "vl_convert", "yaml"])
from kdelib import read_columns, study
table = read_columns("data/penguins.csv")
found = study.examine(table, "flipper length mm", "body mass g", "species")
assert "altair" not in sys.modules
print(study.page(found, pictured=False, script="given()").count('<form class="kde-figure'))
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout == "6\n", done.stderr


def test_in_a_notebook_the_findings_are_the_report(tmp_path, visit):
    (file := tmp_path / "cell.html").write_text(
        '<meta charset="utf-8">' + examine({"$a$": Z[:40]}, "$a$")._repr_html_(), encoding="utf-8"
    )
    tab = visit(file.as_uri())
    report = tab.frame_locator("iframe")
    assert "“$a$” has" in report.locator("main").inner_text()
    report.locator(".kde-live :is(svg, canvas)").first.wait_for()
    tab.wait_for_function("document.querySelector('iframe').offsetHeight > 1200")


def test_the_rest_beside_a_point_mass_may_be_densest_at_its_end():
    rain = np.r_[np.zeros(570), 0.1 + np.random.default_rng(0).gamma(0.6, 6, 430).round(1)]
    summary = " ".join(wording.summary(examine({"rain": rain}, "rain")))
    assert "piles up at 0. The rest has one peak, at its lower end" in summary
