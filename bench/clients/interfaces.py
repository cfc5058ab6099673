"""Each way to have a program run. A driver runs one round of a load, and checks its results."""

import json
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from compare.timing import cpu_clock, run
from rig import BIN, ROOT, Rig

HERE = Path(__file__).parent
REPLIES = ROOT / "bench/request/request.host.json"
# Longer arguments reach an MCP program as a tool's reply, since no model would write them out.
LONGEST_WRITTEN_ARGUMENTS = 10_000


class Load(NamedTuple):
    """What a driver does in each round. Every run must give `expected`."""

    source: str
    args: Any
    expected: Any
    runs: int = 1
    concurrency: int = 1


# Takes a comment to end the source with, so that each round compiles it once. Returns the
# microseconds of CPU time that the round took the caller's side.
Round = Callable[[str], float]
Driver = Callable[[Rig, str, Load], Round]


class Peer:
    """A child that answers lines with lines, and ends with its rig."""

    def __init__(self, rig: Rig, command: Sequence[object]) -> None:
        pipe = subprocess.PIPE
        self.child = subprocess.Popen(list(map(str, command)), stdin=pipe, stdout=pipe, text=True)
        rig.enter_context(self.child)

    def send(self, line: str) -> None:
        print(line, file=self.child.stdin, flush=True)

    def receive(self) -> Any:
        if not (self.child.stdout and (line := self.child.stdout.readline())):
            raise RuntimeError(f"{self.child.args!s} has ended")
        return json.loads(line)


def library(*command: object, embedded: bool = False) -> Driver:
    """For a program that takes an address and a plan, and runs a round for each line of input."""

    def start(rig: Rig, address: str, load: Load) -> Round:
        plan = json.dumps(load._asdict() | {"replies": json.loads(REPLIES.read_text())})
        peer = Peer(rig, [*command, "-" if embedded else address, rig.write(plan, ".json")])

        def run_round(ending: str) -> float:
            peer.send(ending)
            return float(peer.receive())

        return run_round

    return start


def command_line(rig: Rig, address: str, load: Load) -> Round:
    arguments = rig.write(json.dumps(load.args), ".json")
    flags = [f"--server={address}", f"--args=@{arguments}", f"--replies={REPLIES}", "--json"]

    def run_round(ending: str) -> float:
        program = rig.write(load.source + ending, ".js")
        samples = [run([BIN / "sandglass", "run", program, *flags]) for _ in range(load.runs)]
        for sample in samples:
            require(json.loads(sample.output.rpartition("\n")[2])["value"], load)
        return 1e6 * sum(sample.cpu_seconds for sample in samples)

    return run_round


def mcp(rig: Rig, address: str, load: Load) -> Round:
    replies = {name.split(".")[1]: reply for name, reply in json.loads(REPLIES.read_text()).items()}
    # An MCP tool takes one object.
    tools = ", ".join(f"{name}: (value) => upstream.{name}({{ value }})" for name in replies)
    arguments = json.dumps(load.args)
    if len(arguments) > LONGEST_WRITTEN_ARGUMENTS:
        replies["arguments"], arguments = load.args, "await upstream.arguments()"
    code = f"const Tools = {{ {tools} }}, args = {arguments};\n{load.source}"

    words = [str(HERE / "upstream.ts"), str(rig.write(json.dumps(replies), ".json"))]
    servers = json.dumps({"mcpServers": {"upstream": {"command": "node", "args": words}}})
    program = ROOT / "client/typescript/bin/sandglass-mcp.js"
    flags = [f"--server={address}", "--max-output=20000000"]
    peer = Peer(rig, ["node", program, rig.write(servers, ".json"), *flags])

    def send(**message: object) -> None:
        peer.send(json.dumps({"jsonrpc": "2.0", **message}))

    identity = {"name": "bench", "version": "1"}
    opening = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": identity}
    send(id="opening", method="initialize", params=opening)
    peer.receive()
    send(method="notifications/initialized")
    clock = cpu_clock(peer.child.pid)

    def run_round(ending: str) -> float:
        call = {"name": "execute", "arguments": {"code": code + ending}}
        before = clock()
        for first in range(0, load.runs, load.concurrency):
            for number in range(first, first + load.concurrency):
                send(id=f"{ending}{number}", method="tools/call", params=call)
            for _ in range(load.concurrency):
                require(json.loads(peer.receive()["result"]["content"][0]["text"]), load)
        return 1e6 * (clock() - before)

    return run_round


def require(result: object, load: Load) -> None:
    if result != load.expected:
        raise RuntimeError(f"a wrong result of {load.source[:80]}")


EMBEDDED, COMMAND_LINE, MCP = "C++, in process", "`sandglass run --server`", "`sandglass-mcp`"
PYTHON = ["env", f"PYTHONPATH={ROOT}/client/python/src", sys.executable]
DRIVERS: dict[str, Driver] = {
    EMBEDDED: library(BIN / "drive_cpp", embedded=True),
    "C++ client": library(BIN / "drive_cpp"),
    "TypeScript": library("node", HERE / "drive.ts"),
    "Python": library(*PYTHON, HERE / "drive.py"),
    MCP: mcp,
    COMMAND_LINE: command_line,
}
