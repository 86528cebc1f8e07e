// The process between us and a command. It ends whatever the command started, when the command ends or we do.
#include "support/child.h"

#include <cerrno>
#include <charconv>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

namespace bitwring::support {
namespace {

/// False if there was none to kill.
bool killChildren() {
  char list[4096];
  const int file = open("/proc/thread-self/children", O_RDONLY);
  const ssize_t size = read(file, list, sizeof list);
  close(file);
  bool killed = false;
  for (const char *next = list, *end = list + size; next < end;) {
    pid_t child = 0;
    next = std::from_chars(next, end, child).ptr + 1;
    // A space follows each id, unless the buffer cut it short.
    killed |= child > 0 && next <= end && kill(child, SIGKILL) == 0;
  }
  return killed;
}

[[gnu::noinline]] pid_t start(const Job &job, char *const *arguments, char *const *environment, DeathRecord &death) {
  const pid_t command = vfork();
  if (command > 0)
    return command;
  if (command == 0) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    std::signal(SIGPIPE, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    if (job.directory.empty() || chdir(job.directory.c_str()) == 0)
      execvpe(arguments[0], arguments, environment);
  }
  death.startError = errno;
  _exit(127);
}

} // namespace

void runCommand(const Job &job, char *const *arguments, char *const *environment, int started, DeathRecord &death) {
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, nullptr);
  const pid_t parent = getppid();
  prctl(PR_SET_PDEATHSIG, KeeperStopSignal);
  // Orphans then come here, whichever group or session they have made for themselves.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  // So that `killall -9 bitwring` leaves it to do its work.
  prctl(PR_SET_NAME, "keeper");
  const pid_t command = start(job, arguments, environment, death);
  close(started);
  syscall(SYS_close_range, STDERR_FILENO + 1, ~0U, 0);

  for (int signal = 0; signal != KeeperStopSignal && !death.commandEnded;) {
    signal = sigwaitinfo(&all, nullptr);
    // A script may signal what it takes for its parent.
    if (signal == SIGINT || signal == SIGTERM || signal == SIGHUP)
      kill(parent, signal);
    // The command is left unreaped, so that its id cannot pass to another process before its group is killed.
    for (siginfo_t ended = {};
         !death.commandEnded && waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid != 0;
         ended = {}) {
      death.commandEnded = ended.si_pid == command;
      if (death.commandEnded)
        death.commandEnd = ended;
      else
        waitpid(ended.si_pid, nullptr, 0);
    }
  }
  kill(-command, SIGKILL);
  while (killChildren())
    wait(nullptr);
  _exit(0);
}

} // namespace bitwring::support
