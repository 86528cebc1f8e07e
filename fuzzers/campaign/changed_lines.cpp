// Takes the changed lines from git, and their addresses from the programs' line tables.
#include "fuzzers/campaign/changed_lines.h"

#include "fuzzers/engines/tripwires.h"
#include "support/json.h"
#include "support/line_table.h"
#include "support/process.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

#include <algorithm>
#include <filesystem>

namespace bitwring::fuzzers {
namespace {

namespace fs = std::filesystem;

constexpr const char *OwnProgram = "/proc/self/exe";

[[noreturn]] void refuse(const std::string &why) { throw support::CouldNotRun("--changed: " + why); }

std::string askGit(const std::string &tree, std::vector<std::string> words) {
  words.insert(words.begin(), {"git", "-c", "core.quotePath=false", "-C", tree});
  support::Outcome outcome = support::run({.command = words, .limits = {std::chrono::minutes(5), 0}});
  if (!outcome.succeeded())
    refuse("in " + tree + ", git says: " + llvm::StringRef(outcome.err).split('\n').first.str());
  return std::move(outcome.out);
}

} // namespace

std::map<std::string, std::set<unsigned>> linesInDiff(std::string_view diff) {
  static const llvm::Regex Hunk(R"(^@@ -[0-9,]+ \+([0-9]+)(,([0-9]+))? @@)");
  std::map<std::string, std::set<unsigned>> files;
  std::string file;
  bool isInHeader = false;
  for (llvm::StringRef line : llvm::split(diff, '\n')) {
    isInHeader |= line.starts_with("diff ");
    if (isInHeader && line.consume_front("+++ "))
      file = line.consume_front("b/") ? line.rtrim('\t').str() : "";
    if (llvm::SmallVector<llvm::StringRef, 4> parts; line.starts_with("@@ ") && Hunk.match(line, &parts)) {
      isInHeader = false;
      unsigned first = 0, count = 1;
      parts[1].getAsInteger(10, first);
      parts[3].getAsInteger(10, count);
      for (unsigned offset = count == 0; offset < std::max(count, 1U) + (count == 0) && !file.empty(); ++offset)
        files[file].insert(first + offset);
    }
  }
  return files;
}

Patch::Patch(const std::string &tree, std::string since) : revision(std::move(since)) {
  if (!tripwires::Supported)
    refuse("it needs an x86-64 processor");
  if (tree.empty())
    refuse("this build has no source of LLVM; build the `fuzz` preset with -DBITWRING_LLVM_SOURCE=TREE");
  std::error_code error;
  if (root = fs::canonical(tree, error); error)
    refuse(tree + ", which this was built from: " + error.message());
  askGit(root, {"rev-parse", "--git-dir"});
  const auto changed =
      linesInDiff(askGit(root, {"diff", "--unified=0", "--inter-hunk-context=0", "--relative", "--no-ext-diff",
                                "--no-textconv", "--no-color", "--src-prefix=a/", "--dst-prefix=b/", "--end-of-options",
                                revision, "--", "llvm/lib", "llvm/include"}));
  if (changed.empty())
    refuse("nothing under llvm/lib or llvm/include of " + root + " differs from " + revision);

  for (const auto &[file, numbers] : changed)
    unmeasured.insert(file);
  std::set<Line> withCode;
  std::set<std::string> measured;
  support::forEachLineOfCode(OwnProgram, root, [&](const std::string &file, unsigned line, std::uint64_t) {
    if (const auto found = changed.find(file); found != changed.end()) {
      measured.insert(unmeasured.extract(file));
      if (found->second.contains(line))
        withCode.emplace(file, line);
    }
  });
  for (const std::string &file : measured)
    if (fs::last_write_time(fs::path(root) / file, error) > fs::last_write_time(OwnProgram, error))
      refuse(file + " has been edited since this was built; run scripts/build");
  if (withCode.empty())
    refuse(measured.empty() ? "this build compiles none of the files that differ, such as " + *unmeasured.begin()
                            : "none of the lines that differ from " + revision + " has any code");
  if (withCode.size() > ChangedLines::MaxLines)
    refuse("more than " + std::to_string(ChangedLines::MaxLines) + " lines of code differ from " + revision);
  lines.assign(withCode.begin(), withCode.end());
}

void Patch::publish(ChangedLines &shared, std::uint32_t target, const std::string &program) const {
  std::set<std::pair<std::uint64_t, std::uint32_t>> places;
  support::forEachLineOfCode(program, root, [&](const std::string &file, unsigned line, std::uint64_t address) {
    const auto found = std::ranges::lower_bound(lines, std::tie(file, line), std::less(),
                                                [](const Line &each) { return std::tie(each.first, each.second); });
    if (found != lines.end() && found->second == line && found->first == file)
      places.emplace(address, found - lines.begin());
  });
  if (shared.placeCount + places.size() > std::size(shared.places))
    refuse("too much code differs from " + revision + "; name a later revision, or one --target");
  for (const auto &[address, line] : places)
    shared.places[shared.placeCount++] = {address, line, target};
}

llvm::json::Object Patch::coverage(const ChangedLines &shared) const {
  llvm::json::Array notRun, notMeasured;
  for (std::size_t line = 0; line < lines.size(); ++line)
    if (!shared.hasRun[line])
      notRun.push_back(support::jsonText(lines[line].first + ":" + std::to_string(lines[line].second)));
  for (const std::string &file : unmeasured)
    notMeasured.push_back(support::jsonText(file));
  const std::size_t run = lines.size() - notRun.size();
  return llvm::json::Object{{"revision", support::jsonText(revision)},
                            {"lines", lines.size()},
                            {"run", run},
                            {"not_run", std::move(notRun)},
                            {"not_measured", std::move(notMeasured)}};
}

} // namespace bitwring::fuzzers
