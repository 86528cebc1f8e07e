// Pairs the globals of two files, compares what the module itself says, and drives the rest of the comparison.
#include "oracle/input_vs_output/record_comparer.h"

#include "oracle/intended/data_layout.h"
#include "oracle/intended/upgrades/upgrade.h"
#include "records/forms/modernise.h"
#include "records/intrinsics/retired.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace bitwring::oracle {

using namespace records;

namespace {

/// Where a module has several records of a kind, the last one counts.
const Operand *lastText(const Graph &graph, Kind kind) {
  const Operand *text = nullptr;
  for (const NodeId node : graph.children(graph.module()))
    if (graph.kind(node) == kind)
      text = graph.find(node, FieldId::Text);
  return text;
}

/// Of lists with one name, the first has been given all the operands.
std::map<std::string_view, NodeId> namedMetadataOf(const Graph &graph) {
  std::map<std::string_view, NodeId> lists;
  graph.forEachOf(Kind::MdNamed, [&](NodeId node) { lists.emplace(graph.textOf(node, FieldId::Name), node); });
  return lists;
}

} // namespace

/// A phi lists a block once for each edge from it, as the verifier insists. A reader that puts a block on those edges
/// may make one of them.
static void listEdgesOnce(Graph &graph) {
  graph.forEachOf(Kind::Phi, [&](NodeId phi) {
    const std::span<const Operand> all = graph.operands(phi);
    std::vector<Operand> kept;
    std::set<std::pair<NodeId, NodeId>> seen;
    for (std::size_t i = 0; i < all.size(); ++i)
      if (graph.field(phi, all[i]).id == FieldId::Values && i + 1 < all.size() &&
          !seen.emplace(all[i].node(), all[i + 1].node()).second)
        ++i;
      else
        kept.push_back(all[i]);
    if (kept.size() != all.size())
      graph.setOperands(phi, kept);
  });
}

std::vector<Loss> compareRecords(Graph input, Graph output, intended::Exemptions &exemptions) {
  modernise(input, exemptions.release);
  intended::applyUpgrades(exemptions, input);
  modernise(output, exemptions.release);
  if (intended::Exemptions uncounted(exemptions.release); !exemptions.areOwed)
    intended::applyUpgrades(uncounted, output);
  listEdgesOnce(input);
  listEdgesOnce(output);
  return RecordComparer(input, output, exemptions).run();
}

RecordComparer::RecordComparer(const Graph &input, const Graph &output, intended::Exemptions &table)
    : in(input), out(output), exemptions(table), files(in, out, table.release), origins(out.size()),
      attachedIn(readAttachments(in)), attachedOut(readAttachments(out)) {}

std::vector<Loss> RecordComparer::run() && {
  for (const NodeId node : out.children(out.module()))
    if (const std::string_view name = out.textOf(node, FieldId::Name);
        out.row(node).is(trait::Global) && name.starts_with("llvm."))
      reserved.emplace(withoutTypes(name), node);
  pairGlobals(Kind::GlobalVariable, "variables");
  pairGlobals(Kind::Function, "functions");
  pairGlobals(Kind::Alias, "aliases");
  pairGlobals(Kind::IFunc, "ifuncs");

  // A block address can lead into any body, so all are paired before anything is compared.
  std::unordered_map<NodeId, NodeId> bodyOf;
  for (const NodeId node : out.children(out.module()))
    if (out.kind(node) == Kind::FunctionBlock)
      bodyOf[out.linkOf(node, FieldId::Function)] = node;
  std::vector<PairedBody> bodies;
  for (const NodeId node : in.children(in.module())) {
    const Pair pair{node, in.kind(node) == Kind::FunctionBlock ? bodyOf[mateOf(in.linkOf(node, FieldId::Function))]
                                                               : NodeId::None};
    if (pair.out != NodeId::None)
      bodies.push_back(pairBody(pair));
  }

  compareModuleTexts();
  compareNamedMetadata();
  for (const Pair global : globals) {
    if (isReplaced(global))
      continue;
    compareFields(global);
    compareAttachments(global);
    drain();
  }
  for (const PairedBody &body : bodies)
    compareBody(body);
  compareDeclarations();

  markMerged(Kind::DICompositeType, FieldId::EnumKind);
  markMerged(Kind::DIFixedPointType, FieldId::Flags);
  return std::move(losses);
}

