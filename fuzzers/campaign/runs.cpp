// Reads and writes a campaign's runs/.
#include "fuzzers/campaign/runs.h"

#include "support/files.h"
#include "triage/json.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <random>

namespace bitwring::fuzzers {
namespace {

std::string textOf(llvm::json::Object counts) {
  counts["format"] = support::JsonFormat;
  return llvm::formatv("{0}\n", llvm::json::Value(std::move(counts)));
}

} // namespace

llvm::Expected<Runs> readRuns(const std::string &folder, const llvm::json::Object &summary) {
  Runs runs;
  for (const std::string &path : support::listFolder(folder + "/runs"))
    if (path.ends_with(".json"))
      if (llvm::Error error = support::readJsonFile(path).moveInto(runs[llvm::sys::path::stem(path).str()]))
        return error;
  if (runs.empty() && !summary.empty()) {
    llvm::json::Object counts;
    for (const auto &[key, value] : summary)
      if (!value.getAsArray())
        counts[key] = value;
    runs[support::digest(textOf(counts))] = counts;
  }
  return runs;
}

llvm::Error writeRun(const std::string &folder, const std::string &id, const llvm::json::Object &counts) {
  return support::writeFile(folder + "/runs/" + id + ".json", textOf(counts));
}

std::string newRunId() {
  std::random_device device;
  return llvm::formatv("{0:x-8}{1:x-8}", device(), device());
}

} // namespace bitwring::fuzzers
