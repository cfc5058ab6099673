#include "core/safescript/inference.h"

#include <array>
#include <set>
#include <utility>
#include <vector>

#include "core/safescript/limits.h"
#include "core/safescript/op_table.h"

namespace sandglass::safescript {
namespace {

using Kind = Expression::Kind;

// Unification remembers the pairs that it meets below this depth, where a type may be circular.
constexpr uint32_t kShallowDepth = 6;
constexpr uint32_t kMaxInferredDepth = 100;
// The nodes and name characters of one inferred type, written out.
constexpr size_t kMaxInferredSize = 20'000;

class Inference {
 public:
  Inference(ModuleSyntax& module, TextTable& texts, Arena& arena)
      : module_(module),
        texts_(texts),
        arena_(arena),
        budget_(kInferenceSteps + kStepsPerSourceByte * module.file.text.size()),
        string_(New(Type::Kind::kString)),
        number_(New(Type::Kind::kNumber)),
        boolean_(New(Type::Kind::kBoolean)) {}

  void Run() {
    for (FunctionSyntax& function : module_.functions) {
      for (ParameterSyntax& parameter : function.parameters) {
        if (parameter.type == nullptr) parameter.type = Unknown();
      }
    }
    for (FunctionSyntax& function : module_.functions) InferFunction(function);
    if (budget_.exhausted()) module_.ambiguous = true;
    for (FunctionSyntax& function : module_.functions) {
      for (ParameterSyntax& parameter : function.parameters) {
        if (parameter.declared_type == nullptr) Settle(parameter.type);
      }
      if (function.declared_return_type == nullptr) Settle(function.return_type);
    }
  }

 private:
  Type* New(Type::Kind kind, Type* element = nullptr, std::span<Type::Field> fields = {}) {
    Type* type = arena_.New<Type>();
    type->kind = kind;
    type->element = element;
    type->fields = fields;
    return type;
  }
  Type* Unknown() { return New(Type::Kind::kUnknown); }
  Type* ArrayOf(Type* element) { return New(Type::Kind::kArray, element); }
  Type* RecordOf(std::span<Type::Field> fields) {
    return New(Type::Kind::kRecord, nullptr, fields);
  }

  static Type* Find(Type* type) {
    Type* root = type;
    while (root->kind == Type::Kind::kUnknown && root->element != nullptr) root = root->element;
    while (type != root) type = std::exchange(type->element, root);
    return root;
  }

  // Null stands for an unknown that nothing else refers to. A clash is ignored.
  void Unify(Type* a, Type* b, uint32_t depth = 0) {
    if (a == nullptr || b == nullptr) return;
    a = Find(a);
    b = Find(b);
    if (a == b) return;
    if (a->kind == Type::Kind::kUnknown) {
      a->element = b;
    } else if (b->kind == Type::Kind::kUnknown) {
      b->element = a;
    } else if (a->kind == b->kind && MayDescend(a, b, depth)) {
      Unify(a->element, b->element, depth + 1);
      for (const Type::Field& field : a->fields) {
        Unify(field.type, LastField(*b, field.name), depth + 1);
      }
    }
  }

  bool MayDescend(Type* a, Type* b, uint32_t depth) {
    if (depth > kMaxInferredDepth || !budget_.Spend(1 + a->fields.size() * b->fields.size())) {
      return false;
    }
    return depth < kShallowDepth || (budget_.Spend(8) && unified_.emplace(a, b).second);
  }

  static Type* LastField(const Type& record, TextId name) {
    for (auto field = record.fields.rbegin(); field != record.fields.rend(); ++field) {
      if (field->name == name) return field->type;
    }
    return nullptr;
  }

  void InferFunction(FunctionSyntax& function) {
    variables_.assign(function.held_functions.size(), nullptr);
    for (size_t i = 0; i < function.parameters.size(); ++i) {
      variables_[i] = function.parameters[i].type;
    }
    InferBlock(function.body);
    // Until now, callers have seen only a declared return type.
    Type* return_type = function.return_type != nullptr ? function.return_type : Unknown();
    Fit(*function.result, return_type);
    function.return_type = return_type;
  }

  void InferBlock(std::span<Statement> block) {
    for (const Statement& statement : block) {
      if (statement.kind == Statement::Kind::kAssignment) {
        Type*& type = variables_[statement.variable];
        if (type == nullptr) type = Unknown();
        Fit(*statement.value, type);
      } else {
        Fit(*statement.value, statement.kind == Statement::Kind::kIf ? boolean_ : Unknown());
        InferBlock(statement.then_block);
        InferBlock(statement.else_block);
      }
    }
  }

