// Gathers the built-in cases and a user's.
#include "conformance/cases.h"

#include "corpus/corpus.h"
#include "corpus/neon/generator.h"
#include "corpus/probes.h"
#include "inputs/inputs.h"
#include "oracle/known.h"
#include "oracle/module_assembly.h"
#include "records/text/text.h"
#include "support/files.h"
#include "support/reading.h"
#include "support/terminal.h"
#include "support/text.h"
#include "triage/finding_folder.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

#include <algorithm>
#include <cstdio>
#include <set>

namespace bitwring {
std::span<const EmbeddedFile> embeddedReproducers();
} // namespace bitwring

namespace bitwring::conformance {
namespace {

namespace path = llvm::sys::path;
using ByName = std::map<std::string, Case>;

void addBuiltIn(ByName &cases) {
  for (const EmbeddedFile &file : corpus::seedSources()) {
    Case each = support::require(makeCase(file.name, "corpus/" + path::parent_path(file.name).str(), file.contents));
    cases.emplace(each.name, each);
  }
  for (const oracle::Reproducer &reproducer : oracle::KnownFindings::builtIn().reproducers())
    for (const EmbeddedFile &file : embeddedReproducers()) {
      if (!reproducer.wellFormed || reproducer.erratic || path::parent_path(file.name) != reproducer.name)
        continue;
      Case each = support::require(makeCase(file.name, reproducer.reportGroup, file.contents));
      each.name = reproducer.name;
      cases.emplace(each.name, each);
    }
}

/// Files with one stem are told apart by a number.
llvm::Error addNumbered(ByName &cases, llvm::Expected<Case> made) {
  if (!made)
    return made.takeError();
  const std::string stem = made->name;
  for (unsigned number = 2; cases.contains(made->name); ++number)
    made->name = stem + "~" + std::to_string(number);
  cases.emplace(made->name, *made);
  return llvm::Error::success();
}

llvm::Error addForeign(ByName &cases, const std::string &folder, const std::string &group, const std::string &takes) {
  for (const std::string &file : support::listFolder(folder)) {
    if (path::extension(file) != takes)
      continue;
    llvm::Expected<std::string> contents = support::readFile(file);
    if (!contents)
      return contents.takeError();
    if (llvm::Error error = addNumbered(cases, makeCase(file, group, *contents)))
      return error;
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
    // A member keeps its whole name, whose last dot may be anywhere.
    llvm::SmallString<128> file(input->name);
    if (file.ends_with(")"))
      std::replace(file.begin() + input->container.size(), file.end(), '/', input->container.empty() ? '/' : '_');
    else
      path::replace_extension(file, "");
    if (llvm::Error error = addNumbered(cases, makeCase((file + extension).str(), "cases", input->bytes)))
      return error;
  }
  return llvm::Error::success();
}

} // namespace

llvm::Expected<Case> makeCase(std::string_view file, std::string group, std::string_view contents) {
  Case each = {support::printableLine(path::stem(file)), std::move(group), path::extension(file).str(),
               std::string(contents)};
  const bool isTextForm = each.extension == records::TextFormExtension;
  // Any other language is its writer's to decode.
  if (each.isAssembly() || isTextForm) {
    each.contents = support::decodeText(contents);
    if (llvm::Error error = readHeader(each.contents, file).moveInto(each.header))
      return error;
  } else if (!each.isBitcode()) {
    if (llvm::Error error = readForeignHeader(support::decodeText(contents), file).moveInto(each.header))
      return error;
  }
  if (isTextForm) {
    each.extension = ".bc";
    each.contents = inputs::unpack(each.name, each.contents).front().bytes;
  }
  if (each.isAssembly() || each.isBitcode())
    if (const std::string hazard = oracle::moduleAssemblyHazard(each.contents); !hazard.empty())
      each.hazard = "in the module's assembly, " + hazard;
  return each;
}

llvm::Expected<std::vector<Case>> gatherCases(const Words &folders, const std::vector<Entrant> &roster) {
  ByName cases;
  std::set<std::string> foreign;
  for (const Entrant &each : roster)
    if (each.takes != ".ll")
      foreign.insert(each.takes);
  for (const std::string &folder : folders)
    if (llvm::Error error = addFolder(cases, folder, foreign))
      return error;
  std::set<std::pair<std::string, std::string>> taken;
  for (const Entrant &each : roster)
    if (!each.cases.empty() && taken.emplace(each.cases, each.takes).second)
      if (llvm::Error error = addForeign(cases, each.cases, each.name, each.takes))
        return error;
  addBuiltIn(cases);
  std::vector<Case> all;
  for (auto &entry : cases)
    all.push_back(std::move(entry.second));
  return all;
}

llvm::Error addNeonCases(std::vector<Case> &cases, const std::string &work, unsigned jobs) {
  const std::vector<implementations::InstalledLlvm> clangs = corpus::installedClangs();
  if (clangs.empty())
    return llvm::createStringError("--neon needs a clang, and no installed LLVM has one");
  for (const implementations::InstalledLlvm &release : clangs)
    for (const std::string_view architecture : corpus::NeonArchitectures) {
      const std::string author = "clang-" + release.release, clang = release.tool("clang");
      const std::string folder = llvm::join_items("-", work + "/neon", author, std::string(architecture),
                                                  support::digest(clang + implementations::stamp(clang)));
      if (support::listFolder(folder).empty()) {
        llvm::Expected<corpus::NeonSuite> suite = corpus::generateNeon({clang, architecture, 0, jobs});
        if (!suite)
          return suite.takeError();
        std::fprintf(stderr, "%s, %s: %zu NEON intrinsics, and %zu that it cannot compile\n", author.c_str(),
                     std::string(architecture).c_str(), suite->intrinsics, suite->refused.size());
        if (llvm::Error error = support::writeFolder(folder, suite->files).takeError())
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

void addIntrinsicCases(std::vector<Case> &cases) {
  std::set<std::string> names;
  // A name that several releases changed goes to the oldest form.
  for (const records::RetiredIntrinsic &intrinsic : records::retiredIntrinsics()) {
    std::string name(intrinsic.base);
    if (!names.insert(name).second)
      name += "@" + intrinsic.last.text();
    cases.push_back({std::move(name), "intrinsics", ".bc", corpus::probeOf(intrinsic), "probes", intrinsic.last});
  }
}

std::string fileNameOf(std::string_view name) {
  static const llvm::Regex plain("^[A-Za-z0-9][A-Za-z0-9._-]{0,100}$");
  return plain.match(name) ? std::string(name) : triage::folderName(name);
}

} // namespace bitwring::conformance
