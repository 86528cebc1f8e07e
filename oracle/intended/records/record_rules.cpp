// The rules for any record's form, for the module's own records, and for globals.
#include "oracle/intended/records/rules.h"

#include "oracle/intended/data_layout.h"

namespace bitwring::oracle::intended {
namespace {

bool hasLocalLinkage(const Graph &graph, NodeId global) {
  return isAnyOf<std::string_view>(enumeratorOf(graph, global, records::FieldId::Linkage), {"internal", "private"});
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

bool isRebuiltRecord(const BothFiles &files, const Change &change) {
  const Graph &in = files.in;
  const NodeId node = change.record.in;
  if (in.kind(node) == Kind::CallBr)
    return in.textOf(in.linkOf(node, records::FieldId::Callee), records::FieldId::Constraints).find('!') ==
               std::string_view::npos &&
           in.find(node, records::FieldId::Targets);
  return in.kind(node) == Kind::Switch && in.find(node, records::FieldId::Marker);
}

bool isTypedPointer(const BothFiles &files, const Change &change) {
  return files.in.kind(change.record.in) == Kind::TypeTypedPointer &&
         files.out.kind(change.record.out) == Kind::TypePointer;
}

bool isImpliedAddressSpace(const BothFiles &files, const Change &change) {
  // That of an alloca is compared by its type.
  const Kind kind = files.in.kind(change.record.in);
  return change.field == records::FieldId::AddressSpace && !files.in.find(change.record.in, change.field) &&
         (kind == Kind::Alloca || (kind == Kind::Function && change.after == programSpaceOf(files.layout)));
}

bool isOnAlias(const BothFiles &files, const Change &change) {
  return files.in.kind(change.record.in) == Kind::Alias && change.after == 0;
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
  constexpr std::string_view Runtime = "objc_";
  const bool isOfRuntime = files.hasArcMarker && change.name.starts_with(Runtime);
  if (files.in.kind(change.record.in) != Kind::Function || (!isOfRuntime && change.name != "clang.arc.use"))
    return false;
  std::string intrinsic = "llvm.objc." + std::string(change.name.substr(isOfRuntime ? Runtime.size() : 0));
  std::ranges::replace(intrinsic, '_', '.');
  // LLVM 9 dropped the calls of clang.arc.use.
  return files.outputNames(intrinsic) || (!isOfRuntime && files.release == Release{9});
}

// The upgrade declares an intrinsic before it finds which calls it can cast.
bool isArcIntrinsic(const BothFiles &files, const Change &change) {
  return files.hasArcMarker && change.name.starts_with("llvm.objc.");
}

bool isKernelConvention(const BothFiles &files, const Change &change) {
  constexpr std::uint64_t PtxKernel = 71;
  return change.field == records::FieldId::CallingConvention && change.after == PtxKernel &&
         (change.before == 0 || files.triple.starts_with("nvptx")) && files.annotatedKernels.contains(change.record.in);
}

} // namespace bitwring::oracle::intended
