"""The Python client's tests again, on the newest Python, grpcio and protobuf."""

import os
import subprocess
import unittest
from pathlib import Path

PYTHON = Path(os.environ.get("CURRENT_PYTHON", "/nonexistent"))


@unittest.skipUnless(PYTHON.exists(), "scripts/install current-python needs micromamba")
class CurrentPython(unittest.TestCase):
    def test_everything(self):
        suites = ["test_python", "test_scenarios.Python", "test_code_mode.Python"]
        subprocess.run([PYTHON, "-B", "-m", "unittest", *suites], check=True)
