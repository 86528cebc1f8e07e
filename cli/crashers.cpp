// Finds what there is to replay: finding folders, reproducers, and what libFuzzer, AFL++ and ClusterFuzz leave.
#include "cli/crashers.h"

#include "fuzzers/targets/targets.h"
#include "inputs/inputs.h"
#include "triage/reproducers.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Regex.h"

#include <filesystem>

namespace bitwring::cli {
namespace {

namespace fs = std::filesystem;

bool isArtifact(const fs::path &path) {
  static const llvm::Regex Name(
      "^((crash|timeout|oom|leak|slow-unit|minimized-from)-[0-9a-f]{8}|clusterfuzz-|id[:_][0-9])");
  return Name.match(path.filename().string());
}

/// As in `clusterfuzz-testcase-minimized-roundtrip-5634`.
std::string targetInName(const fs::path &path) {
  const std::string name = path.filename().string();
  for (const fuzzers::Target &target : fuzzers::targets())
    if (name.starts_with("clusterfuzz-") && llvm::Regex("[-_]" + std::string(target.name) + "[-_]").match(name))
      return std::string(target.name);
  return {};
}

bool takesRecipes(const std::string &name) {
  const fuzzers::Target *target = fuzzers::findTarget(name);
  return target && target->input == fuzzers::InputKind::ValidModule;
}

class Collector {
public:
  explicit Collector(const std::string &target) : forcedTarget(target) {}

  void addNamed(const std::string &path) {
    const std::size_t before = crashers.size();
    if (path == "-" || !fs::is_directory(path, ignored))
      return addFile(path, true);
    emptyIsFine = false;
    for (std::vector<std::string> pending = {path}; !pending.empty();) {
      const std::string next = std::move(pending.back());
      pending.pop_back();
      if (fs::is_regular_file(next, ignored))
        addFile(next, false);
      else if (next == path || fs::is_directory(fs::symlink_status(next, ignored)))
        llvm::append_range(pending, llvm::reverse(openFolder(next)));
    }
    if (crashers.size() == before && !emptyIsFine)
      addError(path, "nothing to replay in this folder");
  }

  std::vector<Crasher> crashers;

private:
  /// Returns what to look at inside.
  std::vector<std::string> openFolder(const std::string &folder) {
    const auto has = [&](const char *name) { return fs::exists(fs::path(folder) / name, ignored); };
    const auto inside = [&](const char *name) { return (fs::path(folder) / name).string(); };
    if (triage::isFindingFolder(folder)) {
      addFinding(folder);
    } else if (triage::isReproducerFolder(folder)) {
      addReproducer(folder);
    } else if (has("corpus") && (has("findings") || has("summary.json"))) {
      emptyIsFine = true;
      return {inside("findings")};
    } else if (has("queue") && has("crashes")) {
      emptyIsFine = true;
      return {inside("crashes"), inside("hangs")};
    } else {
      return triage::listFolder(folder);
    }
    return {};
  }

  void addFinding(const std::string &folder) {
    llvm::Expected<triage::StoredFinding> stored = triage::loadFinding(folder);
    if (!stored)
      return addError("", llvm::toString(stored.takeError()));
    if (isTarget(folder, stored->target))
      crashers.push_back({.name = folder,
                          .readings = {{chosen(stored->target), stored->input}},
                          .onceFailed = true,
                          .expected = {stored->finding.signature},
                          .stored = *stored});
  }

  void addReproducer(const std::string &folder) {
    llvm::Expected<oracle::Reproducer> reproducer = triage::loadReproducer(folder);
    if (!reproducer)
      return addError("", llvm::toString(reproducer.takeError()));
    const std::string target = chosen(reproducer->target.empty() ? "check" : reproducer->target);
    const std::vector<std::string> paths = triage::reproducerInputs(folder);
    if (paths.empty())
      return addError(folder, "the reproducer has no input");
    if (!isTarget(folder, target))
      return;
    for (const std::string &path : paths) {
      llvm::Expected<std::string> bytes = inputs::readFile(path);
      if (!bytes)
        return addError("", llvm::toString(bytes.takeError()));
      if (path.ends_with(".ll") || path.ends_with(".bct")) {
        inputs::Input text = inputs::unpack(path, std::move(*bytes)).front();
        if (!text.isModule())
          return addError(path, text.problem);
        *bytes = std::move(text.bytes);
      }
      crashers.push_back({.name = path,
                          .readings = {{target, std::move(*bytes)}},
                          .onceFailed = true,
                          .expected = reproducer->signatures,
                          .reproducerFolder = folder});
    }
  }

