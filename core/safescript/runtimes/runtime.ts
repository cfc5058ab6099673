// Transpiled from Safescript by Sandglass. First comes the runtime, and then the program.
/* eslint-disable @typescript-eslint/no-unused-vars */

type ExecutionContext = {
  fetch: typeof globalThis.fetch;
  /** The custom ops, by name. */
  tools?: Record<string, (fields: Record<string, unknown>) => unknown>;
};

class SafescriptError extends Error {}

type _Record = Record<string, unknown>;
type _Bytes = ReturnType<typeof Uint8Array.of>;
/** Arguments in the order they were written, each with its position; -1 drops one. */
type _Arguments = [number, unknown][];
type _Function = (ctx: ExecutionContext, ...parameters: unknown[]) => Promise<unknown>;

function _fail(message: string): never {
  throw new SafescriptError(message);
}

// Values.

const _UNASSIGNED = Symbol();
/** The op results that stand for their first field. */
const _standIns = new WeakSet<object>();

const _isRecord = (value: unknown): value is _Record =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const _isNumeric = (value: unknown): value is number | bigint =>
  typeof value === "number" || typeof value === "bigint";
const _isAbsent = (value: unknown): boolean => value === undefined || value === null;
const _own = (record: _Record, key: string): unknown =>
  Object.hasOwn(record, key) ? record[key] : undefined;
const _bare = (value: unknown): unknown =>
  _isRecord(value) && _standIns.has(value) ? Object.values(value)[0] : value;
const _truth = (value: unknown): boolean => Boolean(_bare(value));

function _kind(value: unknown): string {
  if (_isAbsent(value)) return value === null ? "null" : "missing";
  if (Array.isArray(value)) return "an array";
  if (_isRecord(value)) return "a record";
  return _isNumeric(value) ? "a number" : `a ${typeof value}`;
}

function _failKind(what: string, expected: string, found: unknown): never {
  return _fail(`${what} must be ${expected}, but it is ${_kind(found)}`);
}

function _string(value: unknown, what: string): string {
  const bare = _bare(value);
  return typeof bare === "string" ? bare : _failKind(what, "a string", bare);
}

function _number(value: unknown, what: string): number {
  const bare = _bare(value);
  return _isNumeric(bare) ? Number(bare) : _failKind(what, "a number", bare);
}

function _array(value: unknown, what: string): unknown[] {
  const bare = _bare(value);
  return Array.isArray(bare) ? bare : _failKind(what, "an array", bare);
}

function _asRecord(value: unknown, what: string): _Record {
  const bare = _bare(value);
  if (_isRecord(bare)) return bare;
  return _isRecord(value) ? value : _failKind(what, "a record", value);
}

function _text(value: unknown, what: string): string {
  const bare = _bare(value);
  if (Array.isArray(bare)) return _join(bare, ",", what);
  return _isAbsent(bare) || _isRecord(bare) ? _failKind(what, "a string", bare) : String(bare);
}

const _join = (parts: unknown[], separator: string, what: string): string =>
  parts.map((part) => (_isAbsent(_bare(part)) ? "" : _text(part, what))).join(separator);

function _parseJson(text: string): unknown {
  if (!/\d{16}/.test(text)) return JSON.parse(text);
  return JSON.parse(text, (_key: string, value: unknown, context?: { source?: string }) => {
    if (typeof value !== "number" || Math.abs(value) < 2 ** 53) return value;
    const digits = context?.source ?? _fail("This JavaScript engine would round a large integer");
    const exact = /^-?\d+$/.test(digits) ? BigInt(digits) : 0n;
    return exact > 2n ** 53n || exact < -(2n ** 53n) ? exact : value;
  });
}

function _writeJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(_writeJson).join(",")}]`;
  if (!_isRecord(value)) {
    return typeof value === "bigint" ? `${value}` : JSON.stringify(value ?? null);
  }
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  return `{${fields.map(([key, field]) => `${_writeJson(key)}:${_writeJson(field)}`).join(",")}}`;
}

// Expressions.

const _parameter = (value: unknown, name: string, fallback?: unknown): unknown =>
  value !== undefined
    ? value
    : (fallback ?? _fail(`\`${name}\` has no value: its argument is missing`));

