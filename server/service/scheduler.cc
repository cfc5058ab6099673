#include "server/service/scheduler.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace sandglass::server {
namespace {

using namespace std::chrono_literals;

constexpr Duration kWokenSlice = 200us;
constexpr Duration kFullSlice = 1ms;
// How long one message may keep a transport's thread from the other streams.
constexpr Duration kInlineTime = 1ms;
// How far a tenant may run ahead of the others without queueing.
constexpr Duration kInlineLead = 1ms;
// The credit that an idle tenant keeps, so that one whose only task is running loses no turn.
constexpr Duration kIdleCredit = 4ms;
// A backlog gets this many times the time of new work, which holds no heap until it begins.
constexpr int kBacklogPrecedence = 8;
// So many turns go to tasks under way before one goes to a start, which is thus never starved.
constexpr unsigned kTurnsPerStart = 64;
constexpr size_t kManyStartsPerThread = 256;
// Each message would wake a transport's thread, which takes a busy core and empties its caches. In
// an overload those threads wait instead for a core to be offered, as it is this often.
constexpr Duration kYieldTimeInOverload = 700us;

Duration Age(const std::atomic<TimePoint>& since, TimePoint now) {
  return now - std::min(now, since.load(std::memory_order_relaxed));
}

Slice SliceFor(Worker& worker, Lane lane, TimePoint since, TimePoint now) {
  return {worker, lane, now - since, now, now + (lane == Lane::kWoken ? kWokenSlice : kFullSlice)};
}

}  // namespace

Duration Share::QueueDelay(TimePoint now, StartDelay reckoning) const {
  Duration of_starts = Age(oldest_start_, now);
  if (reckoning == StartDelay::kForecast) {
    of_starts = std::chrono::duration_cast<Duration>(
        of_starts * growth_of_starts_.load(std::memory_order_relaxed));
  }
  return std::max(
      {of_starts, Age(oldest_woken_, now), backlog_delay_.load(std::memory_order_relaxed)});
}

bool Share::HasWaiting(Lane lane) {
  return !queue(lane).tasks.empty() || (lane == Lane::kWoken && !starts_.empty());
}

void Share::Push(Waiting waiting, Lane lane, bool started) {
  std::deque<Waiting>& tasks = started ? queue(lane).tasks : starts_;
  waiting.place = tasks.size() + 1;
  const auto position = waiting.turn > 0s ? tasks.begin() : tasks.end();
  tasks.insert(position, std::move(waiting));
}

Share::Waiting Share::Pop(Lane lane) {
  std::deque<Waiting>* tasks = &queue(lane).tasks;
  if (lane == Lane::kWoken && !starts_.empty() &&
      (tasks->empty() || ++turns_since_start_ > kTurnsPerStart)) {
    tasks = &starts_;
    turns_since_start_ = 0;
  }
  Waiting waiting = std::move(tasks->front());
  tasks->pop_front();
  return waiting;
}

void Share::NoteDelay(unsigned threads) {
  const std::deque<Waiting>& woken = queue(Lane::kWoken).tasks;
  oldest_woken_.store(woken.empty() ? kNever : woken.front().since, std::memory_order_relaxed);
  oldest_start_.store(starts_.empty() ? kNever : starts_.front().since, std::memory_order_relaxed);
  if (!starts_.empty()) {
    growth_of_starts_.store(static_cast<double>(starts_.size()) / starts_.front().place,
                            std::memory_order_relaxed);
  }
  has_many_starts_.store(starts_.size() > kManyStartsPerThread * threads,
                         std::memory_order_relaxed);
  const size_t preempted = queue(Lane::kPreempted).tasks.size();
  backlog_delay_.store(backlog_.Delay(preempted, woken.size() + starts_.size(), threads),
                       std::memory_order_relaxed);
}

Scheduler::Scheduler(unsigned max_threads, uint64_t max_bulky, StackBudget& stacks)
    : max_threads_(max_threads), max_bulky_(max_bulky), stacks_(stacks) {}

