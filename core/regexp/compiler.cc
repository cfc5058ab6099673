#include <unicode/ustring.h>
#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <utility>

#include "core/regexp/analysis.h"
#include "core/regexp/bytecode.h"
#include "core/regexp/case_table.h"
#include "core/regexp/parser.h"
#include "core/regexp/regexp.h"

namespace sandglass::regexp {
namespace {

constexpr uint64_t kStepsToBegin = 500;
constexpr uint64_t kStepsPerNode = 20;
constexpr uint64_t kStepsPerClassSummary = 200;

// The surroundings of the node that is being compiled.
struct Context {
  Context Following(const NextSet& next) const { return {next, backward, conditional}; }

  NextSet follow = NextSet::All();  // Not used when matching backward.
  bool backward = false;
  bool conditional = false;  // A match need not pass through the node exactly once.
};

class Compiler {
 public:
  Compiler(SyntaxTree tree, StepCounter& steps)
      : tree_(std::move(tree)), steps_(steps), slot_count_(2 * tree_.group_names.size()) {}

  std::vector<uint32_t> Run() {
    code_.reserve(kWordsIn<Header> + kWordsIn<CharSet> * tree_.classes.size() +
                  4 * tree_.nodes.size());
    Header header{.group_count = static_cast<uint32_t>(tree_.group_names.size()),
                  .flags = tree_.flags,
                  .only_at_start = MatchesOnlyAtStart(tree_),
                  .fail = Op::kFail};
    Emit(header);
    CompileClasses();
    if (tree_.has_named_groups) header.names = EmitNames();
    if (!header.only_at_start) header.prefilter = BuildPrefilter(tree_, classes_, steps_);
    facts_ = GatherFacts(tree_, classes_, steps_);
    leading_repeat_ = FindLeadingRepeat(tree_);

    header.entry = here();
    EmitNode(tree_.root, {});
    Emit(Op::kMatch);
    header.slot_count = slot_count_;
    std::memcpy(code_.data(), &header, sizeof(header));
    return std::move(code_);
  }

 private:
  uint32_t here() const { return code_.size(); }

  void CheckSize() const {
    if (code_.size() <= kMaxCodeWords) return;
    throw Failure{.code = ErrorCode::kLimit,
                  .message = "The regular expression is too large: split it into several"};
  }

  template <typename T>
  uint32_t Emit(const T& instruction) {
    const uint32_t offset = here();
    code_.resize(offset + kWordsIn<T>);
    std::memcpy(&code_[offset], &instruction, sizeof(T));
    CheckSize();
    return offset;
  }

  // Every instruction with a target has it as its first operand.
  void TargetHere(uint32_t instruction) { code_[instruction + 1] = here(); }

  uint32_t AddClass(CharClass source) {
    CompiledClass compiled{CharSet::Append(std::move(source), tree_.flags, code_, steps_)};
    CheckSize();
    steps_.Spend(kStepsPerClassSummary);
    const CharSet& set = CharSet::At(code_.data(), compiled.offset);
    for (uint32_t unit = 0; unit < kLatin1Size; ++unit) {
      if (set.ContainsLatin1(unit)) compiled.members.Add(unit);
    }
    if (set.may_contain_wide()) compiled.members.Add(NextSet::kWide);
    classes_.push_back(compiled);
    return classes_.size() - 1;
  }

  void ConvertToClass(Node& node) {
    const auto [entry, is_new] = class_of_char_.emplace(node.value, 0);
    if (is_new) entry->second = AddClass({.ranges = {{node.value, node.value}}});
    node = {.kind = NodeKind::kClass, .value = entry->second};
  }

