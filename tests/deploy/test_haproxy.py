"""Replicas behind a real HAProxy that has the configuration in deploy/."""

import os
import signal
import subprocess
import unittest

from rig import HAPROXY, REQUEST, ROOT, Fleet, Rig, wait_until


class HaproxyTest(unittest.TestCase):
    def setUp(self):
        self.rig = self.enterContext(Rig())

    def test_compose_list_of_replicas_is_accepted(self):
        files = ["-f", "haproxy/haproxy.cfg", "-f", "compose/replicas.cfg"]
        environment = os.environ | {"SANDGLASS_BIND": "127.0.0.1:7433"}
        subprocess.run([HAPROXY, "-c", *files], cwd=ROOT / "deploy", env=environment, check=True)

    def test_health_check_sees_a_drain_while_the_port_is_still_open(self):
        fleet = Fleet(self.rig, "--config", self.rig.tenants(one=""))
        leaving = fleet.replicas[0]
        self.assertEqual(self.rig.load(fleet.address, "one", *REQUEST).report()["succeeded"], 1000)
        leaving.child.terminate()
        wait_until(lambda: "replica0 is DOWN" in fleet.proxy.log.read_text(), "HAProxy")
        self.assertNotIn("Connection refused", fleet.proxy.log.read_text())
        self.assertNotIn("replica1 is DOWN", fleet.proxy.log.read_text())

    def test_rolling_restart_fails_no_run(self):
        fleet = Fleet(self.rig, "--config", self.rig.tenants(one=""))
        slow = [*REQUEST, "--streams=3", "--rate=100", "--runs=400", "--reply-delay=200"]
        for index, replica in enumerate(list(fleet.replicas)):
            plain = self.rig.load(fleet.address, "one", *slow)
            journalled = self.rig.load(fleet.address, "one", *slow, "--journal")
            wait_until(lambda r=replica: r.metrics()("sandglass_open_streams") > 0, "a stream")
            fleet.restart(index)
            self.assertEqual(plain.report()["errors"], {})
            self.assertEqual(journalled.report()["errors"], {})

    def test_starts_that_a_slow_client_sends_after_the_drain_are_run_elsewhere(self):
        fleet = Fleet(self.rig, "--config", self.rig.tenants(one=""))
        leaving = fleet.replicas[0]
        brisk = [self.rig.write("1 + 2", ".js"), "--streams=6", "--rate=1500", "--runs=6000"]
        loads = [self.rig.load(fleet.address, "one", *brisk) for _ in range(3)]
        wait_until(lambda: leaving.metrics()("sandglass_runs_total") > 500, "some runs")
        for load in loads:
            load.child.send_signal(signal.SIGSTOP)
        fleet.restart(0)
        for load in loads:
            load.child.send_signal(signal.SIGCONT)
        for load in loads:
            self.assertNotIn("unavailable", load.report()["errors"])
