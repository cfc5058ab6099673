#include "client/cpp/task_loop.h"

#include <utility>

namespace sandglass::client {

using std::chrono::steady_clock;

TaskLoop::TaskLoop() : thread_([this] { Serve(); }) {}

void TaskLoop::Post(Task task) {
  std::unique_lock lock(mutex_);
  if (stopped_) return;
  ready_.push_back(std::move(task));
  lock.unlock();
  changed_.notify_one();
}

void TaskLoop::PostAfter(std::chrono::milliseconds delay, Task task) {
  const std::lock_guard lock(mutex_);
  if (!stopped_) delayed_.emplace(steady_clock::now() + delay, std::move(task));
  changed_.notify_one();
}

void TaskLoop::Stop() {
  std::unique_lock lock(mutex_);
  stopped_ = true;
  const auto dropped = std::exchange(delayed_, {});
  lock.unlock();
  changed_.notify_one();
  if (thread_.joinable()) thread_.join();
}

void TaskLoop::Serve() {
  std::unique_lock lock(mutex_);
  while (!stopped_ || !ready_.empty()) {
    while (!delayed_.empty() && delayed_.begin()->first <= steady_clock::now()) {
      ready_.push_back(std::move(delayed_.extract(delayed_.begin()).mapped()));
    }
    if (!ready_.empty()) {
      std::vector<Task> tasks = std::exchange(ready_, {});
      lock.unlock();
      for (Task& task : tasks) std::exchange(task, nullptr)();
      lock.lock();
    } else if (delayed_.empty()) {
      changed_.wait(lock);
    } else {
      changed_.wait_until(lock, steady_clock::time_point(delayed_.begin()->first));
    }
  }
}

}  // namespace sandglass::client
