"""Quarto runs this before and after each build, in the Python that runs the chapters."""

import sys
from importlib.util import find_spec

if not all(map(find_spec, ["kdelib", "altair"])):
    sys.exit(
        f"kdelib is not installed in {sys.executable}. Select the project's interpreter, "
        "or run: python -m pip install -r requirements.txt"
    )

from kdelib.book.cli import main

main()
