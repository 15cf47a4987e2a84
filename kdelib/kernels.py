"""Kernels: the bumps that a density estimate is built from.

Every kernel has area 1 and standard deviation 1, so the bandwidth h means the same for all.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from math import pi, sqrt
from typing import TypeAlias

import numpy as np

from kdelib.samples import Array

KernelFunction: TypeAlias = Callable[[Array], Array]


def gaussian(u: Array) -> Array:
    r"""The bell curve, $K(u) = e^{-u^2/2} / \sqrt{2\pi}$.

    Examples
    --------
    >>> gaussian(np.array([0, 1, 3])).round(3)
    array([0.399, 0.242, 0.004])
    """
    return np.exp(-(u**2) / 2) / sqrt(2 * pi)


def boxcar(u: Array) -> Array:
    r"""A flat box, $K(u) = 1 / (2a)$ for $|u| \le a = \sqrt{3}$.

    Examples
    --------
    >>> boxcar(np.array([0, 1, 3])).round(3)
    array([0.289, 0.289, 0.   ])
    """
    a = sqrt(3)
    return np.where(np.abs(u) <= a, 1 / (2 * a), 0.0)


def triangular(u: Array) -> Array:
    r"""A tent, $K(u) = (1 - |u|/a) / a$ for $|u| \le a = \sqrt{6}$.

    Examples
    --------
    >>> triangular(np.array([0, 1, 3])).round(3)
    array([0.408, 0.242, 0.   ])
    """
    a = sqrt(6)
    return np.maximum(1 - np.abs(u) / a, 0) / a


def epanechnikov(u: Array) -> Array:
    r"""A parabola, $K(u) = \frac{3}{4a} (1 - u^2/a^2)$ for $|u| \le a = \sqrt{5}$.

    Examples
    --------
    >>> epanechnikov(np.array([0, 1, 3])).round(3)
    array([0.335, 0.268, 0.   ])
    """
    a = sqrt(5)
    return np.where(np.abs(u) < a, (1 - (u / a) ** 2) * 3 / (4 * a), 0.0)


def biweight(u: Array) -> Array:
    r"""A squared parabola, $K(u) = \frac{15}{16a} (1 - u^2/a^2)^2$ for $|u| \le a = \sqrt{7}$.

    Examples
    --------
    >>> biweight(np.array([0, 1, 3])).round(3)
    array([0.354, 0.26 , 0.   ])
    """
    a = sqrt(7)
    return np.where(np.abs(u) < a, (1 - (u / a) ** 2) ** 2 * 15 / (16 * a), 0.0)


def cosine(u: Array) -> Array:
    r"""A cosine arch, $K(u) = \frac{\pi}{4a} \cos\frac{\pi u}{2a}$ for $|u| \le a$.

    Here $a = 1 / \sqrt{1 - 8/\pi^2}$. R calls this kernel "optcosine".

    Examples
    --------
    >>> cosine(np.array([0, 1, 3])).round(3)
    array([0.342, 0.265, 0.   ])
    """
    a = 1 / sqrt(1 - 8 / pi**2)
    return np.where(np.abs(u) < a, np.cos(pi * u / (2 * a)) * pi / (4 * a), 0.0)


KERNELS: dict[str, KernelFunction] = {
    kernel.__name__: kernel
    for kernel in (gaussian, boxcar, triangular, epanechnikov, biweight, cosine)
}


@dataclass(frozen=True)
class Kernel:
    """A kernel function, and what a density estimate needs to know about its shape."""

    name: str
    function: KernelFunction
    visible: float  # beyond this distance it is too low to see
    reach: float  # beyond this it is under a billionth of its peak
    support: float  # beyond this it is exactly zero
    jumps: bool
    edges: Array
    areas: Array  # the area to the left of each edge

    def area_below(self, u: Array) -> Array:
        return np.interp(u, self.edges, self.areas)


def as_kernel(kernel: str | KernelFunction) -> Kernel:
    """The kernel of that name, or the user's function at unit area and standard deviation."""
    function = KERNELS.get(kernel) if isinstance(kernel, str) else kernel
    if not callable(function):
        names = ", ".join(map(repr, KERNELS))
        raise ValueError(f"kernel must be a function or one of {names}; got {kernel!r}.")
    return _measure(function) if function in KERNELS.values() else _measure.__wrapped__(function)


@lru_cache
def _measure(shape: KernelFunction) -> Kernel:
    name = getattr(shape, "__name__", "custom")
    visible, reach, support = (_extent(shape, share) for share in (3e-4, 1e-9, 0))
    edges = np.linspace(-reach, reach, 2**16 + 1)
    u = (edges[:-1] + edges[1:]) / 2
    heights = np.asarray(shape(u), dtype=float)
    if not (heights.min() >= 0 and np.allclose(heights, heights[::-1], atol=1e-9 * heights.max())):
        raise ValueError(f"kernel must be symmetric about 0 and never negative; got {name}.")
    area, sd = heights.mean() * 2 * reach, sqrt(np.average(u**2, weights=heights))
    if reach > min(50 * sd, 1e5):
        raise ValueError(f"kernel must die away within 50 standard deviations; got {name}.")

    def standardized(u: Array) -> Array:
        inside = np.abs(u * sd) <= support
        heights: Array = shape(np.where(inside, u * sd, 0)) * (sd / area)
        return np.where(inside, heights, 0.0)

    function = shape if shape in KERNELS.values() else standardized
    jumps = np.abs(np.diff(heights, prepend=0)).max() > 0.005 * heights.max()
    areas = np.r_[0, heights.cumsum()] / heights.sum()
    support_in_sds = support / sd * (1 + 1e-6)
    return Kernel(
        name, function, visible / sd, reach / sd, support_in_sds, bool(jumps), edges / sd, areas
    )


def _extent(shape: KernelFunction, share: float) -> float:
    """The distance beyond which a shape stays at or below a share of its peak."""
    u = np.geomspace(1e-6, 1e6, 1000)
    with np.errstate(all="ignore"):
        heights = np.nan_to_num(np.asarray(shape(u), dtype=float))
        if heights.shape != u.shape or heights.max() <= 0:
            raise ValueError("kernel must turn an array of distances into heights, some positive.")
        level = share * heights.max()
        for _ in range(4):  # zoom in on the crossing
            last = min(int(np.flatnonzero(np.abs(shape(u)) > level)[-1]), len(u) - 2)
            u = np.linspace(u[last], u[last + 1], 1000)
    return float(u[-1])
