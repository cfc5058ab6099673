// The methods of RegExp.prototype that are named by symbols. Each has a quick way for an unmodified
// RegExp, and otherwise makes every property access and call that a script could observe.

#include <algorithm>

#include "core/builtins/array_like.h"
#include "core/builtins/installers.h"
#include "core/builtins/receiver.h"
#include "core/builtins/regexp_methods.h"
#include "core/builtins/replacer.h"
#include "core/builtins/species.h"
#include "core/vm/operators.h"

namespace sandglass {
namespace {

constexpr Value kZero = Value::Int(0);
constexpr uint64_t kFuelPerPiece = 2;

// Returns the text of `result`, and if that is empty, moves `lastIndex` on by a character.
String* StepPastMatch(Vm& vm, Object* regexp, String* text, regexp::Flags flags, Value result) {
  String* matched = ToString(vm, result.AsObject()->Get(vm, PropertyKey::Index(0)));
  if (matched->length() == 0) {
    const uint64_t index = ToLength(vm, GetLastIndex(vm, regexp));
    const uint64_t next = AdvanceStringIndex(text->View(vm), index, flags & regexp::kUnicode);
    SetLastIndex(vm, regexp, Value::Integer(static_cast<int64_t>(next)));
  }
  return matched;
}

// Calls `visit(result, matched_text)` for each match of a global search.
template <typename Visitor>
void ForEachResult(Vm& vm, Object* regexp, String* text, regexp::Flags flags, Visitor visit) {
  SetLastIndex(vm, regexp, kZero);
  for (Value result; !(result = RegExpExec(vm, regexp, text)).IsNull();) {
    visit(result, StepPastMatch(vm, regexp, text, flags, result));
  }
}

// The same for an unmodified RegExp: `visit()` finds each match in `matcher`.
template <typename Visitor>
void ForEachMatch(Vm& vm, RegExpObject* regexp, RegExpMatcher& matcher, Visitor visit) {
  SetLastIndex(vm, regexp, kZero);
  for (size_t start = 0; matcher.Find(start); start = matcher.NextStart()) visit();
}

void ReplaceMatches(Vm& vm, RegExpObject* regexp, String* text, Replacer& replacer) {
  RegExpMatcher matcher(vm, regexp->program, text);
  ValueList captures(vm);
  const auto replace = [&] {
    if (replacer.is_constant()) return replacer.ReplaceRange(matcher.begin(), matcher.end());
    if (replacer.is_template() && regexp->program->group_keys == nullptr) {
      return replacer.ReplaceBounds(matcher.bounds());
    }
    for (uint32_t i = 0; i < matcher.group_count(); ++i) captures.Push(matcher.Capture(i));
    replacer.Replace(matcher.begin(), captures, matcher.NameGroups(captures.values()));
  };
  if (regexp->program->flags & regexp::kGlobal) {
    ForEachMatch(vm, regexp, matcher, replace);
  } else if (FindNext(vm, regexp, matcher)) {
    replace();
  }
}

void ReplaceResult(Vm& vm, Object* result, String* text, Replacer& replacer) {
  const ArrayLike elements(vm, result);
  ValueList captures(vm);
  captures.Push(ToString(vm, result->Get(vm, PropertyKey::Index(0))));
  const double index = ToIntegerOrInfinity(vm, result->Get(vm, vm.names().index));
  for (uint64_t i = 1; i < elements.length(); ++i) {
    vm.Charge(1);
    const Value capture = elements.Get(i);
    captures.Push(capture.IsUndefined() ? capture : ToString(vm, capture));
  }
  const auto position = static_cast<size_t>(std::clamp<double>(index, 0, text->length()));
  replacer.Replace(position, captures, result->Get(vm, vm.names().groups));
}

void ReplaceResults(Vm& vm, Object* regexp, String* text, Replacer& replacer) {
  const regexp::Flags flags = ReadFlags(vm, regexp);
  ValueList results(vm);
  if (flags & regexp::kGlobal) {
    ForEachResult(vm, regexp, text, flags, [&](Value result, String*) { results.Push(result); });
  } else if (const Value result = RegExpExec(vm, regexp, text); !result.IsNull()) {
    results.Push(result);
  }
  for (const Value result : results) ReplaceResult(vm, result.AsObject(), text, replacer);
}

// The pieces of a `split`, from its separators in order.
class Pieces {
 public:
  Pieces(Vm& vm, String* text, uint32_t limit)
      : vm_(vm), text_(text), limit_(limit), pieces_(Array::New(vm, 8)) {}

