#include "core/vm/module_builder.h"

#include <unicode/utf16.h>

#include <algorithm>
#include <cstring>
#include <string>

#include "core/vm/bigint.h"
#include "core/vm/open_addressing.h"
#include "core/vm/vm.h"

namespace sandglass {
namespace {

constexpr size_t kMinChunkBytes = 4096;
// Equal literals share a shape through a cache of this many, which bounds the search.
constexpr size_t kRecentShapes = 128;

// Like UTF-8 decoding of text that is known to be well formed, but lets surrogates through.
std::u16string DecodeWithSurrogates(std::string_view text) {
  std::u16string units;
  for (size_t position = 0; position < text.size();) {
    const auto lead = static_cast<uint8_t>(text[position++]);
    const int length = std::countl_one(lead);
    char32_t code_point = lead & (0x7F >> length);
    for (int i = 1; i < length && position < text.size(); ++i) {
      code_point = code_point << 6 | (text[position++] & 0x3F);
    }
    if (!U_IS_BMP(code_point)) units += static_cast<char16_t>(U16_LEAD(code_point));
    units += static_cast<char16_t>(U_IS_BMP(code_point) ? code_point : U16_TRAIL(code_point));
  }
  return units;
}

bool HasFields(const Shape* shape, std::span<const Value> names) {
  if (shape == nullptr || shape->count() != names.size()) return false;
  return std::equal(names.begin(), names.end(), shape->table->keys(),
                    [](Value name, PropertyKey key) { return name == key.raw(); });
}

}  // namespace

ModuleBuilder::ModuleBuilder(const Realm& realm, const ModuleOptions& options)
    : realm_(realm), options_(options), module_(std::make_unique<Module>()) {
  auto* source = static_cast<char*>(Allocate(options.source.size()));
  std::copy(options.source.begin(), options.source.end(), source);
  module_->source_ = {source, options.source.size()};
}

void* ModuleBuilder::Allocate(size_t bytes) {
  bytes = (bytes + 7) & ~size_t{7};
  if (bytes > free_.size()) {
    const size_t chunk_bytes = std::max({bytes, kMinChunkBytes, module_->size_bytes_ / 4});
    module_->chunks_.push_back(std::make_unique_for_overwrite<std::byte[]>(chunk_bytes));
    module_->size_bytes_ += chunk_bytes;
    free_ = {module_->chunks_.back().get(), chunk_bytes};
  }
  void* memory = free_.data();
  free_ = free_.subspan(bytes);
  return memory;
}

template <typename T>
T* ModuleBuilder::NewCell(CellKind kind, size_t bytes, size_t extent) {
  auto* cell = static_cast<Cell*>(Allocate(bytes));
  *cell = {kind, Cell::kMarked | Cell::kImmortal, 0, static_cast<uint32_t>(extent)};
  return static_cast<T*>(cell);
}

String* ModuleBuilder::NewString(StringView units, uint32_t hash) {
  const bool wide = !units.FitsLatin1();
  auto* string = NewCell<String>(CellKind::kFlatString,
                                 sizeof(String) + (size_t{units.length()} << wide), units.length());
  string->data_ = string + 1;
  string->hash_ = hash;
  string->spare_ = 0;
  if (wide) {
    string->flags |= String::kWide;
    units.CopyTo(string->mutable_units<char16_t>());
  } else {
    units.CopyTo(string->mutable_units<uint8_t>());
  }
  return string;
}

Value ModuleBuilder::StringConstant(std::string_view text) {
  if (IsAscii(text)) {
    return StringConstant(StringView::Latin1(text));
  }
  const std::u16string units = DecodeWithSurrogates(text);
  return StringConstant(StringView(units.data(), units.size(), /*wide=*/true));
}

Value ModuleBuilder::StringConstant(StringView units) {
  const uint32_t hash = units.Hash(realm_.hash_seed);
  if (ParseArrayIndex(units)) return NewString(units, hash);
  AtomTable& atoms = module_->atoms_;
  if (String* own = atoms.Find(units, hash)) return own;
  String* const shared = options_.target != nullptr ? options_.target->atoms().Find(units, hash)
                                                    : realm_.atoms.Find(units, hash);
  if (shared != nullptr) {
    if (!shared->immortal()) module_->borrowed_atoms_.push_back(shared);
    return shared;
  }
  if (atoms.IsFull()) {
    const size_t capacity = std::max<size_t>(128, 2 * atoms.slots().size());
    atoms.MoveTo({static_cast<String**>(Allocate(capacity * sizeof(String*))), capacity});
  }
  String* const atom = NewString(units, hash);
  atom->flags |= String::kAtom;
  atoms.Insert(atom);
  return atom;
}

Value ModuleBuilder::BigIntConstant(uint64_t number) {
  auto* bigint = NewCell<BigInt>(CellKind::kBigInt, sizeof(BigInt) + sizeof(number), number != 0);
  std::memcpy(static_cast<void*>(bigint + 1), &number, sizeof(number));
  return bigint;
}

Value ModuleBuilder::ListConstant(std::span<const Value> constants) {
  auto* list = NewCell<ValueArray>(CellKind::kValueArray,
                                   sizeof(ValueArray) + constants.size_bytes(), constants.size());
  std::copy(constants.begin(), constants.end(), list->data());
  return Value::Internal(list);
}

Shape* ModuleBuilder::ObjectShape(std::span<const Value> field_names, bool distinct) {
  Shape* const root = realm_[Intrinsic::kObject].instance_shape;
  Shape* const iterator_result = realm_.shape(KnownShape::kIteratorResult);
  uint32_t hash = 0;
  for (const Value name : field_names) hash = HashWords(Atoms::HashOf(name.AsString()), hash);
  recent_shapes_.resize(kRecentShapes);
  Shape*& recent = recent_shapes_[hash % kRecentShapes];
  for (Shape* known : {root, iterator_result, recent}) {
    if (!distinct && HasFields(known, field_names)) return known;
  }

  const uint32_t count = field_names.size();
  const uint32_t capacity =
      count <= PropertyTable::kMaxLinearCapacity ? count : PropertyTable::CapacityFor(count);
  auto* table =
      NewCell<PropertyTable>(CellKind::kPropertyTable, PropertyTable::BytesFor(capacity), 0);
  table->Initialize(capacity);
  for (const Value name : field_names)
    table->Append(PropertyKey::FromRaw(name), kDefaultAttributes);
  auto* shape = NewCell<Shape>(CellKind::kShape, sizeof(Shape), count);
  *shape = *root;
  shape->extent = count;
  shape->table = table;
  if (distinct) {
    shape->flags |= Shape::kMarksObjects;
  } else {
    recent = shape;
  }
  return shape;
}

void ModuleBuilder::AddFunction(FunctionCode* code) {
  code->module = module_.get();
  module_->functions_.push_back(code);
}

std::unique_ptr<Module> ModuleBuilder::Finish(const FunctionCode* entry) {
  module_->entry_ = entry;
  return std::move(module_);
}

}  // namespace sandglass
