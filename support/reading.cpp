// Reads files, and remembers which, so that no output takes the place of an input.
#include "support/reading.h"

#include "llvm/Support/FileSystem.h"

#include <cstdio>
#include <filesystem>
#include <mutex>
#include <set>

#include <unistd.h>

namespace bitwring::support {
namespace {

namespace fs = llvm::sys::fs;

/// With its time of change, since a new file may get the id of one that was deleted.
using Identity = std::pair<fs::UniqueID, llvm::sys::TimePoint<>>;

std::mutex mutex;
std::set<Identity> filesRead;

std::optional<Identity> identityOf(const std::string &path) {
  fs::file_status status;
  if ((path == "-" ? fs::status(STDIN_FILENO, status) : fs::status(path, status)) || !fs::is_regular_file(status))
    return std::nullopt;
  return Identity(status.getUniqueID(), status.getLastModificationTime());
}

} // namespace

std::string displayName(const std::string &path) { return path == "-" ? "<stdin>" : path; }

llvm::ErrorOr<std::string> contentsOf(const std::string &path) {
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE *)>;
  const File file =
      path == "-" ? File(stdin, [](std::FILE *) { return 0; }) : File(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!file)
    return llvm::errnoAsErrorCode();
  std::string bytes;
  std::error_code noSize;
  if (const std::uintmax_t size = std::filesystem::file_size(path, noSize); !noSize) {
    if (size > MaxFileSize)
      return std::errc::file_too_large;
    bytes.reserve(size);
  }
  char chunk[1 << 16];
  while (const std::size_t size = std::fread(chunk, 1, sizeof chunk, file.get())) {
    if (bytes.size() + size > MaxFileSize)
      return std::errc::file_too_large;
    bytes.append(chunk, size);
  }
  if (std::ferror(file.get()))
    return llvm::errnoAsErrorCode();
  return bytes;
}

void noteRead(const std::string &path) {
  const std::scoped_lock lock(mutex);
  if (const std::optional<Identity> identity = identityOf(path))
    filesRead.insert(*identity);
}

bool wasRead(const std::string &path) {
  const std::scoped_lock lock(mutex);
  const std::optional<Identity> identity = identityOf(path);
  return identity && filesRead.contains(*identity);
}

llvm::Expected<std::string> readOwnFile(const std::string &path) {
  llvm::ErrorOr<std::string> bytes = contentsOf(path);
  if (!bytes)
    return llvm::createStringError(bytes.getError(), displayName(path) + ": " + bytes.getError().message());
  return std::move(*bytes);
}

llvm::Expected<std::string> readFile(const std::string &path) {
  noteRead(path);
  return readOwnFile(path);
}

} // namespace bitwring::support
