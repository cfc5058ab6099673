"""What `cmake --install` leaves, used from outside the checkout."""

import json
import os
import shutil
import subprocess
import unittest

from rig import BIN, REQUEST, ROOT, Rig, Server


def output_of(*command, **options):
    return subprocess.check_output(command, text=True, **options)


class InstallTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.rig = cls.enterClassContext(Rig())
        cls.prefix = cls.rig.folder / "moved here"
        output_of("cmake", "--install", BIN.parent, "--prefix", cls.rig.folder / "prefix")
        (cls.rig.folder / "prefix").rename(cls.prefix)
        cls.unit = cls.prefix / "lib/systemd/system/sandglassd.service"

    def test_command_line_runs_a_program(self):
        result = output_of(self.prefix / "bin/sandglass", "run", *REQUEST, cwd=self.rig.folder)
        expected = (ROOT / "bench/request/request.expected.json").read_text()
        self.assertEqual(json.loads(result), json.loads(expected))

    def test_server_accepts_the_sample_tenants(self):
        for name in ["tenants.toml", "kubernetes/base/tenants.toml"]:
            file = self.prefix / "share/sandglass" / name
            self.assertIn("ok", output_of(self.prefix / "bin/sandglassd", "--check-config", file))

    def test_embedder_builds_against_the_package(self):
        source = shutil.copytree(ROOT / "examples/embedder", self.rig.folder / "embedder")
        build = source / "build"
        output_of(
            "cmake", "-GNinja", "-S", source, "-B", build, f"-DCMAKE_PREFIX_PATH={self.prefix}"
        )
        subprocess.run(["cmake", "--build", build], check=True)
        self.assertEqual(
            output_of(build / "in_process"),
            'Store.count["tea"]\nStore.count["rice"]\n{"total":42}\n',
        )
        self.assertEqual(output_of(build / "session"), "3\n[\"notes.txt\"]\n'hello'\n42\n42\n")
        self.assertEqual(output_of(build / "pipeline"), "Crm.find\n7\n")
        self.assertEqual(output_of(build / "remote", Server(self.rig).address), "42\n3\n")

    def test_systemd_accepts_the_unit(self):
        # systemd looks for a bare name in the system's own folders only.
        unit = self.rig.folder / self.unit.name
        unit.write_text(self.unit.read_text().replace("=sandglassd ", f'="{BIN}/sandglassd" '))
        environment = os.environ | {"SYSTEMD_LOG_LEVEL": "warning"}
        command = ["systemd-analyze", "verify", "--recursive-errors=no", unit]
        self.assertEqual(output_of(*command, stderr=subprocess.STDOUT, env=environment), "")

    def test_systemd_rates_the_exposure_below_two_in_ten(self):
        output_of("systemd-analyze", "security", "--offline=true", "--threshold=20", self.unit)
