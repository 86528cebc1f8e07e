// Small C and C++ programs in several files, for real links. Each is a folder of programs/.
#pragma once

#include "support/embedded_file.h"

#include <string>
#include <vector>

namespace bitwring::corpus {

struct Program {
  std::string_view name;
  /// Named without their folder. The headers are among them.
  std::vector<EmbeddedFile> files;
  /// The files to compile. The last has `main`, and states the next two in its comments.
  std::vector<std::string> units;
  std::vector<std::string> flags;
  int exitCode = 0;
};

const std::vector<Program> &programs();

} // namespace bitwring::corpus
