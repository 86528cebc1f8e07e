// Lays out a new record's operands by its row, and knows in what order a reader needs the parts of a module.
#include "records/edits/builder.h"

#include "records/bitstream/bits.h"
#include "records/edits/facts.h"

#include <algorithm>
#include <unordered_set>

namespace bitwring::records {
namespace {

constexpr int Anywhere = -1;

/// Within a block, a reader needs what has a lower rank first.
int rankOf(const Row &row) {
  switch (row.kind) {
    // clang-format off
  case Kind::Argument: case Kind::Version: case Kind::MdString: case Kind::MdStringOld: return 0;
  case Kind::TypesBlock: return 1;
  case Kind::AttributeGroupsBlock: return 2;
  case Kind::AttributeListsBlock: return 3;
  case Kind::Triple: case Kind::DataLayout: case Kind::ModuleAsm: case Kind::SourceFilename: return 4;
  case Kind::Comdat: case Kind::SectionName: case Kind::GcName: return 5;
  case Kind::ConstantsBlock: return 7;
  case Kind::MetadataKindsBlock: return 8;
  case Kind::MetadataBlock: return 9;
  case Kind::BasicBlock: case Kind::DIArgList: return 10;
  case Kind::BundleTagsBlock: case Kind::MdNamed: return 11;
  case Kind::SyncScopesBlock: case Kind::GlobalAttachment: return 12;
  case Kind::FunctionBlock: return 13;
    // clang-format on
  default:
    return row.is(trait::Global) ? 6 : row.defines == Space::Metadata ? 1 : Anywhere;
  }
}

void insertByRank(Graph &graph, NodeId block, NodeId node) {
  const int rank = rankOf(graph.row(node));
  const std::span<const NodeId> siblings = graph.children(block);
  const auto ranked = [&](NodeId sibling) { return rankOf(graph.row(sibling)); };
  // Another producer's order may differ, so what is alike counts for more than what should follow. A string is the
  // exception: old files have them all over the block, and any node may come to use a new one.
  auto position = std::find_if(siblings.rbegin(), siblings.rend(), [&](NodeId s) { return ranked(s) == rank; }).base();
  if (rank == Anywhere)
    position = siblings.end();
  else if (position == siblings.begin() || graph.row(node).is(trait::String))
    position = std::ranges::find_if(siblings, [&](NodeId sibling) { return ranked(sibling) > rank; });
  graph.insert(block, position - siblings.begin(), node);
}

bool holds(const Graph &graph, const Condition &condition, std::span<const Operand> earlier) {
  const auto found = std::ranges::find(earlier, condition.field, &Operand::field);
  const std::uint64_t value = found == earlier.end() ? 0 : found->number();
  switch (condition.test) {
  case Condition::Test::BitsSet:
    return (value & condition.value) != 0;
  case Condition::Test::BitsClear:
    return (value & condition.value) == 0;
  case Condition::Test::StringTable:
    return graph.version() >= 2;
  case Condition::Test::NoStringTable:
    return graph.version() < 2;
  default:
    return true;
  }
}

/// The child of a block that has this kind and this text in its first text field.
NodeId childWithText(const Graph &graph, NodeId block, Kind kind, std::string_view text) {
  for (const NodeId node : graph.children(block))
    if (graph.kind(node) == kind && firstText(graph, node) == text)
      return node;
  return NodeId::None;
}

} // namespace

TypeIndex &Builder::types() {
  if (typeIndex)
    return *typeIndex;
  typeIndex.emplace(graph);
  // The index goes by the pointers that it has seen, and an old module may have none yet.
  if (release() < Release{15})
    typeIndex->get(Kind::TypeTypedPointer, {Operand::makeLink(0, typeIndex->integer(8))});
  return *typeIndex;
}

Release Builder::release() {
  if (!knownRelease)
    knownRelease = releaseOfProducer(graph.producer());
  if (!knownRelease) {
    Release newest = graph.version() >= 2 ? Release{5} : OldestRelease;
    graph.forEach([&](NodeId node) {
      // Opaque pointers were an experiment, and the records that go with them unfinished, until 15.
      newest = std::max(newest, graph.kind(node) == Kind::TypePointer ? Release{15} : graph.row(node).since);
      if (!graph.operands(node).empty())
        newest = std::max(newest, graph.field(node, graph.operands(node).back()).since);
    });
    knownRelease = newest;
  }
  return *knownRelease;
}

bool Builder::hasTypedPointers() { return graph.kind(pointerType(integerType(8))) == Kind::TypeTypedPointer; }

std::vector<Operand> Builder::arrange(const Row &row, const Givens &givens) {
  // A node or a global has every field that its writer knows. Other records end where they have no more to say.
  const bool isFull = row.is(trait::Node | trait::Global | trait::Trailer);
  std::vector<Operand> operands;
  std::size_t needed = 0;
  const auto push = [&](Operand operand, std::size_t field) {
    operand.setField(field);
    operands.push_back(operand);
  };
  for (std::size_t i = 0; i < row.fields.size(); ++i) {
    const Field &field = row.fields[i];
    const std::size_t first = i, before = operands.size();
    i += std::max<std::size_t>(field.group, 1) - 1;
    if (!holds(graph, field.condition, operands))
      continue;
    for (const Given &given : givens)
      for (std::size_t member = first; member <= i; ++member)
        if (row.fields[member].id == given.field)
          push(given.operand, member);

    const bool isGiven = operands.size() > before;
    if (!isGiven && field.group == 0)
      push(field.role == Role::Text ? text({})
           : field.role == Role::Id ? Operand::makeLink(0, NodeId::None)
                                    : Operand::makeNumber(0, 0),
           i);
    if (field.countedBy)
      std::ranges::find(operands, *field.countedBy, &Operand::field)
          ->setNumber((operands.size() - before) / field.group);
    if (isGiven || !field.optional || (isFull && field.since <= release()))
      needed = operands.size();
  }
  operands.erase(operands.begin() + needed, operands.end());
  return operands;
}

NodeId Builder::make(const Row &row, const Givens &givens, NodeId type) {
  const NodeId node = graph.add(row, arrange(row, givens), type);
  if (type == NodeId::None && row.defines == Space::Value && row.is(trait::Instruction | trait::Global))
    graph.setType(node, types().resultType(node));
  return node;
}

NodeId Builder::make(Kind kind, const Givens &givens, NodeId type) {
  const std::span<const Row> candidates = rowsOf(kind);
  const auto written = candidates.size() == 1
                           ? candidates.end()
                           : std::ranges::find_if(candidates, [&](const Row &row) { return writes(row); });
  return make(written == candidates.end() ? candidates.front() : *written, givens, type);
}

void Builder::remake(NodeId node, const Row &row, const Givens &givens) {
  graph.setOperands(node, arrange(row, givens));
  graph.setRow(node, row);
}

Givens Builder::givensOf(NodeId node) const {
  Givens givens;
  for (const Operand &operand : graph.operands(node))
    givens.emplace_back(graph.field(node, operand).id, operand);
  return givens;
}

void Builder::set(NodeId node, const Given &given) {
  if (Operand *present = graph.find(node, given.field)) {
    const std::uint8_t field = present->field();
    *present = given.operand;
    present->setField(field);
  } else {
    extend(node, {given});
  }
}

void Builder::extend(NodeId node, const Givens &givens) {
  Givens all = givensOf(node);
  all.insert(all.end(), givens.begin(), givens.end());
  remake(node, graph.row(node), all);
}

NodeId Builder::block(NodeId parent, Kind kind) {
  NodeId found = graph.child(parent, kind);
  if (found == NodeId::None)
    insertByRank(graph, parent, found = graph.add(kind, {}));
  return found;
}

NodeId Builder::place(NodeId node, NodeId body) {
  const Kind kind = graph.kind(node);
  NodeId home = body == NodeId::None ? graph.module() : body;
  if (!isBlock(kind) && blockOf(kind) != BlockId::Module && blockOf(kind) != BlockId::Function)
    home = block(home, kindOfBlock(blockOf(kind)));
  graph.remove(node);
  insertByRank(graph, home, node);
  return node;
}

NodeId Builder::placeBefore(NodeId instruction, NodeId node) {
  const NodeId body = graph.parent(instruction);
  graph.insert(body, extentOf(graph, instruction).first, node);
  return node;
}

NodeId Builder::placeAfter(NodeId instruction, NodeId node) {
  const NodeId body = graph.parent(instruction);
  graph.insert(body, extentOf(graph, instruction).second, node);
  return node;
}

bool Builder::hoist(NodeId node) {
  std::vector<NodeId> needed;
  std::unordered_set<NodeId> seen;
  const auto need = [&](NodeId target) {
    if (graph.enclosingBody(target) != NodeId::None && graph.kind(target) != Kind::BasicBlock &&
        seen.insert(target).second)
      needed.push_back(target);
  };
  need(node);
  for (std::size_t next = 0; next < needed.size(); ++next) {
    if (isLocal(graph, needed[next]) || graph.kind(needed[next]) == Kind::DIArgList)
      return false;
    for (const Operand &operand : graph.operands(needed[next]))
      need(operand.node());
  }
  std::for_each(needed.rbegin(), needed.rend(), [&](NodeId moved) { place(moved); });
  return true;
}

NodeId Builder::type(Kind kind, const Givens &givens) {
  TypeIndex &known = types();
  const NodeId node = make(kind, givens);
  known.note(node);
  return graph.type(node);
}

NodeId Builder::constant(NodeId type) {
  const Kind kind = graph.kind(type);
  if (type == NodeId::None || kind == Kind::TypeVoid || kind == Kind::TypeLabel || kind == Kind::TypeMetadata ||
      graph.row(type).is(trait::FunctionType))
    return NodeId::None;
  const Kind plainest = isPlain(graph, type) || kind == Kind::TypeToken ? Kind::ConstNull : Kind::ConstUndef;
  for (const NodeId node : graph.children(graph.child(graph.module(), Kind::ConstantsBlock)))
    if (graph.kind(node) == plainest && sameType(graph, graph.type(node), type))
      return node;
  return place(graph.add(plainest, {}, type));
}

NodeId Builder::integer(NodeId type, std::int64_t value) {
  if (value == 0)
    return constant(type);
  return place(make(scalarBits(graph, type) > 64 ? Kind::ConstWideInteger : Kind::ConstInteger,
                    {{FieldId::Value, packSigned(value)}, {FieldId::Words, packSigned(value)}}, type));
}

NodeId Builder::metadataString(std::string_view bytes) {
  const Kind kind = writes(rowOf(Kind::MdString)) ? Kind::MdString : Kind::MdStringOld;
  const NodeId found = childWithText(graph, graph.child(graph.module(), Kind::MetadataBlock), kind, bytes);
  return found != NodeId::None ? found : place(make(kind, {{FieldId::Text, text(bytes)}}));
}

NodeId Builder::metadataValue(NodeId value) {
  const NodeId node = make(Kind::MdValue, {{FieldId::Type, graph.type(value)}, {FieldId::Value, value}});
  return place(node, hoist(value) ? NodeId::None : graph.enclosingBody(value));
}

NodeId Builder::tableEntry(Kind kind, std::string_view name) {
  if (kind == Kind::MdKind && !writes(rowOf(kind)))
    kind = Kind::MdKindOld;
  for (const NodeId block : graph.children(graph.module()))
    if (graph.kind(block) == kindOfBlock(blockOf(kind)))
      if (const NodeId found = childWithText(graph, block, kind, name); found != NodeId::None)
        return found;
  if (const NodeId found = childWithText(graph, graph.module(), kind, name); found != NodeId::None)
    return found;
  // A reader takes the first two scopes for these, whatever the table says.
  if (kind == Kind::SyncScope && graph.children(block(graph.module(), Kind::SyncScopesBlock)).empty()) {
    place(make(kind, {{FieldId::Name, text("singlethread")}}));
    place(make(kind));
    return tableEntry(kind, name);
  }
  return place(make(kind, {{FieldId::Name, text(name)}}));
}

void Builder::addNamed(std::string_view name, NodeId node) {
  const NodeId named = childWithText(graph, block(graph.module(), Kind::MetadataBlock), Kind::MdNamed, name);
  if (named == NodeId::None)
    place(make(Kind::MdNamed, {{FieldId::Name, text(name)}, {FieldId::Operands, node}}));
  else
    extend(named, {{FieldId::Operands, node}});
}

void Builder::addUnit(NodeId unit) {
  addNamed("llvm.dbg.cu", unit);
  if (hasDebugVersion(graph))
    return;
  constexpr std::int64_t Warning = 2, Version = 3;
  const auto number = [&](std::int64_t value) { return metadataValue(integer(integerType(32), value)); };
  const Givens flag{{FieldId::Operands, number(Warning)},
                    {FieldId::Operands, metadataString(DebugVersionKey)},
                    {FieldId::Operands, number(Version)}};
  addNamed("llvm.module.flags", place(make(Kind::MdTuple, flag)));
}

} // namespace bitwring::records
