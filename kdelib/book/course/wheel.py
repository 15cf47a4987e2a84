"""The running kdelib, packed as a wheel for a course or its notebooks to carry."""

import base64
import hashlib
import io
import zipfile
from importlib.metadata import distribution

from kdelib.book.original import BUNDLED, original_book, package_files, version


def pack_wheel(*, with_book: bool = True) -> tuple[str, bytes]:
    """The file name and contents of a wheel of the kdelib that is running."""
    installed = distribution("kdelib")
    stem, files = f"kdelib-{(current := version())}", package_files()
    if with_book:
        files |= {f"kdelib/{BUNDLED}/{name}": text for name, text in original_book().items()}
    # Only these: the installer's other records name local paths and addresses.
    licenses = [f"licenses/{name}" for name in installed.metadata.get_all("License-File", [])]
    for name in ["METADATA", "WHEEL", "entry_points.txt", *licenses]:
        text = installed.read_text(name) or ""  # a checkout's version has moved on since
        text = text.replace(f"\nVersion: {installed.version}\n", f"\nVersion: {current}\n", 1)
        files[f"{stem}.dist-info/{name}"] = text.encode()
    record = f"{stem}.dist-info/RECORD"
    rows = [f"{name},sha256={_digest(content)},{len(content)}\n" for name, content in files.items()]
    files[record] = "".join([*rows, f"{record},,\n"]).encode()

    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as wheel:
        for name, content in files.items():
            wheel.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return f"{stem}-py3-none-any.whl", archive.getvalue()


def _digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
