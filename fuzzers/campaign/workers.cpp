// Starts, schedules and watches the processes of libFuzzer or AFL++.
#include "fuzzers/campaign/workers.h"

#include "fuzzers/campaign/own_engine.h"
#include "fuzzers/engines/custom_mutator.h"
#include "oracle/tracking/machine.h"
#include "oracle/tracking/program.h"
#include "support/files.h"
#include "support/process.h"
#include "support/terminal.h"

#include "llvm/Support/Compiler.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

#include <algorithm>
#include <cmath>
#include <csignal>
#include <filesystem>
#include <fstream>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace bitwring::fuzzers {
namespace {

namespace fs = std::filesystem;

/// A worker that is running keeps its core until another's claim is better by this much.
constexpr Seconds Turn{0.25};
/// A worker times its own inputs by processor time. This is for one that is blocked, or stuck outside LLVM.
constexpr Seconds Patience{30};

double shareOf(const Target &target, const Settings &settings) {
  double all = 0;
  for (const Target *chosen : settings.targets)
    all += chosen->share;
  return target.share / all;
}

unsigned workersOf(const Target &target, const Settings &settings) {
  return static_cast<unsigned>(std::ceil(shareOf(target, settings) * settings.jobs));
}

std::string tailOf(int log) {
  std::string text(1000, '\0');
  const off_t from = std::max<off_t>(lseek(log, 0, SEEK_END) - static_cast<off_t>(text.size()), 0);
  text.resize(std::max<ssize_t>(pread(log, text.data(), text.size(), from), 0));
  return text;
}

void setAflEnvironment(const Target &target, bool byteMutations) {
  for (const char *flag : {"AFL_NO_UI", "AFL_SKIP_CPUFREQ", "AFL_NO_AFFINITY", "AFL_FAST_CAL", "AFL_NO_COLOR",
                           "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES"})
    setenv(flag, "1", /*overwrite=*/0);
  if (!byteMutations)
    setenv("AFL_CUSTOM_MUTATOR_ONLY", "1", 1);
  setenv("AFL_CUSTOM_MUTATOR_LIBRARY", support::ownProgram("afl-mutator.so").c_str(), 1);
  setenv("BITWRING_TARGET", std::string(target.name).c_str(), 1);
}

} // namespace

std::string programOf(const Target &target, const Settings &settings) {
  return settings.usesOwnEngine(target)
             ? "/proc/self/exe"
             : support::ownProgram(settings.engine == Engine::Afl ? "afl-target" : target.name);
}

llvm::Error findPrograms(const Settings &settings) {
  if (!settings.isPlain())
    return llvm::Error::success();
  if (settings.engine != Engine::Afl) {
    for (const Target *target : settings.targets)
      if (programOf(*target, settings).empty())
        return llvm::createStringError("the fuzz program '" + std::string(target->name) +
                                       "' is neither beside bitwring nor in ../libexec/bitwring");
    return llvm::Error::success();
  }
  if (!llvm::sys::findProgramByName("afl-fuzz"))
    return llvm::createStringError("--engine afl needs afl-fuzz in PATH: install AFL++ (Debian's package is afl++)");
  if (support::ownProgram("afl-target").empty() || support::ownProgram("afl-mutator.so").empty())
    return llvm::createStringError("this bitwring was built without AFL++, or with a sanitizer: with afl++ installed, "
                                   "configure and build the fuzz or release preset again");
  return llvm::Error::success();
}

std::size_t Workers::count(const Settings &settings) {
  std::size_t total = 0;
  for (const Target *target : settings.targets)
    total += workersOf(*target, settings);
  return total;
}

Workers::Workers(const Settings &chosen, Folder &into) : settings(chosen), folder(into) {
  if (!settings.isPlain())
    ownSeeds = seedsFor(settings);
  std::vector<InputKind> seedsChecked;
  for (const Target *target : settings.targets)
    for (unsigned left = workersOf(*target, settings); left != 0; --left) {
      Worker &worker = workers.emplace_back();
      worker.index = workers.size() - 1;
      worker.share = shareOf(*target, settings) / workersOf(*target, settings);
      worker.log = memfd_create("log", MFD_CLOEXEC);
      fcntl(worker.log, F_SETFL, O_APPEND);
      Slot &slot = folder.slots()[worker.index];
      slot.target = *targetIndex(target->name);
      slot.checksSeeds = std::ranges::count(seedsChecked, target->input) == 0;
      seedsChecked.push_back(target->input);
    }
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder.board().path(Scoreboard::Corpus), error), end;
       !error && entry != end; entry.increment(error)) {
    // A seed gets room to grow. What grew from it does not, or each resumption would raise the limit.
    const bool isSeed = !targetIndex(entry->path().parent_path().filename().native());
    if (std::error_code failed; const std::uintmax_t size = entry->file_size(failed))
      if (!failed && size <= MaxInputSize)
        maxInputSize = std::clamp<std::size_t>(isSeed ? size + size / 4 : size, maxInputSize, MaxInputSize);
  }
  reweigh();
}

