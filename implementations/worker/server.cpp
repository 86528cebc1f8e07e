// Forks sessions, holds each order to its limits, and has a session that dies say how.
#include "implementations/worker/server.h"

#include "oracle/heap.h"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <memory>
#include <vector>

#include <dlfcn.h>
#include <execinfo.h>
#include <malloc.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

namespace bitwring::implementations::worker {
namespace {

constexpr std::uint64_t TickMilliseconds = 50, Mebibyte = 1 << 20;

// A session's state, for its signal handlers.
int client = -1;
volatile Stage stage = Stage::Read;
volatile std::uint64_t ticksLeft = 0;
std::uintptr_t stackTop = 0;
std::uint64_t stackSize = 0;

/// Allocates nothing.
void send(Reply reply, const std::array<std::string_view, PartCount> &parts) {
  std::array<iovec, PartCount + 1> pieces = {iovec{&reply, sizeof reply}};
  for (std::size_t part = 0; part < PartCount; ++part) {
    reply.sizes[part] = parts[part].size();
    pieces[part + 1] = {const_cast<char *>(parts[part].data()), parts[part].size()};
  }
  for (msghdr message = {.msg_iov = pieces.data(), .msg_iovlen = pieces.size()}; message.msg_iovlen != 0;) {
    const ssize_t sent = sendmsg(client, &message, MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR)
      _exit(1);
    std::size_t done = std::max<ssize_t>(sent, 0);
    for (; message.msg_iovlen != 0 && done >= message.msg_iov->iov_len; ++message.msg_iov, --message.msg_iovlen)
      done -= message.msg_iov->iov_len;
    if (message.msg_iovlen != 0)
      *message.msg_iov = {static_cast<char *>(message.msg_iov->iov_base) + done, message.msg_iov->iov_len - done};
  }
}

void receive(void *into, std::size_t size) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t got = read(client, static_cast<char *>(into) + done, size - done);
    if (got == 0 || (got < 0 && errno != EINTR))
      _exit(0);
    done += std::max<ssize_t>(got, 0);
  }
}

/// Both ends of what has gone to standard error since the last call. Allocates nothing.
std::string_view takeErrors() {
  constexpr off_t End = 4096;
  static char kept[2 * End];
  const off_t size = std::max<off_t>(lseek(STDERR_FILENO, 0, SEEK_CUR), 0);
  if (size == 0)
    return {};
  const off_t head = std::min(size, End), tail = std::min(size - head, End);
  const bool isWhole =
      pread(STDERR_FILENO, kept, head, 0) == head && pread(STDERR_FILENO, kept + head, tail, size - tail) == tail;
  lseek(STDERR_FILENO, 0, SEEK_SET);
  return {kept, isWhole ? static_cast<std::size_t>(head + tail) : 0};
}

[[noreturn]] void die(End end, int code) {
  static Reply reply;
  static char names[8192];
  static volatile std::size_t size = 0;
  // To unwind a damaged stack may be a second death.
  if (reply.end == End::Worked) {
    reply = {end, stage, code};
    std::array<void *, 64> frames{};
    for (int frame = 0, depth = backtrace(frames.data(), frames.size()); frame < depth; ++frame)
      if (Dl_info found = {}; dladdr(static_cast<char *>(frames[frame]) - 1, &found) != 0 && found.dli_sname &&
                              std::strstr(found.dli_sname, "4llvm") &&
                              size + std::strlen(found.dli_sname) < sizeof names) {
        size = stpcpy(names + size, found.dli_sname) - names + 1;
        names[size - 1] = '\n';
      }
  }
  send(reply, {"", "", takeErrors(), {names, size}});
  _exit(1);
}

void onFault(int signal, siginfo_t *info, void * /*context*/) {
  const std::uintptr_t depth = stackTop - reinterpret_cast<std::uintptr_t>(info->si_addr);
  const bool overflows = signal == SIGSEGV && depth > stackSize / 2 && depth < stackSize + Mebibyte;
  die(overflows ? End::StackOverflow : End::Signalled, signal);
}

void onTick(int /*signal*/) {
  const int before = errno;
  if (pollfd socket = {client, 0, 0}; poll(&socket, 1, 0) > 0)
    _exit(0);
  errno = before;
  if (ticksLeft == 1)
    die(End::Timeout, 0);
  if (ticksLeft != 0)
    ticksLeft = ticksLeft - 1;
}

void catchDeath() {
  static char handlerStack[1 << 17];
  const stack_t alternate = {.ss_sp = handlerStack, .ss_flags = 0, .ss_size = sizeof handlerStack};
  sigaltstack(&alternate, nullptr);
  struct sigaction action = {};
  sigaddset(&action.sa_mask, SIGPROF);
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  action.sa_sigaction = onFault;
  for (const int signal : {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE, SIGTRAP})
    sigaction(signal, &action, nullptr);
  action.sa_flags = SA_ONSTACK | SA_RESTART;
  action.sa_handler = onTick;
  sigaction(SIGPROF, &action, nullptr);
  constexpr timeval Tick = {0, TickMilliseconds * 1000};
  const itimerval timer = {Tick, Tick};
  setitimer(ITIMER_PROF, &timer, nullptr);
  on_exit([](int status, void *) { die(End::Exited, status); }, nullptr);
}

