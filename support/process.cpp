// The parent's side of a job: starting it, reading what it says, and holding it to its limits.
#include "support/process.h"

#include "support/child.h"
#include "support/descriptor.h"
#include "support/fork.h"

#include "llvm/Support/ThreadPool.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstring>
#include <deque>
#include <fstream>
#include <optional>
#include <utility>

#include <execinfo.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

namespace bitwring::support {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

constexpr auto Tick = 25ms;
constexpr std::size_t MaxOutput = 1 << 30, MaxErrorEnd = 1 << 17;
constexpr std::size_t KeeperStackSize = 96 << 10;
/// How many results may wait behind a slow job.
constexpr std::size_t MaxWaiting = 4096;

std::uint64_t residentWithDescendants(int root) {
  std::uint64_t total = 0;
  for (std::vector<int> pids = {root}; !pids.empty();) {
    const std::string pid = std::to_string(pids.back());
    total += memoryUse(pids.back()).resident;
    pids.pop_back();
    std::ifstream children(std::string("/proc/").append(pid).append("/task/").append(pid).append("/children"));
    for (int child = 0; children >> child;)
      pids.push_back(child);
  }
  return total;
}

std::vector<std::string> splitMessages(std::string_view bytes) {
  std::vector<std::string> messages;
  for (std::uint64_t size = 0; bytes.size() >= sizeof size; bytes.remove_prefix(size)) {
    std::memcpy(&size, bytes.data(), sizeof size);
    bytes.remove_prefix(sizeof size);
    if (size > bytes.size())
      break;
    messages.emplace_back(bytes.substr(0, size));
  }
  return messages;
}

/// As `exec` takes them.
std::vector<char *> pointersTo(const std::vector<std::string> &strings) {
  std::vector<char *> pointers(strings.size() + 1);
  std::ranges::transform(strings, pointers.begin(),
                         [](const std::string &one) { return const_cast<char *>(one.c_str()); });
  return pointers;
}

std::vector<std::string> environmentOf(const Job &job) {
  // A dying tool of LLVM's would spend far longer on its stack trace than on the input.
  std::vector<std::string> variables = {"LLVM_DISABLE_SYMBOLIZATION=1"};
  // LLVM takes a '%' in the folder's name for a place to put a random character.
  if (!job.scratch.empty())
    variables.push_back("TMPDIR=" + (job.scratch == job.directory ? "." : job.scratch));
  for (char **variable = environ; *variable; ++variable)
    if (job.scratch.empty() || !std::string_view(*variable).starts_with("TMPDIR="))
      variables.emplace_back(*variable);
  return variables;
}

/// One run of a job, in a process group of its own.
class Child {
public:
  explicit Child(const Job &job) : job(job) {
    if (!start())
      startError = errno;
  }
  Child(const Child &) = delete;
  Child &operator=(const Child &) = delete;
  ~Child() {
    reap();
    if (death != MAP_FAILED)
      munmap(death, sizeof *death);
  }

  void addTo(std::vector<pollfd> &watched) const {
    watched.push_back({exitNotice.get(), POLLIN, 0});
    for (const Descriptor &pipe : pipes)
      watched.push_back({pipe.get(), POLLIN, 0});
  }

  /// Why the job could not run, once `advance` has given an outcome. That outcome then means nothing.
  std::string trouble;

