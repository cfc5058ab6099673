#include "tests/core/differential/program_generator.h"

#include <random>
#include <span>
#include <string_view>

namespace sandglass {
namespace {

// `tick` bounds all loops and recursion. `see` records a value without running any script.
constexpr std::string_view kOpening = R"(
const seen = [], later = [];
let ticks = 0;
const tick = () => ticks++ < 10;
const show = (v, depth) => typeof v === "function" ? "f:" + (typeof v.name === "string" && v.name)
  : Object.is(v, -0) ? "-0" : typeof v !== "object" || v === null ? typeof v + ":" + String(v)
  : v instanceof Error ? v.name : depth > 2 ? "..."
  : "{" + Object.entries(Object.getOwnPropertyDescriptors(v)).map(([k, d]) => k + "=" + show(d.value, depth + 1)) + "}";
const see = (v) => (seen.push(show(v, 0)), v);
const watched = (...values) => ({
  [Symbol.iterator]() { return this; },
  next() { see("next"); return { done: values.length === 0, value: values.shift() }; },
  return() { see("closed"); return {}; },
});
let a = 1, b = "2", c = [3, 4], d = { x: 5, y: 6 };
const o = { x: 1, m(v) { return see([this === o, v]); } };
)";

constexpr std::string_view kEnding = R"(
for (const f of later.slice()) try { see(f()); } catch (e) { see(e); }
see([a, b, c, d, o]);
const result = seen.join(" ");
return result;
)";

// In a rule, $E is an expression, $S a statement, $V a variable, $T an assignment target and $O an
// operator. $N is a variable too, but the same one throughout the rule. These change the context
// for the rest of the rule: @l enters a loop, and @f, @a, @g and @b a function that is plain,
// async, a generator or both. A rule that starts with ?l, ?a, ?g or ?f applies only in such a
// context.
constexpr std::string_view kAtoms[] = {
    "$V", "$V",   "$V",        "$V",         "$V",    "$V",  "0",   "1",
    "2",  "(-1)", "0.5",       "2147483647", "(-0)",  "NaN", "'x'", "'1'",
    "''", "null", "undefined", "true",       "false", "o.x", "[]",  "[1, 2]",
};

constexpr std::string_view kOperators[] = {
    "+", "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", ">>>", "&&", "||", "??",
};

constexpr std::string_view kTargets[] = {"$V", "$V", "$V", "$V", "o.x", "o[$V]", "see(o).y"};

// An object pattern starts with a variable: V8, unlike the standard, evaluates a member there
// before it refuses null.
constexpr std::string_view kExpressions[] = {
    "($E $O $E)",
    "($E $O $E)",
    "($E < $E)",
    "($E >= $E)",
    "($E === $E)",
    "($E != $E)",
    "($E == null)",
    "(!$E)",
    "(- $E)",
    "(~$E)",
    "(+ $E)",
    "(typeof $E)",
    "(typeof $E === 'number')",
    "(void $E)",
    "($T = $E)",
    "($T = $E)",
    "($T $O= $E)",
    "($T++)",
    "(--$T)",
    "($E ? $E : $E)",
    "($E, $E)",
    "see($E)",
    "see($E)",
    "o.m($E, $E)",
    "o.m(...[$E], $E)",
    "($E)?.x",
    "$V?.[$E]?.y",
    "o.n?.($E)",
    "[$E, $E]",
    "[$E, , ...watched($E)]",
    "({ x: $E, y: $E })",
    "({ $V, [$E]: $E, ...$E })",
    "`${$E}-${$E}`",
    "((s, ...v) => v)`${$E}${$E}`",
    "(delete o[$E])",
    "($E in o)",
    "([$T, $T = $E] = [$E, $E])",
    "([$T = $E, ...$T] = watched($E, $E))",
    "([$T] = watched($E, $E))",
    "({ x: $V, y: $T = $E, ...$T } = $E)",
    "later.push(@f() => $E)",
    "later.push(() => $V)",
    "later.push(() => $V++)",
    "(($N) => (later.push(() => $N), $N = 3))($E)",
    "(@f() => $E)()",
    "(@f($N = $E) => { $S return $E; })()",
    "(@ffunction ([$N], e = () => $N) { var $N = $E; return [$N, e()]; })([1])",
    "[$E, $E].map(@f($V) => $E)",
    "({ get x() { @freturn $E; } }).x",
    "[...(function* () { @g$S yield $E; $S })()]",
    "(([v]) => v)((function* () { @gtry { $S yield $E; } finally { see('ends'); } })())",
    "new (class { @fx = $E; #p = $E; constructor($V) { $S this.y = this.#p; } })(7)",
    ("new (class extends (class { m() { return this.x; } }) { @fx = $E; m() { return [super.m(), "
     "$E]; } })().m()"),
    "?a(await $E)",
    "?a(await (async () => { @a$S return $E; })())",
    "?g(yield $E)",
    "?g(yield* watched($E))",
};

