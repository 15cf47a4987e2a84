"""The head of constraints.txt says how to renew it."""

import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]


def names(requirements):
    return {
        re.match(r"[\w.-]*", line)[0].lower().replace("_", "-").replace(".", "-")
        for line in requirements
    }


def test_every_dependency_is_pinned():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    pinned = names((ROOT / "constraints.txt").read_text("utf-8").splitlines())
    for group in [project["dependencies"], *project["optional-dependencies"].values()]:
        assert names(group) - pinned == set()
