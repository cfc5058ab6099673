// Expressions, patterns and classes.

#include <algorithm>

#include "core/sandscript/scope_analyzer.h"
#include "core/sandscript/scoped_change.h"

namespace sandglass::sandscript {
namespace {

// `a.b` or `a["b"]`, unless the key may hold a lone surrogate, which no message could quote.
bool IsPathStep(const Node& node) {
  if (!node.Is(Kind::kMember)) return false;
  const Node& key = *node.As<Member>().key;
  return key.Is(Kind::kString) && key.As<Text>().value->text.find('\xED') == std::string_view::npos;
}

bool AreAccessorPair(const Entry& first, const Entry& second) {
  const auto [low, high] = std::minmax(first.kind, second.kind);
  return low == EntryKind::kGetter && high == EntryKind::kSetter &&
         first.is_static == second.is_static;
}

}  // namespace

VariableSet ScopeAnalyzer::Visit(Node* expression) {
  if (expression == nullptr || expression->IsConstant()) return 0;
  const NestingLevel level(depth_, kMaxTreeDepth, expression->start);
  return expression->writes = VisitParts(*expression);
}

VariableSet ScopeAnalyzer::VisitAll(const List<Node*>& expressions) {
  VariableSet writes = 0;
  for (Node* expression : expressions) writes |= Visit(expression);
  return writes;
}

// The order of the visits does not matter: what happens when is judged by offsets.
VariableSet ScopeAnalyzer::VisitParts(Node& expression) {
  switch (expression.kind) {
    case Kind::kIdentifier:
    case Kind::kMember:
      return VisitReference(expression, GlobalUse::Kind::kRead);
    case Kind::kImplicit: {
      auto& use = expression.As<Identifier>();
      ResolveImplicit(use, use.name == this_ ? Binding::kThis : Binding::kNewTarget);
      return 0;
    }
    case Kind::kPrivateName:
      VisitPrivateName(expression.As<Identifier>());
      return 0;
    case Kind::kSuper:
      VisitSuperProperty(expression.As<Super>());
      return 0;
    case Kind::kFunction:
      VisitFunction(expression.As<Function>(), {expression.start}, {.home = method_.home});
      return 0;
    case Kind::kTemplate:
      return VisitAll(expression.As<Template>().substitutions);
    case Kind::kArray:
      return VisitAll(expression.As<ArrayLiteral>().elements);
    case Kind::kSequence:
      return VisitAll(expression.As<Sequence>().expressions);
    case Kind::kObject:
      return VisitObject(expression.As<ObjectLiteral>());
    case Kind::kClass:
      return VisitClass(expression.As<Class>());
    case Kind::kUnary:
      return VisitUnary(expression.As<Unary>());
    case Kind::kUpdate:
      return VisitUpdated(*expression.As<Unary>().operand, expression.end);
    case Kind::kAwait:
    case Kind::kYield:
    case Kind::kSpread:
    case Kind::kOptionalChain:
      return Visit(expression.As<Unary>().operand);
    case Kind::kBinary:
    case Kind::kLogical: {
      const VariableSet writes = Visit(expression.As<Binary>().left);
      return writes | Visit(expression.As<Binary>().right);
    }
    case Kind::kConditional: {
      VariableSet writes = Visit(expression.As<Conditional>().test);
      writes |= Visit(expression.As<Conditional>().consequent);
      return writes | Visit(expression.As<Conditional>().alternate);
    }
    case Kind::kAssign:
      return VisitAssignment(expression.As<Binary>());
    case Kind::kCall:
    case Kind::kNew:
      return VisitCall(expression.As<Call>());
    default:
      return 0;
  }
}

// An identifier or a member. A run of fixed keys is walked in a loop, to see if it starts at a
// global.
VariableSet ScopeAnalyzer::VisitReference(Node& reference, GlobalUse::Kind kind) {
  Node* root = &reference;
  int steps = 0;
  for (; IsPathStep(*root); ++steps) root = root->As<Member>().object;
  // The caller has counted the first step.
  const ScopedChange deeper(depth_, depth_ + std::max(steps - 1, 0));
  if (depth_ > kMaxTreeDepth) NestingLevel::RefuseDepth(kMaxTreeDepth, reference.start);

  if (root->Is(Kind::kIdentifier)) {
    auto& name = root->As<Identifier>();
    if (name.name->word == Word::kArguments) {
      ResolveImplicit(name, Binding::kArguments);
    } else if (Resolve(name)) {
      RecordGlobal(reference, root->start, kind);
    }
    return 0;
  }
  VariableSet writes = 0;
  if (root->Is(Kind::kMember)) {
    writes = Visit(root->As<Member>().object);
    root->writes = writes |= Visit(root->As<Member>().key);
  } else {
    writes = Visit(root);
  }
  for (Node* step = &reference; step != root; step = step->As<Member>().object)
    step->writes = writes;
  return writes;
}

VariableSet ScopeAnalyzer::VisitUnary(Unary& unary) {
  Node& operand = *unary.operand;
  if (unary.op == Token::kTypeof && (operand.Is(Kind::kIdentifier) || operand.Is(Kind::kMember))) {
    return VisitReference(operand, GlobalUse::Kind::kProbe);
  }
  return Visit(&operand);
}

VariableSet ScopeAnalyzer::VisitAssignment(Binary& assignment) {
  const VariableSet writes = Visit(assignment.right);
  if (assignment.op != Token::kAssign)
    return writes | VisitUpdated(*assignment.left, assignment.end);
  const Reordering value_comes_first(*this, assignment.end);
  return writes | VisitPattern(assignment.left, assignment.end);
}

// A reference that is read, and then assigned to.
VariableSet ScopeAnalyzer::VisitUpdated(Node& reference, uint32_t written) {
  const VariableSet writes = VisitPattern(&reference, written);
  const Node* root = &reference;
  while (IsPathStep(*root)) root = root->As<Member>().object;
  if (root->Is(Kind::kIdentifier) && root->As<Identifier>().name->variable == nullptr) {
    RecordGlobal(reference, root->start, GlobalUse::Kind::kRead);
  }
  return writes;
}

VariableSet ScopeAnalyzer::VisitCall(Call& call) {
  if (!call.callee->Is(Kind::kSuper)) {
    const VariableSet writes = Visit(call.callee);
    return writes | VisitAll(call.arguments);
  }
  auto& super = call.callee->As<Super>();
  super.constructor = UseOf(callee_, super.start);
  super.new_target = UseOf(new_target_, super.start);
  super.receiver = UseOf(this_, super.start);
  if (method_.initializer != nullptr) super.initializer = UseOf(method_.initializer, super.start);
  NoteWrite(*super.receiver, call.end);
  return super.receiver->writes | VisitAll(call.arguments);
}

VariableSet ScopeAnalyzer::VisitPattern(Node* pattern, uint32_t written) {
  if (pattern == nullptr) return 0;
  const NestingLevel level(depth_, kMaxTreeDepth, pattern->start);
  VariableSet writes = 0;
  switch (pattern->kind) {
    case Kind::kIdentifier:
      if (written == 0) return 0;
      VisitReference(*pattern, GlobalUse::Kind::kWrite);
      NoteWrite(pattern->As<Identifier>(), written);
      return pattern->writes;
    case Kind::kMember:
      writes = VisitReference(*pattern, GlobalUse::Kind::kWrite);
      break;
    case Kind::kSpread:
      writes = VisitPattern(pattern->As<Unary>().operand, written);
      break;
    case Kind::kDefault: {
      writes = Visit(pattern->As<Binary>().right);
      const Reordering default_comes_first(*this, pattern->end);
      writes |= VisitPattern(pattern->As<Binary>().left, written);
      break;
    }
    case Kind::kArrayPattern:
      for (Node* element : pattern->As<ArrayLiteral>().elements)
        writes |= VisitPattern(element, written);
      break;
    default:
      for (const Entry& entry : pattern->As<ObjectLiteral>().properties) {
        writes |= Visit(entry.key);
        writes |= VisitPattern(entry.value, written);
      }
  }
  return pattern->writes = writes;
}

VariableSet ScopeAnalyzer::VisitObject(ObjectLiteral& object) {
  if (object.home != nullptr)
    NewVariable(*(object.scope = NewScope()), object.home, Binding::kConst);
  VariableSet writes = 0;
  for (const Entry& entry : object.properties) {
    writes |= Visit(entry.key);
    if (entry.IsMethod()) {
      VisitFunction(entry.value->As<Function>(), {entry.value->start}, {.home = object.home});
    } else {
      writes |= Visit(entry.value);
    }
  }
  if (object.home != nullptr) Close(*object.scope);
  return writes;
}

VariableSet ScopeAnalyzer::VisitClass(Class& definition) {
  Scope& scope = *(definition.scope = NewScope());
  const uint32_t closing_brace = definition.end - 1;
  if (Identifier* name = definition.name) {
    // Only a heritage or a computed key can run while the name is uninitialized.
    const uint32_t body = (definition.heritage != nullptr ? definition.heritage : name)->end;
    Declare(scope, *name, Binding::kConst, definition.HasComputedKey() ? closing_brace : body)
        ->initial_function = definition.constructor;
  }
  VariableSet writes = Visit(definition.heritage);
  DeclareMembers(definition);

  const MethodContext instance{.home = definition.prototype->name};
  const MethodContext statics{.home = definition.static_home->name};
  Name* initializer = definition.initializer != nullptr ? definition.initializer->name : nullptr;
  VisitFunction(*definition.constructor, {definition.start},
                {.home = instance.home, .initializer = initializer});
  for (const Entry& member : definition.members) {
    if (member.is_computed) writes |= Visit(member.key);
    if (!member.IsMethod()) continue;
    VisitFunction(member.value->As<Function>(), {member.value->start},
                  member.is_static ? statics : instance);
  }
  if (Function* fields = definition.instance_initializer)
    VisitFunction(*fields, {closing_brace}, instance);
  if (Function* fields = definition.static_initializer)
    VisitFunction(*fields, {closing_brace}, statics);
  Close(scope);
  return writes;
}

void ScopeAnalyzer::DeclareMembers(Class& definition) {
  Scope& scope = *definition.scope;
  definition.prototype = NewVariable(scope, names_.NewHiddenName(), Binding::kConst);
  definition.static_home = NewVariable(scope, names_.NewHiddenName(), Binding::kConst);
  if (definition.instance_initializer != nullptr) {
    definition.initializer = NewVariable(scope, names_.NewHiddenName(), Binding::kConst);
    definition.initializer->initialized = {definition.end, 0};
  }
  for (const Entry& member : definition.members) {
    if (member.slot != nullptr) Declare(scope, *member.slot, Binding::kConst, 0);
    if (member.key == nullptr || !member.key->Is(Kind::kPrivateName)) continue;
    auto& key = member.key->As<Identifier>();
    Variable* existing = key.name->variable;
    if (existing != nullptr && existing->scope == &scope && existing->unpaired_member != nullptr &&
        AreAccessorPair(*existing->unpaired_member, member)) {
      existing->unpaired_member = nullptr;
    } else {
      Declare(scope, key, Binding::kPrivateName, 0)->unpaired_member = &member;
    }
  }
}

void ScopeAnalyzer::VisitSuperProperty(Super& super) {
  super.receiver = UseOf(this_, super.start);
  super.home = UseOf(method_.home, super.start);
}

void ScopeAnalyzer::VisitPrivateName(Identifier& name) {
  if (Resolve(name)) {
    SyntaxError(name.start, {"The private name ", name.name->text,
                             " is not declared. Declare it in the body of an enclosing class."});
  }
}

}  // namespace sandglass::sandscript
