"""Quarto's post-render step: pages that work from disk, a clean search, and the licences.

From disk, a browser will not run a module script or fetch JSON, and Quarto forgets the theme.
Mending that relies on Quarto's internals, so each build checks that they are as expected.
"""

import re
from pathlib import Path

from kdelib.book.build.quarto import PINNED
from kdelib.book.build.search import clean_index
from kdelib.book.live.publish import publish
from kdelib.book.original import PACKAGE, notices

MODULES = re.compile(
    rb'<script src="([^"]*/quarto-html/)quarto\.js" type="module"></script>\s*'
    rb'<script src="[^"]*/tabsets\.js" type="module"></script>'
)
FORGETS_THEME = re.compile(rb"(const isFileUrl = \(\) => \{\s*return )[^;]*")
SEARCH_NAMES = [
    b"const kQuery ",
    b"function readSearchData(",
    b"const kFuseIndexOptions",
    b"function offsetURL(",
]
OWN_NOTICES = [
    "figures/assets/NOTICES.txt",
    "book/build/NOTICES.txt",
    "book/build/theme/fonts/OFL.txt",
]


def finish(book: Path, site: Path) -> None:
    """Mend the pages that Quarto has built from `book` in `site`."""
    if (scripts := site / "site_libs/quarto-html").exists():
        (scripts / "plain.js").write_bytes(_plain_script(scripts))
        for page in site.rglob("*.html"):
            html = page.read_bytes()
            if b"site_libs/quarto-html/" in html and (mended := _mend(html)) != html:
                page.write_bytes(mended)
    if (site / "search.json").exists():
        search = _script(site / "site_libs/quarto-search/quarto-search.js")
        _expect(all(name in search for name in SEARCH_NAMES), "quarto-search.js")
        clean_index(site)
    texts = notices(book) | {f"kdelib/{n}": (PACKAGE / n).read_bytes() for n in OWN_NOTICES}
    texts |= publish(book, site)
    parts = [b"======== %s\n\n%s" % (name.encode(), text) for name, text in texts.items()]
    (site / "licences.txt").write_bytes("\ufeff".encode() + b"\n\n".join(parts))


def _plain_script(scripts: Path) -> bytes:
    """Quarto's two modules as one plain script."""
    tabsets, main = _script(scripts / "tabsets/tabsets.js"), _script(scripts / "quarto.js")
    statements = re.findall(rb"(?m)^\s*((?:import|export|await)\b.*?)\s*$", tabsets + b"\n" + main)
    known = [b"export function init() {", b'import * as tabsets from "./tabsets/tabsets.js";']
    _expect(statements == known and b"import.meta" not in tabsets + main, "quarto.js")
    tabsets = tabsets.replace(known[0], b"function init() {")
    main = main.replace(known[1], b"const tabsets = { init };")
    return b'(() => {"use strict";\n%s\n%s\n})();' % (tabsets, main)


def _mend(html: bytes) -> bytes:
    html = MODULES.sub(rb'<script src="\1plain.js" defer></script>', html)
    html, mended = FORGETS_THEME.subn(rb"\1false", html)
    _expect(not re.search(rb'<script[^>]*/quarto-html/quarto\.js"', html), "way of loading scripts")
    _expect(bool(mended) or b"window.quartoToggleColorScheme =" not in html, "switch of theme")
    return html


def _script(path: Path) -> bytes:
    _expect(path.exists(), path.name)
    return path.read_bytes()


def _expect(holds: bool, part: str) -> None:
    if not holds:
        raise ValueError(
            f"This Quarto has changed its {part}, on which kdelib relies. Install Quarto {PINNED}, "
            "or take Quarto off your PATH and `kdelib render` will fetch that version."
        )