  /// Takes what the child has written, and its outcome once it has ended.
  std::optional<Outcome> advance() {
    if (pid <= 0)
      return notStarted(startError);
    siginfo_t info = {};
    // Left unreaped, its id cannot pass to another process before its group is killed.
    const bool running = waitid(P_PID, pid, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid == 0;
    if (!running)
      reap();
    for (const Stream stream : {Out, Err, Messages})
      readFrom(stream);
    if (!running)
      return outcome(info);
    enforceLimits();
    return std::nullopt;
  }

private:
  enum Stream { Out, Err, Messages, StreamCount };

  bool start() {
    // The first call loads the unwinder, which a signal handler could not.
    [[maybe_unused]] static const int unwinderLoaded = [] {
      void *frame = nullptr;
      return backtrace(&frame, 1);
    }();
    death = static_cast<DeathRecord *>(
        mmap(nullptr, sizeof *death, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
    const Descriptor input(memfd_create("input", MFD_CLOEXEC));
    if (death == MAP_FAILED || input.get() < 0 ||
        pwrite(input.get(), job.input.data(), job.input.size(), 0) != static_cast<ssize_t>(job.input.size()))
      return false;
    std::array<Descriptor, StreamCount> writeEnds;
    for (const Stream stream : {Out, Err, Messages}) {
      int ends[2];
      if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
      fcntl(ends[0], F_SETFL, O_NONBLOCK);
      pipes[stream] = Descriptor(ends[0]);
      writeEnds[stream] = Descriptor(ends[1]);
    }
    const std::vector<std::string> variables = job.function ? std::vector<std::string>() : environmentOf(job);
    const std::vector<char *> arguments = pointersTo(job.command), environment = pointersTo(variables);

    const auto body = [&] {
      setpgid(0, 0);
      dup2(input.get(), STDIN_FILENO);
      dup2(writeEnds[Out].get(), STDOUT_FILENO);
      dup2(writeEnds[Err].get(), STDERR_FILENO);
      if (job.function)
        runFunction(job, writeEnds[Messages].get(), *death);
      runCommand(job, arguments.data(), environment.data(), writeEnds[Messages].get(), *death);
    };
    // A sanitizer would lose track of a second stack in one thread.
    const bool forks = job.function || Sanitized;
    if (!forks)
      keeperStack = std::make_unique_for_overwrite<char[]>(KeeperStackSize);
    pid = forks ? forkChild(body) : cloneChild(body, {keeperStack.get(), KeeperStackSize});
    if (pid < 0)
      return false;
    setpgid(pid, pid);
    // Until it closes this pipe, the keeper uses what is on this stack.
    writeEnds[Messages] = Descriptor();
    for (pollfd ready = {pipes[Messages].get(), POLLIN, 0}; !forks && ready.revents == 0;)
      poll(&ready, 1, -1);
    exitNotice = Descriptor(static_cast<int>(syscall(SYS_pidfd_open, pid, 0)));
    return true;
  }

  void stop() const {
    if (job.function)
      kill(-pid, SIGKILL);
    kill(pid, job.function ? SIGKILL : KeeperStopSignal);
    kill(pid, SIGCONT);
  }

  void reap() {
    if (pid <= 0)
      return;
    stop();
    waitForChild(pid, &usage);
    pid = -1;
  }

  void readFrom(Stream stream) {
    std::string &text = received[stream];
    char buffer[1 << 16];
    // A pipe holds no more than this, and a child that never stops writing must not keep us here.
    for (int round = 0; round < 16 && pipes[stream].get() >= 0; ++round) {
      const ssize_t size = read(pipes[stream].get(), buffer, sizeof buffer);
      if (size == 0)
        pipes[stream] = Descriptor();
      if (size <= 0)
        break;
      text.append(buffer, std::min<std::size_t>(size, MaxOutput - text.size()));
      if (stream == Err && text.size() > 2 * MaxErrorEnd)
        text.erase(MaxErrorEnd, text.size() - 2 * MaxErrorEnd);
    }
  }

  void enforceLimits() {
    const Clock::time_point now = Clock::now();
    if (now - checked < Tick)
      return;
    checked = now;
    // A function times itself, and stops itself when asked, so as to note its stack. This is for one that is stuck.
    const auto allowed = job.function ? job.limits.time * 10 + 10s : job.limits.time;
    if ((job.limits.time != 0s && now - started > allowed) || (stoppedFor && now - stoppedAt > 2s)) {
      stoppedFor = stoppedFor.value_or(Ending::Timeout);
      stop();
    } else if (!stoppedFor && job.limits.memoryMb != 0) {
      const std::uint64_t inherited = memoryUse(job.function ? getpid() : pid).resident;
      if (residentWithDescendants(pid) <= inherited + (job.limits.memoryMb << 20))
        return;
      stoppedFor = Ending::OutOfMemory;
      stoppedAt = now;
      kill(pid, job.function ? OutOfMemorySignal : KeeperStopSignal);
    }
  }

  std::string program() const { return job.command.empty() ? "a process" : job.command.front(); }

  Outcome notStarted(int error) {
    trouble = "cannot start " + program() + ": " + std::strerror(error);
    return {};
  }

  Outcome outcome(const siginfo_t &ofChild) {
    if (death->startError != 0)
      return notStarted(death->startError);
    const siginfo_t &info = death->commandEnded ? death->commandEnd : ofChild;
    const Ending own = info.si_code != CLD_EXITED ? Ending::Crashed
                       : info.si_status == 0      ? Ending::Worked
                                                  : Ending::Refused;
    Outcome result = {.ending = stoppedFor.value_or(own),
                      .code = info.si_status,
                      .out = std::move(received[Out]),
                      .err = std::move(received[Err]),
                      .messages = splitMessages(received[Messages]),
                      .stackOverflow = death->reason == DeathRecord::Reason::StackOverflow};
    for (const timeval &part : {usage.ru_utime, usage.ru_stime})
      result.processorTime += std::chrono::milliseconds(part.tv_sec * 1000 + part.tv_usec / 1000);
    if (death->reason == DeathRecord::Reason::Timeout)
      result.ending = Ending::Timeout;
    if (death->reason == DeathRecord::Reason::OutOfMemory)
      result.ending = Ending::OutOfMemory;
    for (int i = 0; i < std::min(death->depth, DeathRecord::MaxDepth); ++i)
      result.stack.push_back(reinterpret_cast<std::uintptr_t>(death->stack[i]));
    const bool isKilled = !job.function && !death->commandEnded && !stoppedFor;
    if (const std::string why = isKilled ? "it was killed from outside" : machineTrouble(job, result); !why.empty())
      trouble = program() + " could not run: " + why;
    return result;
  }

  const Job &job;
  pid_t pid = -1;
  int startError = 0;
  rusage usage = {};
  DeathRecord *death = nullptr;
  std::unique_ptr<char[]> keeperStack;
  Descriptor exitNotice;
  std::array<Descriptor, StreamCount> pipes;
  std::array<std::string, StreamCount> received;
  Clock::time_point started = Clock::now(), checked = started, stoppedAt;
  std::optional<Ending> stoppedFor;
};

std::atomic<bool> wasInterrupted = false;

} // namespace

struct Pool::State {
  struct Entry {
    Job job;
    std::function<void(Outcome)> done;
    std::unique_ptr<Child> child;
    Outcome outcome;
    std::string trouble;
  };

  unsigned size = 0;
  std::deque<Entry> entries;
  std::vector<Entry *> running;
  std::function<bool()> stop;

  void cancel() {
    running.clear();
    entries.clear();
  }

  void deliver() {
    while (!entries.empty() && !entries.front().child) {
      Entry entry = std::move(entries.front());
      entries.pop_front();
      if (!entry.trouble.empty())
        throw CouldNotRun(entry.trouble);
      entry.done(std::move(entry.outcome));
    }
  }

  /// False when told to stop.
  bool wait() {
    std::vector<pollfd> watched;
    for (const Entry *entry : running)
      entry->child->addTo(watched);
    poll(watched.data(), watched.size(), Tick.count());
    std::erase_if(running, [](Entry *entry) {
      std::optional<Outcome> outcome = entry->child->advance();
      if (!outcome)
        return false;
      entry->trouble = std::move(entry->child->trouble);
      entry->child.reset();
      if (entry->trouble.empty() && entry->job.again && entry->job.again(*outcome)) {
        entry->child = std::make_unique<Child>(entry->job);
        return false;
      }
      entry->job = {};
      entry->outcome = std::move(*outcome);
      return true;
    });
    deliver();
    if (!stop || !stop())
      return true;
    cancel();
    return false;
  }

  bool waitForRoom() {
    while (running.size() >= size || entries.size() >= MaxWaiting)
      if (!wait())
        return false;
    return true;
  }
};

Pool::Pool(unsigned jobs) : state(std::make_unique<State>()) { state->size = jobs == 0 ? coreCount() : jobs; }
Pool::~Pool() = default;

void Pool::submit(Job job, std::function<void(Outcome)> done) {
  if (!state->waitForRoom())
    return;
  State::Entry &entry = state->entries.emplace_back(State::Entry{std::move(job), std::move(done)});
  entry.child = std::make_unique<Child>(entry.job);
  state->running.push_back(&entry);
}

void Pool::enqueue(std::function<void()> done) {
  state->entries.push_back({.done = [done = std::move(done)](const Outcome &) { done(); }});
  state->deliver();
}

void Pool::drain() {
  while (!state->running.empty())
    state->wait();
}

void Pool::cancel() { state->cancel(); }
void Pool::stopWhen(std::function<bool()> stop) { state->stop = std::move(stop); }
unsigned Pool::size() const { return state->size; }

Outcome run(Job job) {
  std::optional<Outcome> result;
  Pool pool(1);
  if (!job.function)
    pool.stopWhen(interrupted);
  pool.submit(std::move(job), [&](Outcome outcome) { result = std::move(outcome); });
  pool.drain();
  if (!result)
    stopIfInterrupted();
  return std::move(*result);
}

void inParallel(std::size_t count, unsigned jobs, const std::function<void(std::size_t)> &work) {
  std::atomic<std::size_t> next = 0;
  const auto worker = [&] {
    try {
      for (std::size_t index = 0; (index = next++) < count; work(index))
        stopIfInterrupted();
    } catch (...) {
      next = count;
      throw;
    }
  };
  llvm::DefaultThreadPool pool(llvm::hardware_concurrency(jobs));
  std::vector<std::shared_future<void>> workers;
  while (workers.size() < std::min<std::size_t>(pool.getMaxConcurrency(), count))
    workers.push_back(pool.async(worker));
  pool.wait();
  for (const std::shared_future<void> &ended : workers)
    ended.get();
  stopIfInterrupted();
}

std::string Outcome::describe() const {
  switch (ending) {
  case Ending::Worked:
  case Ending::Refused:
    return "exit status " + std::to_string(code);
  case Ending::Crashed:
    if (const char *signal = sigabbrev_np(code))
      return std::string("killed by SIG") + signal;
    return "killed by signal " + std::to_string(code);
  case Ending::Timeout:
    return "timed out";
  case Ending::OutOfMemory:
    return "out of memory";
  case Ending::NotOffered:
    break;
  }
  return err;
}

unsigned coreCount() { return llvm::hardware_concurrency().compute_thread_count(); }

void catchInterrupts() {
  struct sigaction action = {};
  action.sa_handler = [](int) { wasInterrupted = true; };
  // Every time, since `timeout` sends its signal twice.
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP})
    // Under `nohup`, the user has asked for it to go on.
    if (struct sigaction before = {};
        sigaction(signal, &action, &before) == 0 && signal == SIGHUP && before.sa_handler == SIG_IGN)
      sigaction(signal, &before, nullptr);
}

bool interrupted() { return wasInterrupted; }

void stopIfInterrupted() {
  if (wasInterrupted)
    throw CouldNotRun("interrupted");
}

std::vector<std::string> splitCommand(std::string_view line) {
  std::vector<std::string> words;
  bool inWord = false;
  char quote = 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    if (!quote && std::string_view(" \t\r\n").find(c) != std::string_view::npos) {
      inWord = false;
      continue;
    }
    if (!std::exchange(inWord, true))
      words.emplace_back();
    const bool escapes = c == '\\' && i + 1 < line.size() &&
                         (!quote || (quote == '"' && std::string_view("\"\\$`").find(line[i + 1]) != line.npos));
    if (escapes)
      words.back() += line[++i];
    else if (quote ? c == quote : c == '"' || c == '\'')
      quote = quote ? '\0' : c;
    else
      words.back() += c;
  }
  return words;
}

std::string shellQuote(std::string_view word) {
  constexpr std::string_view Plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@";
  if (!word.empty() && word.find_first_not_of(Plain) == std::string_view::npos)
    return std::string(word);
  std::string quoted = "'";
  for (const char c : word)
    quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

} // namespace bitwring::support
