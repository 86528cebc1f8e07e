// The linked LLVM behind the interface of every implementation.
#include "oracle/check.h"
#include "oracle/intended/module_rules.h"
#include "oracle/llvm/compat.h"
#include "oracle/llvm/leaks.h"
#include "oracle/thinlto/clients.h"
#include "records/bitstream/modules.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/ModuleSummaryIndex.h"
#include "llvm/IR/Verifier.h"

namespace bitwring::oracle {
namespace {

using Step = Request::Step;

/// What every other LLVM calls a module that states no name.
constexpr llvm::StringRef StandardInput = "<stdin>";

llvm::Expected<LoadedModule> load(const Codec &codec, std::string_view input, const Request &request) {
  if (!records::startsLikeBitcode(input)) {
    llvm::Expected<LoadedModule> parsed = loadModule(input);
    if (parsed && (*parsed)->getSourceFileName() == "input")
      (*parsed)->setSourceFileName(StandardInput);
    return parsed;
  }
  const ReaderOptions options(ReaderOptions::AsWritten);
  LoadedModule loaded;
  std::vector<std::unique_ptr<llvm::Module>> modules;
  for (const std::string_view file : {std::string_view(request.companion), input}) {
    const llvm::MemoryBufferRef buffer(file, StandardInput);
    if (!file.empty())
      if (llvm::Error error = (request.step == Step::LinkLazily ? codec.readLazily(buffer, loaded.context(), false)
                                                                : codec.read(buffer, loaded.context()))
                                  .moveInto(modules.emplace_back()))
        return error;
  }
  const bool links = request.step == Step::Link || request.step == Step::LinkLazily;
  Codec::ModuleOrError module = links ? linkAll(std::move(modules)) : std::move(modules.back());
  if (!module)
    return module.takeError();
  loaded.adopt(std::move(*module));
  return loaded;
}

Answer readSummary(const Codec &codec, std::string_view input) {
  const llvm::MemoryBufferRef buffer(input, "input");
  llvm::Error error = llvm::getBitcodeLTOInfo(buffer).takeError();
  if (error || (error = codec.readSummary(buffer).takeError()))
    return {.ending = support::Ending::Refused, .message = toString(std::move(error))};
  return {};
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
  if (request.step == Step::ReadSummary)
    return readSummary(codec, input);
  if (request.step > Step::LinkLazily && request.step != Step::Split)
    return {.ending = support::Ending::NotOffered, .message = "that takes one of LLVM's tools"};
  llvm::Expected<LoadedModule> loaded = mayBeRefused([&] { return load(codec, input, request); });
  if (!loaded)
    return {.ending = support::Ending::Refused, .message = toString(loaded.takeError())};
  llvm::Module &module = **loaded;
  module.setModuleIdentifier(StandardInput);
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
    answer.bitcode = request.step == Step::Split ? writeSplit(module)
                                                 : codec.write(module, {.preserveUseListOrder = request.keepUseLists});
  }
  if (llvm::raw_string_ostream stream(answer.text); request.print) {
    enter("print");
    module.print(stream, nullptr);
  }
  enter("free");
  return answer;
}

} // namespace bitwring::oracle
