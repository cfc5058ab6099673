// The kinds of token, and the words that mean something in certain places.

#pragma once

#include <cstdint>
#include <string_view>

namespace sandglass::sandscript {

// V(name, text, precedence as a binary operator or 0)
#define SANDSCRIPT_PUNCTUATORS(V) \
  V(LeftParen, "(", 0)            \
  V(RightParen, ")", 0)           \
  V(LeftBracket, "[", 0)          \
  V(RightBracket, "]", 0)         \
  V(LeftBrace, "{", 0)            \
  V(RightBrace, "}", 0)           \
  V(Dot, ".", 0)                  \
  V(Ellipsis, "...", 0)           \
  V(Semicolon, ";", 0)            \
  V(Comma, ",", 0)                \
  V(Colon, ":", 0)                \
  V(Question, "?", 0)             \
  V(QuestionDot, "?.", 0)         \
  V(Arrow, "=>", 0)               \
  V(Not, "!", 0)                  \
  V(BitNot, "~", 0)               \
  V(Increment, "++", 0)           \
  V(Decrement, "--", 0)           \
  V(Assign, "=", 0)               \
  V(CompoundAssign, "op=", 0)     \
  V(Coalesce, "??", 1)            \
  V(Or, "||", 2)                  \
  V(And, "&&", 3)                 \
  V(BitOr, "|", 4)                \
  V(BitXor, "^", 5)               \
  V(BitAnd, "&", 6)               \
  V(Equal, "==", 7)               \
  V(NotEqual, "!=", 7)            \
  V(StrictEqual, "===", 7)        \
  V(StrictNotEqual, "!==", 7)     \
  V(Less, "<", 8)                 \
  V(Greater, ">", 8)              \
  V(LessEqual, "<=", 8)           \
  V(GreaterEqual, ">=", 8)        \
  V(ShiftLeft, "<<", 9)           \
  V(ShiftRight, ">>", 9)          \
  V(ShiftRightUnsigned, ">>>", 9) \
  V(Plus, "+", 10)                \
  V(Minus, "-", 10)               \
  V(Star, "*", 11)                \
  V(Slash, "/", 11)               \
  V(Percent, "%", 11)             \
  V(StarStar, "**", 12)

// The words that strict mode reserves everywhere, in the same form.
#define SANDSCRIPT_KEYWORDS(V)   \
  V(Break, "break", 0)           \
  V(Case, "case", 0)             \
  V(Catch, "catch", 0)           \
  V(Class, "class", 0)           \
  V(Const, "const", 0)           \
  V(Continue, "continue", 0)     \
  V(Debugger, "debugger", 0)     \
  V(Default, "default", 0)       \
  V(Delete, "delete", 0)         \
  V(Do, "do", 0)                 \
  V(Else, "else", 0)             \
  V(Enum, "enum", 0)             \
  V(Export, "export", 0)         \
  V(Extends, "extends", 0)       \
  V(False, "false", 0)           \
  V(Finally, "finally", 0)       \
  V(For, "for", 0)               \
  V(Function, "function", 0)     \
  V(If, "if", 0)                 \
  V(Implements, "implements", 0) \
  V(Import, "import", 0)         \
  V(In, "in", 8)                 \
  V(Instanceof, "instanceof", 8) \
  V(Interface, "interface", 0)   \
  V(Let, "let", 0)               \
  V(New, "new", 0)               \
  V(Null, "null", 0)             \
  V(Package, "package", 0)       \
  V(Private, "private", 0)       \
  V(Protected, "protected", 0)   \
  V(Public, "public", 0)         \
  V(Return, "return", 0)         \
  V(Static, "static", 0)         \
  V(Super, "super", 0)           \
  V(Switch, "switch", 0)         \
  V(This, "this", 0)             \
  V(Throw, "throw", 0)           \
  V(True, "true", 0)             \
  V(Try, "try", 0)               \
  V(Typeof, "typeof", 0)         \
  V(Var, "var", 0)               \
  V(Void, "void", 0)             \
  V(While, "while", 0)           \
  V(With, "with", 0)             \
  V(Yield, "yield", 0)

// V(name, text): identifiers that the compiler tells apart from the rest.
#define SANDSCRIPT_WORDS(V)     \
  V(Abstract, "abstract")       \
  V(Arguments, "arguments")     \
  V(As, "as")                   \
  V(Asserts, "asserts")         \
  V(Async, "async")             \
  V(Await, "await")             \
  V(Constructor, "constructor") \
  V(Declare, "declare")         \
  V(Eval, "eval")               \
  V(Get, "get")                 \
  V(Infer, "infer")             \
  V(Infinity, "Infinity")       \
  V(Is, "is")                   \
  V(Keyof, "keyof")             \
  V(Module, "module")           \
  V(Namespace, "namespace")     \
  V(NaN, "NaN")                 \
  V(Of, "of")                   \
  V(Out, "out")                 \
  V(Override, "override")       \
  V(Proto, "__proto__")         \
  V(Prototype, "prototype")     \
  V(Readonly, "readonly")       \
  V(Satisfies, "satisfies")     \
  V(Set, "set")                 \
  V(Target, "target")           \
  V(Type, "type")               \
  V(Undefined, "undefined")     \
  V(Unique, "unique")           \
  V(Using, "using")

enum class Token : uint8_t {
  kEnd,
  kNumber,
  kBigInt,
  kString,
  kBacktick,
  kPrivateName,
#define V(name, text, precedence) k##name,
  SANDSCRIPT_PUNCTUATORS(V)
  // Everything from here on can be the name of a property.
  kIdentifier,
  kEscapedKeyword,
  SANDSCRIPT_KEYWORDS(V)
#undef V
};

enum class Word : uint8_t {
  kOther,
#define V(name, text) k##name,
  SANDSCRIPT_WORDS(V)
#undef V
};

constexpr bool IsName(Token token) {
  return token >= Token::kIdentifier;
}

// Higher binds tighter; 0 for a token that is no binary operator.
constexpr int Precedence(Token token) {
  switch (token) {
#define V(name, text, precedence) \
  case Token::k##name:            \
    return precedence;
    SANDSCRIPT_PUNCTUATORS(V)
    SANDSCRIPT_KEYWORDS(V)
#undef V
    default:
      return 0;
  }
}

// The spelling of a punctuator or keyword.
constexpr std::string_view TokenText(Token token) {
  switch (token) {
#define V(name, text, precedence) \
  case Token::k##name:            \
    return text;
    SANDSCRIPT_PUNCTUATORS(V)
    SANDSCRIPT_KEYWORDS(V)
#undef V
    default:
      return "";
  }
}

constexpr bool IsLogical(Token token) {
  return token == Token::kCoalesce || token == Token::kOr || token == Token::kAnd;
}

}  // namespace sandglass::sandscript