void Scheduler::Submit(std::shared_ptr<Task> task) {
  const TimePoint now = Clock::now();
  const std::lock_guard lock(mutex_);
  Enqueue({std::move(task), now}, Lane::kWoken);
  WakeThread();
}

void Scheduler::RunOrSubmit(const Tasks& tasks, Worker& worker, TimePoint now) {
  worker.SetPatient(overload_.IsOn(now));
  if (tasks.empty()) return;
  Share& share = tasks.front()->share();
  auto task = tasks.begin();
  // Behind a saturated transport's thread, work would queue unseen, and replies with it.
  const bool has_time = !worker.IsSaturated(now);
  std::unique_lock lock(mutex_);
  if (has_time && MayRunInline(share, now)) {
    lock.unlock();
    const TimePoint start = now;
    std::optional<Lane> next;
    while (task != tasks.end() && !next && now - start < kInlineTime) {
      next = RunSlice(**task++, SliceFor(worker, Lane::kWoken, now, now));
      now = Clock::now();
    }
    lock.lock();
    Charge(share, Lane::kWoken, now - start);
    if (next) {
      Enqueue({*std::prev(task), now}, *next);
      WakeThread();
    }
  }
  for (; task != tasks.end(); ++task) {
    Enqueue({*task, now}, Lane::kWoken);
    WakeThread();
  }
}

void Scheduler::NoteOverload(Share& share, TimePoint now) {
  share.overload_.OnRefusal(now);
  overload_.OnRefusal(now);
}

void Scheduler::Stop() {
  std::unique_lock lock(mutex_);
  stopping_ = true;
  work_arrived_.notify_all();
  while (!threads_.empty()) {
    std::thread thread = std::move(threads_.back());
    threads_.pop_back();
    lock.unlock();
    thread.join();
    lock.lock();
  }
}

bool Scheduler::MayRunInline(Share& share, TimePoint now) {
  if (share.waiting_ > 0 || share.IsOverloaded(now)) return false;
  CatchUp(share);
  const bool alone = waiting_shares_.empty() && (last_served_ == &share || !last_served_);
  if (alone) virtual_clock_ = std::max(virtual_clock_, share.virtual_seconds_);
  return share.virtual_seconds_ <= virtual_clock_ + Seconds(kInlineLead) / share.weight_;
}

// Time that a tenant did not want cannot be saved up.
void Scheduler::CatchUp(Share& share) const {
  share.virtual_seconds_ =
      std::max(share.virtual_seconds_, virtual_clock_ - Seconds(kIdleCredit) / share.weight_);
}

void Scheduler::Enqueue(Share::Waiting waiting, Lane lane) {
  Share& share = waiting.task->share();
  if (share.waiting_++ == 0) {
    CatchUp(share);
    waiting_shares_.push_back(&share);
    const bool was_idle = share.running_ == 0 && waiting.since > share.last_slice_end_;
    if (was_idle && share.IsOverloaded(waiting.since)) {
      share.overload_.OnIdle(waiting.since - share.last_slice_end_, waiting.since);
    }
  }
  Share::Queue& queue = share.queue(lane);
  if (!share.HasWaiting(lane)) queue.spent = std::max(queue.spent, share.lane_clock_ - kFullSlice);
  const bool started = waiting.task->started_;
  share.Push(std::move(waiting), lane, started);
  share.NoteDelay(max_threads_);
}

// After a slice of `used` in `lane`. The task stays in `waiting` if it needs no further one.
void Scheduler::Requeue(Share::Waiting& waiting, Lane lane, std::optional<Lane> next,
                        Duration used) {
  if (lane == Lane::kPreempted) {
    Share& share = waiting.task->share();
    const size_t others = share.queue(lane).tasks.size();
    waiting.burst += used;
    waiting.turn += used;
    if (next != lane) {
      share.backlog_.OnFinished(std::exchange(waiting.burst, {}));
      waiting.turn = {};
    } else if (!share.backlog_.ExtendTurn(waiting.turn, others, max_threads_)) {
      waiting.turn = {};
    }
  }
  if (next) Enqueue(std::move(waiting), *next);
}

