#include "core/vm/array_extension.h"

#include "core/vm/long_work.h"
#include "core/vm/vm.h"

namespace sandglass {

Array* ExtendArray(Vm& vm, const Array* array, Value element) {
  const size_t size = array->size();
  // Storage outside the array's own cell can be shared. The room after the last element is free
  // until some extension claims it.
  const bool stored_inline = array->data() == reinterpret_cast<const Value*>(array + 1);
  const bool can_claim =
      !stored_inline && size < array->capacity() && array->data()[size].IsEmpty();
  Array* extended = Array::New(vm, can_claim ? 0 : size + size / 2 + 1);
  if (can_claim) {
    const Cell header = *extended;
    *extended = *array;
    static_cast<Cell&>(*extended) = header;
  } else {
    extended->Resize(vm, size);
    CopyInPieces(vm, array->data(), size, extended->data());
  }
  extended->Push(vm, element);
  return extended;
}

}  // namespace sandglass
