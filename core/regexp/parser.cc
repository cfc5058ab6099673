#include "core/regexp/parser.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "core/regexp/scanner.h"

namespace sandglass::regexp {
namespace {

constexpr uint64_t kStepsPerToken = 25;
constexpr uint64_t kStepsPerPropertyName = 200;
constexpr std::u16string_view kClassEscapes = u"dDsSwW";

[[noreturn]] void FailLimit(size_t limit, std::string_view what) {
  throw Failure{.code = ErrorCode::kLimit,
                .message = "A regular expression may have at most " + std::to_string(limit) + " " +
                           std::string(what)};
}

[[noreturn]] void FailUnsupported(std::string message) {
  throw Failure{.code = ErrorCode::kUnsupported, .message = std::move(message)};
}

class Parser {
 public:
  Parser(std::u16string_view source, Flags flags, StepCounter& steps)
      : scanner_(source, flags & kUnicode), unicode_(flags & kUnicode), steps_(steps) {
    tree_.flags = flags;
    tree_.group_names.emplace_back();
    tree_.nodes.reserve(source.size() + 1);
    pending_.reserve(source.size() + 1);
  }

  SyntaxTree Run() {
    SurveyGroups();
    tree_.root = ParseAlternation();
    if (scanner_.Peek() == ')') RejectPattern("unmatched ')'");
    for (const auto& [node, name] : named_references_) {
      const auto group = groups_by_name_.find(name);
      if (group == groups_by_name_.end()) RejectPattern("\\k names a group that does not exist");
      tree_.nodes[node].value = group->second;
    }
    return std::move(tree_);
  }

 private:
  struct Bounds {
    uint32_t min;
    uint32_t max;
  };

  // An alternation that is being read, by the numbers of the groups that it has opened.
  struct OpenAlternation {
    uint32_t first_group;
    uint32_t first_group_of_alternative;
  };

  struct ClassBuilder {
    CharClass members;
    std::u16string escapes;  // Those already added, so that repeating one adds no ranges.
  };

  uint32_t next_group() const { return tree_.group_names.size(); }

  // The meaning of \1 and \k depends on groups that may come later.
  void SurveyGroups() {
    bool in_class = false;
    while (scanner_.Peek() != Scanner::kEnd) {
      steps_.Spend(2);
      const char32_t c = scanner_.ReadCharacter();
      if (c == '\\') scanner_.Skip();
      if (c == '[' || c == ']') in_class = c == '[';
      if (c != '(' || in_class) continue;
      const bool named =
          scanner_.Peek() == '?' && scanner_.Peek(1) == '<' && !scanner_.PeekIsOneOf(u"=!", 2);
      tree_.has_named_groups |= named;
      if (named || scanner_.Peek() != '?') ++total_groups_;
    }
    if (total_groups_ > kMaxGroups) FailLimit(kMaxGroups, "capture groups");
    scanner_.Rewind(0);
  }

  NodeId Add(const Node& node) {
    steps_.Spend(kStepsPerToken);
    tree_.nodes.push_back(node);
    return tree_.nodes.size() - 1;
  }

  // Joins what pending_ has gained since `base`.
  NodeId AddList(NodeKind kind, size_t base) {
    NodeId id;
    if (pending_.size() == base + 1) {
      id = pending_.back();
    } else {
      std::vector<NodeId>& ids = tree_.child_ids;
      const auto begin = static_cast<uint32_t>(ids.size());
      ids.insert(ids.end(), pending_.begin() + static_cast<ptrdiff_t>(base), pending_.end());
      id = Add({.kind = kind, .begin = begin, .end = static_cast<uint32_t>(ids.size())});
    }
    pending_.resize(base);
    return id;
  }

  // Classes that are spelled alike are stored once.
  NodeId AddClass(CharClass members, size_t start) {
    const auto [entry, is_new] = classes_.emplace(scanner_.TextSince(start), tree_.classes.size());
    if (is_new) tree_.classes.push_back(std::move(members));
    return Add({.kind = NodeKind::kClass, .value = entry->second});
  }

  NodeId ParseAlternation() {
    if (open_.size() > kMaxNesting) FailLimit(kMaxNesting, "levels of nested groups");
    open_.push_back({next_group(), next_group()});
    const size_t base = pending_.size();
    do {
      open_.back().first_group_of_alternative = next_group();
      const size_t terms = pending_.size();
      while (scanner_.Peek() != Scanner::kEnd && scanner_.Peek() != '|' && scanner_.Peek() != ')') {
        pending_.push_back(ParseTerm());
      }
      pending_.push_back(AddList(NodeKind::kSequence, terms));
    } while (scanner_.Accept('|'));
    open_.pop_back();
    return AddList(NodeKind::kAlternation, base);
  }

