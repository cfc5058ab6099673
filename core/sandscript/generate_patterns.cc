// Destructuring, for declarations, parameters and assignments alike.

#include <algorithm>

#include "core/sandscript/code_generator.h"
#include "core/sandscript/runtime.h"

namespace sandglass::sandscript {
namespace {

bool IsReference(const Node* node) {
  return node != nullptr && (node->Is(Kind::kIdentifier) || node->Is(Kind::kMember));
}

bool IsSingleValue(const Node* node) {
  return node != nullptr && !node->Is(Kind::kSpread);
}

// Whether only the iterator itself can throw while the pattern is filled in.
bool OnlyInitializesNames(const ArrayLiteral& pattern) {
  return std::all_of(pattern.elements.begin(), pattern.elements.end(), [](const Node* element) {
    return element == nullptr || element->Is(Kind::kIdentifier);
  });
}

}  // namespace

void CodeGenerator::EmitBinding(const Node& pattern, Operand value, Store store,
                                const Node* source) {
  const Temporaries temporaries(code_);
  if (source != nullptr) {
    Quote(*source);
  } else {
    SetPosition(pattern.start);
  }
  if (pattern.Is(Kind::kObjectPattern)) {
    EmitObjectPattern(pattern.As<ObjectLiteral>(), value, store);
  } else if (pattern.Is(Kind::kArrayPattern)) {
    EmitArrayPattern(pattern.As<ArrayLiteral>(), value, store);
  } else {
    StoreTo(EmitReference(pattern, 0), value, store);
  }
}

// A target and any default. `fetch` puts the value in a register, after the target is evaluated.
template <typename Fetch>
void CodeGenerator::EmitElement(const Node& element, Store store, const Fetch& fetch) {
  const Temporaries temporaries(code_);
  const bool has_default = element.Is(Kind::kDefault);
  const Node& destination = has_default ? *element.As<Binary>().left : element;
  const Reference reference = EmitReference(destination, element.writes);
  const Register value = Resolve(TargetFor(destination, store).IfScratch());
  fetch(value);
  if (has_default) {
    const Label present = code_.NewLabel();
    code_.JumpIf(Test::kUndefined, value, false, present);
    code_.Move(value,
               EmitValueFor(destination, *element.As<Binary>().right, Target::Scratch(value)));
    code_.Bind(present);
  }
  if (IsReference(&destination)) {
    StoreTo(reference, value, store);
  } else {
    EmitBinding(destination, value, store);
  }
}

void CodeGenerator::EmitParameter(const Node& parameter, Register argument) {
  if (!parameter.Is(Kind::kDefault)) return EmitBinding(parameter, argument, Store::kInitialize);
  EmitElement(parameter, Store::kInitialize, [&](Register value) { code_.Move(value, argument); });
}

void CodeGenerator::EmitObjectPattern(const ObjectLiteral& pattern, Operand source, Store store) {
  const List<Entry>& entries = pattern.properties;
  const bool has_first_name =
      !entries.empty() && entries[0].key && entries[0].key->Is(Kind::kString);
  const Label has_properties = code_.NewLabel();
  code_.JumpIf(Test::kNullish, source, false, has_properties);
  CallRuntime(runtime::ThrowCannotDestructure,
              {source, has_first_name ? Emit(*entries[0].key) : Value()});
  code_.Bind(has_properties);

  const bool has_rest = !entries.empty() && entries.back().kind == EntryKind::kSpread;
  const Register taken_keys = has_rest ? code_.NewRegister() : Register();
  if (has_rest) code_.NewArray(taken_keys, {});
  for (const Entry& entry : entries) {
    const Temporaries temporaries(code_);
    const bool is_rest = entry.kind == EntryKind::kSpread;
    const Operand key = is_rest ? Operand() : EmitKey(entry);
    if (has_rest && !is_rest) code_.AppendElement(taken_keys, key);
    EmitElement(*entry.value, store, [&](Register value) {
      SetPosition(entry.value->start);
      if (is_rest) {
        code_.CallNative(value, runtime::CopyRest, {source, taken_keys});
      } else {
        code_.Get(value, source, key);
      }
    });
  }
}

void CodeGenerator::EmitArrayPattern(const ArrayLiteral& pattern, Operand source, Store store) {
  const Iterator iterator = EmitOpenIterator(source, /*is_async=*/false);
  SetPosition(pattern.start);
  if (store == Store::kInitialize && OnlyInitializesNames(pattern)) {
    for (const Node* element : pattern.elements) EmitArrayElement(element, iterator.record, store);
    return EmitClose(iterator);
  }
  Control cleanup = NewControl(Control::Role::kCleanup, control_);
  BeginCleanup(cleanup);
  for (const Node* element : pattern.elements) EmitArrayElement(element, iterator.record, store);
  const Label handler = EndCleanup(cleanup);
  EmitClose(iterator);
  EmitIteratorExits(iterator, cleanup, handler);
}

void CodeGenerator::EmitArrayElement(const Node* element, Register record, Store store) {
  const Temporaries temporaries(code_);
  const auto take_one = [&](Register value) {
    const Label has_value = code_.NewLabel();
    code_.StepIterator(Stepper::kPattern, value, record, true, has_value);
    code_.Move(value, Value());
    code_.Bind(has_value);
  };
  const auto take_rest = [&](Register rest) {
    const Label next = code_.NewLabel();
    const Label done = code_.NewLabel();
    const Register value = code_.NewRegister();
    code_.NewArray(rest, {});
    code_.Bind(next);
    code_.StepIterator(Stepper::kPattern, value, record, false, done);
    code_.AppendElement(rest, value);
    code_.Jump(next);
    code_.Bind(done);
  };
  if (element == nullptr) {
    take_one(code_.NewRegister());
  } else if (element->Is(Kind::kSpread)) {
    EmitElement(*element->As<Unary>().operand, store, take_rest);
  } else {
    EmitElement(*element, store, take_one);
  }
}

// `[a, b] = [b, a]` needs no array if its value is not used: no program can change how one
// iterates.
bool CodeGenerator::TryEmitSwap(const Binary& assignment) {
  if (!assignment.left->Is(Kind::kArrayPattern) || !assignment.right->Is(Kind::kArray))
    return false;
  const List<Node*>& targets = assignment.left->As<ArrayLiteral>().elements;
  const List<Node*>& sources = assignment.right->As<ArrayLiteral>().elements;
  if (targets.size() != sources.size() || targets.size() > FunctionBuilder::kMaxOperands ||
      !std::all_of(targets.begin(), targets.end(), IsReference) ||
      !std::all_of(sources.begin(), sources.end(), IsSingleValue)) {
    return false;
  }
  OperandList values(module_);
  for (const Node* source : sources) values.Add(EmitStable(*source, assignment.writes));
  for (size_t i = 0; i < targets.size(); ++i)
    EmitBinding(*targets[i], values.all()[i], Store::kAssign);
  return true;
}

}  // namespace sandglass::sandscript
