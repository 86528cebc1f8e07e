// The rules about what a file has beside its graph.
#pragma once

#include "records/lint/collector.h"

namespace bitwring::records::rules {

/// Holds the decoded stream only while it is made, so that the graph is never in memory beside that.
class FileSurvey {
public:
  FileSurvey(std::string_view whole, std::size_t module);

  /// Comes last, since a file that was cut short or the like gets that as its only error.
  void report(const Graph &graph, Collector &found) const;

private:
  struct Error {
    Diagnostic diagnostic;
    /// Where the blocks around it begin, outermost first. Empty if its place is complete.
    std::vector<std::uint64_t> blocks = {};
  };

  std::string_view file;
  std::vector<Error> errors;
  std::optional<Fault> wrongHash;
  bool isPastLimit = false;
};

} // namespace bitwring::records::rules
