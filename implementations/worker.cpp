// Starts a worker, gets sessions from it, and turns their replies into answers.
#include "implementations/worker.h"

#include "implementations/last_words.h"
#include "records/graph/link.h"
#include "support/fork.h"
#include "support/symbols.h"
#include "support/trouble.h"

#include "llvm/ADT/StringExtras.h"

#include <atomic>
#include <csignal>
#include <cstring>
#include <map>

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/syscall.h>

namespace bitwring::implementations {
namespace {

using namespace std::chrono_literals;
using support::Descriptor;
using support::Ending;
using worker::End;

constexpr std::chrono::milliseconds Tick = 100ms;

struct Session {
  /// A fork inherits the socket, and must not use it.
  pid_t owner = -1;
  Descriptor socket;
};
thread_local std::map<std::uint64_t, Session> sessions;
std::atomic<std::uint64_t> workersMade = 0;

std::pair<Descriptor, Descriptor> newSockets(int type) {
  int ends[2];
  if (socketpair(AF_UNIX, type | SOCK_CLOEXEC, 0, ends) != 0)
    throw support::CouldNotRun(std::string("cannot make a socket: ") + std::strerror(errno));
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

bool pass(int control, int socket) {
  char byte = 0;
  iovec data = {&byte, 1};
  alignas(cmsghdr) char room[CMSG_SPACE(sizeof socket)] = {};
  msghdr message = {.msg_iov = &data, .msg_iovlen = 1, .msg_control = room, .msg_controllen = sizeof room};
  cmsghdr *header = CMSG_FIRSTHDR(&message);
  header->cmsg_level = SOL_SOCKET;
  header->cmsg_type = SCM_RIGHTS;
  header->cmsg_len = CMSG_LEN(sizeof socket);
  std::memcpy(CMSG_DATA(header), &socket, sizeof socket);
  return TEMP_FAILURE_RETRY(sendmsg(control, &message, MSG_NOSIGNAL)) == 1;
}

/// One order and its reply. The session times itself by the processor, so the clock is only for one that is blocked.
class Conversation {
public:
  Conversation(int descriptor, std::chrono::milliseconds limit)
      : socket(descriptor), ticksLeft(limit == 0ms ? ~std::uint64_t{0} : (limit * 10 + 10s) / Tick) {}

  bool say(std::string_view bytes) {
    return move(bytes.size(), [&](std::size_t done) {
      return ::send(socket, bytes.data() + done, bytes.size() - done, MSG_NOSIGNAL);
    });
  }
  bool hear(void *into, std::size_t size) {
    return move(size, [&](std::size_t done) { return read(socket, static_cast<char *>(into) + done, size - done); });
  }
  /// A blocked `read` would be woken for nothing each time that the session takes in some of the order.
  void awaitReply() const {
    pollfd wanted = {socket, POLLIN, 0};
    poll(&wanted, 1, Tick.count());
  }
  bool isBlocked() const { return ticksLeft == 0; }

private:
  bool move(std::size_t size, llvm::function_ref<ssize_t(std::size_t)> some) {
    for (std::size_t done = 0; done < size;) {
      const ssize_t moved = some(done);
      if (moved > 0) {
        done += moved;
        continue;
      }
      if (moved == 0 || (errno != EAGAIN && errno != EINTR) || (errno == EAGAIN && --ticksLeft == 0))
        return false;
      support::stopIfInterrupted();
    }
    return true;
  }

  int socket;
  std::uint64_t ticksLeft;
};

Ending endingOf(End end) {
  switch (end) {
  case End::Worked:
    return Ending::Worked;
  case End::Refused:
  case End::Exited:
    return Ending::Refused;
  case End::Timeout:
    return Ending::Timeout;
  default:
    return Ending::Crashed;
  }
}

} // namespace

struct Worker::Heard {
  /// As for a session that ended without a word.
  worker::Reply reply = {.end = End::Signalled, .code = SIGKILL};
  std::array<std::string, worker::PartCount> parts;
};

Worker::Worker(std::string whose, std::function<void()> body)
    : name(std::move(whose)), serve(std::move(body)), serial(++workersMade) {
  start();
  Heard heard = send({.task = worker::Task::Describe, .write = true, .milliseconds = 60000}, "");
  startAfresh();
  const records::Graph empty = records::link(heard.parts[worker::Bitcode]).graph;
  version = llvm::StringRef(empty.producer()).drop_until(llvm::isDigit).str();
  if (!version.empty()) {
    links = !heard.parts[worker::Text].empty();
    edgeCount = heard.reply.code;
    return;
  }
  kill(pid, SIGKILL);
  support::waitForChild(pid);
  llvm::StringRef why = llvm::StringRef(heard.parts[worker::Errors]).trim();
  why.consume_front("error: ");
  throw support::CouldNotRun("cannot load " + name + ": " + (why.empty() ? "its process ended at once" : why.str()));
}

Worker::~Worker() {
  startAfresh();
  if (parent != getpid())
    return;
  kill(pid, SIGKILL);
  support::waitForChild(pid);
}

void Worker::start() {
  auto [ours, theirs] = newSockets(SOCK_SEQPACKET);
  parent = getpid();
  pid = support::forkChild([&, given = theirs.get()] {
    // A terminal's signals are for the command, which ends its workers in its own time.
    setpgid(0, 0);
    dup2(fcntl(given, F_DUPFD, worker::ControlDescriptor + 1), worker::ControlDescriptor);
    const int nowhere = open("/dev/null", O_RDWR);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
      dup2(nowhere, stream);
    syscall(SYS_close_range, worker::ControlDescriptor + 1, ~0U, 0);
    serve();
  });
  if (pid < 0)
    throw support::CouldNotRun(std::string("cannot start a process: ") + std::strerror(errno));
  control = std::move(ours);
}

int Worker::session() {
  Session &own = sessions[serial];
  if (own.owner == getpid())
    return own.socket.get();
  auto [ours, theirs] = newSockets(SOCK_STREAM);
  const timeval tick = {0, std::chrono::microseconds(Tick).count()};
  for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO})
    setsockopt(ours.get(), SOL_SOCKET, option, &tick, sizeof tick);
  const std::scoped_lock lock(starting);
  if (!pass(control.get(), theirs.get()) && !version.empty()) {
    start();
    pass(control.get(), theirs.get());
  }
  own = {getpid(), std::move(ours)};
  return own.socket.get();
}

