// The rules for any record's form, for the module's own records, and for globals.
#include "oracle/intended/records/rules.h"

#include "oracle/intended/data_layout.h"

namespace bitwring::oracle::intended {
namespace {

bool hasLocalLinkage(const Graph &graph, NodeId global) {
  return isAnyOf<std::string_view>(enumeratorOf(graph, global, records::FieldId::Linkage), {"internal", "private"});
}

bool lacks(const BothFiles &files, const Change &change) {
  return files.in.row(change.record.in).fieldIndex(change.field) && !files.in.find(change.record.in, change.field);
}

constexpr std::size_t LongestLocalName = 1024;

} // namespace

bool isNewerRecord(const BothFiles &files, const Change &change) {
  const NodeId node = change.record.in;
  const Row &row = files.in.row(node);
  return row.since > files.release || codeOf(row.kind) == codeOf(Kind::UnknownRecord) ||
         std::ranges::any_of(files.in.operands(node), [&](const Operand &operand) {
           const Field &field = files.in.field(node, operand);
           return operand.field() == Operand::Extra || field.since > files.release ||
                  (field.id == records::FieldId::Header && !field.allows(operand.number(), files.release));
         });
}

bool isUndeclaredValue(const BothFiles &files, const Change &change) {
  return change.holder && !change.holder->allows(change.whole, files.release);
}

bool isRetiredRecord(const BothFiles &files, const Change &change) {
  const Row &row = files.in.row(change.record.in), &successor = files.out.row(change.record.out);
  return row.until < files.release && row.defines == successor.defines &&
         (row.kind != Kind::TypeTypedPointer || successor.kind == Kind::TypePointer);
}

bool isRebuiltRecord(const BothFiles &files, const Change &change) {
  const Graph &in = files.in;
  const NodeId node = change.record.in;
  if (in.kind(node) == Kind::CallBr)
    return in.textOf(in.linkOf(node, records::FieldId::Callee), records::FieldId::Constraints).find('!') ==
               std::string_view::npos &&
           in.find(node, records::FieldId::Targets);
  return isAnyOf(in.kind(node), {Kind::MdOldFunctionNode, Kind::AttributeListOld}) ||
         (in.kind(node) == Kind::Switch && in.find(node, records::FieldId::Marker));
}

bool isImpliedNumber(const BothFiles &files, const Change &change) {
  if (change.field == records::FieldId::AddressSpace && files.in.kind(change.record.in) == Kind::GlobalVariable)
    return partOf(files.in, change.record.in, records::FieldId::Flags, records::FieldId::ExplicitType) == 0;
  const bool mayBeImplied = change.field == records::FieldId::FailureOrdering ||
                            (change.field == records::FieldId::AddressSpace &&
                             isAnyOf(files.in.kind(change.record.in), {Kind::Function, Kind::Alloca}));
  return mayBeImplied && lacks(files, change);
}

bool isImpliedType(const BothFiles &files, const Change &change) {
  return change.target.in == NodeId::None && files.out.row(change.target.out).defines == Space::Type &&
         lacks(files, change);
}

bool isPointerOfGlobal(const BothFiles &files, const Change &change) {
  const NodeId global = change.record.in;
  return change.field == records::FieldId::Type && files.in.kind(change.target.in) == Kind::TypeTypedPointer &&
         files.in.row(global).is(trait::Global) && files.in.kind(global) != Kind::Alias &&
         partOf(files.in, global, records::FieldId::Flags, records::FieldId::ExplicitType) == 0;
}

bool isOnAlias(const BothFiles &files, const Change &change) {
  return isAnyOf(files.in.kind(change.record.in), {Kind::Alias, Kind::AliasOld}) && change.after == 0;
}

bool followsLocalLinkage(const BothFiles &files, const Change &change) {
  return isAnyOf(change.field, {records::FieldId::Visibility, records::FieldId::DllStorage}) && change.after == 0 &&
         hasLocalLinkage(files.out, change.record.out);
}

bool isImpliedDsoLocal(const BothFiles &files, const Change &change) {
  const NodeId global = change.record.out;
  return change.field == records::FieldId::DsoLocal && change.after == 1 &&
         (hasLocalLinkage(files.out, global) ||
          (files.out.numberOf(global, records::FieldId::Visibility) != 0 &&
           enumeratorOf(files.out, global, records::FieldId::Linkage) != "extern_weak"));
}

bool isImpliedStorage(const BothFiles &files, const Change &change) {
  return change.field == records::FieldId::DllStorage && lacks(files, change) &&
         enumeratorOf(files.in, change.record.in, records::FieldId::Linkage) ==
             std::string("dll").append(enumeratorOf(files.out, change.record.out, records::FieldId::DllStorage));
}

bool isImpliedComdat(const BothFiles &files, const Change &change) {
  return change.field == records::FieldId::Comdat && lacks(files, change) &&
         enumeratorOf(files.in, change.record.in, records::FieldId::Linkage).ends_with("_old") &&
         files.out.textOf(change.target.out, records::FieldId::Name) ==
             files.out.textOf(change.record.out, records::FieldId::Name);
}

bool isMergedComdat(const BothFiles &files, const Change &change) {
  return change.field == records::FieldId::Selection && files.namesakes.contains(change.record.in);
}

bool isToldApart(const BothFiles &files, const Change &change) {
  if (change.field != records::FieldId::Name || change.oldText.empty() || !change.newText.starts_with(change.oldText))
    return false;
  std::string_view suffix = change.newText.substr(change.oldText.size());
  suffix.remove_prefix(suffix.starts_with('.'));
  return !suffix.empty() && suffix.find_first_not_of("0123456789") == std::string_view::npos &&
         files.outputNames(change.oldText);
}

bool isCutName(const BothFiles &files, const Change &change) {
  // A name that is taken once it is cut gives up its last bytes for a number.
  constexpr std::size_t Kept = LongestLocalName - 8;
  return change.field == records::FieldId::Name && blockOf(files.in.kind(change.record.in)) == BlockId::Function &&
         change.oldText.size() >= Kept && change.newText.size() <= LongestLocalName &&
         change.newText.starts_with(change.oldText.substr(0, Kept));
}

bool gainsNewline(const BothFiles & /*files*/, const Change &change) {
  return change.name == rowOf(Kind::ModuleAsm).name && !change.oldText.ends_with('\n') &&
         change.newText == std::string(change.oldText) + '\n';
}

bool isUpgradedLayout(const BothFiles &files, const Change &change) {
  return change.name == rowOf(Kind::DataLayout).name &&
         isLayoutUpgrade(files.triple, change.oldText, change.newText, files.release);
}

bool mayBeUpgraded(const BothFiles &files, const Change &change) {
  if (files.in.kind(change.record.in) == Kind::Function ||
      isAnyOf<std::string_view>(change.name, {"llvm.global_ctors", "llvm.global_dtors"}))
    return change.name.starts_with("llvm.");
  // The second of two with one name has got a number.
  return change.name.starts_with("llvm.") && change.record.out == NodeId::None && files.outputNames(change.name);
}

bool isIntrinsic(const BothFiles &files, const Change &change) {
  return files.in.kind(change.record.in) == Kind::Function && isReserved(files.in, change.record.in);
}

bool isArcFunction(const BothFiles &files, const Change &change) {
  return files.in.kind(change.record.in) == Kind::Function &&
         (change.name == "clang.arc.use" || (files.hasArcMarker && change.name.starts_with("objc_")));
}

bool isKernelConvention(const BothFiles &files, const Change &change) {
  constexpr std::uint64_t PtxKernel = 71;
  return change.field == records::FieldId::CallingConvention && change.after == PtxKernel &&
         files.annotatedKernels.contains(change.record.in);
}

} // namespace bitwring::oracle::intended
