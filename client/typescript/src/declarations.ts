// Tools as a model sees them: the names that programs use, and TypeScript declarations.

import { errorOf, messageOf } from "./errors.js";
import { identifiersFor, RESERVED_GLOBALS, RESERVED_METHODS } from "./identifiers.js";
import { descriptionOf, docComment, indented, SchemaTypes } from "./schema-types.js";
import type { ToolCall, Unchecked } from "./tool-calls.js";

export interface CodeTool {
  /** Such as `Crm.find`. Without a dot or a `namespace`, it is put in `Tools`. */
  name: string;
  namespace?: string;
  description?: string;
  /** The JSON Schema of its one argument. It describes, and nothing is checked against it. */
  inputSchema?: unknown;
  outputSchema?: unknown;
  handler(input: Unchecked, call: ToolCall): unknown;
}

export interface DeclaredTool {
  tool: CodeTool;
  namespace: string;
  /** What a program calls, such as `Tools.get_weather`. */
  path: string;
  signature: string;
  aliases: string[];
}

function placeOf({ name, namespace }: CodeTool): [namespace: string, method: string] {
  if (namespace !== undefined) return [namespace, name];
  const dot = name.indexOf(".");
  return dot < 0 ? ["Tools", name] : [name.slice(0, dot), name.slice(dot + 1)];
}

function needsInput(schema: unknown): boolean {
  const keywords = (schema ?? {}) as Record<string, unknown>;
  if (Array.isArray(keywords.required) && keywords.required.length > 0) return true;
  if (keywords.type !== undefined && keywords.type !== "object") return true;
  return ["$ref", "allOf", "anyOf", "oneOf"].some((keyword) => keywords[keyword] !== undefined);
}

function declare(
  tool: CodeTool,
  method: string,
  takenNames: Set<string>,
): Pick<DeclaredTool, "signature" | "aliases"> {
  const aliases: string[] = [];
  const [input, output] = (["inputSchema", "outputSchema"] as const).map((which) => {
    const types = new SchemaTypes(tool[which], takenNames);
    try {
      const text = types.convert();
      for (const alias of types.aliases) aliases.push(alias);
      return text;
    } catch (cause) {
      const message = `the ${which.replace("Schema", " schema")} of ${tool.name} is malformed: ${messageOf(cause)}`;
      throw errorOf({ code: "argument", message });
    }
  });
  const returns = descriptionOf(tool.outputSchema);
  const comment = docComment(
    `${tool.description?.trim() ?? ""}\n${returns && `@returns ${returns}`}`,
  );
  const parameter = `input${needsInput(tool.inputSchema) ? "" : "?"}: ${input}`;
  return { signature: `${comment}${method}(${parameter}): Promise<${output}>;`, aliases };
}

function groupedBy<Item>(
  items: readonly Item[],
  keyOf: (item: Item) => string,
): Map<string, Item[]> {
  const groups = new Map<string, Item[]>(items.map((item) => [keyOf(item), []]));
  for (const item of items) groups.get(keyOf(item))?.push(item);
  return groups;
}

export function declareTools(tools: readonly CodeTool[]): DeclaredTool[] {
  const groups = groupedBy(tools, (tool) => placeOf(tool)[0]);
  const namespaces = identifiersFor([...groups.keys()], RESERVED_GLOBALS);
  const typeNames = new Set([...RESERVED_GLOBALS, "Record"]);
  return [...groups].flatMap(([given, members]) => {
    const namespace = namespaces.get(given) as string;
    const names = members.map((tool) => placeOf(tool)[1]);
    const methods = identifiersFor(names, RESERVED_METHODS);
    if (methods.size < names.length) {
      const twice = names.find((name, index) => names.indexOf(name) !== index);
      throw errorOf({ code: "argument", message: `two tools are named ${given}.${twice}` });
    }
    return members.map((tool) => {
      const method = methods.get(placeOf(tool)[1]) as string;
      return {
        tool,
        namespace,
        path: `${namespace}.${method}`,
        ...declare(tool, method, typeNames),
      };
    });
  });
}

export function declarationsOf(tools: readonly DeclaredTool[]): string {
  const namespaces = [...groupedBy(tools, (tool) => tool.namespace)].map(([namespace, members]) => {
    const signatures = members.map((member) => member.signature).join("\n");
    return `declare const ${namespace}: {\n${indented(signatures)}\n};`;
  });
  return [...tools.flatMap((tool) => tool.aliases), ...namespaces].join("\n");
}
