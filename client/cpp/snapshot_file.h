// Snapshots as they are stored. docs/snapshots.md describes the format.

#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/result.h"
#include "sandglass/v1/journal.pb.h"

namespace sandglass::client {

// A serialized SealedSnapshot.
std::string Seal(const v1::Snapshot& snapshot);
// Fails with `snapshot` if the bytes are cut short, changed, or of a later version.
Result<v1::Snapshot> Unseal(std::string_view bytes);

// A sealed snapshot in a file that only its owner can read. Adding to it costs time in proportion
// to the addition, and the file is whole at every moment. One process at a time can have it open.
class SnapshotFile {
 public:
  enum class IfBusy { kFail, kWait };

  // A file that is missing or empty holds no snapshot yet. Any other must hold one.
  static Result<std::unique_ptr<SnapshotFile>> Open(std::filesystem::path path, IfBusy if_busy);
  // Removes the file if it was made by Open and nothing has been stored.
  ~SnapshotFile();

  // What the file held when it was opened.
  const std::optional<v1::Snapshot>& contents() const { return contents_; }

  // Fits RunSpec::on_record. An addition that has a `start` replaces the file's snapshot.
  std::optional<Failure> Add(const v1::Snapshot& addition);

 private:
  class Digest;

  explicit SnapshotFile(std::filesystem::path path);

  std::optional<Failure> Lock(IfBusy if_busy);
  std::optional<Failure> Replace(const v1::Snapshot& snapshot);
  std::optional<Failure> Append(const v1::Snapshot& addition);
  Failure SystemFailure(const char* action) const;

  const std::filesystem::path path_;
  int descriptor_ = -1;
  bool remove_if_unused_ = false;
  std::optional<v1::Snapshot> contents_;
  std::unique_ptr<Digest> digest_;  // Of all that is stored; null until this object has written.
};

}  // namespace sandglass::client
