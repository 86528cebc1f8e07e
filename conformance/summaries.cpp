// A report for CI systems: JUnit's XML, and Markdown for a job's summary.
#include "conformance/outputs.h"
#include "support/terminal.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace bitwring::conformance {
namespace {

constexpr std::size_t MostListed = 30;

std::string xml(std::string_view text) {
  std::string escaped;
  llvm::raw_string_ostream stream(escaped);
  llvm::printHTMLEscaped(support::printable(text), stream);
  return escaped;
}

/// Escapes only what Markdown would act on inside a line, since people also read the file as it is.
std::string markdown(std::string_view text) {
  const std::string line = " " + support::printableLine(text) + " ";
  std::string escaped;
  for (std::size_t at = 1; at + 1 < line.size(); ++at) {
    const char each = line[at], next = line[at + 1];
    const bool isInWord = llvm::isAlnum(line[at - 1]) && llvm::isAlnum(next);
    if (llvm::StringRef("\\`*[]|~$#&>").contains(each) || ((each == '_' || each == '@') && !isInWord) ||
        (each == ':' && next == '/'))
      escaped += '\\';
    escaped += each == '<' ? "&lt;" : std::string(1, each);
  }
  return escaped;
}

/// "CASES in PAIRS".
std::string placesOf(const std::vector<const Result *> &results) {
  const auto few = [](const Named &named) {
    const auto names = llvm::make_first_range(named);
    return markdown(support::firstFew({names.begin(), names.end()}));
  };
  return few(casesOf(results)) + " in " + few(pairsOf(results));
}

std::string list(const std::vector<std::string> &items) {
  std::string text;
  for (const std::string &item : llvm::ArrayRef(items).take_front(MostListed))
    text += "- " + item + "\n";
  return items.size() > MostListed ? text + "- and " + std::to_string(items.size() - MostListed) + " more\n" : text;
}

/// Markdown acts on nothing in an indented line.
std::string codeBlock(std::string_view line) { return support::indented(support::printableLine(line), 4) + "\n"; }

std::string testCase(const Result &result, const std::string &suite) {
  const std::string start = "    <testcase classname=\"" + xml(suite) + "\" name=\"" + xml(result.caseName) + "\"";
  std::string text;
  for (const auto &[check, why] : result.skipped)
    text += "skipped " + check + ": " + why + "\n";
  if (result.status == Status::Pass)
    return start + (text.empty() ? "/>\n" : "><system-out>" + xml(text) + "</system-out></testcase>\n");
  if (!result.isUnexpected())
    return start + "><skipped message=\"" +
           xml(name(result.status) + (result.excuse.empty() ? "" : ", as expected: " + result.excuse)) + "\">" +
           xml(text) + "</skipped></testcase>\n";
  for (const Problem &problem : result.problems)
    text += problem.check + ": " + problem.detail + "\n" + problem.command + "\n";
  return llvm::formatv("{0}><failure type=\"{1}\" message=\"{1}\">{2}</failure></testcase>\n", start,
                       name(result.status), xml(text));
}

} // namespace

std::string junitXml(const Overview &overview) {
  const Results &results = overview.results;
  const std::size_t errors = results.couldNotRun.size();
  std::string text = llvm::formatv("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                                   "<testsuites name=\"bitwring\" tests=\"{0}\" failures=\"{1}\" errors=\"{2}\">\n",
                                   results.results.size() + errors,
                                   std::ranges::count_if(results.results, &Result::isUnexpected), errors);
  for (const std::string &trouble : results.couldNotRun)
    text += llvm::formatv("  <testsuite name=\"could not run\" tests=\"1\" failures=\"0\" errors=\"1\">\n"
                          "    <testcase name=\"{0}\"><error message=\"{0}\"/></testcase>\n  </testsuite>\n",
                          xml(trouble));
  for (const auto &[pair, cell] : overview.cells) {
    const std::string suite = pair.first + " to " + pair.second;
    text += llvm::formatv("  <testsuite name=\"{0}\" tests=\"{1}\" failures=\"{2}\" errors=\"0\" skipped=\"{3}\">\n",
                          xml(suite), cell.results.size(), cell.unexpected,
                          cell.results.size() - cell.passed - cell.unexpected);
    for (const Result *result : cell.results)
      text += testCase(*result, suite);
    text += "  </testsuite>\n";
  }
  return text + "</testsuites>\n";
}

std::string markdownSummary(const Overview &overview) {
  const Results &results = overview.results;
  std::vector<std::string> changes, causes;
  for (const ChangeGroup &group : groupChanges(overview.changes))
    changes.push_back("**" + name(group.kind) + "**, was " + group.before + ", now " + group.now + ": " +
                      placesOf(group.results));
  for (const triage::Fault &fault : overview.firstSeen)
    changes.push_back("**first seen** by fuzzing: " + markdown(fault.front()->finding.signature));
  for (const Cause &cause : overview.causes)
    if (!cause.expected)
      causes.push_back("**unexpected**, " + markdown(cause.title) + ": " + placesOf(cause.results));
  std::string text = codeBlock(overview.verdict()) + "## Bitcode conformance\n\n" + markdown(overview.headline()) +
                     "\n\n" + list(changes) + "\n" + support::counted(results.results.size(), "result") + ", " +
                     support::counted(results.failures(), "failure") + ", **" +
                     std::to_string(results.unexpectedFailures()) + " unexpected**.\n\n" + list(causes);

  text += "\n| written by ↓ read by → |";
  for (const std::string &reader : overview.readers)
    text += " " + markdown(reader) + " |";
  text += "\n|---|";
  for (std::size_t column = 0; column < overview.readers.size(); ++column)
    text += "--:|";
  for (const std::string &writer : overview.writers) {
    text += "\n| " + markdown(writer) + " |";
    for (const std::string &reader : overview.readers) {
      if (const Cell *cell = overview.cell(writer, reader))
        text += llvm::formatv(cell->unexpected != 0 ? " **{0}/{1}**" : " {0}/{1}", cell->passed,
                              cell->passed + cell->failed);
      text += " |";
    }
  }
  text += "\n\nCases passed, of those supported. Bold cells have an unexpected result.\n\n";

  for (const std::string &skip : overview.skips())
    text += "Skipped: " + markdown(skip) + "\n\n";
  return text;
}

} // namespace bitwring::conformance