Workers::~Workers() {
  for (const Worker &worker : workers)
    close(worker.log);
}

void Workers::stop() {
  for (Worker &worker : workers)
    worker.process.reset();
}

std::uint64_t Workers::seedOf(const Worker &worker) const {
  return records::Random(settings.seed + (worker.index << 32) + worker.lives).between(1, INT32_MAX);
}

std::vector<std::string> Workers::commandOf(const Worker &worker) const {
  const Target &target = targets()[folder.slots()[worker.index].target];
  const std::uint64_t seed = seedOf(worker);
  if (settings.engine == Engine::Afl) {
    // The worker ends a slow input by itself, so AFL++'s own limit is only a last resort.
    return {"afl-fuzz",
            "-i",
            "in",
            "-o",
            "out",
            "-s",
            std::to_string(seed),
            "-t",
            "120000",
            "-m",
            "none",
            "-G",
            std::to_string(maxInputSize),
            "--",
            programOf(target, settings)};
  }
  // The worker has its own handlers and limits, and writes its own files. With this many features, the entropic
  // schedule costs more than LLVM does.
  std::vector<std::string> command = {programOf(target, settings),
                                      "-seed=" + std::to_string(seed),
                                      "-max_len=" + std::to_string(maxInputSize),
                                      "-report_slow_units=1000000",
                                      "-exact_artifact_path=/dev/null",
                                      LLVM_ADDRESS_SANITIZER_BUILD ? "-rss_limit_mb=2560" : "-rss_limit_mb=0"};
  for (const char *off :
       {"entropic", "use_counters", "verbosity", "timeout", "detect_leaks", "print_funcs", "handle_segv", "handle_bus",
        "handle_abrt", "handle_ill", "handle_fpe", "handle_int", "handle_term", "handle_xfsz"})
    command.push_back(std::string("-") + off + "=0");
  return command;
}

void Workers::start(Worker &worker) {
  Scoreboard &board = folder.board();
  const Slot &slot = board.slot(worker.index);
  worker.executionsAtBirth = slot.executions;
  worker.timeOfProgress = worker.time;
  ++worker.lives;
  worker.process.emplace([&] {
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    dup2(worker.log, STDOUT_FILENO);
    dup2(worker.log, STDERR_FILENO);
    std::signal(SIGINT, SIG_IGN);
    if (settings.usesOwnEngine(targets()[slot.target]))
      runOwnEngine(settings, {&board, worker.index}, ownSeeds, maxInputSize, seedOf(worker));
    fcntl(folder.boardDescriptor(), F_SETFD, 0);
    setenv(Scoreboard::Variable,
           (std::to_string(folder.boardDescriptor()) + ":" + std::to_string(worker.index)).c_str(), 1);
    // Each input frees whole modules, and the next asks for the same sizes again.
    setenv("GLIBC_TUNABLES", "glibc.malloc.tcache_count=4096:glibc.malloc.trim_threshold=67108864", 0);
    std::vector<std::string> command = commandOf(worker);
    if (settings.engine == Engine::Afl) {
      // The corpus comes through the mutator library, but AFL++ wants one input to start from.
      const Target &target = targets()[slot.target];
      const std::string own = board.path(Scoreboard::Scratch) + "/afl-" + std::to_string(worker.index);
      std::error_code ignored;
      fs::remove_all(own, ignored);
      const std::vector<EmbeddedFile> seeds = builtInSeeds(target.input);
      if (llvm::Error error = support::writeFile(own + "/in/start",
                                                 seeds.empty() ? oracle::tracking::OperationsMagic : seeds[0].contents))
        board.writeError = llvm::errorToErrorCode(std::move(error)).value();
      command[2] = own + "/in";
      command[4] = own + "/out";
      setAflEnvironment(target, board.weights[slot.target][ByteMutator] != 0);
    }
    std::vector<char *> arguments;
    arguments.reserve(command.size() + 1);
    for (std::string &word : command)
      arguments.push_back(word.data());
    arguments.push_back(nullptr);
    execvp(arguments[0], arguments.data());
    std::perror(arguments[0]);
  });
}

