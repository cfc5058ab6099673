// Runs each script of this folder as a test. README.md has the contract.

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "tests/core/support/test_embedder.h"

namespace sandglass {
namespace {

const std::filesystem::path kFolder = "tests/core/language";
constexpr std::string_view kFails = "// fails: ";

// Relative to the folder.
std::vector<std::string> FindScripts() {
  std::vector<std::string> scripts;
  for (const auto& file : std::filesystem::recursive_directory_iterator(kFolder)) {
    const std::filesystem::path path = file.path().lexically_relative(kFolder);
    if ((path.extension() == ".js" || path.extension() == ".ts") && path != "prelude.js") {
      scripts.push_back(path);
    }
  }
  std::sort(scripts.begin(), scripts.end());
  return scripts;
}

std::optional<Failure> RunScript(const ProgramSource& source, bool gc_stress) {
  const auto program = Program::Compile(source);
  if (!program.ok()) return program.failure();
  Execution execution(*program, {.collect_at_every_allocation = gc_stress});
  TestEmbedder embedder;
  if (RunToEnd(execution, embedder) == RunState::kDone) return std::nullopt;
  return execution.failure();
}

void ExpectOutcome(std::string_view first_line, const std::optional<Failure>& failure) {
  if (!first_line.starts_with(kFails)) {
    EXPECT_FALSE(failure) << FormatFailure(*failure);
    return;
  }
  ASSERT_TRUE(failure) << "it ran to its end";
  const std::string_view expected = first_line.substr(kFails.size());
  const std::string_view code = expected.substr(0, expected.find(' '));
  const std::string_view mentions = expected.substr(std::min(code.size() + 1, expected.size()));
  EXPECT_EQ(ErrorCodeName(failure->code), code) << FormatFailure(*failure);
  EXPECT_NE(failure->message.find(mentions), std::string::npos) << FormatFailure(*failure);
}

class Script : public testing::TestWithParam<std::string> {};

TEST_P(Script, Passes) {
  const std::string text = ReadTestFile(kFolder / GetParam());
  const std::string first_line = text.substr(0, text.find_first_of("\r\n"));
  // The prelude's functions are hoisted, so it can go last and leave the line numbers alone.
  const ProgramSource source = {.text = text + "\n;" + ReadTestFile(kFolder / "prelude.js"),
                                .typescript = GetParam().ends_with(".ts")};
  ExpectOutcome(first_line, RunScript(source, /*gc_stress=*/false));
  if (HasFailure() || first_line == "// no-gc-stress" || first_line == "// fails: fuel") return;
  SCOPED_TRACE("with a collection at every allocation");
  ExpectOutcome(first_line, RunScript(source, /*gc_stress=*/true));
}

std::string TestName(const testing::TestParamInfo<std::string>& info) {
  std::string name = info.param;
  std::replace_if(
      name.begin(), name.end(), [](unsigned char c) { return !std::isalnum(c); }, '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(Language, Script, testing::ValuesIn(FindScripts()), TestName);

}  // namespace
}  // namespace sandglass
