"""A shell variable that is unset must not quietly change what a command does."""

from harness import CommandTest


class EmptyArguments(CommandTest):
    def test_they_are_refused(self):
        program = self.write("tests/a.ss", "main = () => { return 1 }")
        for command in [
            ["test"],
            ["run", program],
            ["run", program, "--tls-ca"],
            ["run", program, "--allow-network"],
        ]:
            with self.subTest(command):
                self.assertIn("the value is empty", self.complaint(*command, ""))

    def test_code_may_be_empty(self):
        self.assertEqual(self.output("script", ""), "")
