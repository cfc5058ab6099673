#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/core/safescript/support.h"

namespace sandglass::safescript {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;

constexpr char kHelpers[] = R"(
  a = (body) => { return httpRequest({ host: "a.example", body }).body }
  b = (body) => { return httpRequest({ host: "b.example", body }).body }
  same = (v) => { return v }
  append = (list, v) => { return arrayAppend({ array: list, element: v }).array }
  twice = (list, v) => { return reduce(append, list, list) }
  relay = (last, v) => { b(last) return a("") }
  row = (cells: string[]) => { return map(a, cells) })";

Signature Of(const std::string& body) {
  return SignatureOf({.entry = std::string(kHelpers) +
                               "main = (s: string, t: string, xs: string[], m: string[][]) => {" +
                               body + "}",
                      .ops = {{"Crm.find", {"id"}}, {"Mail.send", {"text"}}}});
}

std::string FlowsOf(const std::string& body) {
  std::string text;
  for (const Flow& flow : Of(body).data_flow) {
    text += (text.empty() ? "" : "; ") + flow.sink + " <-";
    for (const std::string& source : flow.sources) text += " " + source;
  }
  return text;
}

TEST(Signature, FlowsIncludeControlAndNoMore) {
  const std::pair<std::string, std::string> cases[] = {
      {"same(s) return same(t)", "return <- param:t"},
      {"v = 0 if s { if t { v = 1 } } return v", "return <- param:s param:t"},
      {"if s { v = 1 } v = t return v", "return <- param:t"},
      {"if s { if t { a(1) } } b(1) return 0",
       "host:a.example <- param:s param:t; host:b.example <-; return <-"},
      {"return s ? a(1) : 0", "host:a.example <- param:s; return <- param:s host:a.example"},
      {"return randomBytes(xs.length)", "return <- env:randomBytes param:xs"},
      {"return same({ v: 1, dropped: s })", "return <-"},
      {"r = reduce(relay, s, xs) return 0",
       "host:b.example <- param:s host:a.example param:xs; host:a.example <- param:xs; return <-"},
      {"return Mail.send({ text: Crm.find({ id: s }) })",
       "tool:Crm.find <- param:s; tool:Mail.send <- tool:Crm.find; return <- tool:Mail.send"},
      {"return override(row, { a: b })(xs)",
       "host:b.example <- param:xs; return <- param:xs host:b.example"},
  };
  for (const auto& [body, flows] : cases) EXPECT_EQ(FlowsOf(body), flows) << body;
}

TEST(Signature, Complexity) {
  const std::pair<std::string, std::string> cases[] = {
      {"return s", "0"},
      {"return [sha256(t), sha256(s), -1, sha256(\"é😀\")]", "4 + param:s + param:t"},
      {"if s { v = t } else { v = s } return sha256(v)", "param:s + param:t"},
      {"if t { } return sha256(s)", "2 * param:s"},
      {"return map(row, m)", "param:m * param:m"},
      {"return stringIncludes({ needle: t, haystack: s })", "param:t"},
      {"return jsonStringify(Crm.find({}))", "1 + tool:Crm.find"},
  };
  for (const auto& [body, complexity] : cases) EXPECT_EQ(Of(body).complexity, complexity) << body;
}

TEST(Signature, TheBoundOnHostCalls) {
  const std::pair<std::string, std::string> cases[] = {
      {"return map(same, xs)", "0"},
      {"if s { a(1) a(2) } else { b(1) } return s ? a(1) : b(1)", "3"},
      {"return map(a, [s, t, 1])", "3"},
      {"return map(a, filter(b, xs))", "2 * items(param:xs)"},
      {"return map(row, m)", "items(param:m) * items(param:m)"},
      {"return map(a, reduce(append, [1], xs))", "1 + items(param:xs)"},
      {"return map(b, jsonParse(a(1)).value.rows)", "1 + chars(host:a.example)"},
      {"return map(b, stringSplit({ text: s + t, delimiter: \",\" }))",
       "25 + chars(param:s) + chars(param:t)"},
      {"return map(b, Crm.find({}).rows)", "1 + items(tool:Crm.find)"},
      {"return map(a, reduce(twice, [1], xs))", "unknown"},
  };
  for (const auto& [body, bound] : cases) EXPECT_EQ(Of(body).max_host_calls, bound) << body;
}

