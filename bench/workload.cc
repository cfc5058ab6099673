#include "bench/workload.h"

#include "core/base/json_text.h"
#include "tests/core/support/test_embedder.h"

namespace sandglass {

Workload ReadRequest() {
  const std::string stem = "bench/request/request";
  Workload workload = {.source = ReadTestFile(stem + ".js"),
                       .args_json = ReadTestFile(stem + ".input.json"),
                       .result_json = *FormatJson(ReadTestFile(stem + ".expected.json"))};
  const std::string replies = ReadTestFile(stem + ".host.json");
  const Result<JsonMembers> members = JsonMembers::Of(replies);
  for (const auto& [name, json] : *members) workload.replies[name] = json;
  return workload;
}

}  // namespace sandglass
