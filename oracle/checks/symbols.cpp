// The `symbols` check: the table that linkers read says what the module says, both the one that is written and the one
// that came with the file. It goes by bytes alone, so one form serves every LLVM.
#include "oracle/check.h"
#include "oracle/exchange.h"
#include "oracle/module_assembly.h"
#include "oracle/thinlto/globals.h"
#include "oracle/thinlto/models.h"
#include "records/bitstream/damage.h"
#include "records/graph/attributes.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace bitwring::oracle {
namespace {

using namespace records;
using llvm::StringRef;

std::optional<SymbolTable> tableOf(std::string_view file) {
  const ModuleList list = findModules(file);
  return list.modules.empty() ? std::nullopt : readSymbolTable(list.modules.front());
}

/// The first name that the assembly both labels and makes global, and that the table does not define.
StringRef firstUnlisted(StringRef assembly, const SymbolTable &table) {
  llvm::StringSet<> labels;
  llvm::SmallVector<StringRef> statements, exported;
  llvm::SplitString(assembly, statements, ";\n");
  for (StringRef statement : statements)
    if (statement = statement.trim(); statement.consume_front(".globl") || statement.consume_front(".global"))
      exported.push_back(statement.trim());
    else if (statement.contains(':'))
      labels.insert(statement.split(':').first);
  for (const Symbol &symbol : table.symbols)
    if ((symbol.flags & Symbol::Undefined) == 0)
      labels.erase(symbol.name);
  const auto *unlisted = llvm::find_if(exported, [&](StringRef name) { return labels.contains(name); });
  return unlisted == exported.end() ? "" : *unlisted;
}

/// All that any function turns on.
std::string featuresOf(const Graph &graph) {
  llvm::SetVector<StringRef> features;
  for (const NodeId list : graph.children(graph.child(graph.module(), Kind::AttributeListsBlock))) {
    const AttributeSet set(graph, list);
    if (const ListedAttribute *stated = set.find(FunctionSlot, true, "target-features");
        stated && !stated->value.empty())
      for (const StringRef feature : llvm::split(graph.text(stated->value.front()), ','))
        if (feature.starts_with("+"))
          features.insert(feature);
  }
  return llvm::join(features, ",");
}

/// Assembly that does not parse has no symbols, so an assembler that is told the module's features is the witness.
void checkAssembly(Trip &trip, const Graph &graph, const SymbolTable &table) {
  const std::string assembly = assemblyOf(graph);
  if (firstUnlisted(assembly, table).empty())
    return;
  const Request request = {.step = Request::Step::Assemble,
                           .print = true,
                           .triple = settingOf(graph, Kind::Triple).str(),
                           .features = featuresOf(graph)};
  Answer assembled = trip.ask(assembly, request);
  if (const auto &findWitness = trip.parties().findWitness; !assembled.offered() && findWitness)
    if (const Implementation *witness = findWitness(trip.exemptions().release))
      assembled = trip.ask(*witness, assembly, request);
  if (!assembled.offered())
    return trip.skip("no llvm-mc can say whether the module's assembly is valid");
  if (const StringRef name = firstUnlisted(assembled.text, table); assembled.succeeded() && !name.empty())
    trip.report(request.features.empty() ? "assembly/missing" : "assembly/missing/with-features",
                "the module's assembly defines @" + name + ", which is not among the symbols");
}

void checkCarried(Trip &trip, const Differences &ofWritten) {
  const std::optional<SymbolTable> table = tableOf(trip.input());
  if (!table || !trip.inputIsWellFormed())
    return;
  // A linker of another release makes a table of its own, and may differ on what belongs in one.
  const bool isUnused =
      table->fault.empty() && releaseOfProducer("LLVM" + std::string(table->producer)) != trip.exemptions().release;
  const bool mayBeZeroed = StringRef(table->sourceFile).ends_with(StringRef("", 1));
  if (isUnused && !(mayBeZeroed && findMishap(trip.input())))
    return;
  for (const Difference &difference : holdToModule(*table, trip.inputRecords().graph))
    if (!ofWritten.has(difference.symptom))
      return trip.noteDamage(damagedSymbolTable(difference.message));
}

void check(Trip &trip) {
  const Graph *graph = trip.writtenGraph();
  if (!graph)
    return;
  Differences differences;
  if (const std::optional<SymbolTable> table = tableOf(trip.bitcode())) {
    differences = holdToModule(*table, *graph);
    // The table is made from the module in memory, so it differs from records that have lost something.
    for (const Difference &difference : differences)
      trip.report(difference.symptom, difference.message, {Cause::Kind::ModulesDiffer});
    checkAssembly(trip, *graph, *table);
  } else if (!settingOf(*graph, Kind::DataLayout).empty()) {
    // LLVM makes none without a layout, and leaves it to the linker where it meets an error.
    trip.skip("the writer gave the module no symbol table of a version that bitwring knows");
  }
  if (trip.options().readsCarriedTables && !trip.inputIsText())
    checkCarried(trip, differences);
}

} // namespace

void checkSymbols(RoundTrip &trip) { check(trip); }
void checkSymbols(Exchange &trip) { check(trip); }

} // namespace bitwring::oracle
