#!/usr/bin/env python3
"""Measures a fleet's promises on loopback, prints a table, and fails if one is not kept."""

import argparse
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from rig import REQUEST, Fleet, Process, Rig, Server, wait_until

HERE = Path(__file__).resolve().parent
ENDLESS = str(HERE / "endless.js")
REPLIES = str(HERE / "compute.host.json")
UNMETERED = 'run.fuel = "unlimited"'
MIB = 1 << 20
OVERLOAD_BUDGET = 512 * MIB


class Figure(NamedTuple):
    what: str
    measured: str
    target: str = ""
    met: bool = True


def compute(rounds: int, calls: int = 0) -> list[str]:
    return [str(HERE / "compute.js"), f'--args={{"rounds": {rounds}, "calls": {calls}}}']


def at_once(runs: int) -> list[str]:
    return [f"--runs={runs}", f"--concurrency={runs}"]


def at_rate(per_second: float, seconds: float) -> list[str]:
    return [f"--runs={round(per_second * seconds)}", f"--rate={per_second}"]


def await_runs(server: Server, tenant: str, count: int) -> None:
    wait_until(
        lambda: server.metrics()("sandglass_active_runs", tenant=tenant) >= count,
        f"{count} runs of {tenant}",
    )


def cost(rig: Rig, seconds: float) -> Iterator[Figure]:
    """An input of the sizing formula."""
    server = Server(rig, "--config", rig.tenants(one=""))
    before = server.metrics()("process_cpu_seconds_total")
    report = rig.load(server.address, "one", *REQUEST, *at_rate(1000, seconds)).report()
    used = server.metrics()("process_cpu_seconds_total") - before
    yield Figure(
        "Server CPU for a run of request.js, at 1,000 runs/s",
        f"{used / report['runs'] * 1e6:.0f} µs",
        met=report["succeeded"] == report["runs"],
    )


def isolation(rig: Rig, seconds: float) -> Iterator[Figure]:
    server = Server(rig, "--config", rig.tenants(quiet="", loud=UNMETERED))
    for loops in [0, 200]:
        if loops:
            rig.load(server.address, "loud", ENDLESS, *at_once(loops))
        await_runs(server, "loud", loops)
        report = rig.load(server.address, "quiet", *REQUEST, *at_rate(200, 2 * seconds)).report()
        latency = report["latencyMs"]
        yield Figure(
            f"A quiet tenant's request.js beside {loops} endless loops",
            f"p50 {latency['p50']:.2f} ms, p99 {latency['p99']:.2f} ms",
            "p99 under 5 ms",
            latency["p99"] < 5 and report["succeeded"] == report["runs"],
        )


def fairness(rig: Rig, seconds: float) -> Iterator[Figure]:
    threads = len(os.sched_getaffinity(0))
    rivals: dict[str, list[str]] = {
        "100 times as many": [ENDLESS, *at_once(100 * threads)],
        "a flood of short runs": [
            *compute(1),
            "--runs=100000000",
            "--concurrency=2000",
        ],
    }
    server = Server(rig, "--config", rig.tenants(few=UNMETERED, many=UNMETERED))
    # With fewer runs than threads, a tenant could not use its share.
    rig.load(server.address, "few", ENDLESS, *at_once(threads))
    await_runs(server, "few", threads)
    for name, arguments in rivals.items():
        rival = rig.load(server.address, "many", *arguments)
        await_runs(server, "many", 1)
        before = server.metrics()
        time.sleep(seconds)
        after = server.metrics()
        rival.kill()
        metric = "sandglass_cpu_seconds_total"
        few, many = (after(metric, tenant=t) - before(metric, tenant=t) for t in ["few", "many"])
        yield Figure(
            f"CPU of a tenant with {threads} endless loops, and of one with {name}",
            f"{few:.2f} s and {many:.2f} s",
            "within 10%",
            max(few, many) <= 1.1 * min(few, many),
        )


def waiting(rig: Rig, seconds: float) -> Iterator[Figure]:
    runs = 50_000
    server = Server(rig, "--config", rig.tenants(one=""))
    idle = server.peak_resident_bytes()
    # The last run starts well before the first has had its three replies.
    delay = f"--reply-delay={round(seconds * 500)}"
    load = rig.load(server.address, "one", *REQUEST, delay, *at_rate(runs / seconds, seconds))
    samples = []
    while load.child.poll() is None:
        samples.append(server.metrics())
        time.sleep(0.2)
    fullest = max(samples, key=lambda sample: sample("sandglass_active_runs"))
    most = fullest("sandglass_active_runs")
    finished = load.report()["succeeded"]
    each = (server.peak_resident_bytes() - idle) / most
    yield Figure(
        f"{most:,.0f} runs of request.js waiting at once, on "
        f"{fullest('sandglass_open_streams'):.0f} streams",
        f"{each / 1000:.1f} KB each at the resident peak "
        f"({fullest('sandglass_node_memory_bytes') / most / 1000:.1f} KB counted); "
        f"{finished:,} finished",
        f"{runs:,}, under 32 KB each; all finish",
        each < 32_000 and most == finished == runs,
    )


