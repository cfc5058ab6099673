#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "server/tenants/api_key.h"
#include "server/tenants/budget.h"
#include "server/tenants/fleet_budgets.h"
#include "server/tenants/settings_file.h"

namespace sandglass::server {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr char kHashOfAbc[] =
    "sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

std::string FaultsOf(const std::string& toml) {
  const auto settings = ParseSettings(toml, "t.toml");
  return settings.ok() ? "" : settings.failure().message;
}

TEST(SettingsFile, TenantsInheritTheDefaultsKeyByKey) {
  const auto settings = ParseSettings(R"(
    [tenants.acme]
    weight = 3
    run.memory_bytes = "16MiB"
    limits.concurrent_runs = "unlimited"
    policy.tools = ["Crm.*"]
    egress = { hosts = ["api.example.com"], private_networks = ["10.0.0.0/8"] }
    [tenants.beta]
    [defaults]
    run.fuel = 5_000
    limits.concurrent_runs = 7
    policy.forbidden_flows = [{ source = "tool:Crm.*", sink = "tool:Mail.send" }]
  )",
                                      "t.toml");
  ASSERT_TRUE(settings.ok()) << settings.failure().message;
  const TenantSettings& acme = settings->at(0);
  const TenantSettings& beta = settings->at(1);
  EXPECT_EQ(acme.weight, 3);
  EXPECT_EQ(acme.run.fuel, 5000);
  EXPECT_EQ(acme.run.memory_bytes, 16 << 20);
  EXPECT_EQ(acme.limits.concurrent_runs, kUnlimited);
  StepBudget steps(kPolicySteps);
  EXPECT_FALSE(acme.policy->AllowsTool("Mail.send", steps));
  EXPECT_EQ(acme.policy->forbidden_flows.at(0).source, "tool:Crm.*");
  EXPECT_THAT(acme.egress.hosts, ElementsAre("api.example.com"));
  EXPECT_EQ(beta.run.memory_bytes, Quotas().memory_bytes);
  EXPECT_EQ(beta.limits.concurrent_runs, 7);
  EXPECT_TRUE(beta.policy->AllowsTool("Mail.send", steps));
  EXPECT_FALSE(beta.anonymous);
}

TEST(SettingsFile, NamesEachFaultWithItsLine) {
  const std::pair<std::string, std::string> cases[] = {
      {"run.fule = 1", "2: unknown key `fule`; the keys here are calls,"},
      {"run.fuel = 0", "2: `fuel` must be a whole number from 1 up"},
      {"run.fuel = 1.5", "2: `fuel` must be a whole number"},
      {"run.memory_bytes = '64 megs'", "2: `memory_bytes` must be a size"},
      {"run.memory_bytes = '99999999999999GiB'", "2: `memory_bytes` must be a size"},
      {"weight = -1", "2: `weight` must be a whole number from 1 to 10000"},
      {"limits = 3", "2: expected a table"},
      {"anonymous = 'yes'", "2: `anonymous` must be true or false"},
      {"policy.hosts = 'a.com'", "2: expected an array"},
      {"policy.secrets = [{hosts = []}]", "2: a secret needs a `parameter`"},
      {"policy.secrets = [{parameter = '*oken'}]", "2: the secret `*oken` would protect nothing"},
      {"policy.forbidden_flows = [{source = 'tool:x'}]", "2: a flow needs"},
      {"policy.forbidden_flows = [{source = 'Crm.*', sink = 'tool:x'}]", "2: the source `Crm.*`"},
      {"policy.forbidden_flows = [{source = '*', sink = 'host:a.b.'}]", "2: the sink `host:a.b.`"},
      {"egress.private_networks = ['10.0.0.0/99']", "2: `10.0.0.0/99` is not an address"},
      {"[tenants.'a b']", "2: the name `a b` must be"},
      {"anonymous = true\n[tenants.b]\nanonymous = true", "4: anonymous access is given to"},
      {"weight = ", "2: Error while parsing"},
  };
  for (const auto& [text, fault] : cases) {
    EXPECT_THAT(FaultsOf("[tenants.a]\n" + text), HasSubstr("t.toml:" + fault));
  }
  EXPECT_THAT(FaultsOf(""), HasSubstr("there is no tenant"));
  EXPECT_THAT(FaultsOf("[tenants.a]\nweight = 0\n[tenants.b]\nweight = 0"),
              testing::AllOf(HasSubstr("t.toml:2:"), HasSubstr("t.toml:4:")));
}

