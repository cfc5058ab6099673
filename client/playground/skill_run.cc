#include <condition_variable>
#include <map>
#include <mutex>
#include <optional>

#include "client/playground/activity.h"

namespace sandglass::playground {
namespace {

class SkillRun : public Activity {
 public:
  SkillRun(client::Client& client, v1::Start start) {
    // Declaring it keeps requests on the page, even where a server would send them.
    start.add_host_functions()->set_name("httpRequest");
    client::RunSpec spec{.start = std::move(start)};
    spec.on_other_call = [this](const v1::Call& call, const client::RunHandle&) {
      const std::lock_guard lock(mutex_);
      calls_[call.call_id()] = call;
      changed_.notify_all();
    };
    run_ = client.Start(std::move(spec), [this](client::Outcome outcome) {
      const std::lock_guard lock(mutex_);
      outcome_ = std::move(outcome);
      calls_.clear();
      changed_.notify_all();
    });
  }

  ~SkillRun() override {
    run_.Cancel();
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return outcome_.has_value(); });
  }

  void Advance(const Move&) override {}
  void Back() override {}

  void Answer(const v1::Reply& reply) override {
    const std::lock_guard lock(mutex_);
    if (calls_.erase(reply.call_id()) > 0) run_.Answer(reply);
  }

  void Describe(JsonObjectWriter& view) override {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return outcome_ || !calls_.empty(); });
    v1::SessionState state;
    for (const auto& [id, call] : calls_) *state.add_requests() = call;
    v1::RunResult result;
    result.set_status(v1::SESSION_STATUS_FFI);
    if (outcome_) {
      result.set_status(outcome_->ok() ? v1::SESSION_STATUS_DONE : v1::SESSION_STATUS_ERROR);
      result.set_value_text(outcome_->result_json);
      if (outcome_->failure) *result.mutable_error() = *outcome_->failure;
      *state.mutable_usage() = outcome_->usage;
    }
    view.Json("state", ToJson(state)).Json("run", ToJson(result));
  }

 private:
  client::RunHandle run_;

  std::mutex mutex_;
  // Guarded by mutex_.
  std::map<uint64_t, v1::Call> calls_;
  std::optional<client::Outcome> outcome_;

  std::condition_variable changed_;
};

}  // namespace

std::unique_ptr<Activity> RunSkill(client::Client& client, v1::Start start) {
  return std::make_unique<SkillRun>(client, std::move(start));
}

}  // namespace sandglass::playground
