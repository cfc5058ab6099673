// The `httpRequest`s that the server sends for one execution.

#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "core/session/embedder.h"
#include "server/egress/https_client.h"
#include "server/service/actor.h"
#include "server/tenants/settings.h"

namespace sandglass::server {

// For the execution's thread. Destroying it cancels the requests that are under way.
class OutgoingRequests {
 public:
  enum class Taken : uint8_t {
    kNo,  // The call is the caller's to answer.
    kYes,
    kOutcomeUnknown,  // An earlier run may have sent it, and it is not safe to send twice.
  };

  // `actor` is woken when a request has ended, and as `bytes` grows. The arguments must outlive
  // this.
  OutgoingRequests(egress::HttpsClient& client, const EgressSettings& settings,
                   const RunQuotas& quotas, std::weak_ptr<Actor> actor);
  ~OutgoingRequests();

  // Takes the call if the tenant's settings let the server send it, and holds it until Send.
  Taken Offer(const HostCall& call);
  bool has_held() const { return !held_.empty(); }
  void Send();

  // The next request that has ended, if any has. One that could not be completed is an error that
  // the program sees; a refusal or an exceeded limit is a failure.
  std::optional<Result<Reply>> TakeEnded();
  bool has_ended() const;
  // The memory of the connections, and of the bodies that have not been taken.
  uint64_t bytes() const;
  bool idle() const { return held_.empty() && under_way_.empty(); }

 private:
  struct Held {
    uint64_t call_id;
    egress::HttpRequest request;
  };
  struct Ended {
    uint64_t call_id;
    Result<egress::HttpResponse> response;
  };
  // Shared with the client's thread.
  struct Mailbox {
    std::mutex mutex;
    std::deque<Ended> ended;
    std::map<uint64_t, uint64_t> body_bytes;  // By call.
    uint64_t all_body_bytes = 0;
  };

  std::function<bool(size_t)> BodyCounter(uint64_t call_id) const;

  egress::HttpsClient& client_;
  const EgressSettings& settings_;
  const RunQuotas& quotas_;
  const std::weak_ptr<Actor> actor_;
  const std::shared_ptr<Mailbox> mailbox_ = std::make_shared<Mailbox>();
  std::vector<Held> held_;
  std::map<uint64_t, egress::HttpsClient::Canceller> under_way_;
};

}  // namespace sandglass::server
