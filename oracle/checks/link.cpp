// The `link` check: the lazy reader's real clients get the module whole. It is linked into an empty module and beside a
// renamed copy, and its functions are imported as ThinLTO does. No two definitions meet, so none has to win.
#include "oracle/check.h"
#include "oracle/exchange.h"
#include "oracle/intended/change.h"
#include "oracle/known/screens.h"
#include "oracle/llvm/summarise.h"
#include "oracle/record_vs_module/written.h"
#include "oracle/summary_input.h"
#include "oracle/thinlto/clients.h"
#include "oracle/thinlto/linking.h"
#include "records/edits/facts.h"
#include "records/graph/encode.h"

namespace bitwring::oracle {
namespace {

using namespace records;

/// The linker joins appending arrays element by element, and a few bytes can state billions of zeros.
bool appendsTooMuch(const Graph &graph) {
  constexpr std::uint64_t MostImplied = 1 << 20;
  return std::ranges::any_of(graph.children(graph.module()), [&](NodeId node) {
    return graph.kind(node) == Kind::GlobalVariable && enumeratorOf(graph, node, FieldId::Linkage) == "appending" &&
           graph.numberOf(graph.linkOf(node, FieldId::Type), FieldId::Length) > MostImplied;
  });
}

/// Null, and the check is skipped, unless B's records can be edited and LLVM is not known to die of them.
const Graph *recordsToLink(Trip &trip, const Unknown &unknown) {
  trip.buildOn("lazy");
  const Graph *graph = trip.writtenGraph();
  if (graph && !unknown.names.empty())
    trip.skip("the schema is out of date");
  else if (graph && appendsTooMuch(*graph))
    trip.skip("an appending array has over a million elements, of which the linker would make each");
  else if (graph && survives(trip, AllOfLlvm, *graph))
    return graph;
  return nullptr;
}

std::string copyOf(Graph graph) {
  renameAsCopy(graph);
  return encode(graph).value_or("");
}

/// False if there is a finding.
bool checkLinking(Trip &trip, Graph graph) {
  anchorGlobals(graph);
  const std::string anchored = encode(graph).value_or("");
  // What the reader and the writer do to the module without a link is for the other checks. Nearly always they do
  // nothing, so they are asked only once a link has gone wrong.
  std::optional<Linked> alone;
  const auto isValidAlone = [&] {
    if (!alone) {
      const Answer answer =
          anchored.empty() ? Answer{support::Ending::NotOffered} : trip.ask(anchored, {.write = true});
      alone = link(answer.isValid() ? answer.bitcode : "");
    }
    if (!alone->ok())
      trip.skip("the module is not valid once something refers to all its globals");
    return alone->ok();
  };
  if (anchored.empty() && !isValidAlone())
    return true;
  for (const bool besideCopy : {false, true}) {
    const std::string way = besideCopy ? "linked beside a renamed copy" : "linked into an empty module";
    const char *place = besideCopy ? "beside-copy" : "";
    const Answer linked = trip.ask(
        anchored, {.step = Request::Step::LinkLazily, .write = true, .companion = besideCopy ? copyOf(graph) : ""});
    if (!linked.offered()) {
      trip.skip(linked.message);
      return true;
    }
    const auto differencesFrom = [&](const Graph &expected) {
      return holdLinkTo(expected, link(linked.bitcode).graph, besideCopy, trip.exemptions());
    };
    if (linked.isValid() && !alone && differencesFrom(graph).empty())
      continue;
    if (!isValidAlone())
      return true;
    if (!linked.isValid()) {
      trip.reportFailure(linked, way + ", the module fails", place);
      return false;
    }
    const Differences differences = differencesFrom(alone->graph);
    for (const Difference &difference : differences)
      trip.report(place + std::string(besideCopy ? "/" : "") + difference.symptom, way + ": " + difference.message,
                  {Cause::Kind::ModulesDiffer});
    if (!differences.empty())
      return false;
  }
  return true;
}

void checkImporting(RoundTrip &trip) {
  const LoadedModule source = preparedCopy(trip, /*keepIFuncs=*/false);
  const llvm::ModuleSummaryIndex summary = summarise(*source);
  const std::string summarised = trip.write(*source, {.alwaysIndexMetadata = true, .summary = &summary});
  llvm::Expected<LoadedModule> lazily = importAll(trip.codec(), summarised);
  if (!lazily)
    return trip.reportFailure({.message = toString(lazily.takeError())}, "the functions are not imported", "import");
  if (std::optional<std::string> complaint = verifierComplaint(**lazily))
    return trip.reportFailure({.invalid = true, .message = *complaint}, "the importing module does not verify",
                              "import");
  // The importer reads some types as declarations.
  Graph expected = link(summarised).graph;
  const std::string whole = applyImportRules(trip.exemptions(), expected) ? encode(expected).value_or("") : summarised;
  const std::optional<LoadedModule> atOnce =
      whole.empty() ? std::nullopt : llvm::expectedToOptional(importAll(trip.codec(), summarised, whole));
  if (!atOnce || verifierComplaint(**atOnce))
    return trip.skip("the functions are not imported from a module that was read whole");
  trip.expectSame(**atOnce, **lazily, "import/");
}

/// Otherwise the check is skipped.
bool hasSoundSummary(Trip &trip, const Graph &graph) {
  if (std::ranges::count(trip.result().findings, "summary", &Finding::check) == 0)
    return survives(trip, Analysis, graph);
  trip.skip("nothing is imported by a summary that is at fault");
  return false;
}

/// A module that the importer is known to misread may harm the heap, and then dies anywhere. `lazy` has met that first.
bool importerSurvived(Trip &trip, const Graph &graph) {
  const bool isLazySound =
      trip.wants("lazy") && std::ranges::count(trip.result().findings, "lazy", &Finding::check) == 0;
  return isLazySound || survives(trip, Importing, graph);
}

/// An import takes four processes. It reads metadata in its own way, and may part a block from its address; all else it
/// does as a link does.
bool givesImporterMore(const Graph &graph) {
  bool found = false;
  graph.forEach(
      [&](NodeId node) { found |= graph.row(node).is(trait::Node) || graph.kind(node) == Kind::ConstBlockAddress; });
  return found;
}

} // namespace

void checkLink(RoundTrip &trip) {
  const Graph *graph = recordsToLink(trip, trip.shared<WrittenGraph>().unknown);
  trip.recogniseByModule();
  if (graph && checkLinking(trip, *graph) && hasSoundSummary(trip, *graph) && importerSurvived(trip, *graph))
    checkImporting(trip);
}

void checkLink(Exchange &trip) {
  if (trip.subject().release < Release{14})
    return trip.skip("before LLVM 14 the linker itself loses ifuncs and lists of arguments");
  if (trip.losses().upgradesOwnOutput)
    return trip.skip("the reader upgrades the written module, which a lazy link may leave for later");
  const Graph *graph = recordsToLink(trip, trip.unknown());
  if (!graph || !checkLinking(trip, *graph) || !givesImporterMore(*graph) || !hasSoundSummary(trip, *graph))
    return;
  if (const std::string why = whyNoSummary(*trip.subject().release, trip.printedInput().value_or("")); !why.empty())
    return trip.skip(why);
  if (const Answer imported = trip.ask(trip.bitcode(), {.step = Request::Step::Import}); !imported.offered())
    trip.skip(imported.message);
  else if (!imported.succeeded())
    trip.reportFailure(imported, "the functions are not imported", "import");
}

} // namespace bitwring::oracle
