// Writing files whole or not at all, and scratch folders.
#include "triage/files.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace bitwring::triage {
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
  if (bool isDevice = false; path == "-" || (!fs::is_other(path, isDevice) && isDevice)) {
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
  llvm::raw_fd_ostream stream(temporary, error, fs::CD_CreateNew);
  if (error)
    return error;
  if ((error = writeAll(stream, contents)) || (error = fs::rename(temporary, target)))
    std::ignore = fs::remove(temporary);
  return error;
}

} // namespace

llvm::Error writeFile(const std::string &path, std::string_view contents) {
  if (const std::error_code error = replaceFile(path, contents))
    return llvm::createStringError(error, "cannot write " + path + ": " + error.message());
  return llvm::Error::success();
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
  std::ranges::sort(paths);
  return paths;
}

llvm::Expected<ScratchFolder> ScratchFolder::create() {
  llvm::SmallString<128> path;
  if (const std::error_code error = fs::createUniqueDirectory("bitwring", path))
    return llvm::createStringError(error, "cannot make a temporary folder: " + error.message());
  return ScratchFolder(path.str().str());
}

ScratchFolder::ScratchFolder(ScratchFolder &&other) noexcept : folder(std::exchange(other.folder, {})) {}

ScratchFolder::~ScratchFolder() {
  if (!folder.empty())
    std::ignore = fs::remove_directories(folder);
}

} // namespace bitwring::triage