constexpr char kSkill[] = R"(main = (key: string, page = 1) => {
  return { at: timestamp(), reply: httpRequest({ host: "a.example", subdomain: key }) } })";

TEST(Signature, JsonReadsBack) {
  const std::string json = ToJson(SignatureOf({kSkill}));
  EXPECT_EQ(
      json,
      R"({"name":"main","params":[{"name":"key","type":"string"},{"name":"page","type":"string","default":1}],)"
      R"("returnType":{"at":"number","reply":{"status":"number","body":"string"}},"hosts":["a.example"],)"
      R"("envReads":["timestamp"],"dataFlow":{"host:a.example":["param:key"],"return":["env:timestamp","host:a.example"]},)"
      R"("sources":["env:timestamp","host:a.example"],"memoryBytes":1000064,"runtimeMs":10001,"diskBytes":0,)"
      R"("complexity":"2","maxHostCalls":"1","subdomains":["a.example"]})");
  EXPECT_EQ(ToJson(*SignatureFromJson(json)), json);
  EXPECT_FALSE(SignatureFromJson("{}"));
}

TEST(Signature, Pictures) {
  const Signature signature =
      SignatureOf({R"(main = (k) => { return httpRequest({ host: "a.example", body: k }) })"});
  EXPECT_EQ(ToMermaid(signature),
            "flowchart LR\n  n0([\"param:k\"])\n  n1[\"host:a.example\"]\n  n2([\"return\"])\n  n0 "
            "--> n1\n  n1 --> n2\n");
  EXPECT_THAT(ToDot(signature), EndsWith("n1 [label=\"host:a.example\", shape=box];\n  n2 "
                                         "[label=\"return\"];\n  n0 -> n1;\n  n1 -> n2;\n}\n"));
}

TEST(Signature, DiffListsWhatGrewFirst) {
  std::vector<std::string> lines;
  for (const SignatureChange& change : Diff(Of("a(s) return t"), Of("a(s) b(s) return 0"))) {
    lines.push_back((change.added ? "+" : "-") + change.description);
  }
  EXPECT_THAT(lines, ElementsAre("+host b.example", "+flow param:s -> host:b.example",
                                 "-flow param:t -> return"));
}

std::string Verdict(const Signature& signature, const Policy& policy) {
  StepBudget budget(kPolicySteps);
  const std::optional<Failure> refusal = CheckPolicy(signature, policy, budget);
  return refusal ? refusal->message : "allowed";
}

std::string Verdict(const std::string& body, const Policy& policy) {
  return Verdict(Of(body), policy);
}

// `count` texts, with a number for the `#` in `form`.
std::vector<std::string> Numbered(const std::string& form, size_t count) {
  std::vector<std::string> texts(count, form);
  for (size_t i = 0; i < count; ++i) texts[i].replace(form.find('#'), 1, std::to_string(i));
  return texts;
}

// Of a function that sends `param:s` to each host.
Signature SendingTo(std::vector<std::string> hosts) {
  Signature signature = {.hosts = std::move(hosts)};
  for (const std::string& host : signature.hosts) {
    signature.data_flow.push_back({"host:" + host, {"param:s"}});
  }
  return signature;
}

TEST(Policy, HostsToolsAndComplexity) {
  const Policy policy = {
      .allowed_hosts = {{"a.example"}}, .allowed_tools = {{"Crm.*"}}, .max_complexity_degree = 1};
  EXPECT_EQ(Verdict("Crm.find({}) return row(xs)", policy), "allowed");
  EXPECT_THAT(Verdict("return b(s)", policy), HasSubstr("host b.example"));
  EXPECT_THAT(Verdict("return Mail.send({})", policy), HasSubstr("tool Mail.send"));
  EXPECT_THAT(Verdict("return map(row, m)", policy), HasSubstr("param:m * param:m"));
}

TEST(Policy, EverySecretThatReachesAHostMustAllowIt) {
  const Policy policy = {.secrets = {{"s", {"a.example", "b.example"}}, {"t", {"a.example"}}}};
  EXPECT_EQ(Verdict("a(t) return b(s)", policy), "allowed");
  EXPECT_THAT(Verdict("return b(s + a(t))", policy),
              EndsWith("param:t -> host:a.example -> host:b.example"));
}