  // Sets must precede the instructions, so this finds every character that will need one: those
  // that comparing units cannot match, those that are repeated, and those in a lookbehind.
  void CompileClasses() {
    for (CharClass& source : tree_.classes) AddClass(std::move(source));
    const CaseTable* cases = tree_.flags & kIgnoreCase ? &CaseTable::For(tree_.flags) : nullptr;
    for (Node& node : tree_.nodes) {
      steps_.Spend(kStepsPerNode);
      if (node.kind == NodeKind::kChar) {
        const bool half_of_pair = (tree_.flags & kUnicode) && U_IS_SURROGATE(node.value);
        if (half_of_pair || (cases && cases->Find(node.value))) ConvertToClass(node);
      } else if (node.kind == NodeKind::kRepeat && tree_.nodes[node.body].kind == NodeKind::kChar) {
        ConvertToClass(tree_.nodes[node.body]);
      } else if (node.kind == NodeKind::kLookbehind) {
        ConvertAllToClasses(tree_.nodes[node.body]);
      } else if (node.kind == NodeKind::kWordBoundary && !word_class_) {
        CharClass word;
        word.AddEscape('w', tree_.flags);
        word_class_ = AddClass(std::move(word));
      }
    }
  }

  void ConvertAllToClasses(Node& node) {
    if (node.kind == NodeKind::kChar) {
      ConvertToClass(node);
    } else if (node.kind == NodeKind::kGroup || node.kind == NodeKind::kRepeat) {
      ConvertAllToClasses(tree_.nodes[node.body]);
    } else if (node.kind == NodeKind::kSequence || node.kind == NodeKind::kAlternation) {
      for (const NodeId child : tree_.children(node)) ConvertAllToClasses(tree_.nodes[child]);
    }
  }

  uint32_t EmitNames() {
    const uint32_t table = here();
    code_.resize(table + tree_.group_names.size() + 1);
    uint32_t entry = table;
    for (const std::u16string& name : tree_.group_names) {
      code_[entry++] = here();
      code_.insert(code_.end(), name.begin(), name.end());
    }
    code_[entry] = here();
    return table;
  }

  NextSet Before(NodeId id, const Context& context) const {
    return context.backward ? NextSet::All() : facts_[id].Before(context.follow);
  }

  void EmitNode(NodeId id, const Context& context) {
    steps_.Spend(kStepsPerNode);
    const Node& node = tree_.nodes[id];
    const bool multiline = tree_.flags & kMultiline;
    switch (node.kind) {
      case NodeKind::kChar:
        return EmitLiteral(std::span(&id, 1));
      case NodeKind::kClass:
        Emit(SetInstruction{context.backward ? Op::kSetBackward : Op::kSet,
                            classes_[node.value].offset});
        return;
      case NodeKind::kSequence:
        return EmitSequence(tree_.children(node), context);
      case NodeKind::kAlternation:
        return EmitAlternation(tree_.children(node), context);
      case NodeKind::kGroup:
        return EmitGroup(node, context);
      case NodeKind::kRepeat:
        if (node.max == 0) return;
        if (!context.backward && tree_.nodes[node.body].kind == NodeKind::kClass) {
          return EmitRun(node, id == leading_repeat_, context.follow);
        }
        return EmitLoop(node, context);
      case NodeKind::kLookahead:
      case NodeKind::kLookbehind:
        return EmitLookaround(node);
      case NodeKind::kBackreference:
        Emit(BackreferenceInstruction{Op::kBackreference, 2 * node.value, context.backward});
        return;
      case NodeKind::kStart:
        Emit(multiline ? Op::kLineStart : Op::kInputStart);
        return;
      case NodeKind::kEnd:
        Emit(multiline ? Op::kLineEnd : Op::kInputEnd);
        return;
      case NodeKind::kWordBoundary:
        Emit(SetInstruction{node.negated ? Op::kNotWordBoundary : Op::kWordBoundary,
                            classes_[*word_class_].offset});
        return;
    }
  }

