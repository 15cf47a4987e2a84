import contextlib
import warnings

import numpy as np
import pytest

from kdelib.tables.values import TableWarning

ROWS = "A,120,1.5\nB,341,2.25\nC,95,7\n"


@pytest.mark.parametrize(
    ("body", "line"),
    [
        (ROWS + "Total,556,10.75\nSource: the census, 2020\n", 5),
        (ROWS + "Total,556,10.75\nFrom the census,,\n", 5),
        (ROWS + "Total,556,10.75\nAverage,185.3,3.58\n", "[56]"),
        (ROWS + "Typical,185.3,3.58\nEverything,556,10.75\n", 6),
        (ROWS + "Average,185.3,3.58\n", 5),
        ("A,10,1\nB,17,9\nC,90,2\nMedian,17,2\n", 5),
        (ROWS + ",556,\n", 5),
        (ROWS + "All,556,3.58\n", 5),
        (ROWS + "All regions,557,10.8\n", 5),
        (ROWS + "Summe,9999,1\n", 5),
        (ROWS + "Yhteensä,556,10.75\n", 5),
        ("Norway,556,10.75\n" + ROWS, 2),
        (ROWS * 3 + "World,3336,64.5\n" + ROWS * 3, 11),
        (ROWS + "East total,556,10.75\n" + ROWS + "West total,556,10.75\n" + ROWS * 2, 5),
        ("A,$120,1%\nB,$341,2%\nC,$95,7%\n,$556,10%\n", 5),
    ],
)
def test_a_row_of_totals_is_refused(columns, body, line):
    with pytest.raises(ValueError, match=f"line {line}, .* looks like totals"):
        columns("place,n,x\n" + body)


def test_totals_with_no_column_of_labels(columns):
    with pytest.raises(ValueError, match=r"line 5, \['63', '21'\], looks like totals"):
        columns("a,b\n12,5\n30,7\n21,9\n63,21\n")


@pytest.mark.parametrize(
    "text",
    [
        "v\n1\n2\n3",
        "v,w,z\n1,2,10\n2,4,20\n3,6,30",
        "v\n1\n1\n2\n4\n8\n16\n32\n64\n128",
        "party,share\nA,50\nB,30\nC,20",
        "film,v\nJaws,12\nAlien,31\nTotal Recall,20",
        "v,w\n0,0\n0,0\n0,0",
    ],
)
def test_a_sum_by_chance_is_data(columns, text):
    assert {len(column) for column in columns(text).values()} == {text.count("\n")}


@pytest.mark.parametrize(
    "text",
    [
        "v\n120\n340\n95\n555",
        "firm,v\nTotal,100\nShell,120\nBP,95",
        "v\n37\n9\n6\n4\n3\n2\n2\n2" + "\n1" * 9,
    ],
)
def test_a_doubtful_row_is_kept_and_named(columns, text):
    with pytest.warns(TableWarning, match="may be a row of totals"):
        assert len(columns(text)["v"]) == text.count("\n")


def test_random_tables_are_read_and_their_totals_are_not(columns):
    rng, passed = np.random.default_rng(0), {False: 0, True: 0}
    for _ in range(100):
        rows = rng.integers(1, rng.choice([30, 300]), (rng.integers(4, 12), 2)).tolist()
        for totalled in passed:
            lines = [f"{a},{b}" for a, b in rows + [np.sum(rows, axis=0)] * totalled]
            with warnings.catch_warnings(action="ignore"), contextlib.suppress(ValueError):
                passed[totalled] += bool(columns("\n".join(["a,b", *lines])))
    assert passed == {False: 100, True: 0}
