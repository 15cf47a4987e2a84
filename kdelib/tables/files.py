"""The bytes of a file, unpacked and within a limit, and the text that they spell."""

import gzip
import io
import unicodedata
from pathlib import Path

MOST_BYTES = 500_000_000  # of a file, and of what it unpacks to
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
GZIP = b"\x1f\x8b"  # how such a file begins


def check_size(size: int, doubt: str = "") -> None:
    """Refuse more bytes than the limit."""
    if size > MOST_BYTES:
        raise ValueError(
            f"it is over the limit of {MOST_BYTES / 1e6:g} MB, as it is or unpacked{doubt}. "
            "Save fewer rows or columns."
        )


def unpack(file: Path) -> bytes:
    """The file's content, uncompressed if it is gzip."""
    check_size(file.stat().st_size)
    content = file.read_bytes()
    if not content.startswith(GZIP):
        return content
    stated = int.from_bytes(content[-4:], "little")  # noise, if the file was cut short
    if stated < 1032 * len(content):  # gzip packs no tighter than this
        check_size(stated, " (or its end is missing)")
    unpacked = io.BytesIO()
    with gzip.open(io.BytesIO(content)) as stream:
        while unpacked.write(stream.read(2**20)):
            check_size(unpacked.tell())
    return unpacked.getvalue()


def as_utf8(content: bytes) -> bytes:
    """The text in UTF-8, with one spelling for each accented letter and for the end of a line."""
    if not content.isascii() or b"\0" in content:
        import chardet

        found = chardet.detect(content, include_encodings=ENCODINGS, max_bytes=len(content) + 1)
        if found["encoding"] is None:
            raise ValueError("it is not a workbook, nor text in UTF-8, UTF-16 or Windows-1252.")
        content = unicodedata.normalize("NFC", content.decode(found["encoding"])).encode()
    if b"\r" in content:
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if (nul := content.find(b"\0")) >= 0:
        line = content.count(b"\n", 0, nul) + 1
        raise ValueError(f"line {line:,} holds a NUL character, so it is not plain text.")
    return content
