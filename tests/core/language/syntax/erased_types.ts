import type { Row } from "./rows";
export interface Page<T = unknown> extends Base, Other<T> {
  readonly [key: string]: unknown;
  items?: T[]
  get size(): number;
  new (a: number): this;
  <U>(a: U, ...rest: [first: U, second?: U]): asserts a is U;
}
type Deep<in out T> = { -readonly [K in keyof T as `get${K & string}`]-?: T[K] extends (infer U extends string)[] ? U : never };
type Handler = | (({ a, b }: Row, c?) => void) | (new () => typeof import("x")) | -1 | unique symbol;
declare const args2: Map<string, Array<Array<number>>>;
declare function absent(a: number): void;
declare global { interface Window { a: `${number}` } }
assertEqual([typeof args2, typeof absent], ["undefined", "undefined"]);

function pick(this: void, a: string): string;
function pick<const T extends { length: number }>(this: void, a: T, b: number = 1, ...c: T[]): T | number { return a.length + b; }
assertEqual([pick<string>("ab"), pick.length], [3, 1]);

let definite!: number, sets: Array<Set<number>>= [];
const [one, two]: [number, number] = [1, 2];
const optional = (a?: number, { b }: { b: number } = { b: 2 }): (number | undefined)[] => [a, b];
const curried = async <T,>(a: T): Promise<() => T> => (): T => a;
assertEqual([optional(), (await curried(1))()], [[undefined, 2], 1]);

// What only looks like a type stays an expression.
assertEqual([one < two, two > one, one < two || two > one, one as number < two], [true, true, true, true]);
assertEqual((true ? (one) : two => two), 1);
assertEqual((true ? (a): number => a : null)(5), 5);
const type = 1, declare = 2, as = 3, namespace = 4;
assertEqual(type + declare + as + namespace, 10);
const found = { a: { b: 1 } } as const satisfies object;
(definite as any) = found!.a?.b! + <number>one;
assertEqual(definite, 2);

abstract class Base<T> implements Page<T>, Other {
  [key: string]: unknown;
  declare hidden: string;
  protected abstract missing: number;
  private static readonly made?: number = 1;
  public kept!: T;
  readonly = 2;
  abstract run(): void;
  describe?(): string;
  constructor();
  constructor(a?: number) {}
}
class Child extends Base<string> { public override async run<U>(): Promise<void> {} }
assertEqual([Object.keys(new Child), Base.made, "run" in Base.prototype], [["kept", "readonly"], 1, false]);
try { null!.a; } catch (error: unknown) { assert(error instanceof TypeError); }

// Patterns as the parameters of a function type.
type Rest = ({ a, b: c, ...others }: Base<string>) => void;
type Nested = ({ a: { b, ...c }, "d": [, e, , ...f], [Symbol.iterator]: g }?: any) => void;
type Untyped = [({ a }) => void, ([a, b]) => void, new (first: 1, ...[, a]: any) => void];
interface Handlers { on({ a, ...b }: any): void; ([, a]: any): void }
type NoPatterns = ({ a: string })[] | ({ a: 1; b(): void }) | ([a: string, b?: number] | null);
const picked = (({ a, ...others }) => others) as ({ a, ...others }: any) => object;
assertEqual(picked({ a: 1, b: 2 }), { b: 2 });
