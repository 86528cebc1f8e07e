// How each kind of writer turns a case into bitcode.
#include "conformance/commands.h"
#include "conformance/trial.h"
#include "oracle/exchange.h"
#include "records/lint/lint.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Regex.h"

namespace bitwring::conformance {
namespace {

using Role = Entrant::Role;

/// Narrows the releases to those that the file's producer and contents allow.
void date(Written &output) {
  const records::LintReport report = records::lint(output.bitcode);
  output.oldest =
      std::max({output.oldest, report.oldest, records::releaseOfProducer(report.producer).value_or(report.oldest)});
  output.newest = report.newest;
}

bool isTooNew(const Entrant &llvm, const Case &subject) {
  Written given = {subject.contents};
  if (subject.isBitcode())
    date(given);
  return *llvm.release < given.oldest;
}

bool lacksMain(std::string_view bitcode) {
  const records::Linked linked = records::link(bitcode);
  const records::Graph &graph = linked.graph;
  return linked.ok() && llvm::none_of(graph.children(graph.module()), [&](records::NodeId node) {
           return graph.row(node).is(records::trait::Global) &&
                  graph.numberOf(node, records::FieldId::Declaration) == 0 &&
                  records::nameOfGlobal(graph, node) == "main";
         });
}

Written declining(std::string why) { return {.declined = std::move(why)}; }

/// Some releases abort to say that they refuse a module.
bool isRefusal(const oracle::Answer &answer) {
  return answer.refused() || (answer.ending == support::Ending::Crashed && answer.message.starts_with("LLVM ERROR: "));
}

} // namespace

std::string Trial::bitcodePath(const Entrant &writer) const {
  return writer.role == Role::Author ? sourcePath() : "cases/" + writer.name + "/" + fileNameOf(subject.name) + ".bc";
}

const Written &Trial::written(const Entrant &writer) {
  if (const auto known = outputs.find(&writer); known != outputs.end())
    return known->second;
  Written output;
  if (writer.writeOutage) {
    output.failure = writer.writeOutage;
  } else if (!subject.hazard.empty() && (writer.isLlvm() || writer.role == Role::Commands)) {
    output = declining(subject.hazard);
  } else if (writer.isLlvm()) {
    output = writeWithLlvm(writer);
  } else if (writer.role == Role::Author) {
    output.bitcode = subject.contents;
    date(output);
  } else if (!writer.write.empty()) {
    output = writeWithCommand(writer, subject.contents, sourcePath());
    output.oldest = std::max(output.oldest, writer.release.value_or(records::OldestRelease));
  } else {
    output = rewrite(writer);
  }
  if (writer.bin.empty() && writer.library.empty())
    output.line = "cat " + bitcodePath(writer);
  return outputs[&writer] = std::move(output);
}

Written Trial::writeWithLlvm(const Entrant &writer) {
  const unsigned major = writer.release->major;
  if (major < subject.header.oldest || major > subject.header.newest)
    return declining("the case states that it is not for this release");
  if (const oracle::Answer &parsed = printed(writer, subject.contents); !writer.readOutage && !parsed.succeeded()) {
    if (!parsed.offered())
      return declining(parsed.message);
    if (isRefusal(parsed))
      return {.declinedAt = "parse", .declined = firstWordsOf(parsed)};
    if (!isTooNew(writer, subject))
      return {.failure =
                  signedFailure("parse", writer, subject.contents, parsed, "read", onSource(writer, {.print = true}))};
    return declining("the case is bitcode of a newer release");
  }

  // LLVM 13 parses `ptr` as an experiment, whose bitcode no release promised to read.
  static const llvm::Regex opaquePointer("^[^;\"]*[ (<]ptr[ ,)>]", llvm::Regex::Newline);
  if (major < 15 && opaquePointer.match(printed(writer, subject.contents).text))
    return declining("opaque pointers were an experiment in this release");

  const std::string &text = printed(writer, subject.contents).text;
  oracle::Request request = {.write = true, .keepUseLists = subject.contents.find("uselistorder") != std::string::npos};
  if (subject.header.withSummary && writer.running->has(oracle::offer::Summarises) &&
      oracle::whyNoSummary(*writer.release, text).empty())
    request = {.step = oracle::Request::Step::Summarise, .write = true};
  const oracle::Answer &answer = take(writer, subject.contents, request);
  Written output = {.oldest = *writer.release, .line = onSource(writer, request)};
  if (answer.succeeded() && !answer.bitcode.empty())
    output.bitcode = answer.bitcode;
  else if (writer.readOutage && isRefusal(answer))
    return {.declinedAt = "parse", .declined = firstWordsOf(answer)};
  else
    output.failure = signedFailure("write", writer, subject.contents, answer, "write", output.line + " > /dev/null");
  return output;
}

Written Trial::rewrite(const Entrant &writer) {
  // Re-encodings start from the oldest bitcode, which the most readers take, and rewriters from the newest they know.
  const Entrant *base = nullptr;
  for (const Entrant &each : roster) {
    if ((base && writer.role == Role::Reencoding) ||
        !(subject.isBitcode() ? each.role == Role::Author && each.name == subject.author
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
  if (writer.role == Role::Reencoding) {
    output.bitcode = writer.reencode(original.bitcode).value_or("");
    output.declined = "the bitcode has records that cannot be renumbered safely";
  } else {
    output = writeWithCommand(writer, original.bitcode, "input.bc");
    if (output.failure)
      output.failure->command = original.line + " > input.bc && " + output.failure->command;
  }
  output.base = base;
  return output;
}

Written Trial::writeWithCommand(const Entrant &writer, std::string_view input, const std::string &path) {
  const oracle::Request request = {.write = true, .fileName = path.substr(path.rfind('/') + 1)};
  const oracle::Answer answer = writer.take(input, request);
  const std::string line = commandLine(writer, input, request, path);
  // As with LLVM, any error in parsing assembly means that the writer cannot express the case, unless it has a status
  // for saying so.
  if (!answer.offered() ||
      (answer.refused() && !writer.unsupportedExit && subject.isAssembly() && !writer.write.empty()))
    return {.declinedAt = writer.unsupportedExit ? "write" : "parse", .declined = firstWordsOf(answer)};
  if (!answer.succeeded())
    return {.failure = signedFailure("write", writer, input, answer, "read", line)};
  if (answer.bitcode.empty())
    return {.failure = Problem{"write", Status::Invalid, "the writer succeeded and wrote nothing", line}};
  // No reader need run anything to see this, and some cannot.
  if (subject.header.exitCode && lacksMain(answer.bitcode))
    return {.failure =
                Problem{"write", Status::Changed, "the case is a program, and what was written defines no main", line}};
  Written output = {.bitcode = answer.bitcode, .runtime = writer.runtime};
  if (writer.take(input, request).bitcode != answer.bitcode) {
    const bool makesFile = implementations::mentions(implementations::commandFor(writer, input, request), "{output}");
    const std::string run = line + (makesFile ? " >&2 && cat output.bc" : "");
    output.comparingRuns = "(" + run + ") > first.bc && (" + run + ") | cmp first.bc -";
  }
  date(output);
  return output;
}

} // namespace bitwring::conformance
