// The `split` check: the two modules that the ThinLTO writer makes of a unit with type metadata can be read, verify,
// and together define and need what the module did.
#include "oracle/check.h"
#include "oracle/exchange.h"
#include "oracle/known/screens.h"
#include "oracle/summary_input.h"
#include "oracle/thinlto/models.h"
#include "records/edits/builder.h"
#include "records/graph/encode.h"

namespace bitwring::oracle {
namespace {

using namespace records;

bool hasTypeMetadata(const Graph &graph) {
  bool found = false;
  graph.forEach([&](NodeId node) {
    if (graph.row(node).is(trait::Annotation) && !graph.find(node, FieldId::Instruction))
      for (const Operand &operand : graph.operands(node))
        found |= graph.kind(operand.node()) == Kind::MdKind && graph.textOf(operand.node(), FieldId::Name) == "type";
  });
  return found;
}

/// `opt` and the writer add these flags, and a module may have each only once.
std::optional<std::string> withoutOwnFlags(std::string_view bitcode, Graph graph) {
  bool isEdited = false;
  graph.forEach([&](NodeId node) {
    const std::string_view text = graph.kind(node) == Kind::MdString ? graph.textOf(node, FieldId::Text) : "";
    if (text != "EnableSplitLTOUnit" && text != "ThinLTO")
      return;
    Builder builder(graph);
    builder.set(node, {FieldId::Text, builder.text("was " + std::string(text))});
    isEdited = true;
  });
  return isEdited ? encode(graph) : std::string(bitcode);
}

void checkSplitting(Trip &trip, std::string_view bitcode, const Graph &whole) {
  const std::optional<std::string> input = withoutOwnFlags(bitcode, whole);
  if (!input)
    return trip.skip("the module's records cannot be encoded again");
  const Answer split = trip.ask(*input, {.step = Request::Step::Split, .write = true});
  if (!split.offered())
    return trip.skip(split.message);
  if (!split.succeeded())
    return trip.reportFailure(split, "the module is not split");

  std::vector<Graph> halves;
  for (const ModuleExtent &half : findModules(split.bitcode).modules) {
    const std::string file = extractModule(half), title = halves.empty() ? "the first half" : "the second half";
    if (const Answer read = trip.ask(file, {}); !read.isValid())
      return trip.reportFailure(read, title + " of the split module is not read back", "half");
    Linked linked = link(file);
    if (!linked.ok())
      return trip.skip("the records of " + title + " do not link");
    const Graph &graph = halves.emplace_back(std::move(linked.graph));
    for (const Difference &difference : holdSummaryToModule(graph))
      trip.report("summary/" + difference.symptom, "in " + title + ", " + difference.message,
                  {Cause::Kind::WriterAtFault});
    if (const std::optional<SymbolTable> table = readSymbolTable(half))
      for (const Difference &difference : holdToModule(*table, graph))
        trip.report("symbols/" + difference.symptom, "in " + title + ", " + difference.message,
                    {Cause::Kind::WriterAtFault});
  }
  for (const Difference &difference : holdToWhole(halves, whole))
    trip.report(difference.symptom, difference.message, {Cause::Kind::ModulesDiffer});
}

} // namespace

void checkSplit(RoundTrip &trip) {
  const Graph *graph = trip.writtenGraph();
  if (!graph || !hasTypeMetadata(*graph) || !survives(trip, Analysis, *graph))
    return;
  trip.recogniseByModule();
  if (!needsPreparing(trip.original()))
    return checkSplitting(trip, trip.bitcode(), *graph);
  const std::string prepared = trip.write(*preparedCopy(trip, /*keepIFuncs=*/true));
  checkSplitting(trip, prepared, link(prepared).graph);
}

void checkSplit(Exchange &trip) {
  const Graph *graph = trip.writtenGraph();
  if (!graph || !hasTypeMetadata(*graph) || !survives(trip, Analysis, *graph))
    return;
  if (const std::string why = whyNoSummary(*trip.subject().release, trip.printedInput().value_or("")); !why.empty())
    return trip.skip(why);
  checkSplitting(trip, trip.bitcode(), *graph);
}

} // namespace bitwring::oracle
