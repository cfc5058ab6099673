"""Measures Sandglass beside its peers, and prints the tables of docs/performance.md."""

import argparse
import os
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

from rig import ROOT, Rig

from . import large, others, programs, requests, serving
from .report import Report, describe_machine, rewrite_docs
from .timing import Effort


class Section(NamedTuple):
    measure: Callable[[Rig, Effort], Report]
    summary: str


SECTIONS = {
    "requests": Section(requests.measure, "a fresh sandbox, in process and through the server"),
    "programs": Section(programs.beside_peers, "bench/programs beside QuickJS and Node"),
    "growth": Section(programs.growth, "the same programs, ten times as large"),
    "loops": Section(programs.long_loops, "long loops beside V8's JIT"),
    "library": Section(programs.library, "built-ins that QuickJS lacks, beside Node"),
    "transport": Section(serving.transport, "a gRPC call for each run, beside a bare server"),
    "threads": Section(serving.threads, "one server thread and two"),
    "large": Section(large.inputs, "large inputs, through the command line and the server"),
    "neighbour": Section(large.neighbour, "the pause that a large heap causes another tenant"),
    "safescript": Section(others.safescript, "Safescript in process"),
    "clients": Section(others.clients, "every interface, on small and large inputs"),
    "fleet": Section(others.fleet, "isolation, overload and restarts, briefly"),
}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/bench",
        description=__doc__,
        epilog="\n".join(f"  {name:12}{section.summary}" for name, section in SECTIONS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("sections", nargs="*", metavar="SECTION", help="any below (default: all)")
    parser.add_argument("--write", action="store_true", help="update the docs' tables and charts")
    parser.add_argument("--quick", action="store_true", help="take one short sample of each figure")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"there is no section {', '.join(sorted(unknown))}")
    return options


def main() -> int:
    options = parse_options()
    os.chdir(ROOT)
    effort = Effort(rounds=1, seconds=0.3) if options.quick else Effort(rounds=3, seconds=1)
    machine = describe_machine()
    print(f"{machine.markdown}\n")
    if options.write:
        rewrite_docs("machine", machine)

    failed = []
    for name in options.sections or SECTIONS:
        began = time.monotonic()
        try:
            with Rig() as rig:
                report = SECTIONS[name].measure(rig, effort)
        except (RuntimeError, TimeoutError) as error:
            print(f"{name} failed: {error}\n", file=sys.stderr)
            failed.append(name)
            continue
        print(f"## {name} ({time.monotonic() - began:.0f} s)\n\n{report.markdown}\n", flush=True)
        if options.write:
            rewrite_docs(name, report)
    if failed:
        print(f"Could not measure: {', '.join(failed)}", file=sys.stderr)
    return 1 if failed else 0


sys.exit(main())
