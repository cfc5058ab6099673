#include "core/base/policy_faults.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <utility>

namespace sandglass {
namespace {

using testing::HasSubstr;

std::string FaultOfSource(const std::string& pattern) {
  return FindFault(ForbiddenFlow{pattern, "return"}).value_or("");
}

std::string FaultOfSink(const std::string& pattern) {
  return FindFault(ForbiddenFlow{"param:token", pattern}).value_or("");
}

TEST(PolicyFaults, ASecretHasAnExactName) {
  EXPECT_FALSE(FindFault(Secret{"token", {"*.example"}}));
  EXPECT_THAT(FindFault(Secret{"*oken"}).value_or(""), HasSubstr("not a pattern"));
  EXPECT_THAT(FindFault(Secret{""}).value_or(""), HasSubstr("needs a `parameter`"));
}

TEST(PolicyFaults, AcceptsWhatCanMatch) {
  for (const char* pattern :
       {"*", "host:*", "host:API.Example.com", "host:*.example", "host:a_b.0x*", "host:localhost",
        "h*", "*:a.example", "*.example", "tool:Crm.*", "tool:Café.*", "tool:$get", "t*l:*"}) {
    EXPECT_EQ(FaultOfSource(pattern), "");
    EXPECT_EQ(FaultOfSink(pattern), "");
  }
  for (const char* pattern :
       {"param:*", "param:a b:c", "env:*", "env:timestamp", "env:random*", "e*stamp"}) {
    EXPECT_EQ(FaultOfSource(pattern), "");
  }
  for (const char* pattern : {"return", "ret*"}) EXPECT_EQ(FaultOfSink(pattern), "");
}

TEST(PolicyFaults, RefusesAHostThatNoSignatureSpells) {
  for (const char* pattern :
       {"host:", "host:a.example.", "host:a.example:443", "host:https://a.example", "host:.example",
        "host:a.example/*", "host:*:443", "host:10.0.0.1", "host:*.0.1", "host:[::1]",
        "host:café.example", "host: a.example", "h*.example."}) {
    EXPECT_THAT(FaultOfSource(pattern), HasSubstr("a host is a DNS name")) << pattern;
    EXPECT_THAT(FaultOfSink(pattern), HasSubstr("a host is a DNS name")) << pattern;
  }
}

TEST(PolicyFaults, NamesWhyAnyOtherLabelCannotMatch) {
  const std::pair<std::string, std::string> sources[] = {{"env:time", "only `env:timestamp`"},
                                                         {"env:", "only `env:timestamp`"},
                                                         {"param:", "needs a name"},
                                                         {"tool:", "joined by dots"},
                                                         {"tool:Crm.", "joined by dots"},
                                                         {"tool: Crm.*", "joined by dots"},
                                                         {"Crm.*", "a source starts with"},
                                                         {"return", "a source starts with"},
                                                         {"", "a flow needs"}};
  for (const auto& [pattern, cause] : sources) {
    EXPECT_THAT(FaultOfSource(pattern), HasSubstr(cause)) << pattern;
  }
  for (const char* pattern : {"param:token", "env:timestamp", "returns"}) {
    EXPECT_THAT(FaultOfSink(pattern), HasSubstr("a sink is `return`")) << pattern;
  }
}

}  // namespace
}  // namespace sandglass
