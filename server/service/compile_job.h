#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "sandglass/v1/executor.pb.h"
#include "server/service/actor.h"
#include "server/service/program_loader.h"
#include "server/service/tenant.h"

namespace sandglass::server {

// One Compile call that has been admitted.
class CompileJob final : public Actor {
 public:
  using Callback = std::function<void(v1::CompileResponse)>;

  CompileJob(std::shared_ptr<Tenant> tenant, std::shared_ptr<const TenantSettings> settings,
             v1::CompileRequest request, Callback callback);

 private:
  Share& share() override { return tenant_->share(); }
  std::optional<Lane> Act(const Slice& slice) override;
  std::optional<Failure> Describe(const Program& program, v1::CompileResponse& response);
  std::optional<Failure> DescribeSafescript(const Program& program, v1::CompileResponse& response);

  const std::shared_ptr<Tenant> tenant_;
  const std::shared_ptr<const TenantSettings> settings_;
  v1::CompileRequest request_;
  std::optional<Footprint> footprint_;  // Until it has answered.
  ProgramLoader loader_;
  const Callback callback_;
  std::shared_ptr<Actor> self_;
};

}  // namespace sandglass::server
