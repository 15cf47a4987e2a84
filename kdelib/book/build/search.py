"""A search index of what a reader sees. Quarto's holds hidden text, code and controls too."""

import html
import json
from functools import cache
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser

NOT_PROSE = (
    "script, style, nav, header, form, button, textarea, svg, pre, details, annotation, "
    "h2, [hidden], .hidden, [style*='display: none']"
)


def clean_index(site: Path) -> None:
    """Rewrite the text of each entry in search.json, and copy it as a script for use from disk."""
    index, passages = site / "search.json", cache(_passages)
    entries = json.loads(index.read_bytes())
    for entry in entries:
        page, _, section = entry["href"].partition("#")
        entry["text"] = html.escape(passages(site / page).get(section, ""), quote=False)
    text = json.dumps([entry for entry in entries if entry["text"]])
    index.write_text(text)
    index.with_suffix(".js").write_text(f"window.searchEntries = {text};")


def _passages(page: Path) -> dict[str, str]:
    """The prose of each section by its id, and under "" all that is in no section."""
    main = LexborHTMLParser(page.read_bytes()).css_first("main") if page.exists() else None
    if main is None:
        return {}
    for part in main.css(NOT_PROSE):
        part.remove(recursive=False)
    passages = {}
    for section in main.css("section.level2, section.footnotes"):
        passages[section.id or ""] = section.text()
        section.remove(recursive=False)
    return {key: " ".join(text.split()) for key, text in (passages | {"": main.text()}).items()}
