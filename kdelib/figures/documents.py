"""Figures outside the book: the renderer as one script, a page of its own, a notebook's output."""

import base64
import gzip
import os
from functools import cache
from html import escape
from importlib.metadata import version
from json import dumps
from pathlib import Path

from kdelib.figures.checks import addresses
from kdelib.figures.figure import Figure
from kdelib.figures.markup import figure_html
from kdelib.figures.pictures import converter

ASSETS = Path(__file__).parent / "assets"
PARTS = ["views.js", "motion.js", "grips.js", "links.js", "guesses.js", "saving.js", "figures.js"]

# Hosts such as Colab show each output in a frame of its own, so each carries the renderer.
_LOADER = """<script>window.kdeLoading ??= fetch("data:application/gzip;base64,%s")
.then((file) => new Response(file.body.pipeThrough(new DecompressionStream("gzip"))).text())
.then((text) => document.head.append(Object.assign(document.createElement("script"), { text })));
</script>"""


def _asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


def style() -> str:
    """The figures' style sheet."""
    return _asset("figures.css")


@cache
def script() -> str:
    """Vega and the renderer. It is one function, so that it can write itself into a saved page."""
    notices = _asset("NOTICES.txt")
    return (
        f'(function renderer() {{"use strict";\n/*\n{notices}*/\n'
        f"if (window.kdeFigures) return;\nconst kdeLibraries = {{}};\n{{\n{_vega()}\n}}\n"
        f"const style = {dumps(style())};\n{''.join(map(_asset, PARTS))}}})();\n"
    )


def _vega() -> str:
    """Vega, Vega-Lite and Vega-Embed, which take seconds to bundle: so, once per version."""
    import platformdirs

    name = f"vega-embed-{version('vl-convert-python')}.js"
    cached = platformdirs.user_cache_path("kdelib", ensure_exists=True) / name
    if not cached.exists():
        partial = cached.with_suffix(f".{os.getpid()}")
        bundle = converter().javascript_bundle("Object.assign(kdeLibraries, { vegaEmbed });")
        partial.write_text(bundle, encoding="utf-8")
        partial.replace(cached)
    return cached.read_text(encoding="utf-8")


def document(title: str, body: str, *, head: str = "", script: str | None = None) -> str:
    """A whole page that needs no other file. `script` is the renderer, if it is at hand."""
    code = _renderer() if script is None else script
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<link rel="icon" href="data:,"><title>{escape(title)}</title><style>{style()}</style>'
        f'{head}</head><body class="kde-page">{body}<script>{code}</script></body></html>\n'
    )


_renderer = script


def figure_document(figure: Figure) -> str:
    """One figure as a page of its own."""
    return document(figure.description[:80] or "Figure", f"<main>{_html(figure)}</main>")


def notebook_output(figure: Figure) -> dict[str, str]:
    """What Jupyter shows. It needs no network, and no other cell's output."""
    html = f'<div class="kde-output tex2jax_ignore mathjax_ignore">{_html(figure)}</div>'
    return {
        "text/html": f"<style>{style()}</style>{html}{_loader()}",
        "text/plain": f"Figure: {figure.description}",
    }


def _html(figure: Figure) -> str:
    """Data on another host are left for the browser to fetch."""
    return figure_html(figure, pictured=not addresses(figure))


@cache
def _loader() -> str:
    return _LOADER % base64.b64encode(gzip.compress(script().encode(), mtime=0)).decode()
