"""script, get and repl."""

import os
import pty
import signal

from harness import CommandTest, end


class Stored(CommandTest):
    def test_variables_outlive_the_command(self):
        self.assertEqual(self.output("script", "let x = 1 + 2; console.log('once')"), "once\n")
        self.assertEqual(self.output("get", "x"), "3\n")
        self.assertEqual(self.output("script", "-", stdin="x *= 2"), "6\n")
        self.assertEqual(self.last_event("get", "x", "--server", self.server().address)["value"], 6)
        default = self.folder / "home/.local/state/sandglass/session"
        self.assertEqual(default.stat().st_mode & 0o777, 0o600)
        self.assertIn("no variable x", self.complaint("get", "x", "--session", "other"))
        self.assert_fails("argument", "--reset", "script", "x", "--fuel", "5")
        self.output("script", "--reset", "let y")
        self.assertIn("no variable x", self.complaint("get", "x"))

    def test_a_chunk_that_only_declares_functions_is_kept(self):
        self.output("script", "function f() { return 7 }")
        self.assertEqual(self.output("get", "f"), "[Function: f]\n")
        self.assertEqual(self.output("script", "f()"), "7\n")

    def test_the_clock_and_random_numbers_stay_as_they_were(self):
        shown = self.output(
            "script", "const drawn = `${Math.random()} ${Date.now()}`; console.log(drawn)"
        )
        self.assertEqual(self.output("get", "drawn"), shown)

    def test_a_bad_chunk_loses_nothing(self):
        self.output("script", "let x = 1", "--session", "s", "--fuel", "100000")
        before = (self.folder / "s").read_bytes()
        for code, chunk in [("syntax", "x = ("), ("fuel", "x = 2; for (;;);")]:
            self.assert_fails(code, "", "script", chunk, "--session", "s")
            self.assertEqual((self.folder / "s").read_bytes(), before)
        self.assert_fails("runtime", "oh", "script", "x++; throw Error('oh')", "--session", "s")
        self.assertEqual(self.output("get", "x", "--session", "s"), "2\n")

    def test_a_chunk_that_calls_and_then_meets_a_quota_is_given_up(self):
        bindings = ["--bind", "T.now", "--bind", "T.later:async"]
        for code, calls, chunk in [
            ("fuel", 1, "T.now(); x = 3; while (true) {}"),
            ("fuel", 1, "await T.later(); x = 3; while (true) {}"),
            ("fuel", 2, "T.now() + T.now(); x = 3; while (true) {}"),
            ("fuel", 2, "await T.later() + await T.later(); x = 3; while (true) {}"),
            ("fuel", 1, "T.later().then(() => { x = 3; while (true) {} })"),
            ("unsupported", 1, "T.now(); x = 3; new Function('')"),
        ]:
            with self.subTest(chunk):
                self.output("script", "--reset", "--fuel", "100000", "let x = 1")
                replies = "".join(f'{{"id": {n + 1}, "value": 0}}\n' for n in range(calls))
                command = ["script", f"x = 2; {chunk}", *bindings]
                self.assert_fails(code, "given up", *command, stdin=replies)
                self.assertEqual(self.output("script", "x += 10"), "12\n")
                self.assertEqual(self.output("get", "x"), "12\n")

    def test_a_chunk_that_an_earlier_command_left_at_a_call_is_given_up_too(self):
        self.output("script", "--fuel", "100000", "function one() { return 1 }")
        self.assert_fails("cancelled", "", "script", "T.now(); while (true) {}", "--bind", "T.now")
        self.assert_fails("fuel", "given up", "script", "one()", stdin='{"id": 1}\n')
        self.output("script", "function two() { return 2 }")
        self.assertNotIn("given up", self.complaint("script", "while (true) {}"))
        self.assertEqual(self.output("script", "one() + two()"), "3\n")

    def test_a_call_is_answered_once(self):
        self.output("script", "let a, b")
        script = self.converse(
            "script", "a = await T.f(1); b = await T.f(2)", "--bind", "T.f:async"
        )
        script.send(id=script.event()["id"], value=10)
        self.assertEqual(script.event()["args"], [2])
        end(script.process)
        self.assertEqual(self.output("get", "a"), "10\n")
        script = self.converse("script", "a + b")
        self.assertEqual(script.event()["args"], [2])
        script.send(id=2, value=5)
        self.assertEqual(script.event()["text"], "15")

    def test_an_open_call_is_asked_again_as_repeated(self):
        first = self.converse("script", "T.pay(1)", "--bind", "T.pay")
        call = first.event()
        end(first.process)
        self.assertNotIn("repeated", call)
        self.assertIn("may have taken effect", self.complaint("script", "1 + 1"))
        self.assertEqual(self.converse("script", "1 + 1").event(), call | {"repeated": True})

    def test_commands_at_once_lose_no_update(self):
        self.output("script", "let n = 0")
        for process in [self.start("script", "n++") for _ in range(8)]:
            self.assertEqual(process.wait(), 0)
        self.assertEqual(self.output("get", "n"), "8\n")


class Repl(CommandTest):
    def test_chunks_span_lines_and_survive_errors(self):
        lines = "function f(é) {\n\n  return é * 2\n}\n1 +* 2\nfor (;;);\nf(21)\n"
        output, errors = self.finish("repl", "--fuel", "100000", stdin=lines)
        self.assertEqual(output, "42\n")
        self.assertEqual(errors.count("Error: "), 2)

    def test_every_kind_of_unfinished_chunk_is_continued(self):
        """The REPL knows these by the words of their syntax errors."""
        for lines in [
            "6 *\n7",
            "{\nconsole.log(42) }",
            "/* a\ncomment */ 42",
            "Number(`42\n`)",
            "```js\n42\n```",
        ]:
            with self.subTest(lines):
                self.assertEqual(self.finish("repl", stdin=lines + "\n"), ("42\n", ""))

    def test_editing_history_and_interrupts_on_a_terminal(self):
        keyboard, terminal = pty.openpty()
        self.addCleanup(os.close, keyboard)
        self.environment["TERM"] = "xterm"
        repl = self.start(
            "repl", "--fuel", str(10**12), stdin=terminal, stdout=terminal, stderr=terminal
        )
        os.close(terminal)

        def expect(text):
            seen = b""
            while not seen.endswith(text):
                seen += os.read(keyboard, 1)

        def enter(keys, answer):
            expect(b"> ")
            os.write(keyboard, keys + b"\n")
            expect(answer + b"\r\n")

        enter(b"let n = 100; n += 11", b"111")
        enter(b"+= 111\x01n ", b"222")  # Ctrl-A goes to the start of the line.
        enter(b"\x1b[A", b"333")  # Up.
        enter(b"console.log(n = 7 * 8); for (;;);", b"56")
        repl.send_signal(signal.SIGINT)
        enter(b"n", b"333")
