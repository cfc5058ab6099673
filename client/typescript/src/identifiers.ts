// Names for tools that a program can write without quotes.

const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;

/** What a namespace must not be: a reserved word, or a global that programs need. */
export const RESERVED_GLOBALS: ReadonlySet<string> = new Set(
  `arguments await break case catch class const continue debugger default delete do else enum eval
  export extends false finally for function if implements import in instanceof interface let new
  null package private protected public return static super switch this throw true try typeof
  undefined var void while with yield __proto__ args console globalThis Array BigInt Boolean Date
  Error Infinity JSON Map Math NaN Number Object Promise Reflect RegExp Set String Symbol
  URL`.split(/\s+/),
);
export const RESERVED_METHODS: ReadonlySet<string> = new Set([
  "__proto__",
  "new",
  "then",
  "toJSON",
]);

export function isIdentifier(name: string): boolean {
  return IDENTIFIER.test(name);
}

/** An identifier like `name` that is not yet in `taken`, to which it is added. */
export function claimIdentifier(name: string, taken: Set<string>): string {
  const unaccented = name.normalize("NFKD").replace(/[\u0300-\u036f]/g, "");
  const stem = unaccented.replace(/[^\w$]+/g, "_").replace(/^(?=\d|$)/, "_");
  let identifier = stem;
  for (let suffix = 2; taken.has(identifier); suffix++) identifier = `${stem}_${suffix}`;
  taken.add(identifier);
  return identifier;
}

/** A name that is fine as it is keeps it, and the order of the names makes no difference. */
export function identifiersFor(
  names: string[],
  reserved: ReadonlySet<string>,
): Map<string, string> {
  const fine = new Set(names.filter((name) => isIdentifier(name) && !reserved.has(name)));
  const taken = new Set([...reserved, ...fine]);
  const sorted = [...new Set(names)].sort();
  return new Map(
    sorted.map((name) => [name, fine.has(name) ? name : claimIdentifier(name, taken)]),
  );
}
