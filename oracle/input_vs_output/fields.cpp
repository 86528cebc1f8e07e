// Compares one record of the input with what it came back as, field by field.
#include "oracle/input_vs_output/record_comparer.h"

#include "records/edits/facts.h"
#include "records/graph/integers.h"
#include "records/graph/types.h"

#include <algorithm>
#include <utility>

namespace bitwring::oracle {

using namespace records;

namespace {

/// Steps through the operands of one field.
class FieldCursor {
public:
  FieldCursor(std::span<const Operand> operands, std::uint8_t wanted) : rest(operands), field(wanted) {}

  const Operand *next() {
    for (; !rest.empty(); rest = rest.subspan(1))
      if (rest.front().field() == field)
        return std::exchange(rest, rest.subspan(1)).data();
    return nullptr;
  }

private:
  std::span<const Operand> rest;
  std::uint8_t field;
};

std::string spell(const Field &field, std::uint64_t value) {
  return field.nameOf(value).empty() ? std::to_string(value) : std::string(field.nameOf(value));
}

std::uint64_t bitsOf(const Part &part, std::uint64_t flags) { return (flags & part.mask()) >> part.shift; }

/// An ending for the symptom of a change that is a known fault apart, so that it hides no other. Else empty.
std::string_view faultApart(const intended::BothFiles &files, NodeId node, FieldId field) {
  if (field == FieldId::CallingConvention && files.annotatedKernels.contains(node))
    return "/annotated";
  return field == FieldId::FailureOrdering && files.in.operands(node).front().forward() ? "/forward-pointer" : "";
}

/// A constant expression states the type of the operand that follows, and a reader from LLVM 15 on does not look.
bool misstatesNext(const Graph &graph, NodeId node, const Field &field, const Operand &stated) {
  return graph.row(node).is(trait::Constant) &&
         isAnyOf<FieldId>(field.id,
                          {FieldId::ValueType, FieldId::VectorType, FieldId::IndexType, FieldId::OperandTypes}) &&
         !sameType(graph, stated.node(), graph.type(graph.linkAt(node, &stated - graph.operands(node).data() + 1)));
}

/// Metadata, names, and the flags that only allow an optimisation.
bool mayBeDropped(const Row &row, std::string_view what) {
  return row.defines == Space::Metadata || row.is(trait::Trailer) ||
         isAnyOf<std::string_view>(what, {"attachments", "location", "debug-records", "names", "named-metadata",
                                          "flags", "tail", "inbounds", "nusw", "nuw", "nnan", "ninf", "nsz", "arcp",
                                          "contract", "afn", "reassoc"});
}

} // namespace

void RecordComparer::addLoss(Loss loss) {
  if (++lossCount > MaxLosses)
    return;
  loss.message.insert(0, locate(in, loss.in) + " of the input, ");
  losses.push_back(std::move(loss));
}

void RecordComparer::lose(Pair pair, std::string_view what, const std::string &inInput, const std::string &cameBack,
                          bool isGone) {
  addLoss({pair.in, pair.out, labelOf(out, pair.out).append("/").append(what),
           std::string(what.substr(0, what.find('/'))) + ":\n  the input has " + inInput +
               "\n  it is written back as " + cameBack,
           isGone && mayBeDropped(in.row(pair.in), what)});
}

void RecordComparer::compareFields(Pair pair) {
  const Row &row = in.row(pair.in);
  const std::size_t lossesBefore = lossCount, pendingBefore = pending.size();
  std::size_t groupEnd = 0;
  for (std::size_t i = 0; i < row.fields.size(); ++i) {
    const Field &field = row.fields[i];
    groupEnd = std::max(groupEnd, i + field.group);
    if (!field.unused && field.role != Role::Count && field.since <= exemptions.release)
      compareField(pair, i, i < groupEnd || field.coding == Coding::WideInt);
  }
  // It may be the wrong node altogether, and then so are its operands.
  if (lossCount != lossesBefore && blockOf(row.kind) != BlockId::Function && !row.is(trait::Global))
    pending.resize(pendingBefore);
}

void RecordComparer::compareField(Pair pair, std::uint8_t position, bool repeats) {
  const Row &row = in.row(pair.in), &newRow = out.row(pair.out);
  const Field &field = row.fields[position];
  if (field.coding == Coding::Range) {
    if (!sameRange(in.operandsOf(pair.in, field.id), out.operandsOf(pair.out, field.id)))
      lose(pair, field.name, "one range", "another");
    return;
  }
  if (field.id == FieldId::Value && in.find(pair.in, FieldId::BitWidth))
    return; // `compareMetadata` has compared an enumerator's, however many words it takes.
  const std::optional<std::uint8_t> newPosition = &row == &newRow ? position : newRow.fieldIndex(field.id);
  if (!newPosition)
    return;

  FieldCursor before(in.operands(pair.in), position);
  const Operand *a = before.next();
  FieldCursor after(out.operands(pair.out), *newPosition);
  const Operand *b = after.next();
  if (!repeats)
    return compareOperands(pair, field, a, b);
  for (; a && b; a = before.next(), b = after.next())
    compareOperands(pair, field, a, b);
  if (a || b)
    lose(pair, field.name, "a list", a ? "a shorter one" : "a longer one", a != nullptr);
}

void RecordComparer::compareOperands(Pair pair, const Field &field, const Operand *a, const Operand *b) {
  if (field.role == Role::Text)
    compareTexts(pair, field.id, field.name, a ? in.text(*a) : "", b ? out.text(*b) : "");
  else if (field.role != Role::Id)
    compareNumbers(pair, field, a ? a->number() : field.absent, b ? b->number() : field.absent);
  else if (field.space == Space::AttributeList)
    compareAttributes(pair, {a ? a->node() : NodeId::None, b ? b->node() : NodeId::None});
  else if (!a || (a->is() != Operand::Is::Number && !misstatesNext(in, pair.in, field, *a)))
    follow(pair, field.id, {a ? a->node() : NodeId::None, b ? b->node() : NodeId::None});
}

void RecordComparer::compareTexts(Pair pair, FieldId field, std::string_view what, std::string_view a,
                                  std::string_view b) {
  if (a != b && !isIntended({.of = Of::Text, .record = pair, .field = field, .name = what, .oldText = a, .newText = b}))
    lose(pair, what, inQuotes(a), inQuotes(b), b.empty());
}

void RecordComparer::compareNumbers(Pair pair, const Field &field, std::uint64_t a, std::uint64_t b) {
  if (a == b)
    return;
  const auto isLost = [&](FieldId id, std::uint64_t before, std::uint64_t after) {
    return before != after && !isIntended({.of = Of::Number,
                                           .record = pair,
                                           .field = id,
                                           .before = before,
                                           .after = after,
                                           .holder = &field,
                                           .whole = a});
  };
  if (field.role != Role::Flags) {
    if (isLost(field.id, a, b))
      lose(pair, std::string(field.name).append(faultApart(files, pair.in, field.id)), spell(field, a), spell(field, b),
           field.holdsOperatorFlags ? (b & ~a) == 0 : b == 0);
    return;
  }
  // One fault can change any of the many debug-info flags, and should still have one signature.
  const bool isOneField = field.parts.size() > 6;
  for (const Part &part : field.parts)
    if (!part.form && part.id != FieldId::Distinct && isLost(part.id, bitsOf(part, a), bitsOf(part, b)))
      lose(pair, isOneField ? field.name : part.name, std::string(part.name) + " = " + std::to_string(bitsOf(part, a)),
           std::to_string(bitsOf(part, b)), bitsOf(part, b) == 0);
}

void RecordComparer::compareMetadata(Pair pair) {
  if (const bool wasDistinct = in.isDistinct(pair.in);
      in.row(pair.in).is(trait::Node) && wasDistinct != out.isDistinct(pair.out) &&
      !isIntended(
          {.of = Of::Number, .record = pair, .field = FieldId::Distinct, .before = wasDistinct, .after = !wasDistinct}))
    lose(pair, "distinct", wasDistinct ? "a distinct node" : "a uniqued node",
         wasDistinct ? "a uniqued one" : "a distinct one");
  if (in.find(pair.in, FieldId::BitWidth)) {
    const auto valueOf = [width = out.numberOf(pair.out, FieldId::BitWidth)](const Graph &graph, NodeId node) {
      return wideInteger(graph.operandsOf(node, FieldId::Value), width);
    };
    if (const Words before = valueOf(in, pair.in), after = valueOf(out, pair.out); before != after)
      lose(pair, "value", inHexadecimal(before), inHexadecimal(after));
  }
  compareFields(pair);
}

} // namespace bitwring::oracle
