// Words a finding for LLVM's maintainers. All that it says of a command and a release comes from a run of the two.
#include "triage/report/draft.h"

#include "inputs/inputs.h"
#include "records/text/text.h"
#include "support/terminal.h"
#include "triage/lint_summary.h"
#include "triage/report/constructs.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"

#include <algorithm>

namespace bitwring::triage {
namespace {

using oracle::Effect;

/// An issue has room for this much of an input.
constexpr std::size_t MaxQuoted = 16 << 10;

/// What LLVM is doing in a check or a stage, and what has a real program do that.
struct Activity {
  std::string_view check, during, route;
};
constexpr std::string_view ThinLto = "goes through ThinLTO, as with `-flto=thin`";
constexpr Activity Activities[] = {
    {"read", "", "is loaded"},
    {"verify", "", "is loaded"},
    {"accepts", "", "comes from an older release, as in a library that was built with `-flto`"},
    {"upgrade", " while upgrading it", "comes from an older release, as in a library that was built with `-flto`"},
    {"write", " while writing bitcode", "is written as bitcode, as with `-flto`"},
    {"symbols", " while writing the symbol table", "is written as bitcode, as with `-flto`"},
    {"determinism", "", "is written as bitcode in a build that should be reproducible"},
    {"use-lists", "", "is written with `-preserve-bc-uselistorder`, as `opt` and `llvm-as` do"},
    {"lazy", " when loading lazily", "is loaded lazily, as by `llvm-link` and ThinLTO's importer"},
    {"link", " when linking or importing", "is linked as IR, as with `-flto`"},
    {"summary", " in a ThinLTO build", ThinLto},
    {"split", " when splitting an LTO unit", "is compiled with `-flto=thin -fsplit-lto-unit`"},
    {"free", " while freeing the module", "is loaded and freed"},
    {"encodings", " in another valid encoding", "comes from a writer that encodes it otherwise than LLVM's"},
    {"", " in a bitcode round trip", "is written as bitcode and read back, as with `-flto`"},
};

const Activity &activityOf(const StoredFinding &stored) {
  return *llvm::find_if(Activities,
                        [&](const Activity &each) { return each.check.empty() || each.check == stored.finding.check; });
}

/// More backticks than `text` has in a row, so that it cannot end its own quotation.
std::string fenceFor(llvm::StringRef text, std::size_t least) {
  std::string fence(least, '`');
  while (text.contains(fence))
    fence += '`';
  return fence;
}

std::string codeBlock(std::string_view language, std::string_view text) {
  const std::string fence = fenceFor(text, 3);
  return fence + std::string(language) + "\n" + support::indented(text, 0) + fence + "\n\n";
}

std::string codeSpan(std::string_view text) {
  const std::string fence = fenceFor(text, 1), padding = fence.size() > 1 ? " " : "";
  return fence + padding + support::printableLine(text) + padding + fence;
}

/// "a, b and c".
std::string listed(llvm::ArrayRef<std::string> items) {
  return items.size() < 2 ? llvm::join(items, "") : llvm::join(items.drop_back(), ", ") + " and " + items.back();
}

std::string replayCommand(const StoredFinding &stored, const std::string &implementation) {
  std::string command = "bitwring replay --quick --no-known --target " + support::shellQuote(stored.target);
  for (const auto &[option, name] :
       {std::pair(" --use ", implementation), {" --from ", stored.from}, {" --against ", stored.against}})
    if (!name.empty() && (name != oracle::nameOf(nullptr) || option != std::string_view(" --use ")))
      command += option + support::shellQuote(name);
  return command;
}

/// Somebody's own implementation goes by its name.
std::string subjectName(const StoredFinding &stored) {
  const bool isNamed = stored.implementation != oracle::nameOf(nullptr) && !stored.implementation.starts_with("llvm-");
  return isNamed ? codeSpan(stored.implementation) : "LLVM " + support::printableLine(stored.llvmVersion);
}

class Draft {
public:
  Draft(const StoredFinding &stored, const Demonstration &demonstration, const Account &account)
      : stored(stored), demonstration(demonstration), account(account), file(fileOf(stored)) {
    if (!stored.anonymous || !(stored.valid || stored.wellFormed))
      return;
    const bool isText = file.ends_with(".ll");
    constructs.unusual =
        isText ? std::vector<std::string>() : upgradedAway(stored.smallestInput(), demonstration.printed);
    if (constructs.unusual.empty())
      constructs = constructsOf(isText ? stored.smallestInput() : demonstration.printed,
                                stored.finding.signature + " " + stored.finding.message);
  }

