"""Runs that outlive their process."""

import shutil
from pathlib import Path

from harness import CommandTest, end

PROGRAM = """
const stamp = [Math.random(), Date.now()];
console.log("began");
const first = await T.f("first");
const rest = await Promise.all([T.f(stamp), T.f("third")]);
console.log("ended");
[first, ...rest];
"""


class Snapshots(CommandTest):
    def run_and_kill(self):
        """Leaves `s` with call 1 answered and calls 2 and 3 out. Returns their events."""
        self.write("a.js", PROGRAM)
        run = self.converse("run", "a.js", "--bind", "T.f:async", "--snapshot", "s")
        self.assertEqual(run.event()["text"], "began")
        run.send(id=run.event()["id"], value="one")
        out = [run.event(), run.event()]
        self.assert_fails("snapshot", "in use", "resume", "s")
        end(run.process)
        return out

    def test_a_killed_run_asks_only_what_was_not_answered(self):
        out = self.run_and_kill()
        self.assertEqual((self.folder / "s").stat().st_mode & 0o777, 0o600)
        run = self.converse("resume", "s", "--server", self.server().address)
        self.assertEqual([run.event(), run.event()], [call | {"repeated": True} for call in out])
        run.send(id=3, value="three")
        run.send(id=2, value="two")
        self.assertEqual(run.event()["text"], "ended")
        done = run.event()
        self.assertEqual(done["value"], ["one", "two", "three"])
        run.process.wait()
        self.assertEqual(self.converse("resume", "s").event(), done)

    def test_a_bad_snapshot_is_refused_and_left_alone(self):
        self.run_and_kill()
        whole = (self.folder / "s").read_bytes()
        for text, content in [
            ("cut short", whole[:-1]),
            ("changed", whole.replace(b"one", b"two")),
            ("not a snapshot", b"notes"),
            ("empty", b""),
        ]:
            self.assert_fails("snapshot", text, "resume", self.write("bad", content))
            self.assertEqual((self.folder / "bad").read_bytes(), content)
        self.assert_fails("snapshot", "does not exist", "resume", "missing")

    def test_no_other_file_is_overwritten(self):
        self.assert_fails(
            "snapshot", "not a snapshot", self.write("a.js", "1"), "--snapshot", "a.js"
        )
        self.assertEqual((self.folder / "a.js").read_text(), "1")

    def test_a_run_that_is_refused_keeps_the_earlier_snapshot(self):
        self.output(self.write("a.js", "1"), "--snapshot", "s")
        self.assert_fails("syntax", "", self.write("a.js", "("), "--snapshot", "s")
        self.assertEqual(self.output("resume", "s"), "1\n")

    def test_a_version_1_snapshot_still_resumes(self):
        """The file was left by run_and_kill in release 0.1.0, and must never be regenerated."""
        shutil.copy(Path(__file__).parent / "data/version-1.snapshot", self.folder / "s")
        run = self.converse("resume", "s")
        self.assertEqual(run.event()["args"], [[0.5881689511112925, 1798888174536]])
        self.assertEqual(run.event()["id"], 3)
        run.send(id=2, value=2)
        run.send(id=3, value=3)
        self.assertEqual(run.event()["text"], "ended")
        self.assertEqual(run.event()["value"], ["one", 2, 3])
