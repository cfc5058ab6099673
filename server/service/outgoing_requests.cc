#include "server/service/outgoing_requests.h"

#include <algorithm>
#include <utility>

#include "server/egress/http_call.h"

namespace sandglass::server {

OutgoingRequests::OutgoingRequests(egress::HttpsClient& client, const EgressSettings& settings,
                                   const RunQuotas& quotas, std::weak_ptr<Actor> actor)
    : client_(client), settings_(settings), quotas_(quotas), actor_(std::move(actor)) {}

OutgoingRequests::~OutgoingRequests() {
  for (const auto& [call_id, cancel] : under_way_) cancel();
}

OutgoingRequests::Taken OutgoingRequests::Offer(const HostCall& call) {
  if (call.name != "httpRequest") return Taken::kNo;
  Result<egress::HttpRequest> request = egress::RequestOfCall(call.args_json);
  const auto matches = [&](const std::string& pattern) {
    return MatchesHostPattern(pattern, request->host);
  };
  if (!request.ok() || std::none_of(settings_.hosts.begin(), settings_.hosts.end(), matches)) {
    return Taken::kNo;
  }
  if (call.repeated && request->method != "GET") return Taken::kOutcomeUnknown;

  request->allowed_networks = settings_.private_networks;
  request->max_response_bytes = std::min(quotas_.reply_bytes, quotas_.memory_bytes);
  held_.push_back({call.id, *std::move(request)});
  return Taken::kYes;
}

void OutgoingRequests::Send() {
  for (Held& held : std::exchange(held_, {})) {
    auto on_end = [mailbox = mailbox_, actor = actor_,
                   call_id = held.call_id](Result<egress::HttpResponse> response) {
      {
        const std::lock_guard lock(mailbox->mutex);
        mailbox->ended.push_back({call_id, std::move(response)});
      }
      if (const auto waiting = actor.lock()) waiting->Wake();
    };
    under_way_[held.call_id] = client_.Send(std::move(held.request), std::move(on_end));
  }
}

std::vector<Result<Reply>> OutgoingRequests::TakeEnded() {
  std::unique_lock lock(mailbox_->mutex);
  const std::vector<Ended> ended = std::exchange(mailbox_->ended, {});
  lock.unlock();

  std::vector<Result<Reply>> replies;
  for (const auto& [call_id, response] : ended) {
    under_way_.erase(call_id);
    if (response.ok()) {
      replies.emplace_back(Reply{.call_id = call_id, .text = egress::ReplyJson(*response)});
    } else if (response.failure().code == ErrorCode::kRuntime) {
      replies.emplace_back(
          Reply{.call_id = call_id, .is_error = true, .text = response.failure().message});
    } else {
      replies.emplace_back(response.failure());
    }
  }
  return replies;
}

}  // namespace sandglass::server
