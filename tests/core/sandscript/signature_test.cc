#include "core/sandscript/signature.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "core/sandscript/compiler.h"

namespace sandglass::sandscript {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::StartsWith;

ScriptSignature SignatureOf(std::string_view source) {
  const std::vector<std::string> functions = {"Crm.find", "Crm.users.remove", "Mail.send", "ask"};
  return DescribeScript(Compile(source)->global_uses, source, functions);
}

std::string Reach(std::string_view source) {
  const ScriptSignature signature = SignatureOf(source);
  std::string reach;
  for (const std::string& function : signature.host_functions) reach += function + " ";
  return reach + (signature.reads_clock ? "clock " : "") +
         (signature.draws_randomness ? "random " : "");
}

std::vector<std::string> WarningsOf(std::string_view source) {
  std::vector<std::string> texts;
  for (const Failure& warning : SignatureOf(source).warnings) {
    texts.push_back(std::to_string(warning.location.line) + " " + warning.message);
  }
  return texts;
}

TEST(ScriptSignature, ListsWhatIsNamed) {
  EXPECT_EQ(Reach("Math.floor(args.n); Date.parse('2020'); typeof Mail.send"), "");
  EXPECT_EQ(Reach("await Crm.find(1); ask.call(null); () => Crm['find']"), "Crm.find ask ");
  EXPECT_EQ(Reach("globalThis.Mail?.send(Math.random())"), "Mail.send random ");
  EXPECT_EQ(Reach("new Date()"), "clock ");
  EXPECT_EQ(Reach("console.timeEnd()"), "clock ");
  EXPECT_EQ(Reach("console.log(1)"), "");
  EXPECT_EQ(Reach("setTimeout(f, 1)"), "clock ");
  EXPECT_EQ(Reach("const Crm = {}; Crm.find(); (ask) => ask()"), "");
}

TEST(ScriptSignature, ListsAllThatAnEscapedObjectHolds) {
  for (const char* source :
       {"Crm[args.name]()", "const { find } = Crm", "f(Crm)", "Crm.valueOf().find()",
        "Crm.self = function () { return this }", "(Crm ||= 1).find()"}) {
    EXPECT_EQ(Reach(source), "Crm.find Crm.users.remove ") << source;
  }
  EXPECT_EQ(Reach("Object.values(Crm.users)"), "Crm.users.remove ");
  EXPECT_EQ(Reach("Math[args.name]()"), "random ");
  EXPECT_EQ(Reach("globalThis[args.name]"),
            "Crm.find Crm.users.remove Mail.send ask clock random ");
}

TEST(ScriptSignature, WarnsOfUnknownNames) {
  EXPECT_THAT(
      WarningsOf("Crm.fnid(1);\nCrm.fnid(2); crm.find();\nJSNO.parse(totl); Mail.archive()"),
      ElementsAre("1 Crm.fnid is not defined. Did you mean Crm.find?",
                  "2 crm.find is not defined. Did you mean Crm.find?",
                  "3 JSNO.parse is not defined. Did you mean JSON?", "3 totl is not defined.",
                  "3 Mail.archive is not defined."));
  EXPECT_THAT(WarningsOf("total = 1"), ElementsAre("1 total is not defined."));
  EXPECT_THAT(WarningsOf("await fetch(args.url)"),
              ElementsAre(StartsWith("1 fetch is not supported: ")));
}

TEST(ScriptSignature, DoesNotWarnOfWhatIsGuardedOrAdded) {
  EXPECT_THAT(WarningsOf("if (typeof Buffer !== 'undefined') Buffer.from('')"), IsEmpty());
  EXPECT_THAT(WarningsOf("globalThis.cache ||= {}; cache.a = undefined; console.log(NaN)"),
              IsEmpty());
}

}  // namespace
}  // namespace sandglass::sandscript
