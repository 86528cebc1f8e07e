// The oracle's checks, as problems of a result; and those that only a report has: execution, and another release's
// summary.
#include "conformance/commands.h"
#include "conformance/trial.h"
#include "oracle/exchange.h"

namespace bitwring::conformance {
namespace {

using oracle::Answer;
using oracle::Request;
using Step = Request::Step;

Request summarising() { return {.step = Step::Summarise, .write = true}; }
Request readingSummary() { return {.step = Step::ReadSummary, .print = true}; }

/// An implementation whose answers come by way of a trial's memory.
class Remembering final : public oracle::Implementation {
public:
  using Take = std::function<Answer(std::string_view, const Request &)>;
  Remembering(const oracle::Implementation &real, Take taking) : Implementation(real), function(std::move(taking)) {}
  Answer take(std::string_view input, const Request &request) const override { return function(input, request); }

private:
  Take function;
};

/// Fails where the check does. `line` prints the input.
std::string commandOf(const oracle::Finding &finding, const Entrant &llvm, std::string_view input,
                      const std::string &line) {
  const std::string_view check = finding.check;
  const auto through = [&](const Request &request) { return line + " | " + lineOf(llvm, input, request); };
  if (check == "lazy")
    return "diff <(" + through({Step::Link}) + ") <(" + through({Step::LinkLazily}) + ")";
  if (check == "use-lists")
    return through({Step::ShuffleUses});
  if (check == "summary" && finding.effect != oracle::Effect::Changed)
    return through(summarising()) + " | " + lineOf(llvm, "", readingSummary());
  if (check != "determinism")
    return line + " | bitwring check --only " + std::string(check) + " --no-known --use " + llvm.name + " -";
  return "diff <(" + through({.write = true}) + " | cksum) <(for i in $(seq 20); do " + through({.write = true}) +
         " | cksum; done | sort -u)";
}

} // namespace

void Trial::runChecks(const Entrant &reader, std::string_view input, const std::string &line, Words checks,
                      Result &result) {
  const Remembering remembering(*reader.running, [&](std::string_view bytes, Request request) {
    // The trial has mostly had it printed already.
    request.print |= request.step == Step::Read && !request.write;
    return request.riddleHeap ? reader.take(bytes, request, scratch.path()) : take(reader, bytes, request);
  });
  const oracle::Parties parties = {&remembering};
  const oracle::Report seen = oracle::examine(input, {.only = checks, .parties = &parties});
  for (const std::string &check : checks) {
    if (seen.verdict == oracle::Verdict::Invalid || seen.verdict == oracle::Verdict::Rejected)
      result.skip(check, "the module does not verify as it stands: " + seen.reason.substr(0, seen.reason.find('\n')));
    else if (const auto why = seen.skipReasons.find(check); why != seen.skipReasons.end())
      result.skip(check, why->second);
  }
  for (const oracle::Finding &finding : seen.findings) {
    // Its differences make one problem.
    if (result.problems.empty() || result.problems.back().check != finding.check)
      result.problems.push_back({finding.check, Status::Dropped, "", commandOf(finding, reader, input, line)});
    Problem &problem = result.problems.back();
    problem.status = std::max(problem.status, statusOf(finding.effect));
    problem.detail += (problem.detail.empty() ? "" : "\n") + finding.message;
    problem.signatures.push_back(finding.signature);
    result.status = std::max(result.status, problem.status);
  }
}

void Trial::checkExitCode(const Written &output, const Entrant &reader, Result &result) {
  if (!subject.header.exitCode)
    return;
  if (!reader.cannotExecute.empty() || !subject.hazard.empty())
    return result.skip("execution", subject.hazard.empty() ? reader.cannotExecute : subject.hazard);
  const Answer ran = execute(reader, output.bitcode, scratch.path(), output.runtime);
  if (!ran.died() && ran.code == subject.header.exitCode)
    return;
  const std::string wanted = std::to_string(*subject.header.exitCode);
  Problem problem = failureOf("execution", ran,
                              "diff <(echo exit status " + wanted + ") <(" + output.line + " | " +
                                  executionLine(reader, output.runtime) + " >&2; echo exit status $?)");
  problem.detail = "main must return " + wanted + ", but: " + (ran.succeeded() ? "exit status 0" : problem.detail);
  if (!ran.died())
    problem.status = Status::Changed;
  result.add(std::move(problem));
}

void Trial::checkOthersSummary(const Entrant &writer, const Entrant &reader, Result &result) {
  const llvm::StringRef text = printed(writer, subject.contents).text;
  if (!text.contains("\ndefine ") && !text.contains("\n@"))
    return;
  if (const std::string why = oracle::whyNoSummary(*writer.release, text); !why.empty())
    return result.skip("summary", why);
  const Answer &summarised = take(writer, subject.contents, summarising());
  if (!summarised.succeeded())
    return result.skip("summary", summarised.offered() ? "the writer fails to make one, as its own result says"
                                                       : summarised.message);
  const auto lineFor = [&](const Entrant &llvm) {
    return onSource(writer, summarising()) + " | " + lineOf(llvm, "", readingSummary());
  };
  const Answer &read = take(reader, summarised.bitcode, readingSummary());
  if (!read.succeeded())
    return result.add(signedFailure("summary", reader, summarised.bitcode, read, "summary", lineFor(reader)));
  const Answer &own = take(writer, summarised.bitcode, readingSummary());
  if (!own.succeeded())
    return result.skip("summary", "the writer's release gives no count to compare with: " + firstWordsOf(own));
  const auto countIn = [](llvm::StringRef printing) { return printing.count(", summaries: ("); };
  const std::size_t before = countIn(own.text), after = countIn(read.text);
  if (before != 0 && after != before)
    result.add(
        {"summary", after < before ? Status::Dropped : Status::Changed,
         "the writer's release finds " + std::to_string(before) + " summaries, and this one " + std::to_string(after),
         "diff <(" + lineFor(writer) + ") <(" + lineFor(reader) + ")"});
}

} // namespace bitwring::conformance
