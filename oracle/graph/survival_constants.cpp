// Compares constants by their value, since the writer picks the shortest record for each: an aggregate of zeros comes
// back as null, and one of bytes as a string.
#include "oracle/graph/survival.h"

#include "records/graph/types.h"
#include "records/schema/float_bits.h"

#include "llvm/ADT/StringExtras.h"

namespace bitwring::oracle {

using namespace records;

namespace {

unsigned widthOf(const Graph &graph, NodeId type) {
  const NodeId scalar = scalarType(graph, type);
  if (graph.kind(scalar) == Kind::TypeInteger)
    return graph.numberOf(scalar, "width");
  const unsigned bits = floatBits(graph.kind(scalar));
  return bits != 0 ? bits : 64;
}

/// The bits of a null, integer or floating-point record, in the order of its operands.
std::optional<llvm::APInt> bitsOf(const Graph &graph, NodeId node, unsigned width) {
  switch (graph.kind(node)) {
  case Kind::ConstNull:
    return llvm::APInt::getZero(width);
  case Kind::ConstInteger:
  case Kind::ConstWideInteger:
    return wideInteger(graph.operands(node), width);
  case Kind::ConstFloat:
    return llvm::APInt(width, {graph.numberAt(node, 0), graph.numberAt(node, 1)});
  default:
    return std::nullopt;
  }
}

/// How many elements the record spells out, or nothing if it stands for all of them alike.
std::optional<std::size_t> lengthOf(const Graph &graph, NodeId node) {
  switch (graph.kind(node)) {
  case Kind::ConstAggregate:
  case Kind::ConstData:
    return graph.operands(node).size();
  case Kind::ConstString:
  case Kind::ConstCString:
    return graph.textOf(node, "text").size() + (graph.kind(node) == Kind::ConstCString);
  default:
    return std::nullopt;
  }
}

/// The constant that an element is. None in data and strings, which hold numbers.
NodeId elementAt(const Graph &graph, NodeId node, std::size_t position) {
  return graph.kind(node) == Kind::ConstAggregate ? graph.linkAt(node, position)
         : lengthOf(graph, node)                  ? NodeId::None
                                                  : node;
}

std::optional<llvm::APInt> bitsAt(const Graph &graph, NodeId node, std::size_t position, unsigned width) {
  if (const NodeId element = elementAt(graph, node, position); element != NodeId::None)
    return bitsOf(graph, element, width);
  const std::string_view text = graph.kind(node) == Kind::ConstData ? "" : graph.text(graph.operands(node).front());
  const std::uint64_t number = graph.kind(node) == Kind::ConstData ? graph.numberAt(node, position)
                               : position < text.size()            ? static_cast<unsigned char>(text[position])
                                                                   : 0;
  return llvm::APInt(64, number).zextOrTrunc(width);
}

/// In hexadecimal, which takes linear time, and no more than the low 256 bits.
std::string spell(const std::optional<llvm::APInt> &bits) {
  return bits ? "0x" + toString(bits->zextOrTrunc(256), 16, false) : "no number";
}

bool isUndefined(Kind kind) { return kind == Kind::ConstUndef || kind == Kind::ConstPoison; }

bool isLiteral(const Graph &graph, NodeId node) {
  return isUndefined(graph.kind(node)) || lengthOf(graph, node) || bitsOf(graph, node, 1);
}

} // namespace

void Survival::compareConstants(Pair user, std::string_view field, Pair target) {
  if (out.row(target.out).defines != Space::Value)
    return loseLink(user, field, target);
  if (folds.mayFold(target.in) || folds.replaces(target.in))
    return;
  mateOf(target.in) = target.out;
  if (!seen.insert({target.in, target.out}).second)
    return;
  // An element of an aggregate that came back as one null or undef is held to that record, whose type is the whole's.
  const bool isElement = user.out == target.out;
  if (!isElement)
    follow(target, "type", {in.type(target.in), out.type(target.out)});

  if (!isLiteral(in, target.in)) {
    // Metadata cannot hold an expression that became instructions, and gets an undefined value instead.
    const Row &row = in.row(target.in);
    if (row.kind == out.kind(target.out) || (row.until < linkedRelease() && !isLiteral(out, target.out)))
      pending.push_back(target);
    else if (!isUndefined(out.kind(target.out)) || in.row(user.in).defines == Space::Value)
      loseLink(user, field, target);
  } else if (in.kind(target.in) == Kind::ConstAggregate || out.kind(target.out) == Kind::ConstAggregate) {
    pending.push_back(target);
  } else if (lengthOf(in, target.in) || lengthOf(out, target.out)) {
    compareElements(target);
  } else if (!sameScalar(target) &&
             !(isElement && isUndefined(in.kind(target.in)) && isUndefined(out.kind(target.out)))) {
    const auto words = [](const Graph &graph, NodeId node) {
      const std::optional<llvm::APInt> bits = bitsOf(graph, node, widthOf(graph, graph.type(node)));
      return bits ? spell(bits) : std::string(graph.row(node).name);
    };
    lose(target, "value", words(in, target.in), words(out, target.out));
  }
}

bool Survival::sameScalar(Pair pair) const {
  // A scalar record of a scalable vector's type comes back as a shuffle.
  if (!isLiteral(out, pair.out))
    return in.kind(in.type(pair.in)) == Kind::TypeVector && in.kind(pair.in) != Kind::ConstNull &&
           !isUndefined(in.kind(pair.in));
  if (isUndefined(in.kind(pair.in)) || isUndefined(out.kind(pair.out)))
    return in.kind(pair.in) == out.kind(pair.out);
  const unsigned width = widthOf(in, in.type(pair.in));
  // No writer puts an integer wider than 64 bits in the short record, and releases differ on extending its sign.
  if (in.kind(pair.in) == Kind::ConstInteger && width > 64)
    return bitsOf(in, pair.in, 64) == bitsOf(out, pair.out, 64);
  return bitsOf(in, pair.in, width) == bitsOf(out, pair.out, width);
}

void Survival::compareElements(Pair pair) {
  const std::optional<std::size_t> before = lengthOf(in, pair.in), after = lengthOf(out, pair.out);
  if (before && after && *before != *after)
    return lose(pair, "elements", llvm::Twine(*before) + " elements", llvm::Twine(*after));
  if (!isLiteral(out, pair.out))
    return loseLink(pair, "elements", pair);

  const unsigned width = widthOf(in, elementType(in, in.type(pair.in)));
  for (std::size_t i = 0; i < before.value_or(after.value_or(0)); ++i) {
    const Pair element{elementAt(in, pair.in, i), elementAt(out, pair.out, i)};
    if (before && element.in != NodeId::None && element.out != NodeId::None) {
      follow(pair, "elements", element);
    } else if (element.in == NodeId::None || (!folds.mayFold(element.in) && !folds.replaces(element.in))) {
      const std::optional<llvm::APInt> a = bitsAt(in, pair.in, i, width), b = bitsAt(out, pair.out, i, width);
      if (a != b)
        return lose(pair, "elements", spell(a) + " at position " + llvm::Twine(i), spell(b));
    }
  }
}

} // namespace bitwring::oracle
