// Runs generated programs here and on Node. GENERATED_PROGRAMS="FIRST_SEED COUNT" picks others.

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "core/session/session.h"
#include "tests/core/differential/program_generator.h"
#include "tests/core/support/test_embedder.h"

namespace sandglass {
namespace {

std::vector<std::string> ResultsOnNode(const std::vector<std::string>& programs) {
  std::string folder = testing::TempDir() + "generated-XXXXXX";
  EXPECT_NE(mkdtemp(folder.data()), nullptr);
  {
    std::ofstream input(folder + "/programs");
    for (const std::string& program : programs) input << program << '\0';
  }
  EXPECT_EQ(std::system(("node tests/core/differential/oracle.cjs '" + folder + "'").c_str()), 0);
  std::vector<std::string> results;
  std::ifstream output(folder + "/results");
  for (std::string line; std::getline(output, line);) results.push_back(line);
  std::filesystem::remove_all(folder);
  return results;
}

std::string ResultHere(const std::string& source, bool stress_collector) {
  const auto program = Program::Compile({.text = source});
  if (!program.ok()) return FormatFailure(program.failure());
  Execution execution(*program, {.collect_at_every_allocation = stress_collector});
  TestEmbedder embedder;
  if (RunToEnd(execution, embedder) != RunState::kDone) return FormatFailure(execution.failure());
  return execution.result_json();
}

// A chunk is compiled differently: for stepping, and with its top-level variables as globals.
std::string ResultInSession(const std::string& source) {
  Session session({});
  if (const auto chunk = session.Parse(source); !chunk.ok()) return FormatFailure(chunk.failure());
  Pools pools;
  TestEmbedder embedder;
  const SessionRunResult run = session.Run(pools, embedder, /*fuel=*/10'000'000);
  return run.error ? FormatFailure(*run.error) : session.Get("result")->json;
}

TEST(GeneratedPrograms, GiveTheSameResultsAsOnNode) {
  const char* choice = std::getenv("GENERATED_PROGRAMS");
  uint32_t first_seed = 0;
  uint32_t count = 0;
  std::istringstream(choice != nullptr ? choice : "1 1000") >> first_seed >> count;
  std::vector<std::string> programs;
  for (uint32_t i = 0; i < count; ++i) programs.push_back(GenerateProgram(first_seed + i));

  const std::vector<std::string> expected = ResultsOnNode(programs);
  ASSERT_EQ(expected.size(), programs.size());
  for (uint32_t i = 0; i < count; ++i) {
    const uint32_t seed = first_seed + i;
    EXPECT_EQ(ResultHere(programs[i], /*stress_collector=*/seed % 50 == 0), expected[i])
        << "seed " << seed << programs[i];
    if (seed % 4 != 0) continue;
    EXPECT_EQ(ResultInSession(programs[i]), expected[i]) << "seed " << seed << programs[i];
  }
}

}  // namespace
}  // namespace sandglass
