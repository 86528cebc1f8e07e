// Reads folders of known findings.
#include "triage/reproducers.h"

#include "inputs/inputs.h"
#include "support/reading.h"
#include "support/terminal.h"
#include "triage/examine.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace bitwring::triage {
namespace {

using oracle::Reproducer;

std::string_view checkOf(std::string_view signature) { return signature.substr(0, signature.find('/')); }

/// What the reproducer's inputs give today in the checks that its signatures name. A crash has LLVM's own words.
std::vector<std::string> signaturesOfInputs(const Reproducer &reproducer, const oracle::KnownFindings &known) {
  const std::span<const std::string_view> checks = oracle::checkNames();
  auto end = checks.begin();
  for (const std::string &signature : reproducer.signatures)
    if (const auto check = std::ranges::find(checks, checkOf(signature)); check != checks.end())
      end = std::max(end, check + 1);
  std::vector<std::string> given;
  if (end == checks.begin())
    return given;
  for (const std::string &path : reproducerInputs(reproducer.folder))
    for (const inputs::Input &input : inputs::unpack(path, support::require(support::readFile(path))))
      if (input.isModule())
        for (const oracle::Finding &finding :
             examine(input.bytes, {.only = {checks.begin(), end}, .known = &known}).report.findings)
          given.push_back(finding.signature);
  return given;
}

/// A finding takes a listed signature's place if it narrows that one, or if its check gives nothing that is listed.
void respell(Reproducer &reproducer, const oracle::KnownFindings &known) {
  const std::vector<std::string> listed = reproducer.signatures, given = signaturesOfInputs(reproducer, known);
  for (const std::string &signature : given) {
    const bool hasListed = llvm::any_of(given, [&](const std::string &other) {
      return checkOf(other) == checkOf(signature) && llvm::is_contained(listed, other);
    });
    const auto old = llvm::find_if(listed, [&](const std::string &each) {
      return !llvm::is_contained(given, each) &&
             (signature.starts_with(each + "/") || (!hasListed && checkOf(each) == checkOf(signature)));
    });
    if (old == listed.end() || llvm::is_contained(reproducer.signatures, signature))
      continue;
    reproducer.signatures.push_back(signature);
    llvm::errs() << support::printableLine(reproducer.folder + ": note: its input now gives " + signature +
                                           " in place of " + *old)
                 << "\n";
  }
}

} // namespace

bool isReproducerFolder(const std::string &folder) { return llvm::sys::fs::is_regular_file(folder + "/finding.toml"); }

llvm::Expected<Reproducer> loadReproducer(const std::string &folder) {
  oracle::KnownFindings known;
  if (llvm::Error error = known.addFolder(folder))
    return error;
  return known.reproducers().front();
}

std::vector<std::string> reproducerInputs(const std::string &folder) {
  std::vector<std::string> paths = support::listFolder(folder);
  std::erase_if(paths, [](const std::string &path) {
    return !llvm::is_contained({".ll", ".bct", ".bc", ".bin"}, llvm::sys::path::extension(path));
  });
  return paths;
}

llvm::Error addKnownFolder(oracle::KnownFindings &known, const std::string &folder) {
  oracle::KnownFindings added;
  if (llvm::Error error = added.addFolder(folder))
    return error;
  for (Reproducer reproducer : added.reproducers()) {
    const auto isSame = [&](const Reproducer &other) {
      return other.name == reproducer.name && other.signatures == reproducer.signatures;
    };
    if (reproducer.appliesTo(oracle::llvmRelease()) &&
        llvm::none_of(oracle::KnownFindings::builtIn().reproducers(), isSame))
      respell(reproducer, known);
    known.add(std::move(reproducer));
  }
  return llvm::Error::success();
}

} // namespace bitwring::triage
