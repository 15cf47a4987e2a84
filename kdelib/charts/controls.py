"""Controls: the settings that a reader can choose in a figure."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

_YEARS = range(1500, 2200)  # which are written with no comma


@dataclass(frozen=True)
class Control:
    """A list of values, the words that stand for each, and the position chosen at first."""

    kind: Literal["slider", "menu", "toggle", "handle"]
    label: str
    values: tuple[Any, ...]
    texts: tuple[str, ...]
    start: int = 0
    play: bool = False
    drag: Literal["x", "y", "probe"] | None = None

    def __post_init__(self) -> None:
        if len(self.values) < 2:
            raise ValueError(f"The control {self.label!r} needs two values or more.")
        if self.drag and not _are_numbers(self.values):
            raise ValueError(f"The control {self.label!r} can be dragged only over numbers.")

    def note(self, key: str, still: int, stride: int) -> dict[str, Any]:
        """What a page needs. `key` names it in links, and a step moves on `stride` frames."""
        numbers = [float(v) for v in self.values] if _are_numbers(self.values) else None
        return vars(self) | {"key": key, "still": still, "stride": stride, "values": numbers}


def _are_numbers(values: Iterable[Any]) -> bool:
    return all(isinstance(v, int | float | np.number) and np.isfinite(v) for v in values)


def position(values: tuple[Any, ...], value: Any) -> int:
    """Where `value` stands among a control's values; for numbers, the nearest one."""
    if _are_numbers((*values, value)):
        return int(np.argmin(np.abs(np.subtract(values, value, dtype=float))))
    if value not in values:
        raise ValueError(f"Expected one of {list(values)}; got {value!r}.")
    return values.index(value)


def slider(
    values: Iterable[Any],
    label: str,
    *,
    start: Any = None,
    text: str | Callable[[Any], str] | None = None,
    play: bool = False,
    drag: Literal["x", "y", "probe"] | None = None,
) -> Control:
    """A slider over `values`, opening at the one nearest to `start`.

    `text` words a value: a format such as "h = {:.2f}", or a function. `play` adds buttons that
    step and play. `drag="x"` or "y" also puts a grip at that value on the first plot's axis
    (an "x" next to a "y" share one grip); a "probe" is an "x" grip that follows the mouse.
    """
    values = tuple(values)
    words = text.format if isinstance(text, str) else text
    texts = tuple(map(words, values)) if words else plain(values)
    first = 0 if start is None else position(values, start)
    return Control("slider", label, values, texts, first, play, drag)


def menu(options: Iterable[Any] | Mapping[str, Any], label: str, *, start: Any = None) -> Control:
    """A choice among `options`: a list, or a dict from label to value. `start` is a label."""
    if isinstance(options, Mapping):
        values, texts = tuple(options.values()), plain(tuple(options))
    else:
        texts = plain(values := tuple(options))
    word = start if isinstance(start, str) or start is None else plain([start])[0]
    first = 0 if start is None else position(*(texts, word) if word in texts else (values, start))
    return Control("menu", label, values, texts, first)


def toggle(label: str, *, start: bool = False) -> Control:
    """A tick box: False or True."""
    return Control("toggle", label, (False, True), ("off", "on"), int(start))


def plain(values: Sequence[Any]) -> tuple[str, ...]:
    """Values in words. Numbers keep three digits, or as many as it takes to tell them apart."""
    if _are_numbers(values) and all(value in _YEARS for value in values):
        return tuple(f"{value:.0f}" for value in values)
    wordings = [tuple(_word(value, digits) for value in values) for digits in range(3, 13)]
    return max(wordings, key=lambda texts: len(set(texts)))


def _word(value: Any, digits: int) -> str:
    if isinstance(value, bool) or not _are_numbers([value]):
        return str(value)
    number = float(value)
    is_long = abs(number) >= 10 ** (digits - 1)  # the digits before the point all stay
    return f"{round(number) if is_long else float(f'{number:.{digits}g}'):,.12g}"
