#include "core/builtins/inspect.h"

#include <unicode/utf16.h>

#include <algorithm>

#include "core/builtins/array_buffer.h"
#include "core/builtins/collection_methods.h"
#include "core/builtins/date.h"
#include "core/builtins/json_scan.h"
#include "core/builtins/regexp_object.h"
#include "core/builtins/symbol.h"
#include "core/builtins/url.h"
#include "core/builtins/url_search_params.h"
#include "core/vm/array.h"
#include "core/vm/conversions.h"
#include "core/vm/errors.h"
#include "core/vm/number_text.h"
#include "core/vm/promise.h"
#include "core/vm/string_builder.h"
#include "core/vm/value_list.h"
#include "core/vm/vm.h"

namespace sandglass {
namespace {

constexpr size_t kMaxItems = 100;
constexpr size_t kMaxBufferBytes = 50;
constexpr size_t kMaxStringUnits = 10'000;

// The value of a data property, own or inherited, if it has that type; else null.
template <typename T>
T* FindData(Vm& vm, Object* object, PropertyKey key, bool (Value::*has_type)() const) {
  for (; object != nullptr; object = object->prototype()) {
    vm.Charge(1);
    if (const std::optional<Property> found = object->GetOwnProperty(vm, key)) {
      return (found->value.*has_type)() ? found->value.AsPointer<T>() : nullptr;
    }
  }
  return nullptr;
}

StringView FindText(Vm& vm, Object* object, PropertyKey key) {
  auto* text = FindData<String>(vm, object, key, &Value::IsString);
  return text != nullptr ? text->View(vm) : StringView();
}

StringView ConstructorName(Vm& vm, Object* object) {
  auto* constructor =
      FindData<Object>(vm, object->prototype(), vm.names().constructor, &Value::IsObject);
  return FindText(vm, constructor, vm.names().name);
}

// The first of these that the text lacks.
char ChooseQuote(StringView text) {
  for (const char quote : {'\'', '"', '`'}) {
    const auto lacks = [quote](auto units) {
      return std::find(units.begin(), units.end(), quote) == units.end();
    };
    if (text.Visit(lacks)) return quote;
  }
  return '\'';
}

enum class SecretsAre : uint8_t { kShown, kHidden };

class Inspector {
 public:
  Inspector(Vm& vm, int max_depth, SecretsAre secrets, StringBuilder& out)
      : vm_(vm), max_depth_(max_depth), secrets_(secrets), out_(out) {}

  void Write(Value value) {
    vm_.Charge(6);
    if (value.IsObject()) return WriteObject(value.AsObject());
    if (value.IsString()) return WriteQuoted(value.AsString());
    if (value.IsSymbol()) return out_.Append(SymbolText(vm_, value.AsSymbol()));
    if (value == Value::Double(-0.0)) return Put("-0");
    out_.Append(ToString(vm_, value));
    if (value.IsBigInt()) Put("n");
  }

 private:
  // An object whose contents are being written.
  struct Level {
    Object* object;
    Level* outer;
    int depth;
    std::string_view opening;  // Written before the first item.
    bool has_items = false;
  };

