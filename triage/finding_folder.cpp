// Writes and reads `findings/NAME/`.
#include "triage/finding_folder.h"

#include "inputs/inputs.h"
#include "triage/files.h"
#include "triage/installed_llvm.h"
#include "triage/json.h"
#include "triage/second_opinion.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

#include <algorithm>
#include <filesystem>
#include <tuple>

namespace bitwring::triage {
namespace {

namespace fs = std::filesystem;
using oracle::Verdict;

constexpr std::size_t MaxNameLength = 80;

std::string jsonTextOf(const StoredFinding &stored) {
  llvm::json::Object object = jsonOf(stored.finding, stored.crash ? &*stored.crash : nullptr);
  object["format"] = JsonFormat;
  object["verdict"] = jsonText(oracle::name(stored.verdict));
  object["well_formed"] = stored.wellFormed;
  object["valid"] = stored.valid;
  object["target"] = stored.target;
  object["llvm"] = stored.llvmVersion;
  object["input"] = "input" + extensionOf(stored.input);
  return llvm::formatv("{0:2}\n", llvm::json::Value(std::move(object)));
}

llvm::Error parse(llvm::StringRef text, StoredFinding &stored) {
  text.consume_front("\xEF\xBB\xBF");
  llvm::Expected<llvm::json::Value> value = llvm::json::parse(text);
  if (!value)
    return value.takeError();
  llvm::json::Path::Root root;
  llvm::json::ObjectMapper keys(*value, root);
  int format = JsonFormat;
  std::string verdict;
  Crash crash;
  if (!keys || !keys.mapOptional("format", format))
    return root.getError();
  if (format != JsonFormat)
    return llvm::createStringError("format " + llvm::Twine(format) + " is not one that this bitwring reads");
  oracle::Finding &finding = stored.finding;
  if (!keys.map("signature", finding.signature) || !keys.mapOptional("check", finding.check) ||
      !keys.mapOptional("message", finding.message) || !keys.mapOptional("known", finding.known) ||
      !keys.mapOptional("verdict", verdict) || !keys.mapOptional("well_formed", stored.wellFormed) ||
      !keys.mapOptional("valid", stored.valid) || !keys.mapOptional("target", stored.target) ||
      !keys.mapOptional("llvm", stored.llvmVersion) || !keys.mapOptional("stage", crash.stage) ||
      !keys.mapOptional("cause", crash.cause) || !keys.mapOptional("frames", crash.frames))
    return root.getError();
  for (const Verdict death : {Verdict::Crash, Verdict::Timeout, Verdict::OutOfMemory})
    if (verdict == oracle::name(death)) {
      stored.verdict = crash.verdict = death;
      crash.signature = finding.signature;
      stored.crash = crash;
    }
  return llvm::Error::success();
}

/// Empty when there is none.
std::string fileCalled(const std::string &folder, const char *stem) {
  std::error_code ignored;
  for (const char *extension : {".ll", ".bc", ".bin"})
    if (std::string path = (fs::path(folder) / stem).string() + extension; fs::exists(path, ignored))
      return path;
  return {};
}

} // namespace

StoredFinding describeFinding(const Examination &examination, const oracle::Finding &finding, std::string target,
                              std::string input) {
  StoredFinding stored = {.finding = finding,
                          .wellFormed = secondOpinion(input).errors.empty(),
                          .valid = examination.valid,
                          .target = std::move(target),
                          .llvmVersion = std::string(linkedLlvmVersion()),
                          .input = std::move(input)};
  if (const Crash *crash = examination.findCrash(finding.signature)) {
    stored.crash = *crash;
    stored.verdict = crash->verdict;
  }
  return stored;
}

std::string extensionOf(std::string_view input) {
  if (inputs::isBitcode(input))
    return ".bc";
  return inputs::looksLikeAssembly(input) ? ".ll" : ".bin";
}

std::string readableName(std::string_view signature) {
  std::string name;
  for (const char c : signature.substr(0, MaxNameLength))
    if (llvm::isAlnum(c))
      name += llvm::toLower(c);
    else if (!name.empty() && name.back() != '-')
      name += '-';
  return llvm::StringRef(name).rtrim('-').str();
}

std::string folderName(std::string_view signature) {
  const std::uint64_t hash = llvm::xxh3_64bits(llvm::StringRef(signature));
  return readableName(signature) + "-" + llvm::utohexstr(hash >> 32, true, 8);
}

llvm::Expected<bool> saveFinding(const std::string &findings, StoredFinding &stored) {
  // A damaged input is soon found, and must not keep out a sound one that dies in the same way.
  const fs::path sound = fs::path(findings) / folderName(stored.finding.signature),
                 damaged = sound.string() + "-ill-formed";
  const bool isSound = stored.valid || stored.wellFormed || isFindingFolder(sound);
  stored.folder = isSound ? sound : damaged;
  llvm::Expected<bool> written = writeFolder(
      stored.folder, {{"input" + extensionOf(stored.input), stored.input}, {"finding.json", jsonTextOf(stored)}});
  if (std::error_code none; isSound && isFindingFolder(sound))
    fs::rename(damaged, sound / "ill-formed", none);
  return written;
}

bool isFindingFolder(const std::string &folder) {
  std::error_code ignored;
  return fs::is_regular_file(fs::path(folder) / "finding.json", ignored);
}

llvm::Expected<StoredFinding> loadFinding(const std::string &folder) {
  StoredFinding stored = {.target = Target().name, .folder = folder};
  const std::string path = (fs::path(folder) / "finding.json").string();
  std::string text;
  if (llvm::Error error = inputs::readFile(path).moveInto(text))
    return error;
  if (llvm::Error error = parse(text, stored))
    return llvm::createStringError(path + ": " + llvm::toString(std::move(error)));
  const std::string input = fileCalled(folder, "input"), reduced = fileCalled(folder, "reduced");
  if (input.empty())
    return llvm::createStringError(folder + ": the finding's input.bc is missing");
  if (llvm::Error error = inputs::readFile(input).moveInto(stored.input))
    return error;
  if (!reduced.empty())
    if (llvm::Error error = inputs::readFile(reduced).moveInto(stored.reduced))
      return error;
  return stored;
}

llvm::Expected<std::vector<StoredFinding>> loadFindings(const std::string &findings) {
  std::vector<StoredFinding> all;
  for (const std::string &folder : listFolder(findings))
    if (isFindingFolder(folder))
      if (llvm::Error error = loadFinding(folder).moveInto(all.emplace_back()))
        return error;
  std::ranges::sort(all, ranksBefore);
  return all;
}

bool ranksBefore(const StoredFinding &a, const StoredFinding &b) {
  const auto rank = [](const StoredFinding &stored) {
    return std::tuple(!stored.valid, !stored.wellFormed, stored.finding.known,
                      std::string_view(stored.finding.signature));
  };
  return rank(a) < rank(b);
}

} // namespace bitwring::triage
