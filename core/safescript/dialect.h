// How a target language spells what the transpiler writes. Both runtimes have the same functions,
// so expressions differ in little but these. In a template, $0, $1… stand for its parts.

#pragma once

#include <string_view>

#include "core/safescript/transpiler.h"

namespace sandglass::safescript {

struct Dialect {
  TargetLanguage language;
  const char* runtime;
  // Keywords, and globals that the runtime uses, each between spaces. The runtime's own names all
  // start with an underscore.
  std::string_view reserved_words;
  std::string_view indent;
  std::string_view true_literal;
  std::string_view false_literal;

  // Expressions.
  std::string_view record;        // Fields.
  std::string_view record_field;  // Key, value.
  std::string_view conditional;   // Condition, value if true, value if false.
  std::string_view parameter;     // Name.

  // Lines.
  std::string_view constant;       // Name, value.
  std::string_view function;       // Name, parameters after the context.
  std::string_view part_function;  // Name: a function of no parameters, within another.
  std::string_view declaration;    // Name.
  std::string_view assignment;     // Name, value.
  std::string_view guard;          // Name, literal.
  std::string_view return_value;   // Value.
  std::string_view block_end;      // Empty if indentation ends a block.
};

const Dialect& DialectOf(TargetLanguage language);

}  // namespace sandglass::safescript
