// What each kind of cell refers to.

#include "core/vm/array.h"
#include "core/vm/bytecode.h"
#include "core/vm/errors.h"
#include "core/vm/frame.h"
#include "core/vm/heap_region.h"
#include "core/vm/inline_caches.h"
#include "core/vm/promise.h"
#include "core/vm/string_internals.h"
#include "core/vm/typed_array.h"

namespace sandglass {
namespace {

// Visits values that are either inside `owner` or the data of a ValueArray.
void VisitStorage(Tracer& tracer, const Cell* owner, const Value* storage,
                  std::span<const Value> in_use) {
  const uintptr_t offset =
      reinterpret_cast<uintptr_t>(storage) - reinterpret_cast<uintptr_t>(owner);
  if (offset <= owner->cell_size) {
    tracer.VisitAll(in_use);
  } else if (storage != nullptr) {
    tracer.Visit(ValueArray::FromData(storage));
  }
}

void TraceObject(Tracer& tracer, const Object* object) {
  const Shape* shape = object->shape();
  tracer.Visit(shape);
  VisitStorage(tracer, object, object->slots(), {object->slots(), shape->count()});
  if (shape->object_class->trace != nullptr) shape->object_class->trace(tracer, object);
}

void TraceShape(Tracer& tracer, const Shape* shape) {
  tracer.Visit(shape->prototype);
  tracer.Visit(shape->table);
  tracer.Visit(shape->parent);
  tracer.Visit(shape->last_transition);
}

void TraceCoroutine(Tracer& tracer, Coroutine* coroutine) {
  tracer.Visit(coroutine->promise);
  tracer.Visit(coroutine->frame.callee);
  if (coroutine->state == CoroutineState::kFinished) return;
  tracer.VisitAll({coroutine->frame.registers(), coroutine->extent});
}

}  // namespace

void TraceCell(Tracer& tracer, Cell* cell) {
  if (cell->kind >= CellKind::kObject) return TraceObject(tracer, static_cast<Object*>(cell));
  switch (cell->kind) {
    case CellKind::kFlatString:
    case CellKind::kSliceString:
      return tracer.Visit(StringInternals::OwnerOfUnits(static_cast<String*>(cell)));
    case CellKind::kRopeString:
      tracer.Visit(static_cast<RopeString*>(cell)->left());
      return tracer.Visit(static_cast<RopeString*>(cell)->right);
    case CellKind::kSymbol:
      return tracer.Visit(static_cast<Symbol*>(cell)->description);
    case CellKind::kValueArray:
      return tracer.VisitAll(static_cast<ValueArray*>(cell)->values());
    case CellKind::kBox:
      return tracer.Visit(static_cast<Box*>(cell)->value);
    case CellKind::kAccessor:
      tracer.Visit(static_cast<Accessor*>(cell)->getter);
      return tracer.Visit(static_cast<Accessor*>(cell)->setter);
    case CellKind::kShape:
      return TraceShape(tracer, static_cast<Shape*>(cell));
    case CellKind::kPropertyTable: {
      const auto* table = static_cast<PropertyTable*>(cell);
      for (const PropertyKey key : std::span(table->keys(), table->count()))
        tracer.Visit(key.raw());
      return;
    }
    case CellKind::kFunctionCaches:
      for (const InlineCache& cache : static_cast<FunctionCaches*>(cell)->caches()) {
        tracer.Visit(cache.shape);
        tracer.Visit(cache.target);
      }
      return;
    case CellKind::kCoroutine:
      return TraceCoroutine(tracer, static_cast<Coroutine*>(cell));
    case CellKind::kReaction:
      tracer.Visit(static_cast<Reaction*>(cell)->next);
      tracer.Visit(static_cast<Reaction*>(cell)->outcome);
      return tracer.VisitAll(static_cast<Reaction*>(cell)->context);
    default:
      return;
  }
}

void Array::Trace(Tracer& tracer) const {
  VisitStorage(tracer, this, elements_ - front_, elements());
}

void Closure::Trace(Tracer& tracer) const {
  tracer.Visit(caches);
  tracer.Visit(instance_shape);
  tracer.VisitAll({reinterpret_cast<const Value*>(this + 1), code->captures.size()});
}

void NativeFunction::Trace(Tracer& tracer) const {
  tracer.VisitAll({reinterpret_cast<const Value*>(this + 1), capture_count});
}

void PrimitiveObject::Trace(Tracer& tracer) const {
  tracer.Visit(primitive);
}

void TypedArray::Trace(Tracer& tracer) const {
  tracer.Visit(buffer);
}

void ErrorObject::Trace(Tracer& tracer) const {
  tracer.Visit(trace);
}

void Generator::Trace(Tracer& tracer) const {
  tracer.Visit(coroutine);
}

void AsyncGenerator::Trace(Tracer& tracer) const {
  tracer.Visit(coroutine);
  tracer.Visit(requests);
}

void Promise::Trace(Tracer& tracer) const {
  tracer.Visit(outcome_);
  tracer.Visit(reactions_);
}

const ObjectClass Object::kClass = {"Object", sizeof(Object), nullptr};
const ObjectClass kArgumentsClass = {"Arguments", sizeof(Object), nullptr};
const ObjectClass Array::kClass = ObjectClass::Of<Array>("Array");
const ObjectClass Closure::kClass = ObjectClass::Of<Closure>("Function");
const ObjectClass NativeFunction::kClass = ObjectClass::Of<NativeFunction>("Function");
const ObjectClass PrimitiveObject::kClass = ObjectClass::Of<PrimitiveObject>("Object");
const ObjectClass TypedArray::kClass = ObjectClass::Of<TypedArray>("TypedArray");
const ObjectClass ErrorObject::kClass = ObjectClass::Of<ErrorObject>("Error");
const ObjectClass Generator::kClass = ObjectClass::Of<Generator>("Generator");
const ObjectClass AsyncGenerator::kClass = ObjectClass::Of<AsyncGenerator>("AsyncGenerator");
const ObjectClass Promise::kClass = ObjectClass::Of<Promise>("Promise");

}  // namespace sandglass
