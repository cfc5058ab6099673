// What a Safescript function can do, known without running it.
//
// Sources are labelled `param:NAME`, `host:NAME`, `tool:NAME`, `env:timestamp` and
// `env:randomBytes`. Sinks are labelled `host:NAME`, `tool:NAME` and `return`.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/failure.h"
#include "core/base/policy.h"

namespace sandglass::safescript {

struct Parameter {
  std::string name;
  std::string type_json;     // `"string"`, `{"field":T}` or `[T]`.
  bool declared = false;     // Otherwise the type is a guess, and any argument is accepted.
  std::string default_json;  // Empty if there is no default.
};

struct Flow {
  std::string sink;
  std::vector<std::string> sources;  // Direct ones: a chain of hosts is not closed over.
};

// Lists are in order of discovery.
struct Signature {
  std::string name;
  std::vector<Parameter> params;
  std::string return_type_json;
  std::vector<std::string> hosts;  // In lower case, without subdomains.
  // Those of `hosts` that some request gives a `subdomain`.
  std::vector<std::string> hosts_with_subdomains;
  std::vector<std::string> tools;      // Custom ops.
  std::vector<std::string> env_reads;  // "timestamp", "randomBytes".
  std::vector<Flow> data_flow;         // Each host and tool, and last `return`.
  // Whole numbers. Sums over a call graph can exceed any integer type.
  double memory_bytes = 0;
  double runtime_ms = 0;
  double disk_bytes = 0;
  // A polynomial such as "1 + 2 * param:a * param:b", or "unknown" if it is too large to write.
  std::string complexity;
  std::optional<uint32_t> complexity_degree;  // Absent if unknown.
  // No run makes more host calls than this polynomial, in which `items(SOURCE)` is the length of
  // the longest array in that source and `chars(SOURCE)` the length of its JSON text; for a host
  // or a tool, the greatest over its replies. "unknown" if no polynomial was proven.
  std::string max_host_calls;

  // What reaches the result.
  const std::vector<std::string>& sources() const { return data_flow.back().sources; }
};

// One line. The keys are name, params, returnType, hosts, envReads, dataFlow, sources, memoryBytes,
// runtimeMs, diskBytes, complexity and maxHostCalls, then tools and subdomains if there are any.
std::string ToJson(const Signature& signature);
// The reverse, for clients that are sent a signature; it leaves `declared` and `complexity_degree`
// unset. Nothing if `json` is not what ToJson writes.
std::optional<Signature> SignatureFromJson(std::string_view json);

// Pictures of the flows. Each ends with a line break.
std::string ToMermaid(const Signature& signature);
std::string ToDot(const Signature& signature);

// The first violation, as a `policy` failure that names the whole path of a flow; or a `limit`
// failure if the budget runs out.
std::optional<Failure> CheckPolicy(const Signature& signature, const Policy& policy,
                                   StepBudget& budget);

// The sinks that any of the policies' secrets reaches, directly or not, in sorted order.
std::vector<std::string> SinksOfSecrets(const Signature& signature,
                                        std::span<const std::shared_ptr<const Policy>> policies);

struct SignatureChange {
  bool added = false;       // Or removed.
  std::string description;  // "host evil.io", "source env:timestamp", "flow param:key -> return".
};

// Additions first. Authority grew if there is any.
std::vector<SignatureChange> Diff(const Signature& before, const Signature& after);

}  // namespace sandglass::safescript
