"""Links from the glossary and the teaching page name a place within a chapter."""

import re

import pytest

from kdelib.book.original import ORIGINAL


@pytest.mark.parametrize(
    ("page", "heading", "kind"),
    [("glossary", "Terms", "term-"), ("teaching", "Common misconceptions", "fig-")],
)
def test_every_link_names_an_anchor_that_its_chapter_has(page, heading, kind):
    text = (ORIGINAL / f"chapters/{page}.qmd").read_text("utf-8")
    section = text.split(f"## {heading}\n")[1].split("\n## ")[0]
    links = re.findall(r"\]\(([\w-]+\.qmd)#?([\w-]*)\)", section)
    assert len(links) > 10
    for chapter, anchor in links:
        assert anchor.startswith(kind), f"{page} links to the top of {chapter}"
        source = (ORIGINAL / "chapters" / chapter).read_text("utf-8")
        assert re.search(rf"#{anchor}[ }}]", source), f"{chapter} has lost #{anchor}"
