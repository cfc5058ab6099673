#include "core/base/utf8.h"

#include <gtest/gtest.h>

#include <string>

namespace sandglass {
namespace {

TEST(Utf8, FindsAFaultAtEveryOffset) {
  for (size_t before = 0; before < 20; ++before) {
    for (size_t after = 0; after < 20; ++after) {
      const auto around = [&](const char* middle) {
        return std::string(before, 'a') + middle + std::string(after, 'z');
      };
      EXPECT_EQ(ValidUtf8Length(around("é😀")), before + 6 + after);
      EXPECT_EQ(ValidUtf8Length(around("\xFF")), before);
      EXPECT_EQ(ValidUtf8Length(around("é\xE2\x82")), before + 2);
    }
  }
}

}  // namespace
}  // namespace sandglass
