"""`sandglass run`: its output, its errors, and the --json conversation."""

import json
import socket
import subprocess
import sys

from harness import BIN, ROOT, CommandTest

BOTH_CALLS = """const [a, b] = await Promise.allSettled([T.f(1), T.f(2)]);
[a.value, b.reason.message]"""


class InProcess(CommandTest):
    def service(self):
        return []

    def test_results_print_for_a_person(self):
        self.write(
            "main.ss",
            """first = () => { return "a\\nb" }
               main = (n: number) => { return { n, list: [1], none: [] } }
               absent = () => { return [][0] }""",
        )
        run = ["run", "main.ss", *self.service()]
        expected = json.dumps({"n": 2, "list": [1], "none": []}, indent=2) + "\n"
        self.assertEqual(self.output(*run, "--args", '{"n": 2}'), expected)
        self.assertEqual(self.output(*run, "first"), "a\nb\n")
        self.assertEqual(self.output(*run[1:], "absent"), "undefined\n")

    def test_logs_go_to_the_stream_of_their_level(self):
        self.write("main.ts", "const n: number = 1; console.log('n', n); console.error('oh')")
        self.assertEqual(self.finish("run", "main.ts", *self.service()), ("n 1\n", "oh\n"))

    def test_no_character_splits_an_event_in_two(self):
        text = "a\u2028b\u2029c\x85d"
        self.write("main.js", f"console.log({json.dumps(text)}); return {json.dumps(text)}")
        lines = self.output("run", "main.js", "--json", *self.service()).splitlines()
        log, done = map(json.loads, lines)
        self.assertEqual((log["text"], done["value"]), (text, text))

    def test_an_error_shows_its_place(self):
        self.write("lib/main.js", "let a = 1;\n\tlet é = ;\n")
        lines = self.complaint("run", "lib/main.js", *self.service()).splitlines()
        self.assertTrue(lines[0].startswith("Error: "))
        self.assertEqual(
            lines[1:], ["  --> lib/main.js:2:10 (syntax)", "  2 | \tlet é = ;", "    | \t        ^"]
        )

    def test_calls_are_answered_in_any_order(self):
        run = self.converse(self.write("a.js", BOTH_CALLS), "--bind", "T.f:async", *self.service())
        self.assertEqual(run.event(), {"event": "call", "id": 1, "name": "T.f", "args": [1]})
        self.assertEqual(run.event()["id"], 2)
        run.send(id=2, error="denied")
        run.send(id=1, value={"z": 2**70, "a": "\ud800"})
        done = run.event()
        self.assertEqual(
            json.dumps(done["value"]), json.dumps([{"z": 2**70, "a": "\ud800"}, "denied"])
        )
        self.assertEqual(run.process.wait(), 0)

    def test_a_bad_reply_ends_the_run_and_lists_its_calls(self):
        run = ["run", self.write("a.js", "T.f(1)"), "--bind", "T.f", *self.service()]
        for stdin, code, text in [
            ('{"id": 9, "value": 1}', "argument", "call 9"),
            ('{"id": 1, "value": }', "argument", "invalid JSON"),
            ("[1]", "argument", "`id`"),
            ("", "cancelled", "standard input ended"),
        ]:
            event = self.assert_fails(code, text, *run, stdin=stdin)
            self.assertEqual([call["outcome"] for call in event["calls"]], ["unanswered"])

    def test_a_person_or_a_file_can_answer(self):
        run = ["run", self.write("a.js", BOTH_CALLS), *self.service()]
        typed = self.output(*run, "--bind", "T.f:async", stdin="oops\n5\n!no\n")
        self.assertEqual(json.loads(typed), [5, "no"])
        self.write("a.js", "await T.f() + 1")
        self.assertEqual(self.output(*run, "--replies", self.write("r.json", '{"T.f": 4}')), "5\n")

    def test_quotas(self):
        run = ["run", self.write("a.js", "const a = []; for (;;) a.push([1])"), *self.service()]
        self.assert_fails("fuel", "", *run, "--fuel", "1000")
        self.assert_fails("memory", "", *run, "--memory", "1MiB")
        self.write("a.js", "await new Promise((done) => setTimeout(done, 50_000))")
        self.assert_fails("deadline", "", *run, "--quota", "deadline_ms=20")

    def test_a_policy_stops_a_flow_before_the_call(self):
        self.write("a.js", "Mail.send(Crm.find())")
        self.write("p.toml", 'forbidden_flows = [{ source = "tool:Crm.*", sink = "tool:Mail.*" }]')
        options = ["--bind", "Crm.find", "--bind", "Mail.send", "--policy", "p.toml"]
        event = self.assert_fails(
            "policy", "Mail.send", "a.js", *options, *self.service(), stdin='{"id": 1}'
        )
        self.assertEqual([call["name"] for call in event["calls"]], ["Crm.find"])

    def test_custom_ops(self):
        self.write("a.ss", 'main = (q: string) => { return lookUp({ table: "t", q }).n }')
        self.write("ops.json", '[{"name": "lookUp", "fields": ["q"], "staticFields": ["table"]}]')
        options = ["a.ss", "--ops", "ops.json", *self.service()]
        flows = self.last_event("signature", *options)["signature"]["dataFlow"]
        self.assertEqual(flows, {"tool:lookUp": ["param:q"], "return": ["tool:lookUp"]})
        run = self.converse("run", *options, "--args", '{"q": "x"}')
        self.assertEqual(run.event()["args"], [{"table": "t", "q": "x"}])
        run.send(id=1, value={"n": 3})
        self.assertEqual(run.event()["value"], 3)


