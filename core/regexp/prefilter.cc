#include <unicode/utf16.h>

#include <algorithm>
#include <bit>
#include <string_view>

#include "core/regexp/analysis.h"

namespace sandglass::regexp {
namespace {

constexpr uint64_t kStepsPerVisit = 5;
constexpr uint64_t kStepsPerTableScan = 200;

// Bit k stands for offset k from the start of the match. Offsets past the filter fall off the end.
using Offsets = uint8_t;

// A guess at how often a unit appears in text; lower is rarer.
int Commonness(uint32_t unit) {
  constexpr std::string_view kRarestFirst = "\n\",.9876543210bvkwgyfpmucdlhrsnioate ";
  return static_cast<int>(kRarestFirst.find(static_cast<char>(unit)) + 1);
}

class PrefilterBuilder {
 public:
  PrefilterBuilder(const SyntaxTree& tree, std::span<const CompiledClass> classes,
                   StepCounter& steps)
      : tree_(tree),
        classes_(classes),
        steps_(steps),
        class_offsets_(classes.size()),
        visits_left_(2 * tree.nodes.size() + 100) {}

  Prefilter Build() {
    EndFilterAt(Visit(tree_.root, 1));
    for (size_t i = 0; i < classes_.size(); ++i) {
      if (class_offsets_[i] != 0) MarkClass(classes_[i].members, class_offsets_[i]);
    }
    ChooseLandmark();
    return filter_;
  }

 private:
  // Records what `id` can match from each of `starts`, and returns where it can end.
  Offsets Visit(NodeId id, Offsets starts) {
    steps_.Spend(kStepsPerVisit);
    if (starts == 0) return 0;
    // Nested repeats would take exponential time.
    if (visits_left_ == 0) return EndFilterAt(starts);
    --visits_left_;
    const Node& node = tree_.nodes[id];
    Offsets ends = 0;
    switch (node.kind) {
      case NodeKind::kChar:
        if (U_IS_BMP(node.value)) return MarkUnit(node.value, starts);
        return MarkUnit(U16_TRAIL(node.value), MarkUnit(U16_LEAD(node.value), starts));
      case NodeKind::kClass:
        return VisitClass(node.value, starts);
      case NodeKind::kSequence:
        return VisitSequence(node, starts);
      case NodeKind::kAlternation:
        for (const NodeId child : tree_.children(node)) ends |= Visit(child, starts);
        return ends;
      case NodeKind::kGroup:
        return Visit(node.body, starts);
      case NodeKind::kRepeat:
        return VisitRepeat(node, starts);
      case NodeKind::kBackreference:
        return EndFilterAt(starts);
      default:
        return starts;
    }
  }

  Offsets VisitSequence(const Node& node, Offsets starts) {
    for (const NodeId child : tree_.children(node)) {
      starts = Visit(child, starts);
      if (starts == 0) break;
    }
    return starts;
  }

  Offsets VisitClass(uint32_t index, Offsets starts) {
    class_offsets_[index] |= starts;
    if (!(tree_.flags & kUnicode) || !classes_[index].members.Has(NextSet::kWide)) {
      return starts << 1;
    }
    MarkWide(starts << 1);  // The second half of a surrogate pair.
    return starts << 1 | starts << 2;
  }

  // After kMaxWidth iterations, more of them reach nothing new.
  Offsets VisitRepeat(const Node& node, Offsets starts) {
    for (uint32_t i = 0; i < std::min(node.min, Prefilter::kMaxWidth); ++i) {
      starts = Visit(node.body, starts);
    }
    for (uint32_t i = 0; i < std::min(node.max - node.min, Prefilter::kMaxWidth); ++i) {
      starts |= Visit(node.body, starts);
    }
    return starts;
  }

  // Nothing is known from the lowest of `offsets` on.
  Offsets EndFilterAt(Offsets offsets) {
    filter_.width = std::min<uint32_t>(filter_.width, std::countr_zero(offsets));
    return 0;
  }

  Offsets MarkUnit(char16_t unit, Offsets offsets) {
    if (unit < kLatin1Size) NoteLatin1(unit, offsets & ~filter_.offsets_of[unit]);
    filter_.offsets_of[Prefilter::IndexOf(unit)] |= offsets;
    return offsets << 1;
  }

  // Records that one more unit can stand at each of `offsets`.
  void NoteLatin1(uint8_t unit, Offsets offsets) {
    shared_ |= seen_ & offsets;
    for (Offsets first = offsets & ~seen_; first != 0; first &= first - 1) {
      first_unit_[std::countr_zero(first)] = unit;
    }
    seen_ |= offsets;
  }

  void MarkWide(Offsets offsets) {
    steps_.Spend(kStepsPerTableScan);
    for (uint32_t i = 0; i < kLatin1Size; ++i) filter_.offsets_of[kLatin1Size + i] |= offsets;
  }

  void MarkClass(const NextSet& members, Offsets offsets) {
    steps_.Spend(kStepsPerTableScan);
    for (uint32_t unit = 0; unit < kLatin1Size; ++unit) {
      if (members.Has(unit)) MarkUnit(unit, offsets);
    }
    if (members.Has(NextSet::kWide)) MarkWide(offsets);
  }

  void ChooseLandmark() {
    for (uint32_t offset = 0; offset < filter_.width; ++offset) {
      if (!((seen_ & ~shared_) >> offset & 1)) continue;
      if (filter_.landmark_offset == Prefilter::kNoLandmark ||
          Commonness(first_unit_[offset]) < Commonness(filter_.landmark)) {
        filter_.landmark_offset = offset;
        filter_.landmark = first_unit_[offset];
      }
    }
  }

  const SyntaxTree& tree_;
  std::span<const CompiledClass> classes_;
  StepCounter& steps_;
  std::vector<Offsets> class_offsets_;
  size_t visits_left_;
  // The offsets at which some Latin-1 unit can stand, and at which several can.
  Offsets seen_ = 0;
  Offsets shared_ = 0;
  uint8_t first_unit_[Prefilter::kMaxWidth] = {};
  Prefilter filter_{.width = Prefilter::kMaxWidth, .landmark_offset = Prefilter::kNoLandmark};
};

}  // namespace

Prefilter BuildPrefilter(const SyntaxTree& tree, std::span<const CompiledClass> classes,
                         StepCounter& steps) {
  return PrefilterBuilder(tree, classes, steps).Build();
}

}  // namespace sandglass::regexp
