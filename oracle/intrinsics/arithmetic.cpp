// The operations that stock releases upgrade intrinsics to.
#include "oracle/intrinsics/arithmetic.h"

#include "llvm/ADT/APSInt.h"

#include <cmath>
#include <map>

namespace bitwring::oracle::lanes {

using llvm::APFloat;
using llvm::APInt;

namespace {

constexpr auto Nearest = APFloat::rmNearestTiesToEven;

using Operands = std::span<const APInt>;
template <typename Function> using ByName = std::map<std::string_view, std::pair<std::size_t, Function *>>;

Lane shifted(const APInt &result, const APInt &by) { return {result, by.uge(by.getBitWidth())}; }

/// The upper or lower half of the two side by side, after a shift.
Lane funnel(Operands x, bool isLeft) {
  const unsigned bits = x[0].getBitWidth(), by = x[2].urem(bits);
  const APInt both = x[0].concat(x[1]);
  return {isLeft ? both.shl(by).extractBits(bits, bits) : both.lshr(by).trunc(bits)};
}

const ByName<Lane(Operands)> &onIntegers() {
  static const ByName<Lane(Operands)> all = {
      {"add", {2, [](Operands x) { return Lane{x[0] + x[1]}; }}},
      {"sub", {2, [](Operands x) { return Lane{x[0] - x[1]}; }}},
      {"mul", {2, [](Operands x) { return Lane{x[0] * x[1]}; }}},
      {"and", {2, [](Operands x) { return Lane{x[0] & x[1]}; }}},
      {"or", {2, [](Operands x) { return Lane{x[0] | x[1]}; }}},
      {"xor", {2, [](Operands x) { return Lane{x[0] ^ x[1]}; }}},
      {"shl", {2, [](Operands x) { return shifted(x[0].shl(x[1]), x[1]); }}},
      {"lshr", {2, [](Operands x) { return shifted(x[0].lshr(x[1]), x[1]); }}},
      {"ashr", {2, [](Operands x) { return shifted(x[0].ashr(x[1]), x[1]); }}},
      {"smax", {2, [](Operands x) { return Lane{llvm::APIntOps::smax(x[0], x[1])}; }}},
      {"smin", {2, [](Operands x) { return Lane{llvm::APIntOps::smin(x[0], x[1])}; }}},
      {"umax", {2, [](Operands x) { return Lane{llvm::APIntOps::umax(x[0], x[1])}; }}},
      {"umin", {2, [](Operands x) { return Lane{llvm::APIntOps::umin(x[0], x[1])}; }}},
      {"sadd.sat", {2, [](Operands x) { return Lane{x[0].sadd_sat(x[1])}; }}},
      {"uadd.sat", {2, [](Operands x) { return Lane{x[0].uadd_sat(x[1])}; }}},
      {"ssub.sat", {2, [](Operands x) { return Lane{x[0].ssub_sat(x[1])}; }}},
      {"usub.sat", {2, [](Operands x) { return Lane{x[0].usub_sat(x[1])}; }}},
      {"abs", {2, [](Operands x) { return Lane{x[0].abs(), x[0].isMinSignedValue() && !x[1].isZero()}; }}},
      {"ctlz",
       {2, [](Operands x) { return Lane{APInt(x[0].getBitWidth(), x[0].countl_zero()), !x[0] && !x[1].isZero()}; }}},
      {"ctpop", {1, [](Operands x) { return Lane{APInt(x[0].getBitWidth(), x[0].popcount())}; }}},
      {"bitreverse", {1, [](Operands x) { return Lane{x[0].reverseBits()}; }}},
      {"fshl", {3, [](Operands x) { return funnel(x, true); }}},
      {"fshr", {3, [](Operands x) { return funnel(x, false); }}},
  };
  return all;
}

using Floats = std::span<APFloat>;

/// A double has over twice the digits of any narrower format, so rounding its root again is exact.
void takeRoot(APFloat &number) {
  const llvm::fltSemantics &own = number.getSemantics();
  bool isInexact = false;
  number.convert(APFloat::IEEEdouble(), Nearest, &isInexact);
  number = APFloat(std::sqrt(number.convertToDouble()));
  number.convert(own, Nearest, &isInexact);
}

/// Each leaves its result in the first operand.
const ByName<void(Floats)> &onFloats() {
  static const ByName<void(Floats)> all = {
      {"add", {2, [](Floats x) { x[0].add(x[1], Nearest); }}},
      {"sub", {2, [](Floats x) { x[0].subtract(x[1], Nearest); }}},
      {"mul", {2, [](Floats x) { x[0].multiply(x[1], Nearest); }}},
      {"sdiv", {2, [](Floats x) { x[0].divide(x[1], Nearest); }}},
      {"fneg", {1, [](Floats x) { x[0].changeSign(); }}},
      {"fabs", {1, [](Floats x) { x[0].clearSign(); }}},
      {"sqrt", {1, [](Floats x) { takeRoot(x[0]); }}},
      {"fma", {3, [](Floats x) { x[0].fusedMultiplyAdd(x[1], x[2], Nearest); }}},
      {"roundeven", {1, [](Floats x) { x[0].roundToIntegral(Nearest); }}},
  };
  return all;
}

} // namespace

std::optional<Lane> intrinsic(std::string_view name, const Shape &shape, Operands operands) {
  const auto fits = [&](const auto &table) {
    const auto found = table.find(name);
    return found != table.end() && found->second.first == operands.size() ? found->second.second : nullptr;
  };
  if (!shape.floats)
    return fits(onIntegers()) ? std::optional(fits(onIntegers())(operands)) : std::nullopt;
  if (!fits(onFloats()))
    return std::nullopt;
  std::vector<APFloat> numbers;
  for (const APInt &bits : operands)
    numbers.emplace_back(*shape.floats, bits);
  fits(onFloats())(numbers);
  return Lane{numbers.front().bitcastToAPInt()};
}

std::optional<Lane> binary(std::string_view opcode, const Shape &shape, const APInt &a, const APInt &b) {
  return intrinsic(opcode, shape, std::array{a, b});
}

std::optional<Lane> cast(std::string_view opcode, const Shape &from, const Shape &to, const APInt &value) {
  if (!from.floats && !to.floats && !opcode.starts_with("fp") && !opcode.ends_with("fp"))
    return Lane{opcode == "sext" ? value.sext(to.bits) : value.zextOrTrunc(to.bits)};
  bool isExact = false;
  if (from.floats && opcode.starts_with("fpto")) {
    llvm::APSInt whole(to.bits, opcode == "fptoui");
    const APFloat::opStatus status =
        APFloat(*from.floats, value).convertToInteger(whole, APFloat::rmTowardZero, &isExact);
    return Lane{whole, status == APFloat::opInvalidOp};
  }
  if (!to.floats || (!from.floats && !opcode.ends_with("tofp")))
    return std::nullopt;
  APFloat number = from.floats ? APFloat(*from.floats, value) : APFloat(*to.floats);
  if (from.floats)
    number.convert(*to.floats, Nearest, &isExact);
  else
    number.convertFromAPInt(value, opcode == "sitofp", Nearest);
  return Lane{number.bitcastToAPInt()};
}

bool compare(std::uint64_t predicate, const Shape &shape, const APInt &a, const APInt &b) {
  // A floating-point predicate has a bit for each outcome that it accepts.
  if (shape.floats) {
    const APFloat::cmpResult order = APFloat(*shape.floats, a).compare(APFloat(*shape.floats, b));
    return (predicate & (order == APFloat::cmpEqual         ? 1
                         : order == APFloat::cmpGreaterThan ? 2
                         : order == APFloat::cmpLessThan    ? 4
                                                            : 8)) != 0;
  }
  constexpr std::uint64_t First = 32;
  const bool outcomes[] = {a == b,   a != b,   a.ugt(b), a.uge(b), a.ult(b),
                           a.ule(b), a.sgt(b), a.sge(b), a.slt(b), a.sle(b)};
  return predicate - First < std::size(outcomes) && outcomes[predicate - First];
}

} // namespace bitwring::oracle::lanes
