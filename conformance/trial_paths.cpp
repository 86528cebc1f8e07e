// The checks that go through LLVM's other paths: lazy loading, execution, summaries, repeated writing and use-lists.
// Each is skipped where a release lacks the tool or the option that it needs.
#include "conformance/commands.h"
#include "conformance/trial.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Regex.h"

namespace bitwring::conformance {
namespace {

using Ending = triage::Outcome::Ending;

/// Symbols from module-level assembly pass through tables keyed by address, whose order only some runs show to vary.
constexpr unsigned Writings = 2, WritingsWithAssembly = 16;

} // namespace

void Trial::checkLazy(const Written &output, const Implementation &reader, Result &result) {
  const Words lazily = {"llvm-link", "-S", "-"}, eagerly = {"llvm-link", "-S", "-disable-lazy-loading", "-"};
  const triage::Outcome &lazy = tool(reader, lazily, output.bitcode);
  // Most writers' bitcode reads as the same module, so one eager link serves them all.
  const std::string &alike =
      firstWithText.try_emplace({&reader, printed(reader, output.bitcode).out}, output.bitcode).first->second;
  if (lazy.succeeded() && tool(reader, eagerly, alike).out == lazy.out)
    return;
  const triage::Outcome &eager = tool(reader, eagerly, output.bitcode);
  if (!eager.succeeded())
    return;
  const std::string line = output.line + " | " + toolLine(reader, lazily);
  if (!lazy.succeeded())
    result.add(failureOf("lazy", lazy, line));
  else if (Comparison comparison = compareModules(eager.out, lazy.out); !comparison.same())
    result.add({"lazy", comparison.status, std::move(comparison.detail),
                "diff <(" + output.line + " | " + toolLine(reader, eagerly) + ") <(" + line + ")"});
}

void Trial::checkExitCode(const Written &output, const Implementation &reader, Result &result) {
  if (!subject.exitCode || !reader.executes)
    return;
  const triage::Outcome &ran = tool(reader, {"lli"}, output.bitcode);
  if (ran.ending == Ending::Exited && ran.code == *subject.exitCode)
    return;
  const std::string wanted = std::to_string(*subject.exitCode);
  Problem problem =
      failureOf("execution", ran, output.line + " | " + toolLine(reader, {"lli"}) + "; test $? = " + wanted);
  problem.detail = "main must return " + wanted + ", but: " + problem.detail;
  if (ran.ending == Ending::Exited)
    problem.status = Status::Changed;
  result.add(std::move(problem));
}

Words Trial::optimiserWords(const Implementation &llvm) {
  const llvm::StringRef text = printed(llvm, subject.contents).out;
  // To list the symbols of module-level assembly, `opt` assembles it, and would read any file that it includes.
  if (text.contains("\nmodule asm ") && text.contains_insensitive(".inc"))
    return {};
  // A summary cannot describe a global that has no name, and LLVM says so by aborting.
  static const llvm::Regex unnamed("^(@[0-9]+ =|(define|declare) [^@]*@[0-9]+\\()", llvm::Regex::Newline);
  if (*llvm.release < records::Release{3, 9} || unnamed.match(text))
    return {"opt"};
  return {"opt", "-module-summary"};
}

void Trial::checkSummary(const Implementation &writer, const Implementation &reader, Result &result) {
  const Words words = optimiserWords(writer);
  if (words.size() < 2)
    return;
  const triage::Outcome &summarised = tool(writer, words, subject.contents);
  if (!summarised.succeeded()) {
    if (&writer == &reader)
      result.add(failureOf("summary", summarised, onSource(writer, words) + " > /dev/null"));
    return;
  }
  const auto lineFor = [&](const Implementation &llvm) {
    return onSource(writer, words) + " | " + toolLine(llvm, {"llvm-dis"});
  };
  const triage::Outcome &read = tool(reader, {"llvm-dis"}, summarised.out);
  if (!read.succeeded()) {
    if (read.ending != Ending::NotStarted)
      result.add(failureOf("summary", read, lineFor(reader)));
    return;
  }
  const auto countIn = [](llvm::StringRef text) { return text.count(", summaries: ("); };
  const std::size_t before = countIn(tool(writer, {"llvm-dis"}, summarised.out).out), after = countIn(read.out);
  if (before != 0 && after != before)
    result.add(
        {"summary", after < before ? Status::Dropped : Status::Changed,
         "the writer's release finds " + std::to_string(before) + " summaries, and this one " + std::to_string(after),
         "diff <(" + lineFor(writer) + ") <(" + lineFor(reader) + ")"});
}

void Trial::checkDeterminism(const Implementation &llvm, Result &result) {
  const Words words = optimiserWords(llvm);
  if (words.empty() || !tool(llvm, words, subject.contents).succeeded())
    return;
  const bool hasAssembly = llvm::StringRef(printed(llvm, subject.contents).out).contains("\nmodule asm ");
  for (unsigned writing = 1; writing < (hasAssembly ? WritingsWithAssembly : Writings); ++writing) {
    const triage::Outcome again = runTool(llvm, words, subject.contents);
    if (again.succeeded() && again.out != tool(llvm, words, subject.contents).out) {
      result.add({"determinism", Status::Changed, "two runs of the writer gave different bytes",
                  "test $(for i in $(seq 20); do " + onSource(llvm, words) + " | cksum; done | sort -u | wc -l) = 1"});
      return;
    }
  }
}

void Trial::checkUseLists(const Implementation &llvm, Result &result) {
  // The tool also compares the two modules' values, so after another fault it would only repeat that.
  if (llvm::any_of(result.problems, [](const Problem &problem) { return problem.check == "text"; }))
    return;
  const Words words = {"verify-uselistorder"};
  const triage::Outcome &outcome = tool(llvm, words, subject.contents);
  // It tries assembly as well as bitcode, and announces each attempt.
  if (llvm::StringRef(outcome.err).contains("use-list order changed") && !outcome.out.ends_with("verify assembly\n"))
    result.add({"use-lists", Status::Changed, "the order of a use-list changed", onSource(llvm, words)});
}

} // namespace bitwring::conformance
