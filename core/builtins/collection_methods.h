// The methods that Map, Set, WeakMap and WeakSet have in common. T is the receiver's class.

#pragma once

#include <type_traits>

#include "core/builtins/array_iterator.h"
#include "core/builtins/collection.h"
#include "core/builtins/entries.h"
#include "core/builtins/receiver.h"
#include "core/vm/realm_builder.h"

namespace sandglass {

template <typename T>
inline constexpr bool kHasValues = std::is_same_v<T, MapObject> || std::is_same_v<T, WeakMapObject>;
template <typename T>
inline constexpr bool kIsWeak =
    std::is_same_v<T, WeakMapObject> || std::is_same_v<T, WeakSetObject>;

template <typename T>
OrderedTable& ThisTable(Vm& vm, const Arguments& args) {
  return ThisAs<T>(vm, args.this_value)->table;
}

template <typename T>
void Insert(Vm& vm, T* collection, Value key, Value value) {
  if constexpr (kIsWeak<T>) {
    if (!key.IsObject() && (!key.IsSymbol() || key.AsSymbol()->Has(Symbol::kRegistered))) {
      ThrowTypeError(vm, "a key of a " + std::string(T::kClass.name) +
                             " must be an object, but found " + Describe(vm, key));
    }
  }
  collection->table.Put(vm, key, kHasValues<T> ? value : Value());
}

template <typename T, Intrinsic kId>
Value CollectionConstructor(Vm& vm, const Arguments& args) {
  RequireNew(vm, args, T::kClass.name);
  T* collection = NewInstance<T>(vm, kId, args.new_target);
  if (args[0].IsNullish()) return collection;

  const auto fill = [&](auto&& add) {
    if constexpr (kHasValues<T>) {
      ForEachEntry(vm, args[0], add);
    } else {
      ForEachValue(vm, args[0], add);
    }
  };
  if (HasUsualShape(vm, collection, kId)) {
    fill([&](Value key, Value value = {}) { Insert(vm, collection, key, value); });
  } else {
    const PropertyKey adder = kHasValues<T> ? vm.names().set : vm.names().add;
    fill(Callback(vm, collection->Get(vm, adder), collection));
  }
  return collection;
}

// `set` or `add`.
template <typename T>
Value CollectionInsert(Vm& vm, const Arguments& args) {
  Insert(vm, ThisAs<T>(vm, args.this_value), args[0], args[1]);
  return args.this_value;
}

template <typename T>
Value CollectionGet(Vm& vm, const Arguments& args) {
  const OrderedTable::Entry* entry = ThisTable<T>(vm, args).Find(vm, args[0]);
  return entry != nullptr ? entry->value : Value();
}

template <typename T>
Value CollectionHas(Vm& vm, const Arguments& args) {
  return Value::Bool(ThisTable<T>(vm, args).Has(vm, args[0]));
}

template <typename T>
Value CollectionDelete(Vm& vm, const Arguments& args) {
  return Value::Bool(ThisTable<T>(vm, args).Remove(vm, args[0]));
}

template <typename T>
Value CollectionClear(Vm& vm, const Arguments& args) {
  ThisTable<T>(vm, args).Clear();
  return {};
}

template <typename T>
Value CollectionSize(Vm& vm, const Arguments& args) {
  return Value::Integer(ThisTable<T>(vm, args).size());
}

template <typename T>
Value CollectionForEach(Vm& vm, const Arguments& args) {
  const OrderedTable& table = ThisTable<T>(vm, args);
  Callback callback(vm, args[0], args[1]);
  OrderedTable::Cursor cursor;
  while (const OrderedTable::Entry* entry = table.Next(vm, cursor)) {
    const Value result =
        callback.OrRaise(kHasValues<T> ? entry->value : entry->key, entry->key, args.this_value);
    if (result.IsRaised()) return result;
  }
  return {};
}

template <typename T>
class CollectionIterator : public Object {
 public:
  static constexpr Intrinsic kId =
      kHasValues<T> ? Intrinsic::kMapIterator : Intrinsic::kSetIterator;
  static const ObjectClass kClass;

  // `keys`, `values` or `entries`.
  template <IterationKind kKind>
  static Value Open(Vm& vm, const Arguments& args) {
    T* collection = ThisAs<T>(vm, args.this_value);
    auto* iterator = NewInstance<CollectionIterator>(vm, kId);
    iterator->collection_ = collection;
    iterator->yields_ = kKind;
    return iterator;
  }

  static Value Step(Vm& vm, Value receiver) {
    auto* self = ThisAs<CollectionIterator>(vm, receiver);
    if (self->collection_ == nullptr) return Value::Empty();
    const OrderedTable::Entry* entry = self->collection_->table.Next(vm, self->cursor_);
    if (entry == nullptr) {
      self->collection_ = nullptr;
      return Value::Empty();
    }
    if (self->yields_ == IterationKind::kKeys) return entry->key;
    const Value value = kHasValues<T> ? entry->value : entry->key;
    return self->yields_ == IterationKind::kValues ? value : NewPair(vm, entry->key, value);
  }

  // Another iterator over what this one has left.
  CollectionIterator* Copy(Vm& vm) const {
    auto* copy = NewInstance<CollectionIterator>(vm, kId);
    copy->collection_ = collection_;
    copy->cursor_ = cursor_;
    copy->yields_ = yields_;
    return copy;
  }
  IterationKind yields() const { return yields_; }

  static void Install(RealmBuilder& realm) {
    const Method methods[] = {NextMethod<&Step>()};
    realm.DefineClass({.id = kId,
                       .name = kClass.name,
                       .parent = Intrinsic::kIterator,
                       .instance_class = &kClass,
                       .tagged = true,
                       .methods = methods});
  }

  void Trace(Tracer& tracer) const { tracer.Visit(collection_); }

 private:
  T* collection_;  // Null once it has ended.
  OrderedTable::Cursor cursor_;
  IterationKind yields_;
};

template <typename T>
const ObjectClass CollectionIterator<T>::kClass =
    ObjectClass::Of<CollectionIterator<T>>(kHasValues<T> ? "Map Iterator" : "Set Iterator");

}  // namespace sandglass
