"""Takes a Markdown page apart."""

import re
from dataclasses import dataclass, field
from pathlib import Path

FENCE = re.compile(r"(\s*)(`{3,})(\w*)\s*")
MARKER = re.compile(r"\s*<!-- (file|before|violates|skip)(?: (.+?))?: (.+) -->\s*")
CODE_SPAN = re.compile(r"`([^`]+)`")


@dataclass
class Block:
    """Fenced code, with the markers that stand before it."""

    line: int
    language: str
    markers: dict[str, str]
    lines: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(line + "\n" for line in self.lines)


@dataclass
class Page:
    path: Path
    blocks: list[Block] = field(default_factory=list)
    # The text, with blank lines in place of blocks and markers.
    prose: str = ""
    # How the commands begin that are skipped on the whole page.
    skipped: list[str] = field(default_factory=list)

    def line_of(self, match: re.Match[str]) -> int:
        return self.prose.count("\n", 0, match.start()) + 1

    def code_spans(self) -> list[tuple[int, str]]:
        return [(self.line_of(m), " ".join(m[1].split())) for m in CODE_SPAN.finditer(self.prose)]


def read_page(path: Path) -> Page:
    page = Page(path)
    markers: dict[str, str] = {}
    indent = closing = ""
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if closing:
            if line.strip() == closing:
                closing = ""
            else:
                page.blocks[-1].lines.append(line.removeprefix(indent))
        elif fence := FENCE.fullmatch(line):
            indent, closing, language = fence.groups()
            page.blocks.append(Block(number, language, markers))
            markers = {}
        elif marker := MARKER.fullmatch(line):
            kind, command, value = marker.groups()
            if kind == "before":
                page.blocks.append(Block(number - 1, "before", {}, [value]))
            elif kind == "skip" and command:
                page.skipped += command.split(", ")
            else:
                markers[kind] = value
        else:
            page.prose += line
            if line.strip():
                markers = {}
        page.prose += "\n"
    return page


def read_manual(root: Path) -> list[Page]:
    return [read_page(path) for path in [root / "README.md", *sorted(root.glob("docs/**/*.md"))]]
