#pragma once

#include "core/vm/host.h"

namespace sandglass {

// A host with no world behind it, for a Vm that runs no program: give that unlimited fuel.
class NullHost : public Host {
 public:
  void Refuel() override {}
  void Log(LogLevel /*level*/, std::string_view /*text*/) override {}
  double Now() override { return 0; }
  uint64_t RandomSeed() override { return 0; }
  Promise* StartCall(std::string_view /*name*/, std::span<const Value> /*arguments*/) override {
    return nullptr;
  }
  uint32_t StartTimer(Array* /*call*/, uint32_t /*delay_ms*/, bool /*repeats*/) override {
    return 1;
  }
  void ClearTimer(uint32_t /*id*/) override {}
};

}  // namespace sandglass