  NodeId ParseTerm() {
    if (const std::optional<NodeId> assertion = ParseAssertion()) return *assertion;
    const uint32_t first_group = next_group();
    const NodeId atom = ParseAtom();
    const std::optional<Bounds> bounds = ParseQuantifier();
    if (!bounds) return atom;
    return Add({.kind = NodeKind::kRepeat,
                .lazy = scanner_.Accept('?'),
                .body = atom,
                .min = bounds->min,
                .max = bounds->max,
                .begin = first_group,
                .end = next_group()});
  }

  // Reads an assertion that cannot be repeated. Without the flag u, a lookahead can.
  std::optional<NodeId> ParseAssertion() {
    if (scanner_.Accept('^')) return Add({.kind = NodeKind::kStart});
    if (scanner_.Accept('$')) return Add({.kind = NodeKind::kEnd});
    if (scanner_.Peek() == '\\' && scanner_.PeekIsOneOf(u"bB", 1)) {
      scanner_.Skip();
      return Add({.kind = NodeKind::kWordBoundary, .negated = scanner_.ReadCharacter() == 'B'});
    }
    if (scanner_.Peek() != '(') return std::nullopt;
    if (auto lookbehind = ParseLookaround(u"(?<", NodeKind::kLookbehind)) return lookbehind;
    return unicode_ ? ParseLookaround(u"(?", NodeKind::kLookahead) : std::nullopt;
  }

  std::optional<NodeId> ParseLookaround(std::u16string_view opening, NodeKind kind) {
    if (!scanner_.PeekIsOneOf(u"=!", opening.size()) || !scanner_.Accept(opening)) {
      return std::nullopt;
    }
    const bool negated = scanner_.ReadCharacter() == '!';
    return Add({.kind = kind, .negated = negated, .body = ParseGroupBody()});
  }

  // Consumes nothing unless there is a quantifier.
  std::optional<Bounds> ParseQuantifier() {
    if (scanner_.Accept('*')) return Bounds{0, kUnbounded};
    if (scanner_.Accept('+')) return Bounds{1, kUnbounded};
    if (scanner_.Accept('?')) return Bounds{0, 1};
    const size_t start = scanner_.position();
    if (!scanner_.Accept('{')) return std::nullopt;
    if (const std::optional<uint32_t> min = scanner_.ReadDecimal()) {
      const uint32_t max =
          scanner_.Accept(',') ? scanner_.ReadDecimal().value_or(kUnbounded) : *min;
      if (scanner_.Accept('}')) {
        if (*min > max) RejectPattern("numbers out of order in {} quantifier");
        return Bounds{*min, max};
      }
    }
    scanner_.Rewind(start);
    return std::nullopt;
  }

  NodeId ParseAtom() {
    const size_t start = scanner_.position();
    if (ParseQuantifier())
      RejectPattern("nothing to repeat (write \\*, \\+ or \\? for the character)");
    if (scanner_.Peek() == '(') return ParseGroup();
    if (scanner_.Accept('[')) return AddClass(ParseClass(), start);
    if (scanner_.Accept('\\')) return ParseEscape(start);
    if (scanner_.Accept('.')) {
      CharClass dot{.negated = true};
      if (!(tree_.flags & kDotAll)) {
        dot.ranges.assign(std::begin(kLineTerminators), std::end(kLineTerminators));
      }
      return AddClass(std::move(dot), start);
    }
    if (unicode_ && scanner_.PeekIsOneOf(u"{}]")) {
      RejectPattern("with the flag u, a lone {, } or ] must be escaped");
    }
    return Add({.kind = NodeKind::kChar, .value = scanner_.ReadCharacter()});
  }

  NodeId ParseGroup() {
    if (auto lookahead = ParseLookaround(u"(?", NodeKind::kLookahead)) return *lookahead;
    if (scanner_.Accept(u"(?:")) return ParseGroupBody();
    std::u16string name;
    if (scanner_.Accept(u"(?<")) {
      name = scanner_.ReadGroupName();
      DeclareName(name);
    } else if (scanner_.Accept(u"(?")) {
      RejectGroup();
    } else {
      scanner_.Skip();
    }
    const uint32_t group = next_group();
    tree_.group_names.push_back(std::move(name));
    return Add({.kind = NodeKind::kGroup, .value = group, .body = ParseGroupBody()});
  }

  NodeId ParseGroupBody() {
    const NodeId body = ParseAlternation();
    if (!scanner_.Accept(')')) RejectPattern("unterminated group");
    return body;
  }

  [[noreturn]] void RejectGroup() {
    if (scanner_.Peek() == 'P') RejectPattern("invalid group (write (?<name>...), without P)");
    std::u16string modifiers;
    while (scanner_.PeekIsOneOf(u"ims-") && !scanner_.PeekIsOneOf(modifiers)) {
      modifiers += static_cast<char16_t>(scanner_.ReadCharacter());
    }
    if (modifiers.empty() || modifiers == u"-") RejectPattern("invalid group");
    if (scanner_.Peek() != ':') RejectPattern("invalid group (flags go after the pattern: /.../i)");
    FailUnsupported(
        "Modifiers such as (?i:...) are not supported in regular expressions: put the flag after "
        "the pattern");
  }

