// Finds what there is to replay: finding folders, reproducers, and what libFuzzer, AFL++ and ClusterFuzz leave.
#include "cli/crashers.h"

#include "fuzzers/campaign/triage_queue.h"
#include "fuzzers/targets/targets.h"
#include "inputs/inputs.h"
#include "oracle/tracking/program.h"
#include "records/bitstream/modules.h"
#include "records/graph/link.h"
#include "support/reading.h"
#include "triage/reproducers.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Regex.h"

#include <filesystem>
#include <fstream>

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

bool startsAsTargetsInput(const std::string &path) {
  std::string start(4, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return inputs::isBitcode(start) || start == oracle::tracking::OperationsMagic;
}

bool isForLinker(std::string_view bitcode) {
  const records::ModuleList list = records::findModules(bitcode);
  return (!list.modules.empty() && !list.modules.front().symbols.empty()) || records::link(bitcode).graph.layout.hash;
}

bool takesRecipes(const std::string &name) {
  const fuzzers::Target *target = fuzzers::findTarget(name);
  return target && target->input == fuzzers::InputKind::ValidModule;
}

class Collector {
public:
  explicit Collector(const std::string &target) : forcedTarget(target) {}

  /// Files and folders are found as `check` finds them. This only claims those that it knows more about.
  void add(const std::string &path) {
    inputs::Walk walk({path}, inputs::Accept::BitcodeAndAssembly,
                      [&](const std::string &found) { return claim(found, found == path); });
    while (std::optional<inputs::Input> input = walk.next())
      addModule(std::move(*input), forcedTarget, false);
    passedOver += walk.passedOver();
  }

  std::vector<Crasher> crashers;
  std::size_t passedOver = 0;

private:
  bool isCampaign(const fs::path &folder) {
    return fs::exists(folder / "corpus", ignored) &&
           (fs::exists(folder / "findings", ignored) || fs::exists(folder / "summary.json", ignored));
  }

  /// A fuzzer's folder with no crash in it is good news, and no mistake.
  void addAllIn(const fs::path &folder) {
    if (!fs::exists(folder, ignored))
      return;
    inputs::Walk walk({folder}, inputs::Accept::BitcodeAndAssembly,
                      [&](const std::string &found) { return found != folder && claim(found, false); });
    while (std::optional<inputs::Input> input = walk.next())
      if (input->name != folder || input->problem != inputs::EmptyFolder)
        addModule(std::move(*input), forcedTarget, false);
  }

  bool claim(const std::string &path, bool named) {
    const fs::path folder = path;
    if (path == "-" || !fs::is_directory(path, ignored))
      return claimFile(path, named);
    if (triage::isFindingFolder(path)) {
      addFinding(path);
    } else if (triage::isReproducerFolder(path)) {
      addReproducer(path);
    } else if (isCampaign(folder)) {
      addAllIn(folder / "findings");
    } else if (fs::weakly_canonical(folder, ignored).filename() == "findings" && isCampaign(folder / "..")) {
      addAllIn(folder);
    } else if (fs::exists(folder / "queue", ignored) && fs::exists(folder / "crashes", ignored)) {
      addAllIn(folder / "crashes");
      addAllIn(folder / "hangs");
    } else {
      return false;
    }
    return true;
  }

  void addFinding(const std::string &folder) {
    llvm::Expected<triage::StoredFinding> stored = triage::loadFinding(folder);
    if (!stored)
      return addError("", llvm::toString(stored.takeError()));
    if (isTarget(folder, stored->target))
      crashers.push_back({.name = folder,
                          .readings = {{chosen(stored->target), stored->input, stored->sound}},
                          .onceFailed = true,
                          .ofCampaign = isCampaign(fs::path(folder) / "../.."),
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
      llvm::Expected<std::string> bytes = support::readFile(path);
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

  /// Claims what a target may have seen byte for byte: raw bitcode, an artifact, or a program for the tracking model.
  bool claimFile(const std::string &path, bool named) {
    const std::string name = path == "-" ? "<stdin>" : path;
    const bool artifact = isArtifact(path);
    if (named ? path != "-" && !fs::exists(path, ignored) : !fs::is_regular_file(path, ignored))
      return false;
    if (!named && !artifact && forcedTarget != "tracking" && !startsAsTargetsInput(path))
      return false;
    llvm::Expected<std::string> bytes = support::readFile(path);
    if (bytes)
      addFile(name, *bytes, artifact);
    else
      addError("", llvm::toString(bytes.takeError()));
    return true;
  }

  void addFile(const std::string &name, const std::string &bytes, bool artifact) {
    const std::string target =
        chosen(bytes.starts_with(oracle::tracking::OperationsMagic) ? "tracking" : targetInName(name));
    std::vector<inputs::Input> found = inputs::unpack(name, bytes, inputs::Accept::BitcodeAndAssembly, &passedOver);
    const bool isRawBitcode = inputs::isBitcode(bytes);
    // Only `check` looks at what a compiler leaves for the linker.
    const bool isCompilers = target.empty() && !artifact && (!isRawBitcode || found.size() > 1 || isForLinker(bytes));
    if (isCompilers || (!isRawBitcode && (found.front().isModule() || target == "check"))) {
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
      crasher.readings.push_back({each, !isRawBitcode && takesRecipes(each) ? fuzzers::cookRecipe(bytes) : bytes,
                                  !artifact && target.empty()});
    if (isRawBitcode && target.empty() && (found.size() > 1 || found.front().bytes != bytes))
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
      crasher.readings.push_back({"read", std::move(input.bytes), !artifact});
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
  std::error_code ignored;
};

} // namespace

std::vector<Crasher> findCrashers(const std::vector<std::string> &paths, const std::string &target,
                                  std::size_t &passedOver) {
  Collector collector(target);
  for (const std::string &path : paths)
    collector.add(path);
  passedOver += collector.passedOver;
  return std::move(collector.crashers);
}

std::vector<std::string> targetNames() {
  std::vector<std::string> names = {triage::Procedure().name};
  for (const fuzzers::Target &target : fuzzers::targets())
    names.emplace_back(target.name);
  return names;
}

triage::Procedure targetNamed(const std::string &name, const oracle::Parties *parties) {
  const fuzzers::Target *target = fuzzers::findTarget(name);
  return target ? fuzzers::isolated(*target, parties) : triage::Procedure{.parties = parties};
}

triage::Procedure targetOf(const Crasher &crasher, const Crasher::Reading &reading) {
  triage::Procedure target = targetNamed(reading.target, crasher.parties);
  target.harmful &= !reading.innocent;
  return target;
}

llvm::Expected<Crasher> findOneCrasher(const std::string &path, const std::string &target) {
  std::size_t passedOver = 0;
  std::vector<Crasher> crashers = findCrashers({path}, target, passedOver);
  // A host module stands for itself.
  if (!crashers.empty() && crashers.front().name == path)
    crashers.resize(1);
  if (crashers.size() != 1)
    return llvm::createStringError(path + ": holds " + llvm::Twine(crashers.size()) + " inputs; name one" +
                                   (crashers.empty() ? "" : ", such as '" + crashers.front().name + "'"));
  if (crashers.front().readings.empty())
    return llvm::createStringError(crashers.front().complaint());
  return std::move(crashers.front());
}

llvm::Expected<Culprit> findCulprit(const Crasher &crasher, const std::string &signature,
                                    triage::ExamineOptions options) {
  const std::vector<std::string> wanted = signature.empty() ? crasher.expected : std::vector{signature};
  std::string seen, reason;
  for (const Crasher::Reading &reading : crasher.readings) {
    options.target = targetOf(crasher, reading);
    triage::Examination examination = triage::examine(reading.input, options);
    const oracle::Finding *chosen = nullptr;
    for (const oracle::Finding &finding : examination.report.findings) {
      if (seen.find("\n  " + finding.signature) == std::string::npos)
        seen += "\n  " + finding.signature;
      if ((wanted.empty() || triage::isOrNarrows(finding.signature, wanted)) &&
          (!chosen || (chosen->known && !finding.known)))
        chosen = &finding;
    }
    if (reason.empty())
      reason = examination.report.reason;
    if (!chosen)
      continue;
    triage::StoredFinding stored =
        triage::describeFinding(examination, *chosen, reading.target, reading.input, crasher.parties);
    return Culprit{std::move(stored), std::move(examination), crasher.stored};
  }
  if (!seen.empty())
    return llvm::createStringError(crasher.name + ": does not give " + wanted.front() + ", but" + seen);
  return llvm::createStringError(crasher.name + ": gives no finding" +
                                 (reason.empty() ? "" : " (" + reason.substr(0, reason.find('\n')) + ")"));
}

} // namespace bitwring::cli
