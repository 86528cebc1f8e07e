// What a release owes for older module flags and attachments.
#include "oracle/intended/upgrades/upgrade.h"

#include "oracle/intended/targets.h"

namespace bitwring::oracle::intended {

using namespace records;

namespace {

constexpr std::string_view ModuleFlags = "llvm.module.flags";
/// How a flag behaves when modules are linked.
enum Behaviour : std::uint8_t { Error = 1, Override = 4, Max = 7, Min = 8 };

void addToNamed(Upgrade &upgrade, NodeId list, NodeId node) {
  std::vector<NodeId> operands = elementsOf(upgrade.graph, list);
  operands.push_back(node);
  upgrade.setList(list, FieldId::Operands, operands);
}

NodeId addNamed(Upgrade &upgrade, std::string_view name) {
  const NodeId list = upgrade.add(Kind::MdNamed, {{FieldId::Name, upgrade.text(name)}});
  upgrade.graph.append(upgrade.graph.module(), list);
  return list;
}

void addFlag(Upgrade &upgrade, Behaviour behaviour, std::string_view key, NodeId value) {
  const NodeId flags = upgrade.named(ModuleFlags);
  addToNamed(upgrade, flags == NodeId::None ? addNamed(upgrade, ModuleFlags) : flags,
             upgrade.tuple({upgrade.number(32, behaviour), upgrade.string(key), value}));
}

/// The parts of a flag as the release has it.
std::vector<NodeId> renewFlag(Upgrade &upgrade, std::vector<NodeId> parts) {
  const Graph &graph = upgrade.graph;
  const auto from = [&](std::uint8_t major) { return Release{major} <= upgrade.release; };
  const std::string key(stringOf(graph, parts[1]));
  const std::optional<std::int64_t> behaviour = integerValue(graph, parts[0]), value = integerValue(graph, parts[2]);
  const bool protects = key == "branch-target-enforcement" || key.starts_with("sign-return-address");
  if ((key == "PIC Level" && from(16) && (behaviour == Error || behaviour == Max)) ||
      (protects && from(15) && behaviour == Error)) {
    parts[0] = upgrade.number(32, Min);
  } else if ((key == "PIC Level" || key == "PIE Level") && from(5) && behaviour == Error) {
    parts[0] = upgrade.number(32, Max);
  } else if (std::string text(stringOf(graph, parts[2])); key == "Objective-C Image Info Section" && from(6)) {
    if (std::erase(text, ' ') != 0)
      parts[2] = upgrade.string(text);
  } else if (key == "Objective-C Garbage Collection" && from(11) && value &&
             scalarBits(graph, graph.type(parts[2])) != 8) {
    parts = {upgrade.number(32, Error), parts[1], upgrade.number(8, *value & 0xFF)};
  } else if (key == "amdgpu_code_object_version" && from(19)) {
    parts[1] = upgrade.string("amdhsa_code_object_version");
  }
  return parts;
}

/// `edit` gives the node that takes the place of an instruction's attachment of this kind.
bool editAttachments(Upgrade &upgrade, std::string_view kind, const std::function<NodeId(NodeId)> &edit) {
  Graph &graph = upgrade.graph;
  std::map<NodeId, NodeId> edited;
  bool isChanged = false;
  for (const NodeId record : upgrade.all(Kind::Attachment))
    for (std::size_t i = 1; graph.find(record, FieldId::Instruction) && i + 1 < graph.operands(record).size(); i += 2) {
      if (graph.textOf(graph.linkAt(record, i), FieldId::Name) != kind)
        continue;
      const NodeId node = graph.linkAt(record, i + 1);
      if (!edited.contains(node))
        edited[node] = graph.row(node).is(trait::Tuple) ? edit(node) : node;
      isChanged |= edited[node] != node;
      graph.operands(record)[i + 1].setLink(edited[node]);
    }
  return isChanged;
}

} // namespace

bool renewModuleFlags(Upgrade &upgrade) {
  Graph &graph = upgrade.graph;
  const std::size_t nodes = graph.size();
  std::map<std::string, NodeId> values;
  const NodeId list = upgrade.named(ModuleFlags);
  for (std::size_t i = 1; i < graph.operands(list).size(); ++i)
    if (const std::vector<NodeId> parts = elementsOf(graph, graph.linkAt(list, i)); parts.size() == 3) {
      values.emplace(stringOf(graph, parts[1]), parts[2]);
      if (const std::vector<NodeId> renewed = renewFlag(upgrade, parts); renewed != parts) {
        const NodeId flag = upgrade.tuple(renewed);
        graph.operands(list)[i].setLink(flag);
      }
    }
  if (values.contains("Objective-C Image Info Version") && !values.contains("Objective-C Class Properties") &&
      Release{3, 9} <= upgrade.release)
    addFlag(upgrade, upgrade.release < Release{4} ? Error : Override, "Objective-C Class Properties",
            upgrade.number(32, 0));
  // Swift kept its versions in the upper bytes.
  const NodeId collection = values["Objective-C Garbage Collection"];
  if (const auto packed = static_cast<std::uint32_t>(integerValue(graph, collection).value_or(0));
      packed > 0xFF && scalarBits(graph, graph.type(collection)) > 8 && Release{11} <= upgrade.release) {
    addFlag(upgrade, Error, "Swift ABI Version", upgrade.number(32, packed >> 8 & 0xFF));
    addFlag(upgrade, Error, "Swift Major Version", upgrade.number(8, packed >> 24));
    addFlag(upgrade, Error, "Swift Minor Version", upgrade.number(8, packed >> 16 & 0xFF));
  }
  if (const NodeId options = values["Linker Options"];
      options != NodeId::None && upgrade.named("llvm.linker.options") == NodeId::None && Release{5} <= upgrade.release)
    upgrade.setList(addNamed(upgrade, "llvm.linker.options"), FieldId::Operands, elementsOf(graph, options));
  return graph.size() != nodes;
}

bool flagArcMarker(Upgrade &upgrade) {
  const Graph &graph = upgrade.graph;
  const std::vector<NodeId> parts = elementsOf(graph, graph.linkAt(upgrade.named(ArcMarker), 1));
  if (parts.empty() || !graph.row(parts[0]).is(trait::String))
    return false;
  std::string text(stringOf(graph, parts[0]));
  if (std::ranges::count(text, '#') == 1)
    std::ranges::replace(text, '#', ';');
  if (upgrade.release < Release{9})
    upgrade.setList(upgrade.named(ArcMarker), FieldId::Operands, std::array{upgrade.tuple({upgrade.string(text)})});
  else
    addFlag(upgrade, Error, ArcMarker, upgrade.string(text));
  return true;
}

bool wrapScalarTags(Upgrade &upgrade) {
  return editAttachments(upgrade, "tbaa", [&](NodeId tag) {
    const std::vector<NodeId> parts = elementsOf(upgrade.graph, tag);
    if (parts.empty() || (parts.size() >= 3 && upgrade.graph.row(parts[0]).is(trait::Node)))
      return tag;
    // A third operand said that the memory is constant.
    const NodeId type = parts.size() == 3 ? upgrade.tuple({parts[0], parts[1]}) : tag, offset = upgrade.number(64, 0);
    return parts.size() == 3 ? upgrade.tuple({type, type, offset, parts[2]}) : upgrade.tuple({type, type, offset});
  });
}

bool renameLoopHints(Upgrade &upgrade) {
  constexpr std::string_view Old = "llvm.vectorizer.";
  const Graph &graph = upgrade.graph;
  const auto isOld = [&](NodeId string) { return stringOf(graph, string).starts_with(Old); };
  return std::ranges::any_of(upgrade.all(Kind::MdStringOld), isOld) &&
         editAttachments(upgrade, "llvm.loop", [&](NodeId loop) {
           std::vector<NodeId> hints = elementsOf(graph, loop);
           for (NodeId &hint : hints)
             if (std::vector<NodeId> parts = elementsOf(graph, hint); !parts.empty() && isOld(parts[0])) {
               const std::string name(stringOf(graph, parts[0]).substr(Old.size()));
               parts[0] =
                   upgrade.string(name == "unroll" ? "llvm.loop.interleave.count" : "llvm.loop.vectorize." + name);
               hint = upgrade.tuple(parts);
             }
           return hints == elementsOf(graph, loop) ? loop : upgrade.tuple(hints);
         });
}

bool dropRecordAttachments(Upgrade &upgrade) {
  // The call that became a record is in no block any more.
  bool isChanged = false;
  for (const NodeId record : upgrade.all(Kind::Attachment))
    if (const NodeId call = upgrade.graph.linkOf(record, FieldId::Instruction);
        call != NodeId::None && upgrade.graph.parent(call) == NodeId::None) {
      upgrade.graph.setOperands(record, std::array{Operand::makeLink(0, call)});
      isChanged = true;
    }
  return isChanged;
}

} // namespace bitwring::oracle::intended
