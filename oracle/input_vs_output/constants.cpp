// Compares constants by their value, since the writer picks the shortest record for each: an aggregate of zeros comes
// back as null, and one of bytes as a string.
#include "oracle/input_vs_output/record_comparer.h"

#include "records/edits/facts.h"
#include "records/graph/integers.h"
#include "records/graph/types.h"
#include "records/schema/float_bits.h"

#include <algorithm>

namespace bitwring::oracle {

using namespace records;

namespace {

unsigned widthOf(const Graph &graph, NodeId type) {
  const NodeId scalar = scalarType(graph, type);
  if (graph.kind(scalar) == Kind::TypeInteger || graph.kind(scalar) == Kind::TypeByte)
    return graph.numberOf(scalar, FieldId::Width);
  const unsigned bits = floatBits(graph.kind(scalar));
  return bits != 0 ? bits : 64;
}

/// The bits of a null, integer or floating-point record, in the order of its operands.
std::optional<Words> bitsOf(const Graph &graph, NodeId node, unsigned width) {
  switch (graph.kind(node)) {
  case Kind::ConstNull:
    return Words();
  case Kind::ConstInteger:
  case Kind::ConstWideInteger:
  case Kind::ConstByte:
  case Kind::ConstWideByte:
    return wideInteger(graph.operands(node), width);
  case Kind::ConstFloat:
    return cutTo({graph.numberAt(node, 0), graph.numberAt(node, 1)}, width);
  default:
    return std::nullopt;
  }
}

/// How many elements the record spells out, or nothing if it stands for all of them alike.
std::optional<std::size_t> speltLength(const Graph &graph, NodeId node) {
  switch (graph.kind(node)) {
  case Kind::ConstAggregate:
  case Kind::ConstData:
    return graph.operands(node).size();
  case Kind::ConstString:
  case Kind::ConstCString:
    return graph.textOf(node, FieldId::Text).size() + (graph.kind(node) == Kind::ConstCString);
  default:
    return std::nullopt;
  }
}

/// The constant that an element is. None in data and strings, which hold numbers.
NodeId elementAt(const Graph &graph, NodeId node, std::size_t position) {
  return graph.kind(node) == Kind::ConstAggregate ? graph.linkAt(node, position)
         : speltLength(graph, node)               ? NodeId::None
                                                  : node;
}

std::optional<Words> bitsAt(const Graph &graph, NodeId node, std::size_t position, unsigned width) {
  if (const NodeId element = elementAt(graph, node, position); element != NodeId::None)
    return bitsOf(graph, element, width);
  const std::string_view text = graph.kind(node) == Kind::ConstData ? "" : graph.text(graph.operands(node).front());
  const std::uint64_t number = graph.kind(node) == Kind::ConstData ? graph.numberAt(node, position)
                               : position < text.size()            ? static_cast<unsigned char>(text[position])
                                                                   : 0;
  return cutTo({number}, width);
}

std::string spell(const std::optional<Words> &bits) { return bits ? inHexadecimal(*bits) : "no number"; }

bool isLiteral(const Graph &graph, NodeId node) {
  return isUndefined(graph.kind(node)) || speltLength(graph, node) || bitsOf(graph, node, 1);
}

bool sameScalar(const Graph &in, NodeId before, const Graph &out, NodeId after) {
  if (isUndefined(in.kind(before)) || isUndefined(out.kind(after)))
    return in.kind(before) == out.kind(after);
  const unsigned width = widthOf(in, in.type(before));
  return bitsOf(in, before, width) == bitsOf(out, after, width);
}

/// Looks through what only changes the type that a pointer points to.
NodeId withoutCasts(const Graph &graph, NodeId constant) {
  const bool isGep = isAnyOf(graph.kind(constant), {Kind::ConstGep, Kind::ConstGepOld, Kind::ConstInboundsGep});
  const NodeId address = graph.linkOf(constant, isGep ? FieldId::Operands : FieldId::Value);
  const auto movesNothing = [&](const Operand &operand) {
    return graph.field(constant, operand).id != FieldId::Operands || operand.node() == address ||
           integerValue(graph, operand.node()) == 0;
  };
  const std::optional<std::uint64_t> space = addressSpace(graph, graph.type(address));
  return graph.row(address).is(trait::Global) && space == addressSpace(graph, graph.type(constant)) &&
                 (isGep ? std::ranges::all_of(graph.operands(constant), movesNothing)
                        : graph.kind(constant) == Kind::ConstCast)
             ? address
             : constant;
}

Kind instructionFor(Kind constant) {
  constexpr std::pair<Kind, Kind> Expansions[] = {{Kind::ConstBinop, Kind::Binop},
                                                  {Kind::ConstUnop, Kind::Unop},
                                                  {Kind::ConstCast, Kind::Cast},
                                                  {Kind::ConstSelect, Kind::Select},
                                                  {Kind::ConstCompare, Kind::Compare},
                                                  {Kind::ConstExtractElement, Kind::ExtractElement},
                                                  {Kind::ConstInsertElement, Kind::InsertElement},
                                                  {Kind::ConstShuffle, Kind::Shuffle},
                                                  {Kind::ConstShuffleEx, Kind::Shuffle},
                                                  {Kind::ConstGep, Kind::Gep},
                                                  {Kind::ConstGepInRange, Kind::Gep},
                                                  {Kind::ConstGepOld, Kind::Gep},
                                                  {Kind::ConstGepInRangeOld, Kind::Gep},
                                                  {Kind::ConstInboundsGep, Kind::Gep}};
  const auto *found = std::ranges::find(Expansions, constant, &std::pair<Kind, Kind>::first);
  return found == std::end(Expansions) ? Kind::UnknownRecord : found->second;
}

} // namespace

void RecordComparer::compareExpansion(Pair user, std::string_view what, Pair target) {
  const bool fits = in.kind(target.in) == Kind::ConstAggregate
                        ? isAnyOf(out.kind(target.out), {Kind::InsertValue, Kind::InsertElement})
                        : instructionFor(in.kind(target.in)) == out.kind(target.out);
  if (!fits)
    return loseLink(user, what, target);
  if (seen.insert({target.in, target.out}).second)
    pending.push_back(target);
}

/// An expression's fields have the names of its instruction's, but for an address's operands. An aggregate is built up
/// one element at a time.
void RecordComparer::compareExpanded(Pair pair) {
  follow(pair, FieldId::Type, {in.type(pair.in), out.type(pair.out)});
  if (in.kind(pair.in) == Kind::ConstAggregate) {
    NodeId insertion = pair.out;
    for (std::size_t i = in.operands(pair.in).size(); i-- != 0; insertion = out.linkAt(insertion, 0)) {
      const std::optional<std::int64_t> position = out.kind(insertion) == Kind::InsertValue
                                                       ? out.numberOf(insertion, FieldId::Indices)
                                                       : integerValue(out, out.linkOf(insertion, FieldId::Index));
      if (position != static_cast<std::int64_t>(i))
        return lose(pair, "elements", "one at position " + std::to_string(i), "one elsewhere");
      follow(pair, FieldId::Elements, {in.linkAt(pair.in, i), out.linkAt(insertion, 1)});
    }
    return;
  }
  if (in.kind(pair.in) != Kind::ConstGepInRange)
    compareFields(pair);
  std::size_t position = *rowOf(Kind::Gep).fieldIndex(FieldId::Pointer);
  for (const Operand &operand : in.operands(pair.in))
    if (in.field(pair.in, operand).id == FieldId::Operands)
      follow(pair, FieldId::Operands, {operand.node(), out.linkAt(pair.out, position++)});
}

void RecordComparer::compareConstants(Pair user, std::string_view what, Pair target) {
  if (out.row(target.out).defines != Space::Value)
    return loseLink(user, what, target);
  if (out.row(target.out).is(trait::Instruction))
    return compareExpansion(user, what, target);
  if (out.kind(out.type(target.out)) == Kind::TypePointer)
    if (const NodeId address = withoutCasts(in, target.in);
        address != target.in && out.kind(target.out) != in.kind(target.in))
      return follow(user, FieldId::Value, {address, target.out}, what);
  if (isReplaced(target))
    return;
  mateOf(target.in) = target.out;
  if (!seen.insert({target.in, target.out}).second)
    return;
  // An element of an aggregate that came back as one null or undef is held to that record, whose type is the whole's.
  if (user.out != target.out)
    follow(target, FieldId::Type, {in.type(target.in), out.type(target.out)});

  const Change change{.of = Of::Constant, .record = user, .target = target};
  if (!isLiteral(in, target.in)) {
    if (in.kind(target.in) == out.kind(target.out))
      pending.push_back(target);
    else if (!isIntended(change))
      loseLink(user, what, target);
  } else if (in.kind(target.in) == Kind::ConstAggregate || out.kind(target.out) == Kind::ConstAggregate) {
    pending.push_back(target);
  } else if (speltLength(in, target.in) || speltLength(out, target.out)) {
    compareElements(target);
  } else if (!sameScalar(in, target.in, out, target.out) && !isIntended(change)) {
    const auto words = [](const Graph &graph, NodeId node) {
      const std::optional<Words> bits = bitsOf(graph, node, widthOf(graph, graph.type(node)));
      return bits ? spell(bits) : std::string(graph.row(node).name);
    };
    // A known fault apart, so that it hides no other.
    const bool isShort = in.kind(target.in) == Kind::ConstInteger && widthOf(in, in.type(target.in)) > 64;
    lose(target, isShort ? "value/short-record" : "value", words(in, target.in), words(out, target.out));
  }
}

void RecordComparer::compareElements(Pair pair) {
  const std::optional<std::size_t> before = speltLength(in, pair.in), after = speltLength(out, pair.out);
  if (before && after && *before != *after)
    return lose(pair, "elements", std::to_string(*before) + " elements", std::to_string(*after));
  if (!isLiteral(out, pair.out))
    return loseLink(pair, "elements", pair);

  const unsigned width = widthOf(in, elementType(in, in.type(pair.in)));
  for (std::size_t i = 0; i < before.value_or(after.value_or(0)); ++i) {
    const Pair element{elementAt(in, pair.in, i), elementAt(out, pair.out, i)};
    if (before && element.in != NodeId::None && element.out != NodeId::None) {
      follow(pair, FieldId::Elements, element);
      continue;
    }
    const std::optional<Words> a = bitsAt(in, pair.in, i, width), b = bitsAt(out, pair.out, i, width);
    if (a != b && (element.in == NodeId::None || !isReplaced(element)))
      return lose(pair, "elements", spell(a) + " at position " + std::to_string(i), spell(b));
  }
}

} // namespace bitwring::oracle
