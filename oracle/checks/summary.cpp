// The `summary` check: the ThinLTO summary that LLVM works out for M reads back the same: beside the module, in the
// minimal file for the thin link, as the combined summary that a link would make of it, and as one backend's share of
// that. It lists what the module has, and so does the one that came with the file.
#include "oracle/check.h"
#include "oracle/exchange.h"
#include "oracle/link_step.h"
#include "oracle/llvm/summarise.h"
#include "oracle/module_diff/summaries.h"
#include "oracle/refusal.h"
#include "oracle/summary_input.h"
#include "oracle/thinlto/globals.h"
#include "oracle/thinlto/models.h"
#include "records/graph/describe.h"
#include "records/graph/link.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ModuleSummaryIndex.h"
#include "llvm/Support/Regex.h"

namespace bitwring::oracle {
namespace {

llvm::ModuleSummaryIndex summaryWithCounts(const llvm::Module &module) {
  llvm::ModuleSummaryIndex summary = summarise(module);
  // The analysis counts blocks only under a partial sample profile, so the record would otherwise never be written.
  for (const llvm::Function &function : module)
    summary.addBlockCount(function.size() * 0x100000011);
  return summary;
}

/// Returns what was read, if it is the same.
std::unique_ptr<llvm::ModuleSummaryIndex> expectReadsBack(RoundTrip &trip, const llvm::ModuleSummaryIndex &summary,
                                                          const std::string &bitcode, SummaryForm form,
                                                          const char *prefix, const BackendShare *share = nullptr) {
  auto reread = trip.codec().readSummary({bitcode, "written"});
  if (!reread) {
    std::string problem = toString(reread.takeError());
    trip.report(prefix + ("rejected/" + symptomOf(problem)), "the reader refuses the summary: " + problem);
    return nullptr;
  }
  std::vector<Difference> differences = compareSummaries(summary, **reread, form, share);
  for (const Difference &difference : differences)
    trip.report(prefix + difference.symptom, difference.message);
  return differences.empty() ? std::move(*reread) : nullptr;
}

void checkCombined(RoundTrip &trip, const llvm::ModuleSummaryIndex &summary) {
  const Codec &codec = trip.codec();
  if (!expectReadsBack(trip, summary, codec.writeCombinedSummary(summary, nullptr), SummaryForm::Combined, "combined/"))
    return;
  const BackendShare share = drawBackendShare(summary, trip.result().writtenHash);
  expectReadsBack(trip, summary, codec.writeCombinedSummary(summary, &share), SummaryForm::ForBackend, "backend/",
                  &share);
}

/// A global's name and linkage make its key in the summary, so the reader would only say that the entry is missing.
bool listsSameGlobals(RoundTrip &trip, const records::Graph &expected, std::string_view minimal) {
  const records::Graph actual = records::link(minimal).graph;
  const auto recordsOf = [](const records::Graph &graph) {
    return llvm::make_filter_range(graph.children(graph.module()),
                                   [&](records::NodeId node) { return graph.row(node).is(records::trait::Global); });
  };
  for (const auto [one, other] : llvm::zip(recordsOf(expected), recordsOf(actual))) {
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

void expectListsModule(Trip &trip, const records::Linked &summarised) {
  if (summarised.ok() && summarised.graph.version() >= 2)
    for (const Difference &difference : holdSummaryToModule(summarised.graph))
      trip.report("listing/" + difference.symptom, difference.message, {Cause::Kind::ModulesDiffer});
}

void reportSharedKey(Trip &trip, const llvm::Twine &who) {
  trip.report("shared-guid", who + " are different symbols and have one GUID, so a link takes each for the other");
}

/// Where names get no prefix, "\01f" and "f" are one symbol, which a module cannot define twice.
void checkKeys(RoundTrip &trip) {
  const llvm::Module &module = trip.original();
  std::map<std::uint64_t, const llvm::GlobalValue *> owners;
  for (const llvm::GlobalValue &global : module.global_values())
    if (global.hasName() && !global.isDeclaration() && module.getDataLayout().getGlobalPrefix() != 0)
      if (const auto [owner, isNew] = owners.try_emplace(global.getGUID(), &global); !isNew)
        return reportSharedKey(trip, describe(owner->second) + " and " + describe(&global));
}

bool hasFailed(const Trip &trip) { return std::ranges::count(trip.result().findings, "summary", &Finding::check) != 0; }

/// True if the file has a summary, and the reader takes it.
bool checkCarried(Trip &trip) {
  if (!trip.options().readsCarriedTables || trip.inputIsText() || hasFailed(trip))
    return false;
  const records::Graph &graph = trip.inputRecords().graph;
  if (summaryOf(graph) == records::NodeId::None)
    return false;
  if (const std::string why = whyNotOwed(trip.input(), trip.exemptions().release); !why.empty()) {
    trip.skip("its own summary was not read: " + why);
    return false;
  }
  trip.enter(CarriedSummaryStage);
  const Answer read = trip.ask(trip.input(), {.step = Request::Step::ReadSummary, .print = true});
  if (!read.offered())
    trip.skip(read.message);
  else if (!read.succeeded() && witnessReadsSummary(trip.parties(), trip.input()))
    trip.reportFailure(read, "another LLVM reads the summary that came with the file, and this one does not",
                       "carried");
  else if (!read.succeeded())
    trip.noteDamage(damagedSummary(read.message));
  else if (graph.version() >= 2 && trip.inputIsWellFormed())
    if (const Differences differences = holdSummaryToModule(graph); !differences.empty())
      trip.noteDamage(damagedSummary(differences.front().message));
  return read.succeeded();
}

void checkSummaryOf(RoundTrip &trip, const llvm::Module &module) {
  llvm::ModuleSummaryIndex summary = summaryWithCounts(module);
  const std::string whole = trip.write(module, {.summary = &summary});
  auto reread = expectReadsBack(trip, summary, whole, SummaryForm::PerModule, "");
  if (!reread)
    return;
  const records::Linked records = records::link(whole);
  expectListsModule(trip, records);
  imitateLink(*reread, module, trip.result().writtenHash);
  checkCombined(trip, *reread);
  std::string minimal;
  llvm::raw_string_ostream stream(minimal);
  llvm::writeThinLinkBitcodeToFile(module, stream, summary, {});
  if (listsSameGlobals(trip, records.graph, minimal))
    expectReadsBack(trip, summary, minimal, SummaryForm::PerModule, "thin-link/");
}

void checkIFuncs(RoundTrip &trip) {
  trip.enter("summary/ifuncs");
  LoadedModule copy = preparedCopy(trip, /*keepIFuncs=*/true);
  llvm::ModuleSummaryIndex summary = summaryWithCounts(*copy);
  expectReadsBack(trip, summary, trip.write(*copy, {.summary = &summary}), SummaryForm::PerModule, "ifuncs/");
}

/// The name is part of each local global's key, so a misread one shows in every field that holds a key.
void checkSourceName(RoundTrip &trip) {
  trip.enter("summary/source-name");
  LoadedModule copy = preparedCopy(trip, /*keepIFuncs=*/false);
  copy->setSourceFileName(trip.original().getSourceFileName());
  const llvm::ModuleSummaryIndex summary = summaryWithCounts(*copy);
  const std::string bitcode = trip.write(*copy, {.summary = &summary});
  auto reread = trip.codec().readSummary({bitcode, "written"});
  if (!reread)
    return trip.report("source-name/rejected", "the reader refuses the summary: " + toString(reread.takeError()));
  if (const std::vector<Difference> found = compareSummaries(summary, **reread, SummaryForm::PerModule); !found.empty())
    trip.report("source-name/keys",
                "with the source file " + inQuotes(copy->getSourceFileName()) + ", " + found[0].message);
}

/// The index for one backend names aliases without what they stand for. No tool writes such a one again, nor can.
bool lacksAliasees(const llvm::ModuleSummaryIndex &index) {
  return llvm::any_of(index, [&](const auto &entry) {
    return llvm::any_of(index.getValueInfo(entry).getSummaryList(), [](const auto &global) {
      const auto *alias = llvm::dyn_cast<llvm::AliasSummary>(global.get());
      return alias && !alias->hasAliasee();
    });
  });
}

} // namespace

void checkSummary(RoundTrip &trip) {
  // A link's combined summary comes in a file whose module is empty.
  if (!trip.inputIsText() && trip.original().global_values().empty() && checkCarried(trip)) {
    const auto index = llvm::expectedToOptional(trip.codec().readSummary({trip.input(), "input"}));
    trip.enter("summary");
    if (index && !lacksAliasees(**index))
      checkCombined(trip, **index);
    return;
  }

  // LLVM's summary reader is known to mishandle ifuncs and some names of source files. The first run has neither, so
  // that they hide no other fault.
  const llvm::Module &module = trip.original();
  if (const std::string why = assemblyHazard(module); !why.empty())
    trip.skip("the module's assembly was left out: " + why);
  checkSummaryOf(trip, needsPreparing(module) || !module.ifunc_empty() ? *preparedCopy(trip, false) : module);
  if (hasFailed(trip))
    return;
  checkKeys(trip);
  if (!isCString(module.getSourceFileName()))
    checkSourceName(trip);
  if (!module.ifunc_empty())
    checkIFuncs(trip);
  if (!module.global_values().empty())
    checkCarried(trip);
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

static void checkWrittenSummary(Exchange &trip) {
  const std::string text = trip.printedInput().value_or("");
  if (text.find("\ndefine ") == std::string::npos && text.find("\n@") == std::string::npos)
    return;
  if (const std::string why = whyNoSummary(*trip.subject().release, text); !why.empty())
    return trip.skip(why);
  const Answer written = trip.ask(trip.input(), {.step = Request::Step::Summarise, .write = true});
  const Answer read =
      written.succeeded() ? trip.ask(written.bitcode, {.step = Request::Step::ReadSummary, .print = true}) : written;
  if (!read.offered())
    return trip.skip(read.message);
  if (!read.succeeded())
    return trip.reportFailure(read, written.succeeded() ? "the summary is not read back" : "no summary is written",
                              written.succeeded() ? "reading" : "writing");
  const records::Linked records = records::link(written.bitcode);
  const auto holdsTwo = [](llvm::StringRef line) { return line.starts_with("^") && line.count("(module: ^") > 1; };
  if (llvm::none_of(llvm::split(read.text, '\n'), holdsTwo))
    expectListsModule(trip, records);
  else if (!symbolPrefixOf(settingOf(records.graph, records::Kind::DataLayout)).empty())
    reportSharedKey(trip, "two globals");
}

void checkSummary(Exchange &trip) {
  checkWrittenSummary(trip);
  checkCarried(trip);
}

} // namespace bitwring::oracle