  std::string text() const {
    return "# [Bitcode] " + (account.title.empty() ? title() : account.title) + "\n\n" + opening() + "## Input\n\n" +
           input() + "## To reproduce\n\n" + commands() + releases() + cause() + program();
  }

private:
  /// The last tool that did something to the module.
  std::string culprit() const {
    if (!demonstration.shown)
      return subjectName(stored).starts_with("LLVM") ? "LLVM" : subjectName(stored);
    const bool judged = isJudge(demonstration.steps.back());
    for (const std::string &step : llvm::reverse(demonstration.steps))
      if (!judged || (!isJudge(step) && !llvm::is_contained({"llvm-nm", "llvm-bcanalyzer"}, toolOf(step))))
        return toolOf(step);
    return "LLVM";
  }

  std::string verb() const {
    const ToolRun *shown = demonstration.shown ? &*demonstration.shown : nullptr;
    if (stored.verdict == oracle::Verdict::Timeout)
      return "hangs on";
    if (stored.verdict == oracle::Verdict::OutOfMemory)
      return "runs out of memory on";
    if (stored.finding.check == "use-lists" && !stored.crash)
      return shown ? "fails on" : "loses the use-list order of";
    if (shown ? shown->died : stored.crash.has_value())
      return !shown && stored.isAssertion() ? "fails an assertion on" : "crashes on";

    if (stored.finding.check == "determinism")
      return "writes different bytes each time for";
    if (shown ? !isJudge(demonstration.steps.back())
              : stored.finding.effect == Effect::Rejected || stored.finding.effect == Effect::Invalid)
      return "rejects";
    return "changes";
  }

  std::string title() const {
    std::string what = stored.valid ? "a valid module" : stored.wellFormed ? "well-formed input" : "ill-formed input";
    if (const auto &named = constructs.unusual.empty() ? constructs.commonplace : constructs.unusual; !named.empty())
      what = "a module with " + listed(llvm::ArrayRef(named).take_front(2));
    return culprit() + " " + verb() + " " + what + std::string(activityOf(stored).during);
  }

  std::string opening() const {
    std::string words = account.finder.empty() ? "Found with bitwring, a fuzzer for LLVM's bitcode." : account.finder;
    if (!stored.valid && !stored.wellFormed)
      return words + " The input is ill-formed, so the reader should give an error.\n\n";
    words += stored.valid ? " The input is a valid module." : "";
    const std::string history = historyOf(demonstration);
    return words + (history.empty() ? "" : " " + history) + "\n\n";
  }

