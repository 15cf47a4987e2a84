"""`kdelib report`: its chapter on many kinds of table, and the whole command on a few."""

import gzip
import pickle
import re

import numpy as np
import pandas as pd
import pytest
from IPython.core.interactiveshell import InteractiveShell

from benchmarks.browser import live_figures
from kdelib.book.cli import main
from kdelib.book.report import template
from kdelib.charts import as_figure
from kdelib.figures.pictures import pictures
from kdelib.study import select

rng = np.random.default_rng(0)
Z, W = rng.normal(size=(2, 3000))
TABLES = {
    "twelve rows": ([Z[:12], W[:12]], ["all 12 rows", "embeds the raw rows", "any bump may be"]),
    "five rows": ([Z[:5]], ["all 5 rows", "no separate groups"]),
    "ratings": ([rng.integers(1, 6, 400), rng.integers(0, 2, 400)], ["5 distinct", "no separate"]),
    "mostly zero": ([np.maximum(Z - 1, 0)], ["The single value 0 holds 8", "does not embed"]),
    "skewed": (
        [np.exp(3 * Z), np.exp(2 * Z + W / 3)],
        ["Its logarithm", "Try the log of", "no sep"],
    ),
    "negative": ([-np.exp(Z[:300]), W[:300]], ["no logarithm", "no separate groups"]),
    "shares": ([rng.beta(0.7, 0.9, 500)], ["close to 0 and 1"]),
    "offset, tiny": ([1.7e9 + Z[:300], 1e-9 * W[:300]], ["near 1,699,999,999.", "no separate"]),
    "outlier": ([np.r_[Z[:200], Z[:200] + 9, 1e9]], ["keep 1 row with", "stay apart is 2,"]),
    "on a line": ([np.arange(60), np.arange(60)], ["no clear bulge", "no separate groups"]),
    "gappy": ([np.where(Z > 1, np.nan, Z)[:99], W[:99]], [f"out {np.sum(Z[:99] > 1)} rows with a"]),
}


@pytest.mark.parametrize("kind", TABLES)
def test_the_chapter_draws_and_tells_the_truth_about_any_table(kind, tmp_path, monkeypatch):
    columns, phrases = TABLES[kind]
    table = pd.DataFrame(dict(zip("ab", columns, strict=False)))
    (tmp_path / "selection.pickle").write_bytes(pickle.dumps(select(table, list(table), "a test")))
    monkeypatch.chdir(tmp_path)
    shown, shell = [], InteractiveShell()
    shell.push({"display": lambda *parts: shown.extend(parts)})
    for cell in re.findall(r"(?ms)^```\{python\}\n(.*?)^```", template())[1:]:
        outcome = shell.run_cell(cell)
        outcome.raise_error()
        shown.append(outcome.result)
    figures = [
        as_figure(part) for part in shown if hasattr(part, "to_html") and "params" in dir(part)
    ]
    assert len(figures) == 3 + len(columns)
    assert all(pictures(figure, figure.panels[0]) for figure in figures)
    text = " ".join(part.text for part in shown if hasattr(part, "_repr_markdown_"))
    assert [phrase for phrase in phrases if phrase not in text] == [], text
    assert not re.search(r"\b(nan|inf)\b", text)


def test_the_page_is_one_light_live_file_in_which_names_stay_text(tmp_path, visit, monkeypatch):
    names = ["<script>alert(1)</script> *a*", "{{< env HOME >}} $x^2$ `{python} 1` @fig-a \\"]
    group = np.arange(3000) % 2
    table = pd.DataFrame({names[0]: Z + 9 * group, names[1]: W.astype(object), "secret": "hush"})
    table.iloc[7, 1] = "<img src=x onerror=alert(2)>"
    table.to_csv(tmp_path / "my <i>table.csv", sep=";", index=False)
    monkeypatch.chdir(tmp_path)
    main(["report", "my <i>table.csv", "--x", names[0], "--y", names[1]])

    (file,) = tmp_path.glob("*.html")
    page = visit(file.as_uri(), width=375)
    text = page.locator("body").inner_text()
    for words in [*names, "my <i>table.csv", "1 row with text, such as “<img src=x", "apart is 2,"]:
        assert words in text
    assert len(list(live_figures(page))) == 5
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    html = file.read_text(encoding="utf-8")
    assert "hush" not in html and "Exercise" not in text and "Predict" not in text
    assert (
        len(
            gzip.compress(
                re.sub(r"(?s)<script(?! type=.application/json).*?</script>", "", html).encode()
            )
        )
        < 300_000
    )


def test_one_column_and_a_second_run_over_the_first(tmp_path):
    pd.DataFrame({"a": Z[:50]}).to_csv(source := tmp_path / "a.csv.gz", index=False)
    (output := tmp_path / "out.html").write_text('<meta name="kdelib" content="report">')
    main(["report", str(source), "--x", "a", "-o", str(output)])
    html = output.read_text(encoding="utf-8")
    assert html.count('class="kde-figure"') == 4 and "bulge rule" not in html


def test_it_overwrites_nothing_but_a_report_and_lists_the_columns(tmp_path):
    (source := tmp_path / "a.csv").write_text(content := "a,b\n" + "1,2\n3,5\n" * 5)
    with pytest.raises(SystemExit, match="is not an earlier report"):
        main(["report", str(source), "--x", "a", "-o", str(source)])
    assert source.read_text() == content
    with pytest.raises(SystemExit, match="The columns are 'a', 'b'"):
        main(["report", str(source), "--x", "c", "-o", str(tmp_path / "out.html")])
