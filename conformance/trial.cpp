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

void report(Result &result, std::string check, TextDiff comparison, std::string command) {
  if (!comparison.leftOut.empty())
    result.skip(check, std::move(comparison.leftOut));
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

const support::Outcome &Trial::tool(const Implementation &llvm, const Words &words, std::string_view input) {
  auto key = std::tuple(&llvm, words, std::string(input));
  if (const auto known = outcomes.find(key); known != outcomes.end())
    return known->second;
  return outcomes.emplace(std::move(key), runTool(llvm, words, input, scratch.path())).first->second;
}

const support::Outcome &Trial::printed(const Implementation &llvm, std::string_view module) {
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
  std::vector<const Implementation *> involved = {&writer, &reader};
  if (!writer.isLlvm() || &reader == newestLlvm())
    for (const Implementation &each : roster)
      if (each.isLlvm())
        involved.push_back(&each);
  std::string key;
  for (const Implementation *each : involved) {
    if (each->identity.empty() || each->readOutage || each->writeOutage)
      return {};
    key += each->identity;
  }
  return support::digest(key);
}

const Result &Trial::judge(const Implementation &writer, const Implementation &reader) {
  if (const auto known = results.find({&writer, &reader}); known != results.end())
    return known->second;
  Result result = {subject.name, writer.name, reader.name};
  const Written &output = written(writer);
  if (output.failure)
    result.add(*output.failure);
  else if (output.bitcode.empty())
    result.giveUp(output.declinedAt, output.declined);
  else if (!subject.hazard.empty() && reader.kind == Kind::Commands)
    result.giveUp("read", subject.hazard);
  else if (reader.readOutage)
    result.add(*reader.readOutage);
  else if (reader.kind == Kind::Lint)
    judgeLint(output, result);
  else if (reader.isLlvm())
    judgeLlvm(writer, reader, result);
  else
    judgeCommand(output, reader, result);

  if (isFailure(result.status) && !output.failure && !isOwed(output, reader))
    result.giveUp("read", "the file is not one for a reader of LLVM " + reader.release->text());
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
  const support::Outcome outcome = runCommand(reader, reader.read, output.bitcode, scratch.path(), "input.bc");
  const std::string line = output.line + " > input.bc && " + commandLine(reader, reader.read, "input.bc");
  if (outcome.succeeded()) {
    if (reader.prints)
      checkPrinted(output, outcome.out, line, result);
  } else if (outcome.exited() && outcome.code == reader.unsupportedExit) {
    result.giveUp("read", "the reader says that it does not support the file");
  } else if (outcome.exited() && newestLlvm() && !home(output)) {
    // No reader is held to such a file, unless it does worse than refuse it too.
    result.giveUp("read", "every LLVM refuses the file too");
  } else {
    result.add(failureOf("read", outcome, line));
  }
}

void Trial::checkPrinted(const Written &output, const std::string &text, const std::string &line, Result &result) {
  const Implementation *referee = home(output);
  if (!referee)
    return result.skip("text", "no LLVM here reads the file, so there is nothing to compare with");

  // Its text may be in any release's syntax. It passes if some LLVM takes it for what that LLVM reads itself.
  std::optional<Problem> problem;
  for (const Implementation &each : roster) {
    if (!each.isLlvm() || each.readOutage || *each.release < *referee->release ||
        !printed(each, output.bitcode).succeeded())
      continue;
    const support::Outcome &parsed = printed(each, text);
    const std::string print = " | " + toolLine(each, printing());
    if (!parsed.succeeded()) {
      if (!problem) {
        problem = failureOf("text", parsed, line + print);
        problem->status = Status::Invalid;
      }
      continue;
    }
    const TextDiff comparison = compareModules(printed(each, output.bitcode).out, parsed.out, *each.release);
    if (comparison.same())
      return;
    problem = {"text", comparison.status, comparison.detail, diffLine(output.line + print, line + print)};
  }
  result.add(*problem);
}

void Trial::judgeLlvm(const Implementation &writer, const Implementation &reader, Result &result) {
  const Written &output = written(writer);
  const bool isReencoding = writer.kind == Kind::Reencoding;
  if (isReencoding && !printed(reader, written(*output.base).bitcode).succeeded())
    return result.giveUp("read", "the reader refuses the bitcode before it is re-encoded");
  if (const support::Outcome &read = printed(reader, output.bitcode); !read.succeeded()) {
    result.add(failureOf("read", read, output.line + " | " + toolLine(reader, printing())));
    return;
  }
  checkMeaning(writer, reader, result);
  if (isReencoding || !isOwed(output, reader))
    return;

  const bool isOwn = &writer == &reader, isNewest = &reader == newestLlvm();
  if (isNewest && result.status == Status::Pass && !subject.hazard.empty())
    result.skip("detour", subject.hazard);
  else if (isNewest && result.status == Status::Pass)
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
    if (const support::Outcome &before = printed(reader, written(*output.base).bitcode); before.succeeded())
      return report(result, "rewrite",
                    compareModules(before.out, actual, *reader.release, written(*output.base).bitcode),
                    diffLine(written(*output.base).line + print, output.line + print));
  const auto compare = [&](std::string_view expected, std::string_view with) {
    return compareModules(expected, with, *reader.release, output.bitcode);
  };

  // What the reader makes of the case itself, where it can parse it.
  std::optional<TextDiff> direct;
  if (subject.isAssembly() || (subject.isBitcode() && writer.kind != Kind::Author))
    if (const support::Outcome &expected = printed(reader, subject.contents); expected.succeeded())
      direct = compare(expected.out, actual);
  const auto reportDirect = [&] {
    report(result, "text", *direct, diffLine(onSource(reader, printing()), output.line + print));
  };
  // A case that is bitcode goes through the same upgrade on both sides, so that shows only what the writer did.
  if (direct && direct->same() && subject.isAssembly())
    return reportDirect();

  // An older parser folds constants and fills in defaults in its own way, which is not the bitcode's doing. So the
  // text that the writer's release prints is as good as the case's, provided that it has itself lost nothing.
  const Implementation *origin = writer.isLlvm() && !writer.readOutage ? &writer : home(output);
  const bool hasOrigin = origin && *origin->release < *reader.release && printed(*origin, output.bitcode).succeeded();
  const std::string restated = hasOrigin ? printed(*origin, output.bitcode).out : "";
  const auto compareWithOrigin = [&] {
    const support::Outcome &expected = printed(reader, restated);
    return expected.succeeded() ? compare(expected.out, actual) : compareSymbols(restated, actual, *reader.release);
  };

  if (direct && !direct->same()) {
    if (hasOrigin && printed(*origin, subject.contents).succeeded()) {
      if (!compare(printed(*origin, subject.contents).out, restated).same())
        direct->detail += "\n" + origin->name + " does not read this bitcode back as written either.";
      else if (TextDiff second = compareWithOrigin(); printed(reader, restated).succeeded() && second.same())
        direct = std::move(second);
    }
    reportDirect();
  } else if (hasOrigin) {
    const std::string restating = output.line + " | " + toolLine(*origin, printing());
    report(result, "text", compareWithOrigin(),
           diffLine(restating + (printed(reader, restated).succeeded() ? print : ""), output.line + print));
  } else if (direct) {
    reportDirect();
  } else if (output.oldest.major < reader.release->major || subject.isAssembly()) {
    result.skip("text", "no older release here reads the file, so there is nothing to compare with");
  }
}

void Trial::checkDetour(const Implementation &writer, const Implementation &reader, Result &result) {
  const Written &output = written(writer);
  for (const Implementation &stop : roster) {
    if (!stop.isLlvm() || stop.isReferee || stop.readOutage || *stop.release <= output.oldest ||
        *stop.release >= *reader.release)
      continue;
    // A fault in either leg alone belongs to that leg's result.
    if (isFailure(judge(writer, stop).status) ||
        (isTested(subject, stop, reader) && isFailure(judge(stop, reader).status)))
      return result.skip("detour", "one of its two steps, by way of " + stop.name + ", fails by itself");
    const support::Outcome &upgraded = tool(stop, {"opt"}, output.bitcode);
    const std::string upgrading = output.line + " | " + toolLine(stop, {"opt"});
    const std::string print = " | " + toolLine(reader, printing());
    if (!upgraded.succeeded())
      result.add(failureOf("detour", upgraded, upgrading + " > /dev/null"));
    else if (const support::Outcome &read = printed(reader, upgraded.out); !read.succeeded())
      result.add(failureOf("detour", read, upgrading + print));
    else
      report(result, "detour",
             compareModules(printed(reader, output.bitcode).out, read.out, *reader.release, output.bitcode),
             diffLine(output.line + print, upgrading + print));
    return;
  }
}

} // namespace bitwring::conformance
