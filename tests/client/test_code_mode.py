"""Code mode gives the same declarations and the same texts in both languages."""

import re
import subprocess

import dialogue
from harness import ROOT

NODE = {
    "description": "A tree.",
    "type": "object",
    "properties": {"children": {"type": "array", "items": {"$ref": "#/$defs/node"}}},
}
SCHEMAS = [
    {
        "name": "Crm.find",
        "description": "Finds people. */ stays text.",
        "inputSchema": {
            "type": "object",
            "properties": {
                "query": {"type": "string", "description": "Words.\r\nAny order."},
                "page-size": {"type": "integer", "default": 20, "maximum": 100},
                "kind": {"enum": ["lead", 'a "b"', 3, None]},
                "tags": {"type": "array", "items": {"type": ["string", "null"]}},
                "span": {"prefixItems": [{"const": "x"}, True], "type": "array"},
                "extra": {"type": "object", "additionalProperties": {"type": "boolean"}},
                "both": {"allOf": [{"oneOf": [{"const": 1}, {"const": 2}]}, {"type": "number"}]},
            },
            "required": ["query"],
        },
        "outputSchema": {"$ref": "#/$defs/node", "$defs": {"node": NODE}, "description": "All."},
    },
    {"name": "get-it"},
    {"name": "get_it"},
    {"name": "get it"},
    {"name": "2é.x", "namespace": "class"},
    {"name": "__proto__"},
]
DECLARATIONS = r"""/** A tree. */
type Node = {
  children?: Node[];
};
declare const Crm: {
  /**
   * Finds people. *\/ stays text.
   * @returns All.
   */
  find(input: {
    /**
     * Words.
     * Any order.
     */
    query: string;
    /** @default 20 @maximum 100 */
    "page-size"?: number;
    kind?: "lead" | "a \"b\"" | 3 | null;
    tags?: (string | null)[];
    span?: ["x", unknown];
    extra?: Record<string, boolean>;
    both?: (1 | 2) & number;
  }): Promise<Node>;
};
declare const Tools: {
  get_it_3(input?: unknown): Promise<unknown>;
  get_it(input?: unknown): Promise<unknown>;
  get_it_2(input?: unknown): Promise<unknown>;
  __proto___2(input?: unknown): Promise<unknown>;
};
declare const class_2: {
  _2e_x(input?: unknown): Promise<unknown>;
};"""


class BothLanguages:
    def declare(self, schemas=SCHEMAS, **options):
        self.relay.send(do="declare", schemas=schemas, options=options)
        return self.relay.event()

    def execute(self, code, **more):
        self.relay.send(do="execute", input={"code": code, **more})

    def setUp(self):
        super().setUp()
        self.connect()

    def test_declarations(self):
        declared = self.declare()
        self.assertEqual(declared["declarations"], DECLARATIONS)
        self.assertTrue(declared["description"].endswith(DECLARATIONS))
        self.execute("const n: unknown = await class_2._2e_x(); console.warn(1); return { n }")
        self.returns(self.called("class_2._2e_x", {}), 2**60)
        self.expect(text=f'{{"n":{2**60}}}\n\nLogs:\n[warn] 1', isError=False)

    def test_an_odd_schema_is_named(self):
        deep = {}
        for _ in range(100):
            deep = {"items": deep}
        for schema, words in [
            ({"properties": {"a": {"type": "text"}}}, '#/properties/a/type is "text"'),
            ({"properties": {"a": "string"}}, "#/properties/a is not a schema"),
            ({"$ref": "other.json#/a"}, "$ref other.json#/a is not in this schema"),
            ({"anyOf": {}}, "#/anyOf is not an array"),
            (deep, "nested over 64 deep"),
        ]:
            message = self.declare([{"name": "odd", "inputSchema": schema}])["message"]
            self.assertIn("the input schema of odd is malformed", message)
            self.assertIn(words, message)
        self.assertEqual(
            self.declare([{"name": "a"}] * 2)["message"], "two tools are named Tools.a"
        )

    def test_an_error_can_be_fixed_without_writing_again(self):
        self.declare()
        start = 'const found = await Crm.find({ query: "a" });\n'
        self.execute(start + "return found.kids.length")
        self.returns(self.called("Crm.find", {"query": "a"}), {"children": []})
        text = self.expect(isError=True)["text"]
        self.assertRegex(text, r"^Error: runtime 2:\d+: .*\n  return found.kids.length\n")
        self.assertIn('Crm.find [{"query":"a"}] returned {"children":[]}', text)
        self.execute(
            start + "return found.children.length", rerun=re.search('rerun: "(.*)"', text)[1]
        )
        self.expect(text="0")
        self.execute(start, rerun="made up")
        self.assertIn("nothing ran", self.expect(isError=True)["text"])
        self.execute(None)
        self.assertIn("`code`", self.expect(isError=True)["text"])

    def test_a_cut_is_marked(self):
        self.declare(maxOutputLength=600)
        self.execute('console.log("short"); return "😀".repeat(5000)')
        text = self.relay.event()["text"]
        self.assertRegex(text, r'^"😀{250,}\n\[cut: \d+ more characters\]\n\nLogs:\nshort$')
        self.assertLessEqual(len(text), 600)
        self.execute('await Tools.get_it(); console.log("y".repeat(999)); throw "x".repeat(999)')
        self.returns(self.called("Tools.get_it", {}), 1)
        text = self.relay.event()["text"]
        self.assertEqual((text.count("[cut: "), "rerun: " in text), (2, True))
        self.assertLessEqual(len(text), 600)

    def test_an_approval_reaches_the_orchestrator(self):
        self.declare()
        self.execute("Tools.get_it()")
        self.asks_approval(self.called("Tools.get_it", {}))
        failure = self.fails("approval")
        decisions = {failure["pending"][0]: True}
        self.relay.send(do="execute", snapshot=failure["snapshot"], decisions=decisions)
        self.returns(self.called("Tools.get_it", {}, approved=True), "it")
        self.expect(text='"it"')


class Python(BothLanguages, dialogue.ClientTest):
    client = "python"


class TypeScript(BothLanguages, dialogue.ClientTest):
    client = "typescript"

    def test_the_declarations_compile(self):
        self.write("tools.ts", DECLARATIONS + '\nCrm.find({ query: "" });\nCrm.find({});')
        command = [
            ROOT / "node_modules/.bin/tsc",
            "--strict",
            "--noEmit",
            "--lib",
            "es5",
            "tools.ts",
        ]
        output = subprocess.run(command, cwd=self.folder, capture_output=True, text=True).stdout
        self.assertEqual(re.findall(r"\((\d+),\d+\): error", output), ["35"], output)
