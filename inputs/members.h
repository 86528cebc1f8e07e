// Takes the modules out of containers, to any depth.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace bitwring::inputs {

struct Member {
  enum class Is : std::uint8_t {
    File,       ///< Bitcode that LLVM is given as it stands.
    Padded,     ///< Bitcode that its container may have padded.
    Assembly,   ///< LLVM's `.ll` text.
    Other,      ///< No module, and none is missing. The contents say what it is.
    Damaged,    ///< The contents say how.
    Unreadable, ///< The trouble is this machine's.
    OtherFile,  ///< No member: the contents are the path of a file that is about to be read.
  };
  Is is = Is::File;
  /// What follows the file's name, such as "(arm64)(x.o)". Empty for the file's own module.
  std::string suffix;
  std::string contents;
};

/// What `Other` says of a member that is no container either.
inline constexpr std::string_view NotBitcode = "not bitcode";

/// Such as "an archive", by the first bytes of a file. Empty if it is no container.
std::string_view containerKind(std::string_view start);

/// Of a container, or of a module that has others in it. `path` locates the members of a thin archive. LLVM's parsers
/// may die of the file.
void forEachMember(const std::string &path, std::string_view bytes, const std::function<void(const Member &)> &visit);
/// The same, in a process of its own. None is `OtherFile`.
std::vector<Member> findMembers(const std::string &path, std::string_view bytes);

} // namespace bitwring::inputs
