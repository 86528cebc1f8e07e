// Judges one reader's reading of one writer's bitcode.
#include "conformance/trial.h"

#include "conformance/commands.h"
#include "conformance/links.h"
#include "oracle/known/recognise.h"
#include "oracle/refusal.h"
#include "records/lint/lint.h"

#include "llvm/ADT/STLExtras.h"

namespace bitwring::conformance {
namespace {

using Role = Entrant::Role;

using oracle::Answer;
using oracle::compareSymbols;
using oracle::compareTexts;
using oracle::TextDiff;

std::string printLine(const Entrant &llvm) { return " | " + lineOf(llvm, "", {.print = true}); }

std::string diffLine(const std::string &expected, const std::string &actual) {
  return "diff <(" + expected + ") <(" + actual + ")";
}

bool isOwed(const Written &output, const Entrant &reader) {
  return !reader.release || (output.oldest <= *reader.release && *reader.release <= output.newest);
}

} // namespace

bool isTested(const Case &subject, const Entrant &writer, const Entrant &reader) {
  if (!writer.writes() || !reader.reads())
    return false;
  if (subject.isProbe())
    return writer.name == subject.author && reader.role != Role::Lint &&
           subject.authorRelease < reader.release.value_or(records::NoEnd);
  if (writer.role == Role::Author)
    return subject.isBitcode() && subject.author == writer.name &&
           (!reader.isLlvm() || subject.authorRelease <= *reader.release);
  if (!writer.write.empty())
    return subject.extension == writer.takes;
  if (!subject.isAssembly() && !(subject.isBitcode() && subject.author == GivenWriter))
    return false;
  if (reader.role == Role::Lint)
    return writer.role == Role::Commands;
  return !writer.isLlvm() || !reader.isLlvm() || *writer.release <= *reader.release;
}

Trial::Trial(const Case &tried, const Roster &all) : subject(tried), roster(all) {
  // An earlier case may have damaged a worker's heap.
  for (const Entrant &each : roster)
    if (each.running)
      each.running->startAfresh();
}

const Answer &Trial::take(const Entrant &who, std::string_view input, const oracle::Request &request) {
  auto key = std::tuple(&who, request.step, request.write, request.print, request.keepUseLists, std::string(input),
                        request.companion);
  if (const auto known = answers.find(key); known != answers.end())
    return known->second;
  return answers.emplace(std::move(key), who.take(input, request, scratch.path())).first->second;
}

const Answer &Trial::printed(const Entrant &llvm, std::string_view module) {
  return take(llvm, module, {.print = true});
}

std::string Trial::onSource(const Entrant &llvm, const oracle::Request &request) const {
  return lineOf(llvm, subject.contents, request) + " < " + sourcePath();
}

std::string Trial::recognised(const Entrant &who, std::string_view input, std::string_view head, std::string signature,
                              std::string_view message) {
  const auto text = [&]() -> std::string_view {
    for (const Entrant &each : llvm::reverse(roster))
      if (each.isLlvm() && !each.readOutage && printed(each, subject.contents).succeeded())
        return printed(each, subject.contents).text;
    return subject.isBitcode() ? std::string_view() : subject.contents;
  };
  const oracle::Reproducer *fault = oracle::recognise(nullptr, {signature, message, text, {subject.contents, input}},
                                                      who.release.value_or(records::Release()).major);
  return fault ? oracle::signatureAs(head, *fault) : signature;
}

Problem Trial::signedFailure(std::string check, const Entrant &who, std::string_view input, const Answer &answer,
                             std::string_view stage, std::string command) {
  Problem problem = failureOf(std::move(check), answer, std::move(command));
  const std::string head = answer.died()
                               ? name(problem.status) + "/" + std::string(answer.stage == "free" ? "free" : stage)
                               : std::string(stage == "read" ? "accepts" : stage);
  problem.signatures = {recognised(who, input, head, head + "/" + oracle::symptomOf(answer), answer.message)};
  return problem;
}

void Trial::report(Result &result, const Entrant &reader, std::string check, TextDiff comparison, std::string command) {
  if (!comparison.leftOut.empty())
    result.skip(check, std::move(comparison.leftOut));
  if (comparison.same())
    return;
  Problem problem = {std::move(check), statusOf(comparison.effect), std::move(comparison.detail), std::move(command)};
  for (const TextDiff::One &one : comparison.all)
    if (std::string signature = recognised(reader, "", "module", "module/printed/" + one.symptom, one.message);
        !llvm::is_contained(problem.signatures, signature))
      problem.signatures.push_back(std::move(signature));
  result.add(std::move(problem));
}

const Entrant *Trial::newestLlvm(unsigned offers) const {
  for (const Entrant &each : llvm::reverse(roster))
    if (each.isLlvm() && !each.readOutage && each.running->has(offers))
      return &each;
  return nullptr;
}

const Entrant *Trial::home(const Written &output) {
  for (const Entrant &each : roster)
    if (each.isLlvm() && !each.readOutage && isOwed(output, each) && printed(each, output.bitcode).succeeded())
      return &each;
  return nullptr;
}

std::string Trial::cacheKey(const Entrant &writer, const Entrant &reader) const {
  std::vector<const Entrant *> involved = {&writer, &reader};
  if (!writer.isLlvm() || &reader == newestLlvm() || &reader == newestLlvm(oracle::offer::Summarises))
    for (const Entrant &each : roster)
      if (each.isLlvm())
        involved.push_back(&each);
  std::string key;
  for (const Entrant *each : involved) {
    if (each->identity.empty() || each->readOutage || each->writeOutage)
      return {};
    key += each->identity;
  }
  return support::digest(key);
}

const Result &Trial::judge(const Entrant &writer, const Entrant &reader) {
  if (const auto known = results.find({&writer, &reader}); known != results.end())
    return known->second;
  Result result = {subject.name, writer.name, reader.name};
  const Written &output = written(writer);
  if (output.failure)
    result.add(*output.failure);
  else if (output.bitcode.empty())
    result.giveUp(output.declinedAt, output.declined);
  else if (!subject.hazard.empty() && reader.role == Role::Commands)
    result.giveUp("read", subject.hazard);
  else if (reader.readOutage)
    result.add(*reader.readOutage);
  else if (reader.role == Role::Lint)
    judgeLint(output, result);
  else if (reader.isLlvm())
    judgeLlvm(writer, reader, result);
  else
    judgeCommand(output, reader, result);

  if (isFailure(result.status) && !output.failure && !isOwed(output, reader))
    result.giveUp("read", "the file is not one for a reader of LLVM " + reader.release->text());
  // The linked LLVM has no tools.
  for (Problem &problem : result.problems)
    if (reader.kind == implementations::Entry::Kind::Linked && reader.isLlvm())
      problem.command = "bitwring check" + (writer.isLlvm() && &writer != &reader ? " --against " + writer.name : "") +
                        " " + (writer.isLlvm() ? sourcePath() : bitcodePath(writer));
  return results[{&writer, &reader}] = std::move(result);
}

void Trial::judgeLint(const Written &output, Result &result) {
  const records::LintReport lint = records::lint(output.bitcode);
  std::string detail;
  for (const records::Diagnostic &error : llvm::ArrayRef(lint.errors).take_front(5))
    detail += (detail.empty() ? "" : "\n") + error.text();
  if (!detail.empty())
    result.add({"lint", Status::Rejected, detail, output.line + " | bitwring lint -"});
  if (!output.comparingRuns.empty())
    result.add({"determinism", Status::Changed, "two runs of the writer gave different bytes", output.comparingRuns});
}

void Trial::judgeCommand(const Written &output, const Entrant &reader, Result &result) {
  const oracle::Request request = {.print = reader.prints};
  const Answer &answer = take(reader, output.bitcode, request);
  const std::string line = output.line + " > input.bc && " + commandLine(reader, output.bitcode, request, "input.bc");
  if (answer.succeeded()) {
    if (reader.prints)
      checkPrinted(output, answer.text, line, result);
  } else if (!answer.offered()) {
    result.giveUp("read", answer.message);
  } else if (answer.refused() && newestLlvm() && !home(output)) {
    // No reader is held to such a file, unless it does worse than refuse it too.
    result.giveUp("read", "every LLVM refuses the file too");
  } else {
    result.add(signedFailure("read", reader, output.bitcode, answer, "read", line));
  }
}

void Trial::checkPrinted(const Written &output, const std::string &text, const std::string &line, Result &result) {
  const Entrant *referee = home(output);
  if (!referee)
    return result.skip("text", "no LLVM here reads the file, so there is nothing to compare with");

  // Its text may be in any release's syntax. It passes if some LLVM takes it for what that LLVM reads itself.
  std::optional<Problem> problem;
  for (const Entrant &each : roster) {
    if (!each.isLlvm() || each.readOutage || *each.release < *referee->release ||
        !printed(each, output.bitcode).succeeded())
      continue;
    const Answer &parsed = printed(each, text);
    const std::string print = printLine(each);
    if (!parsed.succeeded()) {
      if (!problem) {
        problem = failureOf("text", parsed, line + print);
        problem->status = Status::Invalid;
      }
      continue;
    }
    const TextDiff comparison = compareTexts(printed(each, output.bitcode).text, parsed.text, *each.release);
    if (comparison.same())
      return;
    problem = {"text", statusOf(comparison.effect), comparison.detail, diffLine(output.line + print, line + print)};
  }
  result.add(*problem);
}

void Trial::judgeLlvm(const Entrant &writer, const Entrant &reader, Result &result) {
  const Written &output = written(writer);
  const bool isReencoding = writer.role == Role::Reencoding;
  if (isReencoding && !printed(reader, written(*output.base).bitcode).succeeded())
    return result.giveUp("read", "the reader refuses the bitcode before it is re-encoded");
  if (const Answer &read = printed(reader, output.bitcode); !read.succeeded()) {
    if (read.offered())
      result.add(signedFailure("read", reader, output.bitcode, read, &writer == &reader ? "reread" : "read",
                               output.line + printLine(reader)));
    else
      result.giveUp("read", read.message);
    return;
  }
  if (!subject.isProbe())
    checkMeaning(writer, reader, result);
  if (isReencoding || !isOwed(output, reader))
    return;
  // Where the printed modules differ, the records would mostly say the same again.
  if (output.oldest < *reader.release && (isFailure(result.status) || !subject.hazard.empty()))
    result.skip("upgrade", subject.hazard.empty() ? "the text differs already" : subject.hazard);
  else if (output.oldest < *reader.release)
    runChecks(reader, output.bitcode, output.line, {"upgrade"}, result);
  if (subject.isProbe())
    return;

  const bool isOwn = &writer == &reader, isNewest = &reader == newestLlvm();
  if (isNewest && result.status == Status::Pass && !subject.hazard.empty())
    result.skip("detour", subject.hazard);
  else if (isNewest && result.status == Status::Pass)
    checkDetour(writer, reader, result);
  if (llvm::StringRef(printed(reader, output.bitcode).text).contains("\ndefine "))
    runChecks(reader, output.bitcode, output.line, {"lazy"}, result);
  checkExitCode(output, reader, result);
  if (subject.build)
    checkProgram(subject, reader, result);
  Words checks = {"use-lists", "determinism", "symbols", "summary", "split"};
  // `link` starts from what the release writes, and of a frozen seed that is the seed again.
  if (isOwn && subject.group != "corpus/frozen") {
    if (std::ranges::count(result.problems, "lazy", &Problem::check) == 0)
      checks.emplace_back("link");
    else
      result.skip("link", "lazy loading fails already");
  }
  if (isOwn)
    runChecks(reader, subject.contents, "cat " + sourcePath(), checks, result);
  else if (writer.isLlvm() && &reader == newestLlvm(oracle::offer::Summarises))
    checkOthersSummary(writer, reader, result);
}

void Trial::checkMeaning(const Entrant &writer, const Entrant &reader, Result &result) {
  const Written &output = written(writer);
  const std::string print = printLine(reader);
  const std::string &actual = printed(reader, output.bitcode).text;

  if (output.base)
    if (const Answer &before = printed(reader, written(*output.base).bitcode); before.succeeded())
      return report(result, reader, "rewrite",
                    compareTexts(before.text, actual, *reader.release, written(*output.base).bitcode),
                    diffLine(written(*output.base).line + print, output.line + print));
  const auto compare = [&](std::string_view expected, std::string_view with) {
    return compareTexts(expected, with, *reader.release, output.bitcode);
  };

  // The parser strips some old debug info that the bitcode reader upgrades.
  const auto isReference = [&](const Answer &parsed) {
    return parsed.succeeded() && (!parsed.stripped || printed(reader, output.bitcode).stripped);
  };

  // What the reader makes of the case itself, where it can parse it.
  std::optional<TextDiff> direct;
  if (subject.isAssembly() || (subject.isBitcode() && writer.role != Role::Author))
    if (const Answer &expected = printed(reader, subject.contents);
        subject.isAssembly() ? isReference(expected) : expected.succeeded())
      direct = compare(expected.text, actual);
  const auto reportDirect = [&] {
    report(result, reader, "text", *direct, diffLine(onSource(reader, {.print = true}), output.line + print));
  };
  // A case that is bitcode goes through the same upgrade on both sides, so that shows only what the writer did.
  if (direct && direct->same() && subject.isAssembly())
    return reportDirect();

  // An older parser folds constants and fills in defaults in its own way, which is not the bitcode's doing. So the
  // text that the writer's release prints is as good as the case's, provided that it has itself lost nothing.
  const Entrant *origin = writer.isLlvm() && !writer.readOutage ? &writer : home(output);
  const bool hasOrigin = origin &&
                         (*origin->release < *reader.release || (origin == &writer && origin->kind != reader.kind)) &&
                         printed(*origin, output.bitcode).succeeded();
  const std::string restated = hasOrigin ? printed(*origin, output.bitcode).text : "";
  const auto compareWithOrigin = [&] {
    const Answer &expected = printed(reader, restated);
    return isReference(expected) ? compare(expected.text, actual) : compareSymbols(restated, actual, *reader.release);
  };

  if (direct && !direct->same()) {
    if (hasOrigin && printed(*origin, subject.contents).succeeded()) {
      if (!compare(printed(*origin, subject.contents).text, restated).same())
        direct->detail += "\n" + origin->name + " does not read this bitcode back as written either.";
      else if (TextDiff second = compareWithOrigin(); isReference(printed(reader, restated)) && second.same())
        direct = std::move(second);
    }
    reportDirect();
  } else if (hasOrigin) {
    const std::string restating = output.line + printLine(*origin);
    report(result, reader, "text", compareWithOrigin(),
           diffLine(restating + (isReference(printed(reader, restated)) ? print : ""), output.line + print));
  } else if (direct) {
    reportDirect();
  } else if (output.oldest.major < reader.release->major || subject.isAssembly()) {
    result.skip("text", "no older release here reads the file, so there is nothing to compare with");
  }
}

void Trial::checkDetour(const Entrant &writer, const Entrant &reader, Result &result) {
  const Written &output = written(writer);
  for (const Entrant &stop : roster) {
    if (!stop.isLlvm() || stop.kind == implementations::Entry::Kind::Linked || stop.isReferee || stop.readOutage ||
        *stop.release <= output.oldest || *stop.release >= *reader.release)
      continue;
    // A fault in either leg alone belongs to that leg's result.
    if (isFailure(judge(writer, stop).status) ||
        (isTested(subject, stop, reader) && isFailure(judge(stop, reader).status)))
      return result.skip("detour", "one of its two steps, by way of " + stop.name + ", fails by itself");
    const Answer &upgraded = take(stop, output.bitcode, {.write = true});
    const std::string upgrading = output.line + " | " + lineOf(stop, output.bitcode, {.write = true});
    const std::string print = printLine(reader);
    if (!upgraded.succeeded())
      result.add(failureOf("detour", upgraded, upgrading + " > /dev/null"));
    else if (const Answer &read = printed(reader, upgraded.bitcode); !read.succeeded())
      result.add(signedFailure("detour", reader, upgraded.bitcode, read, "read", upgrading + print));
    else
      report(result, reader, "detour",
             compareTexts(printed(reader, output.bitcode).text, read.text, *reader.release, output.bitcode),
             diffLine(output.line + print, upgrading + print));
    return;
  }
}

} // namespace bitwring::conformance
