#include "core/safescript/normal_form.h"

#include <optional>

#include "core/base/digest.h"
#include "core/safescript/lexer.h"
#include "core/safescript/op_table.h"
#include "core/safescript/replacement_links.h"
#include "core/vm/number_text.h"

namespace sandglass::safescript {
namespace {

using Kind = Expression::Kind;

constexpr std::string_view kExactFormHeading = "#exact\n";

class NormalFormWriter {
 public:
  NormalFormWriter(const ModuleSyntax& module, const TextTable& texts, bool exact)
      : module_(module), texts_(texts), exact_(exact) {
    out_.reserve(module.file.text.size() * 2);
  }

  // Nothing if the classic form was asked for, and turns out not to suffice.
  std::optional<std::string> Write(const ReplacementLinks& links) {
    if (exact_) out_ += kExactFormHeading;
    for (const ImportSyntax& import : module_.imports) WriteImport(import);
    for (const FunctionSyntax& function : module_.functions) WriteFunction(function);
    if (exact_) out_ += links.text;
    if (!exact_ && needs_exact_) return std::nullopt;
    if (!out_.empty()) out_.pop_back();
    return std::move(out_);
  }

 private:
  template <typename Items, typename WriteItem>
  void Join(const Items& items, std::string_view separator, WriteItem write) {
    bool first = true;
    for (const auto& item : items) {
      if (!first) out_ += separator;
      first = false;
      write(item);
    }
  }

  void WriteImport(const ImportSyntax& import) {
    out_ += import.name_count > 1 ? "import { " : "import ";
    Join(module_.NamesOf(import), ", ", [this](const ImportedName& name) {
      out_ += texts_[name.name];
      if (name.alias != name.name) out_.append(" as ").append(texts_[name.alias]);
    });
    out_ += import.name_count > 1 ? " } from " : " from ";
    WriteImportString(import.specifier);
    if (import.perms != nullptr) {
      out_ += " perms ";
      WriteValue(*import.perms);
    }
    if (import.hash != kNone) {
      out_ += " hash ";
      WriteImportString(import.hash);
    }
    out_ += '\n';
  }

  // The classic form escapes nothing here.
  void WriteImportString(TextId text) {
    const std::string literal = StringLiteral(texts_[text]);
    if (literal.size() != texts_[text].size() + 2) needs_exact_ = true;
    out_ += literal;
  }

  void WriteFunction(const FunctionSyntax& function) {
    function_ = &function;
    out_.append(texts_[function.name]).append("=(");
    Join(function.parameters, ",", [&](const ParameterSyntax& parameter) {
      WriteVariable(&parameter - function.parameters.data());
      out_ += ':';
      WriteType(*parameter.type);
      if (parameter.default_value != nullptr) WriteDefault(*parameter.default_value);
    });
    out_ += "):";
    WriteType(*function.return_type);
    out_ += "=>{$";
    WriteBlock(function.body);
    out_ += ";return ";
    WriteValue(*function.result);
    out_ += "}\n";
  }

  void WriteDefault(const Expression& value) {
    out_ += '=';
    if (value.kind != Kind::kString) return WriteValue(value);
    out_ += '"';
    for (const char c : texts_[value.text]) {
      if (c == '\\' || c == '"') out_ += '\\';
      out_ += c;
    }
    out_ += '"';
  }

  void WriteType(const Type& type) {
    constexpr std::string_view kEndings[] = {"string", "number", "boolean", "[]", "}", "?"};
    if (type.kind == Type::Kind::kArray) WriteType(*type.element);
    if (type.kind == Type::Kind::kRecord) out_ += '{';
    Join(type.fields, ",", [this](const Type::Field& field) {
      WriteKey(field.name);
      WriteType(*field.type);
    });
    out_ += kEndings[static_cast<size_t>(type.kind)];
  }

  void WriteBlock(std::span<const Statement> block) {
    Join(block, ";", [this](const Statement& statement) {
      if (statement.kind == Statement::Kind::kAssignment) {
        WriteVariable(statement.variable);
        out_ += '=';
      }
      if (statement.kind == Statement::Kind::kReturn) out_ += "return ";
      if (statement.kind == Statement::Kind::kIf) out_ += "if ";
      WriteValue(*statement.value);
      if (statement.kind != Statement::Kind::kIf) return;
      out_ += '{';
      WriteBlock(statement.then_block);
      if (statement.has_else) out_ += "} else{";
      WriteBlock(statement.else_block);
      out_ += '}';
    });
  }

  void WriteVariable(size_t variable) {
    const size_t parameter_count = function_->parameters.size();
    out_ += variable < parameter_count ? "_p" : "_v";
    out_ += std::to_string(variable < parameter_count ? variable : variable - parameter_count);
  }

  void WriteKey(TextId key) {
    if (exact_) {
      out_ += StringLiteral(texts_[key]);
    } else {
      out_ += texts_[key];
    }
    out_ += ':';
  }

  void WriteName(const Expression& name) {
    if (name.binding.kind == Binding::Kind::kVariable) return WriteVariable(name.binding.index);
    if (exact_) out_ += '@';
    out_ += texts_[name.text];
  }

