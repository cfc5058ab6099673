"""Includes point one way. The linker cannot see inline code, so this reads the sources."""

import graphlib
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# The table of docs/architecture.md, in which each layer may use those above it.
LAYERS = re.findall(r"^\| `([a-z/]+)` \|", (ROOT / "docs/architecture.md").read_text(), re.M)
AMBIENT = re.compile(r"grpc|google/|sandglass/v1|asio|socket|^(thread|ctime|fstream)$")


def includes():
    """Each source of the product, with each header that it names."""
    for layer in LAYERS:
        for path in [*(ROOT / layer).rglob("*.h"), *(ROOT / layer).rglob("*.cc")]:
            for header in re.findall(r'^#include ["<](.+)[">]', path.read_text(), re.M):
                yield path.relative_to(ROOT), Path(header)


def layer_of(path):
    return next((layer for layer in LAYERS if path.is_relative_to(layer)), None)


class Includes(unittest.TestCase):
    def test_the_table_has_every_folder_of_the_core(self):
        folders = [path.relative_to(ROOT) for path in ROOT.glob("core/*/")]
        self.assertEqual([folder for folder in folders if not layer_of(folder)], [])

    def test_no_layer_uses_a_later_one_or_the_tests(self):
        for source, header in includes():
            if (ROOT / header).is_file():
                allowed = LAYERS[: LAYERS.index(layer_of(source)) + 1]
                self.assertIn(layer_of(header), allowed, f"{source} includes {header}")

    def test_the_languages_do_not_know_each_other(self):
        for source, header in includes():
            layers = {layer_of(source), layer_of(header)}
            self.assertNotEqual(layers, {"core/sandscript", "core/safescript"}, source)

    def test_no_folders_use_each_other(self):
        folders = graphlib.TopologicalSorter()
        for source, header in includes():
            if layer_of(header) and header.parent != source.parent:
                folders.add(source.parent, header.parent)
        try:
            folders.prepare()
        except graphlib.CycleError as error:
            self.fail(" -> ".join(map(str, error.args[1])))

    def test_the_core_has_no_network_thread_clock_or_file(self):
        for path in [*ROOT.glob("core/*/*.h"), *ROOT.glob("core/*/*.cc")]:
            self.assertFalse("_clock::now" in path.read_text(), path)
        for source, header in includes():
            if source.is_relative_to("core"):
                self.assertNotRegex(str(header), AMBIENT, source)
