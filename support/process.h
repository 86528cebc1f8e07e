// Runs functions and external commands in child processes, under limits, so that a crash or a hang costs one result.
//
//   support::Outcome outcome = support::run({.command = {"opt-22", "-S"}, .input = bitcode});
//
//   support::Pool pool(jobs);
//   for (...)
//     pool.submit({.function = [=](Channel &parent) { parent.send(work()); }}, [&](Outcome done)
//     {...});
//   pool.drain();
//
// No child, nor any child of its own, outlives its job or this process. Commands may be run from any thread; functions
// only while this process has a single one. A job that could not run has no outcome: it throws `CouldNotRun`.
#pragma once

#include "support/trouble.h"

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace bitwring::support {

struct Limits {
  /// For a command, time on the clock. For a function, processor time, so that a busy machine causes no timeouts.
  /// Zero means no limit.
  std::chrono::milliseconds time = std::chrono::seconds(60);
  /// On top of what a function's process starts with. Zero means no limit.
  std::uint64_t memoryMb = 2560;
};

/// A function's way back to the process that started it. What was sent survives a crash.
class Channel {
public:
  explicit Channel(int descriptor) : descriptor(descriptor) {}
  void send(std::string_view message) const;

private:
  int descriptor;
};

/// How a step ended.
enum class Ending {
  Worked,
  Refused, ///< It exited with a status other than 0.
  Crashed, ///< A signal ended it.
  Timeout,
  OutOfMemory,
  NotOffered, ///< The implementation has no such tool. That is a skip, to be listed.
};

struct Outcome {
  Ending ending = Ending::Worked;
  /// The exit status or the signal.
  int code = 0;
  /// Standard output (the first GiB) and standard error (both ends of a long one). For `NotOffered`, `err` says what.
  std::string out, err;
  /// What a function sent.
  std::vector<std::string> messages;
  /// Where a function died or was stopped: addresses in this process, innermost first.
  std::vector<std::uintptr_t> stack;
  bool stackOverflow = false;
  std::chrono::milliseconds processorTime = {};

  bool succeeded() const { return ending == Ending::Worked; }
  bool exited() const { return ending == Ending::Worked || ending == Ending::Refused; }
  bool died() const { return !exited() && ending != Ending::NotOffered; }
  /// Such as "exit status 1", "killed by SIGSEGV" or "timed out".
  std::string describe() const;
};

/// Either `function` or `command`.
struct Job {
  /// Runs in a fork of this process, so it sees memory as it was at `submit`.
  std::function<void(Channel &)> function;
  /// A program, looked for in PATH, and its arguments. No shell reads them.
  std::vector<std::string> command;
  /// The command's standard input.
  std::string input;
  /// The command's working folder; ours when empty.
  std::string directory;
  /// When not empty, a folder of ours that is the command's TMPDIR.
  std::string scratch;
  Limits limits;
  /// Asked as each run ends. When it returns true the job runs again, and keeps its place in the order.
  std::function<bool(const Outcome &)> again;
};

class Pool {
public:
  /// Zero means one job for each core.
  explicit Pool(unsigned jobs = 0);
  /// Kills what is still running.
  ~Pool();

  /// Waits for a free place and starts `job`. `done` is called from `submit` or `drain`, in the order of submission,
  /// and must not use this pool.
  void submit(Job job, std::function<void(Outcome)> done);
  /// Calls `done` in its turn, with nothing to run.
  void enqueue(std::function<void()> done);
  /// Waits for every job.
  void drain();
  /// Kills every job and forgets its `done`.
  void cancel();
  /// `stop` is asked several times a second while the pool waits. When it says so, the pool cancels.
  void stopWhen(std::function<bool()> stop);
  unsigned size() const;

private:
  struct State;
  std::unique_ptr<State> state;
};

/// Runs one job and waits for it. An interrupt ends a command at once.
Outcome run(Job job);

/// Calls `work` with each number below `count`, from `jobs` threads (zero: one a core). The first exception or an
/// interrupt ends it early, and is thrown.
void inParallel(std::size_t count, unsigned jobs, const std::function<void(std::size_t)> &work);

/// The number of cores that this process may use.
unsigned coreCount();

/// From now on SIGINT, SIGTERM and SIGHUP only make `interrupted` true.
void catchInterrupts();
bool interrupted();
/// Throws `CouldNotRun` if `interrupted()`.
void stopIfInterrupted();

/// Splits a command line as a shell would, minding quotes and backslashes, and expanding nothing.
std::vector<std::string> splitCommand(std::string_view line);
/// `word` as a shell needs it written.
std::string shellQuote(std::string_view word);

} // namespace bitwring::support