TEST(Policy, ASecretCannotComeBackUnderAnotherLabelOfTheSameServer) {
  const Policy policy = {.secrets = {{"s", {"c.example"}}}};
  const std::string direct = R"(host: "api.c.example")";
  const std::string joined = R"(host: "c.example", subdomain: "api")";
  const auto verdict = [&](const std::string& store, const std::string& fetch) {
    return Verdict(
        "httpRequest({ " + store + ", body: s }) return b(httpRequest({ " + fetch + " }))", policy);
  };
  EXPECT_THAT(verdict(direct, joined),
              EndsWith("param:s -> host:api.c.example -> host:c.example -> host:b.example"));
  EXPECT_THAT(verdict(joined, direct),
              EndsWith("param:s -> host:c.example -> host:api.c.example -> host:b.example"));
  EXPECT_EQ(verdict(direct, R"(host: "c.example")"), "allowed");
}

TEST(Policy, EveryKindOfRuleSharesOneBudget) {
  Signature signature = SendingTo(Numbered("h#.example", 3000));
  signature.tools = Numbered("tool#", 3000);
  std::vector<std::string> patterns = Numbered("*x#*", 3000);
  patterns.emplace_back("*");
  const Policy policies[] = {
      {.allowed_hosts = patterns},
      {.allowed_tools = patterns},
      {.secrets = {{"s", patterns}}},
      {.secrets = std::vector<Secret>(2000, {"s", {"example"}})},
      {.forbidden_flows = {{"param:s", "host:" + Repeat("x", 60'000)}}},
  };
  for (const Policy& policy : policies) {
    EXPECT_THAT(Verdict(signature, policy), HasSubstr("takes over 10000000 steps"));
  }
}

TEST(Policy, HundredsOfNamesPassDozensOfPatterns) {
  Signature signature = SendingTo(Numbered("api.service#.example.com", 500));
  signature.tools = Numbered("Accounts.findCustomerByName#", 500);
  const auto after_others = [](std::vector<std::string> others, const std::string& last) {
    others.push_back(last);
    return others;
  };
  const auto hosts = after_others(Numbered("*.other#.example", 50), "*.example.com");
  const Policy policy = {
      .allowed_hosts = hosts,
      .allowed_tools = after_others(Numbered("*.delete#*", 50), "Accounts.*"),
      .secrets = {{"s", hosts}},
      .forbidden_flows = std::vector<ForbiddenFlow>(50, {"param:*", "host:*.other.example"})};
  EXPECT_EQ(Verdict(signature, policy), "allowed");
}

TEST(Signatures, ListedLabelsAreBoundedInBytes) {
  const auto link = [](const std::string& parameter) {
    std::string source = "send = (x) => {";
    for (const std::string& host : Numbered("h#.example", 500)) {
      source += "httpRequest({ host: \"" + host + "\", body: x })";
    }
    source += "return 1 }";
    for (const std::string& name : Numbered("f#", 250)) {
      source += name + " = (" + parameter + ") => { return send(" + parameter + ") }";
    }
    return Linked({source});
  };
  EXPECT_TRUE(link("p")->GetSignatures().ok());
  const auto signatures = link(Repeat("p", 256))->GetSignatures();
  ASSERT_FALSE(signatures.ok());
  EXPECT_THAT(signatures.failure().message, HasSubstr("to list in 32 MiB"));
}

TEST(Policy, ForbiddenFlowsFollowChainsAndSubdomains) {
  const Policy policy = {
      .forbidden_flows = {{"tool:Crm.*", "tool:Mail.send"}, {"param:s", "host:mail.c.example"}}};
  EXPECT_EQ(Verdict("Crm.find({}) return Mail.send({ text: s })", policy), "allowed");
  EXPECT_THAT(Verdict("return Mail.send({ text: a(Crm.find({})) })", policy),
              EndsWith("tool:Crm.find -> host:a.example -> tool:Mail.send"));
  EXPECT_EQ(Verdict(R"(return httpRequest({ host: "c.example", body: s }))", policy), "allowed");
  EXPECT_THAT(
      Verdict(R"(return httpRequest({ host: "c.example", subdomain: t, body: s }))", policy),
      EndsWith("param:s -> host:c.example"));
}

}  // namespace
}  // namespace sandglass::safescript
