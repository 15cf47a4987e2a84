# Run this first. It fetches kdelib and this chapter's data, unless you have them already.
def set_up(notebooks: str, version: str, files: list[str]) -> None:
    import importlib
    import site
    import subprocess
    import sys
    from importlib.metadata import distributions
    from pathlib import Path
    from urllib.parse import quote
    from urllib.request import urlopen

    if not any(
        found.version == version or '"editable"' in (found.read_text("direct_url.json") or "")
        for found in distributions(name="kdelib")
    ):
        print("Installing kdelib, which may take a few minutes.")
        pip = [sys.executable, "-m", "pip", "install", "-q", "-r", notebooks + "kdelib.txt"]
        done = subprocess.run(pip, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"Could not install kdelib from {notebooks}\n{done.stderr}")
        if site.ENABLE_USER_SITE:  # where pip installs on a shared machine
            sys.path.insert(1, site.getusersitepackages())
        importlib.invalidate_caches()
        print("Done. If an import fails below, restart the kernel and run this cell again.")
    for name in files:
        if not Path(name).exists():
            with urlopen(notebooks + quote(name), timeout=60) as answer:
                content = answer.read()
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content)
