"""Run inside Pyodide: repack its library and the wheels, to be small and quick to import.

Bytecode halves the time of an import but is larger, so only what a figure imports is compiled.
Whatever Python does not need in order to start goes with the packages, which it unpacks from xz.
"""

import importlib
import lzma
import marshal
import re
import sys
import sysconfig
from collections.abc import Iterator
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from zipfile import ZipFile, ZipInfo

IMPORTED = "altair contourpy csv dis gzip html numpy.fft numpy.ma numpy.polynomial numpy.random"
UNUSED = re.compile(
    r"(^|/)(tests?|include|f2py|_examples|_pyinstaller|licenses|sboms)/"
    r"|^narwhals/_(arrow|dask|duckdb|ibis|pandas_like|polars|spark_like)/"
    r"|\.(pyi|pxd|a|c|h)$|_tests\.|-linux-gnu\.so$|/RECORD$|/$"
)


def files(path: Path) -> Iterator[tuple[str, bytes]]:
    """The files of an archive that are of use, as bytecode if they have been imported."""
    with ZipFile(path) as archive:
        for name in archive.namelist():
            module = name.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
            if name.endswith(".py") and module in sys.modules:
                yield name + "c", bytecode(name, archive.read(name))
            elif not UNUSED.search(name):
                yield name, archive.read(name)


def bytecode(name: str, source: bytes) -> bytes:
    """NumPy keeps its docstrings, for `help`. Altair and Pyodide read their own."""
    level = 0 if name.startswith(("numpy/", "altair/", "pyodide/", "_pyodide/")) else 2
    code = compile(source, name, "exec", dont_inherit=True, optimize=level)
    return MAGIC_NUMBER + bytes(12) + marshal.dumps(code)


if __name__ == "__main__":
    wheels = sorted(Path("wheels").glob("*.whl"))
    for wheel in wheels:
        ZipFile(wheel).extractall(sysconfig.get_path("purelib"))
    to_start = {module.split(".")[0] for module in sys.modules}
    for module in IMPORTED.split():
        importlib.import_module(module)
    with ZipFile("library.zip", "w") as library, ZipFile("packages.zip", "w") as packages:
        for path in [*Path("/lib").glob("python*.zip"), *wheels]:
            for name, content in files(path):
                first = re.split("[./]", name)[0] in to_start
                (library if first else packages).writestr(ZipInfo(name), content)
    Path("packages.xz").write_bytes(lzma.compress(Path("packages.zip").read_bytes()))