/// Types of this kind that differ only in this field are known to be made one, which must not hide any other loss of
/// it. The twin that is kept may be one that nothing uses.
void RecordComparer::markMerged(Kind kind, FieldId field) {
  const auto isOfField = [&](const Loss &loss) {
    return in.kind(loss.in) == kind && loss.symptom.ends_with(name(field));
  };
  if (std::ranges::none_of(losses, isOfField))
    return;
  const auto keyOf = [&](const Graph &graph, NodeId type) {
    return std::tuple(graph.numberOf(type, FieldId::Tag), graph.numberOf(type, FieldId::Line),
                      graph.textOf(graph.linkOf(type, FieldId::Name), FieldId::Text),
                      graph.numberOf(type, field, UINT32_MAX));
  };
  std::set<decltype(keyOf(in, NodeId::None))> uniqued;
  in.forEach([&](NodeId node) {
    if (in.kind(node) == kind && !in.isDistinct(node))
      uniqued.insert(keyOf(in, node));
  });
  for (Loss &loss : losses)
    if (isOfField(loss) && !in.isDistinct(loss.in) && uniqued.contains(keyOf(out, loss.out)))
      loss.symptom += "/merged";
}

/// What LLVM upgrades changes its name or type, or goes. So its own names pair by both, and all others by position.
void RecordComparer::pairGlobals(Kind kind, std::string_view what) {
  std::set<std::string_view> upgraded;
  const auto pairUp = [&](NodeId a, NodeId b) {
    mateOf(a) = b;
    origins[index(b)] = a;
    globals.push_back({a, b});
  };

  std::vector<NodeId> before, after;
  for (const NodeId node : in.children(in.module())) {
    if (in.kind(node) != kind)
      continue;
    const std::string_view name = in.textOf(node, FieldId::Name);
    const bool isLlvms = name.starts_with("llvm.");
    const NodeId namesake = isLlvms ? findIntrinsic(node) : NodeId::None;
    if (namesake != NodeId::None)
      pairUp(node, namesake);
    else if (isIntended({.of = Of::Global, .record = {node}, .name = name}))
      upgraded.insert(name), withoutSuccessor.insert(node);
    else if (isLlvms)
      lose({node, out.module()}, what, inQuotes(name), "nothing");
    else
      before.push_back(node);
  }
  for (const NodeId node : out.children(out.module()))
    if (const std::string_view name = out.textOf(node, FieldId::Name);
        out.kind(node) == kind && !name.starts_with("llvm.") && !upgraded.contains(name))
      after.push_back(node);
  if (before.size() != after.size())
    return lose({in.module(), out.module()}, what, std::to_string(before.size()), std::to_string(after.size()));
  for (std::size_t i = 0; i < before.size(); ++i)
    pairUp(before[i], after[i]);
}

void RecordComparer::compareModuleTexts() {
  for (const Kind kind : {Kind::Triple, Kind::DataLayout, Kind::ModuleAsm, Kind::SourceFilename}) {
    const Operand *before = lastText(in, kind), *after = lastText(out, kind);
    // With no record of its own, a module is named after its file.
    if (!before && kind == Kind::SourceFilename)
      continue;
    const std::string_view text = before ? in.text(*before) : "";
    const std::size_t earlier = losses.size();
    compareTexts({in.module(), out.module()}, FieldId::Text, rowOf(kind).name, text, after ? out.text(*after) : "");
    if (kind != Kind::DataLayout)
      continue;
    if (losses.size() != earlier)
      losses.back().symptom += intended::knownLayoutFault(files.triple, text);
    else if (const std::string_view part = intended::missingLayoutPart(files.triple, text, files.layout, files.release);
             !part.empty() && exemptions.areOwed)
      lose({in.module(), out.module()}, "datalayout/lacks-" + std::string(part.substr(0, part.find(':'))),
           inQuotes(text) + ", which is owed " + inQuotes(part), inQuotes(files.layout));
  }
}

