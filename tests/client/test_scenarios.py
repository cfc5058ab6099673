"""One table of scenarios, run through each client against the real server."""

import json
import socket
import subprocess
import threading
from contextlib import suppress

import dialogue
from harness import BIN, ROOT, TIMEOUT

ID = 2**63 - 1
ORDER = """const price = await Shop.quote("ink"); console.log("quoted");
           return [price, await Shop.pay(price)]"""
SHOP = ["Shop.quote", "Shop.pay"]
FETCH = """main = (token: string) => {
             return httpRequest({ host: "api.example.com", method: "POST", path: "/", body: token })
           }"""


def has_data_frame(frames):
    """Of HTTP/2, whose frames begin with three bytes of length and one of type."""
    while len(frames) >= 9 and frames[3] != 0:
        frames = frames[9 + int.from_bytes(frames[:3]) :]
    return len(frames) >= 9


class LateWire:
    """Carries one connection to a server. After `hold`, nothing passes either way until `release`,
    and what the client has sent meanwhile is lost, as if it had come too late."""

    def __init__(self, address):
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self.listener.getsockname()[1]}"
        self.open, self.has_lost_a_start = threading.Event(), threading.Event()
        self.has_held_a_message = threading.Event()
        self.open.set()
        self.hold, self.release, self.close = self.open.clear, self.open.set, self.listener.close
        threading.Thread(target=self.connect, args=[address], daemon=True).start()

    def connect(self, address):
        host, port = address.split(":")
        client, _ = self.listener.accept()
        with client, socket.create_connection((host, int(port))) as server:
            threading.Thread(target=self.carry_back, args=[server, client], daemon=True).start()
            with suppress(OSError):
                while data := client.recv(1 << 16):
                    if self.open.is_set():
                        server.sendall(data)
                    elif b"late" in data:
                        self.has_lost_a_start.set()

    def carry_back(self, server, client):
        with suppress(OSError):
            held = b""
            while data := server.recv(1 << 16):
                if self.open.is_set():
                    client.sendall(data)
                elif has_data_frame(held := held + data):
                    self.has_held_a_message.set()
            self.open.wait()
            client.sendall(held)
            client.shutdown(socket.SHUT_WR)


