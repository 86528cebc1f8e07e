// Words each check as commands of LLVM's tools, and runs such commands.
#include "triage/report/recipes.h"

#include "inputs/inputs.h"
#include "support/paths.h"
#include "triage/report/constructs.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

#include <set>

namespace bitwring::triage {
namespace {

using implementations::Script;
using support::Ending;

constexpr std::size_t MaxOutput = 2000;
/// A text comparison of a larger module trips over differences that LLVM intends.
constexpr std::size_t MaxComparedSize = 8192;

struct Row {
  /// The checks and stages whose findings it may show. One with none is for deaths in the first read.
  std::vector<std::string_view> checks;
  Recipe recipe;
};

/// Modules go in by standard input where text is compared, since the printer names the file.
std::vector<Row> commonRows() {
  return {
      {{}, {{"llvm-dis %s -o %t.ll"}, 0, true}},
      {{}, {{"opt -disable-output %s"}, 0, true}},
      {{}, {{"llvm-link %s -S -o %t.ll"}, 0, true}},
      {{}, {{"llvm-nm %s"}, 0, true}},
      {{"write", "reread"}, {{"llvm-as %s -o %t.bc", "opt -disable-output %t.bc"}}},
      {{"write", "reread"}, {{"opt %s -o %t.bc", "opt -disable-output %t.bc"}}},
      {{"module", "values", "forward-refs", "records"},
       {{"opt -S -o %t.before.ll < %s", "opt -o %t.bc < %s", "opt -S -o %t.after.ll < %t.bc",
         "diff -u %t.before.ll %t.after.ll"}}},
      {{"accepts"}, {{"opt -disable-output %s"}, 0}},
      {{"free"}, {{"opt -disable-output %s"}, 0, true}},
      {{"use-lists"}, {{"opt -disable-output %s", "verify-uselistorder %s"}}},
      {{"lazy"},
       {{"opt %s -o %t.bc", "llvm-link -S --disable-lazy-loading %t.bc -o %t.eager.ll",
         "llvm-link -S %t.bc -o %t.lazy.ll", "diff -u %t.eager.ll %t.lazy.ll"},
        2}},
      {{"summary"}, {{"opt -disable-output %s", "opt -module-summary %s -o %t.bc", "llvm-dis %t.bc -o %t.ll"}}},
      {{"symbols"}, {{"opt -disable-output %s", "opt %s -o %t.bc"}}},
      // With --override the linker also takes what nothing refers to.
      {{"link"},
       {{"opt %s -o %t.bc", "opt -S %t.bc -o %t.before.ll", "llvm-link -S /dev/null --override %t.bc -o %t.after.ll",
         "diff -u -I ModuleID -I source_filename %t.before.ll %t.after.ll"},
        2}},
      {{"link"}, {{"opt %s -o %t.bc", "llvm-link %t.bc --override %t.bc -o %t.twice.bc"}, 1, true}},
      {{"determinism"},
       {{"opt %s -o %t.0.bc", "opt %s -o %t.1.bc", "opt %s -o %t.2.bc", "opt %s -o %t.3.bc", "opt %s -o %t.4.bc",
         "cmp %t.0.bc %t.1.bc", "cmp %t.0.bc %t.2.bc", "cmp %t.0.bc %t.3.bc", "cmp %t.0.bc %t.4.bc"}}},
  };
}

void addThinLtoRows(std::vector<Row> &rows, const StoredFinding &stored, const std::string &bitcode) {
  const std::string splitting = llvm::join(implementations::splitWords(bitcode), " ") + " %s -o %t.bc";
  const std::string first = "llvm-modextract -b -n 0 %t.bc -o %t.0.bc";
  rows.push_back({{"split"}, {{"opt -disable-output %s", splitting, first, "opt -disable-output %t.0.bc"}}});
  // A unit that exports nothing has no second half, and that is no fault.
  rows.push_back(
      {{"split"}, {{splitting, "llvm-modextract -b -n 1 %t.bc -o %t.1.bc", "opt -disable-output %t.1.bc"}, 2}});
  // Only the importer loads metadata lazily, and it does all that llvm-link does in that check.
  if (Script steps = implementations::importScript(bitcode); !steps.empty()) {
    rows.insert(stored.crash ? rows.begin() : rows.end(), {{"lazy"}, {steps, 2}});
    rows.push_back({{"link", "free"}, {steps, 2}});
  }
  static const llvm::Regex Lost("@([A-Za-z_][A-Za-z0-9_]*)( is defined in neither|, which is not among)");
  if (llvm::SmallVector<llvm::StringRef> parts; Lost.match(stored.finding.message, &parts))
    rows.push_back({{"split", "symbols"},
                    {{stored.finding.check == "split" ? splitting : "opt %s -o %t.bc",
                      "llvm-nm --defined-only %t.bc > %t.symbols", "grep ' _*" + parts[1].str() + "' %t.symbols"},
                     2}});
  static const llvm::Regex Hardened("@([A-Za-z_][A-Za-z0-9_]*) was extern_weak");
  if (llvm::SmallVector<llvm::StringRef> parts; Hardened.match(stored.finding.message, &parts))
    rows.push_back(
        {{"split"},
         {{splitting, "llvm-nm %t.bc > %t.symbols", "not grep ' U _*" + parts[1].str() + "' %t.symbols"}, 2}});
}

std::set<std::string> wordsOf(llvm::StringRef text) {
  static const llvm::Regex Word("[A-Za-z_][-A-Za-z0-9_.]{2,}");
  std::set<std::string> words;
  for (llvm::SmallVector<llvm::StringRef> match; Word.match(text, &match);
       text = text.drop_front(match[0].end() - text.begin()))
    words.insert(match[0].str());
  return words;
}

/// What is lost in the first read is lost before any round trip, so only an older release's printing can tell of it.
void addFirstReadRows(std::vector<Row> &rows, const StoredFinding &stored, const oracle::Implementation &release,
                      std::string_view printed) {
  const oracle::Answer now = release.take(stored.smallestInput(), {.print = true, .limits = ToolLimits});
  if (!now.succeeded())
    return;
  const std::set<std::string> before = wordsOf(printed), after = wordsOf(now.text);
  std::set<std::string> named = wordsOf(llvm::StringRef(stored.finding.signature).split('/').second);
  if (stored.anonymous)
    named.merge(wordsOf(llvm::StringRef(stored.finding.message).rsplit('"').first.rsplit('"').second));
  for (const std::string &word : named)
    if (before.contains(word) != after.contains(word))
      rows.push_back(
          {{"module", "records", "upgrade"},
           {.steps = {"llvm-dis %s -o %t.ll", (after.contains(word) ? "not grep -wF " : "grep -wF ") + word + " %t.ll"},
            .needsControl = true}});
}

/// For a number that the printer does not show to be lost: the operand before and after the module is written again.
void addOperandRow(std::vector<Row> &rows, const StoredFinding &stored) {
  const NamedField named = fieldOf(stored.finding.signature);
  if (!named.operand)
    return;
  const bool isBitcode = inputs::isBitcode(stored.smallestInput());
  const std::string first = isBitcode ? "%s" : "%t.bc";
  Script steps = {"opt " + first + " -o %t.again.bc"};
  if (!isBitcode)
    steps.insert(steps.begin(), "opt %s -o %t.bc");
  for (const auto &[file, result] :
       {std::pair<std::string, std::string>(first, "%t.before"), {"%t.again.bc", "%t.after"}})
    llvm::append_range(steps,
                       Script{"llvm-bcanalyzer -dump -non-symbolic " + file + " > %t.dump",
                              "grep -F ' codeid=" + std::to_string(named.code) + " ' %t.dump > %t.records",
                              "grep -o ' op" + std::to_string(*named.operand) + "=[-0-9]*' %t.records > " + result});
  steps.emplace_back("diff -u %t.before %t.after");
  rows.push_back({{"module", "records"}, {steps, steps.size() - 1}});
}

/// Without the program's name, a position, or the versions of producer and reader.
std::string complaintIn(llvm::StringRef errors) {
  llvm::StringRef first;
  for (const llvm::StringRef line : llvm::split(errors, '\n')) {
    // The verifier has had its say before a tool draws this conclusion.
    if (line.contains("error: ") && !line.contains("is broken") && !line.contains("does not verify")) {
      first = line.rsplit("error: ").second;
      break;
    }
    if (first.empty() && !line.contains("warning: "))
      first = line.trim();
  }
  return first.split(" (Producer: ").first.trim().take_front(160).str();
}

void describeFailure(ToolRun &run, llvm::StringRef step, const support::Outcome &outcome, const std::string &bin) {
  const auto tidied = [&](llvm::StringRef text) {
    return support::withoutFolders(llvm::join(llvm::split(text.take_front(MaxOutput), bin + "/"), ""));
  };
  llvm::StringRef errors = outcome.err, printed = outcome.out;
  for (const llvm::StringRef trace : {"PLEASE submit", "Stack dump:", " #0 0x", "#0 0x", "0  libLLVM", "0  opt "})
    errors = errors.split(trace).first;
  if (step.starts_with("diff -u"))
    printed = printed.split('\n').second.split('\n').second; // The header has dates in it.
  run.ending = outcome.ending;
  run.died = outcome.died() || errors.contains("LLVM ERROR:");
  run.how = outcome.ending == Ending::Refused   ? "exits with " + std::to_string(outcome.code)
            : outcome.ending == Ending::Crashed ? "is " + outcome.describe()
            : outcome.ending == Ending::Timeout ? "runs out of time"
                                                : "runs out of memory";
  // Where two files first differ is chance.
  run.output = step.starts_with("cmp") ? "" : tidied((errors + printed).str());
  run.complaint = complaintIn(tidied(errors));
}

} // namespace

std::vector<Recipe> recipesFor(const StoredFinding &stored, const oracle::Implementation &release,
                               std::string_view printed) {
  const std::string &input = stored.smallestInput();
  std::vector<Row> rows = commonRows();
  addThinLtoRows(rows, stored, release.take(input, {.write = true, .limits = ToolLimits}).bitcode);
  if (!stored.crash && !printed.empty())
    addFirstReadRows(rows, stored, release, printed);
  if (!stored.crash)
    addOperandRow(rows, stored);
  std::vector<Recipe> suited;
  for (Row &row : rows) {
    const std::string &first = row.recipe.steps.front();
    const bool takesInput = inputs::isBitcode(input) ? !first.starts_with("llvm-as") : !first.starts_with("llvm-dis");
    const bool isForIt =
        row.checks.empty() ? stored.crash && !stored.valid : llvm::is_contained(row.checks, stored.finding.check);
    if (takesInput && isForIt && (!row.recipe.steps.back().starts_with("diff -u") || input.size() <= MaxComparedSize))
      suited.push_back(std::move(row.recipe));
  }
  return suited;
}

bool ToolRun::failsLike(const ToolRun &other) const {
  return !passed() && step == other.step && died == other.died &&
         (ending == Ending::Timeout) == (other.ending == Ending::Timeout) &&
         (died || oracle::symptomOf(complaint) == oracle::symptomOf(other.complaint));
}

ToolRun runSteps(const Script &steps, std::string_view input, const implementations::Entry &release,
                 unsigned attempts) {
  ToolRun run = {.llvm = release.version, .release = release.release.value_or(records::Release())};
  const implementations::Workbench bench(input);
  for (unsigned attempt = 0; attempt < attempts; ++attempt)
    for (const auto &[position, written] : llvm::enumerate(steps)) {
      llvm::StringRef step = written;
      const bool isNegated = step.consume_front("not ");
      support::Outcome outcome = bench.run(step, release, ToolLimits);
      if (isNegated && outcome.exited()) {
        outcome.code = outcome.succeeded();
        outcome.ending = outcome.succeeded() ? Ending::Refused : Ending::Worked;
      }
      if (outcome.succeeded())
        continue;
      // Which of the comparisons fails is chance.
      run.step = step.starts_with("cmp") ? steps.size() - 1 : position;
      describeFailure(run, step, outcome, release.bin);
      if (step.starts_with("grep") && !isNegated && !step.contains(" > ")) {
        const std::string file = step.rsplit(' ').second.str();
        run.searched = implementations::shellStep(file, "");
        run.contents = bench.run("grep -v -e '^;' -e '^$' " + file, release, ToolLimits).out.substr(0, MaxOutput);
      }
      return run;
    }
  return run;
}

std::string toolOf(std::string_view step) {
  llvm::StringRef command = step;
  command.consume_front("not ");
  return (command.starts_with("echo '") ? command.split("' | ").second : command).split(' ').first.str();
}

bool isJudge(std::string_view step) { return llvm::is_contained({"diff", "cmp", "grep"}, toolOf(step)); }

} // namespace bitwring::triage
