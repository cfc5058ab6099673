#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "core/session/report_text.h"
#include "core/session/session.h"
#include "core/vm/value.h"

namespace sandglass {

struct Frame;
class Vm;

// Shows a paused VM's values, and runs no script. A value that takes too long to show is given
// with its type alone. Once the lists hold kMaxReportBytes in all, each ends with an entry whose
// name and text are kCutMark.
class Inspector {
 public:
  // Inside a built-in the heap may be half changed, so unless it is `settled`, nothing in it is
  // read but the variables themselves. The VM's fuel must be on loan.
  Inspector(Vm& vm, bool settled) : vm_(vm), settled_(settled) {}

  std::optional<InspectedValue> Global(std::string_view name);
  std::vector<Variable> Globals();
  std::vector<Variable> Locals(Frame& frame);
  // What the registers hold that no variable does.
  std::vector<InspectedValue> Temporaries(Frame& frame);

 private:
  static constexpr int64_t kFuel = 1'000'000;

  // Returns false if there was no room, and the list has been ended.
  bool List(const String* name, Value value, std::vector<Variable>& variables);
  InspectedValue Show(Value value, int64_t max_fuel = kFuel / 20);
  void ShowCell(Value value, InspectedValue& shown);
  bool IsPlainData(Value value, int depth);

  Vm& vm_;
  const bool settled_;
  int64_t fuel_left_ = kFuel;
  size_t listed_bytes_ = 0;
};

}  // namespace sandglass
