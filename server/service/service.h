// The Executor service, apart from any network: it knows the tenants, and opens their calls.

#pragma once

#include <condition_variable>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "server/service/node.h"
#include "server/service/stream.h"
#include "server/service/tenant.h"
#include "server/service/unary_run.h"

namespace sandglass::server {

// What a call says of who made it.
struct Caller {
  std::optional<std::string> api_key_hash;
  std::vector<std::string> client_names;  // From a certificate that has been verified.
  std::string trace_id;
  bool in_process = false;  // Its streams never time out.
};

// Any thread. Callbacks and transports are called on any thread, perhaps before the call returns.
class Service {
 public:
  // There is no tenant until Configure. `observer` must outlive the service.
  Service(NodeOptions options, Observer& observer) : node_(std::move(options), observer) {}
  // Ends every call. Transports must by then have completed their writes.
  ~Service();

  // Replaces the tenants. One that stays keeps its cache, budgets and runs. A call whose caller no
  // longer belongs to its tenant is ended.
  void Configure(std::vector<TenantSettings> settings);
  std::vector<std::shared_ptr<Tenant>> Tenants() const;

  void Compile(const Caller& caller, v1::CompileRequest request, Worker& worker,
               UnaryCallback<v1::CompileResponse> callback);
  // Returns the stream to close if the call is cancelled, or null if it was refused.
  std::shared_ptr<Stream> Run(Caller caller, v1::RunRequest& request, Worker& worker,
                              UnaryCallback<v1::RunResponse> callback);
  // Returns null if the call was refused, and the transport has then been finished.
  std::shared_ptr<Stream> Execute(Caller caller, std::shared_ptr<Transport> transport);

  // Drains every Execute stream, present or future. Unary calls are served for as long as they
  // come.
  void BeginDrain(TimePoint grace_end);
  // Returns whether every Run and Execute call has ended by `deadline`.
  bool AwaitIdle(TimePoint deadline);
  // Fails every execution with `unavailable`.
  void AbortExecutions();

  Node& node() { return node_; }

 private:
  struct OpenStream {
    std::shared_ptr<Stream> stream;
    Caller caller;
  };
  using TenantMap = std::unordered_map<std::string, std::shared_ptr<Tenant>>;
  enum class CallKind : bool { kRun, kExecute };

  std::shared_ptr<Stream> Open(Caller caller, std::shared_ptr<Transport> transport, CallKind kind);
  void Forget(uint64_t stream_id);
  std::vector<std::shared_ptr<Stream>> Streams() const;
  // Needs the lock. Null if the caller belongs to no tenant.
  std::shared_ptr<Tenant> Authenticate(const Caller& caller) const;

  Node node_;

  mutable std::mutex mutex_;  // Guards the rest.
  std::map<std::string, std::shared_ptr<Tenant>> tenants_;
  TenantMap by_api_key_hash_;
  TenantMap by_client_name_;
  std::shared_ptr<Tenant> anonymous_;
  std::unordered_map<uint64_t, OpenStream> streams_;
  uint64_t last_stream_id_ = 0;
  std::optional<TimePoint> grace_end_;
  std::condition_variable idle_;
};

}  // namespace sandglass::server
