"""Follows each page from top to bottom, in an empty folder, with the real programs.

CONTRIBUTING.md lists the kinds of block. A block of any other kind fails.
"""

import re
import shutil
import subprocess
import sys

from harness import BIN, ROOT, TIMEOUT, CommandTest
from pages import PAGES, blocks_of

DOCUMENTED_ADDRESS = "127.0.0.1:7433"
INTERPRETERS = {
    "python": [sys.executable, "-B", "-c"],
    "ts": ["node", "--input-type=module", "--eval"],
}
PROJECT_PATH = re.compile(r"(?<![\w/])(?:bench|client|deploy|examples|scripts|tests)/[\w./-]+")


def pattern_of(shown):
    """An ellipsis stands for any text."""
    return r"\A" + "(?s:.*)".join(map(re.escape, shown.split("…"))) + r"\Z"


def without_indentation(text):
    return "\n".join(line.strip() for line in text.strip().splitlines())


class Examples(CommandTest):
    def follow(self, page):
        self.page = page
        self.blocks = blocks_of(page)
        self.address = self.server().address
        self.environment["PATH"] = f"{BIN}:{self.environment['PATH']}"
        self.environment["PYTHONPATH"] = str(ROOT / "client/python/src")
        for name in ["examples", "node_modules"]:
            (self.folder / name).symlink_to(ROOT / name)
        (self.folder / "build").symlink_to(BIN.parent)

        for block in self.blocks:
            with self.subTest(line=block.line):
                self.check(block)
        for language, interpreter in INTERPRETERS.items():
            parts = [
                block for block in self.blocks if (block.language, block.mark) == (language, "")
            ]
            if parts:
                program = "".join(part.text for part in parts)
                self.assert_prints("".join(part.output for part in parts), *interpreter, program)

    def check(self, block):
        match block.language, block.mark:
            case "console", "needs" if not shutil.which(block.argument):
                self.skipTest(f"{block.argument} is not installed")
            case "console", "" | "needs":
                for step in re.split(r"^\$ ", block.text, flags=re.MULTILINE)[1:]:
                    command, shown = re.split(r"(?<!\\)\n", step, maxsplit=1)
                    self.assert_prints(shown, "bash", "-c", command)
            case _, "file":
                self.write(block.argument, block.text)
                later = [each.text for each in self.blocks if each.line > block.line]
                uses = "".join(later).count(block.argument)
                self.assertGreater(uses, 0, f"no later block uses {block.argument}")
            case _, "from":
                source = without_indentation((ROOT / block.argument).read_text())
                self.assertTrue(without_indentation(block.text) in source, "the excerpt is stale")
            case _, "tested-by":
                test = (ROOT / block.argument).read_text()
                self.assertTrue(self.page.name in test, "that test does not read this page")
            case "sh", "not-run":
                for path in PROJECT_PATH.findall(block.text):
                    self.assertTrue((ROOT / path).exists(), path)
            case language, "" if language in [*INTERPRETERS, "text"]:
                pass
            case _:
                self.fail("Nothing tests this block. See 'Writing an example' in CONTRIBUTING.md.")

    def assert_prints(self, shown, *command):
        done = subprocess.run(
            [word.replace(DOCUMENTED_ADDRESS, self.address) for word in command],
            cwd=self.folder,
            env=self.environment,
            input="",
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=TIMEOUT,
        )
        report = f"\n{command[-1]}\nprinted:\n{done.stdout}\nand not:\n{shown}"
        self.assertTrue(re.match(pattern_of(shown), done.stdout), report)
        shows_failure = re.search(r'^(Error: |\{"event":"error")', shown, re.MULTILINE)
        self.assertEqual(done.returncode != 0, bool(shows_failure), report)


for each_page in PAGES:
    setattr(Examples, f"test_{each_page.stem}", lambda self, page=each_page: self.follow(page))
