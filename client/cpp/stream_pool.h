#pragma once

#include <list>
#include <memory>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "client/cpp/channel.h"
#include "client/cpp/client_options.h"
#include "client/cpp/pooled_stream.h"
#include "client/cpp/task_loop.h"

namespace sandglass::client {

class ActiveRun;

// Owns a client's runs and streams, and passes frames between them. For the loop's thread.
class StreamPool {
 public:
  struct Lane {
    std::unique_ptr<PooledStream> stream;
    std::unordered_map<uint64_t, ActiveRun*> runs;  // By execution id.
    bool draining = false;
    uint64_t highest_id_run = UINT64_MAX;  // A draining server says so.
  };

  // One attempt at a run: an execution id on a stream.
  struct Seat {
    Lane* lane = nullptr;
    uint64_t execution_id = 0;
    uint64_t earlier_frames = 0;  // How many the stream had been given before.

    void Send(v1::ClientFrame frame) const;
  };

  StreamPool(Channel& channel, std::shared_ptr<TaskLoop> loop, ClientOptions options)
      : channel_(channel), loop_(std::move(loop)), options_(options) {}

  const std::shared_ptr<TaskLoop>& loop() const { return loop_; }
  const ClientOptions& options() const { return options_; }
  // A client that has never reached its service gives up once it has tried each address.
  uint32_t max_retries() const;

  // Keeps a run alive from its start to its end.
  void Adopt(std::shared_ptr<ActiveRun> run) { runs_.insert(std::move(run)); }
  void Release(const std::shared_ptr<ActiveRun>& run) { runs_.erase(run); }
  // Ends every run now.
  void AbandonRuns();

  // Seats a run on the least busy stream, until it leaves or the stream ends.
  Seat Join(ActiveRun& run);
  void Leave(Seat seat);

  // The id that the service gave a program, by the program's serialized form, or null.
  const std::string* FindProgramId(const std::string& program) const;
  void RememberProgramId(std::string program, std::string id);

 private:
  Lane& OpenLane();
  void Deliver(Lane& lane, v1::ExecuteResponse& response);
  void CloseIfDrained(Lane& lane);

  Channel& channel_;
  const std::shared_ptr<TaskLoop> loop_;
  const ClientOptions options_;

  std::unordered_set<std::shared_ptr<ActiveRun>> runs_;
  std::list<Lane> lanes_;
  uint64_t last_execution_id_ = 0;
  bool ever_reached_ = false;

  std::unordered_map<std::string, std::string> program_ids_;
  size_t program_bytes_ = 0;
};

}  // namespace sandglass::client
