// The libFuzzer program: `fuzzer --target=NAME [LIBFUZZER OPTIONS] CORPUS`, from the project's
// root.

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <span>

#include "tests/fuzz/targets/targets.h"

namespace {

constexpr std::string_view kOption = "--target=";

const sandglass::fuzz::Target* chosen = nullptr;

}  // namespace

// NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer declares it.
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  for (const std::string_view word : std::span(*argv, *argc)) {
    for (const auto& target : sandglass::fuzz::kTargets) {
      if (word.starts_with(kOption) && word.substr(kOption.size()) == target.name) chosen = &target;
    }
  }
  if (chosen != nullptr) return 0;
  std::fputs("Give --target=NAME, with a name from tests/fuzz/targets/targets.h.\n", stderr);
  std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  chosen->run({reinterpret_cast<const char*>(data), size});
  return 0;
}
