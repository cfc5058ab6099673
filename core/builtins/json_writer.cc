#include "core/builtins/json_writer.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/builtins/array_buffer.h"
#include "core/builtins/array_like.h"
#include "core/builtins/collection.h"
#include "core/builtins/inspect.h"
#include "core/builtins/json_output.h"
#include "core/builtins/regexp_object.h"
#include "core/builtins/url_search_params.h"
#include "core/vm/bigint.h"
#include "core/vm/conversions.h"
#include "core/vm/errors.h"
#include "core/vm/function.h"
#include "core/vm/number_text.h"
#include "core/vm/promise.h"
#include "core/vm/value_list.h"

namespace sandglass {
namespace {

constexpr uint64_t kFuelPerValue = 2;
constexpr size_t kMaxGapUnits = 10;

// Objects that JSON.stringify writes as {}, and that so may not cross to the host.
struct LostClass {
  const ObjectClass* object_class;
  std::string_view advice;
};

constexpr LostClass kLostClasses[] = {
    {&MapObject::kClass, "use Object.fromEntries(map) or [...map]"},
    {&SetObject::kClass, "use [...set]"},
    {&WeakMapObject::kClass, "use a plain object"},
    {&WeakSetObject::kClass, "use an array"},
    {&RegExpObject::kClass, "use String(regexp)"},
    {&ArrayBuffer::kClass, "use new Uint8Array(buffer)"},
    {&DataView::kClass, "use new Uint8Array(view.buffer)"},
    {&UrlSearchParams::kClass, "use String(params) or Object.fromEntries(params)"},
    {&Promise::kClass, "await it first, or use await Promise.all(...) for several"},
};

// Where a value was found. These lie on the native stack, and link up to the top.
struct Place {
  const Place* parent;  // Where `holder` was found; null at the top.
  Object* holder;
  PropertyKey key;
};

struct WriterOptions {
  bool for_host = false;
  std::string_view name = "value";  // Of the top value, in messages.
  Value replacer;                   // A function, or undefined.
  Array* allowed_keys = nullptr;    // The raw() of each.
  StringView gap;
};

class Writer {
 public:
  Writer(Vm& vm, JsonOutput& out, const WriterOptions& options)
      : vm_(vm),
        out_(out),
        options_(options),
        object_prototype_(vm.realm()[Intrinsic::kObject].prototype) {}

  // False, with nothing written, if JSON has no text for the value.
  bool WriteTop(Value value) {
    Place top = {nullptr, nullptr, vm_.names().empty};
    if (!options_.replacer.IsUndefined()) {
      top.holder = Object::New(vm_);
      top.holder->Add(vm_, top.key, value);
    }
    value = Resolve(value, top);
    if (value.IsUndefined()) return false;
    Write(value, top);
    return true;
  }

 private:
  // Has Object's prototype and class, and no `toJSON`.
  bool IsPlainRecord(const Object* object) const {
    const Shape* shape = object->shape();
    return shape->prototype == object_prototype_ && shape->object_class == &Object::kClass &&
           shape->Find(vm_.names().to_json) == PropertyTable::kNotFound;
  }

  // What is to be written for `value`, or undefined for nothing.
  SANDGLASS_INLINE Value Resolve(Value value, const Place& place) {
    vm_.Charge(kFuelPerValue);
    if (options_.replacer.IsUndefined()) {
      if (!value.IsCell() || value.IsString()) return value;
      const Array* array = AsArray(value);
      if (array != nullptr && array->IsPlain(vm_)) return value;
      if (value.IsObject() && IsPlainRecord(value.AsObject())) return value;
    }
    return ResolveSlowly(value, place);
  }

  Value ResolveSlowly(Value value, const Place& place) {
    vm_.Charge(kFuelPerValue);
    if (value.IsObject()) {
      const Value to_json = value.AsObject()->Get(vm_, vm_.names().to_json);
      if (IsCallable(to_json)) value = Call(vm_, to_json, value, {place.key.ToValue(vm_)});
    }
    if (!options_.replacer.IsUndefined()) {
      value = Call(vm_, options_.replacer, place.holder, {place.key.ToValue(vm_), value});
    }
    if (const auto* wrapper = DynamicCast<PrimitiveObject>(value)) {
      if (wrapper->primitive.IsNumber()) return Value::Number(ToNumber(vm_, value));
      if (wrapper->primitive.IsString()) return ToString(vm_, value);
      if (!wrapper->primitive.IsSymbol()) return wrapper->primitive;
    }
    if (options_.for_host && value.IsObject()) return ResolveForHost(value.AsObject(), place);
    return value.IsSymbol() || IsCallable(value) ? Value() : value;
  }

