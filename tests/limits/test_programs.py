"""A program that passes a limit is refused, with a message that gives the limit."""

import json

from harness import CommandTest

MIB = 1 << 20


def numbered(pattern, count, separator=" "):
    return separator.join(pattern.replace("#", str(number)) for number in range(count))


class LimitTest(CommandTest):
    def assert_refuses(self, file, cases):
        """Each case is a source, the code, a part of the message, and any options."""
        for source, code, text, *options in cases:
            with self.subTest(source[:60]):
                self.assert_fails(code, text, self.write(file, source), *options)


class Quotas(LimitTest):
    def test_each_at_its_default(self):
        replies = ["--replies", self.write("replies.json", '{"T.f": 1}')]
        self.write("large.json", json.dumps({"T.f": "x" * (16 * MIB)}))
        self.assert_refuses(
            "a.js",
            [
                ("const a = Array(1e4).fill(0); for (;;) a.fill(1)", "fuel", "100000000"),
                ("new ArrayBuffer(64 << 20)", "memory", "67108864"),
                ("for (let i = 0; i <= 1e5; i++) T.f()", "limit", "100000 host calls", *replies),
                (" " * (4 * MIB + 1), "limit", "`source_bytes` allows 4194304"),
                ("args", "limit", "16777216", "--args", "@large.json"),
                ("await T.f()", "limit", "16777216", "--replies", "large.json"),
                ("'x'.repeat(16 << 20)", "limit", "16777216"),
                ("T.f('x'.repeat(16 << 20))", "limit", "16777216", *replies),
                ("console.log('x'.repeat((4 << 20) + 1))", "limit", "4194304"),
            ],
        )


class Requests(LimitTest):
    def test_what_a_request_declares(self):
        def bound(pattern, count):
            return numbered(f"--bind {pattern}", count).split()

        self.write("large.toml", f"tools = [{numbered(repr('Tool#.*'), 8000, ',')}]")
        self.write("stars.toml", f"tools = [{numbered(repr('*x#*'), 4000, ',')}, '*']")
        self.write("secret.toml", 'secrets = [{ parameter = "key", hosts = [] }]')
        many_secrets = json.dumps({"key": [f"key{number}" for number in range(1001)]})
        long_secret = "@" + self.write("long.json", json.dumps({"key": "x" * (MIB + 1)}))
        self.assert_refuses(
            "a.js",
            [
                ("1", "limit", "4096 host functions", *bound("T.f#", 4097)),
                ("1", "limit", "256 namespaces", *bound("T#.f", 257)),
                ("1", "argument", "256 bytes", "--bind", "f" * 257),
                ("1", "limit", "65536 bytes", "--policy", "large.toml"),
                ("1", "limit", "10000000 steps", "--policy", "stars.toml", *bound("T.f#", 100)),
                ("1", "limit", "1000 strings", "--policy", "secret.toml", "--args", many_secrets),
                ("1", "limit", "1048576 bytes", "--policy", "secret.toml", "--args", long_secret),
            ],
        )

    def test_what_the_command_line_reads(self):
        program = self.write("a.js", "T.f()")
        self.write("large.json", json.dumps("x" * (31 * MIB)))
        self.assert_fails("limit", "31 MiB", program, "--args", "@large.json")
        self.assert_fails("limit", "/dev/zero is over 256 MiB", program, "--args", "@/dev/zero")
        endless_line = "x" * (256 * MIB + 1)
        self.assert_fails("limit", "256 MiB", program, "--bind", "T.f", stdin=endless_line)

    def test_a_failure_is_cut_to_size(self):
        self.write(
            "a.js",
            """T.f("y".repeat(999));
               function dive(n) { if (n) dive(n - 1); throw Error("x".repeat(9999)) }
               dive(99)""",
        )
        event = self.last_event("a.js", "--bind", "T.f", stdin='{"id": 1}', status=1)
        self.assertAlmostEqual(len(event["message"]), 4000, delta=30)
        self.assertEqual(len(event["stack"]), 16)
        self.assertAlmostEqual(json.dumps(event["calls"]).count("y"), 200, delta=5)


