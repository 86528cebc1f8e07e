// The one place where a process is forked.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"

#include <span>
#include <sys/resource.h>
#include <sys/types.h>

namespace bitwring::support {

/// Runs `body` in a child that leaves no core file and is killed when the calling thread ends. The child exits with 0
/// when `body` returns. Gives the child's id, or -1 with `errno` set. Allocates nothing.
pid_t forkChild(llvm::function_ref<void()> body);

/// The same for a child that shares this process's memory and the calling thread's `errno`, and runs on `stack`. No
/// page is copied, so it costs a tenth as much. `body` and `stack` must last for as long as the child uses them.
pid_t cloneChild(llvm::function_ref<void()> body, std::span<char> stack);

/// Has AddressSanitizer, in a build with it, call `handler` before it writes a report. For a child that tells of its
/// own death. A later call replaces the handler.
void onSanitizerError(void (*handler)());

/// Waits for the child to end, and gives its status as `waitpid` does.
int waitForChild(pid_t child, rusage *usage = nullptr);

} // namespace bitwring::support
