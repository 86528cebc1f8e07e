// The `summary` check: the ThinLTO summary that LLVM works out for M reads back the same: beside the module, in the
// minimal file for the thin link, and as the combined summary that a link would make of it.
#include "oracle/check.h"
#include "oracle/exchange.h"
#include "oracle/link_step.h"
#include "oracle/llvm/summarise.h"
#include "oracle/module_diff/summaries.h"
#include "oracle/summary_input.h"
#include "records/graph/describe.h"
#include "records/graph/link.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ModuleSummaryIndex.h"
#include "llvm/Support/Regex.h"

namespace bitwring::oracle {
namespace {

llvm::ModuleSummaryIndex summaryOf(const llvm::Module &module) {
  llvm::ModuleSummaryIndex summary = summarise(module);
  // The analysis counts blocks only under a partial sample profile, so the record would otherwise never be written.
  for (const llvm::Function &function : module)
    summary.addBlockCount(function.size() * 0x100000011);
  return summary;
}

/// Returns what was read, if it is the same.
std::unique_ptr<llvm::ModuleSummaryIndex> expectReadsBack(RoundTrip &trip, const llvm::ModuleSummaryIndex &summary,
                                                          const std::string &bitcode, SummaryForm form,
                                                          const char *prefix) {
  auto reread = trip.codec().readSummary({bitcode, "written"});
  if (!reread) {
    std::string problem = toString(reread.takeError());
    trip.report(prefix + ("rejected/" + symptomOf(problem)), "the reader refuses the summary: " + problem);
    return nullptr;
  }
  std::vector<Difference> differences = compareSummaries(summary, **reread, form);
  for (const Difference &difference : differences)
    trip.report(prefix + difference.symptom, difference.message);
  return differences.empty() ? std::move(*reread) : nullptr;
}

void checkCombined(RoundTrip &trip, const llvm::ModuleSummaryIndex &summary) {
  expectReadsBack(trip, summary, trip.codec().writeCombinedSummary(summary), SummaryForm::Combined, "combined/");
}

/// A global's name and linkage make its key in the summary, so the reader would only say that the entry is missing.
bool listsSameGlobals(RoundTrip &trip, std::string_view whole, std::string_view minimal) {
  const records::Graph expected = records::link(whole).graph, actual = records::link(minimal).graph;
  const auto globalsOf = [](const records::Graph &graph) {
    return llvm::make_filter_range(graph.children(graph.module()),
                                   [&](records::NodeId node) { return graph.row(node).is(records::trait::Global); });
  };
  for (const auto [one, other] : llvm::zip(globalsOf(expected), globalsOf(actual))) {
    const char *field =
        expected.textOf(one, records::FieldId::Name) != actual.textOf(other, records::FieldId::Name) ? "name"
        : expected.numberOf(one, records::FieldId::Linkage) != actual.numberOf(other, records::FieldId::Linkage)
            ? "linkage"
            : nullptr;
    if (field) {
      trip.report(llvm::Twine("thin-link/") + expected.row(one).name + "/" + field,
                  "the file for the thin link gives " + describeNode(expected, one) + " another " + field);
      return false;
    }
  }
  return true;
}

void checkSummaryOf(RoundTrip &trip, const llvm::Module &module) {
  llvm::ModuleSummaryIndex summary = summaryOf(module);
  const std::string whole = trip.write(module, {.summary = &summary});
  auto reread = expectReadsBack(trip, summary, whole, SummaryForm::PerModule, "");
  if (!reread)
    return;
  imitateLink(*reread, module, trip.result().writtenHash);
  checkCombined(trip, *reread);
  std::string minimal;
  llvm::raw_string_ostream stream(minimal);
  llvm::writeThinLinkBitcodeToFile(module, stream, summary, {});
  if (listsSameGlobals(trip, whole, minimal))
    expectReadsBack(trip, summary, minimal, SummaryForm::PerModule, "thin-link/");
}

void checkIFuncs(RoundTrip &trip) {
  trip.enter("summary/ifuncs");
  LoadedModule copy = preparedCopy(trip, /*keepIFuncs=*/true);
  llvm::ModuleSummaryIndex summary = summaryOf(*copy);
  expectReadsBack(trip, summary, trip.write(*copy, {.summary = &summary}), SummaryForm::PerModule, "ifuncs/");
}

/// The name is part of each local global's key, so a misread one shows in every field that holds a key.
void checkSourceName(RoundTrip &trip) {
  trip.enter("summary/source-name");
  LoadedModule copy = preparedCopy(trip, /*keepIFuncs=*/false);
  copy->setSourceFileName(trip.original().getSourceFileName());
  const llvm::ModuleSummaryIndex summary = summaryOf(*copy);
  const std::string bitcode = trip.write(*copy, {.summary = &summary});
  auto reread = trip.codec().readSummary({bitcode, "written"});
  if (!reread)
    return trip.report("source-name/rejected", "the reader refuses the summary: " + toString(reread.takeError()));
  if (const std::vector<Difference> found = compareSummaries(summary, **reread, SummaryForm::PerModule); !found.empty())
    trip.report("source-name/keys",
                "with the source file " + inQuotes(copy->getSourceFileName()) + ", " + found[0].message);
}

/// A link's combined summary comes in a file whose module is empty.
bool isSummaryOnly(const RoundTrip &trip) {
  if (trip.inputIsText() || !trip.original().global_values().empty())
    return false;
  llvm::Expected<llvm::BitcodeLTOInfo> info = llvm::getBitcodeLTOInfo({trip.input(), "input"});
  return llvm::expectedToOptional(std::move(info)).value_or(llvm::BitcodeLTOInfo{}).HasSummary;
}

} // namespace

void checkSummary(RoundTrip &trip) {
  if (isSummaryOnly(trip)) {
    auto own = llvm::expectedToOptional(trip.codec().readSummary({trip.input(), "input"}));
    return own ? checkCombined(trip, **own) : trip.skip("the reader refuses the file's own summary");
  }

  // LLVM's summary reader is known to mishandle ifuncs and some names of source files. The first run has neither, so
  // that they hide no other fault.
  const llvm::Module &module = trip.original();
  if (const std::string why = assemblyHazard(module); !why.empty())
    trip.skip("the module's assembly was left out: " + why);
  checkSummaryOf(trip, needsPreparing(module) || !module.ifunc_empty() ? *preparedCopy(trip, false) : module);
  if (std::ranges::count(trip.result().findings, "summary", &Finding::check) != 0)
    return;
  if (!isCString(module.getSourceFileName()))
    checkSourceName(trip);
  if (!module.ifunc_empty())
    checkIFuncs(trip);
}

std::string whyNoSummary(records::Release writer, llvm::StringRef printed) {
  // A summary cannot describe a global that has no name, and LLVM says so by aborting.
  static const llvm::Regex Unnamed("^(@[0-9]+ =|(define|declare) [^@]*@[0-9]+\\()", llvm::Regex::Newline);
  if (writer < records::Release{3, 9} || (printed.contains("@0") && Unnamed.match(printed)))
    return "the writer makes none before LLVM 3.9, nor of a global that has no name";
  if (printed.contains("\nmodule asm") && !printed.contains("\ntarget triple"))
    return "the analysis needs a triple to parse the module's assembly";
  return {};
}

void checkSummary(Exchange &trip) {
  const std::string text = trip.printedInput().value_or("");
  if (text.find("\ndefine ") == std::string::npos && text.find("\n@") == std::string::npos)
    return;
  if (const std::string why = whyNoSummary(*trip.subject().release, text); !why.empty())
    return trip.skip(why);
  Answer answer = trip.ask(trip.input(), {.step = Request::Step::Summarise, .write = true});
  const bool isWritten = answer.succeeded();
  if (isWritten)
    answer = trip.ask(answer.bitcode, {.step = Request::Step::ReadSummary, .print = true});
  if (!answer.offered())
    trip.skip(answer.message);
  else if (!answer.succeeded())
    trip.reportFailure(answer, isWritten ? "the summary is not read back" : "no summary is written",
                       isWritten ? "reading" : "writing");
}

} // namespace bitwring::oracle
