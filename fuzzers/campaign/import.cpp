// Reads each module in a child process, and keeps its bitcode and its text.
#include "fuzzers/campaign/import.h"

#include "inputs/inputs.h"
#include "oracle/check.h"
#include "support/files.h"
#include "support/process.h"
#include "support/terminal.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"

namespace bitwring::fuzzers {
namespace {

/// Sends why the module is of no use, or nothing; then its bitcode, and its text if that is wanted.
void convert(const inputs::Input &input, bool withText, const support::Channel &parent) {
  oracle::Options options;
  options.onStage = [&](std::string_view stage) { stage == "write" ? parent.send("") : void(); };
  const oracle::RoundTrip trip(input.bytes, options);
  if (!trip.has(oracle::Needs::Bitcode))
    return parent.send(llvm::StringRef(trip.result().reason).split('\n').first);
  parent.send(trip.inputIsText() ? trip.bitcode() : input.bytes);
  if (std::string text; withText && !trip.inputIsText()) {
    llvm::raw_string_ostream stream(text);
    trip.original().print(stream, nullptr);
    parent.send(text);
  }
}

} // namespace

llvm::Expected<Imported> importModules(const std::vector<std::string> &paths, const std::string &folder,
                                       const ImportOptions &options) {
  // Text with comments and debug info is many times the size of its bitcode.
  constexpr std::size_t TextRatio = 20;
  const std::string tooLarge = "larger than " + std::to_string(options.maxSize) + " bytes";
  Imported imported;
  llvm::Error failure = llvm::Error::success();
  const auto keep = [&](const std::string &bytes, const char *extension) {
    std::string path = folder + "/" + support::digest(bytes) + extension;
    if (!failure && !llvm::sys::fs::exists(path))
      failure = support::writeFile(path, bytes);
    return path;
  };
  const auto take = [&](const inputs::Input &input, const support::Outcome &outcome) {
    const std::vector<std::string> &sent = outcome.messages;
    const bool isText = input.kind == inputs::Kind::Assembly, valid = !sent.empty() && sent[0].empty();
    const std::string bitcode = sent.size() > 1 ? sent[1] : !isText && options.withDamaged ? input.bytes : "";
    const std::string text = !options.withText || !valid ? "" : isText ? input.bytes : sent.size() > 2 ? sent[2] : "";
    if (bitcode.size() > options.maxSize || (bitcode.empty() && text.empty())) {
      const std::string why = !bitcode.empty() ? tooLarge : valid || sent.empty() ? outcome.describe() : sent[0];
      imported.passedOver.push_back(input.name + ": " + why);
      return;
    }
    ++imported.modules;
    if (!bitcode.empty())
      if (std::string path = keep(bitcode, ".bc"); !isText)
        imported.bitcodes.push_back(std::move(path));
    if (!text.empty() && text.size() <= (isText ? MaxInputSize : 64 << 10))
      if (std::string path = keep(text, ".ll"); isText)
        imported.texts.push_back(std::move(path));
  };

  support::Progress progress;
  support::Pool pool(options.jobs);
  pool.stopWhen(support::interrupted);
  inputs::Walk walk(paths);
  for (std::optional<inputs::Input> next; !failure && !support::interrupted() && (next = walk.next());) {
    const auto input = std::make_shared<inputs::Input>(std::move(*next));
    if (input->kind == inputs::Kind::Unreadable)
      return llvm::createStringError(input->name + ": " + input->problem);
    if (!input->isModule() ||
        input->bytes.size() > options.maxSize * (input->kind == inputs::Kind::Assembly ? TextRatio : 1))
      imported.passedOver.push_back(input->name + ": " + (input->isModule() ? tooLarge : input->problem));
    else
      pool.submit(
          {.function = [input, &options](support::Channel &parent) { convert(*input, options.withText, parent); }},
          [input, &take](const support::Outcome &outcome) { take(*input, outcome); });
    progress.update("imported " + support::counted(imported.modules, "module"));
  }
  pool.drain();
  if (failure)
    return failure;
  return imported;
}

} // namespace bitwring::fuzzers
