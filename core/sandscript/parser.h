// A recursive-descent parser for strict-mode JavaScript, and optionally erasable TypeScript.
//
// It reports every early error except those about declarations, which scope analysis finds. What
// could still become a pattern or an arrow's parameters is read as an expression and converted
// afterwards, so JavaScript is read only once. The methods are spread over the parse_*.cc files.

#pragma once

#include <cstdint>
#include <string_view>

#include "core/base/arena.h"
#include "core/sandscript/ast.h"
#include "core/sandscript/compile_error.h"
#include "core/sandscript/lexer.h"
#include "core/sandscript/names.h"
#include "core/sandscript/scoped_change.h"
#include "core/sandscript/source_code.h"
#include "core/sandscript/type_skipper.h"

namespace sandglass::sandscript {

class Parser {
 public:
  Parser(const SourceCode& code, Arena& arena, NameTable& names);

  // The program as an async function, whose last statement returns if it was an expression. With
  // `call_bare_function`, a program that is just one function calls it. Throws CompileError.
  Function* ParseProgram(bool call_bare_function);

 private:
  struct Label {
    Name* name;
    Label* outer;
    uint32_t body_start;
    bool is_loop = false;
  };

  // What the innermost function permits.
  struct FunctionContext {
    Function* function = nullptr;
    Function* method = nullptr;  // The one that `super.x` refers to, if any.
    bool reserves_await = false;
    bool in_parameters = false;
    bool in_static_block = false;
    bool allows_arguments = true;
    bool allows_super_call = false;
    bool allows_break = false;
    bool allows_continue = false;
    Label* labels = nullptr;
    // The offsets, plus one, of the latest of each: they may turn out to be in parameters.
    uint32_t last_await_or_yield = 0;
    uint32_t last_await_as_name = 0;
  };

  // What surrounds an expression, up to the nearest bracket.
  struct ExpressionContext {
    bool allows_in = true;
    bool before_colon = false;  // Between the `?` and the `:` of a conditional.
  };

  // Something that is an error unless its literal becomes a pattern, such as `{a = 1}`.
  struct PatternOnlySyntax {
    const char* message = nullptr;
    uint32_t offset = 0;
  };

  // What was in the parentheses of what may be an arrow function.
  struct Parenthesized {
    List<Node*> elements;
    bool has_trailing_comma = false;
    bool has_types = false;
    PatternOnlySyntax pattern_only;
  };

  struct MethodPrefix {
    EntryKind kind = EntryKind::kValue;  // kValue if there is none.
    bool is_async = false;
    bool is_generator = false;
  };

  enum class PatternUse : uint8_t { kAssignment, kBinding };

  // parser.cc
  template <typename T>
  T* Start(Kind kind, uint32_t start) {
    return NewNode<T>(arena_, kind, start);
  }
  template <typename T>
  T* Start(Kind kind) {
    return Start<T>(kind, lexer_.start());
  }
  template <typename T>
  T* Finish(T* node) {
    node->end = lexer_.current().previous_end;
    return node;
  }
  Unary* Wrap(Kind kind, Node* operand);
  void Expect(Token token) {
    if (!lexer_.Accept(token)) MissingToken(token);
  }
  [[noreturn]] void MissingToken(Token token);
  // Passes a comma, or leaves the lexer at `closer`. Returns whether there was a comma.
  bool ExpectCommaOr(Token closer);
  bool AtEndOfStatement() const;
  void ExpectSemicolon();
  bool NextIsOnSameLine(Token token);
  bool AtAsyncFunction();
  bool AtAnonymousFunction();
  Node* CallWithArguments(Node* function);

  // parse_statements.cc
  List<Node*> ParseStatementsUntilBrace();
  Node* ParseStatementOrDeclaration();
  Node* ParseStatement();
  Node* ParseExpressionOrLabelled();
  Node* ParseLabelled(Identifier& name);
  Block* ParseBlock();
  Declaration* ParseDeclaration();
  void CheckInitializers(const Declaration& declaration);
  Node* ParseCondition();
  Node* ParseIf();
  Node* ParseLoopBody(uint32_t loop_start);
  Node* ParseWhile();
  Node* ParseDoWhile();
  Node* ParseFor();
  Node* ParseForHead(bool is_await);
  Node* ParseForEach(uint32_t start, Node* head, bool is_await);
  Node* ParseJump();
  Node* ParseReturn();
  Node* ParseThrow();
  Node* ParseSwitch();
  Node* ParseTry();

  // parse_expressions.cc
  Node* ParseExpression();
  Node* ParseSequence(Node* first);
  Node* ParseBracketedExpression(Token closer);
  Node* ParseAssignment();
  // Leaves a literal's pattern-only syntax in `pattern_only_`, for the caller to judge.
  Node* ParseAssignmentOrPattern();
  Node* ParseAssignmentTail(Node* target);
  void RejectPatternOnlySyntax(const PatternOnlySyntax& syntax);
  Node* ParseYield();
  Node* ParseConditional(Node* test);
  Node* ParseBinary(int min_precedence);
  Node* ParsePrivateNameBeforeIn(int min_precedence);
  Node* ParseUnary();
  Node* ParsePrefixOperator(Kind kind);
  Node* ParseSuffixes(Node* expression, bool allow_calls);
  Node* ParseMember(Node* object, bool is_optional);
  Call* ParseCall(Node* callee);
  List<Node*> ParseArguments();
  Node* ParseSpreadOr(Node* (Parser::*parse)());
  Node* ParseNew();
  Node* ParseSuper();

