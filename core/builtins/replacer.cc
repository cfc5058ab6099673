#include "core/builtins/replacer.h"

#include <algorithm>

#include "core/builtins/text_units.h"
#include "core/vm/conversions.h"
#include "core/vm/function.h"
#include "core/vm/number_text.h"

namespace sandglass {

namespace {

// The group below `count` that the unit before `end` names, or 0. Moves `end` past a second digit
// if the two together name one.
size_t ReadGroupNumber(StringView text, size_t count, size_t& end) {
  size_t group = DigitValue(text[end - 1]);
  if (group >= 10) return 0;
  const size_t second = end < text.length() ? DigitValue(text[end]) : 10;
  if (second < 10 && group * 10 + second < count) {
    group = group * 10 + second;
    ++end;
  }
  return group < count ? group : 0;
}

}  // namespace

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
    const auto capture_at = [&](size_t group) {
      return captures[group].IsString() ? captures[group].AsString()->View(vm_) : StringView();
    };
    AppendExpansion(position, captures.size(), capture_at,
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

void Replacer::ReplaceBounds(std::span<const int32_t> bounds) {
  const auto capture_at = [&](size_t group) {
    const int32_t begin = bounds[2 * group];
    return begin < 0 ? StringView() : text_.Slice(begin, bounds[2 * group + 1]);
  };
  CopySubjectUpTo(bounds[0]);
  AppendExpansion(bounds[0], bounds.size() / 2, capture_at, {});
  consumed_ = bounds[1];
  replaced_ = true;
}

template <typename CaptureAt>
void Replacer::AppendExpansion(size_t position, size_t count, CaptureAt capture_at, Value groups) {
  const size_t length = template_.length();
  for (size_t index = 0; index < length;) {
    vm_.Charge(1);
    if (template_[index] != '$' || index + 1 == length) {
      const size_t end = FindUnit(vm_, template_, index + 1, '$');
      result_.Append(template_.Slice(index, end));
      index = end;
      continue;
    }
    const char16_t code = template_[index + 1];
    size_t end = index + 2;
    if (const size_t group = ReadGroupNumber(template_, count, end); group != 0 || code == '&') {
      result_.Append(capture_at(group));
    } else if (code == '`') {
      result_.Append(text_.Slice(0, position));
    } else if (code == '\'') {
      const size_t after = std::min<size_t>(position + capture_at(0).length(), text_.length());
      result_.Append(text_.Slice(after, text_.length()));
    } else if (code == '<') {
      end = AppendNamed(index, groups);
    } else {
      result_.AppendUnit('$');
      end = index + (code == '$' ? 2 : 1);
    }
    index = end;
  }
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
