#include "server/service/scheduler.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sched.h>

#include <functional>
#include <future>
#include <latch>

#include "server/service/tenant.h"

namespace sandglass::server {
namespace {

using namespace std::chrono_literals;

// Asks for a slice in `lane`, and does its work there.
class OneStep final : public Task {
 public:
  OneStep(Share& share, Lane lane, std::function<void()> work)
      : share_(share), lane_(lane), work_(std::move(work)) {}

  Share& share() override { return share_; }
  std::optional<Lane> RunSlice(const Slice& slice) override {
    if (slice.lane != lane_) return lane_;
    work_();
    return std::nullopt;
  }

 private:
  Share& share_;
  const Lane lane_;
  const std::function<void()> work_;
};

class Scheduling : public testing::Test {
 protected:
  Scheduling() {
    for (Tenant* tenant : {&busy_, &quiet_}) tenant->Configure(settings_, kUnlimited);
  }
  ~Scheduling() override {
    release_.count_down();
    node_.scheduler.Stop();
  }

  void Submit(Tenant& tenant, Lane lane, std::function<void()> work) {
    node_.scheduler.Submit(std::make_shared<OneStep>(tenant.share(), lane, std::move(work)));
  }

  // Returns once a task of the busy tenant has a thread, which it keeps to the end of the test.
  void OccupyThread(Lane lane) {
    const int before = occupied_;
    Submit(busy_, lane, [this] { Occupy(); });
    occupied_.wait(before);
  }

  void QueueBehindBusyThreads(int starts) {
    OccupyThread(Lane::kWoken);
    OccupyThread(Lane::kWoken);
    for (int i = 0; i < starts; ++i) Submit(busy_, Lane::kWoken, [] {});
  }

  void Occupy() {
    ++occupied_;
    occupied_.notify_all();
    release_.wait();
  }

  bool RunsInline(Tenant& tenant) {
    const auto ran = std::make_shared<std::atomic<bool>>(false);
    node_.scheduler.RunOrSubmit(
        {std::make_shared<OneStep>(tenant.share(), Lane::kWoken, [ran] { *ran = true; })}, worker_,
        Clock::now());
    return *ran;
  }

