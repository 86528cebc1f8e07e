// Gathers the built-in cases and a user's.
#include "conformance/cases.h"

#include "corpus/corpus.h"
#include "corpus/neon/generator.h"
#include "inputs/inputs.h"
#include "oracle/known.h"
#include "records/text/text.h"
#include "triage/files.h"
#include "triage/finding_folder.h"
#include "triage/terminal.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

#include <cstdio>
#include <set>

namespace bitwring {
std::span<const EmbeddedFile> embeddedReproducers();
std::span<const EmbeddedFile> embeddedUpgradeCases();
} // namespace bitwring

namespace bitwring::conformance {
namespace {

namespace path = llvm::sys::path;
using ByName = std::map<std::string, Case>;

void readHeader(Case &each) {
  static const llvm::Regex releases("^; *llvm: *([0-9]*)-([0-9]*)");
  static const llvm::Regex exits("(^; *exit( code| status)?:? *|main (must return|should return|returns) )([0-9]+)",
                                 llvm::Regex::IgnoreCase);
  for (const llvm::StringRef line : llvm::split(each.contents, '\n')) {
    if (!line.starts_with(";") && !line.trim().empty())
      break;
    llvm::SmallVector<llvm::StringRef, 5> parts;
    if (releases.match(line, &parts)) {
      llvm::to_integer(parts[1], each.oldest, 10);
      llvm::to_integer(parts[2], each.newest, 10);
    }
    if (std::uint8_t code = 0; exits.match(line, &parts) && llvm::to_integer(parts[4], code, 10))
      each.exitCode = code;
    each.withSummary |= line.starts_with("; write: summary");
  }
}

void addBuiltIn(ByName &cases) {
  for (const EmbeddedFile &file : corpus::seedSources()) {
    Case each = makeCase(file.name, "corpus/" + path::parent_path(file.name).str(), file.contents);
    cases.emplace(each.name, each);
  }
  for (const EmbeddedFile &file : embeddedUpgradeCases()) {
    Case each = makeCase(file.name, "upgrades", file.contents);
    cases.emplace(each.name, each);
  }
  for (const oracle::Reproducer &reproducer : oracle::KnownFindings::builtIn().reproducers())
    for (const EmbeddedFile &file : embeddedReproducers()) {
      if (!reproducer.wellFormed || path::parent_path(file.name) != reproducer.name)
        continue;
      Case each = makeCase(file.name, "reproducers", file.contents);
      each.name = reproducer.name;
      each.knownFault = reproducer.summary;
      cases.emplace(each.name, each);
    }
}

/// Files with one stem are told apart by a number.
void addNumbered(ByName &cases, Case each) {
  const std::string stem = each.name;
  for (unsigned number = 2; cases.contains(each.name); ++number)
    each.name = stem + "~" + std::to_string(number);
  cases.emplace(each.name, each);
}

llvm::Error addForeign(ByName &cases, const std::string &folder, const std::string &group, const std::string &takes) {
  for (const std::string &file : triage::listFolder(folder)) {
    if (path::extension(file) != takes)
      continue;
    llvm::Expected<std::string> contents = inputs::readFile(file);
    if (!contents)
      return contents.takeError();
    addNumbered(cases, makeCase(file, group, *contents));
  }
  return llvm::Error::success();
}

llvm::Error addFolder(ByName &cases, const std::string &folder, const std::set<std::string> &foreign) {
  const std::size_t before = cases.size();
  for (const std::string &takes : foreign)
    if (llvm::Error error = addForeign(cases, folder, "cases", takes))
      return error;
  inputs::Walk walk({folder});
  while (const std::optional<inputs::Input> input = walk.next()) {
    if (input->kind == inputs::Kind::Unreadable && input->name == folder && cases.size() > before)
      continue;
    if (!input->isModule())
      return llvm::createStringError(input->name + ": " + input->problem);
    const char *extension = input->kind == inputs::Kind::Assembly ? ".ll" : ".bc";
    addNumbered(cases, makeCase(path::stem(input->name).str() + extension, "cases", input->bytes));
  }
  return llvm::Error::success();
}

} // namespace

Case makeCase(std::string_view file, std::string group, std::string_view contents) {
  Case each = {triage::printableLine(path::stem(file)), std::move(group), path::extension(file).str(),
               std::string(contents)};
  if (each.isBitcode())
    return each;
  // LLVM's parser takes a byte-order mark for a stray character.
  if (each.contents.starts_with("\xEF\xBB\xBF"))
    each.contents.erase(0, 3);
  readHeader(each);
  if (each.extension == records::TextFormExtension) {
    each.extension = ".bc";
    each.contents = inputs::unpack(each.name, each.contents).front().bytes;
  }
  return each;
}

llvm::Expected<std::vector<Case>> gatherCases(const Words &folders, const std::vector<Implementation> &roster) {
  ByName cases;
  std::set<std::string> foreign;
  for (const Implementation &each : roster)
    if (each.takes != ".ll")
      foreign.insert(each.takes);
  for (const std::string &folder : folders)
    if (llvm::Error error = addFolder(cases, folder, foreign))
      return error;
  for (const Implementation &each : roster)
    if (!each.cases.empty())
      if (llvm::Error error = addForeign(cases, each.cases, each.name, each.takes))
        return error;
  addBuiltIn(cases);
  std::vector<Case> all;
  for (auto &entry : cases)
    all.push_back(std::move(entry.second));
  return all;
}

llvm::Error addNeonCases(std::vector<Case> &cases, const std::string &work, unsigned jobs) {
  const std::vector<triage::InstalledLlvm> clangs = corpus::installedClangs();
  if (clangs.empty())
    return llvm::createStringError("--neon needs a clang, and no installed LLVM has one");
  for (const triage::InstalledLlvm &release : clangs)
    for (const std::string_view architecture : corpus::NeonArchitectures) {
      const std::string author = "clang-" + release.release, clang = release.tool("clang");
      const std::string folder =
          llvm::join_items("-", work + "/neon", author, std::string(architecture), digest(clang + stamp(clang)));
      if (triage::listFolder(folder).empty()) {
        llvm::Expected<corpus::NeonSuite> suite = corpus::generateNeon({clang, architecture, 0, jobs});
        if (!suite)
          return suite.takeError();
        std::fprintf(stderr, "%s, %s: %zu NEON intrinsics, and %zu that it cannot compile\n", author.c_str(),
                     std::string(architecture).c_str(), suite->intrinsics, suite->refused.size());
        if (llvm::Error error = triage::writeFolder(folder, suite->files).takeError())
          return error;
      }
      ByName modules;
      if (llvm::Error error = addForeign(modules, folder, "neon", ".bc"))
        return error;
      for (auto &[stem, each] : modules) {
        each.name = llvm::join_items("-", "neon", author, stem);
        each.author = author;
        each.authorRelease = records::releaseOfProducer("LLVM" + release.version).value_or(records::OldestRelease);
        cases.push_back(std::move(each));
      }
    }
  return llvm::Error::success();
}

std::string fileNameOf(std::string_view name) {
  static const llvm::Regex plain("^[A-Za-z0-9][A-Za-z0-9._-]{0,100}$");
  return plain.match(name) ? std::string(name) : triage::folderName(name);
}

} // namespace bitwring::conformance
