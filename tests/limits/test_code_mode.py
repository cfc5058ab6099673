"""Code mode forgets the oldest failed runs, and says so rather than run one afresh."""

import re

from harness import CommandTest
from sandglass import CodeMode, Sandglass


def write() -> int:
    return 1


class KeptRuns(CommandTest):
    def test_the_count(self):
        code_mode = CodeMode(self.enterContext(Sandglass(self.server().address)), [write])
        failures = [code_mode.execute({"code": "throw await Tools.write()"}) for _ in range(1001)]
        oldest, kept = (re.search('rerun: "(.*)"', each.text)[1] for each in failures[:2])
        self.assertIn("nothing ran", code_mode.execute({"code": "2", "rerun": oldest}).text)
        self.assertEqual(code_mode.execute({"code": "2", "rerun": kept}).text, "2")
