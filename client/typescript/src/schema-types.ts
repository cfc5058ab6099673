// TypeScript types for JSON Schemas.

import { claimIdentifier, isIdentifier } from "./identifiers.js";
import { writeJson } from "./json.js";

const MAX_DEPTH = 64;
const PRIMITIVES = new Map([
  ["boolean", "boolean"],
  ["integer", "number"],
  ["null", "null"],
  ["number", "number"],
  ["string", "string"],
]);
// What a type cannot say, and its comment does.
const TAGS = ["default", "format", "pattern", "minimum", "maximum", "maxLength", "maxItems"];

type Schema = Record<string, unknown>;

/** A type's text, and whether it needs parentheses to be an operand. */
interface Type {
  text: string;
  compound?: boolean;
}

function isRecord(value: unknown): value is Schema {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function operand(type: Type): string {
  return type.compound ? `(${type.text})` : type.text;
}

function union(types: Type[]): Type {
  const texts = [...new Set(types.map((type) => type.text))];
  if (texts.length > 1) return { text: texts.join(" | "), compound: true };
  return types[0] ?? { text: "never" };
}

function intersection(types: Type[]): Type {
  const known = types.filter((type) => type.text !== "unknown");
  if (known.length > 1) return { text: known.map(operand).join(" & "), compound: true };
  return known[0] ?? { text: "unknown" };
}

export function indented(text: string): string {
  return text.replace(/(^|\n)(?=[^\n])/g, "$1  ");
}

/** A doc comment and a line break, or nothing. The text cannot end the comment. */
export function docComment(text: string): string {
  const lines = text
    .trim()
    .replaceAll("*/", "*\\/")
    .split(/\r\n?|\n/);
  if (lines.length === 1) return lines[0] ? `/** ${lines[0]} */\n` : "";
  return `/**\n${lines.map((line) => ` * ${line}`.trimEnd()).join("\n")}\n */\n`;
}

export function descriptionOf(schema: unknown): string {
  if (!isRecord(schema)) return "";
  const tags = TAGS.filter((tag) => tag in schema).map(
    (tag) => `@${tag} ${writeJson(schema[tag])}`,
  );
  return [typeof schema.description === "string" ? schema.description : "", ...tags]
    .join(" ")
    .trim();
}

/** Converts one schema. Each `$ref` becomes an alias, so recursion and sharing cost nothing. */
export class SchemaTypes {
  readonly aliases: string[] = [];
  readonly #aliasNames = new Map<string, string>();

  constructor(
    private readonly root: unknown,
    private readonly takenNames: Set<string>,
  ) {}

  /** Throws an error that names the place, if the schema is malformed. */
  convert(): string {
    const { text } = this.#typeOf(this.root, "#", 0);
    // The loop also comes to the references that it finds on its way.
    for (const [reference, name] of this.#aliasNames) {
      const target = this.#resolve(reference);
      const type = this.#typeOf(target, reference, 0);
      this.aliases.push(`${docComment(descriptionOf(target))}type ${name} = ${type.text};`);
    }
    return text;
  }

  #typeOf(schema: unknown, path: string, depth: number): Type {
    if (schema === undefined || schema === true) return { text: "unknown" };
    if (schema === false) return { text: "never" };
    if (!isRecord(schema)) throw new Error(`${path} is not a schema`);
    if (depth > MAX_DEPTH) throw new Error(`${path} is nested over ${MAX_DEPTH} deep`);

    const parts = [this.#ownType(schema, path, depth)];
    if (typeof schema.$ref === "string") parts.push({ text: this.#aliasFor(schema.$ref) });
    for (const keyword of ["anyOf", "oneOf"].filter((name) => name in schema)) {
      parts.push(union(this.#typesAt(schema, keyword, path, depth)));
    }
    if ("allOf" in schema) parts.push(...this.#typesAt(schema, "allOf", path, depth));
    const type = intersection(parts);
    return schema.nullable === true ? union([type, { text: "null" }]) : type;
  }

  #ownType(schema: Schema, path: string, depth: number): Type {
    if ("const" in schema) return { text: writeJson(schema.const) };
    if ("enum" in schema) {
      return union(this.#listAt(schema, "enum", path).map((value) => ({ text: writeJson(value) })));
    }
    let names = schema.type;
    if ("properties" in schema) names ??= "object";
    if ("items" in schema) names ??= "array";
    if (names === undefined || names === null) return { text: "unknown" };
    return union(
      [names].flat().map((name) => {
        if (name === "object") return this.#objectType(schema, path, depth);
        if (name === "array") return this.#arrayType(schema, path, depth);
        const text = PRIMITIVES.get(name as string);
        if (!text) throw new Error(`${path}/type is ${writeJson(name)}, which is no JSON type`);
        return { text };
      }),
    );
  }

  #arrayType(schema: Schema, path: string, depth: number): Type {
    const tuple = ["prefixItems", "items"].find((keyword) => Array.isArray(schema[keyword]));
    if (!tuple)
      return { text: `${operand(this.#typeOf(schema.items, `${path}/items`, depth + 1))}[]` };
    const elements = this.#typesAt(schema, tuple, path, depth).map((type) => type.text);
    return { text: `[${elements.join(", ")}]` };
  }

  #objectType(schema: Schema, path: string, depth: number): Type {
    const { properties = {}, additionalProperties: others } = schema;
    if (!isRecord(properties)) throw new Error(`${path}/properties is not an object`);
    const required = new Set("required" in schema ? this.#listAt(schema, "required", path) : []);
    const members = Object.entries(properties).map(([name, member]) => {
      const key = (isIdentifier(name) ? name : writeJson(name)) + (required.has(name) ? "" : "?");
      const type = this.#typeOf(member, `${path}/properties/${name}`, depth + 1);
      return `${docComment(descriptionOf(member))}${key}: ${type.text};`;
    });
    if (members.length === 0) {
      const values = this.#typeOf(others, `${path}/additionalProperties`, depth + 1);
      return { text: `Record<string, ${values.text}>` };
    }
    if (others === true || isRecord(others)) members.push("[key: string]: unknown;");
    return { text: `{\n${indented(members.join("\n"))}\n}` };
  }

  #typesAt(schema: Schema, keyword: string, path: string, depth: number): Type[] {
    return this.#listAt(schema, keyword, path).map((member, index) =>
      this.#typeOf(member, `${path}/${keyword}/${index}`, depth + 1),
    );
  }

  #listAt(schema: Schema, keyword: string, path: string): unknown[] {
    const list = schema[keyword];
    if (!Array.isArray(list)) throw new Error(`${path}/${keyword} is not an array`);
    return list;
  }

  #aliasFor(reference: string): string {
    let name = this.#aliasNames.get(reference);
    if (name === undefined) {
      const last = reference === "#" ? "Root" : reference.slice(reference.lastIndexOf("/") + 1);
      name = claimIdentifier(`${last.charAt(0).toUpperCase()}${last.slice(1)}`, this.takenNames);
      this.#aliasNames.set(reference, name);
    }
    return name;
  }

  #resolve(reference: string): unknown {
    const [document, ...steps] = decodeURIComponent(reference).split("/");
    let target = document === "#" ? this.root : undefined;
    for (const step of steps) {
      const key = step.replaceAll("~1", "/").replaceAll("~0", "~");
      const found = typeof target === "object" && target !== null && Object.hasOwn(target, key);
      target = found ? (target as Schema)[key] : undefined;
    }
    if (target === undefined) throw new Error(`$ref ${reference} is not in this schema`);
    return target;
  }
}
