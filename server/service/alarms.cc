#include "server/service/alarms.h"

namespace sandglass::server {

void Alarms::Stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_one();
  if (thread_.joinable()) thread_.join();
}

void Alarms::Add(Key key, std::weak_ptr<Sleeper> sleeper) {
  const std::lock_guard lock(mutex_);
  if (stopping_) return;
  pending_.emplace_hint(pending_.end(), key, std::move(sleeper));
  if (!thread_.joinable()) thread_ = std::thread([this] { Loop(); });
  if (key.first < sleeping_until_) {
    sleeping_until_ = key.first;
    changed_.notify_one();
  }
}

void Alarms::Remove(Key key) {
  const std::lock_guard lock(mutex_);
  pending_.erase(key);
}

void Alarms::Loop() {
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    const TimePoint now = Clock::now();
    if (!pending_.empty() && pending_.begin()->first.first <= now) {
      const std::weak_ptr<Sleeper> due = pending_.extract(pending_.begin()).mapped();
      lock.unlock();
      if (const auto sleeper = due.lock()) sleeper->OnAlarm();
      lock.lock();
      continue;
    }
    // The time of an alarm that was cleared is kept, so that later ones need not wake this thread.
    if (sleeping_until_ <= now) sleeping_until_ = kNever;
    if (!pending_.empty()) {
      sleeping_until_ = std::min(sleeping_until_, pending_.begin()->first.first);
    }
    if (const TimePoint until = sleeping_until_; until == kNever) {
      changed_.wait(lock);
    } else {
      changed_.wait_until(lock, until);
    }
  }
}

void Alarm::RingBy(TimePoint time, TimePoint now, const std::weak_ptr<Sleeper>& sleeper) {
  if (now < time_ && time_ <= time) return;
  Clear();
  time_ = time;
  if (time != kNever) alarms_.Add({time, this}, sleeper);
}

void Alarm::Clear() {
  if (time_ != kNever) alarms_.Remove({std::exchange(time_, kNever), this});
}

}  // namespace sandglass::server
