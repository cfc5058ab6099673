"""The sections that other programs under bench/ measure."""

import subprocess
import sys

from rig import ROOT, Rig

from .report import Report, number, table
from .timing import Effort, google_benchmark, run

SAFESCRIPT_ROWS = {
    "SkillSignature": "parse skill.ss and compute its signature",
    "SkillCompile": "compile skill.ss",
    "SkillRun": "run skill.ss, with replies at once",
    "Collections": "run collections.ss on 100,000 numbers",
    "CompileManyFunctions/100": "compile 100 functions that each make a request",
    "CompileManyFunctions/1000": "the same, 1,000 functions",
    "CompileManyFunctions/10000": "the same, 10,000 functions",
}


def safescript(_rig: Rig, effort: Effort) -> Report:
    results = google_benchmark("safescript_bench", effort)
    rows = [[what, number(results[name]["cpu_time"])] for name, what in SAFESCRIPT_ROWS.items()]
    return Report(table(["in process", "CPU µs"], rows))


def clients(_rig: Rig, _effort: Effort) -> Report:
    return Report(run([sys.executable, ROOT / "bench/clients/measure_clients.py"]).output)


def fleet(_rig: Rig, effort: Effort) -> Report:
    command = [
        sys.executable,
        str(ROOT / "bench/fleet/measure.py"),
        f"--seconds={2 * effort.seconds}",
    ]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    # It also fails when it misses a goal, which its table shows.
    if result.stderr:
        raise RuntimeError(result.stderr)
    return Report(result.stdout.strip())
