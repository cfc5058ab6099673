"""The command line's API keys, TLS and mutual TLS."""

import subprocess

from harness import BIN, CommandTest


class Credentials(CommandTest):
    def test_an_api_key(self):
        _, key, _, digest = subprocess.check_output(
            [BIN / "sandglassd", "--new-key"], text=True
        ).split()
        self.write("tenants.toml", f'[tenants.acme]\napi_keys = ["{digest}"]')
        server = self.server("--config", self.folder / "tenants.toml")
        program = [self.write("a.js", "1"), "--server", server.address]
        for command in ["run", "hash"]:
            self.assert_fails("policy", "credentials", command, *program)
        self.write("key", f"\ufeff{key}\r\n")
        self.assertEqual(self.output(*program, "--api-key-file", "key"), "1\n")
        self.environment["SANDGLASS_API_KEY"] = key
        self.assertEqual(self.output(*program), "1\n")

    def test_mutual_tls(self):
        ours, theirs = self.certificate("client"), self.certificate("server")
        server = self.server("--tls-cert", theirs, "--tls-key", theirs, "--tls-client-ca", ours)
        program = [self.write("a.js", "1"), "--server", server.address]
        identity = ["--tls-cert", ours, "--tls-key", ours]
        self.assertEqual(self.output(*program, "--tls-ca", theirs, *identity), "1\n")
        self.assert_fails("unavailable", "", *program, "--tls-ca", theirs)
        self.assert_fails("unavailable", "", *program, "--tls-ca", ours, *identity)
        self.assert_fails("argument", "its key", *program, "--tls-cert", ours)
        junk = self.write("junk.pem", ours.read_text().replace("\n", "\r"))
        for fault, flags in [
            ("to trust", ["--tls-ca", junk]),
            ("client's certificate is not", ["--tls-cert", junk, "--tls-key", ours]),
            ("client's key", ["--tls-cert", ours, "--tls-key", theirs]),
        ]:
            self.assert_fails("argument", fault, *program, *flags)
