#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "core/vm/bytecode.h"
#include "core/vm/realm.h"

namespace sandglass {

struct ModuleOptions {
  // Copied into the module, for Function.prototype.toString and for errors that quote it.
  std::string_view source;
  // For a session's chunk: the execution that will load it, whose atoms it must share.
  const Vm* target = nullptr;
  // Whether the code can be paused and inspected before each statement.
  bool stepping = false;
  // Of all its functions. One more throws Abort with the code `limit`.
  size_t max_instructions = SIZE_MAX;
};

// Makes a module's constants. They are immortal, so unlike other values they may be kept in
// std:: containers. Its functions are made by FunctionBuilders.
class ModuleBuilder {
 public:
  ModuleBuilder(const Realm& realm, const ModuleOptions& options);

  // The first takes UTF-8, in which surrogates may be encoded too.
  Value StringConstant(std::string_view text);
  Value StringConstant(StringView units);
  Value BigIntConstant(uint64_t number);
  // A ValueArray cell of other constants, for a Native to read.
  Value ListConstant(std::span<const Value> constants);

  // Whether a constant can name a field: it is a string, and not an array index.
  static bool IsFieldName(Value constant) {
    return constant.IsString() && constant.AsString()->is_atom();
  }
  // The shape of a plain object with these fields: distinct, and no more than
  // Shape::kMaxSharedProperties. Equal lists give the same shape, unless `distinct` is set, which
  // makes one that can mark its objects.
  Shape* ObjectShape(std::span<const Value> field_names, bool distinct = false);

  // `entry` has no captures.
  std::unique_ptr<Module> Finish(const FunctionCode* entry);

  const Realm& realm() const { return realm_; }

 private:
  friend class FunctionBuilder;

  void* Allocate(size_t bytes);
  template <typename T>
  std::span<const T> Copy(std::span<const T> items) {
    T* const copy = static_cast<T*>(Allocate(items.size_bytes()));
    std::uninitialized_copy(items.begin(), items.end(), copy);
    return {copy, items.size()};
  }
  template <typename T>
  T* NewCell(CellKind kind, size_t bytes, size_t extent);
  String* NewString(StringView units, uint32_t hash);
  void AddFunction(FunctionCode* code);

  const Realm& realm_;
  const ModuleOptions options_;
  std::unique_ptr<Module> module_;
  std::span<std::byte> free_;
  std::vector<Shape*> recent_shapes_;
  size_t instruction_count_ = 0;
};

}  // namespace sandglass
