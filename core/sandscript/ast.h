// The syntax tree. The parser builds it in an arena, and scope analysis annotates it in place.

#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>

#include "core/sandscript/list.h"
#include "core/sandscript/names.h"
#include "core/sandscript/token.h"

namespace sandglass::sandscript {

struct FunctionScope;
struct Scope;
struct Variable;

// Each comment names the struct that nodes of that kind have; the others are a bare Node.
enum class Kind : uint8_t {
  // Constants.
  kNull,
  kTrue,
  kFalse,
  kNumber,  // Number
  kString,  // Text
  // Other expressions.
  kBigInt,          // Text
  kRegExp,          // RegExpLiteral
  kTemplate,        // Template
  kTemplateObject,  // Template: the first argument of a tag
  kIdentifier,      // Identifier
  kImplicit,        // Identifier: `this` or `new.target`
  kPrivateName,     // Identifier: a key, or the left operand of `in`
  kSuper,           // Super: the object of a kMember, or the callee of a kCall
  kArray,           // ArrayLiteral
  kObject,          // ObjectLiteral
  kFunction,        // Function
  kClass,           // Class
  kUnary,           // Unary
  kUpdate,          // Unary
  kAwait,           // Unary
  kYield,           // Unary: `op` is kStar for `yield*`; the operand may be null
  kSpread,          // Unary: also the rest element of a pattern
  kOptionalChain,   // Unary: the expression that a `?.` inside it cuts short
  kBinary,          // Binary
  kLogical,         // Binary
  kAssign,          // Binary: `op` is kAssign, or the operator of a compound assignment
  kConditional,     // Conditional
  kSequence,        // Sequence
  kMember,          // Member
  kCall,            // Call
  kNew,             // Call
  // Patterns. An identifier or a member can be one too.
  kArrayPattern,   // ArrayLiteral
  kObjectPattern,  // ObjectLiteral
  kDefault,        // Binary: a pattern and its default value
  // Statements.
  kEmpty,
  kExpression,           // Unary
  kReturn,               // Unary: the operand may be null
  kThrow,                // Unary
  kDeclaration,          // Declaration: also of a class
  kFunctionDeclaration,  // FunctionDeclaration
  kBlock,                // Block
  kIf,                   // If
  kFor,                  // Loop: also `while`
  kDoWhile,              // Loop
  kForIn,                // ForEach
  kForOf,                // ForEach
  kBreak,                // Text: the label may be null
  kContinue,             // Text: the label may be null
  kLabelled,             // Labelled
  kSwitch,               // Switch
  kField,                // Field
  kTry,                  // Try
};

// A superset of some variables: each variable has one bit, which it may share with others.
using VariableSet = uint32_t;

struct Node {
  template <typename T>
  T& As() {
    return static_cast<T&>(*this);
  }
  template <typename T>
  const T& As() const {
    return static_cast<const T&>(*this);
  }
  bool Is(Kind other) const { return kind == other; }
  bool IsConstant() const { return kind <= Kind::kString; }

  Kind kind = Kind::kEmpty;
  Token op = Token::kEnd;
  bool parenthesized = false;
  uint32_t start = 0;
  uint32_t end = 0;
  VariableSet writes = 0;  // What evaluating it may assign to, outside the functions that it calls.
};

struct Number : Node {
  double value = 0;
};

struct Text : Node {
  Name* value = nullptr;
};

struct RegExpLiteral : Node {
  Name* pattern = nullptr;
  uint8_t flags = 0;  // regexp::Flags
};

struct Template : Node {
  List<Name*> cooked;  // One more than there are substitutions. With a tag, some may be null.
  List<Name*> raw;
  List<Node*> substitutions;
};

struct Identifier : Node {
  Name* name = nullptr;
  Variable* variable = nullptr;  // Null for a global.
  bool may_be_uninitialized = false;
};

// The implicit variables that a use of `super` needs; the rest are null.
struct Super : Node {
  Identifier* receiver = nullptr;
  Identifier* home = nullptr;
  Identifier* constructor = nullptr;
  Identifier* new_target = nullptr;
  Identifier* initializer = nullptr;  // Also null if the class has no fields.
};

struct Unary : Node {
  Node* operand = nullptr;
  bool is_postfix = false;
};

struct Binary : Node {
  Node* left = nullptr;
  Node* right = nullptr;
  uint32_t operator_start = 0;
};

struct Conditional : Node {
  Node* test = nullptr;
  Node* consequent = nullptr;
  Node* alternate = nullptr;
};

struct Sequence : Node {
  List<Node*> expressions;
};

struct Member : Node {
  Node* object = nullptr;
  Node* key = nullptr;  // For `a.b`, the string "b".
  bool is_optional = false;
};

struct Call : Node {
  Node* callee = nullptr;
  List<Node*> arguments;
  bool is_optional = false;
};

struct ArrayLiteral : Node {
  List<Node*> elements;  // Null for a hole.
  bool has_trailing_comma = false;
};

enum class EntryKind : uint8_t {
  kValue,  // In a class, a field.
  kMethod,
  kGetter,
  kSetter,
  kSpread,       // Has no key.
  kPrototype,    // `__proto__: value`
  kStaticBlock,  // Has no key.
};

// Part of an object literal, an object pattern or a class.
struct Entry {
  bool IsMethod() const { return kind >= EntryKind::kMethod && kind <= EntryKind::kSetter; }

