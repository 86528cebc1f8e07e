// How each kind of writer turns a case into bitcode.
#include "conformance/commands.h"
#include "conformance/trial.h"
#include "records/lint/lint.h"

#include "llvm/Support/Regex.h"

#include <csignal>

namespace bitwring::conformance {
namespace {

using Kind = Implementation::Kind;

/// Narrows the releases to those that the file's producer and contents allow.
void date(Written &output) {
  const records::LintReport report = records::lint(output.bitcode);
  output.oldest =
      std::max({output.oldest, report.oldest, records::releaseOfProducer(report.producer).value_or(report.oldest)});
  output.newest = report.newest;
}

bool isTooNew(const Implementation &llvm, const Case &subject) {
  Written given = {subject.contents};
  if (subject.isBitcode())
    date(given);
  return *llvm.release < given.oldest;
}

Written declining(std::string why) { return {.declined = std::move(why)}; }

/// Some releases abort to say that they refuse a module.
bool isRefusal(const support::Outcome &outcome) {
  return outcome.ending == support::Ending::Refused ||
         (outcome.ending == support::Ending::Crashed && outcome.code == SIGABRT &&
          llvm::StringRef(outcome.err).contains("LLVM ERROR: ") &&
          !llvm::StringRef(outcome.err).contains("out of memory"));
}

} // namespace

std::string Trial::bitcodePath(const Implementation &writer) const {
  return writer.kind == Kind::Author ? sourcePath() : "cases/" + writer.name + "/" + fileNameOf(subject.name) + ".bc";
}

const Written &Trial::written(const Implementation &writer) {
  if (const auto known = outputs.find(&writer); known != outputs.end())
    return known->second;
  Written output;
  if (writer.writeOutage) {
    output.failure = writer.writeOutage;
  } else if (!subject.hazard.empty() && (writer.isLlvm() || writer.kind == Kind::Commands)) {
    output = declining(subject.hazard);
  } else if (writer.isLlvm()) {
    output = writeWithLlvm(writer);
  } else if (writer.kind == Kind::Author) {
    output.bitcode = subject.contents;
    date(output);
  } else if (!writer.write.empty()) {
    output = writeWithCommand(writer, writer.write, subject.contents, sourcePath());
    output.oldest = std::max(output.oldest, writer.release.value_or(records::OldestRelease));
  } else {
    output = rewrite(writer);
  }
  if (!writer.isLlvm())
    output.line = "cat " + bitcodePath(writer);
  return outputs[&writer] = std::move(output);
}

Written Trial::writeWithLlvm(const Implementation &writer) {
  const unsigned major = writer.release->major;
  if (major < subject.header.oldest || major > subject.header.newest)
    return declining("the case states that it is not for this release");
  if (const support::Outcome &parsed = printed(writer, subject.contents); !writer.readOutage && !parsed.succeeded()) {
    if (isRefusal(parsed))
      return {.declinedAt = "parse", .declined = firstWordsOf(parsed)};
    if (!isTooNew(writer, subject))
      return {.failure = failureOf("parse", parsed, onSource(writer, {"opt", "-S"}))};
    return declining("the case is bitcode of a newer release");
  }

  // LLVM 13 parses `ptr` as an experiment, whose bitcode no release promised to read.
  static const llvm::Regex opaquePointer("^[^;\"]*[ (<]ptr[ ,)>]", llvm::Regex::Newline);
  if (major < 15 && opaquePointer.match(printed(writer, subject.contents).out))
    return declining("opaque pointers were an experiment in this release");

  Words words = {"llvm-as"};
  // `opt` infers a missing layout from the triple, and with it each missing alignment; `llvm-as` does not.
  const llvm::StringRef text = subject.contents;
  if (subject.isBitcode() || (text.contains("target triple") && !text.contains("target datalayout")))
    words = {"opt"};
  if (subject.header.withSummary)
    words = optimiserWords(writer);

  const support::Outcome &outcome = tool(writer, words, subject.contents);
  Written output = {.oldest = *writer.release, .line = onSource(writer, words)};
  if (outcome.succeeded() && !outcome.out.empty())
    output.bitcode = outcome.out;
  else if (writer.readOutage && isRefusal(outcome))
    return {.declinedAt = "parse", .declined = firstWordsOf(outcome)};
  else
    output.failure = failureOf("write", outcome, output.line + " > /dev/null");
  return output;
}

Written Trial::rewrite(const Implementation &writer) {
  // Re-encodings start from the oldest bitcode, which the most readers take, and rewriters from the newest they know.
  const Implementation *base = nullptr;
  for (const Implementation &each : roster) {
    if ((base && writer.kind == Kind::Reencoding) ||
        !(subject.isBitcode() ? each.kind == Kind::Author && each.name == subject.author
                              : each.isLlvm() && each.writes()))
      continue;
    const Written &candidate = written(each);
    if (!candidate.bitcode.empty() && candidate.oldest <= writer.release.value_or(records::NoEnd))
      base = &each;
  }
  if (!base)
    return declining("no writer here gives bitcode of the case that it could rewrite");

  const Written &original = written(*base);
  Written output = {.oldest = original.oldest, .newest = original.newest};
  if (writer.kind == Kind::Reencoding) {
    output.bitcode = writer.reencode(original.bitcode).value_or("");
    output.declined = "the bitcode has records that cannot be renumbered safely";
  } else {
    output = writeWithCommand(writer, writer.rewrite, original.bitcode, "input.bc");
    if (output.failure)
      output.failure->command = original.line + " > input.bc && " + output.failure->command;
  }
  output.base = base;
  return output;
}

Written Trial::writeWithCommand(const Implementation &writer, const Words &command, std::string_view input,
                                const std::string &path) {
  const std::string file = path.substr(path.rfind('/') + 1);
  const support::Outcome outcome = runCommand(writer, command, input, scratch.path(), file);
  Written output;
  if (!outcome.succeeded()) {
    // As with LLVM, any error in parsing assembly means that the writer cannot express the case, unless it has a status
    // for saying so.
    const bool declines = outcome.exited() && (writer.unsupportedExit ? outcome.code == *writer.unsupportedExit
                                                                      : subject.isAssembly() && !writer.write.empty());
    if (declines)
      return {.declinedAt = writer.unsupportedExit ? "write" : "parse", .declined = firstWordsOf(outcome)};
    output.failure = failureOf("write", outcome, commandLine(writer, command, path));
    return output;
  }
  if (outcome.out.empty()) {
    output.failure = {"write", Status::Invalid, "the writer succeeded and wrote nothing",
                      commandLine(writer, command, path)};
    return output;
  }
  output.bitcode = outcome.out;
  output.varies = runCommand(writer, command, input, scratch.path(), file).out != outcome.out;
  date(output);
  return output;
}

} // namespace bitwring::conformance