class EveryClient:
    def start_order(self, **options):
        """Returns the call of Shop.pay, unanswered."""
        self.begin(ORDER, SHOP, **options)
        self.returns(self.called("Shop.quote", "ink"), 7)
        self.expect(log="quoted")
        return self.called("Shop.pay", 7)

    def start_order_on_the_first_of_two_servers(self, **options):
        first, second = self.server(), self.server()
        self.connect(f"{first.address},{second.address}")
        return first, self.start_order(**options)

    def test_a_tool_answers(self):
        self.connect()
        self.begin("await Tools.add(1, 2) + Clock.now()", ["Tools.add"], blocking=["Clock.now"])
        self.returns(self.called("Tools.add", 1, 2), 3)
        self.returns(self.called("Clock.now"), 10)
        self.gives(13)

    def test_values_cross_intact(self):
        self.connect()
        value = {"z": [ID, -ID, 2**53, 0.1, str(ID)], "__proto__": 1, "é": "😀 \ud800", "n": None}
        self.begin("[typeof args.z[0], await Tools.echo(args)]", ["Tools.echo"], args=value)
        self.returns(self.called("Tools.echo", value), value)
        self.gives(["bigint", value])
        self.begin("let nothing")
        self.expect(value="")

    def test_large_values(self):
        self.connect()
        self.begin("(await Tools.read()) + '!'", ["Tools.read"])
        self.returns(self.called("Tools.read"), "x" * 5_000_000)
        self.gives("x" * 5_000_000 + "!")

    def test_tools_run_concurrently_and_answer_in_any_order(self):
        self.connect()
        self.begin("Promise.all([1, 2, 3].map((n) => Tools.square(n)))", ["Tools.square"])
        calls = {n: self.called("Tools.square", n) for n in (1, 2, 3)}
        for n in (3, 1, 2):
            self.returns(calls[n], n * n)
        self.gives([1, 4, 9])

    def test_a_tools_exception_is_an_error_without_its_stack(self):
        self.connect()
        source = "Tools.f().catch((e) => [e instanceof Error, e.message, /relay/.test(e.stack)])"
        self.begin(source, ["Tools.f"])
        self.throws(self.called("Tools.f"), "denied")
        self.gives([True, "denied", False])

    def test_failures_have_a_code_and_a_place(self):
        self.connect()
        for code, source, options, line in [
            ("syntax", "1;\nlet = ;", {}, "2"),
            ("runtime", "\n\nnull.x", {}, "3"),
            ("unsupported", "eval('1')", {}, "1"),
            ("fuel", "for (;;) {}", {"quotas": {"fuel": 1000}}, "1"),
            ("runtime", "\nmisspelt()", {"typescript": True}, "2"),
        ]:
            self.begin(source, **options)
            self.fails(code, line=line)

    def test_a_tool_that_hangs(self):
        self.connect()
        self.begin("Tools.hang()", ["Tools.hang"], quotas={"replyWaitMs": 200})
        self.called("Tools.hang")
        self.fails("deadline", "Tools.hang")

    def test_cancelling(self):
        self.connect()
        self.start_order()
        self.relay.send(do="cancel")
        self.fails("cancelled")

    def test_a_forbidden_flow(self):
        self.connect()
        policy = {"forbiddenFlows": [{"source": "tool:Shop.quote", "sink": "tool:Shop.p*"}]}
        self.begin("Shop.pay(await Shop.quote())", SHOP, policy=policy)
        self.returns(self.called("Shop.quote"), 7)
        self.fails("policy", "Shop.pay")
        self.begin("Shop.pay()", SHOP, policy={"tools": []})
        self.fails("policy", "Shop.pay")

    def test_safescript_with_a_module_and_a_custom_op(self):
        self.connect()
        self.begin(
            """import twice from "./lib/math.ss"
               total = (id: number) => { return twice(lookUp({ table: "prices", id: id })) }""",
            ["lookUp"],
            language="safescript",
            function="total",
            args={"id": 4},
            modules={"lib/math.ss": "twice = (n: number) => { return n * 2 }"},
            ops=[{"name": "lookUp", "fields": ["id"], "staticFields": ["table"]}],
        )
        self.returns(self.called("lookUp", {"table": "prices", "id": 4}), 21)
        self.gives(42)

    def test_a_signature_and_a_secret(self):
        self.connect()
        self.begin(FETCH, do="compile", language="safescript")
        self.assertEqual(json.loads(self.relay.event()["signature"])["hosts"], ["api.example.com"])
        policy = {"secrets": [{"parameter": "token", "hosts": ["other.example.com"]}]}
        self.begin(FETCH, language="safescript", args={"token": "t"}, policy=policy)
        self.fails("policy", "api.example.com")

    def test_a_session(self):
        self.connect()
        self.relay.send(do="session", chunks=["let x = 0", "for (let i = 0; i < 500; i++) x += i"])
        self.gives(124750)

    def test_an_unreachable_server_is_named(self):
        with socket.socket() as reserved:
            reserved.bind(("127.0.0.1", 0))
            address = f"127.0.0.1:{reserved.getsockname()[1]}"
            self.connect(address)
            for action in ("run", "compile"):
                self.begin("1", do=action)
                self.fails("unavailable", address)

    def test_the_source_is_sent_again_to_a_server_that_lacks_its_id(self):
        server = self.server()
        self.connect(server.address)
        for _ in range(2):
            self.begin("1 + 2")
            self.gives(3)
        server.kill()
        self.begin("1 + 2")
        self.server(address=server.address)
        self.gives(3)

    def test_a_durable_run_survives_its_server(self):
        server, payment = self.start_order_on_the_first_of_two_servers()
        server.kill()
        self.returns(payment, "paid")
        self.gives([7, "paid"], resumes="1")

    def test_a_durable_run_leaves_a_server_that_drains(self):
        server, payment = self.start_order_on_the_first_of_two_servers()
        server.process.terminate()
        self.assertEqual(server.process.wait(), 0)
        self.returns(payment, "paid")
        self.gives([7, "paid"], resumes="1")

    def drain_as_a_start_is_on_its_way(self):
        """Returns the server that drains, and the wire to it, which holds what it says."""
        first, second = self.server("--drain-grace", "1"), self.server()
        wire = LateWire(first.address)
        self.addCleanup(wire.close)
        self.connect(f"{wire.address},{second.address}")
        self.begin("Shop.quote()", SHOP)
        self.returns(self.called("Shop.quote"), 7)
        self.gives(7)
        wire.hold()
        self.begin("'late'", durable=False)
        self.assertTrue(wire.has_lost_a_start.wait(TIMEOUT))
        first.process.terminate()
        return first.process, wire

    def test_a_start_that_a_draining_server_never_saw_is_sent_elsewhere(self):
        server, wire = self.drain_as_a_start_is_on_its_way()
        server.wait()
        wire.release()
        self.gives("late")

    def test_so_is_one_whose_stream_breaks_after_the_server_has_said_that_it_drains(self):
        server, wire = self.drain_as_a_start_is_on_its_way()
        self.assertTrue(wire.has_held_a_message.wait(TIMEOUT))
        server.kill()
        server.wait()
        wire.release()
        self.gives("late")

    def test_any_other_run_is_not_tried_again(self):
        server, _ = self.start_order_on_the_first_of_two_servers(durable=False)
        server.kill()
        self.fails("unavailable", server.address)

    def test_a_torn_append_to_a_version_1_file_is_dropped(self):
        whole = (ROOT / "tests/end_to_end/data/version-1.snapshot").read_bytes()
        self.connect()
        self.begin("1", ["T.f"])
        self.gives(1)
        self.resume({"snapshot": (whole + b"\x1a\x10\x08").hex()})
        for _ in range(2):
            self.returns(self.expect(call="T.f"), "again")
        self.expect(log="ended")
        self.gives(["one", "again", "again"])
        self.resume({"snapshot": whole[:-1].hex()})
        self.fails("snapshot")

    def test_each_client_resumes_the_snapshot_of_an_approval(self):
        self.connect()
        self.asks_approval(self.start_order())
        failure = self.fails("approval")
        for client in dialogue.COMMANDS:
            self.connect(client=client)
            self.resume(failure)
            self.returns(self.called("Shop.pay", 7), "paid")
            self.gives([7, "paid"])
        self.connect()
        self.resume({"snapshot": failure["snapshot"][:-2]})
        self.fails("snapshot")


