"""What the server holds, and whether that grows."""

import os
import statistics
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rig import Server

# In a shorter soak, caches and pools are still filling when memory is first judged.
SHORTEST_JUDGED_SECONDS = 300


class Sample(NamedTuple):
    resident_mib: float
    threads: float
    descriptors: float


LABELS = ["Resident memory, MiB", "Threads", "Descriptors"]
# How far a median may rise, as clients come and go, and still be flat.
ALLOWED_RISE = Sample(resident_mib=8, threads=2, descriptors=5)


def sample(server: Server) -> Sample:
    descriptors = os.listdir(f"/proc/{server.child.pid}/fd")
    return Sample(server.status("VmRSS") / 1024, server.status("Threads"), len(descriptors))


class Trend(NamedTuple):
    label: str
    medians: list[float]
    """Of each quarter of the soak. The first is for warming up."""
    peak: float
    allowed_rise: float

    def is_flat(self) -> bool:
        return self.medians[-1] <= self.medians[1] + self.allowed_rise


def trends(samples: Sequence[Sample]) -> Iterator[Trend]:
    quarter = len(samples) // 4
    series = zip(*samples, strict=True)
    for label, values, allowed_rise in zip(LABELS, series, ALLOWED_RISE, strict=True):
        medians = [statistics.median(values[n * quarter : (n + 1) * quarter]) for n in range(4)]
        yield Trend(label, medians, max(values), allowed_rise)


def leftovers(server: Server, at_start: Sample) -> dict[str, float]:
    """What a server still holds once every client has gone and its caches are empty."""
    descriptors = sample(server).descriptors  # First, since a scrape takes one.
    total = server.metrics()
    held = {
        "runs": total("sandglass_active_runs"),
        "streams": total("sandglass_open_streams"),
        "bytes": total("sandglass_node_memory_bytes"),
        "descriptors": max(0, descriptors - at_start.descriptors),
    }
    return {what: count for what, count in held.items() if count}
