// Rewrites a 2.7 or 2.9 module in the 3.2 dialect. The graph is the same in both but for the type table and a few
// instructions, so most of the work is encoding's.
#include "records/legacy/upgrade.h"

#include "records/bitstream/android.h"
#include "records/contracts/contract.h"
#include "records/edits/builder.h"
#include "records/graph/encode.h"
#include "records/graph/recognise.h"
#include "records/lint/dialect_rules.h"

#include <algorithm>

namespace bitwring::records {
namespace {

/// Android's own translator claims this level, the first that a device reads with the platform's LLVM.
constexpr std::uint32_t FirstApiOf32 = 16;

constexpr std::pair<Kind, std::string_view> RetiredInstructions[] = {
    {Kind::Unwind, "LLVM 3.0 replaced 'unwind' by 'resume', which needs the exception as a value"},
    {Kind::Malloc, "LLVM 2.7 replaced 'malloc' by a call, which needs the size of the type on the target"},
    {Kind::Free, "LLVM 2.7 replaced 'free' by a call to a function that the module does not name"},
};

/// Beginnings of names. Only the readers of 3.0 and before knew what became of these.
constexpr std::string_view RetiredIntrinsics[] = {"llvm.atomic.",     "llvm.memory.barrier", "llvm.eh.exception",
                                                  "llvm.eh.selector", "llvm.memcpy.i",       "llvm.memmove.i",
                                                  "llvm.memset.i"};

bool isRetired(std::string_view name) {
  return !name.starts_with("llvm.memcpy.inline") && !name.starts_with("llvm.memset.inline") &&
         std::ranges::any_of(RetiredIntrinsics, [&](std::string_view start) { return name.starts_with(start); });
}

class Upgrader {
public:
  Upgrader(Graph &subject, std::vector<Diagnostic> &out) : graph(subject), builder(subject), errors(out) {}

  void run() {
    std::vector<NodeId> nodes;
    graph.forEach([&](NodeId node) { nodes.push_back(node); });
    for (const NodeId node : nodes)
      convert(node);
    const NodeId table = graph.child(graph.module(), Kind::TypesBlock);
    graph.setChildren(table, sortTypes(graph, table).types);
    graph.removeIf([&](NodeId node) { return graph.kind(node) == Kind::TypeNamesBlock; });
    graph.dialect = Dialect::Llvm32;
    if (const auto android = androidFields(graph.layout.wrapper))
      graph.layout.wrapper = Wrapper::android(std::max(android->apiLevel, FirstApiOf32), android->compilerVersion,
                                              android->optimisationLevel);
  }

  void refuse(NodeId node, std::string why) {
    if (errors.size() < LintReport::MaxDiagnostics)
      errors.push_back({"no-equivalent", placeOf(graph, node), std::move(why)});
  }

private:
  /// The fields that both rows name carry over.
  void remake(NodeId node, Kind kind, const Givens &more = {}) {
    Givens givens = builder.givensOf(node);
    givens.insert(givens.end(), more.begin(), more.end());
    builder.remake(node, rowOf(kind), givens);
  }

  void convert(NodeId node) {
    const Kind kind = graph.kind(node);
    for (const auto &[retired, why] : RetiredInstructions)
      if (kind == retired)
        refuse(node, std::string(why));
    switch (kind) {
    case Kind::TypeFunctionOld:
      return remake(node, Kind::TypeFunction);
    case Kind::TypeOpaque:
      return remake(node, kind);
    case Kind::TypeNameEntry:
      return nameType(node);
    case Kind::StoreValueFirst:
      return remake(node, Kind::StoreOld);
    case Kind::GetResult:
      return remake(node, Kind::ExtractValue, {{FieldId::Indices, graph.numberOf(node, FieldId::Index)}});
    case Kind::AllocaOld:
      return remake(node, Kind::Alloca,
                    {{FieldId::SizeType, graph.type(graph.linkOf(node, FieldId::Size))},
                     {FieldId::Flags, graph.numberOf(node, FieldId::Align)}});
    case Kind::Invoke:
      return refuse(node,
                    "since LLVM 3.0 an invoke unwinds to a landing pad, whose personality the module does not give");
    case Kind::ValueName:
      if (const std::string_view name = graph.textOf(node, FieldId::Name);
          graph.kind(graph.linkAt(node, 0)) == Kind::Function && isRetired(name))
        refuse(graph.linkAt(node, 0), "no LLVM from 3.1 on knows the intrinsic '" + std::string(name) + "'");
      return;
    default:
      return;
    }
  }

  /// Any type could have names then. Only a struct can now, and keeps its first.
  void nameType(NodeId entry) {
    Operand *name = graph.find(graph.linkAt(entry, 0), FieldId::Name);
    if (!name || !graph.text(*name).empty())
      return;
    const std::uint8_t field = name->field();
    *name = *graph.find(entry, FieldId::Name);
    name->setField(field);
  }

  Graph &graph;
  Builder builder;
  std::vector<Diagnostic> &errors;
};

} // namespace

Upgraded upgrade(std::string_view file) {
  // A consumer that mishandles the module does so in either dialect.
  Upgraded result{.from = dialectOf(file), .errors = rules::formatErrors(lint(file).errors)};
  if (!result.errors.empty())
    return result;
  Graph graph = link(file).graph;
  bool unwinds = false;
  graph.forEach([&](NodeId node) { unwinds |= graph.kind(node) == Kind::Unwind; });
  if (!hasOldTypeTable(result.from) && !unwinds) {
    result.bytes = file;
    return result;
  }

  const std::vector<Extraction> before = extractAll(graph);
  Upgrader upgrader(graph, result.errors);
  upgrader.run();
  const Encoded encoded = toStream(graph);
  if (result.errors.empty() && encoded.stray != NodeId::None)
    upgrader.refuse(encoded.stray, "the 3.2 dialect cannot express this record");
  if (!result.errors.empty())
    return result;
  std::string bytes = encode(encoded.stream);
  if (const auto change = firstChange(before, extractAll(link(bytes).graph)))
    upgrader.refuse(graph.module(), "the upgrade would change what is extracted: " + change->message);
  else
    result.bytes = std::move(bytes);
  return result;
}

} // namespace bitwring::records
