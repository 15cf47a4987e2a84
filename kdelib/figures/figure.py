"""A figure as plain data: controls pick a frame, a frame belongs to a scene, a scene has panels."""

from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

Spec: TypeAlias = dict[str, Any]
Heading: TypeAlias = list[str]  # one text for each frame of a scene, one for all of them, or none
Layout: TypeAlias = Spec  # "size" sets Vega's own properties; "view", Vega-Lite's default sizes
Setting: TypeAlias = Literal["start", "still"]  # as a figure opens, or as it is printed

FONT = "Arial, Helvetica, Liberation Sans, sans-serif"  # the same widths on every machine
WIDTH, HALF_WIDTH, HEIGHT = 620, 280, 260  # of a plot's area, in pixels


@dataclass(frozen=True)
class Panel:
    """One Vega-Lite chart, whose `config` and `datasets` are keys into the figure's stock."""

    spec: Spec
    config: str
    datasets: dict[str, str]
    layouts: list[Layout]  # for a wide column and, if it differs, for a narrow one
    own: bool = False  # is a plot of kdelib's marks, which has no sizes of its author's to keep
    half: bool = False  # shares its row with another panel
    heading: Heading = field(default_factory=list)


@dataclass(frozen=True)
class Scene:
    """Panels that draw some frames. The signal `frame` counts through those, to look up `pools`."""

    frames: list[int]
    panels: list[Panel]
    heading: Heading
    pools: list[Spec] = field(default_factory=list)
    dense: bool = False  # has so many marks that it needs a canvas

    def says(self, heading: Heading, frame: int) -> str:
        """A heading's text in one of the scene's frames."""
        return heading[self.frames.index(frame) % len(heading)] if heading else ""


@dataclass(frozen=True)
class Figure:
    """Scenes under one set of controls. `stock` holds what they share."""

    description: str
    controls: list[Spec]
    scenes: list[Scene]
    stock: dict[str, Any]
    unseen: list[str]  # why each layer of data that no frame shows is out of sight
    prediction: Spec | None = None  # what the reader is asked before the controls will move

    def at(self, setting: Setting = "start") -> tuple[Scene, int]:
        """The scene and the frame that show."""
        frame = frame_at(self.controls, setting)
        return self.scene(frame), frame

    def scene(self, frame: int) -> Scene:
        return next(scene for scene in self.scenes if frame in scene.frames)

    def chart(self, panel: Panel, view: Spec) -> Spec:
        """A panel's whole specification, with these default sizes for its views."""
        config = self.stock[panel.config]
        config = config | {"view": config.get("view", {}) | view}
        datasets = {name: self.stock[key] for name, key in panel.datasets.items()}
        return panel.spec | {"config": config, "datasets": datasets}

    def data(self) -> Spec:
        """All that the page's script needs, ready for JSON."""
        scenes = [vars(s) | {"panels": [vars(panel) for panel in s.panels]} for s in self.scenes]
        shared = {"description": self.description, "controls": self.controls, "stock": self.stock}
        return shared | {"scenes": scenes}


def frame_at(controls: list[Spec], setting: Setting) -> int:
    return sum(control["stride"] * control[setting] for control in controls)
