// Reads, applies and updates an expectations file.
#include "conformance/expectations.h"

#include "conformance/implementations.h"
#include "records/embedded_file.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

#include <span>

namespace bitwring {
std::span<const EmbeddedFile> embeddedExpectations();
} // namespace bitwring

namespace bitwring::conformance {

bool Expectations::Line::concerns(const Result &result) const {
  return !patterns.empty() && matches(patterns[0], result.caseName) && matches(patterns[1], result.writer) &&
         matches(patterns[2], result.reader);
}

bool Expectations::Line::covers(const Result &result) const {
  const auto hasText = [&](const Problem &problem) {
    return patterns.size() < 5 || problem.detail.find(patterns[4]) != std::string::npos;
  };
  // Whoever accepts a change accepts a mere loss.
  return isFailure(result.status) && concerns(result) && llvm::all_of(result.problems, hasText) &&
         (matches(patterns[3], name(result.status)) || (result.status == Status::Dropped && patterns[3] == "changed"));
}

llvm::Expected<Expectations> Expectations::parse(std::string_view text, const std::string &path) {
  static const llvm::Regex commented(R"(^(('[^']*'|"[^"]*"|\\.|[^#'"\\])*)(#(.*))?$)");
  llvm::StringRef rest = text;
  rest.consume_front("\xEF\xBB\xBF");
  Expectations all;
  while (!rest.empty()) {
    llvm::StringRef raw;
    std::tie(raw, rest) = rest.split('\n');
    Line &line = all.lines.emplace_back(Line{raw.rtrim().str()});
    const std::string place = path + ":" + std::to_string(all.lines.size()) + ": ";
    llvm::SmallVector<llvm::StringRef, 5> parts;
    if (raw.contains('\0'))
      return llvm::createStringError(place + "the file holds zero bytes, as UTF-16 does; save it as UTF-8");
    if (!commented.match(line.text, &parts))
      return llvm::createStringError(place + "a quote is not closed");
    line.patterns = triage::splitCommand(parts[1]);
    line.reason = parts[4].trim().empty() ? "listed in " + path : parts[4].trim().str();
    if (line.patterns.empty())
      continue;
    if (line.patterns.size() != 4 && line.patterns.size() != 5)
      return llvm::createStringError(place + "expected CASE WRITER READER STATUS [TEXT]");
    if (llvm::none_of(StatusNames, [&](std::string_view status) {
          return isFailure(*statusNamed(status)) && matches(line.patterns[3], status);
        }))
      return llvm::createStringError(place +
                                     "the status must be dropped, changed, rejected, invalid, crash or timeout");
  }
  return all;
}

Expectations Expectations::builtIn() {
  return llvm::cantFail(parse(embeddedExpectations().front().contents, "bitwring"));
}

void Expectations::excuse(Results &results) const {
  for (Result &result : results.results)
    for (const Line &line : lines)
      if (result.isNewFailure() && line.covers(result))
        result.excuse = line.reason;
}

std::string Expectations::updated(const Results &results) const {
  std::string text = lines.empty() ? "# Failures that are expected: CASE WRITER READER STATUS  # reason\n" : "";
  for (const Line &line : lines)
    if (llvm::any_of(results.results, [&](const Result &result) { return line.covers(result); }) ||
        llvm::none_of(results.results, [&](const Result &result) { return line.concerns(result); }) ||
        llvm::any_of(line.patterns,
                     [](llvm::StringRef pattern) { return pattern.find_first_of("*?{") != pattern.npos; }))
      text += line.text + "\n";
  for (const Result &result : results.results)
    if (result.isNewFailure() && llvm::none_of(lines, [&](const Line &line) { return line.covers(result); }))
      text += triage::shellQuote(result.caseName) + " " + result.writer + " " + result.reader + " " +
              name(result.status) + "\n";
  return text;
}

} // namespace bitwring::conformance
