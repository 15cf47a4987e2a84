"""Pyodide, its packages and the editor: fetched by hash and packed, once, into the user's cache.

`recipe/` holds all that decides the result. pip and Quarto's own Deno and esbuild do the work.
"""

import gzip
import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZipFile

import platformdirs

RECIPE = Path(__file__).with_name("recipe")
PLATFORMS = ["pyemscripten_2026_0_wasm32", "manylinux2014_x86_64"]  # the second for MarkupSafe
PYTHON = "3.14"
PARTS = {  # what a worker downloads, by the name that Pyodide asks for
    "pyodide.mjs": "node_modules/pyodide/pyodide.mjs",
    "pyodide.asm.mjs": "node_modules/pyodide/pyodide.asm.mjs",
    "pyodide.asm.wasm": "node_modules/pyodide/pyodide.asm.wasm",
    "pyodide-lock.json": "node_modules/pyodide/pyodide-lock.json",
    "python_stdlib.zip": "library.zip",
    "packages.xz": "packages.xz",
}


def runtime() -> Path:
    """The folder that holds `PARTS` gzipped, codemirror.js and NOTICE.txt."""
    recipe = b"".join(file.read_bytes() for file in sorted(RECIPE.glob("*.*")))
    folder = platformdirs.user_cache_path("kdelib") / f"live-{digest(recipe)}"
    if not folder.exists():
        print(f"Fetching Python for the pages into {folder}, once.", file=sys.stderr)
        try:
            _install(folder)
        except OSError as error:
            if not folder.exists():  # or another build has just installed it
                raise OSError(
                    f"Could not fetch Python for the pages: {error}\nTry again when online, "
                    "or build without it: set `live: false` in _quarto.yml."
                ) from error
    return folder


def digest(content: bytes) -> str:
    """A short name that changes with the content."""
    return hashlib.sha256(content).hexdigest()[:12]


def _install(folder: Path) -> None:
    """Work beside `folder` and then rename, so that it is either whole or absent."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix="partial-") as scratch:
        work = shutil.copytree(RECIPE, Path(scratch, "work"))
        fetch(work)
        _run(work, _tool("deno"), "run", "--allow-all", "--cached-only", "precompile.mjs")
        bundle = "--bundle --minify --global-name=kdeCodeMirror --outfile=done/codemirror.js"
        _run(work, _tool("esbuild"), "codemirror.js", *bundle.split())
        for name, source in PARTS.items():
            (work / "done" / name).write_bytes(gzip.compress((work / source).read_bytes(), mtime=0))
        notices = (b"%s\n\n%s" % (name.encode(), text) for name, text in _notices(work))
        (work / "done/NOTICE.txt").write_bytes((b"\n\n" + b"#" * 72 + b"\n").join(notices))
        (work / "done").rename(folder)


def fetch(work: Path) -> None:
    """Download into a copy of the recipe. Both clients refuse a file with another hash."""
    pip = "-m pip download --require-hashes --no-deps --only-binary :all: -r wheels.txt -d wheels"
    platforms = [f"--platform={name}" for name in PLATFORMS]
    _run(work, sys.executable, *pip.split(), *platforms, f"--python-version={PYTHON}")
    _run(work, _tool("deno"), "install", "--frozen")


def _run(work: Path, *command: str) -> None:
    # Deno would otherwise reject a proxy that the system trusts.
    env = {"DENO_TLS_CA_STORE": "system,mozilla", **os.environ}
    env |= {"DENO_DIR": str(work / "deno"), "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}
    done = subprocess.run(command, cwd=work, env=env, capture_output=True)
    if done.returncode:
        raise OSError("\n".join(done.stderr.decode(errors="replace").strip().splitlines()[-6:]))


def _tool(name: str) -> str:
    """One of Quarto's programs. conda-forge names them; other installations keep them in bin/."""
    from kdelib.book.build.quarto import find_quarto

    quarto = find_quarto()
    if named := quarto.env.get(f"QUARTO_{name.upper()}"):
        return named
    paths = subprocess.check_output([quarto.program, "--paths"], env=quarto.env, text=True)
    tools = Path(paths.splitlines()[0], "tools")
    chip = "aarch64" if re.match("arm|aarch", platform.machine().lower()) else "x86_64"
    folders = os.pathsep.join(map(str, [tools / chip, tools / "x86_64", tools]))
    if program := shutil.which(name, path=folders):
        return program
    raise FileNotFoundError(f"Quarto has no {name} in {tools}.")


def _notices(work: Path) -> Iterator[tuple[str, bytes]]:
    """The licence of everything that was fetched."""
    yield "What the pages download to run Python, and its terms", (work / "NOTICE.txt").read_bytes()
    for wheel in sorted(work.glob("wheels/*.whl")):
        with ZipFile(wheel) as archive:
            for name in archive.namelist():
                if re.search(r"\.dist-info/(licenses/.*[^/]|LICEN[CS]E.*|COPYING.*)$", name):
                    yield name, archive.read(name)
    files = work.glob("node_modules/.deno/*@*/node_modules/**/LICENSE")
    for file in sorted({file.resolve() for file in files}):
        yield file.as_posix().split("/.deno/")[1].split("/")[0], file.read_bytes()
