// Finds the LLVM releases that are installed on this machine.
#include "triage/installed_llvm.h"

#include "support/process.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <tuple>

#include <glob.h>

namespace bitwring::triage {
namespace {

namespace fs = llvm::sys::fs;

std::string variable(const char *name) {
  const char *value = std::getenv(name);
  return value ? value : "";
}

std::string cacheFolder() {
  if (std::string own = variable("BITWRING_CACHE"); !own.empty())
    return own;
  llvm::SmallString<128> folder;
  llvm::sys::path::cache_directory(folder);
  return (folder + "/bitwring").str();
}

std::vector<std::string> candidateFolders() {
  std::vector<std::string> folders;
  const auto addList = [&](const std::string &list) {
    for (const llvm::StringRef folder : llvm::split(list, ':'))
      if (!folder.empty())
        folders.push_back(folder.str());
  };
  addList(variable("BITWRING_LLVM_PATH"));
  for (const std::string &pattern : {cacheFolder() + "/llvm/*/bin", std::string("/usr/lib/llvm*/bin"),
                                     std::string("/usr/lib64/llvm*/bin"), std::string("/usr/lib/llvm/*/bin")}) {
    glob_t found = {};
    if (glob(pattern.c_str(), 0, nullptr, &found) == 0)
      folders.insert(folders.end(), found.gl_pathv, found.gl_pathv + found.gl_pathc);
    globfree(&found);
  }
  addList(variable("PATH"));
  return folders;
}

} // namespace

std::optional<InstalledLlvm> probeLlvm(const std::string &bin) {
  InstalledLlvm found = {.bin = std::filesystem::absolute(bin)};
  const support::Outcome outcome = support::run({.command = {found.tool("llvm-as"), "--version"}});
  llvm::SmallVector<llvm::StringRef, 4> parts;
  if (!llvm::Regex("LLVM version (([0-9]+)\\.([0-9]+)[^[:space:]]*)").match(outcome.out, &parts) ||
      parts[2].getAsInteger(10, found.major))
    return std::nullopt;
  found.version = parts[1].str();
  found.release = found.major < 4 ? (parts[2] + "." + parts[3]).str() : parts[2].str();
  return found;
}

std::vector<InstalledLlvm> installedLlvms() {
  std::vector<InstalledLlvm> releases;
  std::vector<std::string> seen;
  for (const std::string &folder : candidateFolders()) {
    llvm::SmallString<128> assembler;
    if (fs::real_path(folder + "/llvm-as", assembler) || llvm::is_contained(seen, assembler.str()))
      continue;
    seen.emplace_back(assembler.str());
    // To leave a broken release out would be to pass it.
    const std::optional<InstalledLlvm> found = probeLlvm(folder);
    if (!found)
      throw support::CouldNotRun(folder + "/llvm-as does not say which LLVM it is; mend or remove it");
    if (std::ranges::count(releases, found->release, &InstalledLlvm::release) == 0)
      releases.push_back(*found);
  }
  std::ranges::sort(releases, {}, [](const InstalledLlvm &each) { return std::tie(each.major, each.release); });
  return releases;
}

std::string_view linkedLlvmVersion() { return LLVM_VERSION_STRING; }
unsigned linkedLlvmMajor() { return LLVM_VERSION_MAJOR; }

} // namespace bitwring::triage
