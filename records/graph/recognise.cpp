// Tells a module's dialect from its records, and sorts an old type table.
#include "records/graph/recognise.h"

#include "records/bitstream/cursor.h"
#include "records/bitstream/modules.h"

#include <unordered_map>

namespace bitwring::records {
namespace {

constexpr std::uint32_t OldTypeTable = 10;

/// 2.7 or 2.9, if the record has a code in one that it has not in the other.
std::optional<Dialect> tellByCode(BlockId block, std::uint32_t code) {
  for (const Kind kind :
       {Kind::MdOldNode, Kind::MdOldFunctionNode, Kind::MdNamed, Kind::Attachment, Kind::Call, Kind::DebugLoc})
    for (const Dialect dialect : {Dialect::Llvm27, Dialect::Llvm29})
      if (blockOf(kind) == block && numberInFile(dialect, kind) == code)
        return dialect;
  return std::nullopt;
}

} // namespace

Dialect dialectOf(std::string_view file, std::string_view blocks) {
  Cursor cursor(file, blocks);
  std::vector<std::uint64_t> operands;
  std::vector<BlockId> open;
  Dialect dialect = Dialect::Modern;
  for (Entry entry; cursor.next(entry, operands); operands.clear()) {
    if (entry.type == Entry::Type::EnterBlock) {
      open.push_back(static_cast<BlockId>(entry.code));
      if (open[0] != BlockId::Module)
        return Dialect::Modern;
    } else if (entry.type == Entry::Type::EndBlock) {
      open.pop_back();
    }
    if (entry.type != Entry::Type::Record || open.empty())
      continue;
    const BlockId block = open.back();
    if (hasOldTypeTable(dialect)) {
      if (const std::optional<Dialect> told = tellByCode(block, entry.code))
        return *told;
    } else if (open.size() == 1 && entry.code == codeOf(Kind::Version) && !operands.empty() && operands[0] != 0) {
      return Dialect::Modern;
    } else if (open.size() == 2 && block == static_cast<BlockId>(OldTypeTable)) {
      // Today this block holds attribute groups, whose one record has another code than the table's first.
      if (entry.code != codeOf(Kind::TypeCount) || dialect != Dialect::Modern)
        return Dialect::Modern;
      dialect = Dialect::Llvm27;
    } else if (open.size() == 2 && block == BlockId::Types) {
      const Row *row = findRow(block, entry.code, operands);
      if (!row || row->since > Release{3, 2})
        return Dialect::Modern;
      dialect = row->kind == Kind::TypeFunctionOld ? Dialect::Llvm30 : std::max(dialect, Dialect::Llvm32);
    } else if (block == BlockId::Function) {
      break;
    }
  }
  return dialect;
}

Dialect dialectOf(std::string_view file) {
  const ModuleList list = findModules(file);
  return list.modules.empty() ? Dialect::Modern : dialectOf(file, list.modules[0].blocks);
}

SortedTypes sortTypes(const Graph &graph, NodeId table) {
  SortedTypes sorted;
  std::unordered_map<NodeId, bool> finished;
  std::vector<std::pair<NodeId, std::size_t>> path;
  for (const NodeId root : graph.children(table)) {
    if (graph.row(root).defines == Space::Type && finished.emplace(root, false).second)
      path.emplace_back(root, 0);
    while (!path.empty()) {
      const auto [type, position] = path.back();
      if (position == graph.operands(type).size()) {
        finished[type] = true;
        sorted.types.push_back(type);
        path.pop_back();
        continue;
      }
      ++path.back().second;
      const NodeId part = graph.linkAt(type, position);
      if (graph.parent(part) != table || graph.kind(part) == Kind::TypeNamedStruct ||
          graph.kind(part) == Kind::TypeOpaque)
        continue;
      if (const auto [seen, first] = finished.emplace(part, false); first)
        path.emplace_back(part, 0);
      else if (!seen->second)
        sorted.endless = part;
    }
  }
  return sorted;
}

} // namespace bitwring::records
