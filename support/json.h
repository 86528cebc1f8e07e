// JSON files of ours, and text from an input as JSON.
#pragma once

#include "llvm/Support/JSON.h"

#include <string>
#include <string_view>

namespace bitwring::support {

/// The version of results and of finding.json.
inline constexpr int JsonFormat = 1;

/// The object in a JSON file of that format. The error names the path.
llvm::Expected<llvm::json::Object> readJsonFile(const std::string &path);

/// JSON holds only UTF-8, and text from an input need not be.
inline llvm::json::Value jsonText(std::string_view text) {
  return llvm::json::isUTF8(text) ? std::string(text) : llvm::json::fixUTF8(text);
}

} // namespace bitwring::support
