// Reads, applies and updates an expectations file.
#include "conformance/expectations.h"

#include "conformance/lineup.h"
#include "oracle/known.h"
#include "support/text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace bitwring::conformance {

/// An implementation that fails on the smallest modules is not given the cases.
static bool wasNotGiven(const Result &result) {
  return std::ranges::count(result.problems, "start", &Problem::check) != 0;
}

bool Expectations::Line::concerns(const Result &result) const {
  return !patterns.empty() && matches(patterns[0], result.caseName) && matches(patterns[1], result.writer) &&
         matches(patterns[2], result.reader) &&
         !(llvm::is_contained(cleanIn, result.writer) && llvm::is_contained(cleanIn, result.reader));
}

bool Expectations::Line::hasStatus(Status status) const {
  // Whoever accepts a change accepts a mere loss.
  return matches(patterns[3], name(status)) || (status == Status::Dropped && patterns[3] == "changed");
}

bool Expectations::Line::covers(const Problem &problem) const {
  return (check.empty() || (matches(check, problem.check) && hasStatus(problem.status))) &&
         (patterns.size() < 5 || problem.detail.find(patterns[4]) != std::string::npos);
}

bool Expectations::Line::covers(const Result &result) const {
  const auto isCovered = [&](const Problem &problem) { return covers(problem); };
  if (result.status == Status::Pass || !concerns(result))
    return false;
  if (!check.empty())
    return llvm::any_of(result.problems, isCovered);
  const auto isAccountedFor = [&](const Problem &problem) { return covers(problem) || !problem.excuse.empty(); };
  return hasStatus(result.status) && llvm::all_of(result.problems, isAccountedFor) &&
         (result.problems.empty() || llvm::any_of(result.problems, isCovered));
}

llvm::Expected<Expectations> Expectations::parse(std::string_view text, const std::string &path) {
  static const llvm::Regex commented(R"(^(('[^']*'|"[^"]*"|\\.|[^#'"\\])*)(#(.*))?$)");
  const std::string decoded = support::decodeText(text), file = llvm::sys::path::filename(path).str();
  Expectations all;
  for (const llvm::StringRef raw : support::splitLines(decoded)) {
    Line &line = all.lines.emplace_back(Line{raw.rtrim().str()});
    const std::string place = path + ":" + std::to_string(all.lines.size()) + ": ";
    llvm::SmallVector<llvm::StringRef, 5> parts;
    if (!commented.match(line.text, &parts))
      return llvm::createStringError(place + "a quote is not closed");
    line.patterns = support::splitCommand(parts[1]);
    line.cause = parts[4].trim().str();
    line.hasComment = !line.cause.empty();
    line.reason = line.hasComment ? line.cause : "listed in " + file;
    if (line.patterns.empty())
      continue;
    if (line.patterns.size() != 4 && line.patterns.size() != 5)
      return llvm::createStringError(place + "expected CASE WRITER READER STATUS [TEXT]");
    if (const auto [check, status] = llvm::StringRef(line.patterns[3]).split(':'); !status.empty()) {
      line.check = check;
      line.patterns[3] = status.str();
    }
    if (llvm::none_of(llvm::drop_begin(StatusNames),
                      [&](std::string_view status) { return matches(line.patterns[3], status); }))
      return llvm::createStringError(
          place + "the status must be unsupported, dropped, changed, rejected, invalid, crash or timeout");
  }
  return all;
}

Expectations Expectations::builtIn() {
  Expectations all;
  for (const oracle::Reproducer &reproducer : oracle::KnownFindings::builtIn().reproducers()) {
    const auto add = [&](const std::string &text) -> Line & {
      Line &line = all.lines.emplace_back(support::require(parse(text, reproducer.name)).lines.at(0));
      if (!line.hasComment) {
        line.reason = reproducer.summary;
        line.cause = reproducer.name;
      }
      return line;
    };
    for (const std::string &seen : reproducer.inReport) {
      Line &line = add(reproducer.name + " * * " + seen);
      for (const unsigned release : reproducer.cleanIn)
        line.cleanIn.push_back("llvm-" + std::to_string(release));
    }
    llvm::for_each(reproducer.alsoInReport, add);
  }
  return all;
}

void Expectations::excuse(Results &results) const {
  for (Result &result : results.results)
    excuse(result);
}

void Expectations::excuse(Result &result, const std::function<void(Problem &)> &identify) const {
  // A line that names the check knows better than one for the whole result.
  for (const bool namesCheck : {true, false})
    for (const Line &line : lines) {
      if (!result.isUnexpected() || line.check.empty() == namesCheck || !line.covers(result))
        continue;
      if (result.problems.empty())
        result.excuse = line.reason;
      for (Problem &problem : result.problems)
        if (problem.excuse.empty() && line.covers(problem)) {
          problem.excuse = line.reason;
          problem.cause = line.cause;
          if (identify && !line.hasComment && line.patterns.size() < 5)
            identify(problem);
        }
      result.gatherExcuses();
    }
}

std::string Expectations::updated(const Results &results) const {
  std::string text = lines.empty() ? "# Failures that are expected: CASE WRITER READER STATUS  # reason\n" : "";
  for (const Line &line : lines) {
    const auto concerned =
        llvm::make_filter_range(results.results, [&](const Result &each) { return line.concerns(each); });
    const auto mayStillFail = [&](const Result &result) {
      return line.covers(result) || (!isFailure(result.status) && !result.skipped.empty()) || wasNotGiven(result);
    };
    if (concerned.empty() || llvm::any_of(concerned, mayStillFail) ||
        llvm::any_of(line.patterns,
                     [](llvm::StringRef pattern) { return pattern.find_first_of("*?{") != pattern.npos; }))
      text += line.text + "\n";
  }
  for (Result result : results.results) {
    excuse(result);
    if (result.isUnexpected() && !wasNotGiven(result))
      text += support::shellQuote(result.caseName) + " " + result.writer + " " + result.reader + " " +
              name(result.status) + "\n";
  }
  return text;
}

} // namespace bitwring::conformance
