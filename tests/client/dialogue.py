"""Plays both the caller and the tools of a client, whatever its language.

A relay, in relays/, wraps one client. It reads orders and writes events, a JSON object a line.
Every call of a tool is an event, and the tool then waits for an order that answers it. Since each
event must be the one that the test expects next, a call that is made twice fails the test.
"""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path

from google.protobuf.json_format import MessageToJson
from harness import BIN, TIMEOUT, CommandTest, Dialogue, end
from relays.options import python_options
from sandglass import Blocking
from sandglass.requests import run_start_of

RELAYS = Path(__file__).with_name("relays")
COMMANDS = {
    "cpp": [os.environ.get("SCENARIO_RELAY", BIN / "../tests/bin/scenario_relay")],
    "python": [sys.executable, RELAYS / "relay.py"],
    "typescript": ["node", RELAYS / "relay.mjs"],
}


class ClientTest(CommandTest):
    client = None

    def connect(self, address=None, client=None, **settings):
        """Starts a relay, and a server for it unless there is an address."""
        address = address or self.server().address
        command = [*COMMANDS[client or self.client], address, json.dumps(settings)]
        pipe = subprocess.PIPE
        process = subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8")
        watchdog = threading.Timer(TIMEOUT, process.kill)
        watchdog.start()
        self.addCleanup(watchdog.cancel)
        self.addCleanup(end, process)
        self.relay, self.relay_language = Dialogue(process), client or self.client

    def begin(self, source, tools=(), blocking=(), do="run", reuse=False, **options):
        """The C++ client takes the protocol's own Start, which the Python one's code makes."""
        declared = dict.fromkeys(tools, print) | dict.fromkeys(blocking, Blocking(print))
        start = MessageToJson(run_start_of(source, python_options(options) | {"tools": declared}))
        self.order = {"tools": tools, "blocking": blocking, "start": start}
        own = {} if self.relay_language == "cpp" else {"source": source, "options": options}
        self.relay.send(do=do, reuse=reuse, **own, **self.order)

    def resume(self, failure, approve=True):
        decisions = dict.fromkeys(failure.get("pending", []), approve)
        self.relay.send(
            do="resume", snapshot=failure["snapshot"], decisions=decisions, **self.order
        )

    def expect(self, **fields):
        event = self.relay.event()
        self.assertEqual({name: event.get(name) for name in fields}, fields, event)
        return event

    def called(self, name, *args, **fields):
        call = self.expect(call=name, **fields)
        self.assertEqual(json.loads(call["args"]), list(args))
        return call

    def returns(self, call, value):
        self.relay.send(do="return", id=call["id"], json=json.dumps(value))

    def throws(self, call, message):
        self.relay.send(do="throw", id=call["id"], message=message)

    def doubts(self, call):
        self.relay.send(do="doubt", id=call["id"])

    def asks_approval(self, call):
        self.relay.send(do="ask", id=call["id"])

    def gives(self, value, **fields):
        event = self.expect(code=None, call=None, **fields)
        self.assertEqual(json.loads(event["value"]), value)

    def fails(self, code, text="", **fields):
        failure = self.expect(code=code, **fields)
        self.assertIn(text, failure.get("message", ""))
        return failure
