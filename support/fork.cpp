// Forks and reaps.
#include "support/fork.h"

#include <cerrno>
#include <csignal>

#include <new>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace bitwring::support {

static void (*sanitizerHandler)() = nullptr;

void onSanitizerError(void (*handler)()) { sanitizerHandler = handler; }

extern "C" void __asan_on_error() {
  if (sanitizerHandler)
    sanitizerHandler();
}

[[noreturn]] static void beChild(pid_t parent, llvm::function_ref<void()> body) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent)
    _exit(1);
  const rlimit noCore = {};
  setrlimit(RLIMIT_CORE, &noCore);
  body();
  _exit(0);
}

pid_t forkChild(llvm::function_ref<void()> body) {
  const pid_t parent = getpid(), child = fork();
  if (child == 0)
    beChild(parent, body);
  return child;
}

pid_t cloneChild(llvm::function_ref<void()> body, std::span<char> stack) {
  struct Start {
    pid_t parent;
    llvm::function_ref<void()> body;
  };
  const auto enter = [](void *start) -> int {
    beChild(static_cast<Start *>(start)->parent, static_cast<Start *>(start)->body);
  };
  return clone(enter, stack.data() + stack.size(), CLONE_VM | SIGCHLD, new (stack.data()) Start{getpid(), body});
}

int waitForChild(pid_t child, rusage *usage) {
  int status = -1;
  while (wait4(child, &status, 0, usage) < 0 && errno == EINTR) {
  }
  return status;
}

} // namespace bitwring::support
