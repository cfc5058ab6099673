// Checks the protocol's messages and turns them into the core's types. Those named Take move the
// large texts out of their message.

#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/session/program.h"
#include "sandglass/v1/executor.pb.h"
#include "server/tenants/settings.h"

namespace sandglass::server {

inline constexpr uint32_t kSnapshotVersion = 1;

Result<ProgramSource> TakeSource(v1::Program& program);

// The tenant's quotas, lowered as the request asks.
RunQuotas QuotasOf(const v1::Quotas& requested, const TenantSettings& tenant);

// With the host functions and with both policies: what Program::Check needs besides a function.
Result<RunOptions> TakeAuthority(google::protobuf::RepeatedPtrField<v1::HostFunction>& functions,
                                 const v1::Policy* policy, const TenantSettings& tenant);
// All but the random seed, for a `start` or a `resume` frame.
Result<RunOptions> TakeRunOptions(v1::ClientFrame& frame, const RunQuotas& quotas,
                                  const TenantSettings& tenant);

Reply TakeReply(v1::Reply& reply);

// The Start of a `start` or a `resume` frame.
v1::Start& StartOf(v1::ClientFrame& frame);

// The trace id in a W3C `traceparent`, or empty if that is malformed.
std::string_view TraceIdOf(std::string_view traceparent);

}  // namespace sandglass::server
