// Reads, applies and writes lint's baseline.
#include "cli/lint_baseline.h"

#include "support/reading.h"
#include "support/terminal.h"
#include "support/text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <algorithm>

namespace bitwring::cli {
namespace {

constexpr std::string_view Heading = "# What `bitwring lint --baseline` accepts. Delete a line to have it fail again.";

bool isComment(llvm::StringRef line) { return line.empty() || line.starts_with("#"); }

std::string lineOf(std::string_view severity, const records::Diagnostic &diagnostic) {
  std::string line = std::string(severity) + " [" + std::string(diagnostic.rule) + "] " +
                     records::Place{.record = diagnostic.place.record, .operand = diagnostic.place.operand}.text();
  if (!diagnostic.gist.empty())
    line += ": " + diagnostic.gist;
  return llvm::StringRef(support::printableLine(line)).trim().str();
}

} // namespace

llvm::Expected<LintBaseline> LintBaseline::load(const std::string &path, bool isUpdated) {
  LintBaseline baseline;
  baseline.isUpdated = isUpdated;
  if (!llvm::sys::fs::exists(path)) {
    if (!isUpdated)
      return llvm::createStringError(path + ": there is no such baseline; --update-baseline makes it");
    baseline.lines.emplace_back(Heading);
    return baseline;
  }
  llvm::Expected<std::string> bytes = support::readOwnFile(path);
  if (!bytes)
    return bytes.takeError();
  const std::string text = support::decodeText(*bytes);
  for (const llvm::StringRef raw : support::splitLines(text)) {
    const llvm::StringRef line = raw.trim();
    baseline.lines.push_back(line.str());
    if (line.starts_with("error [") || line.starts_with("warning ["))
      baseline.listed.insert(line.str());
    else if (!isComment(line))
      return llvm::createStringError(path + ":" + llvm::Twine(baseline.lines.size()) +
                                     ": a baseline's line starts with `error [`, `warning [` or `#`");
  }
  return baseline;
}

std::size_t LintBaseline::filter(records::LintReport &report) {
  std::size_t accepted = 0;
  for (const auto &[severity, list] : {std::pair("error", &report.errors), {"warning", &report.warnings}})
    std::erase_if(*list, [&](const records::Diagnostic &diagnostic) {
      // The first hides all else, and the second is no habit of a writer's.
      if (diagnostic.rule == "stream" || diagnostic.rule == "wrong-hash")
        return false;
      std::string line = lineOf(severity, diagnostic);
      if (!isUpdated && !listed.contains(line))
        return false;
      met.insert(std::move(line));
      accepted += diagnostic.count;
      return true;
    });
  return accepted;
}

std::size_t LintBaseline::unused() const {
  return std::ranges::count_if(listed, [&](const std::string &line) { return !met.contains(line); });
}

std::string LintBaseline::text() const {
  std::string text;
  for (const std::string &line : lines)
    if (isComment(line) || met.contains(line))
      text += line + "\n";
  for (const std::string &line : met)
    if (!listed.contains(line))
      text += line + "\n";
  return text;
}

} // namespace bitwring::cli
