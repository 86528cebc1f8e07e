// The one place where a process is forked.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"

#include <sys/resource.h>
#include <sys/types.h>

namespace bitwring::support {

/// Runs `body` in a child that leaves no core file and is killed when the calling thread ends. The child exits with 0
/// when `body` returns. Gives the child's id, or -1 with `errno` set. Allocates nothing.
pid_t forkChild(llvm::function_ref<void()> body);

/// Waits for the child to end, and gives its status as `waitpid` does.
int waitForChild(pid_t child, rusage *usage = nullptr);

} // namespace bitwring::support
