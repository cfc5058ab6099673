"""Clients that vanish, stall or send nonsense."""

import contextlib
import signal
import socket
import struct
import threading
from collections.abc import Iterator
from random import Random
from typing import Any

import grpc
from rig import REQUEST, ROOT, Load
from sandglass.v1.executor_pb2 import ClientFrame, ExecuteRequest

from soak.scene import Activity, Scene, expect

HTTP2_PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + bytes([0, 0, 0, 4, 0, 0, 0, 0, 0])
# The server's own time-outs are 30 s for a stream, and 50 s for a connection.
STALL_SECONDS = 40
FREEZE_SECONDS = 70

SOURCES = [
    "1 + 2",
    "while (true) {}",
    "await Promise.all([Tools.wait(1), Tools.wait(2)])",
    "[2, 1].sort(() => Tools.block())",
    "for (let i = 0; i < 100; i++) console.log(i)",
]
HOST_FUNCTIONS = [{"name": "Tools.wait", "returns_promise": True}, {"name": "Tools.block"}]


def start_of(source: str, **fields: object) -> dict[str, object]:
    program = {"language": "LANGUAGE_SANDSCRIPT", "source": source}
    return {"program": program, "host_functions": HOST_FUNCTIONS, **fields}


def message_of(*frames: dict[str, Any]) -> bytes:
    return ExecuteRequest(frames=[ClientFrame(**frame) for frame in frames]).SerializeToString()


@contextlib.contextmanager
def open_stream(scene: Scene, key: str, messages: list[bytes]) -> Iterator[Any]:
    """An Execute call that sends these, and is cut off on leaving without ever being closed."""
    left = threading.Event()

    def requests() -> Iterator[bytes]:
        yield from messages
        left.wait()

    options = [
        ("grpc.enable_http_proxy", 0),
        ("grpc.http2.bdp_probe", 0),  # Or gRPC would read ahead for a caller that does not.
        ("grpc.use_local_subchannel_pool", 1),
    ]
    try:
        with grpc.insecure_channel(scene.server.address, options) as channel:
            # A channel that is closed while it connects would leave its socket open.
            channel.unary_unary("/grpc.health.v1.Health/Check")(b"")
            execute = channel.stream_stream("/sandglass.v1.Executor/Execute")
            call = execute(requests(), metadata=[("authorization", f"Bearer {key}")])
            yield call
            call.cancel()
    finally:
        left.set()


def open_socket(address: str) -> socket.socket:
    host, port = address.split(":")
    return socket.create_connection((host, int(port)), timeout=30)


@contextlib.contextmanager
def busy_client(scene: Scene, tenant: str, *program: object) -> Iterator[Load]:
    """A process that has runs under way, and is killed on leaving."""
    load = scene.rig.load(scene.server.address, tenant, *program)
    try:
        scene.await_that(lambda: scene.has_runs(tenant), f"the runs of {tenant}")
        yield load
    finally:
        load.kill()


def killed(scene: Scene, random: Random) -> None:
    waiting = [*REQUEST, "--reply-delay=5000", "--concurrency=200", "--journal"]
    computing = [f"{ROOT}/bench/fleet/endless.js", "--concurrency=20"]
    program = random.choices([waiting, computing], weights=[4, 1])[0]
    with busy_client(scene, "vanishing", *program):
        scene.sleep(random.uniform(0, 0.1))
    scene.await_that(lambda: not scene.has_runs("vanishing"), "a dead client's runs to end")


def frozen(scene: Scene, _: Random) -> None:
    with busy_client(scene, "frozen", *REQUEST, "--reply-delay=5000") as load:
        load.child.send_signal(signal.SIGSTOP)
        scene.await_that(
            lambda: not scene.has_runs("frozen"), "a frozen client's runs to end", FREEZE_SECONDS
        )


