// Is fuel honest? For each case, under the default quotas: the CPU time of a unit of fuel, the
// longest stretch without a pause, and the process's real memory. Fails if one misses an aim, or if
// a built-in or an op has no case.
//
//   fuel_bench         From the project's root. Prints the cases that come near an aim.
//   fuel_bench TEXT    Measures and prints each case whose name holds TEXT. For generated cases it
//                      begins with a built-in ("Array#at"), "large VALUE" or "Safescript".
//
// SANDGLASS_FUEL_JOBS sets how many cases run at a time; by default, one for each core.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <string>
#include <thread>

#include "bench/fuel/cases.h"
#include "tests/core/support/test_embedder.h"

namespace sandglass::fuel {
namespace {

// What a process does only once, such as loading ICU's and OpenSSL's tables, is no part of any
// case.
void WarmUp() {
  TestEmbedder embedder;
  Execution script(CompileForTest(R"(
      "é".localeCompare("e"); "é".normalize("NFKD"); /\p{L}/iu.test("é"); new URL("http://é.example");
      (1).toLocaleString("en-US", { notation: "compact" });
      new Date(0).toLocaleDateString("en-US", { era: "long" });)"),
                   {});
  RunToEnd(script, embedder);
  Execution skill(CompileForTest(R"(main = () => {
      pair = generateX25519KeyPair()
      key = x25519DeriveKey({ myPrivateKey: pair.privateKey, theirPublicKey: pair.publicKey })
      return aesEncrypt({ plaintext: "a", key })
    })",
                                 Language::kSafescript),
                  {});
  RunToEnd(skill, embedder);
}

size_t Jobs() {
  const char* jobs = std::getenv("SANDGLASS_FUEL_JOBS");
  return std::max<size_t>(1, jobs ? std::stoul(jobs) : std::thread::hardware_concurrency());
}

bool MeasureAll(const char* filter) {
  WarmUp();
  const Series written = WrittenSandScriptCases();
  Judge judge(filter, Jobs(), written);
  judge.Measure(written);
  MeasureBuiltIns(judge);
  MeasureSafescript(judge);
  return judge.Conclude();
}

}  // namespace
}  // namespace sandglass::fuel

int main(int argc, char** argv) try {
  return sandglass::fuel::MeasureAll(argc > 1 ? argv[1] : "") ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
