// Gathers a module's diagnostics, each message once.
#pragma once

#include "records/lint/lint.h"

#include <unordered_map>

namespace bitwring::records::rules {

enum class Severity : std::uint8_t { Error, Warning };

class Collector {
public:
  /// Past this many of one severity, a report is cut short.
  static constexpr std::size_t MostOccurrences = 1 << 20;

  /// Finding a place may take a search. So where `locate` is given, the diagnostic's needs only its bit, record and
  /// operand, and `locate` is called if the message is new.
  void add(Severity severity, Diagnostic diagnostic, const std::function<Place()> &locate = {});
  bool isFull() const { return report.isCutShort; }
  LintReport take();

  LintReport report;

private:
  struct Seen {
    std::size_t index;
    std::uint64_t lastBit;
  };
  std::unordered_map<std::string, Seen> byMessage, byGist;
  std::size_t errors = 0, warnings = 0;
};

} // namespace bitwring::records::rules
