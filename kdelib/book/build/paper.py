"""A figure as Typst, for the PDF: its pictures at the settings chosen for print."""

import json

from kdelib.figures.figure import Figure, Panel
from kdelib.figures.pictures import picture

POINTS_PER_PIXEL = 0.6


def figure_typst(figure: Figure) -> str:
    """The headings and panels, and a line that says where the controls stand."""
    still = figure.positions("still")
    cells = [_panel(figure, panel) for panel in figure.panels]
    settings = "; ".join(
        f"{control['label']}: {control['texts'][position]}"
        for control, position in zip(figure.controls, still, strict=True)
        if control["kind"] != "handle"
    )
    if heading := figure.says(figure.heading, still):
        cells.insert(0, f"grid.cell(colspan: 2, strong({_string(heading)}))")
    if settings:
        cells.append(f"grid.cell(colspan: 2, text(fill: luma(90), {_string(settings)}))")
    return (
        "#block(breakable: false, {set text(size: 9pt); set par(justify: false)\n"
        f"grid(columns: (1fr, 1fr), gutter: 7pt, align: center + bottom, {', '.join(cells)})}})"
    )


def _panel(figure: Figure, panel: Panel) -> str:
    still = figure.positions("still")
    drawn = picture(figure, panel, still)
    image = (
        f"box(width: {POINTS_PER_PIXEL * drawn.width:.0f}pt, image(bytes({_string(drawn.svg)}), "
        f'format: "svg", width: 100%, alt: {_string(figure.description)}))'
    )
    heading = _string(figure.says(panel.heading, still))
    span = 1 if panel.half else 2
    return f"grid.cell(colspan: {span}, stack(spacing: 5pt, strong({heading}), {image}))"


def _string(text: str) -> str:
    return json.dumps(" ".join(text.split()), ensure_ascii=False)