void Worker::startAfresh() const { sessions.erase(serial); }

Worker::Heard Worker::send(worker::Order order, std::string_view input) {
  order.size = input.size();
  sched_getaffinity(0, sizeof order.cores, &order.cores);
  const std::string message = std::string(reinterpret_cast<const char *>(&order), sizeof order).append(input);
  // A session that ends without a word may have been killed from outside. If the next does too, it is the input's
  // doing.
  for (int tries = 0; tries < 2; ++tries) {
    Conversation conversation(session(), std::chrono::milliseconds(order.milliseconds));
    Heard heard;
    // One that dies while it listens has still replied.
    conversation.say(message);
    conversation.awaitReply();
    bool isWhole = !conversation.isBlocked() && conversation.hear(&heard.reply, sizeof heard.reply);
    for (std::size_t part = 0; isWhole && part < worker::PartCount; ++part) {
      heard.parts[part].resize(heard.reply.sizes[part]);
      isWhole = conversation.hear(heard.parts[part].data(), heard.parts[part].size());
    }
    if (!isWhole || heard.reply.end > End::Refused)
      startAfresh();
    if (isWhole)
      return heard;
    if (conversation.isBlocked())
      return {{.end = End::Timeout}};
  }
  return {};
}

oracle::Answer Worker::take(std::string_view input, const oracle::Request &request) {
  using Step = oracle::Request::Step;
  const worker::Task task = request.step == Step::Read   ? worker::Task::Read
                            : request.step == Step::Link ? worker::Task::Link
                                                         : worker::Task::LinkLazily;
  Heard heard = send({task, request.write, request.print, request.riddleHeap, !edges.empty(),
                      static_cast<std::uint64_t>(request.limits.time.count()), request.limits.memoryMb, 0,
                      request.companion.size()},
                     request.companion.empty() ? input : request.companion + std::string(input));
  const support::Outcome outcome = {.ending = endingOf(heard.reply.end),
                                    .code = heard.reply.code,
                                    .err = std::move(heard.parts[worker::Errors]),
                                    .stackOverflow = heard.reply.end == End::StackOverflow};
  oracle::Answer answer = answerOf(outcome);
  if (!answer.succeeded())
    if (const std::string why =
            support::machineTrouble({.limits = request.limits}, {answer.ending, outcome.code, {}, outcome.err});
        !why.empty())
      throw support::CouldNotRun(name + " could not run: " + why);
  answer.stage = worker::StageNames.at(static_cast<std::size_t>(heard.reply.stage));
  answer.bitcode = std::move(heard.parts[worker::Bitcode]);
  answer.text = std::move(heard.parts[worker::Text]);
  answer.time = std::chrono::microseconds(heard.reply.microseconds);
  std::vector<std::string> functions;
  for (const llvm::StringRef symbol : llvm::split(heard.parts[worker::Frames], '\n'))
    if (!symbol.empty() && answer.died())
      functions.push_back(support::plainName(symbol));
  answer.frames = llvmFrames(functions);
  const std::string &hits = heard.parts[worker::Edges];
  for (std::size_t at = 0; at < hits.size(); at += sizeof(std::uint32_t)) {
    std::uint32_t edge = 0;
    std::memcpy(&edge, &hits[at], sizeof edge);
    edges[edge % edges.size()] = 1;
  }
  return answer;
}

std::span<std::uint8_t> Worker::traceEdges() {
  edges.resize(edgeCount);
  return edges;
}

} // namespace bitwring::implementations
