// Plans calls of every built-in function, which builtins.js makes. Small arguments come first, and
// show which a function accepts. Then each large value takes each place among those in turn.

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <set>
#include <utility>

#include "bench/fuel/cases.h"
#include "core/base/json_text.h"
#include "core/builtins/shared_realm.h"
#include "core/vm/function.h"
#include "tests/core/support/test_embedder.h"

namespace sandglass::fuel {
namespace {

using Words = std::vector<std::string>;

constexpr double kSecondsPerCase = 50e-6;
// A call is followed for this long, or for less on a value that leaves no room to work in.
constexpr double kMaxSecondsPerCall = 0.1;
constexpr double kMaxSecondsOnLongest = 0.015;
constexpr size_t kMaxPlaces = 3;

// Names of builtins.js's small values. A function's usual arguments are the first that it accepts.
constexpr const char* kSmallArguments[] = {"text text",
                                           "one two",
                                           "callback one",
                                           "mapper",
                                           "array mapper",
                                           "pairs",
                                           "object text object",
                                           "class array",
                                           "callback object array",
                                           "object object",
                                           "template text",
                                           "pattern text",
                                           "set",
                                           "bytes",
                                           "text bytes",
                                           "buffer",
                                           "one bigint",
                                           "url",
                                           "digit",
                                           "symbol",
                                           "form",
                                           "two",
                                           "locale object",
                                           "text locale object",
                                           "hint",
                                           ""};
// For a large receiver: a range, a search, a callback, and another of its kind.
constexpr const char* kArgumentsForLargeReceiver[] = {"", "one last", "digit text", "callback one",
                                                      "large"};
// These throw at every call. The last is the accessor of `caller` and `callee`.
const std::set<std::string> kNeverReturn = {
    "Function",   "AsyncFunction", "GeneratorFunction", "AsyncGeneratorFunction",
    "TypedArray", "Iterator",      "Function#"};

Words Split(const std::string& text, char separator = ' ') {
  return absl::StrSplit(text, separator, absl::SkipEmpty());
}

struct BuiltIn {
  std::string name;  // "Array#at", "Math.max", "new Map".
  std::string own_name;
  size_t length = 0;  // As it declares, which leaves out optional arguments.
  Words receiver_kinds;
  std::optional<Words> usual_arguments;
  bool unsupported = false;  // It is there only to say so, and ends the run.
  bool takes_only_primitive[kMaxPlaces] = {};
};

struct Call {
  size_t built_in = 0;
  Words arguments;
  std::string large;  // What "large" stands for.
  bool large_receiver = false;
};

void CollectFunctions(Value value, std::set<const Object*>& seen,
                      std::multiset<std::string>& names) {
  if (value.IsCell() && value.AsCell()->kind == CellKind::kAccessor) {
    CollectFunctions(value.AsPointer<Accessor>()->getter, seen, names);
    CollectFunctions(value.AsPointer<Accessor>()->setter, seen, names);
  }
  if (!value.IsObject() || !seen.insert(value.AsObject()).second) return;
  const Object* object = value.AsObject();
  if (object->IsCallable() && object != SharedRealm()[Intrinsic::kFunction].prototype) {
    const Value name = object->slots()[object->shape()->Find(SharedRealm().names.name)];
    names.insert(name.AsString()->FlatView().ToUtf8());
  }
  for (const Value member : std::span(object->slots(), object->shape()->count())) {
    CollectFunctions(member, seen, names);
  }
}

// By the realm's own tables, which also hold what a script might not find.
std::multiset<std::string> NamesOfAllFunctions() {
  std::set<const Object*> seen;
  std::multiset<std::string> names;
  CollectFunctions(SharedRealm().globals, seen, names);
  for (const Realm::Class& each : SharedRealm().classes) {
    // Only `for await` ever holds one of these, so sandscript.txt has its case.
    if (&each == &SharedRealm()[Intrinsic::kAsyncFromSyncIterator]) continue;
    CollectFunctions(each.prototype, seen, names);
  }
  return names;
}

// What the script's loop costs for a batch, and for each call in it, beyond the call's own unit.
struct Overhead {
  double batch_fuel = 0;
  double call_fuel = 0;
};

class Sweep {
 public:
  explicit Sweep(Judge& judge);

  void CheckThatNoneIsMissing();
  void TrySmallArguments();
  void FindPlacesForPrimitives();
  void TryLargeValues();

 private:
  std::string NameOf(const Call& call) const;
  Series SeriesOf(std::vector<Call> calls) const;
  Words UsualArgumentsWith(size_t built_in, size_t place, const std::string& value) const;
  std::vector<Call> CallsWith(const std::string& large, const std::string& kind) const;
  Overhead MeasureOverhead() const;
  bool MeasureCall(Stopwatch& stopwatch, const Call& call, double seconds, Reading& reading) const;

