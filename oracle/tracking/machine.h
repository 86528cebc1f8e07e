// The `tracking` target: runs a program of operations on LLVM's metadata and on a model, and compares them at each
// step.
#pragma once

#include "oracle/oracle.h"
#include "oracle/tracking/program.h"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace llvm {
class Module;
} // namespace llvm

namespace bitwring::oracle::tracking {

/// A difference from the model is a finding of the check "tracking". Without one, the module goes through the oracle.
/// `afterStep` lets a test change the module behind the model's back.
Report run(std::string_view program, const Options &options, std::span<std::uint8_t> features = {},
           const std::function<void(llvm::Module &)> &afterStep = {});

} // namespace bitwring::oracle::tracking
