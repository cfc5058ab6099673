"""A secret that names no parameter must not leave one unprotected in silence."""

import json

from harness import CommandTest

SKILL = "main = (apiKey: string) => { return 1 }"


def secrets(*names):
    return "secrets = [" + ", ".join(f'{{ parameter = "{name}" }}' for name in names) + "]"


class SecretNames(CommandTest):
    def words(self, program, args, *names):
        policy = self.write("p.toml", secrets(*names))
        return [program, "--args", json.dumps(args), "--policy", policy]

    def test_a_requests_policy(self):
        skill = self.write("a.ss", SKILL)
        for program in [skill, self.write("a.js", "1")]:
            slip = self.words(program, {"apiKey": "k"}, "api_key")
            self.assert_fails("policy", "would protect nothing. Did you mean apiKey?", *slip)
            covered = self.words(program, {"apiKey": "k"}, "apiKey", "token")
            self.assertEqual(self.output(*covered), "1\n")
        self.write("p.toml", secrets("token"))
        self.assert_fails("policy", "`token`", "signature", skill, "--policy", "p.toml")

    def test_where_a_script_has_no_such_field(self):
        script = self.write("a.js", "1")
        for args in [{"login": {"token": "t"}}, ["t"], "t"]:
            self.assert_fails("policy", "`token`", *self.words(script, args, "token"))
        self.assertEqual(self.output(*self.words(script, {}, "token")), "1\n")

    def test_a_tenants_policy_serves_programs_without_its_secret(self):
        self.write("t.toml", f"[tenants.a]\nanonymous = true\npolicy.{secrets('token')}")
        address = self.server("--config", self.folder / "t.toml").address
        for program in [self.write("a.ss", SKILL), self.write("a.js", "1")]:
            words = [program, "--args", '{"apiKey": "k"}', "--server", address]
            self.assertEqual(self.output(*words), "1\n")
