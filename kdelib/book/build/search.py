"""A search index of what a reader sees. Quarto's holds hidden text, code and controls too."""

import html
import json
from collections import defaultdict
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser

NOT_PROSE = (
    "script, style, nav, header, form, button, textarea, svg, pre, details, annotation, "
    "h2, [hidden], .hidden, [style*='display: none']"
)


def clean_index(site: Path) -> None:
    """Rewrite the text of each entry in search.json, and copy it as a script for use from disk."""
    index = site / "search.json"
    entries = json.loads(index.read_bytes())
    pages = defaultdict(list)
    for entry in entries:
        page, _, section = entry["href"].partition("#")
        pages[page].append((section, entry))
    for page, parts in pages.items():
        passages = _passages(site / page, {section for section, _ in parts})
        for section, entry in parts:
            entry["text"] = html.escape(passages.get(section, ""), quote=False)
    text = json.dumps([entry for entry in entries if entry["text"]])
    index.write_text(text)
    index.with_suffix(".js").write_text(f"window.searchEntries = {text};")


def _passages(page: Path, sections: set[str]) -> dict[str, str]:
    """The prose of each of `sections` by its id, and under "" all the rest."""
    main = LexborHTMLParser(page.read_bytes()).css_first("main") if page.exists() else None
    if main is None:
        return {}
    for part in main.css(NOT_PROSE):
        part.remove(recursive=False)
    passages = {}
    for section in main.css("section[id]"):
        if section.id in sections:
            passages[section.id] = section.text()
            section.remove(recursive=False)
    return {key: " ".join(text.split()) for key, text in (passages | {"": main.text()}).items()}