  void Put(std::string_view text) { out_.AppendLatin1(text); }
  void PutCount(size_t count, std::string_view noun) {
    Put(std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s"));
  }
  void PutHex(unsigned number, int digits) {
    while (digits-- > 0) out_.AppendUnit(kRadixDigits[(number >> 4 * digits) & 0xF]);
  }
  void BeginItem() {
    Put(level_->has_items ? ", " : level_->opening);
    level_->has_items = true;
  }
  void PutOmitted(size_t count) {
    if (count == 0) return;
    BeginItem();
    Put("... ");
    PutCount(count, "more item");
  }

  void WriteQuoted(String* string) {
    if (secrets_ == SecretsAre::kHidden) string = vm_.host().RedactForLog(string);
    const StringView whole = string->View(vm_);
    const StringView text = whole.Slice(0, std::min<size_t>(whole.length(), kMaxStringUnits));
    vm_.Charge(text.length() / 2);
    const char quote = ChooseQuote(text);
    out_.AppendUnit(quote);
    for (size_t i = 0; i < text.length();) {
      const char32_t code_point = text.CodePointAt(i);
      i += U16_LENGTH(code_point);
      if (code_point == static_cast<char32_t>(quote) || code_point == '\\') Put("\\");
      if (code_point < ' ' || (code_point >= 0x7F && code_point < 0xA0) ||
          U_IS_SURROGATE(code_point)) {
        WriteEscape(code_point);
      } else {
        out_.AppendCodePoint(code_point);
      }
    }
    out_.AppendUnit(quote);
    if (text.length() == whole.length()) return;
    Put("... ");
    PutCount(whole.length() - text.length(), "more character");
  }

  void WriteEscape(char16_t unit) {
    Put("\\");
    for (const JsonEscape escape : kJsonEscapes) {
      if (escape.unit == unit) return out_.AppendUnit(escape.letter);
    }
    Put(unit > 0xFF ? "u" : "x");
    PutHex(unit, unit > 0xFF ? 4 : 2);
  }

  void WriteObject(Object* object) {
    const RecursionGuard guard(vm_);
    Level level = {object, level_, level_ != nullptr ? level_->depth + 1 : 0, " { "};
    vm_.Charge(10 + level.depth / 4);
    for (const Level* outer = level_; outer != nullptr; outer = outer->outer) {
      if (outer->object == object) return Put("[Circular]");
    }
    level_ = &level;
    if (!WriteLabel(object)) {
      WriteContainer(object);
    } else if (level.depth <= max_depth_) {
      WriteProperties(object);
      if (level.has_items) Put(" }");
    }
    level_ = level.outer;
  }

  // Writes an object that has a text of its own, or returns false.
  bool WriteLabel(Object* object) {
    if (const auto* date = object->As<DateObject>()) {
      out_.Append(date->ToIsoString(vm_));
    } else if (const auto* regexp = object->As<RegExpObject>()) {
      out_.Append(regexp->ToLiteral(vm_));
    } else if (object->As<ErrorObject>() != nullptr) {
      WriteError(object);
    } else if (object->IsCallable()) {
      WriteFunction(object);
    } else if (const auto* map_iterator = object->As<CollectionIterator<MapObject>>()) {
      WriteIterator("Map", map_iterator);
    } else if (const auto* set_iterator = object->As<CollectionIterator<SetObject>>()) {
      WriteIterator("Set", set_iterator);
    } else if (const auto* wrapper = object->As<PrimitiveObject>()) {
      Put("[");
      out_.Append(ConstructorName(vm_, object));
      Put(": ");
      Write(wrapper->primitive);
      Put("]");
    } else {
      return false;
    }
    return true;
  }

  void WriteError(Object* error) {
    const bool nested = level_->depth > 0;
    const StringView name = FindText(vm_, error, vm_.names().name);
    const StringView class_name = ConstructorName(vm_, error);
    const StringView message = FindText(vm_, error, vm_.names().message);
    const bool generic = name.empty() || name == StringView::Latin1("Error");
    if (nested) Put("[");
    out_.Append(generic && !class_name.empty() ? class_name : name);
    if (!message.empty()) Put(": ");
    out_.Append(message);
    if (nested) Put("]");
  }

  void WriteFunction(Object* function) {
    const bool is_class = function->kind == CellKind::kClassConstructor;
    const StringView name = FindText(vm_, function, vm_.names().name);
    Put("[");
    out_.Append(is_class ? StringView::Latin1("class") : ConstructorName(vm_, function));
    const char* separator = is_class ? " " : ": ";
    Put(name.empty() ? " (anonymous)" : separator);
    out_.Append(name);
    Put("]");
  }

  template <typename Iterator>
  void WriteIterator(const std::string& collection, const Iterator* iterator) {
    const bool has_pairs = iterator->yields() == IterationKind::kEntries;
    Put("[" + collection + (has_pairs ? " Entries]" : " Iterator]"));
    if (level_->depth > max_depth_) return;
    Iterator* rest = iterator->Copy(vm_);
    Put(" {");
    for (size_t count = 0; count <= kMaxItems; ++count) {
      const Value item = Iterator::Step(vm_, rest);
      if (item.IsEmpty()) break;
      Put(count > 0 ? ", " : " ");
      count < kMaxItems ? Write(item) : Put("... more items");
    }
    Put(" }");
  }

  void WriteContainer(Object* object) {
    const bool is_list = object->IsArray() || object->kind == CellKind::kTypedArray;
    const StringView name = object->prototype() != nullptr ? NameOf(object) : StringView();
    if (level_->depth > max_depth_ && !IsEmptyLiteral(object)) {
      Put("[");
      out_.Append(name.empty() ? StringView::Latin1("Object") : name);
      return Put("]");
    }
    if (object->prototype() == nullptr) {
      Put("[Object: null prototype] ");
    } else if (!name.empty() && name != StringView::Latin1(is_list ? "Array" : "Object")) {
      out_.Append(name);
      if (const std::optional<size_t> size = SizeOf(object)) Put("(" + std::to_string(*size) + ")");
      Put(" ");
    } else if (const StringView tag = FindText(vm_, object, vm_.symbols().to_string_tag);
               !is_list && !tag.empty()) {
      Put("Object [");
      out_.Append(tag);
      Put("] ");
    }
    Put(is_list ? "[" : "{");
    level_->opening = " ";
    WriteContents(object);
    WriteProperties(object);
    if (level_->has_items) Put(" ");
    Put(is_list ? "]" : "}");
  }

  StringView NameOf(Object* object) {
    const bool has_own_class = &object->object_class() != &Object::kClass;
    const bool is_usual = object->prototype()->immortal();
    const StringView tag = FindText(vm_, object, vm_.symbols().to_string_tag);
    return has_own_class && is_usual && !tag.empty() ? tag : ConstructorName(vm_, object);
  }

  static bool IsEmptyLiteral(Object* object) {
    if (object->shape()->count() > 0) return false;
    return &object->object_class() == &Object::kClass || SizeOf(object) == 0U;
  }

  static std::optional<size_t> SizeOf(Object* object) {
    if (const Array* array = AsArray(object)) return array->length();
    if (const auto* typed = object->As<TypedArray>()) return typed->length;
    if (const auto* map = object->As<MapObject>()) return map->table.size();
    if (const auto* set = object->As<SetObject>()) return set->table.size();
    return std::nullopt;
  }

  void WriteContents(Object* object) {
    if (Array* array = AsArray(object)) return WriteElements(array);
    if (const auto* map = object->As<MapObject>()) return WriteEntries(map->table, true);
    if (const auto* set = object->As<SetObject>()) return WriteEntries(set->table, false);
    if (const auto* typed = object->As<TypedArray>()) {
      const size_t shown = std::min<size_t>(typed->length, kMaxItems);
      for (size_t i = 0; i < shown; ++i) {
        BeginItem();
        Write(typed->Load(vm_, i));
      }
      PutOmitted(typed->length - shown);
    } else if (const auto bytes = BytesOf(object)) {
      WriteBytes(*bytes);
    } else if (const auto* promise = object->As<Promise>()) {
      BeginItem();
      if (promise->state() == Promise::State::kPending) return Put("<pending>");
      if (promise->state() == Promise::State::kRejected) Put("<rejected> ");
      Write(promise->outcome());
    } else if (object->As<WeakMapObject>() != nullptr || object->As<WeakSetObject>() != nullptr) {
      BeginItem();
      Put("<items unknown>");
    } else if (const auto* params = object->As<UrlSearchParams>()) {
      WritePairs(params->entries->elements());
    } else if (String* href = HrefOf(vm_, object)) {
      BeginItem();
      Put("href: ");
      Write(href);
    }
  }

  void WritePairs(std::span<const Value> names_and_values) {
    const size_t shown = std::min(names_and_values.size() / 2, kMaxItems);
    for (size_t i = 0; i < shown; ++i) {
      BeginItem();
      Write(names_and_values[2 * i]);
      Put(" => ");
      Write(names_and_values[2 * i + 1]);
    }
    PutOmitted(names_and_values.size() / 2 - shown);
  }

  // The first elements, and one more; in order, and without the holes.
  void ListIndices(Array* array, ValueList& keys) {
    if (!array->is_dense()) return array->OwnKeys(vm_, keys);
    for (uint32_t i = 0; i < array->size() && keys.size() <= kMaxItems; ++i) {
      if (i % 8 == 0) vm_.Charge(1);
      if (!array->data()[i].IsEmpty()) keys.Push(PropertyKey::Index(i).raw());
    }
  }

  void WriteElements(Array* array) {
    ValueList keys(vm_);
    ListIndices(array, keys);
    size_t next = 0;
    for (size_t i = 0; next < array->length(); ++i) {
      if (i == kMaxItems) return PutOmitted(array->length() - next);
      const PropertyKey key = i < keys.size() ? PropertyKey::FromRaw(keys[i]) : PropertyKey();
      const size_t index = key.IsIndex() ? key.AsIndex() : array->length();
      if (index > next) {
        BeginItem();
        Put("<");
        PutCount(index - next, "empty item");
        Put(">");
      }
      if (!key.IsIndex()) return;
      BeginItem();
      WritePropertyValue(*array->GetOwnProperty(vm_, key));
      next = index + 1;
    }
  }

  void WriteEntries(const OrderedTable& table, bool with_values) {
    OrderedTable::Cursor cursor;
    const size_t shown = std::min<size_t>(table.size(), kMaxItems);
    for (size_t i = 0; i < shown; ++i) {
      const OrderedTable::Entry entry = *table.Next(vm_, cursor);
      BeginItem();
      Write(entry.key);
      if (!with_values) continue;
      Put(" => ");
      Write(entry.value);
    }
    PutOmitted(table.size() - shown);
  }

  void WriteBytes(std::span<const uint8_t> bytes) {
    vm_.Charge(kMaxBufferBytes);
    BeginItem();
    Put("[Uint8Contents]: <");
    for (size_t i = 0; i < std::min(bytes.size(), kMaxBufferBytes); ++i) {
      if (i > 0) Put(" ");
      PutHex(bytes[i], 2);
    }
    if (bytes.size() > kMaxBufferBytes) Put(" ...");
    Put(">, byteLength: " + std::to_string(bytes.size()));
  }

  void WriteProperties(Object* object) {
    const bool is_error = object->As<ErrorObject>() != nullptr;
    const bool is_indexed = object->IsArray() || object->kind == CellKind::kTypedArray ||
                            object->As<PrimitiveObject>() != nullptr;
    ValueList keys(vm_);
    if (!is_indexed) object->OwnKeys(vm_, keys);
    for (uint32_t slot = 0; is_indexed && slot < object->shape()->count(); ++slot) {
      vm_.Charge(1);
      const PropertyKey key = object->shape()->KeyAt(slot);
      if (!key.IsNone() && !key.IsIndex() && !key.IsPrivate()) keys.Push(key.raw());
    }
    for (const Value raw : keys) {
      vm_.Charge(2);
      const PropertyKey key = PropertyKey::FromRaw(raw);
      const Property property = *object->GetOwnProperty(vm_, key);
      if (is_error && (key == vm_.names().name || key == vm_.names().message)) continue;
      const bool hidden = !property.Has(kEnumerable);
      if (hidden && !(is_error && (key == vm_.names().cause || key == vm_.names().errors)))
        continue;
      BeginItem();
      if (hidden) Put("[");
      WriteKey(key);
      Put(hidden ? "]: " : ": ");
      WritePropertyValue(property);
    }
  }

  void WriteKey(PropertyKey key) {
    const bool bare = key.IsString() && IsShortIdentifier(key.AsString()->FlatView());
    bare ? out_.Append(key.AsString()) : Write(key.ToValue(vm_));
  }

  void WritePropertyValue(const Property& property) {
    if (!property.Has(kAccessor)) return Write(property.value);
    if (property.accessor().setter.IsUndefined()) return Put("[Getter]");
    Put(property.accessor().getter.IsUndefined() ? "[Setter]" : "[Getter/Setter]");
  }

  Vm& vm_;
  const int max_depth_;
  const SecretsAre secrets_;
  StringBuilder& out_;
  Level* level_ = nullptr;
};

}  // namespace

void AppendInspection(Vm& vm, Value value, int depth, StringBuilder& out) {
  Inspector(vm, depth, SecretsAre::kHidden, out).Write(value);
}

std::string Inspect(Vm& vm, Value value) {
  StringBuilder out(vm);
  Inspector(vm, kUsualInspectionDepth, SecretsAre::kShown, out).Write(value);
  return out.Finish()->ToUtf8(vm);
}

bool IsShortIdentifier(StringView key) {
  constexpr size_t kMaxUnits = 100;
  if (key.empty() || key.length() > kMaxUnits || DigitValue(key[0]) < 10) return false;
  for (size_t i = 0; i < key.length(); ++i) {
    if (DigitValue(key[i]) >= 36 && key[i] != '_') return false;
  }
  return true;
}

}  // namespace sandglass
