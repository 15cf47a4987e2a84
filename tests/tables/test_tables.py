import gzip
import itertools
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from kdelib import read_columns, read_table
from kdelib.tables import files as tables
from kdelib.tables.values import TableWarning

DATA = Path(__file__).parents[2] / "data"
CLEAN = pd.DataFrame(
    {
        "café": ["Zoë", "Congo, Rep.", "it’s €5; cheap", np.nan, "None"],
        "mass [kg]": [1.25, np.nan, -30.5, 1234.567, 0.001],
        "n": [1, 20, 300, 4000, 5],
    }
)
TEXT = CLEAN.to_csv(index=False, lineterminator="\n")


@pytest.fixture
def read(tmp_path):
    def save_and_read(content, **options):
        file = tmp_path / "table.csv"
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(file, **options)

    return save_and_read


@pytest.mark.parametrize("file", sorted(DATA.glob("*.csv*")), ids=lambda file: file.name)
def test_the_books_tables_read_as_in_pandas(file):
    assert_frame_equal(read_table(file), pd.read_csv(file))
    columns = read_columns(file)
    for name, column in pd.read_csv(file).items():
        expected = (
            column.fillna("").to_numpy(str) if column.dtype.kind == "O" else column.to_numpy()
        )
        np.testing.assert_array_equal(columns[name], expected)
        assert columns[name].dtype.kind == expected.dtype.kind


def test_reading_needs_neither_pandas_nor_scipy(tmp_path):
    CLEAN.to_excel(tmp_path / "a.xlsx", index=False)
    CLEAN.to_csv(tmp_path / "b.csv.gz", index=False, encoding="utf-16")
    program = """if True:
        import sys
        sys.modules.update(pandas=None, scipy=None)
        from kdelib import read_columns
        from kdelib.tables.amounts import numbers_in
        assert read_columns(sys.argv[1])["size"].sum() == 627
        assert not {"chardet", "python_calamine"} & set(sys.modules)
        for file in sys.argv[2:]:
            print(read_columns(file)["n"].sum(), numbers_in(["$5", None], "x").counts["missing"])
    """
    files = [DATA / "tips.csv", tmp_path / "a.xlsx", tmp_path / "b.csv.gz"]
    ran = subprocess.run([sys.executable, "-c", program, *files], capture_output=True, text=True)
    assert ran.stdout.split() == ["4326", "1"] * 2, ran.stderr


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(read, encoding, end):
    assert_frame_equal(read(TEXT.replace("\n", end).encode(encoding)), CLEAN)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_accent_is_far_down_the_file(read, encoding):
    assert read(("a,b\n" + "x,1\n" * 100_000 + "é,2\n").encode(encoding)).a.iloc[-1] == "é"


@pytest.mark.parametrize("name", ["faithful", "galaxies", "mammals", "penguins", "climate"])
@pytest.mark.parametrize("style", [",.", ";,", ";.", "\t.", "\t,", "|.", ",,"])
def test_separators_with_titles_and_spaces(read, name, style):
    table, (separator, decimal) = pd.read_csv(DATA / f"{name}.csv", nrows=12), style
    text = table.to_csv(index=False, sep=separator, decimal=decimal)
    titles = ["", "Survey\n\n", "Results, May 2024; draft\n\n"]
    for title, space in itertools.product(titles, ["", " "] if style != ",," else [""]):
        assert_frame_equal(read(title + text.replace(separator, separator + space)), table)


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(TEXT.encode("utf-16")),
        "A title\n" + TEXT,
        "A title,,\n,,\n" + TEXT + ",,\n,,",
        "Exported,2024-01-01\nRows,5\n\n" + TEXT,
        "sep=,\n" + TEXT,
        "\n\n" + TEXT.replace("\n", "\n  \n"),
        TEXT.replace("\n", ",\n"),
        TEXT.replace("\n", " \n").replace("Zoë", " Zoe\u0308 "),
        TEXT.replace("-30", "−30").replace("1234.567", '"1,234.567"').replace("4000", '"4,000"'),
        CLEAN.to_csv(index=False, quoting=1),
    ],
    ids=range(10),
)
def test_untidy_files_give_the_clean_table(read, content):
    assert_frame_equal(read(content), CLEAN)


@pytest.mark.parametrize("word", ["NA", "n/a", "NaN", "NULL", "None", "-", "?", "#DIV/0!", "NA "])
def test_spellings_of_missing(read, word):
    table = read(f"a,b\n1.5,2\n{word},{word}\n3,4\n")
    assert_frame_equal(table, pd.DataFrame({"a": [1.5, np.nan, 3], "b": [2, np.nan, 4]}))


