#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

namespace sandglass::client {

// A thread that runs tasks in the order that they were posted. Any thread may post.
class TaskLoop {
 public:
  using Task = std::function<void()>;

  TaskLoop();
  ~TaskLoop() { Stop(); }

  void Post(Task task);
  void PostAfter(std::chrono::milliseconds delay, Task task);
  // Runs the tasks that are ready and ends the thread. Delayed and later tasks are dropped.
  void Stop();

 private:
  void Serve();

  std::mutex mutex_;
  // Guarded by mutex_.
  std::vector<Task> ready_;
  std::multimap<std::chrono::steady_clock::time_point, Task> delayed_;
  bool stopped_ = false;

  std::condition_variable changed_;
  std::thread thread_;
};

}  // namespace sandglass::client
