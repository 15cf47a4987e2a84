"""The report: findings, worded and drawn, as one page that needs no other file."""

import os
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

from kdelib.study import wording
from kdelib.study.findings import Findings

MARK = '<meta name="kdelib" content="report">'  # only a page with this may be replaced
TITLE = "A first look at a table"
LEVELS = (
    "A dot marks the median, and a bar the middle half. "
    "All curves have the same area and bandwidth, however many rows they stand for."
)


def page(findings: Findings, *, pictured: bool = True, script: str | None = None) -> str:
    """The report on what `examine` found, as one self-contained HTML page.

    Parameters
    ----------
    findings : Findings
        What to word and draw. Text from the table stays text.
    pictured : bool
        Whether each figure also has a picture, which shows where scripts do not run.
    script : str, optional
        The figures' script. Given this, and with no pictures, the page needs no vl-convert.

    Examples
    --------
    >>> from kdelib.study import examine
    >>> "takes only 2 values" in page(examine({"fee": [10, 50] * 9}, "fee"), pictured=False)
    True
    """
    from kdelib import charts, figures  # Altair is slow to import, and `examine` needs none

    def show(chart: Any, caption: str) -> str:
        figure = figures.figure_html(charts.as_figure(chart), pictured=pictured)
        return f"<figure>{figure}<figcaption>{caption}</figcaption></figure>"

    body = "\n".join(part if isinstance(part, str) else show(*part) for part in _parts(findings))
    style = Path(__file__).with_name("report.css").read_text(encoding="utf-8")
    return figures.document(
        TITLE, f"<main>{body}</main>", head=f"{MARK}<style>{style}</style>", script=script
    )


def _parts(found: Findings) -> Iterator[str | tuple[Any, str]]:
    """Pieces of HTML, and charts with their captions."""
    from kdelib.study import drawing

    columns, is_large = found.columns, found.used > wording.MOST_EMBEDDED
    cells = " A mark stands for a cell, and is larger where it holds more rows." * is_large
    yield f"<h1>{TITLE}</h1>"
    yield f"<ul>{''.join(f'<li>{escape(line)}</li>' for line in wording.summary(found))}</ul>"
    yield "<h2>The table</h2>" + _say(wording.source(found)) + _say(wording.privacy(found))
    yield _table(wording.facts(found))
    yield "<h2>Can we see all the rows?</h2>" + _say(wording.crowding(found))
    yield drawing.crowding(found), "The rows under each remedy, opening with the one that fits."
    yield "<h2>What shape does each variable have?</h2>"
    yield from (_say(wording.shape(column)) for column in columns)
    yield drawing.shapes(columns), "Area under a curve is a share of rows, and h is its bandwidth."
    yield "<h2>Would another scale be clearer?</h2>"
    yield "<p>Skewness measures how lopsided a shape is, and is 0 for a symmetric one.</p>"
    for column in columns:
        yield _say(wording.scale(column))
        if column.ladder and column.ladder.verdict != "slight":
            yield drawing.ladder(column), "Each scale is stretched to fit, and so has no numbers."
    if found.trend:
        yield "<h2>Is the pair straight?</h2>" + _say(wording.trend(found.trend, *columns))
        if found.trend.form != "too few values":
            yield drawing.trend(found), "The line joins the medians of slices from left to right."
    yield "<h2>Are there groups?</h2>" + _say(wording.groups(found))
    if found.grouping:
        yield _table(wording.group_table(found))
        caption = "The groups, on the scales where they were found."
        yield drawing.groups(found), caption + (cells if found.grouping.seen_in[1:] else "")
    if by := found.comparison:
        yield "<h2>How do the named groups compare?</h2>"
        yield _say(wording.comparison(by, columns, found.trend))
        yield _table(wording.level_table(by, columns))
        strokes = " An upright stroke is one value's share." * any(c.masses for c in columns)
        yield drawing.levels(found), LEVELS + strokes
        if chart := drawing.level_pairs(found):
            yield chart, "The pair, in the colours of the named groups." + cells
    yield "<h2>What this page cannot know</h2>"
    yield "<p>It was written by fixed rules, from these columns alone. They know nothing of how"
    yield "the data were gathered, and that usually matters more than anything they find.</p>"


def _say(sentences: wording.Sentences) -> str:
    return f"<p>{escape(' '.join(sentences))}</p>"


def _table(cells: wording.Cells) -> str:
    head, *body = [[escape(cell) for cell in row] for row in cells]
    top = "".join(f'<th scope="col">{cell}</th>' if cell else "<td></td>" for cell in head)
    rows = (f'<tr><th scope="row">{name}</th><td>{"<td>".join(rest)}</tr>' for name, *rest in body)
    return f'<table tabindex="0"><thead><tr>{top}</tr></thead>{"".join(rows)}</table>'


def in_notebook(findings: Findings) -> str:
    """The page in a frame of its own, out of reach of the notebook's styles and its maths."""
    fit = (
        "const root = this.contentDocument.documentElement;"
        "new ResizeObserver(() => this.style.height = root.offsetHeight + 2 + 'px').observe(root)"
    )
    return (
        f'<div><iframe title="{TITLE}" style="width:100%;height:700px;border:0" onload="{fit}" '
        f'srcdoc="{escape(page(findings))}"></iframe></div>'
    )


def check_writable(path: Path) -> None:
    """Refuse a place where a report could not be written, or would replace something else."""
    if path.exists() and not (path.is_file() and _is_report(path)):
        raise FileExistsError(
            f"{path} exists and is not an earlier report, so it is left alone. Name another file."
        )
    nearest = next(place for place in (path, *path.absolute().parents) if place.exists())
    if not os.access(nearest, os.W_OK) or (nearest != path and not nearest.is_dir()):
        raise PermissionError(f"Cannot write {path}: {nearest} is read-only, or is not a folder.")


def _is_report(path: Path) -> bool:
    """Whether the file is a page with the mark, and not some other that quotes it."""
    content = path.read_bytes()
    return content.lstrip().startswith(b"<") and MARK.encode() in content


def save(findings: Findings, path: str | os.PathLike[str]) -> None:
    """Write the page. An existing file is replaced only if it is an earlier report."""
    check_writable(file := Path(path).expanduser())
    content = page(findings).encode(errors="replace")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)
