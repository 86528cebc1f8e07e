// A file compiled into the program by bitwring_embed (cmake/Targets.cmake).
#pragma once

#include <string_view>

namespace bitwring {

struct EmbeddedFile {
  std::string_view name;
  std::string_view contents;
};

} // namespace bitwring
