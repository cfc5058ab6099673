#include "core/vm/cell.h"

#include <algorithm>

#include "core/vm/long_work.h"
#include "core/vm/vm.h"

namespace sandglass {
namespace {

// More than any heap will grant, yet too little to overflow when it is scaled to bytes.
constexpr size_t kImpossibleSize = size_t{1} << 48;

size_t SizeOrImpossible(size_t size) {
  return size > UINT32_MAX ? kImpossibleSize : size;
}

}  // namespace

Bytes* Bytes::New(Vm& vm, size_t size) {
  const size_t bytes = sizeof(Bytes) + SizeOrImpossible(size);
  return vm.heap().Allocate<Bytes>(CellKind::kBytes, bytes, size);
}

ValueArray* ValueArray::New(Vm& vm, size_t size, std::span<const Value> prefix) {
  const size_t bytes = sizeof(ValueArray) + SizeOrImpossible(size) * sizeof(Value);
  auto* array = vm.heap().Allocate<ValueArray>(CellKind::kValueArray, bytes, size);
  Value* const values = array->data();
  InPieces(vm, size, kValuesPerPiece, [&](size_t begin, size_t end) {
    const size_t copied = std::clamp(prefix.size(), begin, end);
    if (copied > begin) std::copy(prefix.data() + begin, prefix.data() + copied, values + begin);
    std::fill(values + copied, values + end, Value::Empty());
  });
  return array;
}

}  // namespace sandglass
