// Finds the LLVM releases that are installed on this machine.
#include "implementations/installed.h"

#include "support/process.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <tuple>

#include <glob.h>

namespace bitwring::implementations {
namespace {

namespace fs = llvm::sys::fs;

std::string variable(const char *name) {
  const char *value = std::getenv(name);
  return value ? value : "";
}

std::vector<std::string> matching(const std::string &pattern) {
  glob_t found = {};
  std::vector<std::string> paths;
  if (glob(pattern.c_str(), 0, nullptr, &found) == 0)
    paths.assign(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

std::vector<std::string> foldersIn(const char *list) {
  std::vector<std::string> folders;
  const std::string value = variable(list);
  for (const llvm::StringRef folder : llvm::split(value, ':'))
    if (!folder.empty())
      folders.push_back(folder.str());
  return folders;
}

/// Those that the user or our script has chosen. They need not be there.
std::vector<std::string> chosenFolders() {
  std::vector<std::string> folders = foldersIn("BITWRING_LLVM_PATH");
  for (const std::string &prefix : matching(cacheFolder() + "/llvm/*"))
    folders.push_back(prefix + "/bin");
  return folders;
}

/// A release that has only a library, by the name of its file.
std::optional<InstalledLlvm> libraryBeside(const std::string &bin) {
  static const llvm::Regex Name("/libLLVM(-|\\.so\\.)(([1-9][0-9]|[89])(\\.[0-9]+)*)[^/]*$");
  const std::filesystem::path folder = (std::filesystem::absolute(bin) / "../lib").lexically_normal();
  std::optional<InstalledLlvm> found;
  for (const std::string &path : matching(folder / "libLLVM*.so*"))
    if (llvm::SmallVector<llvm::StringRef, 5> parts; Name.match(path, &parts))
      found = {parts[3].str(), parts[2].str(), static_cast<unsigned>(std::stoul(parts[3].str())), "", path};
  return found;
}

} // namespace

std::string cacheFolder() {
  if (std::string own = variable("BITWRING_CACHE"); !own.empty())
    return own;
  llvm::SmallString<128> folder;
  llvm::sys::path::cache_directory(folder);
  return (folder + "/bitwring").str();
}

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
  const std::vector<std::string> chosen = chosenFolders();
  std::vector<std::string> folders = chosen;
  for (const char *pattern : {"/usr/lib/llvm*/bin", "/usr/lib64/llvm*/bin", "/usr/lib/llvm/*/bin"})
    llvm::append_range(folders, matching(pattern));
  llvm::append_range(folders, foldersIn("PATH"));
  for (const std::string &folder : folders) {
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
  for (const std::string &folder : chosen)
    if (const std::optional<InstalledLlvm> found = libraryBeside(folder);
        found && std::ranges::count(releases, found->release, &InstalledLlvm::release) == 0)
      releases.push_back(*found);
  std::ranges::sort(releases, {}, [](const InstalledLlvm &each) { return std::tie(each.major, each.release); });
  return releases;
}

std::optional<std::vector<std::string>> loadedBy(const std::vector<std::string> &programs) {
  std::vector<std::string> listing = {"ldd"}, files;
  for (const std::string &program : programs)
    if (llvm::file_magic magic; !llvm::identify_magic(program, magic)) {
      if (magic != llvm::file_magic::elf_executable && magic != llvm::file_magic::elf_shared_object)
        return std::nullopt;
      listing.push_back(program);
    }
  if (!llvm::sys::findProgramByName("ldd"))
    return std::nullopt;
  const support::Outcome listed = support::run({.command = std::move(listing)});
  for (const llvm::StringRef line : llvm::split(listed.out, '\n'))
    if (const llvm::StringRef path = line.split(" => ").second.rsplit(" (0x").first; path.starts_with("/"))
      files.push_back(path.str());
  return files;
}

std::string libraryOf(const std::string &bin) {
  std::vector<std::string> files = loadedBy({bin + "/opt"}).value_or(std::vector<std::string>());
  // A build with a library for each component has none that is all of LLVM.
  static const llvm::Regex Whole("/libLLVM(-[0-9][^/]*)?\\.so[^/]*$");
  std::erase_if(files, [](const std::string &file) { return !Whole.match(file); });
  return files.empty() ? "" : files.front();
}

} // namespace bitwring::implementations
