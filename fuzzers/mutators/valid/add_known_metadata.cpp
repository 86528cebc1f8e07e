// The mutators for metadata that LLVM gives a meaning, checks and upgrades: module flags, !tbaa and !prof.
#include "fuzzers/mutators/support/attachments.h"
#include "records/forms/editor.h"

namespace bitwring::mutators {
namespace {

/// An instruction of one of these kinds, in a module whose writer had today's metadata.
NodeId pickOf(Mutation &m, std::initializer_list<Kind> kinds) {
  return m.release() < Release{3, 6} ? None : m.pick([&](NodeId node) { return isAnyOf(m.graph.kind(node), kinds); });
}

} // namespace

bool addModuleFlag(Mutation &m) {
  struct Flag {
    std::string_view key;
    std::uint64_t most;
  };
  constexpr std::string_view Section = "Objective-C Image Info Section";
  constexpr Flag Flags[] = {{"PIC Level", 2},
                            {"PIE Level", 2},
                            {"wchar_size", 4},
                            {"branch-target-enforcement", 1},
                            {"sign-return-address", 1},
                            {"sign-return-address-all", 1},
                            {"Objective-C Image Info Version", 1},
                            {"Objective-C Garbage Collection", 0x7FFFFFFF},
                            {Section, 0},
                            {"amdgpu_code_object_version", 600},
                            {"EnableSplitLTOUnit", 1},
                            {"ThinLTO", 1},
                            {"UnifiedLTO", 1},
                            {"CFI Canonical Jump Tables", 1},
                            {"Virtual Function Elim", 1}};
  const Flag &flag = m.random.pick(std::span(Flags));
  const auto isKey = [&](NodeId node) { return stringOf(m.graph, node) == flag.key; };
  if (m.release() < Release{3, 6} || m.pick(isKey) != None)
    return false;
  constexpr std::uint64_t Error = 1, Warning = 2, Override = 4, Max = 7;
  const std::uint64_t behaviour = flag.key != Section && m.release() >= Release{5} && m.random.oneIn(4)
                                      ? Max
                                      : m.random.pick({Error, Error, Warning, Override});
  const NodeId value = flag.key == Section
                           ? m.metadataString(m.random.pick({"__DATA, __objc_imageinfo, regular", "a,b"}))
                           : numberOf(m, 32, chooseNumber(m.random, flag.most));
  m.addNamed("llvm.module.flags", tupleOf(m, {numberOf(m, 32, behaviour), m.metadataString(flag.key), value}));
  return true;
}

bool addAccessTag(Mutation &m) {
  const NodeId access = pickOf(m, {Kind::Load, Kind::Store, Kind::LoadAtomic, Kind::AtomicRmw, Kind::CmpXchg});
  if (access == None)
    return false;
  const NodeId root = tupleOf(m, {m.metadataString("root")}), zero = numberOf(m, 64, 0);
  const NodeId name = m.metadataString(m.random.pick({"int", "char"})), scalar = tupleOf(m, {name, root, zero});
  std::vector<NodeId> tag = {scalar, scalar, zero};
  // Before struct paths, a tag was the type itself.
  if (const std::uint64_t shape = m.random.below(3); shape == 0) {
    tag = {name, root};
  } else if (shape == 1) {
    tag[2] = numberOf(m, 64, 4);
    tag[0] = tupleOf(m, {m.metadataString("pair"), scalar, zero, scalar, tag[2]});
  }
  if (m.random.oneIn(3))
    tag.push_back(numberOf(m, 64, m.random.below(2)));
  return attachAs(m, access, "tbaa", tupleOf(m, tag));
}

bool addBranchWeights(Mutation &m) {
  const Graph &graph = m.graph;
  const NodeId branch = pickOf(m, {Kind::Br, Kind::Switch, Kind::IndirectBr, Kind::Select, Kind::Call});
  const auto isBlock = [&](const Operand &operand) { return graph.kind(operand.node()) == Kind::BasicBlock; };
  const std::size_t ways = graph.kind(branch) == Kind::Select ? 2
                           : graph.kind(branch) == Kind::Call ? 1
                                                              : std::ranges::count_if(graph.operands(branch), isBlock);
  if (ways == 0 || (ways == 1 && graph.kind(branch) == Kind::Br))
    return false;
  std::vector<NodeId> profile = {m.metadataString("branch_weights")};
  if (m.release() >= Release{19} && m.random.oneIn(3))
    profile.push_back(m.metadataString("expected"));
  // Old front ends miscounted, and a reader drops what they wrote.
  for (std::size_t left = ways + (m.release() < Release{11} && m.random.oneIn(4)); left != 0; --left)
    profile.push_back(numberOf(m, 32, chooseNumber(m.random, 0x7FFFFFFF)));
  return attachAs(m, branch, "prof", tupleOf(m, profile));
}

} // namespace bitwring::mutators
