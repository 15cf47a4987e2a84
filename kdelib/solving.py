"""Two searches along a line: for where a function is zero, and for where it is least."""

from collections.abc import Callable


def root(f: Callable[[float], float], below: float, above: float, halvings: int) -> float:
    """Where f crosses zero, between a place where it is below zero and one where it is above."""
    for _ in range(halvings):
        middle = (below + above) / 2
        below, above = (below, middle) if f(middle) > 0 else (middle, above)
    return (below + above) / 2


def bottom(f: Callable[[float], float], low: float, high: float, steps: int) -> float:
    """The bottom of f's one dip. Each step keeps 62% of the interval: golden-section search."""
    golden = (5**0.5 - 1) / 2
    best = low + golden * (high - low)
    least = f(best)
    for _ in range(steps):
        trial = high + golden * (low - high)  # `best` is always the nearer of the two to `high`
        if (value := f(trial)) < least:
            high, best, least = best, trial, value
        else:
            low, high = high, trial
    return best