TEST(SettingsFile, RefusesADeepKey) {
  std::string deep;
  for (int i = 0; i < 300'000; ++i) deep += i % 2 == 0 ? "a." : R"("\",#".)";
  EXPECT_EQ(FaultsOf("\n" + deep + "a = 1"), "t.toml:2: a key has over 16 parts");
  const std::string dots(100, '.');
  EXPECT_EQ(FaultsOf("[tenants.a]  # " + dots + "\npolicy.hosts = ['" + dots + "']"), "");
}

TEST(SettingsFile, AKeyBelongsToOneTenantAndIsNeverEchoed) {
  const std::string keys = "api_keys = ['" + std::string(kHashOfAbc) + "']\n";
  EXPECT_THAT(FaultsOf("[tenants.a]\n" + keys + "[tenants.b]\n" + keys),
              HasSubstr("is given to tenant `a` already"));
  EXPECT_THAT(FaultsOf("[tenants.a]\napi_keys = ['sgk_plain']"),
              testing::AllOf(HasSubstr("--new-key"), Not(HasSubstr("sgk_plain"))));
}

TEST(SettingsFile, ReadsAFileAsWindowsSavesIt) {
  const auto settings = ParseSettings("\xEF\xBB\xBF# Zoë\r\n[tenants.a]\r\nweight = 2", "t.toml");
  ASSERT_TRUE(settings.ok());
  EXPECT_EQ(settings->at(0).weight, 2);
}

TEST(SettingsFile, SaysWhyAFileCannotBeRead) {
  EXPECT_THAT(ReadSettings("no-such.toml").failure().message, HasSubstr("No such file"));
  EXPECT_THAT(ReadSettings("tests").failure().message, HasSubstr("Is a directory"));
}

TEST(ApiKey, HashesWithSha256) {
  EXPECT_EQ(HashApiKey("abc"), kHashOfAbc);
  EXPECT_NE(NewApiKey(), NewApiKey());
  EXPECT_TRUE(IsApiKeyHash(HashApiKey(NewApiKey())));
}

TEST(Budget, RefillsEvenlyAndPaysDebtFirst) {
  const TimePoint start;
  Budget budget(1s);
  budget.SetCapacity(100, start);
  budget.Spend(99, start);
  EXPECT_EQ(budget.Wait(start), 0s);
  budget.Spend(50, start);
  EXPECT_EQ(budget.Wait(start), 500ms);
  EXPECT_EQ(budget.Wait(start + 500ms), 0s);

  // It never holds more than its capacity.
  budget.Spend(100, start + 1h);
  EXPECT_GT(budget.Wait(start + 1h), 0s);
}

TEST(Budget, ALevelFromRedisMustBeFinite) {
  EXPECT_EQ(ParseBudgetLevel("-12.5"), -12.5);
  for (const char* text : {"nan", "-nan", "inf", "-inf", "-1e999", "", "full"}) {
    EXPECT_FALSE(ParseBudgetLevel(text)) << text;
  }
}

TEST(Budget, AReloadDoesNotRefillIt) {
  const TimePoint start;
  Budget budget(1min);
  budget.SetCapacity(100, start);
  budget.Spend(100, start);
  budget.SetCapacity(100, start);
  EXPECT_GT(budget.Wait(start), 0s);
  budget.SetCapacity(kUnlimited, start);
  EXPECT_EQ(budget.Wait(start), 0s);
}

TEST(Budget, SettlesByChunksAndKeepsWhatWasSpentMeanwhile) {
  const TimePoint start;
  Budget budget(1min);
  budget.SetCapacity(1000, start);
  int chunks = 0;
  budget.SetChunkListener([&] { ++chunks; });
  budget.Spend(9, start);
  EXPECT_EQ(chunks, 0);
  budget.Spend(1, start);
  budget.Spend(1, start);
  EXPECT_EQ(chunks, 1);
  EXPECT_EQ(budget.TakeBill()->spent, 11);
  EXPECT_FALSE(budget.TakeBill());

  budget.Spend(5, start);
  budget.Settle(5, start);
  EXPECT_GT(budget.Wait(start), 0s);
}

}  // namespace
}  // namespace sandglass::server
