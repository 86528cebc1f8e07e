// One predicate for each known crash on well-formed input.
#include "fuzzers/targets/known_crashes.h"

#include "oracle/graph/importer.h"
#include "records/graph/link.h"

#include <algorithm>
#include <bit>
#include <set>

namespace bitwring::fuzzers {
namespace {

using records::Graph;
using records::Kind;
using records::NodeId;

// A call counts as virtual only beside a type test or a checked load.
bool isVirtualWithoutArguments(const Graph &graph, NodeId call) {
  return !graph.find(call, "arguments") && graph.row(graph.linkOf(call, "callee")).is(records::trait::Instruction) &&
         std::ranges::any_of(graph.children(graph.module()), [&](NodeId global) {
           const std::string_view name = graph.kind(global) == Kind::Function ? graph.textOf(global, "name") : "";
           return name.starts_with("llvm.type.") || name.starts_with("llvm.public.type.");
         });
}

// Any use of an ifunc but a direct call is a reference in the summary.
bool isReferencedIFunc(const Graph &graph, NodeId ifunc) {
  bool referenced = false;
  graph.forEach([&](NodeId user) {
    if (graph.row(user).is(records::trait::Annotation))
      return;
    for (const records::Operand &operand : graph.operands(user))
      referenced |= operand.node() == ifunc && graph.field(user, operand).name != "callee";
  });
  return referenced;
}

// The summary reader takes the name as a C string.
bool isEmptyName(const Graph &graph, NodeId name) {
  const std::string_view text = graph.textOf(name, "text");
  return text.empty() || text.front() == '\0';
}

template <bool (*Shape)(const Graph &)> bool anywhere(const Graph &graph, NodeId /*root*/) { return Shape(graph); }

bool hasUnknownDebugFlags(const Graph &graph) {
  bool found = false;
  graph.forEach([&](NodeId node) {
    if (graph.row(node).is(records::trait::Node))
      for (const records::Operand &operand : graph.operands(node))
        if (const records::Field &field = graph.field(node, operand);
            field.role == records::Role::Flags && (field.name == "flags" || field.name == "spFlags"))
          found |= std::bit_width(operand.number()) > std::bit_width(field.max);
  });
  return found;
}

bool wrapsToken(const Graph &graph, NodeId value) {
  return graph.kind(graph.linkOf(value, "type")) == Kind::TypeToken &&
         graph.kind(graph.linkOf(value, "value")) == Kind::ConstNull;
}

bool listsSubprogramsLater(const Graph &graph, NodeId unit) {
  const records::Operand *list = graph.find(unit, "subprograms");
  return list != nullptr && list->forward();
}

bool namesValueLater(const Graph &graph, NodeId variable) {
  const records::Operand *value = graph.find(variable, "variable");
  return value != nullptr && value->forward() && graph.kind(value->node()) == Kind::MdValue;
}

// It takes a second import of the same entity, and hashes that collide, which no shape can tell.
bool importsBeforeFile(const Graph &graph, NodeId import) {
  const records::Operand *file = graph.find(import, "file");
  return file != nullptr && file->forward();
}

// The pointer's type makes the record one operand longer, and the reader takes that for the next optional field.
bool isShortWithPointerLater(const Graph &graph, NodeId exchange) {
  const records::Operand *pointer = graph.find(exchange, "pointer");
  return pointer != nullptr && pointer->forward() && !graph.find(exchange, "weak");
}

// The reader's list of users grows while it walks it, if a second one is waiting when the first has users of its own.
bool mayChainBlockAddresses(const Graph &graph) {
  std::set<NodeId> owners;
  unsigned bodies = 0;
  graph.forEach([&](NodeId node) {
    bodies += graph.kind(node) == Kind::FunctionBlock;
    if (graph.kind(node) == Kind::ConstBlockAddress)
      owners.insert(graph.linkOf(node, "function"));
  });
  return owners.size() > 1 && bodies > 2;
}

// Before LLVM 3.9 a type could be named by its identifier, and the reader looks that up.
bool identifiesType(const Graph &graph, NodeId string) {
  bool found = false;
  graph.forEach([&](NodeId node) {
    found |= graph.kind(node) == Kind::DICompositeType && graph.linkOf(node, "identifier") == string;
  });
  return found;
}

// The writer takes bounds as they are, and an import may be of more than the schema says.
bool failsCast(const Graph &graph, const records::Field &field, NodeId target) {
  using namespace records::trait;
  const records::Row &row = graph.row(target);
  if (field.wants == 0 || field.unused || (field.wants & ValueAsMetadata) != 0 || row.is(field.wants))
    return false;
  if (row.is(String) && (field.wants & (Scope | DebugType)) != 0)
    return !identifiesType(graph, target);
  return field.name != "entity" || !(row.is(LocalVariable) || row.kind == Kind::DIImportedEntity);
}

bool hasFieldOfWrongKind(const Graph &graph) {
  bool found = false;
  graph.forEach([&](NodeId node) {
    if (graph.row(node).is(records::trait::Node))
      for (const records::Operand &operand : graph.operands(node))
        found |= operand.isLink() && failsCast(graph, graph.field(node, operand), operand.node());
  });
  return found;
}

constexpr KnownCrash Crashes[] = {
    {"lazy-blockaddress-chain", "lazy", Kind::File, anywhere<mayChainBlockAddresses>},
    {"import-shared-value", "lazy", Kind::File, anywhere<oracle::mayLoadValueTwice>},
    {"cmpxchg-forward-pointer", "", Kind::CmpXchgOld, isShortWithPointerLater},
    {"forward-old-variable", "", Kind::DIGlobalVariable, namesValueLater},
    {"forward-subprogram-list", "", Kind::DICompileUnit, listsSubprogramsLater},
    {"imported-entity-forward-file", "", Kind::DIImportedEntity, importsBeforeFile},
    {"import-template-default", "lazy", Kind::File, anywhere<oracle::mayMisreadDefaulted>},
    {"import-unlisted-node", "lazy", Kind::File, anywhere<oracle::hasUnlistedNode>},
    {"printer-unknown-flags", "", Kind::File, anywhere<hasUnknownDebugFlags>},
    {"summary-empty-source-name", "summary", Kind::SourceFilename, isEmptyName},
    {"token-in-metadata", "", Kind::MdValue, wrapsToken},
    {"summary-ifunc-ref", "summary", Kind::IFunc, isReferencedIFunc},
    {"summary-virtual-call-no-arguments", "summary", Kind::Call, isVirtualWithoutArguments},
    {"summary-virtual-call-no-arguments", "summary", Kind::Invoke, isVirtualWithoutArguments},
    {"writer-casts-field", "", Kind::File, anywhere<hasFieldOfWrongKind>},
};

// Distributions ship LLVM without assertions, so a fault that needs them has been tried only where we have the source.
// One death ends a fuzzer's run, so in a later release built from source it is taken to be still there.
bool mayRemainIn([[maybe_unused]] const oracle::Reproducer &reproducer, [[maybe_unused]] unsigned release) {
#ifdef BITWRING_HAS_LLVM_SOURCE
  const unsigned last = reproducer.failsIn.empty() ? release : reproducer.failsIn.back();
  return last < release &&
         std::ranges::none_of(reproducer.cleanIn, [&](unsigned clean) { return last < clean && clean <= release; });
#else
  return false;
#endif
}

} // namespace

std::span<const KnownCrash> knownCrashes() { return Crashes; }

std::vector<const KnownCrash *> findKnownCrashes(const Graph &graph, const oracle::KnownFindings &known,
                                                 unsigned release) {
  std::vector<const KnownCrash *> found;
  const auto visit = [&](NodeId node) {
    const Kind kind = graph.kind(node);
    for (const KnownCrash &crash : Crashes)
      if (crash.kind == kind && std::ranges::count(found, &crash) == 0 && crash.matches(graph, node))
        found.push_back(&crash);
  };
  visit(graph.root());
  graph.forEach(visit);
  std::erase_if(found, [&](const KnownCrash *crash) {
    const auto reproducer = std::ranges::find(known.reproducers(), crash->reproducer, &oracle::Reproducer::name);
    return reproducer == known.reproducers().end() ||
           !(reproducer->appliesTo(release) || mayRemainIn(*reproducer, release));
  });
  return found;
}

bool wouldDieOf(std::string_view check, std::string_view written, const oracle::KnownFindings &known) {
  return std::ranges::count(Crashes, check, &KnownCrash::check) != 0 &&
         std::ranges::count(findKnownCrashes(records::link(written).graph, known), check, &KnownCrash::check) != 0;
}

} // namespace bitwring::fuzzers
