// Forks, signals and reaps a campaign's children.
#include "fuzzers/campaign/process.h"

#include <cerrno>
#include <csignal>

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace bitwring::fuzzers {

Process::Process(const std::function<void()> &body) {
  const pid_t parent = getpid();
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  pid = fork();
  if (pid != 0)
    return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() == parent)
    body();
  _exit(0);
}

Process::~Process() {
  signal(SIGKILL);
  while (pid > 0 && waitpid(pid, nullptr, 0) < 0 && errno == EINTR) {
  }
}

bool Process::hasEnded() {
  if (pid > 0 && waitpid(pid, nullptr, WNOHANG) != 0)
    pid = -1;
  return pid < 0;
}

void Process::signal(int number) const {
  if (pid > 0)
    kill(pid, number);
}

void reapOrphans() {
  for (int attempt = 0; attempt < 100 && waitpid(-1, nullptr, WNOHANG) >= 0; ++attempt)
    usleep(5000);
}

} // namespace bitwring::fuzzers