  bool full() const { return pieces_->size() == limit_; }
  // Where the next piece begins.
  size_t start() const { return start_; }

  void Add(Value piece) {
    vm_.Charge(kFuelPerPiece);
    if (!full()) pieces_->Push(vm_, piece);
  }
  void Separate(size_t begin, size_t end) {
    Add(text_->Slice(vm_, start_, begin));
    start_ = end;
  }
  Array* Finish() {
    Separate(text_->length(), text_->length());
    return pieces_;
  }

 private:
  Vm& vm_;
  String* text_;
  uint32_t limit_;
  Array* pieces_;
  size_t start_ = 0;
};

Array* SplitAtMatches(Vm& vm, RegExpProgram* program, String* text, uint32_t limit) {
  RegExpMatcher matcher(vm, program, text);
  if (text->length() == 0 && matcher.Find(0)) return Array::New(vm);
  Pieces pieces(vm, text, limit);
  for (size_t from = 0; !pieces.full() && matcher.Find(from, regexp::Anchor::kSearch) &&
                        matcher.begin() < text->length();) {
    if (matcher.end() == pieces.start()) {
      from = matcher.NextStart();
      continue;
    }
    from = matcher.end();
    pieces.Separate(matcher.begin(), from);
    for (uint32_t group = 1; group < matcher.group_count(); ++group) {
      pieces.Add(matcher.Capture(group));
    }
  }
  return pieces.Finish();
}

// `splitter` is sticky, and is tried at each position in turn.
Array* SplitAtResults(Vm& vm, Object* splitter, bool unicode, String* text, uint32_t limit) {
  if (limit > 0 && text->length() == 0 && !RegExpExec(vm, splitter, text).IsNull()) {
    return Array::New(vm);
  }
  Pieces pieces(vm, text, limit);
  for (size_t from = 0; !pieces.full() && from < text->length();) {
    SetLastIndex(vm, splitter, Value::Int(static_cast<int32_t>(from)));
    const Value result = RegExpExec(vm, splitter, text);
    size_t end = pieces.start();
    if (!result.IsNull()) {
      end = std::min<uint64_t>(ToLength(vm, GetLastIndex(vm, splitter)), text->length());
    }
    if (end == pieces.start()) {
      from = AdvanceStringIndex(text->View(vm), from, unicode);
      continue;
    }
    pieces.Separate(from, end);
    from = end;
    if (pieces.full()) break;
    const ArrayLike captures(vm, result);
    for (uint64_t i = 1; i < captures.length() && !pieces.full(); ++i) pieces.Add(captures.Get(i));
  }
  return pieces.Finish();
}

class MatchIterator : public Object {
 public:
  static const ObjectClass kClass;

  void Trace(Tracer& tracer) const {
    tracer.Visit(regexp);
    tracer.Visit(text);
  }

