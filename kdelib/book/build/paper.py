"""A figure as Typst, for the PDF: its pictures at the settings chosen for print."""

import json

from kdelib.figures.figure import Figure, Panel
from kdelib.figures.pictures import Picture, pictures

POINTS_PER_PIXEL = 0.6
TALLEST = 560  # points: what a page leaves for a picture, beside its heading and caption


def figure_typst(figure: Figure) -> str:
    """The headings and panels, and a line that says where the controls stand."""
    scene, frame = figure.at("still")
    cells = [_panel(figure, panel, scene.says(panel.heading, frame)) for panel in scene.panels]
    settings = "; ".join(
        f"{control['label']}: {control['texts'][control['still']]}"
        for control in figure.controls
        if control["kind"] != "handle"
    )
    if scene.panels[0].own and (heading := scene.says(scene.heading, frame)):
        cells.insert(0, f"grid.cell(colspan: 2, strong({_string(heading)}))")
    if (asked := figure.prediction) and asked["says"]:
        answer = _string(f"{asked['question']} Answer: {asked['says']}")
        cells.append(f"grid.cell(colspan: 2, emph({answer}))")
    if settings:
        cells.append(f"grid.cell(colspan: 2, text(fill: luma(90), {_string(settings)}))")
    return (
        "#block(breakable: false, {set text(size: 9pt); set par(justify: false)\n"
        "layout(room => {let narrow = room.width < 300pt\n"
        f"grid(columns: (1fr, 1fr), gutter: 7pt, align: center + bottom, {', '.join(cells)})}})}})"
    )


def _panel(figure: Figure, panel: Panel, heading: str) -> str:
    """In a narrow column, such as one of figures side by side, it is drawn as on a phone."""
    sizes = pictures(figure, panel, "still")
    wide, narrow = (_image(picture, figure.description) for picture in (sizes[0], sizes[-1]))
    image = f"if narrow {{{narrow}}} else {{{wide}}}" if len(sizes) > 1 else wide
    span = "if narrow {2} else {1}" if panel.half else "2"
    return f"grid.cell(colspan: {span}, stack(spacing: 5pt, strong({_string(heading)}), {image}))"


def _image(picture: Picture, description: str) -> str:
    width = picture.width * min(POINTS_PER_PIXEL, TALLEST / picture.height)
    return (
        f'image(bytes({_string(picture.svg)}), format: "svg", '
        f"width: calc.min(room.width, {width:.0f}pt), alt: {_string(description)})"
    )


def _string(text: str) -> str:
    return json.dumps(" ".join(text.split()), ensure_ascii=False)
