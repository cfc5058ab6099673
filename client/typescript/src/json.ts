// Values as they cross to and from a program: JSON, with integers that are never rounded.

import { randomUUID } from "node:crypto";

const LARGEST_EXACT_INTEGER = 2n ** 53n;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const BIGINT_MARK = randomUUID();

function markBigInt(token: string): string {
  if (!/^-?\d{16,}$/.test(token)) return token;
  return BigInt(token.replace("-", "")) > LARGEST_EXACT_INTEGER
    ? `"${BIGINT_MARK}${token}"`
    : token;
}

/** False only if `JSON.parse` rounds no integer in this text. */
export function mayHoldBigInt(text: string): boolean {
  return /\d{16}/.test(text);
}

/** Reads JSON. An integer beyond ±2^53 becomes a `bigint`, and empty text is `undefined`. */
export function readJson(text: string): unknown {
  if (text === "") return undefined;
  if (!mayHoldBigInt(text)) return JSON.parse(text);
  return JSON.parse(text.replace(STRING_OR_NUMBER, markBigInt), (_key, value: unknown) =>
    typeof value === "string" && value.startsWith(BIGINT_MARK)
      ? BigInt(value.slice(BIGINT_MARK.length))
      : value,
  );
}

/** Whether `JSON.stringify`, which is several times faster, writes it as JsonWriter would. */
function isPlainData(value: unknown, depthLeft = 100): boolean {
  if (value === null || value === undefined) return true;
  if (typeof value !== "object") {
    return typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);
  }
  if (depthLeft === 0 || "toJSON" in value) return false;
  if (Array.isArray(value)) return value.every((element) => isPlainData(element, depthLeft - 1));
  if (Object.getPrototypeOf(value) !== Object.prototype) return false;
  for (const key in value) {
    if (!isPlainData((value as Record<string, unknown>)[key], depthLeft - 1)) return false;
  }
  return true;
}

class JsonWriter {
  readonly #path: (string | number)[] = [];
  readonly #enclosing: object[] = [];

  constructor(private readonly sortKeys: boolean) {}

  write(value: unknown): string | undefined {
    switch (typeof value) {
      case "undefined":
        return undefined;
      case "string":
        return JSON.stringify(value);
      case "number":
        return Number.isFinite(value) ? String(value) : this.#refuse(String(value));
      case "boolean":
      case "bigint":
        return String(value);
      case "object":
        return value === null ? "null" : this.#writeObject(value);
      default:
        return this.#refuse(`a ${typeof value}`);
    }
  }

  #writeObject(value: object): string | undefined {
    if (this.#enclosing.includes(value)) this.#refuse("a cycle");
    this.#enclosing.push(value);
    const text = this.#writeContents(value);
    this.#enclosing.pop();
    return text;
  }

  #writeContents(value: object): string | undefined {
    if (Array.isArray(value)) return this.#writeElements(value);
    if (ArrayBuffer.isView(value) && "length" in value) {
      return this.#writeElements(value as Uint8Array);
    }
    if (value instanceof Error) return this.write({ name: value.name, message: value.message });
    if ("toJSON" in value && typeof value.toJSON === "function") return this.write(value.toJSON());
    // Maps, promises, buffers and their kin keep their contents where JSON would not look.
    const kind = Object.prototype.toString.call(value);
    if (kind !== "[object Object]") this.#refuse(`an instance of ${kind.slice(8, -1)}`);

    const keys = this.sortKeys ? Object.keys(value).sort() : Object.keys(value);
    let members = "";
    for (const key of keys) {
      const text = this.#writeAt(key, (value as Record<string, unknown>)[key]);
      if (text !== undefined) members += `${members && ","}${JSON.stringify(key)}:${text}`;
    }
    return `{${members}}`;
  }

  #writeElements(elements: ArrayLike<unknown>): string {
    let text = "";
    for (let index = 0; index < elements.length; index++) {
      text += `${text && ","}${this.#writeAt(index, elements[index]) ?? "null"}`;
    }
    return `[${text}]`;
  }

  #writeAt(step: string | number, value: unknown): string | undefined {
    this.#path.push(step);
    const text = this.write(value);
    this.#path.pop();
    return text;
  }

  #refuse(what: string): never {
    const path = this.#path.map((step) => (typeof step === "number" ? `[${step}]` : `.${step}`));
    throw new TypeError(`JSON cannot carry ${what}, at value${path.join("")}`);
  }
}

/**
 * Writes JSON; empty text for `undefined`. What `JSON.stringify` would silently drop or empty is a
 * `TypeError` that names the path to it.
 */
export function writeJson(value: unknown, { sortKeys = false } = {}): string {
  if (!sortKeys && isPlainData(value)) return JSON.stringify(value) ?? "";
  return new JsonWriter(sortKeys).write(value) ?? "";
}
