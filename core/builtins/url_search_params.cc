#include "core/builtins/url_search_params.h"

#include <algorithm>
#include <utility>

#include "core/builtins/array_iterator.h"
#include "core/builtins/installers.h"
#include "core/builtins/ordered_table.h"
#include "core/builtins/percent_encoding.h"
#include "core/builtins/receiver.h"
#include "core/builtins/stable_sort.h"
#include "core/builtins/text_units.h"
#include "core/vm/conversions.h"
#include "core/vm/long_work.h"
#include "core/vm/string_builder.h"
#include "core/vm/value_list.h"

namespace sandglass {
namespace {

constexpr AsciiSet kKeptInForm = kAsciiAlphanumerics.With("*-._ ");  // A space is written as +.

struct Pair {
  Value name;
  Value value;
};

std::span<Pair> PairsOf(const UrlSearchParams* params) {
  return {reinterpret_cast<Pair*>(params->entries->data()), params->entries->size() / 2};
}

void AddPair(Vm& vm, UrlSearchParams* params, String* name, String* value) {
  vm.Charge(2);
  params->entries->Push(vm, name);
  params->entries->Push(vm, value);
}

String* ToText(Vm& vm, Value value) {
  return ToWellFormed(vm, ToString(vm, value));
}

String* DecodeFormText(Vm& vm, StringView bytes) {
  StringBuilder decoded(vm);
  for (size_t index = 0; index < bytes.length();) {
    if (decoded.length() % 16 == 0) vm.Charge(4);
    const bool is_space = bytes[index] == '+';
    const uint8_t byte = ReadPercentDecoded(bytes, index);
    decoded.AppendUnit(is_space ? ' ' : byte);
  }
  return String::FromUtf8(vm, AsChars(decoded.view().narrow_units()));
}

void AppendFormText(Vm& vm, StringBuilder& out, Value text) {
  ForEachUnit(vm, Utf8Of(vm, text.AsString()->View(vm)), [&](char16_t byte) {
    PercentEncode(byte, kKeptInForm, [&](char unit) { out.AppendUnit(unit == ' ' ? '+' : unit); });
  });
}

void AddIterable(Vm& vm, UrlSearchParams* params, Value iterable) {
  ForEachValue(vm, iterable, [&](Value element) {
    Array* pair = Array::New(vm, 2);
    if (element.IsObject()) AppendAll(vm, pair, element);
    if (pair->size() != 2) ThrowTypeError(vm, "Each query pair must be an iterable [name, value]");
    String* name = ToText(vm, pair->data()[0]);
    AddPair(vm, params, name, ToText(vm, pair->data()[1]));
  });
}

void AddRecord(Vm& vm, UrlSearchParams* params, Object* record) {
  ValueList keys(vm);
  record->OwnKeys(vm, keys, KeyFilter::kEnumerableStrings);
  // Keys that differ only in lone surrogates become one name.
  OrderedTable pairs{};
  Pacer pacer(vm, kHashedEntriesPerPiece);
  for (const Value raw : keys) {
    pacer.Count();
    const PropertyKey key = PropertyKey::FromRaw(raw);
    // A getter or a conversion may have removed or hidden it by now.
    const std::optional<Property> property = record->GetOwnProperty(vm, key);
    if (!property || !property->Has(kEnumerable)) continue;
    String* name = ToText(vm, key.ToValue(vm));
    pairs.Put(vm, name, ToText(vm, record->Get(vm, key)));
  }
  pairs.ForEach(
      vm, [&](Value name, Value value) { AddPair(vm, params, name.AsString(), value.AsString()); });
}

Value Constructor(Vm& vm, const Arguments& args) {
  RequireNew(vm, args, "URLSearchParams");
  UrlSearchParams* params = UrlSearchParams::New(vm, args.new_target);
  if (args[0].IsUndefined()) return params;
  if (!args[0].IsObject()) {
    params->Parse(vm, ToString(vm, args[0]));
  } else if (GetMethod(vm, args[0], vm.symbols().iterator).IsUndefined()) {
    AddRecord(vm, params, args[0].AsObject());
  } else {
    AddIterable(vm, params, args[0]);
  }
  return params;
}

// The receiver, and the pairs that a method's arguments select.
class Selection {
 public:
  enum Takes { kName, kNameAndValue, kNameAndOptionalValue };