@pytest.mark.parametrize(
    ("text", "options", "values"),
    [
        ("a;b\n1.234;0,5\n2.000;1\n", {}, [1234, 2000]),
        ("a;b\n1.234;0.5\n2.000;1\n", {}, [1.234, 2]),
        ("a;b\n1 234,5;1\n2,25;1\n", {}, [1234.5, 2.25]),
        ("a;b\n1,234;1\n2,000;1\n", {}, [1.234, 2]),
        ("a;b\n1.234;1\n2.000;1\n", {"decimal": ","}, [1234, 2000]),
        ("a\tb\n1,234\t1\n2,000\t1\n", {"decimal": "."}, [1234, 2000]),
        ("a;b\n" + "0;1\n" * 400 + "0.5;1\n", {}, [0] * 400 + [0.5]),
        ("a\n1,5\n2,25\n3\n", {}, [1.5, 2.25, 3]),
        ("a,1999,2000\nx,1,2\ny,3,4\n", {}, ["x", "y"]),
        (",a\n0,5\n1,6\n", {}, [5, 6]),
        ('a,b\n"two\nlines",1\n<b>,2\n', {}, ["two\nlines", "<b>"]),
        ("a,b\n7,8", {}, [7]),
        ("Sales, 2024\n\na;weight, kg\n1;0,5\n2;0,7\n3;0,9\n", {}, [1, 2, 3]),
        ("a,b\n1,x;y\n2,x;z\n3,y;z\n", {}, [1, 2, 3]),
    ],
    ids=range(14),
)
def test_values(read, text, options, values):
    assert read(text, **options)["a"].tolist() == values


@pytest.mark.parametrize("cell", ["about 5", "5 kg", "$5", '"5,5"'])
def test_a_stray_cell_is_quoted_and_nothing_is_lost(read, cell):
    with pytest.warns(TableWarning, match="Column 'a' was read as text") as caught:
        table = read(f"a,b\n1.5,1\n{cell},2\n2.5,3\n3.5,4\n4.5,5\n")
    assert cell.strip('"') in str(caught[0].message)
    assert table.a.tolist() == ["1.5", cell.strip('"'), "2.5", "3.5", "4.5"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("a,b\n", "no rows of data"),
        ("1,2\n3,4\n5,6\n", "line 1 should name the columns"),
        ("a,b\nkg,m\n1,2\n3,4\n", "lines 1 and 2 both look like headers"),
        ("a,a\n1,2\n", "more than one column is named 'a'"),
        ("a,b\n1,2\n3,4\nTotal,6\n", "looks like totals"),
        ("a;b\n1.234;1\n2.000;1\n", "'1.234' in column 'a' may have a decimal mark"),
        ("a\tb\n1,234\t1\n2,000\t1\n", "'1,234' in column 'a' may have a decimal mark"),
        ("T\n\na,b\n" + "1,2\n" * 400 + "1,2,3\n4,5\n", "line 404 has 3 cell"),
        ("a,b,c\n" + "1,2,3\n" * 400 + "1,3\n1,2,3,4\n", "line 402 has 2 cell"),
        ("a,b\n" + "1,2\n" * 400 + '"3,4\n5,6\n', "quote is out of place"),
        ("a,b\n" + "1,2\n" * 400 + "1\x002,3\n", "NUL"),
        (gzip.compress(TEXT.encode())[:-20], "damaged"),
        (b"PK\x03\x04 cut short", "damaged"),
        (np.random.default_rng(0).bytes(5000), "not a workbook, nor text"),
    ],
    ids=range(15),
)
def test_doubtful_files_are_refused_with_the_cause(read, content, message):
    with pytest.raises(ValueError, match=f"Cannot read table.csv: .*{message}"):
        read(content)


def test_a_workbook_with_notes_a_title_and_a_margin(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame({"Notes": ["Read me"]}).to_excel(book, sheet_name="notes", index=False)
        CLEAN.to_excel(book, sheet_name="data", index=False, startrow=2, startcol=1)
        book.sheets["data"]["A1"] = "A title"
    assert_frame_equal(read_table(tmp_path / "book.xlsx"), CLEAN)


def test_choosing_among_sheets(tmp_path):
    file = tmp_path / "book.xlsx"
    with pd.ExcelWriter(file) as book:
        for name, values in {"may": [1.234, 2.345], "june": [3, 4]}.items():
            pd.DataFrame({"a": values}).to_excel(book, sheet_name=name, index=False)
    with pytest.warns(TableWarning, match="june"):
        assert read_table(file, decimal=",").a.tolist() == [1.234, 2.345]
    assert read_table(file, sheet="june").a.tolist() == [3, 4]
    with pytest.raises(ValueError, match=r"sheet must be one of \['may', 'june'\]"):
        read_table(file, sheet="july")


def test_the_size_limit_holds_for_what_a_file_unpacks_to(read, tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "MOST_BYTES", 20_000)
    big = pd.DataFrame({"a": [1] * 1000, "b": "x" * 30})
    big.to_excel(tmp_path / "big.xlsx")
    text, workbook = big.to_csv().encode(), (tmp_path / "big.xlsx").read_bytes()
    assert len(workbook) < 20_000
    for content in [text, gzip.compress(text), gzip.compress(text) + gzip.compress(b"1"), workbook]:
        with pytest.raises(ValueError, match=r"over the limit of 0\.02 MB"):
            read(content)
