#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <utility>

#include "bench/fuel/cases.h"
#include "tests/core/support/test_embedder.h"

namespace sandglass::fuel {
namespace {

constexpr double kSecondsPerCase = 0.1;
constexpr double kEnoughForAnyAction = 30;

// A case whose name ends so runs with the strings of `args.secrets` as secrets.
constexpr std::string_view kWithSecrets = "with secrets";

std::string Lookups(int count) {
  std::string statements;
  for (int i = 0; i < count; ++i) statements += "o[k],o[k],o[k],o[k],o[k],o[k];";
  return statements;
}

// Each LONG_WORD stands for a million letters of source, and each …_RUN for straight code.
std::string WithLongParts(const std::string& source) {
  return absl::StrReplaceAll(source, {{"LONG_WORD", std::string(1'000'000, 'x')},
                                      {"SHORT_RUN", Lookups(50)},
                                      {"LONG_RUN", Lookups(100'000)}});
}

RunOptions OptionsWithSecrets() {
  const Policy policy = {.secrets = {{.parameter = "secrets"}}};
  return {
      .args_json = JsonFromScript(
          R"(return { secrets: Array.from({ length: 100 }, (_, i) => "a".repeat(i + 1) + "b") })"),
      .policies = {std::make_shared<const Policy>(policy)}};
}

}  // namespace

std::vector<WrittenCase> ReadCases(std::string_view file) {
  const std::vector<std::string> lines =
      absl::StrSplit(ReadTestFile("bench/fuel/" + std::string(file)), '\n', absl::SkipEmpty());
  std::vector<WrittenCase> cases;
  std::string setup;
  for (const std::string& line : lines) {
    if (line.starts_with('=')) {
      setup = line.substr(1);
    } else if (!line.starts_with('#')) {
      const size_t colon = line.find(':');
      cases.push_back({line.substr(0, colon), setup,
                       std::string(absl::StripAsciiWhitespace(line.substr(colon + 1)))});
    }
  }
  return cases;
}

Reading MeasureAction(const std::shared_ptr<const Program>& program, RunOptions options,
                      double seconds) {
  Stopwatch stopwatch(program, std::move(options));
  const bool set_up = stopwatch.Run(kEnoughForAnyAction).marked;
  const Stopwatch::Lap first = stopwatch.Run(kEnoughForAnyAction);
  const Stopwatch::Lap rest = stopwatch.Run(seconds - first.seconds);
  Reading reading = stopwatch.Read();
  reading.broken = !set_up;
  const double total = first.seconds + rest.seconds;
  if (!reading.ended_by || total > kSecondsToJudgeFuel) {
    reading.ns_per_fuel = total * 1e9 / static_cast<double>(first.fuel + rest.fuel);
  }
  return reading;
}

Series WrittenSandScriptCases() {
  Series series = {.seconds = kSecondsPerCase};
  const std::vector<WrittenCase> cases = ReadCases("sandscript.txt");
  for (const WrittenCase& each : cases) series.names.push_back(each.name);
  series.measure = [cases](std::span<const size_t> indices, double seconds,
                           const Series::Report& report) {
    const WrittenCase& each = cases[indices.front()];
    const std::string source = each.setup +
                               "; mark(); for (let first = true; ; first = false) { try { " +
                               each.action + " } catch {} if (first) mark(); }";
    report(MeasureAction(CompileForTest(WithLongParts(source)),
                         each.name.ends_with(kWithSecrets) ? OptionsWithSecrets() : RunOptions(),
                         seconds));
  };
  return series;
}

}  // namespace sandglass::fuel
