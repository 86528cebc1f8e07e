// Forks, signals and reaps a campaign's children.
#include "fuzzers/campaign/process.h"

#include "triage/process.h"

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace bitwring::fuzzers {

Process::Process(const std::function<void()> &body) : note(memfd_create("trouble", MFD_CLOEXEC)) {
  const pid_t parent = getpid();
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  if (note < 0 || (pid = fork()) < 0)
    throw triage::CouldNotRun(std::string("cannot start a process: ") + std::strerror(errno));
  if (pid != 0)
    return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  try {
    if (getppid() == parent)
      body();
  } catch (const std::runtime_error &error) {
    dprintf(note, "%s", error.what());
    _exit(triage::interrupted() ? 0 : 2);
  }
  _exit(0);
}

Process::~Process() {
  signal(SIGKILL);
  while (pid > 0 && waitpid(pid, nullptr, 0) < 0 && errno == EINTR) {
  }
  close(note);
}

bool Process::hasEnded() {
  if (pid > 0 && waitpid(pid, &status, WNOHANG) != 0)
    pid = -1;
  return pid < 0;
}

llvm::Error Process::takeTrouble() const {
  if (status == 0)
    return llvm::Error::success();
  std::string text(4096, '\0');
  text.resize(std::max<ssize_t>(pread(note, text.data(), text.size(), 0), 0));
  return llvm::createStringError(text.empty() ? "a process that confirms or reduces findings died" : text);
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
