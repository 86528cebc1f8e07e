// Reads libFuzzer's flags as it does: `-name=value`, with the last one counting, and any other word a path.
#include "fuzzers/engines/libfuzzer_flags.h"

#include "fuzzers/engines/custom_mutator.h"

#include <algorithm>
#include <filesystem>

namespace bitwring::fuzzers {
namespace {

namespace fs = std::filesystem;

bool isSet(std::span<const std::string_view> arguments, std::string_view name) {
  const std::string prefix = "-" + std::string(name) + "=";
  bool set = false;
  for (const std::string_view word : arguments)
    if (word.starts_with(prefix))
      set = word.substr(prefix.size()) != "0";
  return set;
}

} // namespace

bool isMinimisingStep(std::span<const std::string_view> arguments) {
  return isSet(arguments, "minimize_crash_internal_step");
}

std::optional<std::size_t> missingMaxLength(std::span<const std::string_view> arguments) {
  // Merging and -seed_inputs bring files that are not under the folders named here.
  for (const std::string_view flag : {"max_len", "merge", "set_cover_merge", "merge_inner", "seed_inputs"})
    if (isSet(arguments, flag))
      return std::nullopt;
  std::uintmax_t largest = DefaultMaxSize;
  for (const std::string_view word : arguments) {
    if (word.starts_with('-'))
      continue;
    std::error_code error;
    if (!fs::is_directory(word, error))
      return std::nullopt;
    for (fs::recursive_directory_iterator entry(word, fs::directory_options::follow_directory_symlink, error), end;
         !error && entry != end; entry.increment(error))
      if (std::error_code failed; const std::uintmax_t size = entry->file_size(failed))
        largest = failed ? largest : std::max(largest, size);
  }
  return std::min<std::uintmax_t>(largest, MaxInputSize);
}

} // namespace bitwring::fuzzers
