#include "core/sandscript/signature.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/base/source_text.h"
#include "core/base/suggestion.h"
#include "core/builtins/shared_realm.h"
#include "core/vm/object.h"

namespace sandglass::sandscript {
namespace {

constexpr size_t kMaxWarnings = 20;
constexpr size_t kMaxQuotedPathBytes = 200;
constexpr size_t kNotFound = std::string_view::npos;
constexpr std::string_view kGlobalObject = "globalThis";
constexpr std::string_view kRandomness = "Math.random";
// Any date leads back to Date.now, by way of its constructor.
constexpr std::string_view kClocks[] = {"Date",         "setTimeout",      "setInterval",
                                        "console.time", "console.timeEnd", "console.timeLog"};
constexpr std::string_view kTimelessFunctions[] = {"Date.parse", "Date.UTC"};

// Each name, with its value if that is a string.
using NameMap = std::map<std::string, std::string, std::less<>>;

NameMap PropertiesOf(const Object& object) {
  NameMap properties;
  const Shape& shape = *object.shape();
  for (uint32_t slot = 0; slot < shape.count(); ++slot) {
    if (!shape.KeyAt(slot).IsString()) continue;
    const Value value = object.slots()[slot];
    properties[shape.KeyAt(slot).AsString()->FlatView().ToUtf8()] =
        value.IsString() ? value.AsString()->FlatView().ToUtf8() : "";
  }
  return properties;
}

struct BuiltIns {
  NameMap globals = PropertiesOf(*SharedRealm().globals);
  NameMap advice_on_refused = PropertiesOf(*SharedRealm().refused_globals);
  NameMap inherited = PropertiesOf(*SharedRealm()[Intrinsic::kObject].prototype);
};

const BuiltIns& GetBuiltIns() {
  static const BuiltIns built_ins;
  return built_ins;
}

// "a.b" for "a.b.c", and "" (the global object) for "a".
std::string_view ParentOf(std::string_view path) {
  const size_t dot = path.rfind('.');
  return path.substr(0, dot == kNotFound ? 0 : dot);
}

// `path`, cut short one segment after `prefix`.
std::string_view StepFrom(std::string_view prefix, std::string_view path) {
  return path.substr(0, path.find('.', prefix.size() + 1));
}

std::string_view RootOf(std::string_view path) {
  return StepFrom("", path);
}

std::string_view WithoutGlobalObject(std::string_view path) {
  while (RootOf(path) == kGlobalObject)
    path.remove_prefix(std::min(path.size(), kGlobalObject.size() + 1));
  return path;
}

// The host's functions, the clock and randomness, as a tree of paths from the global object.
class Capabilities {
 public:
  explicit Capabilities(std::span<const std::string> host_functions) {
    for (const std::string& path : host_functions) Add(path);
    for (const std::string_view path : kClocks) Add(path);
    Add(kRandomness);
  }

  // Notes that the program gets hold of the value at `path`. Returns the part of the path up to
  // where it leaves the tree, or nothing if it does not.
  std::string_view Obtain(std::string_view path) {
    std::string_view node;
    while (node.size() < path.size()) {
      const std::string_view next = StepFrom(node, path);
      if (!nodes_.contains(next)) {
        if (functions_.contains(node)) break;
        // An inherited method, such as valueOf, can hand out the object itself.
        if (!GetBuiltIns().inherited.contains(next.substr(node.empty() ? 0 : node.size() + 1)))
          return next;
        break;
      }
      node = next;
    }
    obtained_.insert(node);
    return {};
  }

  bool IsReachable(std::string_view path) const {
    while (!obtained_.contains(path)) {
      if (path.empty()) return false;
      path = ParentOf(path);
    }
    return true;
  }

 private:
  void Add(std::string_view path) {
    functions_.insert(path);
    for (; !path.empty(); path = ParentOf(path)) nodes_.insert(path);
  }

