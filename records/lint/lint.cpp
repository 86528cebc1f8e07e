// Runs the rules over a linked module, and joins what they find with what the decoder and the linker met.
#include "records/lint/lint.h"

#include "records/graph/recognise.h"
#include "records/lint/checker.h"
#include "records/lint/dialect_rules.h"
#include "records/lint/file_rules.h"

#include <algorithm>

namespace bitwring::records {
namespace {

using rules::Checker;
using rules::Collector;
using rules::Severity;

void checkUnknown(Checker &check, NodeId node) {
  const Kind block = check.graph.kind(check.graph.parent(node));
  // In any other block a reader passes over it.
  if (block != Kind::FunctionBlock && block != Kind::TypesBlock && block != Kind::IdentificationBlock &&
      block != Kind::BundleTagsBlock && block != Kind::SyncScopesBlock && check.graph.row(node).defines == Space::None)
    return;
  const std::uint64_t code = check.graph.numberAt(node, 0);
  if (!check.producer)
    check.error("never-written", {node}, "no LLVM writes or reads a record with code {} here", {code});
  else
    check.introduced(rules::FutureRelease, {node}, "a record with code {} here", {code});
}

void checkNode(Checker &check, NodeId node) {
  const Row &row = check.graph.row(node);
  rules::checkOperands(check, node);
  if (check.reader)
    rules::checkIgnored(check, node);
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

void addProblems(const Linked &linked, Collector &found) {
  for (const Problem &problem : linked.problems) {
    const bool ofStub =
        problem.rule == "body-count" || (problem.row && problem.row->is(trait::Global) && problem.rule != "bad-text");
    if (found.report.summaryOnly && ofStub)
      continue;
    const std::string_view record = problem.row && !isBlock(problem.row->kind) ? problem.row->name : "";
    const Place brief = {.bit = problem.bit, .record = record, .operand = problem.field ? problem.field->name : ""};
    // Every reader takes attributes that do not exist for none.
    const bool isForgiven =
        problem.rule == "dangling-id" && problem.field &&
        (problem.field->space == Space::AttributeList || problem.field->space == Space::AttributeGroup);
    found.add(problem.isError && !isForgiven ? Severity::Error : Severity::Warning,
              {problem.rule, brief, problem.message, problem.rule.starts_with("unknown-") ? problem.message : ""}, [&] {
                Place place = placeOf(linked.graph, problem.node, problem.field);
                place.bit = problem.bit;
                place.record = record.empty() ? place.record : record;
                return place;
              });
  }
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

LintReport lint(std::string_view file, const LintOptions &options) {
  const rules::FileSurvey survey(file, options.module);
  const Linked linked = link(file, {.module = options.module, .mostProblems = Collector::MostOccurrences});
  Collector found;
  found.report.producer = linked.graph.producer();
  found.report.summaryOnly = isSummaryOnly(linked.graph);
  addProblems(linked, found);
  // What is left of a module that breaks off would fail many rules, all for that one reason.
  if (std::ranges::find(linked.problems, "stream", &Problem::rule) == linked.problems.end()) {
    Checker check(linked.graph, &found, options.reader);
    runRules(check, found.report.summaryOnly);
    if (options.intrinsics)
      rules::checkIntrinsics(check);
    rules::checkDialect(linked.graph, options.reader, found);
    rules::checkContracts(linked.graph, found);
  }
  survey.report(linked.graph, found);
  return found.take();
}

bool wellFormed(const Linked &linked) {
  if (!linked.ok() || linked.hasWrongLength)
    return false;
  Checker check(linked.graph);
  runRules(check, false);
  return !check.failed();
}

} // namespace bitwring::records