  void DeclareName(const std::u16string& name) {
    const auto [entry, is_new] = groups_by_name_.emplace(name, next_group());
    if (is_new) return;
    const uint32_t earlier = entry->second;
    const bool exclusive = std::ranges::any_of(open_, [&](const OpenAlternation& open) {
      return earlier >= open.first_group && earlier < open.first_group_of_alternative;
    });
    if (!exclusive) RejectPattern("duplicate capture group name");
    FailUnsupported(
        "Two groups with one name are not supported in regular expressions: give each its own");
  }

  NodeId ParseEscape(size_t start) {
    if (ClassBuilder builder; ParseClassEscape(builder)) {
      return AddClass(std::move(builder.members), start);
    }
    if (scanner_.PeekIsOneOf(u"123456789")) {
      const uint32_t group = *scanner_.ReadDecimal();
      if (group <= total_groups_) return AddBackreference(group);
      if (unicode_) RejectPattern("a backreference names a group that does not exist");
      scanner_.Rewind(start + 1);
    }
    if ((unicode_ || tree_.has_named_groups) && scanner_.Accept('k')) {
      if (!scanner_.Accept('<')) RejectPattern("\\k must be followed by <name>");
      const NodeId reference = AddBackreference(0);
      named_references_.emplace_back(reference, scanner_.ReadGroupName());
      return reference;
    }
    return Add({.kind = NodeKind::kChar,
                .value = scanner_.ReadCharacterEscape(Scanner::Place::kOutsideClass)});
  }

  NodeId AddBackreference(uint32_t group) {
    tree_.has_backreferences = true;
    return Add({.kind = NodeKind::kBackreference, .value = group});
  }

  // Reads what follows a backslash, if that stands for a class.
  bool ParseClassEscape(ClassBuilder& builder) {
    if (unicode_ && scanner_.PeekIsOneOf(u"pP")) {
      steps_.Spend(kStepsPerPropertyName);
      builder.members.properties.push_back(scanner_.ReadProperty());
      return true;
    }
    if (!scanner_.PeekIsOneOf(kClassEscapes)) return false;
    const auto letter = static_cast<char16_t>(scanner_.ReadCharacter());
    if (builder.escapes.find(letter) == std::u16string::npos) {
      builder.escapes += letter;
      builder.members.AddEscape(letter, tree_.flags);
    }
    return true;
  }

  // Returns a single character, or else adds a class escape to `builder`.
  std::optional<char32_t> ParseClassAtom(ClassBuilder& builder) {
    steps_.Spend(kStepsPerToken);
    if (scanner_.Peek() == Scanner::kEnd) RejectPattern("unterminated character class");
    if (!scanner_.Accept('\\')) return scanner_.ReadCharacter();
    if (ParseClassEscape(builder)) return std::nullopt;
    if (tree_.has_named_groups && scanner_.Peek() == 'k') RejectPattern("invalid escape \\k");
    return scanner_.ReadCharacterEscape(Scanner::Place::kInClass);
  }

  CharClass ParseClass() {
    ClassBuilder builder;
    std::vector<CharRange>& ranges = builder.members.ranges;
    builder.members.negated = scanner_.Accept('^');
    while (!scanner_.Accept(']')) {
      const std::optional<char32_t> first = ParseClassAtom(builder);
      if (first) ranges.push_back({*first, *first});
      if (scanner_.Peek(1) == ']' || !scanner_.Accept('-')) continue;
      const std::optional<char32_t> last = ParseClassAtom(builder);
      if (first && last) {
        if (*first > *last) RejectPattern("range out of order in character class");
        ranges.back().last = *last;
        continue;
      }
      if (unicode_) RejectPattern("a class escape cannot bound a range (write \\- for a hyphen)");
      ranges.push_back({'-', '-'});
      if (last) ranges.push_back({*last, *last});
    }
    return std::move(builder.members);
  }

  Scanner scanner_;
  const bool unicode_;
  StepCounter& steps_;
  SyntaxTree tree_;
  uint32_t total_groups_ = 0;
  std::vector<NodeId> pending_;  // The children so far of every list that is being read.
  std::vector<OpenAlternation> open_;
  std::map<std::u16string_view, uint32_t> classes_;
  std::map<std::u16string, uint32_t> groups_by_name_;
  std::vector<std::pair<NodeId, std::u16string>> named_references_;
};

}  // namespace

SyntaxTree Parse(std::u16string_view source, Flags flags, StepCounter& steps) {
  if (source.size() > kMaxPatternLength) FailLimit(kMaxPatternLength, "characters");
  return Parser(source, flags, steps).Run();
}

}  // namespace sandglass::regexp
