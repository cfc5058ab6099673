"""Lays figures out as Markdown, and puts them into the docs."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from rig import ROOT

from .timing import run

PAGE = ROOT / "docs/performance.md"


class Report(NamedTuple):
    markdown: str
    chart_svg: str = ""


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The first column is aligned to the left, and the others to the right."""
    rule = ["---"] + ["---:"] * (len(header) - 1)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [header, rule, *rows])


def folded(summary: str, markdown: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{markdown}\n\n</details>"


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 99.95 else f"{value:.1f}"


def times(ratio: float) -> str:
    return f"{ratio:.2f}x" if ratio < 2 else f"{number(ratio)}x"


def goal(text: str, met: bool) -> str:
    return text if met else f"{text}: **missed**"


def describe_machine() -> Report:
    names = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    processor = names[0] if names else os.uname().machine
    return Report(
        f"Measured on {len(os.sched_getaffinity(0))} cores of: {processor}. "
        f"The load average was {os.getloadavg()[0]:.1f} at the start. "
        f"Node is {run(['node', '--version']).output}."
    )


def rewrite_docs(section: str, report: Report) -> None:
    """Replaces what stands between the section's marks, if the page has them, and its chart."""
    opening, closing = f"<!-- bench: {section} -->\n", "<!-- /bench -->"
    before, found, rest = PAGE.read_text().partition(opening)
    if found:
        PAGE.write_text(f"{before}{opening}{report.markdown}\n\n{rest[rest.index(closing) :]}")
    if report.chart_svg:
        (PAGE.parent / f"images/bench-{section}.svg").write_text(report.chart_svg)
