#include "core/safescript/dialect.h"

// The files in runtimes/.
extern const char kSandglassTypeScriptRuntime[];
extern const char kSandglassPythonRuntime[];

namespace sandglass::safescript {
namespace {

constexpr Dialect kTypeScript = {
    .language = TargetLanguage::kTypeScript,
    .runtime = kSandglassTypeScriptRuntime,
    .reserved_words =
        " arguments await break case catch class const continue debugger default delete do enum "
        "eval export extends finally for function implements in instanceof interface let new null "
        "package private protected public static super switch this throw try typeof var void while "
        "with yield AbortSignal Array BigInt Boolean Date Error ExecutionContext JSON Math Number "
        "Object Promise RegExp SafescriptError Set String Symbol TextDecoder TextEncoder "
        "Uint8Array WeakSet atob btoa crypto encodeURIComponent globalThis undefined ",
    .indent = "  ",
    .true_literal = "true",
    .false_literal = "false",
    .record = "{$0}",
    // A computed key is an own field, even if it is __proto__.
    .record_field = "[$0]: $1",
    .conditional = "(_truth($0) ? $1 : $2)",
    .parameter = "$0: unknown",
    .constant = "const $0 = $1;",
    .function = "async function $0(_ctx: ExecutionContext$1): Promise<unknown> {",
    .part_function = "async function $0(): Promise<unknown> {",
    .declaration = "let $0: unknown;",
    .assignment = "$0 = $1;",
    .guard = "if (Object.is($0, $1)) {",
    .return_value = "return $0;",
    .block_end = "}",
};

constexpr Dialect kPython = {
    .language = TargetLanguage::kPython,
    .runtime = kSandglassPythonRuntime,
    .reserved_words =
        " False None True and assert async await break class continue def del elif except finally "
        "for global in is lambda nonlocal not or pass raise try while with yield BaseException "
        "Exception ExecutionContext SafescriptError ValueError abs bool bytes chr dict divmod "
        "enumerate float format int isinstance iter len list max next object ord range repr "
        "sorted str ",
    .indent = "    ",
    .true_literal = "True",
    .false_literal = "False",
    .record = "_record({$0})",
    .record_field = "$0: $1",
    .conditional = "($1 if _truth($0) else $2)",
    .parameter = "$0",
    .constant = "$0 = $1",
    .function = "async def $0(_ctx$1):",
    .part_function = "async def $0():",
    .declaration = "$0 = None",
    .assignment = "$0 = $1",
    .guard = "if $0 is $1:",
    .return_value = "return $0",
    .block_end = "",
};

}  // namespace

const Dialect& DialectOf(TargetLanguage language) {
  return language == TargetLanguage::kPython ? kPython : kTypeScript;
}

}  // namespace sandglass::safescript
