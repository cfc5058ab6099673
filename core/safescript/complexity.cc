#include "core/safescript/complexity.h"

#include <algorithm>
#include <array>

#include "core/safescript/flow_analysis.h"

namespace sandglass::safescript {
namespace {

using Kind = Node::Kind;

constexpr Polynomial kOne{1};

uint32_t Utf16Length(std::string_view text) {
  uint32_t length = 0;
  for (const unsigned char byte : text) length += ((byte & 0xC0) != 0x80) + (byte >= 0xF0);
  return length;
}

void AddWork(Algebra::Sum* work, const Polynomial& amount) {
  if (work != nullptr) work->Add(amount);
}

}  // namespace

Complexity::Complexity(const Linkage& linkage, Arena& arena, Algebra& algebra)
    : linkage_(linkage),
      arena_(arena),
      algebra_(algebra),
      summaries_(arena.NewArray<Polynomial>(linkage.dag.functions.size())),
      text_lengths_(arena.NewArray<uint32_t>(linkage.texts.size())),
      sizes_(arena.resource()) {}

void Complexity::Summarize(uint32_t index) {
  const Function& function = linkage_.dag.functions[index];
  syntax_ = &linkage_.SyntaxOf(function);
  sizes_.resize(function.steps.size());
  Algebra::Sum work(algebra_);
  for (const uint32_t variable : function.schedule) {
    sizes_[variable] = Measure(*function.steps[variable].node, &work);
  }
  summaries_[index] = work.Finish();
}

Polynomial Complexity::Measure(const Node& node, Algebra::Sum* work) {
  if (node.kind == Kind::kOp) return MeasureOp(node, work);
  if (node.kind == Kind::kCall) return MeasureCall(node, work);
  if (node.CallsFunction()) return MeasureCollection(node, work);
  if (node.kind <= Kind::kUnassigned) return MeasureLeaf(node);
  std::array<Polynomial, 3> operands;
  for (size_t i = 0; i < node.edges.size(); ++i) {
    operands[std::min<size_t>(i, 2)] = Measure(node.operand(i), work);
  }
  switch (node.kind) {
    case Kind::kArray:
    case Kind::kRecord:
      return {static_cast<double>(node.edges.size())};
    case Kind::kConditional:
      return algebra_.Add(operands[1], operands[2]);
    case Kind::kUnary:
    case Kind::kBinary:
      AddWork(work, kOne);
      return kOne;
    case Kind::kTool:
      AddWork(work, kOne);
      return algebra_.Variable(kFirstLabel + node.label);
    default:
      return operands[0];
  }
}

Polynomial Complexity::MeasureLeaf(const Node& node) {
  switch (node.kind) {
    case Kind::kString: {
      uint32_t& length = text_lengths_[node.index];
      if (length == 0) length = 1 + Utf16Length(linkage_.texts[node.index]);
      return {length - 1.0};
    }
    case Kind::kParameter: {
      const Type::Kind type = syntax_->parameters[node.index].type->kind;
      const bool sized =
          type == Type::Kind::kString || type == Type::Kind::kArray || type == Type::Kind::kUnknown;
      return sized ? algebra_.Variable(node.index) : kOne;
    }
    case Kind::kRead:
      return algebra_.Scale(sizes_[node.index], node.number);
    case Kind::kUnassigned:
      return {node.number};
    default:
      return kOne;
  }
}

Polynomial Complexity::MeasureOp(const Node& node, Algebra::Sum* work) {
  const Scaling scaling = AllOps()[node.index].scaling;
  // The sizes of the first two fields, and of whichever of them is written first.
  std::array<Polynomial, 2> fields;
  if (scaling != Scaling::kSizeOfInputs) fields.fill(kOne);
  const Polynomial* written_first = nullptr;
  for (const Edge& edge : node.edges) {
    const Polynomial size = Measure(*edge.node, work);
    if (edge.slot >= fields.size()) continue;
    const bool asked = scaling == Scaling::kSizeAsked && edge.node->kind == Kind::kNumber;
    fields[edge.slot] = asked ? Polynomial{edge.node->number} : size;
    if (written_first == nullptr) written_first = &fields[edge.slot];
  }
  if (scaling == Scaling::kSearch && written_first != nullptr) {
    AddWork(work, *written_first);
  } else {
    AddWork(work, scaling == Scaling::kLinear || scaling == Scaling::kScan ? fields[0] : kOne);
  }
  if (scaling == Scaling::kSizeOfReply) return algebra_.Variable(kFirstLabel + node.label);
  if (scaling == Scaling::kSizeOfInputs) return algebra_.Add(fields[0], fields[1]);
  return scaling == Scaling::kLinear || scaling == Scaling::kSizeAsked ? fields[0] : kOne;
}

// As the language defines it, a call's size is its work, and the work of its arguments is left out.
Polynomial Complexity::MeasureCall(const Node& node, Algebra::Sum* work) {
  const auto sizes =
      arena_.NewArray<Polynomial>(linkage_.dag.functions[node.index].parameter_count);
  std::fill(sizes.begin(), sizes.end(), kOne);
  for (const Edge& edge : node.edges) {
    if (edge.slot != kNone) sizes[edge.slot] = Measure(*edge.node, nullptr);
  }
  const Polynomial size = WorkOf(node.index, sizes);
  AddWork(work, size);
  return size;
}

Polynomial Complexity::MeasureCollection(const Node& node, Algebra::Sum* work) {
  const Polynomial initial =
      node.kind == Kind::kReduce ? Measure(node.operand(0), work) : Polynomial();
  const Polynomial array = Measure(*node.edges.back().node, work);
  const FunctionSyntax& callee = linkage_.SyntaxOf(linkage_.dag.functions[node.index]);
  const bool nested =
      node.kind == Kind::kMap && callee.parameters[0].type->kind == Type::Kind::kArray;
  const Polynomial sizes[] = {nested ? array : kOne, kOne};
  AddWork(work, algebra_.Multiply(array, WorkOf(node.index, sizes)));
  return algebra_.Add(initial, array);
}

Polynomial Complexity::WorkOf(uint32_t callee, std::span<const Polynomial> sizes) {
  return algebra_.Substitute(summaries_[callee], [&](Source variable) {
    return variable < kMaxParameters ? sizes[variable] : algebra_.Variable(variable);
  });
}

}  // namespace sandglass::safescript
