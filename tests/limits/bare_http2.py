"""A connection that speaks just enough HTTP/2 to be taken for a client, and makes no call."""

import socket
import time

PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
SETTINGS, PING, GOAWAY = 4, 6, 7
ACK = 1
HEADER_BYTES = 9


class BareConnection:
    def __init__(self, address, timeout):
        host, port = address.split(":")
        self.opened = time.monotonic()
        self.socket = socket.create_connection((host, int(port)), timeout)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.socket.close()

    def age(self):
        return time.monotonic() - self.opened

    def greet(self):
        self.socket.sendall(PREFACE)
        self.send(SETTINGS)
        self.send(SETTINGS, ACK)

    def send(self, kind, flags=0, payload=b""):
        header = len(payload).to_bytes(3, "big") + bytes([kind, flags]) + bytes(4)
        self.socket.sendall(header + payload)

    def frames(self):
        """Yields each frame's kind, flags and payload, until the server closes the connection."""
        with self.socket.makefile("rb") as stream:
            try:
                while header := stream.read(HEADER_BYTES):
                    yield header[3], header[4], stream.read(int.from_bytes(header[:3], "big"))
            except ConnectionResetError:
                return
