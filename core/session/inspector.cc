#include "core/session/inspector.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "core/builtins/inspect.h"
#include "core/builtins/json_writer.h"
#include "core/vm/array.h"
#include "core/vm/bytecode.h"
#include "core/vm/errors.h"
#include "core/vm/frame.h"
#include "core/vm/number_text.h"
#include "core/vm/value_list.h"
#include "core/vm/vm.h"

namespace sandglass {
namespace {

constexpr int kMaxDataDepth = 200;

InspectedValue ShowNumber(double number) {
  NumberBuffer buffer;
  const std::string text(FormatNumber(number, buffer));
  const bool finite = std::isfinite(number);
  return {.type = finite && number == std::trunc(number) ? "integer" : "number",
          .json = finite ? text : "",
          .text = number == 0 && std::signbit(number) ? "-0" : text};
}

InspectedValue ShowImmediate(Value value) {
  if (value.IsNumber()) return ShowNumber(value.AsNumber());
  if (value.IsNull()) return {"null", "null", "null"};
  if (value.IsUndefined()) return {"undefined", "", "undefined"};
  if (!value.IsBool()) return {"uninitialized", "", "<uninitialized>"};
  const char* text = value.AsBool() ? "true" : "false";
  return {"boolean", text, text};
}

const char* TypeOfCell(Value value) {
  if (value.IsString()) return "string";
  if (value.IsBigInt()) return "bigint";
  if (value.IsSymbol()) return "symbol";
  if (IsCallable(value)) return "function";
  return AsArray(value) ? "array" : "object";
}

bool IsVisible(const VariableInfo& variable, const Frame& frame) {
  const auto offset = std::max<ptrdiff_t>(frame.pc - frame.callee->code->instructions - 1, 0);
  return variable.begin <= offset && offset < variable.end;
}

bool IsInRegister(const VariableInfo& variable) {
  return variable.place == VariableInfo::Place::kRegister ||
         variable.place == VariableInfo::Place::kBox;
}

Value ValueOf(const VariableInfo& variable, Frame& frame) {
  const Value value =
      (IsInRegister(variable) ? frame.registers() : frame.callee->captures())[variable.index];
  const bool boxed = value.IsInternal() && value.AsCell()->kind == CellKind::kBox;
  return boxed ? value.AsPointer<Box>()->value : value;
}

}  // namespace

bool Inspector::List(const String* name, Value value, std::vector<Variable>& variables) {
  if (listed_bytes_ >= kMaxReportBytes) {
    variables.push_back({std::string(kCutMark), {.text = std::string(kCutMark)}});
    return false;
  }
  Variable variable = {CutName(name), Show(value)};
  listed_bytes_ += sizeof(variable) + variable.name.size() + variable.value.json.size() +
                   variable.value.text.size();
  variables.push_back(std::move(variable));
  return true;
}

InspectedValue Inspector::Show(Value value, int64_t max_fuel) {
  if (!value.IsCell() || value.IsInternal()) return ShowImmediate(value);
  InspectedValue shown = {.type = TypeOfCell(value), .text = "…"};
  if (!settled_ || fuel_left_ <= 0) return shown;
  const int64_t fuel = std::min(fuel_left_, max_fuel);
  vm_.set_fuel(fuel);
  try {
    ShowCell(value, shown);
  } catch (const Abort&) {
    // Too large: what has been found so far will do.
  }
  fuel_left_ -= fuel - std::max<int64_t>(vm_.fuel(), 0);
  return shown;
}

void Inspector::ShowCell(Value value, InspectedValue& shown) {
  shown.text = CutText(Inspect(vm_, value), kMaxShownValueBytes);
  if (!IsPlainData(value, 0)) return;
  std::string json;
  WriteHostJson(vm_, value, "value", kMaxShownValueBytes, json);
  shown.json = std::move(json);
}

// Whether writing it as JSON loses nothing and runs no script.
bool Inspector::IsPlainData(Value value, int depth) {
  vm_.Charge(1);
  if (!value.IsObject()) return !value.IsSymbol() && !value.IsInternal();
  if (depth > kMaxDataDepth) return false;
  const auto is_plain = [&](Value part) { return IsPlainData(part, depth + 1); };
  if (const Array* array = AsArray(value)) {
    const std::span<Value> elements = array->elements();
    return array->IsPlain(vm_) && std::all_of(elements.begin(), elements.end(), is_plain);
  }
  Object* object = value.AsObject();
  if (object->IsCallable() || !object->As<Object>()) return false;
  for (Object* holder = object; holder; holder = holder->prototype()) {
    vm_.Charge(1);
    if (holder->GetOwnProperty(vm_, vm_.names().to_json)) return false;
  }
  ValueList keys(vm_);
  object->OwnKeys(vm_, keys, KeyFilter::kEnumerableStrings);
  // An accessor's value is an internal cell.
  return std::all_of(keys.begin(), keys.end(), [&](Value key) {
    return is_plain(object->GetOwnProperty(vm_, PropertyKey::FromRaw(key))->value);
  });
}

std::optional<InspectedValue> Inspector::Global(std::string_view name) {
  const Object* scope = vm_.lexicals();
  for (uint32_t slot = 0; slot < scope->shape()->count(); ++slot) {
    const PropertyKey key = scope->shape()->KeyAt(slot);
    if (key.IsString() && key.AsString()->FlatView().ToUtf8() == name) {
      return Show(scope->slots()[slot], kFuel);
    }
  }
  return std::nullopt;
}

std::vector<Variable> Inspector::Globals() {
  std::vector<Variable> variables;
  const Object* scope = vm_.lexicals();
  for (uint32_t slot = 0; slot < scope->shape()->count(); ++slot) {
    const PropertyKey key = scope->shape()->KeyAt(slot);
    if (!key.IsString()) continue;
    if (!List(key.AsString(), scope->slots()[slot], variables)) break;
  }
  return variables;
}

std::vector<Variable> Inspector::Locals(Frame& frame) {
  std::vector<Variable> variables;
  for (const VariableInfo& variable : frame.callee->code->variables) {
    if (!IsVisible(variable, frame)) continue;
    if (!List(variable.name, ValueOf(variable, frame), variables)) break;
  }
  return variables;
}

std::vector<InspectedValue> Inspector::Temporaries(Frame& frame) {
  const FunctionCode& code = *frame.callee->code;
  std::vector<bool> named(code.register_count);
  for (const VariableInfo& variable : code.variables) {
    if (IsInRegister(variable) && IsVisible(variable, frame)) named[variable.index] = true;
  }
  std::vector<Variable> unnamed;
  for (uint32_t i = 1 + code.parameter_count; i < code.register_count; ++i) {
    const Value value = frame.registers()[i];
    if (named[i] || value.IsEmpty() || value.IsInternal()) continue;
    if (!List(vm_.empty_string(), value, unnamed)) break;
  }
  std::vector<InspectedValue> values;
  values.reserve(unnamed.size());
  for (Variable& each : unnamed) values.push_back(std::move(each.value));
  return values;
}

}  // namespace sandglass
