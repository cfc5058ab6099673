"""Reads CPU time and memory: of a command, of a running server, and from Google Benchmark."""

import ctypes
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from rig import BIN, Process

LONGEST_REPEATED_SECONDS = 1


class Effort(NamedTuple):
    rounds: int  # Samples of each figure, of which the best counts.
    seconds: float  # The rough length of a sample whose length can be chosen.


class Sample(NamedTuple):
    cpu_seconds: float  # Of all threads, in the program and in the kernel.
    peak_bytes: int
    output: str


def run(command: Sequence[object]) -> Sample:
    words = list(map(str, command))
    with tempfile.NamedTemporaryFile("r") as peak_kib:
        # A direct child's peak would be no less than Python's own.
        timed = ["/usr/bin/time", "--format=%M", f"--output={peak_kib.name}", *words]
        with subprocess.Popen(timed, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as child:
            assert child.stdout is not None
            output = child.stdout.read().decode().strip()
            _, child.returncode, usage = os.wait4(child.pid, 0)
        if child.returncode != 0:
            raise RuntimeError(f"{' '.join(words)} failed: {output[-300:]}")
        return Sample(usage.ru_utime + usage.ru_stime, int(peak_kib.read()) * 1024, output)


def best_of(rounds: int, commands: dict[str, Sequence[object]]) -> dict[str, Sample]:
    """Each command's cheapest run. They take turns, so that noise falls on all alike."""
    best = {name: run(command) for name, command in commands.items()}
    for _ in range(rounds - 1):
        for name, command in commands.items():
            if best[name].cpu_seconds < LONGEST_REPEATED_SECONDS:
                best[name] = min(best[name], run(command))
    return best


def cpu_clock(pid: int) -> Callable[[], float]:
    """Reads the seconds of CPU time that a running process has used."""
    clock = ctypes.c_int()
    if ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)) != 0:
        raise RuntimeError(f"process {pid} has ended")
    return lambda: time.clock_gettime(clock.value)


def cpu_seconds_during(process: Process, action: Callable[[], object]) -> float:
    clock = cpu_clock(process.child.pid)
    before = clock()
    action()
    return clock() - before


def google_benchmark(program: str, effort: Effort) -> dict[str, dict[str, Any]]:
    """The cheapest repetition of each benchmark, by name. `cpu_time` is in microseconds."""
    flags = ["format=json", f"repetitions={2 * effort.rounds}", f"min_time={effort.seconds / 10}"]
    output = run([BIN / program, *(f"--benchmark_{flag}" for flag in flags)]).output
    results = [each for each in json.loads(output)["benchmarks"] if each["run_type"] == "iteration"]
    for result in results:
        if result.get("error_occurred"):
            raise RuntimeError(f"{result['name']}: {result['error_message']}")
    results.sort(key=lambda result: -result["cpu_time"])
    return {result["name"].partition("/iterations")[0]: result for result in results}
