"""The blocks of code that a built page shows."""

from dataclasses import dataclass
from html.parser import HTMLParser


@dataclass
class Block:
    """A cell's code, or an exercise's starter. `holder` has the attributes of the div around it."""

    id: str
    holder: dict[str, str]
    code: str = ""

    @property
    def is_exercise(self) -> bool:
        return "kde-cell" in self.holder["class"].split()

    @property
    def shows_output(self) -> bool:
        return "output" in self.holder or "kde-figure-code" in self.holder["class"].split()


def blocks(html: str) -> list[Block]:
    """In the order of the page."""
    parser = _Parser()
    parser.feed(html)
    return parser.blocks


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.blocks: list[Block] = []
        self.divs: list[dict[str, str]] = []  # those that are open
        self.in_code = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "div":
            self.divs.append({"class": ""} | {key: value or "" for key, value in attrs})
        holders = [div for div in self.divs if {"cell", "kde-cell"} & set(div["class"].split())]
        classes = self.divs[-1]["class"].split() if holders else []
        if {"cell-output", "cell-output-display"} & set(classes):
            holders[-1]["output"] = ""
        elif tag == "code" and "sourceCode" in classes:
            block = Block(self.divs[-1].get("id", ""), holders[-1])
            self.in_code = block.is_exercise or "cell-code" in classes
            self.blocks += [block] * self.in_code

    def handle_endtag(self, tag: str) -> None:
        self.in_code &= tag != "code"
        if tag == "div":
            del self.divs[-1:]

    def handle_data(self, data: str) -> None:
        if self.in_code:
            self.blocks[-1].code += data
