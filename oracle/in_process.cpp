// The linked LLVM behind the interface of every implementation.
#include "oracle/check.h"
#include "oracle/intended/module_rules.h"
#include "oracle/llvm/compat.h"
#include "records/bitstream/modules.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Verifier.h"

namespace bitwring::oracle {
namespace {

llvm::Expected<LoadedModule> load(const Codec &codec, std::string_view input, bool lazily) {
  if (!records::startsLikeBitcode(input))
    return loadModule(input);
  const ReaderOptions options(ReaderOptions::AsWritten);
  const llvm::MemoryBufferRef buffer(input, "input");
  LoadedModule loaded;
  Codec::ModuleOrError module =
      lazily ? codec.readLazily(buffer, loaded.context(), false) : codec.read(buffer, loaded.context());
  if (!module)
    return module.takeError();
  loaded.adopt(std::move(*module));
  if (llvm::Error error = loaded->materializeAll())
    return error;
  return loaded;
}

} // namespace

Answer takeInProcess(const Codec &codec, std::string_view input, const Request &request,
                     const std::function<void(std::string_view)> &onStage) {
  using intended::Stage;
  Answer answer;
  const auto enter = [&](std::string_view stage) {
    answer.stage = stage;
    if (onStage)
      onStage(stage);
  };
  llvm::Expected<LoadedModule> loaded = load(codec, input, request.step == Request::Step::LinkLazily);
  if (!loaded)
    return {.ending = support::Ending::Refused, .message = toString(loaded.takeError())};
  llvm::Module &module = **loaded;
  // As every other LLVM calls it.
  module.setModuleIdentifier("<stdin>");
  if (module.getSourceFileName() == "input")
    module.setSourceFileName("<stdin>");
  intended::Exemptions uncounted(compat::LinkedRelease);
  intended::ModuleChange change{module};
  applyModuleRules(uncounted, Stage::Read, change);
  enter("verify");
  if (std::optional<std::string> complaint = verifierComplaint(module)) {
    if (bool debugInfo = false; llvm::verifyModule(module, nullptr, &debugInfo))
      return {.ending = support::Ending::Refused, .invalid = true, .stage = "verify", .message = std::move(*complaint)};
    llvm::StripDebugInfo(module);
    answer.stripped = true;
    answer.message = std::move(*complaint);
  }
  applyModuleRules(uncounted, Stage::Verified, change);
  if (request.write) {
    enter("write");
    answer.bitcode = codec.write(module, {.preserveUseListOrder = request.keepUseLists});
  }
  if (llvm::raw_string_ostream stream(answer.text); request.print) {
    enter("print");
    module.print(stream, nullptr);
  }
  enter("free");
  return answer;
}

} // namespace bitwring::oracle
