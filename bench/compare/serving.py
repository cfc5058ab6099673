"""What the server adds to gRPC's own cost, and how it scales with threads."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from rig import BIN, ROOT, Process, Rig, Server

from .report import Report, goal, number, table, times
from .timing import Effort, cpu_seconds_during, run

TENANT = "bench"
NEIGHBOUR = "neighbour"
COMPUTE = ROOT / "bench/fleet/compute.js"
CALLS_AT_ONCE = 64
# Each kind of call_load's, with its description and how many it makes in a second or so.
CALL_KINDS = {
    "stream": ("request.js on a stream of its own", 10_000),
    "unary": ("unary `Run` of `1+2`", 30_000),
}
MOST_OVERHEAD = 1.8
LEAST_SCALING = 1.8


def start_server(rig: Rig, *flags: str, settings: str = "") -> Server:
    tenants = rig.tenants(**{TENANT: settings, NEIGHBOUR: ""})
    return Server(rig, "--config", tenants, *flags)


def succeed(rig: Rig, server: Server, *arguments: object, tenant: str = TENANT) -> dict[str, Any]:
    """Runs `sandglass bench`, and returns its report."""
    report = rig.load(server.address, tenant, *arguments).report()
    if report["succeeded"] != report["runs"]:
        raise RuntimeError(f"some runs did not succeed: {report}")
    return report


def transport_rows(rig: Rig, effort: Effort, thread_count: int) -> Iterator[list[str]]:
    ours = Server(rig, f"--threads={thread_count}")
    bare = Process(rig, [BIN / "bare_server", thread_count])
    bare.await_start(bare.out.read_text)
    addresses = {ours: ours.address, bare: bare.out.read_text().strip()}
    for kind, (what, per_second) in CALL_KINDS.items():
        runs = round(per_second * effort.seconds)
        samples: dict[Process, list[float]] = {server: [] for server in addresses}
        for _ in range(effort.rounds):
            for server, address in addresses.items():
                load = partial(run, [BIN / "call_load", address, kind, runs, CALLS_AT_ONCE])
                samples[server].append(cpu_seconds_during(server, load) / runs * 1e6)
        our_us, bare_us = min(samples[ours]), min(samples[bare])
        verdict = goal(f"within {MOST_OVERHEAD}x", our_us <= MOST_OVERHEAD * bare_us)
        figures = [number(our_us), number(bare_us), times(our_us / bare_us)]
        yield [what, str(thread_count), *figures, verdict]


def transport(rig: Rig, effort: Effort) -> Report:
    rows = sorted(row for count in [1, 2] for row in transport_rows(rig, effort, count))
    header = ["server CPU µs", "threads", "Sandglass", "bare gRPC", "ratio", "goal"]
    return Report(table(header, rows))


def compute_bound(rig: Rig, effort: Effort, thread_count: int) -> tuple[float, float]:
    """Runs a second, and the server's CPU milliseconds for each."""
    server = start_server(rig, f"--threads={thread_count}")
    runs = round(300 * effort.seconds)
    load = [COMPUTE, '--args={"rounds": 100}', f"--runs={runs}", "--concurrency=16"]
    report: dict[str, Any] = {}
    seconds = cpu_seconds_during(server, lambda: report.update(succeed(rig, server, *load)))
    server.kill()
    return report["runsPerSecond"], seconds / runs * 1e3


def threads(rig: Rig, effort: Effort) -> Report:
    turns = [[compute_bound(rig, effort, count) for count in [1, 2]] for _ in range(effort.rounds)]
    (one, one_ms), (two, two_ms) = (max(samples) for samples in zip(*turns, strict=True))
    verdict = goal(f"{LEAST_SCALING}x", two >= LEAST_SCALING * one)
    rows = [
        ["runs a second", number(one), number(two), times(two / one), verdict],
        ["CPU ms a run", number(one_ms), number(two_ms), times(two_ms / one_ms), ""],
    ]
    return Report(table(["compute-bound runs", "one thread", "two", "ratio", "goal"], rows))
