// Gives each fuzz target its past findings, its seeds, and a short run of random inputs. A target
// reports a fault by aborting.

#include <gtest/gtest.h>

#include <filesystem>
#include <random>
#include <string>

#include "tests/core/support/test_embedder.h"
#include "tests/fuzz/targets/targets.h"

namespace sandglass::fuzz {
namespace {

constexpr int kRandomInputs = 200;
constexpr size_t kMaxInputBytes = 300;

class FuzzTarget : public testing::TestWithParam<Target> {
 protected:
  static void ReplayFolder(const std::filesystem::path& folder) {
    for (const auto& file : std::filesystem::recursive_directory_iterator(folder)) {
      if (file.is_regular_file()) GetParam().run(ReadTestFile(file.path()));
    }
  }
};

TEST_P(FuzzTarget, SurvivesItsFindingsSeedsAndRandomInputs) {
  const std::filesystem::path findings = "tests/fuzz/findings/" + std::string(GetParam().name);
  if (std::filesystem::exists(findings)) ReplayFolder(findings);
  if (!GetParam().seed_folder.empty()) ReplayFolder(GetParam().seed_folder);

  std::mt19937 random(1);
  for (int i = 0; i < kRandomInputs; ++i) {
    std::string input(random() % kMaxInputBytes, '\0');
    for (char& byte : input) byte = static_cast<char>(random());
    GetParam().run(input);
  }
}

INSTANTIATE_TEST_SUITE_P(All, FuzzTarget, testing::ValuesIn(kTargets),
                         [](const auto& info) { return std::string(info.param.name); });

}  // namespace
}  // namespace sandglass::fuzz
