// Settles what each id stands for. Globals, arguments, blocks and instructions pair by position (see walk_module.cpp).
// Types, constants, attributes and metadata pair with whatever their first user has in that operand.
#include "oracle/record_vs_module/walk.h"

#include "records/graph/describe.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"

#include <bit>

namespace bitwring::oracle {
namespace walk {
namespace {

using namespace llvm;
using records::Operand;

template <typename T> const T &as(Object object) { return *static_cast<const T *>(object.address); }

/// Which of the reader's stand-ins for a later definition this is, if any.
std::string_view standIn(Object object) {
  if (!object.address)
    return {};
  if (object.space == Space::Metadata) {
    const auto *node = dyn_cast<MDNode>(&as<Metadata>(object));
    if (node && !node->isResolved())
      return node->isTemporary() ? "temporary-node" : "unresolved-node";
    return isa<DistinctMDOperandPlaceholder>(as<Metadata>(object)) ? "operand-placeholder" : "";
  }
  if (object.space == Space::Block)
    return cast<BasicBlock>(as<Value>(object)).getParent() ? "" : "block-placeholder";
  if (object.space != Space::Value)
    return {};
  const auto *argument = dyn_cast<Argument>(&as<Value>(object));
  if (argument && !argument->getParent())
    return "value-placeholder";
  return as<Value>(object).getValueID() > unsigned{Value::InstructionVal} + Instruction::OtherOpsEnd
             ? "constant-placeholder"
             : "";
}

/// For a type, a constant or metadata.
Kind kindOfObject(Object object) {
  return object.space == Space::Type       ? kindOf(as<Type>(object))
         : object.space == Space::Value    ? bindings::kindOfConstant(as<Value>(object))
         : object.space == Space::Metadata ? kindOf(as<Metadata>(object))
                                           : Kind::UnknownRecord;
}

/// Whether a node could stand for the object, going by its kind and, for a string, its text.
bool resembles(const records::Graph &graph, NodeId node, Object object) {
  if (object.space == Space::Value &&
      (isa<GlobalValue>(as<Value>(object)) || !isa<Constant, InlineAsm>(as<Value>(object))))
    return false;
  const Kind kind = kindOfObject(object);
  if (kind == Kind::MdString)
    return graph.row(node).is(records::trait::String) &&
           graph.textOf(node, FieldId::Text) == std::string_view(cast<MDString>(as<Metadata>(object)).getString());
  if (kind == Kind::MdTuple)
    return graph.row(node).is(records::trait::Tuple);
  return kind == Kind::UnknownRecord || kind == graph.kind(node);
}

bool pairsByPosition(const records::Row &row) {
  return row.is(records::trait::Global) || (blockOf(row.kind) == records::BlockId::Function);
}

} // namespace

Walk::Walk(const records::Graph &file, const Module &inMemory) : graph(file), module(inMemory), disputed(file.size()) {
  result.objects.resize(graph.size());
  pending.reserve(64);
}

Pairing Walk::run() && {
  pairGlobals();
  for (const NodeId node : graph.children(graph.module()))
    if (graph.kind(node) == Kind::FunctionBlock)
      pairBody(node);
  expectModule();
  for (const NodeId body : bodies)
    expectBody(body, cast<Function>(*object<Value>(body)));
  drain();
  for (std::size_t i = 0; i < forward.size(); ++i) {
    settle(Use(forward[i]));
    drain();
  }
  pairUnusedValueRecords();
  // Anything else that is wrong can make uniqued things equal that were not.
  if (result.mismatches.empty() && !duplicates.empty()) {
    result.mismatches = std::move(duplicates);
    doubtMetadata();
  }
  return std::move(result);
}

void Walk::follow(NodeId user, std::string_view field, const Operand &operand, Object object) {
  if (operand.isLink() && objectOf(operand.node()) == object.address && object.address)
    return;
  if (operand.is() == Operand::Is::Null && !object.address)
    return;
  const Use use{user, field, operand, object};
  if (!operand.isLink() || !object.address)
    reject(use);
  else
    (operand.forward() ? forward : pending).push_back(use);
}

void Walk::drain() {
  while (!pending.empty()) {
    const Use use = pending.back();
    pending.pop_back();
    settle(use);
  }
}

void Walk::settle(const Use &use) {
  const NodeId node = use.operand.node();
  if (objectOf(node) == use.object.address || disputed[index(node)])
    return;
  if (const std::string_view sort = standIn(use.object); !sort.empty()) {
    mismatch(use.user, sort, describeNode(graph, node), "the reader's stand-in for it", RecordMismatch::Is::Leftover,
             use.object.address);
    return;
  }
  if (!objectOf(node) && pairsByPosition(graph.row(node)))
    return; // Its function or the list of globals did not pair, which has been noted.
  if (objectOf(node) || graph.row(node).defines != use.object.space || !resembles(graph, node, use.object))
    return reject(use);

  objectOf(node) = use.object.address;
  const std::size_t uses = pending.size(), forwardUses = forward.size();
  const std::size_t before = mismatchCount, noted = result.mismatches.size();
  expectContents(node, use.object);
  if (mismatchCount != before) {
    // The object may be the wrong one altogether, and then so are its operands.
    disputed[index(node)] = true;
    pending.erase(pending.begin() + uses, pending.end());
    forward.erase(forward.begin() + forwardUses, forward.end());
    for (RecordMismatch &found :
         std::span(result.mismatches).subspan(use.operand.forward() ? noted : result.mismatches.size())) {
      found.forwardUser = use.user;
      found.forwardField = use.field;
    }
    return;
  }

  // Each function numbers its own constants again, and one set of attributes makes a group for each slot.
  const NodeId other = std::exchange(nodes[use.object.address], node);
  if (other == NodeId::None || use.object.space == Space::AttributeGroup || duplicates.size() >= Pairing::MaxMismatches)
    return;
  const NodeId body = graph.enclosingBody(node), otherBody = graph.enclosingBody(other);
  if (body == otherBody || body == NodeId::None || otherBody == NodeId::None)
    duplicates.push_back({.node = node,
                          .what = "numbered-twice",
                          .inFile = describeNode(graph, other) + " and " + describeNode(graph, node),
                          .inMemory = "one object for both",
                          .subject = use.object.address});
}

void Walk::reject(const Use &use) {
  const Operand &operand = use.operand;
  if (use.object.space == Space::Metadata)
    doubtMetadata();
  mismatch(use.user, use.field,
           operand.is() == Operand::Is::Number ? "an id that leads nowhere" : describeNode(graph, operand.node()),
           describe(use.object), operand.forward() ? RecordMismatch::Is::Forward : RecordMismatch::Is::Field,
           use.object.address);
}

void Walk::expectContents(NodeId node, Object object) {
  if (graph.row(node).is(records::trait::String))
    return;
  if (object.space == Space::AttributeList) {
    const auto list = std::bit_cast<AttributeList>(object.address);
    expectSlots(node, list);
    return expectFields(node, &list);
  }
  if (object.space == Space::AttributeGroup) {
    const auto group = std::bit_cast<AttributeSet>(object.address);
    return expectFields(node, &group);
  }
  if (object.space == Space::Value)
    expectResultType(node, as<Value>(object));
  if (kindOfObject(object) == Kind::UnknownRecord && object.space != Space::Comdat)
    return doubtMetadata();
  const auto *tuple = object.space == Space::Metadata ? dyn_cast<MDTuple>(&as<Metadata>(object)) : nullptr;
  if (tuple && graph.isDistinct(node) != tuple->isDistinct())
    mismatch(node, "distinct", std::to_string(!tuple->isDistinct()), std::to_string(tuple->isDistinct()));
  expectFields(node, object.address);
}

void Walk::expectSlots(NodeId list, AttributeList attributes) {
  std::size_t position = 0;
  for (const unsigned slot : attributes.indexes())
    if (attributes.hasAttributesAtIndex(slot))
      if (const std::uint64_t inFile = graph.numberOf(graph.linkAt(list, position++), FieldId::Slot, slot);
          inFile != slot)
        mismatch(list, "slot", std::to_string(inFile), std::to_string(slot));
}

/// A debug record may name its value directly, and then no id leads to the metadata that wraps the value.
void Walk::pairUnusedValueRecords() {
  const auto pairIn = [&](NodeId owner) {
    for (const NodeId node : graph.children(graph.child(owner, Kind::MetadataBlock)))
      if (graph.kind(node) == Kind::MdValue && !objectOf(node))
        if (const auto *value = object<Value>(graph.linkOf(node, FieldId::Value)))
          if (const Metadata *wrapper = ValueAsMetadata::getIfExists(const_cast<Value *>(value)))
            settle({node, "value", Operand::makeLink(0, node), {Space::Metadata, wrapper}});
  };
  pairIn(graph.module());
  for (const NodeId body : bodies)
    pairIn(body);
  drain();
}

void Walk::mismatch(NodeId node, std::string_view what, std::string inFile, std::string inMemory, RecordMismatch::Is is,
                    const void *operand) {
  ++mismatchCount;
  // A record of these blocks that is wrong may hide metadata from the walk. An instruction's operands are all followed.
  if (!graph.row(node).is(records::trait::Instruction | records::trait::Constant) &&
      graph.kind(node) != Kind::OperandBundle)
    doubtMetadata();
  if (result.mismatches.size() < Pairing::MaxMismatches)
    result.mismatches.push_back({is, node, what, std::move(inFile), std::move(inMemory), objectOf(node), operand});
}

std::string Walk::describe(Object object) const {
  if (!object.address)
    return "nothing";
  if (const NodeId node = nodes.lookup(object.address); node != NodeId::None)
    return describeNode(graph, node);
  std::string words;
  raw_string_ostream stream(words);
  if (object.space == Space::Type) {
    as<Type>(object).print(stream, /*IsForDebug=*/false, /*NoDetails=*/true);
  } else if (object.space == Space::Metadata) {
    const auto *string = dyn_cast<MDString>(&as<Metadata>(object));
    stream << (string ? inQuotes(string->getString())
                      : "another " + std::string(rowOf(kindOf(as<Metadata>(object))).name));
  } else if (object.space == Space::Value && isa<ConstantInt, ConstantFP, UndefValue>(as<Value>(object))) {
    as<Value>(object).printAsOperand(stream);
  } else {
    stream << "another " << name(object.space);
    // Printing an unnamed value would number its whole function.
    if ((object.space == Space::Value || object.space == Space::Block) && as<Value>(object).hasName())
      stream << ", " << inQuotes(as<Value>(object).getName());
  }
  return words.substr(0, 200);
}

} // namespace walk

Pairing pair(const records::Graph &graph, const llvm::Module &module) { return walk::Walk(graph, module).run(); }

} // namespace bitwring::oracle
