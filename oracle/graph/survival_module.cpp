// Pairs what has a position in the input and in B (globals, arguments, blocks, instructions), and compares all that
// hangs from it.
#include "oracle/graph/survival.h"

#include "records/graph/describe.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/AutoUpgrade.h"

namespace bitwring::oracle {

using namespace records;

namespace {

/// Where a module has several records of a kind, the last one counts.
const Operand *lastText(const Graph &graph, Kind kind) {
  const Operand *text = nullptr;
  for (const NodeId node : graph.children(graph.module()))
    if (graph.kind(node) == kind)
      text = graph.find(node, "text");
  return text;
}

/// Visits the records of the blocks of a kind that the module or a body holds.
void forEachIn(const Graph &graph, NodeId owner, Kind block, llvm::function_ref<void(NodeId)> visit) {
  for (const NodeId node : graph.children(owner))
    if (graph.kind(node) == block)
      llvm::for_each(graph.children(node), visit);
}

/// Lists of one name are one list.
auto namedMetadataOf(const Graph &graph) {
  llvm::MapVector<llvm::StringRef, std::pair<NodeId, llvm::SmallVector<NodeId>>> lists;
  graph.forEach([&](NodeId node) {
    if (graph.kind(node) != Kind::MdNamed)
      return;
    auto &[first, operands] = lists[graph.textOf(node, "name")];
    first = node;
    for (const Operand &operand : operandsOf(graph, node, "operands"))
      operands.push_back(operand.node());
  });
  return lists;
}

bool hasSection(const Graph &graph, NodeId function) {
  return llvm::any_of(graph.operands(graph.linkOf(function, "attributes")), [&](const Operand &group) {
    return llvm::any_of(graph.operands(group.node()),
                        [&](const Operand &part) { return graph.text(part) == "implicit-section-name"; });
  });
}

} // namespace

void Survival::run() {
  attachedIn = readAttachments(in);
  attachedOut = readAttachments(out);
  keepsTypeTags = llvm::any_of(
      attachedOut, [](const auto &owner) { return llvm::is_contained(llvm::make_first_range(owner.second), "tbaa"); });
  pairGlobals(Kind::GlobalVariable, "variables");
  pairGlobals(Kind::Function, "functions");
  pairGlobals(Kind::Alias, "aliases");
  pairGlobals(Kind::IFunc, "ifuncs");

  // A block address can lead into any body, so all are paired before anything is compared.
  llvm::DenseMap<NodeId, NodeId> bodyOf;
  for (const NodeId node : out.children(out.module()))
    if (out.kind(node) == Kind::FunctionBlock)
      bodyOf[out.linkOf(node, "function")] = node;
  std::vector<std::tuple<Pair, Body, Body>> bodies;
  for (const NodeId node : in.children(in.module())) {
    const Pair pair{node, in.kind(node) == Kind::FunctionBlock ? bodyOf.lookup(mateOf(in.linkOf(node, "function")))
                                                               : NodeId::None};
    if (pair.out == NodeId::None)
      continue;
    if (Body a = readBody(in, pair.in), b = readBody(out, pair.out); pairBody(pair, a, b))
      bodies.emplace_back(pair, std::move(a), std::move(b));
  }

  compareTexts();
  compareNamedMetadata();
  for (const Pair global : globals) {
    // An intrinsic's declaration is made again from LLVM's own table.
    if (in.kind(global.in) != Kind::Function || !in.textOf(global.in, "name").starts_with("llvm.")) {
      if (!hasSection(in, global.in))
        compareFields(global);
      compareAttachments(global);
    }
    drain();
  }
  for (const auto &[pair, a, b] : bodies)
    compareBody(pair, a, b);
}

/// What LLVM upgrades changes its name or type, or goes. So reserved names pair by both, and all others by position.
void Survival::pairGlobals(Kind kind, std::string_view what) {
  llvm::StringMap<NodeId> reserved;
  std::vector<NodeId> before, after;
  for (const NodeId node : out.children(out.module()))
    if (out.kind(node) == kind && isReservedName(out.textOf(node, "name")))
      reserved[out.textOf(node, "name")] = node;
    else if (out.kind(node) == kind)
      after.push_back(node);
  const auto pairUp = [&](NodeId a, NodeId b) {
    mateOf(a) = b;
    globals.push_back({a, b});
  };
  for (const NodeId node : in.children(in.module())) {
    if ((in.kind(node) == Kind::AliasOld ? Kind::Alias : in.kind(node)) != kind)
      continue;
    const std::string_view name = in.textOf(node, "name");
    if (!isReservedName(name)) {
      before.push_back(node);
    } else if (const NodeId namesake = std::exchange(reserved[name], NodeId::None);
               namesake != NodeId::None && name.starts_with("llvm.") &&
               describeType(in, in.linkOf(node, "type")) == describeType(out, out.linkOf(namesake, "type"))) {
      pairUp(node, namesake);
    }
  }
  if (before.size() != after.size())
    return lose({in.module(), out.module()}, what, llvm::Twine(before.size()), llvm::Twine(after.size()));
  for (const auto &[a, b] : llvm::zip(before, after))
    pairUp(a, b);
}

void Survival::compareTexts() {
  const auto textOf = [](const Graph &graph, Kind kind) {
    const Operand *text = lastText(graph, kind);
    return text ? graph.text(*text) : "";
  };
  for (const Kind kind : {Kind::Triple, Kind::DataLayout, Kind::ModuleAsm, Kind::SourceFilename}) {
    std::string expected(textOf(in, kind));
    if (kind == Kind::DataLayout)
      expected = llvm::UpgradeDataLayoutString(expected, textOf(in, Kind::Triple));
    else if (kind == Kind::ModuleAsm && !expected.empty() && !expected.ends_with('\n'))
      expected += '\n';
    // With no record of its own, a module is named after its file.
    if (expected != textOf(out, kind) && (kind != Kind::SourceFilename || lastText(in, kind)))
      lose({in.module(), out.module()}, rowOf(kind).name, inQuotes(expected), inQuotes(textOf(out, kind)));
  }
}

void Survival::compareNamedMetadata() {
  const auto before = namedMetadataOf(in), after = namedMetadataOf(out);
  for (const auto &[name, list] : before) {
    const auto *found = after.find(name) == after.end() ? nullptr : &after.find(name)->second;
    if (folds.rewritesNamedMetadata(name))
      continue;
    if (!found) {
      lose({list.first, out.module()}, "named-metadata", inQuotes(name), "nothing");
      continue;
    }
    // An upgrade may add module flags at the end.
    const Pair pair{list.first, found->first};
    const bool isFlags = name == "llvm.module.flags";
    if (isFlags ? list.second.size() > found->second.size() : list.second.size() != found->second.size())
      lose(pair, "operands", llvm::Twine(list.second.size()) + " operands", llvm::Twine(found->second.size()));
    else
      for (const auto &[a, b] : llvm::zip(list.second, found->second))
        if (!isFlags || !folds.rewritesModuleFlag(a))
          follow(pair, "operands", {a, b});
  }
  drain();
}

Survival::Body Survival::readBody(const Graph &graph, NodeId block) {
  Body body;
  Step next;
  NodeId location = NodeId::None;
  for (const NodeId node : graph.children(block)) {
    const Row &row = graph.row(node);
    if (row.kind == Kind::Argument) {
      body.arguments.push_back(node);
    } else if (row.kind == Kind::BasicBlock) {
      body.blocks.push_back(node);
    } else if (row.kind == Kind::OperandBundle) {
      // This bundle used to have no operand, and is dropped when it has none.
      if (graph.operands(node).size() > 1 || graph.textOf(graph.linkAt(node, 0), "name") != "clang.arc.attachedcall")
        next.bundles.push_back(node);
    } else if (row.is(trait::Instruction)) {
      next.instruction = node;
      body.steps.push_back(std::exchange(next, {}));
    } else if (row.is(trait::Trailer) && !body.steps.empty()) {
      if (row.kind == Kind::DebugLoc)
        location = node;
      if (row.kind == Kind::DebugLoc || row.kind == Kind::DebugLocAgain)
        body.steps.back().location = location;
      else
        body.steps.back().debugRecords.push_back(node);
    }
  }
  return body;
}

Survival::AttachmentMap Survival::readAttachments(const Graph &graph) {
  AttachmentMap attachments;
  graph.forEach([&](NodeId node) {
    if (graph.kind(node) != Kind::Attachment && graph.kind(node) != Kind::GlobalAttachment)
      return;
    const std::span<const Operand> operands = graph.operands(node);
    const bool namesOwner = operands.size() % 2 == 1;
    auto &list = attachments[namesOwner ? operands[0].node() : graph.linkOf(graph.enclosingBody(node), "function")];
    for (std::size_t i = namesOwner; i + 1 < operands.size(); i += 2)
      list.emplace_back(graph.textOf(operands[i].node(), "name"), operands[i + 1].node());
  });
  return attachments;
}

bool Survival::pairBody(Pair pair, const Body &a, const Body &b) {
  const auto callsUpgraded = [&](const Step &step) {
    const NodeId callee = in.linkOf(step.instruction, "callee");
    return in.row(callee).is(trait::Global) && mateOf(callee) == NodeId::None;
  };
  if (llvm::any_of(a.steps, callsUpgraded))
    return false;
  if (a.arguments.size() != b.arguments.size() || a.blocks.size() != b.blocks.size() ||
      a.steps.size() != b.steps.size()) {
    if (a.steps.size() >= b.steps.size() ||
        llvm::none_of(a.steps, [&](const Step &step) { return folds.mayExpand(step.instruction); }))
      lose(pair, "instructions", llvm::Twine(a.steps.size()) + " in " + llvm::Twine(a.blocks.size()) + " blocks",
           llvm::Twine(b.steps.size()) + " in " + llvm::Twine(b.blocks.size()));
    return false;
  }
  for (const auto &[x, y] : llvm::zip(a.arguments, b.arguments))
    mateOf(x) = y;
  for (const auto &[x, y] : llvm::zip(a.blocks, b.blocks))
    mateOf(x) = y;
  for (const auto &[x, y] : llvm::zip(a.steps, b.steps))
    mateOf(x.instruction) = y.instruction;
  return true;
}

void Survival::compareBody(Pair pair, const Body &a, const Body &b) {
  for (const auto &[x, y] : llvm::zip(a.steps, b.steps)) {
    compareStep(x, y);
    drain();
  }
  compareNames(pair);
}

void Survival::compareStep(const Step &a, const Step &b) {
  const Pair pair{a.instruction, b.instruction};
  const Row &row = in.row(pair.in);
  if (row.kind != out.kind(pair.out) && row.until >= linkedRelease())
    return loseLink(pair, "kind", pair);
  if (row.kind == Kind::Phi)
    comparePhi(pair);
  else
    compareFields(pair);
  if (row.kind == Kind::Alloca && !folds.replaces(pair.in))
    follow(pair, "addressSpace", {in.type(pair.in), out.type(pair.out)});

  const auto compareAll = [&](std::string_view what, llvm::ArrayRef<NodeId> before, llvm::ArrayRef<NodeId> after) {
    if (before.size() != after.size())
      return lose(pair, what, llvm::Twine(before.size()), llvm::Twine(after.size()));
    const auto family = [](Kind kind) { return kind == Kind::DebugValueSimple ? Kind::DebugValue : kind; };
    for (const auto &[x, y] : llvm::zip(before, after))
      if (family(in.kind(x)) == family(out.kind(y)))
        compareFields({x, y});
      else
        lose({x, y}, "kind", in.row(x).name, out.row(y).name);
  };
  compareAll("bundles", a.bundles, b.bundles);
  compareAttachments(pair);
  if (folds.losesDebugInfo)
    return;
  compareAll("debug-records", a.debugRecords, b.debugRecords);
  if (const auto attached = attachedIn.find(pair.in);
      attached != attachedIn.end() && llvm::is_contained(llvm::make_first_range(attached->second), "dbg"))
    return; // An attachment of this kind replaces the location.
  if ((a.location == NodeId::None) != (b.location == NodeId::None))
    lose({pair.in, a.location == NodeId::None ? b.location : pair.out}, "location",
         a.location == NodeId::None ? "none" : "one", b.location == NodeId::None ? "none" : "one");
  else if (a.location != NodeId::None && std::exchange(mateOf(a.location), b.location) != b.location)
    compareFields({a.location, b.location});
}

/// A block that a phi lists again keeps the value that it had first.
void Survival::comparePhi(Pair pair) {
  const std::span<const Operand> before = in.operands(pair.in), after = out.operands(pair.out);
  if ((before.size() - 1) / 2 != (after.size() - 1) / 2)
    return lose(pair, "values", llvm::Twine((before.size() - 1) / 2), llvm::Twine((after.size() - 1) / 2));
  llvm::SmallDenseSet<NodeId, 8> blocks;
  for (std::size_t i = 1; i + 1 < before.size(); i += 2) {
    if (blocks.insert(before[i + 1].node()).second)
      follow(pair, "values", {before[i].node(), after[i].node()});
    follow(pair, "blocks", {before[i + 1].node(), after[i + 1].node()});
  }
  for (const std::string_view field : {"type", "flags"})
    compareField(pair, *in.row(pair.in).fieldIndex(field), false);
}

void Survival::compareAttachments(Pair owner) {
  if (!attachedIn.contains(owner.in) && !attachedOut.contains(owner.out))
    return;
  // Only objects can have attachments. An instruction has one of a kind, the last; a global keeps them all, in order.
  if (in.kind(owner.in) == Kind::Alias || in.kind(owner.in) == Kind::AliasOld)
    return;
  llvm::SmallMapVector<llvm::StringRef, std::array<llvm::SmallVector<NodeId, 1>, 2>, 4> byKind;
  for (const auto &[kind, node] : attachedIn.lookup(owner.in)) {
    if (in.row(owner.in).is(trait::Instruction))
      byKind[kind][0].clear();
    byKind[kind][0].push_back(node);
  }
  for (const auto &[kind, node] : attachedOut.lookup(owner.out))
    byKind[kind][1].push_back(node);

  for (const auto &[kind, sides] : byKind) {
    const auto &[before, after] = sides;
    // One malformed access tag makes the reader strip them all.
    if (folds.rewritesAttachment(owner.in, kind, before.empty() ? NodeId::None : before.front()) ||
        (kind == "tbaa" && !keepsTypeTags))
      continue;
    if (before.size() != after.size())
      lose({owner.in, in.row(owner.in).is(trait::Instruction) ? out.parent(owner.out) : owner.out}, "attachments",
           llvm::Twine(before.size()) + " of kind " + inQuotes(kind), llvm::Twine(after.size()));
    else
      for (const auto &[a, b] : llvm::zip(before, after))
        follow(owner, "attachments", {a, b});
  }
}

void Survival::compareNames(Pair body) {
  constexpr std::size_t LongestLocalName = 1024;
  llvm::SmallDenseMap<NodeId, std::string_view, 16> before, after;
  forEachIn(in, body.in, Kind::ValueSymbolsBlock,
            [&](NodeId entry) { before[in.linkAt(entry, 0)] = in.textOf(entry, "name"); });
  forEachIn(out, body.out, Kind::ValueSymbolsBlock,
            [&](NodeId entry) { after[out.linkAt(entry, 0)] = out.textOf(entry, "name"); });
  if (before.empty() && after.empty())
    return;
  for (const NodeId node : in.children(body.in)) {
    const std::string_view name = before.lookup(node), newName = after.lookup(mateOf(node));
    if (mateOf(node) != NodeId::None && name.size() < LongestLocalName - 8 && !nameSurvives(name, newName))
      lose({node, body.out}, "names", inQuotes(name), inQuotes(newName));
  }
}

} // namespace bitwring::oracle
