#include "core/builtins/array_queries.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/builtins/array_walk.h"
#include "core/vm/conversions.h"
#include "core/vm/errors.h"
#include "core/vm/operators.h"
#include "core/vm/string_builder.h"

namespace sandglass {
namespace {

// Stops at the first element for which the callback's result is `kWanted`.
template <bool kWanted, Direction kDirection, Holes kHoles>
Match CallUntilResultIs(const ArrayLike& self, const Arguments& args) {
  Callback callback(self.vm(), args[0], args[1]);
  return CallUntil<kDirection, kHoles>(
      self, callback, [](const Visit& visit) { return ToBoolean(visit.result) == kWanted; });
}

template <Direction kDirection>
Match FindByCallback(const ArrayLike& self, const Arguments& args) {
  return CallUntilResultIs<true, kDirection, Holes::kVisit>(self, args);
}

template <Direction kDirection>
Value Reduce(const ArrayLike& self, const Arguments& args) {
  Callback callback(self.vm(), args[0]);
  Value total = args.size() > 1 ? args[1] : Value::Empty();
  for (uint64_t step = 0; step < self.length(); ++step) {
    self.vm().Charge(1);
    const uint64_t index = IndexAt<kDirection>(step, self.length());
    const Value element = self.Find(index);
    if (element.IsEmpty()) continue;
    total = total.IsEmpty() ? element
                            : callback.OrRaise(total, element, IndexValue(index), self.object());
    if (total.IsRaised()) return total;
  }
  if (total.IsEmpty()) ThrowTypeError(self.vm(), "Reduce of empty array with no initial value");
  return total;
}

// The index of the first element from `begin` to `end` that `matches`, which is also shown holes
// and runs no script; or -1. `kWeight` is the cost of one test, against that of comparing numbers.
template <Direction kDirection, uint64_t kWeight = 1, typename Matches>
int64_t Scan(const ArrayLike& self, uint64_t begin, uint64_t end, Matches matches) {
  constexpr uint64_t kChunk = 64 / kWeight;
  const uint64_t count = end - begin;
  const auto scan = [&](auto element_at) -> int64_t {
    for (uint64_t step = 0; step < count;) {
      self.vm().ChargeElements(kWeight * std::min(count - step, kChunk));
      for (const uint64_t stop = std::min(count, step + kChunk); step < stop; ++step) {
        const uint64_t index = begin + IndexAt<kDirection>(step, count);
        if (matches(element_at(index))) return static_cast<int64_t>(index);
      }
    }
    return -1;
  };
  if (const Array* plain = self.AsPlain()) {
    return scan([elements = plain->data()](uint64_t index) { return elements[index]; });
  }
  return scan([&](uint64_t index) { return self.Find(index); });
}

// Most strings of one length differ in their last unit, which is quicker to compare.
bool HasText(Vm& vm, Value value, String* text, char16_t last_unit) {
  if (!value.IsString() || value.AsString()->length() != text->length()) return false;
  if (text->length() == 0) return true;
  return value.AsString()->View(vm)[text->length() - 1] == last_unit &&
         text->Equals(vm, value.AsString());
}

// Scans for an element that is strictly equal to `wanted`.
template <Direction kDirection>
int64_t ScanFor(const ArrayLike& self, uint64_t begin, uint64_t end, Value wanted) {
  Vm& vm = self.vm();
  if (wanted.IsNumber()) {
    return Scan<kDirection>(self, begin, end, [number = wanted.AsNumber()](Value found) {
      return found.IsNumber() && found.AsNumber() == number;
    });
  }
  constexpr uint64_t kWeightOfCells = 4;
  if (wanted.IsString()) {
    String* text = wanted.AsString();
    const char16_t last_unit = text->length() == 0 ? 0 : text->View(vm)[text->length() - 1];
    return Scan<kDirection, kWeightOfCells>(
        self, begin, end, [&](Value found) { return HasText(vm, found, text, last_unit); });
  }
  if (wanted.IsBigInt()) {
    return Scan<kDirection, kWeightOfCells>(self, begin, end, [&](Value found) {
      return found.IsBigInt() && StrictEquals(vm, found, wanted);
    });
  }
  return Scan<kDirection>(self, begin, end, [=](Value found) { return found == wanted; });
}

bool IsNaN(Value value) {
  return value.IsDouble() && std::isnan(value.AsDouble());
}

// Lists an object as being joined, so that an array which holds itself prints there as nothing.
// The list is a chain of [object, rest] cells.
class JoinScope {
 public:
  JoinScope(Vm& vm, Value object) : head_(vm.slot(ExecutionSlot::kJoinStack)), outer_(head_) {
    for (Value link = outer_; link.IsInternal(); link = link.AsPointer<ValueArray>()->data()[1]) {
      vm.Charge(1);
      is_cycle_ = is_cycle_ || link.AsPointer<ValueArray>()->data()[0] == object;
    }
    const Value link[] = {object, outer_};
    head_ = Value::Internal(ValueArray::New(vm, 2, link));
  }
  JoinScope(const JoinScope&) = delete;
  JoinScope& operator=(const JoinScope&) = delete;
  ~JoinScope() { head_ = outer_; }

  bool is_cycle() const { return is_cycle_; }