class SandScript(LimitTest):
    def test_source(self):
        self.assert_refuses(
            "a.js",
            [
                ("[" * 501 + "]" * 501, "limit", "500 levels"),
                ("args" + " + args" * 1001, "limit", "1000 levels"),
                (numbered("let v# = args;", 66_000), "limit", "65,535 variables"),
                (numbered("l#:", 200) + "{" + "break l0;" * 1000 + "}", "limit", "Nest them less"),
                ("async function* g() {" + "yield*g;" * 10_000 + "} g", "limit", "instructions"),
            ],
        )

    def test_captures(self):
        outer, inner = numbered("let a# = args;", 33_000), numbered("let b# = args;", 33_000)
        uses = numbered("a#, b#,", 33_000)
        source = f"{outer} () => {{ {inner} () => [{uses}] }}"
        self.assert_refuses("a.js", [(source, "limit", "65,536 captured")])

    def test_warnings_are_cut_to_size(self):
        event = self.last_event("signature", self.write("a.js", numbered("unknown#;", 30)))
        self.assertEqual(len(event["signature"]["warnings"]), 20)

    def test_depth(self):
        nested = "let a = []; for (let i = 0; i < 5001; i++) a = [a]; "
        recursion = "const f = (n) => n ? f(n - 1) + 1 : 0; f(%d)"
        self.assertEqual(self.output(self.write("a.js", recursion % 9900)), "9900\n")
        self.assert_refuses(
            "a.js",
            [
                (recursion % 10_000, "runtime", "Maximum call stack size"),
                (nested + "JSON.stringify(a)", "runtime", "RangeError"),
                (nested + "structuredClone(a)", "runtime", "RangeError"),
                (nested + "a", "runtime", "RangeError"),
                ("JSON.parse('['.repeat(1e6))", "memory", "", "--memory", "4MiB"),
            ],
        )

    def test_values(self):
        compact = ".toLocaleString('en-US', { notation: 'compact' })"
        self.assert_refuses(
            "a.js",
            [
                ("'x'.repeat(536_870_889)", "runtime", "Invalid string length"),
                ("Array(2 ** 32)", "runtime", "Invalid array length"),
                ("new ArrayBuffer(2 ** 31)", "runtime", "RangeError"),
                ("1n << 1_048_576n", "runtime", "RangeError"),
                ("Number('1'.repeat(524_289))", "limit", "524288 characters"),
                ("'é'.repeat(32_769).localeCompare('è')", "limit", "32768 code units"),
                ("(1n << 8192n)" + compact, "unsupported", "8192"),
            ],
        )

    def test_memory_whatever_the_quota(self):
        plenty = ["--memory", str(1 << 40), "--fuel", str(1 << 40)]
        source = self.write("a.js", "new Array(2 ** 30).with(0, 1)")
        self.assert_fails("memory", str(8 << 30), source, *plenty)

    def test_entries_of_a_collection(self):
        endless = "const set = new Set(); for (let i = 0; ; i++) set.add(i)"
        quotas = ["--memory", "4GiB", "--fuel", "2000000000"]
        self.assert_refuses("a.js", [(endless, "runtime", "16777216 entries", *quotas)])

    def test_patterns_and_urls(self):
        self.assert_refuses(
            "a.js",
            [
                ("RegExp('a'.repeat(100_001))", "limit", "100000 characters"),
                ("RegExp('('.repeat(201) + ')'.repeat(201))", "limit", "200 levels"),
                ("RegExp('()'.repeat(10_001))", "limit", "10000 capture groups"),
                ("RegExp('|'.repeat(100_000))", "limit", "too large"),
                ("new URL('https://a.example/' + 'a'.repeat(1 << 17))", "limit", "131072 bytes"),
            ],
        )