  Object* regexp;  // Null at the end.
  String* text;
  regexp::Flags flags;
};

const ObjectClass MatchIterator::kClass = ObjectClass::Of<MatchIterator>("RegExp String Iterator");

Value Step(Vm& vm, Value receiver) {
  auto* iterator = ThisAs<MatchIterator>(vm, receiver);
  Object* regexp = iterator->regexp;
  if (regexp == nullptr) return Value::Empty();
  const Value result = RegExpExec(vm, regexp, iterator->text);
  if (result.IsNull() || !(iterator->flags & regexp::kGlobal)) {
    iterator->regexp = nullptr;
  } else {
    StepPastMatch(vm, regexp, iterator->text, iterator->flags, result);
  }
  return result.IsNull() ? Value::Empty() : result;
}

constexpr Method kIteratorMethods[] = {NextMethod<&Step>()};

}  // namespace

Value RegExpMatch(Vm& vm, const Arguments& args) {
  Object* object = ThisRegExpLike(vm, args);
  String* text = ToString(vm, args[0]);
  RegExpObject* regexp = AsUnmodifiedRegExp(vm, object);
  const regexp::Flags flags = regexp != nullptr ? regexp->program->flags : ReadFlags(vm, object);
  if (!(flags & regexp::kGlobal)) return RegExpExec(vm, object, text);
  Array* matches = Array::New(vm, 4);
  const auto add = [&](Value matched) {
    vm.Charge(kFuelPerPiece);
    matches->Push(vm, matched);
  };
  if (regexp != nullptr) {
    RegExpMatcher matcher(vm, regexp->program, text);
    ForEachMatch(vm, regexp, matcher, [&] { add(matcher.Capture(0)); });
  } else {
    ForEachResult(vm, object, text, flags, [&](Value, String* matched) { add(matched); });
  }
  return matches->size() == 0 ? Value::Null() : matches;
}

Value RegExpMatchAll(Vm& vm, const Arguments& args) {
  Object* object = ThisRegExpLike(vm, args);
  auto* iterator = NewInstance<MatchIterator>(vm, Intrinsic::kRegExpStringIterator);
  iterator->text = ToString(vm, args[0]);
  if (const RegExpObject* regexp = AsUnmodifiedRegExp(vm, object)) {
    iterator->regexp = RegExpObject::New(vm, regexp->program);
    iterator->flags = regexp->program->flags;
  } else {
    const Value species = SpeciesConstructor(vm, object, Intrinsic::kRegExp);
    String* letters = ToString(vm, object->Get(vm, vm.names().flags));
    iterator->regexp = Construct(vm, species, {object, letters}).AsObject();
    iterator->flags = FlagsMentionedIn(vm, letters);
  }
  const uint64_t last_index = ToLength(vm, GetLastIndex(vm, object));
  SetLastIndex(vm, iterator->regexp, Value::Integer(static_cast<int64_t>(last_index)));
  return iterator;
}

Value RegExpReplace(Vm& vm, const Arguments& args) {
  Object* object = ThisRegExpLike(vm, args);
  String* text = ToString(vm, args[0]);
  Replacer replacer(vm, text, args[1]);
  if (RegExpObject* regexp = AsUnmodifiedRegExp(vm, object)) {
    ReplaceMatches(vm, regexp, text, replacer);
  } else {
    ReplaceResults(vm, object, text, replacer);
  }
  return replacer.Finish();
}

Value RegExpSearch(Vm& vm, const Arguments& args) {
  Object* object = ThisRegExpLike(vm, args);
  String* text = ToString(vm, args[0]);
  if (const RegExpObject* regexp = AsUnmodifiedRegExp(vm, object)) {
    RegExpMatcher matcher(vm, regexp->program, text);
    return Value::Int(matcher.Find(0) ? static_cast<int32_t>(matcher.begin()) : -1);
  }
  const Value before = GetLastIndex(vm, object);
  if (!SameValue(vm, before, kZero)) SetLastIndex(vm, object, kZero);
  const Value result = RegExpExec(vm, object, text);
  if (!SameValue(vm, GetLastIndex(vm, object), before)) SetLastIndex(vm, object, before);
  return result.IsNull() ? Value::Int(-1) : result.AsObject()->Get(vm, vm.names().index);
}

Value RegExpSplit(Vm& vm, const Arguments& args) {
  Object* object = ThisRegExpLike(vm, args);
  String* text = ToString(vm, args[0]);
  if (const RegExpObject* regexp = AsUnmodifiedRegExp(vm, object)) {
    return SplitAtMatches(vm, regexp->program, text, ToSplitLimit(vm, args[1]));
  }
  const Value species = SpeciesConstructor(vm, object, Intrinsic::kRegExp);
  String* letters = ToString(vm, object->Get(vm, vm.names().flags));
  const regexp::Flags flags = FlagsMentionedIn(vm, letters);
  if (!(flags & regexp::kSticky)) letters = String::Concat(vm, letters, String::FromUnit(vm, 'y'));
  Object* splitter = Construct(vm, species, {object, letters}).AsObject();
  return SplitAtResults(vm, splitter, flags & regexp::kUnicode, text, ToSplitLimit(vm, args[1]));
}

void InstallRegExpIterator(RealmBuilder& realm) {
  realm.DefineClass({.id = Intrinsic::kRegExpStringIterator,
                     .name = "RegExp String Iterator",
                     .parent = Intrinsic::kIterator,
                     .instance_class = &MatchIterator::kClass,
                     .tagged = true,
                     .methods = kIteratorMethods});
}

}  // namespace sandglass
