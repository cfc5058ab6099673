// A shape is an object's class, prototype, and list of own properties. Objects that were built
// the same way share one, so that an inline cache can replace a look-up with one comparison.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "core/vm/cell.h"
#include "core/vm/property_key.h"

namespace sandglass {

class Tracer;

using Attributes = uint8_t;
inline constexpr Attributes kWritable = 1;
inline constexpr Attributes kEnumerable = 2;
inline constexpr Attributes kConfigurable = 4;
inline constexpr Attributes kAccessor = 8;  // The slot holds an Accessor.
inline constexpr Attributes kDefaultAttributes = kWritable | kEnumerable | kConfigurable;
inline constexpr Attributes kMethodAttributes = kWritable | kConfigurable;

// Identifies a C++ type of object. A type with fields of its own declares
//   static const ObjectClass kClass;
//   void Trace(Tracer& tracer) const;  // Visits those fields.
// and defines `const ObjectClass T::kClass = ObjectClass::Of<T>("Name");`.
struct ObjectClass {
  template <typename T>
  static constexpr ObjectClass Of(std::string_view name) {
    return {name, sizeof(T), [](Tracer& tracer, const Object* object) {
              static_cast<const T*>(object)->Trace(tracer);
            }};
  }

  std::string_view name;
  size_t size;
  void (*trace)(Tracer&, const Object*);
};

// Keys in order of insertion; a key's position is its slot in the object. Small tables are
// searched linearly, and larger ones have a hash index after their entries.
class PropertyTable : public Cell {
 public:
  static constexpr uint32_t kNotFound = UINT32_MAX;
  static constexpr uint32_t kMaxLinearCapacity = 8;

  // `capacity` is at most kMaxLinearCapacity, or a power of two.
  static size_t BytesFor(uint32_t capacity);
  static uint32_t CapacityFor(uint32_t count);
  // With a Vm, it gives way as long_work.h describes.
  void Initialize(uint32_t capacity, Vm* vm = nullptr);

  uint32_t capacity() const { return extent; }
  uint32_t count() const { return count_; }
  uint32_t deleted() const { return deleted_; }
  PropertyKey* keys() const {
    return reinterpret_cast<PropertyKey*>(const_cast<PropertyTable*>(this) + 1);
  }
  Attributes* attributes() const {
    return reinterpret_cast<Attributes*>(buckets() + bucket_count());
  }

  // Looks among the first `limit` entries.
  uint32_t Find(PropertyKey key, uint32_t limit) const {
    if (capacity() > kMaxLinearCapacity) return FindHashed(key, limit);
    for (uint32_t slot = 0; slot < limit; ++slot) {
      if (keys()[slot] == key) return slot;
    }
    return kNotFound;
  }
  void Append(PropertyKey key, Attributes attributes);
  void Erase(uint32_t slot);

 private:
  uint32_t bucket_count() const { return capacity() > kMaxLinearCapacity ? 2 * capacity() : 0; }
  uint32_t* buckets() const { return reinterpret_cast<uint32_t*>(keys() + capacity()); }
  uint32_t FirstBucket(PropertyKey key) const;
  uint32_t FindHashed(PropertyKey key, uint32_t limit) const;

  uint32_t count_;
  uint32_t deleted_;
};

// A shared shape never changes, and sees the first count() entries of a table that longer shapes
// may extend. A dictionary shape belongs to one object, and changes in place until a cache has
// seen it.
struct Shape : Cell {
  static constexpr uint8_t kDictionary = 4;
  static constexpr uint8_t kNotExtensible = 8;
  static constexpr uint8_t kCached = 16;
  // A closure whose `name`, `length` and `prototype` have not been made yet.
  static constexpr uint8_t kLazy = 32;
  // A front end tells its objects from others by this shape, so a copy of one must not get it.
  static constexpr uint8_t kMarksObjects = 64;
  static constexpr uint32_t kMaxSharedProperties = 64;

  // The shape with no properties.
  static Shape* Root(Vm& vm, const ObjectClass& object_class, Object* prototype);
  // This shared shape with one more property, which it lacks. `key` is not an index, and
  // count() is less than kMaxSharedProperties.
  Shape* With(Vm& vm, PropertyKey key, Attributes attributes = kDefaultAttributes);

  // The number of slots. In a dictionary, those of deleted properties have no key.
  uint32_t count() const { return extent; }
  PropertyKey KeyAt(uint32_t slot) const { return table->keys()[slot]; }
  Attributes AttributesAt(uint32_t slot) const { return table->attributes()[slot]; }
  uint32_t Find(PropertyKey key) const { return table->Find(key, count()); }
  bool is_dictionary() const { return Has(kDictionary); }
  // Shared, and all its properties are data with default attributes and string keys: so slot
  // order is enumeration order.
  bool is_plain() const { return plain; }

  const ObjectClass* object_class;
  Object* prototype;
  PropertyTable* table;
  Shape* parent;
  Shape* last_transition;
  uint16_t slot_hint;  // In a root: how many slots its objects came to need.
  bool plain;
};

}  // namespace sandglass
