#pragma once

#include <memory>
#include <string>
#include <vector>

#include "client/cpp/client.h"
#include "core/base/json_text.h"

namespace sandglass::playground {

struct Move {
  v1::StepMode step = v1::STEP_MODE_UNSPECIFIED;
  std::vector<uint32_t> breakpoint_lines;
  // It carries on with a move that paused for fuel or a timer, and is undone with that one.
  bool continues = false;
};

// One program that a page has started. For one thread at a time.
class Activity {
 public:
  virtual ~Activity() = default;

  // Runs a little.
  virtual void Advance(const Move& move) = 0;
  virtual void Answer(const v1::Reply& reply) = 0;
  // Undoes the latest move or answer, if it can.
  virtual void Back() = 0;
  // Adds what the page shows: the `View` of page/panels.js.
  virtual void Describe(JsonObjectWriter& view) = 0;
};

// A SandScript session, which can be stepped either way.
std::unique_ptr<Activity> DebugScript(client::Client& client, v1::Start start, std::string source);
// A Safescript run, which stops only for calls.
std::unique_ptr<Activity> RunSkill(client::Client& client, v1::Start start);

// In protobuf's JSON mapping, with every scalar field present.
std::string ToJson(const google::protobuf::Message& message);

}  // namespace sandglass::playground
