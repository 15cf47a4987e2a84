"""Kernel density estimates, in one dimension and in two."""

from kdelib.density.estimate import adaptive_widths, kernel_sum

__all__ = ["adaptive_widths", "kernel_sum"]
