"""Tiny courses to build, and a way to read all that a build publishes."""

import base64
import io
import json
import zipfile

import yaml
from PIL import Image
from pypdf import PdfReader

from kdelib.book.build.settings import read_settings
from kdelib.book.original import ORIGINAL

LOAD = "```{python}\n#| include: false\n%load_ext kdelib.book\n```\n"


def write_course(folder, files, chapters=None, book=(), **settings):
    """A course with the book's own settings. Its chapters are by default its .qmd files."""
    chapters = chapters or [name for name in files if name.endswith(".qmd") and "/_" not in name]
    own = {"title": "Tiny", "chapters": ["index.qmd", *chapters]} | dict(book)
    settings = read_settings(ORIGINAL) | {"book": own, "live": False} | settings
    copied = {name: (ORIGINAL / name).read_bytes() for name in ("_quarto.py", "references.bib")}
    start = {"index.qmd": "# Preface {.unnumbered}\n", "_quarto.yml": yaml.safe_dump(settings)}
    for name, content in (copied | start | files).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def png(color):
    picture = io.BytesIO()
    Image.new("RGB", (300, 200), color).save(picture, "PNG")
    return picture.getvalue()


def pdf_pages(file):
    return [" ".join(page.extract_text().split()) for page in PdfReader(file).pages]


def cells(notebook, kind):
    found = json.loads(notebook.read_bytes())["cells"]
    return ["".join(cell["source"]) for cell in found if cell["cell_type"] == kind]


def everything(site):
    """Every published file by name, with archives, attachments and the PDF opened."""

    def opened(name, content):
        yield name, content
        if zipfile.is_zipfile(io.BytesIO(content)):
            archive = zipfile.ZipFile(io.BytesIO(content))
            for inner in archive.namelist():
                yield from opened(f"{name}/{inner}", archive.read(inner))
        elif name.endswith(".pdf"):
            yield name, " ".join(pdf_pages(io.BytesIO(content))).encode()
            for i, page in enumerate(PdfReader(io.BytesIO(content)).pages):
                yield from ((f"{name}/{i}-{image.name}", image.data) for image in page.images)
        elif name.endswith(".ipynb"):
            for cell in json.loads(content)["cells"]:
                for inner, forms in cell.get("attachments", {}).items():
                    yield f"{name}/{inner}", base64.b64decode("".join(*forms.values()))

    files = [file for file in site.rglob("*") if file.is_file()]
    return dict(
        pair
        for file in files
        for pair in opened(file.relative_to(site).as_posix(), file.read_bytes())
    )


def saying(files, words):
    words = words.lower().encode()
    return {name for name, content in files.items() if words in (name.encode() + content).lower()}


def showing(files, color):
    """The pictures in which some pixel has this colour."""

    def colors(content):
        picture = Image.open(io.BytesIO(content)).convert("RGB")
        return {rgb for _, rgb in picture.getcolors(picture.width * picture.height)}

    pictures = [name for name in files if name.endswith((".png", ".jpg"))]
    return {name for name in pictures if color in colors(files[name])}
