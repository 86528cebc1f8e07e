// The `determinism` check: copies of M that lie elsewhere in memory are written as the same bytes.
#include "oracle/check.h"
#include "records/bitstream/stream.h"
#include "records/random.h"
#include "records/schema/schema.h"

#include "llvm/IR/Module.h"

#include <algorithm>
#include <memory>
#include <vector>

namespace bitwring::oracle {
namespace {

using Blocks = std::vector<std::unique_ptr<char[]>>;

/// Leaves holes of the sizes that LLVM asks for, freed in a shuffled order, so that the next module's objects lie in
/// another order and at other distances. The blocks returned keep the holes apart.
Blocks riddleHeap(records::Random &random) {
  constexpr std::size_t Small = 192, Slabs = 8;
  Blocks blocks;
  blocks.reserve(Small + Slabs);
  for (std::size_t count = 0; count < Small + Slabs; ++count)
    blocks.emplace_back(new char[count < Small ? random.between(16, 192) : random.between(4096, 8192)]);
  random.shuffle(blocks);
  blocks.resize(blocks.size() / 4);
  return blocks;
}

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

/// The reader is known to declare the successors of old intrinsics in the order of addresses.
bool ordersIntrinsicsOtherwise(const llvm::Module &one, const llvm::Module &other) {
  return llvm::any_of(llvm::zip(one, other), [](const auto &pair) {
    const auto &[function, mate] = pair;
    return function.isIntrinsic() && mate.isIntrinsic() && function.getName() != mate.getName();
  });
}

} // namespace

void checkDeterminism(RoundTrip &trip) {
  // Two things in the order of their addresses fall alike half the time, and a small module may have only two. Assembly
  // is rare enough to try harder on, and LLVM's tables of its symbols are small.
  constexpr std::size_t SmallModule = 8 << 10;
  bool parsesAssembly = !trip.original().getModuleInlineAsm().empty() && canParseAssembly(trip.original());
  if (const std::string why = assemblyHazard(trip.original()); !why.empty())
    trip.skip("the symbol table was left out: " + why);
  records::Random random(trip.result().writtenHash);
  std::vector<Blocks> ballast;
  for (int attempts = parsesAssembly ? 12 : trip.bitcode().size() < SmallModule ? 2 : 1; attempts > 0; --attempts) {
    ballast.push_back(riddleHeap(random));
    const LoadedModule copy = trip.readInputAgain();
    std::string again = trip.write(*copy);
    if (again == trip.bitcode())
      continue;
    Place place = firstDifference(trip.bitcode(), again);
    std::string_view symbolTable = records::findBlockRow(std::uint64_t(records::BlockId::SymbolTable))->name;
    if (parsesAssembly && place.symptom == symbolTable)
      place.symptom += "/module-assembly";
    if (!trip.inputIsText() && ordersIntrinsicsOtherwise(trip.original(), *copy))
      place.symptom = "upgraded-intrinsics";
    trip.report(place.symptom, "the same module was written twice, and the bytes differ from the record at bit " +
                                   llvm::Twine(place.bit) + " on");
    return;
  }
}

} // namespace bitwring::oracle
