"""Run mypy as the publishing workflow does: for its Python, with the packages pinned for that."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from packaging.requirements import Requirement

workflow = Path(".github/workflows/publish.yml").read_text("utf-8")
[python] = re.findall(r'python-version: "(.+)"', workflow)
there = {"python_version": python, "python_full_version": f"{python}.0"}
lines = Path("constraints.txt").read_text("utf-8").splitlines()
pins = [Requirement(line) for line in lines if not line.startswith("#")]
others = [
    f"{pin.name}{pin.specifier}"
    for pin in pins
    if pin.marker and pin.marker.evaluate(there) and not pin.marker.evaluate()
]

with tempfile.TemporaryDirectory() as folder:
    if others:
        options = ["--no-deps", "--only-binary=:all:", "--no-compile", "--ignore-requires-python"]
        options += [f"--python-version={python}"]
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--target", folder, *options]
        subprocess.run([*pip, *others], check=True)
    # Found before the installed versions. mypy only reads them, so they need not run here.
    mypy = [sys.executable, "-m", "mypy", f"--python-version={python}"]
    sys.exit(subprocess.run(mypy, env=os.environ | {"PYTHONPATH": folder}).returncode)
