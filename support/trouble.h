// Tells a step that the machine kept from running from one that failed by itself.
#pragma once

#include "llvm/Support/Error.h"

#include <stdexcept>
#include <string>

namespace bitwring::support {

struct Job;
struct Outcome;

/// A step could not run: its program is missing, the disk is full, or the user interrupted it. That says nothing of the
/// input, so it is thrown past all the code that makes results, and ends as exit status 2.
struct CouldNotRun : std::runtime_error {
  using runtime_error::runtime_error;
};

/// Throws the error as `CouldNotRun`.
inline void require(llvm::Error error) {
  if (error)
    throw CouldNotRun(llvm::toString(std::move(error)));
}

template <typename T> T require(llvm::Expected<T> expected) {
  require(expected.takeError());
  return std::move(*expected);
}

/// Why the outcome is the machine's doing and not the job's. Empty if it is the job's.
std::string machineTrouble(const Job &job, const Outcome &outcome);

} // namespace bitwring::support
