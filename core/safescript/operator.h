#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace sandglass::safescript {

// V(name, how it is written)
#define SAFESCRIPT_OPERATORS(V) \
  V(Add, "+")                   \
  V(Subtract, "-")              \
  V(Multiply, "*")              \
  V(Divide, "/")                \
  V(Remainder, "%")             \
  V(Less, "<")                  \
  V(Greater, ">")               \
  V(LessOrEqual, "<=")          \
  V(GreaterOrEqual, ">=")       \
  V(Equal, "==")                \
  V(NotEqual, "!=")             \
  V(Negate, "-")                \
  V(Not, "!")

enum class Operator : uint8_t {
#define V(name, text) k##name,
  SAFESCRIPT_OPERATORS(V)
#undef V
};

constexpr std::string_view TextOf(Operator op) {
  constexpr std::string_view kTexts[] = {
#define V(name, text) text,
      SAFESCRIPT_OPERATORS(V)
#undef V
  };
  return kTexts[static_cast<size_t>(op)];
}

constexpr bool IsEquality(Operator op) {
  return op == Operator::kEqual || op == Operator::kNotEqual;
}

constexpr bool GivesBoolean(Operator op) {
  return op >= Operator::kLess && op != Operator::kNegate;
}

}  // namespace sandglass::safescript
