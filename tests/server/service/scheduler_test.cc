#include "server/service/scheduler.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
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

  void Occupy() {
    ++occupied_;
    occupied_.notify_all();
    release_.wait();
  }

  bool RunsInline(Tenant& tenant) {
    const auto ran = std::make_shared<std::atomic<bool>>(false);
    node_.scheduler.RunOrSubmit(
        std::make_shared<OneStep>(tenant.share(), Lane::kWoken, [ran] { *ran = true; }), worker_,
        Clock::now());
    return *ran;
  }

  Observer observer_;
  Node node_{{.threads = 2}, observer_};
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

TEST_F(Scheduling, AQueueDelaysAndRefusesOnlyItsOwnTenant) {
  OccupyThread(Lane::kWoken);
  OccupyThread(Lane::kWoken);
  Submit(busy_, Lane::kWoken, [] {});
  EXPECT_FALSE(RunsInline(busy_));
  EXPECT_TRUE(RunsInline(quiet_));

  const TimePoint later = Clock::now() + 2s;
  EXPECT_FALSE(quiet_.Admit(settings_, later));
  const std::optional<Refusal> refusal = busy_.Admit(settings_, later);
  ASSERT_TRUE(refusal);
  EXPECT_THAT(refusal->failure.message, testing::HasSubstr("queue_delay_ms"));
  EXPECT_GE(refusal->retry_after, 2s);
}

}  // namespace
}  // namespace sandglass::server
