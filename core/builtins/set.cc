#include <cmath>

#include "core/builtins/collection_methods.h"
#include "core/builtins/installers.h"
#include "core/vm/conversions.h"

namespace sandglass {

const ObjectClass SetObject::kClass = ObjectClass::Of<SetObject>("Set");

namespace {

using Iterator = CollectionIterator<SetObject>;

// The other operand of a set operation: any object with `size`, `has` and `keys`.
class SetLike {
 public:
  SetLike(Vm& vm, Value object)
      : vm_(vm),
        object_(object),
        size_(ReadSize()),
        has_(ReadMethod(vm.names().has)),
        keys_(ReadMethod(vm.names().keys)) {}

  double size() const { return size_; }
  bool Has(Value key) const { return ToBoolean(Call(vm_, has_, object_, {key})); }
  IteratorRecord Keys() const {
    return IteratorRecord::FromIterator(
        vm_, RequireObject(vm_, Call(vm_, keys_, object_), "the result of keys()"));
  }

 private:
  double ReadSize() const {
    Object* object = RequireObject(vm_, object_, "the other set");
    const double size = std::trunc(ToNumber(vm_, object->Get(vm_, vm_.names().size)));
    if (std::isnan(size)) {
      ThrowTypeError(vm_, "expected a Set, but " + Describe(vm_, object_) + " has no 'size'");
    }
    if (size < 0) ThrowRangeError(vm_, "the size of a set cannot be negative");
    return size;
  }

  Value ReadMethod(PropertyKey name) const {
    const Value method = object_.AsObject()->Get(vm_, name);
    if (!IsCallable(method)) {
      ThrowTypeError(vm_, "the other set has no method " + DescribeKey(name));
    }
    return method;
  }

  Vm& vm_;
  Value object_;
  double size_;
  Value has_;
  Value keys_;
};

SetObject* NewCopy(Vm& vm, const OrderedTable& table) {
  auto* copy = NewInstance<SetObject>(vm, Intrinsic::kSet);
  copy->table.CopyFrom(vm, table);
  return copy;
}

// Whether `other.has` answers `expected` for every key of `table`.
bool OtherAnswersForAll(Vm& vm, const OrderedTable& table, const SetLike& other, bool expected) {
  OrderedTable::Cursor cursor;
  while (const OrderedTable::Entry* entry = table.Next(vm, cursor)) {
    if (other.Has(entry->key) != expected) return false;
  }
  return true;
}

// The same, with the two sets' parts exchanged.
bool TableAnswersForAll(Vm& vm, const OrderedTable& table, const SetLike& other, bool expected) {
  IteratorRecord keys = other.Keys();
  for (Value key = keys.Step(vm); !key.IsEmpty(); key = keys.Step(vm)) {
    if (table.Has(vm, key) == expected) continue;
    keys.Close(vm);
    return false;
  }
  return true;
}

Value Union(Vm& vm, const Arguments& args) {
  const OrderedTable& table = ThisTable<SetObject>(vm, args);
  const IteratorRecord keys = SetLike(vm, args[0]).Keys();
  SetObject* result = NewCopy(vm, table);
  ForEachValue(vm, keys, [&](Value key) { result->table.FindOrAdd(vm, key); });
  return result;
}

Value Intersection(Vm& vm, const Arguments& args) {
  const OrderedTable& table = ThisTable<SetObject>(vm, args);
  const SetLike other(vm, args[0]);
  auto* result = NewInstance<SetObject>(vm, Intrinsic::kSet);
  if (table.size() <= other.size()) {
    table.ForEach(vm, [&](Value key, Value) {
      if (other.Has(key)) result->table.FindOrAdd(vm, key);
    });
  } else {
    ForEachValue(vm, other.Keys(), [&](Value key) {
      if (table.Has(vm, key)) result->table.FindOrAdd(vm, key);
    });
  }
  return result;
}

Value Difference(Vm& vm, const Arguments& args) {
  const OrderedTable& table = ThisTable<SetObject>(vm, args);
  const SetLike other(vm, args[0]);
  SetObject* result = NewCopy(vm, table);
  if (table.size() <= other.size()) {
    result->table.ForEach(vm, [&](Value key, Value) {
      if (other.Has(key)) result->table.Remove(vm, key);
    });
  } else {
    ForEachValue(vm, other.Keys(), [&](Value key) { result->table.Remove(vm, key); });
  }
  return result;
}

Value SymmetricDifference(Vm& vm, const Arguments& args) {
  const OrderedTable& table = ThisTable<SetObject>(vm, args);
  const IteratorRecord keys = SetLike(vm, args[0]).Keys();
  SetObject* result = NewCopy(vm, table);
  ForEachValue(vm, keys, [&](Value key) {
    if (table.Has(vm, key)) {
      result->table.Remove(vm, key);
    } else {
      result->table.FindOrAdd(vm, key);
    }
  });
  return result;
}

Value IsSubsetOf(Vm& vm, const Arguments& args) {
  const OrderedTable& table = ThisTable<SetObject>(vm, args);
  const SetLike other(vm, args[0]);
  return Value::Bool(table.size() <= other.size() && OtherAnswersForAll(vm, table, other, true));
}

Value IsSupersetOf(Vm& vm, const Arguments& args) {
  const OrderedTable& table = ThisTable<SetObject>(vm, args);
  const SetLike other(vm, args[0]);
  return Value::Bool(table.size() >= other.size() && TableAnswersForAll(vm, table, other, true));
}

Value IsDisjointFrom(Vm& vm, const Arguments& args) {
  const OrderedTable& table = ThisTable<SetObject>(vm, args);
  const SetLike other(vm, args[0]);
  return Value::Bool(table.size() <= other.size() ? OtherAnswersForAll(vm, table, other, false)
                                                  : TableAnswersForAll(vm, table, other, false));
}

constexpr Method kMethods[] = {
    {"add", 1, &CollectionInsert<SetObject>},
    {"clear", 0, &CollectionClear<SetObject>},
    {"delete", 1, &CollectionDelete<SetObject>},
    {"difference", 1, &Difference},
    {"entries", 0, &Iterator::Open<IterationKind::kEntries>},
    {"forEach", 1, &CollectionForEach<SetObject>},
    {"has", 1, &CollectionHas<SetObject>},
    {"intersection", 1, &Intersection},
    {"isDisjointFrom", 1, &IsDisjointFrom},
    {"isSubsetOf", 1, &IsSubsetOf},
    {"isSupersetOf", 1, &IsSupersetOf},
    {"symmetricDifference", 1, &SymmetricDifference},
    {"union", 1, &Union},
    {"values", 0, &Iterator::Open<IterationKind::kValues>},
};
constexpr Getter kGetters[] = {{"size", &CollectionSize<SetObject>}};

}  // namespace

void InstallSet(RealmBuilder& realm) {
  realm.DefineClass({.id = Intrinsic::kSet,
                     .name = "Set",
                     .constructor = &CollectionConstructor<SetObject, Intrinsic::kSet>,
                     .instance_class = &SetObject::kClass,
                     .tagged = true,
                     .species = true,
                     .methods = kMethods,
                     .getters = kGetters});
  realm.AddAlias(realm.prototype(Intrinsic::kSet), "keys", "values");
  realm.AddAlias(realm.prototype(Intrinsic::kSet), "@@iterator", "values");
  Iterator::Install(realm);
}

}  // namespace sandglass