  std::set<std::string_view> functions_;
  std::set<std::string_view> nodes_;  // The functions, and the objects that hold them.
  std::set<std::string_view> obtained_;
};

class Warnings {
 public:
  Warnings(std::span<const GlobalUse> uses, std::string_view source,
           std::span<const std::string> host_functions)
      : source_(source), host_functions_(host_functions) {
    for (const GlobalUse& use : uses) {
      // The program tests for it, or adds it. Assigning to a bare name does not add one.
      const bool adds = use.kind == GlobalUse::Kind::kWrite && use.path.find('.') != kNotFound;
      if (use.kind == GlobalUse::Kind::kProbe || adds)
        settled_.insert(WithoutGlobalObject(use.path));
    }
  }

  // `unknown` is the start of the use's path that is no capability.
  void Consider(const GlobalUse& use, std::string_view unknown) {
    const BuiltIns& built_ins = GetBuiltIns();
    const std::string_view root = RootOf(unknown);
    // An absent property of the global object is just undefined.
    if (unknown == root && RootOf(use.path) == kGlobalObject) return;
    if (root == "args" || built_ins.globals.contains(root) || warnings_.size() == kMaxWarnings)
      return;
    const auto refused = built_ins.advice_on_refused.find(unknown);
    const bool is_refused = refused != built_ins.advice_on_refused.end();
    const std::string_view path = WithoutGlobalObject(use.path);
    const std::string_view named = is_refused || unknown != root ? unknown : StepFrom(root, path);
    if (settled_.contains(unknown) || !settled_.insert(named).second) return;

    std::string message = named.size() <= kMaxQuotedPathBytes ? std::string(named) : "This name";
    message +=
        is_refused ? " is not supported: " + refused->second : " is not defined." + Hint(named);
    warnings_.push_back(FailureAt(is_refused ? ErrorCode::kUnsupported : ErrorCode::kCheck,
                                  std::move(message), source_, use.offset));
  }

  std::vector<Failure> Take() { return std::move(warnings_); }

 private:
  std::string Hint(std::string_view path) const {
    std::vector<std::string_view> candidates(host_functions_.begin(), host_functions_.end());
    if (std::string hint = DidYouMean(path, candidates); !hint.empty()) return hint;
    for (std::string_view& candidate : candidates) candidate = RootOf(candidate);
    if (std::count(candidates.begin(), candidates.end(), RootOf(path)) > 0) return {};
    candidates.emplace_back("args");
    for (const auto& global : GetBuiltIns().globals) candidates.emplace_back(global.first);
    return DidYouMean(RootOf(path), candidates);
  }

  std::string_view source_;
  std::span<const std::string> host_functions_;
  std::set<std::string_view> settled_;  // Paths that need no warning, or no more.
  std::vector<Failure> warnings_;
};

bool IsTimeless(std::string_view path) {
  return std::count(std::begin(kTimelessFunctions), std::end(kTimelessFunctions), path) > 0;
}

}  // namespace

ScriptSignature DescribeScript(std::span<const GlobalUse> uses, std::string_view source,
                               std::span<const std::string> host_functions) {
  Capabilities capabilities(host_functions);
  Warnings warnings(uses, source, host_functions);
  for (const GlobalUse& use : uses) {
    std::string_view path = WithoutGlobalObject(use.path);
    if (use.kind == GlobalUse::Kind::kProbe) continue;
    if (IsTimeless(path) && std::count(host_functions.begin(), host_functions.end(), path) == 0)
      continue;
    // A function that is put on an object gets that object as its `this`.
    if (use.kind == GlobalUse::Kind::kWrite && use.path.find('.') != kNotFound)
      path = ParentOf(path);
    const std::string_view unknown = capabilities.Obtain(path);
    if (!unknown.empty()) warnings.Consider(use, unknown);
  }

  const auto is_reachable = [&](std::string_view path) { return capabilities.IsReachable(path); };
  ScriptSignature signature{
      .reads_clock = std::any_of(std::begin(kClocks), std::end(kClocks), is_reachable),
      .draws_randomness = is_reachable(kRandomness),
      .warnings = warnings.Take()};
  std::copy_if(host_functions.begin(), host_functions.end(),
               std::back_inserter(signature.host_functions), is_reachable);
  return signature;
}

}  // namespace sandglass::sandscript
