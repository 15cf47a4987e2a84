"""A figure as HTML: pictures, controls, and the data from which its script makes it live."""

import json
from dataclasses import replace
from html import escape

from kdelib.figures.figure import Figure, Heading, Panel, Spec
from kdelib.figures.pictures import Picture, blanks, pictures


def figure_html(figure: Figure, pictured: bool = True) -> str:
    """One line of HTML. With pictures, it has its final size before any script runs."""
    scene, frame = figure.at()
    drawn = [pictures(figure, panel) if pictured else blanks(panel) for panel in scene.panels]
    pairs = list(zip(scene.panels, drawn, strict=True))
    measured = [replace(panel, layouts=[p.layout for p in sizes]) for panel, sizes in pairs]
    scenes = [replace(s, panels=measured) if s is scene else s for s in figure.scenes]
    data = json.dumps(replace(figure, scenes=scenes).data(), separators=(",", ":"), allow_nan=False)
    packed = data.replace("<", "\\u003c")
    panels = [
        _panel(panel, sizes, scene.says(panel.heading, frame), "" if i else figure.description)
        for i, (panel, sizes) in enumerate(pairs)
    ]
    widest = max((sizes[0].width for panel, sizes in pairs if panel.half), default=1)
    headings = [text for s in figure.scenes for text in s.heading if s.panels[0].own]
    heading = _heading(headings, scene.says(scene.heading, frame) if scene.panels[0].own else "")
    return (
        f'<form class="kde-figure" autocomplete="off">{_guess(figure.prediction)}{heading}'
        f'<div class="kde-panels" style="--widest:{widest}">{"".join(panels)}</div>'
        f'{_controls(figure.controls)}<script type="application/json">{packed}</script></form>'
    ).replace("\n", " ")


def _heading(texts: Heading, text: str) -> str:
    """A heading, over an unseen copy of its longest text that keeps room for it."""
    longest = escape(max(texts, key=len, default=""))
    live = ' role="status"' if len(texts) > 1 else ""
    return (
        f'<div class="kde-heading" data-longest="{longest}"><span{live}>{escape(text)}</span></div>'
    )


def _panel(panel: Panel, sizes: list[Picture], heading: str, description: str) -> str:
    """The style gives the wide and the narrow size, and how far the words let it shrink."""
    wide, narrow = sizes[0], sizes[-1]
    style = f"--w0:{wide.width};--h0:{wide.height};--w1:{narrow.width};--h1:{narrow.height}"
    style += "" if panel.own else f";--least:{wide.least:.3f}"
    kind = " kde-own" * panel.own + " kde-half" * panel.half
    images = "".join(_image(picture, description) for picture in sizes if picture.svg)
    return (
        f'<div class="kde-panel{kind}" style="{style}">{_heading(panel.heading, heading)}'
        f'<div class="kde-window"><div class="kde-plot">{images}</div></div></div>'
    )


def _image(picture: Picture, description: str) -> str:
    address = picture.svg.replace("'", "&apos;").replace('"', "'")
    for character in "%#&<>{} \n\r\t":
        address = address.replace(character, f"%{ord(character):02X}")
    return f'<img src="data:image/svg+xml,{address}" alt="{escape(description)}">'


def _controls(controls: list[Spec]) -> str:
    """The inputs and buttons, disabled until the script has run."""
    kinds = {"slider": _slider, "menu": _menu, "toggle": _toggle}
    inputs = "".join(kinds[c["kind"]](c) for c in controls if c["kind"] in kinds)
    reset = '<button type="reset">Reset</button>' if controls else ""
    link = '<button type="button" data-action="link" aria-expanded="false">Link</button>'
    save = "".join(_button(kind, f"Save as {kind}", kind) for kind in ("SVG", "PNG", "HTML"))
    tools = f'<div class="kde-tools">{reset}{link}{save}</div>'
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
        f'</div>{buttons}<input type="range" name="{_name(control)}" max="{len(texts) - 1}" '
        f'value="{start}" aria-label="{label}" aria-valuetext="{escape(texts[start])}"></div>'
    )


def _menu(control: Spec) -> str:
    label = escape(control["label"])
    texts = enumerate(control["texts"])
    options = "".join(_option(_name(control), i, text, i == control["start"]) for i, text in texts)
    return (
        f'<div class="kde-menu" role="radiogroup" aria-label="{label}">'
        f'<div class="kde-label" aria-hidden="true">{label}</div>{options}</div>'
    )


def _option(name: str, value: object, text: str, checked: bool = False) -> str:
    box = f'<input type="radio" name="{name}" value="{escape(str(value))}"{" checked" * checked}>'
    return f"<label>{box}<span>{escape(text)}</span></label>"


def _guess(prediction: Spec | None) -> str:
    """The question, the means of answering it, and for print its answer."""
    if prediction is None:
        return ""
    unit, says = escape(prediction["unit"]), escape(prediction["says"])
    options = "".join(_option("prediction", text, text) for text in prediction.get("options", []))
    means = {
        "number": f'<label><input type="number" step="any" aria-label="Your guess"> {unit}</label>',
        "choice": f'<span class="kde-menu">{options}</span>',
        "place": "<span>Tap the plot.</span>",
        "sketch": "<span>Draw on the plot.</span>",
    }
    commit, skip, again = (
        f'<button type="button" data-guess="{action}">{text}</button>'
        for action, text in [("commit", "Commit"), ("skip", "Skip"), ("again", "Guess again")]
    )
    return (
        f'<fieldset class="kde-guess" data-prediction="{escape(json.dumps(prediction))}" disabled>'
        f"<legend>{escape(prediction['question'])}</legend>"
        f'<div>{means[prediction["kind"]]}{commit}{skip}<span role="status"></span>{again}</div>'
        f'<span class="kde-printed">{says and f"Answer: {says}"}</span></fieldset>'
    )


def _toggle(control: Spec) -> str:
    box = f'<input type="checkbox" name="{_name(control)}"{" checked" * control["start"]}>'
    return f'<label class="kde-toggle">{box}{escape(control["label"])}</label>'


def _name(control: Spec) -> str:
    return escape(f"control_{control['key']}")
