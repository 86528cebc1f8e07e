// Judges one reader's reading of one writer's bitcode.
#include "conformance/trial.h"

#include "conformance/commands.h"
#include "records/lint/lint.h"

#include "llvm/ADT/STLExtras.h"

namespace bitwring::conformance {
namespace {

using Kind = Implementation::Kind;

const Words &printing() {
  static const Words words = {"opt", "-S"};
  return words;
}

std::string diffLine(const std::string &expected, const std::string &actual) {
  return "diff <(" + expected + ") <(" + actual + ")";
}

bool isOwed(const Written &output, const Implementation &reader) {
  return !reader.release || (output.oldest <= *reader.release && *reader.release <= output.newest);
}

/// Each release that retires some constant expressions expands them in its own order, under these names.
Comparison compareUpgrades(llvm::StringRef expected, llvm::StringRef actual) {
  return expected.contains("%constexpr") || actual.contains("%constexpr") ? compareSymbols(expected, actual)
                                                                          : compareModules(expected, actual);
}

void report(Result &result, std::string check, Comparison comparison, std::string command) {
  if (!comparison.same())
    result.add({std::move(check), comparison.status, std::move(comparison.detail), std::move(command)});
}

} // namespace

bool isTested(const Case &subject, const Implementation &writer, const Implementation &reader) {
  if (!writer.writes() || !reader.reads())
    return false;
  if (writer.kind == Kind::Author)
    return subject.isBitcode() && subject.author == writer.name &&
           (!reader.isLlvm() || subject.authorRelease <= *reader.release);
  if (!writer.write.empty())
    return subject.extension == writer.takes;
  if (!subject.isAssembly() && !(subject.isBitcode() && subject.author == GivenWriter))
    return false;
  if (reader.kind == Kind::Lint)
    return writer.kind == Kind::Commands;
  return !writer.isLlvm() || !reader.isLlvm() || *writer.release <= *reader.release;
}

const triage::Outcome &Trial::tool(const Implementation &llvm, const Words &words, std::string_view input) {
  const auto [entry, isNew] = outcomes.try_emplace({&llvm, words, std::string(input)});
  if (isNew)
    entry->second = runTool(llvm, words, input);
  return entry->second;
}

const triage::Outcome &Trial::printed(const Implementation &llvm, std::string_view module) {
  return tool(llvm, printing(), module);
}

std::string Trial::onSource(const Implementation &llvm, const Words &words) const {
  return toolLine(llvm, words) + " < " + sourcePath();
}

const Implementation *Trial::newestLlvm() const {
  for (const Implementation &each : llvm::reverse(roster))
    if (each.isLlvm() && !each.readOutage)
      return &each;
  return nullptr;
}

const Implementation *Trial::home(const Written &output) {
  for (const Implementation &each : roster)
    if (each.isLlvm() && !each.readOutage && isOwed(output, each) && printed(each, output.bitcode).succeeded())
      return &each;
  return nullptr;
}

std::string Trial::cacheKey(const Implementation &writer, const Implementation &reader) const {
  std::string key = writer.identity + reader.identity;
  if (!writer.isLlvm() || reader.prints || &reader == newestLlvm())
    for (const Implementation &each : roster)
      if (each.isLlvm() && !each.readOutage)
        key += each.identity;
  return digest(key);
}

const Result &Trial::judge(const Implementation &writer, const Implementation &reader) {
  if (const auto known = results.find({&writer, &reader}); known != results.end())
    return known->second;
  Result result = {subject.name, writer.name, reader.name};
  const Written &output = written(writer);
  if (output.failure)
    result.add(*output.failure);
  else if (output.bitcode.empty())
    result.status = Status::Unsupported;
  else if (reader.readOutage)
    result.add(*reader.readOutage);
  else if (reader.kind == Kind::Lint)
    judgeLint(output, result);
  else if (reader.isLlvm())
    judgeLlvm(writer, reader, result);
  else
    judgeCommand(output, reader, result);

  if (isFailure(result.status) && !output.failure && !isOwed(output, reader))
    result = {subject.name, writer.name, reader.name, Status::Unsupported};
  return results[{&writer, &reader}] = std::move(result);
}

void Trial::judgeLint(const Written &output, Result &result) {
  const records::LintReport lint = records::lint(output.bitcode);
  std::string detail;
  for (const records::Diagnostic &error : llvm::ArrayRef(lint.errors).take_front(5))
    detail += (detail.empty() ? "" : "\n") + error.text();
  if (!detail.empty())
    result.add({"lint", Status::Rejected, detail, output.line + " | bitwring lint -"});
  if (output.varies)
    result.add({"determinism", Status::Changed, "two runs of the writer gave different bytes", ""});
}

void Trial::judgeCommand(const Written &output, const Implementation &reader, Result &result) {
  const triage::Outcome outcome = runCommand(reader, reader.read, output.bitcode, scratch, "input.bc");
  const std::string line = output.line + " > input.bc && " + commandLine(reader.read, "input.bc");
  if (outcome.succeeded() && !reader.prints)
    return;
  // No reader is held to a file that every LLVM refuses, unless it does worse than refuse it too.
  const bool declined = outcome.ending == triage::Outcome::Ending::Exited && outcome.code != 0 &&
                        (outcome.code == reader.unsupportedExit || (newestLlvm() && !home(output)));
  if (declined)
    result.status = Status::Unsupported;
  else if (!outcome.succeeded())
    result.add(failureOf("read", outcome, line));
  const Implementation *referee = outcome.succeeded() ? home(output) : nullptr;
  if (!referee)
    return;

  // Its text may be in any release's syntax. It passes if some LLVM takes it for what that LLVM reads itself.
  std::optional<Problem> problem;
  for (const Implementation &each : roster) {
    if (!each.isLlvm() || each.readOutage || *each.release < *referee->release ||
        !printed(each, output.bitcode).succeeded())
      continue;
    const triage::Outcome &parsed = printed(each, outcome.out);
    const std::string print = " | " + toolLine(each, printing());
    if (!parsed.succeeded()) {
      if (!problem) {
        problem = failureOf("text", parsed, line + print);
        problem->status = Status::Invalid;
      }
      continue;
    }
    const Comparison comparison = compareModules(printed(each, output.bitcode).out, parsed.out);
    if (comparison.same())
      return;
    problem = {"text", comparison.status, comparison.detail, diffLine(output.line + print, line + print)};
  }
  result.add(*problem);
}

void Trial::judgeLlvm(const Implementation &writer, const Implementation &reader, Result &result) {
  const Written &output = written(writer);
  const bool isReencoding = writer.kind == Kind::Reencoding;
  if (isReencoding && !printed(reader, written(*output.base).bitcode).succeeded()) {
    result.status = Status::Unsupported;
    return;
  }
  if (const triage::Outcome &read = printed(reader, output.bitcode); !read.succeeded()) {
    result.add(failureOf("read", read, output.line + " | " + toolLine(reader, printing())));
    return;
  }
  checkMeaning(writer, reader, result);
  if (isReencoding || !isOwed(output, reader))
    return;

  const bool isOwn = &writer == &reader, isNewest = &reader == newestLlvm();
  if (isNewest && result.status == Status::Pass)
    checkDetour(writer, reader, result);
  // Starting a tool costs far more than its work on a small case, so none is started where it has nothing to do.
  const llvm::StringRef text = printed(reader, output.bitcode).out;
  const bool hasBodies = text.contains("\ndefine "), hasDefinitions = hasBodies || text.contains("\n@");
  if (hasBodies)
    checkLazy(output, reader, result);
  checkExitCode(output, reader, result);
  if (hasDefinitions && writer.isLlvm() && (isOwn || isNewest))
    checkSummary(writer, reader, result);
  if (isOwn)
    checkDeterminism(reader, result);
  if (isOwn && text.contains('@'))
    checkUseLists(reader, result);
}

void Trial::checkMeaning(const Implementation &writer, const Implementation &reader, Result &result) {
  const Written &output = written(writer);
  const std::string print = " | " + toolLine(reader, printing());
  const std::string &actual = printed(reader, output.bitcode).out;

  if (output.base)
    if (const triage::Outcome &before = printed(reader, written(*output.base).bitcode); before.succeeded()) {
      report(result, "rewrite", compareUpgrades(before.out, actual),
             diffLine(written(*output.base).line + print, output.line + print));
      return;
    }

  // What the reader makes of the case itself, where it can parse it.
  std::optional<Comparison> direct;
  if (subject.isAssembly() || (subject.isBitcode() && writer.kind != Kind::Author))
    if (const triage::Outcome &expected = printed(reader, subject.contents); expected.succeeded())
      direct = compareUpgrades(expected.out, actual);
  if (direct && direct->same())
    return;

  // An older parser folds constants and fills in defaults in its own way, which is not the bitcode's doing. So the
  // text that the writer's release prints is as good as the case's, provided that it has itself lost nothing.
  const Implementation *origin = writer.isLlvm() && !writer.readOutage ? &writer : home(output);
  const bool hasOrigin = origin && *origin->release < *reader.release && printed(*origin, output.bitcode).succeeded();
  const std::string restated = hasOrigin ? printed(*origin, output.bitcode).out : "";
  const auto agreesWithOrigin = [&] {
    const triage::Outcome &expected = printed(reader, restated);
    return expected.succeeded() ? compareUpgrades(expected.out, actual) : compareSymbols(restated, actual);
  };

  if (direct) {
    if (hasOrigin && printed(*origin, subject.contents).succeeded()) {
      if (!compareUpgrades(printed(*origin, subject.contents).out, restated).same())
        direct->detail += "\n" + origin->name + " does not read this bitcode back as written either.";
      else if (printed(reader, restated).succeeded() && agreesWithOrigin().same())
        return;
    }
    report(result, "text", *direct, diffLine(onSource(reader, printing()), output.line + print));
  } else if (hasOrigin) {
    const std::string restating = output.line + " | " + toolLine(*origin, printing());
    report(result, "text", agreesWithOrigin(),
           diffLine(restating + (printed(reader, restated).succeeded() ? print : ""), output.line + print));
  }
}

void Trial::checkDetour(const Implementation &writer, const Implementation &reader, Result &result) {
  const Written &output = written(writer);
  for (const Implementation &stop : roster) {
    if (!stop.isLlvm() || stop.readOutage || *stop.release <= output.oldest || *stop.release >= *reader.release)
      continue;
    // A fault in either leg alone belongs to that leg's result.
    if (isFailure(judge(writer, stop).status) ||
        (isTested(subject, stop, reader) && isFailure(judge(stop, reader).status)))
      return;
    const triage::Outcome &upgraded = tool(stop, {"opt"}, output.bitcode);
    const std::string upgrading = output.line + " | " + toolLine(stop, {"opt"});
    const std::string print = " | " + toolLine(reader, printing());
    if (!upgraded.succeeded())
      result.add(failureOf("detour", upgraded, upgrading + " > /dev/null"));
    else if (const triage::Outcome &read = printed(reader, upgraded.out); !read.succeeded())
      result.add(failureOf("detour", read, upgrading + print));
    else
      report(result, "detour", compareUpgrades(printed(reader, output.bitcode).out, read.out),
             diffLine(output.line + print, upgrading + print));
    return;
  }
}

} // namespace bitwring::conformance
