// Shares the processors among tenants by weight, however many tasks each has.
//
// Each tenant has a virtual time: the processor time that it has had, over its weight. The tenant
// with the least goes next. Within a tenant, the lanes take turns in the same way, so that its
// own endless loops and compiles do not delay its short runs. Tasks under way go before those that
// have yet to start, so that an overload does not leave them all half done.

#pragma once

#include <array>
#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "server/service/backlog.h"
#include "server/service/overload.h"
#include "server/service/worker.h"
#include "server/tenants/clock.h"

namespace sandglass::server {

enum class Lane : uint8_t {
  kWoken,      // It has new input.
  kPreempted,  // It used up its last slice.
  kUnbroken,   // Its next step cannot pause, so one tenant never has these on every thread.
  kBulky,      // The same, but it may take so much memory that the whole node has few at once.
};

// Whether a slice in `lane` will do for a step that needs `needed`.
inline bool Allows(Lane lane, Lane needed) {
  return needed < Lane::kUnbroken || lane >= needed;
}

struct Slice {
  Worker& worker;
  Lane lane;
  Duration queue_delay;
  TimePoint start;
  TimePoint end;  // When to stop, if the task can.
};

class Share;

class Task {
 public:
  virtual ~Task() = default;

  virtual Share& share() = 0;
  // Returns the lane in which to wait for another slice, or nothing if it needs none for now.
  virtual std::optional<Lane> RunSlice(const Slice& slice) = 0;

 private:
  friend class Scheduler;

  bool started_ = false;
};

using Tasks = std::vector<std::shared_ptr<Task>>;

// How to reckon the delay of tasks that have yet to start.
enum class StartDelay : bool {
  kSoFar,     // What the oldest has waited, which forgives a burst.
  kForecast,  // What one that came now would wait, at the pace that the oldest has seen.
};

// A tenant's standing with the scheduler, whose lock guards it.
class Share {
 public:
  void set_weight(uint32_t weight) { weight_ = weight; }
  Duration cpu_time() const { return Duration(cpu_ticks_); }
  // The longest of: that delay, what the oldest task with new input has waited, and what the
  // preempted ones will take.
  Duration QueueDelay(TimePoint now, StartDelay reckoning = StartDelay::kSoFar) const;
  // Whether more starts wait than stay in the processors' caches.
  bool has_many_starts() const { return has_many_starts_.load(std::memory_order_relaxed); }
  bool IsOverloaded(TimePoint now) const { return overload_.IsOn(now); }

 private:
  friend class Scheduler;

  struct Waiting {
    std::shared_ptr<Task> task;
    TimePoint since;
    Duration burst{};  // What it has had in the preempted lane since it last waited for input.
    Duration turn{};   // The part of that since it last went to the back.
    size_t place = 0;  // Where it joined `starts_`, from 1.
  };
  struct Queue {
    std::deque<Waiting> tasks;
    Duration spent{};
  };

  Queue& queue(Lane lane) { return queues_[static_cast<size_t>(lane)]; }
  bool HasWaiting(Lane lane);
  void Push(Waiting waiting, Lane lane, bool started);
  Waiting Pop(Lane lane);
  void NoteDelay(unsigned threads);

  std::atomic<uint32_t> weight_ = 1;
  std::atomic<Duration::rep> cpu_ticks_ = 0;
  std::atomic<TimePoint> oldest_woken_ = kNever;
  std::atomic<TimePoint> oldest_start_ = kNever;
  std::atomic<double> growth_of_starts_ = 0;  // Their number, over the oldest one's place.
  std::atomic<Duration> backlog_delay_{};
  std::atomic<bool> has_many_starts_ = false;
  Overload overload_;

  double virtual_seconds_ = 0;
  std::array<Queue, 4> queues_;
  std::deque<Waiting> starts_;  // The back of the woken lane: tasks that have had no slice.
  unsigned turns_since_start_ = 0;
  Backlog backlog_;
  Duration lane_clock_{};  // What the lane that was last served had spent.
  TimePoint last_slice_end_{};
  size_t waiting_ = 0;
  unsigned running_ = 0;
  unsigned running_unbroken_ = 0;
};

// Any thread. A task must be submitted once only until its slice has begun.
class Scheduler {
 public:
  // The threads start as they are needed.
  Scheduler(unsigned max_threads, uint64_t max_bulky, StackBudget& stacks);
  ~Scheduler() { Stop(); }

  void Submit(std::shared_ptr<Task> task);
  // Runs a slice of each of one tenant's tasks on this thread if the tenant would be next anyway,
  // since a hand-off costs more than a typical run. It submits the rest after about a millisecond,
  // or once a task needs a further slice.
  void RunOrSubmit(const Tasks& tasks, Worker& worker, TimePoint now);
  // A start was refused because the share's queue is too long.
  void NoteOverload(Share& share, TimePoint now);
  // Returns once no task is left.
  void Stop();

 private:
  struct Choice {
    Share* share = nullptr;
    Lane lane = Lane::kWoken;
  };

  // These need the lock.
  bool MayRunInline(Share& share, TimePoint now);
  void CatchUp(Share& share) const;
  void Enqueue(Share::Waiting waiting, Lane lane);
  void Requeue(Share::Waiting& waiting, Lane lane, std::optional<Lane> next, Duration used);
  void WakeThread();
  std::optional<Lane> NextLane(Share& share) const;
  Choice Choose() const;
  Share::Waiting Dequeue(Choice choice);
  void CountRunning(Choice choice, int change);
  void Charge(Share& share, Lane lane, Duration time);

  static std::optional<Lane> RunSlice(Task& task, const Slice& slice);
  void Loop();

  const unsigned max_threads_;
  const uint64_t max_bulky_;
  StackBudget& stacks_;
  Overload overload_;  // Of any tenant.

  std::mutex mutex_;                    // Guards the rest, and every Share.
  std::vector<Share*> waiting_shares_;  // Each is kept alive by its tasks.
  const Share* last_served_ = nullptr;  // Only compared.
  double virtual_clock_ = 0;            // The virtual time of the share that was last dequeued.
  std::vector<std::thread> threads_;
  unsigned idle_threads_ = 0;
  unsigned running_bulky_ = 0;
  bool stopping_ = false;
  std::condition_variable work_arrived_;
};

}  // namespace sandglass::server
