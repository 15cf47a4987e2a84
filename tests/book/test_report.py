"""`kdelib report`: the whole command, on a few files."""

import gzip
import re
import tempfile

import numpy as np
import pandas as pd
import pytest

from benchmarks.browser import live_figures
from kdelib.book.cli import main

Z, W = np.random.default_rng(0).normal(size=(2, 3000))


def test_the_page_is_one_light_live_file_in_which_names_stay_text(tmp_path, visit, monkeypatch):
    names = ["<script>alert(1)</script> *a*", "{{< env HOME >}} $x^2$ `{python} 1` @fig-a \\"]
    group = np.arange(3000) % 2
    table = pd.DataFrame({names[0]: Z + 9 * group, names[1]: W.astype(object), "secret": "hush"})
    table["by"] = np.where(W > 0, "</script><b>'up'", '"]+alert(3)+["')
    table.iloc[7, 1] = "<img src=x onerror=alert(2)>"
    table.to_csv(tmp_path / "my <i>table.csv", sep=";", index=False)
    monkeypatch.chdir(tmp_path)
    main(["report", "my <i>table.csv", "--x", names[0], "--y", names[1], "--by", "by"])

    (file,) = tmp_path.glob("*.html")
    page = visit(file.as_uri(), width=375)
    text = page.locator("body").inner_text()
    for words in [
        *names,
        "my <i>table.csv",
        "1 row with text, such as “<img src=x",
        "2 groups",
        "<b>'up'",
    ]:
        assert words in text
    assert len(list(live_figures(page))) == 6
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


def test_an_earlier_report_is_replaced_and_nothing_else_is_left(tmp_path, monkeypatch):
    pd.DataFrame({"a": Z[:50]}).to_csv(source := tmp_path / "a.csv.gz", index=False)
    released = '<!DOCTYPE html>\n<html><head>\n<meta name="kdelib" content="report">'
    (output := tmp_path / "out.html").write_text(released)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "no such folder"))
    for _ in range(2):
        main(["report", str(source), "--x", "a", "-o", str(output)])
    assert "We use all 50 rows" in output.read_text(encoding="utf-8")
    assert set(tmp_path.iterdir()) == {source, output}


def test_the_output_is_checked_before_the_file_is_read(tmp_path):
    (blocker := tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(SystemExit, match=r"Cannot write .*notes\.txt is read-only, or is not a"):
        main(["report", "absent.csv", "--x", "a", "-o", str(blocker / "new" / "out.html")])


def test_it_overwrites_nothing_but_a_report_and_lists_the_columns(tmp_path):
    (source := tmp_path / "a.csv").write_text(
        content := 'a,<meta name="kdelib" content="report">\n' + "1,2\n3,5\n" * 5
    )
    with pytest.raises(SystemExit, match="is not an earlier report"):
        main(["report", str(source), "--x", "a", "-o", str(source)])
    assert source.read_text() == content
    source.write_text("a,b\n" + "1,2\n3,5\n" * 5)
    with pytest.raises(SystemExit, match="The columns are 'a', 'b'"):
        main(["report", str(source), "--x", "c", "-o", str(tmp_path / "out.html")])
