// Adds an entry to named metadata that another program reads, in the shape that its contract gives or one step from it.
#include "fuzzers/mutators/support/mutation.h"
#include "records/contracts/contract.h"
#include "records/graph/describe.h"

namespace bitwring::mutators {
namespace {

/// None stands for null.
NodeId tupleOf(Mutation &m, const std::vector<NodeId> &operands) {
  const bool old = m.graph.dialect != Dialect::Modern;
  Givens givens;
  for (const NodeId operand : operands) {
    if (old)
      givens.emplace_back(FieldId::Types, m.type(operand == None ? Kind::TypeVoid : Kind::TypeMetadata));
    givens.emplace_back(FieldId::Operands, operand);
  }
  return m.place(m.make(rowOf(old ? Kind::MdOldNode : Kind::MdTuple), givens));
}

std::string textFor(Mutation &m, const Contract &contract, const Cell &cell) {
  constexpr std::string_view OddNumbers[] = {"", "-1", "4294967295", "4294967296", "0x10", "1 "};
  if (cell.is == Cell::Is::Number)
    return m.random.oneIn(5) ? std::string(OddNumbers[m.random.below(std::size(OddNumbers))])
                             : std::to_string(m.random.below(std::uint64_t{4} << cell.bits.size()));
  if (cell.names && !m.random.oneIn(5))
    return std::string(nameOfGlobal(m.graph, m.pickKind(*cell.names)));
  std::vector<std::string_view> words = {"", cell.name};
  for (const Setting &setting : contract.settings) {
    words.insert(words.end(), setting.words.begin(), setting.words.end());
    words.push_back(setting.opposite);
  }
  return std::string(words[m.random.below(words.size())]);
}

NodeId entryOf(Mutation &m, const Contract &contract, std::span<const Cell> cells) {
  std::vector<NodeId> operands;
  for (const Cell &cell : cells)
    operands.push_back(cell.is == Cell::Is::Node ? entryOf(m, contract, cell.inner)
                                                 : m.metadataString(textFor(m, contract, cell)));
  const std::size_t position = m.random.below(operands.size());
  if (m.random.oneIn(4))
    operands[position] = m.random.oneIn(2) ? None : tupleOf(m, {});
  else if (m.random.oneIn(3))
    operands.resize(m.random.oneIn(2) ? position : operands.size() + 1, operands[0]);
  return tupleOf(m, operands);
}

} // namespace

bool bendContract(Mutation &m) {
  const Contract &contract = contracts()[m.random.below(contracts().size())];
  const ContractList &list = contract.lists[m.random.below(contract.lists.size())];
  const NodeId named = m.pick([&](NodeId node) {
    return m.graph.kind(node) == Kind::MdNamed && m.graph.textOf(node, FieldId::Name) == list.key;
  });
  if (const auto operands = m.graph.operands(named); operands.size() > 1 && m.random.oneIn(4))
    m.graph.setOperands(named, operands.first(1 + m.random.below(operands.size() - 1)));
  else
    m.addNamed(list.key, entryOf(m, contract, list.cells));
  return true;
}

} // namespace bitwring::mutators
