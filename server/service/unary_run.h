// The Run call, as a stream that carries one execution.

#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "sandglass/v1/executor.pb.h"
#include "server/service/stream.h"

namespace sandglass::server {

// The response matters only if the call ended well.
template <typename Response>
using UnaryCallback = std::function<void(CallEnd end, std::string_view message, Response)>;

// The message that starts the run. Takes the texts out of `request`.
v1::ExecuteRequest TakeStart(v1::RunRequest& request);

// Gathers the stream's frames into the call's response.
class RunCollector final : public Transport {
 public:
  explicit RunCollector(UnaryCallback<v1::RunResponse> callback) : callback_(std::move(callback)) {}

  void Write(std::string message, Stream& stream) override;
  void Finish(CallEnd end, std::string_view message) override;

 private:
  const UnaryCallback<v1::RunResponse> callback_;
  v1::RunResponse response_;
};

}  // namespace sandglass::server