  void Fit(const Expression& value, Type* type) {
    switch (value.kind) {
      case Kind::kNumber:
        return Unify(type, number_);
      case Kind::kString:
        return Unify(type, string_);
      case Kind::kBoolean:
        return Unify(type, boolean_);
      case Kind::kName:
        if (value.binding.kind != Binding::Kind::kVariable) return;
        return Unify(type, variables_[value.binding.index]);
      case Kind::kField: {
        const Type::Field field[] = {{value.text, type}};
        return Fit(value.operand(0), RecordOf(arena_.Copy(std::span<const Type::Field>(field))));
      }
      case Kind::kIndex:
        Fit(value.operand(1), number_);
        return Fit(value.operand(0), ArrayOf(type));
      case Kind::kConditional:
        Fit(value.operand(0), boolean_);
        Fit(value.operand(1), type);
        return Fit(value.operand(2), type);
      case Kind::kUnary:
      case Kind::kBinary:
        return FitOperator(value, type);
      case Kind::kArray:
        return FitArray(value, type);
      case Kind::kRecord:
        return FitRecord(value, type);
      case Kind::kCall:
        return FitCall(value, type);
      case Kind::kOverride:
        return FitOverride(value);
      case Kind::kMap:
      case Kind::kFilter:
      case Kind::kReduce:
        return FitCollection(value, type);
    }
  }

  void FitOperator(const Expression& value, Type* type) {
    Type* operands = number_;
    if (value.op == Operator::kAdd) {
      operands = type;
    } else {
      Unify(type, GivesBoolean(value.op) ? boolean_ : number_);
      if (value.op == Operator::kNot) operands = boolean_;
      if (IsEquality(value.op)) operands = Unknown();
    }
    for (const Part& operand : value.parts) Fit(*operand.value, operands);
  }

  void FitArray(const Expression& array, Type* type) {
    Type* element = Unknown();
    Unify(type, ArrayOf(element));
    for (const Part& part : array.parts) Fit(*part.value, element);
  }

  void FitRecord(const Expression& record, Type* type) {
    const std::span<Type::Field> fields = arena_.NewArray<Type::Field>(record.parts.size());
    for (size_t i = 0; i < fields.size(); ++i) {
      fields[i] = {record.parts[i].key, Unknown()};
      Fit(record.operand(i), fields[i].type);
    }
    Unify(type, RecordOf(fields));
  }

  // Null for an import, and for a function that is reached through a local.
  const FunctionSyntax* OwnFunction(const Expression& function) const {
    const Expression& name = function.kind == Kind::kOverride ? *function.function : function;
    if (name.binding.kind != Binding::Kind::kFunction) return nullptr;
    return &module_.functions[name.binding.index];
  }

  void FitCall(const Expression& call, Type* type) {
    const Expression& function = *call.function;
    if (function.kind == Kind::kName && function.binding.kind == Binding::Kind::kOp) {
      if (const Op* op = FindOp(texts_[function.text])) FitOp(*op, call, type);
    } else if (const FunctionSyntax* callee = OwnFunction(function)) {
      Unify(type, callee->return_type);
      for (uint32_t i = 0; i < call.parts.size(); ++i) {
        const TextId key = call.parts[i].key;
        const uint32_t position = key == kNone ? i : callee->FindParameter(key);
        if (position >= callee->parameters.size()) continue;
        Fit(call.operand(i), callee->parameters[position].type);
      }
    }
  }

  void FitOp(const Op& op, const Expression& call, Type* type) {
    Unify(type, ResultType(op));
    for (const Part& argument : call.parts) {
      const int index = argument.key == kNone ? 0 : op.FindField(texts_[argument.key]);
      if (index < 0 || op.fields.empty()) continue;
      const OpField& field = op.field(index);
      if (argument.key != kNone && texts_[argument.key] != field.name) continue;
      if (Type* guess = OpType(op, index, field.guess)) Fit(*argument.value, guess);
    }
  }

  Type* ResultType(const Op& op) {
    const Guess first = op.results.empty() ? Guess::kShared : op.results.begin()->guess;
    if (op.results.size() <= 1 || first == Guess::kShared || first == Guess::kNothing) {
      return OpType(op, kMaxOpFields, first);
    }
    Type*& record = OpTypeSlot(op, kMaxOpFields);
    if (record != nullptr) return record;
    record = RecordOf(arena_.NewArray<Type::Field>(op.results.size()));
    Type::Field* field = record->fields.data();
    for (const OpResult& result : op.results) {
      *field++ = {texts_.Intern(result.name), NewType(result.guess)};
    }
    return record;
  }

