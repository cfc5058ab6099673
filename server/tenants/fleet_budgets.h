// Makes tenants' budgets hold across replicas, by settling them with Redis or Valkey.

#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "server/tenants/budget.h"

struct redisContext;

namespace sandglass::server {

struct RedisOptions {
  std::string host;
  int port = 6379;
  std::string user;      // Empty for the default user.
  std::string password;  // Empty if none is needed.
};

// A level as Redis gives it. Nothing unless it is a finite number.
std::optional<double> ParseBudgetLevel(const std::string& text);

// Any thread. All traffic is on a thread of its own. While Redis is out of reach each budget is
// the replica's own, and what is spent meanwhile is never billed to the fleet.
class FleetBudgets {
 public:
  struct Account {
    std::string key;
    std::shared_ptr<Budget> budget;
  };
  // Told of the first contact and of each change, on that thread. `error` is empty if Redis is up.
  using Listener = std::function<void(const std::string& error)>;

  FleetBudgets(RedisOptions options, Listener listener);
  // Settles once more.
  ~FleetBudgets();

  // Replaces the accounts.
  void SetAccounts(std::vector<Account> accounts);
  bool up() const { return up_; }

 private:
  struct Disconnect {
    void operator()(redisContext* context) const;
  };

  void Loop();
  // These return what went wrong, or nothing.
  std::string Connect();
  std::string Settle(const std::vector<Account>& accounts);

  const RedisOptions options_;
  const Listener listener_;
  std::atomic<bool> up_ = false;
  std::unique_ptr<redisContext, Disconnect> redis_;  // Used only by the thread.

  std::mutex mutex_;  // Guards the next three.
  std::shared_ptr<const std::vector<Account>> accounts_;
  bool chunk_spent_ = false;
  bool stopping_ = false;
  std::condition_variable changed_;
  std::thread thread_;
};

}  // namespace sandglass::server
