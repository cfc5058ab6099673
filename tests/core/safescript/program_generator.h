// Random programs that link, and nearly always run to their end.

#pragma once

#include <array>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace sandglass::safescript {

inline constexpr std::array<std::string_view, 3> kGeneratedHosts = {"a.example", "b.example",
                                                                    "c.example"};

// Every variable's name is "%" and a number, for the caller to spell. `main` takes two strings, %0
// and %1, and an array of strings, %2. Tokens have spaces between them, and statements end in ";".
// Hosts must reply with a JSON array of strings.
class ProgramGenerator {
 public:
  explicit ProgramGenerator(uint32_t seed) : random_(seed) {}

  std::string Generate();

 private:
  enum Shape { kTextToText, kTwoTextsToText, kListAndTextToList, kShapes };

  // The same on every platform, unlike the standard's distributions.
  size_t Below(size_t limit) { return random_() % limit; }
  std::string Choose(const std::vector<std::string>& options) {
    return options[Below(options.size())];
  }
  // Picks a pattern, in which T, L and C stand for a text, a list and a condition, H for a host,
  // and 1, 2 and 3 after a # for a function of each shape.
  std::string Expand(const std::vector<std::string>& patterns, int depth);
  std::string Text(int depth);
  std::string List(int depth);
  std::string Callee(Shape shape);
  std::string Block(int depth);
  std::string Function(const std::string& name, Shape shape);

  std::mt19937 random_;
  std::array<std::vector<std::string>, kShapes> functions_;
  std::vector<std::string> texts_;  // The variables in scope.
  std::vector<std::string> lists_;
};

}  // namespace sandglass::safescript