void RecordComparer::compareNamedMetadata() {
  const auto after = namedMetadataOf(out);
  for (const auto &[name, list] : namedMetadataOf(in)) {
    const Pair pair{list, after.contains(name) ? after.at(name) : NodeId::None};
    const std::span<const Operand> given = in.operandsOf(pair.in, FieldId::Operands),
                                   kept = out.operandsOf(pair.out, FieldId::Operands);
    const std::size_t had = given.size(), has = kept.size();
    const bool differs = pair.out == NodeId::None || had != has;
    if (differs && !isIntended({.of = Of::List, .record = pair, .before = had, .after = has, .name = name})) {
      if (pair.out == NodeId::None)
        lose({pair.in, out.module()}, "named-metadata", inQuotes(name), "nothing", true);
      else
        lose(pair, "operands", std::to_string(had) + " operands", std::to_string(has));
    } else if (had <= has) {
      for (std::size_t i = 0; i < had; ++i)
        follow(pair, FieldId::Operands, {given[i].node(), kept[i].node()});
    }
  }
  drain();
}

RecordComparer::AttachmentMap RecordComparer::readAttachments(const Graph &graph) {
  AttachmentMap attachments;
  const auto read = [&](NodeId node) {
    const std::span<const Operand> operands = graph.operands(node);
    const bool namesOwner = operands.size() % 2 == 1;
    auto &list =
        attachments[namesOwner ? operands[0].node() : graph.linkOf(graph.enclosingBody(node), FieldId::Function)];
    for (std::size_t i = namesOwner; i + 1 < operands.size(); i += 2)
      list.emplace_back(graph.textOf(operands[i].node(), FieldId::Name), operands[i + 1].node());
  };
  graph.forEachOf(Kind::GlobalAttachment, read);
  graph.forEachOf(Kind::Attachment, read);
  return attachments;
}

void RecordComparer::compareAttachments(Pair owner) {
  // An instruction has one of a kind, the last. A global keeps them all, in order.
  const bool isInstruction = in.row(owner.in).is(trait::Instruction);
  std::map<std::string_view, std::array<std::vector<NodeId>, 2>> byKind;
  if (const auto found = attachedIn.find(owner.in); found != attachedIn.end())
    for (const auto &[kind, node] : found->second) {
      if (isInstruction)
        byKind[kind][0].clear();
      byKind[kind][0].push_back(node);
    }
  if (const auto found = attachedOut.find(owner.out); found != attachedOut.end())
    for (const auto &[kind, node] : found->second)
      byKind[kind][1].push_back(node);

  for (const auto &[kind, sides] : byKind) {
    const auto &[before, after] = sides;
    const Pair first{before.empty() ? NodeId::None : before.front(), after.empty() ? NodeId::None : after.front()};
    if (isIntended({.of = Of::Attachment,
                    .record = owner,
                    .before = before.size(),
                    .after = after.size(),
                    .target = first,
                    .name = kind}))
      continue;
    if (before.size() != after.size())
      lose({owner.in, isInstruction ? out.parent(owner.out) : owner.out}, "attachments",
           std::to_string(before.size()) + " of kind " + inQuotes(kind), std::to_string(after.size()),
           after.size() < before.size());
    else
      for (std::size_t i = 0; i < before.size(); ++i)
        follow(owner, FieldId::Nodes, {before[i], after[i]}, "attachments");
  }
}

} // namespace bitwring::oracle
