"""Separators, notes, headers and row names, as other programs write them."""

import csv
import io
import itertools
import random

import numpy as np
import pandas as pd
import pytest

from kdelib.tables.grid import split
from kdelib.tables.values import TableWarning

PEOPLE = {"height": [60, 62, 71], "weight": [212, 180, 165]}
TOWNS = pd.DataFrame(
    {
        "town": ["New York", "Oslo", "Congo, Rep.", "São Tomé", "Lima"],
        "people": [8468000, 709, 5970, 72, 10004],
        "rain": [1.25, np.nan, 1362.5, 0.875, -3.0],
        "kind": ["a", "b", "a", "c", "b"],
    }
)


def as_r_writes(table, separator, decimal="."):
    def spell(x):
        return f'"{x}"' if isinstance(x, str) else f"{x:.15g}".replace(".", decimal)

    rows = [list(table), *([str(i + 1), *row] for i, row in enumerate(table.values.tolist()))]
    return "\n".join(separator.join(map(spell, row)) for row in rows).replace("nan", "NA")


def with_thousands(table, separator, marks):
    def spell(x):
        return x if isinstance(x, str) else f"{x:,}".translate(str.maketrans(".,", marks))

    return table.map(spell).to_csv(index=False, sep=separator)


STYLES = {
    "spaces": TOWNS.to_csv(index=False, sep=" ", na_rep="NA"),
    "R": as_r_writes(TOWNS, " "),
    "R with tabs": as_r_writes(TOWNS, "\t"),
    "R in Europe": as_r_writes(TOWNS, ";", ","),
    "printed": TOWNS.to_string(),
    "blank cells": TOWNS.to_string(index=False, na_rep="", col_space=13),
    "ruled": TOWNS.to_string(index=False, na_rep=".").replace("\n", "\n" + "-" * 30 + "\n", 1),
    "a space for missing": TOWNS.to_csv(index=False, na_rep=" "),
    "all quoted": TOWNS.to_csv(index=False, quoting=csv.QUOTE_ALL).replace("\n", ",\n"),
    "American": with_thousands(TOWNS, ",", ".,"),
    "German": with_thousands(TOWNS, ";", ",."),
    "French": with_thousands(TOWNS, "\t", ",\u202f"),
}
ABOVE = [
    "",
    "Table 3: Towns, 2020\n\n",
    '# Rain, in m; see "notes\n#\n# a, b, c, d\n',
    "# note\n" * 500,
    '"Data Source","Indicators",\n\n"Last Updated Date","2024-01-01",\n\n',
    "Station: 12\nElevation: 340 m\n\n",
]


@pytest.mark.parametrize("style", STYLES)
def test_every_style_under_any_notes(columns, style):
    truth = TOWNS.astype(object).where(TOWNS.notna(), None).to_dict("list")
    for above, below in itertools.product(ABOVE, ["", "\n\nSource: the census, 2021\n"]):
        read = columns(above + STYLES[style] + below)
        read.pop("Unnamed: 0", None)
        assert read == truth, above


