#include "core/safescript/parser.h"

#include <string>

#include "core/safescript/expression_parser.h"
#include "core/safescript/limits.h"

namespace sandglass::safescript {
namespace {

class ModuleParser : ExpressionParser {
 public:
  using ExpressionParser::ExpressionParser;

  void ParseModule() {
    parameters_.reserve(kUsualListLength);
    statements_.reserve(kUsualListLength);
    while (SkipSemicolons(), !tokens_.At(TokenKind::kEnd)) {
      if (tokens_.At(TokenKind::kImport)) {
        ParseImport();
      } else if (tokens_.AtName("doc") && tokens_.KindOfNext() == TokenKind::kLeftParen) {
        ParseDoc();
      } else {
        ParseFunction();
      }
    }
  }

 private:
  void SkipSemicolons() {
    while (tokens_.At(TokenKind::kSemicolon)) tokens_.Take();
  }

  void ParseImport() {
    ImportSyntax import{.begin = tokens_.Take().begin};
    import.first_name = module_.imported_names.size();
    if (tokens_.Accept(TokenKind::kLeftBrace)) {
      if (tokens_.At(TokenKind::kRightBrace)) tokens_.RefuseUnexpected("a name to import");
      ParseList(TokenKind::kRightBrace, "`,` or `}`", [this] { ParseImportedName(); });
    } else {
      ParseImportedName();
      if (tokens_.Accept(TokenKind::kAs)) {
        module_.imported_names.back().alias = tokens_.Expect(TokenKind::kName, "an alias").text;
        module_.ambiguous = true;
      }
    }
    import.name_count = module_.imported_names.size() - import.first_name;
    tokens_.Expect(TokenKind::kFrom, "`from`");
    import.specifier = tokens_.Expect(TokenKind::kString, "the module's path or URL").text;
    if (tokens_.Accept(TokenKind::kPerms)) import.perms = ParseRecord();
    // Anywhere else, `hash` is an ordinary name.
    if (tokens_.AtName("hash") && tokens_.KindOfNext() != TokenKind::kAssign) {
      tokens_.Take();
      import.hash = tokens_.Expect(TokenKind::kString, "the hash, in quotes").text;
    }
    import.end = tokens_.previous_end();
    module_.imports.push_back(import);
  }

  void ParseImportedName() {
    const Token name = tokens_.Expect(TokenKind::kName, "a name to import");
    module_.imported_names.push_back({name.text, name.text, name.begin});
  }

  void ParseDoc() {
    tokens_.Take();
    tokens_.Take();
    module_.docs.push_back(ParseRecord());
    tokens_.Accept(TokenKind::kComma);
    tokens_.Expect(TokenKind::kRightParen, "`)`");
  }

  void ParseFunction() {
    const Token name = tokens_.Expect(TokenKind::kName, "a function, an import or a `doc`");
    FunctionSyntax function{.name = name.text, .offset = name.begin};
    tokens_.Expect(TokenKind::kAssign, "`=`, as in `name = (parameters) => { … }`");
    tokens_.Expect(TokenKind::kLeftParen, "`(`, since only functions are defined at top level");
    ParseList(TokenKind::kRightParen, "`,` or `)`", [this] { ParseParameter(); });
    function.parameters = PopFrom(parameters_, 0);
    if (tokens_.Accept(TokenKind::kColon)) function.declared_return_type = ParseType();
    function.return_type = function.declared_return_type;
    tokens_.Expect(TokenKind::kArrow, "`=>`");
    function.body = ParseBlock(&function);
    if (function.result == nullptr) {
      RefuseSyntax(name.begin, Quoted(texts_[name.text]) + " has no `return`: add exactly one");
    }
    module_.functions.push_back(function);
  }

  void ParseParameter() {
    const Token name = tokens_.Expect(TokenKind::kName, "a parameter's name");
    if (parameters_.size() == kMaxParameters) {
      Refuse(module_.file, name.begin, ErrorCode::kLimit,
             "A function takes at most " + std::to_string(kMaxParameters) +
                 " parameters: pass a record");
    }
    ParameterSyntax parameter{name.text, name.begin};
    if (tokens_.Accept(TokenKind::kColon)) parameter.type = parameter.declared_type = ParseType();
    if (tokens_.Accept(TokenKind::kAssign)) parameter.default_value = ParseLiteral();
    parameters_.push_back(parameter);
  }

  // `function` is null inside an `if`.
  std::span<Statement> ParseBlock(FunctionSyntax* function) {
    const Nesting nesting(*this);
    tokens_.Expect(TokenKind::kLeftBrace, "`{`");
    const size_t mark = statements_.size();
    while (SkipSemicolons(), !tokens_.Accept(TokenKind::kRightBrace)) {
      Statement statement{.offset = tokens_.offset()};
      if (tokens_.At(TokenKind::kReturn)) {
        ParseReturn(statement, function);
      } else if (tokens_.At(TokenKind::kIf)) {
        ParseIf(statement);
      } else {
        ParseAssignmentOrCall(statement);
      }
      statements_.push_back(statement);
    }
    return PopFrom(statements_, mark);
  }

  void ParseReturn(Statement& statement, FunctionSyntax* function) {
    if (function == nullptr || function->result != nullptr) {
      RefuseSyntax(statement.offset,
                   "A function has exactly one `return`, outside any `if`: assign the result in "
                   "each branch, and return that name");
    }
    tokens_.Take();
    statement.kind = Statement::Kind::kReturn;
    statement.value = function->result = ParseExpression();
  }

  void ParseIf(Statement& statement) {
    tokens_.Take();
    statement.kind = Statement::Kind::kIf;
    statement.value = ParseExpression();
    statement.then_block = ParseBlock(nullptr);
    statement.has_else = tokens_.Accept(TokenKind::kElse);
    if (!statement.has_else) return;
    if (tokens_.At(TokenKind::kIf)) {
      RefuseSyntax(tokens_.offset(), "Safescript has no `else if`: write `else { if … }`");
    }
    statement.else_block = ParseBlock(nullptr);
  }

  void ParseAssignmentOrCall(Statement& statement) {
    const Token first = tokens_.current();
    if (first.kind >= TokenKind::kMap) {
      RefuseSyntax(first.begin,
                   "Assign the result of " + Quoted(texts_[first.text]) + " to a name");
    }
    if (first.kind != TokenKind::kName) tokens_.RefuseUnexpected("a statement or `}`");
    Expression* start = ParseNamed();
    if (start->kind == Expression::Kind::kName && tokens_.Accept(TokenKind::kAssign)) {
      statement.kind = Statement::Kind::kAssignment;
      statement.name = first.text;
      statement.value = ParseExpression();
      return;
    }
    statement.kind = Statement::Kind::kCall;
    statement.value = start->kind == Expression::Kind::kName ? ParsePostfix(start) : start;
    if (statement.value->kind != Expression::Kind::kCall) {
      RefuseSyntax(first.begin, "The statement that starts with " + Quoted(texts_[first.text]) +
                                    " is not `name = value`, a call, an `if` or a `return`. "
                                    "There are no loops, declarations or assignments to fields");
    }
  }

  std::vector<ParameterSyntax> parameters_;
  std::vector<Statement> statements_;
};

}  // namespace

void Parse(ModuleSyntax& module, TextTable& texts, Arena& arena) {
  ModuleParser(module, texts, arena).ParseModule();
}

}  // namespace sandglass::safescript
