#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "bench/fuel/stopwatch.h"

namespace sandglass::fuel {

// Cases that are measured in the same way.
struct Series {
  using Report = std::function<void(const Reading&)>;

  std::vector<std::string> names;
  // Called in a fresh process. Measures the first of the `cases`, and as many of the next as it
  // likes, in order. It repeats each action for about `seconds`.
  std::function<void(std::span<const size_t> cases, double seconds, const Report& report)> measure;
  double seconds = 0;
};

// Measures cases, holds them against the aims, and prints those that are worth a look.
class Judge {
 public:
  // Only cases whose name holds `filter` are measured, `jobs` at a time. `usual` has one case:
  // ordinary code.
  Judge(std::string filter, size_t jobs, const Series& usual);

  bool Selects(const std::string& name) const { return name.find(filter_) != std::string::npos; }
  // For the cases of one built-in or language, which a filter must name to get.
  bool MaySelect(const std::string& family) const {
    return Selects(family) || filter_.starts_with(family);
  }
  const std::string& filter() const { return filter_; }
  void Measure(const Series& series);
  // Measures every case, whatever the filter, for a caller that builds on how they ended.
  std::vector<Reading> Explore(const Series& series);
  // Notes something that has no case.
  void Lacks(const std::string& what);
  // Prints the worst figures. Returns whether every aim was met.
  bool Conclude() const;

 private:
  struct Worst {
    double figure = 0;
    std::string name;
  };

  double ShareOfAims(const Reading& reading) const;
  void Settle(const Series& series, size_t index, Reading reading);

  const std::string filter_;
  const size_t jobs_;
  double usual_ns_per_fuel_ = 0;
  size_t cases_ = 0;
  size_t misses_ = 0;
  Worst slowest_;
  Worst longest_;
  Worst largest_;
};

// The JSON of what a SandScript program returns. It runs in another process, so that this one's
// memory stays as it is.
std::string JsonFromScript(const std::string& source);

}  // namespace sandglass::fuel
