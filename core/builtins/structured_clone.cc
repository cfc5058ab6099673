#include <algorithm>
#include <optional>

#include "core/builtins/array_buffer.h"
#include "core/builtins/collection.h"
#include "core/builtins/date.h"
#include "core/builtins/dom_exception.h"
#include "core/builtins/installers.h"
#include "core/builtins/regexp_object.h"
#include "core/vm/array.h"
#include "core/vm/conversions.h"
#include "core/vm/value_list.h"
#include "core/vm/vm.h"

namespace sandglass {
namespace {

// An error keeps its type if its name is that of one of these.
constexpr Intrinsic kErrorTypes[] = {Intrinsic::kEvalError,      Intrinsic::kRangeError,
                                     Intrinsic::kReferenceError, Intrinsic::kSyntaxError,
                                     Intrinsic::kTypeError,      Intrinsic::kUriError};

class Cloner {
 public:
  explicit Cloner(Vm& vm) : vm_(vm) {}

  Value Clone(Value value) {
    vm_.Charge(1);
    if (value.IsSymbol()) Refuse(value);
    if (!value.IsObject()) return value;
    if (const OrderedTable::Entry* known = clones_.Find(vm_, value)) return known->value;
    const RecursionGuard guard(vm_);
    vm_.Charge(8);
    Object* source = value.AsObject();
    if (&source->object_class() == &Object::kClass || &source->object_class() == &kArgumentsClass) {
      return CloneRecord(source);
    }
    if (Array* array = AsArray(source)) return CloneArray(array);
    if (const auto* map = source->As<MapObject>()) return CloneCollection(map, Intrinsic::kMap);
    if (const auto* set = source->As<SetObject>()) return CloneCollection(set, Intrinsic::kSet);
    if (source->As<ErrorObject>() != nullptr) return CloneError(source);
    return Remember(source, CloneLeaf(source));
  }

 private:
  [[noreturn]] void Refuse(Value value) {
    ThrowDomException(vm_, "DataCloneError", Describe(vm_, value) + " could not be cloned.");
  }

  template <typename T>
  T* Remember(const Object* source, T* clone) {
    clones_.Put(vm_, source, clone);
    return clone;
  }

  Object* CloneRecord(Object* source) {
    const Shape* shape = source->shape();
    if (shape->is_plain() && shape->prototype == vm_.realm()[Intrinsic::kObject].prototype) {
      Object* clone = Object::New(vm_, source->shape(), {source->slots(), shape->count()});
      Remember(source, clone);
      for (uint32_t i = 0; i < shape->count(); ++i) {
        if (source->shape() != shape) return CloneProperties(source, clone, /*keys_of=*/clone, i);
        clone->slots()[i] = Clone(source->slots()[i]);
      }
      return clone;
    }
    return CloneProperties(source, Remember(source, Object::New(vm_)), /*keys_of=*/source);
  }

  Object* CloneArray(Array* source) {
    if (source->IsPlain(vm_)) {
      Array* clone = Remember(source, Array::New(vm_, source->elements()));
      size_t done = 0;
      for (uint32_t i = 0; i < clone->size(); ++i) {
        if (!source->IsPlain(vm_) || source->size() != clone->size()) {
          return CloneProperties(source, clone, /*keys_of=*/clone, done);
        }
        Value& element = clone->elements()[i];
        const bool is_hole = element.IsEmpty();
        element = Clone(is_hole ? element : source->elements()[i]);
        if (!is_hole) ++done;
      }
      return clone;
    }
    Array* clone = Remember(source, Array::New(vm_));
    clone->Set(vm_, vm_.names().length, Value::Integer(source->length()));
    return CloneProperties(source, clone, /*keys_of=*/source);
  }

  // Also finishes a shallow copy whose source a getter has changed. That copy has the keys to go
  // by, of which the first few are `done`.
  Object* CloneProperties(Object* source, Object* clone, Object* keys_of, size_t done = 0) {
    ValueList keys(vm_);
    keys_of->OwnKeys(vm_, keys, KeyFilter::kEnumerableStrings);
    for (size_t i = done; i < keys.size(); ++i) {
      vm_.Charge(6);
      const PropertyKey key = PropertyKey::FromRaw(keys[i]);
      if (source->GetOwnProperty(vm_, key)) {
        clone->Define(vm_, key, Clone(source->Get(vm_, key)));
      } else {
        clone->Delete(vm_, key);
      }
    }
    return clone;
  }

