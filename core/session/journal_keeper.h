#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "core/session/embedder.h"
#include "core/session/journal.h"

namespace sandglass {

class Vm;

// The digests in the journal. They catch accidents, and are part of the snapshot format.
// Each gives way if the text is longer than kUnitsPerPiece.
uint64_t DigestOfCall(Vm& vm, std::string_view name, std::string_view args_json);
uint64_t DigestOfReply(Vm& vm, const Reply& reply);

// Reads an earlier journal until it ends, and writes the new entries from there on.
class JournalKeeper {
 public:
  JournalKeeper(bool writes, std::vector<JournalEntry> earlier);

  bool replaying() const { return next_ < earlier_.size(); }
  // Whether entries need to be made at all.
  bool active() const { return writes_ || replaying(); }

  // Of the earlier journal, before it is read.
  uint64_t CountCalls() const;

  // What the earlier journal takes until it has been read, besides its texts.
  size_t bytes() const { return earlier_.capacity() * sizeof(JournalEntry); }

  // Each requires replaying().
  const JournalEntry& next() const { return earlier_[next_]; }
  void Advance();
  // Ends the run as `snapshot`, since it `did` something else than the next entry says.
  [[noreturn]] void FailAsDiverged(std::string_view did) const;

  // Entries that are written while there is no embedder wait for the next.
  void set_embedder(Embedder* embedder);
  void Write(JournalEntry entry);
  uint64_t entries_written() const { return entries_written_; }

 private:
  const bool writes_;
  Embedder* embedder_ = nullptr;
  std::vector<JournalEntry> earlier_;
  size_t next_ = 0;
  uint64_t entries_written_ = 0;
  std::vector<JournalEntry> unsent_;
};

}  // namespace sandglass
