"""Runs transpiled Safescript on Node and on Python."""

import asyncio
import builtins
import contextlib
import dis
import json
import os
import re
import subprocess
import sys
import tempfile
import types
import unittest
from pathlib import Path

SANDGLASS = Path(os.environ["SANDGLASS_BIN"], "sandglass")
ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = sorted(
    [*ROOT.glob("tests/core/safescript/programs/*.ss"), *ROOT.glob("examples/skills/tests/*.ss")]
)
# Reserved in TypeScript, so it is renamed there.
RENAMED = {"arguments": "arguments_"}
TARGET = ["--target", "es2022", "--module", "es2022"]

NODE_DRIVER = """
const sent: string[] = [];
const context: ExecutionContext = {
  fetch: async (url, request) => {
    const note = new Headers(request?.headers).get("x-note") ?? "";
    sent.push(`${request?.method} ${url} ${note} ${request?.body ?? ""}`);
    return new Response(request?.redirect === "manual" ? sent.at(-1) : "follows redirects");
  },
};
const outcomes: unknown[] = [];
for (const [run, args] of [%s] as [Function, object][]) {
  sent.length = 0;
  const failure = (error: unknown) => ({ failed: String(error), sent: sent.length });
  outcomes.push(await run(args, context).catch(failure));
}
console.log(JSON.stringify(outcomes));
"""


def command(*words):
    result = subprocess.run(words, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise AssertionError(f"{words} failed:\n{result.stdout}{result.stderr}")
    return result.stdout


def node_rounds_integers():
    return command("node", "--print", "typeof JSON.rawJSON") == "undefined\n"


class EchoSession:
    """Stands for an aiohttp.ClientSession, and replies with what it was sent."""

    def __init__(self):
        self.sent = []

    @contextlib.asynccontextmanager
    async def request(self, method, url, *, headers, data, allow_redirects, timeout):
        self.sent.append(f"{method} {url} {headers.get('x-note', '')} {data or ''}")
        body = "follows redirects" if allow_redirects else self.sent[-1]

        async def read():
            return body.encode()

        yield types.SimpleNamespace(status=200, read=read)


def load_python(path):
    module = sys.modules["transpiled"] = types.ModuleType("transpiled")
    code = compile(command(SANDGLASS, "transpile-py", path), str(path), "exec")
    exec(code, vars(module))
    return module, code


def run_python(path, calls):
    module, _ = load_python(path)
    outcomes = []
    for name, args in calls:
        session = EchoSession()
        try:
            context = module.ExecutionContext(session)
            outcome = asyncio.run(getattr(module, name)(**args, _ctx=context))
        except (NameError, TypeError, AttributeError, KeyError):
            raise
        except Exception as error:
            outcome = {"failed": repr(error), "sent": len(session.sent)}
        outcomes.append(outcome)
    return outcomes


class TranspilersTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_node(self, path, calls):
        pairs = ", ".join(f"[{RENAMED.get(name, name)}, {json.dumps(a)}]" for name, a in calls)
        script = self.folder / f"{path.stem}.mts"
        script.write_text(command(SANDGLASS, "transpile-ts", path) + NODE_DRIVER % pairs)
        # Debian's Node reads no TypeScript, and has no global `crypto`.
        command("tsc", "--noCheck", "--noResolve", *TARGET, script)
        setup = self.folder / "setup.cjs"
        setup.write_text('globalThis.crypto ??= require("node:crypto").webcrypto;')
        return json.loads(
            command("node", "--no-warnings", "--require", setup, script.with_suffix(".mjs"))
        )

    def check_types(self):
        command(
            "tsc", "--strict", "--noEmit", "--skipLibCheck", *TARGET, *self.folder.glob("*.mts")
        )

    def test_the_test_programs_pass(self):
        count = 0
        for path in PROGRAMS:
            names = re.findall(r"^(\w+) = \(\) =>", path.read_text(), re.MULTILINE)
            for run in (self.run_node, run_python):
                outcomes = run(path, [(name, {}) for name in names])
                for name, outcome in zip(names, outcomes, strict=True):
                    count += 1
                    with self.subTest(path=path.name, name=name, runner=run.__name__):
                        if "would round" in outcome.get("failed", "") and node_rounds_integers():
                            self.skipTest("this Node is too old to keep a large integer's digits")
                        if name.startswith("fails"):
                            self.assertEqual(outcome.get("sent"), 0, outcome)
                        else:
                            self.assertEqual(outcome, {"ok": True})
        self.assertGreater(count, 130)
        self.check_types()

    def test_the_edges_of_a_run_agree_with_the_engine(self):
        path = self.folder / "edges.ss"
        path.write_text(
            "list = (class: { id: number }[], _op_sha256, len = 2): { a: string[], b: {} } => {\n"
            '  r = stringLower("É")\n'
            "  return { a: [r], b: r, c: [class, _op_sha256, len / 1, 1 / 0, {}.x], d: {}.x }\n"
            "}\n"
            f"deep = (n) => {{ return {'[n ? ' * 200}1{' : 0][0]' * 200} }}\n"
        )
        good = {"class": [{"z": 1, "5": 2, "id": 3}], "_op_sha256": None, "extra": 1}
        bad = {"class": [{"id": "3"}], "_op_sha256": 1}
        output = command(SANDGLASS, "run", path, "list", "--json", "--args", json.dumps(good))
        expected = json.dumps(json.loads(output)["value"])
        for run, name in ((self.run_node, "list"), (run_python, "list_")):
            result, refusal, deep = run(path, [(name, good), (name, bad), ("deep", {"n": 1})])
            self.assertEqual(json.dumps(result), expected)
            self.assertIn("`class[0].id` must be a number", refusal["failed"])
            self.assertEqual(deep, 1)
        self.check_types()

    def test_no_function_hides_a_builtin_that_the_python_runtime_uses(self):
        def globals_read(code):
            for instruction in dis.get_instructions(code):
                if instruction.opname == "LOAD_GLOBAL":
                    yield instruction.argval
                elif isinstance(instruction.argval, types.CodeType):
                    yield from globals_read(instruction.argval)

        names = [name for name in dir(builtins) if name not in ("filter", "map")]
        path = self.folder / "names.ss"
        path.write_text("".join(f"{name} = () => {{ return 1 }}\n" for name in names))
        module, code = load_python(path)
        self.assertEqual(set(globals_read(code)) & set(names) & set(vars(module)), set())
