// Each property access in the code remembers the last shape that it saw, and where the property
// was. A site that sees many shapes falls back on a table that the whole execution shares.

#pragma once

#include <cstdint>
#include <span>

#include "core/vm/object.h"
#include "core/vm/vm.h"

namespace sandglass {

struct FunctionCode;

// For an object of `shape`, the property is in `slot` of:
//  - the object itself, if `target` is null;
//  - the prototype `target`, where it may be an accessor;
//  - the object itself, once it has taken the shape `target`, which adds the property.
// The last two hold only during `epoch`.
struct InlineCache {
  Shape* shape;
  Cell* target;
  uint32_t slot;
  uint32_t epoch;
};

// One function's caches, in one execution; `extent` of them.
struct FunctionCaches : Cell {
  // Null if the function has none.
  static FunctionCaches* New(Vm& vm, const FunctionCode& code);

  std::span<InlineCache> caches() { return {reinterpret_cast<InlineCache*>(this + 1), extent}; }
};

class InlineCaches {
 public:
  enum class Access : uint8_t { kGet, kSet, kDefine, kCount };

  // Each fills in `site` and returns true, unless the access cannot be cached. They run no script.
  static bool FillForGet(Vm& vm, Value base, PropertyKey key, InlineCache& site);
  static bool FillForSet(Vm& vm, Object* object, PropertyKey key, InlineCache& site);
  static bool FillForDefine(Vm& vm, Object* object, PropertyKey key, InlineCache& site);

  // A class's #names. The site's `target` is the name, or the shape that adds it.
  static Value GetPrivate(Vm& vm, Value base, PropertyKey key, InlineCache& site);
  static void SetPrivate(Vm& vm, Value base, PropertyKey key, Value value, InlineCache& site);
  static void DefinePrivate(Vm& vm, Object* object, PropertyKey key, Value value,
                            InlineCache& site);

  // The shared entry for this access, which may be for an old epoch; or null.
  SANDGLASS_INLINE static const InlineCache* FindShared(const Vm& vm, Access access,
                                                        const Shape* shape, PropertyKey key) {
    if (vm.shared_cache_ == nullptr) return nullptr;
    const SharedEntry& entry = SharedEntryFor(vm, access, shape, key);
    return entry.cache.shape == shape && entry.key == key ? &entry.cache : nullptr;
  }
  static void ClearShared(Vm& vm);

 private:
  struct SharedEntry {
    InlineCache cache;
    PropertyKey key;
  };
  static constexpr size_t kSharedBits = 9;  // For each kind of access.

  SANDGLASS_INLINE static SharedEntry& SharedEntryFor(const Vm& vm, Access access,
                                                      const Shape* shape, PropertyKey key) {
    constexpr uint32_t kOdd = 0x9E37'79B1;
    const auto mixed =
        static_cast<uint32_t>(reinterpret_cast<uintptr_t>(shape) ^ key.raw().bits() << 7);
    const size_t index = (mixed * kOdd) >> (32 - kSharedBits);
    return vm.shared_cache_
        ->data<SharedEntry>()[(static_cast<size_t>(access) << kSharedBits) + index];
  }

  static bool Remember(Vm& vm, Access access, PropertyKey key, InlineCache entry,
                       InlineCache& site);
  static bool RememberAddition(Vm& vm, Access access, Shape* shape, PropertyKey key,
                               InlineCache& site);
};

}  // namespace sandglass
