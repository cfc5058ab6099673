"""Connections to the service: addresses, credentials, and what gRPC's statuses mean.

Everything here blocks, and may be called from any thread.
"""

import contextlib
import ipaddress
import os
import re
import ssl
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypedDict

import grpc

from sandglass.errors import UnavailableError, error_of, new_error
from sandglass.private_server import PrivateServer
from sandglass.v1.executor_pb2 import DESCRIPTOR, CompileRequest, CompileResponse, ExecuteResponse
from sandglass.v1.program_pb2 import Failure

# The server ends a stream that carries a message over 32 MiB, with all the runs on it.
MAX_FRAME_BYTES = 31 << 20
TOO_LARGE = Failure(code="limit", message="a request, reply or snapshot is over 31 MiB")
CLOSED = Failure(code="cancelled", message="the client was closed")
FORKED = "this client was used before the process forked: first use a client after the fork"

_SERVICE = f"/{DESCRIPTOR.services_by_name['Executor'].full_name}"
_COMPILE_TIMEOUT_SECONDS = 60
_STATUS_MEANINGS = {
    grpc.StatusCode.OK: ("unavailable", "closed the stream"),
    grpc.StatusCode.UNAUTHENTICATED: ("policy", "refused these credentials"),
    grpc.StatusCode.PERMISSION_DENIED: ("policy", "refused these credentials"),
    grpc.StatusCode.INVALID_ARGUMENT: ("argument", "refused the request"),
    grpc.StatusCode.UNIMPLEMENTED: ("argument", "refused the request"),
    grpc.StatusCode.RESOURCE_EXHAUSTED: ("limit", "reached a limit"),
    grpc.StatusCode.DEADLINE_EXCEEDED: ("unavailable", "did not answer in time"),
}


@dataclass(frozen=True, repr=False)
class Tls:
    """PEM texts: the certificates to trust, and this client's identity for mutual TLS."""

    ca: bytes | None = None
    certificate: bytes | None = None
    private_key: bytes | None = None


class ConnectOptions(TypedDict, total=False):
    tls: bool | Tls
    api_key: str
    """Without TLS it is sent only to a loopback address, unless `allow_plain_key` is set."""
    allow_plain_key: bool
    connect_timeout: float
    """In seconds. The default is 10."""


def _is_local(address: str) -> bool:
    host = re.sub(r":[0-9]+\Z", "", address)
    if address.startswith("unix:") or host in ("localhost", "[::1]"):
        return True
    try:
        return ipaddress.IPv4Address(host).is_loopback
    except ValueError:
        return False


class Connection:
    def __init__(self, address: str, options: ConnectOptions) -> None:
        self._address = address
        self._connect_timeout = options.get("connect_timeout", 10)
        key = options.get("api_key")
        self._metadata = [("authorization", f"Bearer {key}")] if key else []
        settings = [
            ("grpc.enable_http_proxy", int(not _is_local(address))),
            ("grpc.enable_retries", 0),
            ("grpc.http2.max_pings_without_data", 0),
            ("grpc.keepalive_time_ms", 20_000),
            ("grpc.max_receive_message_length", -1),
            ("grpc.use_local_subchannel_pool", 1),
        ]
        if tls := options.get("tls"):
            pem = tls if isinstance(tls, Tls) else Tls()
            credentials = grpc.ssl_channel_credentials(pem.ca, pem.private_key, pem.certificate)
            self._channel = grpc.secure_channel(address, credentials, settings)
        else:
            self._channel = grpc.insecure_channel(address, settings)

    def reach(self) -> None:
        """Raises unless something answers, so that what was never sent is known to be harmless."""
        check = self._channel.unary_unary("/grpc.health.v1.Health/Check")
        try:
            check(b"", timeout=self._connect_timeout, metadata=self._metadata)
        except grpc.RpcError as status:
            if (failure := self.failure_of(status)).code == "unavailable":
                raise error_of(failure) from None

    def compile(self, request: bytes) -> CompileResponse:
        call = self._channel.unary_unary(f"{_SERVICE}/Compile")
        try:
            response = call(request, timeout=_COMPILE_TIMEOUT_SECONDS, metadata=self._metadata)
        except grpc.RpcError as status:
            raise error_of(self.failure_of(status)) from None
        return CompileResponse.FromString(response)

    def execute(self, requests: Iterator[bytes]) -> Iterator[ExecuteResponse]:
        """Ends by raising the reason why the stream ended."""
        call = self._channel.stream_stream(f"{_SERVICE}/Execute")(requests, metadata=self._metadata)
        with contextlib.suppress(grpc.RpcError):
            yield from map(ExecuteResponse.FromString, call)
        raise error_of(self.failure_of(call))

    def failure_of(self, status: Any) -> Failure:
        code, words = _STATUS_MEANINGS.get(status.code(), ("unavailable", "is unavailable"))
        message = f"the server at {self._address} {words}: {status.details()}"
        # A server ends a stream well only after the last frame of every run that it began.
        return Failure(code=code, message=message, retryable=status.code() == grpc.StatusCode.OK)

    def close(self) -> None:
        self._channel.close()


