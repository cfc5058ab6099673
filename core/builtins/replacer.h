#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/vm/string_builder.h"
#include "core/vm/value_list.h"

namespace sandglass {

// Builds the result of a `replace`, from its matches in order. It lives on the native stack.
class Replacer {
 public:
  // Converts `replacement` to a string, unless it is a function.
  Replacer(Vm& vm, String* subject, Value replacement);

  // Whether every match gets the same text, so that ReplaceRange will do.
  bool is_constant() const { return is_constant_; }
  void ReplaceRange(size_t begin, size_t end);

  // `captures` starts with the matched text, and the rest are strings or undefined; it is used up.
  // `groups` holds the named captures, or is undefined. May run script.
  void Replace(size_t position, ValueList& captures, Value groups);

  // Whether the replacement is text, so that ReplaceBounds will do if no group has a name.
  bool is_template() const { return function_.IsUndefined(); }
  // `bounds` holds each group's begin and end in the subject, or two negative numbers.
  void ReplaceBounds(std::span<const int32_t> bounds);

  String* Finish();

 private:
  void CopySubjectUpTo(size_t position);
  // `capture_at` gives the text of each of `count` groups.
  template <typename CaptureAt>
  void AppendExpansion(size_t position, size_t count, CaptureAt capture_at, Value groups);
  // Expands the `$<` at `index`, and returns where the template goes on.
  size_t AppendNamed(size_t index, Value groups);

  Vm& vm_;
  String* subject_;
  StringView text_;
  Value function_;
  StringView template_;
  bool is_constant_ = false;
  bool replaced_ = false;
  size_t consumed_ = 0;  // How much of the subject has been dealt with.
  StringBuilder result_;
};

}  // namespace sandglass
