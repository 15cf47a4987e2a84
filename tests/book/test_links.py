"""Links to a chapter's materials and to hosts of notebooks, and the settings behind them."""

from urllib.parse import parse_qs, urlsplit

import pytest

from kdelib.book.build.links import page_links
from kdelib.book.build.settings import pages, read_settings

BOOK = {"chapters": ["index.qmd", "week 1/one.qmd"], "site-url": "https://example.org/stats"}
BRANCH = "https://github.com/dept/stats/tree/main/docs"


def links(hosts, book=BOOK):
    return dict(page_links({"book": book, "hosted-notebooks": hosts})["week 1/one.qmd"])


def test_colab_opens_the_notebook_in_the_published_branch():
    assert links({"colab": True, "branch": BRANCH})["Open in Colab"] == (
        "https://colab.research.google.com/github/dept/stats/blob/main/docs/notebooks/one.ipynb"
    )


def test_a_hub_pulls_the_branch_or_else_fetches_the_notebook():
    def parts(hosts):
        address = urlsplit(links({"hub": "https://hub.example.org/"} | hosts)["Open in JupyterHub"])
        return address.path, parse_qs(address.query)

    assert parts({}) == (
        "/hub/user-redirect/lab",
        {"fromURL": ["https://example.org/stats/notebooks/one.ipynb"]},
    )
    path, query = parts({"branch": BRANCH})
    assert path == "/hub/user-redirect/git-pull"
    assert query == {
        "repo": ["https://github.com/dept/stats"],
        "branch": ["main"],
        "urlpath": ["lab/tree/stats/docs/notebooks/one.ipynb"],
    }


@pytest.mark.parametrize(
    ("hosts", "address", "complaint"),
    [
        ({"colab": True}, "https://example.org", "only from GitHub"),
        ({"hub": "https://hub.example.org"}, None, "needs the site's address"),
        ({"hub": "hub.example.org"}, "https://example.org", "hub must start with https"),
        ({"binder": True}, "https://example.org", "may set colab, hub and branch"),
        ({"branch": "gh-pages"}, "https://example.org", "branch must be like"),
        ({}, "example.org", "site-url must start with https"),
    ],
)
def test_a_setting_that_would_make_a_dead_link_is_refused(hosts, address, complaint):
    with pytest.raises(ValueError, match=complaint):
        links(hosts, BOOK | {"site-url": address})


def test_profiles_and_metadata_files_add_their_chapters(tmp_path, monkeypatch):
    (tmp_path / "_quarto.yml").write_text("metadata-files: [list.yml]\nprofile: {default: a}")
    (tmp_path / "list.yml").write_text("book: {chapters: [index.qmd, '---']}")
    (tmp_path / "_quarto-a.yml").write_text("book: {chapters: [a.qmd]}")
    (tmp_path / "_quarto-b.yml").write_text("book: {chapters: [{part: B, chapters: [b.md]}]}")
    monkeypatch.delenv("QUARTO_PROFILE", raising=False)
    assert pages(read_settings(tmp_path)) == ["index.qmd", "a.qmd"]
    (tmp_path / "_environment").write_text('QUARTO_PROFILE="b"\n')
    assert pages(read_settings(tmp_path)) == ["index.qmd", "b.md"]
    monkeypatch.setenv("QUARTO_PROFILE", "a")
    assert pages(read_settings(tmp_path)) == ["index.qmd", "a.qmd"]