const _assigned = (value: unknown, name: string): unknown =>
  value !== _UNASSIGNED ? value : _fail(`\`${name}\` has no value: its branch was not taken`);

function _field(base: unknown, key: string): unknown {
  if (Array.isArray(base)) return key === "length" ? base.length : undefined;
  if (!_isRecord(base)) _fail(`Cannot read the field \`${key}\` of a value that is ${_kind(base)}`);
  return Object.hasOwn(base, key) || !_standIns.has(base)
    ? _own(base, key)
    : _field(_bare(base), key);
}

const _index = (base: unknown, index: unknown): unknown =>
  _array(base, "The value before `[`")[_number(index, "An index")];

function _equal(left: unknown, right: unknown): boolean {
  const [a, b] = [_bare(left), _bare(right)];
  return _isNumeric(a) && _isNumeric(b) ? a <= b && a >= b : a === b;
}

const _arithmetic: Record<string, (a: number, b: number) => number | boolean> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
  "<": (a, b) => a < b,
  ">": (a, b) => a > b,
  "<=": (a, b) => a <= b,
  ">=": (a, b) => a >= b,
};

const _unary = (operator: string, operand: unknown): unknown =>
  operator === "!" ? !_truth(operand) : -_number(operand, "The operand of `-`");

function _binary(left: unknown, operator: string, right: unknown): unknown {
  if (operator === "==" || operator === "!=") return _equal(left, right) === (operator === "==");
  const [a, b] = [_bare(left), _bare(right)];
  if (operator === "+" && typeof a === "string" && typeof b === "string") return a + b;
  if (_isNumeric(a) && _isNumeric(b)) return _arithmetic[operator](Number(a), Number(b));
  return _fail(`\`${operator}\` cannot take ${_kind(a)} and ${_kind(b)}`);
}

function _arrange(count: number, written: _Arguments): unknown[] {
  const values = new Array<unknown>(count).fill(undefined);
  for (const [position, value] of written) if (position >= 0) values[position] = value;
  return values;
}

const _call = (ctx: ExecutionContext, callee: _Function, written: _Arguments): Promise<unknown> =>
  callee(ctx, ..._arrange(callee.length - 1, written));

/** If the calls overlap, the failure that is reported has the lowest index. */
async function _map(ctx: ExecutionContext, callee: _Function, overlap: boolean, input: unknown) {
  const elements = _array(input, "The last argument of map or filter");
  const started = overlap ? elements.map((element) => callee(ctx, element)) : [];
  void Promise.allSettled(started);
  const results: unknown[] = [];
  for (const [i, element] of elements.entries()) {
    results.push(await (started[i] ?? callee(ctx, element)));
  }
  return results;
}

async function _filter(ctx: ExecutionContext, callee: _Function, overlap: boolean, input: unknown) {
  const verdicts = await _map(ctx, callee, overlap, input);
  return _array(input, "").filter((_element, i) => _truth(verdicts[i]));
}

async function _reduce(ctx: ExecutionContext, callee: _Function, initial: unknown, input: unknown) {
  let accumulator = initial;
  for (const element of _array(input, "The last argument of reduce")) {
    accumulator = await callee(ctx, accumulator, element);
  }
  return accumulator;
}

async function _tool(ctx: ExecutionContext, name: string, fields: _Record): Promise<unknown> {
  if (!ctx.tools || !Object.hasOwn(ctx.tools, name)) _fail(`The context has no tool \`${name}\``);
  const bare = Object.entries(fields).map(([key, value]) => [key, _bare(value)]);
  return await ctx.tools[name](Object.fromEntries(bare));
}

// The edges of a run. A type is "string", "number", "boolean", [T] or {field: T}.

function _checkType(value: unknown, type: unknown, path: string): void {
  const expected = typeof type === "string" ? `a ${type}` : _kind(type);
  if (_kind(value) !== expected) _failKind(`The argument \`${path}\``, expected, value);
  if (Array.isArray(value) && Array.isArray(type)) {
    value.forEach((element, i) => _checkType(element, type[0], `${path}[${i}]`));
  } else if (_isRecord(value) && _isRecord(type)) {
    for (const key of Object.keys(type)) _checkType(_own(value, key), type[key], `${path}.${key}`);
  }
}

