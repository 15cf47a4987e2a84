"""The look of every figure: its Altair theme."""

from typing import Any

import altair as alt

from kdelib.colors import CLUSTER_COLORS, COLORS
from kdelib.figures.figure import FONT, HEIGHT, WIDTH

_MORE_COLORS = ["#d9662b", "#a56cc1", "#636b78"]  # ten categories, as Altair tells apart


@alt.theme.register("kdelib", enable=True)
def _theme() -> Any:
    text = {"labelFontSize": 12, "titleFontSize": 13, "titleFontWeight": "normal"}
    text |= {"labelColor": "#4b5563", "titleColor": COLORS["ink"]}
    lines = {"domainColor": "#9aa3af", "tickColor": "#9aa3af", "gridColor": "#eceef1"}
    return {
        "config": {
            "font": FONT,
            "view": {"continuousWidth": WIDTH, "continuousHeight": HEIGHT, "stroke": None},
            "axis": text | lines | {"titlePadding": 7, "labelSeparation": 5, "labelPadding": 4},
            "axisX": {"grid": False},
            "axisY": {"domain": False, "ticks": False, "minExtent": 30},
            "header": text,
            "legend": text | {"gradientThickness": 9, "offset": 8},
            "title": {"anchor": "start", "fontSize": 14, "color": COLORS["ink"]},
            "mark": {"color": COLORS["data"]},
            "text": {"fontSize": 13, "color": COLORS["ink"]},
            "range": {"category": CLUSTER_COLORS + _MORE_COLORS, "ramp": {"scheme": "blues"}},
        }
    }
