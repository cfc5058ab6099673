// A module as it was written. The parser makes it, and the resolver and inference fill in the
// fields that say so. All that it points to is in an Arena.

#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "core/safescript/compile_error.h"
#include "core/safescript/operator.h"
#include "core/safescript/text_table.h"

namespace sandglass::safescript {

struct Type {
  enum class Kind : uint8_t {
    kString,
    kNumber,
    kBoolean,
    kArray,
    kRecord,
    kUnknown,  // After inference, only a type that was too large to write.
  };
  struct Field {
    TextId name;
    Type* type;
  };

  Kind kind = Kind::kUnknown;
  uint32_t height = 1;      // Kept only for declared types.
  Type* element = nullptr;  // Of an array; or, during inference, what an unknown is bound to.
  std::span<Field> fields;
};

// What a name stands for.
struct Binding {
  enum class Kind : uint8_t {
    kOp,        // Nothing that the module declares.
    kVariable,  // `index` counts parameters, and then locals in order of first assignment.
    kFunction,  // An index into the module's functions.
    kImport,    // An index into the module's imported names.
  };

  Kind kind = Kind::kOp;
  bool ahead = false;  // A variable that is read above its first assignment.
  uint32_t index = 0;
};

struct Expression;

// An operand, an element, a record's field or an argument.
struct Part {
  TextId key = kNone;
  Expression* value = nullptr;
};

struct Expression {
  enum class Kind : uint8_t {
    kNumber,
    kString,
    kBoolean,
    kName,
    kArray,
    kRecord,
    kField,  // parts[0].text
    kIndex,
    kUnary,
    kBinary,
    kConditional,
    kCall,      // function(parts), whose keys are all kNone if the arguments are positional.
    kOverride,  // override(function, {parts})
    kMap,       // The parts are the array,
    kFilter,
    kReduce,  // or the initial value and the array.
  };

  Expression(Kind kind, uint32_t offset, std::span<Part> parts, Expression* function)
      : kind(kind), offset(offset), function(function), parts(parts) {
    if (function != nullptr) height = function->height + 1;
    for (const Part& part : parts) height = std::max(height, part.value->height + 1);
  }

  bool IsLiteral() const { return kind <= Kind::kBoolean; }
  bool HasPositionalArguments() const { return !parts.empty() && parts[0].key == kNone; }
  Expression& operand(size_t index) const { return *parts[index].value; }

  Kind kind;
  Operator op = {};
  bool named_arguments = false;  // Tells `f({})` from `f()`.
  bool is_label = false;         // From the resolver: a `doc` target, which is never evaluated.
  uint32_t offset;
  uint32_t height = 1;  // Bounds the depth of every walk.
  TextId text = kNone;
  Binding binding;    // From the resolver.
  double number = 0;  // Or a boolean, as 0 or 1.
  // The children are constant, so that none can be added that `height` does not count.
  Expression* const function;
  const std::span<Part> parts;
};

struct Statement {
  enum class Kind : uint8_t { kAssignment, kCall, kIf, kReturn };

  Kind kind;
  bool has_else = false;
  uint32_t offset = 0;
  TextId name = kNone;
  uint32_t variable = kNone;    // From the resolver.
  Expression* value = nullptr;  // Or the condition.
  std::span<Statement> then_block;
  std::span<Statement> else_block;
};

struct ParameterSyntax {
  TextId name;
  uint32_t offset;
  Type* declared_type = nullptr;
  Expression* default_value = nullptr;
  Type* type = nullptr;  // Declared, or from inference.
};

struct FunctionSyntax {
  // The name or override that `function` comes to, through any locals.
  const Expression& Denoted(const Expression& function) const {
    const bool local = function.kind == Expression::Kind::kName &&
                       function.binding.kind == Binding::Kind::kVariable;
    return local ? *held_functions[function.binding.index] : function;
  }
  // The position of the parameter, or kNone.
  uint32_t FindParameter(TextId parameter) const {
    for (uint32_t i = 0; i < parameters.size(); ++i) {
      if (parameters[i].name == parameter) return i;
    }
    return kNone;
  }

  TextId name;
  uint32_t offset;
  std::span<ParameterSyntax> parameters;
  Type* declared_return_type = nullptr;
  Type* return_type = nullptr;  // Declared, or from inference.
  std::span<Statement> body;
  Expression* result = nullptr;
  // From the resolver. For each variable, the function that it holds, or null if it holds data.
  std::span<const Expression*> held_functions;
};

struct ImportedName {
  TextId name;   // In the module that defines it.
  TextId alias;  // In the importer.
  uint32_t offset;
};

struct ImportSyntax {
  uint32_t begin;
  uint32_t end;
  uint32_t first_name;
  uint32_t name_count;
  TextId specifier;
  Expression* perms = nullptr;
  TextId hash = kNone;
};

struct ModuleSyntax {
  std::span<const ImportedName> NamesOf(const ImportSyntax& import) const {
    return std::span(imported_names).subspan(import.first_name, import.name_count);
  }

  SourceFile file;
  std::vector<ImportSyntax> imports;
  std::vector<ImportedName> imported_names;
  std::vector<FunctionSyntax> functions;
  std::vector<const Expression*> docs;  // The record of each top-level `doc`.
  // Whether it has a construct that the classic normal form cannot tell from another.
  bool ambiguous = false;
};

}  // namespace sandglass::safescript
