#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "client/cli/context.h"
#include "client/cpp/snapshot_file.h"

namespace sandglass::cli {

// A session that outlives the process in a file, or else lives in memory. Progress is committed
// when a chunk ends and around each host call. A chunk that meets a quota or a policy, or is
// interrupted, is undone back to the last commit and goes no further: the session keeps only what
// it did and used up to its last host call. Throws CommandError.
class StoredSession {
 public:
  // An empty `path` means no file.
  StoredSession(Context& context, const std::string& path);

  // Runs a chunk to its end, or until `interrupted` is set. Returns its value as a REPL shows it.
  std::string Evaluate(const std::string& code, const std::atomic<bool>& interrupted);
  std::optional<v1::InspectedValue> Get(const std::string& name);

 private:
  client::Session& session();
  v1::RunResult RunToEnd(const std::atomic<bool>& interrupted);
  std::string GiveUpChunk();
  void Commit();

  Context& context_;
  std::unique_ptr<client::SnapshotFile> file_;
  v1::Snapshot committed_;
  std::mutex mutex_;
  v1::Snapshot uncommitted_;                // Guarded by mutex_.
  std::optional<client::Session> session_;  // Opened on demand, from `committed_`.
};

}  // namespace sandglass::cli
