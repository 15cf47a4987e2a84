"""The addresses of each page's materials, on the site and on hosts that run notebooks."""

import re
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote, urlencode

from kdelib.book.build.settings import chapters, pages

BRANCH = re.compile(r"(https?://[^/]+)/(.+?)(?:/-)?/tree/([^/]+)((?:/[^/]+)*)/?")
HOSTS = "In _quarto.yml, hosted-notebooks"


def site_address(settings: dict[str, Any]) -> str | None:
    """Where the site is published, with a final slash, if the settings say."""
    address = settings["book"].get("site-url")
    if address and not re.match("https?://", address):
        raise ValueError(f"In _quarto.yml, site-url must start with https://; got {address!r}.")
    return address.rstrip("/") + "/" if address else None


def notebook_names(settings: dict[str, Any]) -> dict[str, str]:
    """Each chapter's notebook. All lie beside data/, so namesakes take their folders' names too."""
    paths = {page: PurePosixPath(page).with_suffix(".ipynb") for page in chapters(settings)}
    names = [path.name for path in paths.values()]
    return {
        page: path.name if names.count(path.name) == 1 else "-".join(path.parts)
        for page, path in paths.items()
    }


def page_links(settings: dict[str, Any]) -> dict[str, list[tuple[str, str]]]:
    """The words and address of the links at the top of each page."""
    shared = [("All notebooks, with data", "notebooks/notebooks.zip"), ("Book as PDF", "book.pdf")]
    links = dict.fromkeys(pages(settings), shared)
    for page, name in notebook_names(settings).items():
        slides, notebook = PurePosixPath("slides", page).with_suffix(".html"), f"notebooks/{name}"
        own = [("Slides", quote(str(slides))), ("Notebook", f"{quote(notebook)}?download")]
        links[page] = own + _hosted(settings, notebook) + shared
    return links


def _hosted(settings: dict[str, Any], notebook: str) -> list[tuple[str, str]]:
    hosts, site = settings.get("hosted-notebooks") or {}, site_address(settings)
    if not isinstance(hosts, dict) or set(hosts) - {"colab", "hub", "branch"}:
        raise ValueError(f"{HOSTS} may set colab, hub and branch; got {hosts!r}.")
    if hosts and not site:
        raise ValueError(f"{HOSTS} needs the site's address, as site-url under book.")
    branch = BRANCH.fullmatch(str(hosts.get("branch")))
    if "branch" in hosts and not branch:
        example = "https://github.com/OWNER/REPOSITORY/tree/gh-pages"
        raise ValueError(f"{HOSTS}.branch must be like {example}; got {hosts['branch']!r}.")
    links = [("Open in Colab", _colab(branch, notebook))] if hosts.get("colab") else []
    if hub := hosts.get("hub"):
        links.append(("Open in JupyterHub", _hub(str(hub), branch, notebook, f"{site}")))
    return links


def _colab(branch: re.Match[str] | None, notebook: str) -> str:
    if not branch or branch[1] != "https://github.com":
        raise ValueError(f"{HOSTS}.colab needs `branch`: Colab opens notebooks only from GitHub.")
    _, repository, name, folder = branch.groups()
    path = f"{repository}/blob/{name}{folder}/{quote(notebook)}"
    return f"https://colab.research.google.com/github/{path}"


def _hub(hub: str, branch: re.Match[str] | None, notebook: str, site: str) -> str:
    """By nbgitpuller if the site is kept in git, and otherwise by the notebook's own address."""
    if not re.match("https?://", hub):
        raise ValueError(f"{HOSTS}.hub must start with https://; got {hub!r}.")
    start = f"{hub.rstrip('/').removesuffix('/hub')}/hub/user-redirect"
    if not branch:
        return f"{start}/lab?{urlencode({'fromURL': site + quote(notebook)})}"
    host, repository, name, folder = branch.groups()
    path = f"lab/tree/{repository.rpartition('/')[2]}{folder}/{notebook}"
    query = {"repo": f"{host}/{repository}", "branch": name, "urlpath": path}
    return f"{start}/git-pull?{urlencode(query)}"
