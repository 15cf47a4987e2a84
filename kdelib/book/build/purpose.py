"""What the running Quarto is building for."""

import os
from itertools import pairwise

import psutil


def wants_materials() -> bool:
    """Whether notebooks, slides and a PDF will be made from the pages."""
    return bool(os.environ.get("KDELIB_MATERIALS")) or is_publishing()


def is_publishing() -> bool:
    """Whether `quarto publish` started this process. Nothing but its command line tells."""
    for parent in psutil.Process().parents():
        try:
            words = parent.cmdline()
        except psutil.Error:  # another user's, such as a login
            continue
        for word, command in pairwise(words):
            if word.endswith("quarto.js"):
                return command == "publish"
    return False
