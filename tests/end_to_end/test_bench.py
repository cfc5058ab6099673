"""`sandglass bench`."""

import json
import subprocess

from harness import CommandTest


class Bench(CommandTest):
    def bench(self, file, *options):
        self.write("r.json", '{"T.f": 2}')
        return ["bench", file, "--server", self.server().address, "--replies", "r.json", *options]

    def test_every_run_is_made_and_counted(self):
        self.write("a.js", "if (await T.f() !== args.n) throw Error('wrong reply')")
        for options in [["--concurrency", "7", "--uncached"], ["--rate", "5000", "--journal"]]:
            event = self.last_event(
                *self.bench("a.js", "--runs", "50", "--args", '{"n":2}', *options)
            )
            self.assertEqual((event["runs"], event["succeeded"], event["errors"]), (50, 50, {}))
            self.assertLessEqual(event["latencyMs"]["p50"], event["latencyMs"]["max"])

    def test_a_failed_run_fails_the_command(self):
        self.write("a.ss", 'main = () => { return assert({ condition: false, message: "no" }) }')
        report = self.output(*self.bench("a.ss", "--runs", "3", "--uncached"), status=1)
        self.assertIn("0 succeeded, 0 refused, 3 failed", report)
        self.assertRegex(report, "runtime +3, first: no")

    def test_it_stops_once_the_server_is_gone(self):
        server = self.server()
        options = ["--server", server.address, "--runs", str(10**9), "--json"]
        bench = self.start("bench", self.write("a.js", "1"), *options, stderr=subprocess.PIPE)
        self.assertIn("0 failed", bench.stderr.readline())
        server.kill()
        self.assertEqual(list(json.loads(bench.stdout.readline())["errors"]), ["unavailable"])
        self.assertEqual(bench.wait(), 1)
