"""What large inputs cost through the command line and the server, and what a neighbour feels."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from rig import BIN, REQUEST, ROOT, Rig, Server, wait_until

from .programs import ENGINES, GROWTH, OURS
from .report import Report, number, table, times
from .serving import COMPUTE, NEIGHBOUR, TENANT, start_server, succeed
from .timing import Effort, best_of, cpu_seconds_during, run

LARGE = ROOT / "bench/large"
REPLIES = ROOT / "bench/request/request.host.json"
RAISED_QUOTAS = 'run.fuel = "unlimited"\nrun.memory_bytes = "1GiB"'
OBJECTS_IN_200_MB = 1_900_000

# Gives a peer's command line the same job: JSON in and out, for the arguments and for each call.
PEER_PROGRAM = """"use strict";
const read = (path) => globalThis.std?.loadFile(path) ?? require("fs").readFileSync(path, "utf8");
const args = JSON.parse(read({args_path}));
const Tools = {{}};
for (const [name, reply] of Object.entries(JSON.parse(read({replies_path})))) {{
  const json = JSON.stringify(reply);
  Tools[name.split(".")[1]] = async (...list) => (JSON.stringify(list), JSON.parse(json));
}}
(async () => {{
{source}
}})().then((result) => console.log(JSON.stringify(result)));
"""
PEERS: dict[str, list[object]] = {"QuickJS": ["qjs", "--std"], "Node": ["node"]}


class Job(NamedTuple):
    source: str
    arguments: object
    suffix: str = ".js"


def json_rows(count: int) -> Job:
    rows = [
        {"id": n, "name": f'customer "{n}"', "balance": n / 8, "address": {"city": "Lyon"}}
        for n in range(count)
    ]
    return Job((LARGE / "json.js").read_text(), {"rows": rows})


def live_heap(objects: int) -> Job:
    return Job((LARGE / "heap.js").read_text(), {"objects": objects})


def many_calls(calls: int) -> Job:
    return Job((LARGE / "calls.js").read_text(), {"calls": calls})


def long_source(functions: int) -> Job:
    steps = (
        f"function step{n}(order) {{\n"
        f"  const lines = order.lines.filter((line) => line.count > {n % 7});\n"
        f"  return lines.reduce((sum, {{ count }}) => sum + count * {n}, order.id);\n"
        f"}}\ntotal += step{n}(args);\n"
        for n in range(functions)
    )
    order = {"id": 1, "lines": [{"count": 3}, {"count": 9}]}
    return Job(f"let total = 0;\n{''.join(steps)}return total;\n", order)


def long_skill(functions: int) -> Job:
    steps = (
        f"f{n} = (text: string) => {{\n  return f{n - 1}(sha256(text))\n}}\n"
        for n in range(1, functions)
    )
    source = (
        f"f0 = (text: string) => {{ return text }}\n{''.join(steps)}"
        f"main = (text: string): string => {{ return f{functions - 1}(text) }}\n"
    )
    return Job(source, {"text": "seed"}, ".ss")


INPUTS: list[tuple[str, Callable[[int], Job], int]] = [
    ("10 MB of JSON, in and out", json_rows, 107_000),
    ("a live heap of 200 MB", live_heap, OBJECTS_IN_200_MB),
    ("10,000 calls in one `Promise.all`", many_calls, 10_000),
    ("a source of 1 MB", long_source, 5_300),
    ("a Safescript file of 1,000 functions", long_skill, 1_000),
]


class Files:
    """A job on disk."""

    def __init__(self, rig: Rig, job: Job) -> None:
        self.program = rig.write(job.source, job.suffix)
        self.arguments = rig.write(json.dumps(job.arguments), ".json")
        self.words: list[object] = [self.program, f"--args=@{self.arguments}"]
        if job.suffix == ".js":
            self.words.append(f"--replies={REPLIES}")

    def for_peers(self, rig: Rig) -> Path:
        source = PEER_PROGRAM.format(
            args_path=json.dumps(str(self.arguments)),
            replies_path=json.dumps(str(REPLIES)),
            source=self.program.read_text(),
        )
        return rig.write(source, ".cjs")


def command_line_ms(rig: Rig, effort: Effort, files: Files) -> list[str]:
    commands: dict[str, Sequence[object]] = {OURS: [*ENGINES[OURS], "--json", *files.words]}
    if files.program.suffix == ".js":
        program = files.for_peers(rig)
        commands |= {name: [*command, program] for name, command in PEERS.items()}
    samples = best_of(effort.rounds, commands)
    result = json.loads(samples[OURS].output.rpartition("\n")[2])["value"]
    if any(json.loads(samples[name].output) != result for name in PEERS if name in samples):
        raise RuntimeError(f"the engines disagree on {files.program.read_text()[:80]}")
    return [
        number(samples[name].cpu_seconds * 1e3) if name in samples else ""
        for name in [OURS, *PEERS]
    ]


def server_seconds(rig: Rig, effort: Effort, files: Files) -> float:
    """On a new server each time, so that the program is compiled."""
    settings = rig.write(f"[tenants.{TENANT}]\nanonymous = true\n{RAISED_QUOTAS}\n", ".toml")
    samples = []
    for _ in range(effort.rounds):
        server = Server(rig, "--config", settings)
        command = [BIN / "sandglass", "run", f"--server={server.address}", "--json"]
        run([*command, rig.write("", ".js")])
        samples.append(cpu_seconds_during(server, partial(run, [*command, *files.words])))
        server.kill()
    return min(samples)


def inputs(rig: Rig, effort: Effort) -> Report:
    rows = []
    for what, make_job, size in INPUTS:
        files = Files(rig, make_job(size))
        served = server_seconds(rig, effort, files)
        smaller = server_seconds(rig, effort, Files(rig, make_job(size // GROWTH)))
        figures = command_line_ms(rig, effort, files)
        rows.append([what, number(served * 1e3), times(served / smaller), *figures])
    header = ["CPU ms", "server", "over a tenth of the input", "`sandglass run`", *PEERS]
    return Report(table(header, rows))


def neighbour(rig: Rig, effort: Effort) -> Report:
    """With one thread that runs programs, so that the neighbour has no other to go to."""
    server = start_server(rig, "--threads=1", settings=RAISED_QUOTAS)
    heap = Files(rig, live_heap(OBJECTS_IN_200_MB))
    runs = f"--runs={round(400 * effort.seconds * effort.rounds)}"
    kinds: dict[str, Sequence[object]] = {
        "request.js, 400 a second": [*REQUEST, "--rate=400"],
        "short computations, one after another": [
            COMPUTE,
            '--args={"rounds": 20}',
            "--concurrency=1",
        ],
    }

    def latencies(where: str) -> list[list[str]]:
        rows = []
        for what, words in kinds.items():
            ms = succeed(rig, server, *words, runs, tenant=NEIGHBOUR)["latencyMs"]
            rows.append([f"{what}: {where}", *(number(ms[key]) for key in ["p50", "p99", "max"])])
        return rows

    rows = latencies("alone")
    rig.load(server.address, TENANT, *heap.words, "--runs=1000000", "--concurrency=1")
    rows += latencies("beside the heap")
    wait_until(
        lambda: server.metrics()("sandglass_runs_total", tenant=TENANT, outcome="ok") > 0,
        "a run with the large heap to succeed",
    )
    return Report(table(["a neighbour's latency, ms", "p50", "p99", "longest"], rows))