llvm::Error Workers::watch(Worker &worker) {
  Slot &slot = folder.slots()[worker.index];
  if (std::exchange(worker.executions, slot.executions) != worker.executions) {
    worker.timeOfProgress = worker.time;
    std::ignore = ftruncate(worker.log, 0);
  }
  // Another implementation is timed step by step, and one input may have many.
  const bool stuck =
      !settings.parties.subject && worker.time - worker.timeOfProgress > Patience * (1 + slot.inputSize / (64 << 10));
  if (!worker.process || (!stuck && !worker.process->hasEnded()))
    return llvm::Error::success();
  if (const std::string trouble = stuck ? "" : worker.process->thrown(); !trouble.empty())
    return support::interrupted() ? llvm::Error::success() : llvm::createStringError(trouble);
  worker.process.reset();
  if (stuck)
    slot.timedOut = true;
  folder.board().salvage(slot);
  ++restartCount;
  worker.barrenLives = worker.executions == worker.executionsAtBirth ? worker.barrenLives + 1 : 0;
  if (worker.barrenLives < 3)
    return llvm::Error::success();
  return llvm::createStringError((settings.usesOwnEngine(targets()[slot.target]) ? "a worker" : commandOf(worker)[0]) +
                                 " keeps ending before it has run an input. Its last words:\n" +
                                 support::indented(tailOf(worker.log), 2));
}

llvm::Error Workers::schedule(unsigned cores) {
  // A longer gap means that the whole campaign was suspended.
  const Clock::time_point now = Clock::now();
  const Seconds elapsed = std::min<Seconds>(now - std::exchange(last, now), Seconds(1));
  std::vector<Worker *> queue;
  for (Worker &worker : workers) {
    worker.time += worker.running ? elapsed : Seconds();
    if (llvm::Error error = watch(worker))
      return error;
    queue.push_back(&worker);
  }
  std::ranges::sort(queue, {}, [](const Worker *worker) {
    return (worker->time + (worker->running ? Seconds() : Turn)) / worker->share;
  });
  for (std::size_t place = 0; place < queue.size(); ++place) {
    Worker &worker = *queue[place];
    const bool wasRunning = std::exchange(worker.running, place < cores);
    if (worker.running && !worker.process)
      start(worker);
    // SIGSTOP is repeated, since a shell's `fg` wakes every process.
    else if (worker.process && !(wasRunning && worker.running))
      worker.process->signal(worker.running ? SIGCONT : SIGSTOP);
  }
  return llvm::Error::success();
}

void Workers::reweigh() const {
  for (const Target *target : settings.targets) {
    const std::size_t index = *targetIndex(target->name);
    std::vector<unsigned> weights = startingWeights(target->input);
    if (!settings.mutators.empty()) {
      const std::vector<unsigned> usual = std::exchange(weights, std::vector<unsigned>(MaxMutators));
      for (const std::string &name : settings.mutators) {
        const std::size_t mutator = mutators::findMutator(name).value_or(ByteMutator);
        weights[mutator] = mutator == ByteMutator ? std::max(usual[mutator], 1000U) : usual[mutator];
      }
    }
    std::array<double, MaxMutators> tried{}, useful{};
    double allTried = 1, allUseful = 1;
    for (const Slot &slot : folder.slots())
      for (std::size_t mutator = 0; mutator < MaxMutators && slot.target == index; ++mutator) {
        const auto &counts = slot.mutators[mutator];
        constexpr double FindingWorth = 10;
        tried[mutator] += counts.tried;
        allTried += counts.tried;
        useful[mutator] += counts.newCoverage + FindingWorth * counts.findings;
        allUseful += counts.newCoverage + FindingWorth * counts.findings;
      }
    // The prior keeps a few lucky tries from counting. The bounds keep every mutator in use: a wrong value in a field
    // is a fault that brings no new coverage.
    constexpr double Prior = 10;
    for (std::size_t mutator = 0; mutator < MaxMutators; ++mutator) {
      const double merit = (useful[mutator] + Prior) / (tried[mutator] * allUseful / allTried + Prior);
      folder.board().weights[index][mutator] = std::ceil(weights[mutator] * std::clamp(merit, 0.5, 2.0));
    }
  }
}

} // namespace bitwring::fuzzers
