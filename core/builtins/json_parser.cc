// The members of an open object or array wait on a stack of values, so that it is allocated once,
// at its final size, and no depth of nesting uses the native stack. An object's keys are expected
// to be those of the last one that began alike; while they are, none is hashed or looked up.

#include "core/builtins/json_parser.h"

#include "core/base/source_text.h"
#include "core/builtins/json_lexer.h"
#include "core/vm/array.h"
#include "core/vm/value_list.h"

namespace sandglass {
namespace {

constexpr size_t kRecentShapes = 32;
// A longer array is filled in directly.
constexpr size_t kMaxWaitingElements = 128;
constexpr uint64_t kFuelPerValue = 3;
constexpr uint64_t kFuelPerNewKey = 8;

template <typename Unit>
SANDGLASS_INLINE bool Spells(std::span<const Unit> units, PropertyKey key) {
  const StringView text = key.AsString()->FlatView();
  if (text.length() != units.size() || text.wide()) return false;
  const uint8_t* expected = text.narrow_units().data();
  if (units.size() < UnitBlock::kSize) {
    unsigned difference = 0;
    for (size_t i = 0; i < units.size(); ++i) difference |= units[i] ^ expected[i];
    return difference == 0;
  }
  const size_t last = units.size() - UnitBlock::kSize;
  for (size_t i = 0; i < last; i += UnitBlock::kSize) {
    if (UnitBlock(units.data() + i) != UnitBlock(expected + i)) return false;
  }
  return UnitBlock(units.data() + last) == UnitBlock(expected + last);
}

template <typename Unit>
class Parser {
 public:
  Parser(Vm& vm, std::span<const Unit> text, JsonEncoding encoding, LargeIntegers large_integers)
      : vm_(vm), lexer_(vm, text, encoding, large_integers), stack_(vm) {}

  Value Parse() {
    for (;;) {
      Value value = BeginValue();
      while (!value.IsEmpty()) {
        if (value.IsRaised()) return value;
        if (depth_ == 0) {
          if (lexer_.Peek() == lexer_.kEnd) return value;
          return lexer_.Fail("Unexpected non-whitespace character after JSON");
        }
        value = in_array() ? ContinueArray(value) : ContinueObject(value);
      }
    }
  }

 private:
  // These four return a value that is complete, Empty if a member's value comes next, or Raised.
  SANDGLASS_INLINE Value BeginValue() {
    vm_.Charge(kFuelPerValue);
    if (lexer_.Consume('"')) return lexer_.ReadString();
    if (lexer_.Consume('{')) {
      if (lexer_.Consume('}')) return Object::New(vm_);
      Open(Value::Internal(vm_.realm()[Intrinsic::kObject].instance_shape));
      return ReadKey();
    }
    if (lexer_.Consume('[')) {
      if (lexer_.Consume(']')) return Array::New(vm_);
      Open(Value::Undefined());
      return Value::Empty();
    }
    switch (lexer_.Peek()) {
      case 't':
        return lexer_.ReadWord("true", Value::Bool(true));
      case 'f':
        return lexer_.ReadWord("false", Value::Bool(false));
      case 'n':
        return lexer_.ReadWord("null", Value::Null());
      default:
        return lexer_.ReadNumber();
    }
  }

  SANDGLASS_INLINE Value ContinueArray(Value element) {
    if (container_.IsObject()) {
      container_.AsPointer<Array>()->Push(vm_, element);
    } else {
      stack_.Push(element);
      if (waiting().size() == kMaxWaitingElements) MoveInto(Array::New(vm_, waiting()));
    }
    if (lexer_.Consume(',')) return Value::Empty();
    if (!lexer_.Consume(']')) return lexer_.Fail("Expected ',' or ']' after array element in JSON");
    return Close(container_.IsObject() ? container_ : Value(Array::New(vm_, waiting())));
  }

  SANDGLASS_INLINE Value ContinueObject(Value value) {
    if (container_.IsObject()) {
      container_.AsObject()->Define(vm_, PropertyKey::FromRaw(stack_.Pop()), value);
    } else {
      stack_.Push(value);
    }
    if (lexer_.Consume(',')) return ReadKey();
    if (!lexer_.Consume('}'))
      return lexer_.Fail("Expected ',' or '}' after property value in JSON");
    if (container_.IsObject()) return Close(container_);
    Shape* shape = ShapeSoFar();
    RecentShape(shape->KeyAt(0).AsString()->FlatView()) = Value::Internal(shape);
    return Close(Object::New(vm_, shape, waiting()));
  }