  void EmitLiteral(std::span<const NodeId> chars) {
    if (const char32_t only = tree_.nodes[chars[0]].value; chars.size() == 1 && U_IS_BMP(only)) {
      Emit(UnitInstruction{Op::kUnit, only});
      return;
    }
    const uint32_t instruction = Emit(UnitInstruction{Op::kLiteral});
    const uint32_t units = here();
    for (const NodeId id : chars) {
      const char32_t character = tree_.nodes[id].value;
      if (U_IS_BMP(character)) {
        code_.push_back(character);
      } else {
        code_.insert(code_.end(), {U16_LEAD(character), U16_TRAIL(character)});
      }
    }
    code_[instruction + 1] = here() - units;
  }

  void EmitSequence(std::span<const NodeId> children, const Context& context) {
    if (context.backward) {
      for (size_t i = children.size(); i-- > 0;) EmitNode(children[i], context);
      return;
    }
    std::vector<NextSet> follows(children.size(), context.follow);
    for (size_t i = children.size(); i-- > 1;)
      follows[i - 1] = facts_[children[i]].Before(follows[i]);
    for (size_t i = 0; i < children.size();) {
      size_t end = i;
      while (end < children.size() && tree_.nodes[children[end]].kind == NodeKind::kChar) ++end;
      if (end > i) {
        EmitLiteral(children.subspan(i, end - i));
        i = end;
      } else {
        EmitNode(children[i], context.Following(follows[i]));
        ++i;
      }
    }
  }

  void EmitAlternation(std::span<const NodeId> children, Context context) {
    context.conditional = true;
    std::vector<NextSet> later(children.size());
    for (size_t i = children.size(); i-- > 1;) {
      later[i - 1] = later[i];
      later[i - 1] |= Before(children[i], context);
    }
    std::vector<uint32_t> exits;
    for (size_t i = 0; i + 1 < children.size(); ++i) {
      const uint32_t fork =
          Emit(ForkInstruction{Op::kFork, 0, Before(children[i], context), later[i]});
      EmitNode(children[i], context);
      exits.push_back(Emit(JumpInstruction{Op::kJump}));
      TargetHere(fork);
    }
    EmitNode(children.back(), context);
    for (const uint32_t exit : exits) TargetHere(exit);
  }

  void EmitGroup(const Node& node, const Context& context) {
    // A stale capture does no harm if every match overwrites it and nothing reads it before.
    const bool undo = context.conditional || tree_.has_backreferences;
    const Op op = undo ? Op::kSavePosition : Op::kStorePosition;
    Emit(SlotInstruction{op, 2 * node.value + context.backward});
    EmitNode(node.body, context);
    Emit(SlotInstruction{op, 2 * node.value + !context.backward});
  }

  void EmitRun(const Node& node, bool leads_pattern, const NextSet& follow) {
    const CompiledClass& repeated = classes_[tree_.nodes[node.body].value];
    RunInstruction run{Op::kPossessiveRun, repeated.offset, node.min, node.max, leads_pattern};
    // Stopping early leaves a member next, which is no use unless a member can follow.
    if (node.min == node.max || !repeated.members.Intersects(follow)) {
      Emit(run);
      return;
    }
    run.op = node.lazy ? Op::kLazyRun : Op::kGreedyRun;
    Emit(run);
    Emit(RetryInstruction{node.lazy ? Op::kLazyRetry : Op::kGreedyRetry, repeated.offset, follow});
  }