function _conform(result: unknown, type: unknown): unknown {
  if (_isRecord(type)) {
    if (!_isRecord(result)) return result;
    const conformed = ([key, field]: [string, unknown]) => [key, _conform(field, _own(type, key))];
    return Object.fromEntries(Object.entries(result).map(conformed));
  }
  const value = _isAbsent(type) ? result : _bare(result);
  return Array.isArray(value) && Array.isArray(type)
    ? value.map((e) => _conform(e, type[0]))
    : value;
}

/** `declared` is the JSON of each parameter's name and type, and of the return type. */
async function _enter(ctx: ExecutionContext, callee: _Function, declared: string, args: _Record) {
  const [parameters, returnType] = JSON.parse(declared) as [[string, unknown][], unknown];
  const values = parameters.map(([name, type]) => {
    const value = _own(args, name);
    if (value !== undefined && type !== null) _checkType(value, type, name);
    return value;
  });
  return _conform(await callee(ctx, ...values), returnType);
}

// Ops. Each takes its fields in order, and gives its results in order.

type _Field = [name: string, accepts: string, optional: boolean, fallback: string];
type _Op = { fields: _Field[]; results: string[]; standsIn: boolean };

const _conversions: Record<string, (value: unknown, what: string) => unknown> = {
  value: (
    value,
    what,
  ) => (_bare(value) === undefined ? _failKind(what, "given", undefined) : _bare(value)),
  string: _string,
  text: _text,
  number: _number,
  truth: _truth,
  array: _array,
  record: _asRecord,
};

function _defineOp(name: string, description: string) {
  const op = JSON.parse(description) as _Op;
  return async (ctx: ExecutionContext, written: _Arguments): Promise<unknown> => {
    const inputs = _arrange(op.fields.length, written).map((value, i) => {
      const [field, accepts, optional, fallback] = op.fields[i];
      if (accepts === "anything") return value;
      if (optional && _isAbsent(_bare(value))) return fallback || undefined;
      return _conversions[accepts](value, `The \`${field}\` of ${name}`);
    });
    const outputs = await _ops[name](...([...inputs, ctx] as never[]));
    const result = Object.fromEntries(op.results.map((key, i) => [key, outputs[i]]));
    if (op.standsIn) _standIns.add(result);
    return result;
  };
}

const _utf8 = (text: string): _Bytes => new Uint8Array(new TextEncoder().encode(text));
const _fromUtf8 = (bytes: ArrayBuffer | _Bytes): string => new TextDecoder().decode(bytes);
const _random = (length: number): _Bytes => crypto.getRandomValues(new Uint8Array(length));

function _toBase64(bytes: ArrayBuffer | _Bytes): string {
  const binary = Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join("");
  return btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function _fromBase64(value: unknown, what: string): _Bytes {
  const standard = _string(value, what).replaceAll("-", "+").replaceAll("_", "/");
  try {
    return Uint8Array.from(atob(standard), (character) => character.charCodeAt(0));
  } catch {
    return _fail(`${what} is not base64url`);
  }
}

const _privateKey = (curve: string, text: unknown): Promise<CryptoKey> =>
  crypto.subtle.importKey("pkcs8", _fromBase64(text, "A private key"), curve, true, _usages(curve));
const _usages = (curve: string): KeyUsage[] => (curve === "Ed25519" ? ["sign"] : ["deriveBits"]);
const _publicKey = async (curve: string, text: unknown): Promise<unknown> =>
  (await crypto.subtle.exportKey("jwk", await _privateKey(curve, text))).x;
const _aesKey = (text: string): Promise<CryptoKey> =>
  crypto.subtle.importKey("raw", _fromBase64(text, "An AES key"), "AES-GCM", false, [
    "encrypt",
    "decrypt",
  ]);

async function _keyPair(curve: string): Promise<unknown[]> {
  const pair = (await crypto.subtle.generateKey(curve, true, _usages(curve))) as CryptoKeyPair;
  const privateKey = _toBase64(await crypto.subtle.exportKey("pkcs8", pair.privateKey));
  return [await _publicKey(curve, privateKey), privateKey];
}

const _texts = (record: _Record | undefined, what: string): [string, string][] =>
  Object.entries(record ?? {})
    .filter(([, value]) => !_isAbsent(_bare(value)))
    .map(([name, value]) => [name, _text(value, what)]);

function _checkedUrl(host: string, subdomain: string, path: string): string {
  const name = subdomain ? `${subdomain}.${host}` : host;
  const isLabel = (label: string) => /^(?!-)[\w-]{1,63}(?<!-)$/.test(label);
  if (name.length > 253 || !name.split(".").every(isLabel)) {
    _fail("A `subdomain` must be DNS labels");
  }
  if (!/^($|[/?])/.test(path)) _fail("A `path` must be empty, or start with `/` or `?`");
  if (/\p{Cc}/u.test(path)) _fail("A `path` must have no control character");
  return `https://${name}${path.replaceAll("\\", "%5C").replaceAll("#", "%23")}`;
}

function _checkedHeaders(headers: _Record | undefined): Record<string, string> {
  const entries = _texts(headers, "A header's value");
  for (const [name, value] of entries) {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name) || /^(host|transfer-encoding)$/i.test(name)) {
      _fail("A request cannot set this header");
    }
    if (/[^\t -~\x80-\uffff]/.test(value)) _fail("A header's value has a control character");
  }
  return Object.fromEntries(entries.filter(([name]) => name.toLowerCase() !== "content-length"));
}

