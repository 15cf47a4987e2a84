import html
import string

import numpy as np
import pandas as pd
import pytest

from kdelib.book import source
from kdelib.book.build.settings import book_colors
from kdelib.book.prose import escape, raw, table
from kdelib.transforms import power


def test_escaped_text_has_no_active_character_and_reads_the_same():
    text = f"a {string.punctuation} é"
    assert html.unescape(escape(text)) == text
    assert set(escape(text)) & set(string.punctuation) == set("&#;")


def test_a_raw_block_outfences_its_contents():
    assert raw("html", "a ```` b").startswith("```````{=html}\n")


def cells(frame):
    rows = html.unescape(table(frame)).splitlines()
    return [[cell.strip() for cell in row.split("|")[1:-1]] for row in rows]


def test_a_table_aligns_numbers_and_leaves_gaps_empty():
    frame = pd.DataFrame({"name": ["a", None], "year": [1999, 2000], "x": [1200.5, np.nan]})
    header, rules, *body = cells(frame)
    assert (header, rules) == (["name", "year", "x"], [":--", "--:", "--:"])
    assert body == [["a", "1999", "1,200.5"], ["", "2000", ""]]


def test_a_table_keeps_an_index_that_means_something_and_small_numbers():
    assert cells(pd.DataFrame({"p": [1 / 3, 2e-9]}, index=["u", "v"]))[2:] == [
        ["u", "0.3333"],
        ["v", "2e-09"],
    ]


def test_a_long_table_says_what_it_left_out():
    assert table(pd.DataFrame({"x": range(100)})).endswith("40 more rows.")


def test_a_listing_is_real_code_with_a_short_docstring():
    code = source(power).code
    assert code.startswith("def power(")
    assert "Examples" in power.__doc__
    assert "Examples" not in code
    compile(code, "listing", "exec")


@pytest.mark.parametrize("colors", [{"accent": "blue"}, {"estimat": "#000000"}, {"data": None}])
def test_a_wrong_colour_is_named(colors):
    with pytest.raises(ValueError, match=next(iter(colors))):
        book_colors({"colors": colors})