  EntryKind kind = EntryKind::kValue;
  bool is_computed = false;
  bool is_static = false;
  Node* key = nullptr;
  Node* value = nullptr;
  Identifier* slot = nullptr;  // Keeps a field's computed key, or a private method, for a Field.
};

struct ObjectLiteral : Node {
  Name* home = nullptr;  // The variable that holds it, if a method uses `super`.
  Scope* scope = nullptr;
  List<Entry> properties;
  bool has_trailing_comma = false;
};

enum class FunctionRole : uint8_t {
  kProgram,
  kPlain,
  kArrow,
  kMethod,  // Also an accessor or a static block.
  kBaseConstructor,
  kDerivedConstructor,
  kFieldInitializer,
};

struct Function : Node {
  bool IsConstructor() const {
    return role == FunctionRole::kBaseConstructor || role == FunctionRole::kDerivedConstructor;
  }
  bool HasSimpleParameters() const {
    for (const Node* parameter : parameters) {
      if (!parameter->Is(Kind::kIdentifier)) return false;
    }
    return true;
  }

  FunctionRole role = FunctionRole::kPlain;
  bool is_async = false;
  bool is_generator = false;
  bool uses_super = false;
  bool binds_own_name = false;  // A function expression with a name.
  Name* name = nullptr;         // As written after `function`.
  List<Node*> parameters;
  List<Node*> body;
  List<Identifier*> hoisted_variables;  // Every name in a `var` declaration.
  FunctionScope* scope = nullptr;
};

struct Class : Node {
  bool HasComputedKey() const {
    return std::any_of(members.begin(), members.end(),
                       [](const Entry& member) { return member.is_computed; });
  }

  Identifier* name = nullptr;  // The binding that the class's own code sees.
  Node* heritage = nullptr;
  Function* constructor = nullptr;
  List<Entry> members;  // What defining the class evaluates; the rest is in the initializers.
  // Methods whose statements are Fields. Either may be null.
  Function* instance_initializer = nullptr;
  Function* static_initializer = nullptr;
  Scope* scope = nullptr;
  Variable* prototype = nullptr;
  Variable* static_home = nullptr;
  Variable* initializer = nullptr;  // Holds the instance initializer.
};

// Adds a field or a private method to `this`, or calls a static block.
struct Field : Node {
  EntryKind defines = EntryKind::kValue;
  Node* key = nullptr;
  Node* value = nullptr;  // Null for a field without an initializer.
};

struct Declarator {
  Node* target = nullptr;
  Node* initializer = nullptr;
};

// `op` is kVar, kLet or kConst.
struct Declaration : Node {
  List<Declarator> declarators;
};

struct FunctionDeclaration : Node {
  Identifier* name = nullptr;
  Function* function = nullptr;
};

struct Block : Node {
  List<Node*> statements;
  Scope* scope = nullptr;
};

// A whole `if ... else if ...` chain, so that its length does not count as depth.
struct If : Node {
  struct Branch {
    Node* test;
    Node* body;
  };
  List<Branch> branches;
  Node* otherwise = nullptr;
};

struct Loop : Node {
  Node* initializer = nullptr;  // A statement. It and the next two may be null.
  Node* test = nullptr;
  Node* update = nullptr;
  Node* body = nullptr;
  Scope* scope = nullptr;
};

struct ForEach : Node {
  Token declares = Token::kEnd;  // Or kVar, kLet or kConst.
  bool is_await = false;
  Node* target = nullptr;
  Node* subject = nullptr;
  Node* body = nullptr;
  Scope* scope = nullptr;
};

struct Labelled : Node {
  Name* label = nullptr;
  Node* body = nullptr;
};

struct Switch : Node {
  struct Clause {
    Node* test;  // Null for `default`.
    List<Node*> statements;
  };
  Node* subject = nullptr;
  List<Clause> clauses;
  Scope* scope = nullptr;
};

struct Try : Node {
  Block* body = nullptr;
  Node* parameter = nullptr;
  Block* handler = nullptr;
  Block* finalizer = nullptr;
  Scope* scope = nullptr;  // Of the parameter.
};

template <typename T>
T* NewNode(Arena& arena, Kind kind, uint32_t start) {
  T* node = arena.New<T>();
  node->kind = kind;
  node->start = node->end = start;
  return node;
}

// A function or class that takes its name from where it is put.
inline bool IsAnonymousDefinition(const Node& node) {
  if (node.Is(Kind::kClass)) return node.As<Class>().name == nullptr;
  return node.Is(Kind::kFunction) && node.As<Function>().name == nullptr;
}

// Calls `visit` with each identifier that a binding pattern declares.
template <typename Visitor>
void ForEachBoundName(Node* pattern, const Visitor& visit) {
  if (pattern == nullptr) return;
  switch (pattern->kind) {
    case Kind::kIdentifier:
      return visit(pattern->As<Identifier>());
    case Kind::kDefault:
      return ForEachBoundName(pattern->As<Binary>().left, visit);
    case Kind::kSpread:
      return ForEachBoundName(pattern->As<Unary>().operand, visit);
    case Kind::kArrayPattern:
      for (Node* element : pattern->As<ArrayLiteral>().elements) ForEachBoundName(element, visit);
      return;
    default:
      assert(pattern->Is(Kind::kObjectPattern));
      for (const Entry& part : pattern->As<ObjectLiteral>().properties)
        ForEachBoundName(part.value, visit);
  }
}

}  // namespace sandglass::sandscript
