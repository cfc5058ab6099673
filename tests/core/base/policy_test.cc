#include "core/base/policy.h"

#include <gtest/gtest.h>

namespace sandglass {
namespace {

TEST(Policy, StarsMatchAnyRun) {
  StepBudget budget(kPolicySteps);
  for (const char* pattern : {"Crm.find", "Crm.*", "*", "*.find", "C*.*d", "Crm.find*", "**"}) {
    EXPECT_TRUE(MatchesPattern(pattern, "Crm.find", budget)) << pattern;
  }
  for (const char* pattern : {"", "Crm", "crm.*", "*.fin", "Crm.find*d", "*find*find", "C*x*"}) {
    EXPECT_FALSE(MatchesPattern(pattern, "Crm.find", budget)) << pattern;
  }
}

TEST(Policy, HostsMatchWholeAndInAnyCase) {
  StepBudget budget(kPolicySteps);
  const Policy policy = {.allowed_hosts = {{"API.example.com", "*.cdn.example"}}};
  EXPECT_TRUE(policy.AllowsHost("api.example.com", budget));
  EXPECT_TRUE(policy.AllowsHost("eu.api.example.com", budget));
  EXPECT_FALSE(policy.AllowsHost("myapi.example.com", budget));
  EXPECT_TRUE(policy.AllowsHost("eu.cdn.example", budget));
  EXPECT_FALSE(policy.AllowsHost("cdn.example", budget));
  EXPECT_FALSE(policy.AllowsHost("api.example.com.other.example", budget));
}

TEST(Policy, AnEmptyListAllowsNothingAndAnAbsentOneAll) {
  StepBudget budget(kPolicySteps);
  const Policy policy = {.allowed_tools = std::vector<std::string>()};
  EXPECT_FALSE(policy.AllowsTool("Crm.find", budget));
  EXPECT_TRUE(policy.AllowsHost("example.com", budget));
  EXPECT_FALSE(policy.AllowsEverything());
  EXPECT_TRUE(Policy().AllowsEverything());
}

TEST(Policy, ExactNamesAreLookedUp) {
  std::vector<std::string> names = {"Crm.*"};
  for (int i = 0; i < 20'000; ++i) names.push_back("tool" + std::to_string(i));
  const NamePatterns patterns(names);
  StepBudget budget(1000);
  EXPECT_TRUE(patterns.Match("tool19999", budget));
  EXPECT_TRUE(patterns.Match("Crm.find", budget));
  EXPECT_FALSE(patterns.Match("tool20000", budget));
  EXPECT_FALSE(budget.exhausted());
}

TEST(Policy, MatchingPaysByTheByteAndStopsWhenItCannot) {
  const std::string long_name = std::string(10'000, 'a') + "b";
  for (const std::string& pattern : {std::string("*ab*"), long_name}) {
    StepBudget ample(kPolicySteps);
    EXPECT_TRUE(MatchesPattern(pattern, long_name, ample));
    StepBudget scant(1000);
    EXPECT_FALSE(MatchesPattern(pattern, long_name, scant));
    EXPECT_TRUE(scant.exhausted());
  }
}

}  // namespace
}  // namespace sandglass
