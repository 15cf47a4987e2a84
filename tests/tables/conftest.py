import pytest

from kdelib import read_columns


@pytest.fixture
def columns(tmp_path):
    """Save some text, and read it back as a list for each column, with None for NaN."""

    def save_and_read(text, **options):
        file = tmp_path / "table.txt"
        file.write_bytes(text.encode())
        read = read_columns(file, **options)
        return {name: [x if x == x else None for x in read[name].tolist()] for name in read}

    return save_and_read
