#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <map>
#include <stdexcept>
#include <utility>

#include "bench/fuel/cases.h"
#include "core/safescript/op_table.h"
#include "tests/core/support/test_embedder.h"

namespace sandglass::fuel {
namespace {

using safescript::Accepts;
using safescript::Op;
using safescript::OpField;

constexpr double kSecondsPerCase = 0.01;
// A small call is written out so often that the loop around it hides little of its price.
constexpr size_t kCopiesOfSmallCall = 16;

// Field names, and what each is given.
using Fields = std::map<std::string, std::string>;

// `text` is `name = value; name = value`.
Fields ParseFields(const std::string& text) {
  Fields fields;
  for (const absl::string_view field : absl::StrSplit(text, "; ", absl::SkipEmpty())) {
    fields.insert(std::pair<std::string, std::string>(absl::StrSplit(field, " = ")));
  }
  return fields;
}

std::string CallOf(const Op& op, const Fields& fields) {
  return absl::StrCat(std::string(op.name), "({ ",
                      absl::StrJoin(fields, ", ", absl::PairFormatter(": ")), " })");
}

// Whether the field takes a value whose JSON begins with `first`.
bool Takes(const OpField& field, char first) {
  if (field.use == OpField::kStatic) return false;
  // clang-format off
  switch (field.accepts) {
    case Accepts::kString: return first == '"';
    case Accepts::kText: return first != '{';
    case Accepts::kNumber: return first != '"' && first != '[' && first != '{';
    case Accepts::kArray: return first == '[';
    case Accepts::kRecord: return first == '{';
    default: return true;
  }
  // clang-format on
}

// Each action is an expression of safescript.ss, where `x` is the value whose JSON is given.
void MeasureActions(Judge& judge, const std::vector<WrittenCase>& cases, const std::string& json,
                    bool must_succeed) {
  const std::string frame = ReadTestFile("bench/fuel/safescript.ss");
  Series series = {.seconds = kSecondsPerCase};
  for (const WrittenCase& each : cases) series.names.push_back("Safescript " + each.name);
  series.measure = [&](std::span<const size_t> indices, double seconds,
                       const Series::Report& report) {
    const auto program = Program::Compile(
        {.language = Language::kSafescript,
         .text = absl::StrReplaceAll(frame, {{"\"ACTION\"", cases[indices.front()].action}}),
         .ops = {{.name = "mark"}, {.name = "drop", .fields = {"value"}}}});
    if (!program.ok()) throw std::runtime_error(FormatFailure(program.failure()));
    Reading reading =
        MeasureAction(*program, {.args_json = absl::StrCat(R"({"x":)", json, "}")}, seconds);
    reading.broken |= must_succeed && reading.ended_by == ErrorCode::kRuntime;
    report(reading);
  };
  judge.Measure(series);
}

// The large value takes each field in turn, and then all that it can.
std::vector<WrittenCase> CallsWithLarge(const std::string& value_name, char first,
                                        const std::map<const Op*, Fields>& usual_fields) {
  std::vector<WrittenCase> cases;
  for (const auto& [op, usual] : usual_fields) {
    Fields all = usual;
    size_t taken = 0;
    const auto add = [&, op = op](std::string_view place, const Fields& fields) {
      cases.push_back(
          {.name = std::string(op->name) + " with " + value_name + " in " + std::string(place),
           .action = CallOf(*op, fields)});
    };
    for (const OpField& field : op->fields) {
      if (!Takes(field, first)) continue;
      Fields one = usual;
      one[std::string(field.name)] = all[std::string(field.name)] = "x";
      add(field.name, one);
      ++taken;
    }
    if (taken > 1) add("all", all);
  }
  return cases;
}

}  // namespace

void MeasureSafescript(Judge& judge) {
  if (!judge.MaySelect("Safescript ")) return;
  std::map<const Op*, Fields> usual_fields;
  std::vector<WrittenCase> small_calls;
  for (const WrittenCase& row : ReadCases("safescript_ops.txt")) {
    const Op* op = safescript::FindOp(row.name);
    if (op == nullptr) throw std::runtime_error("there is no op " + row.name);
    usual_fields[op] = ParseFields(row.action);
    const std::vector<std::string> copies(kCopiesOfSmallCall, CallOf(*op, usual_fields[op]));
    small_calls.push_back({.name = row.name, .action = "[" + absl::StrJoin(copies, ", ") + "]"});
  }
  std::printf("%39s%zu Safescript ops\n", "", safescript::AllOps().size());
  for (const Op& op : safescript::AllOps()) {
    if (!usual_fields.contains(&op)) judge.Lacks("the op " + std::string(op.name));
  }
  MeasureActions(judge, small_calls, "0", /*must_succeed=*/true);

  for (const WrittenCase& value : ReadCases("safescript_values.txt")) {
    const std::string json = JsonFromScript("return " + value.action);
    MeasureActions(judge, CallsWithLarge(value.name, json.front(), usual_fields), json,
                   /*must_succeed=*/false);
  }
  for (const WrittenCase& each : ReadCases("safescript.txt")) {
    if (!judge.Selects("Safescript " + each.name)) continue;
    MeasureActions(judge, {each}, JsonFromScript("return " + each.setup), /*must_succeed=*/true);
  }
}

}  // namespace sandglass::fuel
