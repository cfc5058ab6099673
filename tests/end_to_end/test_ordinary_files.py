"""Each kind of file that users write means the same however it was saved, or says what is wrong."""

import json
import subprocess

from harness import BIN, CommandTest

WAYS_TO_SAVE = {
    "clean": lambda text: text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "no final newline": lambda text: text.removesuffix("\n"),
    "blank lines at the end": lambda text: text + "\n\n",
    "as Windows saves it": lambda text: "\ufeff" + text.replace("\n", "\r\n").removesuffix("\r\n"),
}

SANDSCRIPT = """\
// Zoë's program.
const prénom = `Zoë
Núñez`;
function f() {
  return 1;
}
[prénom, String(f)]
"""
SANDSCRIPT_RESULT = ["Zoë\nNúñez", "function f() {\n  return 1;\n}"]
SAFESCRIPT = """\
// Zoë's skill.
greet = (name: string): string => {
  return "Olá
" + name
}
"""
POLICY = """\
# Zoë's rules.
forbidden_flows = [
  { source = "tool:Café.*", sink = "return" },
]
"""


class OrdinaryFiles(CommandTest):
    def assert_always(self, expected, text, outcome_of):
        for way, save in WAYS_TO_SAVE.items():
            with self.subTest(way):
                self.assertEqual(outcome_of(save(text)), expected)

    def assert_file_gives(self, expected, name, text, *command):
        def value_of(saved):
            self.write(name, saved)
            return self.last_event(*command)["value"]

        self.assert_always(expected, text, value_of)

    def assert_keeps_its_hash(self, name, text):
        def hash_of(saved):
            return self.output("hash", self.write(name, saved))

        self.assertNotEqual(hash_of(text.replace("return", "return 1 +")), hash_of(text))
        self.assert_always(hash_of(text), text, hash_of)

    def test_sandscript(self):
        for name in ["año nuevo.js", "RÉSUMÉ.TS"]:
            self.assert_file_gives(SANDSCRIPT_RESULT, name, SANDSCRIPT, "run", name)
            self.assert_keeps_its_hash(name, SANDSCRIPT)

    def test_safescript(self):
        command = ["run", "año.ss", "--args", '{"name": "Zoë"}']
        self.assert_file_gives("Olá\nZoë", "año.ss", SAFESCRIPT, *command)
        self.assert_keeps_its_hash("año.ss", SAFESCRIPT)

    def test_the_place_of_an_error(self):
        def place_in(name, saved):
            event = self.last_event("run", self.write(name, saved), status=1)
            return event["line"], event["column"], event["sourceLine"]

        script, skill = "const é = nothing;", 'f = () => { return "é" + nothing }'
        self.assert_always((1, 11, script), script + "\n", lambda text: place_in("a.js", text))
        self.assert_always((1, 26, skill), skill + "\n", lambda text: place_in("a.ss", text))

    def test_a_pinned_module(self):
        module = "módulos/año.ss"
        pin = self.output("hash", self.write(module, SAFESCRIPT)).strip()
        importer = (
            f'import greet from "./{module}" hash "{pin}" f = () => {{ return greet("Zoë") }}'
        )
        self.assert_file_gives("Olá\nZoë", module, SAFESCRIPT, self.write("a.ss", importer))

    def test_arguments(self):
        command = [self.write("a.js", "args.prénom"), "--args", "@año.json"]
        self.assert_file_gives("Zoë", "año.json", '{\n  "prénom": "Zoë"\n}\n', *command)

    def test_replies(self):
        command = [self.write("a.js", "Café.find()"), "--replies", "año.json"]
        self.assert_file_gives("Zoë", "año.json", '{\n  "Café.find": "Zoë"\n}\n', *command)

    def test_replies_on_standard_input(self):
        command = [self.write("a.js", "T.f() + T.f()"), "--bind", "T.f"]
        lines = '{"id": 1, "value": "Zo"}\n{"id": 2, "value": "ë"}\n'
        self.assert_always("Zoë", lines, lambda t: self.last_event(*command, stdin=t)["value"])
        self.assert_always("Zoë\n", '"Zo"\n"ë"\n', lambda text: self.output(*command, stdin=text))

    def test_custom_ops(self):
        self.write("a.ss", "main = () => { return lookUp({ id: 1 }) }")
        command = ["a.ss", "--ops", "año.json", "--replies", self.write("r.json", '{"lookUp": 7}')]
        ops = '[\n  {"name": "lookUp", "fields": ["id"]}\n]\n'
        self.assert_file_gives(7, "año.json", ops, *command)

    def test_a_policy(self):
        self.write("r.json", '{"Café.find": 1}')
        command = [self.write("a.js", "await Café.find()"), "--replies", "r.json", "--policy"]

        def refusal_under(saved):
            return self.last_event(*command, self.write("año.toml", saved), status=1)["code"]

        self.assert_always("policy", POLICY, refusal_under)

    def test_a_session(self):
        def stored(saved):
            self.output("script", "-", "--reset", stdin=saved)
            return self.last_event("get", "kept")["value"]

        self.assert_always(SANDSCRIPT_RESULT, SANDSCRIPT.replace("[p", "let kept = [p"), stored)
        typed = SANDSCRIPT.replace("[prénom, String(f)]", "console.log('%j', [prénom, String(f)])")
        self.assert_always(
            SANDSCRIPT_RESULT, typed, lambda text: json.loads(self.output("repl", stdin=text))
        )

    def test_tenants_keys_and_certificates(self):
        _, key, _, digest = subprocess.check_output([BIN / "sandglassd", "--new-key"]).split()
        tenants = f'# Zoë\n[tenants.acme]\napi_keys = ["{digest.decode()}"]\nrun.fuel = 1000\n'
        pem = self.certificate("server").read_text()
        self.write("a.js", "for (let i = 0; i < 1000; i++);")
        for way, save in WAYS_TO_SAVE.items():
            with self.subTest(way):
                config = self.folder / self.write("año.toml", save(tenants))
                tls = self.folder / self.write("año.pem", save(pem))
                server = self.server("--config", config, "--tls-cert", tls, "--tls-key", tls)
                self.write("clé", save(key.decode() + "\n"))
                options = ["--server", server.address, "--tls-ca", tls, "--api-key-file", "clé"]
                self.assert_fails("fuel", "1000", "a.js", *options)

    def test_a_file_that_cannot_be_meant_names_the_cause(self):
        program = self.write("a.js", "1")
        remote = [program, "--server", self.server().address]
        for content, cause, *command in [
            ("é".encode("latin-1"), "f.js is not UTF-8", "f.js"),
            ("{}".encode("utf-16"), "f.js is not UTF-8", program, "--args", "@f.js"),
            ('{"a": 1,\n}', "line 2, column 1: remove the comma", program, "--replies", "f.js"),
            ("\ufeff\r\n", "f.js is empty", program, "--policy", "f.js"),
            ("", "f.js is empty", *remote, "--tls-ca", "f.js"),
            ("\n", "f.js is empty", *remote, "--api-key-file", "f.js"),
        ]:
            self.write("f.js", content)
            self.assertIn(cause, self.complaint(*command))
