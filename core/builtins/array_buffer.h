// Buffers, which have a fixed length and are never detached, and their views.

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "core/vm/intrinsics.h"
#include "core/vm/typed_array.h"

namespace sandglass {

class ArrayBuffer : public Object {
 public:
  static const ObjectClass kClass;
  static constexpr uint64_t kMaxBytes = INT32_MAX;

  // Filled with zeros. Throws a RangeError past kMaxBytes.
  static ArrayBuffer* New(Vm& vm, uint64_t size, Value new_target = {});

  std::span<uint8_t> bytes() const { return {storage->data(), storage->size()}; }
  void Trace(Tracer& tracer) const;

  Bytes* storage;
};

class DataView : public Object {
 public:
  static const ObjectClass kClass;

  // The range must lie within `buffer`.
  static DataView* New(Vm& vm, ArrayBuffer* buffer, uint32_t byte_offset, uint32_t byte_length,
                       Value new_target = {});

  std::span<uint8_t> bytes() const { return buffer->bytes().subspan(byte_offset, byte_length); }
  void Trace(Tracer& tracer) const;

  ArrayBuffer* buffer;
  uint32_t byte_offset;
  uint32_t byte_length;
};

constexpr Intrinsic IntrinsicOf(ElementType type) {
  return static_cast<Intrinsic>(static_cast<int>(Intrinsic::kInt8Array) + static_cast<int>(type));
}

// Such as "Uint8Array".
std::string_view TypedArrayName(ElementType type);

// Filled with zeros, in a buffer of its own. Throws a RangeError if that would be too large.
TypedArray* NewTypedArray(Vm& vm, ElementType type, uint64_t length);
// The range must be aligned, and lie within `buffer`.
TypedArray* NewTypedArray(Vm& vm, ElementType type, ArrayBuffer* buffer, uint32_t byte_offset,
                          uint32_t length);
// A copy of `bytes`.
TypedArray* NewUint8Array(Vm& vm, std::span<const uint8_t> bytes);

// The bytes of an ArrayBuffer, a typed array or a DataView; nothing for any other value. On the
// native stack, a span that is not empty keeps them alive.
std::optional<std::span<uint8_t>> BytesOf(Value value);

// memmove, paid for in chunks.
void MoveBytes(Vm& vm, std::span<const uint8_t> from, uint8_t* to);

}  // namespace sandglass
