// Templates, arrays, objects and the other literals that are made at run time.

#include <algorithm>
#include <charconv>
#include <vector>

#include "core/sandscript/characters.h"
#include "core/sandscript/code_generator.h"
#include "core/sandscript/runtime.h"
#include "core/vm/array.h"

namespace sandglass::sandscript {
namespace {

// Whether the value is no object or symbol, so that making it a string runs nothing.
bool IsSurelyPrintable(const Node& node) {
  return node.IsConstant() || node.Is(Kind::kBinary) || node.Is(Kind::kUnary) ||
         node.Is(Kind::kUpdate) || node.Is(Kind::kTemplate);
}

// Whether evaluating it can neither affect other code nor be affected by it.
bool IsInert(const Node& node) {
  if (!node.Is(Kind::kIdentifier)) return node.IsConstant();
  const auto& use = node.As<Identifier>();
  return use.variable != nullptr && !use.may_be_uninitialized &&
         (use.variable->IsInRegister() || use.variable->place == VariableInfo::Place::kCapture);
}

}  // namespace

Operand CodeGenerator::EmitTemplate(const Template& literal, Register result) {
  const List<Node*>& substitutions = literal.substitutions;
  if (substitutions.empty()) return Constant(literal.cooked[0]);
  size_t first_inert = substitutions.size();
  while (first_inert > 0 && IsInert(*substitutions[first_inert - 1])) --first_inert;

  OperandList parts(module_);
  const Register joined = code_.NewRegister();  // The start of a template with very many parts.
  const uint16_t mark = code_.register_mark();
  for (size_t i = 0; i < literal.cooked.size(); ++i) {
    if (parts.all().size() + 2 > FunctionBuilder::kMaxOperands) {
      code_.Concatenate(joined, parts.all());
      code_.ReleaseRegisters(mark);
      parts.Clear();
      parts.Add(joined);
    }
    if (!literal.cooked[i]->text.empty()) parts.Add(Constant(literal.cooked[i]));
    if (i == substitutions.size()) break;
    const Node& substitution = *substitutions[i];
    if (i + 1 >= first_inert || IsSurelyPrintable(substitution)) {
      parts.Add(EmitStable(substitution, literal.writes));
      continue;
    }
    // A later substitution could change how this one prints.
    const Register text = code_.NewRegister();
    code_.Unary(UnaryOperator::kToString, text, Emit(substitution, Target::Scratch(text)));
    parts.Add(text);
  }
  SetPosition(literal.start);
  code_.Concatenate(result, parts.all());
  return result;
}

void CodeGenerator::EmitTemplateObject(const Template& literal, Register result) {
  std::vector<Value> strings;
  for (Name* cooked : literal.cooked)
    strings.push_back(cooked != nullptr ? Constant(cooked) : Value());
  for (Name* raw : literal.raw) strings.push_back(Constant(raw));
  code_.CallNative(result, runtime::GetTemplateObject, {module_.builder.ListConstant(strings)});
}

Operand CodeGenerator::EmitBigInt(const Text& literal, Register result) {
  std::string_view digits = literal.value->text;
  const int radix = RadixOfPrefix(digits);
  if (radix != 10) digits.remove_prefix(2);
  uint64_t number = 0;
  if (std::from_chars(digits.begin(), digits.end(), number, radix).ec == std::errc()) {
    return module_.builder.BigIntConstant(number);
  }
  SetPosition(literal.start);
  code_.CallNative(result, runtime::ParseBigInt, {Constant(literal.value)});
  return result;
}

void CodeGenerator::EmitRegExp(const RegExpLiteral& literal, Register result) {
  SetPosition(literal.start);
  code_.CallNative(result, runtime::NewRegExp,
                   {Constant(literal.pattern), Value::Int(literal.flags)});
}

// NewArray puts its operands in the array's own cell, which the collector takes for a small one.
static_assert(sizeof(Array) + FunctionBuilder::kMaxOperands * sizeof(Value) <=
              Heap::kMaxSmallCellBytes);

void CodeGenerator::EmitArray(const List<Node*>& elements, VariableSet writes, Register result) {
  size_t next = 0;
  {
    const Temporaries temporaries(code_);
    OperandList values(module_);
    for (; next < elements.size() && next < FunctionBuilder::kMaxOperands; ++next) {
      const Node* element = elements[next];
      if (element != nullptr && element->Is(Kind::kSpread)) break;
      values.Add(element != nullptr ? EmitStable(*element, writes) : Value::Empty());
    }
    code_.NewArray(result, values.all());
  }
  for (; next < elements.size(); ++next) {
    const Temporaries temporaries(code_);
    const Node* element = elements[next];
    if (element != nullptr && element->Is(Kind::kSpread)) {
      const Node& operand = *element->As<Unary>().operand;
      const Operand iterable = Emit(operand);
      Quote(operand);
      CallRuntime(runtime::AppendSpread, {result, iterable});
    } else {
      code_.AppendElement(result, element != nullptr ? Emit(*element) : Value::Empty());
    }
  }
}

void CodeGenerator::EmitObject(const ObjectLiteral& object, Register result) {
  if (object.scope != nullptr) OpenScope(*object.scope);
  const size_t first_unshaped = EmitShapedObject(object, result);
  if (object.scope != nullptr) Initialize(*object.scope->variables[0], result);
  for (size_t i = first_unshaped; i < object.properties.size(); ++i) {
    EmitObjectEntry(object.properties[i], result);
  }
}

// Makes the object at once, with the leading properties whose names are fixed. Returns their count.
size_t CodeGenerator::EmitShapedObject(const ObjectLiteral& object, Register result) {
  const Temporaries temporaries(code_);
  const size_t capacity = std::min(object.properties.size(), Shape::kMaxSharedProperties);
  const std::span<Value> keys = module_.arena.NewArray<Value>(capacity);
  OperandList values(module_);
  size_t count = 0;
  for (; count < capacity; ++count) {
    const Entry& entry = object.properties[count];
    const bool needs_object = entry.kind == EntryKind::kMethod
                                  ? entry.value->As<Function>().uses_super
                                  : entry.kind != EntryKind::kValue;
    if (needs_object || !entry.key->Is(Kind::kString)) break;
    Name* name = entry.key->As<Text>().value;
    const Value key = keys[count] = Constant(name);
    if (!ModuleBuilder::IsFieldName(key) || std::find(&keys[0], &keys[count], key) != &keys[count])
      break;
    values.Add(IsAnonymousDefinition(*entry.value) ? EmitNamed(*entry.value, name, {})
                                                   : EmitStable(*entry.value, object.writes));
  }
  code_.NewObject(result, module_.builder.ObjectShape(keys.first(count)), values.all());
  return count;
}

void CodeGenerator::EmitObjectEntry(const Entry& entry, Register object) {
  const Temporaries temporaries(code_);
  if (entry.kind == EntryKind::kSpread || entry.kind == EntryKind::kPrototype) {
    const Operand value = Emit(*entry.value);
    SetPosition(entry.value->start);
    const bool spreads = entry.kind == EntryKind::kSpread;
    return CallRuntime(spreads ? runtime::SpreadProperties : runtime::SetLiteralPrototype,
                       {object, value});
  }
  const Operand key = EmitKey(entry);
  const Operand value = EmitNamedByKey(*entry.value, *entry.key, key, entry.kind);
  if (entry.kind == EntryKind::kGetter || entry.kind == EntryKind::kSetter) {
    const Native define =
        entry.kind == EntryKind::kGetter ? runtime::DefineGetter : runtime::DefineSetter;
    CallRuntime(define, {object, key, value, Value::Bool(true)});
  } else {
    code_.Define(object, key, value);
  }
}

// A key that converts without running script, and that later code cannot change.
Operand CodeGenerator::EmitKey(const Entry& entry) {
  if (entry.key->IsConstant()) return Emit(*entry.key);
  const Register key = code_.NewRegister();
  const Operand value = Emit(*entry.key, Target::Scratch(key));
  SetPosition(entry.key->start);
  code_.Unary(UnaryOperator::kToPropertyKey, key, value);
  return key;
}

}  // namespace sandglass::sandscript
