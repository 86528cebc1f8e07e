// Forks and reaps.
#include "support/fork.h"

#include <cerrno>
#include <csignal>

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace bitwring::support {

pid_t forkChild(llvm::function_ref<void()> body) {
  const pid_t parent = getpid(), child = fork();
  if (child != 0)
    return child;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent)
    _exit(1);
  const rlimit noCore = {};
  setrlimit(RLIMIT_CORE, &noCore);
  body();
  _exit(0);
}

int waitForChild(pid_t child, rusage *usage) {
  int status = -1;
  while (wait4(child, &status, 0, usage) < 0 && errno == EINTR) {
  }
  return status;
}

} // namespace bitwring::support
