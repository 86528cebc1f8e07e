// The rules for instructions and constants.
#include "oracle/intended/records/rules.h"

#include "oracle/intended/assembly_text.h"
#include "oracle/intended/data_layout.h"
#include "records/graph/integers.h"
#include "records/graph/operators.h"

#include <bit>

namespace bitwring::oracle::intended {
namespace {

bool isExpression(const Row &row) {
  constexpr Kind Others[] = {Kind::ConstNull,      Kind::ConstUndef,        Kind::ConstPoison,
                             Kind::ConstInteger,   Kind::ConstFloat,        Kind::ConstString,
                             Kind::ConstCString,   Kind::ConstWideInteger,  Kind::ConstData,
                             Kind::ConstAggregate, Kind::ConstBlockAddress, Kind::ConstDsoLocalEquivalent,
                             Kind::ConstNoCfi,     Kind::ConstPtrAuth,      Kind::ConstPtrAuth2};
  return row.is(trait::Constant) && !row.is(trait::Global) && std::ranges::count(Others, row.kind) == 0;
}

/// Knows the shapes that no release simplifies: offsets from an address, and sums of addresses taken as integers.
bool isStable(const Graph &graph, NodeId constant, unsigned depth) {
  constexpr unsigned Deepest = 4;
  if (depth > Deepest || graph.kind(graph.type(constant)) == Kind::TypeVector)
    return false;
  const auto isNonzero = [&](NodeId node) { return integerValue(graph, node).value_or(0) != 0; };
  const auto isStableOf = [&](NodeId node, Kind kind) {
    return graph.kind(node) == kind && isStable(graph, node, depth + 1);
  };
  const auto isAddress = [&](NodeId node) {
    return graph.row(node).is(trait::Global) || graph.kind(node) == Kind::ConstBlockAddress ||
           graph.kind(node) == Kind::ConstDsoLocalEquivalent || isStableOf(node, Kind::ConstGep);
  };
  const std::string_view opcode = enumeratorOf(graph, constant, records::FieldId::Opcode);
  if (graph.kind(constant) == Kind::ConstCast) {
    const NodeId value = graph.linkOf(constant, records::FieldId::Value);
    return opcode == "inttoptr" ? isNonzero(value)
           : opcode == "trunc"
               ? isStableOf(value, Kind::ConstBinop)
               : isAnyOf<std::string_view>(opcode, {"ptrtoint", "ptrtoaddr", "addrspacecast"}) && isAddress(value);
  }
  if (graph.kind(constant) == Kind::ConstBinop) {
    const NodeId lhs = graph.linkOf(constant, records::FieldId::Lhs),
                 rhs = graph.linkOf(constant, records::FieldId::Rhs);
    return isAnyOf<std::string_view>(opcode, {"add", "sub", "xor"}) &&
           graph.numberOf(graph.type(constant), records::FieldId::Width) > 1 && isStableOf(lhs, Kind::ConstCast) &&
           (isNonzero(rhs) || isStableOf(rhs, Kind::ConstCast));
  }
  if (!isAnyOf(graph.kind(constant),
               {Kind::ConstGep, Kind::ConstGepInRange, Kind::ConstGepOld, Kind::ConstInboundsGep}))
    return false;
  const NodeId base = graph.linkOf(constant, records::FieldId::Operands);
  return isAddress(base) && (graph.kind(constant) == Kind::ConstGepInRange ||
                             std::ranges::any_of(graph.operands(constant),
                                                 [&](const Operand &operand) { return isNonzero(operand.node()); }));
}

/// Whether a constant is, or has within it, an expression that is not known to stay one.
bool mayExpand(const Graph &graph, NodeId constant) {
  std::set<NodeId> seen;
  for (std::vector pending{constant}; !pending.empty();) {
    const NodeId node = pending.back();
    pending.pop_back();
    const Row &row = graph.row(node);
    if (!row.is(trait::Constant) || row.is(trait::Global) || !seen.insert(node).second)
      continue;
    // An address over a scalable type is retired, whatever its shape.
    if (isExpression(row) &&
        (!isStable(graph, node, 0) || !isPlain(graph, graph.find(node, records::FieldId::SourceType)
                                                          ? graph.linkOf(node, records::FieldId::SourceType)
                                                          : graph.type(node))))
      return true;
    for (const Operand &operand : graph.operands(node))
      pending.push_back(operand.node());
  }
  return false;
}

} // namespace

bool followsOperator(const BothFiles &files, const Change &change) {
  constexpr std::uint64_t AllFastMath = 1;
  if (change.holder && change.holder->id == records::FieldId::FastMath)
    return (change.whole & AllFastMath) != 0 && change.after == 1;
  if (!change.holder || !change.holder->holdsOperatorFlags)
    return false;
  const std::uint64_t meaningful = operatorBitsOf(files.in, change.record.in, files.release);
  const bool setsAll = (change.before & AllFastMath) != 0 && (meaningful & AllFastMath) == 0;
  return change.after == (setsAll ? meaningful : change.before & meaningful);
}

bool isImpliedNusw(const BothFiles &files, const Change &change) {
  return change.field == records::FieldId::Nusw && change.after == 1 &&
         partOf(files.in, change.record.in, records::FieldId::Flags, records::FieldId::Inbounds) != 0;
}

bool followsTailKind(const BothFiles &files, const Change &change) {
  const auto has = [&](records::FieldId part) {
    return partOf(files.in, change.record.in, records::FieldId::Flags, part) != 0;
  };
  if (!isAnyOf(change.field, {records::FieldId::Tail, records::FieldId::Musttail}))
    return false;
  return has(records::FieldId::Notail) ? change.after == 0 : has(records::FieldId::Musttail) && change.after == 1;
}

bool isEmptyAttachedCall(const BothFiles &files, const Change &change) {
  const NodeId bundle = change.record.in;
  return files.in.kind(bundle) == Kind::OperandBundle && !files.in.find(bundle, records::FieldId::Inputs) &&
         files.in.textOf(files.in.linkOf(bundle, records::FieldId::Tag), records::FieldId::Name) ==
             "clang.arc.attachedcall";
}

bool isArcMarkerComment(const BothFiles &files, const Change &change) {
  return change.field == records::FieldId::Text && isAssembly(files.in, change.record.in) &&
         change.newText == withMarkerComment(change.oldText);
}

bool expandsExpression(const BothFiles &files, const Change &change) {
  return std::ranges::any_of(files.in.operands(change.record.in), [&](const Operand &operand) {
    const auto [answer, isNew] = files.expansions.try_emplace(operand.node());
    return isNew ? answer->second = mayExpand(files.in, operand.node()) : answer->second;
  });
}

bool isDefaultAlignment(const BothFiles &files, const Change &change) {
  const Graph &out = files.out;
  const NodeId node = change.record.in, made = change.record.out;
  if (!isAnyOf(change.field, {records::FieldId::Align, records::FieldId::AlignHigh}) ||
      !files.in.row(node).is(trait::Instruction) || change.before != 0 ||
      partOf(files.in, node, records::FieldId::Flags, records::FieldId::Align) +
              partOf(files.in, node, records::FieldId::Flags, records::FieldId::AlignHigh) !=
          0)
    return false;
  const NodeId value = out.linkOf(made, records::FieldId::Value);
  const std::optional<ScalarLayout> layout =
      layoutOf(out, value == NodeId::None ? out.linkOf(made, records::FieldId::Type) : out.type(value), files.layout);
  return !layout || change.after + 3 == static_cast<unsigned>(std::bit_width(
                                            out.kind(made) == Kind::Alloca                       ? layout->preferred
                                            : isAnyOf(out.kind(made), {Kind::Load, Kind::Store}) ? layout->required
                                                                                                 : layout->size));
}

bool mayFold(const BothFiles &files, const Change &change) {
  return isExpression(files.in.row(change.record.in)) && !isStable(files.in, change.record.in, 0);
}

bool isExpressionInMetadata(const BothFiles &files, const Change &change) {
  return isExpression(files.in.row(change.target.in)) && isUndefined(files.out.kind(change.target.out)) &&
         files.in.row(change.record.in).defines != Space::Value;
}

bool isMergedUndefined(const BothFiles &files, const Change &change) {
  const auto isUndef = [&](const Operand &element) { return files.in.kind(element.node()) != Kind::ConstPoison; };
  return change.record.out == change.target.out && isUndefined(files.in.kind(change.target.in)) &&
         files.out.kind(change.target.out) == Kind::ConstUndef &&
         std::ranges::any_of(files.in.operands(change.record.in), isUndef);
}

bool isScalableSplat(const BothFiles &files, const Change &change) {
  return isAnyOf(files.in.kind(change.target.in), {Kind::ConstInteger, Kind::ConstWideInteger, Kind::ConstFloat}) &&
         isScalable(files.in, files.in.type(change.target.in)) &&
         isAnyOf(files.out.kind(change.target.out), {Kind::ConstShuffle, Kind::ConstShuffleEx});
}

} // namespace bitwring::oracle::intended