  // parse_primaries.cc
  Node* ParsePrimary();
  Node* ParseToken(Kind kind);
  Node* ParseNumber();
  Node* ParseText(Kind kind);
  Identifier* ParseName(Kind kind);
  Identifier* ParseIdentifier();
  Node* ParseIdentifierOrArrow();
  Node* ParseRegExp();
  Template* ParseTemplate(bool tagged);
  Node* ParseTaggedTemplate(Node* tag);
  Node* ParseArray();
  Node* ParseObject();
  Entry ParseObjectProperty();
  Node* ParseShorthand();
  void ParsePropertyKey(Entry& property);

  // parse_patterns.cc
  Identifier* ParseBindingIdentifier();
  Node* ParseBindingTarget();
  Node* ParseBindingElement();
  Node* ParseDefault(Node* target);
  Node* ParseArrayBinding();
  Node* ParseObjectBinding();
  void CheckAssignable(const Node& target);
  void ToPattern(Node& node, PatternUse use);
  void ToElementPatterns(const List<Node*>& elements, bool has_trailing_comma, PatternUse use);
  void ToElementPattern(Node& node, PatternUse use);
  void ToObjectPattern(ObjectLiteral& object, PatternUse use);

  // parse_functions.cc
  FunctionContext ContextFor(Function& function) const;
  Function* StartFunction(FunctionRole role, uint32_t start);
  Function* ParseFunctionKeywords();
  Node* ParseFunctionDeclaration();
  Node* ParseFunctionExpression();
  // Returns false for a TypeScript signature, which has no body.
  bool ParseParametersAndBody(Function& function, bool body_is_optional);
  void ParseParameters(Function& function);
  void ParseFunctionBody(Function& function);
  bool AtModifier();
  MethodPrefix ParseMethodPrefix();
  Function* ParseMethod(MethodPrefix prefix, FunctionRole role, uint32_t start, bool in_class);
  Node* ParseAfterAsync(Identifier& async);
  Parenthesized ParseParenthesized();
  Node* ParseParenthesizedOrArrow();
  bool AtArrow(const Parenthesized& list, bool is_async);
  Node* ParseArrow(uint32_t start, const Parenthesized& parameters, bool is_async);
  void ParseArrowBody(Function& function);

  // parse_classes.cc
  Node* ParseClassDeclaration();
  Class* ParseClass();
  void ParseClassMember(Class& definition);
  void ParseClassMethod(Class& definition, Entry member, MethodPrefix prefix, uint32_t start);
  Node* ParseFieldInitializer(const Entry& field);
  Function* ParseStaticBlock();
  Function* DefaultConstructor(const Class& definition);
  Function* BuildInitializer(Class& definition, bool is_static);
  Field* BuildField(Entry& member);
  Identifier* Implicit(Name* name, uint32_t start);

  // parse_typescript.cc
  void RequireType(bool is_well_formed);
  void SkipAnnotation() {
    if (typescript_ && lexer_.Accept(Token::kColon)) RequireType(types_.SkipType());
  }
  void SkipTypeParameters();
  void SkipTypeList();
  bool SkipTypeSuffix();
  bool SkipTypeAssertion();
  bool AtOptionalMark();
  Node* ParseTypedArrowParameter(Node* parameter);
  bool SkipArrowReturnType(const Parenthesized& list, bool is_async);
  bool SkipThisParameter();
  void RefuseParameterProperty();
  // Returns whether the member is only declared, and so does not exist when the program runs.
  bool SkipMemberModifiers();
  bool SkipIndexSignature();
  // Null if no statement of TypeScript's own begins here.
  Node* ParseTypeScriptStatement();
  bool SkipTypeDeclaration();
  bool SkipTypeImportOrExport();
  void SkipAmbientDeclaration();
  void SkipThroughBraces();

  Arena& arena_;
  NameTable& names_;
  Lexer lexer_;
  const bool typescript_;
  SearchBudget label_searches_;
  int depth_ = 0;
  TypeSkipper types_{lexer_, depth_};
  FunctionContext function_;
  ExpressionContext expression_;
  PatternOnlySyntax pattern_only_;
  uint32_t arrow_may_start_at_ = 0;
};

inline bool IsBareArrow(const Node& node) {
  return node.Is(Kind::kFunction) && !node.parenthesized &&
         node.As<Function>().role == FunctionRole::kArrow;
}

inline bool IsBareLiteral(const Node& node) {
  return (node.Is(Kind::kArray) || node.Is(Kind::kObject)) && !node.parenthesized;
}

// Whether a property's key is `word`, written as a name or as a string.
inline bool HasKey(const Entry& property, Word word) {
  return !property.is_computed && property.key->Is(Kind::kString) &&
         property.key->As<Text>().value->word == word;
}

}  // namespace sandglass::sandscript
