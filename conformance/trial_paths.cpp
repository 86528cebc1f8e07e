// The checks that go through LLVM's other paths: lazy loading, execution, summaries, repeated writing and use-lists.
// Each is listed as skipped where a release lacks the tool or the option that it needs.
#include "conformance/commands.h"
#include "conformance/trial.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Regex.h"

namespace bitwring::conformance {
namespace {

using support::Ending;

/// Symbols from module-level assembly pass through tables keyed by address, whose order only some runs show to vary.
constexpr unsigned Writings = 2, WritingsWithAssembly = 16;

} // namespace

void Trial::checkLazy(const Written &output, const Implementation &reader, Result &result) {
  const Words lazily = {"llvm-link", "-S", "-"}, eagerly = {"llvm-link", "-S", "-disable-lazy-loading", "-"};
  const support::Outcome &lazy = tool(reader, lazily, output.bitcode);
  if (lazy.ending == Ending::NotOffered)
    return result.skip("lazy", lazy.describe());
  // Most writers' bitcode reads as the same module, so one eager link serves them all.
  const std::string &alike =
      firstWithText.try_emplace({&reader, printed(reader, output.bitcode).out}, output.bitcode).first->second;
  if (lazy.succeeded() && tool(reader, eagerly, alike).out == lazy.out)
    return;
  const support::Outcome &eager = tool(reader, eagerly, output.bitcode);
  const std::string line = output.line + " | " + toolLine(reader, lazily);
  if (eager.died())
    result.add(failureOf("lazy", eager, output.line + " | " + toolLine(reader, eagerly)));
  else if (!eager.succeeded() && !lazy.died())
    result.skip("lazy", "llvm-link fails without lazy loading too: " + firstWordsOf(eager));
  else if (!lazy.succeeded())
    result.add(failureOf("lazy", lazy, line));
  else if (TextDiff comparison = compareModules(eager.out, lazy.out, *reader.release); !comparison.same())
    result.add({"lazy", comparison.status, std::move(comparison.detail),
                "diff <(" + output.line + " | " + toolLine(reader, eagerly) + ") <(" + line + ")"});
}

void Trial::checkExitCode(const Written &output, const Implementation &reader, Result &result) {
  if (!subject.header.exitCode)
    return;
  if (!reader.cannotExecute.empty() || !subject.hazard.empty())
    return result.skip("execution", subject.hazard.empty() ? reader.cannotExecute : subject.hazard);
  const support::Outcome &ran = tool(reader, {"lli"}, output.bitcode);
  if (ran.ending == Ending::NotOffered)
    return result.skip("execution", ran.describe());
  if (ran.exited() && ran.code == subject.header.exitCode)
    return;
  const std::string wanted = std::to_string(*subject.header.exitCode);
  Problem problem =
      failureOf("execution", ran, output.line + " | " + toolLine(reader, {"lli"}) + "; test $? = " + wanted);
  problem.detail = "main must return " + wanted + ", but: " + problem.detail;
  if (ran.exited())
    problem.status = Status::Changed;
  result.add(std::move(problem));
}

Words Trial::optimiserWords(const Implementation &llvm) {
  const llvm::StringRef text = printed(llvm, subject.contents).out;
  // A summary cannot describe a global that has no name, and LLVM says so by aborting.
  static const llvm::Regex unnamed("^(@[0-9]+ =|(define|declare) [^@]*@[0-9]+\\()", llvm::Regex::Newline);
  if (*llvm.release < records::Release{3, 9} || unnamed.match(text))
    return {"opt"};
  return {"opt", "-module-summary"};
}

void Trial::checkSummary(const Implementation &writer, const Implementation &reader, Result &result) {
  const Words words = optimiserWords(writer);
  if (words.size() < 2)
    return result.skip("summary", "the writer makes none before LLVM 3.9, nor of a global that has no name");
  const support::Outcome &summarised = tool(writer, words, subject.contents);
  if (!summarised.succeeded()) {
    if (&writer == &reader)
      result.add(failureOf("summary", summarised, onSource(writer, words) + " > /dev/null"));
    else
      result.skip("summary", "the writer fails to make one, as its own result says");
    return;
  }
  const auto lineFor = [&](const Implementation &llvm) {
    return onSource(writer, words) + " | " + toolLine(llvm, {"llvm-dis"});
  };
  const support::Outcome &read = tool(reader, {"llvm-dis"}, summarised.out);
  if (read.ending == Ending::NotOffered)
    return result.skip("summary", read.describe());
  if (!read.succeeded())
    return result.add(failureOf("summary", read, lineFor(reader)));
  const support::Outcome &own = tool(writer, {"llvm-dis"}, summarised.out);
  if (!own.succeeded())
    return result.skip("summary", "the writer's release gives no count to compare with: " + firstWordsOf(own));
  const auto countIn = [](llvm::StringRef text) { return text.count(", summaries: ("); };
  const std::size_t before = countIn(own.out), after = countIn(read.out);
  if (before != 0 && after != before)
    result.add(
        {"summary", after < before ? Status::Dropped : Status::Changed,
         "the writer's release finds " + std::to_string(before) + " summaries, and this one " + std::to_string(after),
         "diff <(" + lineFor(writer) + ") <(" + lineFor(reader) + ")"});
}

void Trial::checkDeterminism(const Implementation &llvm, Result &result) {
  const Words words = optimiserWords(llvm);
  if (const support::Outcome &first = tool(llvm, words, subject.contents); !first.succeeded()) {
    if (llvm::any_of(result.problems, [](const Problem &problem) { return problem.check == "summary"; }))
      return result.skip("determinism", "opt fails to write the case");
    return result.add(failureOf("determinism", first, onSource(llvm, words) + " > /dev/null"));
  }
  const bool hasAssembly = llvm::StringRef(printed(llvm, subject.contents).out).contains("\nmodule asm ");
  for (unsigned writing = 1; writing < (hasAssembly ? WritingsWithAssembly : Writings); ++writing) {
    const support::Outcome again = runTool(llvm, words, subject.contents, scratch.path());
    if (!again.succeeded())
      return result.add(failureOf("determinism", again, onSource(llvm, words) + " > /dev/null"));
    if (again.out != tool(llvm, words, subject.contents).out) {
      result.add({"determinism", Status::Changed, "two runs of the writer gave different bytes",
                  "test $(for i in $(seq 20); do " + onSource(llvm, words) + " | cksum; done | sort -u | wc -l) = 1"});
      return;
    }
  }
}

void Trial::checkUseLists(const Implementation &llvm, Result &result) {
  // The tool also compares the two modules' values, so after another fault it would only repeat that.
  if (llvm::any_of(result.problems, [](const Problem &problem) { return problem.check == "text"; }))
    return result.skip("use-lists", "the module itself has changed");
  const Words words = {"verify-uselistorder"};
  const support::Outcome &outcome = tool(llvm, words, subject.contents);
  const llvm::StringRef said = outcome.err;
  if (said.contains("failed to initialize") || said.contains("failed to write"))
    throw support::CouldNotRun("verify-uselistorder could not run: " + firstWordsOf(outcome));
  // It tries assembly as well as bitcode, stops at the first that fails, and leaves the file of that attempt behind.
  bool stoppedInAssembly = false;
  for (const std::string &file : support::listFolder(scratch.path()))
    if (llvm::StringRef(file).contains("/uselistorder-")) {
      stoppedInAssembly = file.ends_with(".ll");
      support::removeFile(file);
    }
  if (outcome.ending == Ending::NotOffered)
    result.skip("use-lists", outcome.describe());
  else if (stoppedInAssembly && said.contains("LLVM ERROR: "))
    result.skip("use-lists", "verify-uselistorder stops at a fault of assembly, before it has tried every order");
  else if (said.contains("use-list order changed"))
    result.add({"use-lists", Status::Changed, "the order of a use-list changed", onSource(llvm, words)});
  else if (!outcome.succeeded())
    result.add(failureOf("use-lists", outcome, onSource(llvm, words)));
}

} // namespace bitwring::conformance
