// Shapes of types, edge-case operands, and digests.
#include "oracle/intrinsics/lanes.h"

#include "records/edits/facts.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

namespace bitwring::oracle::lanes {

using namespace records;
using llvm::APFloat;
using llvm::APInt;

namespace {

const llvm::fltSemantics *semanticsOf(Kind kind) {
  switch (kind) {
  case Kind::TypeHalf:
    return &APFloat::IEEEhalf();
  case Kind::TypeBFloat:
    return &APFloat::BFloat();
  case Kind::TypeFloat:
    return &APFloat::IEEEsingle();
  case Kind::TypeDouble:
    return &APFloat::IEEEdouble();
  default:
    return nullptr;
  }
}

APInt chooseFloat(const llvm::fltSemantics &floats, Random &random) {
  const bool isNegative = random.oneIn(2);
  switch (random.below(16)) {
  case 0:
    return APFloat::getZero(floats, isNegative).bitcastToAPInt();
  case 1:
    return APFloat::getInf(floats, isNegative).bitcastToAPInt();
  case 2:
    return APFloat::getQNaN(floats, isNegative).bitcastToAPInt();
  case 3:
    return APFloat::getLargest(floats, isNegative).bitcastToAPInt();
  case 4:
    return APFloat::getSmallest(floats, isNegative).bitcastToAPInt();
  default:
    break;
  }
  const double size = random.oneIn(3) ? random.pick({0.5, 1.0, 1.5, 2.5, 2147483648.0, 4294967296.0})
                                      : static_cast<double>(random.below(1ULL << 52)) / (1ULL << 44);
  APFloat number(isNegative ? -size : size);
  bool isInexact = false;
  number.convert(floats, APFloat::rmNearestTiesToEven, &isInexact);
  return number.bitcastToAPInt();
}

} // namespace

Shape::Shape(const Graph &graph, NodeId type) {
  const NodeId scalar = scalarType(graph, type);
  count = scalar == type ? 1 : lengthOf(graph, type);
  floats = semanticsOf(graph.kind(scalar));
  isPointer = addressSpace(graph, scalar).has_value();
  bits = scalarBits(graph, scalar) != 0 ? scalarBits(graph, scalar) : 64;
}

Value makeValue(const Graph &graph, NodeId type, llvm::function_ref<Lane(const Shape &)> next) {
  Value value;
  if (isAnyOf(graph.kind(type), {Kind::TypeStruct, Kind::TypeNamedStruct})) {
    for (std::uint64_t i = 0; i < lengthOf(graph, type); ++i)
      value.members.push_back(makeValue(graph, elementType(graph, type, i), next));
  } else if (graph.kind(type) != Kind::TypeVoid) {
    const Shape shape(graph, type);
    for (unsigned i = 0; i < shape.count; ++i)
      value.lanes.push_back(next(shape));
  }
  return value;
}

APInt chooseLane(const Shape &shape, Random &random) {
  if (shape.floats)
    return chooseFloat(*shape.floats, random);
  const unsigned bits = shape.bits;
  const auto cut = [&](std::uint64_t word) { return APInt(64, word).sextOrTrunc(bits); };
  switch (random.below(12)) {
  case 0:
    return APInt::getSignedMinValue(bits);
  case 1:
    return APInt::getSignedMaxValue(bits);
  case 2:
  case 3:
    return cut(random.below(3) - 1);
  case 4:
  case 5:
    return cut(random.below(bits + 2));
  default:
    return cut(random.next());
  }
}

APInt packed(const Value &value) {
  const unsigned width = value.lanes.empty() ? 0 : value.lanes.front().bits.getBitWidth();
  APInt all(width * value.lanes.size(), 0);
  for (std::size_t i = 0; i < value.lanes.size(); ++i)
    all.insertBits(value.lanes[i].bits, i * width);
  return all;
}

Value unpacked(const APInt &bits, const Shape &shape) {
  const APInt all = bits.zextOrTrunc(shape.count * shape.bits);
  Value value;
  for (unsigned i = 0; i < shape.count; ++i)
    value.lanes.push_back({all.extractBits(shape.bits, i * shape.bits)});
  return value;
}

void Digest::add(std::string_view bytes) { add(llvm::xxh3_64bits(llvm::StringRef(bytes))); }

void Digest::add(const Graph &graph, NodeId type, const Value &value) {
  for (std::size_t i = 0; i < value.members.size(); ++i)
    add(graph, elementType(graph, type, i), value.members[i]);
  const llvm::fltSemantics *floats = Shape(graph, type).floats;
  for (const Lane &lane : value.lanes)
    if (lane.isPoison || (floats && APFloat(*floats, lane.bits).isNaN()))
      add(lane.isPoison ? "poison" : "nan");
    else
      for (unsigned i = 0; i < lane.bits.getNumWords(); ++i)
        add(lane.bits.getRawData()[i]);
}

std::string Digest::text(unsigned digits) const {
  // Asked for a width, LLVM 19's utohexstr gives zero one digit more.
  return llvm::formatv("{0:x-16}", state).str().substr(16 - digits);
}

} // namespace bitwring::oracle::lanes