class Safescript(LimitTest):
    def test_source(self):
        self.write("ops.json", json.dumps([{"name": f"op{number}"} for number in range(4097)]))
        self.write("fields.json", json.dumps([{"name": "op", "fields": ["f"] * 100_001}]))
        self.write("m.ss", "f = () => { return 1 }")
        for number in range(257):
            self.write(f"m{number}.ss", "f = () => { return 1 }")
        main = " main = () => { return 1 }"
        self.assert_refuses(
            "a.ss",
            [
                (" " * (4 * MIB) + main, "limit", "4 MiB"),
                (numbered('import f as f# from "./m#.ss"', 257) + main, "limit", "256 modules"),
                (numbered('import f as f# from "./m.ss"', 2049) + main, "limit", "2048 imports"),
                (f'import f from "./{"a/" * 2048}m.ss"' + main, "import", "4096 bytes"),
                ("f = () => { return " + "[" * 1001 + "]" * 1001 + " }", "limit", "1000 levels"),
                ("f = () => { return 1" + " + 1" * 1001 + " }", "limit", "1000 levels"),
                (f"f = ({numbered('p#', 256, ',')}) => {{ return 1 }}", "limit", "255 parameters"),
                (main, "limit", "4096 custom ops", "--ops", "ops.json"),
                (main, "limit", "100000 fields", "--ops", "fields.json"),
                (f"{'f' * 257} = () => {{ return 1 }}", "limit", "256 bytes"),
            ],
        )

    def test_what_is_made_of_the_source(self):
        copied = f'g = () => {{ return 0 }} f = () => {{ return [g(), "{"x" * MIB}"] }}'
        stubs = numbered("g# = () => { return # }", 65)
        copies = numbered("override(f, { g: g# })()", 65, ", ")
        self.write("a.ss", f"{copied} {stubs} main = () => {{ return [{copies}] }}")
        self.assertIn("over 64 MiB", self.complaint("transpile-ts", "a.ss"))

        requests = numbered('x = [x, httpRequest({ host: "h#.example", body: x })]', 5000)
        self.write("a.ss", f"main = (x) => {{ {requests} return x }}")
        self.assert_fails("limit", "too many flows", "signature", "a.ss")

    def test_depth_of_calls(self):
        chain = "".join(f"f{n} = () => {{ return [f{n + 1}()] }}\n" for n in range(10_001))
        self.write("a.ss", chain + "f10001 = () => { return 1 }")
        self.assert_fails("runtime", "Maximum call stack size", "a.ss")

    def test_ops(self):
        self.write("args.json", json.dumps({"large": "A" * (2 * MIB + 4), "long": "A" * 1400}))
        signer = "generateEd25519KeyPair().privateKey"
        pair = "myPrivateKey: pair.privateKey, theirPublicKey: pair.publicKey"
        cases = [
            ("randomBytes(65537)", "runtime", "65536"),
            (f"ed25519Sign({{ data: large, privateKey: {signer} }})", "limit", "2097152 bytes"),
            (f"x25519DeriveKey({{ {pair}, salt: long }})", "limit", "1024 bytes"),
            (f"x25519DeriveKey({{ {pair}, info: long }})", "limit", "1024 bytes"),
            ("aesDecrypt({ ciphertext: long, iv: long, key: aesGenerateKey() })", "runtime", "128"),
        ]
        requests = [
            (f'headers: {{ "{"a" * 257}": "1" }}', "256"),
            ("subdomain: long", "253"),
            ("timeout: 2147483648", "2147483647"),
        ]
        cases += [
            (f'httpRequest({{ host: "a.example", {field} }})', "runtime", text)
            for field, text in requests
        ]
        program = "main = (large, long) => { pair = generateX25519KeyPair() return %s }"
        options = ["--args", "@args.json", "--bind", "httpRequest"]
        self.assert_refuses("a.ss", [(program % call, *rest, *options) for call, *rest in cases])
