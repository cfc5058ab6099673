"""Prints what a run costs through each interface, its server included.

It needs the built programs in $SANDGLASS_BIN, and `scripts/install bench` with
`scripts/install-npm bench/peers`. scripts/bench does all that.
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

from compare.large import json_rows, long_source, many_calls
from compare.report import number, table, times
from compare.timing import cpu_clock, run
from interfaces import COMMAND_LINE, DRIVERS, EMBEDDED, MCP, Load
from rig import ROOT, Rig, Server

SMALL_ROUNDS = 4
LARGE_ROUNDS = 3


def request_file(suffix: str) -> str:
    return (ROOT / f"bench/request/request{suffix}").read_text()


def small_loads(interface: str) -> Iterator[tuple[str, Load]]:
    args, expected = (json.loads(request_file(f".{name}.json")) for name in ["input", "expected"])
    request = Load(request_file(".js"), args, expected)
    runs = {COMMAND_LINE: 5, MCP: 256}.get(interface, 512)
    yield "`1 + 2`, one at a time", Load("return 1 + 2;", {}, 3, runs)
    yield "request.js, one at a time", request._replace(runs=runs)
    if interface not in (EMBEDDED, COMMAND_LINE):
        yield "request.js, 64 at a time", request._replace(runs=2 * runs, concurrency=64)


def large_loads() -> dict[str, Load]:
    rows, calls, steps = json_rows(107_000), many_calls(10_000), long_source(5_300)
    large: Any = rows.arguments
    # JavaScript writes a whole number without a point.
    doubled = [
        row | {"balance": int(balance) if balance.is_integer() else balance}
        for row in large["rows"]
        for balance in [row["balance"] * 2]
    ]
    total = sum(1 + n * (12 if n % 7 < 3 else 9) for n in range(5_300))
    return {
        "10 MB of JSON, in and out": Load(rows.source, large, doubled),
        "10,000 calls at once": Load(calls.source, calls.arguments, 10_000),
        "a source of 1 MB": Load(steps.source, steps.arguments, total),
    }


def cost_us(server: Server, interface: str, load: Load, rounds: int) -> tuple[float, float]:
    """The caller's and the server's CPU time for a run, in the cheapest round."""
    server_clock = cpu_clock(server.child.pid)
    costs = []
    with Rig() as rig:
        run_round = DRIVERS[interface](rig, server.address, load)
        for index in range(rounds):
            before = server_clock()
            caller_us = run_round(f"// {interface} {index}")
            server_us = 0 if interface == EMBEDDED else 1e6 * (server_clock() - before)
            costs.append((caller_us / load.runs, server_us / load.runs))
    return min(costs, key=sum)


def small_table(server: Server) -> str:
    peer = run(["node", ROOT / "bench/peers/sandboxes.ts", "isolated-vm", "time"])
    peer_us = json.loads(peer.output)["cpuUs"]
    rows = [["isolated-vm: request.js in a fresh isolate", "", "", number(peer_us), ""]]
    for interface in DRIVERS:
        for what, load in small_loads(interface):
            costs = cost_us(server, interface, load, SMALL_ROUNDS)
            ratio = times(peer_us / sum(costs)) if what.startswith("request.js") else ""
            rows.append([f"{interface}: {what}", *map(number, [*costs, sum(costs)]), ratio])
    header = ["CPU µs a run", "caller", "server", "together", "throughput over isolated-vm"]
    return table(header, rows)


def large_table(server: Server) -> str:
    loads = large_loads()
    rows = []
    for interface in DRIVERS:
        costs = (cost_us(server, interface, load, LARGE_ROUNDS) for load in loads.values())
        cells = (" + ".join(number(us / 1e3) for us in cost if us) for cost in costs)
        rows.append([interface, *cells])
    return table(["CPU ms: caller + server", *loads], rows)


def main() -> None:
    subprocess.run([ROOT / "scripts/install-npm"], check=True, stdout=sys.stderr)
    run(["npm", "run", "--prefix", ROOT, "--workspace", "client/typescript", "build"])
    with Rig() as rig:
        server = Server(rig)
        print(f"{small_table(server)}\n\n{large_table(server)}")


if __name__ == "__main__":
    main()
