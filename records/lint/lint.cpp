// Runs the rules over a linked module, and joins what they find with what the decoder and the linker met.
#include "records/lint/lint.h"

#include "records/bitstream/modules.h"
#include "records/graph/recognise.h"
#include "records/lint/checker.h"
#include "records/lint/dialect_rules.h"

#include <algorithm>
#include <tuple>

namespace bitwring::records {
namespace {

using rules::Checker;

void checkUnknown(Checker &check, NodeId node) {
  const Kind block = check.graph.kind(check.graph.parent(node));
  if (block == Kind::FunctionBlock || block == Kind::TypesBlock || block == Kind::IdentificationBlock ||
      block == Kind::BundleTagsBlock || block == Kind::SyncScopesBlock || check.graph.row(node).defines != Space::None)
    check.since(rules::FutureRelease, {node}, "record code {}", {check.graph.numberAt(node, 0)});
}

void checkNode(Checker &check, NodeId node) {
  const Row &row = check.graph.row(node);
  rules::checkOperands(check, node);
  if (codeOf(row.kind) == codeOf(Kind::UnknownRecord)) {
    checkUnknown(check, node);
  } else if (row.kind == Kind::FunctionBlock) {
    rules::checkBody(check, node);
    if (check.verifying())
      rules::checkFlow(check, node);
  } else if (row.kind == Kind::ModuleBlock) {
    rules::checkModule(check, node);
  } else if (row.kind == Kind::TypesBlock && hasOldTypeTable(check.graph.dialect)) {
    if (const NodeId endless = sortTypes(check.graph, node).endless; endless != NodeId::None)
      check.error("bad-type", {endless}, "the type contains itself with no struct on the way");
  } else if (row.defines == Space::Type) {
    rules::checkType(check, node);
  } else if (row.is(trait::Global)) {
    rules::checkGlobal(check, node);
  } else if (row.kind == Kind::AttributeGroup || row.kind == Kind::AttributeListOld) {
    rules::checkAttributes(check, node);
  } else if (row.kind == Kind::ValueName || row.kind == Kind::BasicBlockName) {
    rules::checkName(check, node);
  } else if (row.kind == Kind::UseList || row.kind == Kind::BasicBlockUseList) {
    if (check.graph.operands(node).size() < 3)
      check.error("operand-count", {node}, "orders fewer than two uses");
  } else if (const BlockId block = blockOf(row.kind); block == BlockId::Constants && !isBlock(row.kind)) {
    rules::checkConstant(check, node);
  } else if (block == BlockId::Metadata || block == BlockId::Attachments || block == BlockId::MetadataKinds) {
    rules::checkMetadata(check, node);
  }
}

/// A summary and no types: an index, or a thin-link file, whose globals have only a name and a linkage.
bool isSummaryOnly(const Graph &graph) {
  const auto has = [&](Kind kind) { return graph.child(graph.module(), kind) != NodeId::None; };
  return has(Kind::SummaryBlock) && !has(Kind::TypesBlock) && !has(Kind::FunctionBlock);
}

void runRules(Checker &check, bool summaryOnly) {
  rules::checkModuleFlags(check);
  check.graph.forEach([&](NodeId node) {
    if (!check.done() && !(summaryOnly && check.graph.row(node).is(trait::Global)))
      checkNode(check, node);
  });
  check.finish();
}

void addProblems(const Linked &linked, LintReport &report) {
  for (const Problem &problem : linked.problems) {
    const bool ofStub =
        problem.rule == "body-count" || (problem.row && problem.row->is(trait::Global) && problem.rule != "bad-text");
    if (report.summaryOnly && ofStub)
      continue;
    Place place = placeOf(linked.graph, problem.node, problem.field);
    place.bit = problem.bit;
    if (problem.row && !isBlock(problem.row->kind))
      place.record = problem.row->name;
    (problem.isError ? report.errors : report.warnings).push_back({problem.rule, std::move(place), problem.message});
  }
}

/// A wrong length or offset, and the blocks around it, outermost first, by where they begin.
struct Misstated {
  Diagnostic diagnostic;
  std::vector<std::uint64_t> blocks;
};

std::string explain(const Misstatement &wrong, std::span<const std::uint64_t> stated) {
  if (wrong.what == Misstatement::What::BlockLength)
    return "the block says it has " + std::to_string(stated[0]) + " words, and has " +
           std::to_string(wrong.expected[0]);
  if (wrong.expected.empty())
    return "what it should point to is missing, or does not begin on a word";
  const auto [is, should] = std::ranges::mismatch(stated, wrong.expected);
  if (is == stated.end() || should == wrong.expected.end())
    return "has " + std::to_string(stated.size()) + " operands, and should have " +
           std::to_string(wrong.expected.size());
  return "operand " + std::to_string(is - stated.begin()) + " is " + std::to_string(*is) + ", and should be " +
         std::to_string(*should);
}

/// Holds the decoded stream only while it runs, so that the graph is never in memory beside it.
std::vector<Misstated> findMisstated(std::string_view file, std::size_t module) {
  Decoded decoded = decode(file);
  const std::vector<Entry> &entries = decoded.stream.entries;
  // With several modules, each answers for its own blocks.
  const std::vector<ModuleExtent> modules = findModules(file).modules;
  const std::string_view own = modules.size() > 1 && module < modules.size() ? modules[module].blocks : file;
  std::ranges::sort(decoded.misstatements, {}, &Misstatement::entry);
  std::vector<Misstated> found;
  std::vector<const Entry *> open;
  std::size_t next = 0;
  for (const Misstatement &wrong : decoded.misstatements) {
    for (; next <= wrong.entry; ++next)
      if (entries[next].type == Entry::Type::EnterBlock)
        open.push_back(&entries[next]);
      else if (entries[next].type == Entry::Type::EndBlock)
        open.pop_back();
    const Entry &entry = entries[wrong.entry];
    if (wrong.what == Misstatement::What::Hash || entry.bit / 8 - (own.data() - file.data()) >= own.size() ||
        found.size() == LintReport::MaxDiagnostics)
      continue;
    const bool isLength = entry.type == Entry::Type::EnterBlock;
    const Row *row =
        isLength ? findBlockRow(entry.code) : findRow(static_cast<BlockId>(open.back()->code), entry.code, {});
    found.push_back({{isLength ? "wrong-length" : "wrong-offset",
                      {.bit = entry.bit, .record = row ? row->name : ""},
                      explain(wrong, decoded.stream.operands(entry))}});
    for (const Entry *block : open)
      found.back().blocks.push_back(block->bit);
  }
  return found;
}

void addMisstated(std::vector<Misstated> misstated, const Graph &graph, LintReport &report) {
  for (auto &[diagnostic, blocks] : misstated) {
    // The innermost block that the graph has a node for. Children are in file order.
    NodeId holder = graph.root();
    for (const std::uint64_t bit : blocks) {
      const std::span<const NodeId> children = graph.children(holder);
      const auto child = std::ranges::lower_bound(children, bit, {}, [&](NodeId node) { return graph.bit(node); });
      if (child != children.end() && graph.bit(*child) == bit && isBlock(graph.kind(*child)))
        holder = *child;
    }
    Place place = placeOf(graph, holder);
    place.record = place.bit == diagnostic.place.bit ? "" : diagnostic.place.record;
    place.bit = diagnostic.place.bit;
    diagnostic.place = std::move(place);
    report.errors.push_back(std::move(diagnostic));
  }
}

void putInOrder(std::vector<Diagnostic> &list) {
  const auto key = [](const Diagnostic &one) {
    return std::tie(one.place.bit, one.place.operand, one.rule, one.message);
  };
  std::ranges::sort(list, {}, key);
  list.erase(std::ranges::unique(list, {}, key).begin(), list.end());
  list.resize(std::min(list.size(), LintReport::MaxDiagnostics));
}

std::string located(const Place &place) {
  const std::string words = place.text();
  return "bit " + std::to_string(place.bit) + (words.empty() ? "" : ", ") + words + ": ";
}

} // namespace

std::string Diagnostic::text() const { return located(place) + message + " [" + std::string(rule) + "]"; }

std::string Obstacle::text() const { return located(place) + what + " needs " + describeReleases(since, until); }

std::string describeReleases(Release oldest, Release newest) {
  if (oldest > NewestRelease)
    return "an LLVM after " + NewestRelease.text();
  if (newest == NoEnd)
    return "LLVM " + oldest.text() + " or later";
  if (oldest == OldestRelease)
    return "LLVM " + newest.text() + " or earlier";
  return "LLVM " + oldest.text() + (oldest == newest ? "" : " to " + newest.text());
}

LintReport lint(std::string_view file, std::size_t module) {
  std::vector<Misstated> misstated = findMisstated(file, module);
  const Linked linked = link(file, {.module = module});
  LintReport report{.producer = std::string(linked.graph.producer()), .summaryOnly = isSummaryOnly(linked.graph)};
  addProblems(linked, report);
  // What is left of a module that breaks off would fail many rules, all for that one reason.
  if (std::ranges::find(linked.problems, "stream", &Problem::rule) == linked.problems.end()) {
    Checker check(linked.graph, &report);
    runRules(check, report.summaryOnly);
    rules::checkDialect(linked.graph, report);
    rules::checkContracts(linked.graph, report);
  }
  addMisstated(std::move(misstated), linked.graph, report);
  putInOrder(report.errors);
  putInOrder(report.warnings);
  return report;
}

bool wellFormed(const Linked &linked) {
  if (!linked.ok())
    return false;
  Checker check(linked.graph, nullptr);
  runRules(check, false);
  return !check.failed();
}

} // namespace bitwring::records
