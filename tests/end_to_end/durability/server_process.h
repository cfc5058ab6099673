#pragma once

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <stdexcept>
#include <string>

#include "core/base/json_text.h"

namespace sandglass {

// A sandglassd on a free loopback port, which ends with this object.
class ServerProcess {
 public:
  ServerProcess() {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) throw std::runtime_error("no pipe");
    id_ = fork();
    if (id_ < 0) throw std::runtime_error("no process");
    if (id_ == 0) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      dup2(ends[1], STDERR_FILENO);
      execl(SANDGLASSD, SANDGLASSD, "--listen", "127.0.0.1:0", "--metrics", "off", nullptr);
      _exit(1);
    }
    close(ends[1]);
    log_ = fdopen(ends[0], "r");
    for (char line[4096]; address_.empty();) {
      if (!std::fgets(line, sizeof line, log_)) throw std::runtime_error("sandglassd ended");
      const auto record = JsonMembers::Of(line);
      if (record.ok()) address_ = record->FindString("address").value_or("");
    }
  }

  ~ServerProcess() {
    Signal(SIGKILL);
    waitpid(id_, nullptr, 0);
    std::fclose(log_);
  }

  const std::string& address() const { return address_; }
  void Signal(int signal) const { kill(id_, signal); }

 private:
  pid_t id_ = 0;
  FILE* log_ = nullptr;
  std::string address_;
};

}  // namespace sandglass
