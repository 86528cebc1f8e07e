// The rules that follow from a record's row alone: ranges, operand counts, what an id may lead to, and releases.
#include "records/graph/operators.h"
#include "records/lint/checker.h"

#include <algorithm>
#include <bit>

namespace bitwring::records::rules {
namespace {

/// The reader casts to these without asking.
constexpr std::uint32_t Insisted =
    trait::Constant | trait::Global | trait::Function | trait::FunctionType | trait::String | trait::Node;

constexpr std::pair<std::uint32_t, std::string_view> TraitNames[] = {
    {trait::Constant, "a constant"},
    {trait::Global, "a global"},
    {trait::Function, "a function"},
    {trait::FunctionType, "a function type"},
    {trait::String, "a string"},
    {trait::Node, "a node"},
    {trait::ValueAsMetadata, "a value"},
    {trait::Tuple, "a tuple"},
    {trait::File, "a file"},
    {trait::Scope, "a scope"},
    {trait::LocalScope, "a subprogram or lexical block"},
    {trait::DebugType, "a type"},
    {trait::DerivedType, "a derived type"},
    {trait::SubroutineType, "a subroutine type"},
    {trait::Unit, "a compile unit"},
    {trait::Subprogram, "a subprogram"},
    {trait::LocalVariable | trait::GlobalVariable, "a variable"},
    {trait::Expression, "an expression"},
    {trait::Location, "a location"},
    {trait::Label, "a label"},
    {trait::AssignId, "an assignment id"},
};

std::string_view nameOfTraits(std::uint32_t traits) {
  const auto *found = std::ranges::find_if(TraitNames, [&](const auto &entry) { return (entry.first & traits) != 0; });
  return found == std::end(TraitNames) ? "another kind of record" : found->second;
}

/// Whether a reader that lacks the row rejects or misreads the file, where it would otherwise pass over the record.
bool mustBeUnderstood(const Row &row) {
  return row.defines == Space::Type || row.defines == Space::Value || row.defines == Space::Metadata ||
         row.defines == Space::AttributeList || blockOf(row.kind) == BlockId::Function;
}

/// Whether the program is another to a reader that passes over the operand.
bool changesMeaning(const Row &row, const Field &field, const Operand &operand) {
  return (row.is(trait::Global) && operand.isLink() && field.space != Space::AttributeList) ||
         (field.id == FieldId::AddressSpace && operand.number() != 0);
}

void outOfRange(Checker &check, At at, const Field &field, std::string_view format, Words words) {
  field.enforced ? check.unknown("operand-range", at, format, words) : check.warning("odd-operand", at, format, words);
}

void checkEnumerator(Checker &check, At at, const Field &field) {
  const auto found = std::ranges::lower_bound(field.values, at.number(), {}, &Enumerator::value);
  if (found == field.values.end() || found->value != at.number())
    return outOfRange(check, at, field, "is {}, which names nothing; the values end at {}", {at.number(), field.max});
  // A reader that does not refuse it takes a default, which means something else.
  check.introduced(found->since, at, "{} '{}'", {field.name, found->name});
}

void checkTarget(Checker &check, At at, const Row &row, const Field &field) {
  const Row &target = check.graph.row(at.target());
  if (field.wants == 0 || target.is(field.wants) || field.unused || target.kind == Kind::UnknownMetadata ||
      target.kind == Kind::UnknownType)
    return;
  // Before LLVM 3.9, a type could be named by its identifier. Before 3.6, an attachment could be a local value.
  if ((target.is(trait::String) && (field.wants & (trait::Scope | trait::DebugType)) != 0) ||
      (row.kind == Kind::Attachment && target.kind == Kind::MdOldFunctionNode))
    return;
  const bool isCast = row.kind == Kind::DebugLoc
                          ? !target.is(trait::Node)
                          : row.is(trait::Trailer) && (field.wants & trait::ValueAsMetadata) == 0;
  if ((field.wants & Insisted) != 0 || row.kind == Kind::DIArgList || isCast)
    check.error("wrong-kind", at, "is {}, where {} is needed", {at.target(), nameOfTraits(field.wants)});
  // Locations go with debug info of another version, before the verifier can die of them.
  else if (field.enforced && (row.is(trait::Trailer) || row.kind == Kind::DILocation))
    check.invalid("debug-info", at, "is {}, where {} is needed", {at.target(), nameOfTraits(field.wants)});
  else if (field.enforced)
    check.error("debug-info", at, "is {}, where {} is needed", {at.target(), nameOfTraits(field.wants)});
  else
    check.warning("debug-info", at, "is {}, where {} is expected", {at.target(), nameOfTraits(field.wants)});
}

/// Why the reader cannot wait for the target of a forward reference, or empty if it can.
std::string_view whyNotForward(const Graph &graph, NodeId node, const Field &field, NodeId target) {
  const Row &row = graph.row(node), &targetRow = graph.row(target);
  const bool sameBlock = graph.parent(node) == graph.parent(target);
  switch (targetRow.defines) {
  case Space::Type:
    if (!sameBlock)
      return "the type table must come first";
    if (hasOldTypeTable(graph.dialect))
      return "";
    return targetRow.kind == Kind::TypeNamedStruct || targetRow.kind == Kind::TypeOpaque
               ? ""
               : "only a named struct may follow its use";
  case Space::Metadata:
    if (!sameBlock)
      return "metadata may only refer forward within its block";
    if (field.wants == trait::String || row.kind == Kind::DIArgList)
      return "this operand must be defined first";
    return "";
  case Space::Value:
    if (row.is(trait::Annotation) || row.kind == Kind::DebugValueSimple)
      return "this operand must be defined first";
    return blockOf(row.kind) == BlockId::Function && !targetRow.is(trait::Instruction)
               ? "an instruction may only refer forward to another"
               : "";
  case Space::Block:
  case Space::None:
    return "";
  default:
    // Without offsets, the reader comes to the bodies when it has seen all else.
    return !graph.layout.functionOffsets && graph.enclosingBody(node) != NodeId::None ? "" : "it must be defined first";
  }
}

void checkLink(Checker &check, At at, const Row &row, const Field &field) {
  checkTarget(check, at, row, field);
  if (!at.operand->forward())
    return;
  if (const std::string_view why = whyNotForward(check.graph, at.node, field, at.target()); !why.empty())
    check.error("forward-reference", at, "refers forward to {}, but {}", {at.target(), why});
}

/// The linker has warned of them. A release may add to a metadata record, but an instruction's length selects its form.
void checkExtra(Checker &check, At at, const Row &row) {
  if (!row.is(trait::Closed))
    return;
  if (row.defines == Space::Metadata && check.fromFuture())
    check.since(FutureRelease, at, "an operand past the {} of '{}'", {row.fields.size(), row.name});
  else
    check.unknown("operand-count", at, "{} follows the last operand that the record can have", {at.number()});
}

} // namespace

void checkOperands(Checker &check, NodeId node) {
  const Row &row = check.graph.row(node);
  if (row.until < OldestRelease && !hasOldTypeTable(check.graph.dialect))
    check.error("operand-count", {node}, "has a form that ended with LLVM 2.9");
  if (row.kind == Kind::Unwind)
    check.until(row.until, {node}, "record '{}'", {row.name});
  if (mustBeUnderstood(row))
    check.introduced(row.since, {node}, "record '{}'", {row.name});
  for (const Operand &operand : check.graph.operands(node)) {
    const At at{node, &operand};
    if (operand.field() == Operand::Extra)
      return checkExtra(check, at, row);
    const Field &field = row.fields[operand.field()];
    if (field.since != OldestRelease && (row.is(trait::Closed) || changesMeaning(row, field, operand)))
      check.introduced(field.since, at, "operand '{}' of '{}'", {field.name, row.name});
    if (operand.isLink())
      checkLink(check, at, row, field);
    else if (field.role == Role::Enum)
      checkEnumerator(check, at, field);
    else if (field.role == Role::Flags && (at.number() & ~field.max) != 0)
      outOfRange(check, at, field, "is {}, whose bit {} means nothing",
                 {at.number(), std::uint64_t{63} - std::countl_zero(at.number() & ~field.max)});
    else if (field.role == Role::Number && at.number() > field.max && !field.unused)
      outOfRange(check, at, field, "is {}, and the most is {}", {at.number(), field.max});
  }
}

void checkIgnored(Checker &check, NodeId node) {
  const Row &row = check.graph.row(node);
  // The tables of names that every file has say nothing until something refers to them.
  if (!mustBeUnderstood(row) && row.defines == Space::None && row.kind != Kind::SourceFilename &&
      (!isBlock(row.kind) || row.kind == Kind::UseListsBlock) &&
      check.graph.row(check.graph.parent(node)).since <= check.reader)
    check.ignoredBefore(row.since, {node}, "'{}'", {row.name});
  for (const Operand &operand : check.graph.operands(node)) {
    const Field &field = check.graph.field(node, operand);
    const At at{node, &operand};
    const bool isSet = operand.isLink() || !check.graph.text(operand).empty() ||
                       (operand.is() == Operand::Is::Number && operand.number() != field.absent);
    if (isSet && !field.unused && !row.is(trait::Closed) && !changesMeaning(row, field, operand))
      check.ignoredBefore(field.since, at, "operand '{}'", {field.name});
    const auto checkPart = [&](const Part &part, Release since) {
      if ((operand.number() & part.mask()) != 0 && !part.form)
        check.ignoredBefore(since, at, "the flag '{}'", {part.name});
    };
    for (const Part &part : field.parts)
      checkPart(part, part.since);
    if (!field.holdsOperatorFlags)
      continue;
    for (const Part *part : operatorFlagsOf(check.graph, node, NewestRelease))
      checkPart(*part, *std::ranges::find_if(Releases, [&](Release release) {
        return std::ranges::count(operatorFlagsOf(check.graph, node, release), part) != 0;
      }));
  }
}

} // namespace bitwring::records::rules
