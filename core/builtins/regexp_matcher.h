#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/builtins/regexp_object.h"
#include "core/vm/array.h"

namespace sandglass {

// Runs one pattern over one string, as often as needed, paying fuel and memory. It lives on the
// native stack, and runs no script.
class RegExpMatcher final : private regexp::Host {
 public:
  RegExpMatcher(Vm& vm, RegExpProgram* program, String* subject);
  RegExpMatcher(const RegExpMatcher&) = delete;
  RegExpMatcher& operator=(const RegExpMatcher&) = delete;

  // False if `start` is past the end.
  bool Find(size_t start, regexp::Anchor anchor);
  // Anchors the match if the pattern has the flag y.
  bool Find(size_t start) {
    return Find(start, static_cast<regexp::Anchor>((program_->flags & regexp::kSticky) != 0));
  }

  // The rest describes the last match. Group 0 is all of it.
  uint32_t group_count() const { return captures_.size() / 2; }
  bool Matched(uint32_t group) const { return captures_[2 * group] != regexp::kUnmatched; }
  size_t begin(uint32_t group = 0) const { return captures_[2 * group]; }
  size_t end(uint32_t group = 0) const { return captures_[2 * group + 1]; }
  std::span<const int32_t> bounds() const { return captures_; }
  // Where a global search goes on: at end(), or one character later after an empty match.
  size_t NextStart() const;

  // A string, or undefined.
  Value Capture(uint32_t group) const {
    return Matched(group) ? Value(subject_->Slice(vm_, begin(group), end(group))) : Value();
  }
  // The `groups` of a result whose elements are `captures`: an object, or undefined.
  Value NameGroups(std::span<const Value> captures) const;
  // What `exec` returns.
  Array* ToArray() const;

 private:
  static constexpr size_t kInlineCaptures = 32;

  void Charge(uint64_t steps) override;
  std::span<uint32_t> GrowStack(std::span<const uint32_t> live, size_t words) override;
  Array* Indices() const;

  Vm& vm_;
  RegExpProgram* program_;
  String* subject_;
  StringView text_;
  Bytes* stack_ = nullptr;
  std::span<int32_t> captures_;
  int32_t inline_captures_[kInlineCaptures];
};

// Turns the regular expression engine's steps into fuel.
void ChargeRegExpSteps(Vm& vm, uint64_t steps);

// The position after the character at `index`: a code point if `unicode`, and else a unit.
inline uint64_t AdvanceStringIndex(StringView text, uint64_t index, bool unicode) {
  return index + (unicode && index < text.length() && text.CodePointAt(index) > 0xFFFF ? 2 : 1);
}

}  // namespace sandglass