@contextmanager
def on_cores(cores: list[int]) -> Iterator[None]:
    """Confines the processes that are started meanwhile."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def goodput(server: Server, load: Process, seconds: float) -> tuple[float, ...]:
    """Runs a second that succeed, and that are refused, once a load has settled. Ends the load."""
    time.sleep(seconds / 2)
    before, began = server.metrics(), time.monotonic()
    time.sleep(seconds)
    after, elapsed = server.metrics(), time.monotonic() - began
    if load.child.poll() is not None:
        raise RuntimeError(f"the load ended early: {load.log.read_text()}")
    load.kill()
    counts = [("sandglass_runs_total", {"outcome": "ok"}), ("sandglass_refusals_total", {})]
    return tuple((after(n, **labels) - before(n, **labels)) / elapsed for n, labels in counts)


def start_load(rig: Rig, server: Server, program: list[str], pace: str, amount: float) -> Process:
    """`pace` is "concurrency" or "rate"."""
    if program == REQUEST:  # `sandglass bench` cannot offer enough of so short a program.
        return rig.flood(server.address, "one", pace, amount)
    return rig.load(server.address, "one", *program, "--runs=100000000", f"--{pace}={amount}")


def overload_figure(rig: Rig, seconds: float, name: str, program: list[str]) -> Figure:
    # The server has one core, so that the generator can really offer three times as much.
    first, *others = sorted(os.sched_getaffinity(0))
    with on_cores([first]):
        flags = ["--config", rig.tenants(one=""), "--threads=1", f"--memory={OVERLOAD_BUDGET}"]
        server = Server(rig, *flags)
    start = partial(start_load, rig, server, program)
    with on_cores(others):
        peak = max(
            goodput(server, start("concurrency", runs), seconds / 2)[0] for runs in [16, 256]
        )
        good, refused = goodput(server, start("rate", 3 * peak), seconds)
    resident = server.peak_resident_bytes()
    server.kill()
    return Figure(
        f"Three times a capacity of {peak:,.0f} runs/s: {name}",
        f"goodput {good / peak:.0%} at {(good + refused) / peak:.1f} times, "
        f"{resident / MIB:.0f} MiB resident",
        f"over 80%; within {OVERLOAD_BUDGET // MIB} MiB",
        good > 0.8 * peak and good + refused > 2.8 * peak and resident <= OVERLOAD_BUDGET,
    )


def overload(rig: Rig, seconds: float) -> Iterator[Figure]:
    programs = {
        **{f"{rounds} rounds of computing": compute(rounds) for rounds in [200, 20, 2]},
        "2 rounds around each of three calls": [*compute(2, calls=3), f"--replies={REPLIES}"],
        "request.js": REQUEST,
    }
    for name, program in programs.items():
        yield overload_figure(rig, seconds, name, program)


def restart(rig: Rig, seconds: float) -> Iterator[Figure]:
    fuel_per_minute = 50_000_000
    tenants = rig.tenants(one="", metered=f"limits.fuel_per_minute = {fuel_per_minute}")
    fleet = Fleet(rig, "--config", tenants, "--redis", rig.redis())
    duration = 20 + 2 * seconds
    kinds = {
        "request.js": at_rate(1000, duration),
        "request.js with slow tools": [*at_rate(250, duration), "--reply-delay=300"],
        "the same, journalled": [*at_rate(250, duration), "--reply-delay=300", "--journal"],
    }
    loads = {
        name: rig.load(fleet.address, "one", *REQUEST, "--streams=6", *flags)
        for name, flags in kinds.items()
    }
    metered = rig.load(
        fleet.address, "metered", *compute(5), "--streams=6", *at_rate(300, duration)
    )
    for index in range(len(fleet.replicas)):
        time.sleep(1)
        fleet.restart(index)
    if any(load.child.poll() is not None for load in loads.values()):
        raise RuntimeError("the load ended before the restarts did: raise --seconds")

    for name, load in loads.items():
        report = load.report()
        lost = report["runs"] - report["succeeded"]
        yield Figure(
            f"A rolling restart of three replicas behind HAProxy: {name}",
            f"{lost} of {report['runs']:,} failed, {report['resumes']:,} moved, "
            f"p99 {report['latencyMs']['p99']:,.0f} ms",
            "none fails",
            lost == 0,
        )
    report = metered.report()
    # The bucket starts full, with a minute's worth.
    allowed = fuel_per_minute * (1 + report["seconds"] / 60)
    spent = report["fuelPerRun"] * report["succeeded"] / allowed
    yield Figure(
        f"Fuel spent meanwhile by a tenant that asks for "
        f"{report['fuelPerRun'] * report['runs'] / allowed:.1f} times its budget",
        f"{spent:.1%} of the budget",
        "within 10%",
        abs(spent - 1) <= 0.1 and report["failed"] == 0,
    )


PARTS: dict[str, Callable[[Rig, float], Iterator[Figure]]] = {
    part.__name__: part for part in [cost, isolation, fairness, waiting, overload, restart]
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    parser.add_argument("--seconds", type=float, default=10, help="of each sample (10)")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {', '.join(unknown)}")

    print(f"{len(os.sched_getaffinity(0))} cores; load average {os.getloadavg()[0]:.1f}\n")
    print("| what | measured | target |\n| --- | --- | --- |")
    all_met = True
    for name in options.parts or PARTS:
        with Rig() as rig:
            for what, measured, target, met in PARTS[name](rig, options.seconds):
                print(f"| {what} | {measured} | {target}{'' if met else ' MISSED'} |", flush=True)
                all_met &= met
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
