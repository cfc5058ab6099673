#include "core/safescript/pipeline.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/base/json_text.h"
#include "core/safescript/custom_ops.h"
#include "core/safescript/lexer.h"

namespace sandglass::safescript {
namespace {

// The pipeline's own locals start with this, and so inputs may not.
constexpr std::string_view kLocalPrefix = "_";

// With no `)`, `=` or comment, and no comma outside braces, it cannot reach past its parameter.
bool StaysWithinParameter(std::string_view type) {
  int depth = 0;
  for (const char c : type) {
    depth += (c == '{') - (c == '}');
    const bool allowed = IsWord(std::string{'_', c}) || (c == ',' && depth > 0) ||
                         std::string_view("{}[]: ").find(c) != std::string_view::npos;
    if (!allowed || depth < 0) return false;
  }
  return depth == 0;
}

}  // namespace

void OpRegistry::Register(CustomOp op, Implementation implementation) {
  implementations_[op.name] = std::move(implementation);
  declarations_.push_back(std::move(op));
}

void OpRegistry::SetHttpRequest(Implementation implementation) {
  implementations_["httpRequest"] = std::move(implementation);
}

Result<std::string> OpRegistry::Call(std::string_view name, std::string_view args_json) const {
  const auto implementation = implementations_.find(name);
  const Result<std::vector<std::string_view>> arguments = JsonElements(args_json);
  if (implementation == implementations_.end() || !arguments.ok() || arguments->size() != 1) {
    return Failure{ErrorCode::kRuntime, "Nothing is registered to answer " + Quoted(name)};
  }
  return implementation->second(arguments->front());
}

Pipeline::Wire Pipeline::Input(std::string_view name, std::string_view type) {
  Expect(IsWord(name) && !IsReservedWord(name) && !name.starts_with(kLocalPrefix),
         "an input's name");
  Expect(StaysWithinParameter(type), "an input's type");
  parameters_.append(name).append(type.empty() ? "" : ": ").append(type).append(", ");
  return Wire(std::string(name));
}

// A literal cannot hold a CR.
Pipeline::Wire Pipeline::Text(std::string_view text) {
  if (text.find('\r') == std::string_view::npos) return Wire(StringLiteral(text));
  return Assign("jsonParse(" + StringLiteral(QuoteJson(text)) + ").value");
}

Pipeline::Wire Pipeline::Number(double number) {
  Expect(std::isfinite(number), "a number");
  char digits[400];
  const auto end = std::to_chars(digits, std::end(digits), number, std::chars_format::fixed).ptr;
  return Wire("(" + std::string(digits, end) + ")");
}

Pipeline::Wire Pipeline::Boolean(bool value) {
  return Wire(value ? "true" : "false");
}

Pipeline::Wire Pipeline::Array(const std::vector<Wire>& elements) {
  std::string text = "[";
  for (const Wire& element : elements) text += element.expression_ + ", ";
  return Assign(text + "]");
}

Pipeline::Wire Pipeline::Record(const Fields& fields) {
  return Assign(RecordText(fields));
}

Pipeline::Wire Pipeline::Field(const Wire& record, std::string_view name) {
  Expect(IsWord(name), "the name of a field to read");
  return Assign(record.expression_ + "." + std::string(name));
}

Pipeline::Wire Pipeline::Element(const Wire& array, const Wire& index) {
  return Assign(array.expression_ + "[" + index.expression_ + "]");
}

Pipeline::Wire Pipeline::Call(std::string_view op, const Fields& fields) {
  Expect(IsOpName(op), "an op's name");
  return Assign(std::string(op) + "(" + RecordText(fields) + ")");
}

Result<Sources> Pipeline::Finish(const Wire& result, const OpRegistry& ops) const {
  if (!complaint_.empty()) return Failure{ErrorCode::kArgument, complaint_};
  return Sources{.entry = "main = (" + parameters_ + ") => {\n" + statements_ + "  return " +
                          result.expression_ + "\n}\n",
                 .ops = ops.declarations()};
}

Pipeline::Wire Pipeline::Assign(const std::string& expression) {
  const std::string local = std::string(kLocalPrefix) + std::to_string(statement_count_++);
  statements_ += "  " + local + " = " + expression + ";\n";
  return Wire(local);
}

std::string Pipeline::RecordText(const Fields& fields) {
  std::string text = "{";
  for (const auto& [key, value] : fields) {
    Expect(key.find('\r') == std::string::npos, "a field's key");
    text += StringLiteral(key) + ": " + value.expression_ + ", ";
  }
  return text + "}";
}

void Pipeline::Expect(bool well_formed, std::string_view what) {
  if (well_formed || !complaint_.empty()) return;
  complaint_ = "In this pipeline, " + std::string(what) + " is not one that Safescript can write";
}

}  // namespace sandglass::safescript
