#include "core/session/journal_keeper.h"

#include <algorithm>
#include <string>
#include <utility>

#include "core/vm/errors.h"
#include "core/vm/long_work.h"

namespace sandglass {
namespace {

// 64-bit FNV-1a.
uint64_t Digest(Vm& vm, std::string_view first, std::string_view second) {
  uint64_t digest = 0xCBF2'9CE4'8422'2325;
  for (const std::string_view part : {first, second}) {
    InPieces(vm, part.size(), kUnitsPerPiece, [&](size_t begin, size_t end) {
      for (const char byte : part.substr(begin, end - begin)) {
        digest = (digest ^ static_cast<uint8_t>(byte)) * 0x100'0000'01B3;
      }
    });
  }
  return digest;
}

std::string DescribeEntry(const JournalEntry& entry) {
  const std::string subject = std::to_string(entry.subject);
  switch (entry.kind) {
    case JournalKind::kSeed:
      return "a random seed";
    case JournalKind::kClock:
      return "clock reading " + subject;
    case JournalKind::kCall:
      return "call " + subject;
    case JournalKind::kReply:
      return "the reply to call " + subject;
    case JournalKind::kTimer:
      return "timer " + subject;
    case JournalKind::kLog:
      return "a log line";
    default:
      return "an entry of kind " + std::to_string(static_cast<int>(entry.kind));
  }
}

}  // namespace

uint64_t DigestOfCall(Vm& vm, std::string_view name, std::string_view args_json) {
  return Digest(vm, name, args_json);
}

uint64_t DigestOfReply(Vm& vm, const Reply& reply) {
  return Digest(vm, reply.is_error ? "!" : "=", reply.text);
}

JournalKeeper::JournalKeeper(bool writes, std::vector<JournalEntry> earlier)
    : writes_(writes), earlier_(std::move(earlier)) {}

uint64_t JournalKeeper::CountCalls() const {
  return std::count_if(earlier_.begin(), earlier_.end(),
                       [](const JournalEntry& entry) { return entry.kind == JournalKind::kCall; });
}

void JournalKeeper::Advance() {
  if (++next_ == earlier_.size()) earlier_ = std::vector<JournalEntry>();
}

void JournalKeeper::FailAsDiverged(std::string_view did) const {
  throw Abort{ErrorCode::kSnapshot,
              "The replay differs from its snapshot: entry " + std::to_string(next_ + 1) +
                  " of the journal is " + DescribeEntry(next()) + ", but " + std::string(did) +
                  ". The program, its arguments or a reply may have changed."};
}

void JournalKeeper::set_embedder(Embedder* embedder) {
  embedder_ = embedder;
  if (!embedder_) return;
  for (const JournalEntry& entry : unsent_) embedder_->OnJournal(entry);
  unsent_.clear();
}

void JournalKeeper::Write(JournalEntry entry) {
  if (!writes_) return;
  ++entries_written_;
  embedder_ ? embedder_->OnJournal(entry) : unsent_.push_back(std::move(entry));
}

}  // namespace sandglass
