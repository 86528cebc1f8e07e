// A long-lived process that holds an LLVM, as its clients see it.
#pragma once

#include "implementations/worker/server.h"
#include "oracle/implementation.h"
#include "support/descriptor.h"

#include <mutex>

namespace bitwring::implementations {

/// Each thread and each fork of this process has a session of its own.
class Worker {
public:
  /// `body` runs in a child, and ends in `worker::serve`. Throws `CouldNotRun` unless it then describes itself.
  Worker(std::string whose, std::function<void()> body);
  Worker(const Worker &) = delete;
  Worker &operator=(const Worker &) = delete;
  ~Worker();

  /// For the steps up to `LinkLazily`.
  oracle::Answer take(std::string_view input, const oracle::Request &request);
  void startAfresh() const;
  std::span<std::uint8_t> traceEdges();

  /// Such as "23.1.3".
  std::string version;
  bool links = false;

private:
  struct Heard;
  void start();
  int session();
  Heard send(worker::Order order, std::string_view input);

  std::string name;
  std::function<void()> serve;
  /// Tells its sessions from those of a worker that had the same address.
  std::uint64_t serial;
  std::mutex starting;
  int pid = -1, parent = -1;
  support::Descriptor control;
  std::size_t edgeCount = 0;
  std::vector<std::uint8_t> edges;
};

} // namespace bitwring::implementations
