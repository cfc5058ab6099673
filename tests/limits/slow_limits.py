"""The limits that take minutes to reach."""

import json
import subprocess

from bare_http2 import ACK, GOAWAY, PING, BareConnection
from harness import BIN, CommandTest

IDLE_SECONDS = 600
PLENTY = str(1 << 50)


class IdleConnection(CommandTest):
    def test_it_is_closed(self):
        connection = self.enterContext(BareConnection(self.server().address, 60))
        connection.greet()
        for kind, flags, payload in connection.frames():
            self.assertLess(connection.age(), 1.2 * IDLE_SECONDS)
            if kind == GOAWAY:
                break
            if kind == PING and flags != ACK:
                connection.send(PING, ACK, payload)
        self.assertIn(b"idle", payload)
        self.assertGreater(connection.age(), 0.8 * IDLE_SECONDS)


class CountsInARun(CommandTest):
    def assert_limit(self, text, source):
        program = self.folder / self.write("program.js", source)
        command = [BIN / "sandglass", "run", program, "--json", "--fuel", PLENTY]
        event = json.loads(subprocess.run(command, capture_output=True).stdout)
        self.assertEqual(event["code"], "limit", event)
        self.assertIn(text, event["message"])

    def test_timers(self):
        self.assert_limit("too many timers", "for (;;) clearTimeout(setTimeout(Date.now))")

    def test_changes_to_prototypes(self):
        source = """
            const parent = { a: 1 }, child = Object.create(parent);
            for (const one = {}, other = {}; child.a; ) {
              Object.setPrototypeOf(parent, one);
              Object.setPrototypeOf(parent, other);
            }"""
        self.assert_limit("prototypes too many times", source)