  void WriteParts(std::string_view opening, const Expression& value, std::string_view separator,
                  std::string_view closing) {
    out_ += opening;
    Join(value.parts, separator, [this](const Part& part) {
      if (part.key != kNone) WriteKey(part.key);
      WriteValue(*part.value);
    });
    out_ += closing;
  }

  void WriteValue(const Expression& value) {
    switch (value.kind) {
      case Kind::kNumber:
      case Kind::kString:
      case Kind::kBoolean:
        return WriteLiteral(value);
      case Kind::kName:
        return WriteName(value);
      case Kind::kArray:
        return WriteParts("[", value, ",", "]");
      case Kind::kRecord:
        return WriteParts("{", value, ",", "}");
      case Kind::kField:
        WriteParts("", value, "", ".");
        out_ += texts_[value.text];
        return;
      case Kind::kIndex:
        return WriteParts("", value, "[", "]");
      case Kind::kUnary:
        return WriteParts(value.op == Operator::kNot ? "(!" : "(-", value, "", ")");
      case Kind::kBinary:
        return WriteParts("(", value, TextOf(value.op), ")");
      case Kind::kConditional:
        return WriteConditional(value);
      case Kind::kCall:
        return WriteCall(value);
      case Kind::kOverride:
        return WriteForm("override(", value, ",{", "})");
      case Kind::kMap:
        return WriteForm("map(", value, ",", ")");
      case Kind::kFilter:
        return WriteForm("filter(", value, ",", ")");
      case Kind::kReduce:
        return WriteForm("reduce(", value, ",", ")");
    }
  }

  void WriteLiteral(const Expression& literal) {
    NumberBuffer buffer;
    if (literal.kind == Kind::kNumber) out_ += FormatNumber(literal.number, buffer);
    if (literal.kind == Kind::kString) out_ += StringLiteral(texts_[literal.text]);
    if (literal.kind == Kind::kBoolean) out_ += literal.number != 0 ? "true" : "false";
  }

  void WriteConditional(const Expression& conditional) {
    constexpr std::string_view kPrefixes = "(?:";
    for (size_t i = 0; i < kPrefixes.size(); ++i) {
      out_ += kPrefixes[i];
      WriteValue(conditional.operand(i));
    }
    out_ += ')';
  }

  void WriteForm(std::string_view name, const Expression& form, std::string_view opening,
                 std::string_view closing) {
    out_ += name;
    WriteValue(*form.function);
    WriteParts(opening, form, ",", closing);
  }

  void WriteCall(const Expression& call) {
    const Expression& written = *call.function;
    WriteValue(written);
    const bool direct =
        written.kind == Kind::kName && written.binding.kind != Binding::Kind::kVariable;
    if (direct && call.parts.empty()) {
      out_ += "()";
      return;
    }
    const Expression& denoted = function_ != nullptr ? function_->Denoted(written) : written;
    const Expression& callee = denoted.kind == Kind::kOverride ? *denoted.function : denoted;
    out_ += "({";
    Join(call.parts, ",", [&](const Part& argument) {
      WriteArgumentKey(callee, argument.key, &argument - call.parts.data());
      WriteValue(*argument.value);
    });
    out_ += "})";
  }

  void WriteArgumentKey(const Expression& callee, TextId key, size_t position) {
    if (callee.binding.kind == Binding::Kind::kFunction) {
      needs_exact_ = true;
      const FunctionSyntax& function = module_.functions[callee.binding.index];
      if (key != kNone) position = function.FindParameter(key);
      if (position < function.parameters.size()) {
        out_.append("#").append(std::to_string(position)).append(":");
        return;
      }
    }
    if (key != kNone) return WriteKey(key);
    const Op* op =
        callee.binding.kind == Binding::Kind::kOp ? FindOp(texts_[callee.text]) : nullptr;
    if (op != nullptr && op->traits == Op::kTakesBare) {
      const std::string_view name = op->field(0).name;
      out_.append(exact_ ? StringLiteral(name) : std::string(name)).append(":");
    } else {
      out_.append("__arg").append(std::to_string(position)).append(":");
    }
  }

  const ModuleSyntax& module_;
  const TextTable& texts_;
  const bool exact_;
  bool needs_exact_ = false;
  const FunctionSyntax* function_ = nullptr;  // Null in the `perms` of an import.
  std::string out_;
};

}  // namespace

std::string NormalForm(const ModuleSyntax& module, const TextTable& texts) {
  const ReplacementLinks links = FindReplacementLinks(module, texts);
  if (!module.ambiguous && links.implied) {
    std::optional<std::string> classic =
        NormalFormWriter(module, texts, /*exact=*/false).Write(links);
    if (classic) return std::move(*classic);
  }
  return *NormalFormWriter(module, texts, /*exact=*/true).Write(links);
}

std::string NormalizedHash(const ModuleSyntax& module, const TextTable& texts) {
  return "sha256:" + ToHex(Sha256(NormalForm(module, texts)));
}

}  // namespace sandglass::safescript
