"""The sizes at which a panel is drawn, in a wide column and in a narrow one such as a phone's."""

from kdelib.figures.figure import HALF_WIDTH, HEIGHT, WIDTH, Layout, Spec

STACKED_HEIGHT = 280  # of all a figure's plots on a phone, so that its controls show with them
ALTAIRS_WIDTH = 300


def plot_layouts(plot: Spec, *, half: bool, shaped: bool, among: int) -> list[Layout]:
    """For one of kdelib's plots, which is one `among` several in its figure."""
    size = plot.get("width", WIDTH), plot["height"]
    wide = _within(size, HALF_WIDTH if half else 700, 1000, shaped)
    tallest = 1000 if among == 1 else max(STACKED_HEIGHT / among, 170 if shaped else 120)
    narrow = _within(size, HALF_WIDTH, tallest, shaped)
    sizes = [wide] if wide == narrow else [wide, narrow]
    return [{"size": size, "view": {}} for size in sizes]


def _within(size: tuple[float, float], widest: float, tallest: float, shaped: bool) -> Spec:
    across, up = min(1, widest / size[0]), min(1, tallest / size[1])
    if shaped:
        across = up = min(across, up)
    return {"width": round(across * size[0]), "height": round(up * size[1])}


def free_layouts(spec: Spec, config: Spec) -> list[Layout]:
    """For any other chart. Only sizes that its author left to the theme or the page may change."""
    fills = spec.get("width") == "container"
    for key in ("width", "height"):
        if spec.get(key) == "container":
            del spec[key]
    width = WIDTH if fills else config.get("view", {}).get("continuousWidth", ALTAIRS_WIDTH)
    if width not in (WIDTH, ALTAIRS_WIDTH):
        return [{"size": {}, "view": {}}]
    keys = ("continuousWidth", "discreteWidth")[: 1 + fills]
    return [{"size": {}, "view": dict.fromkeys(keys, w)} for w in (width, HALF_WIDTH)]


def narrower(layout: Layout) -> list[Layout]:
    """Ways in which a free layout can give up width, from the least change to the most."""
    now = layout["view"].get("continuousWidth", 0)
    return [
        layout
        | {"view": dict.fromkeys(layout["view"], w) | {"continuousHeight": min(HEIGHT, w + 70)}}
        for w in (440, 340, 280, 215, 160, 130, 100)
        if w < now
    ]