class ThroughAServer(InProcess):
    def setUp(self):
        super().setUp()
        self.address = self.server().address

    def service(self):
        return ["--server", self.address]


class CommandLine(CommandTest):
    def test_help(self):
        for arguments in [[], ["-h"], ["--help"]]:
            self.assertIn("transpile-py", self.output(*arguments))
        self.assertIn("--snapshot", self.output("run", "--help"))

    def test_bad_input_names_its_cause(self):
        self.write("a.js", "1")
        self.write("wide.js", "1".encode("utf-16"))
        self.write("p.toml", "host = []")
        for code, text, *arguments in [
            ("argument", "No such file", "missing.js"),
            ("argument", "not a command or a program", "rnu"),
            ("syntax", "not UTF-8", "wide.js"),
            ("argument", "--args: invalid JSON", "a.js", "--args", "{"),
            ("argument", "whole number", "a.js", "--fuel", "-1"),
            ("argument", "such as 64MiB", "a.js", "--memory", "-5"),
            ("argument", "--policy: the value is empty", "a.js", "--policy", ""),
            ("argument", "NAME:async", "a.js", "--bind", "f:sync"),
            ("argument", "deadline_ms", "a.js", "--quota", "time=1"),
            ("argument", "p.toml:1: unknown key `host`", "a.js", "--policy", "p.toml"),
            ("argument", "--nothing", "a.js", "--nothing"),
        ]:
            self.assert_fails(code, text, *arguments)

    def test_a_server_that_is_not_there(self):
        with socket.socket() as unused:
            unused.bind(("127.0.0.1", 0))
            address = f"127.0.0.1:{unused.getsockname()[1]}"
            self.write("a.js", "1")
            for command in ["run", "signature"]:
                self.assert_fails("unavailable", address, command, "a.js", "--server", address)
            both = f"{address},{self.server().address}"
            self.assertEqual(self.output("a.js", "--server", both), "1\n")

    def test_prompts(self):
        self.assertIn("Promise.all", self.output("prompt"))
        self.write("a.ss", self.output("prompt", "safescript").split("```")[1])
        reply = {"status": 200, "body": json.dumps({"items": [{"title": "Dune"}]})}
        self.write("r.json", json.dumps({"api.example.com/search?q=a%20b": reply}))
        arguments = ["--args", '{"token": "t", "query": "a b"}', "--replies", "r.json"]
        self.assertEqual(self.last_event("a.ss", *arguments)["value"], ["Dune"])

    def test_the_example_orchestrator(self):
        output = subprocess.check_output(
            [sys.executable, ROOT / "examples/agent/orchestrator.py"], env={"PATH": BIN}, text=True
        )
        self.assertIn('result {"reordered": ["hinge", "bracket"], "cost": 107}', output)