  Value ResolveForHost(Object* object, const Place& place) {
    if (object->IsCallable()) Refuse(place, "a function", "call it, or leave it out");
    for (const LostClass& lost : kLostClasses) {
      if (&object->object_class() != lost.object_class) continue;
      const std::string_view name = lost.object_class->name;
      Refuse(place, (name[0] == 'A' ? "an " : "a ") + std::string(name), lost.advice);
    }
    if (object->As<ErrorObject>() == nullptr) {
      if (HasNothingButAnIterator(object)) Refuse(place, "an iterator", "use [...it]");
      return object;
    }
    Object* record = Object::New(vm_);
    for (const PropertyKey key : {vm_.names().name, vm_.names().message}) {
      record->Add(vm_, key, ToString(vm_, object->Get(vm_, key)));
    }
    return record;
  }

  // Such as a generator or map.keys().
  bool HasNothingButAnIterator(Object* object) {
    if (&object->object_class() == &Object::kClass || object->shape()->count() > 0) return false;
    if (object->IsArray() || object->kind == CellKind::kTypedArray) return false;
    return object->HasProperty(vm_, vm_.symbols().iterator) ||
           object->HasProperty(vm_, vm_.symbols().async_iterator);
  }

  SANDGLASS_INLINE void Write(Value value, const Place& place) {
    if (value.IsString()) return out_.PutQuoted(value.AsString()->View(vm_));
    if (value.IsInt()) return out_.PutInteger(value.AsInt());
    if (value.IsObject()) return WriteContainer(value.AsObject(), place);
    WriteOtherPrimitive(value, place);
  }

  void WriteOtherPrimitive(Value value, const Place& place) {
    if (value.IsBool()) return value.AsBool() ? out_.Put("true") : out_.Put("false");
    if (value.IsDouble() && std::isfinite(value.AsDouble())) {
      vm_.Charge(4);
      NumberBuffer buffer;
      return out_.Put(FormatNumber(value.AsDouble(), buffer));
    }
    if (!value.IsBigInt()) return out_.Put("null");
    if (!options_.for_host) {
      ThrowTypeError(vm_, "Do not know how to serialize a BigInt: convert " + PathTo(place) +
                              " with String() or Number(), or pass a replacer that does");
    }
    out_.PutText(value.AsBigInt()->ToString(vm_)->View(vm_));
  }

  void WriteContainer(Object* object, const Place& place) {
    const RecursionGuard guard(vm_);
    vm_.Charge(kFuelPerValue + depth_ / 4);
    for (const Place* outer = &place; outer->parent != nullptr; outer = outer->parent) {
      if (outer->holder != object) continue;
      ThrowTypeError(vm_, "Converting circular structure to JSON: " + PathTo(place) +
                              " refers back to " + PathTo(*outer->parent));
    }
    Place member = {&place, object, {}};
    if (const Array* array = AsArray(object)) {
      WriteElements(member, array->length());
    } else if (options_.for_host && object->kind == CellKind::kTypedArray) {
      WriteElements(member, object->As<TypedArray>()->length);
    } else {
      WriteProperties(member);
    }
  }

  void WriteElements(Place& place, uint32_t length) {
    const ArrayLike elements(vm_, place.holder, length);
    out_.Put('[');
    ++depth_;
    for (uint32_t index = 0; index < length; ++index) {
      place.key = PropertyKey::Index(index);
      const Value value = Resolve(elements.Get(index), place);
      if (index > 0) out_.Put(',');
      BreakLine();
      Write(value, place);
    }
    --depth_;
    if (length > 0) BreakLine();
    out_.Put(']');
  }

  void WriteProperties(Place& place) {
    Object* object = place.holder;
    const Shape* shape = object->shape();
    bool empty = true;
    out_.Put('{');
    ++depth_;
    if (options_.allowed_keys != nullptr) {
      empty = WriteListed(place, options_.allowed_keys->elements());
    } else if (shape->is_plain() && shape->object_class == &Object::kClass) {
      for (uint32_t slot = 0; slot < shape->count(); ++slot) {
        place.key = shape->KeyAt(slot);
        const bool unchanged = object->shape() == shape;
        WriteProperty(unchanged ? object->slots()[slot] : object->Get(vm_, place.key), place,
                      empty);
      }
    } else {
      empty = WriteOwnKeys(place);
    }
    --depth_;
    if (!empty) BreakLine();
    out_.Put('}');
  }

  // Each of these two returns whether it wrote nothing.
  bool WriteOwnKeys(Place& place) {
    ValueList keys(vm_);
    place.holder->OwnKeys(vm_, keys, KeyFilter::kEnumerableStrings);
    return WriteListed(place, keys.values());
  }

  bool WriteListed(Place& place, std::span<const Value> keys) {
    bool empty = true;
    for (const Value key : keys) {
      place.key = PropertyKey::FromRaw(key);
      WriteProperty(place.holder->Get(vm_, place.key), place, empty);
    }
    return empty;
  }

