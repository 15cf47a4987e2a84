"""Build step: put the book inside the wheel, for `kdelib new`. A checkout reads its own."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BundleBook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "editable":
            # Run by path, for importing kdelib needs NumPy, which a build does not have.
            module = runpy.run_path(str(Path(self.root, "kdelib/book/original.py")))
            for name in module["original_book"]():
                build_data["force_include"][name] = f"kdelib/{module['BUNDLED']}/{name}"
