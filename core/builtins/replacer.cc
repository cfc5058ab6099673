#include "core/builtins/replacer.h"

#include <algorithm>

#include "core/builtins/text_units.h"
#include "core/vm/conversions.h"
#include "core/vm/function.h"
#include "core/vm/number_text.h"

namespace sandglass {

Replacer::Replacer(Vm& vm, String* subject, Value replacement)
    : vm_(vm), subject_(subject), text_(subject->View(vm)), result_(vm) {
  if (IsCallable(replacement)) {
    function_ = replacement;
    return;
  }
  template_ = ToString(vm, replacement)->View(vm);
  is_constant_ = FindUnit(vm, template_, 0, '$') == template_.length();
}

void Replacer::CopySubjectUpTo(size_t position) {
  result_.Append(text_.Slice(consumed_, position));
}

void Replacer::ReplaceRange(size_t begin, size_t end) {
  vm_.Charge(1);
  CopySubjectUpTo(begin);
  result_.Append(template_);
  consumed_ = end;
  replaced_ = true;
}

void Replacer::Replace(size_t position, ValueList& captures, Value groups) {
  vm_.Charge(1 + captures.size());
  const size_t end = position + captures[0].AsString()->length();
  // A script's own `exec` may go backward. Such a match is evaluated, and then dropped.
  const bool in_order = position >= consumed_;
  if (in_order) CopySubjectUpTo(position);
  const size_t kept = result_.length();
  if (function_.IsUndefined()) {
    AppendExpansion(position, captures.values(),
                    groups.IsUndefined() ? groups : ToObject(vm_, groups));
  } else {
    captures.Push(Value::Int(static_cast<int32_t>(position)));
    captures.Push(subject_);
    if (!groups.IsUndefined()) captures.Push(groups);
    result_.Append(ToString(vm_, Call(vm_, function_, {}, captures.values())));
  }
  captures.Truncate(0);
  replaced_ = true;
  if (in_order) {
    consumed_ = end;
  } else {
    result_.Truncate(kept);
  }
}

void Replacer::AppendExpansion(size_t position, std::span<const Value> captures, Value groups) {
  const size_t length = template_.length();
  for (size_t index = 0; index < length;) {
    vm_.Charge(1);
    const size_t dollar = FindUnit(vm_, template_, index, '$');
    if (dollar + 1 >= length) return result_.Append(template_.Slice(index, length));
    result_.Append(template_.Slice(index, dollar));
    index = dollar + 2;
    switch (template_[dollar + 1]) {
      case '$':
        result_.AppendUnit('$');
        break;
      case '&':
        result_.Append(captures[0].AsString());
        break;
      case '`':
        result_.Append(text_.Slice(0, position));
        break;
      case '\'': {
        const size_t end = position + captures[0].AsString()->length();
        result_.Append(text_.Slice(std::min<size_t>(end, text_.length()), text_.length()));
        break;
      }
      case '<':
        index = AppendNamed(dollar, groups);
        break;
      default:
        index = AppendNumbered(dollar, captures);
    }
  }
}

size_t Replacer::AppendNumbered(size_t index, std::span<const Value> captures) {
  const auto digit_at = [&](size_t i) -> size_t {
    return i < template_.length() ? std::min(DigitValue(template_[i]), 10) : 10;
  };
  size_t group = digit_at(index + 1);
  size_t end = index + 2;
  const bool is_number = group < 10;
  if (is_number && digit_at(end) < 10 && group * 10 + digit_at(end) < captures.size()) {
    group = group * 10 + digit_at(end++);
  }
  if (!is_number || group == 0 || group >= captures.size()) {
    result_.AppendUnit('$');
    return index + 1;
  }
  if (captures[group].IsString()) result_.Append(captures[group].AsString());
  return end;
}

size_t Replacer::AppendNamed(size_t index, Value groups) {
  const size_t close =
      groups.IsUndefined() ? template_.length() : FindUnit(vm_, template_, index, '>');
  if (close == template_.length()) {
    result_.AppendUnit('$');
    return index + 1;
  }
  vm_.Charge(4);
  const Value capture = groups.AsObject()->Get(vm_, vm_.Key(template_.Slice(index + 2, close)));
  if (!capture.IsUndefined()) result_.Append(ToString(vm_, capture));
  return close + 1;
}

String* Replacer::Finish() {
  if (!replaced_) return subject_;
  if (consumed_ < text_.length()) CopySubjectUpTo(text_.length());
  return result_.Finish();
}

}  // namespace sandglass
