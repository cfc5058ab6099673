#include "core/sandscript/compiler.h"

#include <optional>
#include <string>
#include <utility>

#include "core/base/source_text.h"
#include "core/base/utf8.h"
#include "core/builtins/shared_realm.h"
#include "core/sandscript/code_generator.h"
#include "core/sandscript/parser.h"
#include "core/sandscript/scope_analyzer.h"
#include "core/sandscript/source_code.h"
#include "core/vm/errors.h"

namespace sandglass::sandscript {
namespace {

constexpr size_t kMaxSourceBytes = size_t{1} << 30;
constexpr size_t kTypicalArenaBytes = size_t{48} * 1024;
constexpr size_t kTypicalOperandCount = 32;

// Whether reading `code` as TypeScript gets past `error`.
bool IsDueToTypeScript(SourceCode code, const CompileError& error) {
  if (code.typescript || error.code != ErrorCode::kSyntax) return false;
  code.typescript = true;
  try {
    Arena arena(kTypicalArenaBytes);
    NameTable names(arena);
    Parser(code, arena, names).ParseProgram(/*call_bare_function=*/true);
    return true;
  } catch (const CompileError& other) {
    if (other.message.starts_with("TypeScript")) return true;
    // A later fault on the same line is more likely to be the same one, misread.
    const size_t line_end = code.text.find_first_of("\r\n", error.offset);
    return other.offset > line_end;
  }
}

// Whether the fault is a colon in a statement that starts its line with a brace: an object that
// was meant as the result, but is read as a block.
bool IsDueToBareObject(const SourceCode& code, const CompileError& error) {
  if (!code.text.substr(error.offset).starts_with(':')) return false;
  for (size_t i = error.offset; i-- > code.start;) {
    const bool starts_line = i == code.start || code.text[i - 1] == '\n';
    if (starts_line && code.text[i] > ' ') return code.text[i] == '{';
  }
  return false;
}

Function& Parse(const SourceCode& code, const CompileOptions& options, Arena& arena,
                NameTable& names) {
  try {
    return *Parser(code, arena, names).ParseProgram(/*call_bare_function=*/!options.session_chunk);
  } catch (CompileError& error) {
    if (error.code == ErrorCode::kSyntax &&
        code.text.find("\n```", error.offset) != code.text.npos) {
      error.message += " If this is text before a code fence, send the fence alone.";
    } else if (IsDueToTypeScript(code, error)) {
      error.message +=
          " This looks like TypeScript: remove the types, or send the program as a .ts "
          "file or in a ```ts fence.";
    } else if (IsDueToBareObject(code, error)) {
      error.message +=
          " A '{' that starts a statement opens a block: put an object in parentheses.";
    }
    throw;
  }
}

std::unique_ptr<Module> Generate(const Function& program, std::string_view source,
                                 const CompileOptions& options, Arena& arena) {
  ModuleBuilder builder(SharedRealm(), {.source = source,
                                        .target = options.target,
                                        .stepping = options.session_chunk,
                                        .max_instructions = MaxInstructions(source.size())});
  ModuleContext context{.builder = builder,
                        .arena = arena,
                        .source = source,
                        .stepping = options.session_chunk,
                        .spare_exits = ExpansionBudget(source.size()),
                        .jump_searches = SearchBudget(source.size()),
                        .operands = std::pmr::vector<Operand>(arena.resource())};
  context.operands.reserve(kTypicalOperandCount);
  try {
    return builder.Finish(CodeGenerator(context, program, Value()).Generate());
  } catch (const Abort& abort) {
    Refuse(abort.code, context.position, {abort.message});
  }
}

std::vector<uint32_t> TopLevelStatements(const Function& program) {
  std::vector<uint32_t> positions;
  for (const Node* statement : program.body) {
    if (CodeGenerator::IsStep(*statement)) positions.push_back(statement->start);
  }
  return positions;
}

}  // namespace

Result<CompiledScript> Compile(std::string_view source, const CompileOptions& options) {
  if (source.size() > kMaxSourceBytes) {
    return Failure{.code = ErrorCode::kLimit, .message = "The source is larger than 1 GiB."};
  }
  if (const size_t valid = ValidUtf8Length(source); valid < source.size()) {
    return FailureAt(ErrorCode::kSyntax, "The source is not valid UTF-8. Save it as UTF-8.",
                     source.substr(0, valid), valid);
  }
  try {
    SourceCode code = FindCode(source);
    code.typescript |= options.typescript;
    Arena arena(kTypicalArenaBytes);
    NameTable names(arena);
    Function& program = Parse(code, options, arena, names);
    CompiledScript script;
    script.global_uses = ScopeAnalyzer(arena, names, options.session_chunk).Analyze(program);
    script.module = Generate(program, source, options, arena);
    if (options.session_chunk) script.top_level_statements = TopLevelStatements(program);
    return script;
  } catch (CompileError& error) {
    return FailureAt(error.code, std::move(error.message), source, error.offset);
  }
}

}  // namespace sandglass::sandscript
