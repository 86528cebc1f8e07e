// Finds what the mutators must leave alone: the operands that the verifier looks into, and all that they reach.
#include "fuzzers/mutators/support/mutation.h"

namespace bitwring::mutators {
namespace {

/// The verifier checks the nodes attached under these kinds, and any kind with a dot in it may be LLVM's.
bool isCheckedKind(std::string_view name) {
  return name.find('.') != std::string_view::npos || isAnyOf<std::string_view>(name, {"tbaa",
                                                                                      "prof",
                                                                                      "fpmath",
                                                                                      "range",
                                                                                      "noalias",
                                                                                      "nonnull",
                                                                                      "dereferenceable",
                                                                                      "dereferenceable_or_null",
                                                                                      "align",
                                                                                      "absolute_symbol",
                                                                                      "associated",
                                                                                      "annotation",
                                                                                      "memprof",
                                                                                      "callsite",
                                                                                      "kcfi_type",
                                                                                      "mmra",
                                                                                      "callee_type",
                                                                                      "nofree",
                                                                                      "captures",
                                                                                      "alloc_token",
                                                                                      "noundef",
                                                                                      "type",
                                                                                      "callback",
                                                                                      "vcall_visibility"});
}

/// LLVM knows these tags, and checks what their bundles hold.
bool isCheckedTag(std::string_view name) {
  return isAnyOf<std::string_view>(name, {"funclet", "cfguardtarget", "preallocated", "clang.arc.attachedcall",
                                          "ptrauth", "kcfi", "convergencectrl", "align", "deactivation-symbol",
                                          "dereferenceable", "nonnull", "separate_storage", "gc-live"});
}

} // namespace

bool hasAttribute(const Graph &graph, NodeId list, std::initializer_list<std::string_view> names) {
  for (const Operand &group : graph.operands(list))
    for (const Operand &operand : graph.operands(group.node())) {
      const Field &field = graph.field(group.node(), operand);
      if (field.id != FieldId::Key)
        continue;
      const auto key = std::ranges::lower_bound(field.values, operand.number(), {}, &Enumerator::value);
      if (key != field.values.end() && isAnyOf(key->name, names))
        return true;
    }
  return false;
}

bool Mutation::isOrdinaryUse(NodeId user, std::size_t position) {
  const Operand &operand = graph.operands(user)[position];
  const Field &field = graph.field(user, operand);
  if (guardOf(user) == Guard::Pinned && !graph.row(user).is(trait::Global))
    return false;
  switch (graph.kind(user)) {
  case Kind::Gep:
  case Kind::GepOld:
  case Kind::InboundsGepOld:
    // After the first, a constant index may pick a struct's member.
    return field.group == 0 || isLocal(graph, operand.node()) ||
           graph.operands(user)[position - 1].field() != operand.field();
  case Kind::Call:
  case Kind::Invoke:
    return field.group != 0;
  case Kind::GlobalVariable:
    return isFree(user) && enumeratorOf(graph, user, FieldId::Linkage) != "common";
  case Kind::Function:
    return field.id != FieldId::Personality;
  case Kind::Alloca:
    return partOf(graph, user, FieldId::Flags, FieldId::Swifterror) == 0;
  case Kind::ConstAggregate:
  case Kind::MdValue:
    return true;
  default:
    return (field.wants & trait::Constant) == 0 && !graph.row(user).is(trait::Annotation) &&
           blockOf(graph.kind(user)) == BlockId::Function && graph.kind(graph.type(operand.node())) != Kind::TypeToken;
  }
}

void Mutation::findGuards() {
  guards.assign(graph.size(), Guard::Free);
  std::vector<NodeId> pending;
  const auto pin = [&](NodeId node) {
    if (node != None && std::exchange(guards[index(node)], Guard::Pinned) != Guard::Pinned)
      pending.push_back(node);
  };
  const auto isPinned = [&](NodeId node) { return guards[index(node)] == Guard::Pinned; };
  // A reserved name, unlike the pin that a global's users may give it, makes each call to it delicate.
  std::vector<std::uint8_t> delicate(graph.size());

  NodeId previous = None;
  graph.forEach([&](NodeId node) {
    const Row &row = graph.row(node);
    if (row.defines == Space::AttributeList) {
      delicate[index(node)] =
          hasAttribute(graph, node, {"swifterror", "inalloca", "preallocated", "naked", "jumptable"});
    } else if (row.is(trait::Global)) {
      delicate[index(node)] = isReserved(graph, node) || delicate[index(graph.linkOf(node, FieldId::Attributes))];
      if (delicate[index(node)])
        pin(node);
    } else if (isCall(row.kind)) {
      const NodeId callee = graph.linkOf(node, FieldId::Callee);
      const bool mustTail = row.kind == Kind::Call && partOf(graph, node, FieldId::Flags, FieldId::Musttail) != 0;
      if (mustTail || delicate[index(callee)] || delicate[index(graph.linkAt(node, 0))] || isAssembly(graph, callee))
        pin(node);
      if (mustTail)
        pin(graph.linkAt(graph.parent(node), 0));
    } else if (((row.kind == Kind::Ret || row.kind == Kind::Cast) && isPinned(previous) &&
                isPinned(graph.linkAt(graph.parent(node), 0))) ||
               (row.kind == Kind::OperandBundle && isCheckedTag(firstText(graph, graph.linkAt(node, 0))))) {
      pin(node);
    } else if (row.kind == Kind::Ret && isCall(graph.kind(previous)) && isPinned(previous)) {
      // A call that deoptimises must return its result at once.
      if (firstText(graph, graph.linkOf(previous, FieldId::Callee)).starts_with("llvm.experimental.deoptimize"))
        pin(node);
    } else if (row.kind == Kind::MdNamed) {
      if (firstText(graph, node).find('.') != std::string_view::npos)
        pin(node);
    }
    previous = row.is(trait::Instruction) ? node : previous;

    const std::span<const Operand> operands = graph.operands(node);
    for (std::size_t i = 0; i < operands.size(); ++i) {
      const NodeId target = operands[i].node();
      const Row &targetRow = graph.row(target);
      if (targetRow.defines == Space::MetadataKind && isCheckedKind(firstText(graph, target))) {
        pin(graph.linkAt(node, i + 1));
      } else if (targetRow.is(trait::Constant)) {
        // Being called, named or defined asks nothing of a global.
        const bool asksNothing =
            targetRow.is(trait::Global) && !row.is(trait::Global) && row.kind != Kind::ConstBlockAddress;
        if (!asksNothing && !isOrdinaryUse(node, i))
          pin(target);
      } else if (targetRow.is(trait::String | trait::Tuple | trait::ValueAsMetadata) &&
                 row.is(trait::Node | trait::Trailer) && !row.is(trait::Tuple)) {
        if ((targetRow.is(trait::ValueAsMetadata) && row.is(trait::Node)) ||
            graph.field(node, operands[i]).id == FieldId::Checksum)
          pin(target);
        guards[index(target)] = std::max(guards[index(target)], Guard::Listed);
      }
    }
  });

  while (!pending.empty()) {
    const NodeId node = pending.back();
    pending.pop_back();
    const Row &row = graph.row(node);
    if (row.is(trait::Global) && !delicate[index(node)])
      continue;
    for (const Operand &operand : graph.operands(node)) {
      const Row &targetRow = graph.row(operand.node());
      // Debug information has rules of its own, whoever points at it.
      if (targetRow.is(trait::Constant | trait::String | trait::Tuple | trait::ValueAsMetadata) ||
          targetRow.kind == Kind::Alloca)
        pin(operand.node());
    }
  }
}

Guard Mutation::guardOf(NodeId node) {
  if (guards.empty())
    findGuards();
  return index(node) < guards.size() ? guards[index(node)] : Guard::Free;
}

bool Mutation::isOrdinaryValue(NodeId value) {
  const NodeId type = graph.type(value);
  if (!graph.isValue(value) || isAssembly(graph, value) || isReserved(graph, value) ||
      !(isPlain(graph, type) || isScalable(graph, type) || graph.kind(type) == Kind::TypeTarget))
    return false;
  if (graph.kind(value) == Kind::Argument)
    return !hasAttribute(graph, graph.linkOf(graph.linkAt(graph.parent(value), 0), FieldId::Attributes),
                         {"swifterror", "naked"});
  return graph.kind(value) != Kind::Alloca || partOf(graph, value, FieldId::Flags, FieldId::Swifterror) == 0;
}

bool Mutation::isPlace(NodeId instruction) {
  const Kind kind = graph.kind(instruction);
  return graph.row(instruction).is(trait::Instruction) && kind != Kind::Phi && !isPad(kind) &&
         (isFree(instruction) || (kind != Kind::Ret && kind != Kind::Cast));
}

NodeId Mutation::pickPlace(NodeId block) {
  return pick([&](NodeId node) { return isPlace(node); }, block);
}

} // namespace bitwring::mutators
