"""Each package is built, installed outside the checkout, and runs its README and its example."""

import os
import re
import shutil
import subprocess
import sys

from harness import BIN, ROOT, CommandTest

README_OUTPUT = "3\n42\n"
AGENT_OUTPUT = r"""tool:  refunded order 1
user:  approves Tools.refund, although 250 euros is over the limit
tool:  refunded order 3
run:   Error: runtime 6:\d+: .*joined.*
run:   "R-1, R-3"
model: I refunded the late orders: "R-1, R-3".
"""


def code_in(page, language):
    return "".join(re.findall(f"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL))


class Packages(CommandTest):
    def call(self, *command):
        environment = os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}", "PYTHONPATH": ""}
        done = subprocess.run(
            command, cwd=self.folder, env=environment, capture_output=True, text=True
        )
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def pip(self, action, *arguments):
        """On this machine's own setuptools, grpcio and protobuf."""
        self.call(
            "venv/bin/python", "-m", "pip", action, "--no-index", "--no-build-isolation", *arguments
        )

    def test_python(self):
        shutil.copytree(ROOT / "client/python", self.folder / "repository/client/python")
        git = ["git", "-C", "repository", "-c", "user.name=test", "-c", "user.email=test@localhost"]
        for arguments in [["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message=package"]]:
            self.call(*git, *arguments)
        self.call(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", "venv")
        self.pip("wheel", "--no-deps", "./repository/client/python")
        [wheel] = self.folder.glob("*.whl")

        for source in [wheel, f"git+file://{self.folder}/repository#subdirectory=client/python"]:
            self.pip("install", source)
            self.assertEqual(len(list(self.folder.glob("venv/**/sandglass/py.typed"))), 1)
            readme = code_in("client/python/README.md", "python")
            self.assertEqual(self.call("venv/bin/python", "-c", readme), README_OUTPUT)
            agent = self.call("venv/bin/python", ROOT / "examples/code_mode/agent.py")
            self.assertRegex(agent, f"^{AGENT_OUTPUT}$")
            self.call("venv/bin/python", "-m", "pip", "uninstall", "--yes", "sandglass")

    def test_typescript(self):
        # It is built already, and other tests are using the build.
        self.call("npm", "pack", "--ignore-scripts", ROOT / "client/typescript")
        self.write("package.json", '{"type": "module"}')
        [tarball] = self.folder.glob("*.tgz")
        self.call("npm", "install", "--prefer-offline", "--no-audit", "--no-fund", tarball)

        self.write("readme.js", code_in("client/typescript/README.md", "js"))
        self.assertEqual(self.call("node", "readme.js"), README_OUTPUT)
        self.assertIn("mcpServers", self.call("node_modules/.bin/sandglass-mcp", "--help"))
        shutil.copy(ROOT / "examples/code_mode/agent.ts", self.folder)
        self.call(ROOT / "node_modules/.bin/tsc", "--strict", "--module", "nodenext", "agent.ts")
        self.assertRegex(self.call("node", "agent.js"), f"^{AGENT_OUTPUT}$")
