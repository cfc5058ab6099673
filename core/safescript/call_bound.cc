#include "core/safescript/call_bound.h"

#include <algorithm>
#include <utility>

#include "core/base/json_text.h"
#include "core/safescript/op_table.h"

namespace sandglass::safescript {
namespace {

using Kind = Node::Kind;

constexpr uint32_t kMaxDepth = 400;
constexpr size_t kMaxAlternatives = 8;
constexpr double kNumberChars = 25;
constexpr double kElementChars = 5;  // A comma, and `null` for a missing value.

// How many levels of arrays a value of this type can have. A record may hold more than it declares.
uint32_t ArrayLevels(const Type* type) {
  if (type == nullptr || type->kind == Type::Kind::kRecord) return 2;
  return type->kind == Type::Kind::kArray ? 1 + ArrayLevels(type->element) : 0;
}

}  // namespace

CallBound::CallBound(const Linkage& linkage, Arena& arena, Algebra& algebra)
    : linkage_(linkage),
      arena_(arena),
      algebra_(algebra),
      calls_(arena.NewArray<Polynomial>(linkage.dag.functions.size())) {}

void CallBound::Summarize(uint32_t index) {
  const Function& function = linkage_.dag.functions[index];
  if (!function.reaches_host) return;
  const auto by_guard = arena_.NewArray<Polynomial>(function.guards.size());
  for (size_t variable = 0; variable < function.steps.size();) {
    const uint32_t guard = function.steps[variable].guard;
    Algebra::Sum run(algebra_);
    run.Add(by_guard[guard]);
    for (; variable < function.steps.size() && function.steps[variable].guard == guard;
         ++variable) {
      AddCalls(index, *function.steps[variable].node, run);
    }
    by_guard[guard] = run.Finish();
  }
  for (size_t guard = by_guard.size() - 1; guard != kAlways; guard -= 2) {
    Polynomial& outer = by_guard[function.guards[guard].parent];
    outer = algebra_.Add(outer, algebra_.Cover(by_guard[guard - 1], by_guard[guard]));
  }
  calls_[index] = by_guard[kAlways];
}

Polynomial CallBound::ForEntry(uint32_t function) {
  const FunctionSyntax& syntax = linkage_.SyntaxOf(linkage_.dag.functions[function]);
  return algebra_.Substitute(calls_[function], [&](uint32_t variable) {
    const Source source = SourceOf(variable);
    const Measure measure = MeasureOf(variable);
    if (measure == kChars) return algebra_.Variable(variable);
    const bool possible =
        source >= kMaxParameters || ArrayLevels(syntax.parameters[source].declared_type) > measure;
    return possible ? algebra_.Variable(VariableFor(source, kLength)) : Polynomial();
  });
}

Polynomial CallBound::CallsOf(uint32_t function, const Node& node) {
  Algebra::Sum sum(algebra_);
  AddCalls(function, node, sum);
  return sum.Finish();
}

void CallBound::AddCalls(uint32_t function, const Node& node, Algebra::Sum& sum) {
  if (node.kind == Kind::kConditional) {
    sum.Add(algebra_.Cover(CallsOf(function, node.operand(1)), CallsOf(function, node.operand(2))));
    return AddCalls(function, node.operand(0), sum);
  }
  if (node.label != kNone) sum.Add({1});
  if (node.CallsFunction() && !calls_[node.index].is_zero()) {
    Polynomial calls = Cover(AtCall(function, node, Exactly(calls_[node.index])));
    if (node.kind != Kind::kCall) {
      calls = algebra_.Multiply(calls, Cover(Of(function, *node.edges.back().node, kLength)));
    }
    sum.Add(calls);
  }
  for (const Edge& edge : node.edges) AddCalls(function, *edge.node, sum);
}

CallBound::Bound CallBound::OfVariable(uint32_t function, uint32_t variable, Measure measure) {
  return Of(function, *linkage_.dag.functions[function].steps[variable].node, measure);
}

CallBound::Bound CallBound::Of(uint32_t function, const Node& node, Measure measure) {
  if (known_.empty()) known_ = arena_.NewArray<Bounds*>(linkage_.dag.sites.size());
  if (known_[node.id] == nullptr) known_[node.id] = arena_.New<Bounds>();
  std::optional<Bound>& known = (*known_[node.id])[measure];
  if (known) return *known;
  if (depth_ == kMaxDepth || !algebra_.Spend(4)) return Exactly(Polynomial::Unknown());
  ++depth_;
  known = OfKind(function, node, measure);
  --depth_;
  return *known;
}

CallBound::Bound CallBound::OfKind(uint32_t function, const Node& node, Measure measure) {
  switch (node.kind) {
    case Kind::kParameter:
      return Max(Exactly(algebra_.Variable(VariableFor(node.index, measure))),
                 node.edges.empty() ? Bound() : Of(function, node.operand(0), measure));
    case Kind::kRead:
      return OfVariable(function, node.index, measure);
    case Kind::kAssigned:
    case Kind::kFilter:
      return Of(function, node.operand(0), measure);
    case Kind::kArray:
      if (measure == kLength) return Exactly({static_cast<double>(node.edges.size())});
      [[fallthrough]];
    case Kind::kRecord:
      return measure == kLength ? Bound() : OfOperands(function, node, measure);
    case Kind::kField:
    case Kind::kIndex:
      return Of(function, node.operand(0), measure == kChars ? kChars : kInner);
    case Kind::kBinary:
      if (node.op != Operator::kAdd || measure != kChars) return OfLiteral(node, measure);
      return Max(Plus(Of(function, node.operand(0), kChars), Of(function, node.operand(1), kChars)),
                 OfLiteral(node, kChars));
    case Kind::kConditional:
      return Max(Of(function, node.operand(1), measure), Of(function, node.operand(2), measure));
    case Kind::kOp:
      return OfOp(function, node, measure);
    case Kind::kTool:
      return Exactly(algebra_.Variable(VariableFor(kFirstLabel + node.label, measure)));
    case Kind::kCall:
      return AtCall(function, node, OfResult(node.index, measure));
    case Kind::kMap:
      return OfMap(function, node, measure);
    case Kind::kReduce:
      return OfAccumulator(function, node, measure);
    default:
      return OfLiteral(node, measure);
  }
}

// Or of any other node that gives a number or a boolean.
CallBound::Bound CallBound::OfLiteral(const Node& node, Measure measure) {
  if (measure != kChars) return {};
  if (node.kind != Kind::kString) return Exactly({kNumberChars});
  const std::string_view text = linkage_.texts[node.index];
  if (!algebra_.Spend(text.size() / 8)) return Exactly(Polynomial::Unknown());
  return Exactly({static_cast<double>(QuoteJson(text).size())});
}

// Of an array or a record that holds the node's operands.
CallBound::Bound CallBound::OfOperands(uint32_t function, const Node& node, Measure measure) {
  Bound bound = measure == kChars ? Exactly({2}) : Bound();
  for (const Edge& edge : node.edges) {
    if (measure != kChars) {
      bound = Max(bound, OfArrays(function, *edge.node));
      continue;
    }
    const size_t key_bytes = node.kind == Kind::kRecord ? linkage_.texts[edge.slot].size() : 0;
    const double extra = kElementChars + 6.0 * key_bytes;
    bound = Plus(Plus(bound, Exactly({extra})), Of(function, *edge.node, kChars));
  }
  return bound;
}

CallBound::Bound CallBound::OfOp(uint32_t function, const Node& node, Measure measure) {
  const Growth& growth = AllOps()[node.index].growth;
  if (measure == kChars) {
    if (node.label != kNone) {
      return Exactly(algebra_.Variable(VariableFor(kFirstLabel + node.label, kChars)));
    }
    Bound bound = Exactly({static_cast<double>(growth.factor)});
    const Bound inputs = growth.factor == 0 ? Bound() : OfOperands(function, node, kChars);
    for (uint32_t i = 0; i < growth.power; ++i) bound = Times(bound, inputs);
    return Plus(bound, Exactly({static_cast<double>(growth.constant)}));
  }
  if (growth.arrays == Growth::kNoArrays) return {};
  if (growth.arrays == Growth::kInputs) return OfOperands(function, node, kInner);
  const Node* input = node.Argument(growth.arrays == Growth::kSecondText ? 1 : 0);
  if (input == nullptr) return {};
  if (growth.arrays != Growth::kAppended) return Of(function, *input, kChars);
  const Bound length = Plus(Of(function, *input, kLength), Exactly({1}));
  return measure == kLength ? length : Max(length, OfOperands(function, node, kInner));
}

CallBound::Bound CallBound::OfMap(uint32_t function, const Node& node, Measure measure) {
  if (measure == kInner) {
    return AtCall(function, node, Max(OfResult(node.index, kLength), OfResult(node.index, kInner)));
  }
  const Bound length = Of(function, node.operand(0), kLength);
  if (measure == kLength) return length;
  const Bound element = AtCall(function, node, OfResult(node.index, kChars));
  return Plus(Exactly({2}), Times(length, Plus(element, Exactly({kElementChars}))));
}

// Holds in every round of a `reduce`. Each alternative of the step's result must either ignore the
// accumulator, or be the accumulator's own measure plus an amount that ignores it.
CallBound::Bound CallBound::OfAccumulator(uint32_t function, const Node& node, Measure measure) {
  const bool chars = measure == kChars;
  const Bound next = chars ? OfResult(node.index, kChars)
                           : Max(OfResult(node.index, kLength), OfResult(node.index, kInner));
  Bound start = chars ? Of(function, node.operand(0), kChars) : OfArrays(function, node.operand(0));
  Bound step;
  for (const Polynomial& alternative : next) {
    Algebra::Sum rest(algebra_);
    rest.Add({alternative.constant});
    double carried = 0;
    for (const Term& term : alternative.terms) {
      // The accumulator's variables sort first.
      if (SourceOf(term.variables[0]) != 0) {
        rest.Add({0, std::span(&term, 1)});
      } else if (term.variables.size() == 1 && (MeasureOf(term.variables[0]) == kChars) == chars) {
        carried += term.coefficient;
      } else {
        carried = HUGE_VAL;
      }
    }
    const Bound amount = AtCall(function, node, Exactly(rest.Finish()));
    if (carried > 1) return Exactly(Polynomial::Unknown());
    Bound& bound = carried == 0 ? start : step;
    bound = Max(bound, amount);
  }
  return Plus(start, Times(step, Of(function, node.operand(1), kLength)));
}

// The length of the value, or of any array inside it.
CallBound::Bound CallBound::OfArrays(uint32_t function, const Node& node) {
  return Max(Of(function, node, kLength), Of(function, node, kInner));
}

CallBound::Bound CallBound::OfResult(uint32_t callee, Measure measure) {
  return OfVariable(callee, linkage_.dag.functions[callee].result, measure);
}

CallBound::Bound CallBound::OfArgument(uint32_t function, const Node& call, uint32_t variable) {
  const Source source = SourceOf(variable);
  const Measure measure = MeasureOf(variable);
  if (source >= kMaxParameters) return Exactly(algebra_.Variable(variable));
  if (call.kind == Kind::kCall) {
    algebra_.Spend(call.edges.size() / 16);
    const Node* argument = call.Argument(source);
    return argument == nullptr ? Bound() : Of(function, *argument, measure);
  }
  if (call.kind == Kind::kReduce && source == 0) return Of(function, call, measure);
  return Of(function, *call.edges.back().node, measure == kChars ? kChars : kInner);
}

CallBound::Bound CallBound::AtCall(uint32_t function, const Node& call, Bound bound) {
  Bound result;
  for (const Polynomial& alternative : bound) {
    Bound sum = Exactly({alternative.constant});
    for (const Term& term : alternative.terms) {
      if (!algebra_.Spend(term.variables.size())) return Exactly(Polynomial::Unknown());
      Bound product = Exactly({term.coefficient});
      for (const uint32_t variable : term.variables) {
        product = Times(product, OfArgument(function, call, variable));
      }
      sum = Plus(sum, product);
    }
    result = Max(result, sum);
  }
  return result;
}

// Zero has no alternatives.
CallBound::Bound CallBound::Exactly(const Polynomial& polynomial) {
  return polynomial.is_zero() ? Bound() : Bound(arena_.New<Polynomial>(polynomial), 1);
}

CallBound::Bound CallBound::Max(Bound a, Bound b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  if (!algebra_.Spend(a.size() * b.size())) return Exactly(Polynomial::Unknown());
  std::array<Polynomial, 2 * kMaxAlternatives> kept;
  auto end = std::copy(a.begin(), a.end(), kept.begin());
  for (const Polynomial& added : b) {
    const auto covers = [&](const Polynomial& other) { return algebra_.Covers(other, added); };
    if (std::any_of(kept.begin(), end, covers)) continue;
    end = std::remove_if(kept.begin(), end,
                         [&](const Polynomial& other) { return algebra_.Covers(added, other); });
    *end++ = added;
  }
  const Bound all(kept.begin(), end);
  return all.size() > kMaxAlternatives ? Exactly(Cover(all)) : arena_.Copy(all);
}

CallBound::Bound CallBound::Plus(Bound a, Bound b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  Bound result;
  for (const Polynomial& left : a) {
    for (const Polynomial& right : b) result = Max(result, Exactly(algebra_.Add(left, right)));
  }
  return result;
}

CallBound::Bound CallBound::Times(Bound a, Bound b) {
  if (a.size() == 1 && a[0].constant == 1 && a[0].terms.empty()) return b;
  Bound result;
  for (const Polynomial& left : a) {
    for (const Polynomial& right : b) result = Max(result, Exactly(algebra_.Multiply(left, right)));
  }
  return result;
}

Polynomial CallBound::Cover(Bound bound) {
  Polynomial cover;
  for (const Polynomial& alternative : bound) cover = algebra_.Cover(cover, alternative);
  return cover;
}

}  // namespace sandglass::safescript
