// Lets a campaign's worker live through LLVM's assertions, fatal errors and bad pointers.
//
// A restart would cost a reload of the corpus, and one damaged input in a hundred kills the reader. So the signal's
// handler jumps back out of LLVM, and leaks whatever it had built. The process is suspect from then on, which is why
// nothing that a worker sees counts as a finding until it has been seen again in a fresh one.
#pragma once

#include "fuzzers/engines/scoreboard.h"

#include <functional>

namespace bitwring::fuzzers {

/// The processor time past which an input is not worth keeping. A few bytes can ask for an integer of a billion bits.
double slowAfterSeconds(std::size_t inputSize);

/// Takes over the deadly signals and limits memory. An input that runs too long ends the process, with `slot.timedOut`.
/// Slow mutants get a tenth of the time: beyond that, one is given up as soon as it is slow.
void recoverFromCrashes(Slot &slot);

/// False if `work` crashed, in which case `slot.lastStack` says where, or was given up, which clears `slot.running`.
bool survives(const std::function<void()> &work);

/// So much has leaked that a new process would be cheaper.
bool wornOut();

} // namespace bitwring::fuzzers
