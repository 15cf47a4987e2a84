"""How often the report finds groups that are not there, and how often it finds those that are.

The seed is fresh each time, and printed. KDELIB_SEED repeats a run.
"""

import os
import secrets
from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np

from benchmarks.timing import print_table
from kdelib.samples import Array
from kdelib.study import examine

Random = np.random.Generator

SHAPES: dict[str, Callable[[Random, int], Array]] = {
    "normal": lambda rng, n: rng.normal(66, 3, n),
    "flat": lambda rng, n: rng.uniform(20, 80, n),
    "skewed": lambda rng, n: rng.gamma(2, 20, n),
    "exponential": lambda rng, n: rng.exponential(30, n),
    "long tail": lambda rng, n: rng.lognormal(3, rng.uniform(0.4, 2), n),
    "heavy tails": lambda rng, n: 100 + 5 * rng.standard_t(2, n),
    "tail to the left": lambda rng, n: 100 * rng.beta(6, 1.5, n),
    "counts": lambda rng, n: rng.poisson(rng.uniform(2, 40), n).astype(float),
}


def _step(x: Array) -> float:
    """The power of ten that a person might round to."""
    return float(10 ** np.floor(np.log10(np.ptp(np.quantile(x, [0.1, 0.9])) / 3)))


def _rounded(x: Array, step: float | Array) -> Array:
    return np.round(x / step) * step


def _some(rng: Random, x: Array, share: float, other: float | Array) -> Array:
    return np.where(rng.random(len(x)) < share, other, x)


RECORDINGS: dict[str, Callable[[Random, Array], Array]] = {
    "exact": lambda rng, x: x,
    "rounded": lambda rng, x: _rounded(x, _step(x) * rng.choice([0.5, 1, 2])),
    "a few finer": lambda rng, x: _some(rng, _rounded(x, _step(x)), 0.02, x),
    "imputed": lambda rng, x: _some(rng, _rounded(x, _step(x)), rng.uniform(0.01, 0.2), x.mean()),
    "converted": lambda rng, x: np.round(
        np.round(x / _step(x)) * rng.choice([2.54, 1.8, 1.609, 2.205, 0.4536])
    ),
    "heaped": lambda rng, x: _some(
        rng, _rounded(x, _step(x) / 5), rng.uniform(0.1, 0.7), _rounded(x, _step(x))
    ),
    "two digits": lambda rng, x: np.array([float(f"{value:.2g}") for value in x]),
    "a typo": lambda rng, x: np.r_[10 * x.max(), x[1:]],
    "coded": lambda rng, x: _some(rng, x, 0.03, -999),
    "capped": lambda rng, x: np.minimum(x, np.quantile(x, 0.92)),
    "copied": lambda rng, x: np.tile(x[: max(20, len(x) // 3)], 3),
}


def messy(rng: Random, paired: bool = False) -> tuple[str, dict[str, Array]]:
    """One hill, of 20 to 20,000 rows, and the way that it was recorded."""
    n, way = int(20 * 1000 ** rng.random()), rng.choice(list(RECORDINGS))
    x, y = (SHAPES[rng.choice(list(SHAPES))](rng, n) for _ in "xy")
    if not paired:
        return way, {"x": RECORDINGS[way](rng, x)}
    y = y + rng.choice([0, 1, 3]) * x * y.std() / x.std()  # a shear keeps one hill one hill
    return way, {"x": RECORDINGS[way](rng, x), "y": RECORDINGS[way](rng, y)}


def two_groups(rng: Random, size: int, apart: float) -> Array:
    return rng.normal(50, 1, 2 * size) + apart * (np.arange(2 * size) % 2)


def _slanting(rng: Random, size: int, apart: float) -> dict[str, Array]:
    along, across = rng.normal(0, 8, 2 * size), two_groups(rng, size, apart)
    return {"x": along + across, "y": along - across}


POWER: dict[str, Callable[[Random], dict[str, Array]]] = {
    "Two of 100, 5 sd apart": lambda rng: {"x": two_groups(rng, 100, 5)},
    "The same, rounded to 1 sd": lambda rng: {"x": two_groups(rng, 100, 5).round()},
    "The same, beside a column of noise": lambda rng: {
        "x": rng.normal(size=200),
        "y": two_groups(rng, 100, 5),
    },
    "The same, seen only in the pair": lambda rng: _slanting(rng, 100, 5),
    "Two of 100, 4 sd apart": lambda rng: {"x": two_groups(rng, 100, 4)},
    "Two of 100, 3 sd apart": lambda rng: {"x": two_groups(rng, 100, 3)},
    "Two of 10, 10 sd apart": lambda rng: {"x": two_groups(rng, 10, 10)},
    "150 rows, 20 sd from 9,850": lambda rng: {
        "x": rng.normal(50, 1, 10_000) + 20 * (np.arange(10_000) < 150)
    },
}


def _false_groups(rng: Random) -> Iterator[list[str]]:
    for name, paired, samples in [("One column", False, 1000), ("A pair", True, 500)]:
        tables = (messy(rng, paired) for _ in range(samples))
        wrong, peaked = Counter[str](), 0
        for way, table in tables:
            found = examine(table, *table)
            wrong.update([way] * (found.groups > 1))
            peaked += len(found.columns[0].peaks) > 1
        ways = ", ".join(f"{way} {count}" for way, count in wrong.most_common())
        shares = (f"{count / samples:.1%}" for count in (peaked, wrong.total()))
        yield [name, f"{samples:,}", *shares, ways]


def _power(rng: Random, samples: int = 200) -> Iterator[list[str]]:
    for name, draw in POWER.items():
        tables = (draw(rng) for _ in range(samples))
        found = sum(examine(table, *table).groups == 2 for table in tables)
        yield [name, f"{samples:,}", f"{found / samples:.1%}"]


def report() -> None:
    seed = int(os.environ.get("KDELIB_SEED") or secrets.randbelow(10**9))
    print(f"Seed {seed}.\n")
    rng = np.random.default_rng(seed)
    headings = [
        "One hill",
        "Samples",
        "False peaks in x",
        "False groups",
        "How those were recorded",
    ]
    print_table(headings, _false_groups(rng))
    print()
    print_table(["Groups", "Samples", "Exactly two found"], _power(rng))
