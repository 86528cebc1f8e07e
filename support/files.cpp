// Writing files whole or not at all, and scratch folders.
#include "support/files.h"

#include "support/reading.h"
#include "support/trouble.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/xxhash.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <tuple>

namespace bitwring::support {
namespace {

namespace fs = llvm::sys::fs;

std::error_code writeAll(llvm::raw_fd_ostream &stream, std::string_view contents) {
  stream << contents;
  stream.flush();
  const std::error_code error = stream.error();
  stream.clear_error();
  return error;
}

std::string hiddenSibling(llvm::StringRef path) {
  llvm::SmallString<128> name, sibling = llvm::sys::path::parent_path(path);
  // Only the last part is a pattern: a '%' in the folder's name must stay.
  fs::createUniquePath(".tmp-%%%%%%%%%%%%", name, false);
  llvm::sys::path::append(sibling, name);
  return sibling.str().str();
}

// llvm::writeToOutput would do, but it takes over SIGINT and ends the process when the disk is full.
std::error_code replaceFile(const std::string &path, std::string_view contents) {
  std::error_code error;
  if (path == "-")
    return std::fwrite(contents.data(), 1, contents.size(), stdout) == contents.size() && std::fflush(stdout) == 0
               ? error
               : llvm::errnoAsErrorCode();
  if (bool isDevice = false; !fs::is_other(path, isDevice) && isDevice) {
    llvm::raw_fd_ostream device(path, error);
    return error ? error : writeAll(device, contents);
  }
  llvm::SmallString<128> target;
  if (fs::real_path(path, target))
    target = path;
  if (const llvm::StringRef folder = llvm::sys::path::parent_path(target); !folder.empty())
    if ((error = fs::create_directories(folder, true, fs::all_all)))
      return error;
  const std::string temporary = hiddenSibling(target);
  fs::file_status old;
  const bool replaces = !fs::status(target, old);
  int descriptor = -1;
  if ((error = fs::openFileForWrite(temporary, descriptor, fs::CD_CreateNew, fs::OF_None,
                                    replaces ? fs::owner_read | fs::owner_write : fs::all_read | fs::all_write)))
    return error;
  llvm::raw_fd_ostream stream(descriptor, /*shouldClose=*/true);
  if (replaces) {
    // Only root may give a file away.
    std::ignore = fs::changeFileOwnership(descriptor, old.getUser(), old.getGroup());
    std::ignore = fs::setPermissions(descriptor, old.permissions());
  }
  if ((error = writeAll(stream, contents)) || (error = fs::rename(temporary, target)))
    std::ignore = fs::remove(temporary);
  return error;
}

} // namespace

llvm::Error writeFile(const std::string &path, std::string_view contents) {
  if (path != "-" && wasRead(path))
    return llvm::createStringError(path + ": that is the input, which would be lost: name another file");
  if (const std::error_code error = replaceFile(path, contents))
    return llvm::createStringError(error, "cannot write " + (path == "-" ? "to standard output" : path) + ": " +
                                              error.message());
  return llvm::Error::success();
}

void removeFile(const std::string &path) {
  if (!wasRead(path))
    std::ignore = fs::remove(path);
}

llvm::Expected<bool> writeFolder(const std::string &folder, const std::vector<NamedFile> &files) {
  if (!listFolder(folder).empty())
    return false;
  const std::string temporary = hiddenSibling(folder);
  std::error_code error;
  for (const NamedFile &file : files)
    if (!error)
      error = replaceFile(temporary + "/" + file.name, file.contents);
  if (!error && !(error = fs::rename(temporary, folder)))
    return true;
  std::ignore = fs::remove_directories(temporary);
  if (error == std::errc::directory_not_empty)
    return false;
  return llvm::createStringError(error, "cannot write " + folder + ": " + error.message());
}

std::vector<std::string> listFolder(const std::string &folder) {
  std::vector<std::string> paths;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error))
    if (!llvm::sys::path::filename(entry->path()).starts_with("."))
      paths.push_back(entry->path());
  if (error && error != std::errc::no_such_file_or_directory && error != std::errc::not_a_directory)
    throw CouldNotRun("cannot read " + folder + ": " + error.message());
  std::ranges::sort(paths);
  return paths;
}

std::string digest(std::string_view bytes) {
  return llvm::utohexstr(llvm::xxh3_64bits(llvm::StringRef(bytes)), true, 16);
}

const std::string &thisBuild() {
  static const std::string build = digest(
      require(llvm::errorOrToExpected(llvm::MemoryBuffer::getFile("/proc/self/exe", false, false)))->getBuffer());
  return build;
}

// LLVM's own way to do this takes a '%' in TMPDIR for a pattern.
std::string ownProgram(std::string_view name) {
  const std::filesystem::path folder =
      llvm::sys::path::parent_path(llvm::sys::fs::getMainExecutable(nullptr, nullptr)).str();
  for (const std::filesystem::path &path : {folder / name, folder.parent_path() / "libexec" / "bitwring" / name})
    if (llvm::sys::fs::is_regular_file(path.native()))
      return path;
  return {};
}

ScratchFolder::ScratchFolder() {
  llvm::SmallString<128> parent;
  llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, parent);
  std::ignore = fs::make_absolute(parent);
  folder = (parent + "/bitwring-XXXXXX").str();
  if (!mkdtemp(folder.data()))
    throw CouldNotRun(("cannot make a temporary folder in " + parent + ": " + std::strerror(errno)).str());
}

ScratchFolder::~ScratchFolder() { std::ignore = fs::remove_directories(folder); }

} // namespace bitwring::support