@pytest.mark.parametrize(
    "above",
    ["", "# ", "#", "My survey of heights\n", "A long note, which, alas, goes on\n" * 25 + "\n"],
)
@pytest.mark.parametrize("gap", [" ", "    ", ",", "\t"])
def test_numbers_that_could_run_together(columns, above, gap):
    assert columns(above + "height weight\n60 212\n62 180\n71 165\n".replace(" ", gap)) == PEOPLE


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Annual income\n60 000\n45 500", {"Annual income": [60000, 45500]}),
        ("Area (ha)\n60 152\n45 500", {"Area (ha)": [60152, 45500]}),
        ("Trip km\n1 152\n950", {"Trip km": [1152, 950]}),
        ("At: Oslo, Norway\nUnit: mm\nday rain\n1 700\n5 81", {"day": [1, 5], "rain": [700, 81]}),
        ("Gewicht in kg\n60,5\n72,3", {"Gewicht in kg": [60.5, 72.3]}),
        ('"Gewicht, kg"\n60,5\n72,3', {"Gewicht, kg": [60.5, 72.3]}),
        ("full name\nAl Bo\nCy Dee", {"full name": ["Al Bo", "Cy Dee"]}),
        ("address\n12 Main St\n5 High St", {"address": ["12 Main St", "5 High St"]}),
        ("Body mass  n\n        5  1\n        7  4", {"Body mass": [5, 7], "n": [1, 4]}),
        ("| a | b |\n|---|---|\n| 1 | 2 |\n| 3 | 5 |", {"a": [1, 3], "b": [2, 5]}),
        ("[kg],[m]\n1,2\n3,5", {"[kg]": [1, 3], "[m]": [2, 5]}),
        ("name,marks\nA,1;2;3\nB,4;5;6", {"name": ["A", "B"], "marks": ["1;2;3", "4;5;6"]}),
        ("k,25%,50%\nA,1,2\nB,3,5", {"k": ["A", "B"], "25%": [1, 3], "50%": [2, 5]}),
        ("# c v\nA nan\nB 2\nC 5", {"c": ["A", "B", "C"], "v": [None, 2, 5]}),
        ("#,v\n1,2\n2,5", {"#": [1, 2], "v": [2, 5]}),
        ("# of cats,v\n1,2\n3,5", {"# of cats": [1, 3], "v": [2, 5]}),
        ("#id\tname\nab\tx\ncd\ty", {"id": ["ab", "cd"], "name": ["x", "y"]}),
        ("ink,v\n#fff,1\n#000,5", {"ink": ["#fff", "#000"], "v": [1, 5]}),
        ("c,v\nA,1\nB,7\n* C,5\nNew D,", {"c": ["A", "B", "* C", "New D"], "v": [1, 7, 5, None]}),
        ("country,2020\nA,1500\nB,2700", {"country": ["A", "B"], "2020": [1500, 2700]}),
        (",Unnamed: 0\n0,7\n1,9", {"Unnamed: 0.1": [0, 1], "Unnamed: 0": [7, 9]}),
        ("id\tx\n1\t5\t\n2\t7\t", {"id": [1, 2], "x": [5, 7]}),
        ('"h"\t"z"\n"a"\t6\t\n"b"\t7\t', {"Unnamed: 0": ["a", "b"], "h": [6, 7], "z": [None] * 2}),
        ("zip,well\n01001,1E1\n10001,2E3", {"zip": ["01001", "10001"], "well": ["1E1", "2E3"]}),
        ("a,b,c\n1e1,1E1,05.5\n2e3,2.5,1", {"a": [10, 2000], "b": [10, 2.5], "c": [5.5, 1]}),
        (f"a,b\n{10**22},{2**53 + 1}\n1,-2", {"a": [str(10**22), "1"], "b": [2**53 + 1, -2]}),
        ("a,b\nTRUE,true\nFALSE,", {"a": [True, False], "b": [True, None]}),
        (
            f"a,b\n{'é' * 99}1,1\n{'é' * 99}2,5",
            {"a": ["é" * 99 + "1", "é" * 99 + "2"], "b": [1, 5]},
        ),
    ],
)
def test_files_that_look_like_something_else(columns, text, expected):
    assert columns(text) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Region,Sales,Costs\n,2020,2020\nN,5,6\nS,7,9", "lines 1 and 2 both look like headers"),
        ("Sales,Costs\n2020,2021\n5,6\n7,9", "lines 1 and 2 both look like headers"),
        ("who age\nAl unknown\nBo 4\nCy 6\nDi 7", "lines 1 and 2 both look like headers"),
        ("miles km\n100 161\n70 113", "'100 161' under 'miles km' may be one number or two"),
        ("date temp\n2020-01-01 10:00 3.5\n2020-01-02 11:00 4.5", "put quotes round values"),
        ("A,$5\nB,$6\nC,$8", "line 1 should name the columns"),
        ("A,2020\nB,2019\nC,2001", "line 1 should name the columns"),
        ("Gewicht, kg\n60,5\n72,3", "'60,5' under 'Gewicht, kg' may be one number or two"),
        ("a\tb\nx\t1.234\ny\t12.468\nz\t987", r"'1.234' in column 'b' .* \(line 2\)"),
        ("a;b\nx;1,234\nz;987", r"'1,234' in column 'b' .* \(line 2\)"),
        ("mpg\tnote\nFiat\t21\t\nAudi\t18\t", "'Fiat' may be the row's name or its 'mpg'"),
        ("a,b\n1,5,2\n2,3,4\n3,1,1", "line 2 has 3 cell"),
        ("x y\n60 212\n70\n62 180\n61 100", "line 3 has 1 cell"),
        ("a,b\n1,2\n3,5\n\nc,d\n5,6\n7,9", "line 5 looks like another header"),
        ("a,b\n1,2\n3,5\na,b\n5,6\n7,9", "line 4 looks like another header"),
        ('[{"a": 1}, {"a": 2}]', "it is JSON"),
        ('{"a": 1}\n{"a": 2}', "it is JSON"),
        ("[\n  [1, 2],\n  [3, 4]\n]", "it is JSON"),
        ("<!DOCTYPE html>\n<p>Not found</p>", "it is HTML"),
    ],
)
def test_two_readings_are_refused(columns, text, message):
    with pytest.raises(ValueError, match=message):
        columns(text)