  std::string input() const {
    const std::string &bytes = stored.smallestInput();
    const std::string name = "`" + file + "`";
    if (!stored.anonymous)
      return name + " is not quoted: it has not been reduced, and still has its own names and strings.\n\n";
    if (bytes.size() > MaxQuoted)
      return name + " is too long to quote: attach it.\n\n";
    if (file.ends_with(".ll"))
      return name + ":\n\n" + codeBlock("llvm", bytes);
    std::string section;
    if (!demonstration.printed.empty())
      section = name + " is bitcode, which `llvm-dis` of LLVM " + demonstration.printedBy + " prints as:\n\n" +
                codeBlock("llvm", demonstration.printed.substr(0, MaxQuoted));
    // What the faulty release prints may not be what the file says.
    if (inputs::isBitcode(bytes) && (section.empty() || demonstration.printedBy == stored.llvmVersion))
      section += name + " has these records, as `bitwring dump` prints them:\n\n" +
                 codeBlock("", records::dump(bytes, {.brief = true}).text.substr(0, MaxQuoted));
    if (const std::vector<std::string> errors = summariseLint(bytes).errors; !errors.empty())
      section += "What is wrong with it:\n\n" + codeBlock("", llvm::join(llvm::ArrayRef(errors).take_front(5), "\n"));
    const std::string encoded = llvm::encodeBase64(bytes);
    std::string command = "base64 -d > " + file + " <<'END'\n";
    for (std::size_t at = 0; at < encoded.size(); at += 100)
      command += encoded.substr(at, 100) + "\n";
    return section + "<details><summary>To make the file</summary>\n\n" + codeBlock("sh", command + "END") +
           "</details>\n\n";
  }

  /// The tools ran on a copy whose stem is always "input", and some print that name.
  std::string renamed(llvm::StringRef output) const {
    return llvm::join(llvm::split(output, "input" + extensionOf(stored.smallestInput())), file);
  }

  std::string outcomeOf(const ToolRun &run) const {
    if (run.passed())
      return "every command succeeds";
    const std::string tool = toolOf(demonstration.steps[run.step]);
    const bool isNegated = demonstration.steps[run.step].starts_with("not ");
    const bool isPlain = tool == "cmp" || std::ranges::count(demonstration.steps, tool, toolOf) == 1;
    return (isNegated ? "`! " : "`") + tool + "` " +
           (isPlain ? "" : "(command " + std::to_string(run.step + 1) + ") ") + run.how;
  }

  std::string script() const {
    std::string lines;
    for (llvm::StringRef step : demonstration.steps) {
      lines += step.consume_front("not ") ? "! " : "";
      lines += implementations::shellStep(step, file) + "\n";
    }
    return codeBlock("sh", lines);
  }

  std::string ownSighting() const {
    return "With " + subjectName(stored) + (stored.isAssertion() ? " and its assertions" : "") + ", " +
           codeSpan(replayCommand(stored, stored.implementation) + " " + file) + " reports " +
           codeSpan(stored.finding.signature) + ":\n\n" + codeBlock("", stored.publicMessage());
  }

  std::string commands() const {
    if (demonstration.steps.empty())
      return "No command of LLVM's own tools was seen to show this. " + ownSighting();
    if (!demonstration.shown)
      return ownSighting() +
             "These commands take the same steps, and should fail so where the tools have assertions. Those at hand "
             "have none.\n\n" +
             script();
    const ToolRun &shown = *demonstration.shown;
    std::string section = script() + "With LLVM " + shown.llvm + ", " + outcomeOf(shown);
    if (stored.anonymous && !shown.contents.empty())
      section += ". " + codeSpan(shown.searched) + " has:\n\n" + codeBlock("", renamed(shown.contents));
    else
      section += stored.anonymous && !shown.output.empty() ? ":\n\n" + codeBlock("", renamed(shown.output)) : ".\n\n";
    if (!account.expected.empty())
      return section + "Expected: " + account.expected + "\n\n";
    return stored.valid || stored.wellFormed ? section + "Expected: every command succeeds.\n\n" : section;
  }

