"""Drives the real binaries, which are in $SANDGLASS_BIN, from a folder of each test's own."""

import json
import os
import re
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("SANDGLASS_BIN", ROOT / "build/bin")).resolve()
TIMEOUT = 180  # Enough to spend the default fuel under a sanitizer.


def end(process):
    with process:
        process.kill()


class Server:
    """A sandglassd on a free loopback port."""

    def __init__(self, *options, address="127.0.0.1:0"):
        command = [BIN / "sandglassd", "--listen", address, "--metrics", "127.0.0.1:0"]
        self.process = subprocess.Popen(
            [*command, *options], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        line = next(line for line in self.process.stdout if "listening" in line)
        self.address = re.search(r"127\.0\.0\.1:\d+", line)[0]
        self.log_reader = threading.Thread(target=self.process.stdout.read)
        self.log_reader.start()

    def kill(self):
        self.process.kill()
        self.log_reader.join()
        end(self.process)


class Dialogue:
    """The orchestrator's end of a command that was given --json."""

    def __init__(self, process):
        self.process = process

    def event(self):
        return json.loads(self.process.stdout.readline())

    def send(self, **reply):
        self.send_line(json.dumps(reply))

    def send_line(self, line):
        self.process.stdin.write(line + "\n")
        self.process.stdin.flush()


class CommandTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(self.folder / "home")}
        self.environment |= {k: v for k, v in os.environ.items() if k.endswith("SAN_OPTIONS")}

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    def certificate(self, name, address="127.0.0.1"):
        pem = self.folder / f"{name}.pem"
        command = f"""openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes
                      -subj /CN={name} -addext subjectAltName=IP:{address},DNS:{name} -out"""
        subprocess.run([*command.split(), pem, "-keyout", pem], check=True, capture_output=True)
        return pem

    def server(self, *options, **settings):
        server = Server(*options, **settings)
        self.addCleanup(server.kill)
        return server

    def start(self, *arguments, **options):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        process = subprocess.Popen(
            [BIN / "sandglass", *arguments],
            cwd=self.folder,
            env=self.environment,
            **pipes | options,
        )
        watchdog = threading.Timer(TIMEOUT, process.kill)
        watchdog.start()
        self.addCleanup(watchdog.cancel)
        self.addCleanup(end, process)
        return process

    def converse(self, *arguments):
        return Dialogue(self.start(*arguments, "--json"))

    def finish(self, *arguments, status=0, stdin=""):
        """Runs a command to its end, and returns its standard output and error."""
        process = self.start(*arguments, stderr=subprocess.PIPE)
        streams = process.communicate(stdin)
        self.assertEqual(process.returncode, status, streams)
        return streams

    def output(self, *arguments, **options):
        return self.finish(*arguments, **options)[0]

    def complaint(self, *arguments, **options):
        return self.finish(*arguments, status=1, **options)[1]

    def last_event(self, *arguments, **options):
        return json.loads(self.output(*arguments, "--json", **options).split("\n")[-2])

    def assert_fails(self, code, text, *arguments, **options):
        event = self.last_event(*arguments, status=1, **options)
        self.assertEqual(event["code"], code, event)
        self.assertIn(text, event["message"])
        return event
