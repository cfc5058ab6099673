#include "core/base/policy.h"

#include <gtest/gtest.h>

namespace sandglass {
namespace {

TEST(Policy, StarsMatchAnyRun) {
  for (const char* pattern : {"Crm.find", "Crm.*", "*", "*.find", "C*.*d", "Crm.find*", "**"}) {
    EXPECT_TRUE(MatchesPattern(pattern, "Crm.find")) << pattern;
  }
  for (const char* pattern : {"", "Crm", "crm.*", "*.fin", "Crm.find*d", "*find*find", "C*x*"}) {
    EXPECT_FALSE(MatchesPattern(pattern, "Crm.find")) << pattern;
  }
}

TEST(Policy, HostsMatchWholeAndInAnyCase) {
  const Policy policy = {.allowed_hosts = {{"API.example.com", "*.cdn.example"}}};
  EXPECT_TRUE(policy.AllowsHost("api.example.com"));
  EXPECT_TRUE(policy.AllowsHost("eu.api.example.com"));
  EXPECT_FALSE(policy.AllowsHost("myapi.example.com"));
  EXPECT_TRUE(policy.AllowsHost("eu.cdn.example"));
  EXPECT_FALSE(policy.AllowsHost("cdn.example"));
  EXPECT_FALSE(policy.AllowsHost("api.example.com.other.example"));
}

TEST(Policy, AnEmptyListAllowsNothingAndAnAbsentOneAll) {
  const Policy policy = {.allowed_tools = std::vector<std::string>()};
  EXPECT_FALSE(policy.AllowsTool("Crm.find"));
  EXPECT_TRUE(policy.AllowsHost("example.com"));
  EXPECT_FALSE(policy.AllowsEverything());
  EXPECT_TRUE(Policy().AllowsEverything());
}

}  // namespace
}  // namespace sandglass
