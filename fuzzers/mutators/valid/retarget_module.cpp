// Gives a module a target's triple, with the data layout that some release up to its own wrote for that.
#include "fuzzers/mutators/support/mutation.h"
#include "records/forms/layouts.h"

namespace bitwring::mutators {

bool retargetModule(Mutation &m) {
  Graph &graph = m.graph;
  const TargetLayout &target = m.random.pick(targetLayouts());
  // A layout may move allocas and functions to another address space, and a target may refuse assembly or intrinsics.
  const bool movesSpaces =
      target.layout.find("-A") != std::string_view::npos || target.layout.find("-P") != std::string_view::npos;
  const auto isBound = [&](NodeId node) {
    return graph.kind(node) == Kind::ModuleAsm || isReserved(graph, node) ||
           (movesSpaces && graph.kind(node) == Kind::Function);
  };
  if (target.first > m.release() || std::ranges::any_of(graph.children(graph.module()), isBound))
    return false;
  for (const auto &[kind, text] : {std::pair(Kind::Triple, target.triple), {Kind::DataLayout, target.layout}}) {
    graph.remove(graph.child(graph.module(), kind));
    m.place(m.make(kind, {{FieldId::Text, m.text(text)}}));
  }
  return true;
}

} // namespace bitwring::mutators
