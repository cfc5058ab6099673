"""The server under test, with its tenants and its Redis, and what every activity shares."""

import random
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from rig import Redis, Rig, Server, free_address
from sandglass import Sandglass

# A slow build or a busy machine may delay the well-behaved, but is no reason to refuse them.
PATIENT = 'limits.queue_delay_ms = "unlimited"\n'
# Small, so that caches are full, and evict, before memory is first judged.
CACHE_SIZE = 'limits.cache_bytes = "1MiB"'

TENANTS = {
    "steady": PATIENT + "weight = 2",
    "metered": PATIENT + "limits.requests_per_second = 5000\nlimits.fuel_per_minute = 9000000000",
    "runaway": PATIENT + "run.fuel = 10000000\nrun.calls = 200",
    "greedy": "limits.requests_per_second = 20\nlimits.fuel_per_minute = 60000000",
    "rude": PATIENT + 'run.fuel = 2000000\nrun.memory_bytes = "8MiB"',
    "vanishing": PATIENT,
    "deaf": PATIENT,
    "frozen": PATIENT,
    # Last, so that a reload can cut it off the end of the file.
    "visitor": PATIENT,
}


class Fault(Exception):
    """The server did what it must not."""


class Over(Exception):
    """The soak ended while an activity was waiting."""


def expect(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        raise Fault(f"{what} is {found!r}, and should be {wanted!r}")


class Scene:
    def __init__(self, rig: Rig) -> None:
        self.rig = rig
        self.over = threading.Event()
        self.config = rig.tenants(**TENANTS)
        self.config_text = f"[defaults]\n{CACHE_SIZE}\n{self.config.read_text()}"
        self.config.write_text(self.config_text)
        self.redis = Redis(rig, free_address())
        flags = ["--config", self.config, "--redis", self.redis.address, "--usage-log=/dev/null"]
        self.server = Server(rig, "--threads=2", *flags)
        self.clients = {name: self.connect(name) for name in ["steady", "metered", "runaway"]}
        rig.callback(self.close_clients)

    def connect(self, tenant: str) -> Sandglass:
        """The client neither retries nor resumes, which would hide a fault."""
        key = self.rig.keys[tenant]
        return Sandglass(self.server.address, api_key=key, max_retries=0, max_resumes=0)

    def close_clients(self) -> None:
        for client in self.clients.values():
            client.close()

    def sleep(self, seconds: float) -> None:
        if self.over.wait(seconds):
            raise Over

    def await_that(self, condition: Callable[[], object], what: str, seconds: float = 30) -> None:
        deadline = time.monotonic() + seconds
        while not condition():
            if time.monotonic() > deadline:
                raise Fault(f"waited {seconds} s for {what}")
            self.sleep(0.5)

    def has_runs(self, tenant: str) -> bool:
        return self.server.metrics()("sandglass_active_runs", tenant=tenant) > 0


class Activity(NamedTuple):
    """Something that a thread of its own does again and again. It raises on any fault."""

    what: str
    act: Callable[[Scene, random.Random], None]
    period_seconds: float