def _check_tls(tls: Tls) -> None:
    """gRPC takes any text, and then fails each connection without saying why."""
    if (tls.certificate is None) != (tls.private_key is None):
        raise new_error("argument", "mutual TLS needs both a certificate and its key")
    for pem, fault in [
        (tls.ca, "the certificates to trust are not PEM"),
        (tls.certificate, "the client's certificate is not PEM"),
    ]:
        if pem is None:
            continue
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        try:
            context.load_verify_locations(cadata=pem.decode("ascii", "ignore"))
        except (ssl.SSLError, ValueError):
            raise new_error("argument", fault) from None
    key = tls.private_key
    if key is not None and not re.search(rb"BEGIN (RSA |EC )?PRIVATE KEY-+\r?\n", key):
        raise new_error("argument", "the client's key is not an unencrypted PEM key")


def _check_options(addresses: list[str], options: ConnectOptions) -> None:
    key, tls = options.get("api_key"), options.get("tls")
    if any(not address or re.match("https?://", address) for address in addresses):
        raise new_error("argument", "an address is HOST:PORT or unix:PATH")
    if isinstance(tls, Tls):
        _check_tls(tls)
    if key is not None and not re.fullmatch("[!-~]+", key):
        raise new_error("argument", "an API key is one word of ASCII characters")
    is_safe = tls or options.get("allow_plain_key") or all(map(_is_local, addresses))
    if key and not is_safe:
        raise new_error("argument", "the API key would cross the network unencrypted: turn TLS on")


class Connector:
    """Makes connections to each address in turn, or to a private server if there is none."""

    def __init__(self, address: str | None, options: ConnectOptions) -> None:
        self._addresses = [] if address is None else [one.strip() for one in address.split(",")]
        _check_options(self._addresses, options)
        self.address_count = len(self._addresses) or 1
        self._options = options
        self._owner_pid: int | None = None  # Of the process that first connected.
        self._compile_lock = threading.Lock()
        self._compile_connection: Connection | None = None
        # Guards the rest. A finalizer may call `close` on a thread that holds it.
        self._lock = threading.RLock()
        self._private_server: PrivateServer | None = None
        self._connections: set[Connection] = set()
        self._connections_made = 0
        self._closed = False

    def check_process(self) -> None:
        """Neither gRPC's connections nor any thread survives a fork."""
        if self._was_forked():
            raise RuntimeError(FORKED)

    def connect(self) -> Connection:
        self.check_process()
        with self._lock:
            self._owner_pid = os.getpid()
            if self._closed:
                raise error_of(CLOSED)
            addresses = self._addresses or [self._live_private_server().address]
            address = addresses[self._connections_made % self.address_count]
            self._connections_made += 1
            connection = Connection(address, self._options)
            self._connections.add(connection)
        try:
            connection.reach()
        except UnavailableError:
            self.disconnect(connection)
            raise
        return connection

    def disconnect(self, connection: Connection) -> None:
        with self._lock:
            self._connections.discard(connection)
        connection.close()

    def compile(self, request: CompileRequest) -> CompileResponse:
        self.check_process()
        if request.ByteSize() > MAX_FRAME_BYTES:
            raise error_of(TOO_LARGE)
        # One more try than there are addresses, if the first may be on a stale connection.
        tries_left = self.address_count + (self._compile_connection is not None)
        while True:
            try:
                with self._compile_lock:
                    connection = self._compile_connection or self.connect()
                    self._compile_connection = connection
                return connection.compile(request.SerializeToString())
            except UnavailableError:
                stale, self._compile_connection = self._compile_connection, None
                if stale:
                    self.disconnect(stale)
                tries_left -= 1
                if tries_left == 0:
                    raise

    def close(self) -> None:
        if self._was_forked():  # A forked child must leave its parent's server alone.
            return
        with self._lock:
            self._closed = True
            self._compile_connection = None
            connections, self._connections = self._connections, set()
            server, self._private_server = self._private_server, None
        for connection in connections:
            connection.close()
        if server:
            server.close()

    def _live_private_server(self) -> PrivateServer:
        if self._private_server and self._private_server.has_ended():
            dead, self._private_server = self._private_server, None
            dead.close()
        self._private_server = self._private_server or PrivateServer()
        return self._private_server

    def _was_forked(self) -> bool:
        return self._owner_pid not in (None, os.getpid())
