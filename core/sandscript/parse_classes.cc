#include <utility>

#include "core/sandscript/parser.h"

namespace sandglass::sandscript {
namespace {

void CheckMemberName(const Entry& member) {
  const Node& key = *member.key;
  if (key.Is(Kind::kPrivateName) && key.As<Identifier>().name->text == "#constructor") {
    SyntaxError(key.start, "A class cannot have a member named #constructor.");
  }
  if (member.is_static && HasKey(member, Word::kPrototype)) {
    SyntaxError(key.start, "A class cannot have a static member named 'prototype'.");
  }
}

bool IsPrivateMethod(const Entry& member) {
  return member.IsMethod() && member.key->Is(Kind::kPrivateName);
}

}  // namespace

// `class A {}` declares what `let A = class A {}` does.
Node* Parser::ParseClassDeclaration() {
  auto* declaration = Start<Declaration>(Kind::kDeclaration);
  declaration->op = Token::kLet;
  Class* definition = ParseClass();
  if (definition->name == nullptr) SyntaxError(definition->start, "This class needs a name.");
  auto* target = arena_.New<Identifier>();
  *target = *definition->name;
  declaration->declarators.Add(arena_, {target, definition});
  return Finish(declaration);
}

Class* Parser::ParseClass() {
  const NestingLevel level(depth_, kMaxNesting, lexer_.start());
  auto* definition = Start<Class>(Kind::kClass);
  lexer_.Advance();
  if (lexer_.At(Token::kIdentifier)) definition->name = ParseBindingIdentifier();
  SkipTypeParameters();
  if (lexer_.Accept(Token::kExtends)) {
    const ScopedChange pattern_only(pattern_only_, {});
    definition->heritage = ParseSuffixes(ParsePrimary(), /*allow_calls=*/true);
    RejectPatternOnlySyntax(pattern_only_);
    SkipTypeParameters();
  }
  if (typescript_ && lexer_.Accept(Token::kImplements)) SkipTypeList();
  Expect(Token::kLeftBrace);
  while (!lexer_.Accept(Token::kRightBrace)) {
    if (!lexer_.Accept(Token::kSemicolon)) ParseClassMember(*definition);
  }
  Finish(definition);
  if (definition->constructor == nullptr) definition->constructor = DefaultConstructor(*definition);
  definition->constructor->start = definition->start;  // Its source text is the whole class.
  definition->constructor->end = definition->end;
  definition->instance_initializer = BuildInitializer(*definition, /*is_static=*/false);
  definition->static_initializer = BuildInitializer(*definition, /*is_static=*/true);
  return definition;
}

void Parser::ParseClassMember(Class& definition) {
  if (lexer_.At(Token::kStatic) && lexer_.Peek().token == Token::kLeftBrace) {
    definition.members.Add(
        arena_, {.kind = EntryKind::kStaticBlock, .is_static = true, .value = ParseStaticBlock()});
    return;
  }
  Entry member;
  bool is_only_declared = typescript_ && SkipMemberModifiers();
  member.is_static = lexer_.At(Token::kStatic) && AtModifier() && lexer_.Accept(Token::kStatic);
  is_only_declared |= typescript_ && SkipMemberModifiers();
  if (typescript_ && SkipIndexSignature()) return;

  const uint32_t start = lexer_.start();
  const MethodPrefix prefix = ParseMethodPrefix();
  if (lexer_.At(Token::kPrivateName)) {
    member.key = ParseName(Kind::kPrivateName);
  } else {
    ParsePropertyKey(member);
  }
  CheckMemberName(member);
  if (typescript_ && !lexer_.Accept(Token::kQuestion)) lexer_.Accept(Token::kNot);
  if (prefix.kind != EntryKind::kValue || lexer_.At(Token::kLeftParen) ||
      (typescript_ && lexer_.At(Token::kLess))) {
    return ParseClassMethod(definition, member, prefix, start);
  }
  member.value = ParseFieldInitializer(member);
  if (!is_only_declared) definition.members.Add(arena_, member);
}

void Parser::ParseClassMethod(Class& definition, Entry member, MethodPrefix prefix,
                              uint32_t start) {
  if (member.is_static || !HasKey(member, Word::kConstructor)) {
    member.kind = prefix.kind == EntryKind::kValue ? EntryKind::kMethod : prefix.kind;
    member.value = ParseMethod(prefix, FunctionRole::kMethod, start, /*in_class=*/true);
    if (member.value != nullptr) definition.members.Add(arena_, member);
    return;
  }
  if (prefix.kind != EntryKind::kValue) {
    SyntaxError(start, "A constructor cannot be async, a generator or an accessor.");
  }
  if (definition.constructor != nullptr)
    SyntaxError(start, "This class already has a constructor.");
  const FunctionRole role = definition.heritage == nullptr ? FunctionRole::kBaseConstructor
                                                           : FunctionRole::kDerivedConstructor;
  definition.constructor = ParseMethod(prefix, role, start, /*in_class=*/true);
}

Node* Parser::ParseFieldInitializer(const Entry& field) {
  if (HasKey(field, Word::kConstructor)) {
    SyntaxError(field.key->start, "A class cannot have a field named 'constructor'.");
  }
  SkipAnnotation();
  Node* initializer = nullptr;
  if (lexer_.Accept(Token::kAssign)) {
    Function* owner = StartFunction(FunctionRole::kFieldInitializer, lexer_.start());
    const ScopedChange function(function_, ContextFor(*owner));
    const ScopedChange expression(expression_, {});
    function_.allows_arguments = false;
    initializer = ParseAssignment();
  }
  ExpectSemicolon();
  return initializer;
}

Function* Parser::ParseStaticBlock() {
  Function* block = StartFunction(FunctionRole::kMethod, lexer_.start());
  const ScopedChange context(function_, ContextFor(*block));
  function_.reserves_await = true;
  function_.in_static_block = true;
  function_.allows_arguments = false;
  lexer_.Advance();
  ParseFunctionBody(*block);
  return block;
}

Identifier* Parser::Implicit(Name* name, uint32_t start) {
  auto* identifier = Start<Identifier>(Kind::kIdentifier, start);
  identifier->name = name;
  return identifier;
}

// `constructor() {}`, or `constructor(...all) { super(...all); }`.
Function* Parser::DefaultConstructor(const Class& definition) {
  if (definition.heritage == nullptr) {
    return StartFunction(FunctionRole::kBaseConstructor, definition.start);
  }
  Function* constructor = StartFunction(FunctionRole::kDerivedConstructor, definition.start);
  Name* all = names_.NewHiddenName();
  auto* rest = Start<Unary>(Kind::kSpread, definition.start);
  rest->operand = Implicit(all, definition.start);
  constructor->parameters.Add(arena_, rest);
  auto* call = Start<Call>(Kind::kCall, definition.start);
  call->callee = Start<Super>(Kind::kSuper, definition.start);
  call->arguments.Add(arena_, Wrap(Kind::kSpread, Implicit(all, definition.start)));
  constructor->body.Add(arena_, Wrap(Kind::kExpression, call));
  return constructor;
}

// It stands at the closing brace, since it is made after everything else in the class.
Function* Parser::BuildInitializer(Class& definition, bool is_static) {
  Function* initializer = StartFunction(FunctionRole::kFieldInitializer, definition.end - 1);
  for (Entry& member : definition.members) {
    if (member.is_static == is_static && IsPrivateMethod(member)) {
      initializer->body.Add(arena_, BuildField(member));
    }
  }
  for (Entry& member : definition.members) {
    if (member.is_static == is_static && !member.IsMethod()) {
      initializer->body.Add(arena_, BuildField(member));
    }
  }
  return initializer->body.empty() ? nullptr : initializer;
}

Field* Parser::BuildField(Entry& member) {
  const uint32_t start = (member.key != nullptr ? member.key : member.value)->start;
  auto* field = Start<Field>(Kind::kField, start);
  field->defines = member.kind;
  field->key = member.key;
  if (member.IsMethod() || member.is_computed) {
    member.slot = Implicit(names_.NewHiddenName(), start);
    (member.IsMethod() ? field->value : field->key) = Implicit(member.slot->name, start);
  }
  if (!member.IsMethod()) field->value = std::exchange(member.value, nullptr);
  return field;
}

}  // namespace sandglass::sandscript
