// The families of cases. Each reads its files from bench/fuel.

#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "bench/fuel/judge.h"

namespace sandglass::fuel {

// What ends a run sooner than this cannot be repeated, so its time per unit of fuel says nothing.
inline constexpr double kSecondsToJudgeFuel = 0.05;

struct WrittenCase {
  std::string name;
  std::string setup;
  std::string action;
};

// A line that begins with `=` is the setup of the cases after it, each of which is `NAME: ACTION`.
// One that begins with `#` is a comment.
std::vector<WrittenCase> ReadCases(std::string_view file);

// For a program that calls `mark` after its setup and after its first action, and then repeats
// that.
Reading MeasureAction(const std::shared_ptr<const Program>& program, RunOptions options,
                      double seconds);

// Those of sandscript.txt, of which the first is ordinary code.
Series WrittenSandScriptCases();
// Calls each function of the realm with each large value of builtins.js, in each place.
void MeasureBuiltIns(Judge& judge);
// The cases of safescript.txt, and each op of the op table with each large value in each field.
void MeasureSafescript(Judge& judge);

}  // namespace sandglass::fuel
