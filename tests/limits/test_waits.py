"""The fixed waits of up to a minute. All begin together, so that the suite takes only as long."""

import subprocess
import threading
import time
import unittest
from concurrent.futures import ThreadPoolExecutor

import grpc
from bare_http2 import ACK, GOAWAY, PING, BareConnection
from harness import BIN, ROOT, TIMEOUT, Server
from sandglass import Sandglass, UnavailableError

# Timers are coarse, and a busy machine can only be late.
EARLY, LATE = 1, 25

TYPESCRIPT_COMPILE = """
import { Sandglass } from "sandglass";
const client = new Sandglass(process.argv[1]);
await client.compile("1").catch((error) => console.log(error.code, error.message));
await client.close();
"""


class NeverCompiles(grpc.GenericRpcHandler):
    def service(self, details):
        if details.method.endswith("/Compile"):
            return grpc.unary_unary_rpc_method_handler(self.outlast_the_call)

    def outlast_the_call(self, _request, context):
        ended = threading.Event()
        context.add_callback(ended.set)
        ended.wait()
        return b""


def say_nothing(address):
    with BareConnection(address, TIMEOUT) as connection:
        return list(connection.frames())


def ignore_pings(address):
    with BareConnection(address, TIMEOUT) as connection:
        connection.greet()
        return [connection.age() for kind, _, _ in connection.frames() if kind == PING]


def ping_at_once(address):
    with BareConnection(address, TIMEOUT) as connection:
        connection.greet()
        for kind, flags, payload in connection.frames():
            if kind == GOAWAY:
                return payload
            if flags == ACK:
                connection.send(PING, payload=bytes(8))


def open_a_stream(address):
    ended = threading.Event()
    with grpc.insecure_channel(address) as channel:
        call = channel.stream_stream("/sandglass.v1.Executor/Execute")(iter(ended.wait, True))
        try:
            return call.code(), call.details()
        finally:
            ended.set()


def compile_in_python(address):
    with Sandglass(address) as client:
        try:
            client.compile("1")
        except UnavailableError as error:
            return f"unavailable {error}"


def output_of(*command):
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=TIMEOUT).stdout


def compile_in_typescript(address):
    return output_of("node", "--input-type=module", "--eval", TYPESCRIPT_COMPILE, address)


def compile_in_cpp(address):
    program = ROOT / "bench/request/request.js"
    return output_of(BIN / "sandglass", "signature", program, "--json", "--server", address)


def timed(action, address):
    began = time.monotonic()
    result = action(address)
    return result, time.monotonic() - began


class Waits(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        server = Server()
        cls.addClassCleanup(server.kill)
        threads = cls.enterClassContext(ThreadPoolExecutor(16))
        mute = grpc.server(threads, [NeverCompiles()])
        mute_address = f"127.0.0.1:{mute.add_insecure_port('127.0.0.1:0')}"
        mute.start()
        cls.addClassCleanup(mute.stop, None)

        cls.outcomes = {}
        for action in [say_nothing, ignore_pings, ping_at_once, open_a_stream]:
            cls.outcomes[action] = threads.submit(timed, action, server.address)
        for action in [compile_in_cpp, compile_in_python, compile_in_typescript]:
            cls.outcomes[action] = threads.submit(timed, action, mute_address)

    def result_after(self, seconds, action):
        result, taken = self.outcomes[action].result()
        self.assertTrue(seconds - EARLY < taken < seconds + LATE, (taken, result))
        return result

    def test_a_handshake(self):
        self.result_after(20, say_nothing)

    def test_a_first_message(self):
        code, details = self.result_after(30, open_a_stream)
        self.assertEqual(code, grpc.StatusCode.DEADLINE_EXCEEDED)
        self.assertIn("sent nothing", details)

    def test_the_answer_to_a_ping(self):
        self.assertTrue(self.result_after(30 + 20, ignore_pings))

    def test_the_rate_of_pings(self):
        self.assertIn(b"too_many_pings", self.result_after(0, ping_at_once))

    def test_a_compile(self):
        for action in [compile_in_cpp, compile_in_python, compile_in_typescript]:
            with self.subTest(action.__name__):
                self.assertRegex(self.result_after(60, action), "unavailable.*not answer in time")
