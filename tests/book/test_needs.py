"""A notebook gets the hidden code and the files that it needs, and no others."""

import pytest

from kdelib.book.build.needs import needed_files, runnable
from kdelib.book.build.published import Cell, Page


def page(hidden, shown, files=(), exercise=""):
    cells = [Cell(hidden, False, True, False, list(files)), Cell(shown, True, True, False, [])]
    return Page("one.qmd", "# One", 0, True, cells, [], exercise, "", [], [])


@pytest.mark.parametrize(
    ("hidden", "shown", "kept"),
    [
        ("import numpy as np\nANSWER = 42", "np.ones(2)", "import numpy as np"),
        ("a = 1\nb = a + 1\nkey = b\nassert b == 2", "print(b)  # the key", "a = 1\nb = a + 1"),
        ("marks = [60]", "plot(title='marks')", ""),
        ("key = [x for x in 'abc']", "x = 1; x", ""),
        ("def key():\n    x = 42", "x = 1; x", ""),
        ("limit = 3", "table.query('a < @limit')", None),
        ("rows = [2, 1]\nrows.sort()\nrows[0] = 5", "rows", None),
        ("%matplotlib inline\nfrom math import pi as half", "%time half", None),
        ("from math import *", "pi", None),
        ("k = 2\n@print\ndef f():\n    return k", "f", None),
        ("a = 1; b = 2", "a + b", None),
        ("rows = []\nfor i in range(2):\n    rows.append(i)", "rows", None),
        ("import random\nrandom.seed(1)", "random.random()", None),
        ("rows = []\nfill(rows)", "rows", None),
    ],
)
def test_hidden_code_is_kept_only_where_shown_code_depends_on_it(hidden, shown, kept):
    assert runnable(page(hidden, shown))[hidden].code == (hidden if kept is None else kept)


def test_a_table_that_only_the_text_uses_is_not_handed_out(tmp_path):
    names = [f"data/{name}.csv" for name in ("marks", "tips", "tips2", "week1")]
    (tmp_path / "data").mkdir()
    for name in ["_quarto.yml", *names]:
        (tmp_path / name).write_text("")
    hidden = "marks = read('data/marks.csv')\ntips = read('data/tips.csv')"
    built = page(hidden, "tips.mean()", names[:2], "Load week1.csv. It is worth 5 marks.")
    assert needed_files(tmp_path, built) == ["data/tips.csv", "data/week1.csv"]