const _ops: Record<string, (...inputs: never[]) => unknown[] | Promise<unknown[]>> = {
  jsonParse: (text: string) => [_parseJson(text)],
  jsonStringify: (value: unknown) => [value === undefined ? value : _writeJson(value)],
  stringConcat: (parts: unknown[]) => [_join(parts, "", "Each of the `parts`")],
  stringIncludes: (haystack: unknown, needle: unknown) => [
    Array.isArray(haystack)
      ? haystack.some((element) => _equal(element, needle))
      : _string(haystack, "The `haystack`").includes(_text(needle, "The `needle`")),
  ],
  stringReplace(haystack: string, needle: string, replacement: string, all: unknown) {
    if (needle === "") _fail("The `needle` of stringReplace must not be empty");
    const replace = (all ?? true) ? "replaceAll" : "replace";
    return [haystack[replace](needle, replacement), haystack.split(needle).length - 1];
  },
  stringRegex(text: string, pattern: string) {
    const found = new RegExp(pattern).exec(text);
    return [found !== null, found ? [...found].slice(1) : []];
  },
  stringSplit: (text: string, delimiter: string) => [text.split(delimiter)],
  stringLower: (text: string) => [text.toLowerCase()],
  urlEncode: (text: string) => [encodeURIComponent(text)],
  base64urlEncode: (text: string) => [_toBase64(_utf8(text))],
  base64urlDecode: (encoded: string) => [_fromUtf8(_fromBase64(encoded, "The input"))],
  pick(record: _Record, keys: unknown[]) {
    const wanted = new Set(keys.map(_bare));
    return [Object.fromEntries(Object.entries(record).filter(([key]) => wanted.has(key)))];
  },
  merge(a: unknown, b: unknown, objects: unknown[] = []) {
    const records = [a, b, ...objects].filter((record) => !_isAbsent(_bare(record)));
    return [
      Object.fromEntries(
        records.flatMap((record) => Object.entries(_asRecord(record, "An input"))),
      ),
    ];
  },
  arrayAppend: (array: unknown[], element: unknown) => [[...array, element]],
  assert: (condition: boolean, message: unknown = "") => [
    condition ||
      _fail((_isRecord(message) ? "" : _text(message, "The `message`")) || "assertion failed"),
  ],
  doc: () => [],
  timestamp: () => [Date.now()],
  buildMultipartBody(fields: _Record | undefined, files: unknown[] = []) {
    const digits = Array.from(_random(16), (byte) => (byte % 36).toString(36)).join("");
    const boundary = `----SafescriptMultipartBoundary${digits}`;
    const open = (name: string) =>
      `--${boundary}\r\nContent-Disposition: form-data; name="${name}"`;
    const parts = _texts(fields, "A field").map(([name, value]) =>
      `${open(name)}\r\n\r\n${value}\r\n`
    );
    for (const file of files) {
      const part = (key: string) =>
        _text(_own(_asRecord(file, "A file"), key), `A file's \`${key}\``);
      parts.push(`${open(part("name"))}; filename="${part("filename")}"\r\n`);
      parts.push(`Content-Type: ${part("contentType")}\r\n\r\n${part("content")}\r\n`);
    }
    return [`${parts.join("")}--${boundary}--\r\n`, boundary];
  },
  async httpRequest(
    host: string,
    method: string,
    path = "",
    headers: _Record | undefined,
    body: string | undefined,
    subdomain = "",
    timeout = 10000,
    ctx: ExecutionContext,
  ) {
    if (!/^(GET|POST|PUT|PATCH|DELETE)$/i.test(method)) _fail("This `method` is not supported");
    if (!(timeout > 0 && timeout < 2 ** 31)) _fail("A `timeout` must be a positive number");
    const { fetch } = ctx;
    const response = await fetch(_checkedUrl(host, subdomain, path), {
      method: method.toUpperCase(),
      headers: _checkedHeaders(headers),
      body,
      redirect: "manual",
      signal: AbortSignal.timeout(Math.ceil(timeout)),
    });
    return [response.status, await response.text()];
  },
  sha256: async (data: string) => [_toBase64(await crypto.subtle.digest("SHA-256", _utf8(data)))],
  randomBytes: (length: number) => [
    length >= 0 && length <= 65536
      ? _toBase64(_random(length))
      : _fail("The `length` is out of range"),
  ],
  generateEd25519KeyPair: () => _keyPair("Ed25519"),
  generateX25519KeyPair: () => _keyPair("X25519"),
  ed25519PublicFromPrivate: async (key: string) => [await _publicKey("Ed25519", key)],
  x25519PublicFromPrivate: async (key: string) => [await _publicKey("X25519", key)],
  ed25519Sign: async (data: string, key: string) => [
    _toBase64(await crypto.subtle.sign("Ed25519", await _privateKey("Ed25519", key), _utf8(data))),
  ],
  aesGenerateKey: () => [_toBase64(_random(32))],
  async aesEncrypt(plaintext: string, key: string) {
    const iv = _random(12);
    const sealed = await crypto.subtle.encrypt(
      { name: "AES-GCM", iv },
      await _aesKey(key),
      _utf8(plaintext),
    );
    return [_toBase64(sealed), _toBase64(iv)];
  },
  async aesDecrypt(ciphertext: unknown, nonce: unknown, key: string) {
    const sealed = nonce === undefined && _isRecord(ciphertext)
      ? ciphertext
      : { ciphertext, iv: nonce };
    const cipher = { name: "AES-GCM", iv: _fromBase64(sealed.iv, "The `iv`") };
    const bytes = _fromBase64(sealed.ciphertext, "The `ciphertext`");
    return [_fromUtf8(await crypto.subtle.decrypt(cipher, await _aesKey(key), bytes))];
  },
  async x25519DeriveKey(mine: string, theirs: string, salt = "", info = "") {
    const { subtle } = crypto;
    const peer = await subtle.importKey(
      "raw",
      _fromBase64(theirs, "A public key"),
      "X25519",
      false,
      [],
    );
    const secret = await subtle.deriveBits(
      { name: "X25519", public: peer },
      await _privateKey("X25519", mine),
      256,
    );
    const hkdf = {
      name: "HKDF",
      hash: "SHA-256",
      salt: _fromBase64(salt, "The `salt`"),
      info: _utf8(info),
    };
    const material = await subtle.importKey("raw", secret, "HKDF", false, ["deriveBits"]);
    return [_toBase64(await subtle.deriveBits(hkdf, material, 256))];
  },
  exportIdentity(signing: unknown, encryption: unknown, keys: _Record = {}) {
    const part = (key: unknown, name: string) => ({
      privateKey: _string(key ?? _own(keys, name), name),
    });
    const identity = {
      signing: part(signing, "signingPrivateKey"),
      encryption: part(encryption, "encryptionPrivateKey"),
      algorithm: { signing: "Ed25519", keyExchange: "X25519", symmetric: "AES-GCM-256" },
    };
    return [_toBase64(_utf8(JSON.stringify(identity)))];
  },
  async importIdentity(exported: string) {
    const identity: unknown = JSON.parse(_fromUtf8(_fromBase64(exported, "An exported identity")));
    const signing = _field(_field(identity, "signing"), "privateKey");
    const encryption = _field(_field(identity, "encryption"), "privateKey");
    return [
      await _publicKey("Ed25519", signing),
      signing,
      await _publicKey("X25519", encryption),
      encryption,
    ];
  },
};

export {};
