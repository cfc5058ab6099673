"""Times whole programs on each engine's command line. Each prints a checksum and has a SIZE."""

import re
from collections.abc import Sequence
from pathlib import Path
from statistics import geometric_mean, median

from rig import BIN, ROOT, Rig

from .chart import Bar, bar_chart
from .report import Report, folded, goal, number, table, times
from .timing import Effort, Sample, best_of

OURS = "Sandglass"
ENGINES: dict[str, list[object]] = {
    # The quotas are raised, but counted as always.
    OURS: [BIN / "sandglass", "run", "--fuel=100000000000", "--memory=2GiB"],
    "QuickJS": ["qjs"],
    "V8's interpreter": ["node", "--jitless"],
    "V8 with its JIT": ["node"],
}
PROGRAMS = sorted((ROOT / "bench/programs").glob("*.js"))
LIBRARY_PROGRAMS = sorted((ROOT / "bench/library").glob("*.js"))
LOOPS = ["call-indirect", "call-recursion", "float-loops", "integer-bits", "object-shapes"]
GROWTH = 10
LEAST_SECONDS = 0.001


class Race:
    """Runs programs on some engines, and leaves out what each needs for an empty program."""

    def __init__(self, rig: Rig, engines: Sequence[str]) -> None:
        self.engines = engines
        self.start_up = self.whole_runs(rig.write("", ".js"), rounds=7)

    def whole_runs(self, program: Path, rounds: int) -> dict[str, Sample]:
        return best_of(rounds, {name: [*ENGINES[name], program] for name in self.engines})

    def samples(self, program: Path, rounds: int) -> dict[str, Sample]:
        runs = self.whole_runs(program, rounds)
        if len({sample.output for sample in runs.values()}) > 1:
            raise RuntimeError(f"the engines disagree on {program.name}: {runs}")
        return {
            name: sample._replace(
                cpu_seconds=max(sample.cpu_seconds - self.start_up[name].cpu_seconds, LEAST_SECONDS)
            )
            for name, sample in runs.items()
        }


def speedups(
    rig: Rig, effort: Effort, programs: Sequence[Path], peers: Sequence[str]
) -> tuple[dict[str, dict[str, float]], str]:
    """Our speed over each peer on each program, and the same as a table."""
    race = Race(rig, [OURS, *peers])
    ratios: dict[str, dict[str, float]] = {peer: {} for peer in peers}
    rows = []
    for program in programs:
        samples = race.samples(program, effort.rounds)
        ours = samples[OURS].cpu_seconds
        for peer in peers:
            ratios[peer][program.stem] = samples[peer].cpu_seconds / ours
        cells = [times(ratios[peer][program.stem]) for peer in peers]
        rows.append([program.stem, number(ours * 1e3), *cells])
    return ratios, table(["program", "CPU ms", *(f"speed over {peer}" for peer in peers)], rows)


def beside_peers(rig: Rig, effort: Effort) -> Report:
    ratios, details = speedups(rig, effort, PROGRAMS, [name for name in ENGINES if name != OURS])
    means = {peer: geometric_mean(own.values()) for peer, own in ratios.items()}
    goals = {
        "QuickJS": goal(
            "3x, and never slower", means["QuickJS"] >= 3 and min(ratios["QuickJS"].values()) >= 1
        ),
        "V8's interpreter": goal("ahead", means["V8's interpreter"] > 1),
    }
    rows = []
    for peer, own in ratios.items():
        worst = min(own, key=own.__getitem__)
        slower = sum(ratio < 1 for ratio in own.values())
        least = f"{times(own[worst])} ({worst})"
        middle = [times(means[peer]), times(median(own.values()))]
        rows.append([peer, *middle, least, str(slower), goals.get(peer, "")])
    header = ["Sandglass's speed over", "geomean", "median", "at worst", "programs lost", "goal"]
    summary = table(header, rows)

    speeds = {name: means["QuickJS"] / means.get(name, 1) for name in ENGINES}
    chart = bar_chart(
        f"Speed on {len(PROGRAMS)} short programs, with QuickJS as 1 (geomean; more is better)",
        [Bar(name, speed, f"{speed:.1f}x", name == OURS) for name, speed in speeds.items()],
    )
    return Report(f"{summary}\n\n{folded('Each program', details)}", chart)


def library(rig: Rig, effort: Effort) -> Report:
    return Report(speedups(rig, effort, LIBRARY_PROGRAMS, ["V8 with its JIT"])[1])


def enlarged(rig: Rig, program: Path) -> Path:
    source, count = re.subn(
        r"^const SIZE = (\d+);",
        lambda match: f"const SIZE = {GROWTH * int(match[1])};",
        program.read_text(),
        flags=re.MULTILINE,
    )
    if count != 1:
        raise RuntimeError(f"{program.name} needs one line `const SIZE = N;`")
    copy = rig.folder / program.name
    copy.write_text(source)
    return copy


def long_loops(rig: Rig, effort: Effort) -> Report:
    loops = [enlarged(rig, program) for program in PROGRAMS if program.stem in LOOPS]
    return Report(speedups(rig, effort, loops, ["V8 with its JIT"])[1])


def growth(rig: Rig, effort: Effort) -> Report:
    race = Race(rig, [OURS])
    idle_bytes = race.start_up[OURS].peak_bytes
    ratios, rows = {}, []
    for program in PROGRAMS + LIBRARY_PROGRAMS:
        small = race.samples(program, effort.rounds)[OURS]
        large = race.samples(enlarged(rig, program), rounds=1)[OURS]
        ratios[program.stem] = large.cpu_seconds / small.cpu_seconds
        megabytes = [number(max(each.peak_bytes - idle_bytes, 0) / 1e6) for each in [small, large]]
        rows.append([program.stem, times(ratios[program.stem]), *megabytes])
    steepest = sorted(ratios, key=ratios.__getitem__, reverse=True)[:3]
    summary = (
        f"At {GROWTH} times the size, CPU time grows {times(geometric_mean(ratios.values()))} "
        f"(geomean). It grows most in "
        + ", ".join(f"{name} ({times(ratios[name])})" for name in steepest)
        + "."
    )
    details = table(["program", "time grows", "peak MB", f"at {GROWTH} times the size"], rows)
    return Report(f"{summary}\n\n{folded('Each program', details)}")
