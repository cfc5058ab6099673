#include "client/cpp/client.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "client/cpp/local_address.h"
#include "client/cpp/snapshot_file.h"
#include "sandglass/v1/caller.pb.h"
#include "tests/client/cpp/scripted_service.h"

namespace sandglass::client {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr char kPlain[] = "program { source: 'f()' }";
constexpr char kJournalled[] = "program { source: 'f()' } journal: true";
constexpr char kSeed[] = "journal { entries { kind: JOURNAL_KIND_SEED value: 7 } }";
constexpr char kOverloaded[] = "failed { failure { code: 'overloaded' retryable: true } }";

std::string CallFrame(int id) {
  return "call { name: 'f' call_id: " + std::to_string(id) + " }";
}

class ClientTest : public testing::Test {
 protected:
  RunHandle Start(const std::string& start, RunSpec spec = {}) {
    spec.start = FromText<v1::Start>(start);
    spec.tools = {{"f", [this](const v1::Call& call, auto&) { calls_.Put(call.call_id()); }}};
    return client_.Start(spec, [this](Outcome outcome) { outcomes_.Put(std::move(outcome)); });
  }

  Mailbox<SentFrame> sent_;
  Mailbox<uint64_t> calls_;
  Mailbox<Outcome> outcomes_;
  Client client_{std::make_unique<ScriptedChannel>(sent_), {.streams = 1, .max_resumes = 2}};
};

TEST_F(ClientTest, SendsAKnownProgramByIdAndResendsItsSource) {
  Start(kPlain);
  const SentFrame first = sent_.Take();
  first.Respond("done { result_json: '1' program_id: 'p' }");
  EXPECT_EQ(outcomes_.Take().result_json, "1");

  Start(kPlain);
  const SentFrame by_id = sent_.Take();
  EXPECT_EQ(by_id.stream, first.stream);
  EXPECT_EQ(by_id.frame.start().program().ShortDebugString(), "id: \"p\"");
  by_id.Respond("failed { failure { code: 'unknown_program' } }");
  const SentFrame again = sent_.Take();
  EXPECT_EQ(again.frame.start().program().source(), "f()");
  again.Respond("done { result_json: '2' }");
  EXPECT_EQ(outcomes_.Take().result_json, "2");
}

TEST_F(ClientTest, ForgetsProgramIdsPastItsLimit) {
  // Each program is 6 MiB of one letter, which is also its id and its result.
  const auto is_sent_by_id = [this](char letter) {
    const std::string name(1, letter);
    const std::string source(6 << 20, letter);
    RunSpec spec;
    spec.start.mutable_program()->set_source(source);
    client_.Start(spec, [this](Outcome outcome) { outcomes_.Put(std::move(outcome)); });
    const SentFrame sent = sent_.Take();
    const v1::Program& program = sent.frame.start().program();
    EXPECT_TRUE(program.id() == name || program.source() == source);
    const std::string new_id = program.id().empty() ? name : "";
    sent.Respond("done { result_json: '" + name + "' program_id: '" + new_id + "' }");
    EXPECT_EQ(outcomes_.Take().result_json, name);
    return !program.id().empty();
  };
  EXPECT_FALSE(is_sent_by_id('1'));
  EXPECT_FALSE(is_sent_by_id('2'));
  EXPECT_TRUE(is_sent_by_id('1'));
  EXPECT_FALSE(is_sent_by_id('3'));
  EXPECT_TRUE(is_sent_by_id('3'));
  EXPECT_FALSE(is_sent_by_id('1'));
}

TEST_F(ClientTest, ResumesWithoutCallingAToolAgain) {
  const RunHandle run = Start(kJournalled);
  const SentFrame first = sent_.Take();
  for (const std::string& frame : {std::string(kSeed), CallFrame(1), CallFrame(2)}) {
    first.Respond(frame);
  }
  EXPECT_EQ(calls_.Take(), 1);
  EXPECT_EQ(calls_.Take(), 2);
  run.Return(1, "10");
  EXPECT_EQ(sent_.Take().frame.reply().value_json(), "10");
  first.BreakStream();

  const SentFrame second = sent_.Take();
  EXPECT_NE(second.stream, first.stream);
  EXPECT_EQ(second.frame.resume().journal(0).value(), 7);
  EXPECT_EQ(second.frame.resume().replies(0).value_json(), "10");
  // The reply is held until the replay asks for it, so the fuel overtakes it.
  run.Return(2, "20");
  run.AddFuel(5);
  EXPECT_EQ(sent_.Take().frame.more_fuel(), 5);
  second.Respond(CallFrame(2));
  EXPECT_EQ(sent_.Take().frame.reply().value_json(), "20");
  second.Respond(CallFrame(3));
  EXPECT_EQ(calls_.Take(), 3);
  second.Respond("done {}");
  EXPECT_EQ(outcomes_.Take().resumes, 1);
}

TEST_F(ClientTest, SendsNoCallerRecordToTheServer) {
  const auto plain = FromText<v1::Snapshot>("version: 1 journal { kind: JOURNAL_KIND_SEED }");
  const auto record = FromText<v1::CallerRecord>("run_id: 'r'");
  v1::Snapshot with_record;
  ASSERT_TRUE(with_record.ParseFromString(plain.SerializeAsString() + record.SerializeAsString()));
  Start("", {.resume = with_record});
  EXPECT_EQ(sent_.Take().frame.resume().SerializeAsString(), plain.SerializeAsString());
}

TEST_F(ClientTest, GivesUpOnARunThatKeepsLosingServersButNotOnOneThatIsMoved) {
  Start(kJournalled);
  for (int move = 0; move < 5; ++move) sent_.Take().Respond("draining {}");
  for (int loss = 0; loss < 3; ++loss) sent_.Take().BreakStream();
  const Outcome outcome = outcomes_.Take();
  EXPECT_EQ(outcome.failure->code(), "unavailable");
  EXPECT_EQ(outcome.resumes, 7);
  EXPECT_TRUE(outcome.snapshot.has_value());
}

TEST_F(ClientTest, RetriesOnlyWhatHadNoEffect) {
  Start(kPlain);
  sent_.Take().Respond(kOverloaded);
  sent_.Take().BreakStream();
  EXPECT_EQ(outcomes_.Take().failure->code(), "unavailable");
}

TEST_F(ClientTest, CallsNoToolUnlessTheJournalIsStored) {
  Start(kPlain, {.on_record = [](const v1::Snapshot&) {
          return Failure{.code = ErrorCode::kSnapshot, .message = "the disk is full"};
        }});
  const SentFrame start = sent_.Take();
  start.Respond(kSeed);
  start.Respond(CallFrame(1));
  EXPECT_TRUE(sent_.Take().frame.has_cancel());
  start.Respond("failed { failure { code: 'cancelled' } }");
  EXPECT_EQ(outcomes_.Take().failure->message(), "the disk is full");
  calls_.Put(0);
  EXPECT_EQ(calls_.Take(), 0);
}

TEST_F(ClientTest, KeepsTextThatIsNotUtf8OffTheStream) {
  RunSpec spec;
  spec.start.mutable_program()->set_source("\xFF");
  EXPECT_EQ(client_.Run(spec).failure->message(), "Program.source is not UTF-8");
}

TEST(LocalAddressTest, IsNoNameThatOnlyLooksLikeLoopback) {
  for (const char* address :
       {"localhost:1", "127.0.0.1", "127.8.9.10:1", "[::1]", "[::1]:1", "unix:/s"}) {
    EXPECT_TRUE(IsLocalAddress(address)) << address;
  }
  for (const char* address :
       {"127.0.0.1.5:1", "127.999.0.0:1", "127.0.0.01:1", "127.1:1", "128.0.0.1:1"}) {
    EXPECT_FALSE(IsLocalAddress(address)) << address;
  }
}

class SnapshotFileTest : public testing::Test {
 protected:
  ~SnapshotFileTest() override { fs::remove(path_); }

