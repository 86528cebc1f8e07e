// Holds a summary's records to the module's. A link drops what no summary refers to, so a missing edge loses a symbol.
#include "oracle/thinlto/globals.h"
#include "oracle/thinlto/models.h"

#include "llvm/ADT/STLExtras.h"

#include <map>
#include <set>

namespace bitwring::oracle {
namespace {

using namespace records;
using Nodes = std::vector<NodeId>;

/// The edges that a summary must have, and others that it may.
struct Edges {
  Nodes needed, allowed;
};

class SummaryModel {
public:
  explicit SummaryModel(const Graph &module) : graph(module), referents(module) {
    for (const NodeId node : graph.children(graph.module()))
      if (graph.kind(node) == Kind::FunctionBlock)
        bodies[graph.linkOf(node, FieldId::Function)] = node;
  }

  Differences run() {
    std::map<NodeId, Nodes> entries;
    for (const NodeId record : graph.children(summaryOf(graph)))
      if (graph.find(record, FieldId::Flags) && !graph.find(record, FieldId::Module))
        entries[graph.linkOf(record, FieldId::Value)].push_back(record);
    for (const Global &global : globalsOf(graph)) {
      const std::optional<Global> object = global.object();
      // The module's assembly may define what it declares, and LLVM summarises no ifunc.
      if (global.isDeclaration() || !object || object->kind() == Kind::IFunc)
        continue;
      if (const Nodes &own = entries[global.node]; own.size() != 1)
        add(global, own.empty() ? "missing" : "repeated", "has " + llvm::Twine(own.size()) + " summaries");
      else if (global.kind() != Kind::Alias)
        compareEdges(global, own.front());
      else if (graph.linkOf(own.front(), FieldId::Aliasee) != object->node)
        add(global, "aliasee", "stands for " + object->title() + ", and its summary names another");
    }
    return found;
  }

private:
  void add(const Global &global, const llvm::Twine &what, const llvm::Twine &message) {
    found.add(llvm::Twine(global.kindName()) + "/" + what, global.title() + " " + message);
  }

  void compareEdges(const Global &global, NodeId entry) {
    Edges references, calls;
    referents.restart();
    for (const Operand &operand : graph.operands(global.node))
      referents.collect(operand.node(), references.needed);
    const NodeId body = bodies[global.node];
    Nodes optional;
    for (const NodeId node : graph.children(body))
      if (graph.row(node).is(trait::Instruction) || graph.kind(node) == Kind::OperandBundle)
        addInstruction(node, references, calls, optional);
    for (const NodeId value : optional)
      referents.collect(value, references.allowed);
    // Profiles and !callees add edges to what the code does not name.
    const bool mayHaveMore = graph.child(body, Kind::AttachmentsBlock) != NodeId::None;
    compare(global, entry, FieldId::References, references, mayHaveMore, "reference");
    llvm::append_range(calls.allowed, llvm::concat<NodeId>(references.needed, references.allowed));
    compare(global, entry, FieldId::Callees, calls, mayHaveMore, "call");
  }

  void addInstruction(NodeId node, Edges &references, Edges &calls, Nodes &optional) {
    const NodeId callee = graph.linkOf(node, FieldId::Callee);
    const llvm::StringRef name = graph.textOf(callee, FieldId::Name);
    const bool isPseudo = name.starts_with("llvm.dbg.") || name == "llvm.pseudoprobe";
    for (const Operand &operand : graph.operands(node))
      if (graph.field(node, operand).id == FieldId::Callee && graph.row(callee).is(trait::Global)) {
        const std::optional<Global> object = Global(graph, callee).object();
        const bool isEdge = object && object->kind() == Kind::Function && !object->name().starts_with("llvm.");
        (isEdge ? calls.needed : calls.allowed).push_back(callee);
      } else if (graph.kind(operand.node()) == Kind::ConstBlockAddress) {
        optional.push_back(graph.linkOf(operand.node(), FieldId::Function));
      } else if (isPseudo || graph.kind(node) == Kind::OperandBundle) {
        // A bundle may be a debug intrinsic's.
        optional.push_back(operand.node());
      } else {
        referents.collect(operand.node(), references.needed);
      }
  }

  void compare(const Global &global, NodeId entry, FieldId field, Edges &edges, bool mayHaveMore, const char *what) {
    std::set<NodeId> listed;
    for (const Operand &operand : graph.operands(entry))
      if (graph.field(entry, operand).id == field && operand.isLink() && !listed.insert(operand.node()).second)
        add(global, what + llvm::Twine("-repeated"), "lists its " + wordsFor(what, operand.node()) + " twice");
    for (const NodeId target : edges.needed)
      if (!listed.contains(target) && graph.kind(target) != Kind::IFunc)
        add(global, what + llvm::Twine("-missing"), "has a " + wordsFor(what, target) + " that its summary lacks");
    for (const NodeId target : llvm::concat<NodeId>(edges.needed, edges.allowed))
      listed.erase(target);
    if (!listed.empty() && !mayHaveMore)
      add(global, what + llvm::Twine("-extra"), "has no " + wordsFor(what, *listed.begin()) + ", but its summary does");
  }

  std::string wordsFor(const char *edge, NodeId target) const {
    return edge + (" to " + Global(graph, target).title());
  }

  const Graph &graph;
  Referents referents;
  std::map<NodeId, NodeId> bodies;
  Differences found;
};

} // namespace

NodeId summaryOf(const Graph &module) {
  const NodeId thin = module.child(module.module(), Kind::SummaryBlock);
  return thin != NodeId::None ? thin : module.child(module.module(), Kind::FullLtoSummaryBlock);
}

Differences holdSummaryToModule(const Graph &module) { return SummaryModel(module).run(); }

} // namespace bitwring::oracle
