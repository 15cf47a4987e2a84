"""Quarto's post-render step: let the built pages work when opened from disk.

A browser will neither run a module script nor fetch JSON from there, and Quarto's pages do both.
"""

import re
from pathlib import Path

MODULES = re.compile(
    rb'<script src="([^"]*/quarto-html/)quarto\.js" type="module"></script>\s*'
    rb'<script src="[^"]*/tabsets\.js" type="module"></script>'
)


def finish(site: Path) -> None:
    """Give the pages in `site` plain scripts in place of the modules and the search index."""
    scripts = site / "site_libs" / "quarto-html"
    if (scripts / "tabsets").exists():
        tabsets = (scripts / "tabsets" / "tabsets.js").read_bytes().replace(b"export ", b"")
        main = re.sub(
            rb"(?m)^import .*", b"const tabsets = { init };", (scripts / "quarto.js").read_bytes()
        )
        (scripts / "plain.js").write_bytes(
            b'(() => {"use strict";\n%s\n%s\n})();' % (tabsets, main)
        )
        for page in site.rglob("*.html"):
            html, count = MODULES.subn(
                rb'<script src="\1plain.js" defer></script>', page.read_bytes()
            )
            if count:
                page.write_bytes(html)
    if (index := site / "search.json").exists():
        (site / "search.js").write_bytes(b"window.searchEntries = %s;" % index.read_bytes())