  void addFile(const std::string &path, bool named) {
    const std::string name = path == "-" ? "<stdin>" : path;
    llvm::Expected<std::string> bytes = inputs::readFile(path);
    if (!bytes && named && path.ends_with(')')) {
      llvm::consumeError(bytes.takeError());
      inputs::Walk members({path});
      while (std::optional<inputs::Input> input = members.next())
        addModule(std::move(*input), forcedTarget, false);
      return;
    }
    if (!bytes)
      return addError("", llvm::toString(bytes.takeError()));
    const bool artifact = isArtifact(path);
    const std::string target = chosen(bytes->starts_with(fuzzers::OperationsMagic) ? "tracking" : targetInName(path));
    if (!named && !artifact && !path.ends_with(".ll") && !path.ends_with(".bct") && !inputs::isBitcode(*bytes) &&
        target != "tracking")
      return;

    std::vector<inputs::Input> found = inputs::unpack(name, *bytes);
    const bool isRawBitcode = inputs::isBitcode(*bytes);
    if (!isRawBitcode && (found.front().isModule() || (target.empty() && !artifact) || target == "check")) {
      for (inputs::Input &input : found)
        addModule(std::move(input), target, artifact);
      return;
    }
    // A target saw these very bytes, padding and all.
    Crasher crasher = {.name = name, .onceFailed = artifact};
    const std::vector<std::string> guesses = isRawBitcode
                                                 ? std::vector<std::string>{"roundtrip", "read"}
                                                 : std::vector<std::string>{"roundtrip", "read", "tracking", "check"};
    for (const std::string &each : target.empty() ? guesses : std::vector{target})
      crasher.readings.push_back({each, !isRawBitcode && takesRecipes(each) ? fuzzers::cookRecipe(*bytes) : *bytes});
    if (isRawBitcode && target.empty() && (found.size() > 1 || found.front().bytes != *bytes))
      for (inputs::Input &input : found)
        if (input.isModule())
          crasher.readings.insert(crasher.readings.end() - 2, {"roundtrip", std::move(input.bytes)});
    crashers.push_back(std::move(crasher));
  }

  void addModule(inputs::Input input, const std::string &target, bool artifact) {
    Crasher crasher = {.name = input.name,
                       .problem = input.problem,
                       .unreadable = input.kind == inputs::Kind::Unreadable,
                       .onceFailed = artifact};
    if (input.isModule())
      crasher.readings = {{target.empty() ? "check" : target, input.bytes}};
    if (input.kind == inputs::Kind::Bitcode && target.empty())
      crasher.readings.push_back({"read", std::move(input.bytes)});
    crashers.push_back(std::move(crasher));
  }

  bool isTarget(const std::string &folder, const std::string &target) {
    if (!llvm::is_contained(targetNames(), chosen(target)))
      addError(folder, "there is no target '" + target + "'");
    return llvm::is_contained(targetNames(), chosen(target));
  }

  std::string chosen(const std::string &stated) const { return forcedTarget.empty() ? stated : forcedTarget; }

  void addError(const std::string &name, std::string problem) {
    crashers.push_back({.name = name, .problem = std::move(problem), .unreadable = true});
  }

  const std::string &forcedTarget;
  /// A fuzzer's folder with no crash in it is good news, and no mistake.
  bool emptyIsFine = false;
  std::error_code ignored;
};

} // namespace

std::vector<Crasher> findCrashers(const std::vector<std::string> &paths, const std::string &target) {
  Collector collector(target);
  for (const std::string &path : paths)
    collector.addNamed(path);
  return std::move(collector.crashers);
}

std::vector<std::string> targetNames() {
  std::vector<std::string> names = {triage::Target().name};
  for (const fuzzers::Target &target : fuzzers::targets())
    names.emplace_back(target.name);
  return names;
}

triage::Target targetNamed(const std::string &name) {
  const fuzzers::Target *target = fuzzers::findTarget(name);
  if (!target)
    return {};
  return {name, [target](std::string_view input, const oracle::Options &options) {
            return target->run(input, {.oracle = options});
          }};
}

llvm::Expected<Culprit> findCulprit(const std::string &path, const std::string &target, const std::string &signature,
                                    triage::ExamineOptions options) {
  std::vector<Crasher> crashers = findCrashers({path}, target);
  if (crashers.size() != 1)
    return llvm::createStringError(path + ": holds " + llvm::Twine(crashers.size()) + " inputs; name one" +
                                   (crashers.empty() ? "" : ", such as '" + crashers.front().name + "'"));
  const Crasher &crasher = crashers.front();
  if (crasher.readings.empty())
    return llvm::createStringError(crasher.complaint());
  const std::vector<std::string> wanted = signature.empty() ? crasher.expected : std::vector{signature};
  std::string seen, reason;
  for (const Crasher::Reading &reading : crasher.readings) {
    options.target = targetNamed(reading.target);
    triage::Examination examination = triage::examine(reading.input, options);
    const oracle::Finding *chosen = nullptr;
    for (const oracle::Finding &finding : examination.report.findings) {
      if (seen.find("\n  " + finding.signature) == std::string::npos)
        seen += "\n  " + finding.signature;
      if ((wanted.empty() || llvm::is_contained(wanted, finding.signature)) &&
          (!chosen || (chosen->known && !finding.known)))
        chosen = &finding;
    }
    if (reason.empty())
      reason = examination.report.reason;
    if (!chosen)
      continue;
    triage::StoredFinding stored = triage::describeFinding(examination, *chosen, reading.target, reading.input);
    return Culprit{std::move(stored), std::move(examination), crasher.stored};
  }
  if (!seen.empty())
    return llvm::createStringError(path + ": does not give " + wanted.front() + ", but" + seen);
  return llvm::createStringError(path + ": gives no finding" +
                                 (reason.empty() ? "" : " (" + reason.substr(0, reason.find('\n')) + ")"));
}

} // namespace bitwring::cli
