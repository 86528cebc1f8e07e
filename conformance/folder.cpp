// Claims and prunes a report's folder.
#include "conformance/folder.h"

#include "support/files.h"
#include "triage/json.h"

#include "llvm/ADT/STLExtras.h"

#include <filesystem>

namespace bitwring::conformance {
namespace {

namespace fs = std::filesystem;

constexpr const char *Mark = "/.bitwring-report";

bool hasKey(const std::string &file, const char *key) {
  if (!file.ends_with(".json"))
    return false;
  const std::optional<llvm::json::Object> object = llvm::expectedToOptional(support::readJsonFile(file));
  return object && object->get(key);
}

/// The mark is lost when only the history or only the visible files are kept, so a report's own files count too.
bool isReport(const std::string &out) {
  const auto anyIn = [&](const char *folder, const char *key) {
    return llvm::any_of(support::listFolder(out + folder), [&](const std::string &file) { return hasKey(file, key); });
  };
  std::error_code ignored;
  return fs::exists(out + Mark, ignored) || anyIn("/history", "cells") || anyIn("/cache/results", "entries") ||
         hasKey(out + "/results.json", "implementations");
}

} // namespace

llvm::Error claimFolder(const std::string &out) {
  if (!isReport(out))
    for (const char *name :
         {"index.html", "results.json", "junit.xml", "summary.md", "cases", "cells", "history", "cache"})
      if (std::error_code ignored;
          fs::exists(fs::path(out) / name, ignored) &&
          !(fs::is_directory(fs::path(out) / name, ignored) && fs::is_empty(fs::path(out) / name, ignored)))
        return llvm::createStringError(out + " holds " + name + " and is not a report; choose another folder");
  return support::writeFile(out + Mark,
                            "`bitwring report` keeps this folder, and replaces or removes what it wrote.\n");
}

void prune(const std::string &out, const std::string &part, const std::set<std::string> &kept) {
  std::error_code ignored;
  for (const fs::path path : support::listFolder(out + "/" + part)) {
    const std::string inside = part + "/" + path.filename().string();
    if (fs::is_directory(fs::symlink_status(path, ignored)))
      prune(out, inside, kept);
    // A folder goes only if that left it empty.
    if (!kept.contains(inside))
      support::removeFile(path);
  }
}

} // namespace bitwring::conformance
