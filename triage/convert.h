// Has LLVM print or assemble a module, in a child process.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace llvm {
class Module;
} // namespace llvm

namespace bitwring::triage {

/// Reads `input`, bitcode or assembly, and gives what `work` makes of the module. Nothing if LLVM refuses it or dies.
std::optional<std::string> withModule(std::string_view input, const std::function<std::string(llvm::Module &)> &work);

/// Assembly with none of the comments that the printer opens with.
std::string printModule(const llvm::Module &module, bool keepUseListOrder);

std::optional<std::string> toAssembly(std::string_view input, bool keepUseListOrder = false);
std::optional<std::string> toBitcode(std::string_view input);

} // namespace bitwring::triage
