"""A figure as HTML: pictures, controls, and the data from which figures.js makes it live."""

import json
from html import escape

from kdelib.charts.frames import Spec
from kdelib.figures.figure import Figure, Heading, Panel
from kdelib.figures.pictures import Picture, pictures

PHONE = "screen and (max-width: 600px)"


def figure_html(figure: Figure) -> str:
    """One line of HTML. All of it has its final size before any script runs, so nothing jumps."""
    drawn = [pictures(figure, panel) for panel in figure.panels]
    widest = max(sizes[-1].width for sizes in drawn)
    panels = [
        _panel(figure, panel, sizes, widest, "" if i else figure.description)
        for i, (panel, sizes) in enumerate(zip(figure.panels, drawn, strict=True))
    ]
    data = {
        "heading": figure.heading,
        "controls": figure.controls,
        "signals": figure.signals,
        "dense": figure.dense,
        "panels": [
            vars(panel) | {"layouts": [size.layout for size in sizes]}
            for panel, sizes in zip(figure.panels, drawn, strict=True)
        ],
    }
    packed = json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
    return (
        f'<form class="kde-figure" autocomplete="off">{_heading(figure, figure.heading)}'
        f'<div class="kde-panels">{"".join(panels)}</div>{_controls(figure.controls)}'
        f'<script type="application/json">{packed}</script></form>'
    ).replace("\n", " ")


def _heading(figure: Figure, heading: Heading) -> str:
    """The heading, over an unseen copy of its longest text that keeps room for it."""
    longest = escape(max(heading, key=len, default=""))
    live = ' role="status"' if len(heading) > 1 else ""
    text = escape(figure.says(heading, figure.positions()))
    return f'<div class="kde-heading" data-longest="{longest}"><span{live}>{text}</span></div>'


def _panel(
    figure: Figure, panel: Panel, sizes: list[Picture], widest: float, description: str
) -> str:
    wide, narrow = sizes[0], sizes[-1]
    source = f'<source media="{PHONE}" {_image("srcset", narrow)}>' if sizes[1:] else ""
    return (
        f'<div class="kde-panel{" kde-half" * panel.half}" '
        f'style="--width:{wide.width}px;--shape:{wide.width / wide.height:.2f};'
        f'--share:{narrow.width / widest:.1%}">'
        f'{_heading(figure, panel.heading)}<div class="kde-plot"><picture>{source}'
        f'<img {_image("src", wide)} alt="{escape(description)}"></picture></div></div>'
    )


def _image(attribute: str, picture: Picture) -> str:
    address = picture.svg.replace("'", "&apos;").replace('"', "'")
    for character in "%#&<>{} \n\r\t":
        address = address.replace(character, f"%{ord(character):02X}")
    size = f'width="{picture.width}" height="{picture.height}"'
    return f'{attribute}="data:image/svg+xml,{address}" {size}'


def _controls(controls: list[Spec]) -> str:
    """The inputs and buttons, disabled until the script has run."""
    kinds = {"slider": _slider, "menu": _menu, "toggle": _toggle}
    inputs = "".join(kinds[c["kind"]](c) for c in controls if c["kind"] in kinds)
    reset = '<button type="reset">Reset</button>' if controls else ""
    save = "".join(_button(kind, f"Save as {kind}", kind) for kind in ("SVG", "PNG"))
    tools = f'<div class="kde-tools">{reset}{save}</div>'
    return f'<fieldset class="kde-controls" disabled>{inputs}{tools}</fieldset>'


def _button(action: str, label: str, text: str = "") -> str:
    names = f'aria-label="{escape(label)}" title="{escape(label)}"'
    names += ' aria-pressed="false"' * (action == "play")
    return f'<button type="button" data-action="{action}" {names}>{text}</button>'


def _slider(control: Spec) -> str:
    label, texts, start = escape(control["label"]), control["texts"], control["start"]
    steps = {"back": "Step back", "play": "Play", "forward": "Step forward"}
    buttons = "".join(_button(*step) for step in steps.items()) if control["play"] else ""
    return (
        f'<div class="kde-slider"><div class="kde-label" aria-hidden="true">{label} '
        f'<b data-longest="{escape(max(texts, key=len))}"><span>{escape(texts[start])}</span></b>'
        f'</div>{buttons}<input type="range" name="{control["name"]}" max="{len(texts) - 1}" '
        f'value="{start}" aria-label="{label}" aria-valuetext="{escape(texts[start])}"></div>'
    )


def _menu(control: Spec) -> str:
    label = escape(control["label"])
    options = "".join(
        f'<label><input type="radio" name="{control["name"]}" value="{i}"'
        f"{' checked' * (i == control['start'])}><span>{escape(text)}</span></label>"
        for i, text in enumerate(control["texts"])
    )
    return (
        f'<div class="kde-menu" role="radiogroup" aria-label="{label}">'
        f'<div class="kde-label" aria-hidden="true">{label}</div>{options}</div>'
    )


def _toggle(control: Spec) -> str:
    box = f'<input type="checkbox" name="{control["name"]}"{" checked" * control["start"]}>'
    return f'<label class="kde-toggle">{box}{escape(control["label"])}</label>'
