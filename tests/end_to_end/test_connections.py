"""How sandglassd listens and connects, and how the command line reaches it."""

import json
import re
import resource
import socket
import subprocess
import time
import unittest
import urllib.request
from contextlib import ExitStack

from harness import BIN, TIMEOUT, CommandTest, end


def has_ipv6():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        return False
    return True


def connect(address):
    host, _, port = address.rpartition(":")
    return socket.create_connection((host, int(port)), TIMEOUT)


class Connections(CommandTest):
    def daemon(self, listen, *flags, **options):
        command = [BIN / "sandglassd", "--listen", listen, "--metrics", "127.0.0.1:0", *flags]
        process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options)
        self.addCleanup(end, process)
        return process

    def logged(self, daemon, event):
        return json.loads(next(line for line in daemon.stderr if f'"event":"{event}"' in line))

    def assert_serves(self, address):
        self.assertEqual(self.output(self.write("a.js", "1 + 2"), "--server", address), "3\n")

    def test_it_serves_again_after_running_out_of_descriptors(self):
        daemon = self.daemon("127.0.0.1:0")
        address = self.logged(daemon, "listening")["address"]
        resource.prlimit(daemon.pid, resource.RLIMIT_NOFILE, (64, 64))
        with ExitStack() as crowd:
            peers = [crowd.enter_context(connect(address)) for _ in range(100)]
            peers[-1].settimeout(0.5)
            # Once accepted, it would be sent HTTP/2's settings.
            self.assertRaises(TimeoutError, peers[-1].recv, 1)
        self.assert_serves(address)

    def test_a_connection_that_says_nothing_is_closed(self):
        began = time.monotonic()
        with connect(self.server().address) as peer, peer.makefile("rb") as received:
            received.read()
        self.assertAlmostEqual(time.monotonic() - began, 25, delta=10)

    def test_it_raises_its_limit_on_descriptors(self):
        _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        daemon = self.daemon(
            "127.0.0.1:0", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, hard))
        )
        self.logged(daemon, "listening")
        self.assertEqual(resource.prlimit(daemon.pid, resource.RLIMIT_NOFILE), (hard, hard))

    def test_a_unix_socket_is_taken_only_from_a_server_that_has_died(self):
        path = self.folder / "socket"
        first = self.daemon(f"unix:{path}")
        self.logged(first, "listening")
        self.assertIn("in use", self.daemon(f"unix:{path}").stderr.readline())
        self.assert_serves(f"unix:{path}")
        first.kill()
        first.wait()
        second = self.daemon(f"unix://{path}")
        self.logged(second, "listening")
        self.assert_serves(f"unix:{path}")
        second.terminate()
        self.assertEqual((second.wait(), path.exists()), (0, False))

    def test_a_file_is_not_replaced_by_a_socket(self):
        path = self.folder / self.write("notes", "kept")
        self.assertEqual((self.daemon(f"unix:{path}").wait(), path.read_text()), (1, "kept"))

    def test_a_name_is_listened_on(self):
        address = self.logged(self.daemon("localhost:0"), "listening")["address"]
        self.assert_serves(address.replace("localhost", "127.0.0.1"))

    @unittest.skipUnless(has_ipv6(), "this machine has no IPv6")
    def test_ipv6_and_a_redis_that_says_nothing(self):
        with socket.create_server(("::1", 0), family=socket.AF_INET6) as redis:
            daemon = self.daemon("[::1]:0", "--redis", f"[::1]:{redis.getsockname()[1]}")
            lines = daemon.stderr.readline() + daemon.stderr.readline()
        self.assertIn("no answer in a second", lines)
        self.assert_serves(re.search(r"\[::1\]:\d+", lines)[0])

    def test_silent_connections_do_not_keep_prometheus_out(self):
        address = self.logged(self.daemon("127.0.0.1:0"), "listening")["metrics"]
        for _ in range(12):
            self.enterContext(connect(address))
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://{address}/metrics", timeout=10) as response:
            self.assertIn(b"sandglass_node_threads", response.read())

    def test_loopback_is_not_reached_through_a_proxy(self):
        with socket.socket() as proxy:
            proxy.bind(("127.0.0.1", 0))
            self.environment["http_proxy"] = f"http://127.0.0.1:{proxy.getsockname()[1]}"
            self.assert_serves(self.server().address)

    def test_addresses_as_people_write_them(self):
        address = self.server().address
        self.assert_serves(f" {address} , {address}")
        program = self.write("a.js", "1")
        self.assert_fails("argument", "HOST:PORT", program, "--server", f"http://{address}")