void limit(decltype(RLIMIT_AS) resource, rlim_t value) {
  rlimit both = {};
  getrlimit(resource, &both);
  both.rlim_cur = std::min(value, both.rlim_max);
  setrlimit(resource, &both);
}

/// LLVM's verifier, parser and printer recurse along chains of metadata, which only a large input can make long.
void impose(const Order &order, std::uint64_t mappedAtFirst) {
  static std::uint64_t memoryMb = 0;
  static cpu_set_t cores;
  if (!CPU_EQUAL(&cores, &order.cores))
    sched_setaffinity(0, sizeof cores, &(cores = order.cores));
  ticksLeft = order.milliseconds == 0 ? 0 : order.milliseconds / TickMilliseconds + 2;
  const std::uint64_t wanted = std::clamp(order.size * 512, 8 * Mebibyte, MostStack);
  if (wanted == stackSize && order.memoryMb == memoryMb)
    return;
  limit(RLIMIT_STACK, stackSize = wanted);
  memoryMb = order.memoryMb;
  // A sanitizer reserves terabytes of addresses.
  if (!__has_feature(address_sanitizer))
    limit(RLIMIT_AS, memoryMb == 0 ? RLIM_INFINITY : mappedAtFirst + memoryMb * Mebibyte + stackSize);
}

std::uint64_t microsecondsUsed() {
  timespec now = {};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

[[noreturn]] void runSession(const Backend &backend, std::uint64_t mappedAtFirst) {
  stackTop = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  dup2(memfd_create("errors", MFD_CLOEXEC), STDERR_FILENO);
  catchDeath();
  records::Random random(0);
  oracle::Ballast ballast;
  for (std::string input;;) {
    // A blocked `read` would be woken for nothing each time that the client takes in some of the last reply.
    pollfd socket = {client, POLLIN, 0};
    TEMP_FAILURE_RETRY(poll(&socket, 1, -1));
    Order order;
    receive(&order, sizeof order);
    impose(order, mappedAtFirst);
    input.resize(order.size);
    receive(input.data(), input.size());
    if (order.riddleHeap)
      oracle::riddleHeap(random, ballast);
    else
      ballast.clear();
    stage = Stage::Read;
    const std::uint64_t start = microsecondsUsed();
    const Result result = backend(order, input);
    ticksLeft = 0;
    send({result.refused ? End::Refused : End::Worked, stage, result.refused ? 1 : result.code,
          microsecondsUsed() - start},
         {result.bitcode, result.text, takeErrors(), "", result.edges});
  }
}

/// Negative once there will be no more.
int nextSocket() {
  char byte = 0;
  iovec data = {&byte, 1};
  alignas(cmsghdr) char room[CMSG_SPACE(sizeof(int))];
  msghdr message = {.msg_iov = &data, .msg_iovlen = 1, .msg_control = room, .msg_controllen = sizeof room};
  int socket = -1;
  if (TEMP_FAILURE_RETRY(recvmsg(ControlDescriptor, &message, 0)) > 0 && CMSG_FIRSTHDR(&message))
    std::memcpy(&socket, CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof socket);
  return socket;
}

std::uint64_t mappedBytes() {
  char pages[32] = {};
  if (const std::unique_ptr<FILE, int (*)(FILE *)> file(std::fopen("/proc/self/statm", "r"), std::fclose); file)
    std::ignore = std::fgets(pages, sizeof pages, file.get());
  return std::strtoull(pages, nullptr, 10) * getpagesize();
}

} // namespace

void enter(Stage next) { stage = next; }

Result refuse(std::string_view error) {
  const bool saysSo = error.find("error: ") != std::string_view::npos;
  dprintf(STDERR_FILENO, "%s%.*s\n", saysSo ? "" : "error: ", static_cast<int>(error.size()), error.data());
  return {.refused = true};
}

Result refuseAsInvalid(std::string_view complaint) {
  dprintf(STDERR_FILENO, "%s\n", std::string(complaint.substr(0, 2000)).c_str());
  return refuse("input module is broken!");
}

void serve(const Backend &backend) {
  // The first call loads the unwinder, which a signal handler could not.
  void *frame = nullptr;
  backtrace(&frame, 1);
  // A session that is waited for counts in its command's processor time.
  std::signal(SIGCHLD, [](int) {
    const int before = errno;
    while (waitpid(-1, nullptr, WNOHANG) > 0) {
    }
    errno = before;
  });
  // Each order frees a whole context, and the next asks for the same sizes again.
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  const pid_t self = getpid();
  const std::uint64_t mapped = mappedBytes();
  while ((client = nextSocket()) >= 0) {
    if (fork() == 0) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      close(ControlDescriptor);
      if (getppid() != self)
        _exit(1);
      runSession(backend, mapped);
    }
    close(client);
  }
  _exit(0);
}

} // namespace bitwring::implementations::worker
