// Finds modules with the records that are aimed at, and tells whether an edit has touched one.
#include "fuzzers/mutators/aim.h"

#include "fuzzers/mutators/mutate.h"
#include "records/random.h"

#include <algorithm>

namespace bitwring::mutators {
namespace {

using namespace records;

/// Enough for a form that one mutator gives one record of one seed.
constexpr unsigned MutantsToSearch = 20000;

std::uint64_t hashOfRecord(const Graph &graph, NodeId node) {
  std::uint64_t hash = graph.row(node).index;
  for (const Operand &operand : graph.operands(node))
    hash = scramble(hash + operand.field()) +
           (operand.is() == Operand::Is::Text ? std::hash<std::string_view>()(graph.text(operand)) : operand.number());
  return scramble(hash);
}

} // namespace

RowSet rowsNamed(std::string_view name) {
  RowSet named;
  for (const Row &row : rows())
    named[row.index] = row.name == name && !isBlock(row.kind);
  return named;
}

RowSet rowsOf(const Stream &stream) {
  RowSet found;
  std::vector<BlockId> open{BlockId::File};
  for (const Entry &entry : stream.entries)
    if (entry.type == Entry::Type::EnterBlock)
      open.push_back(BlockId(entry.code));
    else if (entry.type == Entry::Type::EndBlock && open.size() > 1)
      open.pop_back();
    else if (entry.type == Entry::Type::Record)
      if (const Row *row = findRow(open.back(), entry.code, stream.operands(entry)))
        found.set(row->index);
  return found;
}

Aim::Aim(const RowSet &wanted, std::span<const std::string_view> seeds) : rows(wanted) {
  Mutagen mutagen;
  const auto consider = [&](std::string_view module, const RowSet &sought) {
    RowSet has;
    for (const std::uint16_t row : mutagen.rowsIn(module))
      has[row] = sought[row];
    if (has.any()) {
      seen |= has;
      found.emplace_back(module);
    }
  };
  for (const std::string_view seed : seeds)
    consider(seed, rows);
  RowSet missing;
  for (const Row &row : records::rows())
    missing[row.index] = rows[row.index] && (seen & rowsNamed(row.name)).none();
  for (unsigned tries = 0; tries < MutantsToSearch && !seeds.empty() && (missing & ~seen).any(); ++tries)
    if (const std::optional<Mutant> mutant = mutagen.mutate(seeds[tries % seeds.size()], {.seed = tries}))
      consider(mutant->bytes, missing);
}

bool Aim::isIn(const Graph &graph) const {
  bool has = false;
  graph.forEach([&](NodeId node) { has |= isAt(graph.row(node)); });
  return has;
}

std::uint64_t Aim::fingerprint(const Graph &graph) const {
  std::uint64_t hash = 0;
  graph.forEach([&](NodeId node) {
    const bool isAimed = isAt(graph.row(node));
    if (isAimed)
      hash = scramble(hash + hashOfRecord(graph, node) + index(node));
    for (const Operand &operand : graph.operands(node))
      if (operand.isLink() && (isAimed || isAt(graph.row(operand.node()))))
        hash = scramble(hash + hashOfRecord(graph, operand.node()) + index(node));
  });
  return hash;
}

} // namespace bitwring::mutators
