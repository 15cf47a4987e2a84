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
ACCEPTED = [(1, 9), (1, 10)]  # those whose internals are known; quarto-required says the same
PACKAGED = ["linux-64", "osx-64", "osx-arm64", "win-64"]  # where conda-forge has Quarto
BY_HAND = f"install Quarto {PINNED} yourself: https://quarto.org/docs/download"


@dataclass(frozen=True)
class Quarto:
    """A Quarto executable and the environment variables to run it with."""

    program: str
    env: dict[str, str]


def find_quarto() -> Quarto:
    """The Quarto on PATH if its version is accepted, or else the pinned one from the cache."""
    env = dict(os.environ)
    program = shutil.which("quarto")
    if program is None or _version(program) not in ACCEPTED:
        prefix = platformdirs.user_cache_path("kdelib") / f"quarto-{PINNED}"
        if not prefix.exists():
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
    lack = f"There is no Quarto {' or '.join(f'{a}.{b}' for a, b in ACCEPTED)} on PATH"
    if (machine := _platform()) not in PACKAGED:
        raise OSError(f"{lack}, and conda-forge has none for {machine}. Please {BY_HAND}")
    if machine.startswith("win") and " " in str(prefix):
        raise OSError(f"{lack}, and it cannot run from {prefix}, for the space. Please {BY_HAND}")
    print(f"{lack}. Installing {PINNED} from conda-forge into {prefix}, once.", file=sys.stderr)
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
                    f"Try again when online, or {BY_HAND}"
                ) from error


def _platform() -> str:
    import rattler

    return str(rattler.Platform.current())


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