void Scheduler::WakeThread() {
  if (idle_threads_ > 0) {
    --idle_threads_;
    work_arrived_.notify_one();
  } else if (threads_.size() < max_threads_) {
    threads_.emplace_back([this] { Loop(); });
  }
}

std::optional<Lane> Scheduler::NextLane(Share& share) const {
  std::optional<Lane> best;
  for (const Lane lane : {Lane::kWoken, Lane::kPreempted, Lane::kUnbroken, Lane::kBulky}) {
    if (!share.HasWaiting(lane)) continue;
    if (lane >= Lane::kUnbroken && share.running_unbroken_ >= (max_threads_ + 1) / 2) continue;
    if (lane == Lane::kBulky && running_bulky_ >= max_bulky_) continue;
    if (!best || share.queue(lane).spent < share.queue(*best).spent) best = lane;
  }
  return best;
}

Scheduler::Choice Scheduler::Choose() const {
  Choice best;
  for (Share* share : waiting_shares_) {
    if (best.share != nullptr && best.share->virtual_seconds_ <= share->virtual_seconds_) continue;
    if (const std::optional<Lane> lane = NextLane(*share)) best = {share, *lane};
  }
  return best;
}

Share::Waiting Scheduler::Dequeue(Choice choice) {
  Share& share = *choice.share;
  Share::Waiting waiting = share.Pop(choice.lane);
  share.NoteDelay(max_threads_);
  if (--share.waiting_ == 0) std::erase(waiting_shares_, &share);
  share.lane_clock_ = std::max(share.lane_clock_, share.queue(choice.lane).spent);
  virtual_clock_ = std::max(virtual_clock_, share.virtual_seconds_);
  return waiting;
}

void Scheduler::CountRunning(Choice choice, int change) {
  choice.share->running_ += change;
  if (choice.lane >= Lane::kUnbroken) choice.share->running_unbroken_ += change;
  if (choice.lane == Lane::kBulky) running_bulky_ += change;
}

void Scheduler::Charge(Share& share, Lane lane, Duration time) {
  share.virtual_seconds_ += Seconds(time) / share.weight_;
  // Time for which no other lane was waiting is held against nobody.
  const bool yields = lane == Lane::kWoken && share.backlog_delay_.load() > 0s;
  if (share.waiting_ > 0) share.queue(lane).spent += yields ? time * kBacklogPrecedence : time;
  share.cpu_ticks_.fetch_add(time.count(), std::memory_order_relaxed);
  last_served_ = &share;
}

std::optional<Lane> Scheduler::RunSlice(Task& task, const Slice& slice) {
  task.started_ = true;
  return task.RunSlice(slice);
}

void Scheduler::Loop() {
  Worker worker(stacks_);
  TimePoint next_yield{};
  std::unique_lock lock(mutex_);
  while (true) {
    const Choice choice = Choose();
    if (choice.share == nullptr) {
      if (stopping_) return;
      ++idle_threads_;
      work_arrived_.wait(lock);
      continue;
    }
    Share::Waiting waiting = Dequeue(choice);
    CountRunning(choice, +1);
    if (Choose().share != nullptr && !stopping_) WakeThread();
    lock.unlock();

    const TimePoint start = Clock::now();
    const auto next = RunSlice(*waiting.task, SliceFor(worker, choice.lane, waiting.since, start));
    const TimePoint end = Clock::now();
    // The kernel's slices are longer than ours, and a gRPC thread may be waiting for this core.
    if (next == Lane::kPreempted || (end >= next_yield && overload_.IsOn(end))) {
      std::this_thread::yield();
      next_yield = Clock::now() + kYieldTimeInOverload;
    }

    lock.lock();
    CountRunning(choice, -1);
    Charge(*choice.share, choice.lane, end - start);
    choice.share->last_slice_end_ = end;
    waiting.since = end;
    Requeue(waiting, choice.lane, next, end - start);
  }
}

}  // namespace sandglass::server