  SANDGLASS_INLINE void WriteProperty(Value value, const Place& place, bool& empty) {
    value = Resolve(value, place);
    if (value.IsUndefined()) return;
    if (!empty) out_.Put(',');
    empty = false;
    BreakLine();
    const Value name = place.key.IsIndex() ? place.key.ToValue(vm_) : place.key.raw();
    out_.PutQuoted(name.AsString()->View(vm_));
    out_.Put(':');
    if (!options_.gap.empty()) out_.Put(' ');
    Write(value, place);
  }

  SANDGLASS_INLINE void BreakLine() {
    if (!options_.gap.empty()) Indent();
  }

  void Indent() {
    const StringView gap = options_.gap;
    out_.Put('\n');
    vm_.ChargeElements(depth_ * gap.length());
    for (size_t level = 0; level < depth_; ++level) {
      for (size_t i = 0; i < gap.length(); ++i) {
        gap[i] < 0x80 ? out_.Put(static_cast<char>(gap[i])) : out_.PutText(gap.Slice(i, i + 1));
      }
    }
  }

  [[noreturn]] void Refuse(const Place& place, std::string_view what, std::string_view advice) {
    ThrowTypeError(vm_, PathTo(place) + " is " + std::string(what) +
                            ", which JSON cannot carry: " + std::string(advice));
  }

  // Such as `result.items[0].owner`. The middle of a long one is left out.
  std::string PathTo(const Place& place) {
    constexpr size_t kStepsAtEachEnd = 8;
    std::vector<const Place*> steps;
    for (const Place* step = &place; step->parent != nullptr; step = step->parent) {
      steps.push_back(step);
    }
    std::reverse(steps.begin(), steps.end());
    std::string path(options_.name);
    for (size_t i = 0; i < steps.size(); ++i) {
      if (i >= kStepsAtEachEnd && steps.size() - i > kStepsAtEachEnd) {
        if (i == kStepsAtEachEnd) path += " ... ";
        continue;
      }
      const PropertyKey key = steps[i]->key;
      if (key.IsIndex()) {
        path += "[" + std::to_string(key.AsIndex()) + "]";
      } else if (IsShortIdentifier(key.AsString()->FlatView())) {
        path += "." + key.AsString()->ToUtf8(vm_);
      } else {
        path += "[" + Describe(vm_, key.raw()) + "]";
      }
    }
    return path;
  }

  Vm& vm_;
  JsonOutput& out_;
  const WriterOptions options_;
  const Object* const object_prototype_;
  size_t depth_ = 0;
};

// The primitive inside a wrapper; any other value as it is.
Value Unwrap(Value value) {
  const auto* wrapper = DynamicCast<PrimitiveObject>(value);
  return wrapper != nullptr ? wrapper->primitive : value;
}

Array* ReadAllowedKeys(Vm& vm, Array* names) {
  Array* keys = Array::New(vm);
  OrderedTable seen{};
  const ArrayLike elements(vm, names, names->length());
  for (uint64_t i = 0; i < elements.length(); ++i) {
    vm.Charge(kFuelPerValue);
    const Value name = elements.Get(i);
    if (!Unwrap(name).IsString() && !Unwrap(name).IsNumber()) continue;
    const Value key = ToPropertyKey(vm, ToString(vm, name)).raw();
    if (seen.Has(vm, key)) continue;
    seen.FindOrAdd(vm, key);
    keys->Push(vm, key);
  }
  return keys;
}

StringView ReadGap(Vm& vm, Value space) {
  if (Unwrap(space).IsNumber()) {
    const double count = std::clamp<double>(ToIntegerOrInfinity(vm, space), 0, kMaxGapUnits);
    return StringView::Latin1("          ").Slice(0, static_cast<size_t>(count));
  }
  if (!Unwrap(space).IsString()) return {};
  const StringView text = ToString(vm, space)->View(vm);
  return text.Slice(0, std::min<size_t>(text.length(), kMaxGapUnits));
}

Value Stringify(Vm& vm, Value value, const WriterOptions& options) {
  JsonOutput out(vm);
  return Writer(vm, out, options).WriteTop(value) ? Value(out.Finish()) : Value();
}

}  // namespace

Value StringifyJson(Vm& vm, Value value, Value replacer, Value space) {
  WriterOptions options;
  if (IsCallable(replacer)) options.replacer = replacer;
  if (Array* names = AsArray(replacer)) options.allowed_keys = ReadAllowedKeys(vm, names);
  options.gap = ReadGap(vm, space);
  return Stringify(vm, value, options);
}

bool WriteHostJson(Vm& vm, Value value, std::string_view name, size_t max_bytes, std::string& out) {
  JsonOutput output(vm, out, name, max_bytes);
  if (!Writer(vm, output, {.for_host = true, .name = name}).WriteTop(value)) return false;
  output.Flush();
  return true;
}

Value StringifyAsHostJson(Vm& vm, Value value) {
  return Stringify(vm, value, {.for_host = true});
}

}  // namespace sandglass
