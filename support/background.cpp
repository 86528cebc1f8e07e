// Forks, signals and reaps children that run in the background.
#include "support/background.h"

#include "support/fork.h"
#include "support/process.h"

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace bitwring::support {

BackgroundProcess::BackgroundProcess(const std::function<void()> &body) : note(memfd_create("trouble", MFD_CLOEXEC)) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const auto runNotingTrouble = [&] {
    try {
      body();
    } catch (const std::runtime_error &error) {
      dprintf(note, "%s", error.what());
      _exit(interrupted() ? 0 : 2);
    }
  };
  if (note < 0 || (pid = forkChild(runNotingTrouble)) < 0)
    throw CouldNotRun(std::string("cannot start a process: ") + std::strerror(errno));
}

BackgroundProcess::~BackgroundProcess() {
  signal(SIGKILL);
  if (pid > 0)
    waitForChild(pid);
  close(note);
}

bool BackgroundProcess::hasEnded() {
  if (pid > 0 && waitpid(pid, &status, WNOHANG) != 0)
    pid = -1;
  return pid < 0;
}

std::string BackgroundProcess::thrown() const {
  std::string text(4096, '\0');
  text.resize(std::max<ssize_t>(pread(note, text.data(), text.size(), 0), 0));
  return text;
}

llvm::Error BackgroundProcess::takeTrouble() const {
  if (status == 0)
    return llvm::Error::success();
  return llvm::createStringError(thrown().empty() ? "a background process died" : thrown());
}

void BackgroundProcess::signal(int number) const {
  if (pid > 0)
    kill(pid, number);
}

void reapOrphans() {
  for (int attempt = 0; attempt < 100 && waitpid(-1, nullptr, WNOHANG) >= 0; ++attempt)
    usleep(5000);
}

} // namespace bitwring::support
