#include <algorithm>
#include <array>
#include <vector>

#include "core/base/labels.h"
#include "core/safescript/code_generator.h"
#include "core/safescript/natives.h"

namespace sandglass::safescript {
namespace {

using Kind = Node::Kind;

// In the order of Operator. On two numbers, they mean the same.
constexpr BinaryOperator kVmOperators[] = {
    BinaryOperator::kAdd,         BinaryOperator::kSubtract,       BinaryOperator::kMultiply,
    BinaryOperator::kDivide,      BinaryOperator::kRemainder,      BinaryOperator::kLess,
    BinaryOperator::kGreater,     BinaryOperator::kLessOrEqual,    BinaryOperator::kGreaterOrEqual,
    BinaryOperator::kStrictEqual, BinaryOperator::kStrictNotEqual,
};

// Whether one shape can describe a record with these keys.
bool FitShape(std::vector<Value> keys) {
  if (keys.size() > Shape::kMaxSharedProperties ||
      !std::all_of(keys.begin(), keys.end(), ModuleBuilder::IsFieldName)) {
    return false;
  }
  std::sort(keys.begin(), keys.end(), [](Value a, Value b) { return a.bits() < b.bits(); });
  return std::adjacent_find(keys.begin(), keys.end()) == keys.end();
}

}  // namespace

Known FunctionGenerator::KnownOf(const Node& node) const {
  switch (node.kind) {
    case Kind::kNumber:
      return Known::kNumber;
    case Kind::kBoolean:
    case Kind::kTruth:
      return Known::kBoolean;
    case Kind::kRead:
      return variables_[node.index].known;
    case Kind::kCall:
      return module_.results[node.index];
    case Kind::kUnary:
    case Kind::kBinary:
      if (node.op == Operator::kAdd && node.operand(1).kind != Kind::kNumber)
        return Known::kNothing;
      return GivesBoolean(node.op) ? Known::kBoolean : Known::kNumber;
    default:
      return Known::kNothing;
  }
}

Operand FunctionGenerator::Evaluate(const Node& node) {
  // clang-format off
  switch (node.kind) {
    case Kind::kNumber: return Value::Number(node.number);
    case Kind::kBoolean: return Value::Bool(node.number != 0);
    case Kind::kString: return module_.Text(node.index);
    case Kind::kUnassigned: return Value::Empty();
    case Kind::kRead: return variables_[node.index].home;
    default: break;
  }
  // clang-format on
  const Register temporary = code_.NewRegister();
  EvaluateInto(temporary, node);
  return temporary;
}

// `target` is no variable that the node reads.
void FunctionGenerator::EvaluateInto(Register target, const Node& node) {
  const Temporaries temporaries(code_);
  switch (node.kind) {
    case Kind::kAssigned: {
      EvaluateInto(target, node.operand(0));
      const Label done = code_.NewLabel();
      code_.JumpIf(Test::kEmpty, target, true,
                   AddDetour(node, done, target, natives::FailUnassigned));
      return code_.Bind(done);
    }
    case Kind::kTruth:
      if (KnownOf(node.operand(0)) == Known::kBoolean) return EvaluateInto(target, node.operand(0));
      return code_.CallNative(target, natives::Truth, {Evaluate(node.operand(0))});
    case Kind::kArray:
      return EvaluateArray(target, node);
    case Kind::kRecord:
      return EvaluateRecord(target, node);
    case Kind::kField:
    case Kind::kIndex: {
      const bool field = node.kind == Kind::kField;
      const Operand base = Evaluate(node.operand(0));
      const Operand key = field ? module_.Text(node.index) : Evaluate(node.operand(1));
      At(node);
      return code_.CallNative(target, field ? natives::ReadField : natives::ReadElement,
                              {base, key});
    }
    case Kind::kUnary:
    case Kind::kBinary:
      return EvaluateOperator(target, node);
    case Kind::kConditional:
      return EvaluateConditional(target, node);
    case Kind::kOp:
      return EvaluateOp(target, node);
    case Kind::kTool: {
      EvaluateRecord(target, node);
      const Value name =
          module_.builder.StringConstant(WithoutPrefix(module_.linkage.texts[node.label]));
      code_.CallNative(target, natives::CallTool, {name, target});
      return code_.Await(target, target);
    }
    case Kind::kCall:
      return EvaluateCall(target, node);
    case Kind::kMap:
    case Kind::kFilter:
    case Kind::kReduce:
      return EvaluateCollection(target, node);
    default:
      return code_.Move(target, Evaluate(node));
  }
}

void FunctionGenerator::EvaluateParameter(const Node& node) {
  const Register parameter = FunctionBuilder::Parameter(node.index);
  const Label done = code_.NewLabel();
  if (node.edges.empty()) {
    code_.JumpIf(Test::kUndefined, parameter, true,
                 AddDetour(node, done, parameter, natives::FailMissingArgument));
  } else {
    code_.JumpIf(Test::kUndefined, parameter, false, done);
    EvaluateInto(parameter, node.operand(0));
  }
  code_.Bind(done);
}

void FunctionGenerator::EvaluateArray(Register target, const Node& node) {
  constexpr size_t kMaxAtOnce = 32;
  const size_t at_once = std::min(node.edges.size(), kMaxAtOnce);
  std::vector<Operand> elements;
  for (size_t i = 0; i < at_once; ++i) elements.push_back(Evaluate(node.operand(i)));
  At(node);
  code_.NewArray(target, elements);
  for (const Edge& edge : node.edges.subspan(at_once)) {
    const Temporaries temporaries(code_);
    code_.AppendElement(target, Evaluate(*edge.node));
  }
}

// Leaves the position at the node.
void FunctionGenerator::EvaluateRecord(Register target, const Node& node) {
  std::vector<Value> keys;
  keys.reserve(node.edges.size());
  for (const Edge& edge : node.edges) keys.push_back(module_.Text(edge.slot));
  if (FitShape(keys)) {
    std::vector<Operand> values;
    values.reserve(keys.size());
    for (const Edge& edge : node.edges) values.push_back(Evaluate(*edge.node));
    At(node);
    return code_.NewObject(target, module_.builder.ObjectShape(keys), values);
  }
  At(node);
  code_.NewObject(target, module_.builder.ObjectShape({}), {});
  for (size_t i = 0; i < keys.size(); ++i) {
    const Temporaries temporaries(code_);
    const Operand value = Evaluate(node.operand(i));
    At(node);
    code_.Define(target, keys[i], value);
  }
}

// Numbers use the VM's instruction, and anything else takes a detour.
void FunctionGenerator::EvaluateOperator(Register target, const Node& node) {
  const Operand left = Evaluate(node.operand(0));
  if (node.op == Operator::kNot) {
    return code_.Unary(UnaryOperator::kNot, target, AsCondition(left, KnownOf(node.operand(0))));
  }
  const bool binary = node.kind == Kind::kBinary;
  const std::array<Operand, 2> operands = {left, binary ? Evaluate(node.operand(1)) : left};
  const std::vector<Operand> arguments = {Value::Int(static_cast<int32_t>(node.op)), operands[0],
                                          operands[1]};
  const auto is_other_literal = [](const Edge& edge) {
    return edge.node->kind == Kind::kString || edge.node->kind == Kind::kBoolean;
  };
  At(node);
  if (std::any_of(node.edges.begin(), node.edges.end(), is_other_literal)) {
    return code_.CallNative(target, natives::ApplyOperator, arguments);
  }
  const Label done = code_.NewLabel();
  std::optional<Label> detour;
  for (size_t i = 0; i < node.edges.size(); ++i) {
    if (KnownOf(node.operand(i)) == Known::kNumber) continue;
    if (!detour) detour = AddDetour(node, done, target, natives::ApplyOperator, arguments);
    code_.JumpIf(Test::kNumber, operands[i], false, *detour);
  }
  if (binary) {
    code_.Binary(kVmOperators[static_cast<size_t>(node.op)], target, operands[0], operands[1]);
  } else {
    code_.Unary(UnaryOperator::kNegate, target, left);
  }
  code_.Bind(done);
}

void FunctionGenerator::EvaluateConditional(Register target, const Node& node) {
  const Label otherwise = code_.NewLabel();
  const Label done = code_.NewLabel();
  {
    const Temporaries temporaries(code_);
    const Operand condition = AsCondition(Evaluate(node.operand(0)), KnownOf(node.operand(0)));
    code_.JumpIf(Test::kTruthy, condition, false, otherwise);
  }
  EvaluateInto(target, node.operand(1));
  code_.Jump(done);
  code_.Bind(otherwise);
  EvaluateInto(target, node.operand(2));
  code_.Bind(done);
}

// A value that JavaScript and Safescript agree is true, or agree is false.
Operand FunctionGenerator::AsCondition(Operand value, Known known) {
  if (known != Known::kNothing) return value;
  const Register truth = code_.NewRegister();
  code_.CallNative(truth, natives::Truth, {value});
  return truth;
}

void FunctionGenerator::EvaluateArguments(const Node& node, std::span<Operand> slots) {
  for (const Edge& edge : node.edges) {
    if (edge.slot != kNone) {
      slots[edge.slot] = Evaluate(*edge.node);
    } else {
      const Temporaries temporaries(code_);
      Evaluate(*edge.node);
    }
  }
  At(node);
}

void FunctionGenerator::EvaluateOp(Register target, const Node& node) {
  const Op& op = AllOps()[node.index];
  const Value shape = module_.ResultShape(op);
  std::array<Operand, 2 + kMaxOpFields> arguments = {Value::Integer(node.index), shape};
  EvaluateArguments(node, std::span(arguments).subspan(2));
  code_.CallNative(target, natives::RunOp, std::span(arguments).first(2 + op.fields.size()));
  if (op.effect != Effect::kRequest) return;
  code_.Await(target, target);
  code_.CallNative(target, natives::ReadReply, {shape, target});
}

Register FunctionGenerator::LoadFunction(uint32_t function) {
  const Register closure = code_.NewRegister();
  code_.Get(closure, FunctionBuilder::This(), Value::Integer(module_.slots[function]));
  return closure;
}

void FunctionGenerator::EvaluateCall(Register target, const Node& node) {
  const Function& callee = module_.linkage.dag.functions[node.index];
  std::vector<Operand> arguments(callee.parameter_count);
  EvaluateArguments(node, arguments);
  code_.Call(target, LoadFunction(node.index), FunctionBuilder::This(), arguments);
  if (callee.reaches_host) code_.Await(target, target);
}

// If the function of a `map` or `filter` reaches the host, one loop starts every call and a second
// awaits them in order. So they overlap, and the failure that is reported has the lowest index.
void FunctionGenerator::EvaluateCollection(Register target, const Node& node) {
  const bool reduces = node.kind == Kind::kReduce;
  const bool is_async = module_.linkage.dag.functions[node.index].reaches_host;
  if (reduces) EvaluateInto(target, node.operand(0));
  const Operand input = Evaluate(*node.edges.back().node);
  const Register array = code_.NewRegister();
  const Register length = code_.NewRegister();
  const Register element = code_.NewRegister();
  const Register result = reduces ? target : code_.NewRegister();
  const Register promises = code_.NewRegister();
  At(node);
  const Register function = LoadFunction(node.index);
  code_.CallNative(array, natives::RequireArray, {input});
  code_.Get(length, array, module_.builder.StringConstant("length"));
  const auto call = [&] {
    const Operand arguments[] = {target, element};
    code_.Call(result, function, FunctionBuilder::This(),
               std::span(arguments).last(reduces ? 2 : 1));
  };
  if (!reduces) code_.NewArray(target, {});
  const bool overlaps = is_async && !reduces;
  if (overlaps) {
    code_.NewArray(promises, {});
    ForEachIndex(length, [&](Register index) {
      code_.Get(element, array, index);
      call();
      code_.AppendElement(promises, result);
    });
  }
  ForEachIndex(length, [&](Register index) {
    code_.Get(element, array, index);
    overlaps ? code_.Get(result, promises, index) : call();
    if (is_async) code_.Await(result, result);
    if (node.kind == Kind::kMap) code_.AppendElement(target, result);
    if (node.kind != Kind::kFilter) return;
    const Label skip = code_.NewLabel();
    code_.JumpIf(Test::kTruthy, AsCondition(result, module_.results[node.index]), false, skip);
    code_.AppendElement(target, element);
    code_.Bind(skip);
  });
}

void FunctionGenerator::ForEachIndex(Register length, const std::function<void(Register)>& body) {
  const Register index = code_.NewRegister();
  const Label again = code_.NewLabel();
  const Label done = code_.NewLabel();
  code_.Move(index, Value::Int(0));
  code_.JumpIf(BinaryOperator::kLess, index, length, false, done);
  code_.Bind(again);
  body(index);
  code_.Unary(UnaryOperator::kIncrement, index, index);
  code_.JumpIf(BinaryOperator::kLess, index, length, true, again);
  code_.Bind(done);
}

}  // namespace sandglass::safescript
