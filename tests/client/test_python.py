"""What is particular to the Python client."""

import asyncio
import contextvars
import datetime
import enum
import os
import re
import socket
import subprocess
import sys
import tempfile
import threading
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Annotated, Literal, NotRequired, TypedDict
from unittest import mock

import sandglass
from harness import BIN, TIMEOUT
from sandglass import AsyncSandglass, CodeMode, Sandglass, SandglassError, current_call

os.environ["PATH"] = f"{BIN}:{os.environ['PATH']}"


class WithClient(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        cls.client = cls.enterClassContext(Sandglass())

    def failure_of(self, source, **options):
        with self.assertRaises(SandglassError) as caught:
            self.client.run(source, **options)
        return caught.exception


class Runs(WithClient):
    def test_plain_tools_overlap_and_see_the_callers_context(self):
        user = contextvars.ContextVar("user")
        user.set("ada")
        barrier = threading.Barrier(50, timeout=TIMEOUT)
        tools = {"T.meet": lambda: (barrier.wait(), user.get())[1]}
        source = "Promise.all(Array.from({ length: 50 }, () => T.meet()))"
        self.assertEqual(self.client.run(source, tools=tools).value, ["ada"] * 50)

    def test_threads_share_a_client(self):
        def run(n):
            return self.client.run(
                "T.twice(args)", args=n, tools={"T.twice": lambda n: 2 * n}
            ).value

        with ThreadPoolExecutor(16) as threads:
            self.assertEqual(list(threads.map(run, range(200))), list(range(0, 400, 2)))

    def test_what_json_cannot_carry_is_named(self):
        cycle = []
        cycle.append({"again": cycle})
        for value, words in [
            ({"a": [0, {1, 2}]}, "an instance of set, at value.a[1]"),
            ([float("nan")], "NaN, at value[0]"),
            (cycle, "a cycle, at value[0].again"),
            (b"", "an instance of bytes, at value"),
        ]:
            error = self.failure_of("T.f()", tools={"T.f": lambda value=value: value})
            self.assertIn(
                f"T.f ran, but its result cannot be sent: JSON cannot carry {words}", str(error)
            )
            self.assertIn(words, str(self.failure_of("1", args=value)))

    def test_any_exception_reaches_the_program(self):
        for exception in [SystemExit("stop"), StopIteration(), KeyError("k"), OSError("\ud800")]:
            tool = mock.Mock(side_effect=exception)
            result = self.client.run(
                "T.f().catch((e) => e.message.length > 0)", tools={"T.f": tool}
            )
            self.assertIs(result.value, True)

    def test_a_misspelt_option_is_refused(self):
        self.assertRaisesRegex(TypeError, "polcy", self.client.run, "1", polcy={})
        self.assertIn("forbiden", str(self.failure_of("1", policy={"forbiden": []})))
        self.assertIn("surrogate", str(self.failure_of("'\ud800'")))

    def test_a_request_that_is_too_large_fails_alone(self):
        self.assertEqual(self.failure_of("1", args="x" * (32 << 20)).code, "limit")
        self.assertEqual(self.client.run("1").value, 1)

    def test_tools_are_cancelled_with_the_run(self):
        started, stopped = threading.Semaphore(0), threading.Semaphore(0)

        def plain():
            started.release()
            if current_call().cancelled.wait(TIMEOUT):
                stopped.release()

        async def asynchronous():
            started.release()
            try:
                await asyncio.Future()
            finally:
                stopped.release()

        run = self.client.submit("T.a(); T.b()", tools={"T.a": plain, "T.b": asynchronous})
        self.assertTrue(started.acquire(timeout=TIMEOUT) and started.acquire(timeout=TIMEOUT))
        run.cancel()
        self.assertTrue(stopped.acquire(timeout=TIMEOUT) and stopped.acquire(timeout=TIMEOUT))

    def test_a_rerun_waits_for_a_tool_that_outlasted_its_run(self):
        release = threading.Event()
        write = mock.Mock(side_effect=lambda: release.wait(TIMEOUT) and "written")
        tools = {"T.write": write, "T.release": release.set}
        error = self.failure_of("T.write()", tools=tools, quotas={"reply_wait_ms": 300})
        self.assertEqual([call.outcome for call in error.calls], ["unanswered"])
        source = "Promise.all([T.write(), T.release()])"
        self.assertEqual(
            self.client.run(source, tools=tools, reuse=error.calls).value[0], "written"
        )
        write.assert_called_once()

    def test_fuel_in_portions(self):
        grants = [500, 500, 0]
        error = self.failure_of(
            "for (;;) {}", pause_after_fuel=500, on_pause=lambda _: grants.pop(0)
        )
        self.assertEqual((error.code, grants), ("cancelled", []))

    def test_a_callback_that_raises_ends_the_run(self):
        error = self.failure_of("console.log(1)", on_log=lambda _: self.client.run("1"))
        self.assertIn("cannot make a blocking call", str(error))

    def test_compile(self):
        program = self.client.compile(
            "T.a()", tools={"T.a": print, "T.b": print}, policy={"tools": []}
        )
        self.assertEqual(program.sandscript.host_functions, ["T.a"])
        self.assertIsInstance(program.policy_refusal, sandglass.PolicyError)
        source = "main = () => { return 1 }"
        program = self.client.compile(source, language="safescript", renderings=["python"])
        self.assertIn("def ", program.renderings["python"])


class Forgetting(WithClient):
    def test_sources_past_16_mib(self):
        client = self.enterContext(Sandglass())

        def run(number):
            self.assertEqual(client.run(f"/*{'x' * 1_000_000}*/ {number}").value, number)
            return len(client._inner._pool.program_ids)

        self.assertEqual([run(number) for number in range(17)], [*range(1, 17), 1])
        self.assertEqual([run(16), run(0)], [1, 2])

    def test_failed_runs_past_64_mib(self):
        read = mock.Mock(return_value="x" * 8_000_000)
        code_mode = CodeMode(self.client, [sandglass.CodeTool("read", read)])

        def fail():
            text = code_mode.execute({"code": "await Tools.read(); throw 1"}).text
            return re.search('rerun: "(.*)"', text)[1]

        def rerun(rerun_id):
            code = "(await Tools.read()).length"
            return code_mode.execute({"code": code, "rerun": rerun_id}).text

        oldest, next_oldest, *_ = [fail() for _ in range(9)]
        self.assertIn("nothing ran", rerun(oldest))
        self.assertEqual((rerun(next_oldest), read.call_count), ("8000000", 9))


class Sessions(WithClient):
    def test_tools_and_requests(self):
        with self.client.create_session(
            tools={"T.add": lambda a, b: a + b}, durable=True
        ) as session:
            session.bind("Files.read")
            self.assertRaises(sandglass.ProgramError, session.parse, "let = ;")
            session.parse("let f = () => 1, half = 0.5, x = await T.add(1, 2) + Files.read('a')")
            request = session.run(1000).request
            self.assertEqual((request.name, request.args), ("Files.read", ["a"]))
            session.answer(request, 4)
            self.assertEqual(session.run().status, "done")
            self.assertEqual((session.get("half"), session.get("f").type), (0.5, "function"))
            snapshot = session.snapshot()
        self.assertRaisesRegex(SandglassError, "closed", session.state)
        with self.client.create_session(snapshot=snapshot) as restored:
            self.assertEqual(restored.state().scope["x"], 7)

    def test_a_request_that_was_open_in_the_snapshot_is_repeated(self):
        with self.client.create_session(durable=True) as session:
            session.bind("T.pay")
            session.parse("T.pay()")
            self.assertFalse(session.run().request.repeated)
            snapshot = session.snapshot()
        with self.client.create_session(snapshot=snapshot) as restored:
            self.assertTrue(restored.run().request.repeated)

    def test_debugging(self):
        with self.client.create_session(quotas={"fuel": 10_000}) as session:
            session.parse("let x = 1\nx += 1")
            session.set_breakpoints([(0, 2)])
            self.assertEqual((session.run().pause, session.get("x")), ("breakpoint", 1))
            self.assertEqual(session.instruction(session.instructions_for_range(10, 16)[0]).line, 2)
            session.reset_code()
            session.parse("for (;;) {}")
            self.assertEqual(session.run().error.code, "fuel")


class Size(enum.Enum):
    SMALL = "s"
    LARGE = "l"


@dataclass
class Line:
    size: Size
    parts: "list[Line]"
    count: int = 1


class Receipt(TypedDict):
    due: datetime.date
    note: NotRequired[Annotated[str | None, "For the customer."]]


async def order(line: Line, due: datetime.date, by: Literal["sea", "air"] = "sea") -> Receipt:
    """Places an order."""
    return {"due": due + datetime.timedelta(line.count), "note": f"{line.parts[0].size.name} {by}"}


class TypedFunctions(WithClient):
    def test_declarations(self):
        declarations = CodeMode(self.client, [order]).declarations
        for text in [
            'type Line = {\n  size: "s" | "l";\n  parts: Line[];\n  count?: number;\n};',
            "/** For the customer. */\n  note?: string | null;",
            "/** Places an order. */\n  order(input: {\n    line: Line;\n    /** @format",
            '/** @default "sea" */\n    by?: "sea" | "air";\n  }): Promise<Receipt>;',
        ]:
            self.assertIn(text, declarations)

    def test_arguments_are_checked_and_converted(self):
        code_mode = CodeMode(self.client, [order])
        line = "line: { size: 's', parts: [{ size: 'l', parts: [] }] }"
        for fields, words in [
            (f"{line}, due: '2030-01-31'", '{"due":"2030-02-01","note":"LARGE sea"}'),
            (line, "input.due is missing"),
            (f"{line}, due: 5", "input.due must be a date string"),
            (f"{line}, due: '2030-01-31', via: 1", "input has no field via"),
            (
                "line: { size: 's', parts: [], count: '1' }, due: ''",
                "count must be of type integer",
            ),
        ]:
            self.assertIn(words, code_mode.execute({"code": f"Tools.order({{ {fields} }})"}).text)

    def test_a_hint_that_json_lacks_is_refused(self):
        def upload(data: bytes): ...

        self.assertRaisesRegex(SandglassError, "upload .*bytes", CodeMode, self.client, [upload])

    def test_pydantic_models(self):
        try:
            import pydantic
        except ImportError:
            self.skipTest("this Python has no Pydantic 2")

        class Box(pydantic.BaseModel):
            inner: "Box | None" = None

        def wrap(box: Box) -> Box:
            return Box(inner=box)

        text = CodeMode(self.client, [wrap]).execute({"code": "Tools.wrap({ box: {} })"}).text
        self.assertEqual(text, '{"inner":{"inner":null}}')


class Connections(unittest.TestCase):
    def test_a_server_that_says_nothing(self):
        with socket.create_server(("127.0.0.1", 0)) as silent:
            client = Sandglass(f"127.0.0.1:{silent.getsockname()[1]}", connect_timeout=0.3)
            self.assertRaisesRegex(sandglass.UnavailableError, "in time", client.run, "1")

    def test_a_key_is_not_sent_in_the_clear(self):
        """Making a client neither connects nor looks a name up."""
        for address in ["localhost:1", "127.0.0.1", "127.8.9.10:1", "[::1]", "[::1]:1", "unix:/s"]:
            Sandglass(address, api_key="k").close()
        for address in [
            "far.invalid:7433",
            "127.0.0.1.5:1",
            "127.999.0.0:1",
            "127.0.0.01:1",
            "127.1:1",
            "128.0.0.1:1",
        ]:
            self.assertRaisesRegex(SandglassError, "TLS", Sandglass, address, api_key="k")

    def test_an_empty_key_is_refused(self):
        self.assertRaisesRegex(SandglassError, "API key", Sandglass, "127.0.0.1:1", api_key="")

    def test_no_sandglassd_on_the_path(self):
        with mock.patch.dict(os.environ, PATH="/nonexistent"), Sandglass() as client:
            self.assertRaisesRegex(sandglass.UnavailableError, "not found", client.run, "1")

    def test_a_private_server_that_dies_is_started_again(self):
        def kill_server():
            process = client._inner._connector._private_server._process
            process.kill()
            process.wait()
            return "killed"

        with Sandglass() as client:
            self.assertEqual(client.run("T.kill()", tools={"T.kill": kill_server}).value, "killed")
            program_id = client.compile("1").program_id
            kill_server()
            self.assertEqual(client.compile("1").program_id, program_id)
            self.assertEqual(client.run("2").value, 2)

    def test_one_client_in_successive_event_loops(self):
        client = AsyncSandglass()
        self.assertEqual([asyncio.run(client.run(f"{n}")).value for n in (1, 2)], [1, 2])
        asyncio.run(client.close())
        self.assertRaisesRegex(SandglassError, "closed", asyncio.run, client.run("1"))

    def test_forking(self):
        program = """if True:
            import os, sandglass
            client = sandglass.Sandglass()
            for _ in range(2):
                if os.fork() == 0:
                    try:
                        print(client.run("'child'").value, flush=True)
                    except RuntimeError as error:
                        print(error, flush=True)
                    os._exit(0)
                os.wait()
                print(client.run("'parent'").value, flush=True)"""
        command = [sys.executable, "-c", program]
        output = subprocess.check_output(command, text=True, timeout=TIMEOUT)
        self.assertRegex(output, "^child\nparent\n.*used before the process forked.*\nparent\n$")

    def test_pem_that_is_not(self):
        for fault, tls in [
            ("to trust", sandglass.Tls(ca=b"not PEM")),
            ("to trust", sandglass.Tls(ca=b"")),
            ("needs both", sandglass.Tls(private_key=b"")),
            ("client's certificate", sandglass.Tls(certificate=b"x", private_key=b"x")),
        ]:
            self.assertRaisesRegex(SandglassError, fault, Sandglass, "127.0.0.1:1", tls=tls)

    def test_a_private_server_ends_with_its_process(self):
        """Also when a tool is still hanging, or the process is killed."""
        program = """if True:
            import os, sandglass, time
            client = sandglass.Sandglass()
            client.submit("T.hang()", tools={"T.hang": lambda: time.sleep(999)})
            print(client.run("1").value, len(os.listdir(os.environ["TMPDIR"])), flush=True)\n"""
        for ending in ["", "client.close()", "os.kill(os.getpid(), 9)"]:
            with tempfile.TemporaryDirectory() as folder:
                command, environment = [sys.executable, "-c", program + ending], {"TMPDIR": folder}
                done = subprocess.run(
                    command, env=os.environ | environment, capture_output=True, timeout=TIMEOUT
                )
                self.assertEqual((done.stdout, done.stderr), (b"1 1\n", b""))
                deadline = time.monotonic() + TIMEOUT
                while os.listdir(folder) and time.monotonic() < deadline:
                    time.sleep(0.01)
                self.assertEqual(os.listdir(folder), [])