  // Each field of each op, and then its result, has one type for the whole file.
  Type*& OpTypeSlot(const Op& op, size_t index) {
    if (op_types_.empty()) op_types_ = arena_.NewArray<OpTypes*>(AllOps().size());
    OpTypes*& types = op_types_[IndexOf(op)];
    if (types == nullptr) types = arena_.New<OpTypes>();
    return (*types)[index];
  }

  Type* OpType(const Op& op, size_t index, Guess guess) {
    Type*& type = OpTypeSlot(op, index);
    if (type == nullptr) type = NewType(guess);
    return type;
  }

  Type* NewType(Guess guess) {
    // clang-format off
    switch (guess) {
      case Guess::kNothing: return nullptr;
      case Guess::kString: return string_;
      case Guess::kNumber: return number_;
      case Guess::kBoolean: return boolean_;
      case Guess::kStrings: return ArrayOf(string_);
      case Guess::kRecord: return RecordOf({});
      case Guess::kShared: return Unknown();
      case Guess::kSharedArray: return ArrayOf(Unknown());
    }
    // clang-format on
    return nullptr;
  }

  void FitOverride(const Expression& override) {
    const FunctionSyntax* target = OwnFunction(override);
    for (const Part& part : override.parts) {
      const FunctionSyntax* replacement = OwnFunction(*part.value);
      if (target == nullptr || replacement == nullptr) continue;
      if (!budget_.Spend(replacement->parameters.size() * target->parameters.size())) return;
      for (const ParameterSyntax& parameter : replacement->parameters) {
        const uint32_t position = target->FindParameter(parameter.name);
        if (position != kNone) Unify(parameter.type, target->parameters[position].type);
      }
      Unify(replacement->return_type, target->return_type);
    }
  }

  void FitCollection(const Expression& collection, Type* type) {
    const bool reduces = collection.kind == Kind::kReduce;
    Type* element = Unknown();
    Fit(*collection.parts.back().value, ArrayOf(element));
    if (reduces) Fit(collection.operand(0), type);
    const FunctionSyntax* callee = OwnFunction(*collection.function);
    if (callee != nullptr && callee->parameters.size() >= collection.parts.size()) {
      if (reduces) Unify(callee->parameters[0].type, type);
      Unify(callee->parameters[reduces ? 1 : 0].type, element);
      Type* result = type;
      if (!reduces) result = collection.kind == Kind::kFilter ? boolean_ : Unknown();
      Unify(callee->return_type, result);
      if (collection.kind == Kind::kMap) Unify(type, ArrayOf(result));
    }
    if (collection.kind == Kind::kFilter) Unify(type, ArrayOf(element));
  }

  // Leaves a type with no unknowns in it, or else one that is kUnknown as a whole.
  void Settle(Type*& type) {
    StepBudget size(kMaxInferredSize);
    if (SettleParts(type, size, 0)) return;
    type = Unknown();
    module_.ambiguous = true;
  }

  bool SettleParts(Type*& type, StepBudget& size, uint32_t depth) {
    type = Find(type);
    if (type->kind == Type::Kind::kUnknown) type = string_;
    if (depth > kMaxInferredDepth || !size.Spend(1) || !budget_.Spend(1)) return false;
    if (type->kind == Type::Kind::kArray) return SettleParts(type->element, size, depth + 1);
    for (Type::Field& field : type->fields) {
      size.Spend(texts_[field.name].size());
      budget_.Spend(texts_[field.name].size());
      if (!SettleParts(field.type, size, depth + 1)) return false;
    }
    return true;
  }

  using OpTypes = std::array<Type*, kMaxOpFields + 1>;

  ModuleSyntax& module_;
  TextTable& texts_;
  Arena& arena_;
  StepBudget budget_;
  Type* const string_;
  Type* const number_;
  Type* const boolean_;
  std::span<OpTypes*> op_types_;
  std::set<std::pair<Type*, Type*>> unified_;
  std::vector<Type*> variables_;  // Null above the first assignment.
};

}  // namespace

void InferTypes(ModuleSyntax& module, TextTable& texts, Arena& arena) {
  Inference(module, texts, arena).Run();
}

}  // namespace sandglass::safescript
