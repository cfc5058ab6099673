#include "server/service/from_wire.h"

#include <algorithm>
#include <utility>

#include "core/base/policy_faults.h"
#include "core/session/host_bindings.h"
#include "server/service/program_loader.h"

namespace sandglass::server {
namespace {

constexpr size_t kMaxPolicyBytes = 64 << 10;

Failure ArgumentFailure(std::string message) {
  return {.code = ErrorCode::kArgument, .message = std::move(message)};
}

std::vector<std::string> Strings(const google::protobuf::RepeatedPtrField<std::string>& field) {
  return {field.begin(), field.end()};
}

Failure PolicyFault(const std::string& fault) {
  return ArgumentFailure("In the policy, " + fault + ".");
}

Result<Policy> PolicyOf(const v1::Policy& wire) {
  if (wire.ByteSizeLong() > kMaxPolicyBytes) {
    return Failure{
        .code = ErrorCode::kLimit,
        .message = "A policy may have at most " + std::to_string(kMaxPolicyBytes) + " bytes."};
  }
  Policy policy;
  if (wire.has_hosts()) policy.allowed_hosts = Strings(wire.hosts().names());
  if (wire.has_tools()) policy.allowed_tools = Strings(wire.tools().names());
  for (const v1::Secret& secret : wire.secrets()) {
    policy.secrets.push_back({secret.parameter(), Strings(secret.hosts())});
    if (const auto fault = FindFault(policy.secrets.back())) return PolicyFault(*fault);
  }
  for (const v1::Flow& flow : wire.forbidden_flows()) {
    policy.forbidden_flows.push_back({flow.source(), flow.sink()});
    if (const auto fault = FindFault(policy.forbidden_flows.back())) return PolicyFault(*fault);
  }
  if (wire.has_max_complexity_degree()) policy.max_complexity_degree = wire.max_complexity_degree();
  return policy;
}

Failure SnapshotFailure(std::string message) {
  return {.code = ErrorCode::kSnapshot, .message = std::move(message)};
}

Result<Replay> TakeReplay(v1::Snapshot& snapshot, const RunQuotas& quotas) {
  Replay replay;
  replay.journal.reserve(snapshot.journal_size());
  for (v1::JournalEntry& entry : *snapshot.mutable_journal()) {
    if (entry.kind() == v1::JOURNAL_KIND_UNSPECIFIED || !v1::JournalKind_IsValid(entry.kind())) {
      return SnapshotFailure("The snapshot is damaged: its journal has an entry of unknown kind.");
    }
    if (auto failure = CheckSourceSize(entry.text().size(), quotas)) return *failure;
    replay.journal.push_back(
        {static_cast<JournalKind>(entry.kind()), entry.subject(), entry.value(), entry.text()});
  }
  replay.replies.reserve(snapshot.replies_size());
  for (v1::Reply& reply : *snapshot.mutable_replies()) replay.replies.push_back(TakeReply(reply));
  return replay;
}

std::optional<Failure> CheckVersion(const v1::Snapshot& snapshot) {
  if (snapshot.version() == kSnapshotVersion) return std::nullopt;
  return SnapshotFailure("The snapshot has version " + std::to_string(snapshot.version()) +
                         ", and this server reads only version " +
                         std::to_string(kSnapshotVersion) + ".");
}

}  // namespace

Result<ProgramSource> TakeSource(v1::Program& program) {
  ProgramSource source{.text = std::move(*program.mutable_source())};
  if (program.language() == v1::LANGUAGE_SANDSCRIPT) {
    if (!program.modules().empty() || !program.custom_ops().empty()) {
      return ArgumentFailure("SandScript has no modules or custom ops: declare host functions.");
    }
    source.typescript = program.typescript();
    return source;
  }
  if (program.language() != v1::LANGUAGE_SAFESCRIPT) {
    return ArgumentFailure(
        "The program needs an `id`, or a `source` with a `language`: LANGUAGE_SANDSCRIPT or "
        "LANGUAGE_SAFESCRIPT.");
  }
  source.language = Language::kSafescript;
  for (v1::Module& module : *program.mutable_modules()) {
    if (!source.modules.emplace(module.name(), std::move(*module.mutable_source())).second) {
      return ArgumentFailure("The module `" + module.name() + "` was sent twice.");
    }
  }
  for (const v1::CustomOp& op : program.custom_ops()) {
    source.ops.push_back({op.name(), Strings(op.fields()), Strings(op.static_fields()),
                          op.memory_bytes(), op.runtime_ms(), op.disk_bytes()});
  }
  return source;
}

RunQuotas QuotasOf(const v1::Quotas& requested, const TenantSettings& tenant) {
  RunQuotas quotas = tenant.run;
#define V(name, default_value, description)                                                    \
  if (requested.has_##name() && (tenant.may_raise_quotas || requested.name() < quotas.name)) { \
    quotas.name = requested.name();                                                            \
  }
  SANDGLASS_RUN_QUOTAS(V)
#undef V
  return quotas;
}

Result<RunOptions> TakeAuthority(google::protobuf::RepeatedPtrField<v1::HostFunction>& functions,
                                 const v1::Policy* policy, const TenantSettings& tenant) {
  if (static_cast<size_t>(functions.size()) > kMaxHostFunctions) {
    return Failure{.code = ErrorCode::kLimit,
                   .message = "At most " + std::to_string(kMaxHostFunctions) +
                              " host functions may be declared."};
  }
  RunOptions options;
  options.host_functions.reserve(functions.size());
  for (v1::HostFunction& function : functions) {
    options.host_functions.push_back(
        {std::move(*function.mutable_name()), function.returns_promise()});
  }
  if (tenant.policy) options.policies.push_back(tenant.policy);
  if (policy != nullptr) {
    Result<Policy> own = PolicyOf(*policy);
    if (!own.ok()) return own.failure();
    options.policies.push_back(std::make_shared<const Policy>(*std::move(own)));
  }
  return options;
}

Result<RunOptions> TakeRunOptions(v1::ClientFrame& frame, const RunQuotas& quotas,
                                  const TenantSettings& tenant) {
  if (frame.has_resume()) {
    if (auto failure = CheckVersion(frame.resume())) return *failure;
  }
  v1::Start& start = StartOf(frame);
  Result<RunOptions> options = TakeAuthority(
      *start.mutable_host_functions(), start.has_policy() ? &start.policy() : nullptr, tenant);
  if (!options.ok()) return options;
  options->args_json = std::move(*start.mutable_args_json());
  options->function = start.function();
  options->quotas = quotas;
  options->journal = start.journal();
  options->refuse_warnings = start.refuse_warnings();

  // A run that was moved before it began has nothing to replay.
  if (frame.resume().journal_size() + frame.resume().replies_size() > 0) {
    Result<Replay> replay = TakeReplay(*frame.mutable_resume(), quotas);
    if (!replay.ok()) return replay.failure();
    options->replay = *std::move(replay);
  }
  return options;
}

Reply TakeReply(v1::Reply& reply) {
  const bool is_error = reply.has_error();
  return {reply.call_id(), is_error,
          std::move(is_error ? *reply.mutable_error() : *reply.mutable_value_json())};
}

v1::Start& StartOf(v1::ClientFrame& frame) {
  return frame.has_resume() ? *frame.mutable_resume()->mutable_start() : *frame.mutable_start();
}

std::string_view TraceIdOf(std::string_view traceparent) {
  constexpr std::string_view kForm = "vv-tttttttttttttttttttttttttttttttt-pppppppppppppppp-ff";
  if (traceparent.size() < kForm.size()) return {};
  for (size_t i = 0; i < kForm.size(); ++i) {
    const char c = traceparent[i];
    const bool is_digit = (c >= '0' && c <= '9') || (c >= 'a' && c <= 'f');
    if (kForm[i] == '-' ? c != '-' : !is_digit) return {};
  }
  return traceparent.substr(kForm.find('t'), std::count(kForm.begin(), kForm.end(), 't'));
}

}  // namespace sandglass::server
