"""The report in the page is the command's."""

import re

import numpy as np
import openpyxl
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks.cells import PATIENCE
from kdelib.book.report import report

WORDS = """(home, page) => [...(page ? new DOMParser().parseFromString(page, "text/html") : home)
    .querySelectorAll("li, p, th, td")].map(part => part.textContent)"""
SHOWN = "home => !('busy' in home.dataset) && home.querySelector('.kde-report > *, .kde-error')"


@pytest.fixture(scope="module")
def home(browser, address):
    page = browser.new_page(viewport={"width": 375, "height": 700}, color_scheme="dark")
    page.goto(address + "figures.html")
    yield page.locator(".kde-your-data")
    page.close()


def wait(home):
    home.page.wait_for_function(SHOWN, arg=home.element_handle(), timeout=PATIENCE, polling=100)


def give(home, file):
    home.locator("[type=file]").set_input_files(file)
    wait(home)


def assert_as_the_command(home, file, *names, **options):
    page = report(file, *names, output=file.with_name("report.html"), **options)
    assert home.locator(".kde-error").all_text_contents() == []
    shown = home.locator(".kde-report")
    assert shown.evaluate(WORDS) == shown.evaluate(WORDS, page.read_text(encoding="utf-8")) != []


def test_a_large_table_gets_the_commands_findings_and_is_sent_nowhere(home, tmp_path):
    """Large enough that the product of two counts is past the page's 32-bit integers."""
    rng, n = np.random.default_rng(0), 70_000
    x, kind = rng.lognormal(size=n), rng.integers(3, size=n)
    rows = np.c_[x, np.log(x) + 9 * kind + rng.normal(size=n), kind]
    np.savetxt(file := tmp_path / "big.csv", rows, "%.7f,%.7f,%d", header="a,b,c", comments="")
    requests = []
    home.page.context.on("request", lambda request: requests.append(request))
    give(home, file)
    assert_as_the_command(home, file, "a", "b")
    home.get_by_label("Groups (by)").select_option("c")
    wait(home)
    assert_as_the_command(home, file, "a", "b", "c")
    fetched = [request for request in requests if request.url.startswith("http")]
    assert all(r.method == "GET" and re.search(r"/kdelib-live/[\w.-]+$", r.url) for r in fetched)


def test_a_column_of_row_numbers_is_passed_over(home, tmp_path):
    rows = "".join(f"{i + 1},{i * i},{i * 7 % 31}\n" for i in range(40))
    (file := tmp_path / "numbered.csv").write_text("row,a,b\n" + rows)
    give(home, file)
    assert_as_the_command(home, file, "a", "b")


def test_a_workbook_offers_its_sheets(home, tmp_path):
    book = openpyxl.Workbook()
    for sheet, name in [(book.active, "first"), (book.create_sheet("More"), "second")]:
        for row in [[name], *([i * i / 4] for i in range(30))]:
            sheet.append(row)
    book.save(file := tmp_path / "two sheets.xlsx")
    give(home, file)
    expect(home.get_by_role("alert")).to_contain_text("there are numbers in ['More'] too")
    home.get_by_label("Sheet").select_option("More")
    wait(home)
    assert_as_the_command(home, file, "second", sheet="More")


def test_text_stays_text_and_the_report_can_be_saved(home, visit, tmp_path):
    name = "<img src=x onerror=alert(1)></script>Größe"
    rows = "".join(f"<b>{i % 2};{i},5\n" for i in range(40))
    (file := tmp_path / "odd.csv").write_bytes(f"kind;{name}\n{rows}".encode("cp1252"))
    give(home, file)
    assert_as_the_command(home, file, name)
    assert home.locator("img[src=x]").count() == 0
    assert home.page.evaluate("document.documentElement.scrollWidth") <= 375
    parts = {"include": [[".kde-your-data"]], "exclude": [[".kde-live"]]}
    axe = Axe().run(home.page, parts, {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]})
    assert [violation["id"] for violation in axe.response["violations"]] == []
    with home.page.expect_download(timeout=PATIENCE) as saving:
        home.get_by_role("button", name="Save the report").click()
    saving.value.save_as(saved := tmp_path / saving.value.suggested_filename)
    assert saved.name == "odd-report.html"
    page = visit(saved.as_uri())
    page.locator("form.kde-figure").first.scroll_into_view_if_needed()
    page.locator(".kde-is-live").first.wait_for()
    assert name in page.locator("li").first.text_content()


def test_pasted_columns_and_a_dropped_file(home):
    text = "day\tmm\n" + "".join(f"d{i}\t{i % 17}\n" for i in range(40))
    home.get_by_role("textbox").fill(text)
    expect(home).to_contain_text("from the pasted text", timeout=PATIENCE)
    expect(home.get_by_label("Column (x)")).to_have_value("mm")
    drop = """(home, text) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], "rain.tsv"));
        home.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }"""
    home.evaluate(drop, text)
    expect(home).to_contain_text("from the file “rain.tsv”", timeout=PATIENCE)


@pytest.mark.parametrize("text", ["a\n" + "1\n" * 9, "a\n" + "x\ny\n" * 9, '{"a": [1, 2]}', ""])
def test_refusals_are_the_commands(home, tmp_path, text):
    (file := tmp_path / "bad.csv").write_text(text)
    with pytest.raises(ValueError) as refusal:
        report(file, "a", output=tmp_path / "report.html")
    give(home, file)
    assert home.locator(".kde-error").text_content() == str(refusal.value)
    expect(home.get_by_role("button", name="Save the report")).to_be_hidden()


def test_too_large_a_file_is_refused_with_no_python(visit, address, tmp_path):
    with (file := tmp_path / "huge.csv").open("wb") as stream:
        stream.truncate(50_000_001)
    page = visit(address + "figures.html")
    give(page.locator(".kde-your-data"), file)
    assert "limit of 50 MB" in page.locator(".kde-error").text_content()
    assert page.workers == []
