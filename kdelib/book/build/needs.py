"""What a notebook needs of a page's hidden code and the book's files. The rest may be private."""

import ast
import re
import sys
from dataclasses import replace
from pathlib import Path

from kdelib.book.build.published import Cell, Page, syntax
from kdelib.book.build.settings import output_folder

MAGIC = re.compile(r"\s*[%!]")


def runnable(page: Page) -> dict[str, Cell]:
    """The cells to run, by their code on the page.

    A cell with `include: false` keeps only the statements that published code depends on:
    another may hold an answer, or work out a number for the text from the class's marks.
    """
    kept = {}
    wanted = {"*", *re.findall(r"\w+", page.exercise_code)}  # `import *` may bind anything
    wanted = wanted.union(*(_names_used(cell.code) for cell in page.solution_cells))
    for cell in reversed([cell for cell in page.cells if cell.ran]):
        kept[cell.code] = cell if cell.included else _trimmed(cell, wanted)
        wanted |= _names_used(kept[cell.code].code)
    return kept


def _trimmed(cell: Cell, wanted: set[str]) -> Cell:
    lines, kept = cell.code.split("\n"), list[str]()
    for statement in reversed(syntax(cell.code).body):
        start = min(part.lineno for part in [statement, *getattr(statement, "decorator_list", [])])
        text = "\n".join(lines[start - 1 : statement.end_lineno])
        if (MAGIC.match(text) or _names_set(statement) & wanted) and kept[:1] != [text]:
            kept.insert(0, text)
            wanted = wanted | _names_used(text)
    code = "\n".join(kept)
    works = not all(MAGIC.match(text) or text.startswith(("import ", "from ")) for text in kept)

    def is_read(file: str) -> bool:
        """By a kept statement that names it or, if the cell never names it, by any that works."""
        name = re.compile(rf"\b{re.escape(Path(file).stem)}\b")
        return bool(name.search(code)) or (works and not name.search(cell.code))

    return replace(cell, code=code, files=list(filter(is_read, cell.files)))


def _names_used(code: str) -> set[str]:
    """Its names, and the words of what the parser cannot see into: magics, and `query("@name")`."""
    names = {node.id for node in ast.walk(syntax(code)) if isinstance(node, ast.Name)}
    unseen = re.findall(r"(?m)^\s*[%!].*|@\w+", code)
    return names | set(re.findall(r"\w+", " ".join(unseen)))


def _names_set(statement: ast.AST) -> set[str]:
    """The names that a statement binds, or may change as `rows.sort()` and `shuffle(rows)` do."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    if isinstance(statement, ast.alias):
        return {statement.asname or statement.name.partition(".")[0]}
    targets: list[ast.AST] = []
    if isinstance(statement, ast.Expr) and isinstance(call := statement.value, ast.Call):
        targets = [call.func] if isinstance(call.func, ast.Attribute) else [*call.args[:1]]
    elif isinstance(getattr(statement, "ctx", None), ast.Store):
        targets = [statement]
    names = {name for target in targets for name in re.findall(r"^\w+", ast.unparse(target))}
    comprehensions = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
    inner = [] if isinstance(statement, comprehensions) else ast.iter_child_nodes(statement)
    return names.union(*map(_names_set, inner))


def needed_files(book: Path, page: Page) -> list[str]:
    """What a page's notebook reads, and what its exercises name in data/.

    A file outside data/ counts only if the site publishes it anyway.
    """
    read = {
        file for cell in [*runnable(page).values(), *page.solution_cells] for file in cell.files
    }
    named = {
        file.relative_to(book).as_posix()
        for file in book.glob("data/**/*.*")
        if re.search(rf"(?<![\w.-]){re.escape(file.name)}(?!\.?\w)", page.exercises)
    }
    site = output_folder(book)
    files = {file for file in read | named if (book / file).is_file()}
    private = {file for file in files if not (file.startswith("data/") or (site / file).exists())}
    for file in sorted(private):
        advice = "Move it to data/, or list it in _quarto.yml under project: resources."
        print(f"WARNING: the notebook of {page.name} lacks {file}. {advice}", file=sys.stderr)
    return sorted(files - private)