  Judge& judge_;
  const std::string script_ = ReadTestFile("bench/fuel/builtins.js");
  const std::shared_ptr<const Program> program_ = CompileForTest(script_);
  Words large_values_;  // "NAME:KIND".
  std::vector<BuiltIn> built_ins_;
  Overhead overhead_;
};

std::string RequestFor(const Call& call) {
  const auto quote = [](std::string* out, const std::string& word) { *out += QuoteJson(word); };
  return absl::StrCat(R"({"index":)", call.built_in, R"(,"arguments":[)",
                      absl::StrJoin(call.arguments, ",", quote), R"(],"large":)",
                      QuoteJson(call.large), R"(,"large_receiver":)", call.large_receiver ? 1 : 0,
                      "}");
}

Sweep::Sweep(Judge& judge) : judge_(judge) {
  const Words lines = Split(UnquoteJson(JsonFromScript(script_)).value_or(""), '\n');
  large_values_ = Split(lines.at(0));
  for (const std::string& line : std::span(lines).subspan(1)) {
    const Words fields = absl::StrSplit(line, '|');
    built_ins_.push_back(
        {fields.at(0), fields.at(1), std::stoul(fields.at(2)), Split(fields.at(3))});
  }
  overhead_ = MeasureOverhead();
}

void Sweep::CheckThatNoneIsMissing() {
  std::multiset<std::string> missing = NamesOfAllFunctions();
  std::printf("%39s%zu built-in functions\n", "", missing.size());
  std::set<std::string> have_returned = kNeverReturn;
  for (const BuiltIn& each : built_ins_) {
    const bool constructs = each.name.starts_with("new ");
    if (each.usual_arguments || each.unsupported)
      have_returned.insert(constructs ? each.own_name : each.name);
    if (!constructs) missing.extract(each.own_name);
  }
  for (const std::string& name : missing) judge_.Lacks("a built-in `" + name + "`");
  for (const BuiltIn& each : built_ins_) {
    if (each.name.starts_with("new ") || have_returned.contains(each.name)) continue;
    if (judge_.Selects(each.name))
      judge_.Lacks(each.name + ", which accepts none of the small arguments");
  }
}

std::string Sweep::NameOf(const Call& call) const {
  return absl::StrCat(built_ins_[call.built_in].name, "(", absl::StrJoin(call.arguments, ", "), ")",
                      call.large_receiver  ? " on large "
                      : call.large.empty() ? ""
                                           : " with large ",
                      call.large);
}

Overhead Sweep::MeasureOverhead() const {
  const auto cheapest = std::find_if(built_ins_.begin(), built_ins_.end(), [](const BuiltIn& each) {
    return each.name == "Number.isNaN";
  });
  Stopwatch stopwatch(program_, {});
  stopwatch.Run(1);
  stopwatch.Run(1, RequestFor({static_cast<size_t>(cheapest - built_ins_.begin()), {"one"}}));
  stopwatch.Run(1, "1");
  const auto one = static_cast<double>(stopwatch.Run(1, "1").fuel);
  const auto two = static_cast<double>(stopwatch.Run(1, "2").fuel);
  return {.batch_fuel = one - (two - one), .call_fuel = two - one - 1};
}

// Returns whether the script is ready for another case.
bool Sweep::MeasureCall(Stopwatch& stopwatch, const Call& call, double seconds,
                        Reading& reading) const {
  const double max_seconds =
      call.large.starts_with("longest") ? kMaxSecondsOnLongest : kMaxSecondsPerCall;
  Stopwatch::Lap lap = stopwatch.Run(1, RequestFor(call));
  Reading::Outcome outcome = Reading::Outcome::kOther;
  double ns_per_fuel = 0;
  for (uint64_t calls = 1; lap.marked; calls *= 8) {
    lap = stopwatch.Run(max_seconds, std::to_string(calls));
    if (!lap.marked && lap.seconds < kSecondsToJudgeFuel) break;
    const auto count = static_cast<double>(calls);
    const auto fuel = static_cast<double>(lap.fuel);
    const double own_fuel = fuel - overhead_.batch_fuel - count * overhead_.call_fuel;
    ns_per_fuel = lap.seconds * 1e9 / (lap.marked ? std::max(count, own_fuel) : fuel);
    if (calls == 1 && lap.marked) {
      const std::string& said = stopwatch.mark_arguments();
      if (absl::StrContains(said, "returned")) outcome = Reading::Outcome::kReturned;
      if (absl::StrContains(said, "spied")) outcome = Reading::Outcome::kConvertedTheSpy;
    }
    if (lap.seconds >= seconds) break;
  }
  reading = stopwatch.Read();
  reading.outcome = outcome;
  reading.ns_per_fuel = ns_per_fuel;
  return lap.marked && stopwatch.Run(1, "0").marked;
}

Series Sweep::SeriesOf(std::vector<Call> calls) const {
  Series series = {.seconds = kSecondsPerCase};
  for (const Call& call : calls) series.names.push_back(NameOf(call));
  series.measure = [this, calls = std::move(calls)](std::span<const size_t> cases, double seconds,
                                                    const Series::Report& report) {
    Stopwatch stopwatch(program_, {});
    bool ready = stopwatch.Run(1).marked;
    for (size_t i = 0; i < cases.size() && ready; ++i) {
      Reading reading;
      ready = MeasureCall(stopwatch, calls[cases[i]], seconds, reading);
      // Earlier cases have used some of these quotas, so this one starts again in a new run.
      const bool spent =
          reading.ended_by == ErrorCode::kFuel || reading.ended_by == ErrorCode::kLimit;
      if (i == 0 || !spent) report(reading);
    }
  };
  return series;
}

void Sweep::TrySmallArguments() {
  std::vector<Call> calls;
  for (size_t index = 0; index < built_ins_.size(); ++index) {
    if (!judge_.filter().starts_with("large ") && !judge_.MaySelect(built_ins_[index].name))
      continue;
    for (const char* arguments : kSmallArguments) calls.push_back({index, Split(arguments)});
  }
  const std::vector<Reading> readings = judge_.Explore(SeriesOf(calls));
  for (size_t i = 0; i < calls.size(); ++i) {
    BuiltIn& each = built_ins_[calls[i].built_in];
    each.unsupported |= readings[i].ended_by == ErrorCode::kUnsupported;
    if (each.usual_arguments || readings[i].outcome != Reading::Outcome::kReturned) continue;
    each.usual_arguments = calls[i].arguments;
  }
}

Words Sweep::UsualArgumentsWith(size_t built_in, size_t place, const std::string& value) const {
  Words arguments = built_ins_[built_in].usual_arguments.value_or(Words());
  arguments.resize(std::max(arguments.size(), place + 1), "one");
  arguments[place] = value;
  return arguments;
}

void Sweep::FindPlacesForPrimitives() {
  std::vector<Call> calls;
  for (size_t index = 0; index < built_ins_.size(); ++index) {
    if (!built_ins_[index].usual_arguments) continue;
    for (size_t place = 0; place < kMaxPlaces; ++place) {
      calls.push_back({index, UsualArgumentsWith(index, place, "spy")});
    }
  }
  const std::vector<Reading> readings = judge_.Explore(SeriesOf(calls));
  for (size_t i = 0; i < calls.size(); ++i) {
    built_ins_[calls[i].built_in].takes_only_primitive[i % kMaxPlaces] =
        readings[i].outcome == Reading::Outcome::kConvertedTheSpy;
  }
}

std::vector<Call> Sweep::CallsWith(const std::string& large, const std::string& kind) const {
  const bool primitive = kind == "string" || kind == "number" || kind == "bigint";
  std::vector<Call> calls;
  for (size_t index = 0; index < built_ins_.size(); ++index) {
    const BuiltIn& each = built_ins_[index];
    if (!each.usual_arguments) continue;
    for (size_t place = 0; place < std::min(each.length + 2, kMaxPlaces); ++place) {
      if (!primitive && each.takes_only_primitive[place]) continue;
      calls.push_back({index, UsualArgumentsWith(index, place, "large"), large});
    }
    if (std::count(each.receiver_kinds.begin(), each.receiver_kinds.end(), kind) == 0) continue;
    for (const char* arguments : kArgumentsForLargeReceiver) {
      calls.push_back({index, Split(arguments), large, /*large_receiver=*/true});
      if (each.length == 0 && !each.takes_only_primitive[0]) break;
    }
  }
  return calls;
}

void Sweep::TryLargeValues() {
  std::vector<Call> spreads;
  for (size_t index = 0; index < built_ins_.size(); ++index) {
    if (built_ins_[index].usual_arguments) spreads.push_back({index, {"many"}});
  }
  judge_.Measure(SeriesOf(std::move(spreads)));
  for (const std::string& value : large_values_) {
    const Words name_and_kind = Split(value, ':');
    judge_.Measure(SeriesOf(CallsWith(name_and_kind.at(0), name_and_kind.at(1))));
  }
}

}  // namespace

void MeasureBuiltIns(Judge& judge) {
  Sweep sweep(judge);
  sweep.TrySmallArguments();
  sweep.CheckThatNoneIsMissing();
  sweep.FindPlacesForPrimitives();
  sweep.TryLargeValues();
}

}  // namespace sandglass::fuel