  Selection(Vm& vm, const Arguments& args, Takes takes)
      : vm_(vm), params_(ThisAs<UrlSearchParams>(vm, args.this_value)) {
    if (args.size() < (takes == kNameAndValue ? 2 : 1)) {
      ThrowTypeError(
          vm, takes == kNameAndValue ? "A name and a value must be given" : "A name must be given");
    }
    name_ = ToText(vm, args[0]);
    if (takes == kNameAndValue || (takes == kNameAndOptionalValue && !args[1].IsUndefined())) {
      value_ = ToText(vm, args[1]);
    }
  }

  UrlSearchParams* params() const { return params_; }
  std::span<Pair> pairs() const { return PairsOf(params_); }
  String* name() const { return name_; }
  String* value() const { return value_; }

  bool HasName(const Pair& pair) const {
    vm_.Charge(1);
    return name_->Equals(vm_, pair.name.AsString());
  }
  bool Matches(const Pair& pair) const {
    return HasName(pair) && (value_ == nullptr || value_->Equals(vm_, pair.value.AsString()));
  }

  // Calls `test` on each pair in order.
  template <typename Test>
  void RemoveIf(Test test) const {
    size_t kept = 0;
    for (Pair& pair : pairs()) {
      if (!test(pair)) pairs()[kept++] = pair;
    }
    params_->entries->Resize(vm_, 2 * kept);
    params_->edited = true;
  }

 private:
  Vm& vm_;
  UrlSearchParams* params_;
  String* name_;
  String* value_ = nullptr;
};

Value Append(Vm& vm, const Arguments& args) {
  const Selection selection(vm, args, Selection::kNameAndValue);
  AddPair(vm, selection.params(), selection.name(), selection.value());
  selection.params()->edited = true;
  return {};
}

Value Delete(Vm& vm, const Arguments& args) {
  const Selection selection(vm, args, Selection::kNameAndOptionalValue);
  selection.RemoveIf([&](const Pair& pair) { return selection.Matches(pair); });
  return {};
}

Value Set(Vm& vm, const Arguments& args) {
  const Selection selection(vm, args, Selection::kNameAndValue);
  bool found = false;
  selection.RemoveIf([&](Pair& pair) {
    if (!selection.HasName(pair)) return false;
    pair.value = selection.value();
    return std::exchange(found, true);
  });
  if (!found) AddPair(vm, selection.params(), selection.name(), selection.value());
  return {};
}

Value FirstValue(const Selection& selection) {
  for (const Pair& pair : selection.pairs()) {
    if (selection.Matches(pair)) return pair.value;
  }
  return Value::Null();
}

Value Get(Vm& vm, const Arguments& args) {
  return FirstValue(Selection(vm, args, Selection::kName));
}

Value Has(Vm& vm, const Arguments& args) {
  return Value::Bool(!FirstValue(Selection(vm, args, Selection::kNameAndOptionalValue)).IsNull());
}

Value GetAll(Vm& vm, const Arguments& args) {
  const Selection selection(vm, args, Selection::kName);
  Array* values = Array::New(vm);
  for (const Pair& pair : selection.pairs()) {
    if (selection.HasName(pair)) values->Push(vm, pair.value);
  }
  return values;
}

Value Sort(Vm& vm, const Arguments& args) {
  auto* params = ThisAs<UrlSearchParams>(vm, args.this_value);
  auto* scratch = reinterpret_cast<Pair*>(ValueArray::New(vm, params->entries->size())->data());
  StableSort(vm, PairsOf(params), scratch, [&](const Pair& later, const Pair& earlier) {
    const StringView name = later.name.AsString()->View(vm);
    vm.ChargeElements(name.length());
    return name.Compare(earlier.name.AsString()->View(vm)) < 0;
  });
  params->edited = true;
  return {};
}

Value ForEach(Vm& vm, const Arguments& args) {
  auto* params = ThisAs<UrlSearchParams>(vm, args.this_value);
  Callback callback(vm, args[0], args[1]);
  for (size_t i = 0; i < PairsOf(params).size(); ++i) {
    vm.Charge(1);
    callback(PairsOf(params)[i].value, PairsOf(params)[i].name, params);
  }
  return {};
}

Value ToQuery(Vm& vm, const Arguments& args) {
  return ThisAs<UrlSearchParams>(vm, args.this_value)->Serialize(vm);
}

Value GetSize(Vm& vm, const Arguments& args) {
  return Value::Integer(ThisAs<UrlSearchParams>(vm, args.this_value)->entries->size() / 2);
}

class PairIterator : public Object {
 public:
  static const ObjectClass kClass;

