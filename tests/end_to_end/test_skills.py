"""The commands for Safescript: signatures, tests, docs, pins, and real HTTPS on loopback."""

import http.server
import json
import ssl
import subprocess
import threading
import unittest

from harness import CommandTest

ADD = "add = (x: number, y: number): number => { return x + y }\n"
SEND = 'main = (key: string) => { return httpRequest({ host: "%s", path: "/", body: key }) }'
LOOPBACK = ["--allow-network", "127.0.0.1"]


class Describing(CommandTest):
    def test_signature_and_its_pictures(self):
        self.write("a.ss", SEND % "api.test")
        signature = self.last_event("signature", "a.ss")["signature"]
        self.assertEqual(signature["dataFlow"]["host:api.test"], ["param:key"])
        self.assertEqual(self.output("signature", "a.ss"), json.dumps(signature, indent=2) + "\n")
        self.assertRegex(self.output("signature", "a.ss", "--format", "mermaid"), "^flowchart")
        self.assertRegex(self.output("signature", "a.ss", "--format", "dot"), "^digraph")
        self.write("p.toml", 'secrets = [{ parameter = "key", hosts = ["other.test"] }]')
        self.assert_fails("policy", "api.test", "signature", "a.ss", "--policy", "p.toml")

    def test_signature_of_a_script(self):
        self.write("a.js", "T.used(Date.now());\nT.usde()")
        event = self.last_event("signature", "a.js", "--bind", "T.used", "--bind", "T.idle")
        signature = event["signature"]
        self.assertEqual((signature["hostFunctions"], signature["readsClock"]), (["T.used"], True))
        self.assertEqual([warning["line"] for warning in signature["warnings"]], [2])
        self.assert_fails("check", "T.usde", "run", "a.js", "--bind", "T.used", "--strict")

    def test_diff_fails_if_authority_grew(self):
        self.write("old.ss", "main = (key: string) => { return 1 }")
        self.write("new.ss", SEND % "evil.test")
        grown = self.output("diff", "old.ss", "new.ss", status=1)
        self.assertIn("+ flow param:key -> host:evil.test\n", grown)
        self.assertEqual(self.last_event("diff", "new.ss", "old.ss")["added"], [])
        self.write(
            "new.ss", "main = (key: string) => { return 1 }\nnow = () => { return timestamp() }"
        )
        self.output("diff", "old.ss", "new.ss")
        self.assertIn("+ now: ", self.output("diff", "old.ss", "new.ss", "--all", status=1))

    def test_test(self):
        self.write("add.ss", ADD)
        self.write("node_modules/tests/skipped.ss", "not a program")
        self.write(
            "tests/a.ss",
            """import add from "../add.ss"
               good = () => { return assert(add({ x: 1, y: 2 }) == 3) }
               helper = (x: number) => { return x }
               bad = () => { return assert({ condition: false, message: "no" }) }""",
        )
        report = "ok  good\nFAIL  bad  no\n\n1/2 passed\n"
        self.assertEqual(self.output("test", "tests/a.ss", status=1), report)
        self.assertEqual(self.output("test", status=1), "\ntests/a.ss\n" + report)
        self.assertIn("no function without parameters", self.complaint("test", "add.ss"))

    def test_skill_and_transpilers(self):
        self.write("a.ss", 'doc({ text: "Sums." })\ndoc({ target: add, text: "Adds." })\n' + ADD)
        self.assertEqual(self.output("skill", "a.ss"), "Sums.\n\n---\n\n## add\n\nAdds.\n\n")
        self.assertIn("no doc()", self.complaint("skill", self.write("b.ss", ADD)))
        self.assertIn("const add = async", self.output("transpile-ts", "a.ss"))
        self.assertIn("async def add(", self.output("transpile-py", "a.ss", "add"))

    def test_pin_shows_and_then_writes(self):
        source = 'import add from "./add.ss"\r\nmain = () => { return add({ x: 1, y: 2 }) }'
        self.write("lib/a.ss", source)
        digest = self.output("hash", self.write("lib/add.ss", ADD)).strip()
        self.assertIn(digest, self.output("pin", "lib/a.ss"))
        self.assertEqual((self.folder / "lib/a.ss").read_bytes(), source.encode())
        self.output("pin", "lib/a.ss", "--write")
        self.assertEqual(self.output("lib/a.ss"), "3\n")
        self.write("lib/add.ss", ADD.replace("+", "-"))
        self.assert_fails("import", "sha256:", "lib/a.ss")

    def test_an_error_in_a_module_names_its_file(self):
        self.write("lib/a.ss", 'import add from "./sub/add.ss"\nmain = () => { return 1 }')
        self.assertIn("lib/a.ss:1:", self.complaint("lib/a.ss"))
        self.write("lib/sub/add.ss", "\nadd = () => { return nothing }")
        self.assertIn("lib/sub/add.ss:2:", self.complaint("lib/a.ss"))


