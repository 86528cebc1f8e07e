// Parses a TOML file's bytes.
#pragma once

#include "llvm/Support/Error.h"

// Header-only, since fuzz targets link no library but LLVM.
#define TOML_EXCEPTIONS 0
#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>

#include <string_view>

namespace bitwring::support {

/// An error reads "PATH:LINE: what".
llvm::Expected<toml::table> parseToml(std::string_view bytes, std::string_view path);

} // namespace bitwring::support
