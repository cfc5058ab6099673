// Checks the promises of signatures and hashes by running random programs.

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "core/base/digest.h"
#include "tests/core/safescript/program_generator.h"
#include "tests/core/safescript/support.h"

namespace sandglass::safescript {
namespace {

constexpr uint32_t kPrograms = 400;

std::string Replace(std::string text, std::string_view from, std::string_view to) {
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string Generate(uint32_t seed) {
  return Replace(ProgramGenerator(seed).Generate(), "%", "v");
}

// All that a run depends on: for each source, which of two values it has.
using World = std::set<std::string>;

std::vector<std::string> AllSources() {
  std::vector<std::string> sources = {"param:v0", "param:v1", "param:v2", "env:timestamp"};
  for (const std::string_view host : kGeneratedHosts)
    sources.push_back("host:" + std::string(host));
  return sources;
}

struct Observation {
  bool finished = false;
  std::map<std::string, std::multiset<std::string>> sinks;  // The order of requests is timing.
  std::map<std::string, double> sizes;                      // The variables of the bound.
  size_t calls = 0;
};

Observation Observe(const std::shared_ptr<const Program>& program, const World& world) {
  Observation seen;
  JsonObjectWriter arguments;
  const auto pass = [&](const std::string& name, std::string_view usual, std::string_view other) {
    const std::string_view json = world.contains("param:" + name) ? other : usual;
    arguments.Json(name, json);
    seen.sizes["chars(param:" + name + ")"] = static_cast<double>(json.size());
    if (json[0] == '[') seen.sizes["items(param:" + name + ")"] = JsonElements(json)->size();
  };
  pass("v0", R"("k")", R"("xkk")");
  pass("v1", R"("x")", R"("")");
  pass("v2", R"(["x","","k"])", R"(["y"])");
  Execution execution(program, {.args_json = arguments.Finish()});
  TestEmbedder embedder;
  if (world.contains("env:timestamp")) ++embedder.now_ms;
  seen.finished = RunState::kDone == RunToEnd(execution, embedder, [&](const SeenCall& call) {
                    const std::string host = "host:" + *FieldsOf(call).FindString("host");
                    seen.sinks[host].insert(call.args_json);
                    const std::string digest =
                        ToHex(Sha256(call.args_json + (world.contains(host) ? "other" : "")));
                    const Reply reply = ReplyWithBody("[" + Repeat("\"x\",", digest[0] % 3) +
                                                      QuoteJson(digest.substr(1, 4)) + "]");
                    double& chars = seen.sizes["chars(" + host + ")"];
                    chars = std::max(chars, static_cast<double>(reply.text.size()));
                    return reply;
                  });
  seen.sinks["return"].insert(execution.result_json());
  seen.calls = embedder.calls.size();
  return seen;
}

bool Reaches(const Signature& signature, const std::string& source, const std::string& sink) {
  std::set<std::string> reached;
  for (size_t round = 0; round < signature.data_flow.size(); ++round) {
    for (const Flow& flow : signature.data_flow) {
      for (const std::string& from : flow.sources) {
        if (from == source || reached.contains(from)) reached.insert(flow.sink);
      }
    }
  }
  return reached.contains(sink);
}

struct Tally {
  int unlisted = 0;  // Pairs of a source and a sink that the signature says are independent.
  std::vector<std::string> leaks;
};

// `tamper` may change each signature before it is checked.
Tally CheckFlows(const std::function<void(Signature&)>& tamper) {
  Tally tally;
  for (uint32_t seed = 0; seed < kPrograms; ++seed) {
    const auto program = Compiled({Generate(seed)});
    Signature signature = program->signatures()->back();
    tamper(signature);
    Observation usual = Observe(program, {});
    for (const std::string& source : AllSources()) {
      Observation other = Observe(program, {source});
      if (!usual.finished || !other.finished) continue;
      std::vector<std::string> sinks = {"return"};
      for (const std::string_view host : kGeneratedHosts)
        sinks.push_back("host:" + std::string(host));
      for (const std::string& sink : sinks) {
        if (Reaches(signature, source, sink)) continue;
        ++tally.unlisted;
        if (usual.sinks[sink] == other.sinks[sink]) continue;
        tally.leaks.push_back("seed " + std::to_string(seed) + ": " + source + " -> " + sink);
      }
    }
  }
  return tally;
}

TEST(Property, AnUnlistedSourceCannotAffectASink) {
  const Tally tally = CheckFlows([](Signature& /*signature*/) {});
  EXPECT_EQ(tally.leaks, std::vector<std::string>());
  EXPECT_GT(tally.unlisted, 5 * kPrograms);
}

TEST(Property, ADroppedFlowIsCaught) {
  const Tally tally = CheckFlows([](Signature& signature) {
    if (!signature.data_flow[0].sources.empty()) signature.data_flow[0].sources.pop_back();
  });
  EXPECT_FALSE(tally.leaks.empty());
}

double Evaluate(const std::string& polynomial, std::map<std::string, double> sizes) {
  std::istringstream tokens(polynomial + " +");
  double sum = 0;
  double product = 1;
  for (std::string token; tokens >> token;) {
    if (token == "+") {
      sum += std::exchange(product, 1);
    } else if (token != "*") {
      product *= token.ends_with(')') ? sizes[token] : std::stod(token);
    }
  }
  return sum;
}

TEST(Property, CallsStayWithinTheBound) {
  uint32_t bounded = 0;
  for (uint32_t seed = 0; seed < kPrograms; ++seed) {
    const auto program = Compiled({Generate(seed)});
    const std::string& bound = program->signatures()->back().max_host_calls;
    if (bound == "unknown") continue;
    ++bounded;
    for (const World& world : {World{}, World{"param:v0", "param:v2"}}) {
      const Observation seen = Observe(program, world);
      EXPECT_LE(seen.calls, Evaluate(bound, seen.sizes)) << "seed " << seed << ": " << bound;
    }
  }
  EXPECT_GT(bounded, kPrograms * 3 / 4);
}

TEST(Property, CosmeticEditsKeepTheHashAndTheKey) {
  for (uint32_t seed = 0; seed < kPrograms; ++seed) {
    const std::string pattern = ProgramGenerator(seed).Generate();
    const auto plain = Linked({Replace(pattern, "%", "v")});
    const std::string restyled =
        Replace(Replace(Replace(pattern, "%", "name_"), ";", "// Next.\r\n"), " ,", ",\t");
    const auto other = Linked({"doc({ text: \"About.\" });" + restyled});
    EXPECT_EQ(plain->Hash(), other->Hash()) << "seed " << seed;
    EXPECT_EQ(plain->Key(), other->Key()) << "seed " << seed;
  }
}

TEST(Property, OtherEditsChangeTheHash) {
  constexpr std::pair<std::string_view, std::string_view> kEdits[] = {
      {"\"k\"", "\"j\""},         {"! ", "- "},      {"==", "!="},
      {"v3 =", "v0 ="},           {"v5 ", "v3 "},    {"map(", "filter("},
      {"a.example", "d.example"}, {"} else { ", ""}, {"( { v1 :", "( { v9 :"}};
  uint32_t edited = 0;
  for (uint32_t seed = 0; seed < kPrograms; ++seed) {
    const std::string source = Generate(seed);
    const std::string hash = Linked({source})->Hash();
    for (const auto& [before, after] : kEdits) {
      const size_t at = source.find(before, source.size() * (seed % 8) / 10);
      if (at == std::string::npos) continue;
      const auto other =
          LinkedProgram::Link({std::string(source).replace(at, before.size(), after)});
      if (!other.ok()) continue;
      ++edited;
      EXPECT_NE((*other)->Hash(), hash) << "seed " << seed << ": " << before;
    }
  }
  EXPECT_GT(edited, 4 * kPrograms);
}

}  // namespace
}  // namespace sandglass::safescript