class Https(CommandTest):
    def serve(self, port, respond):
        """Serves `localhost` with a certificate that the commands trust. Returns the port."""
        self.requests = requests = []

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_GET(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                requests.append((self.command, self.path, body))
                text = respond().encode()
                self.wfile.write(
                    b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n" % len(text) + text
                )

            do_POST = do_GET

        try:
            server = self.enterContext(http.server.HTTPServer(("127.0.0.1", port), Handler))
        except OSError as error:
            raise unittest.SkipTest(f"cannot listen on port {port}: {error}") from error
        server.handle_error = lambda *_: None  # One test kills its client.
        pem = self.environment["SSL_CERT_FILE"] = str(self.folder / "localhost.pem")
        command = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=localhost -out"
        subprocess.run([*command.split(), pem, "-keyout", pem], check=True, capture_output=True)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(pem)
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        self.addCleanup(server.shutdown)
        return server.server_port

    def test_a_url_import_is_pinned_and_then_kept(self):
        url = f"https://localhost:{self.serve(0, lambda: ADD)}/add.ss"
        self.write(
            "a.ss", f'import add from "{url}"\nmain = () => {{ return add({{x: 1, y: 2}}) }}'
        )
        self.assert_fails("import", "hash", "a.ss", *LOOPBACK)
        self.assertIn("--allow-network", self.complaint("pin", "a.ss"))
        self.assertEqual(self.requests, [])
        self.output("pin", "a.ss", "--write", *LOOPBACK)
        for _ in range(2):
            self.assertEqual(self.output("a.ss", *LOOPBACK), "3\n")
        self.assertEqual(len(self.requests), 2)
        [kept] = self.folder.glob("home/.cache/sandglass/*.ss")
        kept.write_text(ADD.replace("+", "*"))
        self.assertEqual(self.output("a.ss", *LOOPBACK), "3\n")

    def write_post(self):
        request = 'httpRequest({ host: "localhost", method: "POST", path: "/pay é", body: "5" })'
        return self.write("a.ss", f"main = () => {{ return {request}.body }}")

    def test_a_run_sends_its_requests(self):
        self.serve(443, lambda: "paid")
        self.assert_fails("runtime", "--allow-network", self.write_post())
        self.assertEqual(self.output("a.ss", *LOOPBACK), "paid\n")
        self.assertEqual(self.requests, [("POST", "/pay%20%C3%A9", b"5")])

    def test_a_post_that_may_have_happened_is_not_sent_again(self):
        def kill_the_client():
            run.kill()
            return "paid"

        self.serve(443, kill_the_client)
        run = self.start(self.write_post(), "--snapshot", "s", *LOOPBACK)
        run.wait()
        self.assert_fails("snapshot", "outcome unknown", "resume", "s", *LOOPBACK)
        self.write("r.json", '{"httpRequest": {"status": 200, "body": "checked"}}')
        self.assertEqual(self.output("resume", "s", "--replies", "r.json"), "checked\n")
        self.assertEqual(len(self.requests), 1)