class WithKeysAndReruns(EveryClient):
    """What the C++ client leaves to its caller, or is tested for elsewhere."""

    def test_errors_have_types(self):
        self.connect()
        self.begin("throw 1")
        self.expect(type="ProgramError")
        self.begin("for (;;) {}", quotas={"fuel": 10})
        self.expect(type="QuotaError")

    def test_keys_differ_between_runs_and_survive_a_resume(self):
        self.connect()
        keys = []
        for _ in range(2):
            payment = self.start_order()
            keys.append(payment["key"])
            self.asks_approval(payment)
            self.resume(self.fails("approval", pending=keys[-1:]))
            self.throws(
                self.called("Shop.pay", 7, key=keys[-1], approved=True, repeated=False), "x"
            )
            self.fails("runtime")
        self.assertNotEqual(*keys)

    def test_a_call_that_is_refused_throws(self):
        self.connect()
        self.asks_approval(self.start_order())
        self.resume(self.fails("approval"), approve=False)
        self.fails("runtime", "Shop.pay was not approved")

    def test_an_approval_waits_for_the_other_tools(self):
        self.connect()
        self.begin("Promise.all([Shop.pay(1), Shop.quote().then(Shop.pay)])", SHOP)
        payment, quote = self.called("Shop.pay", 1), self.called("Shop.quote")
        self.asks_approval(payment)
        self.returns(quote, 2)
        self.resume(self.fails("approval", pending=[payment["key"]]))
        self.returns(self.called("Shop.pay", 1, approved=True), "one")
        self.returns(self.called("Shop.pay", 2, approved=False, repeated=False), "two")
        self.gives(["one", "two"])

    def test_an_approval_needs_a_durable_run(self):
        self.connect()
        self.asks_approval(self.start_order(durable=False))
        self.fails("runtime", "only a durable run")

    def test_a_corrected_program_gets_the_old_answers(self):
        self.connect()
        self.begin("for (const _ of [1, 2]) await Shop.pay({ a: 1, b: 2 }); oops()", SHOP)
        for receipt in ("first", ID):
            self.returns(self.called("Shop.pay", {"a": 1, "b": 2}), receipt)
        self.fails("runtime", "oops")
        self.begin("still wrong", SHOP, reuse=True)
        self.fails("syntax")
        self.begin("Promise.all([2, 3, 2, 2].map((b) => Shop.pay({ b, a: 1 })))", SHOP, reuse=True)
        self.returns(self.called("Shop.pay", {"a": 1, "b": 3}), "other")
        self.returns(self.called("Shop.pay", {"a": 1, "b": 2}, repeated=False), "third")
        self.gives(["first", "other", ID, "third"])

    def test_a_write_that_succeeded_on_its_second_try_is_not_made_again(self):
        self.connect()
        source = "return await Shop.pay().catch(() => Shop.pay())"
        self.begin(f"{source} + oops", SHOP)
        self.throws(self.called("Shop.pay"), "busy")
        self.returns(self.called("Shop.pay"), "paid")
        self.fails("runtime", "oops")
        self.begin(source, SHOP, reuse=True)
        self.gives("paid")

    def test_a_rerun_knows_the_calls_from_before_a_resume(self):
        self.connect()
        self.asks_approval(self.start_order())
        self.resume(self.fails("approval"))
        self.throws(self.called("Shop.pay", 7), "declined")
        self.fails("runtime", "declined")
        self.begin(ORDER, SHOP, reuse=True)
        self.expect(log="quoted")
        self.returns(self.called("Shop.pay", 7, approved=False), "paid")
        self.gives([7, "paid"])

    def rerun_a_payment_in_doubt(self):
        """Returns the rerun's call, which is repeated under the first one's key."""
        self.connect()
        self.begin("await Shop.pay()", SHOP)
        payment = self.called("Shop.pay")
        self.doubts(payment)
        self.fails("runtime", "no word")
        self.begin("await Shop.pay()", SHOP, reuse=True)
        return self.called("Shop.pay", key=payment["key"], repeated=True)

    def test_a_call_whose_outcome_is_unknown_is_repeated(self):
        self.returns(self.rerun_a_payment_in_doubt(), "paid")
        self.gives("paid")

    def test_a_repeated_call_keeps_its_key_through_an_approval(self):
        payment = self.rerun_a_payment_in_doubt()
        self.asks_approval(payment)
        self.resume(self.fails("approval", pending=[payment["key"]]))
        self.called("Shop.pay", key=payment["key"], repeated=True, approved=True)

    def test_a_repeated_call_keeps_its_key_through_a_refusal(self):
        payment = self.rerun_a_payment_in_doubt()
        self.asks_approval(payment)
        self.resume(self.fails("approval"), approve=False)
        self.fails("runtime", "not approved")
        self.begin("await Shop.pay()", SHOP, reuse=True)
        self.called("Shop.pay", key=payment["key"], repeated=True)

    def continue_on_the_command_line(self, failure, replies=""):
        """Leaves a call open there, and returns `failure` with the snapshot as it then is."""
        path = self.folder / self.write("s", bytes.fromhex(failure["snapshot"]))
        self.assert_fails("cancelled", "standard input ended", "resume", path, stdin=replies)
        return failure | {"snapshot": path.read_bytes().hex()}

    def test_a_pending_call_that_the_command_line_emitted_is_repeated(self):
        self.connect()
        payment = self.start_order()
        self.asks_approval(payment)
        self.resume(self.continue_on_the_command_line(self.fails("approval")))
        self.called("Shop.pay", 7, key=payment["key"], repeated=True, approved=True)

    def test_a_rerun_knows_what_the_command_line_answered_and_emitted(self):
        self.connect()
        source = "await Shop.pay(await Shop.quote())"
        self.begin(source, SHOP)
        self.asks_approval(self.called("Shop.quote"))
        answer = '{"id": 1, "value": 7}\n'
        self.resume(self.continue_on_the_command_line(self.fails("approval"), answer))
        self.throws(self.called("Shop.pay", 7, repeated=True), "declined")
        self.fails("runtime", "declined")
        self.begin(source, SHOP, reuse=True)
        self.called("Shop.pay", 7)

    def test_a_key_and_mutual_tls(self):
        _, key, _, digest = subprocess.check_output([BIN / "sandglassd", "--new-key"]).split()
        self.write("tenants.toml", b'[tenants.acme]\napi_keys = ["%s"]' % digest)
        ours, theirs = self.certificate("client"), self.certificate("server")
        flags = ["--tls-cert", theirs, "--tls-key", theirs, "--tls-client-ca", ours]
        server = self.server("--config", self.folder / "tenants.toml", *flags)
        pem = ours.read_text()
        tls = {"ca": theirs.read_text(), "certificate": pem, "privateKey": pem}
        for settings, code in [
            ({"tls": tls, "apiKey": key.decode()}, None),
            ({"tls": tls, "apiKey": "wrong"}, "policy"),
            ({"tls": tls | {"ca": pem}, "apiKey": key.decode()}, "unavailable"),
        ]:
            self.connect(server.address, **settings)
            self.begin("1")
            self.expect(code=code)

    def test_a_certificate_for_another_address_is_refused(self):
        pem = self.certificate("server", address="127.0.0.2")
        server = self.server("--tls-cert", pem, "--tls-key", pem)
        self.connect(server.address, tls={"ca": pem.read_text()})
        self.begin("1")
        self.fails("unavailable")


class Cpp(EveryClient, dialogue.ClientTest):
    client = "cpp"


class Python(WithKeysAndReruns, dialogue.ClientTest):
    client = "python"


class TypeScript(WithKeysAndReruns, dialogue.ClientTest):
    client = "typescript"
