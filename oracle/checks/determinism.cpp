// The `determinism` check: copies of M that lie elsewhere in memory are written as the same bytes.
#include "oracle/check.h"
#include "oracle/exchange.h"
#include "oracle/heap.h"
#include "oracle/module_assembly.h"
#include "records/bitstream/stream.h"
#include "records/graph/link.h"
#include "records/random.h"
#include "records/schema/schema.h"

#include "llvm/IR/Module.h"

#include <algorithm>
#include <memory>
#include <vector>

namespace bitwring::oracle {
namespace {

struct Place {
  std::string symptom;
  std::uint64_t bit = 0;
};

/// The first record that differs, other than those that say where later ones are.
Place firstDifference(std::string_view one, std::string_view other) {
  using records::Entry;
  const records::Stream expected = records::decode(one).stream, actual = records::decode(other).stream;
  std::vector<std::uint32_t> open;
  for (const auto &[entry, mate] : llvm::zip(expected.entries, actual.entries)) {
    const records::Row *row = nullptr;
    bool same = entry.type == mate.type && entry.code == mate.code;
    if (entry.type == Entry::Type::Record && !open.empty()) {
      row = records::findRow(records::BlockId(open.back()), entry.code, expected.operands(entry));
      bool isOffset = row && !row->fields.empty() && row->fields.front().role == records::Role::Offset;
      same &=
          isOffset || (std::ranges::equal(expected.operands(entry), actual.operands(mate)) &&
                       entry.hasBlob == mate.hasBlob && (!entry.hasBlob || expected.blob(entry) == actual.blob(mate)));
    }
    if (!same) {
      // Records in another order differ at whichever comes first, so only the module's own block names one.
      const records::Row *block = open.empty() ? nullptr : records::findBlockRow(open.back());
      std::string symptom(block ? block->name : "file");
      if (row && records::BlockId(open.back()) == records::BlockId::Module)
        symptom += "/" + std::string(row->name);
      return {symptom, entry.bit};
    }
    if (entry.type == Entry::Type::EnterBlock)
      open.push_back(entry.code);
    else if (entry.type == Entry::Type::EndBlock && !open.empty())
      open.pop_back();
  }
  return {"encoding", 8 * std::uint64_t(std::ranges::mismatch(one, other).in1 - one.begin())};
}

std::vector<std::string> functionsOf(std::string_view bitcode) {
  const records::Graph graph = records::link(bitcode).graph;
  std::vector<std::string> names;
  for (const records::NodeId node : graph.children(graph.module()))
    if (graph.kind(node) == records::Kind::Function)
      names.emplace_back(graph.textOf(node, records::FieldId::Name));
  return names;
}

/// The reader is known to declare the successors of old intrinsics in the order of addresses.
bool ordersIntrinsicsOtherwise(std::string_view one, std::string_view other) {
  return llvm::any_of(llvm::zip(functionsOf(one), functionsOf(other)), [](const auto &pair) {
    const auto &[function, mate] = pair;
    return function.starts_with("llvm.") && mate.starts_with("llvm.") && function != mate;
  });
}

/// `writeAgain` gives nothing where it has reported a failure.
void compareWritings(Trip &trip, bool parsesAssembly, llvm::function_ref<std::optional<std::string>()> writeAgain) {
  // Two things in the order of their addresses fall alike half the time, and a small module may have only two. Assembly
  // is rare enough to try harder on, and LLVM's tables of its symbols are small.
  constexpr std::size_t SmallModule = 8 << 10;
  for (int attempts = parsesAssembly ? 12 : trip.bitcode().size() < SmallModule ? 2 : 1; attempts > 0; --attempts) {
    const std::optional<std::string> again = writeAgain();
    if (again == trip.bitcode())
      continue;
    if (!again)
      return;
    Place place = firstDifference(trip.bitcode(), *again);
    std::string_view symbolTable = records::findBlockRow(std::uint64_t(records::BlockId::SymbolTable))->name;
    if (parsesAssembly && place.symptom == symbolTable)
      place.symptom += "/module-assembly";
    if (!trip.inputIsText() && ordersIntrinsicsOtherwise(trip.bitcode(), *again))
      place.symptom = "upgraded-intrinsics";
    return trip.report(place.symptom, "two runs of the writer gave different bytes, from the record at bit " +
                                          llvm::Twine(place.bit) + " on");
  }
}

} // namespace

void checkDeterminism(RoundTrip &trip) {
  if (const std::string why = assemblyHazard(trip.original()); !why.empty())
    trip.skip("the symbol table was left out: " + why);
  records::Random random(trip.result().writtenHash);
  Ballast ballast;
  compareWritings(trip, !trip.original().getModuleInlineAsm().empty() && canParseAssembly(trip.original()), [&] {
    riddleHeap(random, ballast);
    return trip.write(*trip.readInputAgain());
  });
}

void checkDeterminism(Exchange &trip) {
  if (trip.bitcode().empty())
    return trip.skip(trip.subject().name + " writes nothing for this input");
  if (!trip.has(Needs::VerifiedReread))
    return trip.skip("the written module is not read back");
  const bool hasAssembly = trip.inputIsText() ? llvm::StringRef(trip.input()).contains("module asm")
                                              : !assemblyOf(trip.inputRecords().graph).empty();
  compareWritings(trip, hasAssembly, [&]() -> std::optional<std::string> {
    Answer again = trip.ask(trip.input(), {.write = true, .riddleHeap = true});
    if (again.succeeded())
      return std::move(again.bitcode);
    if (trip.inputIsText() && again.stage == "read" && trip.subject().has(offer::IsLlvm))
      trip.skip("LLVM's parser, which is not under test, took the text only once");
    else
      trip.reportFailure(again, "a second run refuses what the first took");
    return std::nullopt;
  });
}

} // namespace bitwring::oracle
