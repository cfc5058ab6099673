#include "server/service/compile_job.h"

#include <exception>
#include <set>
#include <utility>

#include "core/safescript/transpiler.h"
#include "server/service/from_wire.h"
#include "server/service/to_wire.h"

namespace sandglass::server {
namespace {

// Programs up to this size are described within an ordinary slice.
constexpr size_t kQuickProgramBytes = 128 << 10;

Result<const safescript::Signature*> SignatureOf(const Program& program,
                                                 const std::string& function) {
  const Result<uint32_t> index = program.linked().FindFunction(function);
  if (!index.ok()) return index.failure();
  if (!program.signatures().ok()) return program.signatures().failure();
  return &(*program.signatures())[*index];
}

Result<std::string> Render(const Program& program, const std::string& function, int rendering) {
  using safescript::TargetLanguage;
  switch (rendering) {
    case v1::RENDERING_DOCS:
      return program.linked().SkillDocs();
    case v1::RENDERING_TYPESCRIPT:
      return safescript::Transpile(program.linked(), TargetLanguage::kTypeScript, function);
    case v1::RENDERING_PYTHON:
      return safescript::Transpile(program.linked(), TargetLanguage::kPython, function);
    case v1::RENDERING_MERMAID:
    case v1::RENDERING_DOT: {
      const auto signature = SignatureOf(program, function);
      if (!signature.ok()) return signature.failure();
      return rendering == v1::RENDERING_DOT ? ToDot(**signature) : ToMermaid(**signature);
    }
    default:
      return Failure{.code = ErrorCode::kArgument, .message = "A rendering has no known kind."};
  }
}

}  // namespace

CompileJob::CompileJob(std::shared_ptr<Tenant> tenant,
                       std::shared_ptr<const TenantSettings> settings, v1::CompileRequest request,
                       Callback callback)
    : Actor(tenant->node().scheduler),
      tenant_(std::move(tenant)),
      settings_(std::move(settings)),
      request_(std::move(request)),
      footprint_(std::in_place, *tenant_, request_.ByteSizeLong()),
      loader_(*request_.mutable_program(), settings_->run),
      callback_(std::move(callback)) {}

std::optional<Lane> CompileJob::Act(const Slice& slice) {
  if (!footprint_) return std::nullopt;
  const std::optional<Lane> next = loader_.Advance(*tenant_, slice, *this);
  if (!loader_.outcome()) {
    // Nothing else owns a job that waits for another's compile.
    self_ = shared_from_this();
    return next;
  }

  const Result<ProgramPtr>& program = *loader_.outcome();
  if (program.ok() && !Allows(slice.lane, Lane::kUnbroken) &&
      ((*program)->size_bytes() > kQuickProgramBytes || !request_.renderings().empty())) {
    return Lane::kUnbroken;
  }

  v1::CompileResponse response;
  std::optional<Failure> failure;
  try {
    failure = program.ok() ? Describe(**program, response) : program.failure();
  } catch (const std::exception& error) {
    failure = Failure{.code = ErrorCode::kInternal, .message = error.what()};
  }
  if (failure) {
    ConcealIfInternal(*failure, slice.worker, tenant_->node().observer);
    Write(*failure, response.mutable_failure());
  }
  loader_.outcome().reset();
  footprint_.reset();
  self_.reset();
  callback_(std::move(response));
  return std::nullopt;
}

std::optional<Failure> CompileJob::Describe(const Program& program, v1::CompileResponse& response) {
  response.set_program_id(loader_.id());
  response.set_cached(loader_.was_cached());
  Result<RunOptions> options =
      TakeAuthority(*request_.mutable_host_functions(),
                    request_.has_policy() ? &request_.policy() : nullptr, *settings_);
  if (!options.ok()) return options.failure();
  options->function = request_.function();

  if (program.language() == Language::kSafescript) {
    if (std::optional<Failure> failure = DescribeSafescript(program, response)) return failure;
    if (!response.has_safescript()) return std::nullopt;
  } else if (request_.renderings().empty()) {
    Write(program.Describe(options->host_functions), response.mutable_sandscript());
  } else {
    return Failure{.code = ErrorCode::kArgument, .message = "Only Safescript has renderings."};
  }

  std::optional<Failure> refusal = program.Check(*options);
  if (!refusal || refusal->code != ErrorCode::kPolicy) return refusal;
  Write(*refusal, response.mutable_policy_refusal());
  return std::nullopt;
}

std::optional<Failure> CompileJob::DescribeSafescript(const Program& program,
                                                      v1::CompileResponse& response) {
  response.set_normalized_hash(program.linked().Hash());
  if (program.linked().function_count() > 0 || !request_.function().empty()) {
    const auto entry = SignatureOf(program, request_.function());
    if (!entry.ok()) return entry.failure();
    Write(**entry, response.mutable_safescript());
    if (request_.all_functions()) {
      for (const auto& signature : *program.signatures())
        Write(signature, response.add_functions());
    }
  }

  std::set<int> rendered;
  for (const int rendering : request_.renderings()) {
    if (!rendered.insert(rendering).second) {
      return Failure{.code = ErrorCode::kArgument, .message = "A rendering was asked for twice."};
    }
    Result<std::string> text = Render(program, request_.function(), rendering);
    if (!text.ok()) return text.failure();
    response.add_renderings(*std::move(text));
  }
  return std::nullopt;
}

}  // namespace sandglass::server
