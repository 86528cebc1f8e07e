// Edits a module's records for a link, and compares those that come back.
#include "oracle/thinlto/linking.h"

#include "oracle/intended/link_rules.h"
#include "oracle/thinlto/globals.h"
#include "records/diff/diff.h"
#include "records/forms/editor.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

namespace bitwring::oracle {
namespace {

using namespace records;

constexpr llvm::StringRef CopyPrefix = "bitwring.copy.";

void rename(Graph &graph, NodeId node, const llvm::Twine &name) {
  Builder builder(graph);
  builder.set(node, {FieldId::Name, builder.text(name.str())});
}

bool isDeclaredForLlvm(const Graph &graph, NodeId node) {
  return isReserved(graph, node) && isDeclaration(graph, node);
}

bool isFlags(const Graph &graph, NodeId node) {
  return graph.kind(node) == Kind::MdNamed && graph.textOf(node, FieldId::Name) == "llvm.module.flags";
}

/// A linker makes one type of all that have the same members, under any of their names.
void forgetTypeNames(Graph &graph) {
  Builder builder(graph);
  for (const NodeId type : graph.children(graph.child(graph.module(), Kind::TypesBlock)))
    if (isAnyOf(graph.kind(type), {Kind::TypeNamedStruct, Kind::TypeOpaque}))
      builder.remake(type, rowOf(Kind::TypeStruct), builder.givensOf(type));
}

void keepOperands(Graph &graph, NodeId list, llvm::function_ref<bool(NodeId)> isKept) {
  std::vector<Operand> kept;
  llvm::copy_if(graph.operands(list), std::back_inserter(kept),
                [&](const Operand &each) { return !each.isLink() || isKept(each.node()); });
  graph.setOperands(list, kept);
}

/// A recent linker adds to a list only what that lacks.
void listEachOnce(Graph &graph) {
  for (const NodeId list : graph.children(graph.child(graph.module(), Kind::MetadataBlock)))
    if (std::set<NodeId> seen; graph.kind(list) == Kind::MdNamed)
      keepOperands(graph, list, [&](NodeId node) { return seen.insert(node).second; });
}

/// The linker names its own module, merges assembly and flags, and leaves out a list that is empty.
bool isOfTheLink(const Graph &graph, NodeId node, bool besideCopy) {
  if (graph.kind(node) == Kind::MdNamed)
    return besideCopy || !graph.find(node, FieldId::Operands) || isFlags(graph, node);
  return isAnyOf(graph.kind(node), {Kind::SourceFilename, Kind::ModuleAsm}) ||
         (graph.row(node).is(trait::Global) && Global(graph, node).name().starts_with(CopyPrefix));
}

} // namespace

void anchorGlobals(Graph &graph) {
  Builder builder(graph);
  Givens types, elements;
  for (const Global &global : globalsOf(graph)) {
    if (global.name().empty())
      rename(graph, global.node, "bitwring.unnamed." + llvm::Twine(index(global.node)));
    if (isReserved(graph, global.node))
      continue;
    types.emplace_back(FieldId::Members, graph.type(global.node));
    elements.emplace_back(FieldId::Elements, global.node);
  }
  if (elements.empty())
    return;
  constexpr std::uint64_t ExplicitType = 2;
  const NodeId type = builder.type(Kind::TypeStruct, types);
  const NodeId all = builder.place(builder.make(Kind::ConstAggregate, elements, type));
  builder.place(builder.make(Kind::GlobalVariable, {{FieldId::Name, builder.text("bitwring.anchor")},
                                                    {FieldId::Type, type},
                                                    {FieldId::Flags, ExplicitType},
                                                    {FieldId::Initializer, all}}));
}

void renameAsCopy(Graph &graph) {
  for (const NodeId node : graph.children(graph.module()))
    if (graph.kind(node) == Kind::Comdat || (graph.row(node).is(trait::Global) && !isDeclaredForLlvm(graph, node)))
      rename(graph, node, CopyPrefix + graph.textOf(node, FieldId::Name));
  // Whether a flag that holds a global agrees with its twin is the linker's question.
  for (const NodeId list : graph.children(graph.child(graph.module(), Kind::MetadataBlock)))
    if (isFlags(graph, list))
      keepOperands(graph, list, [&](NodeId flag) {
        return stringOf(graph, graph.linkAt(flag, 1)) == DebugVersionKey &&
               integerValue(graph, unwrapped(graph, graph.linkAt(flag, 2)));
      });
  // Members of debug-info types with one identifier are one node.
  std::set<NodeId> identifiers;
  graph.forEach([&](NodeId node) { identifiers.insert(graph.linkOf(node, FieldId::Identifier)); });
  Builder builder(graph);
  for (const NodeId string : identifiers)
    if (graph.kind(string) == Kind::MdString)
      builder.set(string, {FieldId::Text, builder.text((CopyPrefix + graph.textOf(string, FieldId::Text)).str())});
}

Differences holdLinkTo(Graph expected, Graph linked, bool besideCopy, intended::Exemptions &exemptions) {
  for (Graph *graph : {&expected, &linked}) {
    forgetTypeNames(*graph);
    listEachOnce(*graph);
    graph->removeIf([&](NodeId node) { return isOfTheLink(*graph, node, besideCopy); });
  }
  Differences found;
  for (const records::Difference &difference : diff(expected, linked, {.limit = SIZE_MAX})) {
    // Nothing can anchor a declaration of LLVM's own, and an intrinsic's name follows those of its types.
    if (difference.what == records::Difference::What::Order || isDeclaredForLlvm(expected, difference.first) ||
        isDeclaredForLlvm(linked, difference.second) || intended::linkerMeans(exemptions, expected, difference))
      continue;
    const std::string kind =
        difference.first != NodeId::None ? labelOf(expected, difference.first) : labelOf(linked, difference.second);
    found.add(kind + "/" + std::string(difference.field.empty() ? "record" : difference.field), difference.text());
  }
  return found;
}

} // namespace bitwring::oracle
