// Loads a corpus and runs it, for its counters and for llvm-cov.
#include "fuzzers/campaign/corpus_tools.h"

#include "fuzzers/engines/counters.h"
#include "fuzzers/engines/custom_mutator.h"
#include "inputs/inputs.h"
#include "oracle/known.h"
#include "oracle/tracking/program.h"
#include "support/files.h"
#include "support/process.h"
#include "support/reading.h"
#include "support/terminal.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Program.h"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <set>
#include <tuple>

extern "C" {
[[gnu::weak]] void __llvm_profile_set_filename(const char *pattern);
[[gnu::weak]] void __llvm_profile_reset_counters();
[[gnu::weak]] int __llvm_profile_write_file();
}

namespace bitwring::fuzzers {
namespace {

namespace fs = std::filesystem;

/// A counter's index. A signature is given one past the real ones.
using Hit = std::uint32_t;

const Target *targetOf(inputs::Kind kind) {
  return findTarget(kind == inputs::Kind::Assembly ? "assembly" : "roundtrip");
}

llvm::Error addFile(const fs::path &path, const Target *only, std::vector<CorpusEntry> &entries) {
  llvm::Expected<std::string> bytes = support::readFile(path);
  if (!bytes)
    return bytes.takeError();
  const Target *owner = findTarget(path.parent_path().filename().native());
  if (only || owner)
    entries.push_back({path, std::move(*bytes), only ? only : owner, owner && !only});
  else if (bytes->starts_with(oracle::tracking::OperationsMagic))
    entries.push_back({path, std::move(*bytes), findTarget("tracking")});
  else
    for (inputs::Input &input : inputs::unpack(path, std::move(*bytes)))
      if (input.isModule())
        entries.push_back({std::move(input.name), std::move(input.bytes), targetOf(input.kind)});
  return llvm::Error::success();
}

void runEntry(const CorpusEntry &entry, const std::string &profiles, const support::Channel &parent) {
  clearCounters();
  const bool profiling = hasSourceCoverage() && !profiles.empty();
  if (profiling)
    __llvm_profile_reset_counters();
  const oracle::Report report = entry.target->run(entry.bytes, {.oracle = {.known = &oracle::KnownFindings::builtIn()},
                                                                .screenKnownCrashes = true,
                                                                .features = featureCounters()});
  std::vector<Hit> hits;

  forEachHit(edgeCounters(), [&](std::size_t edge) { hits.push_back(edge % EdgeCounters); });
  forEachHit(featureCounters(), [&](std::size_t feature) { hits.push_back(EdgeCounters + feature); });
  for (const oracle::Finding &finding : report.findings)
    hits.push_back(AllCounters + hashBytes(finding.signature) % (1 << 30));
  if (profiling) {
    const std::string pattern = profiles + "/%4m.profraw";
    __llvm_profile_set_filename(pattern.c_str());
    __llvm_profile_write_file();
  }
  parent.send({reinterpret_cast<const char *>(hits.data()), hits.size() * sizeof(Hit)});
}

/// The tool of the compiler that instrumented this build, since profiles change with each release.
llvm::Expected<std::string> runTool(const std::string &name, std::vector<std::string> arguments) {
  const std::string versioned = name + "-" + std::to_string(__clang_major__);
  arguments.insert(arguments.begin(), llvm::sys::findProgramByName(versioned) ? versioned : name);
  support::Outcome outcome = support::run({.command = arguments, .limits = {std::chrono::minutes(10), 0}});
  if (!outcome.succeeded())
    return llvm::createStringError(arguments[0] + ": " + outcome.describe() + "\n" + outcome.err.substr(0, 1000));
  return std::move(outcome.out);
}

bool readRatio(const llvm::json::Object *summary, const char *key, FileCoverage::Ratio &ratio) {
  const llvm::json::Object *counts = summary ? summary->getObject(key) : nullptr;
  if (counts)
    ratio = {counts->getInteger("covered").value_or(0), counts->getInteger("count").value_or(0)};
  return counts != nullptr;
}

} // namespace

llvm::Expected<std::vector<CorpusEntry>> loadCorpus(const std::vector<std::string> &paths, const Target *only) {
  std::vector<CorpusEntry> entries;
  for (const std::string &path : paths) {
    const std::size_t before = entries.size();
    std::vector<fs::path> files;
    // A target's input need be no module, so every file is claimed.
    inputs::Walk walk({path}, inputs::Accept::BitcodeAndAssembly, [&](const std::string &found) {
      std::error_code ignored;
      const bool isFile = found == path ? !fs::is_directory(found, ignored) : fs::is_regular_file(found, ignored);
      if (isFile)
        files.emplace_back(found);
      return isFile;
    });
    if (const std::optional<inputs::Input> trouble = walk.next(); trouble && trouble->problem != inputs::EmptyFolder)
      return llvm::createStringError(trouble->name + ": " + trouble->problem);
    for (const fs::path &file : files)
      if (llvm::Error failure = addFile(file, only, entries))
        return failure;
    if (entries.size() == before)
      return llvm::createStringError(path + ": no input for any target");
  }
  std::ranges::sort(entries, {}, [](const CorpusEntry &entry) {
    return std::tuple(entry.bytes.size(), std::string_view(entry.name));
  });
  return entries;
}

std::vector<CorpusEntry> builtInCorpus() {
  std::vector<CorpusEntry> entries;
  for (const inputs::Kind kind : {inputs::Kind::Bitcode, inputs::Kind::Assembly})
    for (const EmbeddedFile &seed : builtInSeeds(targetOf(kind)->input))
      entries.push_back({std::string(seed.name), std::string(seed.contents), targetOf(kind)});
  return entries;
}

Survey survey(const std::vector<CorpusEntry> &entries, unsigned jobs, const std::string &profiles) {
  std::set<std::pair<const Target *, std::string_view>> kept;
  Survey result;
  std::vector<llvm::DenseSet<Hit>> seen(targets().size());
  std::vector<bool> reached(AllCounters);
  const auto take = [&](const CorpusEntry &entry, const support::Outcome &outcome) {
    if (outcome.messages.empty())
      return result.deaths.push_back(entry.name + ": " + outcome.describe());
    bool fresh = false;
    for (std::size_t at = 0; at + sizeof(Hit) <= outcome.messages[0].size(); at += sizeof(Hit)) {
      Hit hit = 0;
      std::memcpy(&hit, &outcome.messages[0][at], sizeof hit);
      fresh |= seen[entry.target - targets().data()].insert(hit).second;
      if (hit < AllCounters)
        reached[hit] = true;
    }
    // A copy may seem to reach more, since LLVM's hash tables go by addresses.
    if (fresh && kept.emplace(entry.target, entry.bytes).second)
      result.essential.push_back(&entry);
  };

  // Parsed here once, rather than in every child.
  oracle::KnownFindings::builtIn();
  support::Progress progress;
  support::Pool pool(jobs);
  for (const CorpusEntry &entry : entries) {
    pool.submit({.function = [&](support::Channel &parent) { runEntry(entry, profiles, parent); }},
                [&](const support::Outcome &outcome) { take(entry, outcome); });
    progress.update("ran " + std::to_string(&entry - entries.data()) + " of " +
                    support::counted(entries.size(), "input"));
  }
  pool.drain();
  result.edges = std::count(reached.begin(), reached.begin() + EdgeCounters, true);
  result.features = std::count(reached.begin() + EdgeCounters, reached.end(), true);
  if (hasSourceCoverage())
    __llvm_profile_set_filename("/dev/null");
  return result;
}

bool hasSourceCoverage() { return __llvm_profile_write_file != nullptr; }

llvm::Expected<std::vector<FileCoverage>> coverSource(const std::string &profiles, const std::string &profile,
                                                      const std::string &html) {
  std::vector<std::string> merge = support::listFolder(profiles);
  if (llvm::sys::fs::exists(profile))
    merge.push_back(profile);
  const std::string merged = profiles + "/merged.profdata", self = llvm::sys::fs::getMainExecutable(nullptr, nullptr);
  merge.insert(merge.begin(), {"merge", "-sparse", "-o", merged, "--"});
  std::string text;
  if (llvm::Error error = runTool("llvm-profdata", merge).moveInto(text))
    return error;
  if (llvm::Error error = support::readOwnFile(merged).moveInto(text))
    return error;
  if (llvm::Error error = profile.empty() ? llvm::Error::success() : support::writeFile(profile, text))
    return error;

  const std::string data = "-instr-profile=" + merged,
                    onlySources = R"(-ignore-filename-regex=\.(h|def|inc)$|/include/)";
  if (!html.empty())
    if (llvm::Error error =
            runTool("llvm-cov", {"show", self, data, onlySources, "-format=html", "-output-dir=" + html})
                .moveInto(text))
      return error;
  if (llvm::Error error = runTool("llvm-cov", {"export", self, data, onlySources, "-summary-only"}).moveInto(text))
    return error;
  llvm::Expected<llvm::json::Value> report = llvm::json::parse(text);
  if (!report)
    return report.takeError();
  const llvm::json::Array *exports = report->getAsObject() ? report->getAsObject()->getArray("data") : nullptr;
  const llvm::json::Object *first = exports && !exports->empty() ? exports->front().getAsObject() : nullptr;
  if (!first || !first->getArray("files"))
    return llvm::createStringError("llvm-cov's report lists no files");
  std::vector<FileCoverage> files;
  for (const llvm::json::Value &value : *first->getArray("files"))
    if (const llvm::json::Object *file = value.getAsObject()) {
      FileCoverage coverage = {fs::path(file->getString("filename").value_or("").str()).filename()};
      if (readRatio(file->getObject("summary"), "lines", coverage.lines) &&
          readRatio(file->getObject("summary"), "branches", coverage.branches))
        files.push_back(std::move(coverage));
    }
  return files;
}

} // namespace bitwring::fuzzers
