#include "server/tenants/fleet_budgets.h"

#include <absl/strings/numbers.h>
#include <hiredis/hiredis.h>

#include <cerrno>
#include <cmath>
#include <optional>
#include <utility>

namespace sandglass::server {
namespace {

using namespace std::chrono_literals;

constexpr timeval kTimeout = {.tv_sec = 1};
constexpr Duration kLongestPause = 250ms;
constexpr Duration kShortestPause = 1ms;

// Refills the bucket by Redis's clock, so that the replicas' clocks do not matter, and takes the
// bill from it. The key expires once the bucket would be full anyway. A level that no refill could
// mend starts again from full.
constexpr char kSettleScript[] = R"(
local spent, capacity, per_second = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])
local time = redis.call('TIME')
local now = time[1] + time[2] / 1e6
local bucket = redis.call('HMGET', KEYS[1], 'level', 'at')
local level = capacity
if bucket[1] then
  level = math.min(capacity, bucket[1] + math.max(0, now - bucket[2]) * per_second)
end
if not (level > -math.huge) then level = capacity end
level = level - spent
redis.call('HSET', KEYS[1], 'level', level, 'at', now)
redis.call('EXPIRE', KEYS[1], math.min(86400, math.ceil((capacity - level) / per_second) + 1))
return tostring(level))";

void Append(redisContext* redis, const std::vector<std::string>& command) {
  std::vector<const char*> words;
  std::vector<size_t> lengths;
  for (const std::string& word : command) {
    words.push_back(word.data());
    lengths.push_back(word.size());
  }
  redisAppendCommandArgv(redis, static_cast<int>(words.size()), words.data(), lengths.data());
}

struct TextReply {
  std::string text;
  std::string error;
};

// Sends what was appended, and reads the next reply. After an error, the context is not reusable.
TextReply Receive(redisContext* redis) {
  void* received = nullptr;
  if (redisGetReply(redis, &received) != REDIS_OK) {
    // hiredis reports a time-out as the socket's EAGAIN.
    const bool timed_out = redis->err == REDIS_ERR_IO && errno == EAGAIN;
    return {.error = timed_out ? "no answer in a second" : redis->errstr};
  }
  const std::unique_ptr<redisReply, void (*)(void*)> reply(static_cast<redisReply*>(received),
                                                           &freeReplyObject);
  const std::string text = reply->str == nullptr ? "" : std::string(reply->str, reply->len);
  if (reply->type == REDIS_REPLY_ERROR) return {.error = text};
  return {.text = text};
}

}  // namespace

std::optional<double> ParseBudgetLevel(const std::string& text) {
  double level = 0;
  if (!absl::SimpleAtod(text, &level) || !std::isfinite(level)) return std::nullopt;
  return level;
}

void FleetBudgets::Disconnect::operator()(redisContext* context) const {
  redisFree(context);
}

FleetBudgets::FleetBudgets(RedisOptions options, Listener listener)
    : options_(std::move(options)),
      listener_(std::move(listener)),
      accounts_(std::make_shared<std::vector<Account>>()),
      thread_([this] { Loop(); }) {}

FleetBudgets::~FleetBudgets() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_one();
  thread_.join();
  SetAccounts({});
}

void FleetBudgets::SetAccounts(std::vector<Account> accounts) {
  const auto current = std::make_shared<const std::vector<Account>>(std::move(accounts));
  std::unique_lock lock(mutex_);
  const auto previous = std::exchange(accounts_, current);
  lock.unlock();

  for (const Account& account : *previous) account.budget->SetChunkListener(nullptr);
  for (const Account& account : *current) {
    account.budget->SetChunkListener([this] {
      const std::lock_guard listener_lock(mutex_);
      chunk_spent_ = true;
      changed_.notify_one();
    });
  }
}

void FleetBudgets::Loop() {
  std::optional<bool> reported_up;
  std::unique_lock lock(mutex_);
  for (bool last_round = false; !last_round;) {
    last_round = stopping_;
    chunk_spent_ = false;
    const auto accounts = accounts_;
    lock.unlock();

    std::string error = redis_ ? "" : Connect();
    if (error.empty()) error = Settle(*accounts);
    up_ = error.empty();
    if (!up_) {
      redis_.reset();
      for (const Account& account : *accounts) account.budget->TakeBill();
    }
    if (std::exchange(reported_up, up()) != up()) listener_(error);
    std::this_thread::sleep_for(kShortestPause);

    lock.lock();
    changed_.wait_for(lock, kLongestPause, [this] { return stopping_ || (chunk_spent_ && up_); });
  }
}

std::string FleetBudgets::Connect() {
  redis_.reset(redisConnectWithTimeout(options_.host.c_str(), options_.port, kTimeout));
  if (!redis_) return "out of memory";
  if (redis_->err != 0 || redisSetTimeout(redis_.get(), kTimeout) != REDIS_OK) {
    return redis_->errstr;
  }
  if (options_.password.empty()) return "";
  std::vector<std::string> command = {"AUTH", options_.password};
  if (!options_.user.empty()) command.insert(command.begin() + 1, options_.user);
  Append(redis_.get(), command);
  return Receive(redis_.get()).error;
}

std::string FleetBudgets::Settle(const std::vector<Account>& accounts) {
  std::vector<Budget*> billed;
  for (const Account& account : accounts) {
    const std::optional<Budget::Bill> bill = account.budget->TakeBill();
    if (!bill) continue;
    Append(redis_.get(), {"EVAL", kSettleScript, "1", account.key, std::to_string(bill->spent),
                          std::to_string(bill->capacity), std::to_string(bill->per_second)});
    billed.push_back(account.budget.get());
  }
  if (billed.empty()) {
    Append(redis_.get(), {"PING"});
    return Receive(redis_.get()).error;
  }
  for (Budget* budget : billed) {
    const TextReply reply = Receive(redis_.get());
    if (!reply.error.empty()) return reply.error;
    const std::optional<double> level = ParseBudgetLevel(reply.text);
    if (!level) return "the budget's level is not a finite number";
    budget->Settle(*level, Clock::now());
  }
  return "";
}

}  // namespace sandglass::server
