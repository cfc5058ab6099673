"""The pages of the manual, and their fenced blocks."""

import re
from dataclasses import dataclass

from harness import ROOT

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^ *```([^\n]*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


@dataclass
class Block:
    line: int
    language: str
    mark: str  # The word after the language, up to any `=`.
    argument: str
    text: str
    output: str = ""  # The `text` block that comes straight after it.


def blocks_of(page):
    source = page.read_text()
    blocks = []
    previous_end = 0
    for fence in FENCE.finditer(source):
        language, _, words = fence[1].partition(" ")
        mark, _, argument = words.partition("=")
        if language == "text" and blocks and not source[previous_end : fence.start()].strip():
            blocks[-1].output = fence[2]
        else:
            line = source.count("\n", 0, fence.start()) + 1
            blocks.append(Block(line, language, mark, argument, fence[2]))
        previous_end = fence.end()
    return blocks


def prose_of(page):
    return FENCE.sub("", page.read_text())
