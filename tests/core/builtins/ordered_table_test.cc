#include <gtest/gtest.h>

#include <set>
#include <string>

#include "tests/core/support/test_embedder.h"

namespace sandglass {
namespace {

// Among this many keys, about five pairs have one hash. Each `salt` makes those other pairs, as
// another process's seed would.
uint64_t FuelToFillSet(const std::string& key, int salt) {
  const std::string source =
      "const salt = args.salt, text = String(salt).repeat(130), big = BigInt(salt) << 600n;"
      "const set = new Set(); for (let i = 1e6; i < 1.15e6; i++) set.add(" +
      key + ");";
  RunOptions options = {.args_json = R"({"salt":)" + std::to_string(salt) + "}"};
  options.quotas.memory_bytes = 256 << 20;
  Execution execution(CompileForTest(source), options);
  TestEmbedder embedder;
  EXPECT_EQ(RunToEnd(execution, embedder), RunState::kDone);
  return execution.usage().fuel;
}

TEST(OrderedTable, FuelDoesNotDependOnWhichKeysCollide) {
  for (const std::string key : {"text + i", "big + BigInt(i)"}) {
    std::set<uint64_t> totals;
    for (int salt = 4; salt < 8; ++salt) totals.insert(FuelToFillSet(key, salt));
    EXPECT_EQ(totals.size(), 1) << key;
  }
}

}  // namespace
}  // namespace sandglass