def test_the_decimal_mark_settles_one_column_or_two(columns):
    assert columns("Gewicht, kg\n60,5\n72,3", decimal=",") == {"Gewicht, kg": [60.5, 72.3]}
    assert columns("h, w\n60,5\n72,3", decimal=".") == {"h": [60, 72], "w": [5, 3]}


@pytest.mark.parametrize(
    ("text", "message", "v"),
    [
        ("c,v\nA,1\nB,5\n,\nData from the bank,\nLast seen in May,", "notes from line 5", [1, 5]),
        ("v\tnote\n1\t60\t\n2\t62\t", "taken for row names", [60, 62]),
        ("v\tn\n1.234\t1\n2.345\t2", "taken for a decimal mark", [1.234, 2.345]),
        ("Site,Oslo\nLat,59.9\nLon,10.7\n\nc,v\nA,5\nB,6\nC,7\nD,9", "line 5", [5, 6, 7, 9]),
    ],
)
def test_a_likely_reading_is_announced(columns, text, message, v):
    with pytest.warns(TableWarning, match=message):
        assert columns(text)["v"] == v


@pytest.mark.parametrize("separator", ",;\t")
def test_cells_are_cut_as_the_csv_module_wrote_them(separator):
    rng = random.Random(0)
    for _ in range(100):
        cells = ["".join(rng.choices('ab1é,;\t"\n ', k=rng.randrange(6))) for _ in range(12)]
        rows = [["x", *cells[i : i + 3]] for i in range(0, 12, 3)]
        text = io.StringIO()
        csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
        expected = [[cell.strip() for cell in row] for row in rows]
        assert split(text.getvalue().encode(), separator).rows() == expected


@pytest.mark.filterwarnings("ignore::kdelib.tables.values.TableWarning")
def test_any_text_gives_a_table_or_a_refusal_of_our_own(columns):
    rng = random.Random(0)
    pieces = [*',,;\t  "#-.\n\n\n\n', "a", "b c", "1", "2.5", "2020", "NA", "$5", "Total", "1e999"]
    for _ in range(400):
        try:
            read = columns("".join(rng.choices(pieces, k=rng.randrange(25))))
        except ValueError as error:
            assert any(word in str(error) for word in ["line", "it is", "it has", "column"])
        else:
            assert len(set(map(len, read.values()))) == 1
