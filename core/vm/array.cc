#include "core/vm/array.h"

#include <algorithm>

#include "core/vm/errors.h"
#include "core/vm/long_work.h"
#include "core/vm/object_storage.h"
#include "core/vm/value_list.h"

namespace sandglass {
namespace {

constexpr size_t kMaxInlineElements = 64;
constexpr size_t kMinCapacity = 4;
constexpr size_t kMaxDenseSize = size_t{1} << 30;
// A length beyond this is taken to mean that most elements will stay missing.
constexpr size_t kMaxPreallocatedSize = size_t{1} << 25;

}  // namespace

Array* Array::New(Vm& vm, size_t capacity) {
  const size_t inline_capacity = capacity <= kMaxInlineElements ? capacity : 0;
  Array* array = NewInline(vm, 0, inline_capacity);
  if (capacity > inline_capacity) array->MoveTo(vm, 0, capacity);
  return array;
}

Array* Array::New(Vm& vm, std::span<const Value> elements) {
  if (elements.size() <= kMaxInlineElements) {
    Array* array = NewInline(vm, elements.size(), elements.size());
    std::copy(elements.begin(), elements.end(), array->elements_);
    return array;
  }
  vm.ChargeBytes(elements.size_bytes());
  Array* array = NewInline(vm, 0, 0);
  array->elements_ = ValueArray::New(vm, elements.size(), elements)->data();
  array->size_ = elements.size();
  array->capacity_ = elements.size();
  return array;
}

void Array::MoveTo(Vm& vm, size_t front, size_t capacity) {
  ObjectStorage::RequireMutable(vm, this);
  if (capacity > kMaxDenseSize) ThrowRangeError(vm, "Invalid array length");
  Value* storage = nullptr;
  if (front == 0) {
    storage = ValueArray::New(vm, capacity, elements())->data();
  } else {
    storage = ValueArray::New(vm, front + capacity)->data();
    CopyInPieces(vm, elements_, size_, storage + front);
  }
  elements_ = storage + front;
  capacity_ = capacity;
  front_ = front;
  vm.ChargeBytes((front + capacity) * sizeof(Value));
}

// Small arrays double; large ones grow by half, to waste less of the quota.
void Array::Grow(Vm& vm, size_t capacity) {
  const size_t size = size_;
  const size_t grown = size < 4096 ? 2 * size + kMinCapacity : size + size / 2;
  MoveTo(vm, 0, std::max(capacity, grown));
}

void Array::Resize(Vm& vm, size_t size) {
  if (size == size_) return;
  Reserve(vm, size);
  const size_t begin = std::min<size_t>(size, size_);
  const size_t end = std::max<size_t>(size, size_);
  FillInPieces(vm, elements_ + begin, end - begin, Value::Empty());
  size_ = size;
  vm.ChargeBytes((end - begin) * sizeof(Value));
}

void Array::RemoveFront(uint32_t count) {
  if (count == 0) return;
  std::fill_n(elements_, count, Value::Empty());
  elements_ += count;
  front_ += count;
  size_ -= count;
  capacity_ -= count;
}

void Array::InsertFront(Vm& vm, uint32_t count) {
  if (count == 0) return;
  if (count > front_) {
    const size_t size = size_;
    MoveTo(vm, count + size / 2 + kMinCapacity, std::min<size_t>(capacity_, size + size / 2));
  }
  elements_ -= count;
  front_ -= count;
  size_ += count;
  capacity_ += count;
  FillInPieces(vm, elements_, count, Value::Empty());
}

void Array::MakeSparse(Vm& vm) {
  if (!is_dense()) return;
  // With a shape of its own, it can never pass for a plain array.
  ObjectStorage::BeginChange(vm, this);
  for (uint32_t index = 0; index < size_; ++index) {
    vm.Charge(2);
    if (!elements_[index].IsEmpty()) Add(vm, PropertyKey::Index(index), elements_[index]);
  }
  flags |= kSparse;
  sparse_length_ = size_;
  elements_ = nullptr;
  size_ = 0;
  capacity_ = 0;
  front_ = 0;
}

bool Array::TrySetLength(Vm& vm, uint32_t new_length) {
  if (new_length == length()) return true;
  if (Has(kLengthReadOnly)) return false;
  ObjectStorage::RequireMutable(vm, this);
  const size_t affordable = vm.heap().limit_bytes() / sizeof(Value) / 4 * 3;
  if (is_dense() && (new_length <= std::max<size_t>(capacity_, size_t{2} * size_) ||
                     new_length <= std::min(affordable, kMaxPreallocatedSize))) {
    Resize(vm, new_length);
    return true;
  }
  MakeSparse(vm);
  if (new_length < sparse_length_) return TryTruncateSparse(vm, new_length);
  sparse_length_ = new_length;
  return true;
}

// Deletes from the end, and stops at an element that cannot be deleted.
bool Array::TryTruncateSparse(Vm& vm, uint32_t new_length) {
  if (sparse_length_ - new_length <= shape_->count()) {
    for (; sparse_length_ > new_length; --sparse_length_) {
      vm.Charge(1);
      if (!TryDelete(vm, PropertyKey::Index(sparse_length_ - 1))) return false;
    }
    return true;
  }
  ValueList keys(vm);
  OwnKeys(vm, keys);
  while (!keys.empty()) {
    vm.Charge(1);
    const PropertyKey key = PropertyKey::FromRaw(keys.Pop());
    if (!key.IsIndex() || key.AsIndex() < new_length || TryDelete(vm, key)) continue;
    sparse_length_ = key.AsIndex() + 1;
    return false;
  }
  sparse_length_ = new_length;
  return true;
}

}  // namespace sandglass
