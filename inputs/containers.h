// Takes bitcode out of objects, universal binaries and archives.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace bitwring::inputs {

struct Member {
  /// What follows the file's name, such as "(arm64)(x.o)". Empty for an object's own bitcode.
  std::string suffix;
  /// One or more modules, perhaps with padding.
  std::string bitcode;
  /// When not empty, why this part of the container could not be read.
  std::string problem;
  /// The problem is this machine's, and not the container's.
  bool unreadable = false;
};

/// "an archive", "an object file" or "a universal binary", by the first bytes of a file. Empty for anything else.
std::string_view containerKind(std::string_view start);

/// `path` locates the members of a thin archive.
std::vector<Member> findMembers(const std::string &path, std::string_view bytes);

} // namespace bitwring::inputs