constexpr std::string_view kStatements[] = {
    "see($E);",
    "see($E);",
    "see($E);",
    "$E;",
    "$T = $E;",
    "$T $O= $E;",
    "$T++;",
    "[$T, $T] = [$E, $E];",
    "if ($E) { $S }",
    "if ($E && $E || !$E) { $S } else if ($E) { $S } else { $S }",
    "{ let $V = 8; $S $S }",
    "{ let $V = $E; $S $S }",
    "{ $S const $V = $E; $S }",
    "{ let $V; $S $S }",
    "{ const [$V = $E] = watched($E); $S }",
    "{ let { x: $V = $E } = { x: $E }; $S }",
    "{ see(f()); let $V = 9; see(f()); function f() { @freturn tick() && $E; } }",
    ("{ let $V = 9; $S later.push(f); function f() { @freturn [$E, g()]; } function g() { return "
     "$E; } }"),
    "for (let $N = 0; tick() && $N < 3; $N++) { @l$S $S }",
    "for (let $V = 0; ($E, tick()); $E) { @l$S }",
    "while (tick() && $E) { @l$S $S }",
    "do { @l$S } while ($E && tick());",
    "for (const $V of watched(1, 2)) { @l$S $S }",
    "for ($T of [$E, $E]) { @l$S }",
    "for (let [$V = $E] of [[], [1]]) { @l$S }",
    "for (const $V in { p: 1, q: 2 }) { @l$S }",
    "switch ($E) { case $E: $S case 1: $S break; default: $S case $E: $S }",
    "switch ($E) { case 0: let $V = 1; $S case 1: $S }",
    "try { $S $S } catch ($N) { $N = !see($N); $S }",
    "try { $S $S } finally { $S }",
    "try { $S throw $E; } catch (e) { see(e); $S } finally { $S }",
    "?lif ($E) break;",
    "?lif ($E) continue;",
    "?lbreak;",
    "?fif ($E) return $E;",
    "?freturn $E;",
    ("?afor await (const $V of (async function* () { @btry { yield $E; $S } finally { see('ends'); "
     "} })()) { see('turn'); if (tick()) break; }"),
    "?afor await (const $V of watched(1, 2)) { @l$S }",
};

constexpr int kStatementsPerProgram = 6;
constexpr int kMaxDepth = 4;

class Generator {
 public:
  explicit Generator(uint32_t seed) : random_(seed) {}

  std::string Program() {
    text_ = kOpening;
    for (int i = 0; i < kStatementsPerProgram; ++i) {
      Expand("try { $S } catch (e) { see(e); }\n", {.is_async = true});
    }
    return text_.append(kEnding);
  }

 private:
  struct Context {
    int depth = 0;
    bool in_loop = false;
    bool in_function = false;
    bool is_async = false;
    bool is_generator = false;
  };

  static bool Permits(const Context& context, char letter) {
    switch (letter) {
      case 'l':
        return context.in_loop;
      case 'a':
        return context.is_async;
      case 'g':
        return context.is_generator;
      default:
        return context.in_function;
    }
  }

  static Context Enter(Context context, char letter) {
    context.in_loop = letter == 'l';
    if (context.in_loop) return context;
    context.in_function = true;
    context.is_async = letter == 'a' || letter == 'b';
    context.is_generator = letter == 'g' || letter == 'b';
    return context;
  }

  char AnyVariable() { return static_cast<char>('a' + random_() % 4); }

  void ExpandOneOf(std::span<const std::string_view> rules, Context context) {
    for (;;) {
      const std::string_view rule = rules[random_() % rules.size()];
      const bool is_conditional = rule.starts_with('?') && rule[1] != '?';
      if (!is_conditional) return Expand(rule, context);
      if (Permits(context, rule[1])) return Expand(rule.substr(2), context);
    }
  }

  void ExpandSymbol(char symbol, Context context) {
    const bool is_leaf = ++context.depth > kMaxDepth;
    switch (symbol) {
      case 'V':
        text_ += AnyVariable();
        return;
      case 'O':
        return ExpandOneOf(kOperators, context);
      case 'T':
        return ExpandOneOf(kTargets, context);
      case 'S':
        return is_leaf ? Expand("see($V);", context) : ExpandOneOf(kStatements, context);
      default:
        if (is_leaf || random_() % 3 == 0) return ExpandOneOf(kAtoms, context);
        return ExpandOneOf(kExpressions, context);
    }
  }

  void Expand(std::string_view rule, Context context) {
    const char named = AnyVariable();
    for (size_t i = 0; i < rule.size(); ++i) {
      if (rule[i] == '@') {
        context = Enter(context, rule[++i]);
      } else if (rule[i] != '$' || rule[i + 1] == '{') {
        text_ += rule[i];
      } else if (rule[++i] == 'N') {
        text_ += named;
      } else {
        ExpandSymbol(rule[i], context);
      }
    }
  }

  std::mt19937 random_;
  std::string text_;
};

}  // namespace

std::string GenerateProgram(uint32_t seed) {
  return Generator(seed).Program();
}

}  // namespace sandglass
