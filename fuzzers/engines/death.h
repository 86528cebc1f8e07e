// Runs something in a child process, to learn whether and where it dies.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string_view>

namespace bitwring::fuzzers {

/// Comparable only among the children of one process, since it is made of addresses.
struct Death {
  /// As from waitpid: zero if the child lived.
  int status = 0;
  /// A hash of the stack or of the name given. Zero for a hang, which is stopped anywhere.
  std::uint64_t place = 0;

  bool isHang() const;
  bool operator==(const Death &) const = default;
};

/// The child is silent, opens no file, and is stopped after `patience` of processor time.
Death deathOf(const std::function<void()> &work, std::chrono::seconds patience);

/// In such a child: the death that follows is known by this name, and not by its stack. Elsewhere it does nothing.
void nameDeath(std::string_view name);

} // namespace bitwring::fuzzers
