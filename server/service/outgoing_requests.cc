#include "server/service/outgoing_requests.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <utility>

#include "core/base/patterns.h"
#include "server/egress/http_call.h"

namespace sandglass::server {
namespace {

// OpenSSL's, Asio's and Beast's buffers. Counting them also bounds a tenant's sockets.
constexpr uint64_t kConnectionBytes = 128 << 10;
constexpr uint64_t kBytesPerWake = 256 << 10;

void Wake(const std::weak_ptr<Actor>& actor) {
  if (const auto waiting = actor.lock()) waiting->Wake();
}

// Unlike in a policy, a pattern must match the whole host.
bool IsListed(const std::string& host, const std::vector<std::string>& patterns) {
  const std::string lower_host = absl::AsciiStrToLower(host);
  return std::any_of(patterns.begin(), patterns.end(), [&](const std::string& pattern) {
    return MatchesPattern(absl::AsciiStrToLower(pattern), lower_host);
  });
}

}  // namespace

OutgoingRequests::OutgoingRequests(egress::HttpsClient& client, const EgressSettings& settings,
                                   const RunQuotas& quotas, std::weak_ptr<Actor> actor)
    : client_(client), settings_(settings), quotas_(quotas), actor_(std::move(actor)) {}

OutgoingRequests::~OutgoingRequests() {
  for (const auto& [call_id, cancel] : under_way_) cancel();
}

OutgoingRequests::Taken OutgoingRequests::Offer(const HostCall& call) {
  if (call.name != "httpRequest") return Taken::kNo;
  Result<egress::HttpRequest> request = egress::RequestOfCall(call.args_json);
  if (!request.ok() || !IsListed(request->host, settings_.hosts)) return Taken::kNo;
  if (call.repeated && request->method != "GET") return Taken::kOutcomeUnknown;

  request->allowed_networks = settings_.private_networks;
  request->max_response_bytes = std::min(quotas_.reply_bytes, quotas_.memory_bytes);
  request->admit_body = BodyCounter(call.id);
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
      Wake(actor);
    };
    under_way_[held.call_id] = client_.Send(std::move(held.request), std::move(on_end));
  }
}

// The run's quota is enforced here, as bytes arrive. The limits that runs share are enforced by the
// execution, which is woken for that.
std::function<bool(size_t)> OutgoingRequests::BodyCounter(uint64_t call_id) const {
  return [mailbox = mailbox_, actor = actor_, call_id, quota = quotas_.memory_bytes](size_t more) {
    std::unique_lock lock(mailbox->mutex);
    mailbox->body_bytes[call_id] += more;
    const uint64_t total = mailbox->all_body_bytes += more;
    lock.unlock();
    if (total / kBytesPerWake != (total - more) / kBytesPerWake) Wake(actor);
    return total <= quota;
  };
}

std::optional<Result<Reply>> OutgoingRequests::TakeEnded() {
  std::unique_lock lock(mailbox_->mutex);
  if (mailbox_->ended.empty()) return std::nullopt;
  const auto [call_id, response] = std::move(mailbox_->ended.front());
  mailbox_->ended.pop_front();
  if (const auto body = mailbox_->body_bytes.extract(call_id)) {
    mailbox_->all_body_bytes -= body.mapped();
  }
  lock.unlock();

  under_way_.erase(call_id);
  if (response.ok()) return Reply{.call_id = call_id, .text = egress::ReplyJson(*response)};
  if (response.failure().code != ErrorCode::kRuntime) return response.failure();
  return Reply{.call_id = call_id, .is_error = true, .text = response.failure().message};
}

bool OutgoingRequests::has_ended() const {
  const std::lock_guard lock(mailbox_->mutex);
  return !mailbox_->ended.empty();
}

uint64_t OutgoingRequests::bytes() const {
  const std::lock_guard lock(mailbox_->mutex);
  return under_way_.size() * kConnectionBytes + mailbox_->all_body_bytes;
}

}  // namespace sandglass::server
