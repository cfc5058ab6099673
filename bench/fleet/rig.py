"""Real servers and load generators on loopback. The binaries are those in $SANDGLASS_BIN."""

import json
import os
import re
import socket
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("SANDGLASS_BIN", ROOT / "build/bin")).resolve()
HAPROXY = "/usr/sbin/haproxy"
TIMEOUT = 180

# The arguments of `sandglass bench` for a typical request, which makes three calls.
REQUEST = [
    f"{ROOT}/bench/request/request.js",
    f"--args=@{ROOT}/bench/request/request.input.json",
    f"--replies={ROOT}/bench/request/request.host.json",
]


def wait_until(condition: Callable[[], object], what: str, seconds: float = 60) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}")
        time.sleep(0.05)


def free_address() -> str:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"127.0.0.1:{listener.getsockname()[1]}"


def is_listening(address: str) -> bool:
    host, port = address.split(":")
    with socket.socket() as probe:
        return probe.connect_ex((host, int(port))) == 0


def fetch(url: str) -> str:
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as response:
        return str(response.read().decode())


class Process:
    """A child whose output goes to files, and which ends with its rig."""

    def __init__(self, rig: "Rig", command: Sequence[object], **environment: str) -> None:
        self.out, self.log = rig.write("", ".out"), rig.write("", ".log")
        with self.out.open("w") as out, self.log.open("w") as log:
            self.child = subprocess.Popen(
                list(map(str, command)),
                stdout=out,
                stderr=log,
                env=os.environ | environment,
                # Linux then shares the processors among them as it would among separate services.
                start_new_session=True,
            )
        rig.callback(self.kill)

    def kill(self) -> None:
        self.child.kill()
        self.child.wait()

    def await_start(self, is_ready: Callable[[], object]) -> None:
        wait_until(lambda: is_ready() or self.child.poll() is not None, str(self.child.args))
        if self.child.poll() is not None:
            raise RuntimeError(f"{self.child.args!s} ended:\n{self.log.read_text()}")

    def status(self, field: str) -> int:
        """A number from /proc/PID/status."""
        status = Path(f"/proc/{self.child.pid}/status").read_text()
        return int(re.findall(rf"{field}:\s*(\d+)", status)[0])

    def peak_resident_bytes(self) -> int:
        return 1024 * self.status("VmHWM")


class Server(Process):
    def __init__(self, rig: "Rig", *flags: object, address: str = "127.0.0.1:0") -> None:
        self.flags = flags
        super().__init__(
            rig, [BIN / "sandglassd", f"--listen={address}", "--metrics=127.0.0.1:0", *flags]
        )
        self.await_start(self.listening_lines)
        event = json.loads(self.listening_lines()[0])
        self.address: str = event["address"]
        self.metrics_address: str = event["metrics"]

    def listening_lines(self) -> list[str]:
        return re.findall(r'.*"listening".*\n', self.log.read_text())

    def metrics(self) -> Callable[..., float]:
        """Scrapes once. The result sums the series that have a given name and labels."""
        lines = fetch(f"http://{self.metrics_address}/metrics").splitlines()

        def total(name: str, **labels: str) -> float:
            wanted = [f'{key}="{value}"' for key, value in labels.items()]
            named = (line for line in lines if line.startswith((name + " ", name + "{")))
            found = [line for line in named if all(label in line for label in wanted)]
            if not found:
                raise KeyError(f"there is no series {name} {labels}")
            return sum(float(line.split()[-1]) for line in found)

        return total


class Redis(Process):
    def __init__(self, rig: "Rig", address: str) -> None:
        self.address = address
        host, port = address.split(":")
        command = ["redis-server", "--bind", host, "--port", port, "--dir", rig.folder]
        super().__init__(rig, [*command, "--save", ""])
        self.await_start(lambda: is_listening(address))


class Load(Process):
    def report(self) -> dict[str, Any]:
        """Waits for the end, and returns the `bench` event."""
        self.child.wait(TIMEOUT)
        event: dict[str, Any] = json.loads(self.out.read_text() or "{}")
        if event.get("event") != "bench":
            raise RuntimeError(f"sandglass bench failed: {event} {self.log.read_text()}")
        return event


class Rig(ExitStack):
    """Owns a scratch folder, and every process that is started through it."""

    def __init__(self) -> None:
        super().__init__()
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        self.keys: dict[str, str] = {}

    def write(self, text: str, suffix: str) -> Path:
        with tempfile.NamedTemporaryFile("w", suffix=suffix, dir=self.folder, delete=False) as file:
            file.write(text)
        return Path(file.name)

    def tenants(self, **settings: str) -> Path:
        """Writes a tenants file from each name's lines of TOML, and gives each a new key."""
        text = ""
        for name, lines in settings.items():
            output = subprocess.check_output([BIN / "sandglassd", "--new-key"], text=True)
            _, self.keys[name], _, digest = output.split()
            text += f'[tenants.{name}]\napi_keys = ["{digest}"]\n{lines}\n'
        return self.write(text, ".toml")

    def load(self, address: str, tenant: str, *arguments: object) -> Load:
        command = [BIN / "sandglass", "bench", "--json", f"--server={address}", *arguments]
        return Load(self, command, SANDGLASS_API_KEY=self.keys[tenant])

    def flood(self, address: str, tenant: str, *pace: object) -> Process:
        """A load of request.js that costs the generator little. It never ends."""
        command = ["env", f"--chdir={ROOT}", BIN / "flood", address, *pace]
        return Process(self, command, SANDGLASS_API_KEY=self.keys[tenant])

    def redis(self) -> str:
        return Redis(self, free_address()).address


class Fleet:
    """Three replicas behind HAProxy, as deploy/haproxy configures it."""

    def __init__(self, rig: Rig, *flags: object) -> None:
        self.rig = rig
        self.replicas = [Server(rig, "--drain-delay=2", *flags) for _ in range(3)]
        self.address = free_address()
        backend = "backend replicas from replica\n" + "".join(
            f"  server replica{index} {replica.address}\n"
            for index, replica in enumerate(self.replicas)
        )
        files = ["-f", ROOT / "deploy/haproxy/haproxy.cfg", "-f", rig.write(backend, ".cfg")]
        self.proxy = Process(rig, [HAPROXY, "-db", *files], SANDGLASS_BIND=self.address)
        self.proxy.await_start(lambda: is_listening(self.address))

    def restart(self, index: int) -> None:
        """Replaces a replica, and returns once HAProxy has taken the new one into service."""
        old = self.replicas[index]
        old.child.terminate()
        if old.child.wait(TIMEOUT) != 0:
            raise RuntimeError(f"a replica did not drain:\n{old.log.read_text()}")
        seen = len(self.proxy.log.read_text())
        self.replicas[index] = Server(self.rig, *old.flags, address=old.address)
        wait_until(lambda: f"replica{index} is UP" in self.proxy.log.read_text()[seen:], "HAProxy")
