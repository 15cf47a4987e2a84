"""The files of an autograder for Otter, laid out as Gradescope expects them."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

SETUP = """\
#!/usr/bin/env bash
# Gradescope runs this once, in an Ubuntu whose own Python may be too old for kdelib.
set -euo pipefail
cd "$(dirname "$0")"
python3 -m pip --version || { apt-get update && apt-get install -y python3-pip; }
python3 -m pip install --target tools uv
tools/bin/uv venv --no-project --python '>=3.11,<3.15' venv
tools/bin/uv pip install --python venv -r requirements.txt 'otter-grader[grading]'
"""

RUN = """\
#!/usr/bin/env bash
# Gradescope moves this to the folder that holds source/, submission/ and results/.
cd "$(dirname "$0")"
export PATH="$PWD/source/venv/bin:$PATH" JUPYTER_PREFER_ENV_PATH=1
python -c 'import os; from otter.run.run_autograder import main; main(os.getcwd())'
"""

TEST_FILE = """\
from otter.test_files import test_case

from kdelib.exercises.marking import grade

OK_FORMAT = False
name = {name!r}
"""

PUBLIC_CASE = """

@test_case("{variable}", points=0, success_message="Received. Its mark comes with the grades.")
def public_{variable}(env):
    key = "{open_key}"
    grade(env.get("{variable}"), key)
"""

HIDDEN_CASE = """

@test_case("{variable}, marked", points=1, hidden=True)
def hidden_{variable}(env):
    key = "{key}"
    grade(env.get("{variable}"), key)
"""


@dataclass(frozen=True)
class Answer:
    """The variable that holds a student's answer, and the packed keys that mark it."""

    variable: str
    key: str
    open_key: str


def autograder(exercises: Mapping[str, Sequence[Answer]]) -> dict[str, bytes]:
    """Scripts and tests, to go beside a requirements.txt, and a files/ that holds the data."""
    files = {f"tests/{name}.py": _tests(name, answers) for name, answers in exercises.items()}
    files["setup.sh"], files["run_autograder"] = SETUP, RUN
    files["otter_config.json"] = json.dumps({"show_hidden": True, "logo": False})
    return {name: text.encode() for name, text in files.items()}


def _tests(name: str, answers: Sequence[Answer]) -> str:
    """Each answer has a public test, which earns nothing, and a hidden one, worth a point."""
    text = TEST_FILE.format(name=name)
    for answer in answers:
        text += PUBLIC_CASE.format_map(vars(answer)) + HIDDEN_CASE.format_map(vars(answer))
    return text