  std::string table() const {
    const std::vector<ToolRun> &runs = demonstration.runs;
    // Old releases each have other words for syntax that they lack.
    const auto firstToTell = llvm::find_if(runs, [&](const ToolRun &run) {
      return run.passed() || !demonstration.shown || run.failsLike(*demonstration.shown);
    });
    std::vector<std::pair<std::string, std::string>> rows;
    for (auto run = runs.begin(); run != runs.end(); ++run) {
      std::string result = outcomeOf(*run);
      if (stored.anonymous && !run->complaint.empty() && run->complaint.find('|') == std::string::npos &&
          (run + 1 >= firstToTell || (run->step != 0 && run->step == demonstration.shown->step)))
        result += ": " + codeSpan(renamed(run->complaint));
      if (rows.empty() || rows.back().second != result)
        rows.emplace_back(run->llvm, result);
      else
        rows.back().first += ", " + run->llvm;
    }
    std::string table = "| LLVM | Result |\n|---|---|\n";
    for (const auto &[versions, result] : rows)
      table += "| " + support::printableLine(versions) + " | " + result + " |\n";
    if (!demonstration.varies)
      return table + "\n";
    return table + "\nThe result changes from run to run. Each row is the first failure of several runs." +
           (stored.finding.check == "determinism" ? "\n\n"
                                                  : " A release that passed is left out, as that may be luck.\n\n");
  }

  std::string releases() const {
    std::string section = demonstration.runs.empty() ? "" : table();
    for (const ReleaseResult &trial : demonstration.withoutTools)
      // A library that passes may just be unable to show the fault.
      if (!trial.seenAs.empty() && trial.library != stored.implementation)
        section += "With LLVM " + trial.llvm + ", whose tools were not at hand, " +
                   codeSpan(replayCommand(stored, trial.library) + " " + file) + " reports " + codeSpan(trial.seenAs) +
                   ".\n\n";
    return section.empty() ? "" : "## Releases\n\n" + section;
  }

  std::string record() const {
    const NamedField named = fieldOf(stored.finding.signature);
    if (!account.record.empty() || !named.record)
      return account.record;
    const records::BlockId block = blockOf(named.record->kind);
    return codeSpan(named.record->name) + " (code " + std::to_string(named.code) + " in the " +
           (block == records::BlockId::Module     ? "module"
            : block == records::BlockId::Function ? "function"
                                                  : "metadata") +
           " block)" + (named.field.empty() ? "" : ", field " + codeSpan(named.field)) +
           (named.operand ? ", in operand " + std::to_string(*named.operand) + "." : ".");
  }

  std::string cause() const {
    std::string trigger = account.trigger, source = account.source, related = account.related;
    std::vector<std::string> all = constructs.unusual;
    llvm::append_range(all, constructs.commonplace);
    if (trigger.empty() && !all.empty())
      trigger = (stored.reduced.empty() ? "the input has " : "what the reducer could not remove is ") +
                listed(llvm::ArrayRef(all).take_front(12)) + ".";
    if (source.empty() && stored.crash && !stored.crash->source.empty())
      source = subjectName(stored) + " stops at " + codeSpan(stored.crash->source) + ".";
    if (related.empty() && !account.upstream.empty())
      related = llvm::all_of(account.upstream, [](char c) { return c > ' ' && c != '<' && c != '>'; })
                    ? "<" + support::printableLine(account.upstream) + ">"
                    : codeSpan(account.upstream);
    std::string section;
    for (const auto &[label, words] : {std::pair("Trigger", trigger),
                                       {"Record", record()},
                                       {account.source.empty() ? "Source" : "Source, from reading it", source},
                                       {"Related", related}})
      if (!words.empty())
        section += std::string("- ") + label + ": " + words + "\n";
    section += section.empty() ? "" : "\n";
    // A stack says more than the tools did. A reproducer's account says more than our message.
    if (demonstration.shown && !stored.finding.signature.empty() && (stored.crash || account.title.empty()))
      section += ownSighting();
    return section.empty() ? "" : "## Cause\n\n" + section;
  }

  std::string program() const {
    const std::string heading = "## How a real program meets it\n\n";
    if (!account.program.empty())
      return heading + account.program;
    if (!stored.valid && !stored.wellFormed)
      return heading + "Only by reading a damaged or hostile file.\n";
    return heading + "A program meets it if such a module " + std::string(activityOf(stored).route) +
           ". No front end was run to write this one.\n";
  }

