// Wakes things at a time. Most alarms are cleared long before they ring, so setting and clearing
// make no system call.

#pragma once

#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>

#include "server/tenants/clock.h"

namespace sandglass::server {

class Sleeper {
 public:
  virtual ~Sleeper() = default;
  // On the alarms' thread, which it must not block. It may come early, or when no longer wanted.
  virtual void OnAlarm() = 0;
};

// Any thread. Its own starts with the first alarm.
class Alarms {
 public:
  ~Alarms() { Stop(); }
  // No alarm rings after this returns.
  void Stop();

 private:
  friend class Alarm;
  using Key = std::pair<TimePoint, const void*>;

  void Add(Key key, std::weak_ptr<Sleeper> sleeper);
  void Remove(Key key);
  void Loop();

  std::mutex mutex_;  // Guards all.
  std::map<Key, std::weak_ptr<Sleeper>> pending_;
  TimePoint sleeping_until_ = kNever;
  bool stopping_ = false;
  std::condition_variable changed_;
  std::thread thread_;
};

// One sleeper's place among the alarms. For one thread at a time.
class Alarm {
 public:
  explicit Alarm(Alarms& alarms) : alarms_(alarms) {}
  Alarm(const Alarm&) = delete;
  Alarm& operator=(const Alarm&) = delete;

  // Makes sure that it rings no later than `time`. Call it again after each ring.
  void RingBy(TimePoint time, TimePoint now, const std::weak_ptr<Sleeper>& sleeper);
  void Clear();

 private:
  Alarms& alarms_;
  TimePoint time_ = kNever;
};

}  // namespace sandglass::server
