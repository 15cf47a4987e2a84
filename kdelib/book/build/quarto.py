"""Finding Quarto, or installing it, and the environment in which it runs this kdelib."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from dataclasses import dataclass
from pathlib import Path

import platformdirs

PINNED = "1.9.38"
OLDEST = (1, 9)


@dataclass(frozen=True)
class Quarto:
    """A Quarto executable and the environment variables to run it with."""

    program: str
    env: dict[str, str]


def find_quarto() -> Quarto:
    """The Quarto on PATH if it is recent enough, or else the pinned one from the user's cache."""
    env = dict(os.environ)
    program = shutil.which("quarto")
    if program is None or _version(program) < OLDEST:
        prefix = platformdirs.user_cache_path("kdelib") / f"quarto-{PINNED}"
        if not prefix.exists():
            print(
                f"There is no Quarto {OLDEST[0]}.{OLDEST[1]} or later on PATH. "
                f"Installing Quarto {PINNED} from conda-forge into {prefix}, once.",
                file=sys.stderr,
            )
            _install(prefix)
        program = _program("quarto", prefix)
        env |= _activation(prefix)
    # Chapters run in this Python, and `kdelib prepare` is found, with no environment activated.
    env["QUARTO_PYTHON"] = sys.executable
    env.pop("PYTHONOPTIMIZE", None)  # it would skip the asserts that guard the text
    env["JUPYTER_PREFER_ENV_PATH"] = "1"
    env["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), env.get("PATH", os.defpath)])
    return Quarto(program, env)


def _version(program: str) -> tuple[int, ...]:
    """Major and minor version; empty if the program does not work."""
    answer = subprocess.run([program, "--version"], capture_output=True).stdout
    match = re.match(rb"(\d+)\.(\d+)", answer)
    return tuple(map(int, match.groups())) if match else ()


def _install(prefix: Path) -> None:
    """Install beside `prefix` and then rename, so that `prefix` is either whole or absent."""
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=prefix.parent, prefix="partial-") as scratch:
        staged = Path(scratch) / "quarto"
        try:
            _download(staged, prefix)
            staged.rename(prefix)
        except Exception as error:  # rattler's errors share no narrower base
            if not prefix.exists():  # or another build has just installed it
                raise OSError(
                    f"Could not install Quarto {PINNED} from conda-forge: {error}\n"
                    "Try again when online, or install it yourself: https://quarto.org/docs/download"
                ) from error


def _download(staged: Path, prefix: Path) -> None:
    import asyncio

    import rattler

    machine = rattler.VirtualPackage.detect()
    records = asyncio.run(
        rattler.solve(["conda-forge"], [f"quarto=={PINNED}"], virtual_packages=machine)
    )
    asyncio.run(rattler.install(records, staged, alternative_target_prefix=prefix))


def _activation(prefix: Path) -> dict[str, str]:
    """What tells conda-forge's Quarto where its parts are.

    Its own activation script breaks on a space in the path, and names an HTML parser
    that is not there, which leaves Quarto with a slower one.
    """
    root = prefix / "Library" if os.name == "nt" else prefix
    tools = {name.upper(): name for name in ("deno", "esbuild", "pandoc", "typst")}
    tools["DART_SASS"] = "sass"
    return {f"QUARTO_{key}": _program(name, prefix) for key, name in tools.items()} | {
        "QUARTO_DENO_DOM": str(next(root.glob("*/*deno_dom.*"), "")),
        "QUARTO_SHARE_PATH": str(root / "share" / "quarto"),
        "QUARTO_CONDA_PREFIX": str(root),
        "PATH": os.pathsep.join([str(root / "bin"), os.environ.get("PATH", os.defpath)]),
    }


def _program(name: str, prefix: Path) -> str:
    folders = os.pathsep.join(str(prefix / folder) for folder in ("Library/bin", "bin"))
    if program := shutil.which(name, path=folders):
        return program
    raise FileNotFoundError(f"{prefix} has lost {name}. Delete that folder to have it reinstalled.")
