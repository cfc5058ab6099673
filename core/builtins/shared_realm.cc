#include "core/builtins/shared_realm.h"

#include <sys/mman.h>

#include <cstddef>
#include <new>

#include "core/builtins/installers.h"
#include "core/vm/heap.h"

namespace sandglass {
namespace {

// One mapping that holds the whole realm, so that a stray write to it faults.
class RealmMemory final : public MemorySource {
 public:
  RealmMemory() {
    void* memory =
        mmap(nullptr, kBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    begin_ = static_cast<std::byte*>(memory);
  }

  void* Allocate(size_t bytes) override {
    if (bytes > kBytes - used_) return nullptr;
    used_ += bytes;
    return begin_ + used_ - bytes;
  }
  void Free(void* /*memory*/, size_t /*bytes*/) override {}

  void Protect() { mprotect(begin_, kBytes, PROT_READ); }

 private:
  static constexpr size_t kBytes = size_t{2} << 20;

  std::byte* begin_;
  size_t used_ = 0;
};

void InstallAll(RealmBuilder& realm) {
#define V(name) Install##name(realm);
  SANDGLASS_INSTALLERS(V)
#undef V
}

const Realm& BuildRealm() {
  RealmMemory memory;
  const Realm& realm = RealmBuilder::Build(memory, &InstallAll);
  memory.Protect();
  return realm;
}

}  // namespace

const Realm& SharedRealm() {
  static const Realm& realm = BuildRealm();
  return realm;
}

}  // namespace sandglass
