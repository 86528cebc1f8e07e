// Has LLVM print or assemble a module, in a child process.
#include "triage/convert.h"

#include "oracle/check.h"
#include "support/process.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/raw_ostream.h"

namespace bitwring::triage {

std::optional<std::string> withModule(std::string_view input, const std::function<std::string(llvm::Module &)> &work) {
  support::Outcome outcome = support::run({.function = [&](const support::Channel &parent) {
    if (std::optional<oracle::LoadedModule> module = llvm::expectedToOptional(oracle::loadModule(input)))
      parent.send(work(**module));
  }});
  return outcome.messages.empty() ? std::nullopt : std::optional(std::move(outcome.messages.front()));
}

std::string printModule(const llvm::Module &module, bool keepUseListOrder) {
  std::string printed;
  llvm::raw_string_ostream stream(printed);
  module.print(stream, nullptr, keepUseListOrder);
  llvm::StringRef text = printed;
  text.consume_front("; ModuleID = 'input'\n");
  text.consume_front("source_filename = \"input\"\n");
  return text.ltrim('\n').str();
}

std::optional<std::string> toAssembly(std::string_view input, bool keepUseListOrder) {
  return withModule(input, [&](const llvm::Module &module) { return printModule(module, keepUseListOrder); });
}

std::optional<std::string> toBitcode(std::string_view input) {
  return withModule(
      input, [](const llvm::Module &module) { return oracle::Codec().write(module, {.preserveUseListOrder = true}); });
}

} // namespace bitwring::triage
