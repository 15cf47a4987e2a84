"""What holds of kdelib as a whole."""

import subprocess
import sys

import pytest

import kdelib
from kdelib.book.reference import reference


def test_importing_kdelib_loads_nothing_heavy():
    heavy = "{'altair', 'matplotlib', 'pandas', 'sklearn', 'scipy.stats'}"
    code = f"import sys, kdelib; print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


@pytest.mark.parametrize("name", [name for name in kdelib.__all__ if not name.isupper()])
def test_every_public_name_has_an_example(name):
    assert ">>>" in getattr(kdelib, name).__doc__


def test_the_reference_gives_signature_parameters_and_example_and_misses_nothing():
    modules = {
        getattr(kdelib, name).__module__.split(".")[1]
        for name in kdelib.__all__
        if not name.isupper()
    }
    text = reference(kdelib, {"All": modules})
    assert "select_bandwidth(sample, method='auto', *, weights=None)" in text
    assert "- `bandwidth` (*float or str*): The kernel's standard deviation" in text
    assert "#### `Density.grid`" in text
    assert "```python\n>>> " in text
    assert "## More" not in text
    older = reference(kdelib, {"Most": modules - {"tables"}, "Gone": ["absent"]})
    assert "`kdelib.read_table`" in older.split("## More in kdelib")[1]
    assert "## Gone" not in older
