"""The manual's links lead somewhere, and its lists agree with the programs."""

import json
import re
import subprocess

from harness import BIN, ROOT, CommandTest
from pages import PAGES, blocks_of, prose_of

DOCS = ROOT / "docs"


def links_of(page):
    """Each link within the project, as a path and an anchor."""
    for target in re.findall(r"\]\(([^)\s:]+)\)", re.sub(r"`[^`\n]*`", "", prose_of(page))):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def examples_in(name, language):
    return [block.text for block in blocks_of(DOCS / name) if block.language == language]


class Reference(CommandTest):
    def test_every_link_leads_somewhere(self):
        for page in PAGES:
            for path, anchor in links_of(page):
                with self.subTest(page=page.name, path=path.name):
                    self.assertTrue(path.exists())
                    if anchor:
                        self.assertIn(anchor, anchors_of(path))

    def test_the_readme_lists_every_page(self):
        listed = {path for path, _ in links_of(ROOT / "README.md")}
        self.assertEqual(set(DOCS.glob("*.md")) - listed, set())

    def test_one_page_links_every_table_of_limits(self):
        tables = {
            (page, anchor)
            for page in DOCS.glob("*.md")
            for anchor in anchors_of(page)
            if anchor.startswith("limits") and page.name != "limits.md"
        }
        self.assertEqual(tables - set(links_of(DOCS / "limits.md")), set())

    def test_every_flag_of_the_server_is_listed(self):
        usage = subprocess.check_output([BIN / "sandglassd", "--help"], text=True)
        flags = set(re.findall(r"--[a-z-]+", usage)) - {"--help", "--version"}
        self.assertEqual(flags - set(re.findall(r"--[a-z-]+", prose_of(DOCS / "server.md"))), set())

    def test_the_sample_usage_record_has_the_real_fields(self):
        [sample] = examples_in("server.md", "json")
        server = self.server("--usage-log", self.folder / "usage.log")
        self.output(self.write("a.js", "1"), "--server", server.address)
        server.process.terminate()
        server.process.wait()
        real = json.loads((self.folder / "usage.log").read_text())
        self.assertEqual(set(real) | {"trace_id"}, set(json.loads(sample)))

    def test_the_sample_signature_is_the_real_one(self):
        [sample] = examples_in("safescript-signatures.md", "json")
        real = self.output("signature", ROOT / "examples/skills/uptime.ss")
        self.assertEqual(json.loads(real), json.loads(sample))
