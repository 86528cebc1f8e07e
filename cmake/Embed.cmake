# Writes OUTPUT, a C++ file whose FUNCTION returns the files listed in OUTPUT.list. See bitwring_embed.
file(READ "${OUTPUT}.list" files)
string(STRIP "${files}" files)
set(rows "")
foreach(file IN LISTS files)
  file(RELATIVE_PATH name "${BASE}" "${file}")
  file(SIZE "${file}" size)
  file(READ "${file}" bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND rows "    {\"${name}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"support/embedded_file.h\"
#include <span>
namespace bitwring {
std::span<const EmbeddedFile> ${FUNCTION}() {
  static constexpr EmbeddedFile files[] = {\n${rows}    {}};
  return {files, std::size(files) - 1};
}
}
")
