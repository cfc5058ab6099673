#include "server/service/service.h"

#include <algorithm>
#include <utility>

#include "server/service/compile_job.h"
#include "server/service/to_wire.h"

namespace sandglass::server {
namespace {

// The same whether a key is missing, wrong or revoked.
constexpr std::string_view kUnauthenticatedMessage =
    "This server knows no such API key or client certificate. A key goes in the metadata, as "
    "`authorization: Bearer KEY`.";

}  // namespace

Service::~Service() {
  for (const auto& stream : Streams()) stream->Close(CallEnd::kCancelled, "");
  node_.alarms.Stop();
  node_.scheduler.Stop();
}

void Service::Configure(std::vector<TenantSettings> settings) {
  // Equal parts of a quarter of the node, so that no tenant's cache can push out another's.
  const uint64_t cache_share_bytes =
      node_.options.memory_bytes / 4 / std::max<size_t>(settings.size(), 1);

  std::unique_lock lock(mutex_);
  auto previous = std::exchange(tenants_, {});
  by_api_key_hash_.clear();
  by_client_name_.clear();
  anonymous_.reset();
  for (TenantSettings& own : settings) {
    std::shared_ptr<Tenant> tenant = previous[own.name];
    if (!tenant) tenant = std::make_shared<Tenant>(node_, own.name);
    tenants_[own.name] = tenant;
    for (const std::string& hash : own.api_key_hashes) by_api_key_hash_[hash] = tenant;
    for (const std::string& name : own.client_names) by_client_name_[name] = tenant;
    if (own.anonymous) anonymous_ = tenant;
    tenant->Configure(std::move(own), cache_share_bytes);
  }

  std::vector<std::shared_ptr<Stream>> revoked;
  for (const auto& [id, open] : streams_) {
    if (Authenticate(open.caller).get() != &open.stream->tenant()) revoked.push_back(open.stream);
  }
  lock.unlock();
  for (const auto& stream : revoked) {
    stream->Close(CallEnd::kUnauthenticated, kUnauthenticatedMessage);
  }
}

std::vector<std::shared_ptr<Tenant>> Service::Tenants() const {
  std::vector<std::shared_ptr<Tenant>> tenants;
  const std::lock_guard lock(mutex_);
  for (const auto& [name, tenant] : tenants_) tenants.push_back(tenant);
  return tenants;
}

std::shared_ptr<Tenant> Service::Authenticate(const Caller& caller) const {
  if (caller.api_key_hash) {
    const auto found = by_api_key_hash_.find(*caller.api_key_hash);
    return found == by_api_key_hash_.end() ? nullptr : found->second;
  }
  for (const std::string& name : caller.client_names) {
    if (const auto found = by_client_name_.find(name); found != by_client_name_.end()) {
      return found->second;
    }
  }
  return anonymous_;
}

void Service::Compile(const Caller& caller, v1::CompileRequest request, Worker& worker,
                      UnaryCallback<v1::CompileResponse> callback) {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<Tenant> tenant = Authenticate(caller);
  lock.unlock();
  if (!tenant) {
    node_.observer.OnCallEnded(CallEnd::kUnauthenticated);
    return callback(CallEnd::kUnauthenticated, kUnauthenticatedMessage, {});
  }

  auto respond = [this, callback = std::move(callback)](v1::CompileResponse response) {
    node_.observer.OnCallEnded(CallEnd::kOk);
    callback(CallEnd::kOk, "", std::move(response));
  };
  const TimePoint now = Clock::now();
  std::shared_ptr<const TenantSettings> settings = tenant->settings();
  if (const std::optional<Refusal> refusal = tenant->Admit(*settings, now)) {
    v1::CompileResponse response;
    Write(*refusal, response.mutable_failure());
    return respond(std::move(response));
  }
  const auto job = std::make_shared<CompileJob>(tenant, std::move(settings), std::move(request),
                                                std::move(respond));
  if (job->Rouse()) node_.scheduler.RunOrSubmit({job}, worker, now);
}

std::shared_ptr<Stream> Service::Run(Caller caller, v1::RunRequest& request, Worker& worker,
                                     UnaryCallback<v1::RunResponse> callback) {
  const std::shared_ptr<Stream> stream =
      Open(std::move(caller), std::make_shared<RunCollector>(std::move(callback)), CallKind::kRun);
  if (stream) {
    v1::ExecuteRequest start = TakeStart(request);
    stream->Receive(start, worker, Input::kEnds);
  }
  return stream;
}

std::shared_ptr<Stream> Service::Execute(Caller caller, std::shared_ptr<Transport> transport) {
  return Open(std::move(caller), std::move(transport), CallKind::kExecute);
}

std::shared_ptr<Stream> Service::Open(Caller caller, std::shared_ptr<Transport> transport,
                                      CallKind kind) {
  const bool is_execute = kind == CallKind::kExecute;
  std::unique_lock lock(mutex_);
  const std::shared_ptr<Tenant> tenant = Authenticate(caller);
  if (!tenant || (is_execute && !tenant->AddStream(*tenant->settings()))) {
    lock.unlock();
    const CallEnd end = tenant ? CallEnd::kTooManyStreams : CallEnd::kUnauthenticated;
    node_.observer.OnCallEnded(end);
    transport->Finish(end, tenant ? "The limit `streams` has been reached: share a stream."
                                  : kUnauthenticatedMessage);
    return nullptr;
  }

  const uint64_t id = ++last_stream_id_;
  StreamOptions options{.id = id,
                        .trace_id = std::move(caller.trace_id),
                        .times_out = is_execute && !caller.in_process,
                        .drains = is_execute};
  options.on_finished = [this, id, counted = is_execute ? tenant.get() : nullptr] {
    if (counted != nullptr) counted->RemoveStream();
    Forget(id);
  };
  auto stream = std::make_shared<Stream>(tenant, std::move(transport), std::move(options));
  streams_.emplace(id, OpenStream{stream, std::move(caller)});
  const std::optional<TimePoint> grace_end = grace_end_;
  lock.unlock();

  stream->Begin();
  if (grace_end) stream->Drain(*grace_end);
  return stream;
}

void Service::Forget(uint64_t stream_id) {
  decltype(streams_)::node_type forgotten;  // Freed after the lock is released.
  const std::lock_guard lock(mutex_);
  forgotten = streams_.extract(stream_id);
  if (streams_.empty()) idle_.notify_all();
}

std::vector<std::shared_ptr<Stream>> Service::Streams() const {
  std::vector<std::shared_ptr<Stream>> streams;
  const std::lock_guard lock(mutex_);
  for (const auto& [id, open] : streams_) streams.push_back(open.stream);
  return streams;
}

void Service::BeginDrain(TimePoint grace_end) {
  {
    const std::lock_guard lock(mutex_);
    grace_end_ = grace_end;
    node_.draining = true;
  }
  for (const auto& stream : Streams()) stream->Drain(grace_end);
}

bool Service::AwaitIdle(TimePoint deadline) {
  std::unique_lock lock(mutex_);
  return idle_.wait_until(lock, deadline, [this] { return streams_.empty(); });
}

void Service::AbortExecutions() {
  for (const auto& stream : Streams()) stream->AbortExecutions();
}

}  // namespace sandglass::server
