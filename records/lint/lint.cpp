// Runs the rules over a linked module, and joins what they find with what the decoder and the linker met.
#include "records/lint/lint.h"

#include "records/bitstream/modules.h"
#include "records/lint/checker.h"

#include <algorithm>
#include <map>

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

/// Where an entry of the stream is, going by the innermost of the graph's blocks that holds it.
class Locator {
public:
  Locator(const Graph &subject, const Stream &decoded) : graph(subject), stream(decoded) {
    std::map<std::uint64_t, NodeId> blocksByBit;
    graph.forEach([&](NodeId node) {
      if (isBlock(graph.kind(node)))
        blocksByBit.emplace(graph.bit(node), node);
    });
    std::vector<Holder> open(1);
    for (const Entry &entry : stream.entries) {
      if (entry.type == Entry::Type::EnterBlock) {
        const auto found = blocksByBit.find(entry.bit);
        open.push_back(
            {found == blocksByBit.end() ? open.back().node : found->second, static_cast<BlockId>(entry.code)});
      }
      holders.push_back(open.back());
      if (entry.type == Entry::Type::EndBlock)
        open.pop_back();
    }
  }

  Place place(std::size_t position) const {
    const Entry &entry = stream.entries[position];
    Place found = placeOf(graph, holders[position].node);
    found.bit = entry.bit;
    const Row *row =
        entry.type == Entry::Type::Record ? findRow(holders[position].id, entry.code, {}) : findBlockRow(entry.code);
    if (row && row->kind != graph.kind(holders[position].node))
      found.record = row->name;
    return found;
  }

private:
  struct Holder {
    NodeId node;
    BlockId id;
  };

  const Graph &graph;
  const Stream &stream;
  std::vector<Holder> holders;
};

Diagnostic describeMisstatement(const Misstatement &wrong, std::span<const std::uint64_t> stated, Place place) {
  if (wrong.what == Misstatement::What::BlockLength)
    return {"wrong-length", std::move(place),
            "the block says it has " + std::to_string(stated[0]) + " words, and has " +
                std::to_string(wrong.expected[0])};
  if (wrong.expected.empty())
    return {"wrong-offset", std::move(place), "what it should point to is missing, or does not begin on a word"};
  const auto [is, should] = std::ranges::mismatch(stated, wrong.expected);
  if (is == stated.end() || should == wrong.expected.end())
    return {"wrong-offset", std::move(place),
            "has " + std::to_string(stated.size()) + " operands, and should have " +
                std::to_string(wrong.expected.size())};
  return {"wrong-offset", std::move(place),
          "operand " + std::to_string(is - stated.begin()) + " is " + std::to_string(*is) + ", and should be " +
              std::to_string(*should)};
}

void addMisstatements(std::string_view file, std::size_t module, const Graph &graph, LintReport &report) {
  Decoded decoded = decode(file);
  // With several modules, each answers for its own blocks.
  const std::vector<ModuleExtent> modules = findModules(file).modules;
  const std::string_view own = modules.size() > 1 && module < modules.size() ? modules[module].blocks : file;
  std::erase_if(decoded.misstatements, [&](const Misstatement &wrong) {
    return wrong.what == Misstatement::What::Hash ||
           decoded.stream.entries[wrong.entry].bit / 8 - (own.data() - file.data()) >= own.size();
  });
  if (decoded.misstatements.empty())
    return;
  const Locator locator(graph, decoded.stream);
  decoded.misstatements.resize(std::min(decoded.misstatements.size(), LintReport::MaxDiagnostics));
  for (const Misstatement &wrong : decoded.misstatements)
    report.errors.push_back(describeMisstatement(wrong, decoded.stream.operands(decoded.stream.entries[wrong.entry]),
                                                 locator.place(wrong.entry)));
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
  const Linked linked = link(file, {.module = module});
  LintReport report{.producer = std::string(linked.graph.producer()), .summaryOnly = isSummaryOnly(linked.graph)};
  addProblems(linked, report);
  // What is left of a module that breaks off would fail many rules, all for that one reason.
  if (std::ranges::find(linked.problems, "stream", &Problem::rule) == linked.problems.end()) {
    Checker check(linked.graph, &report);
    runRules(check, report.summaryOnly);
  }
  addMisstatements(file, module, linked.graph, report);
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