 private:
  Value& head_;
  Value outer_;
  bool is_cycle_ = false;
};

void AppendAsText(Vm& vm, StringBuilder& text, Value value) {
  if (!value.IsInt()) return text.Append(ToString(vm, value));
  char digits[12];
  text.AppendLatin1({digits, std::to_chars(digits, std::end(digits), value.AsInt()).ptr});
}

// `convert(element)` gives the value whose text stands for an element.
template <typename Convert>
Value Join(const ArrayLike& self, StringView separator, Convert convert) {
  Vm& vm = self.vm();
  const JoinScope scope(vm, self.object());
  if (scope.is_cycle()) return vm.empty_string();
  StringBuilder text(vm);
  for (uint64_t index = 0; index < self.length(); ++index) {
    vm.Charge(2);
    if (index > 0) text.Append(separator);
    const Value element = self.Get(index);
    if (!element.IsNullish()) AppendAsText(vm, text, convert(element));
  }
  return text.Finish();
}

}  // namespace

Value ArrayAt(const ArrayLike& self, const Arguments& args) {
  const auto length = static_cast<double>(self.length());
  const double offset = ToIntegerOrInfinity(self.vm(), args[0]);
  const double index = offset < 0 ? length + offset : offset;
  return index >= 0 && index < length ? self.Get(static_cast<uint64_t>(index)) : Value();
}

Value ArrayForEach(const ArrayLike& self, const Arguments& args) {
  Callback callback(self.vm(), args[0], args[1]);
  return CallOnEach(self, callback, [](const Visit&) {}).Answer(Value());
}

Value ArrayEvery(const ArrayLike& self, const Arguments& args) {
  const Match match = CallUntilResultIs<false, Direction::kForward, Holes::kSkip>(self, args);
  return match.Answer(Value::Bool(match.index < 0));
}

Value ArraySome(const ArrayLike& self, const Arguments& args) {
  const Match match = CallUntilResultIs<true, Direction::kForward, Holes::kSkip>(self, args);
  return match.Answer(Value::Bool(match.index >= 0));
}

Value ArrayFind(const ArrayLike& self, const Arguments& args) {
  return FindByCallback<Direction::kForward>(self, args).element;
}

Value ArrayFindIndex(const ArrayLike& self, const Arguments& args) {
  const Match match = FindByCallback<Direction::kForward>(self, args);
  return match.Answer(Value::Integer(match.index));
}

Value ArrayFindLast(const ArrayLike& self, const Arguments& args) {
  return FindByCallback<Direction::kBackward>(self, args).element;
}

Value ArrayFindLastIndex(const ArrayLike& self, const Arguments& args) {
  const Match match = FindByCallback<Direction::kBackward>(self, args);
  return match.Answer(Value::Integer(match.index));
}

Value ArrayReduce(const ArrayLike& self, const Arguments& args) {
  return Reduce<Direction::kForward>(self, args);
}

Value ArrayReduceRight(const ArrayLike& self, const Arguments& args) {
  return Reduce<Direction::kBackward>(self, args);
}

Value ArrayIncludes(const ArrayLike& self, const Arguments& args) {
  const uint64_t end = self.length();
  if (end == 0) return Value::Bool(false);
  const uint64_t begin = ToRelativeIndex(self.vm(), args[1], end, 0);
  if (args[0].IsUndefined()) {
    const auto is_missing = [](Value found) { return found.IsUndefined() || found.IsEmpty(); };
    return Value::Bool(Scan<Direction::kForward>(self, begin, end, is_missing) >= 0);
  }
  if (IsNaN(args[0])) return Value::Bool(Scan<Direction::kForward>(self, begin, end, IsNaN) >= 0);
  return Value::Bool(ScanFor<Direction::kForward>(self, begin, end, args[0]) >= 0);
}

Value ArrayIndexOf(const ArrayLike& self, const Arguments& args) {
  if (self.length() == 0) return Value::Int(-1);
  const uint64_t begin = ToRelativeIndex(self.vm(), args[1], self.length(), 0);
  return Value::Integer(ScanFor<Direction::kForward>(self, begin, self.length(), args[0]));
}

Value ArrayLastIndexOf(const ArrayLike& self, const Arguments& args) {
  if (self.length() == 0) return Value::Int(-1);
  const auto length = static_cast<double>(self.length());
  const double from = args.size() > 1 ? ToIntegerOrInfinity(self.vm(), args[1]) : length;
  const double end = std::clamp((from < 0 ? length + from : from) + 1, 0.0, length);
  return Value::Integer(
      ScanFor<Direction::kBackward>(self, 0, static_cast<uint64_t>(end), args[0]));
}

Value ArrayJoin(const ArrayLike& self, const Arguments& args) {
  Vm& vm = self.vm();
  const StringView separator =
      args[0].IsUndefined() ? StringView::Latin1(",") : ToString(vm, args[0])->View(vm);
  return Join(self, separator, [](Value element) { return element; });
}

Value ArrayToLocaleString(const ArrayLike& self, const Arguments& args) {
  Vm& vm = self.vm();
  const PropertyKey method = vm.Key("toLocaleString");
  return Join(self, StringView::Latin1(","), [&](Value element) {
    return Call(vm, GetProperty(vm, element, method), element, {args[0], args[1]});
  });
}

}  // namespace sandglass
