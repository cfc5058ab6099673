#include "core/safescript/schedule.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <queue>
#include <utility>
#include <vector>

namespace sandglass::safescript {
namespace {

class Scheduler {
 public:
  Scheduler(const Linkage& linkage, const Function& function)
      : linkage_(linkage), function_(function), steps_(function.steps.size()) {
    for (uint32_t step = 0; step < steps_.size(); ++step) {
      const uint32_t guard = function.steps[step].guard;
      if (guard != kAlways) AddNeed(step, function.guards[guard].variable);
      ForEachNode(*function.steps[step].node, [&](const Node& node) {
        if (node.kind == Node::Kind::kRead) AddNeed(step, node.index);
        steps_[step].is_effect |= ReachesHost(linkage.dag, node) || Asserts(linkage.dag, node);
        steps_[step].calls |= node.kind == Node::Kind::kOp || node.CallsFunction();
      });
    }
  }

  std::vector<uint32_t> Order() {
    std::vector<uint32_t> ranks(steps_.size());
    std::iota(ranks.begin(), ranks.end(), 0);
    const std::vector<uint32_t> feasible = SortBy(ranks);
    if (feasible.size() < steps_.size()) RefuseCycle(feasible);
    // A step is as urgent as the first effect that needs it.
    std::vector<uint32_t> first_effects = PlacesOfEffects(feasible);
    for (auto step = feasible.rbegin(); step != feasible.rend(); ++step) {
      uint32_t& first = first_effects[*step];
      for (const uint32_t user : steps_[*step].users) first = std::min(first, first_effects[user]);
      ranks[*step] = std::min(*step, first);
    }
    return SortBy(ranks);
  }

 private:
  struct StepLinks {
    std::vector<uint32_t> needs;
    std::vector<uint32_t> users;
    bool is_effect = false;
    bool calls = false;  // An op or a function, whose failure is an effect too.
  };

  // Where each step's effect belongs, or kNone. An op that can only fail must not reorder requests
  // in the runs where it does not, so its place is no earlier than the last effect that it needs.
  std::vector<uint32_t> PlacesOfEffects(const std::vector<uint32_t>& feasible) const {
    std::vector<uint32_t> places(steps_.size(), kNone);
    std::vector<uint32_t> last_effects(steps_.size());
    for (const uint32_t step : feasible) {
      uint32_t& last = last_effects[step];
      for (const uint32_t need : steps_[step].needs) last = std::max(last, last_effects[need]);
      if (steps_[step].is_effect) {
        places[step] = step;
        last = std::max(last, step);
      } else if (steps_[step].calls) {
        places[step] = std::max(last, step);
      }
    }
    return places;
  }

  void AddNeed(uint32_t step, uint32_t needed) {
    steps_[step].needs.push_back(needed);
    steps_[needed].users.push_back(step);
  }

  // Of the steps that are ready, always takes that of the lowest rank. Leaves out any cycle.
  std::vector<uint32_t> SortBy(const std::vector<uint32_t>& ranks) const {
    using Entry = std::pair<uint32_t, uint32_t>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> ready;
    std::vector<size_t> unmet(steps_.size());
    for (uint32_t step = 0; step < steps_.size(); ++step) {
      unmet[step] = steps_[step].needs.size();
      if (unmet[step] == 0) ready.emplace(ranks[step], step);
    }
    std::vector<uint32_t> order;
    while (!ready.empty()) {
      order.push_back(ready.top().second);
      ready.pop();
      for (const uint32_t user : steps_[order.back()].users) {
        if (--unmet[user] == 0) ready.emplace(ranks[user], user);
      }
    }
    return order;
  }

  [[noreturn]] void RefuseCycle(const std::vector<uint32_t>& feasible) const {
    std::vector<bool> stuck(steps_.size(), true);
    for (const uint32_t step : feasible) stuck[step] = false;
    const auto next = [&](uint32_t step) {
      const std::vector<uint32_t>& needs = steps_[step].needs;
      return *std::find_if(needs.begin(), needs.end(), [&](uint32_t need) { return stuck[need]; });
    };
    // Following unmet needs leads into a cycle, somewhere in which a step reads ahead.
    std::vector<bool> seen(steps_.size());
    auto step = static_cast<uint32_t>(std::find(stuck.begin(), stuck.end(), true) - stuck.begin());
    for (; !seen[step]; step = next(step)) seen[step] = true;
    while (next(step) < step) step = next(step);
    const uint32_t needed = next(step);
    Site site{};
    ForEachNode(*function_.steps[step].node, [&](const Node& node) {
      if (node.kind != Node::Kind::kAssigned || node.operand(0).index != needed) return;
      site = linkage_.dag.sites[node.id];
    });
    Refuse(linkage_.FileOf(function_), site.offset, ErrorCode::kCheck,
           Quoted(linkage_.texts[site.missing_name]) +
               " depends on itself: assign it a first value above this line");
  }

  const Linkage& linkage_;
  const Function& function_;
  std::vector<StepLinks> steps_;
};

}  // namespace

std::span<const uint32_t> Schedule(Linkage& linkage, const Function& function) {
  const std::vector<uint32_t> order = Scheduler(linkage, function).Order();
  return linkage.arena.Copy(std::span(order));
}

}  // namespace sandglass::safescript
