// The `tracking` target: runs a program of operations on LLVM's metadata and on a model, and compares them at each
// step.
#pragma once

#include "oracle/oracle.h"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace llvm {
class Module;
} // namespace llvm

namespace bitwring::fuzzers::tracking {

/// A program is `OperationsMagic`, then operations of this size: a code and its arguments. Any bytes are a program.
inline constexpr std::size_t OperationSize = 6;
/// Those past this many are ignored.
inline constexpr std::size_t MaxOperations = 100;

/// A difference from the model is a finding of the check "tracking". Without one, the module goes through the oracle.
/// `afterStep` lets a test change the module behind the model's back.
oracle::Report run(std::string_view program, const oracle::Options &options, std::span<std::uint8_t> features = {},
                   const std::function<void(llvm::Module &)> &afterStep = {});

/// Inserts, removes, repeats or alters a few operations, or takes some from `donor`.
std::string mutate(std::string_view program, std::string_view donor, std::uint64_t seed);

} // namespace bitwring::fuzzers::tracking
