"""What kdelib carries of other people's work keeps to its terms."""

import pytest
from fontTools.ttLib import TTFont

from kdelib.book.original import PACKAGE

COPYRIGHT = 0  # the entry of a font's name table that must name the original


@pytest.mark.parametrize("path", sorted(PACKAGE.rglob("*.woff2")), ids=lambda path: path.name)
def test_a_subset_font_does_not_bear_the_reserved_name(path):
    with TTFont(path) as font:
        names = font["name"].names
    assert not [name for name in names if "Source" in str(name) and name.nameID != COPYRIGHT]
    assert COPYRIGHT in [name.nameID for name in names]