  Observer observer_;
  Node node_{{.threads = 2, .memory_bytes = 1 << 30}, observer_};
  const TenantSettings settings_ = DefaultTenant();
  Tenant busy_{node_, "busy"};
  Tenant quiet_{node_, "quiet"};
  Worker worker_{node_.stacks};
  std::atomic<int> occupied_ = 0;
  std::latch release_{1};
};

TEST_F(Scheduling, OneTenantsCompilesLeaveAThreadForTheOthers) {
  OccupyThread(Lane::kUnbroken);
  Submit(busy_, Lane::kUnbroken, [this] { Occupy(); });
  std::atomic<int> compiled = 0;
  for (int round = 0; round < 10; ++round) {
    Submit(quiet_, Lane::kUnbroken, [&] { ++compiled; });
    while (compiled == round && occupied_ == 1) std::this_thread::yield();
  }
  EXPECT_EQ(occupied_, 1);
}

TEST_F(Scheduling, ASmallNodeHasOneBulkyCompileAtATimeWhoeverAsks) {
  OccupyThread(Lane::kBulky);
  Submit(quiet_, Lane::kBulky, [this] { Occupy(); });
  for (int round = 0; round < 10; ++round) {
    const auto compiled = std::make_shared<std::atomic<bool>>(false);
    Submit(quiet_, Lane::kUnbroken, [compiled] { *compiled = true; });
    while (!*compiled && occupied_ == 1) std::this_thread::yield();
  }
  EXPECT_EQ(occupied_, 1);
}

TEST_F(Scheduling, AQueueDelaysAndRefusesOnlyItsOwnTenant) {
  QueueBehindBusyThreads(1);
  EXPECT_FALSE(RunsInline(busy_));
  EXPECT_TRUE(RunsInline(quiet_));

  const TimePoint later = Clock::now() + 2s;
  EXPECT_FALSE(quiet_.Admit(settings_, later));
  const std::optional<Refusal> refusal = busy_.Admit(settings_, later);
  ASSERT_TRUE(refusal);
  EXPECT_THAT(refusal->failure().message, testing::HasSubstr("queue_delay_ms"));
  EXPECT_GE(refusal->retry_after, 2s);
}

TEST_F(Scheduling, ATaskUnderWayGoesBeforeThoseThatHaveYetToStart) {
  std::vector<std::string> order;
  const auto under_way = std::make_shared<OneStep>(busy_.share(), Lane::kWoken,
                                                   [&] { order.emplace_back("under way"); });
  node_.scheduler.RunOrSubmit({under_way}, worker_, Clock::now());
  order.clear();

  OccupyThread(Lane::kWoken);
  std::latch done(1);
  Submit(busy_, Lane::kWoken, [&] {
    Submit(busy_, Lane::kWoken, [&] {
      order.emplace_back("new");
      done.count_down();
    });
    node_.scheduler.Submit(under_way);
  });
  done.wait();
  EXPECT_THAT(order, testing::ElementsAre("under way", "new"));
}

TEST(Saturation, IsAWholePeriodWithoutAWait) {
  Saturation saturation;
  TimePoint now = Clock::now();
  EXPECT_FALSE(saturation.Check(now));
  EXPECT_FALSE(saturation.Check(now + Saturation::kPeriod / 2));
  // A page fault can count as a wait, so one period might not do.
  const auto next_period_is_saturated = [&] {
    return saturation.Check(now += Saturation::kPeriod);
  };
  EXPECT_TRUE(next_period_is_saturated() || next_period_is_saturated());
  std::this_thread::sleep_for(1ms);
  EXPECT_FALSE(next_period_is_saturated());
}

TEST_F(Scheduling, ABurstIsAdmittedButAnOverloadIsRefusedByForecast) {
  QueueBehindBusyThreads(100);
  const TimePoint now = Clock::now();
  EXPECT_FALSE(busy_.Admit(settings_, now + 100ms));
  EXPECT_TRUE(busy_.Admit(settings_, now + 2s));
  // A hundred wait, and the first of them has for 10 ms.
  EXPECT_TRUE(busy_.Admit(settings_, now + 10ms));
}

TEST_F(Scheduling, InAnOverloadManyStartsMayWaitOnlyBriefly) {
  TenantSettings patient = settings_;
  patient.limits.queue_delay_ms = 3'600'000;
  QueueBehindBusyThreads(2 * 256);
  const TimePoint later = Clock::now() + 1ms;
  node_.scheduler.NoteOverload(busy_.share(), later);
  EXPECT_FALSE(busy_.Admit(patient, later));
  Submit(busy_, Lane::kWoken, [] {});
  EXPECT_TRUE(busy_.Admit(patient, later));
}

TEST_F(Scheduling, InAnOverloadATransportsThreadRunsNothingAndTakesNoCore) {
  const int usual_policy = sched_getscheduler(0);
  const TimePoint now = Clock::now();
  node_.scheduler.NoteOverload(busy_.share(), now);
  std::promise<std::thread::id> runner;
  const auto note_runner = [&] { runner.set_value(std::this_thread::get_id()); };
  node_.scheduler.RunOrSubmit({std::make_shared<OneStep>(busy_.share(), Lane::kWoken, note_runner)},
                              worker_, now);
  EXPECT_NE(runner.get_future().get(), std::this_thread::get_id());
  EXPECT_EQ(sched_getscheduler(0), usual_policy == SCHED_OTHER ? SCHED_BATCH : usual_policy);

  node_.scheduler.RunOrSubmit({}, worker_, now + 1min);
  EXPECT_EQ(sched_getscheduler(0), usual_policy);
  node_.scheduler.Stop();
}

TEST(Overload, EndsOnceTheTenantIsIdleForATenthOfTheTime) {
  Overload overload;
  TimePoint now = Clock::now();
  const auto is_on_after_bursts = [&](Duration gap) {
    for (int burst = 0; burst < 100; ++burst) {
      overload.OnRefusal(now += 50ms);
      overload.OnIdle(gap, now);
      if (!overload.IsOn(now)) return false;
    }
    return true;
  };
  EXPECT_TRUE(is_on_after_bursts(4ms));
  EXPECT_FALSE(is_on_after_bursts(6ms));
}

TEST_F(Scheduling, AWildForecastDoesNotProlongAnOverload) {
  QueueBehindBusyThreads(1000);
  const TimePoint now = Clock::now();
  EXPECT_TRUE(busy_.Admit(settings_, now + 2s));
  EXPECT_TRUE(busy_.Admit(settings_, now + 3s));  // The forecast is 3,000 s.

  TenantSettings patient = settings_;
  patient.limits.queue_delay_ms = 120'000;
  EXPECT_FALSE(busy_.Admit(patient, now + 1min));
}

TEST_F(Scheduling, QueuedStartsAndSmallRunsCannotOutgrowTheNodesMemory) {
  Node node({.threads = 1, .memory_bytes = 1'000'000}, observer_);
  Tenant tenant(node, "tenant");
  tenant.Configure(settings_, kUnlimited);
  const Footprint others(tenant, 700'000);
  Footprint small(tenant, 0);

  EXPECT_FALSE(small.Update(110'000, false, settings_.limits));
  EXPECT_TRUE(tenant.Admit(settings_, Clock::now()));
  EXPECT_FALSE(tenant.ConfirmAdmission(settings_, Clock::now()));
  EXPECT_FALSE(small.Update(250'000, false, settings_.limits));
  EXPECT_TRUE(tenant.ConfirmAdmission(settings_, Clock::now()));
  EXPECT_TRUE(Footprint(tenant, 0).Update(60'000, false, settings_.limits));
}

TEST_F(Scheduling, RunsUnderWayGetScarceFuelBeforeNewOnes) {
  TenantSettings metered = settings_;
  metered.limits.fuel_per_minute = 60'000;
  busy_.Configure(metered, kUnlimited);
  const TimePoint now = Clock::now();
  busy_.fuel_budget()->Spend(60'000, now);

  EXPECT_EQ(busy_.fuel_budget()->Wait(now + 500ms), 0s);
  EXPECT_TRUE(busy_.Admit(metered, now + 500ms));
  EXPECT_FALSE(busy_.Admit(metered, now + 1100ms));
}

// Needs a number of slices, each of which takes its whole time.
class Steps final : public Task {
 public:
  Steps(Share& share, int slices, std::function<void(bool last)> on_slice)
      : share_(share), slices_(slices), on_slice_(std::move(on_slice)) {}

  Share& share() override { return share_; }
  std::optional<Lane> RunSlice(const Slice& slice) override {
    std::this_thread::sleep_until(slice.end);
    on_slice_(--slices_ == 0);
    return slices_ == 0 ? std::nullopt : std::optional(Lane::kPreempted);
  }

 private:
  Share& share_;
  int slices_;
  const std::function<void(bool last)> on_slice_;
};

TEST_F(Scheduling, ACrowdOfRunsFinishesOneByOneRatherThanAllAtTheEnd) {
  constexpr int kRuns = 100;
  constexpr int kSlices = 10;
  std::atomic<int> slices = 0;
  std::atomic<int> slices_to_first_ten = 0;
  std::atomic<int> finished = 0;
  const auto submit = [&](int length) {
    node_.scheduler.Submit(std::make_shared<Steps>(busy_.share(), length, [&](bool last) {
      ++slices;
      if (last && ++finished == 10) slices_to_first_ten = slices.load();
      finished.notify_all();
    }));
  };
  submit(5 * kSlices);
  finished.wait(0);
  for (int run = 0; run < kRuns; ++run) submit(kSlices);
  while (finished <= kRuns) std::this_thread::sleep_for(1ms);
  node_.scheduler.Stop();
  // In plain rotation, none would end until each had had all its slices but one.
  EXPECT_LT(slices_to_first_ten, kRuns * kSlices * 3 / 4);
}

TEST(Backlog, GivesLongTurnsOnlyInACrowdAndOnlyWhileRunsFinishInThem) {
  Backlog backlog;
  backlog.OnFinished(20ms);
  EXPECT_TRUE(backlog.ExtendTurn(4ms, 15, 2));
  EXPECT_FALSE(backlog.ExtendTurn(5ms, 15, 2));
  EXPECT_TRUE(backlog.ExtendTurn(39ms, 16, 2));

  backlog.OnFinished(1h);
  Duration spent_on_loops{};
  for (int loop = 0; loop < 25; ++loop) {
    Duration turn = 1ms;
    while (backlog.ExtendTurn(turn, 200, 2)) turn += 1ms;
    spent_on_loops += turn;
  }
  EXPECT_LT(spent_on_loops, 2100ms);
  EXPECT_FALSE(backlog.ExtendTurn(1ms, 200, 2));
}

TEST(Backlog, CountsAsDelayOnlyBeyondABatch) {
  Backlog backlog;
  EXPECT_EQ(backlog.Delay(5000, 0, 2), 0s);
  backlog.OnFinished(20ms);
  EXPECT_EQ(backlog.Delay(256, 50'000, 2), 0s);
  EXPECT_EQ(backlog.Delay(300, 100, 2), 4s);
}

}  // namespace
}  // namespace sandglass::server
