// The failures that are expected, so that only another fails a run.
//
// A file has a line for each: `CASE WRITER READER STATUS [TEXT]  # reason`. The first four may be patterns, and the
// last is what each problem's detail must contain. A line covers a result whole, unless its status is `CHECK:STATUS`.
// Then it covers one problem. A result is expected when each of its problems is, for whatever reason.
#pragma once

#include "conformance/results.h"

#include <functional>

namespace bitwring::conformance {

class Expectations {
public:
  /// An error starts with `path` and the line.
  static llvm::Expected<Expectations> parse(std::string_view text, const std::string &path);
  /// The faults of LLVM's releases that our own cases meet: each reproducer's `in_report` and `also_in_report`.
  static Expectations builtIn();

  /// Gives each problem that a line covers its excuse. A line with neither text nor comment covers whatever ends in the
  /// same way, so `identify` may then say which fault it is.
  void excuse(Result &result, const std::function<void(Problem &)> &identify = {}) const;
  void excuse(Results &results) const;

  /// The file's text with a line added for each unexpected failure, and without the lines whose results have all
  /// stopped failing. Comments, patterns, and lines about what was not tested in full stay.
  std::string updated(const Results &results) const;

private:
  struct Line {
    std::string text;
    /// Four or five, or none for a comment.
    std::vector<std::string> patterns;
    /// What it gives a problem, as `excuse` and `cause`.
    std::string reason, cause;
    bool hasComment = false;
    /// What stood before the status, if anything.
    std::string check;
    /// It does not hold between two of these.
    std::vector<std::string> cleanIn;

    bool concerns(const Result &result) const;
    bool hasStatus(Status status) const;
    bool covers(const Problem &problem) const;
    /// In whole or in part.
    bool covers(const Result &result) const;
  };
  std::vector<Line> lines;
};

} // namespace bitwring::conformance