  const StoredFinding &stored;
  const Demonstration &demonstration;
  const Account &account;
  const std::string file;
  Constructs constructs;
};

bool isNext(records::Release earlier, records::Release later) {
  return later.major == 3 ? earlier.minor + 1 == later.minor
                          : earlier.major + 1 == later.major && (earlier.major != 3 || earlier.minor == 9);
}

} // namespace

std::string fileOf(const StoredFinding &stored) {
  return (stored.reduced.empty() ? "input" : "reduced") + extensionOf(stored.smallestInput());
}

support::NamedFile litTest(const StoredFinding &stored, const Demonstration &demonstration) {
  const std::string file = fileOf(stored);
  const bool holdsInput = stored.anonymous && file.ends_with(".ll");
  std::vector<std::string> steps = demonstration.steps;
  const bool expectsError = !stored.valid && !stored.wellFormed;
  std::string test;
  // lit sets no limit on memory, so a tool might get by. The steps keep to lit's internal shell, as LLVM's tests must.
  if (steps.empty() || stored.verdict == oracle::Verdict::OutOfMemory) {
    steps = {replayCommand(stored, stored.implementation) + " --json %s > %t.json || true", "grep verdict %t.json",
             "not grep -F " + support::shellQuote("\"" + support::printableLine(stored.finding.signature) + "\"") +
                 " %t.json"};
  } else {
    if (expectsError)
      steps.back() = "not " + steps.back();
    if (!demonstration.shown || llvm::StringRef(demonstration.shown->output).contains("Assertion `"))
      test = "; REQUIRES: asserts\n";
  }
  for (const std::string &step : steps)
    test += "; RUN: " + (holdsInput ? step : llvm::join(llvm::split(step, "%s"), "%S/" + file)) + "\n";
  // Nothing after this line is a command, whatever the input has in it.
  test += "; END.\n\n; " + support::printableLine(stored.finding.signature) + "\n";
  if (expectsError)
    test += "; The input is ill-formed: the reader should give an error.\n";
  return holdsInput ? support::NamedFile{"test.ll", test + "\n" + stored.smallestInput()}
                    : support::NamedFile{"test.test", test};
}

std::string historyOf(const Demonstration &demonstration) {
  if (!demonstration.shown)
    return {};
  const auto fails = [&](const ToolRun &run) { return run.failsLike(*demonstration.shown); };
  const std::vector<ToolRun> &runs = demonstration.runs;
  const auto shown = std::ranges::find(runs, demonstration.shown->llvm, &ToolRun::llvm);
  const auto passed = std::mem_fn(&ToolRun::passed);
  // One after the last release that passes before it, and the first that does after it.
  const auto since = std::find_if(std::make_reverse_iterator(shown), runs.rend(), passed).base();
  const auto mended = std::find_if(shown, runs.end(), passed);
  const auto first = std::find_if(since, runs.end(), fails);
  const ToolRun &last = *std::find_if(std::make_reverse_iterator(mended), runs.rend(), fails);
  const ToolRun &oldest = *llvm::find_if(runs, fails);
  std::string words;
  // A release may pass by luck, where the fault is undefined behaviour or shows there in another way.
  if (since == runs.begin() || demonstration.varies || since[-1].isAffected || &oldest != &*first)
    words = "The oldest release that was seen to fail so is LLVM " + oldest.llvm + ".";
  else if (isNext(since[-1].release, first->release))
    words = "It regressed in LLVM " + first->release.text() + ": " + since[-1].llvm + " passes.";
  else
    words = "It regressed after LLVM " + since[-1].release.text() + ": " + since[-1].llvm + " passes, and " +
            first->llvm + " is the next that was seen to fail so.";
  if (&last == &runs.back())
    return &last == &oldest ? words : words + " " + last.llvm + " still fails.";
  words += " The newest that fails so is " + last.llvm;
  return words + (mended == runs.end() || mended->isAffected ? "." : ", and " + mended->llvm + " passes.");
}

std::string markdownReport(const StoredFinding &stored, const Demonstration &demonstration, const Account &account) {
  return Draft(stored, demonstration, account).text();
}

} // namespace bitwring::triage
