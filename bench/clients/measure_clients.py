"""Prints what a run costs through each client, its server included, beside a fresh isolated-vm.

It needs the built programs in $SANDGLASS_BIN, and `scripts/install bench` with
`scripts/install-npm bench/peers`. scripts/bench does all that.
"""

import json
import subprocess
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from compare.large import json_rows, many_calls
from compare.report import number, table, times
from compare.timing import cpu_seconds_during, run
from rig import ROOT, Rig, Server

HERE = Path(__file__).parent
ROUNDS = 4
DRIVERS: dict[str, Sequence[object]] = {
    "TypeScript": ["node", HERE / "drive.ts"],
    "Python": ["env", f"PYTHONPATH={ROOT}/client/python/src", sys.executable, HERE / "drive.py"],
}


class Load(NamedTuple):
    """What a driver does in each round. Every run must give `expected`."""

    source: str
    args: Any
    expected: Any
    runs: int = 1
    concurrency: int = 1


def request_file(suffix: str) -> str:
    return (ROOT / f"bench/request/request{suffix}").read_text()


def loads() -> dict[str, Load]:
    args, expected = (json.loads(request_file(f".{name}.json")) for name in ["input", "expected"])
    request = Load(request_file(".js"), args, expected)
    rows, calls = json_rows(107_000), many_calls(10_000)
    large: Any = rows.arguments
    doubled = [row | {"balance": row["balance"] * 2} for row in large["rows"]]
    return {
        "request.js, 64 at a time": request._replace(runs=2048, concurrency=64),
        "request.js, one at a time": request._replace(runs=400),
        "10 MB of JSON, in and out": Load(rows.source, large, doubled),
        "10,000 calls in one `Promise.all`": Load(calls.source, calls.arguments, 10_000),
    }


def cost_us(rig: Rig, server: Server, driver: Sequence[object], load: Load) -> tuple[float, float]:
    """The client's and the server's CPU time for a run, in the cheapest round."""
    replies = json.loads(request_file(".host.json"))
    plan = rig.write(json.dumps(load._asdict() | {"replies": replies}), ".json")
    command = list(map(str, [*driver, server.address, plan]))
    rounds: list[tuple[float, float]] = []
    answers: list[str] = []
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as child:
        for _ in range(ROUNDS):
            server_us = 1e6 * cpu_seconds_during(server, partial(run_round, child, answers))
            rounds.append((float(answers[-1]) / load.runs, server_us / load.runs))
    return min(rounds, key=sum)


def run_round(driver: "subprocess.Popen[str]", answers: list[str]) -> None:
    """A driver answers each line with the microseconds of CPU time that a round took it."""
    assert driver.stdout is not None
    print(file=driver.stdin, flush=True)
    answers.append(driver.stdout.readline())


def main() -> None:
    subprocess.run([ROOT / "scripts/install-npm"], check=True, stdout=sys.stderr)
    run(["npm", "run", "--prefix", ROOT, "--workspace", "client/typescript", "build"])
    peer = run(["node", ROOT / "bench/peers/sandboxes.ts", "isolated-vm", "time"])
    peer_us = json.loads(peer.output)["cpuUs"]
    rows = [["request.js in a fresh isolated-vm isolate", "", "", number(peer_us), ""]]
    with Rig() as rig:
        server = Server(rig)
        for what, load in loads().items():
            for language, driver in DRIVERS.items():
                costs = cost_us(rig, server, driver, load)
                ratio = times(peer_us / sum(costs)) if what.startswith("request.js") else ""
                rows.append([f"{language}: {what}", *map(number, [*costs, sum(costs)]), ratio])
    header = ["CPU µs a run", "client", "server", "together", "throughput over isolated-vm"]
    print(table(header, rows))


if __name__ == "__main__":
    main()
