// Composes a built-in op and one of its own into a Safescript program, and runs it.

#include "core/safescript/pipeline.h"

#include <iostream>

#include "core/session/program.h"
#include "core/session/run_with_ops.h"

namespace safescript = sandglass::safescript;

int main() {
  safescript::OpRegistry ops;
  ops.Register({.name = "Crm.find", .fields = {"name"}}, [](std::string_view /*fields_json*/) {
    return sandglass::Result<std::string>(R"({"id": 7})");
  });

  safescript::Pipeline pipeline;
  const auto name = pipeline.Call("stringLower", {{"text", pipeline.Input("name", "string")}});
  const auto found = pipeline.Call("Crm.find", {{"name", name}});
  const auto sources = pipeline.Finish(pipeline.Field(found, "id"), ops);
  if (!sources.ok()) return 1;

  const auto program = sandglass::Program::Compile(
      {.language = sandglass::Language::kSafescript, .text = sources->entry, .ops = sources->ops});
  if (!program.ok()) return 1;
  std::cout << (*program)->signatures()->front().tools.front() << "\n";  // Crm.find

  sandglass::Pools pools;
  const auto result =
      RunWithOps(*program, {.args_json = R"({"name": "Ada"})"}, ops, pools, /*now_ms=*/0);
  if (!result.ok()) return 1;
  std::cout << *result << "\n";  // 7
}
