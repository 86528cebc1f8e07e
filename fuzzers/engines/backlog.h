// The inputs that a worker has yet to give every check.
#pragma once

#include "fuzzers/engines/scoreboard.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <ctime>
#include <deque>
#include <string>
#include <vector>

namespace bitwring::fuzzers {

/// At first every other mutant reaches something new, and their checks would leave no time to mutate. So they wait.
class Backlog {
public:
  struct Entry {
    std::string input;
    Handover handover;
    /// The exemptions that its first run has counted.
    std::vector<std::string> excused;
    /// It waits while the backlog has had more than this part of the process's time.
    double share = 0;
  };

  void add(Entry entry) { entries.push_back(std::move(entry)); }
  /// Seeds come before any mutant.
  bool holdsSeed() const { return !entries.empty() && entries.front().handover.origin == Handover::Origin::Seed; }

  /// Takes the oldest entries, as many as are due.
  void work(llvm::function_ref<void(const Entry &)> check) {
    for (std::clock_t start = 0; !entries.empty() && spent < entries.front().share * (start = std::clock());
         entries.pop_front()) {
      check(entries.front());
      spent += std::clock() - start;
    }
  }

private:
  std::deque<Entry> entries;
  std::clock_t spent = 0;
};

} // namespace bitwring::fuzzers
