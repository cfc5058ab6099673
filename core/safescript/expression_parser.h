// The half of the parser that reads expressions and types.

#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "core/base/arena.h"
#include "core/safescript/syntax_tree.h"
#include "core/safescript/token_stream.h"

namespace sandglass::safescript {

class ExpressionParser {
 public:
  ExpressionParser(ModuleSyntax& module, TextTable& texts, Arena& arena)
      : module_(module), texts_(texts), arena_(arena), tokens_(module.file, texts) {
    parts_.reserve(kUsualListLength);
    fields_.reserve(kUsualListLength);
  }

 protected:
  static constexpr size_t kUsualListLength = 16;

  // Counts one level of the parser's own recursion.
  class Nesting {
   public:
    explicit Nesting(ExpressionParser& parser);
    ~Nesting() { --parser_.depth_; }

   private:
    ExpressionParser& parser_;
  };

  Expression* ParseExpression();
  Expression* ParseLiteral();
  Expression* ParseRecord();
  // A name, a call or an override.
  Expression* ParseNamed();
  Expression* ParsePostfix(Expression* base);
  Type* ParseType();

  // Reads items up to `closer`, with commas between them and perhaps one after the last.
  template <typename ParseItem>
  void ParseList(TokenKind closer, std::string_view comma_or_closer, ParseItem parse_item) {
    while (!tokens_.Accept(closer)) {
      parse_item();
      if (!tokens_.At(closer)) tokens_.Expect(TokenKind::kComma, comma_or_closer);
    }
  }

  // Moves the items of `stack` from `mark` on into the arena.
  template <typename T>
  std::span<T> PopFrom(std::vector<T>& stack, size_t mark) {
    const std::span<T> items = arena_.Copy(std::span<const T>(stack).subspan(mark));
    stack.resize(mark);
    return items;
  }

  [[noreturn]] void RefuseSyntax(uint32_t offset, std::string message) const;

  ModuleSyntax& module_;
  TextTable& texts_;
  Arena& arena_;
  TokenStream tokens_;

 private:
  Expression* ParseBinary(int lowest_precedence);
  Expression* ParseUnary();
  Expression* ParsePrimary();
  Expression* ParseArray();
  Expression* ParseCollection(Expression::Kind kind);
  Expression* ParseOverride(uint32_t offset);
  Expression* ParseArguments(Expression* function);
  Expression* AsDottedName(const Expression& path);
  Token ParseKey();

  Expression* New(Expression::Kind kind, uint32_t offset, std::span<Part> parts = {},
                  Expression* function = nullptr);
  Expression* New(Expression::Kind kind, uint32_t offset, std::initializer_list<Part> parts);
  Expression* NewName(const Token& token);
  void CheckDepth(uint32_t depth, uint32_t offset) const;

  std::vector<Part> parts_;
  std::vector<Type::Field> fields_;
  uint32_t depth_ = 0;
};

}  // namespace sandglass::safescript