  Value ReadKey() {
    if (!lexer_.Consume('"')) {
      const bool is_first = !container_.IsObject() && waiting().empty();
      return lexer_.Fail(is_first ? "Expected property name or '}' in JSON"
                                  : "Expected double-quoted property name in JSON");
    }
    std::span<const Unit> units;
    if (!lexer_.TryReadPlainString(units)) {
      const Value name = lexer_.ReadAnyString();
      if (name.IsRaised()) return name;
      AddKey(ToPropertyKey(vm_, name));
    } else {
      vm_.Charge(1 + units.size() / 8);
      if (container_.IsObject() || !IsExpectedKey(units)) AddKey(vm_.Key(StringView(units)));
    }
    if (!lexer_.Consume(':')) return lexer_.Fail("Expected ':' after property name in JSON");
    return Value::Empty();
  }

  SANDGLASS_INLINE bool IsExpectedKey(std::span<const Unit> units) {
    const size_t slot = waiting().size();
    if (slot == 0) {
      const Value recent = RecentShape(units);
      if (!recent.IsEmpty()) container_ = recent;
    }
    const Shape* expected = container_.AsPointer<Shape>();
    return slot < expected->count() && Spells(units, expected->KeyAt(slot));
  }

  void AddKey(PropertyKey key) {
    vm_.Charge(kFuelPerNewKey);
    if (!container_.IsObject()) {
      Shape* shape = ShapeSoFar();
      if (!key.IsIndex() && shape->count() < Shape::kMaxSharedProperties &&
          shape->Find(key) == PropertyTable::kNotFound) {
        container_ = Value::Internal(shape->With(vm_, key));
        return;
      }
      MoveInto(Object::New(vm_, shape, waiting()));
    }
    stack_.Push(key.raw());
  }

  // The part of the expected shape that has been read.
  SANDGLASS_INLINE Shape* ShapeSoFar() {
    auto* shape = container_.AsPointer<Shape>();
    while (shape->count() > waiting().size()) shape = shape->parent;
    return shape;
  }

  // Where the shape of the last object at this depth with a first key like this is kept, or Empty.
  SANDGLASS_INLINE Value& RecentShape(StringView first_key) {
    Value& table = vm_.slot(ExecutionSlot::kJsonCache);
    if (table.IsUndefined()) table = Value::Internal(ValueArray::New(vm_, kRecentShapes));
    const size_t hash =
        depth_ * 5 + first_key.length() * 3 + (first_key.empty() ? 0 : first_key[0]);
    return table.AsPointer<ValueArray>()->data()[hash % kRecentShapes];
  }

  SANDGLASS_INLINE void Open(Value container) {
    vm_.Charge(kFuelPerValue);
    stack_.Push(container_);
    stack_.Push(Value::Int(static_cast<int32_t>(first_waiting_)));
    container_ = container;
    first_waiting_ = stack_.size();
    ++depth_;
  }

  SANDGLASS_INLINE Value Close(Value complete) {
    vm_.Charge(1);
    stack_.Truncate(first_waiting_);
    first_waiting_ = static_cast<uint32_t>(stack_.Pop().AsInt());
    container_ = stack_.Pop();
    --depth_;
    return complete;
  }

  void MoveInto(Object* object) {
    container_ = object;
    stack_.Truncate(first_waiting_);
  }

  bool in_array() const { return container_.IsUndefined() || AsArray(container_) != nullptr; }
  std::span<Value> waiting() { return stack_.values().subspan(first_waiting_); }

  Vm& vm_;
  JsonLexer<Unit> lexer_;
  ValueList stack_;
  // The innermost open container: undefined for an array whose elements wait, the expected shape
  // of an object whose values wait, or else the array or object itself.
  Value container_;
  size_t first_waiting_ = 0;
  size_t depth_ = 0;
};

}  // namespace

Value ParseJsonOrRaise(Vm& vm, StringView text, LargeIntegers large_integers) {
  return text.Visit([&](auto units) {
    return Parser(vm, units, JsonEncoding::kCodeUnits, large_integers).Parse();
  });
}

Value ParseHostJson(Vm& vm, std::string_view text) {
  text = WithoutByteOrderMark(text);
  const std::span bytes(reinterpret_cast<const uint8_t*>(text.data()), text.size());
  return ThrowIfRaised(vm, Parser(vm, bytes, JsonEncoding::kUtf8, LargeIntegers::kBigInt).Parse());
}

}  // namespace sandglass