  auto Open() { return SnapshotFile::Open(path_, SnapshotFile::IfBusy::kFail); }
  std::string Bytes() {
    std::ifstream input(path_, std::ios::binary);
    return {std::istreambuf_iterator<char>(input), {}};
  }

  const fs::path path_ = fs::temp_directory_path() / ("snapshot-" + std::to_string(getpid()));
  const v1::Snapshot first_ = FromText<v1::Snapshot>("version: 1 start { function: 'main' }");
  const v1::Snapshot addition_ = FromText<v1::Snapshot>("replies { call_id: 1 error: 'no' }");
};

TEST_F(SnapshotFileTest, IsWholeWhereverAnAdditionIsInterrupted) {
  const auto file = Open();
  ASSERT_FALSE((*file)->Add(first_));
  const std::string before = Bytes();
  ASSERT_FALSE((*file)->Add(addition_));
  const std::string after = Bytes();
  for (size_t written = 0; written <= after.size() - before.size(); ++written) {
    EXPECT_EQ(Unseal(before + after.substr(before.size(), written))->replies_size(), 0);
  }
  EXPECT_EQ(Unseal(after)->replies(0).error(), "no");
  EXPECT_TRUE(v1::SealedSnapshot().ParseFromString(after));
  EXPECT_EQ(fs::status(path_).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_THAT(Open().failure().message, HasSubstr("in use"));
}

TEST_F(SnapshotFileTest, ContinuesAFileInProtobufsUsualLayout) {
  v1::SealedSnapshot sealed;
  ASSERT_TRUE(sealed.ParseFromString(Seal(first_)));
  std::ofstream(path_, std::ios::binary) << sealed.SerializeAsString();
  ASSERT_FALSE((*Open())->Add(addition_));
  EXPECT_EQ(Unseal(Bytes())->start().function(), "main");
  EXPECT_EQ(Unseal(Bytes())->replies_size(), 1);
}

TEST_F(SnapshotFileTest, NoticesEveryCutAndEveryChangedByte) {
  const std::string sealed = Seal(first_);
  for (size_t i = 0; i < sealed.size(); ++i) {
    EXPECT_FALSE(Unseal(sealed.substr(0, i)).ok()) << i;
    std::string changed = sealed;
    changed[i] ^= 1;
    EXPECT_FALSE(Unseal(changed).ok()) << i;
  }
  EXPECT_THAT(Unseal(Seal(FromText<v1::Snapshot>("version: 2"))).failure().message,
              HasSubstr("format version 2"));
}

TEST_F(SnapshotFileTest, LeavesNoEmptyFileBehind) {
  ASSERT_TRUE(Open().ok());
  EXPECT_FALSE(fs::exists(path_));
}

}  // namespace
}  // namespace sandglass::client
