// The signs of a full disk, a missing library and an inherited limit.
#include "support/trouble.h"

#include "support/child.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Regex.h"

#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

namespace bitwring::support {
namespace {

bool isFull(const std::string &folder) {
  struct statvfs disk = {};
  return statvfs(folder.c_str(), &disk) == 0 &&
         ((disk.f_blocks != 0 && (geteuid() == 0 ? disk.f_bfree : disk.f_bavail) == 0) ||
          (disk.f_files != 0 && disk.f_ffree == 0));
}

/// `ulimit` would stop the job before its own limit does.
bool inheritsLessMemory(const Job &job) {
  const std::uint64_t wanted =
      (job.function ? memoryUse(getpid()).mapped : 0) + (job.limits.memoryMb << 20) + StackRoom;
  return llvm::any_of(std::array{RLIMIT_AS, RLIMIT_DATA}, [&](auto resource) {
    rlimit limit = {};
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY &&
           (job.limits.memoryMb == 0 || limit.rlim_cur < wanted);
  });
}

/// The line of `text` that has `pattern` in it, or nothing.
std::string lineWith(const llvm::Regex &pattern, llvm::StringRef text) {
  llvm::SmallVector<llvm::StringRef, 2> parts;
  if (!pattern.match(text, &parts))
    return {};
  const std::size_t at = parts[0].data() - text.data();
  return text.substr(text.rfind('\n', at) + 1).split('\n').first.str();
}

} // namespace

std::string machineTrouble(const Job &job, const Outcome &outcome) {
  static const llvm::Regex Resources(
      ": (No space left on device|Disk quota exceeded|File too large|Too many open files|"
      "Resource temporarily unavailable|error while loading shared libraries)");
  static const llvm::Regex Memory("out of memory|bad_alloc|Cannot allocate memory");
  static const llvm::Regex NoProgram("not found|No such file or directory|Permission denied|symbol lookup error");

  // A program that could not write its files may not say so, nor even fail.
  if (!job.scratch.empty() && isFull(job.scratch))
    return "the temporary folder is full";
  if (outcome.succeeded() || outcome.ending == Ending::Timeout)
    return {};
  const llvm::StringRef said = llvm::StringRef(outcome.err).take_front(8192);
  if (std::string line = lineWith(Resources, said); !line.empty())
    return line;
  if (outcome.ending == Ending::Crashed &&
      (outcome.code == SIGXFSZ || (job.function && (outcome.code == SIGKILL || outcome.code == SIGTERM))))
    return outcome.describe() + ", from outside";
  if ((outcome.ending == Ending::OutOfMemory || Memory.match(said)) && inheritsLessMemory(job))
    return "out of memory, under a limit of this process that is lower than the step's own";
  // As a shell, `env` and the dynamic linker say that they could not start a program.
  return outcome.ending == Ending::Refused && (outcome.code == 126 || outcome.code == 127) ? lineWith(NoProgram, said)
                                                                                           : "";
}

} // namespace bitwring::support
