// Writes and reads `findings/NAME/`.
#include "triage/finding_folder.h"

#include "inputs/inputs.h"
#include "oracle/known.h"
#include "support/files.h"
#include "support/reading.h"
#include "support/text.h"
#include "triage/json.h"
#include "triage/lint_summary.h"

#include "llvm/ADT/Sequence.h"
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

std::string textOf(llvm::json::Object object) { return llvm::formatv("{0:2}\n", llvm::json::Value(std::move(object))); }

llvm::json::Object objectOf(const StoredFinding &stored) {
  llvm::json::Object object = jsonOf(stored.finding, stored.crash ? &*stored.crash : nullptr);
  object["message"] = support::jsonText(stored.publicMessage());
  object["format"] = support::JsonFormat;
  object["verdict"] = support::jsonText(oracle::name(stored.verdict));
  object["well_formed"] = stored.wellFormed;
  object["valid"] = stored.valid;
  object["target"] = stored.target;
  object["implementation"] = stored.implementation;
  object["from"] = stored.from;
  object["against"] = stored.against;
  object["baseline"] = stored.finding.baseline;
  object["llvm"] = stored.llvmVersion;
  object["sound"] = stored.sound;
  object["build"] = stored.build;
  object["gone"] = stored.gone;
  object["related"] = stored.related;
  object["anonymous"] = stored.anonymous;
  object["input"] = "input" + extensionOf(stored.input);
  return object;
}

std::string descriptionOf(const std::string &folder) { return (fs::path(folder) / "finding.json").string(); }

llvm::Expected<llvm::json::Value> readDescription(const std::string &folder) {
  llvm::Expected<std::string> bytes = support::readOwnFile(descriptionOf(folder));
  if (!bytes)
    return bytes.takeError();
  llvm::Expected<llvm::json::Value> value = llvm::json::parse(support::decodeText(*bytes));
  if (!value)
    return llvm::createStringError(descriptionOf(folder) + ": " + llvm::toString(value.takeError()));
  return value;
}

/// Of two findings with one signature, the heavier has the folder.
int weightOf(const StoredFinding &stored) {
  return stored.gone ? -1 : 2 * (stored.sound ? 2 : stored.wellFormed ? 1 : 0) + stored.finding.baseline.empty();
}

/// `stem`, with a number if that is taken.
fs::path freeName(const fs::path &stem) {
  fs::path path = stem;
  std::error_code ignored;
  for (unsigned number = 2; fs::exists(path, ignored); ++number)
    path = stem.string() + "-" + std::to_string(number);
  return path;
}

