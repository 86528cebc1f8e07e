// Where LLVM keeps the flags of instructions and constant expressions.
#include "oracle/bindings/table.h"

#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

namespace bitwring::oracle::bindings {
namespace {

using namespace llvm;

template <typename Get, typename... Classes> void holdFlag(const void *object, HeldList &into) {
  const auto *value = static_cast<const Value *>(object);
  const auto isSetIn = [&]<typename Class>(const Class *it) {
    if constexpr (std::is_invocable_v<Get, const Class &>)
      return it && Get()(*it);
    else
      return false;
  };
  holdAny(into, (isSetIn(dyn_cast<Classes>(value)) || ...));
}

/// The flag is clear in any other class, and in a release that lacks the getter.
#define FLAG(id, getter, ...)                                                                                          \
  OperatorFlag {                                                                                                       \
    FieldId::id, holdFlag<decltype([](const auto &it) -> decltype(it.getter()) { return it.getter(); }), __VA_ARGS__>  \
  }

constexpr OperatorFlag Flags[] = {
    FLAG(Nuw, hasNoUnsignedWrap, OverflowingBinaryOperator, TruncInst, GEPOperator),
    FLAG(Nsw, hasNoSignedWrap, OverflowingBinaryOperator, TruncInst),
    FLAG(Inbounds, isInBounds, GEPOperator),
    FLAG(Nusw, hasNoUnsignedSignedWrap, GEPOperator),
    FLAG(Exact, isExact, PossiblyExactOperator),
    FLAG(Disjoint, isDisjoint, PossiblyDisjointInst),
    FLAG(Nneg, hasNonNeg, PossiblyNonNegInst),
    FLAG(Samesign, hasSameSign, ICmpInst),
    FLAG(Nnan, hasNoNaNs, FPMathOperator),
    FLAG(Ninf, hasNoInfs, FPMathOperator),
    FLAG(Nsz, hasNoSignedZeros, FPMathOperator),
    FLAG(Arcp, hasAllowReciprocal, FPMathOperator),
    FLAG(Contract, hasAllowContract, FPMathOperator),
    FLAG(Afn, hasApproxFunc, FPMathOperator),
    FLAG(Reassoc, hasAllowReassoc, FPMathOperator),
};
#undef FLAG

} // namespace

std::span<const OperatorFlag> operatorFlags() { return Flags; }

} // namespace bitwring::oracle::bindings