  void Trace(Tracer& tracer) const { tracer.Visit(params); }

  UrlSearchParams* params;
  uint32_t index;
  IterationKind yields;
};

const ObjectClass PairIterator::kClass = ObjectClass::Of<PairIterator>("URLSearchParams Iterator");

template <IterationKind kYields>
Value Iterate(Vm& vm, const Arguments& args) {
  auto* params = ThisAs<UrlSearchParams>(vm, args.this_value);
  auto* iterator = NewInstance<PairIterator>(vm, Intrinsic::kUrlSearchParamsIterator);
  iterator->params = params;
  iterator->yields = kYields;
  return iterator;
}

Value Step(Vm& vm, Value receiver) {
  auto* iterator = ThisAs<PairIterator>(vm, receiver);
  if (iterator->index >= PairsOf(iterator->params).size()) return Value::Empty();
  const Pair pair = PairsOf(iterator->params)[iterator->index++];
  if (iterator->yields == IterationKind::kEntries) return NewPair(vm, pair.name, pair.value);
  return iterator->yields == IterationKind::kKeys ? pair.name : pair.value;
}

constexpr Method kMethods[] = {
    {"append", 2, &Append},
    {"delete", 1, &Delete},
    {"entries", 0, &Iterate<IterationKind::kEntries>},
    {"forEach", 1, &ForEach},
    {"get", 1, &Get},
    {"getAll", 1, &GetAll},
    {"has", 1, &Has},
    {"keys", 0, &Iterate<IterationKind::kKeys>},
    {"set", 2, &Set},
    {"sort", 0, &Sort},
    {"toString", 0, &ToQuery},
    {"values", 0, &Iterate<IterationKind::kValues>},
};
constexpr Getter kGetters[] = {{"size", &GetSize}};
constexpr Method kIteratorMethods[] = {NextMethod<&Step>()};

}  // namespace

const ObjectClass UrlSearchParams::kClass = ObjectClass::Of<UrlSearchParams>("URLSearchParams");

UrlSearchParams* UrlSearchParams::New(Vm& vm, Value new_target) {
  auto* params = NewInstance<UrlSearchParams>(vm, Intrinsic::kUrlSearchParams, new_target);
  params->entries = Array::New(vm);
  return params;
}

void UrlSearchParams::Parse(Vm& vm, String* query) {
  entries->Resize(vm, 0);
  const StringView bytes = Utf8Of(vm, query->View(vm));
  for (size_t start = !bytes.empty() && bytes[0] == '?'; start < bytes.length();) {
    vm.Charge(2);
    const StringView field = bytes.Slice(start, FindUnit(vm, bytes, start, '&'));
    start += field.length() + 1;
    if (field.empty()) continue;
    const size_t equals = FindUnit(vm, field, 0, '=');
    String* name = DecodeFormText(vm, field.Slice(0, equals));
    const StringView value =
        field.Slice(std::min<size_t>(equals + 1, field.length()), field.length());
    AddPair(vm, this, name, DecodeFormText(vm, value));
  }
}

String* UrlSearchParams::Serialize(Vm& vm) const {
  StringBuilder query(vm);
  for (const Pair& pair : PairsOf(this)) {
    vm.Charge(6);
    if (query.length() > 0) query.AppendUnit('&');
    AppendFormText(vm, query, pair.name);
    query.AppendUnit('=');
    AppendFormText(vm, query, pair.value);
  }
  return query.Finish();
}

void UrlSearchParams::Trace(Tracer& tracer) const {
  tracer.Visit(entries);
}

void InstallUrlSearchParams(RealmBuilder& realm) {
  realm.DefineClass({.id = Intrinsic::kUrlSearchParams,
                     .name = "URLSearchParams",
                     .constructor = &Constructor,
                     .instance_class = &UrlSearchParams::kClass,
                     .tagged = true,
                     .methods = kMethods,
                     .getters = kGetters});
  realm.AddAlias(realm.prototype(Intrinsic::kUrlSearchParams), "@@iterator", "entries");
  realm.DefineClass({.id = Intrinsic::kUrlSearchParamsIterator,
                     .name = "URLSearchParams Iterator",
                     .parent = Intrinsic::kIterator,
                     .instance_class = &PairIterator::kClass,
                     .tagged = true,
                     .methods = kIteratorMethods});
}

}  // namespace sandglass