llvm::Error parse(const llvm::json::Value &value, StoredFinding &stored) {
  llvm::json::Path::Root root;
  llvm::json::ObjectMapper keys(value, root);
  int format = support::JsonFormat;
  std::string verdict, effect;
  Crash crash;
  if (!keys || !keys.mapOptional("format", format))
    return root.getError();
  if (format != support::JsonFormat)
    return llvm::createStringError("format " + llvm::Twine(format) + " is not one that this bitwring reads");
  oracle::Finding &finding = stored.finding;
  if (!keys.map("signature", finding.signature) || !keys.mapOptional("check", finding.check) ||
      !keys.mapOptional("message", finding.message) || !keys.mapOptional("known", finding.known) ||
      !keys.mapOptional("verdict", verdict) || !keys.mapOptional("well_formed", stored.wellFormed) ||
      !keys.mapOptional("valid", stored.valid) || !keys.mapOptional("target", stored.target) ||
      !keys.mapOptional("llvm", stored.llvmVersion) || !keys.mapOptional("stage", crash.stage) ||
      !keys.mapOptional("cause", crash.cause) || !keys.mapOptional("frames", crash.frames) ||
      !keys.mapOptional("build", stored.build) || !keys.mapOptional("gone", stored.gone) ||
      !keys.mapOptional("anonymous", stored.anonymous) || !keys.mapOptional("related", stored.related))
    return root.getError();
  if (!keys.mapOptional("implementation", stored.implementation) || !keys.mapOptional("from", stored.from) ||
      !keys.mapOptional("against", stored.against) || !keys.mapOptional("baseline", finding.baseline) ||
      !keys.mapOptional("effect", effect) || !keys.mapOptional("source", crash.source))
    return root.getError();
  finding.effect = oracle::effectOf(finding.signature);
  for (const oracle::Effect each : llvm::enum_seq_inclusive(oracle::Effect::Dropped, oracle::Effect::Timeout,
                                                            llvm::force_iteration_on_noniterable_enum))
    if (effect == oracle::name(each))
      finding.effect = each;
  for (const Verdict refusal : {Verdict::Rejected, Verdict::Invalid})
    if (verdict == oracle::name(refusal))
      stored.verdict = refusal;
  stored.sound = stored.valid || (stored.wellFormed && stored.target != "read");
  if (!keys.mapOptional("sound", stored.sound))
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

std::string StoredFinding::publicMessage() const {
  // A crash is told by LLVM's frames and assertions, and a fatal error may name a global.
  if (anonymous || (crash && !crash->cause.starts_with("LLVM ERROR")))
    return finding.message;
  return "Not quoted until the input has been reduced. `bitwring replay` shows it.";
}

void StoredFinding::setParties(const oracle::Parties *parties) {
  implementation = oracle::nameOf(parties);
  from = parties && parties->from ? parties->from->name : "";
  against = parties && parties->baseline ? parties->baseline->name : "";
  llvmVersion = oracle::versionOf(parties);
  build = buildOf(parties);
}

std::string buildOf(const oracle::Parties *parties) {
  return support::thisBuild() + (parties ? parties->identity : "");
}

StoredFinding describeFinding(const Examination &examination, const oracle::Finding &finding, std::string target,
                              std::string input, const oracle::Parties *parties) {
  StoredFinding stored = {.finding = finding,
                          .wellFormed = summariseLint(input).errors.empty(),
                          .valid = examination.valid,
                          .sound = examination.sound,
                          .target = std::move(target),
                          .input = std::move(input)};
  stored.setParties(parties);
  if (const Verdict verdict = examination.report.verdict; verdict == Verdict::Rejected || verdict == Verdict::Invalid)
    stored.verdict = verdict;
  // Beside another finding of its check, a consequence could be of either.
  if (std::ranges::count(examination.report.findings, finding.check, &oracle::Finding::check) == 1)
    for (const auto &[signature, cause] : examination.report.consequences)
      if (cause == finding.signature)
        stored.related.push_back(signature);
  if (const Crash *crash = examination.findCrash(finding.signature)) {
    stored.crash = *crash;
    stored.verdict = crash->verdict;
  }
  return stored;
}

bool isOrNarrows(std::string_view signature, const std::vector<std::string> &stored) {
  return llvm::any_of(stored,
                      [&](const std::string &each) { return signature == each || signature.starts_with(each + "/"); });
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

static llvm::Expected<bool> place(const std::string &findings, StoredFinding &stored,
                                  const std::vector<support::NamedFile> &files) {
  // A damaged input is soon found, and must not keep out a sound one that dies in the same way.
  const fs::path plain = fs::path(findings) / folderName(stored.finding.signature),
                 damaged = plain.string() + "-ill-formed";
  const bool isPlain = stored.valid || stored.wellFormed || isFindingFolder(plain);
  stored.folder = isPlain ? plain : damaged;
  const fs::path earlier = freeName(stored.folder + "-earlier");
  std::error_code none;
  if (isFindingFolder(stored.folder)) {
    llvm::Expected<StoredFinding> present = loadFinding(stored.folder);
    if (!present)
      return present.takeError();
    if (weightOf(*present) >= weightOf(stored))
      return false;
    fs::rename(stored.folder, earlier, none);
  }
  llvm::Expected<bool> written = support::writeFolder(stored.folder, files);
  fs::rename(earlier, fs::path(stored.folder) / "earlier", none);
  if (isPlain)
    fs::rename(damaged, plain / "ill-formed", none);
  return written;
}

llvm::Expected<bool> saveFinding(const std::string &findings, StoredFinding &stored) {
  std::vector<support::NamedFile> files = {{"input" + extensionOf(stored.input), stored.input},
                                           {"finding.json", textOf(objectOf(stored))}};
  if (!stored.finding.reencoded.empty())
    files.push_back({"reencoded.bc", stored.finding.reencoded});
  return place(findings, stored, files);
}

llvm::Expected<bool> copyFinding(const std::string &findings, StoredFinding &stored) {
  std::vector<support::NamedFile> files;
  for (const fs::directory_entry &entry : fs::recursive_directory_iterator(stored.folder))
    if (entry.is_regular_file())
      files.push_back(
          {entry.path().lexically_relative(stored.folder), support::require(support::readOwnFile(entry.path()))});
  return place(findings, stored, files);
}

llvm::Error updateFinding(const StoredFinding &stored) {
  llvm::Expected<llvm::json::Value> value = readDescription(stored.folder);
  if (!value)
    return value.takeError();
  llvm::json::Object object = value->getAsObject() ? *value->getAsObject() : llvm::json::Object();
  for (auto &[key, now] : objectOf(stored))
    if (key != "message" || stored.anonymous)
      object[key] = std::move(now);
  return support::writeFile(descriptionOf(stored.folder), textOf(std::move(object)));
}

bool isFindingFolder(const std::string &folder) {
  std::error_code ignored;
  return fs::is_regular_file(descriptionOf(folder), ignored);
}

llvm::Expected<StoredFinding> loadFinding(const std::string &folder) {
  StoredFinding stored = {.target = Procedure().name, .folder = folder};
  llvm::Expected<llvm::json::Value> value = readDescription(folder);
  if (!value)
    return value.takeError();
  if (llvm::Error error = parse(*value, stored))
    return llvm::createStringError(descriptionOf(folder) + ": " + llvm::toString(std::move(error)));
  const std::string input = fileCalled(folder, "input"), reduced = fileCalled(folder, "reduced");
  if (input.empty())
    return llvm::createStringError(folder + ": the finding's input.bc is missing");
  if (llvm::Error error = support::readFile(input).moveInto(stored.input))
    return error;
  if (!reduced.empty())
    if (llvm::Error error = support::readOwnFile(reduced).moveInto(stored.reduced))
      return error;
  return stored;
}

llvm::Expected<std::vector<StoredFinding>> loadFindings(const std::string &findings) {
  std::vector<StoredFinding> all;
  for (const std::string &folder : support::listFolder(findings))
    if (isFindingFolder(folder))
      if (llvm::Error error = loadFinding(folder).moveInto(all.emplace_back()))
        return error;
  std::ranges::sort(all, ranksBefore);
  return all;
}

void markKnown(StoredFinding &stored, const oracle::KnownFindings &known) {
  const bool isUnstated = stored.llvmVersion.empty() && stored.implementation == oracle::nameOf(nullptr);
  const std::string llvm = isUnstated ? oracle::versionOf(nullptr) : stored.llvmVersion;
  known.mark(stored.finding, records::releaseOfProducer("LLVM" + llvm).value_or(records::Release()).major,
             isWellFormed(stored.input, stored.valid || !stored.from.empty(), llvm));
}

bool ranksBefore(const StoredFinding &a, const StoredFinding &b) {
  const auto rank = [](const StoredFinding &stored) {
    return std::tuple(!stored.valid, !stored.sound, !stored.wellFormed, stored.finding.known,
                      std::string_view(stored.finding.signature));
  };
  return rank(a) < rank(b);
}

} // namespace bitwring::triage