  Object* CloneCollection(const Collection* source, Intrinsic id) {
    auto* clone = Remember(source, NewInstance<Collection>(vm_, id));
    // A getter that runs meanwhile may change the source.
    OrderedTable entries{};
    entries.CopyFrom(vm_, source->table);
    entries.ForEach(vm_, [&](Value key, Value value) {
      const Value cloned_key = Clone(key);
      clone->table.Put(vm_, cloned_key, Clone(value));
    });
    return clone;
  }

  Object* CloneError(Object* source) {
    const Names& names = vm_.names();
    String* name = ToString(vm_, source->Get(vm_, names.name));
    const auto* type =
        std::find_if(std::begin(kErrorTypes), std::end(kErrorTypes), [&](Intrinsic id) {
          return name->Equals(vm_, vm_.realm()[id].prototype->Get(vm_, names.name).AsString());
        });
    const Intrinsic id = type != std::end(kErrorTypes) ? *type : Intrinsic::kError;
    ErrorObject* clone = Remember(source, ErrorObject::New(vm_, vm_.realm()[id].instance_shape));
    clone->trace = source->As<ErrorObject>()->trace;
    if (const std::optional<Value> stack = OwnData(source, names.stack)) {
      clone->Add(vm_, names.stack, stack->IsString() ? *stack : Value(), kMethodAttributes);
    }
    if (const std::optional<Value> message = OwnData(source, names.message)) {
      clone->Add(vm_, names.message, ToString(vm_, *message), kMethodAttributes);
    }
    if (const std::optional<Value> cause = OwnData(source, names.cause)) {
      clone->Add(vm_, names.cause, Clone(*cause), kMethodAttributes);
    }
    return clone;
  }

  std::optional<Value> OwnData(Object* object, PropertyKey key) {
    const std::optional<Property> property = object->GetOwnProperty(vm_, key);
    if (!property || property->Has(kAccessor)) return std::nullopt;
    return property->value;
  }

  Object* CloneLeaf(Object* source) {
    if (const auto* date = source->As<DateObject>()) return DateObject::New(vm_, date->time);
    if (const auto* regexp = source->As<RegExpObject>()) {
      return RegExpObject::New(vm_, regexp->program);
    }
    if (const auto* buffer = source->As<ArrayBuffer>()) {
      ArrayBuffer* clone = ArrayBuffer::New(vm_, buffer->bytes().size());
      MoveBytes(vm_, buffer->bytes(), clone->bytes().data());
      return clone;
    }
    if (const auto* array = source->As<TypedArray>()) {
      auto* buffer = Clone(array->buffer).AsPointer<ArrayBuffer>();
      return NewTypedArray(vm_, array->type, buffer, array->byte_offset, array->length);
    }
    if (const auto* view = source->As<DataView>()) {
      auto* buffer = Clone(view->buffer).AsPointer<ArrayBuffer>();
      return DataView::New(vm_, buffer, view->byte_offset, view->byte_length);
    }
    const auto* wrapper = source->As<PrimitiveObject>();
    if (wrapper == nullptr || wrapper->primitive.IsSymbol()) Refuse(source);
    return PrimitiveObject::New(vm_, wrapper->primitive);
  }

  Vm& vm_;
  OrderedTable clones_{};
};

Value StructuredClone(Vm& vm, const Arguments& args) {
  if (args.size() == 0) ThrowTypeError(vm, "structuredClone takes the value to clone");
  const Value transfer =
      args[1].IsObject() ? GetProperty(vm, args[1], vm.Key("transfer")) : Value();
  if (!transfer.IsNullish() && (AsArray(transfer) == nullptr || AsArray(transfer)->length() > 0)) {
    RefuseUnsupported("structuredClone's option transfer", "leave it out, and buffers are copied");
  }
  return Cloner(vm).Clone(args[0]);
}

constexpr Method kFunctions[] = {{"structuredClone", 1, &StructuredClone}};

}  // namespace

void InstallStructuredClone(RealmBuilder& realm) {
  realm.DefineGlobalFunctions(kFunctions);
}

}  // namespace sandglass