def silent(scene: Scene, _: Random) -> None:
    address, key = scene.server.address, scene.rig.keys["rude"]
    with open_socket(address), open_socket(address) as halting, open_stream(scene, key, []) as call:
        halting.sendall(HTTP2_PREFACE[:10])
        scene.await_that(call.done, "a silent stream to end", STALL_SECONDS)
        expect("the status", call.code(), grpc.StatusCode.DEADLINE_EXCEEDED)


def deaf(scene: Scene, _: Random) -> None:
    start = start_of("for (let i = 0; i < 300; i++) console.log('x'.repeat(1e4)); Tools.block()")
    message = message_of(*({"execution_id": n, "start": start} for n in range(1, 5)))
    with open_stream(scene, scene.rig.keys["deaf"], [message]):
        scene.await_that(lambda: scene.has_runs("deaf"), "the runs to begin")
        scene.await_that(lambda: not scene.has_runs("deaf"), "unread runs to end", STALL_SECONDS)


def any_later_frame(random: Random) -> dict[str, Any]:
    reply = {"call_id": random.randrange(4), "value_json": random.choice(["1", "{", "[[]]"])}
    commands = [{"parse": random.choice(SOURCES)}, {"run": {}}, {"reset": {}}, {"answer": reply}]
    kinds: list[dict[str, Any]] = [{"reply": reply}, {"more_fuel": 1000}, {"cancel": {}}]
    kinds += [{"command": command} for command in commands]
    return random.choice(kinds)


def any_first_frame(random: Random) -> dict[str, Any]:
    source = random.choice(SOURCES)
    kinds: list[dict[str, Any]] = [
        {"start": start_of(source, journal=random.random() < 0.5)},
        {"start": start_of(source, pause_after_fuel=10)},
        {"start": {"session": True, "host_functions": HOST_FUNCTIONS}},
        {"resume": {"version": 1, "start": start_of(source), "replies": [{"call_id": 2}]}},
    ]
    return random.choice(kinds)


def senseless_frames(scene: Scene, random: Random) -> None:
    ids = range(1, 6)
    messages = [message_of({"execution_id": n, **any_first_frame(random)}) for n in ids]
    for _ in range(20):
        messages.append(message_of({"execution_id": random.choice(ids), **any_later_frame(random)}))
    damaged = bytearray(random.choice(messages))
    damaged[random.randrange(len(damaged))] = random.randrange(256)
    messages.insert(random.randrange(len(messages)), bytes(damaged))
    with open_stream(scene, scene.rig.keys["rude"], messages):
        scene.sleep(random.uniform(0, 0.1))


def wrong_key(scene: Scene, random: Random) -> None:
    with open_stream(scene, f"sgk_{random.getrandbits(128):x}", [random.randbytes(100)]) as call:
        expect("the status", call.code(), grpc.StatusCode.UNAUTHENTICATED)


def senseless_bytes(scene: Scene, random: Random) -> None:
    address = random.choice([scene.server.address, scene.server.metrics_address])
    opening = random.choice([b"", HTTP2_PREFACE, b"GET /metrics HTTP/1.1\r\n"])
    with open_socket(address) as peer, contextlib.suppress(ConnectionError):
        if random.random() < 0.5:  # Closing then resets the connection.
            peer.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        peer.sendall(opening + random.randbytes(random.randrange(5000)))
        scene.sleep(random.uniform(0, 0.1))


ACTIVITIES = [
    Activity("A client that is killed in mid-run", killed, 4),
    Activity("A client that freezes, and must be dropped", frozen, FREEZE_SECONDS),
    Activity("A stream and two sockets that say nothing", silent, STALL_SECONDS),
    Activity("A client that stops reading, and must be dropped", deaf, STALL_SECONDS),
    Activity("Senseless and damaged frames, then a cut connection", senseless_frames, 0.2),
    Activity("A wrong key", wrong_key, 0.5),
    Activity("Random bytes, to the gRPC port or the metrics port", senseless_bytes, 0.2),
]
