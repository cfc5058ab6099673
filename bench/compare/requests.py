"""What the typical request costs in a fresh sandbox, here and on the peers."""

import json
from typing import NamedTuple

from rig import REQUEST, ROOT, Rig, Server, wait_until

from .chart import Bar, bar_chart
from .report import Report, goal, number, table, times
from .serving import TENANT, start_server, succeed
from .timing import Effort, cpu_seconds_during, google_benchmark, run

NODE_PEERS = ["quickjs-emscripten", "isolated-vm"]
RUNS_PER_SECOND = 30_000
WAITING_RUNS = 20_000


class Cost(NamedTuple):
    what: str
    cpu_us: float
    goal: float | None = None  # As a speed over QuickJS's C API.


def node_peer(name: str, measure: str) -> float:
    output = run(["node", "--expose-gc", ROOT / "bench/peers/sandboxes.ts", name, measure]).output
    (figure,) = json.loads(output).values()
    return float(figure)


def served_us(rig: Rig, effort: Effort, *flags: str, concurrency: int = 64) -> float:
    server = start_server(rig)
    runs = round(RUNS_PER_SECOND * effort.seconds * min(concurrency / 16, 1))

    def load() -> None:
        succeed(rig, server, *REQUEST, f"--runs={runs}", f"--concurrency={concurrency}", *flags)

    seconds = min(cpu_seconds_during(server, load) for _ in range(effort.rounds))
    server.kill()
    return seconds / runs * 1e6


def served_waiting_bytes(rig: Rig, server: Server) -> float:
    succeed(rig, server, *REQUEST, "--runs=100")
    idle = server.peak_resident_bytes()
    pace = [f"--runs={WAITING_RUNS}", f"--rate={WAITING_RUNS}", "--reply-delay=600000"]
    rig.load(server.address, TENANT, *REQUEST, *pace)
    wait_until(
        lambda: server.metrics()("sandglass_active_runs") >= WAITING_RUNS, "the runs to wait"
    )
    return (server.peak_resident_bytes() - idle) / WAITING_RUNS


def time_table(costs: list[Cost], quickjs_us: float) -> str:
    rows = []
    for what, cpu_us, wanted in costs:
        speed = quickjs_us / cpu_us
        verdict = goal(f"{wanted}x", speed >= wanted) if wanted else ""
        rows.append([what, number(cpu_us), times(speed), verdict])
    return table(["a fresh sandbox", "CPU µs", "speed over QuickJS's C API", "goal"], rows)


def memory_table(rig: Rig, quickjs_bytes: float, last_call_bytes: float) -> str:
    ours = served_waiting_bytes(rig, start_server(rig))
    rows = [
        ["Sandglass server, pooled stream", number(ours / 1e3), goal("under 20", ours < 20e3)],
        ["Sandglass in process, by its last call", number(last_call_bytes / 1e3), ""],
        ["QuickJS C API", number(quickjs_bytes / 1e3), ""],
        *([name, number(node_peer(name, "memory") / 1e3), ""] for name in NODE_PEERS),
    ]
    return table(["a run that awaits its first call", "KB", "goal"], rows)


def measure(rig: Rig, effort: Effort) -> Report:
    quickjs = google_benchmark("quickjs_bench", effort)
    ours = google_benchmark("request_bench", effort)
    quickjs_us = quickjs["QuickJsCompiledEachTime"]["cpu_time"]
    main_costs = [
        Cost("Sandglass in process, cached", ours["RequestCached"]["cpu_time"], 10),
        Cost("Sandglass in process, compiling", ours["RequestCompiledEachTime"]["cpu_time"], 4),
        Cost("Sandglass server, cached", served_us(rig, effort), 6),
    ]
    other_costs = [
        Cost("Sandglass server, journalled", served_us(rig, effort, "--journal")),
        Cost("Sandglass server, compiling", served_us(rig, effort, "--uncached")),
        Cost("Sandglass server, one run at a time", served_us(rig, effort, concurrency=1)),
    ]
    peer_costs = [
        Cost("QuickJS C API, from bytecode", quickjs["QuickJsCached"]["cpu_time"]),
        Cost("QuickJS C API", quickjs_us),
        *(Cost(name, node_peer(name, "time")) for name in NODE_PEERS),
    ]
    chart = bar_chart(
        "CPU time of a typical request in a fresh sandbox (less is better)",
        [
            Bar(cost.what, cost.cpu_us, f"{number(cost.cpu_us)} µs", cost in main_costs)
            for cost in main_costs + peer_costs
        ],
    )
    times_taken = time_table(main_costs + other_costs + peer_costs, quickjs_us)
    memory = memory_table(
        rig, quickjs["QuickJsWaiting"]["waiting_bytes"], ours["RequestCached"]["bytes_at_last_call"]
    )
    return Report(f"{times_taken}\n\n{memory}", chart)