  void EmitLoop(const Node& node, const Context& context) {
    const bool repeats = node.max > 1;
    const bool checks_progress = facts_[node.body].can_be_empty;
    const bool counts = (repeats && node.max != kUnbounded) || node.min > 1 ||
                        (node.min == 1 && (checks_progress || !repeats));
    const uint32_t count_slot = counts ? slot_count_++ : 0;
    const uint32_t position_slot = checks_progress ? slot_count_++ : 0;
    Context inner{context.follow, context.backward, true};
    if (repeats) inner.follow |= facts_[node.body].first;

    std::optional<uint32_t> entry;
    if (counts) {
      Emit(SlotInstruction{Op::kResetCount, count_slot});
    } else if (node.min == 1) {
      entry = Emit(JumpInstruction{Op::kJump});
    }
    const uint32_t top = here();
    if (counts) {
      const uint32_t body = top + kWordsIn<CountInstruction> + kWordsIn<ForkInstruction>;
      Emit(CountInstruction{Op::kCheckCount, 0, body, count_slot, node.min, node.max});
    }
    const uint32_t fork =
        Emit(ForkInstruction{node.lazy ? Op::kForkLazily : Op::kFork, 0, Before(node.body, inner),
                             context.backward ? NextSet::All() : context.follow});
    if (entry) TargetHere(*entry);
    if (checks_progress) Emit(SlotInstruction{Op::kSavePosition, position_slot});
    if (repeats && node.begin != node.end) {
      Emit(ClearInstruction{Op::kClearSlots, 2 * node.begin, 2 * node.end});
    }
    EmitNode(node.body, inner);
    if (checks_progress) {
      Emit(ProgressInstruction{Op::kRequireProgress, position_slot, count_slot, node.min});
    }
    if (counts) Emit(SlotInstruction{Op::kIncrementCount, count_slot});
    if (counts || repeats) Emit(JumpInstruction{Op::kJump, top});
    if (counts) TargetHere(top);
    TargetHere(fork);
  }

  void EmitLookaround(const Node& node) {
    const uint32_t slot = slot_count_++;
    const uint32_t begin = Emit(LookaroundInstruction{Op::kBeginLookaround, kFailOffset, slot});
    EmitNode(node.body, {.backward = node.kind == NodeKind::kLookbehind, .conditional = true});
    Emit(SlotInstruction{node.negated ? Op::kRefuteLookaround : Op::kConfirmLookaround, slot});
    if (node.negated) TargetHere(begin);
  }

  SyntaxTree tree_;
  StepCounter& steps_;
  uint32_t slot_count_;
  std::vector<uint32_t> code_;
  std::vector<CompiledClass> classes_;  // The tree's, then those made for single characters.
  std::map<char32_t, uint32_t> class_of_char_;
  std::optional<uint32_t> word_class_;
  std::vector<NodeFacts> facts_;
  std::optional<NodeId> leading_repeat_;
};

}  // namespace

Result<Compiled> Compile(std::u16string_view source, Flags flags, Meter* meter) {
  StepCounter steps(meter);
  steps.Spend(kStepsToBegin);
  std::vector<uint32_t> code;
  try {
    code = Compiler(Parse(source, flags, steps), steps).Run();
  } catch (Failure& failure) {
    return std::move(failure);
  }
  steps.Flush();
  return Compiled{std::move(code)};
}

Result<Flags> CheckLiteral(std::string_view source, std::string_view flags) {
  Result<Flags> parsed = ParseFlags(flags);
  if (!parsed.ok()) return parsed;
  // What is cut off here is too long already.
  source = source.substr(0, U8_MAX_LENGTH * kMaxPatternLength);
  std::u16string units(source.size(), 0);
  int32_t length = 0;
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8WithSub(units.data(), static_cast<int32_t>(units.size()), &length, source.data(),
                       static_cast<int32_t>(source.size()), 0xFFFD, nullptr, &status);
  units.resize(length);
  StepCounter steps(nullptr);
  try {
    Parse(units, *parsed, steps);
  } catch (Failure& failure) {
    return std::move(failure);
  }
  return parsed;
}

bool Pattern::has_named_groups() const {
  return HeaderOf(code_).names != 0;
}

std::u16string Pattern::GroupName(uint32_t group) const {
  if (!has_named_groups()) return {};
  const uint32_t* bounds = code_ + HeaderOf(code_).names + group;
  return {code_ + bounds[0], code_ + bounds[1]};
}

}  // namespace sandglass::regexp
