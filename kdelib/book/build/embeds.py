"""A bare page for each labelled figure of the built site, to sit in a frame in other pages."""

import os
import re
from html import escape, unescape
from pathlib import Path

_LABEL_OR_FORM = re.compile(r'<div id="(fig-[^"/\\]+)"|<form class="kde-figure".*?</form>', re.S)
_CAPTION = re.compile(r"<figcaption[^>]*>(.*?)</figcaption>", re.S)
_ASSET = re.compile(
    r'<link href="[^"]*/kdelib-f\w+[^>]*>|<script src="[^"]*/figures\.js.*?</script>'
)

_PAGE = """<!doctype html><html lang="{language}"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<base href="{home}" target="_blank"><link rel="icon" href="data:,"><title>{title}</title>
{assets}</head><body class="kde-page"><main><figure id="{name}">{form}
<figcaption class="kde-caption">{caption} <a href="{home}#{name}">In the book</a>.</figcaption>
</figure></main></body></html>
"""


def write_embeds(site: Path, sources: list[str]) -> None:
    """Write `figures/LABEL.html` from the finished pages, and tell each figure where its own is."""
    (site / "figures").mkdir(exist_ok=True)
    for page in ((site / source).with_suffix(".html") for source in sources):
        page.write_text(_with_embeds(site, page), encoding="utf-8")


def _with_embeds(site: Path, page: Path) -> str:
    html = page.read_text(encoding="utf-8")
    label, count, end = "", 0, 0

    def embed(found: re.Match[str]) -> str:
        nonlocal label, count, end
        if found[1]:
            label, count, end = found[1], 0, html.find("</figure>", found.end())
        if found[1] or found.start() > end:
            return found[0]
        count += 1
        name = label + f"-{count}" * (count > 1)  # as the renderer names it in links
        file = site / "figures" / f"{unescape(name)}.html"
        caption = _CAPTION.search(html, found.end(), end)
        words = caption[1] if caption else ""
        bare = _PAGE.format(
            language=(re.findall(r'<html[^>]* lang="([\w-]+)"', html) or ["en"])[0],
            home=_address(page, file),
            title=re.sub(r"<[^>]*>", "", words).strip().split(":")[0] or name,
            assets="".join(_ASSET.findall(html)),
            name=name,
            form=_embedded(found[0], ""),
            caption=words,
        )
        file.write_text(bare, encoding="utf-8")
        return _embedded(found[0], _address(file, page))

    return _LABEL_OR_FORM.sub(embed, html)


def _address(target: Path, source: Path) -> str:
    return escape(Path(os.path.relpath(target, source.parent)).as_posix())


def _embedded(form: str, address: str) -> str:
    return form.replace('class="kde-figure"', f'class="kde-figure" data-embed="{address}"', 1)
