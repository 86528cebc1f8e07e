// What the LangRef's operations give for one lane. Each gives nothing for an operation that it does not know.
#pragma once

#include "oracle/intrinsics/lanes.h"

namespace bitwring::oracle::lanes {

/// Opcodes and predicates have the schema's names, so "sdiv" of floating-point numbers is their quotient.
std::optional<Lane> binary(std::string_view opcode, const Shape &shape, const llvm::APInt &a, const llvm::APInt &b);
std::optional<Lane> cast(std::string_view opcode, const Shape &from, const Shape &to, const llvm::APInt &value);
bool compare(std::uint64_t predicate, const Shape &shape, const llvm::APInt &a, const llvm::APInt &b);
/// `name` is without "llvm." and its types, as in "sadd.sat".
std::optional<Lane> intrinsic(std::string_view name, const Shape &shape, std::span<const llvm::APInt> operands);

} // namespace bitwring::oracle::lanes
