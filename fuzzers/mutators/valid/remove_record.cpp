// Removes a record, and mends what used it.
#include "fuzzers/mutators/support/mutation.h"
#include "records/edits/copy.h"
#include "records/edits/flow.h"
#include "records/edits/remove.h"

#include <set>

namespace bitwring::mutators {
namespace {

/// The bodies whose blocks the verifier holds to more than their edges.
std::set<NodeId> rigidBodies(const Graph &graph) {
  std::set<NodeId> bodies;
  graph.forEach([&](NodeId node) {
    if (isPad(graph.kind(node)) || isAnyOf(graph.kind(node), {Kind::AttachmentsBlock, Kind::CallBr}))
      bodies.insert(graph.parent(node));
  });
  return bodies;
}

/// What the verifier lets go: not a part of something that it looks into, nor of exception handling.
bool isDispensable(Mutation &m, NodeId node, const std::set<NodeId> &rigid) {
  const Graph &graph = m.graph;
  const Row &row = graph.row(node);
  if (!isRemovable(graph, node) || m.guardOf(node) == Guard::Pinned || isPad(row.kind))
    return false;
  if (row.is(trait::Terminator) || row.kind == Kind::BasicBlock)
    return !rigid.contains(graph.parent(node));
  if (row.is(trait::Instruction))
    return graph.kind(graph.type(node)) != Kind::TypeToken;
  if (row.is(trait::Node))
    return row.kind != Kind::DISubrange &&
           !row.is(trait::LocalScope | trait::Unit | trait::File | trait::Location | trait::AssignId |
                   trait::DebugType | trait::Expression | trait::LocalVariable);
  if (row.kind == Kind::AttributeList)
    return !hasAttribute(
        graph, node,
        {"elementtype", "swifterror", "inalloca", "preallocated", "immarg", "byval", "sret", "speculatable", "inreg"});
  return row.is(trait::Global | trait::Annotation) ||
         (row.is(trait::Trailer) && row.kind != Kind::DebugLoc && row.kind != Kind::DebugLocAgain) ||
         isAnyOf(row.kind, {Kind::FunctionBlock, Kind::OperandBundle, Kind::MdNamed, Kind::Comdat, Kind::SectionName,
                            Kind::ModuleAsm});
}

} // namespace

bool removeRecord(Mutation &m) {
  const std::set<NodeId> rigid = rigidBodies(m.graph);
  const NodeId node = m.pick([&](NodeId candidate) { return isDispensable(m, candidate, rigid); });
  const bool isDefinition = m.graph.kind(node) == Kind::FunctionBlock;
  return (!isDefinition || m.isFree(m.graph.linkAt(node, 0))) && removeNodes(m.graph, {&node, 1});
}

} // namespace bitwring::mutators
